//! Finding platforms, devices and extension functions.
//!
//! Kernel: none
//! Spec: OpenCL API, Querying Platform Info
//! Spec: OpenCL API, Querying Devices

use crate::support::tables::Misuse;
use cl_utest::api::{Info, device_ids};
use cl_utest::sys::*;
use cl_utest::{
    Data, NULL, Need, Object, Outcome, Result, Stop, Test, Version, Want, call, constant, create, make_utest, poison,
};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
pub const DEVICE_TYPES: [u64; 3] = [CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR];

pub fn platform_version(t: &Test) -> Result<Version> {
    let text = Info::Platform(&t.device().platform).get::<u8>(constant!(CL_PLATFORM_VERSION))?.text();
    let number = text.split(' ').nth(1).and_then(|number| number.split_once('.'));
    let version = number.and_then(|(major, minor)| Some(Version(major.parse().ok()?, minor.parse().ok()?)));
    version.ok_or_else(|| Stop::fail(format!("no version in {text:?}")))
}

/// A type that no device of the platform has.
pub fn absent_type(t: &Test) -> Result<u64> {
    let present = t.device().platform_devices()?.iter().fold(0, |types, device| types | device.kind);
    DEVICE_TYPES.into_iter().find(|kind| present & kind == 0).ok_or(Stop::skip("the platform has every type of device"))
}

fn room() -> Data<usize> {
    Data::poisoned(64)
}

// SAFETY: each list is NULL or longer than its count says.
#[rustfmt::skip]
static MISUSES: &[Misuse<()>] = unsafe { &[
    Misuse("clGetPlatformIDs::no_room", VALUE, |_, ()| call!(clGetPlatformIDs(0, &mut room(), NULL))),
    Misuse("clGetPlatformIDs::nothing_asked", VALUE, |_, ()| call!(clGetPlatformIDs(1, NULL, NULL))),
    Misuse("clGetDeviceIDs::no_room", VALUE, |t, ()| call!(clGetDeviceIDs(&t.device().platform, CL_DEVICE_TYPE_ALL, 0, &mut room(), NULL))),
    Misuse("clGetDeviceIDs::nothing_asked", VALUE, |t, ()| call!(clGetDeviceIDs(&t.device().platform, CL_DEVICE_TYPE_ALL, 1, NULL, NULL))),
    Misuse("clGetDeviceIDs::no_type", &[CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND], |t, ()| device_ids(&t.device().platform, 0, 8).map(drop)),
    Misuse("clGetDeviceIDs::unknown_type", &[CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND], |t, ()| device_ids(&t.device().platform, 1 << 20, 8).map(drop)),
    Misuse("clGetDeviceIDs::absent_type", &[CL_DEVICE_NOT_FOUND], |t, ()| device_ids(&t.device().platform, absent_type(t)?, 8).map(drop)),
] };

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn misuse(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(misuse, harm = ErrorCode, unnamed_params = MISUSES);

/// A list of platforms or of devices fills no more than its room, and the count is the same whatever the room.
fn id_list(t: &Test, (function, _): (&str, &str)) -> Outcome {
    let ask = |room: u32, list: Option<&mut Data<usize>>, count: &mut Data<u32>| {
        // SAFETY: each list below is longer than its room.
        unsafe {
            match function {
                "clGetPlatformIDs" => call!(clGetPlatformIDs(room, list, count)),
                _ => call!(clGetDeviceIDs(&t.device().platform, CL_DEVICE_TYPE_ALL, room, list, count)),
            }
        }
    };
    let mut total = Data::poisoned(1);
    ask(0, None, &mut total)?;
    t.premise(|| t.check(&total).title("the count").each(|_| Want::Between(1, 1 << 16)))?;
    t.given(&total);
    for room in [1, total[0] + 2] {
        let (mut list, mut count) = (Data::poisoned(total[0] as usize + 4), Data::poisoned(1));
        ask(room, Some(&mut list), &mut count)?;
        t.check(&count).title("the count with a list").each(|_| total[0])?;
        t.check(&list)
            .title("the list past its room")
            .each_as(cl_utest::api::SIZE_T, |index| (index >= room as usize).then_some(poison::<usize>() as u64))?;
    }
    Ok(())
}
make_utest!(id_list, harm = Query, unnamed_params = [("clGetPlatformIDs", "room"), ("clGetDeviceIDs", "room")]);

/// The platform has a default device, which is one of its devices, and a set of types finds the devices of each.
fn devices_by_type(t: &Test) -> Outcome {
    let (platform, all) = (&t.device().platform, t.device().platform_devices()?);
    let (default, count) = device_ids(platform, CL_DEVICE_TYPE_DEFAULT, 8)?;
    t.expect_eq("the number of default devices", count, 1)?;
    let is_listed = all.iter().any(|device| device.handle().raw().addr() == default[0]);
    t.expect(is_listed, || "the default device is not among all devices".into())?;
    let types = DEVICE_TYPES.into_iter().fold(t.device().kind & !CL_DEVICE_TYPE_DEFAULT, |types, kind| types | kind);
    let expected = all.iter().filter(|device| device.kind & types != 0).count();
    t.expect_eq("the devices of several types", device_ids(platform, types, 256)?.1 as usize, expected)
}
make_utest!(devices_by_type, harm = Query);

/// Retaining and releasing a root device succeed, and leave its reference count at 1.
///
/// Spec: OpenCL API, Partitioning a Device
fn root_device_is_not_counted(t: &Test) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clRetainDevice(t.device())) }?;
    t.expect_info(Info::Device(t.device()), constant!(CL_DEVICE_REFERENCE_COUNT), 1_u32)?;
    // SAFETY: the reference was taken above.
    unsafe { call!(clReleaseDevice(t.device())) }?;
    t.expect_info(Info::Device(t.device()), constant!(CL_DEVICE_REFERENCE_COUNT), 1_u32)
}
make_utest!(root_device_is_not_counted, requires = [Need::OpenCl(1, 2)], harm = Query);

