//! Kernels that reach allocations, through their arguments and indirectly.
//!
//! Kernel: extension/pointers.cl mix_in
//! Spec: cl_intel_unified_shared_memory

use super::kind::{ALLOCATED_KINDS, KINDS, Kind};
use super::memory::{FREE, Memory, SIZE};
use super::{EXTENSION, USM};
use crate::extension::pointers::{kernel, mix_in};
use crate::support::tables::{Misuse, pairs};
use cl_utest::api::{UserEvent, clone_kernel, create_buffer, on};
use cl_utest::sys::*;
use cl_utest::{
    Arg, At, Constant, Data, Handle, NULL, Need, Object, Outcome, Revision, Test, call, constant, make_utest,
};

const WORDS: usize = 100;

/// An argument of `clSetKernelArgMemPointerINTEL`.
struct Pointer(At);

impl Arg for Pointer {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        // SAFETY: the driver only stores the pointer.
        unsafe { call!(clSetKernelArgMemPointerINTEL(kernel, index, self.0)) }
    }
}

fn words_at(memory: &Memory, offset: usize) -> Pointer {
    Pointer(memory.range(offset, 4 * WORDS))
}

/// An argument may point anywhere into memory that the device can access, and host and kernel see each other's stores.
fn argument(t: &Test, kind: Kind) -> Outcome {
    let kernel = kernel(t, "mix_in")?;
    kind.require(t, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL)?;
    let (mut dst, mut src) = (Memory::new(t, kind)?, Memory::new(t, kind)?);
    for (to, from) in [(0, 0), (4, 332), (SIZE - 4 * WORDS, 12), (0, SIZE - 4 * WORDS)] {
        kernel.set_args((words_at(&dst, to), words_at(&src, from)))?;
        on(t.queue()).launch(&kernel, WORDS)?;
        mix_in(&mut dst.model[to..], &src.model[from..], WORDS);
        dst.verify(t, &format!("after a kernel from byte {from} to byte {to}"))?;
    }
    src.verify(t, "the source")
}
make_utest!(argument, requires = [USM], params = ALLOCATED_KINDS.into_iter().chain([Kind::System]));

/// A pointer to `constant` memory can be given an allocation too.
///
/// Kernel: extension/pointers.cl mix_in_constant
fn constant_argument(t: &Test, kind: Kind) -> Outcome {
    let (kernel, mut dst, src) = (kernel(t, "mix_in_constant")?, Memory::new(t, Kind::Device)?, Memory::new(t, kind)?);
    kernel.set_args((words_at(&dst, 8), words_at(&src, 260)))?;
    on(t.queue()).launch(&kernel, WORDS)?;
    mix_in(&mut dst.model[8..], &src.model[260..], WORDS);
    dst.verify(t, "after the kernel")
}
make_utest!(constant_argument, requires = [USM], params = KINDS);

/// A launch keeps the pointers that it was enqueued with. An argument stays until it is set again, and can change from
/// a pointer to a buffer and back.
fn argument_changes(t: &Test) -> Outcome {
    let (kernel, mut dst, src) = (kernel(t, "mix_in")?, Memory::new(t, Kind::Device)?, Memory::new(t, Kind::Device)?);
    let bytes = t.random::<u8>(4 * WORDS);
    let (buffer, gate) = (t.input(&bytes)?, UserEvent::new(t.context())?);
    words_at(&dst, 40).set(kernel.handle(), 0)?;
    let sources: [(&dyn Arg, &[u8]); 4] = [
        (&words_at(&src, 500), &src.model[500..]),
        (&buffer, &bytes),
        (&words_at(&src, 4), &src.model[4..]),
        (&words_at(&src, 0), &src.model),
    ];
    for (argument, values) in sources {
        argument.set(kernel.handle(), 1)?;
        on(t.queue()).after(&[gate.event()]).launch(&kernel, WORDS)?;
        mix_in(&mut dst.model[40..], values, WORDS);
    }
    gate.complete()?;
    dst.verify(t, "after the kernels")
}
make_utest!(argument_changes, requires = [USM]);

/// The clone of a kernel has its pointers, and keeps them when the original's change.
///
/// Spec: OpenCL API, Copying Kernel Objects
fn argument_of_clone(t: &Test) -> Outcome {
    let (kernel, mut dst, src) = (kernel(t, "mix_in")?, Memory::new(t, Kind::Device)?, Memory::new(t, Kind::Device)?);
    kernel.set_args((words_at(&dst, 16), words_at(&src, 72)))?;
    let clone = clone_kernel(kernel.handle())?;
    kernel.set_args((words_at(&dst, 800), words_at(&src, 0)))?;
    on(t.queue()).launch(&clone, WORDS)?;
    mix_in(&mut dst.model[16..], &src.model[72..], WORDS);
    dst.verify(t, "after the clone")
}
make_utest!(argument_of_clone, requires = [USM, Need::OpenCl(2, 1)]);

/// A kernel sees the host's value of a pointer. That may be NULL, and from revision 1.1.0 on any other.
///
/// Kernel: extension/pointers.cl store_address
fn argument_value(t: &Test, (kind, null): (Kind, &str)) -> Outcome {
    let kernel = kernel(t, "store_address")?;
    if kind == Kind::System && t.device().revision(EXTENSION) < Some(Revision(1, 1, 0)) {
        kind.require(t, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL)?;
    }
    let (memory, address) = (Memory::new(t, kind)?, t.output::<u8>(8)?);
    kernel.set_args((&address, Pointer(memory.at(44))))?;
    if null == "then_null" {
        // SAFETY: no memory is passed.
        unsafe { call!(clSetKernelArgMemPointerINTEL(&kernel, 1, NULL)) }?;
    }
    on(t.queue()).launch(&kernel, 1)?;
    let seen = on(t.queue()).read(address.handle(), 0, size_of::<usize>())?;
    t.expect_address("the kernel's pointer", &seen, (null != "then_null").then(|| memory.at(44)))
}
make_utest!(
    argument_value,
    requires = [USM],
    params =
        pairs([Kind::Host, Kind::Shared, Kind::System], ["interior"]).into_iter().chain([(Kind::Device, "then_null")])
);

