// A level's solution, step by step, with what each step names, changes and takes away.

import { Board } from "./board.js";
import { button, clamp, fill, html, iconButton } from "./dom.js";
import { boxOf, contains, isUnseen, taggedIn } from "./geometry.js";
import { difference, editDifference, onlyStrikes, piecesTaken, tagsNamedIn } from "./marks.js";
import { count, grouped, prose, wonIn } from "./words.js";

/** Whether a replay's solution cannot be followed without the pencil marks. */
export function needsPencilMarks(replay) {
  if (!replay.still?.picture?.shapes.some((shape) => shape.style === "pencil")) return false;
  const pictures = replay.unroll().map((frame) => frame.picture);
  return pictures.slice(1).some((after, place) => onlyStrikes(pictures[place], after));
}

/** A logic puzzle's step is some moves and then a reason. Any other step is one move. */
export function partsOfStep(data, step) {
  const [, moves, reason] = (data.isLogic && step.match(/^([^:]*): (.*)$/s)) || [];
  return reason ? { moves: moves.split(" "), reason } : { moves: [step], reason: "" };
}

/** A step in words: its reason first, since its moves may be many. */
export function stepText(data, step) {
  const { moves, reason } = partsOfStep(data, step);
  return reason ? [reason.charAt(0).toUpperCase(), reason.slice(1), ". ", html("span", { class: "lead" }, moves.join(" "))] : step;
}

/** The shapes that force a deduction: those that the game gives, or else those that its reason names. */
export function forcingShapes(shapes, given, reason) {
  return (given?.length ? given : tagsNamedIn(reason, shapes.keys())).map((tag) => shapes.get(tag)).filter(Boolean);
}

/** The marks of a step, for the picture after it or the one before it. */
function marksOf(data, replay, step, [before, after], showsBefore) {
  const shapes = new Map([...taggedIn(after), ...taggedIn(before)]);
  const [[clicks, given], { moves, reason }] = [replay.marks[step] ?? [[], []], partsOfStep(data, replay.steps[step])];
  const tags = clicks.flat().length ? clicks.flat() : tagsNamedIn(moves.join(" "), shapes.keys());
  const named = [...new Set(tags)].map((tag) => shapes.get(tag)).filter(Boolean);
  const [forcing, { refilled, ...effect }] = [forcingShapes(shapes, given, reason), difference(showsBefore ? null : before, after)];
  return { forcing, ...effect, named, refilled, arrow: clicks.length === 1 && named.length === 2 ? named : [] };
}

/** What is written beside the grid in the lines that force a step, such as a nonogram's clue, which zooming may hide. */
function cluesOf({ picture, grid }, forcing = []) {
  const clue = (line) => {
    const own = picture.shapes.filter(({ text }) => text && contains(boxOf(line), text) && !contains(grid.box, text));
    const words = own.sort((a, b) => a.text[0] - b.text[0] || a.text[1] - b.text[1]).map(({ label }) => label);
    return words.length > 0 && html("span", { class: "lead taken" }, `Clue of ${line.tag}: ${words.join(" ")}`);
  };
  return grid && forcing.filter(isUnseen).map(clue);
}

/** The corner that a bot kept to: the cells among these tags, or all of them if none is a cell. */
function cornerShapes({ corner, still }) {
  const [shapes, cells] = [taggedIn(still.picture), (corner ?? []).filter((tag) => /\d,\d/.test(tag))];
  return (cells.length ? cells : corner ?? []).map((tag) => shapes.get(tag)).filter(Boolean);
}

export function notationOf(data) {
  return data.guide.notation && html("p", { class: "lead notation" }, prose(data.guide.notation));
}

/**
 * A replay's frames, with buttons and a slider to move through them.
 * @param {object} [options.original] The replay that this one was edited from. The first frame shown marks how they differ.
 * @param {{step: number}} [options.place] Where it starts, and where it notes how far it has got.
 */
