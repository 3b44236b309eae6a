// Lets `winnable` prove levels of a game that is written in TypeScript or JavaScript. Copy this file
// beside the game and call `serve(game)`. It needs Node 20 or later and no package.
//
// Log with `console.error`: standard output is taken. winnable's docs/your-game.md has more.

const PROTOCOL = 1;

/** The `lowerBound` of a state from which no win exists. */
export const LOST = Infinity;

/** What a game says. A level is a JSON object; a state is anything, and never leaves this process. */
export interface Game<Level, State, Params = Record<string, unknown>> {
  /** The state that a level starts in. */
  start(level: Level): State;
  /** The legal moves, always in the same order. A lost state has none. Never asked of a won state. */
  moves(state: State): readonly string[];
  /** The state after a legal move. `state` must stay as it was. */
  play(state: State, move: string): State;
  won(state: State): boolean;
  /** A text that is equal exactly when two states are the same, or the same up to a symmetry. */
  key(state: State): string;

  about?: About<Params>;
  /** A level from `params` and `rng` alone, or null if this seed gives none. */
  generate?(params: Params, rng: Rng): Level | null;
  /** What is wrong with a stage's parameters, if anything. Name the key in backquotes. */
  check?(params: Params): string | null | undefined;
  /** What is wrong with a level, if anything. */
  checkLevel?(level: Level): string | null | undefined;
  /** The levels of a file in the game's own format, or null if it is in none. Lines count from 1. */
  read?(text: string): { line: number; level: Level }[] | null;
  /** A text that two levels share when a player would call them the same. */
  identity?(level: Level): string;
  /** The most moves that the level can supply, such as the size of its deck. */
  supply?(level: Level): number;
  /** The metrics that `about.metrics` declares. */
  measure?(level: Level, solution: string[]): Record<string, number | boolean>;
  /** The level as it is with a helper that `about.helpers` declares. */
  withHelper?(level: Level, helper: string): Level | null;

  /** A number of moves that no win can beat, or `LOST`. An overestimate makes verdicts false. */
  lowerBound?(state: State): number;
  /** How near a win the state looks, higher being nearer. It may be a guess. */
  progress?(state: State): number;
  /** The names of the invariants that fail in this state. */
  broken?(state: State): readonly string[];
  /** The state with all that a player cannot see drawn afresh. It has the same legal moves. */
  guess?(state: State, rng: Rng): State;
  /** The stars that a win earns. */
  rating?(state: State, movesLeft: number): number;
  /** The key in a hint table, where `key` folds a symmetry and so will not do. */
  hintKey?(state: State): string;
  /** The state as lines of text. */
  draw?(state: State): string;
  picture?(state: State): Picture;

  /** How good a move looks to a player, higher being better. */
  appeal?(state: State, move: string, after: State): number;
  /** Where a move is made, as shares of the board's width and height, for the corner bot. */
  position?(state: State, move: string): readonly [x: number, y: number] | null;
  /** How many waves of chain reaction a move sets off. */
  cascade?(state: State, move: string): number;
  /** What a move that loses the game is grouped under in a proof. By default, its text. */
  cause?(state: State, move: string): string;
  /** The tags of the shapes that a player clicks, in order, to make a move. */
  clicks?(state: State, move: string): readonly string[];

  /** The names in the level's plot. winnable's docs/adventures.md describes these four. */
  story?(level: Level): Story | null;
  /** The names of the chapters and objectives whose goals hold in this state. */
  reached?(state: State): readonly string[];
  /** The state of one of the story's checkpoints. */
  checkpoint?(level: Level, name: string): State;
  /** The state after one of the story's signals arrives. `state` must stay as it was. */
  signal?(state: State, name: string): State;
}

export interface Story {
  chapters?: string[];
  objectives?: string[];
  /** `after` is the chapter at whose end it stands. */
  checkpoints?: { name: string; after?: string }[];
  /** `fallback` is the move that does without a required signal. */
  signals?: { name: string; required?: boolean; fallback?: string }[];
  scenarios?: { name: string; signals: string[] }[];
  assumptions?: string[];
  warnings?: string[];
}

