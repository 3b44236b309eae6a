// Hints, whether a game can still be won, and where it was lost.

import { button, html } from "../dom.js";
import { partsOfStep, stepText } from "../playback.js";
import { count, prose, verdictLine } from "../words.js";
import { beginsWith } from "./moves.js";

export class Adviser {
  /** The step that is hinted, with its `moves`, its `reason` and the tags `forcing` it. */
  hint = null;
  /** The last whole line from the start that is known to win. */
  #winning = [];
  /** For the games that were lost by a click on a number, that click. */
  #chords = new WeakMap();

  /** @param {import("./match.js").Match} match */
  constructor(match) {
    this.match = match;
  }

  /** For a new run, whose rules or budget may differ. */
  forget({ won, steps }) {
    this.hint = null;
    this.#winning = won && !this.match.data.isLogic ? steps : [];
  }

  /** A hint of several moves stays for as long as the player makes those and no others. */
  follow(steps) {
    const made = this.hint && beginsWith(steps, this.hint.after) && steps.slice(this.hint.after.length);
    const left = made && made.every((step) => this.hint.moves.includes(step)) && this.hint.moves.filter((move) => !made.includes(move));
    const legal = left && left.filter((move) => this.match.moves.legal.some((other) => other.move === move));
    this.hint = legal?.length ? { ...this.hint, left: legal } : null;
  }

  hintLine() {
    const { match, hint } = this;
    const take = button("Play it", () => match.inTurn(() => hint === this.hint && match.play([...match.steps, ...hint.left])), { class: "small" });
    return verdictLine("yes", html("b", {}, "Hint: "), stepText(match.data, hint.step), " ", take);
  }

  /** A search may be long, so play goes on meanwhile, and an answer that comes too late is dropped. */
  async advise(givesHint) {
    const [{ match }, { steps }] = [this, this.match];
    const isKnown = this.#winning.length > steps.length && beginsWith(this.#winning, steps);
    match.say(html("span", { class: "working" }, "Searching…"));
    const { answer, headline, line, forcing } = isKnown ? { answer: "yes", line: this.#winning.slice(steps.length) } : await match.ask("solve", steps);
    if (steps !== match.steps) return;
    if (answer === "unknown") return match.say(verdictLine(answer, html("b", {}, "Not known. "), prose(headline)));
    if (answer === "no") return this.explainLoss(html("b", {}, "No. "), prose(headline));
    if (!match.data.isLogic) this.#winning = [...steps, ...line];
    if (!givesHint) return match.say(verdictLine("yes", html("b", {}, "Yes. "), `There is a win in ${count(line.length, "more step")}.`));
    const { moves, reason } = partsOfStep(match.data, line[0]);
    this.hint = { step: line[0], after: steps, moves, left: moves, reason, forcing };
    if (moves.some((move) => match.moves.known.get(move)?.tool && match.moves.known.get(move).key != null)) match.board.showPencilMarks(true);
    match.input.reset();
    match.say(this.hintLine());
    match.redraw(match.shapesOf(moves));
    match.board.zoomToRead();
  }

  /** Says that the game is lost, and then, once that is found, which move lost it. */
  async explainLoss(...words) {
    const [{ match }, { steps }] = [this, this.match];
    if (match.input.chord) this.#chords.set(steps, match.input.chord);
    const chord = this.#chords.get(steps);
    match.say(verdictLine("no", words, chord && ` A flag beside ${chord.cell} is wrong.`));
    if (chord) return match.redraw([], { wrong: match.shapesOf(chord.flags) });
    const { step } = steps.length ? await match.ask("blame", steps) : {};
    if (steps !== match.steps || step == null) return;
    if (step === 0) return match.say(verdictLine("no", words, " It could not be won from the start."));
    const [move, { isLogic }] = [steps[step - 1], match.data];
    const mended = isLogic ? steps.toSpliced(step - 1, 1) : steps.slice(0, step - 1);
    const mend = button(isLogic ? "Take it back" : "Go back there", () => match.inTurn(() => steps === match.steps && match.play(mended)), { class: "small" });
    match.say(verdictLine("no", words, isLogic ? " The first mistake is " : ` The win was lost with move ${step}, `, html("code", {}, move), ". ", mend));
    match.redraw(match.shapesOf([move]), { wrong: match.shapesOf([move]) });
  }

  /** The level's verdict, with a way to each softlock and each broken invariant. */
  async prove() {
    const { verdict, details } = await this.match.ask("prove", []);
    const answer = { solved: "yes", truncated: "unknown" }[verdict.status] ?? "no";
    const visit = (path) => button("Go there", () => this.match.inTurn(() => this.match.play(path)), { class: "small" });
    const faults = [
      ...(verdict.broken ?? []).map(({ invariant, path }) => [`"${invariant}" fails.`, path]),
      ...(verdict.softlocks ?? []).map(({ cause, ways_in, path }) => [`\`${cause}\` loses the game in ${count(ways_in, "state")}.`, path]),
    ];
    return [
      verdictLine(answer, html("b", {}, `${verdict.status}: `), prose(verdict.headline)),
      html("ul", {}, faults.map(([words, path]) => html("li", {}, html("span", {}, prose(words)), visit(path)))),
      details.length > 0 && html("details", {}, html("summary", {}, "Details"), details.map((line) => html("p", {}, prose(line)))),
    ];
  }
}
