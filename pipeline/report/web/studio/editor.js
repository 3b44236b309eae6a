// Editing a level as text beside its drawing. Each edit is judged as the level's stage would judge it.

import { Board } from "../board.js";
import { replaysOf } from "../data.js";
import { button, fill, html, keepingFocus, setEnabled } from "../dom.js";
import { faultLines, metricFacts } from "../facts.js";
import { playback } from "../playback.js";
import { count, prose, sentence, verdictLine } from "../words.js";
import { askAbout, request, seen } from "./api.js";
import { changeButton, changeLevel, wanted } from "./changes.js";
import { Match } from "./match.js";

/** Milliseconds without a keystroke before an edit is judged. */
const EDIT_PAUSE = 120;

/** The filters that the page may waive. The server has the same list. */
const WAIVABLE = ["trivial", "dominated", "zero_slack"];

/** Where a cell's value stands in a text: after its name, or in the lines for the grid's rows. */
function placeInText(text, grid, tag) {
  const [key, [row, column] = []] = [`${JSON.stringify(tag)}: `, grid?.places.get(tag)];
  if (text.includes(key)) return text.indexOf(key) + key.length;
  if (row == null) return null;
  const rows = [...text.matchAll(/^([ \t]*"?)([^\s",]+)"?,?$/gm)].filter((line) => line[2].length === grid.columns.length);
  return rows.length >= grid.rows.length ? rows[row].index + rows[row][1].length + column : null;
}

/** The text that each level had before it was last saved over, by its place. Undo can go back to it. */
const overwritten = new Map();

export class Editor {
  /** The level's text before any edit, and the texts that the buttons have replaced. */
  #first = null;
  #past = [];
  /** Whether the text has been typed in since a button set it, and whether it has been written to the project since. */
  #isTyped = false;
  #isSpent = false;
  /** What the level's file had when the edit began, and whether it still does. */
  #written = null;
  #canBeSaved = null;
  /** The level as it was last judged; null while the text has changed since. */
  #judged = null;
  #asked = 0;
  #timer = null;
  #board = new Board();
  /** The solution or the game that is shown beside the text. */
  #view = null;
  #text = html("textarea", { "aria-label": "The level", spellcheck: "false", autocapitalize: "off", wrap: "off", onbeforeinput: () => this.#willType(), oninput: () => this.#edited(EDIT_PAUSE) });
  #drawing = html("div", { class: "main" });
  #verdict = html("div", { class: "judged", role: "status", tabindex: 0 });
  #note = html("div", { class: "varied", role: "status" });
  #metrics = html("div");
  #keeping = html("div", { class: "controls" });
  #undo = button("Undo", () => this.#set(this.#past.pop()));
  #reset = button("Reset", () => this.#replace(this.#first));
  #plays = button("Play it", () => this.#togglePlay(), { "aria-pressed": "false" });
  #varying = ["easier", "harder"].map((direction) => button(direction === "easier" ? "Easier" : "Harder", () => this.#vary(direction)));
  #source = html("div", { class: "source" }, this.#text, html("div", { class: "controls" }, this.#varying, this.#plays, this.#undo, this.#reset), this.#note);

  constructor() {
    this.#board.input = { tap: (tags) => this.#select(tags[0]) };
  }

  get hasEdits() {
    return this.#first != null && this.#text.value !== this.#first && !this.#isSpent;
  }

  /** @param {import("../viewer.js").Subject} subject */
  open(subject) {
    const isNew = subject.replay !== this.subject?.replay || this.#isSpent;
    const before = overwritten.get(`${subject.replay.file}:${subject.replay.line}`);
    if (isNew && !this.hasEdits) [this.#first, this.#past, this.#isTyped, this.#written] = [null, before ? [before] : [], false, null];
    this.subject = subject;
    if (isNew) this.#edited(0);
    const lead = "Edit the text, or click a cell to find it there. Nothing is written until you keep the level.";
    return {
      main: html("div", { class: "editor" }, this.#drawing, html("div", { class: "beside" }, this.#source, this.#verdict)),
      side: [html("h3", {}, "Keep it"), html("p", { class: "lead notation" }, lead), this.#keeping, this.#metrics],
      focus: this.#board.canvas,
      hasOwnFacts: true,
      press: (event) => this.#view?.press(event),
      stop: () => this.#view?.stop?.(),
    };
  }

  #edit() {
    const text = this.#first == null ? this.subject.replay.level : this.#text.value;
    const { replay: { level: original, params, seed, file, line, budget_rate }, stage, level } = this.subject;
    return { text, original, written: this.#written, is_locked: Boolean(level?.locked), stage, params, seed, file, line, budget_rate, waive: this.#failedFilters().map(({ name }) => name) };
  }

  #ask(what, more) {
    return askAbout(this.subject.replay, what, { edit: this.#edit(), ...more });
  }

  /** So that Undo takes back the typing first. */
  #willType() {
    if (!this.#isTyped) this.#past.push(this.#text.value);
    this.#isTyped = true;
  }

  #set(text) {
    [this.#text.value, this.#isTyped] = [text, false];
    this.#edited(0);
  }

  #replace(text) {
    this.#past.push(this.#text.value);
    this.#set(text);
  }

  #select(tag) {
    const at = placeInText(this.#text.value, this.#board.grid, tag);
    if (at == null) return;
    this.#text.focus({ preventScroll: true });
    this.#text.setSelectionRange(at, at + 1);
    const lines = this.#text.value.split("\n").length;
    this.#text.scrollTop = (this.#text.scrollHeight * this.#text.value.slice(0, at).split("\n").length) / lines - this.#text.clientHeight / 2;
  }

  /** What was said of the old text stays, dimmed, until there is something to say of the new. */
  #edited(wait) {
    const asked = ++this.#asked;
    [this.#judged, this.#isSpent] = [null, false];
    fill(this.#note);
    [this.#verdict, this.#metrics].forEach((each) => each.classList.add("outdated"));
    this.#offer();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#judge(asked).catch((error) => asked === this.#asked && this.#fail(error)), wait);
  }

  async #judge(asked) {
    const [start] = replaysOf(await this.#ask("read"));
    if (asked !== this.#asked) return;
    if (this.#first == null) [this.#first, this.#text.value, this.#written] = [start.text, start.text, start.written];
    this.#canBeSaved = start.written != null;
    if (!this.#view || !this.subject.data.guide.is_written_solved) this.#watch(start);
    this.#tell([html("p", { class: "working" }, "Solving…")]);
    const [replay] = replaysOf(await this.#ask("judge"));
    if (asked !== this.#asked) return;
    const { data, stage } = this.subject;
    this.#judged = { ...replay, isDraft: this.subject.replay.isDraft };
    this.#watch(replay.frames.length ? replay : start);
    const answer = { solved: this.#failedFilters().length ? "unknown" : "yes", truncated: "unknown" }[replay.status] ?? "no";
    const faults = replay.status === "solved" ? replay.faults : [];
    this.#tell([verdictLine(answer, html("b", {}, `${replay.status}: `), prose(replay.headline)), faultLines(data, faults, "unknown"), [...start.notes, ...this.#budgetNote(replay)].map((note) => html("p", { class: "lead" }, prose(note)))]);
    const level = Object.keys(replay.metrics).length > 0 && { metrics: replay.metrics, stage: data.stages.find(({ name }) => name === stage) };
    fill(this.#metrics, metricFacts(data, replay, level)).classList.remove("outdated");
    this.#offer();
  }

  /** A shipped level's budget may have been set by hand. */
  #budgetNote({ budget }) {
    const { level, replay } = this.subject;
    const differs = level?.locked && budget != null && replay.budget != null && budget !== replay.budget;
    return differs ? [`Level ${level.number} ships with ${count(replay.budget, "move")}. Its stage gives this one ${budget}, as it would in that level's place.`] : [];
  }

  #tell(content) {
    fill(this.#verdict, content).classList.remove("outdated");
  }

  #fail(error) {
    this.#tell(html("pre", { class: "trouble" }, error.message));
  }

  #show(view, isPlaying) {
    this.#view?.stop?.();
    this.#view = view;
    this.#plays.setAttribute("aria-pressed", String(isPlaying));
    fill(this.#drawing, view.main);
  }

  #watch(replay) {
    const { data, replay: original } = this.subject;
    const place = { step: data.guide.is_written_solved ? replay.steps.length : 0 };
    this.#show(playback(data, replay, { board: this.#board, original, place }), false);
  }

  #togglePlay() {
    if (this.#plays.getAttribute("aria-pressed") === "true") this.#watch(this.#judged);
    else this.#show(new Match().open(this.subject.data, this.#judged), true);
  }

  async #vary(direction) {
    const [asked, { data }] = [this.#asked, this.subject];
    this.#varying.forEach((each) => setEnabled(each, false));
    fill(this.#note, html("p", { class: "working" }, `Looking for ${direction === "easier" ? "an" : "a"} ${direction} level like it…`));
    try {
      const { text, metric, values, changed } = await this.#ask("vary", { direction, draws: Math.floor(Math.random() * 2 ** 32) });
      if (asked !== this.#asked) return;
      this.#replace(text);
      const { title, meaning, write } = data.metric(metric);
      fill(this.#note, html("p", {}, prose(`${title} (${meaning}) goes from ${write(values[0])} to ${write(values[1])}, with ${count(changed, "change")} to the level.`)));
    } catch (error) {
      if (asked === this.#asked) fill(this.#note, verdictLine("unknown", sentence(error.message)));
    }
    this.#offer();
  }

  /** The filters that the level fails. A range is no filter: a level that is kept by hand need not meet one. */
  #failedFilters() {
    return this.#judged?.faults.filter(({ name }) => !name.startsWith("require.")) ?? [];
  }

  /** Offers what can be done with the level as it now is. */
  #offer() {
    const [{ replay, level, stage }, isSolved] = [this.subject, this.#judged?.status === "solved"];
    this.#varying.forEach((each) => setEnabled(each, isSolved));
    setEnabled(this.#plays, this.#judged?.frames.length > 0);
    setEnabled(this.#undo, this.#past.length > 0);
    setEnabled(this.#reset, this.hasEdits);
    const failed = this.#failedFilters().map(({ name }) => name);
    const barred = failed.filter((name) => !WAIVABLE.includes(name));
    const asking = (question) => () => `${question}${failed.length ? ` It fails ${failed.join(" and ")}, which will be waived.` : ""}`;
    const written = (write) => async () => {
      const reply = await write();
      this.#isSpent = true;
      return reply;
    };
    const keep = async () => {
      const kept = await request("keep", { version: seen.shown, edit: this.#edit() });
      wanted.place = `${kept.file}:1`;
      return kept;
    };
    const save = () => {
      wanted.place = `${replay.file}:${replay.line}`;
      overwritten.set(wanted.place, this.#first);
      return this.#ask("save");
    };
    const faults = this.#judged?.faults.map(({ name }) => name).join(" and ");
    const saving = () => faults && `It fails ${faults}, so the curve will not generate. Write it over the level in ${replay.file} all the same?`;
    const replace = () => changeLevel("replace", level.number, { edit: this.#edit() });
    const [isInFile, canKeep] = [Boolean(replay.file && replay.line && !level?.locked), isSolved && !barred.length && (this.hasEdits || !level)];
    const keeping = `Add this level to the curve, in a stage for such levels after "${stage}"? Later levels that are not locked get higher numbers.`;
    const ways = [
      isInFile && this.#canBeSaved && setEnabled(changeButton(`Save to ${replay.file}`, saving, written(save), { class: "primary" }), isSolved && this.hasEdits),
      level?.locked && setEnabled(changeButton(`Replace level ${level.number}`, asking(`Put this level in the place of level ${level.number}, which has shipped?`), written(replace)), canKeep),
      !replay.isDraft && setEnabled(changeButton("Keep as a hand-made level", asking(keeping), written(keep)), canKeep),
      isSolved && barred.length > 0 && html("p", { class: "lead" }, prose(`It cannot be kept while it fails \`${barred[0]}\`.`)),
      isInFile && this.#canBeSaved === false && html("p", { class: "lead" }, `It cannot be saved to ${replay.file}, which has changed, or is not just this level's JSON. Copy the text there.`),
    ];
    keepingFocus(this.#keeping, () => fill(this.#keeping, ways), () => this.#board.canvas);
  }
}