/// A function that does not exist has no address, even if its name begins or continues that of one that does.
///
/// Spec: OpenCL API, Extension Function Pointers
fn unknown_extension_function(t: &Test, (function, _): (&str, &str)) -> Outcome {
    for name in ["", "clNoSuchFunctionKHR", "clNoSuchFunctionEXT", "clIcdGetPlatformIDs", "clIcdGetPlatformIDsKHRx"] {
        // SAFETY: the name is passed with its NUL.
        let address = unsafe {
            match function {
                "clGetExtensionFunctionAddress" => create!(clGetExtensionFunctionAddress(name)),
                _ => create!(clGetExtensionFunctionAddressForPlatform(&t.device().platform, name)),
            }
        }?;
        t.expect_eq(&format!("whether {name:?} has an address"), !address.raw().is_null(), false)?;
    }
    Ok(())
}
make_utest!(
    unknown_extension_function,
    requires = [Need::OpenCl(1, 2)],
    unnamed_params =
        ["clGetExtensionFunctionAddress", "clGetExtensionFunctionAddressForPlatform"].map(|it| (it, "unknown_name"))
);

/// `clUnloadCompiler` is only a hint: it succeeds, and programs are built after it as before.
///
/// Kernel: runtime/programs.cl answer
/// Spec: OpenCL API, Unloading the OpenCL Compiler
fn unload_compiler_of_1_0(t: &Test, _: &str) -> Outcome {
    let program = super::programs::unbuilt(t, "programs")?;
    // SAFETY: it has no parameters.
    t.expect_error(unsafe { call!(clUnloadCompiler()) }, &[CL_SUCCESS])?;
    t.expect_error(super::programs::build(t, &program, ""), &[CL_SUCCESS])
}
make_utest!(unload_compiler_of_1_0, unnamed_params = ["clUnloadCompiler"]);
