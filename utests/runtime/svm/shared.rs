//! The kinds of shared virtual memory, and an allocation whose contents a test keeps track of.

use cl_utest::api::{SvmAllocation, finish};
use cl_utest::sys::*;
use cl_utest::{Handle, Kernel, Named, Need, Outcome, Result, Source, Stop, Test, create};

/// A kind of shared memory.
#[derive(Clone, Copy)]
pub struct Granularity {
    pub name: &'static str,
    capability: u64,
    pub flags: u64,
}

impl Granularity {
    /// The same with another flag in place of `CL_MEM_READ_WRITE`.
    pub fn with_access(self, access: u64) -> Self {
        Self { flags: self.flags & !CL_MEM_READ_WRITE | access, ..self }
    }
}

impl Named for Granularity {
    fn name(&self) -> String {
        self.name.into()
    }
}

pub const COARSE: Granularity =
    Granularity { name: "coarse", capability: CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, flags: CL_MEM_READ_WRITE };
pub const FINE: Granularity = Granularity {
    name: "fine",
    capability: CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
    flags: CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER,
};
pub const SYSTEM: Granularity = Granularity { name: "system", capability: CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, flags: 0 };
pub const ATOMIC: Granularity =
    Granularity { name: "atomic fine", capability: CL_DEVICE_SVM_ATOMICS, flags: FINE.flags | CL_MEM_SVM_ATOMICS };
pub const GRANULARITIES: [Granularity; 2] = [COARSE, FINE];
pub const SVM: Need = Need::OpenCl(2, 0);
pub const SIZE: usize = 1024;

pub fn require(t: &Test, Granularity { name, capability, .. }: Granularity) -> Outcome {
    let is_mandatory = t.device().version.0 == 2 && capability == CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    let is_offered = is_mandatory || t.device().info::<u64>(CL_DEVICE_SVM_CAPABILITIES)? & capability != 0;
    if is_offered { Ok(()) } else { Err(Stop::skip(format!("needs {name}-grained shared virtual memory"))) }
}

/// Skips the case unless the device has shared virtual memory.
pub fn require_svm(t: &Test) -> Outcome {
    t.require(SVM)?;
    require(t, COARSE)
}

pub fn kernel<'t>(t: &Test<'t>, granularity: Granularity, name: &str) -> Result<Kernel<'t>> {
    require(t, granularity)?;
    t.kernel(Source::file("runtime/svm", name).newest_language())
}

/// An allocation with a host model of its bytes.
pub struct Shared<'t> {
    pub memory: SvmAllocation<'t>,
    pub model: Vec<u8>,
}

impl<'t> Shared<'t> {
    pub fn new(t: &Test<'t>, granularity: Granularity) -> Result<Self> {
        Self::of_size(t, granularity, SIZE)
    }

    pub fn of_size(t: &Test<'t>, granularity: Granularity, size: usize) -> Result<Self> {
        require(t, granularity)?;
        let (mut memory, model) = (t.svm(granularity.flags, size)?, t.random(size));
        memory.write(0, &model)?;
        Ok(Self { memory, model })
    }

    pub fn at(&self, offset: usize) -> cl_utest::At {
        self.memory.at(offset)
    }

    /// A buffer with the first `size` bytes as its storage. It has to be dropped first.
    pub fn under_buffer(&self, t: &Test, size: usize) -> Result<Handle> {
        finish(t.queue())?;
        // SAFETY: a driver has to refuse a size above that of the allocation.
        unsafe { create!(clCreateBuffer(t.context(), CL_MEM_USE_HOST_PTR, size, self.at(0))) }
    }

    pub fn verify(&mut self, t: &Test, after: &str) -> Outcome {
        let title = format!("the shared memory after {after}");
        self.memory.inspect(|bytes| t.expect_bytes(title, bytes, &self.model))
    }
}

/// What the kernel `add_index` does.
pub fn add_index(bytes: &mut [u8]) {
    for (word, amount) in bytes.as_chunks_mut::<4>().0.iter_mut().zip(1..) {
        *word = u32::from_ne_bytes(*word).wrapping_add(amount).to_ne_bytes();
    }
}
