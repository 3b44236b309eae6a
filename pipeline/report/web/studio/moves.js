// What the legal moves' clicks say about how a game is played. This file knows no game's rules.

/** The texts of the moves that each arrow key makes, in a game that has no others. */
const DIRECTIONS = { ArrowLeft: /^(l|left|west)$/i, ArrowRight: /^(r|right|east)$/i, ArrowUp: /^(u|up|north)$/i, ArrowDown: /^(d|down|south)$/i };

/** A move's clicks, as a tool that is chosen first, the tags of shapes, and a key that is pressed last. */
function readClicks({ move, clicks }, shapes) {
  const tags = [...clicks];
  const take = (place, prefix) => (tags.at(place)?.startsWith(prefix) && !shapes.has(tags.at(place)) ? tags.splice(place, 1)[0].slice(prefix.length) : null);
  const [tool, key] = [take(0, "tool:"), take(-1, "key:")];
  return { move, tool, key, tags, isOnBoard: tags.length > 0 && tags.every((tag) => shapes.has(tag)) };
}

export function beginsWith(list, start) {
  return start.every((item, place) => list[place] === item);
}

export class Moves {
  /** The moves that are legal now. */
  legal = [];
  /** Every move that has been legal in this game, by its text, and the tools, keys and tags that they use. */
  known = new Map();
  tools = [];
  keys = [];
  tags = new Set();
  /** Whether every move so far has joined a cell to the next one on its right or below, or been such a move backwards. That is match-3, where either may be clicked first. */
  areSwaps = true;

  get areDirections() {
    return this.known.size > 0 && [...this.known.keys()].every((move) => Object.values(DIRECTIONS).some((text) => text.test(move)));
  }

  towards(arrow) {
    return this.legal.find(({ move }) => DIRECTIONS[arrow].test(move))?.move;
  }

  update(choices, { shapes, grid }) {
    this.legal = choices.map((choice) => readClicks(choice, shapes));
    const drawn = this.legal.filter((move) => move.isOnBoard);
    for (const move of this.legal) this.known.set(move.move, move);
    for (const tag of drawn.flatMap((move) => move.tags)) this.tags.add(tag);
    const more = (names, part) => [...new Set([...names, ...drawn.map((move) => move[part])])].filter((name) => name != null);
    this.tools = more(this.tools, "tool");
    this.keys = more(this.keys, "key").sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const listed = new Set(drawn.map(({ tags }) => `${tags}`));
    const isSwap = ({ tags }) => {
      const [from, to] = tags.map((tag) => grid?.places.get(tag));
      const way = tags.length === 2 && from && to && `${[to[0] - from[0], to[1] - from[1]]}`;
      return ["0,1", "1,0"].includes(way) || (["0,-1", "-1,0"].includes(way) && listed.has(`${tags.toReversed()}`));
    };
    this.areSwaps &&= this.tags.size > 0 && drawn.every(isSwap);
  }

  /** The legal moves with this tool whose tags begin with these. */
  from(tool, tags) {
    const own = this.legal.filter((move) => move.isOnBoard && move.tool === tool);
    const reversed = this.areSwaps ? own.map((move) => ({ ...move, tags: move.tags.toReversed() })) : [];
    return [...own, ...reversed].filter((move) => beginsWith(move.tags, tags));
  }

  /** The tags that can be clicked after these. */
  next(tool, tags) {
    return [...new Set(this.from(tool, tags).map((move) => move.tags[tags.length]))].filter((tag) => tag != null);
  }

  find(tool, tags, key = null) {
    return this.from(tool, tags).find((move) => move.tags.length === tags.length && move.key === key)?.move;
  }
}
