//! The kernel `mix_in` and a buffer whose values the host keeps track of, for any context and queue.

use cl_utest::api::{Command, buffer_holding, create_kernel, program_with_source};
use cl_utest::bytemuck::cast_slice;
use cl_utest::{Args, Handle, Object, Outcome, Result, Source, Stop, Test};

pub const ITEMS: usize = 64;
pub const BYTES: usize = ITEMS * size_of::<u32>();

/// What `mix_in` does.
pub fn mixed(value: u32, amount: u32) -> u32 {
    value.wrapping_mul(31).wrapping_add(amount)
}

/// A reference to the program of a kernel file, built in the shared context.
pub fn shared_program(t: &Test, file: &str) -> Result<Handle> {
    t.program(Source::file(file, ""))?.handle().retain()
}

/// A new `mix_in` in the shared context.
pub fn shared_kernel(t: &Test) -> Result<Handle> {
    create_kernel(&shared_program(t, "threads")?, "mix_in")
}

/// The program of a kernel file, not yet built.
pub fn source_program(t: &Test, context: &Handle, file: &str) -> Result<Handle> {
    if !t.device().has_compiler {
        return Err(Stop::skip("the device has no compiler"));
    }
    program_with_source(context, &[&t.kernel_text(file)?], &[])
}

pub fn set_args(kernel: &Handle, arguments: impl Args) -> Outcome {
    (0..).zip(arguments.list()).try_for_each(|(index, argument)| argument.set(kernel, index))
}

/// Reads the start of a buffer and compares it.
pub fn expect_values(t: &Test, title: &str, read: Command, buffer: &Handle, expected: &[u32]) -> Outcome {
    t.expect_bytes(title, &read.read(buffer, 0, size_of_val(expected))?, cast_slice(expected))
}

pub struct Values {
    pub buffer: Handle,
    /// What the buffer holds once the commands so far have run.
    pub expected: Vec<u32>,
}

impl Values {
    pub fn new(t: &Test, context: &Handle) -> Result<Self> {
        Self::holding(context, t.random(ITEMS))
    }

    pub fn holding(context: &Handle, expected: Vec<u32>) -> Result<Self> {
        Ok(Self { buffer: buffer_holding(context, 0, cast_slice(&expected))?, expected })
    }

    /// One for each of `count` threads, in the shared context.
    pub fn several(t: &Test, count: usize) -> Result<Vec<Self>> {
        (0..count).map(|_| Self::new(t, t.context())).collect()
    }

    /// Launches `mix_in`.
    pub fn mix(&mut self, command: Command, kernel: &Handle, amount: u32) -> Outcome {
        set_args(kernel, (&self.buffer, amount))?;
        self.note_mix(amount);
        command.launch(kernel, self.expected.len())
    }

    /// For a launch that the test makes itself.
    pub fn note_mix(&mut self, amount: u32) {
        self.expected.iter_mut().for_each(|value| *value = mixed(*value, amount));
    }

    pub fn expect(&self, t: &Test, title: &str, read: Command) -> Outcome {
        expect_values(t, title, read, &self.buffer, &self.expected)
    }
}
