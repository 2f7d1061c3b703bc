//! How much a failure matters to the programs that run on a driver.

use super::{Kind, Symptom};
use serde::{Deserialize, Serialize};

/// From the most harmful to the least.
///
/// A test declares the one that it looks for, with `harm =` in [`make_utest!`](crate::make_utest).
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Harm {
    /// A valid program gets a wrong result, or memory is corrupted
    #[default]
    WrongResult,
    /// A valid program crashes or hangs
    Crash,
    /// A valid program or call is refused
    Refusal,
    /// A result is wrong only for an edge value, such as an infinity
    EdgeValue,
    /// An invalid call is accepted, gets another code or crashes
    ErrorCode,
    /// A query gets a wrong answer
    Query,
}

impl Harm {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::WrongResult => "wrong result",
            Self::Crash => "crash or hang",
            Self::Refusal => "valid use refused",
            Self::EdgeValue => "edge value",
            Self::ErrorCode => "error code",
            Self::Query => "query",
        }
    }

    /// The harm of a failure in a test that looks for `self`.
    pub(crate) fn of_failure(self, symptom: &Symptom) -> Self {
        match symptom.kind {
            Kind::OutOfBounds => Self::WrongResult,
            // Only a check of the code that a call returns has a place among the checks.
            Kind::ErrorCode if symptom.check.is_some() && self != Self::Query => Self::ErrorCode,
            kind => self.of_kind(kind),
        }
    }

    pub(crate) fn of_kind(self, kind: Kind) -> Self {
        match kind {
            _ if self == Self::ErrorCode => self,
            Kind::Crash | Kind::Hang => Self::Crash,
            Kind::ErrorCode if self == Self::Query => self,
            Kind::ErrorCode | Kind::Build => Self::Refusal,
            _ => self,
        }
    }

    /// Whether a test that looks for `self` can show `other`.
    pub(crate) fn can_show(self, other: Self) -> bool {
        Kind::ALL.into_iter().any(|kind| self.of_kind(kind) == other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Cause, CheckId, Death, Failure};

    #[test]
    fn a_crash_matters_less_after_an_invalid_call() {
        let crash = Failure::from(Cause::Crash(Death::Signal(11))).symptom();
        assert_eq!(Harm::Query.of_failure(&crash), Harm::Crash);
        assert_eq!(Harm::ErrorCode.of_failure(&crash), Harm::ErrorCode);
        assert!(Harm::EdgeValue.can_show(Harm::Crash) && !Harm::ErrorCode.can_show(Harm::Crash));
    }

    #[test]
    fn an_unexpected_error_is_a_refusal_and_a_missing_one_is_not() {
        let error = |code| Failure::from(Cause::ErrorCode { call: None, argument: None, code, expected: Vec::new() });
        let accepted = Failure { check: Some(CheckId { label: "check 1".into(), turn: 1 }), ..error(0) };
        assert_eq!(Harm::WrongResult.of_failure(&error(-30).symptom()), Harm::Refusal);
        assert_eq!(Harm::WrongResult.of_failure(&accepted.symptom()), Harm::ErrorCode);
    }
}
