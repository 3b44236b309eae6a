//! Shards under GNU parallel and on Ray.

use crate::support::{CURVE, Ran, TestDir, WINNABLE, repo};

#[test]
fn gnu_parallel_and_merge_give_the_bytes_of_a_local_run() {
    let dir = TestDir::generated();
    let shard =
        format!("'{WINNABLE}' generate curve.toml --no-cache --threads 1 --shard {{}}/4 --out shards");
    dir.tool("parallel", &["--halt", "now,fail=1", &shard, ":::", "1", "2", "3", "4"]).exits(0);
    dir.run("merge curve.toml shards --no-cache --out merged").exits(0);
    assert_eq!(dir.files("merged"), dir.files("generated"));
}

/// Writes a program for the driver's `--winnable`, which runs `script` before it becomes the real one.
/// In the script, `$here` is the test's folder and `$4` is a shard, such as `1/2`.
fn wrap_winnable(dir: &TestDir, script: &str) {
    let here = dir.path("");
    dir.write(
        "script",
        format!("#!/bin/sh\nhere='{}'\n{script}\nexec '{WINNABLE}' \"$@\"\n", here.display()),
    );
    // Another process makes the program. A file that this one has just written may be too busy to run.
    dir.shell("install -m 755 script wrapper").exits(0);
}

/// The driver and its arguments, for two shards.
fn driver(dir: &TestDir) -> String {
    let (driver, wrapper) = (repo("cluster/generate_on_ray.py"), dir.path("wrapper"));
    format!("'{}' curve.toml --shards 2 --out merged --winnable '{}'", driver.display(), wrapper.display())
}

/// Runs the driver on a stand-in for Ray. Each attempt at the second shard begins with the next of
/// `mishaps`, which are lines of `sh`. Returns how the driver ended, and the number of attempts.
fn drive_through(dir: &TestDir, mishaps: &[&str]) -> (Ran, usize) {
    dir.write("mishaps", mishaps.join("\n"));
    dir.write("attempts", "");
    wrap_winnable(
        dir,
        r#"if [ "$4" = 2/2 ]; then echo >>attempts; eval "$(sed -n "$(wc -l <attempts)p" mishaps)"; fi"#,
    );
    (drive_on_stub(dir), dir.read("attempts").len())
}

fn drive_on_stub(dir: &TestDir) -> Ran {
    dir.shell(&format!("PYTHONPATH='{}' python3 -B {}", repo("tests/ci/ray_stub").display(), driver(dir)))
}

#[test]
fn a_shard_that_a_signal_ends_is_run_again() {
    let dir = TestDir::generated();
    let (ran, attempts) =
        drive_through(&dir, &["exit 130", "exit 137", "exit 143", "kill -KILL $$", "kill -TERM $$"]);
    ran.exits(0).complains("shard 2/2 was ended by a signal (exit 130); running it again");
    assert_eq!(attempts, 6);
    assert_eq!(dir.files("merged"), dir.files("generated"));
}

#[test]
fn a_shard_that_is_always_killed_ends_the_run_with_a_message() {
    let dir = TestDir::with_curve(CURVE);
    let (ran, attempts) = drive_through(&dir, &["kill -KILL $$"; 10]);
    ran.exits(1).complains("error: shard 2/2 was ended by a signal (exit -9) on attempt 6");
    assert_eq!(attempts, 6);
    assert!(!dir.path("merged").exists());
}

#[test]
fn a_failure_ends_the_run_only_if_it_repeats() {
    let (dir, failure) = (TestDir::with_curve(CURVE), "echo the engine stopped >&2; exit 1");
    let (ran, attempts) = drive_through(&dir, &[failure, failure]);
    ran.exits(1).complains("error: shard 2/2 failed (exit 1)").complains("the engine stopped");
    assert_eq!(attempts, 2);
    drive_through(&dir, &["exit 130", failure]).0.exits(0);
}

#[test]
fn a_bad_curve_ends_the_run_at_once_with_its_message() {
    let dir = TestDir::with_curve(&CURVE.replace("colors = 4", "shades = 4"));
    let (ran, _) = drive_through(&dir, &[]);
    ran.exits(3).complains("error: shard 1/2 failed (exit 3) on attempt 1").complains("shades");
}

#[test]
fn no_failure_is_silent() {
    let dir = TestDir::with_curve(CURVE);
    drive_on_stub(&dir).exits(1).complains("error: shard 1/2 could not be run").complains("wrapper");
    wrap_winnable(&dir, "exit 7");
    drive_on_stub(&dir).exits(7).complains("error: shard 1/2 failed (exit 7)");
    wrap_winnable(&dir, r#"[ "$1" != merge ] || exit 130"#);
    drive_on_stub(&dir).exits(1).complains("error: the merge was ended by a signal (exit 130)");
}

#[test]
#[ignore = "slow; `make release-check` runs it"]
fn a_ray_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_run() {
    let dir = TestDir::generated();
    dir.write("endless.toml", CURVE.replace("keep = 4", "keep = 4\nshard_samples = 1000000"));
    // The doomed node's shard cannot finish, and the head's waits until that node is dead. So the
    // kill lands in the middle of a shard on any machine.
    wrap_winnable(
        &dir,
        r#"if [ -n "$DOOMED" ]; then
               echo $$ >"$here/pid" && mv "$here/pid" "$here/held"
               shift 2 && set -- generate endless.toml "$@"
           else
               while [ -d "$here" ] && [ ! -e "$here/killed" ]; do sleep 0.2; done
           fi"#,
    );
    let script = format!(
        "ip link set lo up && RAY_USAGE_STATS_ENABLED=0 RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 \
         exec python-with-ray '{}' {}",
        repo("tests/ci/ray_cluster.py").display(),
        driver(&dir)
    );
    // In a network of its own, which has loopback and nothing else.
    let ran = dir.tool("unshare", &["--map-root-user", "--net", "sh", "-c", &script]);
    ran.exits(0).prints("killed a worker mid-run");
    assert_eq!(dir.files("merged"), dir.files("generated"));
}
