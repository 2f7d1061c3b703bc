//! What the specification says of each step: whether it is valid and free of races, and what the host may then see.
//!
//! A command takes effect here when it is enqueued. That is right because it is accepted only if it is ordered after
//! each earlier command that it conflicts with. A step that is not accepted changes nothing.

mod answers;
mod closing;
mod commands;
mod creation;
mod memory;
mod misuse;
mod objects;
mod order;
mod work;

pub use answers::{Answer, Subject, Value};
pub use memory::{Memory, Shape};
pub use objects::{Kind, Stage};
pub use order::Progress;
pub use work::written_to_map;

use super::kernels::{Options, Parameter};
use super::step::{Argument, BUFFER_PROGRAM, FIRST_FREE_NAME, FIRST_QUEUE, Home, IMAGE_PROGRAM, Name, Step};
use memory::Bytes;
use objects::{Object, Program, Queue};
use opencl_sys::*;
use order::Order;
use std::collections::BTreeMap;

/// The least `CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE` of any profile.
const LARGEST_CONSTANT_BUFFER: usize = 1024;

pub struct Model {
    home: Home,
    /// Those that have been released stay, with no references.
    objects: BTreeMap<Name, Object>,
    /// The contents of each allocation, which several memory objects may share.
    stores: Vec<Bytes>,
    order: Order,
    readings: Vec<Reading>,
}

