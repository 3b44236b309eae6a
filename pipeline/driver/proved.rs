//! A proof, as a verdict.

use super::verdict::{Status, Verdict, count, grouped, join_moves};
use super::{Fault, Question};
use crate::game::{Meter, Outcome, Rules};
use crate::search::prove::{self, Broken, Proof};
use crate::search::space::{Mode, Space};

/// How many causes of softlocks are spelt out for people. Scripts get more.
const LISTED: usize = 10;

pub(super) fn prove<S: Space>(space: &S, question: &Question) -> Result<Verdict, Fault> {
    let within = question.within();
    space.session(if question.plain { Mode::Plain } else { Mode::Proving }, &question.after, |root| {
        // A game may know at a glance that there is no win, as parity does in a sliding puzzle.
        let mut no_work = Meter::new(question.limits.with_states(0));
        if let Some(answer) =
            (!question.plain).then(|| space.rules().solve(&root, within, &mut no_work)).flatten()
            && answer.outcome == Outcome::Impossible
        {
            return Ok(Verdict::impossible(within, answer.note, 0));
        }
        let mut meter = Meter::new(question.limits);
        let proof = prove::prove(space, &root, within, question.plain, &mut meter)?;
        Ok(verdict(proof, within, meter.states()))
    })
}

pub(super) fn verdict(proof: Proof, within: Option<u32>, states: u64) -> Verdict {
    let reachable = count(proof.reachable, "reachable state");
    let (all, were) = match proof.reachable {
        1 => ("its only reachable state".to_owned(), "was"),
        _ => (format!("all of its {reachable}"), "were"),
    };
    let mut verdict = match (proof.limit, &proof.solution) {
        (Some(limit), _) => Verdict::truncated(limit, states),
        (None, None) => Verdict::impossible(within, Some(format!("{all} {were} explored")), states),
        (None, Some(_)) if proof.dead == 0 => {
            Verdict::new(Status::Solved, format!("Proved: a win stays within reach in {all}."), states)
        }
        (None, Some(_)) => {
            let (dead, causes) = (grouped(proof.dead), count(proof.causes, "cause"));
            let headline =
                format!("A win exists, but it is lost in {dead} of {reachable}, through {causes}.");
            Verdict::new(Status::Softlocks, headline, states)
        }
    };
    if proof.limit.is_none() {
        verdict.add("reachable", proof.reachable);
        verdict.add("dead", proof.dead);
        verdict.add("softlocks", &proof.softlocks);
        verdict.metrics.set("reachable", proof.reachable as f64);
        verdict.metrics.set("dead_states", proof.dead as f64);
    }
    for softlock in proof.softlocks.iter().take(LISTED) {
        let (ways, path) = (count(softlock.ways_in, "state"), join_moves(&softlock.path));
        verdict.details.push(format!("`{}` loses the game in {ways}; soonest by: {path}", softlock.cause));
    }
    if proof.causes > LISTED {
        verdict
            .details
            .push(format!("and {}; --json lists more", count(proof.causes - LISTED, "other cause")));
    }
    verdict.shortest = proof.solution.as_ref().filter(|_| proof.shortest).map(|line| line.len() as u32);
    verdict.solution = proof.solution;
    if !proof.broken.is_empty() {
        report_broken(&mut verdict, &proof.broken);
    }
    verdict
}

/// Makes `verdict` say that these invariants fail, which outranks whatever it said.
pub(super) fn report_broken(verdict: &mut Verdict, broken: &[Broken]) {
    verdict.status = Status::Broken;
    verdict.headline = match broken {
        [only] => format!("The invariant \"{}\" fails in a reachable state.", only.invariant),
        _ => format!("{} fail in reachable states.", count(broken.len(), "invariant")),
    };
    verdict.add("broken", broken);
    let detail = |Broken { invariant, path }: &Broken| match &path[..] {
        [] => format!("\"{invariant}\" fails at the start"),
        path => format!("\"{invariant}\" fails after: {}", join_moves(path)),
    };
    verdict.details.splice(0..0, broken.iter().map(detail));
}
