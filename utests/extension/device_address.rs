//! `cl_ext_buffer_device_address`: buffers that kernels reach by address.
//!
//! Kernel: extension/pointers.cl mix_in
//! Spec: cl_ext_buffer_device_address

use super::pointers::{kernel, mix_in};
use super::require_revision;
use crate::support::tables::{Misuse, Row};
use cl_utest::api::{HostMemory, Info, UserEvent, create_buffer, create_sub_buffer, on};
use cl_utest::sys::*;
use cl_utest::{
    Arg, Data, Handle, NULL, Need, Object, Outcome, Result, Revision, Stop, Test, Verbatim, call, constant, create,
    make_utest, query,
};

const EXTENSION: &str = "cl_ext_buffer_device_address";
const FAMILY: &str = "extension::cl_ext_buffer_device_address";
const ADDRESSES: Need = Need::Extension(EXTENSION);
const WORDS: usize = 100;
const SIZE: usize = 1500;

/// Drafts have other constants, and until 1.0.2 `clSetKernelArgDevicePointerEXT` took a pointer to the address.
fn require_published(t: &Test) -> Outcome {
    require_revision(t, EXTENSION, Revision(1, 0, 2))
}

const PROPERTIES: [u64; 3] = [CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE as u64, 0];

fn address_of(buffer: &Handle) -> Result<Data<u8>> {
    // SAFETY: `query!` sizes the answer.
    unsafe { query!(clGetMemObjectInfo(buffer, constant!(CL_MEM_DEVICE_ADDRESS_EXT))) }
}

/// A buffer with a device address, and a host model of what it should hold.
struct Addressed {
    buffer: Handle,
    address: u64,
    model: Vec<u8>,
}

impl Addressed {
    fn new(t: &Test, flags: u64, size: usize) -> Result<Self> {
        require_published(t)?;
        let model = t.random(size);
        let host = (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) != 0).then(|| HostMemory::new(&model).at(0));
        // SAFETY: the list ends in 0, and the host memory has `size` bytes and is never freed.
        let buffer = unsafe { create!(clCreateBufferWithProperties(t.context(), &PROPERTIES, flags, size, host)) }?;
        let answer = address_of(&buffer)?;
        t.premise(|| t.expect_eq("the size of CL_MEM_DEVICE_ADDRESS_EXT", answer.size(), 8))?;
        if host.is_none() {
            on(t.queue()).write(&buffer, 0, &model)?;
        }
        Ok(Self { buffer, address: cl_utest::bytemuck::pod_read_unaligned(&answer), model })
    }

    fn plain(t: &Test) -> Result<Self> {
        Self::new(t, CL_MEM_READ_WRITE, SIZE)
    }

    fn at(&self, offset: usize) -> DevicePointer<'_> {
        DevicePointer(self, offset)
    }

    fn verify(&self, t: &Test, title: &str) -> Outcome {
        t.expect_bytes(title, &on(t.queue()).read(&self.buffer, 0, self.model.len())?, &self.model)
    }
}

/// An argument of `clSetKernelArgDevicePointerEXT`: an offset in a buffer.
struct DevicePointer<'a>(&'a Addressed, usize);

impl Arg for DevicePointer<'_> {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        let &Self(Addressed { buffer, address, .. }, offset) = self;
        // A reproducer asks its own driver for the address.
        let ask = format!("CHECK(clGetMemObjectInfo({buffer}, {CL_MEM_DEVICE_ADDRESS_EXT:#x}, 8, &address, NULL))");
        let pointer =
            Verbatim(address + offset as u64, format!("({{ cl_ulong address; {ask}; address + {offset}; }})"));
        // SAFETY: no host memory is passed.
        unsafe { call!(clSetKernelArgDevicePointerEXT(kernel, index, pointer)) }
    }
}

