//! What a command works on, and what it should do to that.

use super::CommandType;
use super::memory::{BYTES, Map, Memory, Storage, texels};
use crate::runtime::fixtures::stepped;
use cl_utest::api::{Command, Pending, SvmAllocation, Texels, finish, on};
use cl_utest::sys::*;
use cl_utest::{Arg, Data, Handle, Outcome, Result, Test};
use std::cell::{Cell, RefCell};

/// A command works on this many bytes, and has to leave the rest alone.
pub const PART: usize = 48;
pub const PART_TEXELS: Texels = texels(PART);
pub const FILLER: u8 = 5;
pub const AMOUNT: u32 = 0x0102_0304;

fn source_bytes() -> [u8; BYTES] {
    std::array::from_fn(|index| 10 + index as u8)
}

fn target_bytes() -> [u8; BYTES] {
    std::array::from_fn(|index| 100 + index as u8)
}

pub fn source_on_host() -> Data<u8> {
    Data::new(&source_bytes()[..PART])
}

pub fn target_on_host() -> Data<u8> {
    Data::new(&target_bytes())
}

/// What a command does to its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    Copies,
    /// It ends a map through which the host has written the source's bytes.
    Unmaps,
    Fills,
    /// The kernel `take_step` on so many words.
    Steps(usize),
    Adds,
}

impl Effect {
    fn result(self) -> [u8; BYTES] {
        let mut bytes = target_bytes();
        let mut change_words = |count: usize, change: fn(u32, u32) -> u32| {
            for word in &mut bytes.as_chunks_mut::<4>().0[..count] {
                *word = change(u32::from_ne_bytes(*word), AMOUNT).to_ne_bytes();
            }
        };
        match self {
            Self::None => {}
            Self::Copies | Self::Unmaps => bytes[..PART].copy_from_slice(&source_bytes()[..PART]),
            Self::Fills => bytes[..PART].fill(FILLER),
            Self::Steps(count) => change_words(count, stepped),
            Self::Adds => change_words(PART / 4, u32::wrapping_add),
        }
        bytes
    }
}

/// A context, and the in-order queue of it that sets a fixture up and reads it back.
#[derive(Clone, Copy)]
pub struct Home<'t> {
    pub context: &'t Handle,
    pub queue: &'t Handle,
}

pub struct Fixture<'t> {
    queue: &'t Handle,
    effect: Effect,
    pub(super) source: Memory<'t>,
    pub(super) target: Memory<'t>,
    kernel: Option<Handle>,
    /// Of the target if the command unmaps, and otherwise of the source.
    map: RefCell<Option<Map>>,
    /// The host memory that the command writes.
    host: RefCell<Option<Data<u8>>>,
    /// What `clEnqueueSVMFree` frees.
    spare: Cell<Option<SvmAllocation<'t>>>,
}

impl<'t> Fixture<'t> {
    /// A command that launches needs the kernel `take_step`.
    pub fn new(kind: &CommandType, home @ Home { context, queue }: Home<'t>, kernel: Option<Handle>) -> Result<Self> {
        let [source, target] = kind.storage.map(|storage: Storage| Memory::new(storage, home));
        let (source, target, mut map) = (source?, target?, None);
        source.set(queue, &source_bytes())?;
        target.set(queue, &target_bytes())?;
        if kind.effect == Effect::Unmaps {
            let made = map.insert(target.map(on(queue), CL_MAP_WRITE, PART)?);
            // SAFETY: a blocking command has just mapped these bytes.
            unsafe { Data::view(target.pointer(made), PART) }?.write(0, &source_bytes()[..PART]);
        }
        let frees = kind.code == CL_COMMAND_SVM_FREE;
        let spare = frees.then(|| SvmAllocation::in_context(context, queue, CL_MEM_READ_WRITE, BYTES)).transpose()?;
        let (map, host, spare) = (map.into(), None.into(), spare.into());
        Ok(Self { queue, effect: kind.effect, source, target, kernel, map, host, spare })
    }

