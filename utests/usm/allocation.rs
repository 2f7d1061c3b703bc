//! Allocating: sizes, alignments, properties and errors.
//!
//! Kernel: none
//! Spec: cl_intel_unified_shared_memory

use super::USM;
use super::kind::{ALLOCATED_KINDS, KINDS, Kind, Request, largest_type};
use super::memory::{FREE, Memory, SIZE};
use super::queries::expect_allocation;
use crate::extension::answers::max_alloc_size;
use crate::support::tables::{Row, pairs};
use cl_utest::sys::*;
use cl_utest::{Outcome, Result, Test, make_utest};

/// Allocations of any size hold their own bytes and are told apart, also after others between them have been freed.
fn side_by_side(t: &Test, kind: Kind) -> Outcome {
    let allocate = |size| Memory::requested(t, &Request::new(t, kind, size)?, t.queue());
    let mut kept = [1, 4096, 3, 128, 4097, 127, 20_001].map(allocate).into_iter().collect::<Result<Vec<_>>>()?;
    for index in [3, 0, 4] {
        kept.remove(index).free(FREE)?;
    }
    kept.extend([allocate(100)?, allocate(2)?]);
    for memory in &mut kept {
        let size = memory.model.len();
        memory.verify(t, &format!("the allocation of {size} bytes"))?;
        expect_allocation(t, memory, size - 1, kind, 0)?;
    }
    Ok(())
}
make_utest!(side_by_side, requires = [USM], params = ALLOCATED_KINDS);

/// An allocation is aligned as asked, and by default for the device's largest type.
fn alignment(t: &Test, kind: Kind) -> Outcome {
    let largest = largest_type(t) as u32;
    let mut kept = Vec::new();
    for alignment in [0, 1, 0, 2, 4, 8, 16, 32, 64, largest, largest, 0] {
        let memory = Memory::requested(t, &Request { alignment, ..Request::new(t, kind, 24)? }, t.queue())?;
        t.expect_aligned(memory.pointer(), if alignment == 0 { largest } else { alignment } as usize)?;
        kept.push(memory);
    }
    Ok(())
}
make_utest!(alignment, requires = [USM], params = KINDS);

const WRITE_COMBINED: u64 = CL_MEM_ALLOC_WRITE_COMBINED_INTEL;
const ON_DEVICE: u64 = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL;
const ON_HOST: u64 = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;

/// An allocation takes an empty list of properties and each flag of its kind, works as any other, and reports the flags.
fn properties(t: &Test, (kind, Row(_, flags)): (Kind, Row<Option<u64>>)) -> Outcome {
    let mut request = Request { properties: Some(Vec::new()), ..Request::new(t, kind, SIZE)? };
    flags.into_iter().for_each(|flags| request.set_flags(flags));
    let mut memory = Memory::requested(t, &request, t.queue())?;
    memory.verify(t, "the allocation")?;
    expect_allocation(t, &memory, 9, kind, flags.unwrap_or(0))
}
make_utest!(
    properties,
    requires = [USM],
    params = pairs(KINDS, [Row("empty", None), Row("no_flags", Some(0)), Row("write_combined", Some(WRITE_COMBINED))])
        .into_iter()
        .chain(pairs([Kind::Shared], [Row("placed_on_device", Some(ON_DEVICE)), Row("placed_on_host", Some(ON_HOST))]))
);

/// Its name, the kinds that it is one for, its code, and how to make it given `CL_DEVICE_MAX_MEM_ALLOC_SIZE`.
type Mistake = (&'static str, &'static [Kind], i32, fn(&mut Request, usize));

const UNSHARED: &[Kind] = &[Kind::Host, Kind::Device];

const MISTAKES: [Mistake; 12] = [
    ("null_context", &KINDS, CL_INVALID_CONTEXT, |request, _| request.context = None),
    ("null_device", &[Kind::Device], CL_INVALID_DEVICE, |request, _| request.device = None),
    ("size_0", &KINDS, CL_INVALID_BUFFER_SIZE, |request, _| request.size = 0),
    ("too_large", &KINDS, CL_INVALID_BUFFER_SIZE, |request, most| request.size = most.saturating_add(1)),
    ("alignment_of_24", &KINDS, CL_INVALID_VALUE, |request, _| request.alignment = 24),
    ("alignment_above_largest_type", &KINDS, CL_INVALID_VALUE, |request, _| request.alignment = 256),
    ("unknown_property", &KINDS, CL_INVALID_PROPERTY, |request, _| request.properties = Some(vec![0x7777, 1])),
    ("unknown_flag", &KINDS, CL_INVALID_PROPERTY, |request, _| request.set_flags(1 << 45)),
    ("repeated_property", &KINDS, CL_INVALID_PROPERTY, |request, _| {
        request.properties = Some([CL_MEM_ALLOC_FLAGS_INTEL, WRITE_COMBINED].repeat(2));
    }),
    ("placed_on_device", UNSHARED, CL_INVALID_PROPERTY, |request, _| request.set_flags(ON_DEVICE)),
    ("placed_on_host", UNSHARED, CL_INVALID_PROPERTY, |request, _| request.set_flags(ON_HOST)),
    ("placed_on_both", &[Kind::Shared], CL_INVALID_PROPERTY, |request, _| request.set_flags(ON_DEVICE | ON_HOST)),
];

const FUNCTIONS: [Row<Kind>; 3] = [
    Row("clHostMemAllocINTEL::error", Kind::Host),
    Row("clDeviceMemAllocINTEL::error", Kind::Device),
    Row("clSharedMemAllocINTEL::error", Kind::Shared),
];

/// A wrong allocation gives the error that the extension lists.
///
/// Table: FUNCTIONS
fn allocation_error(t: &Test, (Row(_, kind), Row(_, (.., code, make))): (Row<Kind>, Row<Mistake>)) -> Outcome {
    let mut request = Request::new(t, kind, SIZE)?;
    make(&mut request, max_alloc_size(t)?);
    // Without a context, the device is not one of the context's either.
    let is_stray_device = request.context.is_none() && request.device.is_some();
    t.expect_error(request.allocate(), &[code, CL_INVALID_DEVICE][..1 + usize::from(is_stray_device)])
}
make_utest!(
    allocation_error,
    requires = [USM],
    harm = ErrorCode,
    unnamed_params = pairs(FUNCTIONS, MISTAKES.map(|mistake| Row(mistake.0, mistake)))
        .into_iter()
        .filter(|(Row(_, kind), Row(_, (_, kinds, ..)))| kinds.contains(kind))
);
