//! Objects stay usable after the release of what they were made from, and so do those that pending commands use.
//!
//! Kernel: lifetime.cl stage
//! Spec: OpenCL API, Shared OpenCL Objects

use super::scene::{Scene, keep_busy};
use super::{expect_alive, expect_destroyed};
use crate::support::tables::Row;
use crate::threads::mixing::{BYTES, ITEMS, Values, expect_values, set_args};
use cl_utest::api::{Image, Info, Texels, buffer_holding, clone_kernel, create_context, create_kernel, create_queue};
use cl_utest::api::{create_sampler, create_sub_buffer, finish, on, set_context_destructor_callback, wait};
use cl_utest::bytemuck::cast_slice;
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, Local, Need, Outcome, Result, Test, constant, make_utest};

const FORMAT: [u32; 2] = [CL_RGBA, CL_UNSIGNED_INT32];

/// Buffers that take over the memory of one that was freed too soon.
fn successors(t: &Test) -> Result<Vec<Handle>> {
    (0..4).map(|_| buffer_holding(t.context(), 0, &[0xEE; BYTES])).collect()
}

/// Launches `stage` with arguments of its own, and checks the result.
fn expect_kernel_works(t: &Test, kernel: &Handle) -> Outcome {
    let (source, target) = (Values::new(t, t.context())?, Values::new(t, t.context())?);
    set_args(kernel, (&target.buffer, &source.buffer, Local(4), 9_u32))?;
    on(t.queue()).launch(kernel, ITEMS)?;
    expect_staged(t, &target.buffer, &source.expected)
}

fn expect_staged(t: &Test, target: &Handle, source: &[u32]) -> Outcome {
    let expected: Vec<u32> = source.iter().map(|value| value.wrapping_add(9)).collect();
    expect_values(t, "the kernel's results", on(t.queue()), target, &expected)
}

/// A kernel of a program that nothing else refers to.
fn lone_kernel(t: &Test) -> Result<Handle> {
    let program = Scene::shared(t)?.program_from_binary()?;
    let kernel = create_kernel(&program, "stage")?;
    program.release().map(|()| kernel)
}

/// A kernel can be queried and launched after its program has been released.
fn kernel_outlives_program(t: &Test) -> Outcome {
    let kernel = lone_kernel(t)?;
    t.expect_info_text(Info::Kernel(&kernel), constant!(CL_KERNEL_FUNCTION_NAME), "stage")?;
    t.expect_info_address(Info::Kernel(&kernel), constant!(CL_KERNEL_CONTEXT), t.context())?;
    expect_kernel_works(t, &kernel)
}
make_utest!(kernel_outlives_program);

/// A clone keeps its arguments and its program after the original has been released.
fn clone_outlives_kernel(t: &Test) -> Outcome {
    let (kernel, source, target) = (lone_kernel(t)?, Values::new(t, t.context())?, Values::new(t, t.context())?);
    set_args(&kernel, (&target.buffer, &source.buffer, Local(4), 9_u32))?;
    let clone = clone_kernel(&kernel)?;
    kernel.release()?;
    on(t.queue()).launch(&clone, ITEMS)?;
    expect_staged(t, &target.buffer, &source.expected)?;
    expect_kernel_works(t, &clone)
}
make_utest!(clone_outlives_kernel, requires = [Need::OpenCl(2, 1)]);

/// A pending launch runs though its kernel, program, input and queue have all been released.
fn launch_outlives_its_objects(t: &Test) -> Outcome {
    let (kernel, source, target) = (lone_kernel(t)?, Values::new(t, t.context())?, Values::new(t, t.context())?);
    let (queue, mut event) = (t.new_queue(0)?, Handle::event());
    set_args(&kernel, (&target.buffer, &source.buffer, Local(4), 9_u32))?;
    let _busy = keep_busy(t, t.context(), &queue)?;
    on(&queue).recording(&mut event).launch(&kernel, ITEMS)?;
    [kernel, source.buffer].into_iter().try_for_each(Handle::release)?;
    let _successors = successors(t)?;
    queue.release()?;
    wait(&[&event])?;
    expect_staged(t, &target.buffer, &source.expected)
}
make_utest!(launch_outlives_its_objects, requires = [Need::OpenCl(1, 1)]);

