//! Finds the devices, and explains why when there are none.

use super::{Device, status_name};
use opencl_sys::{CL_DEVICE_NOT_FOUND, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM};
use std::error::Error;

const INSTALL_HINT: &str =
    "install an OpenCL driver (on Debian: apt-get install pocl-opencl-icd), or name one with --driver";

/// Makes an OpenCL that is already in the process the one that we call. Tools such as `oclgrind` and
/// `cliloader` preload theirs, and opening the loader by name would go round them.
///
/// # Safety
/// Sets an environment variable, so the process must have only one thread.
pub unsafe fn prefer_preloaded() {
    // SAFETY: the name ends in a NUL; `dladdr` fills the plain struct, whose file name stays valid
    // while its library is loaded; and the caller vouches for the single thread.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        let function = libc::dlsym(libc::RTLD_DEFAULT, c"clGetPlatformIDs".as_ptr());
        if !function.is_null() && libc::dladdr(function, &raw mut found) != 0 {
            std::env::set_var("OPENCL_DYLIB_PATH", &*std::ffi::CStr::from_ptr(found.dli_fname).to_string_lossy());
        }
    }
}

/// Every device that can be tested. `library` is the only driver that the loader was given, if so.
pub fn devices(library: Option<&str>) -> Result<Vec<Device>, String> {
    if let Err(error) = cl3::load_library() {
        return Err(format!(
            "cannot load the OpenCL loader: {error}\ninstall it (on Debian: apt-get install ocl-icd-libopencl1)"
        ));
    }
    let platforms = cl3::platform::get_platform_ids().unwrap_or_default();
    let mut devices = Vec::new();
    let mut problems = Vec::new();
    for &platform in &platforms {
        match cl3::device::get_device_ids(platform, CL_DEVICE_TYPE_ALL) {
            Ok(ids) => {
                for id in ids {
                    match Device::describe(platform, id) {
                        Ok(device) if device.kind & CL_DEVICE_TYPE_CUSTOM != 0 => {}
                        Ok(device) => devices.push(device),
                        // Going on without it would test another device in its place.
                        Err(stop) => return Err(format!("a device cannot describe itself: {stop}")),
                    }
                }
            }
            Err(CL_DEVICE_NOT_FOUND) => {}
            Err(code) => problems.push(format!("; clGetDeviceIDs returned {}", status_name(code))),
        }
    }
    match (devices.is_empty(), platforms.is_empty(), library) {
        (false, ..) => Ok(devices),
        (true, true, Some(library)) => Err(why_not_loaded(library)),
        (true, true, None) => Err(format!("the OpenCL loader found no platform\n{INSTALL_HINT}")),
        (true, false, _) => Err(format!(
            "the OpenCL driver has no device{}\ncheck its set-up (Rusticl needs RUSTICL_ENABLE), or name another with --driver",
            problems.concat()
        )),
    }
}

/// The loader hides the dynamic linker's error, so ask the linker again.
fn why_not_loaded(library: &str) -> String {
    // SAFETY: the user named this library as a driver, and the loader has just run its initialisers too.
    match unsafe { libloading::Library::new(library) } {
        Err(error) => {
            let cause = error.source().map_or(error.to_string(), ToString::to_string);
            format!("cannot load the driver {library}: {cause}\ncheck the path, and its dependencies with ldd")
        }
        Ok(loaded) => {
            std::mem::forget(loaded);
            format!("{library} loads, but offers no OpenCL platform\ngive --driver an ICD library or its .icd file")
        }
    }
}

/// The device that `wanted` names by index or by part of its or its platform's name; else the first.
pub fn choose(mut devices: Vec<Device>, wanted: Option<&str>) -> Result<Device, String> {
    let wanted = wanted.unwrap_or("0").trim().to_lowercase();
    let title = |device: &Device| format!("{} ({})", device.name, device.platform_name);
    let found = match wanted.parse::<usize>() {
        Ok(index) if index < devices.len() => Some(index),
        // A short number is a mistyped index; a long one may be a model, as in "4090".
        Ok(_) if wanted.len() < 3 => None,
        _ => devices.iter().position(|device| title(device).to_lowercase().contains(&wanted)),
    };
    let Some(index) = found else {
        let list: String = devices.iter().enumerate().map(|(i, d)| format!("\n  {i}: {}", title(d))).collect();
        return Err(format!("no device matches {wanted:?}; there are:{list}"));
    };
    Ok(devices.swap_remove(index))
}
