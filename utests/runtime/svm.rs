//! Shared virtual memory.
//!
//! Kernel: none
//! Spec: OpenCL API, Shared Virtual Memory

use crate::support::api::{Info, Row, expect_bytes, expect_value, finish, mem_flags, on, pairs, wait};
use cl_utest::sys::*;
use cl_utest::{
    Data, Handle, Kernel, Need, Outcome, Result, Source, Stop, Svm, Test, Type, call, constant, create, make_utest,
};

/// The capability that a kind of allocation needs, and its flags.
type Grain = Row<(u64, u64)>;

const COARSE: Grain = Row("coarse", (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_MEM_READ_WRITE));
const FINE: Grain = Row("fine", (CL_DEVICE_SVM_FINE_GRAIN_BUFFER, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER));
const GRAINS: [Grain; 2] = [COARSE, FINE];
const SVM: Need = Need::OpenCl(2, 0);
const SIZE: usize = 1024;

fn require(t: &Test, name: &str, capability: u64) -> Outcome {
    let is_mandatory = t.device().version.0 == 2 && capability == CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    let is_offered = is_mandatory || t.device().info::<u64>(CL_DEVICE_SVM_CAPABILITIES)? & capability != 0;
    if is_offered { Ok(()) } else { Err(Stop::skip(format!("needs {name}-grained shared virtual memory"))) }
}

fn kernel<'t>(t: &Test<'t>, grain: Grain, name: &str) -> Result<Kernel<'t>> {
    require(t, grain.0, grain.1.0)?;
    t.kernel(Source::file("runtime/svm", name).newest_language())
}

/// An allocation of [`SIZE`] bytes with a host model of them.
struct Shared<'t> {
    memory: Svm<'t>,
    is_coarse: bool,
    model: Vec<u8>,
}

impl<'t> Shared<'t> {
    fn new(t: &Test<'t>, Row(name, (capability, flags)): Grain) -> Result<Self> {
        require(t, name, capability)?;
        let shared =
            Self { memory: Svm::new(t, flags, SIZE, 0)?, is_coarse: flags == COARSE.1.1, model: t.random(SIZE) };
        shared.access(t, CL_MAP_WRITE, |bytes| {
            bytes.write(0, &shared.model);
            Ok(())
        })?;
        Ok(shared)
    }

    fn at(&self, offset: usize) -> cl_utest::At {
        self.memory.pointer().at(offset)
    }

    /// The host reaches coarse memory through a map, and fine memory whenever the device is idle.
    fn access(&self, t: &Test, flags: u64, work: impl FnOnce(&mut Data<u8>) -> Outcome) -> Outcome {
        if self.is_coarse { on(t.queue()).svm_map(self.at(0), flags, SIZE) } else { finish(t.queue()) }?;
        // SAFETY: the allocation has `SIZE` bytes, which are the host's until the view ends.
        work(&mut unsafe { Data::view(self.memory.pointer(), SIZE) }?)?;
        if self.is_coarse { on(t.queue()).svm_unmap(self.at(0)) } else { Ok(()) }
    }

    fn verify(&self, t: &Test, after: &str) -> Outcome {
        let title = format!("the shared memory after {after}");
        self.access(t, CL_MAP_READ, |bytes| expect_bytes(t, title, bytes, &self.model))
    }
}

/// What the kernel `add_index` does.
fn add_index(bytes: &mut [u8]) {
    for (word, amount) in bytes.as_chunks_mut::<4>().0.iter_mut().zip(1..) {
        *word = u32::from_ne_bytes(*word).wrapping_add(amount).to_ne_bytes();
    }
}

/// A kernel argument may point anywhere into an allocation, and host and kernel see each other's stores.
///
/// Kernel: runtime/svm.cl add_index
fn svm_argument(t: &Test, grain: Grain) -> Outcome {
    let (kernel, mut shared) = (kernel(t, grain, "add_index")?, Shared::new(t, grain)?);
    for (offset, words) in [(0, SIZE / 4), (4, 30), (332, 7), (SIZE - 4, 1)] {
        kernel.set_args((shared.at(offset),))?;
        on(t.queue()).launch(&kernel, words)?;
        add_index(&mut shared.model[offset..][..4 * words]);
        shared.verify(t, &format!("a kernel changed {words} words at byte {offset}"))?;
    }
    Ok(())
}
make_utest!(svm_argument, requires = [SVM], params = GRAINS);

