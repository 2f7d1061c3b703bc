//! Sequences of API calls that nobody wrote: invented from a seed, checked against a model, and shrunk when they fail.
//!
//! The `model` says whether a `step` is valid after those before it, and what the host may then see. `invent` proposes
//! steps and `shrink` removes them, and both keep only what the model accepts. `run` makes the calls in a worker.

mod feature;
mod ingredients;
mod invent;
mod kernels;
mod model;
mod recipe;
mod run;
mod shrink;
mod step;
#[cfg(test)]
mod tests;

pub use feature::{DeviceCaps, Feature};
pub use invent::invent;
pub use recipe::{Recipe, SEQUENCES_IN_BATCH};
pub use shrink::shrink;
pub use step::Sequence;

use crate::case::registry::Body;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The default run has the first sequences of seed 0.
const DEFAULT_SEQUENCES: u64 = 64;
/// Written tests cover these, and with them a verdict could change from run to run, or take seconds.
const NOT_IN_DEFAULT_RUN: [Feature; 6] = [
    Feature::Clones,
    Feature::Programs,
    Feature::CommandBuffers,
    Feature::Contexts,
    Feature::Threads,
    Feature::InvalidCalls,
];
/// Only so many of them may have user events, since a driver that gets those wrong hangs.
const DEFAULT_WITH_USER_EVENTS: u64 = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Calls {
    Invented(Recipe),
    /// A candidate of the shrinker.
    Described(Sequence),
}

impl Calls {
    pub fn body(&self) -> Body {
        match self.clone() {
            Self::Invented(recipe) => Rc::new(move |t| run::run(t, &invent(&recipe, &DeviceCaps::of(t.device())))),
            Self::Described(sequence) => Rc::new(move |t| run::run(t, &sequence)),
        }
    }
}

/// The sequences of the default run.
pub fn fixed() -> impl Iterator<Item = Recipe> {
    (0..DEFAULT_SEQUENCES).map(|number| {
        let user_events = (number >= DEFAULT_WITH_USER_EVENTS).then_some(Feature::UserEvents);
        Recipe { seed: 0, number, without: NOT_IN_DEFAULT_RUN.into_iter().chain(user_events).collect() }
    })
}
