// The names of a grid's rows and columns. They are drawn in pixels, so they stay legible and in view at any zoom.

import { clamp, svg } from "./dom.js";
import { boxOf, contains } from "./geometry.js";

/** The thickness of a ruler, in pixels. */
export const RULER = 22;

/**
 * @param {object} view The canvas's `size`, the `scale` in pixels for a unit, and the `origin` of the picture.
 * @param {object[]} named The shapes whose rows and columns stand out.
 */
export function drawRulers(grid, picture, { size, scale, origin }, named) {
  const cells = named.map(boxOf).filter((box) => box.width < 1.5 && box.height < 1.5 && contains(grid.box, [box.x, box.y], 0.1));
  const ruler = (lines, along) => {
    const across = 1 - along;
    const [near, length, whole] = along ? [grid.box.x, grid.box.width, picture.width] : [grid.box.y, grid.box.height, picture.height];
    // It goes on the side where the cells are nearer the picture's edge, and so not among a nonogram's clues.
    const isBefore = near <= whole - near - length + 0.3;
    const edge = origin[across] + scale * (isBefore ? (near < 0.5 ? 0 : near) : near + length + 0.1);
    const middle = clamp(edge + (isBefore ? -RULER : RULER) / 2, RULER / 2, size[across] - RULER / 2);

    const pitch = (scale * (lines.at(-1).at - lines[0].at)) / (lines.length - 1);
    const room = along ? 13 : 7 * lines.at(-1).name.length + 4;
    const every = [1, 2, 5, 10].find((step) => step * pitch >= room) ?? 20;
    const isNamed = ({ at }) => cells.some((box) => (along ? at >= box.y && at <= box.y + box.height : at >= box.x && at <= box.x + box.width));
    const shown = [];
    const counted = lines.filter(({ name }, place) => (/^\d+$/.test(name) ? Number(name) : place) % every === 0);
    for (const line of [...lines.filter(isNamed), ...counted]) {
      if (shown.every(({ at }) => Math.abs(at - line.at) * scale >= room)) shown.push(line);
    }
    const point = (on, off) => (along ? { x: off, y: on } : { x: on, y: off });
    const name = (line) => svg("text", { ...point(origin[along] + scale * line.at, middle), class: isNamed(line) && "current" }, line.name);
    const [start, end] = [lines[0].at - 0.5, lines.at(-1).at + 0.5].map((at) => origin[along] + scale * at);
    const { x: width, y: height } = point(end - start, RULER - 2);
    return svg("g", {}, svg("rect", { ...point(start, middle - RULER / 2 + 1), width, height }), shown.map(name));
  };
  return [ruler(grid.rows, 1), ruler(grid.columns, 0)];
}
