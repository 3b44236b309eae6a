//! Tests that need more than Rust: other toolchains, which `.ci/install` provides, or outside data.
//! Run them with `cargo test --test ci`. A missing tool fails a test; it never skips one.

mod browser;
mod cases;
mod cluster;
mod daily;
mod dense;
mod docs;
mod emitted;
mod engines;
mod install;
mod korf;
mod mcp;
mod nonograms;
mod qqwing;
#[path = "../support/mod.rs"]
mod support;
