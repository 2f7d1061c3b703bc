//! Calls whose host memory ends with the last byte that they need, before a page that cannot be read or written.
//!
//! Kernel: none
//! Spec: OpenCL API, Reading, Writing and Copying Buffer Objects

use crate::memory::rect::{BOXES, describe};
use crate::memory::tracked::{DEVICE, MODES, Mode, Tracked, complete};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{HostMemory, Info, create_buffer, on};
use cl_utest::sys::*;
use cl_utest::{
    Arg, Data, Handle, NdRange, Need, Outcome, POISON, Result, Source, Test, call, constant, create, make_utest,
};

/// Each leaves a rest after the words, vectors, cache lines or pages that a driver may move at a time.
const SIZES: [usize; 7] = [1, 3, 13, 67, 1021, 4097, 65537];
const LARGEST: usize = 65537 + 5;

type Case = ((&'static str, Mode), &'static str);

fn cases(function: &'static str) -> Vec<Case> {
    pairs(pairs([function], MODES), ["page_end"])
}

/// A read writes nothing after its last byte.
fn read(t: &Test, ((_, mode), _): Case) -> Outcome {
    let buffer = Tracked::of_size(t, DEVICE, LARGEST)?;
    for (size, offset) in pairs(SIZES, [0, 5]) {
        let host = Data::at_page_end(&vec![POISON; size]);
        let host = complete(t, mode, |command| command.read_into(buffer.handle(), offset, size, host))?;
        t.expect_bytes(format!("a read of {size} bytes at {offset}"), &host, &buffer.model()[offset..][..size])?;
    }
    Ok(())
}
make_utest!(read, unnamed_params = cases("clEnqueueReadBuffer"));

/// A write reads nothing after its last byte.
fn write(t: &Test, ((_, mode), _): Case) -> Outcome {
    for (size, offset) in pairs(SIZES, [0, 5]) {
        let (mut buffer, bytes) = (Tracked::of_size(t, DEVICE, size + 70)?, t.random::<u8>(size));
        complete(t, mode, |command| command.write_from(buffer.handle(), offset, Data::at_page_end(&bytes)))?;
        buffer.stored(offset, &bytes);
        buffer.verify(t, &format!("a write of {size} bytes at {offset}"))?;
    }
    Ok(())
}
make_utest!(write, unnamed_params = cases("clEnqueueWriteBuffer"));

/// A rectangular read touches nothing after its box, so the last row and slice need not be as long as their pitches.
fn read_rect(t: &Test, ((_, mode), _): Case) -> Outcome {
    let buffer = Tracked::new(t, DEVICE)?;
    for shape @ (region, in_buffer, in_host) in BOXES {
        let mut expected = vec![POISON; in_host.end(region)];
        let host = Data::at_page_end(&expected);
        let host =
            complete(t, mode, |command| command.read_rect((buffer.handle(), in_buffer), (host, in_host), region))?;
        in_host.scatter(region, &mut expected, &in_buffer.gather(region, buffer.model()));
        t.expect_bytes(describe("a read", shape), &host, &expected)?;
    }
    Ok(())
}
make_utest!(read_rect, requires = [Need::OpenCl(1, 1)], unnamed_params = cases("clEnqueueReadBufferRect"));

/// A rectangular write reads nothing after its box.
fn write_rect(t: &Test, ((_, mode), _): Case) -> Outcome {
    let mut buffer = Tracked::new(t, DEVICE)?;
    for shape @ (region, in_buffer, in_host) in BOXES {
        let bytes = t.random::<u8>(in_host.end(region));
        let host = Data::at_page_end(&bytes);
        complete(t, mode, |command| command.write_rect((buffer.handle(), in_buffer), (host, in_host), region))?;
        in_buffer.scatter(region, buffer.model_mut(), &in_host.gather(region, &bytes));
        buffer.verify(t, &describe("a write", shape))?;
    }
    Ok(())
}
make_utest!(write_rect, requires = [Need::OpenCl(1, 1)], unnamed_params = cases("clEnqueueWriteBufferRect"));

/// A fill reads only `pattern_size` bytes of its pattern.
///
/// Spec: OpenCL API, Filling Buffer Objects
fn fill(t: &Test, _: &str) -> Outcome {
    let mut buffer = Tracked::new(t, DEVICE)?;
    for length in [1, 2, 4, 8, 16, 32, 64, 128] {
        let pattern = t.random::<u8>(length);
        on(t.queue()).fill(buffer.handle(), &Data::at_page_end(&pattern), length, 7 * length)?;
        buffer.stored(length, &pattern.repeat(7));
        buffer.verify(t, &format!("a fill with a pattern of {length} bytes"))?;
    }
    Ok(())
}
make_utest!(fill, requires = [Need::OpenCl(1, 2)], unnamed_params = ["clEnqueueFillBuffer::page_end"]);

/// A buffer touches only `size` bytes of its `host_ptr`, when it is created and when a map brings them up to date.
///
/// Spec: OpenCL API, Creating Buffer Objects
fn created(t: &Test, ((_, Row(_, flags)), _): ((&str, Row<u64>), &str)) -> Outcome {
    for size in SIZES {
        let bytes = t.random::<u8>(size);
        let buffer = create_buffer(t.context(), flags, size, Some(&HostMemory::at_page_end(&bytes)))?;
        t.expect_bytes(format!("a new buffer of {size} bytes"), &on(t.queue()).read(&buffer, 0, size)?, &bytes)?;
        let other = Tracked::of_size(t, DEVICE, size)?;
        on(t.queue()).copy((other.handle(), 0), (&buffer, 0), size)?;
        let mapping = on(t.queue()).map(&buffer, CL_MAP_READ | CL_MAP_WRITE, 0, size)?.wait()?;
        t.expect_bytes(format!("a map of {size} bytes after a copy"), mapping.bytes()?, other.model())?;
        on(t.queue()).unmap(mapping)?;
    }
    Ok(())
}
make_utest!(
    created,
    unnamed_params = pairs(
        pairs(
            ["clCreateBuffer"],
            [
                Row("copy_host_ptr", CL_MEM_COPY_HOST_PTR),
                Row("alloc_copy_host_ptr", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR),
                Row("use_host_ptr", CL_MEM_USE_HOST_PTR),
            ]
        ),
        ["page_end"]
    )
);

/// An argument's value, which the driver is given at the end of a page.
struct LastOnPage<'a>(&'a [u8]);

