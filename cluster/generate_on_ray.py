"""Spreads `winnable generate` over a Ray cluster, and gets the bytes of a local run.

    python generate_on_ray.py curves/sort.toml --address HEAD:6379

Each task measures one shard and returns its file, and `winnable merge` then runs here. A shard is run
again if its worker or its node dies, or if a signal ends it. Every node needs the same `winnable`, and
whatever starts the curve's engine.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import ray

FAILURE = 1
BAD_INPUT = 3
RETRIES = 5


class RunFailed(Exception):
    """Ends the run with a message and an exit code."""

    def __init__(self, message: str, code: int = FAILURE) -> None:
        super().__init__(message)
        self.code = code


def measure(winnable: str, curve: str, shard: str, threads: int) -> tuple[int, bytes]:
    """Runs one shard. Returns the exit code, with the shard's file or else the error."""
    with tempfile.TemporaryDirectory() as out:
        command = [winnable, "generate", curve, "--shard", shard, "--out", out]
        ran = subprocess.run([*command, "--threads", str(threads), "--no-cache"], capture_output=True, check=False)
        if ran.returncode != 0:
            return ran.returncode, ran.stderr
        return 0, next(Path(out).iterdir()).read_bytes()


def is_signal(code: int) -> bool:
    """Whether an exit code means that a signal ended the process.

    Python reports signal N as -N, and a shell as 128 + N. winnable catches SIGINT, SIGTERM and SIGHUP,
    which a dying node may send, and exits 130.
    """
    return code < 0 or code > 128


def should_retry(codes: list[int]) -> bool:
    """Whether to run a shard again, given the exit code of each attempt so far."""
    if len(codes) > RETRIES:
        return False
    # A dying node may kill the curve's engine first, which winnable reports as a failure. A real one repeats.
    return is_signal(codes[-1]) or (codes[-1] == FAILURE and codes.count(FAILURE) == 1)


def ending(code: int) -> str:
    """How a process ended, in words."""
    return f"was ended by a signal (exit {code})" if is_signal(code) else f"failed (exit {code})"


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Spread `winnable generate` over a Ray cluster.")
    parser.add_argument("curve", type=Path)
    parser.add_argument("--address", default="auto", help="the cluster's (default: the one this machine is in)")
    parser.add_argument("--root", type=Path, help="the folder sent to every node (default: the curve's)")
    parser.add_argument("--shards", type=positive, help="how many tasks (default: four for each that can run at once)")
    parser.add_argument("--threads", type=positive, default=1, help="cores for each task (default: 1)")
    parser.add_argument("--out", help="the catalogue's folder, in place of the curve's own")
    parser.add_argument("--winnable", default="winnable", help="the program, here and on every node")
    return parser.parse_args()


def gather(args: argparse.Namespace, curve: str, folder: Path) -> None:
    """Has the cluster measure every shard into `folder`."""
    total = args.shards or 4 * max(1, int(ray.cluster_resources().get("CPU", 1)) // args.threads)
    # Ray retries a task whose worker is lost. A task that returns an exit code is retried below.
    task = ray.remote(num_cpus=args.threads, max_retries=RETRIES, retry_exceptions=True)(measure)

    def start(number: int) -> "ray.ObjectRef[tuple[int, bytes]]":
        return task.remote(args.winnable, curve, f"{number}/{total}", args.threads)

    running = {start(number): number for number in range(1, total + 1)}
    codes: dict[int, list[int]] = {number: [] for number in running.values()}
    while running:
        done = ray.wait(list(running))[0][0]
        number = running.pop(done)
        shard = f"shard {number}/{total}"
        try:
            code, content = ray.get(done)
        except ray.exceptions.RayError as error:
            raise RunFailed(f"{shard} could not be run: {error}") from error
        codes[number].append(code)
        if code == 0:
            (folder / f"shard-{number}.jsonl").write_bytes(content)
            print(f"{total - len(running)} of {total} shards measured", file=sys.stderr, flush=True)
        elif should_retry(codes[number]):
            print(f"{shard} {ending(code)}; running it again", file=sys.stderr, flush=True)
            running[start(number)] = number
        else:
            message = f"{shard} {ending(code)} on attempt {len(codes[number])}\n{content.decode(errors='replace')}"
            raise RunFailed(message.rstrip(), FAILURE if is_signal(code) else code)


def merge(args: argparse.Namespace, folder: Path) -> None:
    """Makes the catalogue from the shards in `folder`."""
    out = ["--out", args.out] if args.out else []
    try:
        code = subprocess.run([args.winnable, "merge", args.curve, folder, *out], check=False).returncode
    except OSError as error:
        raise RunFailed(f"cannot run {args.winnable}: {error}") from error
    if code != 0:
        raise RunFailed(f"the merge {ending(code)}", FAILURE if is_signal(code) else code)


def generate(args: argparse.Namespace) -> None:
    curve = args.curve.resolve()
    root = (args.root or curve.parent).resolve()
    if not curve.is_file() or not curve.is_relative_to(root):
        raise RunFailed(f"{args.curve} is not a file under {root}", BAD_INPUT)
    ray.init(args.address, runtime_env={"working_dir": str(root), "excludes": [".winnable-cache", ".git"]})
    with tempfile.TemporaryDirectory() as folder:
        try:
            gather(args, curve.relative_to(root).as_posix(), Path(folder))
        finally:
            ray.shutdown()
        merge(args, Path(folder))


def main() -> int:
    try:
        generate(arguments())
    except RunFailed as failure:
        print(f"error: {failure}", file=sys.stderr)
        return failure.code
    return 0


if __name__ == "__main__":
    sys.exit(main())
