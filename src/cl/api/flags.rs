//! Bit fields, spelled with their names in reproducers.

use crate::{Flags, constant};
use opencl_sys::*;

pub fn mem_flags(bits: u64) -> Flags {
    let names = &constant!(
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
    Flags { bits, names }
}

pub fn map_flags(bits: u64) -> Flags {
    Flags { bits, names: &constant!(CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION) }
}
