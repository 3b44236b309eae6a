// What a step did to a picture, worked out from the pictures before and after it. No game needs code for this.

import { html, svg } from "./dom.js";
import { areaOf, boxOf, centreOf, contains, isUnseen, taggedIn } from "./geometry.js";
import { UNIT, drawFrame, outline, paintShape } from "./picture.js";

/** A tagged shape no larger than this is a cell, which is marked whole when anything on it changes. */
const CELL_AREA = 1.3;

const looks = new WeakMap();

/** Two shapes look the same if this is the same. */
function lookOf(shape) {
  if (!looks.has(shape)) looks.set(shape, JSON.stringify({ ...shape, tag: undefined }));
  return looks.get(shape);
}

/** The shapes that can be seen in one picture and not in another. */
function onlyIn(picture, other) {
  const known = new Set(other.shapes.map(lookOf));
  return picture.shapes.filter((shape) => !known.has(lookOf(shape)) && !shape.line && !isUnseen(shape));
}

/** The places that look different, and the shapes that went with nothing taking their place. */
export function difference(before, after) {
  if (!before || !after) return { changed: [], removed: [] };
  const [added, gone] = [onlyIn(after, before).filter((shape) => shape.style !== "pencil"), onlyIn(before, after)];
  const isRepainted = (others) => (shape) => shape.text && others.some((other) => other.label === shape.label && `${other.text}` === `${shape.text}`);
  const cells = [...taggedIn(after).values()].filter((shape) => !shape.text && areaOf(boxOf(shape)) <= CELL_AREA);
  const cellUnder = (shape) => cells.find((cell) => contains(boxOf(cell), centreOf(boxOf(shape))) && areaOf(boxOf(cell)) >= areaOf(boxOf(shape)));
  const places = [...new Set(added.filter((shape) => !isRepainted(gone)(shape)).map((shape) => cellUnder(shape) ?? shape))];
  const boxes = places.map(boxOf);
  const isUnder = (shape, share) => {
    const own = boxOf(shape);
    return boxes.some((box) => contains(box, centreOf(own)) && areaOf(box) > share * areaOf(own));
  };
  return {
    changed: places.filter((shape) => !isUnder(shape, 1.05)),
    removed: gone.filter((shape) => !isUnder(shape, 0.4) && !isRepainted(added)(shape)),
  };
}

/** Whether a step changed nothing but pencil marks. */
export function onlyStrikes(before, after) {
  return Boolean(before && after) && !onlyIn(after, before).length && onlyIn(before, after).some((shape) => shape.style === "pencil");
}

/** The coloured pieces that left the picture, if none came: as a small drawing of each kind, and how many. */
export function piecesTaken(before, after) {
  // A picture with pale pieces lists some twice, or shows them as mere colours.
  if (!before || !after || before.shapes.some((shape) => shape.style === "pale")) return [];
  const tally = new Map();
  for (const [picture, sign] of [[before, 1], [after, -1]]) {
    for (const { fill, label } of picture.shapes) {
      if (typeof fill !== "number" || !/^[\p{L}\p{N}]{1,3}$/u.test(label ?? "")) continue;
      tally.set(`${fill} ${label}`, { fill, label, number: (tally.get(`${fill} ${label}`)?.number ?? 0) + sign });
    }
  }
  const kinds = [...tally.values()].filter(({ number }) => number);
  const piece = ({ fill, label, number }) =>
    html("span", { class: "piece" }, `${number} × `, drawFrame({ picture: { width: 0.6, height: 0.6, shapes: [{ rect: [0, 0, 0.6, 0.6, 0.12], fill, label }] } }));
  return kinds.every(({ number }) => number > 0) ? kinds.map(piece) : [];
}

/** The tags that a text has as whole words. */
export function tagsNamedIn(text, tags) {
  const words = (some) => ` ${some.replace(/[,;:.]+(\s|$)|[^\p{L}\p{N},._]+/gu, " ").trim()} `;
  const all = words(text);
  return [...tags].filter((tag) => words(tag).trim() && all.includes(words(tag)));
}

function ring(shape) {
  const { x, y, width, height } = boxOf(shape);
  return outline(shape.text || shape.line ? { rect: [x, y, width, height, 0.08] } : shape)[0];
}

/** A shape that has gone: a pencil mark struck through, or anything else faint and in a broken outline. */
function ghost(shape) {
  if (shape.style !== "pencil") return svg("g", {}, svg("g", { class: "faint" }, paintShape({ ...shape, tag: null })), !shape.text && ring(shape));
  const [x, y, size] = shape.text.map((number) => number * UNIT);
  return svg("g", { class: "pencil struck" }, outline(shape)[0], svg("path", { d: `M${x - size / 2} ${y + size / 2}l${size} ${-size}` }));
}

function arrow([from, to]) {
  const [[x, y], [toX, toY]] = [from, to].map((shape) => centreOf(boxOf(shape)).map((number) => number * UNIT));
  const [length, angle] = [Math.hypot(toX - x, toY - y), (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
  const gap = 0.3 * UNIT;
  return length > 2 * gap && svg("path", { d: `M${gap} 0H${length - gap}m-14 -12l14 12l-14 12`, transform: `translate(${x} ${y}) rotate(${angle})` });
}

/**
 * Marks to go over a picture, the later kinds on top. Each is a list of shapes, and `arrow` has two or none.
 * @param {Record<string, object[]>} marks
 */
export function drawMarks(marks) {
  const layer = ([kind, shapes]) => {
    const draw = () => (kind === "arrow" ? arrow(shapes) : shapes.map(kind === "removed" ? ghost : ring));
    const needsHalo = !["removed", "area", "forcing"].includes(kind);
    return shapes.length > 0 && [needsHalo && svg("g", { class: `halo of-${kind}` }, draw()), svg("g", { class: kind }, draw())];
  };
  return Object.entries(marks).map(layer);
}
