"""Proves each big adventure in a process of its own, and holds it to the targets below.

Usage: python3 benches/quest/bench.py PATH_TO_WINNABLE
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

MATRIX = Path(__file__).parents[2] / "tests/cases/quest-matrix.jsonl"
MOST_SECONDS = 2.0
MOST_MB = 200.0
MOST_BYTES_A_STATE = 160.0

# Folded, these games have too few states to weigh. So some are proved again with a fold off.
WEIGHED = [("walled-24", "--no-folds=regions"), ("open-20", "--no-folds=liveness")]


class Run(NamedTuple):
    result: dict[str, Any]
    seconds: float
    peak_bytes: int


def prove(program: str, line: str, *flags: str) -> Run:
    with tempfile.TemporaryFile("w+") as level, tempfile.TemporaryFile("w+") as output:
        level.write(line)
        level.seek(0)
        began = time.perf_counter()
        command = [program, "solve", "--game", "quest", "-", "--prove", "--json", *flags]
        _, _, usage = os.wait4(subprocess.Popen(command, stdin=level, stdout=output).pid, 0)
        seconds = time.perf_counter() - began
        output.seek(0)
        return Run(json.load(output), seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def main(program: str) -> int:
    lines = {json.loads(line)["name"]: line for line in MATRIX.read_text().splitlines()}
    misses = 0
    print(f"{'game':32}{'status':11}{'states':>10}{'seconds':>9}{'MB':>7}{'bytes a state':>15}")
    for name, *flags in [*((name,) for name in lines), *WEIGHED]:
        result, seconds, peak = prove(program, lines[name], *flags)
        # The whole process is charged to the states, with its code and its level.
        each = peak / max(result.get("reachable", 0), 1)
        in_target = each <= MOST_BYTES_A_STATE if flags else seconds < MOST_SECONDS and peak < MOST_MB * 1e6
        holds = in_target and result["status"] == json.loads(lines[name])["expect"]["status"]
        misses += not holds
        row = f"{' '.join([name, *flags]):32}{result['status']:11}{result['states']:10,}{seconds:9.2f}{peak / 1e6:7.0f}"
        print(row + (f"{each:15.0f}" if flags else "") + ("" if holds else "  MISSED"), flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
