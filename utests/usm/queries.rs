//! The device's capabilities, and `clGetMemAllocInfoINTEL`.
//!
//! Kernel: none
//! Spec: cl_intel_unified_shared_memory

use super::USM;
use super::kind::{ALLOCATED_KINDS, Kind};
use super::memory::{FREE, Memory, SIZE};
use crate::extension::answers::{device_answer, expect_number};
use crate::support::tables::Misuse;
use cl_utest::api::SIZE_T;
use cl_utest::sys::*;
use cl_utest::{
    At, Constant, Data, Handle, NULL, Outcome, Result, Test, Type, Want, call, constant, make_utest, query,
};

/// Each kind's capabilities are a bit field of the four that are defined, and device allocations can be accessed.
fn capabilities(t: &Test, name: Constant<u32>) -> Outcome {
    let is_required = name.0 == CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL;
    let allowed = (0..16).filter(|bits| !is_required || bits & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL != 0);
    expect_number(t, name.1, &device_answer(t, name)?, Type::Ulong, Want::AnyOf(allowed.map(Want::Exactly).collect()))
}
make_utest!(
    capabilities,
    requires = [USM],
    harm = Query,
    params = constant!(
        CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
        CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
        CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
        CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
        CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL,
    )
);

const FLAGS: Constant<u32> = Constant(CL_MEM_ALLOC_FLAGS_INTEL as u32, "CL_MEM_ALLOC_FLAGS_INTEL");

/// Checks all five answers for a pointer. Its allocation is given by its start and its size.
fn expect_answers(t: &Test, pointer: Option<At>, kind: Kind, whole: Option<(At, usize)>, flags: u64) -> Outcome {
    let ask = |name: Constant<u32>| -> Result<Data<u8>> {
        // SAFETY: `query!` sizes the answer, and the driver only looks the pointer up.
        unsafe {
            match pointer {
                Some(pointer) => query!(clGetMemAllocInfoINTEL(t.context(), pointer, name)),
                None => query!(clGetMemAllocInfoINTEL(t.context(), NULL, name)),
            }
        }
    };
    let memory_type = match kind {
        Kind::Host => CL_MEM_TYPE_HOST_INTEL,
        Kind::Device => CL_MEM_TYPE_DEVICE_INTEL,
        Kind::Shared | Kind::SharedWithoutDevice => CL_MEM_TYPE_SHARED_INTEL,
        Kind::System => CL_MEM_TYPE_UNKNOWN_INTEL,
    };
    let (start, size) = whole.unzip();
    for (name, element, value) in [
        (constant!(CL_MEM_ALLOC_TYPE_INTEL), Type::Uint, memory_type.into()),
        (constant!(CL_MEM_ALLOC_SIZE_INTEL), SIZE_T, size.unwrap_or(0) as u64),
        (FLAGS, Type::Ulong, flags),
    ] {
        expect_number(t, name.1, &ask(name)?, element, value)?;
    }
    let [base, device] = constant!(CL_MEM_ALLOC_BASE_PTR_INTEL, CL_MEM_ALLOC_DEVICE_INTEL);
    t.expect_address(base.1, &ask(base)?, start)?;
    t.expect_address(device.1, &ask(device)?, matches!(kind, Kind::Device | Kind::Shared).then(|| t.device()))
}

pub fn expect_allocation(t: &Test, memory: &Memory, offset: usize, kind: Kind, flags: u64) -> Outcome {
    expect_answers(t, Some(memory.at(offset)), kind, Some((memory.at(0), memory.model.len())), flags)
}

/// A pointer to any byte of an allocation gives its type, its start, its size, its device and its flags.
fn info(t: &Test, kind: Kind) -> Outcome {
    let memory = Memory::new(t, kind)?;
    [0, 1, 777, SIZE - 1].into_iter().try_for_each(|offset| expect_allocation(t, &memory, offset, kind, 0))
}
make_utest!(info, requires = [USM], harm = Query, params = ALLOCATED_KINDS);

/// A pointer into no allocation gives `CL_MEM_TYPE_UNKNOWN_INTEL`, and 0 or NULL for the rest.
fn info_of_unknown(t: &Test, pointer: &str) -> Outcome {
    let (system, memory) = (Memory::new(t, Kind::System)?, Memory::new(t, Kind::Device)?);
    let start = memory.at(0);
    let pointer = match pointer {
        "system" => Some(system.at(3)),
        "past_the_end" => Some(memory.at(SIZE)),
        "freed" => memory.free(FREE).map(|()| Some(start))?,
        _ => None,
    };
    expect_answers(t, pointer, Kind::System, None, 0)
}
make_utest!(info_of_unknown, requires = [USM], harm = Query, params = ["null", "system", "past_the_end", "freed"]);

/// Asks with `room` bytes for the answer, and gives `param_value_size_ret`.
fn ask_into(context: Option<&Handle>, memory: &Memory, name: u32, room: usize) -> Result<Data<u8>> {
    let (mut answer, mut size) = (Data::<u8>::poisoned(room + 32), Data::poisoned(size_of::<usize>()));
    // SAFETY: the answer has more than `room` bytes, and there is room for the size.
    unsafe { call!(clGetMemAllocInfoINTEL(context, memory.at(0), name, room, &mut answer, &mut size)) }?;
    Ok(size)
}

/// With more room than an answer needs, `param_value_size_ret` is still the answer's size.
fn info_with_spare_room(t: &Test) -> Outcome {
    let memory = Memory::new(t, Kind::Device)?;
    for (name, size) in [(constant!(CL_MEM_ALLOC_TYPE_INTEL), 4), (FLAGS, 8)] {
        expect_number(t, name.1, &ask_into(Some(t.context()), &memory, name.0, 24)?, SIZE_T, size)?;
    }
    Ok(())
}
make_utest!(info_with_spare_room, requires = [USM], harm = Query);

fn refused(t: &Test, context: Option<&Handle>, name: u32, room: usize) -> Outcome {
    ask_into(context, &Memory::new(t, Kind::Device)?, name, room).map(drop)
}

const MISUSES: &[Misuse<()>] = &[
    Misuse("clGetMemAllocInfoINTEL::null_context", &[CL_INVALID_CONTEXT], |t, ()| {
        refused(t, None, CL_MEM_ALLOC_TYPE_INTEL, 4)
    }),
    Misuse("clGetMemAllocInfoINTEL::unknown_query", &[CL_INVALID_VALUE], |t, ()| {
        refused(t, Some(t.context()), CL_DEVICE_NAME, 8)
    }),
    Misuse("clGetMemAllocInfoINTEL::short_answer", &[CL_INVALID_VALUE], |t, ()| {
        refused(t, Some(t.context()), CL_MEM_ALLOC_SIZE_INTEL, size_of::<usize>() - 1)
    }),
];

/// A wrong query gives the error that the extension lists.
///
/// Table: MISUSES
fn info_error(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(info_error, requires = [USM], harm = ErrorCode, unnamed_params = MISUSES);
