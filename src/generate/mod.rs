//! Kernels that nobody wrote: invented from a seed, checked against the host, and shrunk when they fail.
//!
//! `invent` turns a [`Recipe`] into a `plan`, which `render` prints and `evaluate` runs on the host.
//! `case` compares the two in a worker. `shrink` makes a failing plan smaller, and `save` writes it as a kernel file.

mod case;
mod evaluate;
mod feature;
mod fitness;
mod inputs;
mod invent;
mod known;
mod layout;
mod plan;
mod recipe;
mod render;
pub mod save;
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
pub use known::similar_bugs;
pub use plan::Plan;
pub use recipe::{KERNELS_IN_BATCH, Recipe};
pub use render::{KERNEL, Printer};
pub use save::kernel_file;
pub use shrink::shrink;
pub use usage::Usage;

use recipe::Edition;
use serde::{Deserialize, Serialize};

/// The batches of seed 0 that the default run samples in the first edition. Their build options differ.
const DEFAULT_BATCHES: [u64; 4] = [0, 1, 2, 3];
const DEFAULT_KERNELS_IN_BATCH: u64 = 6;
/// Its kernels of the second edition, from four more batches. They meet no known bug, which could hide a new one.
const DEFAULT_NUMBERS: [u64; 16] = [192, 193, 195, 199, 208, 209, 211, 222, 225, 226, 232, 237, 240, 241, 242, 243];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Generated {
    Invented(Recipe),
    /// A candidate of the shrinker.
    Described(Box<Plan>),
}

/// The generated cases of the default run.
pub fn fixed() -> impl Iterator<Item = Recipe> {
    let numbers = |batch: u64| (0..DEFAULT_KERNELS_IN_BATCH).map(move |kernel| batch * KERNELS_IN_BATCH + kernel);
    let recipe = |number| Recipe::new(0, number, &[]);
    let first = DEFAULT_BATCHES
        .into_iter()
        .flat_map(numbers)
        .map(move |number| Recipe { edition: Edition::First, ..recipe(number) });
    first.chain(DEFAULT_NUMBERS.map(recipe))
}
