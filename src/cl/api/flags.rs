//! Bit fields, spelled with their names in reproducers.

use crate::{Constant, Verbatim, constant};
use opencl_sys::*;

fn spelled(bits: u64, names: &[Constant<u64>]) -> Verbatim<u64> {
    let mut words = Vec::new();
    let mut unnamed = bits;
    for &Constant(flag, name) in names {
        if bits & flag != 0 {
            words.push(name.to_owned());
            unnamed &= !flag;
        }
    }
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

pub fn map_flags(flags: u64) -> Verbatim<u64> {
    spelled(flags, &constant!(CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION))
}
