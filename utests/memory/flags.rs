//! Which `cl_mem_flags` each call that creates a memory object accepts.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Buffer Objects
//! Spec: OpenCL API, Creating Image Objects

use super::queries::{HOST_ACCESS, KERNEL_ACCESS};
use crate::image::kind::{IMAGE_2D, IMAGE_3D, Kind};
use crate::image::plain::{FORMAT, as_memory, image_of, usual};
use crate::support::tables::{Row, pairs, try_all};
use cl_utest::api::{HostMemory, Image, Info, create_buffer, create_buffer_with_properties, create_sub_buffer};
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Result, Test, constant, make_utest};

const USE: u64 = CL_MEM_USE_HOST_PTR;
const ALLOC: u64 = CL_MEM_ALLOC_HOST_PTR;
const COPY: u64 = CL_MEM_COPY_HOST_PTR;

type Creation = Row<fn(&Test, u64, Option<&HostMemory>) -> Result<Handle>>;

fn legacy_image(t: &Test, kind: Kind, flags: u64, host: Option<&HostMemory>) -> Result<Handle> {
    kind.require(t)?;
    Image::legacy(t.context(), flags, FORMAT, &usual(kind), host).and_then(as_memory)
}

const CREATIONS: [Creation; 6] = [
    Row("clCreateBuffer", |t, flags, host| create_buffer(t.context(), flags, 256, host)),
    Row("clCreateBufferWithProperties", |t, flags, host| {
        t.require(Need::OpenCl(3, 0))?;
        create_buffer_with_properties(t.context(), &[0], flags, 256, host)
    }),
    Row("clCreateImage", |t, flags, host| {
        t.require(Need::Images)?;
        Image::new(t.context(), flags, FORMAT, &usual(IMAGE_2D), host).and_then(as_memory)
    }),
    Row("clCreateImageWithProperties", |t, flags, host| {
        t.require(Need::OpenCl(3, 0)).and(t.require(Need::Images))?;
        Image::with_properties(t.context(), &[0], flags, FORMAT, &usual(IMAGE_2D), host).and_then(as_memory)
    }),
    Row("clCreateImage2D", |t, flags, host| legacy_image(t, IMAGE_2D, flags, host)),
    Row("clCreateImage3D", |t, flags, host| legacy_image(t, IMAGE_3D, flags | default_access(flags), host)),
];

/// A device may be unable to write 3D images.
fn default_access(flags: u64) -> u64 {
    if KERNEL_ACCESS.iter().any(|access| flags & access != 0) { 0 } else { CL_MEM_READ_ONLY }
}

fn host_memory(is_wanted: bool) -> Option<HostMemory> {
    is_wanted.then(|| HostMemory::poisoned(2048))
}

const KERNEL_CONFLICTS: &[u64] = &[
    CL_MEM_READ_WRITE | CL_MEM_READ_ONLY,
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY,
    CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
];
const HOST_CONFLICTS: &[u64] = &[
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY,
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
];
const INVALID: [Row<&[u64]>; 4] = [
    Row("error::kernel_access_flags", KERNEL_CONFLICTS),
    Row("error::host_access_flags", HOST_CONFLICTS),
    Row("error::host_pointer_flags", &[USE | ALLOC, USE | COPY, USE | ALLOC | COPY]),
    // No extension has this bit.
    Row("error::unknown_flag", &[1 << 47]),
];

/// Flags that exclude each other, and unknown ones, give `CL_INVALID_VALUE`.
///
/// Table: CREATIONS
fn invalid_flags(t: &Test, (Row(_, create), Row(_, invalid)): (Creation, Row<&[u64]>)) -> Outcome {
    try_all(invalid, |&flags| {
        t.expect_error(create(t, flags, host_memory(flags & USE != 0).as_ref()), &[CL_INVALID_VALUE])
    })
}
make_utest!(
    invalid_flags,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = pairs(CREATIONS, INVALID)
);

