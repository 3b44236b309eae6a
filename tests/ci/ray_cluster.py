"""Runs the Ray driver on a head and a worker node, and kills the worker in the middle of a shard.

Usage: ray_cluster.py DRIVER ARGUMENTS...

The driver's `--winnable` is the script in cluster.rs. It holds a shard on the node where DOOMED is set,
and writes that process's id to the file `held`. Other shards wait for the file `killed`.
"""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import ray  # noqa: F401  It brings psutil.

# isort: split
import psutil
from ray.cluster_utils import Cluster


def wait_until(condition, driver):
    deadline = time.monotonic() + 300
    while not condition():
        assert driver.poll() is None and time.monotonic() < deadline, "the worker never began a shard"
        time.sleep(0.05)


def kill_in_mid_shard(cluster, worker, driver):
    wait_until(Path("held").exists, driver)
    shard = psutil.Process(int(Path("held").read_text()))
    try:
        # Once winnable has started threads, it is at work and handles signals.
        wait_until(lambda: shard.num_threads() > 1, driver)
        # The kernel sends SIGHUP to a stopped process whose group loses its parent. So the dying worker
        # often has time to report that winnable exited 130, which is the harder case for the driver.
        shard.suspend()
        cluster.remove_node(worker, allow_graceful=False)
        print("killed a worker mid-run", flush=True)
        Path("killed").touch()
        return driver.wait(timeout=300)
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            shard.kill()


options = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
# By default Ray takes some 20 seconds to give a node up.
health = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
head = {**options, "include_dashboard": False, "_system_config": health}
cluster = Cluster(initialize_head=True, head_node_args=head)
try:
    os.environ["DOOMED"] = "1"
    # The driver joins a node of its own address and dies with it, so the worker has another.
    worker = cluster.add_node(**{**options, "node_ip_address": "127.0.0.2"})
    del os.environ["DOOMED"]
    driver = subprocess.Popen([sys.executable, *sys.argv[1:], "--address", cluster.address])
    try:
        sys.exit(kill_in_mid_shard(cluster, worker, driver))
    finally:
        driver.kill()
finally:
    cluster.shutdown()
