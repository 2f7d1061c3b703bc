//! Semaphores that OpenCL exports as a file descriptor, and imports again.
//!
//! Kernel: none
//! Spec: OpenCL API, Exporting Semaphore External Handles

use super::signals::expect_hand_over;
use super::{BINARY, answer, binary, properties, semaphore_with};
use crate::extension::answers::{device_answer, expect_number, platform_answer};
use crate::extension::device_queries::expect_among;
use crate::extension::require_revision;
use crate::support::tables::{Misuse, Row};
use cl_utest::api::SIZE_T;
use cl_utest::sys::*;
use cl_utest::{
    Constant, Data, Handle, NULL, Need, Outcome, Result, Revision, Stop, Test, Type, bytemuck, call, constant, create,
    make_utest,
};

const EXTENSION: &str = "cl_khr_external_semaphore";
const FAMILY: &str = "extension::cl_khr_external_semaphore";
const EXTERNAL: Need = Need::Extension(EXTENSION);
const DESCRIPTORS: Need = Need::Extension("cl_khr_external_semaphore_opaque_fd");

const OPAQUE_FD: u32 = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR;
const IMPORT: Constant<u32> = constant!(CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR);
const EXPORT: Constant<u32> = constant!(CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);

/// The device can import and export each type of handle that its platform can.
///
/// Spec: OpenCL API, Querying Platform Info
fn handle_types(t: &Test, Row(_, [of_platform, of_device]): Row<[Constant<u32>; 2]>) -> Outcome {
    expect_among(t, "the platform's handle types", &platform_answer(t, of_platform)?, of_device)
}
make_utest!(
    handle_types,
    family = FAMILY,
    requires = [EXTERNAL],
    harm = Query,
    params = [
        Row("import", [constant!(CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR), IMPORT]),
        Row("export", [constant!(CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR), EXPORT]),
    ]
);

fn require_descriptors(t: &Test, direction: Constant<u32>) -> Outcome {
    let is_offered = device_answer::<u32>(t, direction)?.contains(&OPAQUE_FD);
    if is_offered { Ok(()) } else { Err(Stop::skip(format!("needs opaque file descriptors in {}", direction.1))) }
}

fn exportable(t: &Test) -> Result<Handle> {
    require_descriptors(t, EXPORT)?;
    let types = [CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, OPAQUE_FD.into(), CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR];
    semaphore_with(t, &properties(&types))
}

/// A semaphore is exportable exactly if it was created with a type of handle, and it reports that type.
///
/// Spec: OpenCL API, Semaphore Queries
fn export_info(t: &Test, Row(_, is_exportable): Row<bool>) -> Outcome {
    require_revision(t, EXTENSION, Revision(0, 9, 1))?;
    let semaphore = if is_exportable { exportable(t) } else { binary(t) }?;
    let claim = answer(&semaphore, CL_SEMAPHORE_EXPORTABLE_KHR)?;
    expect_number(t, "CL_SEMAPHORE_EXPORTABLE_KHR", &claim, Type::Uint, u64::from(is_exportable))?;
    let types = answer(&semaphore, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR as u32)?;
    let expected = if is_exportable { &OPAQUE_FD.to_ne_bytes()[..] } else { &[] };
    t.expect_eq("CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", &*types, expected)
}
make_utest!(
    export_info,
    family = FAMILY,
    requires = [EXTERNAL],
    harm = Query,
    params = [Row("exportable", true), Row("plain", false)]
);

/// A semaphore and the one that is imported from its descriptor act as one, whichever of them is signalled.
///
/// Spec: OpenCL API, Importing Semaphore External Handles
fn export_and_import(t: &Test, signalled: &str) -> Outcome {
    require_descriptors(t, IMPORT)?;
    let (exported, mut size) = (exportable(t)?, Data::poisoned(size_of::<usize>()));
    // The driver writes the descriptor into the low half of its property's value.
    let low_half = 8 * (BINARY.len() + 1) + if cfg!(target_endian = "big") { 4 } else { 0 };
    let list = Data::<u8>::new(bytemuck::cast_slice(&properties(&[OPAQUE_FD.into(), 0])));
    // SAFETY: the value has room for an `int`, and there is room for the size.
    unsafe {
        call!(clGetSemaphoreHandleForTypeKHR(&exported, t.device(), OPAQUE_FD, 4, list.at(low_half), &mut size))
    }?;
    expect_number(t, "handle_size_ret", &size, SIZE_T, 4)?;
    // SAFETY: the list ends in 0. The import takes the descriptor over.
    let imported = unsafe { create!(clCreateSemaphoreWithPropertiesKHR(t.context(), &list)) }?;
    if signalled == "exported" {
        expect_hand_over(t, &exported, &imported)
    } else {
        expect_hand_over(t, &imported, &exported)
    }
}
make_utest!(export_and_import, family = FAMILY, requires = [EXTERNAL, DESCRIPTORS], params = ["exported", "imported"]);

fn export(t: &Test, semaphore: Option<&Handle>, has_device: bool, room: usize) -> Outcome {
    let (device, mut descriptor) = (has_device.then(|| t.device()), Data::<i32>::poisoned(4));
    // SAFETY: no row gives more room than that of one `int`.
    unsafe { call!(clGetSemaphoreHandleForTypeKHR(semaphore, device, OPAQUE_FD, room, &mut descriptor, NULL)) }
}

const MISUSES: &[Misuse<Handle>] = &[
    Misuse("clGetSemaphoreHandleForTypeKHR::null_semaphore", &[CL_INVALID_SEMAPHORE_KHR], |t, _| {
        export(t, None, true, 4)
    }),
    Misuse("clGetSemaphoreHandleForTypeKHR::null_device", &[CL_INVALID_DEVICE], |t, semaphore| {
        export(t, Some(semaphore), false, 4)
    }),
    Misuse("clGetSemaphoreHandleForTypeKHR::short_handle", &[CL_INVALID_VALUE], |t, semaphore| {
        export(t, Some(semaphore), true, 3)
    }),
    Misuse("clGetSemaphoreHandleForTypeKHR::not_exportable", &[CL_INVALID_VALUE], |t, _| {
        export(t, Some(&binary(t)?), true, 4)
    }),
];

/// A wrong export gives the error that the specification lists.
///
/// Table: MISUSES
fn export_error(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    misuse.check(t, &exportable(t)?)
}
make_utest!(
    export_error,
    family = FAMILY,
    requires = [EXTERNAL, DESCRIPTORS],
    harm = ErrorCode,
    unnamed_params = MISUSES
);
