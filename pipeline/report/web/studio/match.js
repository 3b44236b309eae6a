// A game in progress. Every move goes to the real rules, on the server. It outlasts a visit to another
// tab or level, and a new run of the curve.

import { Board } from "../board.js";
import { button, fill, fillLater, html, icon, keepingFocus, setEnabled } from "../dom.js";
import { difference } from "../marks.js";
import { forcingShapes, needsPencilMarks, notationOf } from "../playback.js";
import { count, grouped, prose, verdictLine, wonIn } from "../words.js";
import { Adviser } from "./advice.js";
import { askAbout } from "./api.js";
import { Input } from "./input.js";
import { Moves } from "./moves.js";

export class Match {
  steps = [];
  board = new Board();
  moves = new Moves();
  input = new Input(this);
  #adviser = new Adviser(this);
  /** What the rules say of the state after those steps, and what the last move did to the picture. */
  #look = null;
  #effect = {};
  /** The steps as they were before each change, for Undo. */
  #past = [];
  /** The whole game, while a save has cut it short. It comes back if a later save allows it. */
  #uncut = null;
  /** Clicks wait for the moves before them. */
  #queue = Promise.resolve();
  #proof = null;
  #said = html("div", { class: "said", role: "status", tabindex: 0 });
  #announced = html("span", { class: "unseen", "aria-live": "polite" });
  #tally = html("span", { class: "tally" });
  #buttons = html("div", { class: "choices" });
  #side = html("div");
  #undo = button([icon("undo"), "Undo"], () => this.inTurn(() => this.#past.length && this.#go(this.#past.pop())));
  #restart = button("Restart", () => this.inTurn(() => this.play([])));
  #hint = button("Hint", () => this.#advise(true));
  #check = button("Can I still win?", () => this.#advise(false));
  #under = html("div", { class: "under" }, this.input.palette, this.#buttons, this.#said, this.#announced, html("div", { class: "controls" }, this.#undo, this.#restart, this.#tally, this.#hint, this.#check));

