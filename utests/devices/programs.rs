//! Programs in a context of two devices, each of which has its own status, options, log and binary.
//!
//! Kernel: threads/builds.cl mix_in_extra
//! Spec: OpenCL API, Building Program Executables
//! Table: devices/pair.rs ORIGINS

use super::contexts::expect_devices;
use super::pair::{ORIGINS, Origin, Pair, ROOT_DEVICES, binary};
use crate::support::tables::Row;
use crate::threads::mixing::{Values, source_program};
use cl_utest::api::{
    Binary, Info, build_program, compile_program, create_kernel, link_program, on, program_with_binary,
};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Device, Handle, NULL, Need, Object, Outcome, Result, Stop, Test};
use cl_utest::{call, constant, create, make_utest};

const PROGRAM_DEVICES: [Constant<u32>; 2] = constant!(CL_PROGRAM_NUM_DEVICES, CL_PROGRAM_DEVICES);

fn source(t: &Test, pair: &Pair) -> Result<Handle> {
    source_program(t, &pair.context, "threads/builds")
}

fn expect_status(t: &Test, program: &Handle, device: &Device, status: i32) -> Outcome {
    t.expect_info(Info::Build(program, device), constant!(CL_PROGRAM_BUILD_STATUS), status)
}

/// Launches `mix_in` on one device, or with an `extra` `mix_in_extra`.
fn expect_runs(t: &Test, pair: &Pair, index: usize, program: &Handle, extra: Option<u32>) -> Outcome {
    let kernel = create_kernel(program, if extra.is_some() { "mix_in_extra" } else { "mix_in" })?;
    let (mut values, queue) = (Values::new(t, &pair.context)?, &pair.queues[index]);
    values.mix(on(queue), &kernel, 5)?;
    values.expected.iter_mut().for_each(|value| *value = value.wrapping_add(extra.unwrap_or(0)));
    values.expect(t, &format!("the results on device {index}"), on(queue))
}

/// A program from source has all devices of its context, and is built for none.
fn program_lists_its_devices(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let program = source(t, &pair)?;
    pair.devices.iter().try_for_each(|device| expect_status(t, &program, device, CL_BUILD_NONE))?;
    expect_devices(t, Info::Program(&program), PROGRAM_DEVICES, &pair.devices.each_ref())
}
make_utest!(program_lists_its_devices, harm = Query, params = ORIGINS);

/// The binary of each of the pair's devices.
fn binaries(t: &Test, pair: &Pair, program: &Handle) -> Result<[Data<u8>; 2]> {
    let listed = Info::Program(program).get::<usize>(constant!(CL_PROGRAM_DEVICES))?;
    let sizes = Info::Program(program).get::<usize>(constant!(CL_PROGRAM_BINARY_SIZES))?;
    let &[first @ 1..0x4000_0000, second @ 1..0x4000_0000] = &*sizes else {
        return Err(Stop::fail(format!("CL_PROGRAM_BINARY_SIZES has {} entries, or an empty one", sizes.len())));
    };
    t.given(&sizes);
    let mut binaries = [Data::poisoned(first), Data::poisoned(second)];
    // SAFETY: each of the two pointers leads to as many bytes as the driver said that its binary has.
    unsafe {
        call!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, 2 * size_of::<usize>(), &binaries.each_ref(), NULL))
    }?;
    if listed.first() == Some(&pair.devices[1].handle().raw().addr()) {
        binaries.reverse();
    }
    Ok(binaries)
}

/// With its size, which a reproducer then takes as given.
fn sized<'a>(t: &Test, binary: &'a Binary) -> (&'a Data<u8>, usize) {
    t.given(&binary.size);
    (&binary.bytes, binary.size[0])
}

fn with_binaries(pair: &Pair, binaries: [(&Data<u8>, usize); 2], status: &mut Data<i32>) -> Result<Handle> {
    assert!(binaries.iter().all(|(bytes, size)| *size <= bytes.size()), "each binary has its size");
    let (devices, sizes, binaries) = (pair.devices.each_ref(), binaries.map(|it| it.1), binaries.map(|it| it.0));
    assert_eq!(status.len(), 2, "there is a status for each device");
    // SAFETY: each list has two entries, and each binary has the length given.
    unsafe { create!(clCreateProgramWithBinary(&pair.context, 2, &devices, &sizes, &binaries, status)) }
}

/// A build with no list of devices is for both, and gives each a binary from which it runs again.
fn built_for_both(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let program = source(t, &pair)?;
    build_program(&program, &[], Some("-DEXTRA=11"), None)?;
    for (index, device) in pair.devices.iter().enumerate() {
        expect_status(t, &program, device, CL_BUILD_SUCCESS)?;
        expect_runs(t, &pair, index, &program, Some(11))?;
    }
    let binaries = binaries(t, &pair, &program)?;
    let copy = with_binaries(&pair, binaries.each_ref().map(|bytes| (bytes, bytes.size())), &mut Data::poisoned(2))?;
    build_program(&copy, &[], None, None)?;
    (0..2).try_for_each(|index| expect_runs(t, &pair, index, &copy, Some(11)))
}
make_utest!(built_for_both, params = ORIGINS);