export interface About<Params> {
  name?: string;
  summary?: string;
  /** Every parameter, with its default. A curve may then set these and no others. */
  params?: Params;
  /** The game's own metrics, each with what it means. */
  metrics?: Record<string, string>;
  helpers?: readonly string[];
  /** Rejections that are no fault in this game, such as "trivial". */
  tolerate?: readonly string[];
  /** Rejections that apply beyond the usual ones: "softlocks". */
  reject?: readonly string[];
  /** False if players have no move budget. */
  budgets?: boolean;
  /** False if playing move by move tells nothing about the game. */
  bots?: boolean;
}

/** Shapes, painted in order. A cell is about one unit wide, and `y` grows downwards. */
export interface Picture {
  width: number;
  height: number;
  shapes: Shape[];
}

export type Shape = (
  | { rect: [x: number, y: number, width: number, height: number, radius: number] }
  | { circle: [x: number, y: number, radius: number] }
  | { polygon: [x: number, y: number][] }
  | { line: [x1: number, y1: number, x2: number, y2: number, width: number] }
  | { text: [x: number, y: number, size: number] }
) & { fill?: Paint; stroke?: Paint; label?: string; tag?: string };

/** A colour by its role, or one of 26 colours for pieces. */
export type Paint = "ink" | "muted" | "board" | "paper" | "accent" | number;

/** Random numbers that are the same in every language: ChaCha8, keyed by a 32-bit seed. */
export class Rng {
  private readonly input = new Uint32Array(16);
  private readonly block = new Uint32Array(16);
  private used = 16;

  constructor(seed: number) {
    this.input.set([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, seed]);
  }

  /** The next 32-bit word. */
  nextU32(): number {
    if (this.used === 16) this.refill();
    return this.block[this.used++] as number;
  }

  /** A uniform number from 0 up to but not including `n`. */
  below(n: number): number {
    if (!Number.isInteger(n) || n <= 0 || n >= 2 ** 32) {
      throw new RangeError(`below(n) needs a whole number with 0 < n < 2^32, not ${String(n)}`);
    }
    for (;;) {
      const word = this.nextU32();
      if (word - (word % n) <= 2 ** 32 - n) return word % n;
    }
  }

  /** True with this probability. */
  chance(probability: number): boolean {
    return this.nextU32() < probability * 2 ** 32;
  }

  /** Shuffles in place, and returns the same list. */
  shuffle<T>(items: T[]): T[] {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [items[i], items[j]] = [items[j] as T, items[i] as T];
    }
    return items;
  }

  private refill(): void {
    const { input, block } = this;
    const word = (at: number): number => block[at] as number;
    const step = (add: number, to: number, mix: number, turn: number): void => {
      block[to] = word(to) + word(add);
      const mixed = word(mix) ^ word(to);
      block[mix] = (mixed << turn) | (mixed >>> (32 - turn));
    };
    block.set(input);
    for (let round = 0; round < 8; round++) {
      for (let a = 0; a < 4; a++) {
        // Even rounds mix the columns, and odd rounds the diagonals.
        const row = (n: number): number => 4 * n + ((a + n * (round % 2)) % 4);
        const [b, c, d] = [row(1), row(2), row(3)];
        step(b, a, d, 16);
        step(d, c, b, 12);
        step(b, a, d, 8);
        step(d, c, b, 7);
      }
    }
    input.forEach((before, at) => (block[at] = word(at) + before));
    input[12] = (input[12] as number) + 1;
    if (input[12] === 0) input[13] = (input[13] as number) + 1;
    this.used = 0;
  }
}

/**
 * For your own tests: plays every solution of a `catalogue.json`, given as its text or parsed.
 * Returns how many levels it played, and throws an error that names each that no longer wins.
 */
