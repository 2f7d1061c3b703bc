//! What a launch makes of arguments that are unset, refused or too large.
//!
//! Kernel: ndrange/launches.cl through_local
//! Spec: OpenCL API, Executing Kernels
//! Spec: OpenCL API, Setting Kernel Arguments

use super::source;
use crate::image::kind::IMAGE_2D;
use crate::image::plain::image;
use cl_utest::api::{create_sampler, finish, on};
use cl_utest::sys::*;
use cl_utest::{Arg, Kernel, Local, NdRange, Need, Object, Outcome, Stop, Test, constant, make_utest};

/// Sets all arguments but one, and checks that neither kind of launch is accepted until that one is set.
fn expect_needed(t: &Test, kernel: &Kernel, arguments: &[&dyn Arg], unset: usize) -> Outcome {
    for (index, argument) in arguments.iter().enumerate().filter(|&(index, _)| index != unset) {
        argument.set(kernel.handle(), index as u32)?;
    }
    t.expect_error(on(t.queue()).launch(kernel, 1), &[CL_INVALID_KERNEL_ARGS])?;
    t.expect_error(on(t.queue()).task(kernel), &[CL_INVALID_KERNEL_ARGS])?;
    arguments[unset].set(kernel.handle(), unset as u32)?;
    on(t.queue()).task(kernel)?;
    finish(t.queue())
}

/// A local argument that was never given a size gives `CL_INVALID_KERNEL_ARGS`.
fn error_unset_local_argument(t: &Test) -> Outcome {
    let (kernel, value) = (t.kernel(source("through_local"))?, t.buffer(&[6_u32])?);
    expect_needed(t, &kernel, &[&Local(8), &2_u32, &value], 0)?;
    t.expect_each(&value.read()?, |_| 7)
}
make_utest!(error_unset_local_argument, harm = ErrorCode);

/// So does an image or a sampler that was never set.
///
/// Kernel: ndrange/launches.cl first_texel
fn error_unset_object(t: &Test, unset: &str) -> Outcome {
    let (kernel, red) = (t.kernel(source("first_texel"))?, t.output::<u32>(1)?);
    let image = image(t, t.context(), IMAGE_2D, CL_MEM_READ_ONLY)?;
    on(t.queue()).fill_image(&image, IMAGE_2D.texels([0; 3], IMAGE_2D.size()), [9, 1, 2, 3])?;
    let sampler = create_sampler(t.context(), false, constant!(CL_ADDRESS_NONE), constant!(CL_FILTER_NEAREST))?;
    expect_needed(t, &kernel, &[&image, &sampler, &red], usize::from(unset == "sampler"))?;
    t.expect_each(&red.read()?, |_| 9)
}
make_utest!(
    error_unset_object,
    requires = [Need::Images, Need::OpenCl(1, 2)],
    harm = ErrorCode,
    params = ["image", "sampler"]
);

/// A refused `clSetKernelArg` changes nothing: an unset argument stays unset, and a set one keeps its value.
fn refused_argument_changes_nothing(t: &Test) -> Outcome {
    let (kernel, value) = (t.kernel(source("through_local"))?, t.buffer(&[6_u32])?);
    let refuse = |index| t.expect_error(0_u16.set(kernel.handle(), index), &[CL_INVALID_ARG_SIZE]);
    refuse(1)?;
    expect_needed(t, &kernel, &[&Local(8), &2_u32, &value], 1)?;
    refuse(1).and(refuse(2))?;
    on(t.queue()).task(&kernel)?;
    t.expect_each(&value.read()?, |_| 8)
}
make_utest!(refused_argument_changes_nothing, requires = [Need::OpenCl(3, 0)]);

/// A launch with more local memory than the device has either lacks the resources or works, and later launches work.
fn too_much_local_memory(t: &Test) -> Outcome {
    let (kernel, value) = (t.kernel(source("through_local"))?, t.buffer(&[6_u32])?);
    let (size, queue) = (t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? as usize + 1024, t.new_queue(0)?);
    // Only the first word is used, so that a driver that gives less than it was asked for harms nothing.
    let launched = kernel.set_args((Local(size), 1_u32, &value)).and_then(|()| on(&queue).task(&kernel));
    let has_run = match launched {
        Ok(()) => finish(&queue).is_ok(),
        Err(refusal @ Stop::Refused { .. }) => {
            let codes = [CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE];
            t.expect_error::<()>(Err(refusal), &codes).map(|()| false)?
        }
        Err(other) => return Err(other),
    };
    kernel.launch(NdRange::new([1], [1]), (Local(8), 2_u32, &value))?;
    // A launch that was accepted may still have been terminated.
    t.expect_each(&value.read()?, |_| cl_utest::Want::Between(7, 7 + u32::from(has_run)))
}
make_utest!(too_much_local_memory);
