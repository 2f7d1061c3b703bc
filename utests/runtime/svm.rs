//! Shared virtual memory.
//!
//! Kernel: none
//! Spec: OpenCL API, Shared Virtual Memory

mod buffers;
mod errors;
mod kernels;
mod shared;
mod transfers;

pub use shared::require_svm;

use crate::support::tables::{Row, pairs};
use cl_utest::api::{HostMemory, Info, finish, on, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, Need, Outcome, Svm, Test, Type, constant, make_utest};
use shared::{COARSE, GRANULARITIES, Granularity, SIZE, SVM, SYSTEM, Shared, add_index, kernel, require};

/// A kernel argument may point anywhere into an allocation, and host and kernel see each other's stores.
///
/// Kernel: runtime/svm.cl add_index
fn svm_argument(t: &Test, granularity: Granularity) -> Outcome {
    let (kernel, mut shared) = (kernel(t, granularity, "add_index")?, Shared::new(t, granularity)?);
    for (offset, words) in [(0, SIZE / 4), (4, 30), (332, 7), (SIZE - 4, 1)] {
        kernel.set_args((shared.at(offset),))?;
        on(t.queue()).launch(&kernel, words)?;
        add_index(&mut shared.model[offset..][..4 * words]);
        shared.verify(t, &format!("a kernel changed {words} words at byte {offset}"))?;
    }
    Ok(())
}
make_utest!(svm_argument, requires = [SVM], params = GRANULARITIES);

/// With fine-grained system memory, a kernel works on any memory of the host.
///
/// Kernel: runtime/svm.cl add_index
fn svm_system(t: &Test) -> Outcome {
    let kernel = kernel(t, SYSTEM, "add_index")?;
    let mut model = t.random::<u8>(SIZE);
    let mut host = HostMemory::new(&model);
    kernel.set_args((host.at(20),))?;
    on(t.queue()).launch(&kernel, 100)?;
    finish(t.queue())?;
    add_index(&mut model[20..420]);
    // SAFETY: the queue has been finished.
    t.expect_bytes("the host memory", unsafe { host.contents() }, &model)
}
make_utest!(svm_system, requires = [SVM]);

/// A pointer that one kernel stores is valid in another, which reaches that allocation only through
/// `CL_KERNEL_EXEC_INFO_SVM_PTRS`.
///
/// Kernel: runtime/svm.cl link_nodes follow_links
/// Spec: OpenCL API, Shared Virtual Memory
/// Spec: OpenCL API, Setting Kernel Arguments
fn svm_indirect(t: &Test, granularity: Granularity) -> Outcome {
    const NODES: usize = SIZE / 16;
    let (link, follow) = (kernel(t, granularity, "link_nodes")?, kernel(t, granularity, "follow_links")?);
    let (from, to, dst) = (Shared::new(t, granularity)?, Shared::new(t, granularity)?, t.output::<u64>(NODES)?);
    link.set_args((from.at(0), to.at(0)))?;
    on(t.queue()).launch(&link, NODES)?;
    follow.set_args((from.at(0), &dst))?;
    to.memory.set_exec_info(&follow)?;
    on(t.queue()).launch(&follow, NODES)?;
    let words: Vec<u64> = Type::Ulong.decode(&to.model).collect();
    t.expect_each(&dst.read()?, |i| words[2 * (NODES - 1 - i) + 1])
}
make_utest!(svm_indirect, requires = [SVM, Need::Type(Type::Ulong)], params = GRANULARITIES);

/// A copy moves any bytes from the host to shared memory, within shared memory, and back.
fn svm_copy(t: &Test, (_, granularity): (&str, Granularity)) -> Outcome {
    let (mut first, mut second) = (Shared::new(t, granularity)?, Shared::new(t, granularity)?);
    let bytes = t.random::<u8>(301);
    let host = on(t.queue()).svm_write((&first.memory, 7), Data::new(&bytes))?.wait()?;
    first.model[7..308].copy_from_slice(&bytes);
    first.verify(t, "a copy from the host")?;
    on(t.queue()).non_blocking().svm_copy((&first.memory, 3), (&second.memory, 513), 511)?;
    second.model[513..].copy_from_slice(&first.model[3..514]);
    second.verify(t, "a copy from another allocation")?;
    let host = on(t.queue()).svm_read((&second.memory, 401), host)?.wait()?;
    t.expect_bytes("a copy to the host", &host, &second.model[401..702])
}
make_utest!(svm_copy, requires = [SVM], unnamed_params = pairs(["clEnqueueSVMMemcpy"], GRANULARITIES));

/// A fill repeats a pattern of any legal size over its range alone.
fn svm_fill(t: &Test, (_, granularity): (&str, Granularity)) -> Outcome {
    let mut shared = Shared::new(t, granularity)?;
    // An allocation need only be aligned for the device's largest type.
    let largest = if t.device().supports(Need::Type(Type::Long)) { 128 } else { 64 };
    for length in (0..8).map(|power| 1 << power).filter(|&length| length <= largest) {
        let pattern = t.random::<u8>(length);
        on(t.queue()).svm_fill((&shared.memory, length), &pattern, 5 * length)?;
        shared.model[length..6 * length].copy_from_slice(&pattern.repeat(5));
        shared.verify(t, &format!("a fill with a pattern of {length} bytes"))?;
    }
    Ok(())
}
make_utest!(svm_fill, requires = [SVM], unnamed_params = pairs(["clEnqueueSVMMemFill"], GRANULARITIES));

