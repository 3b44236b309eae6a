// What a step did to a picture, worked out from the pictures before and after it. No game needs code for this.

import { html, svg } from "./dom.js";
import { areaOf, boxOf, centreOf, contains, isUnseen, overlapOf, taggedIn } from "./geometry.js";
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

/** What tells one kind of piece from another, wherever it stands. */
function kindOf(shape) {
  const { width, height } = boxOf(shape);
  return !shape.text && JSON.stringify([shape.fill, shape.label, shape.style, width.toFixed(2), height.toFixed(2)]);
}

/** Those of the shapes that went which have turned up elsewhere. Pieces are taken to fall, or else to move as little as they can. */
function movedAmong(gone, added) {
  const kinds = new Map();
  for (const shape of added.filter((shape) => shape.label || typeof shape.fill === "number")) {
    if (!kinds.has(kindOf(shape))) kinds.set(kindOf(shape), []);
    kinds.get(kindOf(shape)).push(shape);
  }
  const cost = (from, to) => {
    const [[x, y], [toX, toY]] = [from, to].map((shape) => centreOf(boxOf(shape)));
    return 3 * Math.abs(toX - x) + (toY > y ? toY - y : 3 * (y - toY));
  };
  const pairs = gone.filter(kindOf).flatMap((from) => (kinds.get(kindOf(from)) ?? []).map((to) => [cost(from, to), from, to]));
  const paired = new Set();
  for (const [, from, to] of pairs.sort((a, b) => a[0] - b[0])) if (!paired.has(from) && !paired.has(to)) paired.add(from).add(to);
  return paired;
}

/**
 * What a step did, as lists of shapes: the places that have `changed`; the pieces that have `left` for other
 * places; those that are `removed`; and those that are gone too, but whose places others have `refilled`.
 */
export function difference(before, after) {
  if (!before || !after) return { left: [], removed: [], changed: [], refilled: [] };
  const [added, gone] = [onlyIn(after, before).filter((shape) => shape.style !== "pencil"), onlyIn(before, after)];
  const isRepainted = (others) => (shape) => shape.text && others.some((other) => other.label === shape.label && `${other.text}` === `${shape.text}`);
  const cells = [...taggedIn(after).values()].filter((shape) => !shape.text && areaOf(boxOf(shape)) <= CELL_AREA);
  const cellUnder = (shape) => cells.find((cell) => contains(boxOf(cell), centreOf(boxOf(shape))) && areaOf(boxOf(cell)) >= areaOf(boxOf(shape)));
  const places = [...new Set(added.filter((shape) => !isRepainted(gone)(shape)).map((shape) => cellUnder(shape) ?? shape))];
  const boxes = places.map(boxOf);
  const isInside = (own) => boxes.some((box) => contains(box, centreOf(own)) && areaOf(box) > 1.05 * areaOf(own));
  const isCovered = (own) => boxes.some((box) => overlapOf(box, own) > 0.3 * areaOf(own));
  const [vacated, covered] = [false, true].map((wanted) => gone.filter((shape) => isCovered(boxOf(shape)) === wanted && !isRepainted(added)(shape)));
  // Where a step only takes pieces away, one that was covered has gone too. Elsewhere its cell may just have another value.
  const takes = tallyTaken(before, after).length > 0;
  const moved = vacated.length || takes ? movedAmong(gone, added) : new Set();
  // A piece with a tag of its own is known by that, even if it has changed its colour.
  for (const shape of vacated) if (shape.tag != null && added.some(({ tag }) => tag === shape.tag)) moved.add(shape);
  return {
    left: vacated.filter((shape) => moved.has(shape)),
    removed: vacated.filter((shape) => !moved.has(shape)),
    changed: places.filter((shape) => !isInside(boxOf(shape))),
    refilled: covered.filter((shape) => takes && isPiece(shape) && !moved.has(shape)),
  };
}

/** How an edit changed a picture. If its size has changed then everything has shifted, and only tagged shapes can be compared. */
export function editDifference(before, after) {
  if (!before || !after || (before.width === after.width && before.height === after.height)) return difference(before, after);
  const old = taggedIn(before);
  const differs = (shape) => old.get(shape.tag)?.fill !== shape.fill || old.get(shape.tag)?.label !== shape.label;
  return { changed: [...taggedIn(after).values()].filter((shape) => !isUnseen(shape) && differs(shape)) };
}

/** Whether a step changed nothing but pencil marks. */
export function onlyStrikes(before, after) {
  return Boolean(before && after) && !onlyIn(after, before).length && onlyIn(before, after).some((shape) => shape.style === "pencil");
}

function isPiece({ fill, label }) {
  return typeof fill === "number" && /^[\p{L}\p{N}]{1,3}$/u.test(label ?? "");
}

/** How many coloured pieces of each kind left the picture, if none came. */
function tallyTaken(before, after) {
  // A picture with pale pieces lists some twice, or shows them as mere colours.
  if (!before || !after || before.shapes.some((shape) => shape.style === "pale")) return [];
  const tally = new Map();
  for (const [picture, sign] of [[before, 1], [after, -1]]) {
    for (const { fill, label } of picture.shapes.filter(isPiece)) {
      tally.set(`${fill} ${label}`, { fill, label, number: (tally.get(`${fill} ${label}`)?.number ?? 0) + sign });
    }
  }
  const kinds = [...tally.values()].filter(({ number }) => number);
  return kinds.every(({ number }) => number > 0) ? kinds : [];
}

/** That tally, with a small drawing of each kind. */
export function piecesTaken(before, after) {
  const drawn = (fill, label) => drawFrame({ picture: { width: 0.6, height: 0.6, shapes: [{ rect: [0, 0, 0.6, 0.6, 0.12], fill, label }] } });
  return tallyTaken(before, after).map(({ fill, label, number }) => html("span", { class: "piece" }, `${number} × `, drawn(fill, label)));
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

/** A piece that has gone from under another: small, in the corner of its place. */
function cornerGhost(shape) {
  const { x, y, width } = boxOf(shape);
  const small = { rect: [x - 0.04, y - 0.04, 0.4 * width, 0.4 * width, 0.06], fill: shape.fill, label: shape.label };
  return svg("g", {}, svg("g", { class: "small" }, paintShape(small)), ring(small));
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
    const draw = () => (kind === "arrow" ? arrow(shapes) : shapes.map({ removed: ghost, refilled: cornerGhost }[kind] ?? ring));
    const needsHalo = !["left", "removed", "refilled", "area", "forcing"].includes(kind);
    return shapes.length > 0 && [needsHalo && svg("g", { class: `halo of-${kind}` }, draw()), svg("g", { class: kind }, draw())];
  };
  return Object.entries(marks).map(layer);
}
