//! The answers to queries, where the specification leaves only one.

use super::Model;
use super::memory::{HOST_ACCESS, KERNEL_ACCESS, Memory, Shape};
use super::objects::{Kernel, Kind, Program, Stage};
use crate::sequence::kernels::{Options, Parameter};
use crate::sequence::step::{BUFFER_PROGRAM, FIRST_FREE_NAME, Name};
use crate::{Constant, constant};
use opencl_sys::*;

/// Which `clGet*Info` function is asked.
#[derive(Clone, Copy)]
pub enum Subject {
    Context,
    Queue,
    Memory,
    Image,
    Sampler,
    Event,
    Profiling,
    Program,
    Build,
    Kernel,
    Argument,
}

#[derive(Clone, Copy)]
pub enum Value {
    Uint(u32),
    Ulong(u64),
    Size(usize),
    /// Only the bits of the mask are compared.
    Bits {
        bits: u64,
        mask: u64,
    },
    Text(&'static str),
    Options(Options),
    Object(Option<Name>),
    Context,
    DeviceCount,
    Device {
        is_last: bool,
    },
    /// The four times of a command do not decrease.
    Ascending,
    /// The query succeeds.
    Any,
}

pub struct Answer {
    pub subject: Subject,
    pub name: Constant<u32>,
    /// That of a kernel's argument, and otherwise 0.
    pub index: usize,
    pub value: Value,
}

macro_rules! answers {
    ($subject:ident: $($name:ident => $value:expr),+ $(,)?) => {
        vec![$(Answer { subject: Subject::$subject, name: constant!($name), index: 0, value: $value }),+]
    };
}

impl Model {
    pub fn answer(&self, object: Name, name: u32, index: usize) -> Option<Answer> {
        self.answers(object).into_iter().find(|answer| (answer.name.0, answer.index) == (name, index))
    }

    /// All that can be asked about an object now.
    pub fn answers(&self, name: Name) -> Vec<Answer> {
        let mut answers = match self.held(name) {
            Some(Kind::Queue(queue)) => {
                let mut answers = answers!(Context: CL_CONTEXT_NUM_DEVICES => Value::DeviceCount);
                answers.extend(answers!(Queue:
                    CL_QUEUE_CONTEXT => Value::Context,
                    CL_QUEUE_DEVICE => Value::Device { is_last: queue.on_last_device },
                    CL_QUEUE_PROPERTIES => Value::Ulong(queue.properties),
                ));
                answers
            }
            Some(Kind::Memory(memory)) if memory.shape != Shape::Svm => self.of_memory(name, memory),
            Some(Kind::Sampler) => answers!(Sampler:
                CL_SAMPLER_CONTEXT => Value::Context,
                CL_SAMPLER_FILTER_MODE => Value::Uint(CL_FILTER_NEAREST),
            ),
            Some(&Kind::Event(command)) => self.of_event(command),
            Some(Kind::Program(program)) if name >= FIRST_FREE_NAME => of_program(program),
            Some(Kind::Kernel(kernel)) => of_kernel(kernel),
            _ => Vec::new(),
        };
        // The driver may have deleted an object that the application has released.
        answers.retain(|answer| !matches!(answer.value, Value::Object(Some(other)) if self.held(other).is_none()));
        answers
    }

