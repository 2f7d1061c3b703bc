//! The queries of command buffers and of their commands.

use cl_utest::bytemuck::{self, Pod};
use cl_utest::sys::CL_COMMAND_BUFFER_STATE_KHR;
use cl_utest::{Constant, Data, Handle, NULL, Outcome, Result, Test, call, constant, query};

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// `clGetCommandBufferInfoKHR`.
    Buffer(&'a Handle),
    /// `clGetMutableCommandInfoKHR`.
    Command(&'a Handle),
}

impl Subject<'_> {
    pub fn get<T: Pod>(self, name: Constant<u32>) -> Result<Data<T>> {
        // SAFETY: `query!` sizes the answer.
        unsafe {
            match self {
                Self::Buffer(commands) => query!(clGetCommandBufferInfoKHR(commands, name)),
                Self::Command(command) => query!(clGetMutableCommandInfoKHR(command, name)),
            }
        }
    }

    /// Asks with room for `size` bytes. More memory follows them, so that a faulty driver harms nothing.
    pub fn get_into(self, name: Constant<u32>, size: usize) -> Result<Data<u8>> {
        let mut answer = Data::<u8>::poisoned(size + 256);
        // SAFETY: the answer has more than `size` bytes.
        unsafe {
            match self {
                Self::Buffer(commands) => call!(clGetCommandBufferInfoKHR(commands, name, size, &mut answer, NULL)),
                Self::Command(command) => call!(clGetMutableCommandInfoKHR(command, name, size, &mut answer, NULL)),
            }
        }?;
        Ok(answer)
    }

    pub fn expect<T: Pod>(self, t: &Test, name @ Constant(_, title): Constant<u32>, expected: &[T]) -> Outcome {
        let (answer, expected) = (self.get::<u8>(name)?, bytemuck::cast_slice::<T, u8>(expected));
        t.premise(|| t.expect_eq(&format!("the size of {title}"), answer.size(), expected.len()))?;
        if expected.is_empty() { Ok(()) } else { t.expect_bytes(title, &answer, expected) }
    }

    pub fn expect_object(self, t: &Test, name @ Constant(_, title): Constant<u32>, expected: &Handle) -> Outcome {
        t.expect_address(title, &self.get(name)?, expected)
    }
}

pub fn expect_state(t: &Test, commands: &Handle, state: u32) -> Outcome {
    Subject::Buffer(commands).expect(t, constant!(CL_COMMAND_BUFFER_STATE_KHR), &[state])
}