  get isOver() {
    return Boolean(this.#look?.won || this.#look?.lost);
  }

  /** `replay` is the level as the latest run has it. */
  open(data, replay) {
    if (replay !== this.replay) {
      if (!this.replay) this.board.showPencilMarks(needsPencilMarks(replay));
      Object.assign(this, { data, replay });
      this.#proof = null;
      this.#adviser.forget(replay);
      this.board.startLevel(replay.still);
      this.board.canvas.classList.add("playable");
      this.inTurn(() => this.#go(this.#uncut ?? this.steps, true));
    }
    const keys = { z: this.#undo, h: this.#hint };
    const press = (event) => {
      if (this.input.press(event) || this.board.press(event)) return true;
      keys[event.key.toLowerCase()]?.click();
      return event.key.toLowerCase() in keys;
    };
    return { main: [this.board.element, this.#under], side: this.#side, focus: this.board.canvas, press };
  }

  ask(what, steps) {
    const { level, budget, attempt } = this.replay;
    return askAbout(this.replay, what, { position: { level, budget, attempt, steps, lenient: true } });
  }

  inTurn(work) {
    this.#queue = this.#queue.then(() => this.#guarded(work));
  }

  async #guarded(work) {
    try {
      await work();
    } catch (error) {
      this.say(verdictLine("unknown", prose(error.message)));
    }
  }

  /** Makes these the game's steps, in a way that can be undone. */
  async play(steps) {
    const before = this.steps;
    await this.#go(steps);
    if (`${before}` !== `${this.steps}`) this.#past.push(before);
    setEnabled(this.#undo, this.#past.length > 0);
  }

  /** What `find` finds among the moves that would be legal without some of the steps. */
  async legalWithout(without, find) {
    const moves = new Moves();
    moves.update((await this.ask("look", this.steps.filter((step) => !without.includes(step)))).choices, this.board);
    return find(moves);
  }

  say(...content) {
    keepingFocus(this.#said, () => fill(this.#said, content), () => this.board.canvas);
  }

  /** For a screen reader alone. */
  announce(words) {
    fill(this.#announced, words);
  }

  /** Says why nothing was played, or with no words goes back to saying how the game stands. */
  refuse(why) {
    if (why) this.say(verdictLine("unknown", why));
    else if (!this.isOver) this.#tell();
    this.redraw();
  }

  /** The shapes that these moves click. */
  shapesOf(moves) {
    return this.#shapes(moves.flatMap((move) => this.moves.known.get(move)?.tags ?? []));
  }

  #shapes(tags) {
    return [...new Set(tags)].map((tag) => this.board.shapes.get(tag)).filter(Boolean);
  }

  redraw(follow = [], more = {}) {
    const [{ hint }, own] = [this.#adviser, Object.entries(this.input.marks()).map(([kind, tags]) => [kind, this.#shapes(tags)])];
    const hinted = hint ? this.shapesOf(hint.left) : [];
    const advice = hint && { forcing: forcingShapes(this.board.shapes, hint.forcing, hint.reason), hinted, arrow: hint.moves.length === 1 && hinted.length === 2 ? hinted : [] };
    this.board.mark({ ...(advice ?? (this.input.held.length ? {} : this.#effect)), ...Object.fromEntries(own), ...more }, follow);
  }

  /** A game `isResumed` under rules or a budget that may have changed. */
  async #go(steps, isResumed = false) {
    const [before, look] = [this.#look?.frame, await this.ask("look", steps)];
    this.#uncut = isResumed && look.steps.length < steps.length ? steps : null;
    // A mark that the player has just made needs no outline.
    const showsEffect = look.steps.length === this.steps.length + 1 && !this.data.isLogic;
    [this.steps, this.#look, this.#effect] = [look.steps, look, showsEffect ? difference(before?.picture, look.frame.picture) : {}];
    this.board.show(look.frame, this.replay.level, showsEffect ? before : undefined);
    this.moves.update(look.choices, this.board);
    for (const element of this.board.canvas.querySelectorAll("[data-tag]")) element.classList.toggle("live", this.moves.tags.has(element.dataset.tag));
    this.input.reset();
    this.#adviser.follow(this.steps);
    this.redraw();
    this.#tell();
    this.#listMoves();
  }

  #advise(givesHint) {
    this.inTurn(() => void this.#guarded(() => this.#adviser.advise(givesHint)));
  }

  #tell() {
    const { won, lost, why_lost, stars, broken } = this.#look;
    const [made, { budget }] = [this.steps.length, this.replay];
    fill(this.#tally, budget == null ? count(made, "move") : `${grouped(made)} of ${count(budget, "move")}`);
    setEnabled(this.#undo, this.#past.length > 0);
    setEnabled(this.#restart, made > 0);
    [this.#hint, this.#check].forEach((each) => setEnabled(each, !won));
    const failures = broken.map((name) => verdictLine("no", html("b", {}, "An invariant has failed: "), name));
    this.say(failures, won && verdictLine("yes", html("b", {}, wonIn(count(made, "move"), stars)), "."), this.#adviser.hint && this.#adviser.hintLine());
    if (this.#uncut) this.say(verdictLine("unknown", `The rules or the budget have changed, and no longer allow ${count(this.#uncut.length - made, "move")} of yours.`));
    else if (lost && !failures.length) this.#guarded(() => this.#adviser.explainLoss(html("b", {}, "Lost"), `: ${why_lost}.`));
    else if (!made && !this.#said.hasChildNodes()) this.say(html("p", { class: "lead" }, this.input.help()));
  }

  /** A move that cannot be made in the picture is a button under it; the others are listed aside. */
  #listMoves() {
    const [{ steps }, drawn] = [this, this.moves.legal.filter((move) => move.isOnBoard)];
    const offer = ({ move }) => button(move, () => this.inTurn(() => this.moves.legal.some((other) => other.move === move) && this.play([...this.steps, move])), { "data-move": move });
    const list = html("div", { class: "choices" });
    const isOpen = this.#side.querySelector(":scope > details")?.open;
    const fillList = () => list.hasChildNodes() || fill(list, drawn.map(offer));
    const legal = html("details", { open: isOpen, ontoggle: fillList }, html("summary", {}, `${count(drawn.length, "move")} on the board`), isOpen ? fillList() : list);
    const made = (step, place) => html("li", {}, button(step, () => this.inTurn(() => this.play(steps.slice(0, place + 1))), { class: "link" }));
    const history = html("ol", { class: "moves" }, steps.map(made));
    if (this.#look.provable) this.#proof ??= fillLater(html("div", { class: "proof" }, "Proving…"), this.#adviser.prove());
    const side = [
      this.#proof && [html("h3", {}, "Verdict"), this.#proof],
      html("h3", {}, "Your moves"),
      steps.length > 0 && history,
      html("p", { class: "lead notation" }, this.isOver ? "" : `${this.input.help()} `, "Z undoes, and H asks for a hint."),
      notationOf(this.data),
      drawn.length > 0 && legal,
    ];
    const canvas = () => this.board.canvas;
    keepingFocus(this.#buttons, () => fill(this.#buttons, this.moves.legal.filter((move) => !move.isOnBoard).map(offer)), () => this.#buttons.firstChild ?? canvas());
    keepingFocus(this.#side, () => fill(this.#side, side), canvas);
    history.scrollTop = history.scrollHeight;
  }
}
