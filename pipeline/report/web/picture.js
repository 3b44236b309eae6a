// Drawing one state: a game's shapes, or its text, or failing both the level's JSON.

import { extent, html, svg } from "./dom.js";

/** The first are told apart with the commonest kinds of colour blindness; every piece has a label too. */
const PIECES = (
  "e8604c 3f8fdd f2c23e 35b08a 9a6bd6 f2933a 7fd3ee e779b5 a7cf4f 9c6644 2c56a8 b7bfcc a82a4e " +
  "1d7874 f7c6a3 5d3d91 6d7f24 cdb8f5 bdf0d0 c9481c 47525f ffe98a 00a9b8 c03ec0 c9a66b 1f5c2e"
).split(" ");

const ROLES = new Set(["ink", "muted", "board", "paper", "accent"]);

/** Browsers mangle letters less than a unit high, so a picture's unit is this many of the SVG's. */
const UNIT = 100;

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
function outline(shape) {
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
function paintShape(shape) {
  const [element, box] = outline(shape);
  const isBare = shape.fill == null && shape.stroke == null;
  element.style.fill = colour(shape.fill ?? (shape.text ? "ink" : null));
  element.style.stroke = colour(shape.stroke ?? (shape.line || (isBare && box && !shape.tag) ? "ink" : null));
  if (shape.tag != null) element.dataset.tag = shape.tag;
  if (!box || !shape.label) return [element];
  const [x, y, width, height] = box;
  const size = Math.min(0.46 * UNIT, 0.74 * height, (1.35 * width) / [...shape.label].length);
  const label = svg("text", { x, y, "font-size": size.toFixed(1), class: "label" }, shape.label);
  label.style.fill = colourOn(shape.fill);
  return [element, label];
}

function drawText(text, wraps) {
  const lines = text.split("\n");
  const element = html("pre", { class: wraps ? "drawing wraps" : "drawing" }, text);
  element.style.setProperty("--columns", extent(lines.map((line) => [...line].length))[1] || 1);
  element.style.setProperty("--rows", lines.length);
  return element;
}

/**
 * @param {{picture?: object, text?: string} | undefined} frame
 * @param {string} level Its JSON, for a game that draws nothing.
 * @param {{picture?: object}} [before] The frame that this follows; what has changed since fades in.
 */
export function drawFrame(frame, level, before) {
  if (!frame?.picture) return drawText(frame?.text ?? level, frame?.text == null);
  const { width, height, shapes } = frame.picture;
  const old = before?.picture && new Set(before.picture.shapes.map((shape) => JSON.stringify(shape)));
  const draw = (shape) => {
    const elements = paintShape(shape);
    if (old && !old.has(JSON.stringify(shape))) elements.forEach((element) => element.classList.add("fresh"));
    return elements;
  };
  const edge = 0.06 * UNIT;
  const viewBox = [-edge, -edge, width * UNIT + 2 * edge, height * UNIT + 2 * edge].join(" ");
  const picture = svg("svg", { class: "picture", viewBox });
  picture.style.setProperty("--cells", Math.max(width, height));
  for (const shape of shapes) picture.append(...draw(shape));
  return picture;
}
