//! Kernels that nobody wrote: invented from a seed, checked against the host, and shrunk when they fail.
//!
//! `invent` turns a [`Recipe`] into a `plan`, which `render` prints and `evaluate` runs on the host.
//! `case` compares the two in a worker. A `campaign` runs many cases, has the failures shrunk, and
//! keeps its `findings`.

mod campaign;
mod case;
mod evaluate;
mod feature;
mod findings;
mod fitness;
mod invent;
mod layout;
mod options;
mod plan;
mod progress;
mod recipe;
mod render;
mod save;
mod shrink;
mod sinks;
#[cfg(test)]
mod snapshots;
#[cfg(test)]
mod tests;
mod usage;
mod walk;

pub use campaign::Campaign;
pub use feature::DeviceCaps;
pub use options::GenerateOptions;
pub use recipe::Recipe;

use crate::runner::{Entry, Origin};
use plan::Plan;
use recipe::KERNELS_IN_BATCH;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};

/// The batches of seed 0 that the default run samples. Their build options differ.
const DEFAULT_BATCHES: [u64; 4] = [0, 1, 2, 3];
const DEFAULT_KERNELS_IN_BATCH: u64 = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Generated {
    Invented(Recipe),
    /// A candidate of the shrinker.
    Described(Box<Plan>),
}

fn entry(recipe: Recipe) -> Entry {
    let group = format!("generated {} {}", recipe.seed, recipe.batch());
    Entry { name: recipe.to_string(), group, origin: Origin::Generated(Generated::Invented(recipe)) }
}

/// The generated cases of the default run.
pub fn fixed() -> impl Iterator<Item = Entry> {
    let numbers = |batch: u64| (0..DEFAULT_KERNELS_IN_BATCH).map(move |kernel| batch * KERNELS_IN_BATCH + kernel);
    DEFAULT_BATCHES
        .into_iter()
        .flat_map(numbers)
        .map(|number| entry(Recipe { seed: 0, number, without: BTreeSet::new() }))
}

/// Adds the generated cases among `names`, which exist as soon as they are named.
pub fn add_named<'a>(entries: &mut Vec<Entry>, names: impl Iterator<Item = &'a String>) {
    let mut recipes: Vec<Recipe> = names.filter_map(|name| Recipe::parse(name)).collect();
    recipes.sort_by_key(|recipe| (recipe.seed, recipe.number));
    let mut known: HashSet<String> = entries.iter().map(|entry| entry.name.clone()).collect();
    entries.extend(recipes.into_iter().map(entry).filter(|entry| known.insert(entry.name.clone())));
}