/// With fine-grained system memory, a kernel works on any memory of the host.
///
/// Kernel: runtime/svm.cl add_index
fn svm_system(t: &Test) -> Outcome {
    let kernel = kernel(t, Row("system", (CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, 0)), "add_index")?;
    let mut model = t.random::<u8>(SIZE);
    let host = Data::new(&model);
    kernel.set_args((host.lasting().at(20),))?;
    on(t.queue()).launch(&kernel, 100)?;
    finish(t.queue())?;
    add_index(&mut model[20..420]);
    expect_bytes(t, "the host memory", &host, &model)
}
make_utest!(svm_system, requires = [SVM]);

/// A pointer that one kernel stores is valid in another, which reaches that allocation only through
/// `CL_KERNEL_EXEC_INFO_SVM_PTRS`.
///
/// Kernel: runtime/svm.cl link_nodes follow_links
/// Spec: OpenCL API, Shared Virtual Memory
/// Spec: OpenCL API, Setting Kernel Arguments
fn svm_indirect(t: &Test, grain: Grain) -> Outcome {
    const NODES: usize = SIZE / 16;
    let (link, follow) = (kernel(t, grain, "link_nodes")?, kernel(t, grain, "follow_links")?);
    let (from, to, dst) = (Shared::new(t, grain)?, Shared::new(t, grain)?, t.output::<u64>(NODES)?);
    link.set_args((from.at(0), to.at(0)))?;
    on(t.queue()).launch(&link, NODES)?;
    follow.set_args((from.at(0), &dst))?;
    let reached = cl_utest::AddressOf(to.memory.pointer());
    // SAFETY: the size is that of the one pointer whose address is passed.
    unsafe { call!(clSetKernelExecInfo(&follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, size_of::<usize>(), reached)) }?;
    on(t.queue()).launch(&follow, NODES)?;
    let words: Vec<u64> = Type::Ulong.decode(&to.model).collect();
    t.expect_each(&dst.read()?, |i| words[2 * (NODES - 1 - i) + 1])
}
make_utest!(svm_indirect, requires = [SVM, Need::Type(Type::Ulong)], params = GRAINS);

/// A copy moves any bytes from the host to shared memory, within shared memory, and back.
fn svm_copy(t: &Test, (_, grain): (&str, Grain)) -> Outcome {
    let (mut first, mut second) = (Shared::new(t, grain)?, Shared::new(t, grain)?);
    let bytes = t.random::<u8>(301);
    let host = Data::new(&bytes);
    on(t.queue()).svm_copy(host.lasting().at(0), first.at(7), 301)?;
    first.model[7..308].copy_from_slice(&bytes);
    first.verify(t, "a copy from the host")?;
    on(t.queue()).non_blocking().svm_copy(first.at(3), second.at(513), 511)?;
    second.model[513..].copy_from_slice(&first.model[3..514]);
    second.verify(t, "a copy from another allocation")?;
    on(t.queue()).svm_copy(second.at(401), host.at(0), 301)?;
    expect_bytes(t, "a copy to the host", &host, &second.model[401..702])
}
make_utest!(svm_copy, requires = [SVM], unnamed_params = pairs(["clEnqueueSVMMemcpy"], GRAINS));

/// A fill repeats a pattern of any legal size over its range alone.
fn svm_fill(t: &Test, (_, grain): (&str, Grain)) -> Outcome {
    let mut shared = Shared::new(t, grain)?;
    // An allocation need only be aligned for the device's largest type.
    let largest = if t.device().offers(Need::Type(Type::Long)) { 128 } else { 64 };
    for length in (0..8).map(|power| 1 << power).filter(|&length| length <= largest) {
        let pattern = t.random::<u8>(length);
        on(t.queue()).svm_fill(shared.at(length), &pattern, 5 * length)?;
        shared.model[length..6 * length].copy_from_slice(&pattern.repeat(5));
        shared.verify(t, &format!("a fill with a pattern of {length} bytes"))?;
    }
    Ok(())
}
make_utest!(svm_fill, requires = [SVM], unnamed_params = pairs(["clEnqueueSVMMemFill"], GRAINS));

