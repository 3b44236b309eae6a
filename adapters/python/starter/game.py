"""Ice: the player (@) slides until a rock (#) or the edge stops them, and must pass over every gem (*).

Replace it with your own game, or call your own game from here.
"""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple

from winnable import Rng, serve

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class State(NamedTuple):
    size: int
    cells: str


def rows(cells: str, size: int) -> list[str]:
    return [cells[y * size : (y + 1) * size] for y in range(size)]


class Game:
    def start(self, level: dict[str, Any]) -> State:
        return State(len(level["rows"]), "".join(level["rows"]))

    def moves(self, state: State) -> list[str]:
        return [move for move in STEPS if self.play(state, move) != state]

    def play(self, state: State, move: str) -> State:
        """A new state: the old one must stay as it was."""
        size, cells = state.size, list(state.cells)
        dx, dy = STEPS[move]
        y, x = divmod(cells.index("@"), size)
        while 0 <= x + dx < size and 0 <= y + dy < size and cells[(y + dy) * size + x + dx] != "#":
            cells[y * size + x] = "."
            x, y = x + dx, y + dy
        cells[y * size + x] = "@"
        return State(size, "".join(cells))

    def won(self, state: State) -> bool:
        return "*" not in state.cells

    def key(self, state: State) -> str:
        """Everything that can differ between two states of one level."""
        return state.cells

    def generate(self, params: dict[str, int], rng: Rng) -> dict[str, Any]:
        """All randomness comes from `rng`. A level need not be winnable: winnable finds that out."""
        size = params["size"]
        cells = list(("@" + "#" * params["rocks"] + "*" * params["gems"]).ljust(size * size, "."))
        rng.shuffle(cells)
        return {"rows": rows("".join(cells), size)}

    # The rest is optional.

    about: ClassVar[dict[str, Any]] = {"name": "ice", "params": {"size": 6, "rocks": 6, "gems": 3}}

    def check(self, params: dict[str, int]) -> str | None:
        fits = params["rocks"] + params["gems"] < params["size"] ** 2
        return None if fits else "`size` is too small for so many things"

    def draw(self, state: State) -> str:
        return "\n".join(rows(state.cells, state.size))


if __name__ == "__main__":
    serve(Game())
