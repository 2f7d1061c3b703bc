//! Kernel objects as bare handles, for tests of the objects themselves.

use super::host::assert_fits;
use crate::model::ObjectKind;
use crate::{Data, Device, Handle, NULL, Object, Outcome, Program, Result, Stop, call, create};

/// `clCreateKernel`.
pub fn create_kernel(program: &Handle, name: &str) -> Result<Handle> {
    // SAFETY: the name is passed with its NUL.
    unsafe { create!(clCreateKernel(program, name)) }
}

/// `clCloneKernel`.
pub fn clone_kernel(kernel: &Handle) -> Result<Handle> {
    // SAFETY: no host memory is passed.
    unsafe { create!(clCloneKernel(kernel)) }
}

/// The `num_kernels_ret` of `clCreateKernelsInProgram`.
pub fn count_kernels(program: &Handle) -> Result<Data<u32>> {
    let mut count = Data::poisoned(1);
    // SAFETY: only the count is asked for.
    unsafe { call!(clCreateKernelsInProgram(program, 0, NULL, &mut count)) }?;
    Ok(count)
}

/// `clCreateKernelsInProgram` with room for one kernel.
pub fn create_only_kernel(program: &Handle) -> Result<Handle> {
    let mut kernel = Handle::kernel();
    // SAFETY: there is room for one kernel, as the count says.
    unsafe { call!(clCreateKernelsInProgram(program, 1, &mut kernel, NULL)) }?;
    Ok(kernel)
}

impl Program {
    /// `clCreateKernelsInProgram` with room for `room` kernels. Gives as many as the driver has counted.
    pub fn create_kernels(&self, room: u32) -> Result<Vec<Handle>> {
        // The spare entries are for a faulty driver.
        let mut list = Data::<usize>::new(&vec![0; room as usize + 64]);
        let mut count = Data::<u32>::poisoned(1);
        // SAFETY: the list has more room than the driver is told.
        unsafe { call!(clCreateKernelsInProgram(self, room, &mut list, &mut count)) }?;
        if count[0] > room {
            return Err(Stop::fail(format!("clCreateKernelsInProgram made {} kernels in room for {room}", count[0])));
        }
        Ok((0..count[0] as usize).map(|index| Handle::from_list(ObjectKind::Kernel, &list, index)).collect())
    }
}

/// `clGetKernelSubGroupInfo`. The input and the answer each come with the size in bytes that the driver is told.
pub fn sub_group_info(
    kernel: &impl Object,
    device: &Device,
    name: u32,
    (input_size, input): (usize, Option<&Data<usize>>),
    (room, answer): (usize, &mut Data<usize>),
    size_ret: Option<&mut Data<usize>>,
) -> Outcome {
    input.iter().for_each(|input| assert_fits(input_size, input.size()));
    assert_fits(room, answer.size());
    size_ret.iter().for_each(|size| assert_fits(size_of::<usize>(), size.size()));
    // SAFETY: no size is more than that of the memory that goes with it.
    unsafe {
        match input {
            Some(input) => {
                call!(clGetKernelSubGroupInfo(kernel, device, name, input_size, input, room, answer, size_ret))
            }
            None => call!(clGetKernelSubGroupInfo(kernel, device, name, input_size, NULL, room, answer, size_ret)),
        }
    }
}
