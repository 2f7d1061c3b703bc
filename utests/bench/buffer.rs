//! The bandwidth of buffers. A copy counts the bytes that it reads and those that it writes.
//!
//! Kernel: none
//! Spec: OpenCL API, Reading, Writing and Copying Buffer Objects

use super::support::{expect_same, in_groups, large_size, random_bytes, random_words};
use cl_utest::api::{HostMemory, buffer_holding, create_buffer, finish, on};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Need, Object, Outcome, Result, Source, Test, Work, constant, make_benchmark};

const GROUP: usize = 256;

/// The bus is much slower than a device's memory, so less is enough.
fn transfer_bytes(t: &Test) -> Result<Vec<u8>> {
    Ok(random_bytes(t, large_size(t)?.min(64 << 20)))
}

/// The bandwidth of a kernel in which each work-item adds up 16 `uint4`.
///
/// Kernel: bench/memory.cl read_vectors
fn kernel_read(t: &Test) -> Outcome {
    const READS: usize = 16;
    let kernel = t.kernel(Source::template("bench/memory", "read_vectors").define("READS", READS))?;
    let words = random_words(t, large_size(t)? / 4);
    let items = words.len() / 4 / READS;
    let (input, sums) = (t.input(&words)?, t.output::<u32>(items)?);
    t.time_kernel(Work::Bytes(4 * words.len()), &kernel, in_groups(&kernel, items, GROUP)?, (&input, &sums))?;
    let mut expected = vec![0_u32; items];
    for row in words.as_chunks::<4>().0.chunks(items) {
        for (sum, [x, y, z, w]) in expected.iter_mut().zip(row) {
            *sum = sum.wrapping_add(x ^ y ^ z ^ w);
        }
    }
    expect_same(t, &sums.read()?, &expected)
}
make_benchmark!(kernel_read);

/// The bandwidth of a kernel in which each work-item copies one element.
///
/// Kernel: bench/memory.cl copy_elements
fn kernel_copy(t: &Test, element: Element) -> Outcome {
    let kernel = t.kernel(Source::template("bench/memory", "copy_elements").define("T", element.0))?;
    let bytes = random_bytes(t, large_size(t)?);
    let (input, output) = (t.input(&bytes)?, t.output::<u8>(bytes.len())?);
    let range = in_groups(&kernel, bytes.len() / element.1, GROUP)?;
    t.time_kernel(Work::Bytes(2 * bytes.len()), &kernel, range, (&input, &output))?;
    expect_same(t, &output.read()?, &bytes)
}
make_benchmark!(kernel_copy, params = [Element("uchar", 1), Element("uint4", 16)]);

/// A type and its size.
#[derive(Clone, Copy)]
struct Element(&'static str, usize);

impl cl_utest::Named for Element {
    fn name(&self) -> String {
        self.0.into()
    }
}

/// The bandwidth of `clEnqueueCopyBuffer`.
fn copy(t: &Test) -> Outcome {
    let bytes = random_bytes(t, large_size(t)?);
    let (from, to) = (t.input(&bytes)?, t.output::<u8>(bytes.len())?);
    t.time_on_device(Work::Bytes(2 * bytes.len()), |it| it.copy((from.handle(), 0), (to.handle(), 0), bytes.len()))?;
    expect_same(t, &to.read()?, &bytes)
}
make_benchmark!(copy);

/// The bandwidth of `clEnqueueFillBuffer` with a pattern of 4 bytes.
///
/// Spec: OpenCL API, Filling Buffer Objects
fn fill(t: &Test) -> Outcome {
    let (pattern, size) = (Data::new(&t.random::<u8>(4)), large_size(t)?);
    let buffer = t.output::<u8>(size)?;
    t.time_on_device(Work::Bytes(size), |command| command.fill(buffer.handle(), &pattern, 0, size))?;
    expect_same(t, &buffer.read()?, &pattern.repeat(size / 4))
}
make_benchmark!(fill, requires = [Need::OpenCl(1, 2)]);

/// The bandwidth of a blocking `clEnqueueReadBuffer` into ordinary host memory.
fn read(t: &Test) -> Outcome {
    let bytes = transfer_bytes(t)?;
    let (buffer, mut host) = (buffer_holding(t.context(), 0, &bytes)?, Data::poisoned(bytes.len()));
    t.time_on_host(Work::Bytes(bytes.len()), || {
        let lent = std::mem::replace(&mut host, Data::new(&[0]));
        on(t.queue()).read_into(&buffer, 0, bytes.len(), lent)?.wait().map(|back| host = back)
    })?;
    expect_same(t, &host, &bytes)
}
make_benchmark!(read);

/// The bandwidth of a blocking `clEnqueueWriteBuffer` from ordinary host memory, until the queue is finished.
fn write(t: &Test) -> Outcome {
    let bytes = transfer_bytes(t)?;
    let (buffer, mut host) = (t.output::<u8>(bytes.len())?, Data::new(&bytes));
    t.time_on_host(Work::Bytes(bytes.len()), || {
        let lent = std::mem::replace(&mut host, Data::new(&[0]));
        host = on(t.queue()).write_from(buffer.handle(), 0, lent)?.wait()?;
        finish(t.queue())
    })?;
    expect_same(t, &buffer.read()?, &bytes)
}
make_benchmark!(write);

/// The rate at which host memory becomes a new buffer, and is copied from there to another on the device.
///
/// Spec: OpenCL API, Creating Buffer Objects
fn host_pointer(t: &Test, Constant(flag, _): Constant<u64>) -> Outcome {
    let bytes = transfer_bytes(t)?;
    let (host, size) = (HostMemory::new(&bytes), bytes.len());
    let target = t.output::<u8>(size)?;
    t.time_on_host(Work::Bytes(size), || {
        // Memory that the driver allocates starts empty.
        let flags = if flag == CL_MEM_ALLOC_HOST_PTR { flag | CL_MEM_COPY_HOST_PTR } else { flag };
        let buffer = create_buffer(t.context(), flags, size, Some(&host))?;
        on(t.queue()).copy((&buffer, 0), (target.handle(), 0), size)?;
        finish(t.queue())
    })?;
    expect_same(t, &target.read()?, &bytes)
}
make_benchmark!(host_pointer, params = constant!(CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_ALLOC_HOST_PTR));
