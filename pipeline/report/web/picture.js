// Drawing one state: a game's shapes, or its text, or failing both the level's JSON.

import { extent, html, svg } from "./dom.js";

/** The first are told apart with the commonest kinds of colour blindness; every piece has a label too. */
const PIECES = (
  "e8604c 3f8fdd f2c23e 35b08a 9a6bd6 f2933a 7fd3ee e779b5 a7cf4f 9c6644 2c56a8 b7bfcc a82a4e " +
  "1d7874 f7c6a3 5d3d91 6d7f24 cdb8f5 bdf0d0 c9481c 47525f ffe98a 00a9b8 c03ec0 c9a66b 1f5c2e"
).split(" ");

const ROLES = new Set(["ink", "muted", "board", "paper", "accent"]);

/** Browsers mangle letters less than a unit high, so a picture's unit is this many of the SVG's. */
export const UNIT = 100;

function colour(paint) {
  if (typeof paint === "number") return `#${PIECES[paint % PIECES.length]}`;
  return ROLES.has(paint) ? `var(--${paint})` : "none";
}

/** A colour for letters that stands out from a fill. */
function colourOn(paint) {
  if (typeof paint !== "number") return ["ink", "muted", "accent"].includes(paint) ? "var(--surface)" : "var(--ink)";
  const linear = PIECES[paint % PIECES.length].match(/../g).map((hex) => (parseInt(hex, 16) / 255) ** 2.2);
  return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] > 0.2 ? "#11151c" : "#fff";
}

/** A shape's element, unpainted, and the box round it as its centre and its size. */
export function outline(shape) {
  const scaled = (numbers) => numbers.map((number) => Math.round(number * UNIT * 10) / 10);
  if (shape.rect) {
    const [x, y, ...size] = scaled(shape.rect);
    const [width, height, rx] = size.map((length) => Math.max(0, length));
    return [svg("rect", { x, y, width, height, rx }), [x + width / 2, y + height / 2, width, height]];
  }
  if (shape.circle) {
    const [cx, cy, r] = scaled(shape.circle);
    return [svg("circle", { cx, cy, r: Math.max(0, r) }), [cx, cy, 1.8 * r, 1.9 * r]];
  }
  if (shape.polygon) {
    const points = shape.polygon.map(scaled);
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
    const box = [(left + right) / 2, (top + bottom) / 2, 0.8 * (right - left), 0.8 * (bottom - top)];
    return [svg("polygon", { points: points.join(" ") }), points.length ? box : [0, 0, 0, 0]];
  }
  if (shape.line) {
    const [x1, y1, x2, y2, width] = scaled(shape.line);
    return [svg("line", { x1, y1, x2, y2, "stroke-width": width }), [(x1 + x2) / 2, (y1 + y2) / 2, UNIT, UNIT]];
  }
  const [x, y, size] = scaled(shape.text);
  return [svg("text", { x, y, "font-size": size }, shape.label ?? ""), null];
}

/** A shape's elements: itself, and perhaps its label. */
export function paintShape(shape) {
  const [element, box] = outline(shape);
  const [isBare, isPale] = [shape.fill == null && shape.stroke == null, shape.style === "pale"];
  if (shape.style === "pencil") return [svg("g", { class: "pencil" }, element)];
  element.style.fill = isPale ? `color-mix(in srgb, ${colour(shape.fill)} 34%, var(--surface))` : colour(shape.fill ?? (shape.text ? "ink" : null));
  element.style.stroke = colour(shape.stroke ?? (shape.line || (isBare && box && !shape.tag) ? "ink" : null));
  if (shape.tag != null) element.dataset.tag = shape.tag;
  if (!box || !shape.label) return [element];
  const [x, y, width, height] = box;
  const letters = [...shape.label].length;
  const size = Math.min((letters > 1 ? 0.46 : 0.58) * UNIT, 0.74 * height, (1.35 * width) / letters);
  const label = svg("text", { x, y, "font-size": size.toFixed(1), class: "label" }, shape.label);
  label.style.fill = colourOn(isPale ? null : shape.fill);
  return [element, label];
}

/** The letters that differ from those in the same places of `before` are marked. */
export function drawText(text, wraps, before) {
  const [lines, old] = [text, before ?? text].map((all) => all.split("\n").map((line) => [...line]));
  const line = (letters, row) =>
    `${letters}` === `${old[row]}` ? letters.join("") : letters.map((letter, place) => (letter === old[row]?.[place] ? letter : html("mark", {}, letter)));
  const element = html("pre", { class: wraps ? "drawing wraps" : "drawing" }, lines.map((letters, row) => [row > 0 && "\n", line(letters, row)]));
  element.style.setProperty("--columns", extent(lines.map((letters) => letters.length))[1] || 1);
  element.style.setProperty("--rows", lines.length);
  return element;
}

/**
 * A small drawing, without pencil marks.
 * @param {{picture?: object, text?: string} | undefined} frame
 * @param {string} level Its JSON, for a game that draws nothing.
 */
export function drawFrame(frame, level) {
  if (!frame?.picture) return drawText(frame?.text ?? level, frame?.text == null);
  const [{ width, height, shapes }, edge] = [frame.picture, 0.06 * UNIT];
  const viewBox = [-edge, -edge, width * UNIT + 2 * edge, height * UNIT + 2 * edge].join(" ");
  return svg("svg", { class: "picture", viewBox }, shapes.filter((shape) => shape.style !== "pencil").map(paintShape));
}