/// What a read or a map shows the host, once its command has completed.
pub struct Reading {
    command: usize,
    pub name: Name,
    /// Tightly packed.
    pub bytes: Bytes,
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl Model {
    pub fn new(home: Home) -> Self {
        let mut model =
            Self { home, objects: BTreeMap::new(), stores: Vec::new(), order: Order::default(), readings: Vec::new() };
        model.add(FIRST_QUEUE, Kind::Queue(Queue { properties: 0, on_last_device: false }));
        for name in [BUFFER_PROGRAM, IMAGE_PROGRAM] {
            let program = model.new_program(Stage::Executable, Options::default(), false);
            model.add(name, Kind::Program(program));
        }
        model
    }

    /// Takes the step if it is valid, and tells whether it was.
    pub fn accepts(&mut self, step: &Step) -> bool {
        self.take(step).is_some()
    }

    /// The reads and maps that have become visible since this was last asked.
    pub fn take_readings(&mut self) -> Vec<Reading> {
        self.readings.extract_if(.., |reading| self.order.is_visible(reading.command)).collect()
    }

    /// A user event has failed, after which the driver may refuse any call and memory may hold anything.
    pub fn is_spoilt(&self) -> bool {
        self.order.has_failure()
    }

    fn take(&mut self, step: &Step) -> Option<()> {
        let is_allowed_when_spoilt =
            matches!(step, Step::Enqueue(_) | Step::Flush(_) | Step::SetStatus { .. } | Step::Watch(_));
        require(is_allowed_when_spoilt || !self.is_spoilt())?;
        match *step {
            Step::Create(name, ref creation) => self.create(name, creation),
            Step::Enqueue(ref command) => self.enqueue(command),
            Step::Flush(queue) => self.queue(queue).map(drop).map(|()| self.order.flush(queue)),
            Step::Finish(queue) => self.queue(queue).map(drop).and_then(|()| self.order.finish(queue)),
            Step::Wait(ref events) => self.order.wait(&self.commands_of(events).filter(|it| !it.is_empty())?),
            Step::SetStatus { event, fails } => self.set_status(event, fails),
            Step::Watch(event) => self.progress(event).map(drop),
            Step::SetArgument { kernel, index, value } => self.set_argument(kernel, index, value),
            Step::Build { program, options, only_compiles } => self.build(program, options, only_compiles),
            Step::Retain(name) => self.retain(name),
            Step::Release(name) => self.release(name),
            Step::SetCallback { object, .. } => {
                require(self.event(object).is_some() || self.memory(object).is_some_and(|it| it.shape != Shape::Svm))
            }
            Step::Query { object, name, index } => self.answer(object, name, index).map(drop),
            Step::Misuse { misuse, object } => self.can_misuse(misuse, object),
        }
    }

    /// How far an event must have got, if anything is to be said.
    pub fn progress(&self, event: Name) -> Option<Progress> {
        self.order.progress(self.event(event)?)
    }

    fn set_status(&mut self, event: Name, fails: bool) -> Option<()> {
        // Afterwards only its event can tell what became of a command, and a map could not be undone.
        let can_be_followed = || self.order.unfinished().all(|command| self.event_of(command).is_some());
        require(!fails || self.home != Home::WorkersContext && can_be_followed() && self.mappings().next().is_none())?;
        self.order.set_status(self.event(event)?, fails)
    }

    fn set_argument(&mut self, kernel: Name, index: usize, value: Argument) -> Option<()> {
        let fits = match (self.kernel(kernel)?.function.parameters().get(index)?, value) {
            (parameter, Argument::Memory { memory, offset }) => {
                let Memory { shape, flags, size, .. } = *self.memory(memory)?;
                let (is_readable, is_writable) = (flags & CL_MEM_WRITE_ONLY == 0, flags & CL_MEM_READ_ONLY == 0);
                (offset == 0 || shape == Shape::Svm && offset < size)
                    && match (parameter, shape) {
                        (Parameter::Output, Shape::Buffer | Shape::Svm) => is_writable,
                        (Parameter::Input, Shape::Buffer | Shape::Svm) => is_readable,
                        (Parameter::Constant, Shape::Buffer) => is_readable && size <= LARGEST_CONSTANT_BUFFER,
                        (Parameter::Image, Shape::Image(layout)) => is_readable && layout.kind == CL_MEM_OBJECT_IMAGE2D,
                        _ => false,
                    }
            }
            (Parameter::Sampler, Argument::Sampler(sampler)) => matches!(self.held(sampler)?, Kind::Sampler),
            (Parameter::Input, Argument::Null)
            | (Parameter::Amount, Argument::Amount(_))
            | (Parameter::Local, Argument::Local) => true,
            _ => false,
        };
        require(fits)?;
        let Kind::Kernel(kernel) = &mut self.objects.get_mut(&kernel)?.kind else { return None };
        kernel.arguments[index] = Some(value);
        Some(())
    }

    fn build(&mut self, name: Name, options: Options, only_compiles: bool) -> Option<()> {
        let is_its_kernel = |kind: &Kind| matches!(kind, Kind::Kernel(kernel) if kernel.program == name);
        let is_in_use = self.names(is_its_kernel).next().is_some()
            || self.names(|kind| matches!(kind, Kind::CommandBuffer(_))).next().is_some()
            || self.order.unfinished().next().is_some();
        require(self.program(name)?.has_source && !is_in_use)?;
        let stage = if only_compiles { Stage::Object } else { Stage::Executable };
        let had_kernels = self.program(name)?.had_kernels;
        self.objects.get_mut(&name)?.kind =
            Kind::Program(Program { had_kernels, ..self.new_program(stage, options, true) });
        Some(())
    }

    fn retain(&mut self, name: Name) -> Option<()> {
        let is_counted = match self.held(name)? {
            Kind::Memory(memory) => memory.shape != Shape::Svm,
            Kind::Mapping(_) => false,
            _ => name >= FIRST_FREE_NAME,
        };
        self.objects.get_mut(&name).filter(|_| is_counted).map(|object| object.references += 1)
    }

    fn release(&mut self, name: Name) -> Option<()> {
        let is_last = self.references(name) == 1;
        let is_free = match self.held(name)? {
            Kind::Mapping(_) => false,
            // Nothing says that the release does not wait for the queue.
            Kind::Queue(_) if self.order.is_queue_held(name) => false,
            _ if !is_last => true,
            Kind::Queue(_) => self.order.is_covered(name, |command| self.event_of(command).is_some()),
            &Kind::Event(command) => match self.order.queue_of(command) {
                Some(queue) => self.queue(queue).is_some() || self.order.has_finished(command),
                None => self.order.has_finished(command),
            },
            Kind::Memory(memory) if memory.shape == Shape::Svm => {
                self.order.is_store_idle(memory.store) && !self.is_pinned(name)
            }
            Kind::Memory(_) | Kind::Sampler => !self.is_pinned(name),
            _ => true,
        };
        require(is_free && name >= FIRST_FREE_NAME)?;
        if is_last && self.queue(name).is_some() {
            self.order.flush(name);
        }
        self.objects.get_mut(&name).map(|object| object.references -= 1)
    }

    /// Whether it is mapped, or in a command buffer, which need not keep it alive.
    fn is_pinned(&self, name: Name) -> bool {
        let pins = |kind: &Kind| match kind {
            Kind::Mapping(mapping) => mapping.at.memory == name,
            Kind::CommandBuffer(recorded) => recorded.work.objects.contains(&name),
            _ => false,
        };
        self.names(pins).next().is_some()
    }
}