impl Arg for LastOnPage<'_> {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        let value = Data::at_page_end(self.0);
        // SAFETY: the driver copies exactly the bytes of `value` before it returns.
        unsafe { call!(clSetKernelArg(kernel, index, value.size(), &value)) }
    }
}

/// `clSetKernelArg` reads only `arg_size` bytes of a scalar, a vector or a struct, and has copied them when it returns.
///
/// Kernel: memory/page_end.cl *
/// Spec: OpenCL API, Setting Kernel Arguments
fn argument(t: &Test, (_, Row(name, sizes), _): (&str, Row<[usize; 3]>, &str)) -> Outcome {
    let kernel = t.kernel(Source::file("memory/page_end", name))?;
    let values = sizes.map(|size| t.random::<u8>(size));
    let expected = values.concat();
    let out = t.output::<u8>(expected.len())?;
    let [a, b, c] = values.each_ref().map(|value| LastOnPage(value));
    kernel.launch(NdRange::new([1], [1]), (&out, a, b, c))?;
    t.expect_bytes("the bytes of the arguments", &out.read()?, &expected)
}
make_utest!(
    argument,
    unnamed_params = [Row("scalars", [1, 2, 4]), Row("vectors", [2, 8, 32]), Row("records", [3, 13, 6])].map(|row| (
        "clSetKernelArg",
        row,
        "page_end"
    ))
);

/// A program of these strings, each with its length and no NUL.
fn program_of(t: &Test, strings: &[&str]) -> Result<Handle> {
    let strings: Vec<Data<u8>> = strings.iter().map(|string| Data::at_page_end(string.as_bytes())).collect();
    let lengths: Vec<usize> = strings.iter().map(Data::size).collect();
    let mut list = Data::at_page_end(&vec![0_usize; strings.len()]);
    for (index, string) in strings.iter().enumerate() {
        list.write_address(index * size_of::<usize>(), string.at(0));
    }
    // SAFETY: both lists have an entry for each string, and each string is as long as its length.
    unsafe {
        create!(clCreateProgramWithSource(t.context(), strings.len() as u32, &list, &Data::at_page_end(&lengths)))
    }
}

/// A string whose length is given needs no NUL, and nothing after it is read.
///
/// Spec: OpenCL API, Creating Program Objects
fn source(t: &Test, _: &str) -> Outcome {
    let strings = ["kernel void not", "h", "ing(void) {}"];
    let program = program_of(t, &strings)?;
    t.expect_info_text(Info::Program(&program), constant!(CL_PROGRAM_SOURCE), &strings.concat())
}
make_utest!(source, unnamed_params = ["clCreateProgramWithSource::page_end"]);