export function playback(data, replay, { board = new Board(), original, place = { step: 0 } } = {}) {
  const [frames, last, area] = [replay.unroll(), replay.steps.length, cornerShapes(replay)];
  const caption = html("div", { class: "said", role: "status", tabindex: 0 });
  const slider = html("input", { type: "range", max: last, "aria-label": "Step", oninput: () => seek(slider.valueAsNumber) });
  const steps = replay.steps.map((step, number) => html("li", {}, button(step, () => seek(number + 1), { class: "link" })));
  const list = html("ol", { class: "moves" }, steps);
  let [timer, showsBefore] = [null, false];
  const compare = () => ((showsBefore = !showsBefore), seek(place.step));
  const beforeButton = button("Before the step", compare, { class: "small", title: "Show the board as each step finds it (B)" });

  const first = place.step;
  let hasStepped = false;

  const show = (step) => {
    steps[place.step - 1]?.removeAttribute("aria-current");
    const at = (place.step = clamp(step, 0, last));
    const showsEdit = original && at === first && !hasStepped;
    const pictures = [showsEdit ? original.unroll().at(first ? -1 : 0) : frames[at - 1], frames[at]].map((frame) => frame?.picture);
    const marks = at && !showsEdit ? marksOf(data, replay, at - 1, pictures, showsBefore) : editDifference(...pictures);
    board.show(frames[at && showsBefore ? at - 1 : at], replay.level, showsBefore ? undefined : frames[at - 1]);
    board.mark({ area, ...marks }, [marks.named, marks.changed].find((shapes) => shapes?.length));
    if (at !== first && !hasStepped) board.zoomToRead();
    hasStepped ||= at !== first;
    const taken = showsEdit ? [] : piecesTaken(...pictures);
    const words = [
      html("b", {}, at ? `${grouped(at)} of ${grouped(last)}` : "Start"),
      at > 0 && at === last && replay.won && html("span", { class: "badge won" }, wonIn(count(last, data.isLogic ? "step" : "move"), replay.stars)),
      at > 0 && stepText(data, replay.steps[at - 1]),
      cluesOf(board, marks.forcing),
      taken.length > 0 && html("span", { class: "lead taken" }, "Took away ", taken),
    ];
    fill(caption, html("p", {}, words)).scrollTop = 0;
    slider.value = at;
    beforeButton.setAttribute("aria-pressed", String(showsBefore));
    steps[at - 1]?.setAttribute("aria-current", "step");
    list.scrollTop = at ? steps[at - 1].offsetTop - list.clientHeight / 2 : 0;
  };
  const run = (runs) => {
    clearInterval(timer);
    if (runs && place.step === last) show(0);
    const tick = () => (show(place.step + 1), place.step === last && run(false));
    timer = runs ? setInterval(tick, clamp(30000 / last, 200, 700)) : null;
    const hadFocus = [play, pause].includes(document.activeElement);
    [play.hidden, pause.hidden] = [runs, !runs];
    if (hadFocus) (runs ? pause : play).focus();
  };
  const seek = (step) => {
    run(false);
    show(step);
  };
  const play = iconButton("play", "Play the solution", () => run(true), { class: "square primary" });
  const pause = iconButton("pause", "Pause", () => run(false), { class: "square primary" });
  const transport = html(
    "div",
    { class: "controls" },
    iconButton("start", "To the start", () => seek(0)),
    iconButton("back", "Step back", () => seek(place.step - 1)),
    play,
    pause,
    iconButton("forward", "Step forward", () => seek(place.step + 1)),
    iconButton("end", "To the end", () => seek(last)),
    slider,
  );
  board.startLevel(frames[0]);
  if (needsPencilMarks(replay)) board.showPencilMarks(true);
  fill(board.extras, last > 0 && beforeButton);
  seek(place.step);
  const keys = { arrowleft: () => seek(place.step - 1), arrowright: () => seek(place.step + 1), home: () => seek(0), end: () => seek(last), b: compare };
  const press = (event) => {
    const act = keys[event.key.toLowerCase()];
    act?.();
    return Boolean(act) || board.press(event);
  };
  const title = `${replay.corner ? "The corner bot's win" : "Solution"}, in ${count(last, "step")}`;
  return {
    main: [board.element, last > 0 && html("div", { class: "under" }, caption, transport)],
    side: [last > 0 && [html("h3", {}, title), list], notationOf(data)],
    focus: board.canvas,
    press,
    stop: () => clearInterval(timer),
  };
}
