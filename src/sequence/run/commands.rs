//! Enqueues operations, or records them in a command buffer.

use super::{Shown, Thread};
use crate::api::{Rect, Texels};
use crate::sequence::model::Shape;
use crate::sequence::step::{Command, Name, Operation, Part, Place, bytes_of};
use crate::{At, Constant, Data, Handle, NULL, Outcome, Result, call, constant, create};
use opencl_sys::*;

/// The arguments that every command has.
pub struct Queued<'a> {
    pub queue: &'a Handle,
    pub blocking: Constant<u32>,
    pub wait_list: Vec<&'a Handle>,
    pub event: Option<&'a mut Handle>,
}

/// Where an operation that can be recorded goes.
enum Target<'a> {
    Queue(Queued<'a>),
    CommandBuffer { commands: &'a Handle, after: Option<At>, sync_point: At },
}

/// Puts the queue before the arguments, and the wait list and the event after them.
macro_rules! enqueue {
    ($how:ident, $on:ident, $function:ident($($argument:expr),*)) => {
        // SAFETY: the model has checked each range, and host memory is as large as its region and lasts.
        unsafe {
            crate::$how!($function($on.queue, $($argument,)* $on.wait_list.len() as u32, &$on.wait_list[..], $on.event))
        }
    };
    ($on:ident, $($rest:tt)*) => { enqueue!(call, $on, $($rest)*) };
}
pub(super) use enqueue;

macro_rules! enqueue_or_record {
    ($target:ident, $enqueue:ident | $record:ident($($argument:expr),*)) => {
        match $target {
            Target::Queue(on) => enqueue!(on, $enqueue($($argument),*)),
            // SAFETY: as in `enqueue!`, and each address is that of one sync-point.
            Target::CommandBuffer { commands, after, sync_point } => unsafe {
                match after {
                    Some(after) => call!($record(commands, NULL, NULL, $($argument,)* 1, after, sync_point, NULL)),
                    None => call!($record(commands, NULL, NULL, $($argument,)* 0, NULL, sync_point, NULL)),
                }
            },
        }
    };
}

impl Thread<'_, '_> {
    pub(super) fn enqueue(&mut self, command: &Command) -> Outcome {
        if let Operation::Unmap { mapping } = command.operation {
            self.write_to_map(mapping);
        }
        let mut event = command.event.map(|_| Handle::event());
        let on = Queued {
            queue: self.handle(command.queue),
            blocking: if command.blocks { constant!(CL_TRUE) } else { constant!(CL_FALSE) },
            wait_list: self.handles_of(&command.wait_list),
            event: event.as_mut(),
        };
        match command.operation {
            Operation::Read { from, host, into } => _ = self.shown.insert(into, self.read(on, from, host)?),
            Operation::Write { to, host, seed } => self.write(on, to, host, seed)?,
            Operation::Map { at, flags, mapping } => {
                let (pointer, shown) = self.map(on, at, flags)?;
                self.shown.insert(mapping, shown);
                pointer.into_iter().for_each(|pointer| self.hold(mapping, pointer));
            }
            Operation::Unmap { mapping } => self.unmap(on, mapping)?,
            Operation::Migrate { ref objects, flags } => {
                enqueue!(on, clEnqueueMigrateMemObjects(objects.len() as u32, &self.handles_of(objects)[..], flags))?;
            }
            Operation::Replay { command_buffer } => {
                let (commands, count) = (self.handle(command_buffer), on.wait_list.len() as u32);
                // SAFETY: the count is that of the list.
                unsafe { call!(clEnqueueCommandBufferKHR(0, NULL, commands, count, &on.wait_list[..], on.event)) }?;
            }
            Operation::Marker => enqueue!(on, clEnqueueMarkerWithWaitList())?,
            Operation::Barrier => enqueue!(on, clEnqueueBarrierWithWaitList())?,
            ref recordable => self.submit(Target::Queue(on), recordable)?,
        }
        let Some((name, event)) = command.event.zip(event) else { return Ok(()) };
        self.expect_event(&event).map(|()| self.hold(name, event))
    }

    pub(super) fn record(&self, queue: Name, operations: &[Operation]) -> Result<Handle> {
        // SAFETY: there is one queue, as the count says.
        let commands = unsafe { create!(clCreateCommandBufferKHR(1, &[self.handle(queue)], NULL)) }?;
        let sync_points = Data::<u32>::poisoned(operations.len());
        for (index, operation) in operations.iter().enumerate() {
            let (after, sync_point) = (index.checked_sub(1).map(|it| sync_points.at(it)), sync_points.at(index));
            self.submit(Target::CommandBuffer { commands: &commands, after, sync_point }, operation)?;
        }
        // SAFETY: no host memory is passed.
        unsafe { call!(clFinalizeCommandBufferKHR(&commands)) }.map(|()| commands)
    }

    fn read(&self, on: Queued, Place { memory: name, part }: Place, host: Rect) -> Result<Shown> {
        let (object, memory) = (self.handle(name), self.memory(name));
        let region = memory.region(part);
        // The spare bytes show a read that goes too far.
        let data = Data::poisoned(host.end(region) + 16);
        let (to, blocking, Rect { row, slice, .. }) = (data.lasting().at(0), on.blocking, host);
        match part {
            Part::Range { offset, size } if memory.shape == Shape::Svm => {
                enqueue!(on, clEnqueueSVMMemcpy(blocking, to, object.at(offset), size))
            }
            Part::Range { offset, size } => enqueue!(on, clEnqueueReadBuffer(object, blocking, offset, size, to)),
            Part::Box { rect: at, .. } => enqueue!(
                on,
                clEnqueueReadBufferRect(
                    object,
                    blocking,
                    &at.origin,
                    &host.origin,
                    &region,
                    at.row,
                    at.slice,
                    row,
                    slice,
                    to
                )
            ),
            Part::Texels(at) => {
                enqueue!(on, clEnqueueReadImage(object, blocking, &at.origin, &at.region, row, slice, to))
            }
        }?;
        Ok(Shown { data, offsets: host.offsets(region).collect() })
    }

    fn write(&self, on: Queued, Place { memory: name, part }: Place, host: Rect, seed: usize) -> Outcome {
        let (object, memory) = (self.handle(name), self.memory(name));
        let region = memory.region(part);
        let data = Data::new(&bytes_of(seed, host.end(region)));
        let (from, blocking, Rect { row, slice, .. }) = (data.lasting().at(0), on.blocking, host);
        match part {
            Part::Range { offset, size } if memory.shape == Shape::Svm => {
                enqueue!(on, clEnqueueSVMMemcpy(blocking, object.at(offset), from, size))
            }
            Part::Range { offset, size } => enqueue!(on, clEnqueueWriteBuffer(object, blocking, offset, size, from)),
            Part::Box { rect: at, .. } => enqueue!(
                on,
                clEnqueueWriteBufferRect(
                    object,
                    blocking,
                    &at.origin,
                    &host.origin,
                    &region,
                    at.row,
                    at.slice,
                    row,
                    slice,
                    from
                )
            ),
            Part::Texels(at) => {
                enqueue!(on, clEnqueueWriteImage(object, blocking, &at.origin, &at.region, row, slice, from))
            }
        }
    }

    fn submit(&self, target: Target, operation: &Operation) -> Outcome {
        match *operation {
            Operation::Copy { from, to } => self.copy(target, from, to),
            Operation::Fill { to, pattern_size, seed } => self.fill(target, to, &bytes_of(seed, pattern_size)),
            Operation::Launch { kernel, offset, items, driver_chooses } => {
                let (kernel, offsets) = (self.handle(kernel), Vec::from_iter(Some(offset).filter(|&it| it > 0)));
                let local: &[usize] = if driver_chooses { &[] } else { &[1] };
                enqueue_or_record!(
                    target,
                    clEnqueueNDRangeKernel | clCommandNDRangeKernelKHR(kernel, 1, &offsets[..], &[items], local)
                )
            }
            _ => unreachable!("the model lets no other operation be recorded"),
        }
    }

    fn copy(&self, target: Target, from: Place, to: Place) -> Outcome {
        let (a, b, is_svm) =
            (self.handle(from.memory), self.handle(to.memory), self.memory(to.memory).shape == Shape::Svm);
        match (from.part, to.part, target) {
            (Part::Range { offset: from, size }, Part::Range { offset: to, .. }, Target::Queue(on)) if is_svm => {
                enqueue!(on, clEnqueueSVMMemcpy(CL_FALSE, b.at(to), a.at(from), size))
            }
            (Part::Range { offset: from, size }, Part::Range { offset: to, .. }, target) => {
                enqueue_or_record!(target, clEnqueueCopyBuffer | clCommandCopyBufferKHR(a, b, from, to, size))
            }
            (Part::Box { rect: from, region }, Part::Box { rect: to, .. }, target) => enqueue_or_record!(
                target,
                clEnqueueCopyBufferRect
                    | clCommandCopyBufferRectKHR(
                        a,
                        b,
                        &from.origin,
                        &to.origin,
                        &region,
                        from.row,
                        from.slice,
                        to.row,
                        to.slice
                    )
            ),
            (Part::Texels(from), Part::Texels(to), target) => enqueue_or_record!(
                target,
                clEnqueueCopyImage | clCommandCopyImageKHR(a, b, &from.origin, &to.origin, &from.region)
            ),
            (Part::Texels(Texels { origin, region }), Part::Range { offset, .. }, target) => enqueue_or_record!(
                target,
                clEnqueueCopyImageToBuffer | clCommandCopyImageToBufferKHR(a, b, &origin, &region, offset)
            ),
            (Part::Range { offset, .. }, Part::Texels(Texels { origin, region }), target) => enqueue_or_record!(
                target,
                clEnqueueCopyBufferToImage | clCommandCopyBufferToImageKHR(a, b, offset, &origin, &region)
            ),
            _ => unreachable!("a box is copied only to a box"),
        }
    }

    fn fill(&self, target: Target, to: Place, pattern: &[u8]) -> Outcome {
        let (object, is_svm) = (self.handle(to.memory), self.memory(to.memory).shape == Shape::Svm);
        match (to.part, target) {
            (Part::Range { offset, size }, Target::Queue(on)) if is_svm => {
                enqueue!(on, clEnqueueSVMMemFill(object.at(offset), Data::new(pattern).lasting(), pattern.len(), size))
            }
            (Part::Range { offset, size }, target) => enqueue_or_record!(
                target,
                clEnqueueFillBuffer
                    | clCommandFillBufferKHR(object, Data::new(pattern).lasting(), pattern.len(), offset, size)
            ),
            (Part::Texels(Texels { origin, region }), target) => {
                let channel = |bytes: &[u8]| bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte));
                let colour = Data::new(&Vec::from_iter(pattern.chunks(pattern.len() / 4).map(channel)));
                enqueue_or_record!(
                    target,
                    clEnqueueFillImage | clCommandFillImageKHR(object, colour.lasting(), &origin, &region)
                )
            }
            (Part::Box { .. }, _) => unreachable!("no call fills a box"),
        }
    }
}