    fn of_memory(&self, name: Name, memory: &Memory) -> Vec<Answer> {
        // A driver may or may not add the default, and the host pointer's flags of a parent.
        let own = if memory.parent.is_none() { u64::MAX } else { KERNEL_ACCESS | HOST_ACCESS };
        let mut answers = answers!(Memory:
            CL_MEM_CONTEXT => Value::Context,
            CL_MEM_FLAGS => Value::Bits { bits: memory.flags, mask: own & !CL_MEM_READ_WRITE },
            CL_MEM_ASSOCIATED_MEMOBJECT => Value::Object(memory.parent),
            CL_MEM_OFFSET => Value::Size(memory.origin),
        );
        if let Shape::Image(layout) = memory.shape {
            answers.extend(answers!(Memory: CL_MEM_TYPE => Value::Uint(layout.kind)));
            answers.extend(answers!(Image:
                CL_IMAGE_WIDTH => Value::Size(layout.extent[0]),
                CL_IMAGE_ELEMENT_SIZE => Value::Size(layout.element_size),
            ));
        } else {
            answers.extend(answers!(Memory:
                CL_MEM_TYPE => Value::Uint(CL_MEM_OBJECT_BUFFER),
                CL_MEM_SIZE => Value::Size(memory.size),
            ));
        }
        // Whether a relative's maps count is open, and so is when a count changes.
        let maps = Vec::from_iter(self.mappings().filter(|mapping| mapping.span.store == memory.store));
        if self.order.is_store_idle(memory.store) && maps.iter().all(|mapping| mapping.at.memory == name) {
            answers.extend(answers!(Memory: CL_MEM_MAP_COUNT => Value::Uint(maps.len() as u32)));
        }
        answers
    }

    fn of_event(&self, command: usize) -> Vec<Answer> {
        let queue = self.order.queue_of(command);
        let mut answers = answers!(Event:
            CL_EVENT_CONTEXT => Value::Context,
            CL_EVENT_COMMAND_QUEUE => Value::Object(queue),
            CL_EVENT_COMMAND_TYPE => Value::Uint(self.order.command_type(command)),
        );
        let properties = queue.and_then(|queue| self.queue(queue)).map_or(0, |queue| queue.properties);
        if properties & CL_QUEUE_PROFILING_ENABLE != 0 && self.order.has_finished(command) {
            answers.extend(answers!(Profiling: CL_PROFILING_COMMAND_END => Value::Ascending));
        }
        answers
    }
}

fn of_program(program: &Program) -> Vec<Answer> {
    let binary_type = match program.stage {
        Stage::Source => return answers!(Program: CL_PROGRAM_CONTEXT => Value::Context),
        Stage::Object => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        Stage::Library => CL_PROGRAM_BINARY_TYPE_LIBRARY,
        Stage::Executable => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    };
    let mut answers = answers!(Build:
        CL_PROGRAM_BUILD_STATUS => Value::Uint(CL_BUILD_SUCCESS as u32),
        CL_PROGRAM_BINARY_TYPE => Value::Uint(binary_type),
    );
    answers.extend(answers!(Program: CL_PROGRAM_BINARY_SIZES => Value::Any));
    if program.has_source {
        answers.extend(answers!(Build: CL_PROGRAM_BUILD_OPTIONS => Value::Options(program.options)));
    }
    if program.stage == Stage::Executable {
        let kernels = 2 + usize::from(program.options.has_variable);
        answers.extend(answers!(Program: CL_PROGRAM_NUM_KERNELS => Value::Size(kernels)));
    }
    answers
}

fn of_kernel(kernel: &Kernel) -> Vec<Answer> {
    let mut answers = answers!(Kernel:
        CL_KERNEL_CONTEXT => Value::Context,
        CL_KERNEL_PROGRAM => Value::Object(Some(kernel.program)),
        CL_KERNEL_FUNCTION_NAME => Value::Text(kernel.function.name()),
        CL_KERNEL_NUM_ARGS => Value::Uint(kernel.arguments.len() as u32),
    );
    // Only this program is built with `-cl-kernel-arg-info`.
    for (index, parameter) in
        kernel.function.parameters().iter().enumerate().filter(|_| kernel.program == BUFFER_PROGRAM)
    {
        let (space, qualifier) = match parameter {
            Parameter::Output => (CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_NONE),
            Parameter::Input => (CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_CONST),
            Parameter::Constant => (CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST),
            Parameter::Local => (CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE),
            _ => (CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE),
        };
        let of_argument = answers!(Argument:
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => Value::Uint(space),
            CL_KERNEL_ARG_TYPE_QUALIFIER => Value::Ulong(qualifier.into()),
        );
        answers.extend(of_argument.into_iter().map(|answer| Answer { index, ..answer }));
    }
    answers
}
