//! The calls that record a command.
//!
//! The specification lets the caller reuse each array and pattern once the call has returned, so all are overwritten.

use super::calls::assert_terminated;
use cl_utest::api::{Rect, Texels};
use cl_utest::bytemuck::Pod;
use cl_utest::{At, Data, Handle, NULL, NdRange, Object, Outcome, call};

/// The arguments that all recording calls have. The default has NULL or 0 for each.
#[derive(Default)]
pub struct Recording<'a> {
    commands: Option<&'a Handle>,
    queue: Option<&'a Handle>,
    properties: &'a [u64],
    count: u32,
    wait_list: Option<&'a Data<u32>>,
    sync_point: Option<At>,
    handle: Option<&'a mut Handle>,
}

pub fn record(commands: &Handle) -> Recording<'_> {
    Recording { commands: Some(commands), ..Recording::default() }
}

/// Makes the call, with the command's own arguments between the common ones.
macro_rules! record {
    ($how:ident, $function:ident($($own:expr),*)) => {{
        let Recording { commands, queue, properties, count, wait_list, sync_point, handle } = $how;
        // SAFETY: the builder has checked the common arguments. Each caller passes arrays of the lengths that the
        // function reads, and the driver only stores addresses of shared virtual memory.
        unsafe {
            match wait_list {
                Some(list) => call!($function(commands, queue, properties, $($own,)* count, list, sync_point, handle)),
                None => call!($function(commands, queue, properties, $($own,)* count, NULL, sync_point, handle)),
            }
        }
    }};
}

/// Lends copies of the arrays to a call, and then zeroes them.
fn lending<T: Pod, const N: usize>(arrays: [&[T]; N], call: impl FnOnce(&[Data<T>; N]) -> Outcome) -> Outcome {
    let mut copies = arrays.map(Data::new);
    call(&copies)?;
    copies.iter_mut().zip(arrays).for_each(|(copy, array)| copy.write(0, &vec![T::zeroed(); array.len()]));
    Ok(())
}

impl<'a> Recording<'a> {
    pub fn on(self, queue: &'a Handle) -> Self {
        Self { queue: Some(queue), ..self }
    }

    pub fn with(self, properties: &'a [u64]) -> Self {
        assert_terminated(properties);
        Self { properties, ..self }
    }

    pub fn after(self, sync_points: &'a Data<u32>) -> Self {
        self.miscounted((sync_points.size() / size_of::<u32>()) as u32, Some(sync_points))
    }

    /// A wait list with a count that need not be its own.
    pub fn miscounted(self, count: u32, wait_list: Option<&'a Data<u32>>) -> Self {
        assert!(wait_list.is_none_or(|list| count as usize * size_of::<u32>() <= list.size()), "the list is too short");
        Self { count, wait_list, ..self }
    }

    /// The command's sync point goes to this place in a list.
    pub fn giving(self, sync_points: &'a mut Data<u32>, index: usize) -> Self {
        assert!(index < sync_points.size() / size_of::<u32>(), "the list is too short");
        Self { sync_point: Some(sync_points.at(index)), ..self }
    }

    pub fn mutable(self, handle: &'a mut Handle) -> Self {
        Self { handle: Some(handle), ..self }
    }

    pub fn barrier(self) -> Outcome {
        record!(self, clCommandBarrierWithWaitListKHR())
    }

    pub fn copy(self, from: Option<&Handle>, to: Option<&Handle>, offsets: [usize; 2], size: usize) -> Outcome {
        record!(self, clCommandCopyBufferKHR(from, to, offsets[0], offsets[1], size))
    }

    pub fn copy_rect(
        self,
        from: Option<&Handle>,
        to: Option<&Handle>,
        rects: [Rect; 2],
        region: [usize; 3],
    ) -> Outcome {
        let [a, b] = rects;
        lending([&a.origin, &b.origin, &region], |[source, target, region]| {
            record!(self, clCommandCopyBufferRectKHR(from, to, source, target, region, a.row, a.slice, b.row, b.slice))
        })
    }

    pub fn fill(self, buffer: Option<&Handle>, pattern: &[u8], offset: usize, size: usize) -> Outcome {
        lending([pattern], |[copy]| record!(self, clCommandFillBufferKHR(buffer, copy, pattern.len(), offset, size)))
    }

    pub fn buffer_to_image(self, from: Option<&Handle>, to: Option<&Handle>, offset: usize, at: Texels) -> Outcome {
        lending([&at.origin, &at.region], |[origin, region]| {
            record!(self, clCommandCopyBufferToImageKHR(from, to, offset, origin, region))
        })
    }

    pub fn image_to_buffer(self, from: Option<&Handle>, to: Option<&Handle>, at: Texels, offset: usize) -> Outcome {
        lending([&at.origin, &at.region], |[origin, region]| {
            record!(self, clCommandCopyImageToBufferKHR(from, to, origin, region, offset))
        })
    }

    pub fn copy_image(self, from: Option<&Handle>, to: Option<&Handle>, at: Texels, origin: [usize; 3]) -> Outcome {
        lending([&at.origin, &origin, &at.region], |[source, target, region]| {
            record!(self, clCommandCopyImageKHR(from, to, source, target, region))
        })
    }

    pub fn fill_image(self, image: Option<&Handle>, colour: [u32; 4], at: Texels) -> Outcome {
        lending([&colour], |[colour]| {
            lending([&at.origin, &at.region], |[origin, region]| {
                record!(self, clCommandFillImageKHR(image, colour, origin, region))
            })
        })
    }

    pub fn svm_copy(self, from: Option<At>, to: Option<At>, size: usize) -> Outcome {
        match from {
            Some(from) => record!(self, clCommandSVMMemcpyKHR(to, from, size)),
            None => record!(self, clCommandSVMMemcpyKHR(to, NULL, size)),
        }
    }

    pub fn svm_fill(self, to: Option<At>, pattern: &[u8], size: usize) -> Outcome {
        lending([pattern], |[copy]| record!(self, clCommandSVMMemFillKHR(to, copy, pattern.len(), size)))
    }

    pub fn launch(self, kernel: &impl Object, range: NdRange) -> Outcome {
        self.nd_range_kernel(Some(kernel.handle()), range.dimensions as u32, range)
    }

    /// As [`launch`](Self::launch), leaving the kernel and `work_dim` to the caller. A zero offset is passed as NULL.
    pub fn nd_range_kernel(self, kernel: Option<&Handle>, work_dim: u32, range: NdRange) -> Outcome {
        // Sizes of 0 follow the range's axes, so that a driver which reads on is noticed and harms nothing.
        let axes = |sizes: [usize; 3]| [&sizes[..range.dimensions], &vec![0; work_dim as usize + 2]].concat();
        let [offset, global, local] = [range.offset, range.global, range.local.unwrap_or_default()].map(axes);
        lending([&offset, &global, &local], |[offset, global, local]| match (range.offset, range.local) {
            ([0, 0, 0], None) => record!(self, clCommandNDRangeKernelKHR(kernel, work_dim, NULL, global, NULL)),
            ([0, 0, 0], _) => record!(self, clCommandNDRangeKernelKHR(kernel, work_dim, NULL, global, local)),
            (_, None) => record!(self, clCommandNDRangeKernelKHR(kernel, work_dim, offset, global, NULL)),
            _ => record!(self, clCommandNDRangeKernelKHR(kernel, work_dim, offset, global, local)),
        })
    }
}
