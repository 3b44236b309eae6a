// Turning taps, drags and keys into moves.
//
// In a logic puzzle a move on one cell is a mark. It is erased by playing the game again without it.

import { button, fill, html } from "../dom.js";
import { boxOf, centreOf, contains, isUnseen, labelOn, tagTowards } from "../geometry.js";
import { titled } from "../words.js";
import { carryPiece, paintLine } from "./drags.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The milliseconds within which a second letter continues a key's name, as in typing 12. */
const TYPING_PAUSE = 900;

/** The tags that could be clicked instead, if they are few. */
function suggestion(tags) {
  return tags.length > 0 && tags.length <= 8 ? ` Try ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(tags)}.` : "";
}

export class Input {
  /** The tool that is chosen, the tags that have been clicked towards a move, and the one that keys act on. */
  tool = null;
  held = [];
  cursor = null;
  /** While a click on a number is played: its `cell`, and the `flags` that were trusted. */
  chord = null;
  /** The tags that a drag has passed over. */
  painted = [];
  /** The tags that explain a refusal. */
  #blamed = [];
  #typed = { text: "", at: 0 };
  #paletteOf = "";
  palette = html("div", { class: "palette" });

  /** @param {import("./match.js").Match} match */
  constructor(match) {
    Object.assign(this, { match, board: match.board, moves: match.moves });
    this.board.input = {
      tap: (tags, isOther) => match.inTurn(() => this.tap(tags, this.#toolFor(isOther), isOther)),
      drag: (tags, isOther) => paintLine(this, tags[0], this.#toolFor(isOther)) ?? carryPiece(this, tags, this.#toolFor(isOther)),
    };
  }

  /** Forgets a move that was half made, and draws the buttons of the tools and keys. */
  reset() {
    [this.held, this.painted, this.#blamed] = [[], [], []];
    const { tools, keys } = this.moves;
    if (this.#paletteOf === `${[tools, keys]}`) return;
    this.#paletteOf = `${[tools, keys]}`;
    const plain = keys.length ? "Write" : this.match.data.guide.uncovers ? "Open" : this.match.data.isLogic ? "Fill" : "Move";
    const tool = (name) => button(name ? titled(name) : plain, () => this.#choose(name), { "aria-pressed": String(name === this.tool), "data-tool": name ?? "" });
    const key = (name) => button(name, () => this.match.inTurn(() => this.#enter(name, this.tool)), { "data-key": name });
    const erase = keys.length > 0 && this.match.data.isLogic && button("Erase", () => this.match.inTurn(() => this.#erase(this.cursor)));
    fill(this.palette, tools.length > 0 && html("div", { class: "tabs" }, [null, ...tools].map(tool)), keys.map(key), erase);
  }

  /** The tags to outline, by the kind of their mark. */
  marks() {
    const showsCursor = this.moves.keys.length > 0 || this.board.canvas.matches(".by-keys");
    const target = this.held.length ? this.moves.next(this.tool, this.held) : [];
    return { target, wrong: this.#blamed, held: [...this.held, ...this.painted], cursor: showsCursor ? [this.cursor] : [] };
  }

  /** How this game is played, in a sentence or two. */
  help() {
    const { tools, keys, legal, areSwaps } = this.moves;
    const other = tools.length ? ` A right click or a long press uses ${titled(tools[0])}.` : "";
    if (this.moves.areDirections) return "Use the arrow keys, or click.";
    if (!legal.some((move) => move.isOnBoard)) return "Choose a move to play.";
    if (keys.length > 2) return `Choose a cell and type its value; Backspace erases.${tools.length ? " With Shift, a key strikes a pencil mark." : ""}`;
    if (keys.length) return `Click a cell to go through its values. A right click, a long press or a drag writes ${keys.at(-1)}.`;
    if (this.match.data.isLogic) return `Click a cell, and click a mark to take it back.${other}${this.paints(null) ? " Drag to mark a line." : ""}`;
    if (areSwaps) return "Click two neighbours, or drag one onto the other.";
    return legal.some((move) => move.tags.length > 1) ? `Click a piece and then where it goes, or drag it there.${other}` : `Click on the board to play.${other}`;
  }

  /** Returns whether the key was one of the board's. */
  press(event) {
    const { key, code, shiftKey, target } = event;
    const [act, tool] = [(work) => (this.match.inTurn(work), true), this.#toolFor(shiftKey)];
    if (ARROWS[key] && this.moves.areDirections) return act(() => this.#walk(key));
    if (ARROWS[key] && this.board.picture) return act(() => this.#moveCursor(ARROWS[key]));
    if (["Enter", " "].includes(key) && target === this.board.canvas) return act(() => (this.cursor == null ? this.#moveCursor([0, 0]) : this.tap([this.cursor], tool)));
    if (["Backspace", "Delete"].includes(key)) return act(() => this.#erase(this.cursor));
    // With Shift a digit's key types some other sign.
    const letter = (code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] ?? key).toLowerCase();
    const begins = (text) => this.moves.keys.some((name) => name.toLowerCase().startsWith(text));
    const longer = event.timeStamp - this.#typed.at < TYPING_PAUSE && this.#typed.cell === this.cursor && this.#typed.text + letter;
    const text = [longer, letter].find((text) => text && letter.length === 1 && begins(text));
    if (!text || event.ctrlKey || event.metaKey) return false;
    this.#typed = { text, at: event.timeStamp, cell: this.cursor };
    const names = this.moves.keys.filter((name) => name.toLowerCase().startsWith(text));
    return act(() => this.#enter(names.find((name) => name.length === text.length) ?? names[0], tool));
  }

  /** A right click uses the first tool, or the plain move if a tool is chosen. */
  #toolFor(isOther) {
    return isOther && this.moves.tools.length ? (this.tool ? null : this.moves.tools[0]) : this.tool;
  }

  #choose(tool) {
    [this.tool, this.held] = [tool, []];
    this.palette.querySelectorAll("[data-tool]").forEach((each) => each.setAttribute("aria-pressed", String(each.dataset.tool === (tool ?? ""))));
    if (tool && this.moves.keys.length) this.board.showPencilMarks(true);
    this.match.redraw();
  }

  #walk(arrow) {
    const move = this.moves.towards(arrow);
    return move ? this.change([], [move]) : this.match.isOver || this.#refuse("No move goes that way.");
  }

  #moveCursor(direction) {
    const { shapes, grid, picture, canvas } = this.board;
    const tags = [...shapes.keys()].filter((tag) => this.moves.tags.has(tag) || grid?.places.has(tag));
    if (!tags.length) return;
    const isShown = canvas.matches(".by-keys") || this.moves.keys.length > 0;
    this.cursor = !shapes.has(this.cursor) ? tags[0] : isShown ? tagTowards(shapes, tags, this.cursor, direction) : this.cursor;
    canvas.classList.add("by-keys");
    canvas.focus({ preventScroll: true });
    this.match.announce(`${this.cursor} ${labelOn(picture, shapes.get(this.cursor)) ?? ""}`);
    this.match.redraw([shapes.get(this.cursor)]);
  }

  /** The player's marks on a cell, as steps of the game. */
  marksOn(cell) {
    const { isLogic, guide } = this.match.data;
    const isMark = (move) => isLogic && move?.tags.length === 1 && move.tags[0] === cell && (move.tool || !guide.uncovers);
    return this.match.steps.filter((step) => isMark(this.moves.known.get(step)));
  }

  /** The game without these steps, and with those. */
  change(without, more = []) {
    return this.match.play([...this.match.steps.filter((step) => !without.includes(step)), ...more]);
  }

  /** Takes back what is written in a cell, or failing that its other marks. */
  #erase(cell) {
    const marks = this.marksOn(cell);
    const written = marks.filter((step) => !this.moves.known.get(step).tool);
    if (marks.length) return this.change(written.length ? written : marks);
    return this.#refuse(cell == null ? "Choose a cell first." : `You have no mark in ${cell}.`);
  }

  #refuse(why, blamed = []) {
    this.#blamed = blamed;
    this.match.refuse(why);
  }

  tap(stack, tool, isOther) {
    const [{ moves, match }, tag] = [this, stack.find((tag) => this.moves.tags.has(tag)) ?? stack[0]];
    if (tag == null || (isUnseen(this.board.shapes.get(tag) ?? {}) && !moves.tags.has(tag))) return this.hold([]);
    [this.cursor, this.#blamed] = [tag, []];
    if (moves.keys.length > 2) return this.hold([]);
    if (moves.keys.length) return isOther ? this.#enter(moves.keys.at(-1), null) : this.#cycle(tag);
    if (this.marksOn(tag).length) return this.#erase(tag);
    if (match.isOver) return this.#refuse("");

    // A tap that does not go on with a move may begin another.
    const from = this.held;
    const tries = [...stack.map((next) => [...from, next]), ...stack.filter((next) => !from.includes(next)).map((next) => [next])];
    const tags = tries.find((tags) => moves.from(tool, tags).length);
    const move = tags && moves.find(tool, tags);
    if (move) return this.change([], [move]);
    if (this.isSwappable(tag)) {
      const isSwap = from.length > 0 && this.#areNeighbours(from[0], tag);
      this.hold(isSwap || from.includes(tag) ? [] : [tag]);
      return isSwap && this.refuseTarget(from, tag, tool);
    }
    this.hold(tags ?? []);
    if (from.includes(tag) || tags?.length > from.length) return;
    if (from.length) return this.refuseTarget(from, tag, tool);
    if (match.data.guide.uncovers) return this.#openAround(tag);
    return this.#refuse(`${tag} cannot be played now.${suggestion(moves.next(tool, []))}`, [tag]);
  }

  hold(tags) {
    this.held = tags;
    this.match.refuse("");
  }

  /** Any tile of a match-3 can be picked up, whether or not a swap of it is legal. */
  isSwappable(tag) {
    return this.moves.areSwaps && Boolean(this.board.grid?.places.has(tag));
  }

  #areNeighbours(one, other) {
    const [from, to] = [one, other].map((tag) => this.board.grid.places.get(tag));
    return Boolean(from && to) && Math.abs(from[0] - to[0]) + Math.abs(from[1] - to[1]) === 1;
  }

  refuseTarget(from, to, tool) {
    const refusal = this.moves.areSwaps ? `The rules allow no swap of ${from[0]} with ${to}.` : `No move goes from ${from.at(-1)} to ${to}.`;
    this.#refuse(`${refusal}${suggestion(this.moves.next(tool, from))}`, [to]);
  }

  /** As in Minesweeper: a number that has all of its flags opens its other neighbours. */
  #openAround(cell) {
    const { grid, picture, shapes } = this.board;
    const [[row, column], number] = [grid?.places.get(cell) ?? [], Number(labelOn(picture, shapes.get(cell)))];
    const around = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => grid?.tagAt(row + down, column + across)));
    const flagged = around.filter((tag) => this.marksOn(tag).length && this.moves.find(null, [tag]));
    const clicks = around.filter((tag) => !flagged.includes(tag)).map((tag) => this.moves.find(null, [tag])).filter(Boolean);
    if (flagged.length === number && clicks.length) {
      this.chord = { cell, flags: flagged.flatMap((tag) => this.marksOn(tag)) };
      return this.change([], clicks).finally(() => (this.chord = null));
    }
    return this.#refuse(`${cell} is open already.${clicks.length ? ` With ${number} of its neighbours flagged, a click here opens the rest.` : ""}`);
  }

  /** A cell that has two values goes from one to the next, and then back to none. */
  #cycle(cell) {
    const [{ keys, known }, marks] = [this.moves, this.marksOn(cell)];
    const next = keys[keys.indexOf(known.get(marks[0])?.key) + 1];
    return next == null ? this.#erase(cell) : this.#enter(next, null);
  }

  /** Writes a value in the cursor's cell, in place of what is there, or uses a tool with it. The same again takes that back. */
  async #enter(key, tool) {
    const [{ moves, match }, cell] = [this, this.cursor];
    if (cell == null) return this.#refuse("Choose a cell first.");
    if (tool) this.board.showPencilMarks(true);
    const marks = this.marksOn(cell).map((step) => moves.known.get(step));
    const same = marks.find((mark) => mark.tool === tool && mark.key === key);
    if (same) return this.change([same.move]);
    const inTheWay = marks.filter((mark) => !tool && (!mark.tool || mark.key === key)).map((mark) => mark.move);
    const move = inTheWay.length ? await match.legalWithout(inTheWay, (others) => others.find(tool, [cell], key)) : moves.find(tool, [cell], key);
    return move ? this.change(inTheWay, [move]) : this.#refuse(...this.#whyNot(cell, key, tool));
  }

  /** Why a key does nothing in a cell, and the cells that show it. */
  #whyNot(cell, key, tool) {
    const { picture, shapes } = this.board;
    const isIn = (area, tag) => contains(boxOf(shapes.get(area)), centreOf(boxOf(shapes.get(tag))));
    if (!this.moves.tags.has(cell)) return [`${cell} is given, and cannot be changed.`, [cell]];
    if (tool) return [`${cell} has no pencil mark for ${key}.`];
    const areas = [...shapes.keys()].filter((tag) => isUnseen(shapes.get(tag)) && isIn(tag, cell));
    const rivals = [...shapes.keys()].filter((tag) => tag !== cell && !isUnseen(shapes.get(tag)) && labelOn(picture, shapes.get(tag)) === key);
    const [area, rival] = areas.flatMap((area) => rivals.filter((tag) => isIn(area, tag)).map((tag) => [area, tag]))[0] ?? [];
    return area ? [`${key} cannot go in ${cell}: ${area} has it already, in ${rival}.`, [rival]] : [`${key} cannot go in ${cell}.`, [cell]];
  }

  paints(tool) {
    const { isLogic, guide } = this.match.data;
    return isLogic && this.moves.keys.length <= 2 && (tool != null || !guide.uncovers) && this.board.grid?.places.size > 0;
  }
}
