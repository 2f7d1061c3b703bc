//! The objects of the model, and how to find those that the application holds.

use super::Model;
use super::memory::{Memory, Span};
use super::work::Work;
use crate::sequence::kernels::{Function, Options};
use crate::sequence::step::{Argument, Name, Place};

pub struct Object {
    /// The application's own. The driver's count may be higher, and is never compared.
    pub references: usize,
    pub kind: Kind,
}

pub enum Kind {
    Queue(Queue),
    Memory(Memory),
    Mapping(Mapping),
    Sampler,
    /// With the number of its command.
    Event(usize),
    Program(Program),
    Kernel(Kernel),
    CommandBuffer(CommandBuffer),
}

pub struct Queue {
    pub properties: u64,
    pub on_last_device: bool,
}

pub struct Mapping {
    pub at: Place,
    pub flags: u64,
    pub span: Span,
    pub command: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Source,
    Object,
    Library,
    Executable,
}

#[derive(Clone, Copy)]
pub struct Program {
    pub stage: Stage,
    pub options: Options,
    pub has_source: bool,
    /// The driver may hold one of them for longer than the application does.
    pub had_kernels: bool,
    /// The store of its program-scope variable.
    pub variable: usize,
}

#[derive(Clone)]
pub struct Kernel {
    pub program: Name,
    pub function: Function,
    pub arguments: Vec<Option<Argument>>,
}

pub struct CommandBuffer {
    pub queue: Name,
    pub work: Work,
    pub latest_replay: Option<usize>,
}

macro_rules! held_as {
    ($($method:ident: $kind:ident),*) => {$(
        pub fn $method(&self, name: Name) -> Option<&$kind> {
            if let Kind::$kind(object) = self.held(name)? { Some(object) } else { None }
        }
    )*};
}

impl Model {
    held_as!(queue: Queue, memory: Memory, mapping: Mapping, program: Program, kernel: Kernel);
    held_as!(command_buffer: CommandBuffer);

    pub(super) fn add(&mut self, name: Name, kind: Kind) {
        self.objects.insert(name, Object { references: 1, kind });
    }

    pub fn references(&self, name: Name) -> usize {
        self.objects.get(&name).map_or(0, |object| object.references)
    }

    /// Whether it is held or not. Panics for a name that no accepted step has given.
    pub fn kind(&self, name: Name) -> &Kind {
        &self.objects[&name].kind
    }

    pub fn held(&self, name: Name) -> Option<&Kind> {
        self.objects.get(&name).filter(|object| object.references > 0).map(|object| &object.kind)
    }

    /// Of the objects that are held, the oldest first.
    pub fn names(&self, is_wanted: impl Fn(&Kind) -> bool) -> impl DoubleEndedIterator<Item = Name> {
        self.objects.iter().filter(move |(_, it)| it.references > 0 && is_wanted(&it.kind)).map(|(&name, _)| name)
    }

    pub(super) fn mappings(&self) -> impl Iterator<Item = &Mapping> {
        self.objects.values().filter(|object| object.references > 0).filter_map(|object| match &object.kind {
            Kind::Mapping(mapping) => Some(mapping),
            _ => None,
        })
    }

    pub(super) fn event(&self, name: Name) -> Option<usize> {
        if let Kind::Event(command) = self.held(name)? { Some(*command) } else { None }
    }

    pub(super) fn event_of(&self, command: usize) -> Option<Name> {
        self.names(|kind| matches!(kind, Kind::Event(its) if *its == command)).next()
    }

    pub(super) fn commands_of(&self, events: &[Name]) -> Option<Vec<usize>> {
        events.iter().map(|&event| self.event(event)).collect()
    }

    pub fn is_user_event(&self, name: Name) -> bool {
        self.event(name).is_some_and(|command| self.order.queue_of(command).is_none())
    }

    /// The user events that have no status yet.
    pub fn unset_events(&self) -> Vec<Name> {
        self.names(|kind| matches!(kind, Kind::Event(command) if self.order.is_unset(*command))).collect()
    }

    /// The queue to flush before another queue may wait for this event.
    pub fn unflushed_queue(&self, event: Name) -> Option<Name> {
        self.order.unflushed_queue(self.event(event)?)
    }
}
