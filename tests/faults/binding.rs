//! The test driver through `cl-sys`, a binding that shares no code with the harness.

use cl_sys::*;
use std::ffi::CString;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

/// Names the driver library or `.icd` file to test on; without it the system's driver is used.
pub const DRIVER_VARIABLE: &str = "CL_UTEST_TEST_DRIVER";

pub struct Device(cl_device_id);

/// The first device of the first platform.
pub fn device() -> Device {
    static CHOSEN: LazyLock<()> = LazyLock::new(|| {
        if let Some(driver) = std::env::var_os(DRIVER_VARIABLE) {
            // SAFETY: no driver is loaded yet, and the other threads read the environment only through std.
            unsafe { std::env::set_var("OCL_ICD_VENDORS", driver) };
        }
    });
    LazyLock::force(&CHOSEN);
    let (mut platform, mut device) = (null_mut(), null_mut());
    // SAFETY: each call is given room for the one handle that it is asked for.
    let found = unsafe {
        clGetPlatformIDs(1, &mut platform, null_mut()) == CL_SUCCESS
            && clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()) == CL_SUCCESS
    };
    assert!(found, "no OpenCL device: install a driver, or name one in {DRIVER_VARIABLE}");
    Device(device)
}

fn text(query: impl FnOnce(usize, *mut c_void) -> cl_int) -> String {
    let mut bytes = vec![0u8; 1 << 20];
    assert_eq!(query(bytes.len(), bytes.as_mut_ptr().cast()), CL_SUCCESS);
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().to_owned()
}

impl Device {
    pub fn info(&self, name: cl_device_info) -> String {
        // SAFETY: `text` passes a buffer of the size that it states.
        text(|size, value| unsafe { clGetDeviceInfo(self.0, name, size, value, null_mut()) })
    }

    /// Returns a function that compiles a source with options, and gives the log if that fails.
    /// It does not link: some drivers declare builtins that their library lacks.
    pub fn compiler(&self) -> impl Fn(&str, &str) -> Result<(), String> {
        let device = self.0;
        // SAFETY: the list holds the one device that it is said to.
        let context = unsafe { clCreateContext(null(), 1, &device, None, null_mut(), null_mut()) };
        move |source, options| {
            let (source, options) = (CString::new(source).unwrap(), CString::new(options).unwrap());
            // SAFETY: the strings are terminated, and the program is released after its last use.
            unsafe {
                let program = clCreateProgramWithSource(context, 1, &source.as_ptr(), null(), null_mut());
                let status =
                    clCompileProgram(program, 1, &device, options.as_ptr(), 0, null(), null(), None, null_mut());
                let log = text(|size, value| {
                    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, value, null_mut())
                });
                clReleaseProgram(program);
                if status == CL_SUCCESS { Ok(()) } else { Err(log) }
            }
        }
    }
}
