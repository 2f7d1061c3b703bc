//! The edits that make a failing plan smaller.

mod edits;
mod inline;
mod validity;
mod values;

#[cfg(test)]
pub use validity::is_valid;

use super::feature::DeviceCaps;
use super::plan::Plan;
use super::render::Printer;
use crate::shrink::{Edits, Tried};

pub fn shrink<E>(
    plan: Plan,
    caps: &DeviceCaps,
    widest: usize,
    try_all: impl FnMut(&[Plan]) -> Result<Tried, E>,
) -> Result<Plan, E> {
    crate::shrink::shrink(plan, &PlanEdits(caps), widest, try_all)
}

struct PlanEdits<'a>(&'a DeviceCaps);

impl Edits for PlanEdits<'_> {
    type Subject = Plan;

    fn passes(&self) -> usize {
        edits::PASSES.len()
    }

    fn candidates(&self, pass: usize, plan: &Plan) -> Vec<Plan> {
        edits::PASSES[pass](plan, self.0)
    }

    fn admit(&self, candidate: &Plan) -> Option<Plan> {
        validity::is_valid(candidate).then(|| candidate.clone())
    }

    fn fingerprint(&self, plan: &Plan) -> u64 {
        fingerprint(plan)
    }
}

/// The same for plans that differ only in what they do not use.
fn fingerprint(plan: &Plan) -> u64 {
    crate::stable_hash(&format!("{:?} {} {}", plan.launch, plan.build_options(), Printer::new(plan).source()))
}
