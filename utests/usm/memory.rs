//! Memory of any kind, with a host model of what it should hold.

use super::commands::memcpy;
use super::kind::{Kind, Request};
use crate::extension::command::Command;
use crate::support::tables::Row;
use cl_utest::api::{HostMemory, finish};
use cl_utest::sys::CL_TRUE;
use cl_utest::{At, Data, Handle, Outcome, Result, Test, call, untraced};

/// No multiple of an alignment, so that a rounded size shows.
pub const SIZE: usize = 1500;

/// A function that frees, given the context and the pointer. No command may use the memory after it.
pub type Free = Row<fn(Option<&Handle>, Option<At>) -> Outcome>;

// SAFETY: the driver judges the pointer, and reads and writes nothing through it.
pub const FREE: Free = Row("clMemFreeINTEL", |context, pointer| unsafe { call!(clMemFreeINTEL(context, pointer)) });
pub const BLOCKING_FREE: Free = Row("clMemBlockingFreeINTEL", |context, pointer| {
    // SAFETY: as for `FREE`.
    unsafe { call!(clMemBlockingFreeINTEL(context, pointer)) }
});

enum Owner {
    Driver(Handle),
    System(HostMemory),
}

/// Dropping it finishes its queue and frees it. So create it before the user events that its commands wait for.
pub struct Memory<'a> {
    owner: Owner,
    kind: Kind,
    /// Absent if there is nothing to free.
    context: Option<&'a Handle>,
    queue: &'a Handle,
    pub model: Vec<u8>,
}

impl<'a> Memory<'a> {
    /// [`SIZE`] random bytes, for commands in the case's queue.
    pub fn new(t: &Test<'a>, kind: Kind) -> Result<Self> {
        Self::for_queue(t, kind, t.queue())
    }

    pub fn for_queue(t: &Test<'a>, kind: Kind, queue: &'a Handle) -> Result<Self> {
        if kind != Kind::System {
            return Self::requested(t, &Request::new(t, kind, SIZE)?, queue);
        }
        let model = t.random(SIZE);
        Ok(Self { owner: Owner::System(HostMemory::new(&model)), kind, context: None, queue, model })
    }

    pub fn requested(t: &Test, request: &Request<'a>, queue: &'a Handle) -> Result<Self> {
        let &Request { kind, context, size, .. } = request;
        let memory = Self { owner: Owner::Driver(request.allocate()?), kind, context, queue, model: t.random(size) };
        if kind == Kind::Device {
            memcpy(Command::on(queue), CL_TRUE, memory.at(0), Data::new(&memory.model).lasting().at(0), size)?;
        } else {
            // SAFETY: the host may access the `size` bytes, and no command knows of them yet.
            unsafe { Data::view(memory.pointer(), size) }?.write(0, &memory.model);
        }
        Ok(memory)
    }

    /// What the driver returned.
    pub fn pointer(&self) -> &Handle {
        let Owner::Driver(pointer) = &self.owner else { panic!("the driver did not allocate system memory") };
        pointer
    }

    pub fn at(&self, offset: usize) -> At {
        self.range(offset, 0)
    }

    /// The start of `size` bytes that a command may use.
    pub fn range(&self, offset: usize, size: usize) -> At {
        assert!(offset + size <= self.model.len(), "a range past the end of the memory");
        match &self.owner {
            Owner::Driver(pointer) => pointer.at(offset),
            Owner::System(host) => host.at(offset),
        }
    }

    /// Finishes the queue, and compares all of the memory with the model.
    pub fn verify(&mut self, t: &Test, title: &str) -> Outcome {
        finish(self.queue)?;
        self.verify_now(t, title)
    }

    /// As [`verify`](Self::verify), once the commands that write the memory have completed.
    pub fn verify_now(&mut self, t: &Test, title: &str) -> Outcome {
        let size = self.model.len();
        match &mut self.owner {
            // SAFETY: no command is writing the memory.
            Owner::System(host) => t.expect_bytes(title, unsafe { host.contents() }, &self.model),
            Owner::Driver(pointer) if self.kind == Kind::Device => {
                let copy = Data::poisoned(size);
                memcpy(Command::on(self.queue), CL_TRUE, copy.lasting().at(0), pointer.at(0), size)?;
                t.expect_bytes(title, &copy, &self.model)
            }
            // SAFETY: the host may access the `size` bytes, and no command is writing them.
            Owner::Driver(pointer) => t.expect_bytes(title, &unsafe { Data::view(pointer, size) }?, &self.model),
        }
    }

    /// Frees the memory as a step of the test, without finishing its queue.
    pub fn free(mut self, Row(_, free): Free) -> Outcome {
        free(self.context.take(), Some(self.at(0)))
    }

    /// Leaves the memory allocated, for when a faulty driver may have freed it.
    pub fn abandon(mut self) {
        self.context = None;
    }
}

impl Drop for Memory<'_> {
    fn drop(&mut self) {
        if self.context.is_some() {
            // A driver that refuses this fails the cases of freeing.
            let _ = untraced(|| finish(self.queue).and_then(|()| FREE.value()(self.context, Some(self.at(0)))));
        }
    }
}