/// A host pointer goes with `CL_MEM_USE_HOST_PTR` or `CL_MEM_COPY_HOST_PTR`; either alone gives `CL_INVALID_HOST_PTR`.
///
/// Table: CREATIONS
fn host_pointer_mismatch(t: &Test, (Row(_, create), _): (Creation, &str)) -> Outcome {
    try_all([0, ALLOC, USE, COPY, ALLOC | COPY], |flags| {
        t.expect_error(create(t, flags, host_memory(flags & (USE | COPY) == 0).as_ref()), &[CL_INVALID_HOST_PTR])
    })
}
make_utest!(
    host_pointer_mismatch,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = pairs(CREATIONS, ["error::host_pointer_mismatch"])
);

/// Every other combination is accepted, and `CL_MEM_FLAGS` repeats it.
///
/// Table: CREATIONS
/// Spec: OpenCL API, Memory Object Queries
fn valid_flags(t: &Test, (Row(function, create), _): (Creation, &str)) -> Outcome {
    let accesses = if function == "clCreateImage3D" { &[CL_MEM_READ_ONLY][..] } else { &KERNEL_ACCESS };
    try_all(pairs(pairs(accesses, HOST_ACCESS), [0, USE, ALLOC, COPY, ALLOC | COPY]), |((kernel, host), pointer)| {
        let memory = create(t, kernel | host | pointer, host_memory(pointer & (USE | COPY) != 0).as_ref())?;
        t.expect_info(Info::Memory(&memory), constant!(CL_MEM_FLAGS), kernel | host | pointer)
    })
}
make_utest!(valid_flags, requires = [Need::OpenCl(1, 2)], unnamed_params = pairs(CREATIONS, ["valid_flags"]));

type Derivation = Row<fn(&Test, &Handle, u64) -> Outcome>;

const DERIVATIONS: [Derivation; 2] = [
    Row("clCreateSubBuffer::flags", |_, parent, flags| create_sub_buffer(parent, flags, 0, 64).map(drop)),
    Row("clCreateImage::flags_of_buffer", |t, parent, flags| image_of(t, t.context(), parent, flags).map(drop)),
];

/// The flags of a parent and of its child, and whether the child may have them.
fn relations(kind: &str) -> Vec<((u64, u64), bool)> {
    let judge = |all: Vec<(u64, u64)>, rule: fn(u64, u64) -> bool| {
        all.into_iter().map(|(parent, child)| ((parent, child), rule(parent, child))).collect()
    };
    match kind {
        "kernel_access" => {
            judge(pairs(KERNEL_ACCESS, KERNEL_ACCESS), |parent, child| parent == CL_MEM_READ_WRITE || parent == child)
        }
        "host_access" => judge(pairs(HOST_ACCESS, HOST_ACCESS), |parent, child| {
            parent == 0 || [0, parent, CL_MEM_HOST_NO_ACCESS].contains(&child)
        }),
        "host_pointer" => judge(pairs([0, ALLOC], [USE, ALLOC, COPY]), |_, _| false),
        _ => judge([KERNEL_CONFLICTS, HOST_CONFLICTS].concat().into_iter().map(|it| (0, it)).collect(), |_, _| false),
    }
}

/// A sub-buffer or an image of a buffer may narrow its parent's access. Widening it, a flag for the host pointer, and
/// flags that exclude each other give `CL_INVALID_VALUE`.
///
/// Table: DERIVATIONS
fn derived_flags(t: &Test, (Row(_, derive), kind): (Derivation, &str)) -> Outcome {
    try_all(relations(kind), |((parent, child), is_allowed)| {
        let derived = derive(t, &create_buffer(t.context(), parent, 256, None)?, child);
        let lacks_pointer = child & (USE | COPY) != 0;
        let refusals = &[CL_INVALID_VALUE, CL_INVALID_HOST_PTR][..1 + usize::from(lacks_pointer)];
        t.expect_error(derived, if is_allowed { &[CL_SUCCESS] } else { refusals })
    })
}
make_utest!(
    derived_flags,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = pairs(DERIVATIONS, ["kernel_access", "host_access", "host_pointer", "conflicting"])
);
