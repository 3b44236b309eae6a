// A state drawn as large as its panel, with rulers, marks and zoom. Playback, play and the editor all use it.

import { button, clamp, fill, html, iconButton, setEnabled, svg } from "./dom.js";
import { boxAround, boxOf, centreOf, contains, gridOf, isUnseen, taggedIn } from "./geometry.js";
import { watchGestures } from "./gestures.js";
import { drawMarks } from "./marks.js";
import { UNIT, drawText, paintShape } from "./picture.js";
import { RULER, drawRulers } from "./rulers.js";

/** The most pixels that a unit takes before any zoom, and the least that zooming can always reach. */
const LARGEST_UNIT = 150;
const CLOSE_UNIT = 80;
const ZOOM_STEP = 1.6;

/** The height in pixels below which letters cannot be read, and one at which they can. */
const [TOO_SMALL, LEGIBLE] = [8, 11];

/** The marks that the key explains. */
const MARK_WORDS = { named: "named", changed: "changed", left: "moved from", removed: "gone", refilled: "gone", forcing: "forces it", area: "the corner", hinted: "the hint" };

export class Board {
  picture = null;
  /** The picture's shapes by their tags. */
  shapes = new Map();
  grid = null;
  /** Who is told of taps and drags: `{tap(tags, isOther), drag(tags, isOther)}`. Tags come topmost first. */
  input = null;
  canvas = html("div", { class: "canvas", tabindex: 0, role: "application", "aria-label": "The board" });
  #marks = {};
  #zoom = 1;
  /** The point of the picture that is in the middle of the canvas, and where that puts everything else. */
  #middle = [0, 0];
  #view = { size: [0, 0], scale: 1, origin: [0, 0] };
  #drawn = svg("g", { class: "picture" });
  #over = svg("g", { class: "marks" });
  #camera = svg("g", {}, this.#drawn, this.#over);
  #rulers = svg("g", { class: "rulers" });
  #svg = svg("svg", { "aria-hidden": "true" }, this.#camera, this.#rulers);
  #key = html("div", { class: "key" });
  #pencil = button("Pencil marks", () => this.showPencilMarks(!this.showsPencilMarks), { class: "small", "aria-pressed": "false", hidden: true });
  #out = iconButton("minus", "Zoom out", () => this.zoomBy(1 / ZOOM_STEP));
  #in = iconButton("plus", "Zoom in", () => this.zoomBy(ZOOM_STEP));
  /** Where a user of the board can put buttons of its own. */
  extras = html("span", { class: "extras" });
  element = html("div", { class: "board" }, this.canvas, html("div", { class: "board-tools" }, this.#key, this.extras, this.#pencil, this.#out, this.#in));

  constructor() {
    new ResizeObserver(() => this.#frame()).observe(this.canvas);
    watchGestures(this.#svg, {
      tap: (point, isOther) => this.input?.tap(this.#tagsAt(point), isOther),
      drag: (point, isOther) => this.#drag(point, isOther),
      pan: (by) => this.#pan(by),
      zoom: (times, about) => this.zoomBy(times, this.#inUnits(about)),
    });
    this.#svg.addEventListener("contextmenu", (event) => this.input && event.preventDefault());
    this.#svg.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get isZoomed() {
    return this.#zoom > 1;
  }

  get showsPencilMarks() {
    return this.canvas.classList.contains("pencilled");
  }

  showPencilMarks(isOn) {
    this.canvas.classList.toggle("pencilled", isOn);
    this.#pencil.setAttribute("aria-pressed", String(isOn));
    this.mark(this.#marks);
  }

  /** Takes the rulers from a level's first frame, so that they stay when its cells go. */
  startLevel({ picture } = {}) {
    if (picture?.width !== this.picture?.width || picture?.height !== this.picture?.height) this.#zoom = 1;
    this.grid = picture ? gridOf(picture) : null;
    this.#pencil.hidden = !picture?.shapes.some((shape) => shape.style === "pencil");
  }

  /** `level` is the JSON for a game that draws nothing. In text, the letters that differ from `before`'s are marked. */
  show(frame, level, before) {
    [this.picture, this.shapes] = [frame?.picture ?? null, taggedIn(frame?.picture)];
    if (!this.picture) fill(this.canvas, drawText(frame?.text ?? level, frame?.text == null, before?.text));
    else if (!this.canvas.contains(this.#svg)) fill(this.canvas, this.#svg);
    fill(this.#drawn, (this.picture?.shapes ?? []).map(paintShape));
    this.mark({});
  }

  /** See `drawMarks`. On a zoomed board, the shapes of `follow` are brought into view. */
  mark(marks, follow = []) {
    this.#marks = marks;
    fill(this.#over, drawMarks(marks));
    const isSeen = (shape) => shape.style !== "pencil" || this.showsPencilMarks;
    const kinds = Object.keys(MARK_WORDS).filter((kind) => marks[kind]?.some(isSeen) && !(kind === "refilled" && marks.removed.length));
    fill(this.#key, kinds.map((kind) => html("span", {}, html("i", { class: `of-${kind}` }), MARK_WORDS[kind])));
    const { size, scale, origin } = this.#view;
    const inView = { x: -origin[0] / scale, y: -origin[1] / scale, width: size[0] / scale, height: size[1] / scale };
    const isOut = (shape) => !contains(inView, centreOf(boxOf(shape)), -0.5 - RULER / scale);
    if (follow.some(isOut)) this.#middle = centreOf(boxAround(follow.map(boxOf)));
    this.#frame();
  }

  /** The point `about` stays where it is. Without one it closes in on what is marked. */
  zoomBy(times, about) {
    const [before, marked] = [this.#zoom, this.#marks.named ?? this.#marks.hinted ?? this.#marks.cursor ?? []];
    this.#zoom = clamp(before * times, 1, this.#mostZoom());
    if (about) this.#middle = about.map((at, axis) => at + ((this.#middle[axis] - at) * before) / this.#zoom);
    else if (marked.length) this.#middle = centreOf(boxAround(marked.map(boxOf)));
    this.#frame();
  }

  /** Closes in on what is marked, if most of the picture's letters are too small to read. */
  zoomToRead() {
    const sizeOf = (shape) => shape.text?.[2] ?? 0.6 * Math.min(boxOf(shape).height, 1);
    const sizes = (this.picture?.shapes ?? []).filter((shape) => shape.label && shape.style !== "pencil").map(sizeOf).sort((a, b) => a - b);
    const pixels = sizes[sizes.length >> 1] * this.#view.scale;
    if (this.canvas.clientWidth > 0 && pixels < TOO_SMALL) this.zoomBy(LEGIBLE / pixels);
  }

  /** Returns whether the key was one of the board's. */
  press({ key }) {
    const times = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[key];
    if (times) this.zoomBy(times);
    return Boolean(times);
  }

  #mostZoom() {
    return this.picture ? Math.max(ZOOM_STEP ** 2, (CLOSE_UNIT * this.#zoom) / this.#view.scale) : ZOOM_STEP ** 3;
  }

  #pan(by) {
    this.#middle = this.#middle.map((at, axis) => at - by[axis] / this.#view.scale);
    this.#frame();
  }

  #wheel(event) {
    const pixels = event.deltaMode ? 20 : 1;
    if (event.ctrlKey || event.metaKey) this.zoomBy(Math.exp(-clamp(event.deltaY * pixels, -40, 40) / 100), this.#inUnits([event.clientX, event.clientY]));
    else if (this.isZoomed) this.#pan([-event.deltaX * pixels, -event.deltaY * pixels]);
    else return;
    event.preventDefault();
  }

  #drag(start, isOther) {
    const drag = this.input?.drag?.(this.#tagsAt(start), isOther);
    const tell = (what) => (point) => drag[what](this.#inUnits(point), this.#tagsAt(point));
    return drag ? { move: tell("move"), end: tell("end"), cancel: drag.cancel } : null;
  }

  #inUnits([x, y]) {
    const [{ left, top }, { scale, origin }] = [this.#svg.getBoundingClientRect(), this.#view];
    return [(x - left - origin[0]) / scale, (y - top - origin[1]) / scale];
  }

  /** A point in the gap between two cells counts as in one of them. Shapes that cannot be seen come last. */
  #tagsAt(point) {
    const hit = document.elementsFromPoint(...point).map((element) => element.dataset?.tag).filter((tag) => this.shapes.has(tag));
    const [at, isSeen] = [this.#inUnits(point), (tag) => !isUnseen(this.shapes.get(tag)) || this.grid?.places.has(tag)];
    const near = hit.some(isSeen) ? [] : [...this.shapes.keys()].filter((tag) => isSeen(tag) && contains(boxOf(this.shapes.get(tag)), at, 0.12));
    return [...hit.filter(isSeen), ...near.slice(-1), ...hit.filter((tag) => !isSeen(tag))];
  }

  /** Places the picture and its rulers in the canvas. */
  #frame() {
    const size = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.canvas.style.setProperty("--zoom", this.#zoom);
    this.canvas.classList.toggle("zoomed", this.isZoomed);
    if (this.picture && size[0] > 0) {
      const [lengths, margin] = [[this.picture.width, this.picture.height], this.grid ? RULER : 8];
      const scale = this.#zoom * clamp(Math.min(...size.map((room, axis) => (room - 2 * margin) / lengths[axis])) || 0, 0.01, LARGEST_UNIT);
      const reach = size.map((room, axis) => Math.min((room / 2 - margin) / scale, lengths[axis] / 2));
      this.#middle = this.#middle.map((at, axis) => clamp(at, reach[axis], lengths[axis] - reach[axis]));
      this.#view = { size, scale, origin: size.map((room, axis) => room / 2 - scale * this.#middle[axis]) };
      this.#camera.setAttribute("transform", `translate(${this.#view.origin.join(" ")}) scale(${scale / UNIT})`);
      this.#over.style.setProperty("--line", `${(clamp(scale * 0.08, 1, 2.4) * UNIT) / scale}px`);
      fill(this.#rulers, this.grid && drawRulers(this.grid, this.picture, this.#view, this.#marks.named ?? this.#marks.cursor ?? []));
    }
    setEnabled(this.#out, this.isZoomed);
    setEnabled(this.#in, this.#zoom < this.#mostZoom() - 0.01);
  }
}
