//! The two calls that create a context: their properties, their callback and their errors.
//!
//! Kernel: none
//! Spec: OpenCL API, Contexts

use super::platforms::absent_type;
use crate::support::tables::{Misuse, Row, pairs};
use cl_utest::api::{Info, buffer_holding, create_buffer, create_context, create_queue, device_ids, on};
use cl_utest::sys::*;
use cl_utest::{
    Callback, Data, Handle, NULL, Need, OnPlatform, Outcome, Result, Test, call, constant, create, make_utest,
};

const PROPERTY: &[i32] = &[CL_INVALID_PROPERTY];
const WORD: usize = size_of::<isize>();

/// The list with the platform as the value of each `CL_CONTEXT_PLATFORM`, and a 0 at its end.
fn properties(t: &Test, list: &[[isize; 2]]) -> Data<isize> {
    let mut data = Data::new(&[list.as_flattened(), &[0]].concat());
    for (index, _) in list.iter().enumerate().filter(|(_, [name, _])| *name == CL_CONTEXT_PLATFORM) {
        data.write_address((2 * index + 1) * WORD, &t.device().platform);
    }
    data
}

const PLATFORM: [isize; 2] = [CL_CONTEXT_PLATFORM, 0];
const NO_USER_SYNC: [isize; 2] = [CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE as isize];

fn own_type(t: &Test) -> u64 {
    t.device().kind & !CL_DEVICE_TYPE_DEFAULT
}

/// Creates a context from properties and an error callback.
type Creation = Row<fn(&Test, &Data<isize>, &Callback) -> Result<Handle>>;

// SAFETY: the properties end in 0, one device is passed as the count says, and the callback gets its own record.
const CREATIONS: [Creation; 2] = unsafe {
    [
        Row("clCreateContext", |t, list, notify| create!(clCreateContext(list, 1, &[t.device()], notify, notify))),
        Row("clCreateContextFromType", |t, list, notify| {
            create!(clCreateContextFromType(list, own_type(t), notify, notify))
        }),
    ]
};

/// A context with properties and an error callback works, also after an error, and repeats its properties in their order.
///
/// Table: CREATIONS
fn context_with_properties(t: &Test, (Row(_, create), _): (Creation, &str)) -> Outcome {
    let list = properties(t, &[NO_USER_SYNC, PLATFORM]);
    let context = create(t, &list, &Callback::default())?;
    // The driver has to have copied the list.
    drop(list);
    let answer = Info::Context(&context).get::<isize>(constant!(CL_CONTEXT_PROPERTIES))?;
    let is_repeated = *answer == *properties(t, &[NO_USER_SYNC, PLATFORM]);
    t.expect(is_repeated, || "CL_CONTEXT_PROPERTIES is not the list that was given".into())?;
    t.expect_error(create_buffer(&context, 0, 0, None), &[CL_INVALID_BUFFER_SIZE])?;
    let (queue, bytes) = (create_queue(&context, t.device(), 0)?, t.random::<u8>(40));
    t.expect_bytes("a buffer", &on(&queue).read(&buffer_holding(&context, 0, &bytes)?, 0, 40)?, &bytes)
}
make_utest!(
    context_with_properties,
    requires = [Need::OpenCl(1, 2)],
    unnamed_params = pairs(CREATIONS, ["properties"])
);

const WRONG_PROPERTIES: [Row<&[[isize; 2]]>; 3] = [
    Row("error::unknown_property", &[PLATFORM, [7, 1]]),
    Row("error::platform_twice", &[PLATFORM, PLATFORM]),
    Row("error::user_sync_twice", &[NO_USER_SYNC, PLATFORM, NO_USER_SYNC]),
];

/// An unknown property, or one that is given twice, gives `CL_INVALID_PROPERTY`.
///
/// Table: CREATIONS
fn wrong_properties(t: &Test, (Row(_, create), Row(_, list)): (Creation, Row<&[[isize; 2]]>)) -> Outcome {
    t.expect_error(create(t, &properties(t, list), &Callback::default()), PROPERTY)
}
make_utest!(
    wrong_properties,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = pairs(CREATIONS, WRONG_PROPERTIES)
);

