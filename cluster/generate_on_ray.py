"""Spreads `winnable generate` over a Ray cluster, and gets the bytes of a local run.

    python generate_on_ray.py curves/sort.toml --address HEAD:6379

Each task measures one shard and returns its file, and `winnable merge` then runs here. Ray does the
scheduling, and runs a shard again if its worker or its node dies. Every node needs the same
`winnable`, and whatever starts the curve's engine.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import ray

BAD_INPUT = 3


def measure(winnable: str, curve: str, shard: str, threads: int) -> tuple[int, bytes]:
    """Runs one shard. Returns the exit code, with the shard's file or else the error."""
    with tempfile.TemporaryDirectory() as out:
        command = [winnable, "generate", curve, "--shard", shard, "--out", out]
        ran = subprocess.run([*command, "--threads", str(threads), "--no-cache"], capture_output=True, check=False)
        if ran.returncode < 0:
            # A signal, such as the kernel's when memory runs out, says nothing of the curve.
            raise ChildProcessError(f"shard {shard} was killed by signal {-ran.returncode}")
        if ran.returncode != 0:
            return ran.returncode, ran.stderr
        return 0, next(Path(out).iterdir()).read_bytes()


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


def gather(args: argparse.Namespace, curve: str, folder: Path) -> int:
    """Has the cluster measure every shard into `folder`. Returns 0, or a failed shard's exit code."""
    total = args.shards or 4 * max(1, int(ray.cluster_resources().get("CPU", 1)) // args.threads)
    task = ray.remote(num_cpus=args.threads, max_retries=5, retry_exceptions=True)(measure)
    waiting = [task.remote(args.winnable, curve, f"{k}/{total}", args.threads) for k in range(1, total + 1)]
    while waiting:
        done, waiting = ray.wait(waiting)
        code, content = ray.get(done[0])
        if code != 0:
            sys.stderr.buffer.write(content)
            return int(code)
        (folder / f"shard-{len(waiting)}.jsonl").write_bytes(content)
        print(f"{total - len(waiting)} of {total} shards measured", file=sys.stderr, flush=True)
    return 0


def main() -> int:
    args = arguments()
    curve = args.curve.resolve()
    root = (args.root or curve.parent).resolve()
    if not curve.is_file() or not curve.is_relative_to(root):
        print(f"error: {args.curve} is not a file under {root}", file=sys.stderr)
        return BAD_INPUT
    ray.init(args.address, runtime_env={"working_dir": str(root), "excludes": [".winnable-cache", ".git"]})
    with tempfile.TemporaryDirectory() as folder:
        try:
            code = gather(args, curve.relative_to(root).as_posix(), Path(folder))
        finally:
            ray.shutdown()
        out = ["--out", args.out] if args.out else []
        return code or subprocess.run([args.winnable, "merge", str(args.curve), folder, *out], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
