//! Kernels that nobody wrote: invented from a seed, checked against the host, and shrunk when they fail.
//!
//! `invent` turns a [`Recipe`] into a `plan`, which `render` prints and `evaluate` runs on the host.
//! `case` compares the two in a worker. `shrink` makes a failing plan smaller, and `save` writes it as a kernel file.

mod case;
mod evaluate;
mod feature;
mod fitness;
mod invent;
mod layout;
mod plan;
mod recipe;
mod render;
mod save;
mod shrink;
#[cfg(test)]
mod snapshots;
#[cfg(test)]
mod tests;
mod usage;
mod walk;

pub use case::LANES_CHECK;
pub use feature::{DeviceCaps, Feature};
pub use invent::{Random, invent};
pub use plan::Plan;
pub use recipe::{KERNELS_IN_BATCH, Recipe};
pub use render::{KERNEL, Printer};
pub use save::kernel_file;
pub use shrink::shrink;
pub use usage::Usage;

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The batches of seed 0 that the default run samples. Their build options differ.
const DEFAULT_BATCHES: [u64; 4] = [0, 1, 2, 3];
const DEFAULT_KERNELS_IN_BATCH: u64 = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Generated {
    Invented(Recipe),
    /// A candidate of the shrinker.
    Described(Box<Plan>),
}

/// The generated cases of the default run.
pub fn fixed() -> impl Iterator<Item = Recipe> {
    let numbers = |batch: u64| (0..DEFAULT_KERNELS_IN_BATCH).map(move |kernel| batch * KERNELS_IN_BATCH + kernel);
    DEFAULT_BATCHES.into_iter().flat_map(numbers).map(|number| Recipe { seed: 0, number, without: BTreeSet::new() })
}
