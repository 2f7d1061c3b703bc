//! Creates, builds, compiles and links programs.

use super::Info;
use super::host::assert_fits;
use crate::{Callback, Data, Device, Handle, NULL, Outcome, Result, Stop, call, constant, create};
use opencl_sys::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG};

const LARGEST_BINARY: usize = 1 << 29;

/// `clCreateProgramWithSource`. There is a length for each string, or none for NULL.
pub fn program_with_source(context: &Handle, strings: &[&str], lengths: &[usize]) -> Result<Handle> {
    assert!(lengths.is_empty() || lengths.len() == strings.len(), "each string has a length, or none has");
    strings.iter().zip(lengths).for_each(|(string, &length)| assert_fits(length, string.len()));
    // SAFETY: the count is that of the lists, and each string has a NUL and is at least as long as its length.
    unsafe { create!(clCreateProgramWithSource(context, strings.len() as u32, strings, lengths)) }
}

/// `clCreateProgramWithBinary`, for one device.
pub fn program_with_binary(
    context: &Handle,
    device: &Device,
    binary: &Data<u8>,
    binary_status: Option<&mut Data<i32>>,
) -> Result<Handle> {
    binary_status.iter().for_each(|status| assert_fits(size_of::<i32>(), status.size()));
    // SAFETY: each list has one entry, and the binary has the length given.
    unsafe { create!(clCreateProgramWithBinary(context, 1, &[device], &[binary.size()], &[binary], binary_status)) }
}

/// `CL_PROGRAM_BINARIES` of a program with one device. `on_sizes` sees `CL_PROGRAM_BINARY_SIZES` before the binary
/// is fetched, which is the time to say that a reproducer takes them as given.
pub fn program_binary(program: &Handle, on_sizes: impl FnOnce(&Data<usize>)) -> Result<Data<u8>> {
    binary_in_room(program, on_sizes, |size| size).map(|(_, binary)| binary)
}

/// Gives the sizes too. `room` says how many bytes to set aside for a binary of some size.
pub(crate) fn binary_in_room(
    program: &Handle,
    on_sizes: impl FnOnce(&Data<usize>),
    room: fn(usize) -> usize,
) -> Result<(Data<usize>, Data<u8>)> {
    let sizes = Info::Program(program).get::<usize>(constant!(CL_PROGRAM_BINARY_SIZES))?;
    let &[size @ 1..=LARGEST_BINARY] = sizes.peek() else {
        return Err(Stop::fail(format!("CL_PROGRAM_BINARY_SIZES is {:?}", &*sizes)));
    };
    on_sizes(&sizes);
    let binary = Data::<u8>::poisoned(room(size).max(size));
    // SAFETY: the one pointer leads to as many bytes as the driver said that the binary has.
    unsafe { call!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, size_of::<usize>(), &[&binary], NULL)) }?;
    Ok((sizes, binary))
}

/// `clBuildProgram`; no devices stand for all of the program's. Every build goes through here.
pub fn build_program(
    program: &Handle,
    devices: &[&Device],
    options: Option<&str>,
    callback: Option<&Callback>,
) -> Outcome {
    let count = devices.len() as u32;
    // SAFETY: the count is that of the list, the options end in a NUL, and a callback gets its own record.
    unsafe {
        match (options, callback) {
            (Some(options), None) => call!(clBuildProgram(program, count, devices, options, NULL, NULL)),
            (Some(options), Some(notify)) => call!(clBuildProgram(program, count, devices, options, notify, notify)),
            (None, None) => call!(clBuildProgram(program, count, devices, NULL, NULL, NULL)),
            (None, Some(notify)) => call!(clBuildProgram(program, count, devices, NULL, notify, notify)),
        }
    }
}

/// Turns the refusal of a build, compile or link into a failed build with the log of `program`. `label` names the source.
pub fn with_build_log(
    outcome: Outcome,
    program: Option<&Handle>,
    device: &Device,
    label: &str,
    options: &str,
) -> Outcome {
    let Err(Stop::Refused { code, .. }) = outcome else { return outcome };
    let log_of = |program| crate::untraced(|| Info::Build(program, device).get::<u8>(constant!(CL_PROGRAM_BUILD_LOG)));
    let log = program.map(|program| log_of(program).map_or_else(|stop| stop.to_string(), |log| log.text()));
    Err(Stop::Build { label: label.to_owned(), options: options.to_owned(), code, log: log.unwrap_or_default() })
}

/// `clCompileProgram`, with each header and the name that `#include` knows it by.
pub fn compile_program(program: &Handle, device: &Device, options: &str, headers: &[(&Handle, &str)]) -> Outcome {
    let count = headers.len() as u32;
    let (headers, names): (Vec<&Handle>, Vec<&str>) = headers.iter().copied().unzip();
    // SAFETY: the counts are those of the lists, and the strings end in a NUL.
    unsafe { call!(clCompileProgram(program, 1, &[device], options, count, &headers[..], &names[..], NULL, NULL)) }
}

/// `clLinkProgram`.
pub fn link_program(context: &Handle, device: &Device, options: &str, inputs: &[&Handle]) -> Result<Handle> {
    // SAFETY: the counts are those of the lists, and the options end in a NUL.
    unsafe { create!(clLinkProgram(context, 1, &[device], options, inputs.len() as u32, inputs, NULL, NULL)) }
}

/// `clUnloadPlatformCompiler`.
pub fn unload_compiler(platform: &Handle) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clUnloadPlatformCompiler(platform)) }
}
