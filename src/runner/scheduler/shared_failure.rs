//! The failure of a program or kernel that several runs shared, while they are tried apart.

use super::jobs::Run;
use crate::model::{CaseResult, Failure, Kind};

pub struct SharedFailure {
    pub result: CaseResult,
    /// The first carries the failure if no member accounts for it.
    pub members: Vec<Run>,
    /// The latest batches of the worker that it happened in.
    pub history: Vec<Vec<Run>>,
    /// The members whose own result has not come yet.
    pub awaited: Vec<Run>,
    /// What the others have taken apart.
    pub seconds: f64,
}

/// Whether `later` could be the fault of `earlier`, met again. A wrong value is no crash, but a crash can hide anything.
pub fn accounts_for(later: &CaseResult, earlier: &CaseResult) -> bool {
    let has_kind = |failure: &Failure| match failure.kind() {
        // A store through a garbage index lands inside or outside its buffer by chance.
        Kind::WrongValue | Kind::OutOfBounds => later.has(Kind::WrongValue) || later.has(Kind::OutOfBounds),
        kind => later.has(kind),
    };
    later.fatal_failure().is_some() || earlier.failures.iter().all(has_kind)
}

impl SharedFailure {
    pub fn new(result: CaseResult, members: Vec<Run>, history: Vec<Vec<Run>>) -> Self {
        Self { result, awaited: members.clone(), members, history, seconds: 0.0 }
    }

    pub fn carrier(&self) -> Run {
        self.members[0]
    }

    pub fn is_explained_by(&self, member: &CaseResult) -> bool {
        // A case may skip where a driver is allowed to refuse its kernel.
        accounts_for(member, &self.result) || member.skip.is_some() && self.result.has(Kind::Build)
    }

    /// The time limit is one case's, so on a slow device a shared build can pass it with no fault.
    pub fn was_only_slow(&self) -> bool {
        self.result.has(Kind::Hang) && self.seconds > self.result.seconds / 2.0
    }
}
