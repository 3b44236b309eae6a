//! Tests that need more than Rust: other toolchains, which `.ci/install` provides, or outside data.
//! Run them with `cargo test --test ci`. A missing tool fails a test; it never skips one.

mod daily;
mod dense;
mod emitted;
mod engines;
mod korf;
mod nonograms;
mod qqwing;
