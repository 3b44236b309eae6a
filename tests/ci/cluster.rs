//! Shards under GNU parallel and on Ray.

use crate::support::{CURVE, Desk, WINNABLE, repo};

#[test]
fn gnu_parallel_and_merge_give_the_bytes_of_a_local_run() {
    let desk = Desk::generated();
    let shard =
        format!("'{WINNABLE}' generate curve.toml --no-cache --threads 1 --shard {{}}/4 --out shards");
    desk.tool("parallel", &["--halt", "now,fail=1", &shard, ":::", "1", "2", "3", "4"]).exits(0);
    desk.run("merge curve.toml shards --no-cache --out merged").exits(0);
    assert_eq!(desk.files("merged"), desk.files("generated"));
}

#[test]
#[ignore = "slow: `make release-check`"]
fn a_ray_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_run() {
    let desk = Desk::with_curve(&CURVE.replace("keep = 4", "keep = 100").replace("runs = 40", "runs = 400"));
    desk.run("generate curve.toml --no-cache").exits(0);
    let (test, driver) = (repo("tests/ci/ray_cluster.py"), repo("cluster/generate_on_ray.py"));
    // In a network of its own, which has loopback and nothing else.
    let script = "ip link set lo up && RAY_USAGE_STATS_ENABLED=0 RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 exec python-with-ray \"$@\"";
    let wrapper = [
        "--map-root-user",
        "--net",
        "sh",
        "-c",
        script,
        "sh",
        test.to_str().unwrap(),
        driver.to_str().unwrap(),
    ];
    let flags = ["curve.toml", "--shards", "8", "--out", "merged", "--winnable", WINNABLE];
    desk.tool("unshare", &[&wrapper[..], &flags].concat()).exits(0).prints("killed a worker mid-run");
    assert_eq!(desk.files("merged"), desk.files("generated"));
}
