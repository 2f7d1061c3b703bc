//! The names of sequences. A name holds all that is needed to make its calls again.

use super::feature::Feature;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// This many consecutive sequences go to one worker, and to one shard.
pub const SEQUENCES_IN_BATCH: u64 = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Recipe {
    pub seed: u64,
    pub number: u64,
    pub without: BTreeSet<Feature>,
}

fn segment(feature: Feature) -> String {
    format!("no_{}", feature.word().replace('-', "_"))
}

impl Recipe {
    pub fn parse(name: &str) -> Option<Self> {
        let mut segments = name.trim().strip_prefix("sequence::seed")?.split("::");
        let (seed, number) = (segments.next()?.parse().ok()?, segments.next()?.parse().ok()?);
        let feature = |text| Feature::value_variants().iter().copied().find(|&feature| segment(feature) == text);
        Some(Self { seed, number, without: segments.map(feature).collect::<Option<_>>()? })
    }

    pub fn batch(&self) -> u64 {
        self.number / SEQUENCES_IN_BATCH
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sequence::seed{}::{}", self.seed, self.number)?;
        self.without.iter().try_for_each(|&feature| write!(f, "::{}", segment(feature)))
    }
}
