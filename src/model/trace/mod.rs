//! What a case did, as data: its calls, its work on host memory and its checks.

mod call;
mod hint;
mod script;
pub mod sources;

pub use call::{Argument, Call, Element, HostFunction};
pub use hint::{Hint, Separable};
pub use script::{Script, Statement};

use super::{Id, Type, Want};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// One line of a trace. Calls stand in the order in which they began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The host thread: 0 for the one that the case started on, and then in the order of their first steps.
    pub thread: usize,
    pub action: Action,
}

/// The steps in a trace's file. A crash can tear the last line, which is then left out.
pub fn parse(lines: &[u8]) -> Vec<Step> {
    serde_json::Deserializer::from_slice(lines).into_iter().map_while(Result::ok).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Allocate(HostData),
    Call(Call),
    /// The release of an object that was dropped, which is no step of the test.
    Release(Call),
    Host(HostAction),
    Hint(Hint),
    /// The test has taken this object's name, as for an [`Argument::Verbatim`].
    Spelled(Id),
    /// The thread's latest call or release returned an error.
    Refused,
    /// The thread's latest call had to return one of these.
    ExpectStatus(Vec<i32>),
    /// The host has read this.
    Observed(Contents),
    /// Every later expectation rests on this.
    Given(Contents),
    /// A check passed, of this memory if of any.
    Passed(Option<Id>),
    /// A check failed, of this memory if of any, since these do not hold.
    Mismatch(Option<Id>, Vec<Expectation>),
    /// A check of values derived from the observations failed.
    RuleBroken,
    /// The steps before this one show the failure at this position among the case's failures.
    Failed(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostData {
    pub id: Id,
    /// What its elements consist of, as far as their Rust type tells.
    pub element: Type,
    /// In bytes.
    pub size: usize,
    /// The first bytes. The others are zero.
    pub bytes: Vec<u8>,
    /// The page after its last byte can be neither read nor written.
    pub at_page_end: bool,
}

impl HostData {
    pub fn all_bytes(&self) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        bytes.resize(self.size, 0);
        bytes
    }
}

/// What some memory holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub memory: Id,
    pub bytes: Vec<u8>,
}

/// What the host does between calls. Offsets and sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HostAction {
    /// Copies all of `from`.
    Copy {
        to: Id,
        offset: usize,
        from: Id,
    },
    Fill {
        memory: Id,
        offset: usize,
        size: usize,
        byte: u8,
    },
    /// Stores an object or an address.
    Store {
        memory: Id,
        offset: usize,
        address: Argument,
    },
    /// Takes an object from a list that the driver has written.
    Take {
        object: Id,
        list: Id,
        index: usize,
    },
    /// Waits for the first call of the callback that has this record.
    AwaitCallback(Id),
    Sleep(Duration),
    /// Standard output is captured from here on.
    StartCapture,
    EndCapture,
    /// The device, the context and the queue are those of a sub-device from here on.
    UseSubDevice,
}

/// What a right driver would have given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expectation {
    Element {
        memory: Id,
        element: Type,
        index: usize,
        want: Want<u64>,
        /// The element still held the poison, which `want` alone may allow.
        was_unwritten: bool,
    },
    Null(Id),
    NotNull(Id),
    /// The answer to a query is this object or address.
    Answer {
        answer: Id,
        expected: Argument,
    },
    PointsAt {
        pointer: Id,
        expected: Argument,
    },
    Aligned {
        pointer: Id,
        alignment: usize,
    },
    /// Each side is some memory and the index of an element in it.
    AtMost {
        element: Type,
        low: (Id, usize),
        high: (Id, usize),
    },
    /// The captured output is one of these texts, or has the characters of one.
    Printed {
        choices: Vec<String>,
        in_any_order: bool,
    },
}

impl HostAction {
    pub fn ids(&self) -> Vec<Id> {
        match *self {
            Self::Copy { to, from, .. } => vec![to, from],
            Self::Store { memory, ref address, .. } => [vec![memory], address.ids()].concat(),
            Self::Take { object, list, .. } => vec![object, list],
            Self::Fill { memory, .. } | Self::AwaitCallback(memory) => vec![memory],
            Self::Sleep(_) | Self::StartCapture | Self::EndCapture | Self::UseSubDevice => Vec::new(),
        }
    }
}

impl Expectation {
    pub fn ids(&self) -> Vec<Id> {
        match self {
            Self::Element { memory: id, .. }
            | Self::Null(id)
            | Self::NotNull(id)
            | Self::Aligned { pointer: id, .. } => {
                vec![*id]
            }
            Self::Answer { answer: id, expected } | Self::PointsAt { pointer: id, expected } => {
                [vec![*id], expected.ids()].concat()
            }
            Self::AtMost { low, high, .. } => vec![low.0, high.0],
            Self::Printed { .. } => Vec::new(),
        }
    }
}
