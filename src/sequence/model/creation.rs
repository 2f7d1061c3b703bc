//! New objects.

use super::memory::{HOST_ACCESS, KERNEL_ACCESS, Memory, Shape};
use super::objects::{CommandBuffer, Kernel, Kind, Program, Queue, Stage};
use super::order::Order;
use super::work::Work;
use super::{Model, require};
use crate::sequence::kernels::{FIRST_COUNT, Function, Options};
use crate::sequence::step::{Argument, Creation, IMAGE_PROGRAM, Name, Operation, bytes_of};
use opencl_sys::*;

impl Model {
    pub(super) fn create(&mut self, name: Name, creation: &Creation) -> Option<()> {
        let kind = match *creation {
            Creation::Queue { properties, on_last_device } => Kind::Queue(Queue { properties, on_last_device }),
            Creation::Buffer { size, flags } => self.allocate(name, Shape::Buffer, size, flags),
            Creation::Svm { size, .. } => self.allocate(name, Shape::Svm, size, 0),
            Creation::SubBuffer { parent, origin, size, flags } => {
                self.window(parent, Shape::Buffer, origin, size, flags)?
            }
            Creation::Image { layout, flags, buffer } => {
                let size = layout.extent.iter().product::<usize>() * layout.element_size;
                match buffer {
                    Some(buffer) => self.window(buffer, Shape::Image(layout), 0, size, flags)?,
                    None => self.allocate(name, Shape::Image(layout), size, flags),
                }
            }
            Creation::Sampler => Kind::Sampler,
            Creation::UserEvent => {
                require(self.order.len() < Order::MOST_COMMANDS)?;
                Kind::Event(self.order.push_user_event())
            }
            Creation::Program => Kind::Program(self.new_program(Stage::Source, Options::default(), true)),
            Creation::Linked { input, is_library } => {
                let input = *self.program(input).filter(|it| matches!(it.stage, Stage::Object | Stage::Library))?;
                let stage = if is_library { Stage::Library } else { Stage::Executable };
                Kind::Program(self.new_program(stage, input.options, false))
            }
            Creation::Reloaded { program } => {
                let original = *self.program(program).filter(|it| it.stage == Stage::Executable)?;
                Kind::Program(self.new_program(Stage::Executable, original.options, false))
            }
            Creation::Kernel { program, function } => self.new_kernel(program, function)?,
            Creation::Clone { kernel } => {
                let original = self.kernel(kernel)?;
                require(original.arguments.iter().flatten().all(|&argument| self.is_alive(argument)))?;
                Kind::Kernel(original.clone())
            }
            Creation::CommandBuffer { queue, ref operations } => self.record(queue, operations)?,
        };
        self.add(name, kind);
        Some(())
    }

    /// A kernel does not keep its arguments alive.
    pub fn is_alive(&self, argument: Argument) -> bool {
        match argument {
            Argument::Memory { memory: name, .. } | Argument::Sampler(name) => self.held(name).is_some(),
            Argument::Null | Argument::Amount(_) | Argument::Local => true,
        }
    }

    /// The name is the seed of the host memory that it is created from.
    fn allocate(&mut self, name: Name, shape: Shape, size: usize, flags: u64) -> Kind {
        let is_defined = flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) != 0;
        let store = self.new_store(bytes_of(name, size).into_iter().map(|byte| is_defined.then_some(byte)).collect());
        Kind::Memory(Memory { shape, store, origin: 0, size, flags, parent: None })
    }

    /// An object within a buffer. It inherits each group of flags that it does not give.
    fn window(&self, parent: Name, shape: Shape, origin: usize, size: usize, own_flags: u64) -> Option<Kind> {
        let whole = self.memory(parent).filter(|it| it.shape == Shape::Buffer && it.parent.is_none())?;
        // An image needs its host memory to be aligned more strictly than a buffer does.
        require(origin + size <= whole.size && (shape == Shape::Buffer || whole.flags & CL_MEM_USE_HOST_PTR == 0))?;
        let mut flags = whole.flags;
        for group in [KERNEL_ACCESS, HOST_ACCESS].into_iter().filter(|group| own_flags & group != 0) {
            require(whole.flags & group & !CL_MEM_READ_WRITE == 0)?;
            flags = flags & !group | own_flags & group;
        }
        Some(Kind::Memory(Memory { shape, store: whole.store, origin, size, flags, parent: Some(parent) }))
    }

    pub(super) fn new_program(&mut self, stage: Stage, options: Options, has_source: bool) -> Program {
        Program { stage, options, has_source, had_kernels: false, variable: self.new_store(vec![Some(FIRST_COUNT)]) }
    }

    fn new_kernel(&mut self, name: Name, function: Function) -> Option<Kind> {
        self.program(name)?;
        let Kind::Program(program) = &mut self.objects.get_mut(&name)?.kind else { return None };
        require(program.stage == Stage::Executable && (function == Function::Sample) == (name == IMAGE_PROGRAM))?;
        require(function != Function::Count || program.options.has_variable)?;
        program.had_kernels = true;
        Some(Kind::Kernel(Kernel { program: name, function, arguments: vec![None; function.parameters().len()] }))
    }

    pub fn can_record(&self, operation: &Operation) -> bool {
        let is_svm = |&name: &Name| self.memory(name).is_some_and(|memory| memory.shape == Shape::Svm);
        matches!(operation, Operation::Copy { .. } | Operation::Fill { .. } | Operation::Launch { .. })
            && self.work(operation).is_some_and(|work| !work.objects.iter().any(is_svm))
    }

    fn record(&self, queue: Name, operations: &[Operation]) -> Option<Kind> {
        // Any other property is optional for command buffers.
        require(self.queue(queue)?.properties == 0 && !operations.is_empty())?;
        let mut work = Work::of_type(CL_COMMAND_COMMAND_BUFFER_KHR);
        for operation in operations {
            let Work { accesses, effects, objects, .. } =
                self.work(operation).filter(|_| self.can_record(operation))?;
            work.accesses.extend(accesses);
            work.effects.extend(effects);
            work.objects.extend(objects);
        }
        Some(Kind::CommandBuffer(CommandBuffer { queue, work, latest_replay: None }))
    }
}
