//! When an invalid call has just the fault that it is meant to have.

use super::memory::Shape;
use super::{Model, require};
use crate::sequence::step::{BUFFER_PROGRAM, FIRST_QUEUE, Misuse, Name};
use opencl_sys::CL_QUEUE_PROFILING_ENABLE;

/// The calls in `run::misuse` use no more of a buffer than this.
const LEAST_SIZE: usize = 16;

impl Model {
    pub fn can_misuse(&self, misuse: Misuse, object: Name) -> Option<()> {
        let buffer = || {
            let buffer = self.memory(object).filter(|it| it.shape == Shape::Buffer && it.size >= LEAST_SIZE)?;
            self.mappings().all(|mapping| mapping.span.store != buffer.store).then_some(buffer)
        };
        require(match misuse {
            Misuse::ReadPastTheEnd | Misuse::MapPastTheEnd => buffer()?.host_may_read(),
            Misuse::WritePastTheEnd => buffer()?.host_may_write(),
            Misuse::ForbiddenRead => !buffer()?.host_may_read(),
            Misuse::ForbiddenWrite => !buffer()?.host_may_write(),
            Misuse::SubBufferPastTheEnd | Misuse::MisalignedSubBuffer => buffer()?.parent.is_none(),
            Misuse::CopyPastTheEnd
            | Misuse::OverlappingCopy
            | Misuse::OverlappingRectangles
            | Misuse::PatternOf3Bytes
            | Misuse::UnmapOfOtherPointer
            | Misuse::MiscountedWaitList => buffer().is_some(),
            Misuse::EmptyBuffer | Misuse::StrayHostPointer | Misuse::ShortAnswer | Misuse::BytesThatAreNoBinary => {
                object == FIRST_QUEUE
            }
            Misuse::StatusSetTwice => self.is_user_event(object) && !self.order.is_unset(self.event(object)?),
            Misuse::TimeWithoutProfiling => {
                let queue = self.order.queue_of(self.event(object)?);
                queue.map_or(Some(0), |queue| Some(self.queue(queue)?.properties))? & CL_QUEUE_PROFILING_ENABLE == 0
            }
            Misuse::ArgumentOfWrongSize | Misuse::ArgumentPastTheLast => self.kernel(object).is_some(),
            Misuse::LaunchWithoutArguments => {
                let arguments = &self.kernel(object)?.arguments;
                arguments.contains(&None) && arguments.iter().flatten().all(|&argument| self.is_alive(argument))
            }
            Misuse::UnknownKernel => object == BUFFER_PROGRAM,
            Misuse::LinkWithoutDefinition => self.program(object)?.has_source,
        })
    }
}
