//! Levels with known answers that are too many for `make test`.

use crate::support::{check_cases, repo};

#[test]
fn the_benchmarks_sort_deals_get_their_optima() {
    check_cases("sort", &repo("tests/cases/sort-bench.jsonl"));
}
