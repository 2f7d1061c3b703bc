//! The two functions that the ICD loader looks for in a layer.

use crate::{BUG_VARIABLE, DEVICE_VARIABLE, FAULT_VARIABLE, bugs, calls, device, fault, recording};
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_layer::{CL_LAYER_API_VERSION, CL_LAYER_API_VERSION_100};
use opencl_sys::{CL_INVALID_VALUE, CL_SUCCESS};
use std::env;

const ENTRIES: usize = size_of::<cl_icd_dispatch>() / size_of::<usize>();

#[unsafe(no_mangle)]
extern "C" fn clGetLayerInfo(name: u32, size: usize, value: Option<&mut u32>, size_ret: Option<&mut usize>) -> i32 {
    if name != CL_LAYER_API_VERSION || (value.is_some() && size < size_of::<u32>()) {
        return CL_INVALID_VALUE;
    }
    if let Some(value) = value {
        *value = CL_LAYER_API_VERSION_100;
    }
    if let Some(size_ret) = size_ret {
        *size_ret = size_of::<u32>();
    }
    CL_SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayer(
    entries: u32,
    target: *const usize,
    entries_ret: &mut u32,
    table_ret: &mut *const cl_icd_dispatch,
) -> i32 {
    let entries = ENTRIES.min(entries as usize);
    let mut slots = [0; ENTRIES];
    // SAFETY: the loader's table has at least `entries` slots, and each is null or a function.
    let driver = unsafe {
        target.copy_to(slots.as_mut_ptr(), entries);
        std::mem::transmute::<[usize; ENTRIES], cl_icd_dispatch>(slots)
    };
    let mut table = calls::intercept(driver);
    recording::intercept(&mut table);
    let imitation = env::var(DEVICE_VARIABLE).map_or(Ok(()), |name| device::imitate(&name, &mut table));
    *table_ret = Box::leak(Box::new(table));
    *entries_ret = entries as u32;
    if let Err(problem) = imitation.and_then(|()| configure()) {
        // A loader drops a layer that returns an error, and the run would look clean.
        eprintln!("cl-utest-layer: {problem}");
        std::process::exit(2);
    }
    CL_SUCCESS
}

fn configure() -> Result<(), String> {
    match (env::var(BUG_VARIABLE), env::var(FAULT_VARIABLE)) {
        (Ok(_), Ok(_)) => Err(format!("set only one of {BUG_VARIABLE} and {FAULT_VARIABLE}")),
        (Ok(names), _) => bugs::plant(&names),
        (_, Ok(text)) => fault::inject(&text),
        _ => Ok(()),
    }
}
