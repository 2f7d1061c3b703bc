//! Buffers and sub-buffers whose storage is shared virtual memory.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Buffer Objects
//! Spec: OpenCL API, Shared Virtual Memory

use super::shared::{COARSE, GRANULARITIES, Granularity, SIZE, SVM, Shared, add_index, kernel};
use cl_utest::api::{Info, buffer_holding, create_sub_buffer, finish, on};
use cl_utest::sys::*;
use cl_utest::{Data, Outcome, Test, constant, create, make_utest};

/// What a command writes to the buffer shows in the allocation, and the other way round.
fn svm_and_buffer_commands(t: &Test, granularity: Granularity) -> Outcome {
    let (mut shared, bytes) = (Shared::new(t, granularity)?, t.random::<u8>(77));
    let buffer = shared.under_buffer(t, 701)?;
    on(t.queue()).write(&buffer, 13, &bytes)?;
    shared.model[13..90].copy_from_slice(&bytes);
    shared.verify(t, "a write to its buffer")?;
    on(t.queue()).svm_write((&shared.memory, 650), Data::new(&bytes))?;
    shared.model[650..727].copy_from_slice(&bytes);
    t.expect_bytes(
        "the buffer after a copy to the allocation",
        &on(t.queue()).read(&buffer, 0, 701)?,
        &shared.model[..701],
    )
}
make_utest!(svm_and_buffer_commands, requires = [SVM], params = GRANULARITIES);

/// A map of the buffer is a map of the allocation.
fn svm_mapped_as_buffer(t: &Test, granularity: Granularity) -> Outcome {
    let (mut shared, bytes) = (Shared::new(t, granularity)?, t.random::<u8>(50));
    let buffer = shared.under_buffer(t, SIZE)?;
    let mut map = on(t.queue()).map(&buffer, CL_MAP_READ | CL_MAP_WRITE, 123, 99)?.wait()?;
    t.expect_bytes("the map", map.bytes()?, &shared.model[123..222])?;
    map.write(7, &bytes)?;
    on(t.queue()).unmap(map)?;
    shared.model[130..180].copy_from_slice(&bytes);
    shared.verify(t, "a write through a map of its buffer")
}
make_utest!(svm_mapped_as_buffer, requires = [SVM], params = GRANULARITIES);

/// A sub-buffer is its part of the allocation, and says that it uses shared memory.
///
/// Kernel: runtime/svm.cl add_index
fn svm_under_sub_buffer(t: &Test, granularity: Granularity) -> Outcome {
    let kernel = kernel(t, granularity, "add_index")?;
    let origin = t.device().info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8;
    let mut shared = Shared::of_size(t, granularity, origin + 100)?;
    let buffer = shared.under_buffer(t, origin + 100)?;
    let part = create_sub_buffer(&buffer, 0, origin, 44)?;
    kernel.set_args((&part,))?;
    on(t.queue()).launch(&kernel, 11)?;
    add_index(&mut shared.model[origin..][..44]);
    shared.verify(t, "a kernel changed its sub-buffer")?;
    t.expect_info(Info::Memory(&part), constant!(CL_MEM_USES_SVM_POINTER), CL_TRUE)?;
    t.expect_info_address(Info::Memory(&part), constant!(CL_MEM_HOST_PTR), shared.at(origin))
}
make_utest!(svm_under_sub_buffer, requires = [SVM], params = GRANULARITIES);

/// The allocation outlives a buffer on it, and can then carry another.
///
/// Kernel: runtime/svm.cl add_index
fn svm_outlives_buffer(t: &Test, granularity: Granularity) -> Outcome {
    let (kernel, mut shared) = (kernel(t, granularity, "add_index")?, Shared::new(t, granularity)?);
    for size in [SIZE, 100] {
        let buffer = shared.under_buffer(t, size)?;
        kernel.set_args((&buffer,))?;
        on(t.queue()).launch(&kernel, size / 4)?;
        finish(t.queue())?;
        buffer.release()?;
        kernel.set_args((shared.at(8),))?;
        on(t.queue()).launch(&kernel, 30)?;
        add_index(&mut shared.model[..size]);
        add_index(&mut shared.model[8..128]);
        shared.verify(t, &format!("a buffer of {size} bytes was released"))?;
    }
    Ok(())
}
make_utest!(svm_outlives_buffer, requires = [SVM], params = GRANULARITIES);

/// A buffer that only copies shared memory, or that has nothing to do with it, does not say that it uses any.
fn svm_copied_to_buffer(t: &Test) -> Outcome {
    let (mut shared, plain) = (Shared::new(t, COARSE)?, buffer_holding(t.context(), 0, &[0; 8])?);
    on(t.queue()).svm_map((&shared.memory, 0), CL_MAP_READ, SIZE)?;
    // SAFETY: the allocation has these bytes, and is mapped.
    let copy = unsafe { create!(clCreateBuffer(t.context(), CL_MEM_COPY_HOST_PTR, SIZE, shared.at(0))) };
    on(t.queue()).svm_unmap((&shared.memory, 0))?;
    let copy = copy?;
    on(t.queue()).write(&copy, 0, &[!shared.model[0]])?;
    shared.verify(t, "a write to a copy of it")?;
    [&copy, &plain]
        .into_iter()
        .try_for_each(|buffer| t.expect_info(Info::Memory(buffer), constant!(CL_MEM_USES_SVM_POINTER), CL_FALSE))
}
make_utest!(svm_copied_to_buffer, requires = [SVM]);
