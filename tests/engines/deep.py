"""Fetch the key from the far end of either of two corridors, and bring it back.

The first corridor is `length` long, and the second one longer. A level's `flaw` is a fault of this
engine that shows only at the far end, or `endless` for a level with no key and a step counter.
"""

from winnable import serve

HAS_MAZE = False
HAS_SHORTCUT = False


class Game:
    about = {"tolerate": ["trivial", "zero_slack"]}  # noqa: RUF012

    def generate(self, params, rng):
        return {**params, "name": rng.below(1_000_000)}

    def start(self, level):
        return (level["length"], level["flaw"], "start", 0, False, 0)

    def moves(self, state):
        length, flaw, room, place, _, _ = state
        if room == "start":
            return ["1", "2"] + ["maze"] * HAS_MAZE + ["shortcut"] * HAS_SHORTCUT
        if room in ("maze", "pit", "shortcut"):
            return {"maze": ["left", "right"], "pit": [], "shortcut": ["out"]}[room]
        end = length + (room == "2")
        return ["+"] * (place < end) + ["-"] * (place > 0) + ["pit"] * (flaw == "pit" and (room, place) == ("1", end))

    def play(self, state, move):
        length, flaw, room, place, has_key, steps = state
        if move in ("+", "-"):
            place += 1 if move == "+" else -1
            has_key |= place == length + (room == "2") and flaw != "endless"
        elif move in ("left", "right"):
            place = 2 * place + 1 + (move == "left")
        else:
            room, has_key = move, has_key or move == "out"
        return (length, flaw, room, place, has_key, steps + (flaw == "endless"))

    def won(self, state):
        return state[4] and state[3] == 0

    def key(self, state):
        _, flaw, room, place, has_key, _ = state
        return f"{'1' if room == 'pit' else room} {place} {has_key and flaw != 'key'}"

    def lower_bound(self, state):
        length, flaw, room, place, _, _ = state
        is_wrong = room == "shortcut" or (flaw == "bound" and (room, place) == ("1", length))
        return 3 * length if is_wrong else 0


serve(Game())
