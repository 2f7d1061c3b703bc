//! Creates, builds, compiles and links programs.

use super::Info;
use super::host::assert_fits;
use crate::{Callback, Data, Device, Handle, NULL, Outcome, Result, Stop, call, constant, create};
use opencl_sys::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG};

const LARGEST_BINARY: usize = 1 << 29;
/// Room for a binary beyond twice this driver's, since a reproducer has the same room on every driver.
const SPARE_BYTES: usize = 1 << 20;

/// `clCreateProgramWithSource`. There is a length for each string, or none for NULL.
pub fn program_with_source(context: &Handle, strings: &[&str], lengths: &[usize]) -> Result<Handle> {
    assert!(lengths.is_empty() || lengths.len() == strings.len(), "each string has a length, or none has");
    strings.iter().zip(lengths).for_each(|(string, &length)| assert_fits(length, string.len()));
    // SAFETY: the count is that of the lists, and each string has a NUL and is at least as long as its length.
    unsafe { create!(clCreateProgramWithSource(context, strings.len() as u32, strings, lengths)) }
}

/// A program's binary for one device.
pub struct Binary {
    /// May be longer than the binary.
    pub bytes: Data<u8>,
    /// One entry. A reproducer has the size that its own driver gives here, so a test that rests on the number must
    /// say that it is [given](crate::Test::given).
    pub size: Data<usize>,
}

impl Binary {
    /// Exactly these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self { bytes: Data::new(bytes), size: Data::new(&[bytes.len()]) }
    }
}

/// `clCreateProgramWithBinary`, for one device.
pub fn program_with_binary(
    context: &Handle,
    device: &Device,
    Binary { bytes, size }: &Binary,
    binary_status: Option<&mut Data<i32>>,
) -> Result<Handle> {
    assert_fits(size.peek()[0], bytes.size());
    binary_status.iter().for_each(|status| assert_fits(size_of::<i32>(), status.size()));
    // SAFETY: each list has one entry, and the binary is at least as long as its size says.
    unsafe { create!(clCreateProgramWithBinary(context, 1, &[device], size, &[bytes], binary_status)) }
}

/// `CL_PROGRAM_BINARIES` of a program with one device.
pub fn program_binary(program: &Handle) -> Result<Binary> {
    let size = Info::Program(program).get::<usize>(constant!(CL_PROGRAM_BINARY_SIZES))?;
    let &[length @ 1..=LARGEST_BINARY] = size.peek() else {
        return Err(Stop::fail(format!("CL_PROGRAM_BINARY_SIZES is {:?}", &*size)));
    };
    let bytes = Data::<u8>::poisoned(2 * length + SPARE_BYTES);
    // SAFETY: the one pointer leads to more bytes than the driver said that the binary has.
    unsafe { call!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, size_of::<usize>(), &[&bytes], NULL)) }?;
    Ok(Binary { bytes, size })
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
