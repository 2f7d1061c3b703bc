//! Makes invalid calls, which the driver has to refuse.

use super::Thread;
use crate::api::{self, HostMemory, Info, Rect, on};
use crate::cl::checks::Label;
use crate::sequence::step::{FIRST_QUEUE, Misuse, Name, bytes_of};
use crate::{Arg, Data, NULL, Outcome, Result, call, constant};
use opencl_sys::*;

const WITHOUT_DEFINITION: &str =
    "uint absent(void);\nkernel void sequence_absent(global uint *out) { *out = absent(); }\n";

impl Thread<'_, '_> {
    pub(super) fn expect_refusal(&self, misuse: Misuse, object: Name) -> Outcome {
        let (outcome, codes) = self.misuse(misuse, object)?;
        self.t.expect_status(Label::Title(&misuse.word()), outcome, codes)
    }

    /// Gives what came of the call, and the codes whose conditions it meets.
    fn misuse(&self, misuse: Misuse, name: Name) -> Result<(Outcome, &'static [i32])> {
        const INVALID: &[i32] = &[CL_INVALID_VALUE];
        let (object, queue) = (self.handle(name), self.handle(FIRST_QUEUE));
        let (context, device) = (self.surroundings.context(), self.surroundings.device(false));
        let (size, command) = (self.model.memory(name).map_or(0, |memory| memory.size), on(queue).non_blocking());
        let host = || Data::new(&bytes_of(name, 8));
        Ok(match misuse {
            Misuse::ReadPastTheEnd => (command.read_into(object, size - 7, 8, host()).map(drop), INVALID),
            Misuse::WritePastTheEnd => (command.write_from(object, size - 7, host()).map(drop), INVALID),
            Misuse::CopyPastTheEnd => (command.copy((object, 0), (object, size - 3), 4), INVALID),
            Misuse::MapPastTheEnd => (command.map(object, CL_MAP_READ, size - 7, 8).map(drop), INVALID),
            Misuse::SubBufferPastTheEnd => (api::create_sub_buffer(object, 0, 0, size + 1).map(drop), INVALID),
            Misuse::MisalignedSubBuffer => {
                (api::create_sub_buffer(object, 0, 1, 8).map(drop), &[CL_MISALIGNED_SUB_BUFFER_OFFSET])
            }
            Misuse::OverlappingCopy => (command.copy((object, 0), (object, 7), 8), &[CL_MEM_COPY_OVERLAP]),
            Misuse::OverlappingRectangles => {
                let at = |x| (object, Rect::new([x, 0, 0], 8, 16));
                (command.copy_rect(at(0), at(3), [4, 2, 1]), &[CL_MEM_COPY_OVERLAP])
            }
            Misuse::PatternOf3Bytes => (command.fill(object, &Data::new(&[1, 2, 3]), 0, 6), INVALID),
            Misuse::ForbiddenRead => (command.read_into(object, 0, 8, host()).map(drop), &[CL_INVALID_OPERATION]),
            Misuse::ForbiddenWrite => (command.write_from(object, 0, host()).map(drop), &[CL_INVALID_OPERATION]),
            Misuse::UnmapOfOtherPointer => {
                // SAFETY: the memory lasts, in case the driver takes it for a map.
                (
                    unsafe { call!(clEnqueueUnmapMemObject(queue, object, host().lasting().at(0), 0, NULL, NULL)) },
                    INVALID,
                )
            }
            Misuse::MiscountedWaitList => {
                (command.miscounted().copy((object, 0), (object, 8), 8), &[CL_INVALID_EVENT_WAIT_LIST])
            }
            Misuse::EmptyBuffer => (api::create_buffer(context, 0, 0, None).map(drop), &[CL_INVALID_BUFFER_SIZE]),
            Misuse::StrayHostPointer => {
                (api::create_buffer(context, 0, 8, Some(&HostMemory::poisoned(8))).map(drop), &[CL_INVALID_HOST_PTR])
            }
            Misuse::ShortAnswer => (Info::Device(device).get_into(constant!(CL_DEVICE_TYPE), 7).map(drop), INVALID),
            Misuse::StatusSetTwice => (self.set_status(name, CL_COMPLETE), &[CL_INVALID_OPERATION]),
            Misuse::TimeWithoutProfiling => {
                let time = Info::Profiling(object).get_into(constant!(CL_PROFILING_COMMAND_END), size_of::<u64>());
                (time.map(drop), &[CL_PROFILING_INFO_NOT_AVAILABLE])
            }
            // The second parameter of each kernel is a `uint`.
            Misuse::ArgumentOfWrongSize => (7_u16.set(object, 1), &[CL_INVALID_ARG_SIZE]),
            Misuse::ArgumentPastTheLast => {
                let count = self.model.kernel(name).map_or(0, |kernel| kernel.arguments.len());
                (7_u32.set(object, count as u32), &[CL_INVALID_ARG_INDEX])
            }
            Misuse::LaunchWithoutArguments => (command.launch(object, 1), &[CL_INVALID_KERNEL_ARGS]),
            Misuse::UnknownKernel => (api::create_kernel(object, "sequence_").map(drop), &[CL_INVALID_KERNEL_NAME]),
            Misuse::BytesThatAreNoBinary => {
                let program = api::program_with_binary(context, device, &api::Binary::of(&bytes_of(1, 64)), None);
                (program.map(drop), &[CL_INVALID_BINARY])
            }
            Misuse::LinkWithoutDefinition => {
                let program = api::program_with_source(context, &[WITHOUT_DEFINITION], &[])?;
                api::compile_program(&program, device, "", &[])?;
                (api::link_program(context, device, "", &[&program]).map(drop), &[CL_LINK_PROGRAM_FAILURE])
            }
        })
    }
}
