//! Checks of values that differ from run to run, such as addresses and times. A reproducer repeats
//! the relation, not the values.

use super::{Outcome, Scalar, Stop, Test};
use crate::cl::checks::Label;
use crate::cl::trace::Step;
use crate::{At, Data, Handle, Param};
use std::ffi::c_void;

impl Test<'_> {
    /// Checks that the answer to a query is this object or address, or [`NULL`](crate::NULL).
    pub fn expect_address(&self, what: &str, answer: &Data<u8>, expected: impl Param<*mut c_void>) -> Outcome {
        let (name, spelling) = (answer.name, expected.c_text());
        let expected = expected.raw(&Default::default()).addr();
        let got = bytemuck::try_pod_read_unaligned::<usize>(answer.peek())
            .map_err(|_| Stop::fail(format!("{what}: {} bytes in place of a pointer", answer.size())))?;
        let message = format!("{what}: expected {}, got {}", describe(expected, "another"), describe(got, "a wrong"));
        self.relation(what, got == expected, name, format!("*(void **){name} == (void *){spelling}"), message)
    }

    /// Checks that a map returned this address.
    pub fn expect_mapped_at(&self, pointer: &Handle, expected: At) -> Outcome {
        let spelling = Param::<*mut c_void>::c_text(&expected);
        let expected: *mut c_void = expected.raw(&Default::default());
        let message = "the mapped pointer is not at its place in the host memory".to_owned();
        self.relation(
            "the mapped address",
            pointer.raw() == expected,
            pointer,
            format!("{pointer} == {spelling}"),
            message,
        )
    }

    /// Checks that a pointer from the driver is a multiple of `alignment`.
    pub fn expect_aligned(&self, pointer: &Handle, alignment: usize) -> Outcome {
        let holds = pointer.raw().addr().is_multiple_of(alignment);
        let message = format!("the pointer is not aligned to {alignment} bytes");
        self.relation("the alignment", holds, pointer, format!("(size_t){pointer} % {alignment} == 0"), message)
    }

    /// Checks that one element of some data is no greater than another.
    pub fn expect_at_most<T: Scalar>(&self, what: &str, low: (&Data<T>, usize), high: (&Data<T>, usize)) -> Outcome {
        let [(low_value, low_text), (high_value, high_text)] = [low, high]
            .map(|(data, index)| (data.peek()[index], format!("((cl_{} *){})[{index}]", T::TYPE, data.name)));
        let message = format!("{what}: {low_value:?} is greater than {high_value:?}");
        self.relation(what, low_value <= high_value, low.0.name, format!("{low_text} <= {high_text}"), message)
    }

    fn relation(&self, what: &str, holds: bool, subject: impl ToString, condition: String, message: String) -> Outcome {
        let step = || Step::Mismatch { name: subject.to_string(), statements: vec![format!("REQUIRE({condition})")] };
        self.rule(Label::Title(what), holds, || (step(), message))
    }
}

/// Addresses differ between runs, and messages should not.
fn describe(address: usize, article: &str) -> String {
    if address == 0 { "NULL".into() } else { format!("{article} address") }
}
