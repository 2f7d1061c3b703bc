//! A buffer of any allocation kind, with a host model of what it holds.

use crate::support::tables::Row;
use cl_utest::api::{Command, HostMemory, Pending, create_buffer, create_sub_buffer, on};
use cl_utest::rand::RngExt;
use cl_utest::sys::*;
use cl_utest::{At, Handle, Kernel, Outcome, Result, Source, Test};
use std::cell::OnceCell;

/// A prime, so that no block size divides it.
pub const SIZE: usize = 1031;

/// Offsets and sizes: everything, single bytes at both ends, and aligned and odd stretches.
pub const RANGES: [(usize, usize); 7] = [(0, SIZE), (0, 1), (SIZE - 1, 1), (1, 2), (17, 101), (256, 128), (510, 521)];

#[derive(Clone, Copy)]
pub struct Storage {
    pub flags: u64,
    /// Bytes between aligned memory and the host pointer.
    misalignment: usize,
    pub is_sub_buffer: bool,
}

pub type Allocation = Row<Storage>;

const fn allocation(name: &'static str, flags: u64, misalignment: usize, is_sub_buffer: bool) -> Allocation {
    Row(name, Storage { flags, misalignment, is_sub_buffer })
}

pub const DEVICE: Allocation = allocation("device", 0, 0, false);
pub const SUB_BUFFER: Allocation = allocation("sub_buffer", 0, 0, true);
pub const USE_ODD_HOST_PTR: Allocation = allocation("use_odd_host_ptr", CL_MEM_USE_HOST_PTR, 3, false);
pub const ALLOCATIONS: [Allocation; 9] = [
    DEVICE,
    allocation("copy_host_ptr", CL_MEM_COPY_HOST_PTR, 0, false),
    allocation("alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR, 0, false),
    allocation("alloc_copy_host_ptr", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, 0, false),
    allocation("use_host_ptr", CL_MEM_USE_HOST_PTR, 0, false),
    USE_ODD_HOST_PTR,
    SUB_BUFFER,
    allocation("sub_buffer_of_alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR, 0, true),
    allocation("sub_buffer_of_use_host_ptr", CL_MEM_USE_HOST_PTR, 0, true),
];

/// The bytes that a sub-buffer's origin is a multiple of.
pub fn base_alignment(t: &Test) -> Result<usize> {
    Ok((t.device().info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8).max(1))
}

pub fn bytes_kernel<'t>(t: &Test<'t>, name: &str) -> Result<Kernel<'t>> {
    t.kernel(Source::file("memory/bytes", name))
}

fn kept<'a, 't>(slot: &'a OnceCell<Kernel<'t>>, t: &Test<'t>, name: &str) -> Result<&'a Kernel<'t>> {
    match slot.get() {
        Some(kernel) => Ok(kernel),
        None => bytes_kernel(t, name).map(|kernel| slot.get_or_init(|| kernel)),
    }
}

/// What the kernel `add_to_bytes` does.
pub fn add_to(bytes: &mut [u8], amount: u8) {
    bytes.iter_mut().for_each(|byte| *byte = byte.wrapping_add(amount));
}

/// Whether a command blocks, or is waited for through its event.
pub type Mode = Row<bool>;
pub const MODES: [Mode; 2] = [Row("blocking", true), Row("non_blocking", false)];

/// Runs a read, a write or a map to its end.
pub fn complete<R>(
    t: &Test,
    Row(_, blocks): Mode,
    enqueue: impl FnOnce(Command<'_>) -> Result<Pending<'_, R>>,
) -> Result<R> {
    if blocks {
        return enqueue(on(t.queue()))?.wait();
    }
    let mut event = Handle::event();
    enqueue(on(t.queue()).non_blocking().recording(&mut event))?.wait()
}

/// Usually [`SIZE`] bytes. A sub-buffer has bytes of its parent on both sides, which are checked too.
pub struct Tracked<'t> {
    /// Kept between launches, as some drivers compile each kernel object anew.
    add: OnceCell<Kernel<'t>>,
    copy: OnceCell<Kernel<'t>>,
    part: Option<Handle>,
    pub whole: Handle,
    pub origin: usize,
    len: usize,
    whole_model: Vec<u8>,
    /// With `CL_MEM_USE_HOST_PTR`: the memory, and where the whole buffer starts in it.
    host: Option<(HostMemory, usize)>,
}

