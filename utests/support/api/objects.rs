//! Creates contexts and buffers.

use cl_utest::sys::*;
use cl_utest::{Constant, Data, Handle, NULL, Result, Test, Verbatim, constant, create};

/// A bit field, spelled with its names in reproducers.
pub fn spelled(bits: u64, names: &[Constant<u64>]) -> Verbatim<u64> {
    let set: Vec<&Constant<u64>> = names.iter().filter(|flag| bits & flag.0 != 0).collect();
    let mut words: Vec<String> = set.iter().map(|flag| flag.1.to_owned()).collect();
    let unnamed = set.iter().fold(bits, |rest, flag| rest & !flag.0);
    if unnamed != 0 || words.is_empty() {
        words.push(unnamed.to_string());
    }
    Verbatim(bits, words.join(" | "))
}

pub fn mem_flags(flags: u64) -> Verbatim<u64> {
    let names = constant!(
        CL_MEM_READ_WRITE,
        CL_MEM_WRITE_ONLY,
        CL_MEM_READ_ONLY,
        CL_MEM_USE_HOST_PTR,
        CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_COPY_HOST_PTR,
        CL_MEM_HOST_WRITE_ONLY,
        CL_MEM_HOST_READ_ONLY,
        CL_MEM_HOST_NO_ACCESS,
    );
    spelled(flags, &names)
}

/// A context apart from the one that cases share.
pub fn context(t: &Test) -> Result<Handle> {
    // SAFETY: one device is passed, as the count says.
    unsafe { create!(clCreateContext(NULL, 1, &[t.device()], NULL, NULL)) }
}

/// A buffer whose host pointer, if any, leads to the last `size` bytes of `host`.
pub fn buffer(context: &Handle, flags: u64, size: usize, host: Option<&Data<u8>>) -> Result<Handle> {
    let host = host.map(|host| host.lasting().at(host.size() - size));
    // SAFETY: the host memory has `size` bytes from the pointer on, and lasts.
    unsafe { create!(clCreateBuffer(context, mem_flags(flags), size, host)) }
}

pub fn buffer_holding(context: &Handle, flags: u64, bytes: &[u8]) -> Result<Handle> {
    buffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes.len(), Some(&Data::new(bytes)))
}

pub fn sub_buffer(parent: &Handle, flags: u64, origin: usize, size: usize) -> Result<Handle> {
    let region = Data::new(&[origin, size]);
    // SAFETY: a `cl_buffer_region` is two `size_t`.
    unsafe { create!(clCreateSubBuffer(parent, mem_flags(flags), CL_BUFFER_CREATE_TYPE_REGION, &region)) }
}
