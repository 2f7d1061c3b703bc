//! The names of generated cases. A name holds all that is needed to make its kernel again.

use super::feature::Feature;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// This many consecutive kernels have the same build options, so that they can share a program.
pub const KERNELS_IN_BATCH: u64 = 16;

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
        let mut segments = name.trim().strip_prefix("generated::seed")?.split("::");
        let (seed, number) = (segments.next()?.parse().ok()?, segments.next()?.parse().ok()?);
        let feature = |text| Feature::value_variants().iter().copied().find(|&feature| segment(feature) == text);
        Some(Self { seed, number, without: segments.map(feature).collect::<Option<_>>()? })
    }

    pub fn batch(&self) -> u64 {
        self.number / KERNELS_IN_BATCH
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "generated::seed{}::{}", self.seed, self.number)?;
        self.without.iter().try_for_each(|&feature| write!(f, "::{}", segment(feature)))
    }
}
