//! The pointers, pitches and sizes of single calls on memory objects that the specification gives an error.
//!
//! Kernel: none
//! Spec: OpenCL API, Buffer Objects
//! Spec: OpenCL API, Unmapping Mapped Memory Objects
//! Spec: OpenCL API, Migrating Memory Objects

use super::operands::Operand;
use super::tracked::base_alignment;
use crate::support::tables::{Misuse, try_all};
use cl_utest::api::{Rect, create_buffer, create_context, create_sub_buffer, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Need, Outcome, Result, Stop, Test, call, create, make_utest};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OBJECT: &[i32] = &[CL_INVALID_MEM_OBJECT];
const ORIGIN: &[usize] = &[0; 3];
const REGION: [usize; 3] = [4, 2, 2];
const PACKED: Rect = Rect::new([0; 3], 0, 0);

fn buffer(t: &Test) -> Result<Handle> {
    Operand::Buffer.create(t, t.context(), 0)
}

/// Maps a buffer, lets `unmap` misuse the pointer, and unmaps it if that was refused.
fn while_mapped(t: &Test, buffer: &Handle, unmap: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    let mapping = on(t.queue()).map(buffer, CL_MAP_READ, 0, 64)?.wait()?;
    unmap(mapping.pointer()).or_else(|stop| cl_utest::untraced(|| on(t.queue()).unmap(mapping)).and(Err(stop)))
}

fn unmap(t: &Test, memory: Option<&Handle>, pointer: &Handle) -> Outcome {
    // SAFETY: the pointer comes from a map for reading, so that no driver stores through it.
    unsafe { call!(clEnqueueUnmapMemObject(t.queue(), memory, pointer.at(0), 0, NULL, NULL)) }
}

fn just_too_large(t: &Test, _: &Handle) -> Outcome {
    let size = usize::try_from(t.device().info::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)? + 1);
    create_buffer(t.context(), 0, size.map_err(|_| Stop::skip("needs a wider size_t on the host"))?, None).map(drop)
}

