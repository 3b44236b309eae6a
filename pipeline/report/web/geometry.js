// Where a picture's shapes are, in its own units, and the grid that they make.

import { extent } from "./dom.js";

/** Tags that give a cell's place: `3,4`, `r3c4` and `c4`. */
const COORDINATES = /^(?:(-?\d+) ?[, ] ?(-?\d+)|r(\d+)c(\d+)|([a-z])(\d+))$/i;

/** @returns {{x: number, y: number, width: number, height: number}} */
export function boxOf(shape) {
  const around = (x, y, width, height) => ({ x: x - width / 2, y: y - height / 2, width, height });
  if (shape.rect) {
    const [x, y, width, height] = shape.rect;
    return { x, y, width: Math.max(0, width), height: Math.max(0, height) };
  }
  if (shape.circle) return around(shape.circle[0], shape.circle[1], 2 * Math.abs(shape.circle[2]), 2 * Math.abs(shape.circle[2]));
  if (shape.text) {
    const [x, y, size] = shape.text;
    return around(x, y, Math.abs(size) * (0.6 * [...(shape.label ?? "")].length + 0.4), 1.3 * Math.abs(size));
  }
  const points = shape.polygon ?? [shape.line.slice(0, 2), shape.line.slice(2, 4)];
  return boxAround(points.map(([x, y]) => ({ x, y, width: 0, height: 0 })));
}

export function boxAround(boxes) {
  if (!boxes.length) return { x: 0, y: 0, width: 0, height: 0 };
  const [x, right] = extent(boxes.flatMap((box) => [box.x, box.x + box.width]));
  const [y, bottom] = extent(boxes.flatMap((box) => [box.y, box.y + box.height]));
  return { x, y, width: right - x, height: bottom - y };
}

export function centreOf({ x, y, width, height }) {
  return [x + width / 2, y + height / 2];
}

export function areaOf({ width, height }) {
  return width * height;
}

/** The area that two boxes share. */
export function overlapOf(one, other) {
  const shared = (start, length) => Math.max(0, Math.min(one[start] + one[length], other[start] + other[length]) - Math.max(one[start], other[start]));
  return shared("x", "width") * shared("y", "height");
}

export function contains({ x, y, width, height }, [across, down], margin = 0) {
  return across >= x - margin && across <= x + width + margin && down >= y - margin && down <= y + height + margin;
}

/** Whether a shape is there only for its tag. */
export function isUnseen(shape) {
  return shape.tag != null && shape.fill == null && shape.stroke == null && !shape.label && !shape.line;
}

/** A picture's shapes by their tags. */
export function taggedIn(picture) {
  return new Map((picture?.shapes ?? []).filter((shape) => shape.tag != null).map((shape) => [shape.tag, shape]));
}

/** What is written on a shape, or over it, but for pencil marks. */
export function labelOn(picture, shape) {
  const isOnIt = (other) => other.text && other.style !== "pencil" && contains(boxOf(shape), other.text);
  return shape.label ?? picture.shapes.find(isOnIt)?.label;
}

/** The rows or the columns of some cells, if those that share a name stand in line. */
function linesOf(cells, part, axis) {
  const lines = new Map();
  for (const { names, centre } of cells) {
    if (Math.abs((lines.get(names[part]) ?? centre[axis]) - centre[axis]) > 0.05) return null;
    lines.set(names[part], centre[axis]);
  }
  return lines.size > 1 ? [...lines].map(([name, at]) => ({ name, at })).sort((a, b) => a.at - b.at) : null;
}

function gridOfTags(cells) {
  for (const [row, column] of [[0, 1], [1, 0]]) {
    const [rows, columns] = [linesOf(cells, row, 1), linesOf(cells, column, 0)];
    if (!rows || !columns) continue;
    const placeOf = (lines, name) => lines.findIndex((line) => line.name === name);
    const places = new Map(cells.map(({ tag, names }) => [tag, [placeOf(rows, names[row]), placeOf(columns, names[column])]]));
    const tags = new Map([...places].map(([tag, place]) => [`${place}`, tag]));
    return { rows, columns, places, tagAt: (...place) => tags.get(`${place}`), box: boxAround(cells.map(({ box }) => box)) };
  }
  return null;
}

/** The grid that the picture's commonest squares make, if they lie side by side. It is counted from 0. */
function gridOfSquares(shapes) {
  const bySize = new Map();
  for (const shape of shapes.filter(({ rect, label, tag }) => rect && Math.abs(rect[2] - rect[3]) < 0.01 && (label == null || label !== tag))) {
    if (!bySize.has(shape.rect[2])) bySize.set(shape.rect[2], []);
    bySize.get(shape.rect[2]).push(boxOf(shape));
  }
  const [side, boxes] = [...bySize].sort((a, b) => b[1].length - a[1].length)[0] ?? [0, []];
  const [columns, rows] = [0, 1].map((axis) => [...new Set(boxes.map((box) => Number(centreOf(box)[axis].toFixed(2))))].sort((a, b) => a - b));
  const isEven = (places) => places.length > 2 && places.slice(1).every((at, before) => Math.abs((at - places[before]) / side - 1.1) < 0.12);
  if (!isEven(rows) || !isEven(columns) || boxes.length < 0.6 * rows.length * columns.length) return null;
  const named = (places) => places.map((at, place) => ({ name: `${place}`, at }));
  return { rows: named(rows), columns: named(columns), places: new Map(), tagAt: () => undefined, box: boxAround(boxes) };
}

/**
 * A picture's grid, or null. `rows` and `columns` have each line's `name` and the place `at` of its middle.
 * If its cells' tags are coordinates, `places` has the row and the column of each, and `tagAt` is the inverse.
 */
export function gridOf(picture) {
  const cell = ([tag, shape]) => ({ tag, names: tag.match(COORDINATES)?.slice(1).filter(Boolean), box: boxOf(shape), centre: centreOf(boxOf(shape)) });
  return gridOfTags([...taggedIn(picture)].map(cell).filter(({ names }) => names)) ?? gridOfSquares(picture.shapes);
}

/** Of these tags, the one whose shape is nearest to `from`'s in a direction such as [0, -1]. */
export function tagTowards(shapes, tags, from, [across, down]) {
  const [x, y] = centreOf(boxOf(shapes.get(from)));
  const distance = (tag) => {
    const [toX, toY] = centreOf(boxOf(shapes.get(tag)));
    const [along, aside] = [(toX - x) * across + (toY - y) * down, Math.abs((toX - x) * down - (toY - y) * across)];
    return along > 0.01 ? along + 2.5 * aside : Infinity;
  };
  return tags.map((tag) => [tag, distance(tag)]).reduce((best, next) => (next[1] < best[1] ? next : best), [from, Infinity])[0];
}
