//! `generate --shard` and `merge`.

use crate::support::{CURVE, TestDir};

fn sharded() -> TestDir {
    let dir = TestDir::with_curve(CURVE);
    for shard in 1..=3 {
        dir.run(&format!("generate curve.toml --no-cache --shard {shard}/3 --out s{shard}"))
            .exits(0)
            .prints("32 candidates");
    }
    dir
}

#[test]
fn merging_gives_the_bytes_of_a_whole_run_without_sampling_again() {
    let dir = sharded();
    dir.run("generate curve.toml --no-cache").exits(0);
    dir.run("merge curve.toml s3 s1 s2 --out merged").exits(0);
    assert_eq!(dir.files("merged"), dir.files("generated"));
    // What the merge measured for itself is in its cache: the kept levels' last checks, and no more.
    let measured =
        dir.files(".winnable-cache").values().map(|text| text.matches("\"found\"").count()).sum::<usize>();
    assert!((8..16).contains(&measured), "{measured}");
}

#[test]
fn missing_truncated_and_mismatched_shards_are_refused() {
    let dir = sharded();
    dir.run("merge curve.toml s1 s3").exits(3).complains("shard 2/3 is missing");
    dir.run("merge curve.toml s1 s2 s3 s1").exits(3).complains("the same shard");
    dir.run("generate curve.toml --shard 2/2 --out half").exits(0);
    dir.run("merge curve.toml s1 half s3").exits(3).complains("different ways");
    let (file, whole) = ("s2/shard-2-of-3.jsonl", dir.read("s2/shard-2-of-3.jsonl"));
    dir.write(file, &whole[..=whole.trim_end().rfind('\n').unwrap()]);
    dir.run("merge curve.toml s1 s2 s3").exits(3).complains("truncated");
    dir.write(file, whole);
    dir.edit("curve.toml", "seed = 7", "seed = 8");
    dir.run("merge curve.toml s1 s2 s3").exits(3).complains("before an edit");
    assert!(!dir.path("generated").exists());
}
