// The game of bridge.py.

import { serve } from "../../../adapters/javascript/winnable.mjs";

const MOVES = { "take rope": ["", "r"], "pet cat": ["", "c"], "lower bridge": ["r", "b"], cross: ["b", "x"] };
const add = (state, letter) => [...new Set(state + letter)].sort().join("");

serve({
  start: () => "",
  moves: (state) => Object.keys(MOVES).filter((it) => state.includes(MOVES[it][0]) && !state.includes(MOVES[it][1])),
  play(state, move) {
    if (move === "take rope" && state.includes("t")) return state;
    return add(move === "lower bridge" ? `${state.replace("r", "")}t` : state, MOVES[move][1]);
  },
  won: (state) => state.includes("x"),
  key: (state) => state,
  story: () => ({
    chapters: ["rope"],
    objectives: ["cat"],
    checkpoints: [{ name: "ready", after: "rope" }],
    signals: [{ name: "flood" }, { name: "ebb", required: true, fallback: "lower bridge" }],
    scenarios: [{ name: "tide", signals: ["flood", "ebb"] }],
    assumptions: ["the knot holds"],
  }),
  reached: (state) => ["rope", "cat"].filter((name) => state.includes(name[0])),
  checkpoint: (level) => level.ready,
  signal: (state, name) => (name === "flood" ? state.replace("b", "") : add(state, "b")),
});
