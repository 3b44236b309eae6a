//! A run that is killed, or that cannot write, leaves whole output or output that `verify` fails.

use std::process::Stdio;
use std::time::Instant;

use crate::support::TestDir;

#[test]
fn a_kill_at_any_moment_is_harmless_and_the_next_run_mends_it() {
    let dir = TestDir::generated();
    let old = dir.files("generated");
    dir.edit("curve.toml", "seed = 7", "seed = 8");
    let started = Instant::now();
    dir.run("generate curve.toml --no-cache --out new").exits(0);
    let (whole_run, new) = (started.elapsed(), dir.files("new"));
    for moment in 0..16 {
        let _ = std::fs::remove_dir_all(dir.path(".winnable-cache"));
        old.iter().for_each(|(name, text)| dir.write(&format!("generated/{name}"), text));
        let mut run = dir.command("generate curve.toml").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * moment / 14);
        run.kill().unwrap();
        run.wait().unwrap();

        let mut left = dir.files("generated");
        left.retain(|name, _| !name.starts_with('.'));
        assert!(left.iter().all(|(name, text)| *text == old[name] || *text == new[name]));
        dir.run("verify curve.toml --quick").exits((left != new).into());
        dir.run("generate curve.toml").exits(0);
        dir.run("verify curve.toml --quick").exits(0);
    }
}

#[test]
fn files_of_two_runs_do_not_pass_as_one() {
    let dir = TestDir::generated();
    dir.write("other.toml", dir.read("curve.toml").replace("seed = 7", "seed = 8"));
    dir.run("generate other.toml --out other").exits(0);
    dir.write("generated/LevelCatalog.cs", dir.read("other/LevelCatalog.cs"));
    dir.run("verify curve.toml").exits(1).prints("from another run");
}

/// A limit on the size of files fails writes part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_previous_output_whole() {
    let dir = TestDir::generated();
    let before = dir.files("generated");
    dir.edit("curve.toml", "seed = 7", "seed = 8");
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" generate curve.toml";
    dir.tool("sh", &["-c", script, crate::support::WINNABLE]).exits(1).complains("cannot write");
    assert_eq!(dir.files("generated"), before);
    dir.run("generate curve.toml").exits(0);
    dir.run("verify curve.toml").exits(0);
}
