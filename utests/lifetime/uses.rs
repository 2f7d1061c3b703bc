//! One use of each kind of object and command. What the commands compute is for other families to check.

use super::scene::{ORIGIN, REGION, SIZE, Scene, enqueue};
use crate::support::events::unless_refused;
use crate::support::tables::Row;
use crate::threads::mixing::set_args;
use cl_utest::api::{
    UserEvent, clone_kernel, create_pipe, create_queue, create_sampler, create_sub_buffer, finish, on,
};
use cl_utest::sys::*;
use cl_utest::{AddToEach, Data, Handle, Local, NULL, Need, Outcome, Result, Stop, call, constant};
use std::rc::Rc;

pub type Use = Row<fn(&Scene) -> Outcome>;

#[rustfmt::skip]
pub const BUFFERS: &[Use] = &[
    Row("unused_buffer", |s| s.source().map(drop)),
    Row("read", |s| enqueue!(s, clEnqueueReadBuffer(&*s.source()?, CL_FALSE, 0, SIZE, s.target()))),
    Row("blocking_read", |s| enqueue!(s, clEnqueueReadBuffer(&*s.source()?, CL_TRUE, 0, SIZE, s.target()))),
    Row("write", |s| enqueue!(s, clEnqueueWriteBuffer(&*s.buffer(0)?, CL_FALSE, 0, SIZE, s.host()))),
    Row("copy", |s| copy(s, &*s.source()?)),
    Row("copy_within", |s| s.source().and_then(|both| enqueue!(s, clEnqueueCopyBuffer(&*both, &*both, 0, 128, 64)))),
    Row("fill", |s| enqueue!(s, clEnqueueFillBuffer(&*s.buffer(0)?, s.host(), 16, 0, SIZE))),
    Row("read_rect", |s| enqueue!(s, clEnqueueReadBufferRect(&*s.source()?, CL_FALSE, ORIGIN, ORIGIN, REGION, 0, 0, 0, 0, s.target()))),
    Row("write_rect", |s| enqueue!(s, clEnqueueWriteBufferRect(&*s.buffer(0)?, CL_FALSE, ORIGIN, ORIGIN, REGION, 0, 0, 0, 0, s.host()))),
    Row("copy_rect", |s| enqueue!(s, clEnqueueCopyBufferRect(&*s.source()?, &*s.buffer(0)?, ORIGIN, ORIGIN, REGION, 0, 0, 0, 0))),
    Row("use_host_ptr", |s| copy(s, &*s.buffer(CL_MEM_USE_HOST_PTR)?)),
    Row("alloc_host_ptr", |s| copy(s, &*s.buffer(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)?)),
];

