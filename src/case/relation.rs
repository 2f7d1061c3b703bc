//! Checks of values that differ from run to run, such as addresses and times. A reproducer repeats
//! the relation, not the values.

use super::Test;
use crate::cl::checks::Label;
use crate::cl::{At, Data, Handle, Param};
use crate::model::trace::{Action, Expectation};
use crate::model::{Id, Outcome, Scalar, Stop};
use std::ffi::c_void;

impl Test<'_> {
    /// Checks that the answer to a query is this object or address, or [`NULL`](crate::NULL).
    pub fn expect_address(&self, what: &str, answer: &Data<u8>, expected: impl Param<*mut c_void>) -> Outcome {
        let expectation = Expectation::Answer { answer: answer.id, expected: expected.recorded() };
        let expected = expected.raw(&Default::default()).addr();
        let got = bytemuck::try_pod_read_unaligned::<usize>(answer.peek())
            .map_err(|_| Stop::fail(format!("{what}: {} bytes in place of a pointer", answer.size())))?;
        let message = format!("{what}: expected {}, got {}", describe(expected, "another"), describe(got, "a wrong"));
        self.relation(what, got == expected, answer.id, expectation, message)
    }

    /// Checks that a map returned this address.
    pub fn expect_mapped_at(&self, pointer: &Handle, expected: At) -> Outcome {
        let expectation = Expectation::PointsAt { pointer: pointer.id, expected: expected.argument() };
        let message = "the mapped pointer is not at its place in the host memory".to_owned();
        self.relation("the mapped address", pointer.raw() == expected.address(), pointer.id, expectation, message)
    }

    /// Checks that a pointer from the driver is a multiple of `alignment`.
    pub fn expect_aligned(&self, pointer: &Handle, alignment: usize) -> Outcome {
        let holds = pointer.raw().addr().is_multiple_of(alignment);
        let message = format!("the pointer is not aligned to {alignment} bytes");
        self.relation(
            "the alignment",
            holds,
            pointer.id,
            Expectation::Aligned { pointer: pointer.id, alignment },
            message,
        )
    }

    /// Checks that one element of some data is no greater than another.
    pub fn expect_at_most<T: Scalar>(&self, what: &str, low: (&Data<T>, usize), high: (&Data<T>, usize)) -> Outcome {
        let [low_value, high_value] = [low, high].map(|(data, index)| data.peek()[index]);
        let [low, high] = [low, high].map(|(data, index)| (data.id, index));
        let message = format!("{what}: {low_value:?} is greater than {high_value:?}");
        self.relation(
            what,
            low_value <= high_value,
            low.0,
            Expectation::AtMost { element: T::TYPE, low, high },
            message,
        )
    }

    fn relation(&self, what: &str, holds: bool, subject: Id, expectation: Expectation, message: String) -> Outcome {
        self.rule(Label::Title(what), holds, || (Action::Mismatch(Some(subject), vec![expectation]), message))
    }
}

/// Addresses differ between runs, and messages should not.
fn describe(address: usize, article: &str) -> String {
    if address == 0 { "NULL".into() } else { format!("{article} address") }
}