impl<'t> Tracked<'t> {
    pub fn new(t: &Test<'t>, allocation: Allocation) -> Result<Self> {
        Self::of_size(t, allocation, SIZE)
    }

    pub fn of_size(t: &Test<'t>, Row(_, storage): Allocation, len: usize) -> Result<Self> {
        let origin = if storage.is_sub_buffer { 3 * base_alignment(t)? } else { 0 };
        let size = if storage.is_sub_buffer { origin + len + 70 } else { len };
        let bytes = t.random::<u8>(storage.misalignment + size);
        let mut host =
            (storage.flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) != 0).then(|| HostMemory::new(&bytes));
        let whole = create_buffer(t.context(), storage.flags, size, host.as_ref())?;
        match &mut host {
            None => on(t.queue()).write(&whole, 0, &bytes)?,
            // The driver has taken its copy by now.
            Some(host) if storage.flags & CL_MEM_COPY_HOST_PTR != 0 => host.write(0, &vec![0; size]),
            Some(_) => {}
        }
        let part = storage.is_sub_buffer.then(|| create_sub_buffer(&whole, 0, origin, len)).transpose()?;
        let host = host.filter(|_| storage.flags & CL_MEM_USE_HOST_PTR != 0).map(|host| (host, storage.misalignment));
        Ok(Self {
            add: Default::default(),
            copy: Default::default(),
            part,
            whole,
            origin,
            len,
            whole_model: bytes[storage.misalignment..].to_vec(),
            host,
        })
    }

    pub fn handle(&self) -> &Handle {
        self.part.as_ref().unwrap_or(&self.whole)
    }

    pub fn model(&self) -> &[u8] {
        &self.whole_model[self.origin..][..self.len]
    }

    pub fn model_mut(&mut self) -> &mut [u8] {
        &mut self.whole_model[self.origin..][..self.len]
    }

    /// Tells the model that `bytes` were stored at `offset`.
    pub fn stored(&mut self, offset: usize, bytes: &[u8]) {
        self.model_mut()[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    /// With `CL_MEM_USE_HOST_PTR`, the host's address of the byte at `offset`.
    pub fn host_address(&self, offset: usize) -> Option<At> {
        self.host.as_ref().map(|(host, start)| host.at(start + self.origin + offset))
    }

    /// Changes every byte with a kernel, which leaves any copy on the host stale.
    pub fn change_on_device(&mut self, t: &Test<'t>) -> Outcome {
        let (kernel, amount) = (kept(&self.add, t, "add_to_bytes")?, t.rng().random_range(1..=u8::MAX));
        kernel.set_args((self.handle(), amount))?;
        on(t.queue()).launch(kernel, self.len)?;
        add_to(self.model_mut(), amount);
        Ok(())
    }

    /// Checks what a kernel reads from the buffer.
    pub fn verify_on_device(&self, t: &Test<'t>, after: &str) -> Outcome {
        let (kernel, seen) = (kept(&self.copy, t, "copy_bytes")?, t.output::<u8>(self.len)?);
        kernel.set_args((self.handle(), &seen))?;
        on(t.queue()).launch(kernel, self.len)?;
        t.expect_bytes(format!("what a kernel reads after {after}"), &seen.read()?, self.model())
    }

    /// Checks what the host reads from the buffer, or from a sub-buffer's parent.
    pub fn verify(&self, t: &Test<'t>, after: &str) -> Outcome {
        let read = on(t.queue()).read(&self.whole, 0, self.whole_model.len())?;
        let subject =
            if self.part.is_some() { format!("the parent (origin {})", self.origin) } else { "the buffer".into() };
        t.expect_bytes(format!("{subject} after {after}"), &read, &self.whole_model)
    }
}
