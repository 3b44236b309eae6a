"""A game that takes any level with `steps`: walk that far, and do not jump."""

from winnable import serve


class Walk:
    def start(self, level):
        return level["steps"]

    def moves(self, state):
        return ['pas"é"$\\', "jump"] if state > 0 else []

    def play(self, state, move):
        return -1 if move == "jump" else state - 1

    def won(self, state):
        return state == 0

    def key(self, state):
        return f'😀"%.|{state}/é'


serve(Walk())
