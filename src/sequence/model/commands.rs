//! Whether a command may be enqueued now, and what follows from it.

use super::memory::{Shape, overlap};
use super::objects::{Kind, Mapping};
use super::order::{Node, Order};
use super::work::{Effect, Work};
use super::{Model, Reading, require};
use crate::sequence::step::{Command, Name, Operation, Place};
use opencl_sys::*;

impl Model {
    pub(super) fn enqueue(&mut self, command: &Command) -> Option<()> {
        let (work, node) = self.prepare(command)?;
        let is_flushed = |&event: &Name| self.unflushed_queue(event).is_none_or(|queue| queue == command.queue);
        require(command.wait_list.iter().all(is_flushed) && self.order.race(&node).is_none())?;
        if command.blocks {
            let is_transfer = matches!(command.operation, Operation::Read { .. } | Operation::Write { .. });
            require(is_transfer || matches!(command.operation, Operation::Map { .. }))?;
            require(!self.order.may_be_held(&node) && !self.is_spoilt())?;
        }

        let number = self.order.push(node);
        work.effects.iter().for_each(|effect| self.apply(effect));
        command.event.into_iter().for_each(|event| self.add(event, Kind::Event(number)));
        match command.operation {
            Operation::Read { from, into, .. } => self.show(number, into, from, command.blocks),
            Operation::Map { at, flags, mapping } => {
                self.show(number, mapping, at, command.blocks);
                if flags == CL_MAP_WRITE_INVALIDATE_REGION {
                    self.readings.last_mut()?.bytes.fill(None);
                }
                self.add(mapping, Kind::Mapping(Mapping { at, flags, span: self.locate(at)?.1, command: number }));
            }
            Operation::Unmap { mapping } => {
                self.readings.retain(|reading| reading.name != mapping);
                self.objects.get_mut(&mapping)?.references = 0;
            }
            Operation::Replay { command_buffer } => {
                if let Kind::CommandBuffer(recorded) = &mut self.objects.get_mut(&command_buffer)?.kind {
                    recorded.latest_replay = Some(number);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// An earlier command that this one would race with: its queue, and its event if that is held.
    pub fn rival(&self, command: &Command) -> Option<(Name, Option<Name>)> {
        let rival = self.order.race(&self.prepare(command)?.1)?;
        Some((self.order.queue_of(rival)?, self.event_of(rival)))
    }

    /// Absent if no wait list would make the command valid.
    fn prepare(&self, command: &Command) -> Option<(Work, Node)> {
        let work = self.work(&command.operation)?;
        let is_unmap = matches!(command.operation, Operation::Unmap { .. });
        require(self.order.len() < Order::MOST_COMMANDS || is_unmap)?;
        require(!self.is_spoilt() || command.event.is_some())?;
        match command.operation {
            Operation::Map { at, flags, .. } => self.can_map(at, flags)?,
            Operation::Unmap { mapping } => {
                self.mapping(mapping).filter(|it| it.flags == CL_MAP_READ || self.order.is_visible(it.command))?;
            }
            Operation::Replay { command_buffer } => {
                // Simultaneous use is optional.
                let recorded = self.command_buffer(command_buffer).filter(|it| it.queue == command.queue)?;
                require(recorded.latest_replay.is_none_or(|replay| self.order.has_finished(replay)))?;
            }
            _ => {}
        }
        if !is_unmap && !matches!(command.operation, Operation::Map { .. }) {
            let bars = |mapping: &Mapping| {
                let mut of_its_store = work.accesses.iter().filter(|access| access.store == mapping.span.store);
                of_its_store.any(|access| access.writes || mapping.flags != CL_MAP_READ)
            };
            require(!self.mappings().any(bars))?;
        }
        let is_in_order = self.queue(command.queue)?.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
        let wait_list = self.commands_of(&command.wait_list)?;
        let node = self.order.node((command.queue, is_in_order), &wait_list, work.command_type, &work.accesses);
        Some((work, node))
    }

    fn can_map(&self, at: Place, flags: u64) -> Option<()> {
        let (memory, span) = self.locate(at)?;
        let allows = |other: &Mapping| {
            let both_read = flags == CL_MAP_READ && other.flags == CL_MAP_READ;
            let is_apart = other.at.memory == at.memory && !overlap(&other.span.hull(), &span.hull());
            // With one address for two maps, an unmap could end either.
            memory.shape == Shape::Buffer && other.span.offsets[0] != span.offsets[0] && (both_read || is_apart)
        };
        require(!self.is_spoilt() && self.mappings().filter(|other| other.span.store == span.store).all(allows))
    }

    fn apply(&mut self, Effect { to, from, addends }: &Effect) {
        let loaded = from.as_ref().map_or_else(|| vec![Some(0); addends.len()], |from| self.load(from));
        for ((&offset, addend), loaded) in to.offsets.iter().zip(addends).zip(loaded) {
            self.stores[to.store][offset] = addend.zip(loaded).map(|(a, b)| a.wrapping_add(b));
        }
    }

    /// A blocking write is not among these: its return only says that the host memory may be used again.
    fn show(&mut self, command: usize, name: Name, place: Place, blocks: bool) {
        let bytes = self.locate(place).map(|(_, span)| self.load(&span)).unwrap_or_default();
        self.readings.push(Reading { command, name, bytes });
        if blocks {
            self.order.reveal(command);
        }
    }
}