/// Atomic functions work on each kind that the device claims atomic access to.
///
/// Kernel: extension/pointers.cl add_atomically
fn atomic_access(t: &Test, kind: Kind) -> Outcome {
    const ITEMS: u32 = 3000;
    let kernel = kernel(t, "add_atomically")?;
    kind.require(t, CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL)?;
    let mut memory = Memory::new(t, kind)?;
    kernel.set_args((Pointer(memory.range(20, 4)), 7_u32))?;
    on(t.queue()).launch(&kernel, ITEMS as usize)?;
    let sum = &mut memory.model.as_chunks_mut::<4>().0[5];
    *sum = u32::from_ne_bytes(*sum).wrapping_add(7 * (0..ITEMS).sum::<u32>()).to_ne_bytes();
    memory.verify(t, "after the additions")
}
make_utest!(atomic_access, requires = [USM], params = KINDS);

fn set_exec_info(kernel: &impl Object, name: Constant<u32>, value: &Data<u8>) -> Outcome {
    // SAFETY: the size is that of the value.
    unsafe { call!(clSetKernelExecInfo(kernel, name, value.size(), value)) }
}

/// Addresses as an array of pointers, or with `step` bytes for each.
fn addresses(list: [At; 2], step: usize) -> Data<u8> {
    let mut data = Data::new(&vec![0; list.len() * step]);
    (0..).step_by(step).zip(list).for_each(|(offset, address)| data.write_address(offset, address));
    data
}

/// A kernel may follow pointers into the allocations that `clSetKernelExecInfo` lists, or into any of a kind that it
/// allows. A new list replaces the old, whose allocations may then be freed.
///
/// Kernel: extension/pointers.cl mix_in_indirectly
fn indirect_access(t: &Test, (kind, how): (Kind, &str)) -> Outcome {
    let kernel = kernel(t, "mix_in_indirectly")?;
    let allowance = match kind {
        Kind::Host => constant!(CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL),
        Kind::Device => constant!(CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL),
        _ => constant!(CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL),
    };
    kind.require(t, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL)?;
    if how == "allowed" {
        set_exec_info(&kernel, allowance, &Data::new(&CL_TRUE.to_ne_bytes()))?;
    }
    let table = create_buffer(t.context(), CL_MEM_READ_ONLY, 16, None)?;
    kernel.set_args((&table,))?;
    // Both rounds are allocated first, so that the second does not get the addresses that the first has freed.
    let rounds = [(Memory::new(t, kind)?, Memory::new(t, kind)?), (Memory::new(t, kind)?, Memory::new(t, kind)?)];
    for (round, (mut dst, src)) in (1..).zip(rounds) {
        if how == "listed" {
            let list = addresses([dst.at(0), src.at(0)], size_of::<usize>());
            set_exec_info(&kernel, constant!(CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL), &list)?;
        }
        on(t.queue()).write_from(&table, 0, addresses([words_at(&dst, 28).0, words_at(&src, 600).0], 8))?.wait()?;
        on(t.queue()).launch(&kernel, WORDS)?;
        mix_in(&mut dst.model[28..], &src.model[600..], WORDS);
        dst.verify(t, &format!("after kernel {round}"))?;
        dst.free(FREE)?;
        src.free(FREE)?;
    }
    Ok(())
}
make_utest!(indirect_access, requires = [USM], params = pairs(KINDS, ["listed", "allowed"]));

const MISUSES: &[Misuse<Handle>] = &[
    Misuse("clSetKernelArgMemPointerINTEL::null_kernel", &[CL_INVALID_KERNEL], |_, start| {
        // SAFETY: the driver only stores the pointer.
        unsafe { call!(clSetKernelArgMemPointerINTEL(NULL, 0, start.at(0))) }
    }),
    Misuse("clSetKernelArgMemPointerINTEL::index_past_the_last", &[CL_INVALID_ARG_INDEX], |t, start| {
        Pointer(start.at(0)).set(kernel(t, "mix_in")?.handle(), 2)
    }),
    Misuse(
        "clSetKernelArgMemPointerINTEL::scalar_argument",
        &[CL_INVALID_ARG_VALUE, CL_INVALID_ARG_INDEX],
        |t, start| Pointer(start.at(0)).set(kernel(t, "add_atomically")?.handle(), 1),
    ),
    Misuse("clSetKernelExecInfo::short_allowance", &[CL_INVALID_VALUE], |t, _| {
        let name = constant!(CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL);
        let (kernel, allowed) = (kernel(t, "mix_in")?, Data::new(&[CL_TRUE]));
        // SAFETY: the size is less than that of the value.
        unsafe { call!(clSetKernelExecInfo(&kernel, name, 1, &allowed)) }
    }),
];

/// A wrong argument or execution property gives the error that is listed.
///
/// Kernel: extension/pointers.cl mix_in add_atomically
/// Table: MISUSES
fn kernel_error(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    misuse.check(t, Memory::new(t, Kind::Device)?.pointer())
}
make_utest!(kernel_error, requires = [USM], harm = ErrorCode, unnamed_params = MISUSES);
