//! `generate --shard` and `merge`.

use crate::support::{CURVE, Desk};

fn sharded() -> Desk {
    let desk = Desk::with_curve(CURVE);
    for shard in 1..=3 {
        desk.run(&format!("generate curve.toml --no-cache --shard {shard}/3 --out s{shard}"))
            .exits(0)
            .prints("32 candidates");
    }
    desk
}

#[test]
fn merging_gives_the_bytes_of_a_whole_run_without_sampling_again() {
    let desk = sharded();
    desk.run("generate curve.toml --no-cache").exits(0);
    desk.run("merge curve.toml s3 s1 s2 --out merged").exits(0);
    assert_eq!(desk.files("merged"), desk.files("generated"));
    // What the merge measured for itself is in its cache: the kept levels' last checks, and no more.
    let measured =
        desk.files(".winnable-cache").values().map(|text| text.matches("\"found\"").count()).sum::<usize>();
    assert!((8..16).contains(&measured), "{measured}");
}

#[test]
fn missing_truncated_and_mismatched_shards_are_refused() {
    let desk = sharded();
    desk.run("merge curve.toml s1 s3").exits(3).complains("shard 2/3 is missing");
    desk.run("merge curve.toml s1 s2 s3 s1").exits(3).complains("the same shard");
    desk.run("generate curve.toml --shard 2/2 --out half").exits(0);
    desk.run("merge curve.toml s1 half s3").exits(3).complains("different ways");
    let (file, whole) = ("s2/shard-2-of-3.jsonl", desk.read("s2/shard-2-of-3.jsonl"));
    desk.write(file, &whole[..=whole.trim_end().rfind('\n').unwrap()]);
    desk.run("merge curve.toml s1 s2 s3").exits(3).complains("truncated");
    desk.write(file, whole);
    desk.edit("curve.toml", "seed = 7", "seed = 8");
    desk.run("merge curve.toml s1 s2 s3").exits(3).complains("before an edit");
    assert!(!desk.path("generated").exists());
}