/// Migration keeps the contents.
fn svm_migrate(t: &Test, (_, grain): (&str, Grain)) -> Outcome {
    let shared = Shared::new(t, grain)?;
    for (size, flags) in [(0, 0), (100, CL_MIGRATE_MEM_OBJECT_HOST)] {
        on(t.queue()).svm_migrate(shared.at(0), size, flags)?;
        shared.verify(t, "a migration")?;
    }
    Ok(())
}
make_utest!(svm_migrate, requires = [Need::OpenCl(2, 1)], unnamed_params = pairs(["clEnqueueSVMMigrateMem"], GRAINS));

/// An enqueued free comes after the commands that use the memory.
fn svm_free(t: &Test, (_, grain): (&str, Grain)) -> Outcome {
    let (Shared { memory, model, .. }, host, mut event) =
        (Shared::new(t, grain)?, Data::poisoned(SIZE), Handle::event());
    on(t.queue()).non_blocking().svm_copy(memory.pointer().at(0), host.lasting().at(0), SIZE)?;
    on(t.queue()).recording(&mut event).svm_free(memory)?;
    wait(&[&event])?;
    expect_value(t, Info::Event(&event), constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_SVM_FREE)?;
    expect_bytes(t, "the copy before the free", &host, &model)
}
make_utest!(svm_free, requires = [SVM], unnamed_params = pairs(["clEnqueueSVMFree"], GRAINS));

/// A buffer on shared memory is that memory, and says so.
///
/// Kernel: runtime/svm.cl add_index
/// Spec: OpenCL API, Creating Buffer Objects
fn svm_under_buffer(t: &Test, grain: Grain) -> Outcome {
    let (kernel, mut shared) = (kernel(t, grain, "add_index")?, Shared::new(t, grain)?);
    finish(t.queue())?;
    // SAFETY: the allocation has `SIZE` bytes, and is dropped after the buffer.
    let buffer = unsafe { create!(clCreateBuffer(t.context(), mem_flags(CL_MEM_USE_HOST_PTR), SIZE, shared.at(0))) }?;
    kernel.set_args((&buffer,))?;
    on(t.queue()).launch(&kernel, SIZE / 4)?;
    add_index(&mut shared.model);
    shared.verify(t, "a kernel changed its buffer")?;
    expect_value(t, Info::Memory(&buffer), constant!(CL_MEM_USES_SVM_POINTER), CL_TRUE)
}
make_utest!(svm_under_buffer, requires = [SVM], params = GRAINS);

/// An allocation is aligned as asked, and by default for the device's largest type.
fn svm_alignment(t: &Test, Row(name, (capability, flags)): Grain) -> Outcome {
    require(t, name, capability)?;
    let largest = if t.device().offers(Need::Type(Type::Long)) { 128 } else { 64 };
    let mut kept = Vec::new();
    for alignment in [0, 0, 1, 8, 64, largest] {
        kept.push(Svm::new(t, flags, 24, alignment)?);
        t.expect_aligned(kept[kept.len() - 1].pointer(), if alignment == 0 { largest } else { alignment } as usize)?;
    }
    Ok(())
}
make_utest!(svm_alignment, requires = [SVM], params = GRAINS);

/// `clSVMAlloc` returns NULL for a size of 0, an alignment that is no power of two, and flags that contradict.
fn svm_refused(t: &Test, Row(_, (flags, size, alignment)): Row<(u64, usize, u32)>) -> Outcome {
    require(t, COARSE.0, COARSE.1.0)?;
    Svm::expect_refused(t, flags, size, alignment)
}
make_utest!(
    svm_refused,
    requires = [SVM],
    unnamed_params = [
        Row("clSVMAlloc::error::size_0", (CL_MEM_READ_WRITE, 0, 0)),
        Row("clSVMAlloc::error::alignment_of_24", (CL_MEM_READ_WRITE, 64, 24)),
        Row("clSVMAlloc::error::read_only_and_write_only", (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, 0)),
        Row("clSVMAlloc::error::atomics_without_fine_grain", (CL_MEM_SVM_ATOMICS, 64, 0)),
    ]
);

/// A copy whose ranges overlap gives `CL_MEM_COPY_OVERLAP`.
fn svm_copy_overlap(t: &Test, _: &str) -> Outcome {
    let shared = Shared::new(t, COARSE)?;
    t.expect_error(on(t.queue()).svm_copy(shared.at(0), shared.at(99), 100), &[CL_MEM_COPY_OVERLAP])
}
make_utest!(svm_copy_overlap, requires = [SVM], unnamed_params = ["clEnqueueSVMMemcpy::error::overlap"]);
