"""Runs the Ray driver on a head and a worker node, and kills the worker while it holds a shard.

Usage: ray_cluster.py DRIVER ARGUMENTS...
"""

import subprocess
import sys
import time

import ray  # noqa: F401  It brings psutil.

# isort: split
import psutil
from ray.cluster_utils import Cluster


def shards_under(node):
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    found = []
    for child in raylet.children(recursive=True):
        try:
            if "--shard" in child.cmdline():
                found.append(child)
        except psutil.Error:
            pass
    return found


options = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
cluster = Cluster(initialize_head=True, head_node_args={**options, "include_dashboard": False})
try:
    # The driver joins a node of its own address and dies with it, so the worker has another.
    worker = cluster.add_node(**{**options, "node_ip_address": "127.0.0.2"})
    driver = subprocess.Popen([sys.executable, *sys.argv[1:], "--address", cluster.address])
    try:
        deadline = time.monotonic() + 300
        while not (held := shards_under(worker)):
            assert driver.poll() is None and time.monotonic() < deadline, "the worker never got a shard"
            time.sleep(0.01)
        # Stopped first, so that it cannot finish while its node is being killed.
        held[0].suspend()
        cluster.remove_node(worker, allow_graceful=False)
        if held[0].is_running():
            held[0].kill()
        print("killed a worker mid-run", flush=True)
        sys.exit(driver.wait(timeout=600))
    finally:
        driver.kill()
finally:
    cluster.shutdown()
