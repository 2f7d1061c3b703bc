//! Finds the devices, and explains why when there are none.

use super::functions::{LOADER_VARIABLE, Loader};
use super::{Device, Handle, libraries};
use crate::model::{ObjectKind, status_name};
use opencl_sys::{CL_DEVICE_NOT_FOUND, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM, cl_platform_id};
use opencl3::error_codes::ClError;
use std::error::Error;
use std::ffi::c_char;
use std::path::PathBuf;

const MOST_PLATFORMS: usize = 64;
const INSTALL_HINT: &str =
    "install an OpenCL driver (on Debian: apt-get install pocl-opencl-icd), or name one with --driver";

/// The variable to set, and its value, so that an OpenCL that is already in the process is the one that we call. Tools
/// such as `oclgrind` and `cliloader` preload theirs, and opening the loader by name would go round them.
pub fn preloaded() -> Option<(&'static str, PathBuf)> {
    Some((LOADER_VARIABLE, libraries::defining("clGetPlatformIDs")?))
}

/// The platforms that `library` itself gives. What stands in for a loader may never have loaded it.
fn platforms_of(library: &str) -> Vec<cl_platform_id> {
    type Lookup = unsafe extern "system" fn(*const c_char) -> Option<List>;
    type List = unsafe extern "system" fn(u32, *mut cl_platform_id, *mut u32) -> i32;
    let Some(library) = libraries::if_loaded(library) else { return Vec::new() };
    let (mut platforms, mut count) = ([std::ptr::null_mut(); MOST_PLATFORMS], 0);
    // SAFETY: the signatures are the specification's, and the list is as long as the call is told.
    unsafe {
        let lookup = library.get::<Lookup>("clGetExtensionFunctionAddress").ok();
        let exported = |name: &str| library.get::<List>(name).ok().map(|function| *function);
        let list = lookup.and_then(|lookup| lookup(c"clIcdGetPlatformIDsKHR".as_ptr()));
        if let Some(list) = list.or_else(|| exported("clIcdGetPlatformIDsKHR")).or_else(|| exported("clGetPlatformIDs"))
        {
            list(MOST_PLATFORMS as u32, platforms.as_mut_ptr(), &raw mut count);
        }
    }
    platforms.into_iter().take(count as usize).collect()
}

/// Every device that can be tested. `libraries` are the only drivers that the loader was given, if any.
pub fn devices(libraries: &[String]) -> Result<Vec<Device>, String> {
    Loader::get()?;
    let mut platforms = opencl3::platform::get_platforms().unwrap_or_default();
    if let Some(library) = libraries.first().filter(|_| !platforms.is_empty()) {
        let own: Vec<_> = libraries.iter().flat_map(|library| platforms_of(library)).collect();
        platforms.retain(|platform| own.contains(&platform.id()));
        if platforms.is_empty() {
            return Err(format!(
                "the OpenCL library in use gives its own devices, and none of {library}\n\
                 it is no ICD loader: look at LD_PRELOAD, LD_LIBRARY_PATH, {LOADER_VARIABLE} and --wrapper"
            ));
        }
    }
    let mut devices = Vec::new();
    let mut problems = Vec::new();
    for platform in &platforms {
        match platform.get_devices(CL_DEVICE_TYPE_ALL) {
            Ok(ids) => {
                for id in ids {
                    match Device::describe(platform.id(), Handle::of_session(ObjectKind::Device, id)) {
                        Ok(device) if device.kind & CL_DEVICE_TYPE_CUSTOM != 0 => {}
                        Ok(device) => devices.push(device),
                        // Going on without it would test another device in its place.
                        Err(stop) => return Err(format!("a device cannot describe itself: {stop}")),
                    }
                }
            }
            Err(ClError(CL_DEVICE_NOT_FOUND)) => {}
            Err(ClError(code)) => problems.push(format!("; clGetDeviceIDs returned {}", status_name(code))),
        }
    }
    match (devices.is_empty(), platforms.is_empty(), libraries.first()) {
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
            format!("{library} loads, but offers no OpenCL platform\ngive --driver an OpenCL library or its .icd file")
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
