//! The checks of the running case: what they are called, and which have failed.

use crate::model::{Cause, CheckId, Failure, Outcome, Stop};
use std::collections::HashMap;
use std::panic::Location;
use std::thread::{self, ThreadId};

/// A case ends after this many failed checks, so that a loop which only a failure ends still does.
const MOST_FAILURES: usize = 500;

/// What tells a check from its case's others.
#[derive(Clone, Copy)]
pub enum Label<'a> {
    Title(&'a str),
    Place(&'static Location<'static>),
}

/// Whether making a check again is always a new turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    Each,
    /// Only after an OpenCL call, since a rule may be checked once for each work-item of one launch.
    AfterCall,
}

#[derive(Default)]
struct Uses {
    turns: u32,
    /// How many OpenCL calls had been made at the latest use.
    calls: u64,
}

#[derive(Default)]
pub struct Checks {
    pub any_passed: bool,
    pub failures: Vec<Failure>,
    /// The file and line that failures are at from now on.
    pub place: Option<String>,
    /// The argument that a kernel refused, in the latest setting of arguments.
    pub refused_argument: Option<u32>,
    /// How many calls that have a status have been made.
    pub(super) calls: u64,
    /// The threads whose later steps rest on the checks that they are making now, once for each level.
    premises: Vec<ThreadId>,
    /// With the repeats that `failures` leaves out.
    failed: usize,
    titled: HashMap<String, Uses>,
    /// In the order of their first use.
    untitled: Vec<(&'static Location<'static>, Uses)>,
}

impl Checks {
    /// Counts a check, and gives its identity if it does not hold.
    pub fn count(&mut self, label: Label, turn: Turn, holds: bool) -> Option<CheckId> {
        let calls = self.calls;
        let (number, uses) = self.uses_of(label);
        uses.turns += u32::from(turn == Turn::Each || uses.turns == 0 || uses.calls != calls);
        uses.calls = calls;
        let text = || match label {
            Label::Title(title) => title.to_owned(),
            Label::Place(_) => format!("check {number}"),
        };
        (!holds).then(|| CheckId { label: text(), turn: uses.turns })
    }

    fn uses_of(&mut self, label: Label) -> (usize, &mut Uses) {
        match label {
            Label::Title(title) => (0, self.titled.entry(title.to_owned()).or_default()),
            Label::Place(place) => {
                let index = self.untitled.iter().position(|(known, _)| *known == place).unwrap_or_else(|| {
                    self.untitled.push((place, Uses::default()));
                    self.untitled.len() - 1
                });
                (index + 1, &mut self.untitled[index].1)
            }
        }
    }

    /// Gives the failure's position, which is that of an earlier one if it repeats that.
    pub(super) fn add(&mut self, check: Option<CheckId>, cause: Cause) -> usize {
        let failure = Failure { check, place: self.place.clone(), ..cause.into() };
        self.failed += 1;
        let earlier = self.failures.iter().position(|known| known.is_like(&failure));
        earlier.unwrap_or_else(|| {
            self.failures.push(failure);
            self.failures.len() - 1
        })
    }

    pub fn enter_premise(&mut self) {
        self.premises.push(thread::current().id());
    }

    pub fn leave_premise(&mut self) {
        if let Some(position) = self.premises.iter().position(|&id| id == thread::current().id()) {
            self.premises.swap_remove(position);
        }
    }

    /// Whether the calling thread may go on after a failed check.
    pub(super) fn go_on(&self) -> Outcome {
        let in_premise = self.premises.contains(&thread::current().id());
        if in_premise || self.failed >= MOST_FAILURES { Err(Stop::Failed) } else { Ok(()) }
    }
}
