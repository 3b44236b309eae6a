// Lets `winnable` prove levels of a game that is written in TypeScript or JavaScript. Copy this file
// beside the game and call `serve(game)`. It needs Node 20 or later and no package.
//
// Log with `console.error`: standard output is taken. winnable's docs/your-game.md has more.

const PROTOCOL = 1;

/** The `lowerBound` of a state from which no win exists. */
export const LOST = Infinity;

/** Random numbers that are the same in every language: ChaCha8, keyed by a 32-bit seed. */
export class Rng {
  input = new Uint32Array(16);
  block = new Uint32Array(16);
  used = 16;

  constructor(seed) {
    this.input.set([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, seed]);
  }

  /** The next 32-bit word. */
  nextU32() {
    if (this.used === 16)
      this.refill();
    return this.block[this.used++];
  }

  /** A uniform number from 0 up to but not including `n`. */
  below(n) {
    if (!Number.isInteger(n) || n <= 0 || n >= 2 ** 32) {
      throw new RangeError(`below(n) needs a whole number with 0 < n < 2^32, not ${String(n)}`);
    }
    for (;;) {
      const word = this.nextU32();
      if (word - (word % n) <= 2 ** 32 - n)
        return word % n;
    }
  }

  /** True with this probability. */
  chance(probability) {
    return this.nextU32() < probability * 2 ** 32;
  }

  /** Shuffles in place, and returns the same list. */
  shuffle(items) {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  }

  refill() {
    const { input, block } = this;
    const word = (at) => block[at];
    const step = (add, to, mix, turn) => {
      block[to] = word(to) + word(add);
      const mixed = word(mix) ^ word(to);
      block[mix] = (mixed << turn) | (mixed >>> (32 - turn));
    };
    block.set(input);
    for (let round = 0; round < 8; round++) {
      for (let a = 0; a < 4; a++) {
        // Even rounds mix the columns, and odd rounds the diagonals.
        const row = (n) => 4 * n + ((a + n * (round % 2)) % 4);
        const [b, c, d] = [row(1), row(2), row(3)];
        step(b, a, d, 16);
        step(d, c, b, 12);
        step(b, a, d, 8);
        step(d, c, b, 7);
      }
    }
    input.forEach((before, at) => (block[at] = word(at) + before));
    input[12] = input[12] + 1;
    if (input[12] === 0)
      input[13] = input[13] + 1;
    this.used = 0;
  }
}

/**
 * For your own tests: plays every solution of a `catalogue.json`, given as its text or parsed.
 * Returns how many levels it played, and throws an error that names each that no longer wins.
 */
