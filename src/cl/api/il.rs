//! Programs in an intermediate language.

use crate::{Data, Device, Handle, Result, Version, create};

/// `clCreateProgramWithIL`, or before OpenCL 2.1 the function of `cl_khr_il_program`.
pub fn program_with_il(context: &Handle, device: &Device, module: &Data<u8>) -> Result<Handle> {
    // SAFETY: the length is that of the module.
    unsafe {
        match device.version >= Version(2, 1) {
            true => create!(clCreateProgramWithIL(context, module, module.size())),
            false => create!(clCreateProgramWithILKHR(context, module, module.size())),
        }
    }
}