/// Migration keeps the contents.
fn svm_migrate(t: &Test, (_, granularity): (&str, Granularity)) -> Outcome {
    let mut shared = Shared::new(t, granularity)?;
    for (size, flags) in [(0, 0), (100, CL_MIGRATE_MEM_OBJECT_HOST)] {
        on(t.queue()).svm_migrate(&shared.memory, size, flags)?;
        shared.verify(t, "a migration")?;
    }
    Ok(())
}
make_utest!(
    svm_migrate,
    requires = [Need::OpenCl(2, 1)],
    unnamed_params = pairs(["clEnqueueSVMMigrateMem"], GRANULARITIES)
);

/// An enqueued free comes after the commands that use the memory.
fn svm_free(t: &Test, (_, granularity): (&str, Granularity)) -> Outcome {
    let (Shared { memory, model }, mut event) = (Shared::new(t, granularity)?, Handle::event());
    let copy = on(t.queue()).non_blocking().svm_read((&memory, 0), Data::poisoned(SIZE))?;
    on(t.queue()).recording(&mut event).svm_free(memory)?;
    wait(&[&event])?;
    t.expect_info(Info::Event(&event), constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_SVM_FREE)?;
    // SAFETY: the queue is in order, and the command after the copy has completed.
    let host = unsafe { copy.assume_complete() };
    t.expect_bytes("the copy before the free", &host, &model)
}
make_utest!(svm_free, requires = [SVM], unnamed_params = pairs(["clEnqueueSVMFree"], GRANULARITIES));

/// A buffer on shared memory is that memory, and says so.
///
/// Kernel: runtime/svm.cl add_index
/// Spec: OpenCL API, Creating Buffer Objects
fn svm_under_buffer(t: &Test, granularity: Granularity) -> Outcome {
    let (kernel, mut shared) = (kernel(t, granularity, "add_index")?, Shared::new(t, granularity)?);
    let buffer = shared.under_buffer(t, SIZE)?;
    kernel.set_args((&buffer,))?;
    on(t.queue()).launch(&kernel, SIZE / 4)?;
    add_index(&mut shared.model);
    shared.verify(t, "a kernel changed its buffer")?;
    t.expect_info(Info::Memory(&buffer), constant!(CL_MEM_USES_SVM_POINTER), CL_TRUE)
}
make_utest!(svm_under_buffer, requires = [SVM], params = GRANULARITIES);

/// An allocation is aligned as asked, and by default for the device's largest type.
fn svm_alignment(t: &Test, granularity: Granularity) -> Outcome {
    require(t, granularity)?;
    let largest = if t.device().supports(Need::Type(Type::Long)) { 128 } else { 64 };
    let mut kept = Vec::new();
    for alignment in [0, 0, 1, 8, 64, largest] {
        kept.push(Svm::new(t, granularity.flags, 24, alignment)?);
        t.expect_aligned(kept[kept.len() - 1].pointer(), if alignment == 0 { largest } else { alignment } as usize)?;
    }
    Ok(())
}
make_utest!(svm_alignment, requires = [SVM], params = GRANULARITIES);

/// `clSVMAlloc` returns NULL for an impossible size, an alignment that is no power of two, and wrong flags.
fn svm_refused(t: &Test, Row(_, (flags, size, alignment)): Row<(u64, usize, u32)>) -> Outcome {
    require(t, COARSE)?;
    Svm::expect_refused(t, flags, size, alignment)
}
make_utest!(
    svm_refused,
    requires = [SVM],
    harm = ErrorCode,
    unnamed_params = [
        Row("clSVMAlloc::error::size_0", (CL_MEM_READ_WRITE, 0, 0)),
        Row("clSVMAlloc::error::alignment_of_24", (CL_MEM_READ_WRITE, 64, 24)),
        Row("clSVMAlloc::error::read_only_and_write_only", (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, 0)),
        Row("clSVMAlloc::error::read_write_and_read_only", (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, 64, 0)),
        Row("clSVMAlloc::error::read_write_and_write_only", (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY, 64, 0)),
        Row("clSVMAlloc::error::flag_of_buffers", (CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 64, 0)),
        Row("clSVMAlloc::error::largest_size", (CL_MEM_READ_WRITE, usize::MAX, 0)),
        Row("clSVMAlloc::error::atomics_without_fine_grain", (CL_MEM_SVM_ATOMICS, 64, 0)),
    ]
);

/// A copy whose ranges overlap gives `CL_MEM_COPY_OVERLAP`.
fn svm_copy_overlap(t: &Test, _: &str) -> Outcome {
    let shared = Shared::new(t, COARSE)?;
    t.expect_error(on(t.queue()).svm_copy((&shared.memory, 0), (&shared.memory, 99), 100), &[CL_MEM_COPY_OVERLAP])
}
make_utest!(
    svm_copy_overlap,
    requires = [SVM],
    harm = ErrorCode,
    unnamed_params = ["clEnqueueSVMMemcpy::error::overlap"]
);