export function replayCatalogue<L, S, P>(game: Game<L, S, P>, catalogue: string | object): number {
  const parsed: unknown = typeof catalogue === "string" ? JSON.parse(catalogue.trim()) : catalogue;
  const { levels } = parsed as { levels: { number: number; level: L; solution: string[] }[] };
  const flaws: string[] = [];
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
        if (name !== undefined) throw new Error(`the invariant "${name}" fails after move ${count}`);
      });
      if (!game.won(state)) throw new Error("its moves do not end in a win");
    } catch (error) {
      flaws.push(`level ${String(number)}: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  if (levels.length === 0) flaws.push("the catalogue has no levels");
  if (flaws.length > 0) throw new Error(flaws.join("\n"));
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

interface Request {
  id: number;
  do: string;
  level: unknown;
  plain: boolean;
  checkpoint?: string;
  signals?: string[];
  method: string;
  args?: unknown[];
  real: boolean;
  guessed: boolean;
  states: number[];
  seeds: number[];
}

/** The game broke a rule of the adapter's. A stack trace would add nothing. */
class Misuse extends Error {}

/** Numbered states: keyed ones, of which the first with a key stands for all, and real ones. */
class Tables {
  keyed: unknown[] = [];
  numbers = new Map<string, number>();
  /** In a plain session, what the game's own `key` said of each keyed state. */
  keys: string[] = [];
  real: unknown[] = [];
  twins: number[] = [];
}

class Facts {
  won: number[] = [];
  broken: [number, string][] = [];
  lower_bound: number[] = [];
  progress: number[] = [];
}

/** The reply to a request that makes states. */
class Made {
  counts: number[] = [];
  next: number[] = [];
  texts: string[] = [];
  keyed = new Facts();
  real = new Facts();
  bytes = 0;
}

const camel = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function wrong(method: string, expected: string, found: unknown): Misuse {
  const shown = found instanceof Promise ? "a promise" : form(found).slice(0, 200);
  return new Misuse(`\`${method}\` must return ${expected}, not ${shown}`);
}

