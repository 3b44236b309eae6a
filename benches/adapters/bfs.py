"""A plain breadth-first search over the starter game. Prints its states and its seconds."""

import importlib
import json
import sys
import time
from collections import deque


def main() -> None:
    game = importlib.import_module("game").Game()
    began = time.perf_counter()
    queue = deque([game.start(json.loads(sys.argv[1]))])
    seen = {game.key(queue[0])}
    while queue:
        state = queue.popleft()
        if game.won(state):
            continue
        for move in game.moves(state):
            after = game.play(state, move)
            key = game.key(after)
            if key not in seen:
                seen.add(key)
                queue.append(after)
    print(len(seen), time.perf_counter() - began)


main()
