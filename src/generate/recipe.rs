//! The names of generated cases. A name holds all that is needed to make its kernel again.

use super::feature::Feature;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// This many consecutive kernels have the same build options, so that they can share a program.
pub const KERNELS_IN_BATCH: u64 = 16;

/// A released name keeps its kernel, so a generator that makes other kernels gives them other names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Edition {
    /// All arithmetic is in `uint`.
    First,
    Second,
}

const SECOND_EDITION: &str = "v2";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Recipe {
    pub seed: u64,
    pub number: u64,
    pub edition: Edition,
    pub without: BTreeSet<Feature>,
}

fn segment(feature: Feature) -> String {
    format!("no_{}", feature.word().replace('-', "_"))
}

impl Recipe {
    /// Of the newest edition.
    pub fn new(seed: u64, number: u64, without: &[Feature]) -> Self {
        Self { seed, number, edition: Edition::Second, without: without.iter().copied().collect() }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let mut segments = name.trim().strip_prefix("generated::seed")?.split("::").peekable();
        let (seed, number) = (segments.next()?.parse().ok()?, segments.next()?.parse().ok()?);
        let edition = segments.next_if_eq(&SECOND_EDITION).map_or(Edition::First, |_| Edition::Second);
        let feature = |text| Feature::value_variants().iter().copied().find(|&feature| segment(feature) == text);
        Some(Self { seed, number, edition, without: segments.map(feature).collect::<Option<_>>()? })
    }

    pub fn batch(&self) -> u64 {
        self.number / KERNELS_IN_BATCH
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "generated::seed{}::{}", self.seed, self.number)?;
        if self.edition == Edition::Second {
            write!(f, "::{SECOND_EDITION}")?;
        }
        self.without.iter().try_for_each(|&feature| write!(f, "::{}", segment(feature)))
    }
}
