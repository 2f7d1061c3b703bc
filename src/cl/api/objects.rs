//! Creates contexts, queues, buffers, pipes and samplers.

use super::HostMemory;
use super::flags::mem_flags;
use super::host::assert_fits;
use crate::cl::functions::{Loader, table};
use crate::{At, Callback, Constant, Data, Device, Handle, NULL, OnPlatform, Result, Stop, call, create};
use opencl_sys::*;
use std::ffi::c_void;

/// A property's value may be a pointer, so only those that are known to be numbers are let through.
pub(super) fn assert_properties(list: &[u64], known: &[u32]) {
    let is_known = |name: &&u64| known.iter().any(|&known| u64::from(known) == **name);
    let ends = list.is_empty() || list.iter().step_by(2).find(|name| !is_known(name)) == Some(&0);
    assert!(ends, "a property list is empty for NULL, or has core properties and then 0");
}

/// `clCreateContext` with no properties.
pub fn create_context(device: &Device) -> Result<Handle> {
    // SAFETY: one device is passed, as the count says.
    unsafe { create!(clCreateContext(NULL, 1, &[device], NULL, NULL)) }
}

/// `clCreateContext` with `CL_CONTEXT_PLATFORM` as its only property.
pub fn create_context_on_platform(device: &Device) -> Result<Handle> {
    // SAFETY: one device is passed, as the count says.
    unsafe { create!(clCreateContext(OnPlatform(&device.platform), 1, &[device], NULL, NULL)) }
}

/// `clSetContextDestructorCallback`.
pub fn set_context_destructor_callback(context: &Handle) -> Result<Callback> {
    let callback = Callback::default();
    // SAFETY: the callback gets its own record.
    unsafe { call!(clSetContextDestructorCallback(context, &callback, &callback)) }.map(|()| callback)
}

/// `clCreateCommandQueue`.
pub fn create_queue(context: &Handle, device: &Device, properties: u64) -> Result<Handle> {
    // SAFETY: no host memory is passed.
    unsafe { create!(clCreateCommandQueue(context, device, properties)) }
}

/// `clCreateCommandQueueWithProperties`. The list is empty for NULL, or has core properties and then 0.
pub fn create_queue_with_properties(context: &Handle, device: &Device, list: &[u64]) -> Result<Handle> {
    assert_properties(list, &[CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE]);
    // SAFETY: the list is NULL or ends in 0.
    unsafe { create!(clCreateCommandQueueWithProperties(context, device, list)) }
}

fn last_bytes(host: Option<&HostMemory>, flags: u64, size: usize) -> Option<At> {
    host.map(|host| {
        assert_fits(size, host.size());
        host.pointer_for(flags, host.size() - size)
    })
}

/// `clCreateBuffer`. The host pointer leads to the last `size` bytes of `host`, so a longer one misaligns it.
pub fn create_buffer(context: &Handle, flags: u64, size: usize, host: Option<&HostMemory>) -> Result<Handle> {
    let host = last_bytes(host, flags, size);
    // SAFETY: the host memory has `size` bytes from the pointer on, and is never freed if the driver keeps it.
    unsafe { create!(clCreateBuffer(context, mem_flags(flags), size, host)) }
}

/// As [`create_buffer`], by `clCreateBufferWithProperties`. The list is empty for NULL, or just 0.
pub fn create_buffer_with_properties(
    context: &Handle,
    list: &[u64],
    flags: u64,
    size: usize,
    host: Option<&HostMemory>,
) -> Result<Handle> {
    assert_properties(list, &[]);
    let host = last_bytes(host, flags, size);
    // SAFETY: the list is NULL or ends in 0, and the host memory is as in `create_buffer`.
    unsafe { create!(clCreateBufferWithProperties(context, list, mem_flags(flags), size, host)) }
}

/// A buffer that starts as a copy of `bytes`.
pub fn buffer_holding(context: &Handle, flags: u64, bytes: &[u8]) -> Result<Handle> {
    create_buffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes.len(), Some(&HostMemory::new(bytes)))
}

/// `clCreateSubBuffer`.
pub fn create_sub_buffer(parent: &Handle, flags: u64, origin: usize, size: usize) -> Result<Handle> {
    let region = Data::new(&[origin, size]);
    // SAFETY: a `cl_buffer_region` is two `size_t`.
    unsafe { create!(clCreateSubBuffer(parent, mem_flags(flags), CL_BUFFER_CREATE_TYPE_REGION, &region)) }
}

/// `clSetMemObjectDestructorCallback`.
pub fn set_memory_destructor_callback(memory: &Handle) -> Result<Callback> {
    let callback = Callback::default();
    // SAFETY: the callback gets its own record.
    unsafe { call!(clSetMemObjectDestructorCallback(memory, &callback, &callback)) }.map(|()| callback)
}

/// `clCreatePipe`.
pub fn create_pipe(context: &Handle, flags: u64, packet_size: u32, max_packets: u32) -> Result<Handle> {
    // SAFETY: no properties are passed.
    unsafe { create!(clCreatePipe(context, mem_flags(flags), packet_size, max_packets, NULL)) }
}

/// `clCreateSampler`.
pub fn create_sampler(
    context: &Handle,
    normalized: bool,
    addressing: Constant<u32>,
    filter: Constant<u32>,
) -> Result<Handle> {
    // SAFETY: no host memory is passed.
    unsafe { create!(clCreateSampler(context, u32::from(normalized), addressing, filter)) }
}

/// `clCreateSamplerWithProperties`. The list is empty for NULL, or has core properties and then 0.
pub fn create_sampler_with_properties(context: &Handle, list: &[u64]) -> Result<Handle> {
    assert_properties(list, &[CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE]);
    // SAFETY: the list is NULL or ends in 0.
    unsafe { create!(clCreateSamplerWithProperties(context, list)) }
}

impl Device {
    /// The loader's address of a core function, for a call that [`create!`] cannot make, such as one without
    /// `errcode_ret`. No reproducer has such a call.
    pub fn core_function(&self, name: &str) -> Result<*const c_void> {
        let position = table::ALL.iter().position(|function| function.name == name).expect("a function of the table");
        let address = Loader::get().map_err(Stop::Fail)?.address(position);
        address
            .map(|address| address as *const c_void)
            .ok_or_else(|| Stop::skip(format!("the OpenCL loader has no {name}")))
    }
}

#[cfg(test)]
mod tests {
    use super::assert_properties;

    #[test]
    #[should_panic(expected = "a property list")]
    fn a_value_of_0_does_not_end_a_property_list() {
        assert_properties(&[7, 0], &[7]);
    }
}