const CREATIONS: [Row<u64>; 4] = [
    Row("no_host_pointer", CL_MEM_READ_WRITE),
    Row("copy_host_ptr", CL_MEM_COPY_HOST_PTR),
    Row("use_host_ptr", CL_MEM_USE_HOST_PTR),
    Row("alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR),
];

/// An argument may point anywhere into a buffer, however that was created, and kernels and commands on the buffer see
/// each other's stores.
///
/// Table: CREATIONS
fn argument(t: &Test, Row(_, flags): Row<u64>) -> Outcome {
    let (mut dst, mut src) = (Addressed::new(t, flags, SIZE)?, Addressed::new(t, flags, SIZE)?);
    let kernel = kernel(t, "mix_in")?;
    for (to, from) in [(0, 0), (4, 332), (SIZE - 4 * WORDS, 12)] {
        kernel.set_args((dst.at(to), src.at(from)))?;
        on(t.queue()).launch(&kernel, WORDS)?;
        mix_in(&mut dst.model[to..], &src.model[from..], WORDS);
        dst.verify(t, &format!("after a kernel from byte {from} to byte {to}"))?;
        src.model = t.random(SIZE);
        on(t.queue()).write(&src.buffer, 0, &src.model)?;
    }
    Ok(())
}
make_utest!(argument, family = FAMILY, requires = [ADDRESSES], params = CREATIONS);

/// A launch keeps the addresses that it was enqueued with, and an argument can change from an address to a buffer and
/// back.
fn argument_changes(t: &Test) -> Outcome {
    let (mut dst, src, other) = (Addressed::plain(t)?, Addressed::plain(t)?, Addressed::plain(t)?);
    let (kernel, gate) = (kernel(t, "mix_in")?, UserEvent::new(t.context())?);
    dst.at(40).set(kernel.handle(), 0)?;
    let sources: [(&dyn Arg, &[u8]); 3] =
        [(&src.at(500), &src.model[500..]), (&other.buffer, &other.model), (&src.at(4), &src.model[4..])];
    for (argument, values) in sources {
        argument.set(kernel.handle(), 1)?;
        on(t.queue()).after(&[gate.event()]).launch(&kernel, WORDS)?;
        mix_in(&mut dst.model[40..], values, WORDS);
    }
    gate.complete()?;
    dst.verify(t, "after the kernels")
}
make_utest!(argument_changes, family = FAMILY, requires = [ADDRESSES]);

/// A kernel may follow the addresses that `CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT` lists, and the list can be set again.
///
/// Kernel: extension/pointers.cl mix_in_indirectly
fn indirect_access(t: &Test) -> Outcome {
    let rounds = [(Addressed::plain(t)?, Addressed::plain(t)?), (Addressed::plain(t)?, Addressed::plain(t)?)];
    let (kernel, table) = (kernel(t, "mix_in_indirectly")?, create_buffer(t.context(), CL_MEM_READ_ONLY, 16, None)?);
    kernel.set_args((&table,))?;
    let [address, list] = constant!(CL_MEM_DEVICE_ADDRESS_EXT, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT);
    for (round, (mut dst, src)) in (1..).zip(rounds) {
        let addresses = Data::<u8>::poisoned(16);
        // SAFETY: the data has room for both addresses.
        unsafe {
            call!(clGetMemObjectInfo(&dst.buffer, address, 8, addresses.at(0), NULL))?;
            call!(clGetMemObjectInfo(&src.buffer, address, 8, addresses.at(8), NULL))?;
            call!(clSetKernelExecInfo(&kernel, list, 16, &addresses))?;
        }
        on(t.queue()).write_from(&table, 0, addresses)?.wait()?;
        on(t.queue()).launch(&kernel, WORDS)?;
        mix_in(&mut dst.model, &src.model, WORDS);
        dst.verify(t, &format!("after kernel {round}"))?;
    }
    Ok(())
}
make_utest!(indirect_access, family = FAMILY, requires = [ADDRESSES]);

/// The address is the one that a kernel sees for the buffer, with the origin added for a sub-buffer. It stays the same
/// when the buffer is used and migrated.
///
/// Kernel: extension/pointers.cl store_address
fn address_is_fixed(t: &Test, through: &str) -> Outcome {
    let alignment = t.device().info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8;
    let whole = Addressed::new(t, CL_MEM_READ_WRITE, 4 * alignment)?;
    let (kernel, seen) = (kernel(t, "store_address")?, t.output::<u64>(1)?);
    let origin = if through == "sub_buffer" { 2 * alignment } else { 0 };
    let part = if origin == 0 { whole.buffer.retain() } else { create_sub_buffer(&whole.buffer, 0, origin, 64) }?;
    for flags in [CL_MIGRATE_MEM_OBJECT_HOST, 0] {
        on(t.queue()).migrate(&[&whole.buffer], flags)?;
        kernel.set_args((&seen, &part))?;
        on(t.queue()).launch(&kernel, 1)?;
        t.expect_eq("the offset that the kernel sees", seen.read()?[0].wrapping_sub(whole.address), origin as u64)?;
        let is_same = *address_of(&whole.buffer)? == whole.address.to_ne_bytes();
        t.expect_eq("whether CL_MEM_DEVICE_ADDRESS_EXT is as at first", is_same, true)?;
    }
    Ok(())
}
make_utest!(address_is_fixed, family = FAMILY, requires = [ADDRESSES], params = ["buffer", "sub_buffer"]);

/// The address of a buffer on shared virtual memory is its host pointer.
///
/// Kernel: none
fn on_shared_virtual_memory(t: &Test) -> Outcome {
    require_published(t)?;
    if t.device().info::<u64>(CL_DEVICE_SVM_CAPABILITIES)? == 0 {
        return Err(Stop::skip("needs coarse-grained shared virtual memory"));
    }
    if size_of::<usize>() != 8 {
        return Err(Stop::skip("needs a host with 64-bit pointers"));
    }
    let (shared, context) = (t.svm(CL_MEM_READ_WRITE, SIZE)?, t.context());
    // SAFETY: the list ends in 0, and the allocation has `SIZE` bytes and is dropped after the buffer.
    let buffer = unsafe {
        create!(clCreateBufferWithProperties(context, &PROPERTIES, CL_MEM_USE_HOST_PTR, SIZE, shared.at(0)))
    }?;
    t.expect_address("CL_MEM_DEVICE_ADDRESS_EXT", &address_of(&buffer)?, shared.at(0))
}
make_utest!(on_shared_virtual_memory, family = FAMILY, requires = [ADDRESSES]);

/// The buffer reports the property, and no flag that it was not given.
///
/// Kernel: none
/// Spec: OpenCL API, Memory Object Queries
fn properties(t: &Test) -> Outcome {
    let Addressed { buffer, .. } = Addressed::plain(t)?;
    t.expect_info(Info::Memory(&buffer), constant!(CL_MEM_FLAGS), CL_MEM_READ_WRITE)?;
    t.expect_info(Info::Memory(&buffer), constant!(CL_MEM_PROPERTIES), PROPERTIES)
}
make_utest!(properties, family = FAMILY, requires = [ADDRESSES]);

const MISUSES: &[Misuse<Addressed>] = &[
    Misuse("clGetMemObjectInfo::ordinary_buffer", &[CL_INVALID_OPERATION], |t, _| {
        address_of(&create_buffer(t.context(), CL_MEM_READ_WRITE, SIZE, None)?).map(drop)
    }),
    Misuse("clGetMemObjectInfo::short_answer", &[CL_INVALID_VALUE], |_, addressed| {
        let (name, mut answer) = (constant!(CL_MEM_DEVICE_ADDRESS_EXT), Data::<u64>::poisoned(2));
        // SAFETY: the answer has more room than the driver is told.
        unsafe { call!(clGetMemObjectInfo(&addressed.buffer, name, 7, &mut answer, NULL)) }
    }),
    Misuse("clSetKernelArgDevicePointerEXT::null_kernel", &[CL_INVALID_KERNEL], |_, _| {
        // SAFETY: no host memory is passed.
        unsafe { call!(clSetKernelArgDevicePointerEXT(NULL, 0, 0)) }
    }),
    Misuse("clSetKernelArgDevicePointerEXT::index_past_the_last", &[CL_INVALID_ARG_INDEX], |t, addressed| {
        addressed.at(0).set(kernel(t, "mix_in")?.handle(), 2)
    }),
    Misuse("clSetKernelArgDevicePointerEXT::scalar_argument", &[CL_INVALID_ARG_INDEX], |t, addressed| {
        // The error was added to the extension's text without a new revision.
        t.require(Need::OpenCl(3, 1))?;
        addressed.at(0).set(kernel(t, "add_atomically")?.handle(), 1)
    }),
];

/// A wrong query or argument gives the error that the specification lists.
///
/// Kernel: extension/pointers.cl mix_in add_atomically
/// Table: MISUSES
fn device_address_error(t: &Test, misuse: &Misuse<Addressed>) -> Outcome {
    misuse.check(t, &Addressed::plain(t)?)
}
make_utest!(device_address_error, family = FAMILY, requires = [ADDRESSES], harm = ErrorCode, unnamed_params = MISUSES);