// SAFETY: each pointer is NULL, for the driver to refuse, or leads to as much as the call takes.
#[rustfmt::skip]
static MISUSES: &[Misuse<Handle>] = unsafe { &[
    Misuse("clCreateBuffer::above_the_largest_allocation", &[CL_INVALID_BUFFER_SIZE], just_too_large),
    Misuse("clCreateBufferWithProperties::unknown_name", &[CL_INVALID_PROPERTY], |t, _| {
        t.require(Need::OpenCl(3, 0))?;
        create!(clCreateBufferWithProperties(t.context(), &[7_u64, 1, 0], 0, 64, NULL)).map(drop)
    }),
    Misuse("clCreateSubBuffer::null_region", VALUE, |_, b| create!(clCreateSubBuffer(b, 0, CL_BUFFER_CREATE_TYPE_REGION, NULL)).map(drop)),
    Misuse("clCreateSubBuffer::unknown_type", VALUE, |_, b| create!(clCreateSubBuffer(b, 0, 7, &Data::new(&[0_usize, 8]))).map(drop)),
    Misuse("clCreateSubBuffer::of_an_image", OBJECT, |t, _| create_sub_buffer(&Operand::Image.create(t, t.context(), 0)?, 0, 0, 8).map(drop)),
    Misuse("clCreateSubBuffer::size_wraps", VALUE, |t, _| {
        let step = base_alignment(t)?;
        create_sub_buffer(&create_buffer(t.context(), 0, 2 * step, None)?, 0, step, usize::MAX - step + 9).map(drop)
    }),
    Misuse("clCreateSubBuffer::origin_wraps", VALUE, |t, b| {
        let step = base_alignment(t)?;
        create_sub_buffer(b, 0, step.wrapping_neg(), step + 8).map(drop)
    }),
    Misuse("clSetMemObjectDestructorCallback::null_function", VALUE, |_, b| call!(clSetMemObjectDestructorCallback(b, NULL, NULL))),
    Misuse("clEnqueueReadBuffer::null_pointer", VALUE, |t, b| call!(clEnqueueReadBuffer(t.queue(), b, CL_TRUE, 0, 8, NULL, 0, NULL, NULL))),
    Misuse("clEnqueueWriteBuffer::null_pointer", VALUE, |t, b| call!(clEnqueueWriteBuffer(t.queue(), b, CL_TRUE, 0, 8, NULL, 0, NULL, NULL))),
    Misuse("clEnqueueFillBuffer::null_pattern", VALUE, |t, b| call!(clEnqueueFillBuffer(t.queue(), b, NULL, 4, 0, 8, 0, NULL, NULL))),
    Misuse("clEnqueueReadBufferRect::null_pointer", VALUE, |t, b| {
        call!(clEnqueueReadBufferRect(t.queue(), b, CL_TRUE, ORIGIN, ORIGIN, &REGION, 0, 0, 0, 0, NULL, 0, NULL, NULL))
    }),
    Misuse("clEnqueueWriteBufferRect::null_pointer", VALUE, |t, b| {
        call!(clEnqueueWriteBufferRect(t.queue(), b, CL_TRUE, ORIGIN, ORIGIN, &REGION, 0, 0, 0, 0, NULL, 0, NULL, NULL))
    }),
    Misuse("clEnqueueMapBuffer::size_wraps", VALUE, |t, b| {
        create!(clEnqueueMapBuffer(t.queue(), b, CL_TRUE, CL_MAP_READ, 16, usize::MAX - 7, 0, NULL, NULL)).map(drop)
    }),
    Misuse("clEnqueueUnmapMemObject::null_object", OBJECT, |t, b| while_mapped(t, b, |pointer| unmap(t, None, pointer))),
    Misuse("clEnqueueUnmapMemObject::map_of_another_buffer", VALUE, |t, b| {
        let other = buffer(t)?;
        while_mapped(t, b, |pointer| unmap(t, Some(&other), pointer))
    }),
    Misuse("clEnqueueUnmapMemObject::null_pointer", VALUE, |t, b| {
        while_mapped(t, b, |_| call!(clEnqueueUnmapMemObject(t.queue(), b, NULL, 0, NULL, NULL)))
    }),
    Misuse("clEnqueueMigrateMemObjects::null_list", VALUE, |t, _| call!(clEnqueueMigrateMemObjects(t.queue(), 1, NULL, 0, 0, NULL, NULL))),
    Misuse("clEnqueueMigrateMemObjects::null_object", OBJECT, |t, b| {
        let mut list = Data::new(&[0_usize; 2]);
        list.write_address(0, b);
        call!(clEnqueueMigrateMemObjects(t.queue(), 2, &list, 0, 0, NULL, NULL))
    }),
    Misuse("clEnqueueMigrateMemObjects::other_context", &[CL_INVALID_CONTEXT], |t, b| {
        let context = create_context(t.device())?;
        on(t.queue()).migrate(&[b, &Operand::Buffer.create(t, &context, 0)?], 0)
    }),
] };

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn misuse(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    misuse.check(t, &buffer(t)?)
}
make_utest!(misuse, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = MISUSES);

/// Each pitch of a rectangular command gives `CL_INVALID_VALUE` if it is too short for the region. From OpenCL 3.1 on,
/// so does a slice pitch that is no multiple of the row pitch; older versions ask for both faults at once.
fn wrong_pitches(t: &Test, (function, _, fault): (&str, &str, &str)) -> Outcome {
    let wrong = match fault {
        "short_rows" => Rect::new([0; 3], 3, 0),
        "short_slices" => Rect::new([0; 3], 5, 9),
        _ => t.require(Need::OpenCl(3, 1)).map(|()| Rect::new([0; 3], 5, 11))?,
    };
    let (first, second) = (buffer(t)?, buffer(t)?);
    try_all([(wrong, PACKED), (PACKED, wrong)], |(one, other)| {
        let (command, host) = (on(t.queue()), Data::poisoned(256));
        let enqueued = match function {
            "clEnqueueReadBufferRect" => command.read_rect((&first, one), (host, other), REGION).map(drop),
            "clEnqueueWriteBufferRect" => command.write_rect((&first, one), (host, other), REGION).map(drop),
            _ => command.copy_rect((&first, one), (&second, other), REGION),
        };
        t.expect_error(enqueued, VALUE)
    })
}
make_utest!(
    wrong_pitches,
    requires = [Need::OpenCl(1, 1)],
    harm = ErrorCode,
    unnamed_params = ["clEnqueueReadBufferRect", "clEnqueueWriteBufferRect", "clEnqueueCopyBufferRect"]
        .into_iter()
        .flat_map(|function| ["short_rows", "short_slices", "slices_of_part_rows"].map(|it| (function, "error", it)))
);