/// A program from two binaries has a status for each, and runs on both devices.
///
/// Kernel: threads.cl mix_in
/// Spec: OpenCL API, Creating Program Objects
fn binaries_for_both(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (binary, mut status) = (binary(t)?, Data::poisoned(2));
    let program = with_binaries(&pair, [sized(t, &binary); 2], &mut status)?;
    t.check(&status).title("binary_status").each(|_| CL_SUCCESS)?;
    build_program(&program, &[], None, None)?;
    (0..2).try_for_each(|index| expect_runs(t, &pair, index, &program, None))
}
make_utest!(binaries_for_both, params = ORIGINS);

/// A program from a binary for the second device runs there.
///
/// Kernel: threads.cl mix_in
/// Spec: OpenCL API, Creating Program Objects
fn binary_for_second(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let program = program_with_binary(&pair.context, &pair.devices[1], &binary(t)?, None)?;
    build_program(&program, &[], None, None)?;
    expect_status(t, &program, &pair.devices[1], CL_BUILD_SUCCESS)?;
    expect_runs(t, &pair, 1, &program, None)
}
make_utest!(binary_for_second, params = ORIGINS);

/// A program that is compiled and linked for the second device runs there, and the linked one has just that device.
///
/// Spec: OpenCL API, Separate Compilation and Linking of Programs
fn linked_for_second(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (caller, callee, device) = (source(t, &pair)?, source(t, &pair)?, &pair.devices[1]);
    compile_program(&caller, device, "-DCALLER", &[])?;
    compile_program(&callee, device, "-DCALLEE -DEXTRA=17", &[])?;
    let program = link_program(&pair.context, device, "", &[&caller, &callee])?;
    expect_runs(t, &pair, 1, &program, Some(17))?;
    expect_devices(t, Info::Program(&program), PROGRAM_DEVICES, &[device])
}
make_utest!(linked_for_second, requires = [Need::OpenCl(1, 2)], params = ORIGINS);

// Sub-devices may share the binaries of their root device, so only root devices are sure to be built apart.

/// A build for one device leaves the other unbuilt, with no options, no log and no binary, and unable to launch.
fn built_for_one(t: &Test, Row(_, index): Row<usize>) -> Outcome {
    let pair = Pair::new(t, ROOT_DEVICES)?;
    let (program, built, other) = (source(t, &pair)?, &pair.devices[index], &pair.devices[1 - index]);
    build_program(&program, &[built], Some("-DEXTRA=13"), None)?;
    expect_status(t, &program, built, CL_BUILD_SUCCESS)?;
    expect_status(t, &program, other, CL_BUILD_NONE)?;
    for name in constant!(CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_LOG) {
        t.expect_info_text(Info::Build(&program, other), name, "")?;
    }
    let sizes = Info::Program(&program).get::<usize>(constant!(CL_PROGRAM_BINARY_SIZES))?;
    t.expect_eq("the binary sizes, and those not 0", (sizes.len(), sizes.iter().filter(|&&n| n > 0).count()), (2, 1))?;
    expect_runs(t, &pair, index, &program, Some(13))?;
    let (kernel, mut values) = (create_kernel(&program, "mix_in_extra")?, Values::new(t, &pair.context)?);
    t.expect_error(values.mix(on(&pair.queues[1 - index]), &kernel, 1), &[CL_INVALID_PROGRAM_EXECUTABLE])
}
make_utest!(built_for_one, params = [Row("first", 0), Row("second", 1)]);

/// A later build for the other device, with options of its own, leaves the first build as it is, even if it fails.
fn built_apart(t: &Test, Row(_, extra): Row<Option<u32>>) -> Outcome {
    let pair = Pair::new(t, ROOT_DEVICES)?;
    let (program, [first, second]) = (source(t, &pair)?, &pair.devices);
    build_program(&program, &[first], Some("-DEXTRA=19"), None)?;
    let options = extra.map_or("-DEXTRA=undeclared".into(), |extra| format!("-DEXTRA={extra}"));
    let code = if extra.is_some() { CL_SUCCESS } else { CL_BUILD_PROGRAM_FAILURE };
    t.expect_error(build_program(&program, &[second], Some(&options), None), &[code])?;
    expect_status(t, &program, second, if extra.is_some() { CL_BUILD_SUCCESS } else { CL_BUILD_ERROR })?;
    t.premise(|| expect_status(t, &program, first, CL_BUILD_SUCCESS))?;
    expect_runs(t, &pair, 0, &program, Some(19))?;
    extra.iter().try_for_each(|_| expect_runs(t, &pair, 1, &program, extra))
}
make_utest!(built_apart, params = [Row("other_options", Some(23)), Row("failure", None)]);

/// Of two binaries, the one that is not valid gets the error in its status.
///
/// Kernel: threads.cl mix_in
/// Spec: OpenCL API, Creating Program Objects
fn one_binary_invalid(t: &Test) -> Outcome {
    let (pair, mut status) = (Pair::new(t, ROOT_DEVICES)?, Data::poisoned(2));
    let (valid, invalid) = (binary(t)?, Data::new(&[0x77; 200]));
    let program = with_binaries(&pair, [sized(t, &valid), (&invalid, invalid.size())], &mut status);
    t.expect_error(program, &[CL_INVALID_BINARY])?;
    t.check(&status).title("binary_status").each(|index| [CL_SUCCESS, CL_INVALID_BINARY][index])
}
make_utest!(one_binary_invalid, harm = ErrorCode);
