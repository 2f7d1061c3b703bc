//! Commands, each with the wait list that keeps it from racing.

use super::Inventor;
use crate::api::Rect;
use crate::sequence::feature::Feature;
use crate::sequence::model::{Kind, Memory, Shape};
use crate::sequence::step::{Command, Creation, FIRST_QUEUE, Name, Operation, Part, Place, Step};
use opencl_sys::*;

impl Inventor<'_> {
    pub(super) fn enqueue(&mut self, operation: Operation) -> Option<()> {
        self.enqueue_on(self.any_queue(), operation)
    }

    fn enqueue_on(&mut self, queue: Name, operation: Operation) -> Option<()> {
        let can_block = matches!(operation, Operation::Read { .. } | Operation::Write { .. } | Operation::Map { .. });
        let event = (self.has(Feature::FailedEvents) || self.random.percent(65)).then(|| self.new_name());
        let mut command = Command { queue, operation, wait_list: Vec::new(), event, blocks: false };
        let needless = self.any_event().filter(|_| self.random.percent(30));
        let gate = self.random.any(self.model.unset_events()).filter(|_| self.random.percent(50));
        needless.into_iter().chain(gate).for_each(|event| self.wait_for(&mut command, event));
        while let Some((queue, event)) = self.model.rival(&command) {
            match event {
                Some(event) => self.wait_for(&mut command, event),
                None => self.take(Step::Finish(queue))?,
            }
        }
        let blocking = (can_block && self.random.percent(40)).then(|| Command { blocks: true, ..command.clone() });
        blocking.and_then(|blocking| self.take(Step::Enqueue(blocking))).or_else(|| self.take(Step::Enqueue(command)))
    }

    fn wait_for(&mut self, command: &mut Command, event: Name) {
        if let Some(queue) = self.model.unflushed_queue(event).filter(|&queue| queue != command.queue) {
            self.take(Step::Flush(queue));
        }
        if !command.wait_list.contains(&event) {
            command.wait_list.push(event);
        }
    }

    pub(super) fn read(&mut self) -> Option<()> {
        let (name, memory) = self.any_memory(Memory::host_may_read)?;
        let part = self.part(&memory, true)?;
        let host = self.host_rect(&memory, part);
        self.enqueue(Operation::Read { from: Place { memory: name, part }, host, into: self.new_name() })
    }

    /// At the end, when nothing is running.
    pub(super) fn read_everything(&mut self) {
        for name in Vec::from_iter(self.model.names(|_| true)) {
            let Some(memory) = self.model.memory(name) else { continue };
            let from = Place { memory: name, part: memory.whole() };
            let operation = Operation::Read { from, host: Rect::default(), into: self.new_name() };
            self.take(Step::Enqueue(Command::alone(operation, true)));
        }
    }

    pub(super) fn write(&mut self) -> Option<()> {
        let (name, memory) = self.any_memory(Memory::host_may_write)?;
        let part = self.part(&memory, true)?;
        let host = self.host_rect(&memory, part);
        self.enqueue(Operation::Write { to: Place { memory: name, part }, host, seed: self.new_name() })
    }

    pub(super) fn copy(&self) -> Option<Operation> {
        let (source_name, source) = self.any_memory(|_| true)?;
        let (target_name, target) = self.any_memory(|it| (it.shape == Shape::Svm) == (source.shape == Shape::Svm))?;
        let size = |memory: &Memory, part| memory.region(part).iter().product();
        let (from, to) = match (source.shape, target.shape) {
            (Shape::Image(a), Shape::Image(b)) => {
                let region = self.region(std::array::from_fn(|axis| a.extent[axis].min(b.extent[axis])));
                (self.texels(a, region), self.texels(b, region))
            }
            (Shape::Image(layout), _) => {
                let from = self.part(&source, false)?;
                (from, aligned(self.range(&target, size(&source, from))?, layout.element_size))
            }
            (_, Shape::Image(layout)) => {
                let to = self.part(&target, false)?;
                (aligned(self.range(&source, size(&target, to))?, layout.element_size), to)
            }
            _ => match self.part(&source, true)? {
                from @ Part::Box { rect, region } if source_name == target_name => {
                    let origin = [rect.origin[0], rect.origin[1], rect.origin[2] + region[2]];
                    (from, Part::Box { rect: Rect { origin, ..rect }, region })
                }
                from @ Part::Box { region, .. } => (from, Part::Box { rect: self.rect(region), region }),
                _ => {
                    let most = if source_name == target_name { source.size.div_ceil(4) } else { source.size };
                    let size = self.up_to(most.min(target.size));
                    (self.range(&source, size)?, self.range(&target, size)?)
                }
            },
        };
        let (from, to) = (Place { memory: source_name, part: from }, Place { memory: target_name, part: to });
        self.has(Feature::Copies).then_some(Operation::Copy { from, to })
    }

    pub(super) fn fill(&self) -> Option<Operation> {
        let (name, memory) = self.any_memory(|_| self.has(Feature::Fills))?;
        let (part, pattern_size) = if let Shape::Image(layout) = memory.shape {
            (self.part(&memory, false)?, layout.element_size)
        } else {
            let pattern_size = 1 << self.random.below(1 + memory.size.ilog2().min(7) as usize);
            let size = self.up_to(memory.size / pattern_size) * pattern_size;
            (aligned(self.range(&memory, size)?, pattern_size), pattern_size)
        };
        Some(Operation::Fill { to: Place { memory: name, part }, pattern_size, seed: self.new_name() })
    }

    pub(super) fn map(&mut self) -> Option<()> {
        let (name, memory) = self.any_memory(|_| true)?;
        let (read, write) = (CL_MAP_READ, CL_MAP_WRITE);
        let flags = self.random.one_of(&[read, read, write, read | write, CL_MAP_WRITE_INVALIDATE_REGION]);
        let at = Place { memory: name, part: self.part(&memory, false)? };
        self.enqueue(Operation::Map { at, flags, mapping: self.new_name() })?;
        self.uses(Feature::Queries, 30).then(|| {
            self.take(Step::Finish(self.any_queue()));
            self.take(Step::Query { object: name, name: CL_MEM_MAP_COUNT, index: 0 })
        })?
    }

    pub(super) fn unmap(&mut self) -> Option<()> {
        let mapping = self.any(|kind| matches!(kind, Kind::Mapping(_)))?;
        self.enqueue(Operation::Unmap { mapping }).or_else(|| {
            self.take(Step::Finish(self.any_queue()))?;
            self.enqueue(Operation::Unmap { mapping })
        })
    }

    pub(super) fn migrate(&mut self) -> Option<()> {
        let objects = (0..self.up_to(2)).map(|_| Some(self.any_memory(|_| true)?.0)).collect::<Option<_>>()?;
        let discards = if self.random.percent(10) { CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED } else { 0 };
        let flags = self.random.one_of(&[0, CL_MIGRATE_MEM_OBJECT_HOST]) | discards;
        self.enqueue(Operation::Migrate { objects, flags })
    }

    pub(super) fn marker(&mut self) -> Option<()> {
        self.enqueue(self.random.one_of(&[Operation::Marker, Operation::Barrier]))
    }

    pub(super) fn command_buffer(&mut self) -> Option<()> {
        let known = self.any(|kind| matches!(kind, Kind::CommandBuffer(_))).filter(|_| self.random.percent(70));
        if let Some(command_buffer) = known {
            let queue = self.model.command_buffer(command_buffer)?.queue;
            return self
                .enqueue_on(queue, Operation::Replay { command_buffer })
                .or_else(|| self.take(Step::Finish(queue)));
        }
        let queue = self.any(|kind| matches!(kind, Kind::Queue(queue) if queue.properties == 0)).unwrap_or(FIRST_QUEUE);
        let mut operations = Vec::new();
        for _ in 0..4 {
            let operation = match self.random.below(3) {
                0 => self.copy(),
                1 => self.fill(),
                _ => self.launch(),
            };
            operations.extend(operation.filter(|operation| self.model.can_record(operation)));
        }
        self.create(Creation::CommandBuffer { queue, operations }).map(drop)
    }
}

/// Moves a range down to a multiple of `alignment`.
fn aligned(part: Part, alignment: usize) -> Part {
    let Part::Range { offset, size } = part else { return part };
    Part::Range { offset: offset - offset % alignment, size }
}
