"""Times the studio's answer to an edit, on the shipped curves.

usage: edits.py WINNABLE [CURVE...]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

# So many levels of each curve are timed, evenly spread and the last among them.
LEVELS = 12


def ask(url: str, what: str, **more: Any) -> Any:
    body = json.dumps({"do": what, **more}).encode()
    request = urllib.request.Request(f"{url}api", body, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        reply = json.load(response)
    if "error" in reply:
        sys.exit(reply["error"])
    return reply


def times_of(url: str, out: Path) -> list[float]:
    """The seconds from sending a level's text to having its drawing, verdict, metrics and solution."""
    while (status := ask(url, "status"))["busy"]:
        time.sleep(0.1)
    if status["problem"]:
        sys.exit(status["problem"])
    levels = json.loads((out / "catalogue.json").read_text())["levels"]
    times = []
    for place in sorted({step * (len(levels) - 1) // (LEVELS - 1) for step in range(LEVELS)}):
        entry = levels[place]
        edit = {"text": json.dumps(entry["level"]), "stage": entry["stage"], "budget_rate": entry.get("budget_rate")}
        started = time.perf_counter()
        ask(url, "read", version=status["shown"], edit=edit)
        verdict = ask(url, "judge", version=status["shown"], edit=edit)["films"][0]
        times.append(time.perf_counter() - started)
        if verdict["status"] != "solved":
            sys.exit(f"level {entry['number']}: {verdict['headline']}")
    return times


def main() -> None:
    winnable, *named = sys.argv[1:]
    print("| Curve | Median | Slowest |\n|---|--:|--:|")
    for curve in map(Path, named) if named else sorted((ROOT / "curves").glob("*.toml")):
        with tempfile.TemporaryDirectory() as out:
            command = [winnable, "studio", str(curve), "--out", out, "--port", "0", "--no-cache"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as studio:
                try:
                    assert studio.stdout
                    times = times_of(studio.stdout.readline().strip(), Path(out))
                finally:
                    studio.terminate()
        name = curve.parent.name if curve.stem == "curve" else curve.stem
        print(f"| {name} | {statistics.median(times):.2f} s | {max(times):.2f} s |", flush=True)


if __name__ == "__main__":
    main()
