//! `clGetMemObjectInfo`.
//!
//! Kernel: none
//! Spec: OpenCL API, Memory Object Queries

use super::tracked::{ALLOCATIONS, Allocation, SIZE, Tracked};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{HostMemory, Info, create_buffer, create_buffer_with_properties, create_sub_buffer, on};
use cl_utest::sys::*;
use cl_utest::{Constant, Need, Outcome, Test, constant, make_utest};

/// A buffer reports what it was created with. A sub-buffer reports its own size and origin, and its
/// place in the parent's host memory.
fn buffer_query(t: &Test, ((_, name), allocation): ((&str, Constant<u32>), Allocation)) -> Outcome {
    let buffer = Tracked::new(t, allocation)?;
    let info = Info::Memory(buffer.handle());
    match name.0 {
        CL_MEM_TYPE => t.expect_info(info, name, CL_MEM_OBJECT_BUFFER),
        CL_MEM_SIZE => t.expect_info(info, name, SIZE),
        CL_MEM_OFFSET => t.expect_info(info, name, buffer.origin),
        CL_MEM_CONTEXT => t.expect_info_address(info, name, t.context()),
        CL_MEM_HOST_PTR => t.expect_info_address(info, name, buffer.host_address(0)),
        CL_MEM_ASSOCIATED_MEMOBJECT => {
            t.expect_info_address(info, name, allocation.value().is_sub_buffer.then_some(&buffer.whole))
        }
        _ => t.require(Need::OpenCl(2, 0)).and_then(|()| {
            // Where all host memory is shared, a driver may count any host pointer as an SVM pointer.
            let either = buffer.host_address(0).is_some();
            t.check(&info.get::<u32>(name)?).title(name.1).each(|_| cl_utest::Want::Between(CL_FALSE, either.into()))
        }),
    }
}
make_utest!(
    buffer_query,
    requires = [Need::OpenCl(1, 1)],
    harm = Query,
    unnamed_params = pairs(
        pairs(
            ["clGetMemObjectInfo"],
            constant!(
                CL_MEM_TYPE,
                CL_MEM_SIZE,
                CL_MEM_OFFSET,
                CL_MEM_CONTEXT,
                CL_MEM_HOST_PTR,
                CL_MEM_ASSOCIATED_MEMOBJECT,
                CL_MEM_USES_SVM_POINTER,
            )
        ),
        ALLOCATIONS
    )
);

pub const KERNEL_ACCESS: [u64; 3] = [CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY];
pub const HOST_ACCESS: [u64; 4] = [0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS];
const HOST_POINTER: [u64; 4] = [0, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR];

/// From the flags of a parent, those given to its sub-buffer and those that it then has.
type Inheritance = Option<fn(u64) -> (u64, u64)>;

/// `CL_MEM_FLAGS` gives the flags of creation. A sub-buffer inherits each kind of flag that it does not
/// set, and may narrow the access.
fn flags_query(t: &Test, Row(_, inheritance): Row<Inheritance>) -> Outcome {
    for ((kernel, host), pointer) in pairs(pairs(KERNEL_ACCESS, HOST_ACCESS), HOST_POINTER) {
        let flags = kernel | host | pointer;
        let memory = (pointer & !CL_MEM_ALLOC_HOST_PTR != 0).then(|| HostMemory::new(&[0; 64]));
        let parent = create_buffer(t.context(), flags, 64, memory.as_ref())?;
        match inheritance.map(|inherit| inherit(flags)) {
            None => t.expect_info(Info::Memory(&parent), constant!(CL_MEM_FLAGS), flags)?,
            Some((given, expected)) => {
                t.expect_info(
                    Info::Memory(&create_sub_buffer(&parent, given, 0, 32)?),
                    constant!(CL_MEM_FLAGS),
                    expected,
                )?;
            }
        }
    }
    Ok(())
}
make_utest!(
    flags_query,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
    unnamed_params = [
        Row::<Inheritance>("clGetMemObjectInfo::CL_MEM_FLAGS::buffer", None),
        Row("clGetMemObjectInfo::CL_MEM_FLAGS::sub_buffer::inherited", Some(|parent| (0, parent))),
        Row(
            "clGetMemObjectInfo::CL_MEM_FLAGS::sub_buffer::narrowed_for_kernels",
            Some(|parent| {
                let given = if parent & CL_MEM_WRITE_ONLY != 0 { CL_MEM_WRITE_ONLY } else { CL_MEM_READ_ONLY };
                (given, parent & !CL_MEM_READ_WRITE | given)
            })
        ),
        Row(
            "clGetMemObjectInfo::CL_MEM_FLAGS::sub_buffer::narrowed_for_the_host",
            Some(|parent| {
                let rest = parent & !(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
                (CL_MEM_HOST_NO_ACCESS, rest | CL_MEM_HOST_NO_ACCESS)
            })
        ),
    ]
);

/// `clCreateBufferWithProperties` takes no list or an empty one, and `CL_MEM_PROPERTIES` repeats it.
fn buffer_with_properties(t: &Test, Row(_, list): Row<&[u64]>) -> Outcome {
    let bytes = t.random::<u8>(SIZE);
    let host = HostMemory::new(&bytes);
    let buffer = create_buffer_with_properties(t.context(), list, CL_MEM_COPY_HOST_PTR, SIZE, Some(&host))?;
    t.expect_bytes("the buffer", &on(t.queue()).read(&buffer, 0, SIZE)?, &bytes)?;
    let size = Info::Memory(&buffer).size(constant!(CL_MEM_PROPERTIES))?;
    t.expect_eq("the size of CL_MEM_PROPERTIES", size, size_of_val(list))
}
make_utest!(
    buffer_with_properties,
    requires = [Need::OpenCl(3, 0)],
    harm = Query,
    unnamed_params =
        [Row::<&[u64]>("clCreateBufferWithProperties::null", &[]), Row("clCreateBufferWithProperties::empty", &[0])]
);
