// Ice: the player (@) slides until a rock (#) or the edge stops them, and must pass over every gem (*).
// Replace it with your own game, or call your own game from here.

import type { Game } from "../winnable.ts";

interface Params {
  size: number;
  rocks: number;
  gems: number;
}

interface Level {
  rows: string[];
}

interface State {
  size: number;
  cells: string;
}

const STEPS: Record<string, [number, number]> = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

const rows = (cells: string, size: number): string[] =>
  Array.from({ length: size }, (_, y) => cells.slice(y * size, (y + 1) * size));

function slide({ size, cells }: State, move: string): State {
  const [dx, dy] = STEPS[move] ?? [0, 0];
  const after = cells.split("");
  let x = cells.indexOf("@") % size;
  let y = Math.floor(cells.indexOf("@") / size);
  while (x + dx >= 0 && x + dx < size && y + dy >= 0 && y + dy < size && cells[(y + dy) * size + x + dx] !== "#") {
    after[y * size + x] = ".";
    x += dx;
    y += dy;
  }
  after[y * size + x] = "@";
  return { size, cells: after.join("") };
}

export const game: Game<Level, State, Params> = {
  start: (level) => ({ size: level.rows.length, cells: level.rows.join("") }),
  moves: (state) => Object.keys(STEPS).filter((move) => slide(state, move).cells !== state.cells),
  // A new state: the old one must stay as it was.
  play: slide,
  won: (state) => !state.cells.includes("*"),
  // Everything that can differ between two states of one level.
  key: (state) => state.cells,

  // All randomness comes from `rng`. A level need not be winnable: winnable finds that out.
  generate({ size, rocks, gems }, rng) {
    const cells = [...`@${"#".repeat(rocks)}${"*".repeat(gems)}`.padEnd(size * size, ".")];
    return { rows: rows(rng.shuffle(cells).join(""), size) };
  },

  // The rest is optional.
  about: { name: "ice", params: { size: 6, rocks: 6, gems: 3 } },
  check: ({ size, rocks, gems }) => (rocks + gems < size * size ? null : "`size` is too small for so many things"),
  draw: (state) => rows(state.cells, state.size).join("\n"),
};
