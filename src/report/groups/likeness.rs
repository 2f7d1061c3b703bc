//! How a case fails, without what differs between the cases of one bug.

use crate::model::{Harm, Kind};
use crate::report::driver_words;
use crate::report::record::Record;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness<'a> {
    kind: Kind,
    /// The test has made an invalid call.
    is_misuse: bool,
    call: Option<&'a str>,
    code: Option<i32>,
    expected: Option<i32>,
    /// The driver's own.
    words: Option<String>,
    /// They are a sanitizer's, and so name the faulty line itself.
    pub is_conclusive: bool,
}

impl<'a> Likeness<'a> {
    pub fn has_words(&self) -> bool {
        self.words.as_ref().is_some_and(|words| !words.is_empty())
    }

    /// Whether the same bug could well look otherwise in the next case, as a miscompile gives garbage or a crash.
    pub fn is_vague(&self) -> bool {
        !self.is_misuse && !self.has_words()
    }

    pub fn of(record: &'a Record) -> Self {
        let bare = Self {
            kind: Kind::Crash,
            is_misuse: false,
            call: None,
            code: None,
            expected: None,
            words: None,
            is_conclusive: false,
        };
        if let Some(summary) = driver_words::sanitizer_summary(&record.output) {
            return Self { words: Some(summary.to_owned()), is_conclusive: true, ..bare };
        }
        let (kind, symptom) = (record.leading_kind(), record.leading_symptom());
        let words = match kind {
            Kind::Crash => driver_words::last_words(&record.output),
            _ => symptom.and_then(|symptom| symptom.error.as_deref()),
        };
        Self {
            // A store through a wrong index lands inside or outside its buffer by chance.
            kind: if kind == Kind::OutOfBounds { Kind::WrongValue } else { kind },
            is_misuse: record.harm == Some(Harm::ErrorCode),
            call: symptom.and_then(|symptom| symptom.call.as_deref()),
            code: symptom.and_then(|symptom| symptom.code),
            expected: symptom.and_then(|symptom| symptom.expected.first().copied()),
            words: words.map(driver_words::steady),
            ..bare
        }
    }
}
