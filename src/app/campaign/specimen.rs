//! All that a campaign does differently for a generated kernel and for a sequence of calls.

use crate::exit::Fatal;
use crate::generate::{self, Generated, KERNELS_IN_BATCH, Plan, Usage};
use crate::model::CaseResult;
use crate::runner::{Entry, Identity, Origin};
use crate::sequence::{self, Calls, SEQUENCES_IN_BATCH, Sequence};
use crate::shrink::Tried;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generator {
    Kernels,
    Sequences,
}

impl Generator {
    /// With the number of the case, if it is an invented one.
    pub fn of(entry: &Entry) -> Option<(Self, u64)> {
        match &entry.origin {
            Origin::Generated(Generated::Invented(recipe)) => Some((Self::Kernels, recipe.number)),
            Origin::Calls(Calls::Invented(recipe)) => Some((Self::Sequences, recipe.number)),
            _ => None,
        }
    }

    pub fn batch(self) -> u64 {
        match self {
            Self::Kernels => KERNELS_IN_BATCH,
            Self::Sequences => SEQUENCES_IN_BATCH,
        }
    }

    /// The cases that a run with a time budget starts with.
    pub fn first_round(self) -> u64 {
        2 * self.batch()
    }

    /// The position of the failure that a finding is about. All that follows a sequence's first is its aftermath.
    pub fn leading_failure(self, result: &CaseResult) -> usize {
        result.fatal_failure().filter(|_| self == Self::Kernels).unwrap_or(0)
    }

    pub fn plural(self) -> &'static str {
        match self {
            Self::Kernels => "kernels",
            Self::Sequences => "sequences",
        }
    }

    /// What a case is made of if it has no feature.
    pub fn basis(self) -> &'static str {
        match self {
            Self::Kernels => "plain arithmetic",
            Self::Sequences => "plain reads and writes",
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Specimen {
    Kernel(Box<Plan>),
    Sequence(Sequence),
}

impl Specimen {
    /// What an invented case runs on this device.
    pub fn of(entry: &Entry, device: &Identity) -> Option<Self> {
        match &entry.origin {
            Origin::Generated(Generated::Invented(recipe)) => {
                Some(Self::Kernel(Box::new(generate::invent(recipe, &device.generator_caps))))
            }
            Origin::Calls(Calls::Invented(recipe)) => {
                Some(Self::Sequence(sequence::invent(recipe, &device.sequence_caps)))
            }
            _ => None,
        }
    }

    pub fn generator(&self) -> Generator {
        match self {
            Self::Kernel(_) => Generator::Kernels,
            Self::Sequence(_) => Generator::Sequences,
        }
    }

    pub fn entry(&self) -> Entry {
        let origin = match self.clone() {
            Self::Kernel(plan) => Origin::Generated(Generated::Described(plan)),
            Self::Sequence(sequence) => Origin::Calls(Calls::Described(sequence)),
        };
        Entry { name: "a candidate".into(), group: String::new(), origin }
    }

    pub fn ingredients(&self) -> BTreeSet<String> {
        match self {
            Self::Kernel(plan) => {
                let Usage { features, collectives, .. } = Usage::of(plan);
                features.into_iter().map(generate::Feature::word).chain(collectives).collect()
            }
            Self::Sequence(sequence) => sequence.ingredients(),
        }
    }

    pub fn shrink(
        self,
        device: &Identity,
        widest: usize,
        mut try_all: impl FnMut(Vec<Self>) -> Result<Tried, Fatal>,
    ) -> Result<Self, Fatal> {
        let kernel = |plan| Self::Kernel(Box::new(plan));
        match self {
            Self::Kernel(plan) => {
                let try_plans = |plans: &[Plan]| try_all(plans.iter().cloned().map(kernel).collect());
                generate::shrink(*plan, &device.generator_caps, widest, try_plans).map(kernel)
            }
            Self::Sequence(sequence) => {
                let try_sequences = |all: &[Sequence]| try_all(all.iter().cloned().map(Self::Sequence).collect());
                sequence::shrink(sequence, widest, try_sequences).map(Self::Sequence)
            }
        }
    }
}