pub const MAPS: &[Use] = &[
    Row("map_for_reading", |s| map(s, &*s.source()?, CL_MAP_READ)),
    Row("map_for_writing", |s| map(s, &*s.source()?, CL_MAP_WRITE)),
    Row("map_invalidating", |s| map(s, &*s.buffer(CL_MEM_ALLOC_HOST_PTR)?, CL_MAP_WRITE_INVALIDATE_REGION)),
    Row("map_host_ptr", |s| map(s, &*s.buffer(CL_MEM_USE_HOST_PTR)?, CL_MAP_READ)),
    Row("pending_map", |s| {
        let buffer = s.source()?;
        let pointer = enqueue!(create, s, clEnqueueMapBuffer(&*buffer, CL_FALSE, CL_MAP_WRITE, 0, SIZE))?;
        enqueue!(s, clEnqueueUnmapMemObject(&*buffer, pointer.at(0)))
    }),
    Row("migrate", |s| migrate(s, &*s.source()?, 0)),
    Row("migrate_to_host", |s| migrate(s, &*s.source()?, CL_MIGRATE_MEM_OBJECT_HOST)),
    Row("migrate_undefined", |s| migrate(s, &*s.source()?, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
];

pub const SUB_BUFFERS: &[Use] = &[
    Row("unused_sub_buffer", |s| sub_buffer(s, &*s.source()?).map(drop)),
    Row("copy_sub_buffer", |s| copy(s, &*sub_buffer(s, &*s.source()?)?)),
    Row("map_sub_buffer", |s| map(s, &*sub_buffer(s, &*s.source()?)?, CL_MAP_WRITE)),
    Row("migrate_sub_buffer", |s| migrate(s, &*sub_buffer(s, &*s.source()?)?, 0)),
    Row("sub_buffer_and_parent", |s| {
        let parent = s.source()?;
        let part = sub_buffer(s, &parent)?;
        [&part, &parent, &part]
            .iter()
            .try_for_each(|buffer| enqueue!(s, clEnqueueFillBuffer(&***buffer, s.host(), 4, 0, 64)))
    }),
];

#[rustfmt::skip]
pub const IMAGES: &[Use] = &[
    Row("read_image", |s| enqueue!(s, clEnqueueReadImage(&*s.image(None)?, CL_FALSE, ORIGIN, REGION, 0, 0, s.target()))),
    Row("write_image", |s| enqueue!(s, clEnqueueWriteImage(&*s.image(None)?, CL_FALSE, ORIGIN, REGION, 0, 0, s.host()))),
    Row("fill_image", |s| enqueue!(s, clEnqueueFillImage(&*s.image(None)?, s.host(), ORIGIN, REGION))),
    Row("copy_image", |s| enqueue!(s, clEnqueueCopyImage(&*s.image(None)?, &*s.image(None)?, ORIGIN, ORIGIN, REGION))),
    Row("image_to_buffer", |s| enqueue!(s, clEnqueueCopyImageToBuffer(&*s.image(None)?, &*s.buffer(0)?, ORIGIN, REGION, 0))),
    Row("buffer_to_image", |s| enqueue!(s, clEnqueueCopyBufferToImage(&*s.source()?, &*s.image(None)?, 0, ORIGIN, REGION))),
    Row("map_image", |s| map_image(s, &*s.image(None)?)),
    Row("migrate_image", |s| migrate(s, &*s.image(None)?, 0)),
    Row("unused_image_of_buffer", |s| s.image(Some(&*s.source()?)).map(drop)),
    Row("read_image_of_buffer", |s| enqueue!(s, clEnqueueReadImage(&*s.image(Some(&*s.source()?))?, CL_FALSE, ORIGIN, &[4, 1, 1], 0, 0, s.target()))),
    Row("map_image_of_buffer", |s| map_image(s, &*s.image(Some(&*s.source()?))?)),
];

pub const LAUNCHES: &[Use] = &[
    Row("launch", |s| s.launch(&*stage(s, &*s.buffer(0)?)?)),
    Row("task", |s| enqueue!(s, clEnqueueTask(&*stage(s, &*s.buffer(0)?)?))),
    Row("launch_on_sub_buffer", |s| s.launch(&*stage(s, &*sub_buffer(s, &*s.source()?)?)?)),
    Row("arguments_replaced", |s| {
        let kernel = stage(s, &*s.buffer(0)?)?;
        s.launch(&kernel)?;
        set_args(&kernel, (&*s.buffer(0)?, &*s.source()?, Local(8), 2_u32))?;
        s.launch(&kernel)
    }),
    Row("launch_clone", |s| {
        s.t.require(Need::OpenCl(2, 1))?;
        s.launch(&s.keep(clone_kernel(&*stage(s, &*s.buffer(0)?)?)?))
    }),
    Row("launch_on_image", |s| {
        let (image, kernel) = (s.image(None)?, s.kernel("sample")?);
        set_args(&kernel, (&*s.buffer(0)?, &*image, &*sampler(s)?))?;
        s.launch(&kernel)
    }),
    Row("native_kernel", native_kernel),
];

/// Whether the driver refuses these is for the tests of errors. It must leave nothing behind either way.
#[rustfmt::skip]
pub const REFUSALS: &[Use] = &[
    Row("refused_read", |s| unless_refused(enqueue!(s, clEnqueueReadBuffer(&*s.buffer(CL_MEM_HOST_NO_ACCESS)?, CL_FALSE, 0, SIZE, s.target())))),
    Row("refused_copy", |s| s.source().and_then(|both| unless_refused(enqueue!(s, clEnqueueCopyBuffer(&*both, &*both, 0, 8, 64))))),
    Row("refused_map", |s| unless_refused(map(s, &*s.buffer(CL_MEM_HOST_NO_ACCESS)?, CL_MAP_READ))),
    Row("refused_migration", |s| unless_refused(migrate(s, &*s.source()?, 1 << 20))),
    Row("refused_sub_buffer", |s| unless_refused(create_sub_buffer(&*s.source()?, 0, 0, 2 * SIZE).map(drop))),
    Row("refused_launch", |s| unless_refused(enqueue!(s, clEnqueueNDRangeKernel(&*stage(s, &*s.buffer(0)?)?, 0, NULL, &[4], &[1])))),
    Row("refused_group_size", |s| unless_refused(enqueue!(s, clEnqueueNDRangeKernel(&*stage(s, &*s.buffer(0)?)?, 1, NULL, &[4], &[3])))),
];

pub const PIPES: &[Use] = &[Row("pipe", |s| {
    s.t.require(Need::Feature("__opencl_c_pipes"))?;
    s.keep_memory(create_pipe(&s.context, 0, 4, 16)?);
    Ok(())
})];

/// The uses from here on have no memory objects.
pub const EVENTS: &[Use] = &[
    Row("marker", |s| enqueue!(s, clEnqueueMarkerWithWaitList())),
    Row("barrier", |s| enqueue!(s, clEnqueueBarrierWithWaitList())),
    Row("user_event", |s| {
        let user_event = UserEvent::new(&s.context)?;
        s.follow(user_event.event().retain()?);
        enqueue!(s, clEnqueueMarkerWithWaitList())?;
        user_event.complete()
    }),
    Row("event_callbacks", event_callbacks),
    Row("second_queue", |s| {
        let (queue, mut event) =
            (s.keep(create_queue(&s.context, s.t.device(), CL_QUEUE_PROFILING_ENABLE)?), Handle::event());
        on(&queue).recording(&mut event).marker()?;
        s.follow(event);
        enqueue!(s, clEnqueueMarkerWithWaitList())?;
        finish(&queue)
    }),
];

pub const SAMPLERS: &[Use] = &[Row("sampler", |s| sampler(s).map(drop))];

#[rustfmt::skip]
pub const SVM: &[Use] = &[
    Row("svm_allocation", |s| s.with_svm(|_| Ok(()))),
    Row("svm_fill", |s| s.with_svm(|svm| enqueue!(s, clEnqueueSVMMemFill(svm, s.host(), 16, SIZE)))),
    Row("svm_write", |s| s.with_svm(|svm| enqueue!(s, clEnqueueSVMMemcpy(CL_FALSE, svm, s.host(), SIZE)))),
    Row("svm_read", |s| s.with_svm(|svm| enqueue!(s, clEnqueueSVMMemcpy(CL_FALSE, s.target(), svm, SIZE)))),
    Row("svm_copy", |s| s.with_svm(|from| s.with_svm(|to| enqueue!(s, clEnqueueSVMMemcpy(CL_FALSE, to, from, SIZE))))),
    Row("svm_map", |s| s.with_svm(|svm| {
        enqueue!(s, clEnqueueSVMMap(CL_FALSE, CL_MAP_WRITE, svm, SIZE))?;
        enqueue!(s, clEnqueueSVMUnmap(svm))
    })),
    Row("svm_migrate", |s| {
        s.t.require(Need::OpenCl(2, 1))?;
        s.with_svm(|svm| enqueue!(s, clEnqueueSVMMigrateMem(1, &[svm], &[SIZE], 0)))
    }),
    Row("svm_launch", |s| s.with_svm(|svm| {
        let kernel = s.kernel("stage")?;
        set_args(&kernel, (svm, &*s.source()?, Local(4), 1_u32))?;
        s.launch(&kernel)
    })),
];

pub const SVM_FREE: &[Use] =
    &[Row("svm_enqueued_free", |s| enqueue!(s, clEnqueueSVMFree(2, &[s.svm()?.at(0), s.svm()?.at(0)], NULL, NULL)))];

pub const SVM_FREE_CALLBACK: &[Use] = &[Row("svm_free_callback", |s| {
    s.with_svm(|svm| enqueue!(s, clEnqueueSVMFree(1, &[svm], &s.callback, &s.callback)))
})];

pub fn copy(s: &Scene, source: &Handle) -> Outcome {
    enqueue!(s, clEnqueueCopyBuffer(source, &*s.buffer(0)?, 0, 0, 64))
}

fn map(s: &Scene, buffer: &Handle, flags: u64) -> Outcome {
    let pointer = enqueue!(create, s, clEnqueueMapBuffer(buffer, CL_TRUE, flags, 0, 64))?;
    enqueue!(s, clEnqueueUnmapMemObject(buffer, pointer.at(0)))
}

fn map_image(s: &Scene, image: &Handle) -> Outcome {
    let pitch = &mut Data::<usize>::poisoned(1);
    let pointer =
        enqueue!(create, s, clEnqueueMapImage(image, CL_TRUE, CL_MAP_WRITE, ORIGIN, &[4, 1, 1], pitch, NULL))?;
    enqueue!(s, clEnqueueUnmapMemObject(image, pointer.at(0)))
}

fn migrate(s: &Scene, memory: &Handle, flags: u64) -> Outcome {
    enqueue!(s, clEnqueueMigrateMemObjects(2, &[memory, &*s.source()?], flags))
}

fn sub_buffer(s: &Scene, parent: &Handle) -> Result<Rc<Handle>> {
    Ok(s.keep_memory(create_sub_buffer(parent, 0, 0, SIZE / 2)?))
}

pub fn sampler(s: &Scene) -> Result<Rc<Handle>> {
    s.t.require(Need::Images)?;
    Ok(s.keep(create_sampler(&s.context, false, constant!(CL_ADDRESS_CLAMP), constant!(CL_FILTER_NEAREST))?))
}

/// The kernel `stage`, with its arguments set.
pub fn stage(s: &Scene, target: &Handle) -> Result<Rc<Handle>> {
    let kernel = s.kernel("stage")?;
    set_args(&kernel, (target, &*s.source()?, Local(4), 1_u32)).map(|()| kernel)
}

fn native_kernel(s: &Scene) -> Outcome {
    if s.t.device().info::<u64>(CL_DEVICE_EXECUTION_CAPABILITIES)? & CL_EXEC_NATIVE_KERNEL == 0 {
        return Err(Stop::skip("needs native kernels"));
    }
    let (buffer, mut arguments) = (s.source()?, Data::<usize>::new(&[0, 4, 1]));
    arguments.write_address(0, &*buffer);
    enqueue!(s, clEnqueueNativeKernel(AddToEach, arguments.at(0), arguments.size(), 1, &[&*buffer], &[arguments.at(0)]))
}

fn event_callbacks(s: &Scene) -> Outcome {
    let mut event = Handle::event();
    on(&s.queue).recording(&mut event).marker()?;
    let event = s.keep(event);
    // SAFETY: the callback gets its own record.
    let register = |status| unsafe { call!(clSetEventCallback(&*event, status, &s.callback, &s.callback)) };
    constant!(CL_SUBMITTED, CL_RUNNING, CL_COMPLETE).into_iter().try_for_each(register)?;
    finish(&s.queue)?;
    register(constant!(CL_COMPLETE))
}
