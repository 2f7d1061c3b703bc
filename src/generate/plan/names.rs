//! What OpenCL C calls the operations of a plan.

use super::{BallotUse, Collective, ExecutionScope, Op};
use crate::generate::feature::Feature;

impl Op {
    pub const BUILTINS: [Self; 7] =
        [Self::Min, Self::Max, Self::Rotate, Self::MulHi, Self::AddSat, Self::SubSat, Self::Hadd];

    /// As in the names of atomic and collective functions.
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl ExecutionScope {
    pub fn word(self) -> &'static str {
        if self == Self::SubGroup { "sub_group" } else { "work_group" }
    }
}

impl Collective {
    pub fn name(&self, execution_scope: ExecutionScope) -> String {
        format!("{}_{}", execution_scope.word(), self.operation())
    }

    fn operation(&self) -> String {
        match self {
            Self::Reduce(op) => format!("reduce_{}", op.word()),
            Self::Inclusive(op) => format!("scan_inclusive_{}", op.word()),
            Self::Exclusive(op) => format!("scan_exclusive_{}", op.word()),
            Self::NonUniform(kind) => format!("non_uniform_{}", kind.operation()),
            Self::Broadcast(_) => "broadcast".into(),
            Self::Any => "any".into(),
            Self::All => "all".into(),
            Self::AllEqual => "all_equal".into(),
            Self::Elect => "elect".into(),
            Self::BroadcastFirst => "broadcast_first".into(),
            Self::Ballot(BallotUse::Component(_)) => "ballot".into(),
            Self::Ballot(BallotUse::BitCount) => "ballot_bit_count".into(),
            Self::Ballot(BallotUse::InclusiveScan) => "ballot_inclusive_scan".into(),
            Self::Ballot(BallotUse::ExclusiveScan) => "ballot_exclusive_scan".into(),
            Self::Shuffle(_) => "shuffle".into(),
            Self::ShuffleXor(_) => "shuffle_xor".into(),
            Self::ShuffleUp(_) => "shuffle_up".into(),
            Self::ShuffleDown(_) => "shuffle_down".into(),
        }
    }

    /// The feature of the extension that has it.
    pub fn feature(&self) -> Option<Feature> {
        Some(match self {
            Self::NonUniform(kind) if !kind.is_vote() => Feature::NonUniformArithmetic,
            Self::NonUniform(_) | Self::AllEqual | Self::Elect => Feature::Votes,
            Self::BroadcastFirst | Self::Ballot(_) => Feature::Ballots,
            Self::Shuffle(_) | Self::ShuffleXor(_) => Feature::Shuffles,
            Self::ShuffleUp(_) | Self::ShuffleDown(_) => Feature::RelativeShuffles,
            _ => return None,
        })
    }

    /// Without [`Self::NonUniform`].
    pub fn plain(&self) -> &Self {
        if let Self::NonUniform(plain) = self { plain } else { self }
    }

    pub fn is_vote(&self) -> bool {
        matches!(self, Self::Any | Self::All | Self::AllEqual)
    }
}