    pub(super) fn kernel(&self) -> Result<&Handle> {
        let kernel = self.kernel.as_ref().expect("launches are prepared with a kernel");
        self.target.buffer().set(kernel, 0)?;
        AMOUNT.set(kernel, 1).map(|()| kernel)
    }

    pub(super) fn keep(&self, host: Result<Pending<Data<u8>>>) -> Outcome {
        // SAFETY: the memory outlasts the case's commands, and only the checks, which follow the command, read it.
        self.host.replace(Some(unsafe { host?.assume_complete() }));
        Ok(())
    }

    pub(super) fn map(&self, command: Command) -> Outcome {
        self.map.replace(Some(self.source.map(command, CL_MAP_READ, PART)?));
        Ok(())
    }

    pub(super) fn unmap(&self, command: Command) -> Outcome {
        let mapped = if self.effect == Effect::Unmaps { &self.target } else { &self.source };
        let Some(map) = self.map.take() else { return Ok(()) };
        // Shared memory must not be freed while it is mapped, so a refused unmap is left for the clean-up.
        let if_refused = matches!(map, Map::Svm).then_some(Map::Svm);
        mapped.unmap(command, map).inspect_err(|_| _ = self.map.replace(if_refused))
    }

    pub(super) fn free_spare(&self, command: Command) -> Outcome {
        self.spare.take().map_or(Ok(()), |spare| command.svm_free(spare))
    }

    /// Spoils the source and the target, and enqueues the writes that restore them once `gate` has completed. A command
    /// that overtakes those reads the wrong bytes, or loses what it wrote. Gives the events to wait for.
    pub fn restore_after(&self, queue: &Handle, gate: &Handle) -> Result<Vec<Handle>> {
        let mut memories = vec![(&self.source, source_bytes()), (&self.target, target_bytes())];
        memories.retain(|(memory, _)| !matches!(memory, Memory::None) && self.effect != Effect::Unmaps);
        memories.iter().try_for_each(|(memory, _)| memory.set(self.queue, &[0xEE; BYTES]))?;
        let mut events: Vec<Handle> = (0..memories.len().max(1)).map(|_| Handle::event()).collect();
        if memories.is_empty() {
            on(queue).after(&[gate]).recording(&mut events[0]).marker()?;
        }
        for ((memory, bytes), event) in memories.iter().zip(&mut events) {
            memory.write(on(queue).non_blocking().after(&[gate]).recording(event), bytes)?;
        }
        Ok(events)
    }

    /// Checks the effect of the command, which must have completed.
    pub fn expect_done(&self, t: &Test) -> Outcome {
        let (title, result) = ("what the command wrote", self.effect.result());
        let Some(map) = &*self.map.borrow() else { return self.expect_target(t, title, &result) };
        // SAFETY: the command has mapped these bytes.
        let mapped = unsafe { Data::view(self.source.pointer(map), PART) }?;
        t.expect_bytes(title, &mapped, &result[..PART])
    }

    /// Checks that a command which was refused or terminated has had no effect.
    pub fn expect_not_done(&self, t: &Test, title: &str) -> Outcome {
        // What the host writes to a map may show at any time.
        if self.effect == Effect::Unmaps { Ok(()) } else { self.expect_target(t, title, &target_bytes()) }
    }

    fn expect_target(&self, t: &Test, title: &str, bytes: &[u8]) -> Outcome {
        match (&*self.host.borrow(), &self.target) {
            (Some(host), _) => t.expect_bytes(title, host, &bytes[..host.size()]),
            (None, Memory::None) => Ok(()),
            (None, target) => t.expect_bytes(title, &target.read(self.queue)?, bytes),
        }
    }

    /// Undoes a map, once the command has completed.
    pub fn clean_up(self) -> Outcome {
        self.unmap(on(self.queue))?;
        finish(self.queue)
    }
}
