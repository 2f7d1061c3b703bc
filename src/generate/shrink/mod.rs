//! Makes a failing plan smaller, one edit at a time, while it stays valid and keeps failing.

mod edits;
mod inline;
mod validity;
mod values;

#[cfg(test)]
pub use validity::is_valid;

use super::feature::DeviceCaps;
use super::plan::Plan;
use super::render::Printer;
use std::collections::HashSet;

/// What came of running some candidates.
pub enum Tried {
    /// This one is the first that fails as the original did.
    Fails(usize),
    NoneFails,
    OutOfTime,
}

/// `try_all` gets up to `widest` candidates at once: more while few edits succeed, as they can share a build.
pub fn shrink<E>(
    mut plan: Plan,
    caps: &DeviceCaps,
    widest: usize,
    mut try_all: impl FnMut(&[Plan]) -> Result<Tried, E>,
) -> Result<Plan, E> {
    let mut seen = HashSet::from([fingerprint(&plan)]);
    loop {
        let before = plan.clone();
        for pass in edits::PASSES {
            let (mut candidates, mut next, mut width) = (pass(&plan, caps), 0, 1);
            while next < candidates.len() {
                let is_new = |&index: &usize| {
                    !seen.contains(&fingerprint(&candidates[index])) && validity::is_valid(&candidates[index])
                };
                let chosen: Vec<usize> = (next..candidates.len()).filter(is_new).take(width).collect();
                let Some(&last) = chosen.last() else { break };
                let batch: Vec<Plan> = chosen.iter().map(|&index| candidates[index].clone()).collect();
                match try_all(&batch)? {
                    Tried::OutOfTime => return Ok(plan),
                    Tried::NoneFails => {
                        seen.extend(batch.iter().map(fingerprint));
                        (next, width) = (last + 1, widest.min(2 * width));
                    }
                    Tried::Fails(position) => {
                        seen.extend(batch[..=position].iter().map(fingerprint));
                        plan = batch[position].clone();
                        (candidates, next, width) = (pass(&plan, caps), chosen[position], width.div_ceil(4));
                    }
                }
            }
        }
        if plan == before {
            return Ok(plan);
        }
    }
}

/// The same for plans that differ only in what they do not use.
fn fingerprint(plan: &Plan) -> u64 {
    crate::stable_hash(&format!("{:?} {} {}", plan.launch, plan.build_options(), Printer::new(plan).source()))
}