/// A pending launch reads an image through a sampler though both have been released.
///
/// Kernel: lifetime.cl sample
fn launch_outlives_image_and_sampler(t: &Test) -> Outcome {
    let (scene, texels, target) = (Scene::shared(t)?, Values::new(t, t.context())?, Values::new(t, t.context())?);
    let (kernel, kind) = (scene.kernel("sample")?, constant!(CL_MEM_OBJECT_IMAGE2D));
    let description = ImageDescription { kind, extent: [4, 1, 0, 0], pitches: [0; 2], buffer: None };
    let image = Image::new(t.context(), 0, FORMAT, &description, None)?;
    on(&scene.queue).buffer_to_image(&texels.buffer, 0, (&image, Texels { origin: [0; 3], region: [4, 1, 1] }))?;
    let sampler =
        create_sampler(t.context(), false, constant!(CL_ADDRESS_CLAMP_TO_EDGE), constant!(CL_FILTER_NEAREST))?;
    set_args(&kernel, (&target.buffer, &image, &sampler))?;
    let _busy = keep_busy(t, t.context(), &scene.queue)?;
    on(&scene.queue).launch(&*kernel, ITEMS / 4)?;
    drop(image);
    sampler.release()?;
    let _successors = successors(t)?;
    let expected: Vec<u32> = (0..ITEMS).map(|i| texels.expected[(i / 4).min(3) * 4 + i % 4]).collect();
    expect_values(t, "the texels", on(&scene.queue), &target.buffer, &expected)
}
make_utest!(launch_outlives_image_and_sampler, requires = [Need::OpenCl(1, 2), Need::Images]);

/// A sub-buffer keeps its contents after its buffer has been released, before or after its own first use.
///
/// Kernel: none
fn sub_buffer_outlives_buffer(t: &Test, Row(_, is_used): Row<bool>) -> Outcome {
    let Values { buffer, expected } = Values::new(t, t.context())?;
    let part = Values { buffer: create_sub_buffer(&buffer, 0, 0, BYTES / 2)?, expected: expected[..ITEMS / 2].into() };
    if is_used {
        part.expect(t, "before the release", on(t.queue()))?;
    }
    buffer.release()?;
    let _successors = successors(t)?;
    part.expect(t, "after the release", on(t.queue()))
}
make_utest!(
    sub_buffer_outlives_buffer,
    requires = [Need::OpenCl(1, 1)],
    params = [Row("used", true), Row("unused", false)]
);

/// An image keeps its contents after the buffer that holds them has been released.
///
/// Kernel: none
fn image_outlives_buffer(t: &Test) -> Outcome {
    let (Values { buffer, expected }, kind) = (Values::new(t, t.context())?, constant!(CL_MEM_OBJECT_IMAGE1D_BUFFER));
    let description = ImageDescription { kind, extent: [16, 0, 0, 0], pitches: [0; 2], buffer: Some(&buffer) };
    let image = Image::new(t.context(), 0, FORMAT, &description, None)?;
    buffer.release()?;
    let (_successors, all) = (successors(t)?, Texels { origin: [0; 3], region: [16, 1, 1] });
    let texels = on(t.queue()).read_image(&image, all, [0; 2], Data::poisoned(BYTES))?.wait()?;
    t.expect_bytes("the texels", &texels, cast_slice(&expected))
}
make_utest!(image_outlives_buffer, requires = [Need::OpenCl(1, 2), Need::Images]);

/// An event can be queried, waited for and put in a wait list after its queue has been released.
///
/// Kernel: none
fn event_outlives_queue(t: &Test) -> Outcome {
    let (source, target) = (Values::new(t, t.context())?, Values::new(t, t.context())?);
    let (queue, mut event) = (t.new_queue(CL_QUEUE_PROFILING_ENABLE)?, Handle::event());
    on(&queue).recording(&mut event).copy((&source.buffer, 0), (&target.buffer, 0), BYTES)?;
    finish(&queue)?;
    queue.release()?;
    cl_utest::let_the_driver_run();
    wait(&[&event])?;
    t.expect_info(Info::Event(&event), constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_COPY_BUFFER)?;
    t.expect_info_address(Info::Event(&event), constant!(CL_EVENT_CONTEXT), t.context())?;
    Info::Profiling(&event).value::<u64>(constant!(CL_PROFILING_COMMAND_END))?;
    expect_values(t, "the copy", on(t.queue()).after(&[&event]), &target.buffer, &source.expected)
}
make_utest!(event_outlives_queue, requires = [Need::OpenCl(1, 1)]);

/// A queue and a buffer work after their context has been released, and either keeps it from being destroyed.
///
/// Kernel: none
/// Spec: OpenCL API, Contexts
fn outlives_context(t: &Test, Row(_, last): Row<usize>) -> Outcome {
    let context = create_context(t.device())?;
    let has_callbacks = t.device().supports(Need::OpenCl(3, 0));
    let destroyed = has_callbacks.then(|| set_context_destructor_callback(&context)).transpose()?;
    let (queue, values) = (create_queue(&context, t.device(), 0)?, Values::new(t, &context)?);
    context.release()?;
    values.expect(t, "the buffer", on(&queue))?;
    finish(&queue)?;
    let mut objects = vec![queue, values.buffer];
    let last = objects.remove(last);
    objects.into_iter().try_for_each(Handle::release)?;
    cl_utest::let_the_driver_run();
    destroyed.iter().try_for_each(|destroyed| expect_alive(t, "the context", destroyed))?;
    last.release()?;
    destroyed.iter().try_for_each(|destroyed| expect_destroyed(t, "the context", destroyed))
}
make_utest!(outlives_context, params = [Row("queue", 0), Row("buffer", 1)]);
