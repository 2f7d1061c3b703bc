//! Safe wrappers of the API calls that the memory, image and runtime families test.

mod command;
mod gate;
mod info;
mod objects;
mod rect;
mod tables;

pub use command::{Command, Mapping, Texels, finish, on, wait};
pub use gate::Gate;
pub use info::{Info, SIZE_T, expect_text, expect_value, value_of};
pub use objects::{buffer, buffer_holding, context, mem_flags, sub_buffer};
pub use rect::Rect;
pub use tables::{Misuse, Row, pairs};

use cl_utest::{Data, Outcome, Test};

/// Compares host memory with the bytes that it should hold.
pub fn expect_bytes(t: &Test, title: impl Into<String>, got: &Data<u8>, expected: &[u8]) -> Outcome {
    assert_eq!(got.size(), expected.len(), "the expected bytes cover the data");
    t.check(got).title(title).each(|index| expected[index])
}
