// A plain breadth-first search over the starter game. Prints its states and its seconds.

import { game } from "../../adapters/javascript/starter/game.mjs";

const began = performance.now();
const queue = [game.start(JSON.parse(process.argv[2]))];
const seen = new Set([game.key(queue[0])]);
for (const state of queue) {
  if (game.won(state)) continue;
  for (const move of game.moves(state)) {
    const after = game.play(state, move);
    if (seen.size < seen.add(game.key(after)).size) queue.push(after);
  }
}
console.log(seen.size, (performance.now() - began) / 1000);