export function replayCatalogue(game, catalogue) {
  const parsed = typeof catalogue === "string" ? JSON.parse(catalogue.trim()) : catalogue;
  const { levels } = parsed;
  const flaws = [];
  for (const { number, level, solution } of levels) {
    try {
      let state = game.start(level);
      solution.forEach((move, made) => {
        const count = String(made + 1);
        if (game.won(state) || !game.moves(state).includes(move)) {
          throw new Error(`move ${count}, \`${move}\`, is not legal`);
        }
        state = game.play(state, move);
        const name = game.broken?.(state)[0];
        if (name !== undefined)
          throw new Error(`the invariant "${name}" fails after move ${count}`);
      });
      if (!game.won(state))
        throw new Error("its moves do not end in a win");
    }
    catch (error) {
      flaws.push(`level ${String(number)}: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  if (levels.length === 0)
    flaws.push("the catalogue has no levels");
  if (flaws.length > 0)
    throw new Error(flaws.join("\n"));
  return levels.length;
}

const REQUIRED = ["start", "moves", "play", "won", "key"];
const OF_LEVELS = ["generate", "check", "check_level", "read", "identity", "supply", "measure", "with_helper"];
const OF_STATES = ["lower_bound", "progress", "broken", "guess", "rating", "hint_key", "draw", "picture"];
const OF_STORIES = ["story", "reached", "checkpoint", "signal"];
const MAKE_LEVELS = ["generate", "read", "with_helper"];
const OF_MOVES = ["appeal", "position", "cascade", "cause", "clicks"];

/** A `Map` holds 2^24 entries, and a batch must still fit when the search is told to stop. */
const MOST_STATES = 15_000_000;

/** The game broke a rule of the adapter's. A stack trace would add nothing. */
class Misuse extends Error {
}

/** Numbered states: keyed ones, of which the first with a key stands for all, and real ones. */
class Tables {
  keyed = [];
  numbers = new Map();
  /** In a plain session, what the game's own `key` said of each keyed state. */
  keys = [];
  real = [];
  twins = [];
}

class Facts {
  won = [];
  broken = [];
  lower_bound = [];
  progress = [];
}

/** The reply to a request that makes states. */
class Made {
  counts = [];
  next = [];
  texts = [];
  keyed = new Facts();
  real = new Facts();
  bytes = 0;
}

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

function wrong(method, expected, found) {
  const shown = found instanceof Promise ? "a promise" : form(found).slice(0, 200);
  return new Misuse(`\`${method}\` must return ${expected}, not ${shown}`);
}

/** The first part of `value` that JSON would change, and what to do about it. */
function unfit(value, path, depth = 0) {
  const flaw = (what, advice) => `${path ? `\`${path}\`` : "it"} is ${what}; ${advice}`;
  if (value === null || typeof value === "string" || typeof value === "boolean")
    return undefined;
  if (value === undefined)
    return flaw("undefined", "use null, or leave it out");
  if (typeof value === "number") {
    if (!Number.isFinite(value))
      return flaw(String(value), "use null or a finite number");
    // JavaScript prints these with other digits than they have, and other languages take it at its word.
    return Math.abs(value) > 2 ** 53 && Math.abs(value) <= 2 ** 64 ? flaw("past 2^53", "use a string") : undefined;
  }
  if (typeof value !== "object")
    return flaw(`a ${typeof value}`, "use a number or a string");
  if (depth > 100)
    return `\`${path.slice(0, 40)}…\` holds itself, or is nested over 100 deep`;
  const kind = Object.getPrototypeOf(value);
  const isList = kind === Array.prototype;
  if (!isList && kind !== null && kind !== Object.prototype) {
    return flaw(`an instance of ${kind.constructor?.name ?? "a class"}`, "use an array or a plain object, and convert it in `start`");
  }
  // A list's holes are not among its keys.
  const keys = new Set([...(isList ? Array.from(value.keys(), String) : []), ...Reflect.ownKeys(value)]);
  let place = 0;
  for (const key of keys) {
    if (isList && key === "length")
      continue;
    const isItem = isList && place++ < value.length;
    const isKept = isItem || (!isList && typeof key === "string" && Object.prototype.propertyIsEnumerable.call(value, key));
    if (!isKept)
      return flaw(`carrying a property \`${String(key)}\` that would be dropped`, "make it an ordinary key of an object");
    const inner = isItem ? `${path}[${String(key)}]` : `${path}${path ? "." : ""}${String(key)}`;
    const found = unfit(value[key], inner, depth + 1);
    if (found)
      return found;
  }
  return undefined;
}

/** What is proved and shipped is the JSON, so that must be just what the game made. */
function checkFits(what, value) {
  const flaw = value === undefined ? undefined : unfit(value, "");
  if (flaw)
    throw new Misuse(`JSON cannot hold ${what}: ${flaw}`);
}

/** What an object holds. */
function parts(value) {
  if (value instanceof Map)
    return [...value].flat();
  return value instanceof Set ? [...value] : Object.values(value);
}

/**
 * All that a state holds, as text: what tells states apart when `key` is not trusted. Each object is
 * visited once and long texts are hashed, since cells often link to each other.
 */
function form(value, seen = new Map(), depth = 0) {
  if (typeof value === "string")
    return JSON.stringify(value);
  if (typeof value === "function")
    return "function";
  if (typeof value !== "object" || value === null)
    return String(value);
  if (seen.has(value) || depth > 100)
    return seen.get(value) ?? "^";
  seen.set(value, "^");
  const inner = parts(value).map((part) => form(part, seen, depth + 1));
  const names = Symbol.iterator in value ? "" : `${Object.keys(value).join()}:`;
  let text = `[${names}${(value instanceof Set ? inner.sort() : inner).join()}]`;
  if (text.length >= 100 && depth > 0) {
    let hash = 0x811c9dc5;
    for (let at = 0; at < text.length; at++)
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    text = `#${String(hash)}`;
  }
  seen.set(value, text);
  return text;
}

/** About the bytes of all that `values` reach and that is not in `seen`. */
function weigh(values, seen) {
  let total = 0;
  while (values.length > 0) {
    const value = values.pop();
    if (seen.has(value))
      continue;
    seen.add(value);
    if (typeof value === "string")
      total += 48 + 2 * value.length;
    else if (typeof value === "bigint")
      total += 32;
    else if (ArrayBuffer.isView(value))
      total += 200 + value.byteLength;
    else if (typeof value === "object" && value !== null) {
      const inner = parts(value);
      total += 48 + (value instanceof Map || value instanceof Set ? 32 : 12) * inner.length;
      for (const part of inner)
        values.push(part);
    }
  }
  return total;
}

class Server {
  game;
  room;
  plain = false;
  // They follow the moves of each state that is expanded.
  signals = [];
  actual = new Tables();
  guessed = new Tables();
  made = new Made();
  stateBytes = 0;
  weighed = 0;
  // Where the game is at work, for the report if it throws.
  state;
  move;

  constructor(game, room) {
    this.game = game;
    this.room = room;
  }

  answer(request) {
    this.state = this.move = undefined;
    this.made = new Made();
    try {
      return JSON.stringify({ id: request.id, ok: this.handle(request) });
    }
    catch (error) {
      const frames = error instanceof Error && !(error instanceof Misuse) ? (error.stack ?? "") : "";
      const trace = frames.split("\n").filter((line) => /^\s+at /.test(line) && !/winnable\.m?[jt]s|node:/.test(line));
      const failed = {
        error: error instanceof Misuse ? error.message : String(error),
        trace: trace.map((line) => line.trim()).join("\n"),
        state: this.state,
        move: typeof this.move === "string" ? this.move : undefined,
      };
      return JSON.stringify({ id: request.id, failed });
    }
  }

  handle(request) {
    const tables = request.guessed ? this.guessed : this.actual;
    switch (request.do) {
      case "hello":
        return this.hello();
      case "call": {
        const args = request.args ?? [];
        if (request.method === "generate")
          args[1] = new Rng(args[1]);
        const value = this.invoke(request.method, args);
        if (MAKE_LEVELS.includes(request.method))
          checkFits(`what \`${camel(request.method)}\` returned`, value);
        return { value };
      }
      case "describe":
        return { values: request.states.map((number) => this.describe(request, tables, number)) };
      case "open":
        this.plain = request.plain;
        this.actual = new Tables();
        this.guessed = new Tables();
        this.stateBytes = this.weighed = 0;
        this.signals = request.signals ?? [];
        if (request.checkpoint === undefined)
          this.addReal(this.actual, this.game.start(request.level), "start");
        else
          this.addReal(this.actual, this.game.checkpoint?.(request.level, request.checkpoint), "checkpoint");
        return this.finish();
      case "expand":
        for (const number of request.states)
          this.expand(tables, request.real, number);
        return this.finish();
      case "guess":
        this.guessed = new Tables();
        request.states.forEach((number, at) => {
          const state = this.visit(this.actual, request.real, number);
          this.addReal(this.guessed, this.game.guess?.(state, new Rng(request.seeds[at])), "guess");
          this.checkUnchanged(this.actual, request.real, number, "guess");
        });
        return this.finish();
      default:
        throw new Misuse(`this adapter does not know the request \`${request.do}\``);
    }
  }

  method(name) {
    const method = this.game[name];
    return typeof method === "function" ? method : undefined;
  }

  invoke(name, args) {
    const value = this.method(camel(name))?.apply(this.game, args);
    if (value instanceof Promise)
      throw wrong(camel(name), "its answer at once", value);
    return value;
  }

  hello() {
    const missing = REQUIRED.find((name) => !this.method(name));
    if (missing)
      throw new Misuse(`the game has no \`${missing}\` method`);
    const optional = [...OF_LEVELS, ...OF_STATES, ...OF_STORIES, ...OF_MOVES];
    const misnamed = optional.find((name) => this.method(name) && !this.method(camel(name)));
    if (misnamed)
      throw new Misuse(`\`${misnamed}\` is called \`${camel(misnamed)}\` in JavaScript`);
    checkFits("`about.params`", this.game.about?.params);
    const methods = optional.filter((name) => this.method(camel(name)));
    return { protocol: PROTOCOL, methods, about: this.game.about ?? {}, room: this.room };
  }

  visit(tables, real, number) {
    this.state = number;
    this.move = undefined;
    return (real ? tables.real : tables.keyed)[number];
  }

  expand(tables, real, number) {
    const state = this.visit(tables, real, number);
    const { game, made } = this;
    const moves = this.moves(state);
    made.counts.push(moves.length + this.signals.length);
    for (const move of moves) {
      this.move = move;
      const child = game.play(state, move);
      // A fault in the game mostly shows at once, so the first states are checked after each move.
      if (real || number < 32)
        this.checkUnchanged(tables, real, number, "play");
      if (real) {
        made.texts.push(move);
        this.addReal(tables, child, "play");
      }
      else {
        made.next.push(this.intern(tables, child, "play"));
      }
    }
    this.move = undefined;
    this.checkUnchanged(tables, real, number, "play");
    for (const name of this.signals) {
      this.move = `signal: ${name}`;
      const child = game.signal?.(state, name);
      this.checkUnchanged(tables, real, number, "signal");
      if (real) {
        made.texts.push(this.move);
        this.addReal(tables, child, "signal");
      }
      else {
        made.next.push(this.intern(tables, child, "signal"));
      }
    }
  }

  describe(request, tables, number) {
    const { method, real, args = [] } = request;
    const state = this.visit(tables, real, number);
    const ofMove = (move) => {
      this.move = move;
      return this.invoke(method, method === "appeal" ? [state, move, this.game.play(state, move)] : [state, move]);
    };
    const value = OF_MOVES.includes(method) ? this.moves(state).map(ofMove) : this.invoke(method, [state, ...args]);
    this.checkUnchanged(tables, real, number, camel(method));
    // The game may hand out one list again and again.
    return Array.isArray(value) ? value.slice() : value;
  }

  moves(state) {
    const moves = this.game.moves(state);
    if (Array.isArray(moves) && moves.every((move) => typeof move === "string"))
      return moves.slice();
    throw wrong("moves", "an array of strings", moves);
  }

  key(state) {
    const key = this.game.key(state);
    if (typeof key !== "string")
      throw wrong("key", "a string", key);
    return this.plain ? `${key}\n${form(state)}` : key;
  }

  /** A search comes back to its states, so a game that changes one would get a false verdict. */
  checkUnchanged(tables, real, number, method) {
    const key = this.game.key((real ? tables.real : tables.keyed)[number]);
    const twin = real ? tables.twins[number] : number;
    if (this.plain ? tables.keys[twin] === key : tables.numbers.get(key) === twin)
      return;
    throw new Misuse(`\`${method}\` mutates the state that it is given (or \`key\` is not deterministic); ` +
      "copy the state, and change the copy");
  }

  /** Notes whether a new state is won, and its broken invariants. */
  note(facts, number, state) {
    const won = this.game.won(state);
    if (typeof won !== "boolean")
      throw wrong("won", "true or false", won);
    if (won)
      facts.won.push(number);
    if (this.game.broken) {
      const names = this.game.broken(state);
      if (!Array.isArray(names))
        throw wrong("broken", "an array of strings", names);
      for (const name of names)
        facts.broken.push([number, String(name)]);
    }
    return won;
  }

  intern(tables, state, method) {
    if (state === undefined || state === null || state instanceof Promise)
      throw wrong(method, "a state", state);
    const key = this.key(state);
    const known = tables.numbers.get(key);
    if (known !== undefined)
      return known;
    const { game, made } = this;
    const number = tables.keyed.push(state) - 1;
    tables.numbers.set(key, number);
    if (this.plain)
      tables.keys.push(game.key(state));
    const won = this.note(made.keyed, number, state);
    if (game.lowerBound) {
      const bound = won ? 0 : game.lowerBound(state);
      if (typeof bound !== "number" || Number.isNaN(bound))
        throw wrong("lowerBound", "a number or LOST", bound);
      made.keyed.lower_bound.push(bound === LOST ? -1 : Math.floor(Math.min(Math.max(bound, 0), 2 ** 29)));
    }
    if (game.progress) {
      const progress = game.progress(state);
      if (!Number.isFinite(progress))
        throw wrong("progress", "a finite number", progress);
      made.keyed.progress.push(progress);
    }
    return number;
  }

  addReal(tables, state, method) {
    const twin = this.intern(tables, state, method);
    tables.twins.push(twin);
    this.made.next.push(twin);
    this.note(this.made.real, tables.real.push(state) - 1, state);
  }

  finish() {
    const { actual, guessed, made } = this;
    const states = actual.keyed.length > guessed.keyed.length ? actual.keyed : guessed.keyed;
    if (states.length >= Math.max(2 * this.weighed, 32)) {
      // What the first half of the sample reaches, such as the level, is shared and is free.
      const seen = new Set();
      weigh(states.slice(-32, -16), seen);
      const sample = states.slice(-16);
      this.stateBytes = 120 + Math.ceil(weigh([...sample, ...sample.map((state) => this.key(state))], seen) / 16);
      this.weighed = states.length;
    }
    const count = actual.keyed.length + actual.real.length + guessed.keyed.length + guessed.real.length;
    made.bytes = count > MOST_STATES ? this.room + 1 : count * this.stateBytes;
    return made;
  }
}
const builtIn = (name) => import(/* @vite-ignore */ `node:${name}`);

/** Exits once winnable has gone, even if the game is stuck in a loop. It runs on its own thread. */
const WATCH = `import("node:fs").then((fs) => setInterval(() => {
  try { fs.writeSync(2, "\\0"); } catch (error) { if (error.code !== "EAGAIN") process.kill(process.pid, "SIGKILL"); }
}, 1000));`;

/** Answers winnable's requests until it has no more. */
export function serve(game) {
  const node = globalThis.process;
  if (node.stdin.isTTY) {
    node.stderr.write("This is a game engine for winnable to run. Try: winnable generate curve.toml\n");
    node.exit(1);
  }
  // The terminal's Ctrl-C is for winnable, which then ends this process.
  node.on("SIGINT", () => undefined);
  void Promise.all([builtIn("worker_threads"), builtIn("v8")]).then(([threads, heap]) => {
    new threads.Worker(WATCH, { eval: true, execArgv: [] }).unref();
    const server = new Server(game, Math.floor(0.8 * heap.getHeapStatistics().heap_size_limit));
    let pending = "";
    node.stdin.setEncoding("utf8");
    node.stdin.on("end", () => node.exit(0));
    node.stdin.on("data", (text) => {
      const lines = text.split("\n");
      lines[0] = pending + lines[0];
      pending = lines.pop();
      for (const line of lines)
        node.stdout.write(`${server.answer(JSON.parse(line))}\n`);
    });
  });
}
