"""An exhaustive search through each adapter, beside a plain breadth-first search in its own language.

Usage: run.py PATH_TO_WINNABLE. Both search one level of the starter game, whose rules are so cheap
that the protocol's share is as large as it gets. Fails if they count different states, or if an
adapter reaches less than half the plain search's speed.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ADAPTERS = HERE.parents[1] / "adapters"
ROWS = ".#**.*.*.* ##.#...*.* ...*...*@. ##*#*.#**. *.*#**..*. #.**..*.** #.*..*..** .*.##*.*.. **.*...#** .**.#.***#"
LEVEL = json.dumps({"rows": ROWS.split()})
TINY = json.dumps({"rows": ["@*", ".."]})
ROUNDS = 3


def run(command: list[str], given: str = "") -> tuple[str, float]:
    """What a command prints, and the seconds that it takes."""
    paths = os.pathsep.join(str(ADAPTERS / folder) for folder in ("python", "python/starter"))
    began = time.perf_counter()
    env = {**os.environ, "PYTHONPATH": paths}
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, env=env, check=False)
    return done.stdout, time.perf_counter() - began


def compare(name: str, plain: list[str], engine: list[str]) -> bool:
    prove = [sys.argv[1], "solve", "--engine", shlex.join(engine), "-", "--prove", "--json", "--max-states", "1000000"]
    alone = [run([*plain, LEVEL])[0].split() for _ in range(ROUNDS)]
    through = [run(prove, LEVEL) for _ in range(ROUNDS)]
    # The plain search's clock starts after its runtime has, so starting is left out here too.
    seconds = min(took for _, took in through) - min(run(prove, TINY)[1] for _ in range(ROUNDS))
    states, plain_seconds = int(alone[0][0]), min(float(took) for _, took in alone)
    verdict = json.loads(through[0][0])
    if (verdict["status"], verdict["reachable"]) != ("impossible", states):
        sys.exit(f"{name}: the plain search has {states} states, but winnable says: {verdict['headline']}")
    ratio = plain_seconds / seconds
    print(f"| {name} | {states:,} | {states / plain_seconds:,.0f} | {states / seconds:,.0f} | {ratio:.2f} |", flush=True)
    return ratio >= 0.5


def main() -> None:
    with tempfile.TemporaryDirectory() as built:
        subprocess.run(["dotnet", "build", str(HERE), "-o", built], check=True, stdout=subprocess.DEVNULL)
        dotnet, python = ["dotnet", str(Path(built, "Bfs.dll"))], [sys.executable]
        print("| Adapter | States | Plain, states/s | Through winnable, states/s | Ratio |\n|---|---|---|---|---|")
        fast = [
            compare("JavaScript", ["node", str(HERE / "bfs.mjs")], ["node", str(ADAPTERS / "javascript/starter/engine.mjs")]),
            compare("Python", [*python, str(HERE / "bfs.py")], [*python, str(ADAPTERS / "python/starter/game.py")]),
            compare("C#", dotnet, dotnet),
        ]
    if not all(fast):
        sys.exit("An adapter is below half of the plain search's speed.")


main()
