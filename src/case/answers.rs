//! Checks of what the API gives back: the answers to queries, and bytes.

use super::Test;
use crate::api::Info;
use crate::model::Outcome;
use crate::{Constant, Data, Param, Type};
use bytemuck::Pod;
use std::ffi::c_void;

impl Test<'_> {
    /// Checks the size and the value of an answer, which is a number or an array of them.
    pub fn expect_info<T: Pod>(&self, info: Info, name @ Constant(_, title): Constant<u32>, expected: T) -> Outcome {
        let word = if align_of::<T>() == 8 { Type::Ulong } else { Type::Int };
        let expected: Vec<u64> = word.decode(bytemuck::bytes_of(&expected)).collect();
        let answer = info.get::<u8>(name)?;
        self.premise(|| self.expect_eq(&format!("the size of {title}"), answer.size(), size_of::<T>()))?;
        self.check(&answer).title(title).each_as(word, |index| expected[index])
    }

    /// Checks an answer that is a string, with its NUL.
    pub fn expect_info_text(&self, info: Info, name @ Constant(_, title): Constant<u32>, expected: &str) -> Outcome {
        let answer = info.get::<u8>(name)?;
        self.expect_eq(title, &*String::from_utf8_lossy(&answer), &format!("{expected}\0"))
    }

    /// Checks an answer that is an object or an address.
    pub fn expect_info_address(
        &self,
        info: Info,
        name @ Constant(_, title): Constant<u32>,
        expected: impl Param<*mut c_void>,
    ) -> Outcome {
        self.expect_address(title, &info.get(name)?, expected)
    }

    /// Compares host memory with the bytes that it should hold.
    pub fn expect_bytes(&self, title: impl Into<String>, got: &Data<u8>, expected: &[u8]) -> Outcome {
        assert_eq!(got.size(), expected.len(), "the expected bytes cover the data");
        self.check(got).title(title).each(|index| expected[index])
    }
}