/** The first part of `value` that JSON would change, and what to do about it. */
function unfit(value: unknown, path: string, depth = 0): string | undefined {
  const flaw = (what: string, advice: string): string => `${path ? `\`${path}\`` : "it"} is ${what}; ${advice}`;
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined;
  if (value === undefined) return flaw("undefined", "use null, or leave it out");
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return flaw(String(value), "use null or a finite number");
    // JavaScript prints these with other digits than they have, and other languages take it at its word.
    return Math.abs(value) > 2 ** 53 && Math.abs(value) <= 2 ** 64 ? flaw("past 2^53", "use a string") : undefined;
  }
  if (typeof value !== "object") return flaw(`a ${typeof value}`, "use a number or a string");
  if (depth > 100) return `\`${path.slice(0, 40)}…\` holds itself, or is nested over 100 deep`;
  const kind = Object.getPrototypeOf(value) as { constructor?: { name: string } } | null;
  const isList = kind === Array.prototype;
  if (!isList && kind !== null && kind !== Object.prototype) {
    return flaw(`an instance of ${kind.constructor?.name ?? "a class"}`, "use an array or a plain object, and convert it in `start`");
  }
  // A list's holes are not among its keys.
  const keys = new Set([...(isList ? Array.from((value as unknown[]).keys(), String) : []), ...Reflect.ownKeys(value)]);
  let place = 0;
  for (const key of keys) {
    if (isList && key === "length") continue;
    const isItem = isList && place++ < (value as unknown[]).length;
    const isKept = isItem || (!isList && typeof key === "string" && Object.prototype.propertyIsEnumerable.call(value, key));
    if (!isKept) return flaw(`carrying a property \`${String(key)}\` that would be dropped`, "make it an ordinary key of an object");
    const inner = isItem ? `${path}[${String(key)}]` : `${path}${path ? "." : ""}${String(key)}`;
    const found = unfit((value as Record<string | symbol, unknown>)[key], inner, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** What is proved and shipped is the JSON, so that must be just what the game made. */
function checkFits(what: string, value: unknown): void {
  const flaw = value === undefined ? undefined : unfit(value, "");
  if (flaw) throw new Misuse(`JSON cannot hold ${what}: ${flaw}`);
}

/** What an object holds. */
function parts(value: object): unknown[] {
  if (value instanceof Map) return [...(value as Map<unknown, unknown>)].flat();
  return value instanceof Set ? [...(value as Set<unknown>)] : Object.values(value);
}

/**
 * All that a state holds, as text: what tells states apart when `key` is not trusted. Each object is
 * visited once and long texts are hashed, since cells often link to each other.
 */
function form(value: unknown, seen = new Map<object, string>(), depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return String(value);
  if (seen.has(value) || depth > 100) return seen.get(value) ?? "^";
  seen.set(value, "^");
  const inner = parts(value).map((part) => form(part, seen, depth + 1));
  const names = Symbol.iterator in value ? "" : `${Object.keys(value).join()}:`;
  let text = `[${names}${(value instanceof Set ? inner.sort() : inner).join()}]`;
  if (text.length >= 100 && depth > 0) {
    let hash = 0x811c9dc5;
    for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    text = `#${String(hash)}`;
  }
  seen.set(value, text);
  return text;
}

/** About the bytes of all that `values` reach and that is not in `seen`. */
function weigh(values: unknown[], seen: Set<unknown>): number {
  let total = 0;
  while (values.length > 0) {
    const value = values.pop();
    if (seen.has(value)) continue;
    seen.add(value);
    if (typeof value === "string") total += 48 + 2 * value.length;
    else if (typeof value === "bigint") total += 32;
    else if (ArrayBuffer.isView(value)) total += 200 + value.byteLength;
    else if (typeof value === "object" && value !== null) {
      const inner = parts(value);
      total += 48 + (value instanceof Map || value instanceof Set ? 32 : 12) * inner.length;
      for (const part of inner) values.push(part);
    }
  }
  return total;
}

class Server {
  private readonly game: Game<unknown, unknown, unknown>;
  private readonly room: number;
  private plain = false;
  // They follow the moves of each state that is expanded.
  private signals: string[] = [];
  private actual = new Tables();
  private guessed = new Tables();
  private made = new Made();
  private stateBytes = 0;
  private weighed = 0;
  // Where the game is at work, for the report if it throws.
  private state: number | undefined;
  private move: string | undefined;

  constructor(game: Game<unknown, unknown, unknown>, room: number) {
    this.game = game;
    this.room = room;
  }

  answer(request: Request): string {
    this.state = this.move = undefined;
    this.made = new Made();
    try {
      return JSON.stringify({ id: request.id, ok: this.handle(request) });
    } catch (error) {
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

  private handle(request: Request): object {
    const tables = request.guessed ? this.guessed : this.actual;
    switch (request.do) {
      case "hello":
        return this.hello();
      case "call": {
        const args = request.args ?? [];
        if (request.method === "generate") args[1] = new Rng(args[1] as number);
        const value = this.invoke(request.method, args);
        if (MAKE_LEVELS.includes(request.method)) checkFits(`what \`${camel(request.method)}\` returned`, value);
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
        if (request.checkpoint === undefined) this.addReal(this.actual, this.game.start(request.level), "start");
        else this.addReal(this.actual, this.game.checkpoint?.(request.level, request.checkpoint), "checkpoint");
        return this.finish();
      case "expand":
        for (const number of request.states) this.expand(tables, request.real, number);
        return this.finish();
      case "guess":
        this.guessed = new Tables();
        request.states.forEach((number, at) => {
          const state = this.visit(this.actual, request.real, number);
          this.addReal(this.guessed, this.game.guess?.(state, new Rng(request.seeds[at] as number)), "guess");
          this.checkUnchanged(this.actual, request.real, number, "guess");
        });
        return this.finish();
      default:
        throw new Misuse(`this adapter does not know the request \`${request.do}\``);
    }
  }

  private method(name: string): ((...args: unknown[]) => unknown) | undefined {
    const method = (this.game as unknown as Record<string, unknown>)[name];
    return typeof method === "function" ? (method as (...args: unknown[]) => unknown) : undefined;
  }

  private invoke(name: string, args: unknown[]): unknown {
    const value = this.method(camel(name))?.apply(this.game, args);
    if (value instanceof Promise) throw wrong(camel(name), "its answer at once", value);
    return value;
  }

  private hello(): object {
    const missing = REQUIRED.find((name) => !this.method(name));
    if (missing) throw new Misuse(`the game has no \`${missing}\` method`);
    const optional = [...OF_LEVELS, ...OF_STATES, ...OF_STORIES, ...OF_MOVES];
    const misnamed = optional.find((name) => this.method(name) && !this.method(camel(name)));
    if (misnamed) throw new Misuse(`\`${misnamed}\` is called \`${camel(misnamed)}\` in JavaScript`);
    checkFits("`about.params`", this.game.about?.params);
    const methods = optional.filter((name) => this.method(camel(name)));
    return { protocol: PROTOCOL, methods, about: this.game.about ?? {}, room: this.room };
  }

  private visit(tables: Tables, real: boolean, number: number): unknown {
    this.state = number;
    this.move = undefined;
    return (real ? tables.real : tables.keyed)[number];
  }

  private expand(tables: Tables, real: boolean, number: number): void {
    const state = this.visit(tables, real, number);
    const { game, made } = this;
    const moves = this.moves(state);
    made.counts.push(moves.length + this.signals.length);
    for (const move of moves) {
      this.move = move;
      const child = game.play(state, move);
      // A fault in the game mostly shows at once, so the first states are checked after each move.
      if (real || number < 32) this.checkUnchanged(tables, real, number, "play");
      if (real) {
        made.texts.push(move);
        this.addReal(tables, child, "play");
      } else {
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
      } else {
        made.next.push(this.intern(tables, child, "signal"));
      }
    }
  }

  private describe(request: Request, tables: Tables, number: number): unknown {
    const { method, real, args = [] } = request;
    const state = this.visit(tables, real, number);
    const ofMove = (move: string): unknown => {
      this.move = move;
      return this.invoke(method, method === "appeal" ? [state, move, this.game.play(state, move)] : [state, move]);
    };
    const value = OF_MOVES.includes(method) ? this.moves(state).map(ofMove) : this.invoke(method, [state, ...args]);
    this.checkUnchanged(tables, real, number, camel(method));
    // The game may hand out one list again and again.
    return Array.isArray(value) ? value.slice() : value;
  }

  private moves(state: unknown): readonly string[] {
    const moves: unknown = this.game.moves(state);
    if (Array.isArray(moves) && moves.every((move) => typeof move === "string")) return moves.slice();
    throw wrong("moves", "an array of strings", moves);
  }

  private key(state: unknown): string {
    const key: unknown = this.game.key(state);
    if (typeof key !== "string") throw wrong("key", "a string", key);
    return this.plain ? `${key}\n${form(state)}` : key;
  }

  /** A search comes back to its states, so a game that changes one would get a false verdict. */
  private checkUnchanged(tables: Tables, real: boolean, number: number, method: string): void {
    const key = this.game.key((real ? tables.real : tables.keyed)[number]);
    const twin = real ? (tables.twins[number] as number) : number;
    if (this.plain ? tables.keys[twin] === key : tables.numbers.get(key) === twin) return;
    throw new Misuse(
      `\`${method}\` mutates the state that it is given (or \`key\` is not deterministic); ` +
        "copy the state, and change the copy",
    );
  }

  /** Notes whether a new state is won, and its broken invariants. */
  private note(facts: Facts, number: number, state: unknown): boolean {
    const won: unknown = this.game.won(state);
    if (typeof won !== "boolean") throw wrong("won", "true or false", won);
    if (won) facts.won.push(number);
    if (this.game.broken) {
      const names: unknown = this.game.broken(state);
      if (!Array.isArray(names)) throw wrong("broken", "an array of strings", names);
      for (const name of names) facts.broken.push([number, String(name)]);
    }
    return won;
  }

  private intern(tables: Tables, state: unknown, method: string): number {
    if (state === undefined || state === null || state instanceof Promise) throw wrong(method, "a state", state);
    const key = this.key(state);
    const known = tables.numbers.get(key);
    if (known !== undefined) return known;
    const { game, made } = this;
    const number = tables.keyed.push(state) - 1;
    tables.numbers.set(key, number);
    if (this.plain) tables.keys.push(game.key(state));
    const won = this.note(made.keyed, number, state);
    if (game.lowerBound) {
      const bound: unknown = won ? 0 : game.lowerBound(state);
      if (typeof bound !== "number" || Number.isNaN(bound)) throw wrong("lowerBound", "a number or LOST", bound);
      made.keyed.lower_bound.push(bound === LOST ? -1 : Math.floor(Math.min(Math.max(bound, 0), 2 ** 29)));
    }
    if (game.progress) {
      const progress = game.progress(state);
      if (!Number.isFinite(progress)) throw wrong("progress", "a finite number", progress);
      made.keyed.progress.push(progress);
    }
    return number;
  }

  private addReal(tables: Tables, state: unknown, method: string): void {
    const twin = this.intern(tables, state, method);
    tables.twins.push(twin);
    this.made.next.push(twin);
    this.note(this.made.real, tables.real.push(state) - 1, state);
  }

  private finish(): Made {
    const { actual, guessed, made } = this;
    const states = actual.keyed.length > guessed.keyed.length ? actual.keyed : guessed.keyed;
    if (states.length >= Math.max(2 * this.weighed, 32)) {
      // What the first half of the sample reaches, such as the level, is shared and is free.
      const seen = new Set<unknown>();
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

// The little of Node that is used, so that this file compiles without its type package and
// a bundler finds no import to trip on.
interface Node {
  stdin: { isTTY?: boolean; setEncoding(name: string): void; on(event: string, then: (text: string) => void): void };
  stdout: { write(text: string): void };
  stderr: { write(text: string): void };
  on(event: string, then: () => void): void;
  exit(code: number): never;
}
interface Threads {
  Worker: new (code: string, options: object) => { unref(): void };
}
interface Heap {
  getHeapStatistics(): { heap_size_limit: number };
}
const builtIn = <T>(name: string): Promise<T> => import(/* @vite-ignore */ `node:${name}`) as Promise<T>;

/** Exits once winnable has gone, even if the game is stuck in a loop. It runs on its own thread. */
const WATCH = `import("node:fs").then((fs) => setInterval(() => {
  try { fs.writeSync(2, "\\0"); } catch (error) { if (error.code !== "EAGAIN") process.kill(process.pid, "SIGKILL"); }
}, 1000));`;

/** Answers winnable's requests until it has no more. */
export function serve<Level, State, Params>(game: Game<Level, State, Params>): void {
  const node = (globalThis as unknown as { process: Node }).process;
  if (node.stdin.isTTY) {
    node.stderr.write("This is a game engine for winnable to run. Try: winnable generate curve.toml\n");
    node.exit(1);
  }
  // The terminal's Ctrl-C is for winnable, which then ends this process.
  node.on("SIGINT", () => undefined);
  void Promise.all([builtIn<Threads>("worker_threads"), builtIn<Heap>("v8")]).then(([threads, heap]) => {
    new threads.Worker(WATCH, { eval: true, execArgv: [] }).unref();
    const server = new Server(game, Math.floor(0.8 * heap.getHeapStatistics().heap_size_limit));
    let pending = "";
    node.stdin.setEncoding("utf8");
    node.stdin.on("end", () => node.exit(0));
    node.stdin.on("data", (text) => {
      const lines = text.split("\n");
      lines[0] = pending + (lines[0] as string);
      pending = lines.pop() as string;
      for (const line of lines) node.stdout.write(`${server.answer(JSON.parse(line) as Request)}\n`);
    });
  });
}
