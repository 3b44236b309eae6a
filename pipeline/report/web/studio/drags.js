// What dragging on the board does. Each kind of drag gives null where it does not apply, and the board then pans.

import { boxOf, centreOf } from "../geometry.js";

/** A drag that marks a straight line of cells, or erases one if it starts on a mark. */
export function paintLine(input, start, tool) {
  const { grid } = input.board;
  if (!input.paints(tool) || !grid.places.has(start)) return null;
  const move = (point) => {
    const nearest = (lines, at) => lines.reduce((best, line, place) => (Math.abs(line.at - at) < Math.abs(lines[best].at - at) ? place : best), 0);
    const [row, column] = grid.places.get(start);
    let [down, across] = [nearest(grid.rows, point[1]) - row, nearest(grid.columns, point[0]) - column];
    [down, across] = Math.abs(down) > Math.abs(across) ? [down, 0] : [0, across];
    input.painted = Array.from({ length: Math.abs(down + across) + 1 }, (_, step) => grid.tagAt(row + step * Math.sign(down), column + step * Math.sign(across)));
    input.match.redraw();
  };
  const finish = (cells) => {
    const kindOfMark = (step) => `${[input.moves.known.get(step).tool, input.moves.known.get(step).key]}`;
    const [erased] = input.marksOn(start);
    if (erased) return input.change(cells.flatMap((cell) => input.marksOn(cell)).filter((step) => kindOfMark(step) === kindOfMark(erased)));
    return input.change([], cells.map((cell) => input.moves.find(tool, [cell], input.moves.keys.at(-1))).filter(Boolean));
  };
  const end = (point) => {
    move(point);
    const cells = input.painted;
    input.match.inTurn(() => finish(cells));
  };
  return { move, end, cancel: () => (input.reset(), input.match.redraw()) };
}

/** A drag from a piece to where it goes. A swap needs only the direction, and a move of one click only a push. */
export function carryPiece(input, stack, tool) {
  const [{ moves, board, match }, start] = [input, stack.find((tag) => input.isSwappable(tag) || input.moves.from(tool, [tag]).length)];
  const isOneClick = start != null && !moves.areSwaps && moves.next(tool, [start]).length === 0;
  if (start == null || (isOneClick && (match.data.isLogic || board.isZoomed || board.grid?.places.size))) return null;
  const neighbour = ([x, y]) => {
    const [[row, column], [fromX, fromY]] = [board.grid.places.get(start), centreOf(boxOf(board.shapes.get(start)))];
    return Math.abs(x - fromX) > Math.abs(y - fromY) ? board.grid.tagAt(row, column + Math.sign(x - fromX)) : board.grid.tagAt(row + Math.sign(y - fromY), column);
  };
  const finish = (point, tags) => {
    if (isOneClick || tags[0] === start) return input.tap([start], tool);
    const targets = moves.areSwaps ? [neighbour(point)].filter(Boolean) : tags;
    if (targets.some((tag) => moves.from(tool, [start, tag]).length)) return ((input.held = [start]), input.tap(targets, tool));
    return targets.length ? input.refuseTarget([start], targets[0], tool) : input.hold([]);
  };
  const before = input.held;
  if (!isOneClick) input.hold([start]);
  const end = (point, tags) => match.inTurn(() => ((input.held = tags[0] === start ? before : []), finish(point, tags)));
  return { move: () => {}, end, cancel: () => input.hold([]) };
}
