//! Commands that run a kernel whose arguments are set, or a native kernel.

use super::Command;
use crate::cl::route;
use crate::model::Route;
use crate::{AddToEach, Data, Handle, NdRange, Object, Outcome};

impl Command<'_> {
    /// Launches `items` work-groups of one work-item.
    pub fn launch(self, kernel: &impl Object, items: usize) -> Outcome {
        self.launch_range(kernel, NdRange::new([items], [1]))
    }

    /// Launches a range. An offset of 0 on every axis is passed as NULL.
    pub fn launch_range(self, kernel: &impl Object, range: NdRange) -> Outcome {
        let [offset, global, local] = range.lists();
        self.nd_range_kernel(kernel, range.dimensions as u32, offset, global, local)
    }

    /// `clEnqueueNDRangeKernel`; an empty list is NULL. Every launch goes through here.
    pub fn nd_range_kernel(
        mut self,
        kernel: &impl Object,
        dimensions: u32,
        offset: &[usize],
        global: &[usize],
        local: &[usize],
    ) -> Outcome {
        let is_complete = |list: &&[usize]| list.is_empty() || list.len() >= dimensions as usize;
        assert!([offset, global, local].iter().all(is_complete), "a list of sizes is shorter than the dimensions");
        enqueue!(self, clEnqueueNDRangeKernel(kernel, dimensions, offset, global, local))
    }

    /// `clEnqueueTask`.
    pub fn task(mut self, kernel: &impl Object) -> Outcome {
        route::rules_out(&[Route::CommandBuffer], "enqueues a kernel by itself");
        enqueue!(self, clEnqueueTask(kernel))
    }

    /// `clEnqueueNativeKernel` of [`AddToEach`] on the first `count` words of a buffer. The driver has to copy the
    /// arguments, so the amount is overwritten after the call.
    pub fn add_to_each(mut self, buffer: &Handle, count: usize, amount: u32) -> Outcome {
        let mut arguments = Data::new(&[0, count, amount as usize]);
        arguments.write_address(0, buffer);
        let start = arguments.lasting().at(0);
        enqueue!(self, clEnqueueNativeKernel(AddToEach, start, arguments.size(), 1, &[buffer], &[start]))?;
        arguments.write(2, &[!amount as usize]);
        Ok(())
    }
}