fn from_type(t: &Test, device_type: u64) -> Result<Handle> {
    // SAFETY: the properties end in 0.
    unsafe { create!(clCreateContextFromType(OnPlatform(&t.device().platform), device_type, NULL, NULL)) }
}

/// A context of a type has only devices that `clGetDeviceIDs` finds for that type.
fn context_from_type(t: &Test, Row(_, device_type): Row<u64>) -> Outcome {
    let context = from_type(t, device_type)?;
    let (found, count) = device_ids(&t.device().platform, device_type, 256)?;
    let devices = Info::Context(&context).get::<usize>(constant!(CL_CONTEXT_DEVICES))?;
    let are_found =
        !devices.is_empty() && devices.iter().all(|id| found.iter().take(count as usize).any(|it| it == id));
    t.expect(are_found, || "CL_CONTEXT_DEVICES is empty, or has a device of another type".into())?;
    t.expect_info(Info::Context(&context), constant!(CL_CONTEXT_NUM_DEVICES), devices.len() as u32)
}
make_utest!(
    context_from_type,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = [
        Row("clCreateContextFromType::default", CL_DEVICE_TYPE_DEFAULT),
        Row("clCreateContextFromType::all", CL_DEVICE_TYPE_ALL)
    ]
);

/// From OpenCL 3.0 on, a context that was given no properties reports none.
fn context_without_properties(t: &Test) -> Outcome {
    let context = create_context(t.device())?;
    t.expect_eq("the size of CL_CONTEXT_PROPERTIES", Info::Context(&context).size(constant!(CL_CONTEXT_PROPERTIES))?, 0)
}
make_utest!(context_without_properties, requires = [Need::OpenCl(3, 0)]);

/// A device that is listed twice counts once.
fn context_of_repeated_device(t: &Test) -> Outcome {
    // SAFETY: two devices are passed, as the count says.
    let context = unsafe { create!(clCreateContext(NULL, 2, &[t.device(), t.device()], NULL, NULL)) }?;
    t.expect_info(Info::Context(&context), constant!(CL_CONTEXT_NUM_DEVICES), 1_u32)?;
    t.expect_info_address(Info::Context(&context), constant!(CL_CONTEXT_DEVICES), t.device())
}
make_utest!(context_of_repeated_device, requires = [Need::OpenCl(1, 1)]);

// SAFETY: each list is NULL or as long as its count says, and nothing reads `user_data`.
#[rustfmt::skip]
static MISUSES: &[Misuse<()>] = unsafe { &[
    Misuse("clCreateContext::null_devices", &[CL_INVALID_VALUE], |t, ()| create!(clCreateContext(OnPlatform(&t.device().platform), 1, NULL, NULL, NULL)).map(drop)),
    Misuse("clCreateContext::null_device", &[CL_INVALID_DEVICE], |t, ()| {
        let mut devices = Data::new(&[0_usize; 2]);
        devices.write_address(0, t.device());
        create!(clCreateContext(OnPlatform(&t.device().platform), 2, &devices, NULL, NULL)).map(drop)
    }),
    Misuse("clCreateContext::data_without_callback", &[CL_INVALID_VALUE], |t, ()| {
        create!(clCreateContext(NULL, 1, &[t.device()], NULL, &Callback::default())).map(drop)
    }),
    Misuse("clCreateContextFromType::data_without_callback", &[CL_INVALID_VALUE], |t, ()| {
        create!(clCreateContextFromType(OnPlatform(&t.device().platform), own_type(t), NULL, &Callback::default())).map(drop)
    }),
    Misuse("clCreateContextFromType::unknown_type", &[CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND], |t, ()| from_type(t, 1 << 20).map(drop)),
    Misuse("clCreateContextFromType::absent_type", &[CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE], |t, ()| from_type(t, absent_type(t)?).map(drop)),
    Misuse("clSetContextDestructorCallback::null_function", &[CL_INVALID_VALUE], |t, ()| {
        t.require(Need::OpenCl(3, 0))?;
        call!(clSetContextDestructorCallback(&create_context(t.device())?, NULL, NULL))
    }),
] };

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn misuse(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(misuse, requires = [Need::OpenCl(1, 1)], harm = ErrorCode, unnamed_params = MISUSES);
