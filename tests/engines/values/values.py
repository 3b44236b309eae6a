"""A game whose generator puts the value of the expression in its argument under `odd`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "adapters" / "python"))

from winnable import serve


class Walk:
    def generate(self, params, rng):
        return {"steps": 1 + rng.below(9), "odd": {"inner": [eval(sys.argv[1])]}}

    def start(self, level):
        return level["steps"]

    def moves(self, state):
        return ["step"]

    def play(self, state, move):
        return state - 1

    def won(self, state):
        return state == 0

    def key(self, state):
        return str(state)


for name in sys.argv[2:]:
    setattr(Walk, name, lambda self, state: 0)
serve(Walk())
