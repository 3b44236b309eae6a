//! Levels with known answers that are kept beside the repository.

use crate::support::{check_cases, check_sort_proofs, repo};

#[test]
fn piles_and_sort_get_their_known_answers() {
    check_cases("piles", &repo("../shared/cases/piles.jsonl"));
    for file in ["cases/sort.jsonl", "cases/sort-bench.jsonl", "outside/sort-levels.jsonl"] {
        check_cases("sort", &repo("../shared").join(file));
    }
    check_sort_proofs(&repo("../shared/outside/sort-levels.jsonl"));
}
