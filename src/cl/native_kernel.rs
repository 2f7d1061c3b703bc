//! A host function for `clEnqueueNativeKernel`, which reproducers have too.

use super::functions::NativeKernel;
use super::param::{Keep, Param};
use crate::model::trace::{Argument, HostFunction};
use std::ffi::c_void;

/// A native kernel that adds a number to each `uint` of an array. Its arguments are three `size_t`: the array's
/// address, its length and the number.
#[derive(Clone, Copy)]
pub struct AddToEach;

unsafe extern "system" fn add_to_each(arguments: *mut c_void) {
    // SAFETY: whoever enqueues the kernel vouches for its arguments. The driver's copy of them may be misaligned.
    unsafe {
        let [values, count, amount] = arguments.cast::<[usize; 3]>().read_unaligned();
        let values = std::ptr::with_exposed_provenance_mut::<u32>(values);
        (0..count).for_each(|index| values.add(index).write(values.add(index).read().wrapping_add(amount as u32)));
    }
}

super::param::params! {
    [] AddToEach => NativeKernel: |_kernel, _| Some(add_to_each), Argument::HostFunction(HostFunction::NativeKernel);
}
