//! Queries that extensions add, and checks of their answers.

use cl_utest::api::Info;
use cl_utest::bytemuck::Pod;
use cl_utest::sys::{CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_EVENT_COMMAND_TYPE};
use cl_utest::{Constant, Data, Handle, IntoWant, Outcome, Result, Test, Type, constant};

pub fn device_answer<T: Pod>(t: &Test, name: Constant<u32>) -> Result<Data<T>> {
    Info::Device(t.device()).get(name)
}

pub fn platform_answer<T: Pod>(t: &Test, name: Constant<u32>) -> Result<Data<T>> {
    Info::Platform(&t.device().platform).get(name)
}

/// Checks the size and the value of an answer that is one number.
pub fn expect_number(t: &Test, title: &str, answer: &Data<u8>, element: Type, want: impl IntoWant<u64>) -> Outcome {
    t.premise(|| t.expect_eq(&format!("the size of {title}"), answer.size(), element.size()))?;
    let want = want.into_want();
    t.check(answer).title(title).each_as(element, |_| want.clone())
}

pub fn expect_command_type(t: &Test, event: &Handle, expected: u32) -> Outcome {
    t.expect_info(Info::Event(event), constant!(CL_EVENT_COMMAND_TYPE), expected)
}

/// `CL_DEVICE_MAX_MEM_ALLOC_SIZE`, as far as the host can count.
pub fn max_alloc_size(t: &Test) -> Result<usize> {
    Ok(t.device().info::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?.try_into().unwrap_or(usize::MAX))
}
