"""A game with a story: fetch a rope, lower a bridge and cross. A flood raises the bridge again."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "adapters/python"))
from winnable import serve

# Each move, with the letter that it needs and the letter that it adds.
MOVES = {"take rope": ("", "r"), "pet cat": ("", "c"), "lower bridge": ("r", "b"), "cross": ("b", "x")}


class Bridge:
    def start(self, level):
        return ""

    def moves(self, state):
        return [move for move, (needs, adds) in MOVES.items() if needs in state and adds not in state]

    def play(self, state, move):
        spent = state.replace("r", "") + "t" if move == "lower bridge" else state
        return spent if move == "take rope" and "t" in state else "".join(sorted({*spent, MOVES[move][1]}))

    def won(self, state):
        return "x" in state

    def key(self, state):
        return state

    def story(self, level):
        return {
            "chapters": ["rope"],
            "objectives": ["cat"],
            "checkpoints": [{"name": "ready", "after": "rope"}],
            "signals": [{"name": "flood"}, {"name": "ebb", "required": True, "fallback": "lower bridge"}],
            "scenarios": [{"name": "tide", "signals": ["flood", "ebb"]}],
            "assumptions": ["the knot holds"],
        }

    def reached(self, state):
        return [name for name in ("rope", "cat") if name[0] in state]

    def checkpoint(self, level, name):
        return level["ready"]

    def signal(self, state, name):
        return state.replace("b", "") if name == "flood" else "".join(sorted({*state, "b"}))


serve(Bridge())
