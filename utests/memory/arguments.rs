//! Local, constant and null pointers as kernel arguments.
//!
//! Spec: OpenCL API, Setting Kernel Arguments

use super::tracked::{Allocation, DEVICE, SIZE, SUB_BUFFER, Tracked, bytes_kernel};
use crate::support::tables::Row;
use cl_utest::api::{Info, on};
use cl_utest::sys::*;
use cl_utest::{
    Kernel, Local, NULL, NdRange, Need, Object, Outcome, Result, Source, Stop, Test, Type, Want, constant, make_utest,
};

/// Local arguments are aligned for their type, and overlap neither each other nor a declared array.
///
/// Kernel: memory/local.cl three_arrays
fn local_arguments(t: &Test, Row(name, (element, size)): Row<(Type, usize)>) -> Outcome {
    t.require(Need::Type(element))?;
    let kernel = t.kernel(Source::template("memory/local", "three_arrays").define("T", name))?;
    let [local] = kernel.fit([if t.device().embedded { 3 } else { 13 }])?;
    let range = NdRange::of_groups([3], [local]);
    let neighbour = |item: usize| item / local * local + (item + 1) % local;
    let bytes = t.random::<u8>(range.items() * size);
    let (dst, other) = (t.output::<u8>(bytes.len())?, t.output::<u32>(3 * range.items())?);
    kernel.launch(range, (Local(local), Local(local * size), &t.input(&bytes)?, &dst, &other))?;
    t.check(&dst.read()?).per_item(size).each(|i| bytes[neighbour(i / size) * size + i % size])?;
    t.check(&other.read()?).per_item(3).title("the byte array, the declared array and the misalignment").each(|i| {
        let from = neighbour(i / 3) as u32;
        [(3 * from + 1) % 256, 1000 * from + 7, 0][i % 3]
    })
}
make_utest!(
    local_arguments,
    params = [
        Row("char", (Type::Char, 1)),
        Row("short", (Type::Short, 2)),
        Row("int", (Type::Int, 4)),
        Row("long", (Type::Long, 8)),
        Row("int4", (Type::Int, 16)),
        Row("int16", (Type::Int, 64)),
        Row("long16", (Type::Long, 128)),
    ]
);

fn two_blocks<'t>(t: &Test<'t>) -> Result<Kernel<'t>> {
    t.kernel(Source::template("memory/local", "two_blocks"))
}

fn local_memory_used(t: &Test, kernel: &Kernel) -> Result<u64> {
    Info::WorkGroup(kernel.handle(), t.device()).value(constant!(CL_KERNEL_LOCAL_MEM_SIZE))
}

fn fill_two_blocks(t: &Test, kernel: &Kernel, groups: usize, first: usize, second: usize) -> Outcome {
    let dst = t.output::<u32>(groups * (first + second))?;
    let arguments = (Local::of::<u32>(first), first as u32, Local::of::<u32>(second), second as u32, &dst);
    kernel.launch(NdRange::of_groups([groups], kernel.fit([8])?), arguments)?;
    t.check(&dst.read()?).title(format!("local arguments of {first} and {second} uints")).each(|i| {
        let (group, i) = (i / (first + second), i % (first + second));
        if i < first { (2 * (first - 1 - i) + group) as u32 } else { !(3 * (first + second - 1 - i) + group) as u32 }
    })
}

/// Each launch gets local arguments of the sizes last set, whether they grow or shrink.
///
/// Kernel: memory/local.cl two_blocks
fn local_arguments_resized(t: &Test) -> Outcome {
    let kernel = two_blocks(t)?;
    [(1, 2), (150, 33), (5, 190), (67, 1)]
        .iter()
        .try_for_each(|&(first, second)| fill_two_blocks(t, &kernel, 5, first, second))
}
make_utest!(local_arguments_resized);

/// Local arguments may take nearly all of `CL_DEVICE_LOCAL_MEM_SIZE`.
///
/// Kernel: memory/local.cl two_blocks
fn local_arguments_largest(t: &Test) -> Outcome {
    // A driver may pad each argument to the widest type.
    const PADDING: u64 = 2 * 128;
    let kernel = two_blocks(t)?;
    let taken = local_memory_used(t, &kernel)? + PADDING;
    let room = t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)?.saturating_sub(taken);
    let words = room.clamp(64, if t.thorough() { 64 << 20 } else { 256 << 10 }) as usize / 4;
    fill_two_blocks(t, &kernel, 2, words - words / 3, words / 3)
}
make_utest!(local_arguments_largest);

/// `CL_KERNEL_LOCAL_MEM_SIZE` counts the local arguments that are set.
///
/// Kernel: memory/local.cl two_blocks
/// Spec: OpenCL API, Kernel Object Queries
fn local_arguments_are_counted(t: &Test) -> Outcome {
    let kernel = two_blocks(t)?;
    kernel.set_args((Local(400), 100_u32, Local(300), 75_u32, NULL))?;
    let used = Info::WorkGroup(kernel.handle(), t.device()).get::<u64>(constant!(CL_KERNEL_LOCAL_MEM_SIZE))?;
    t.check(&used).title("CL_KERNEL_LOCAL_MEM_SIZE").each(|_| Want::Between(700, u64::MAX))
}
make_utest!(local_arguments_are_counted);

/// A `constant` argument shows what earlier commands stored in its buffer.
///
/// Kernel: memory/bytes.cl copy_constant_bytes add_to_bytes
fn constant_argument(t: &Test, allocation: Allocation) -> Outcome {
    if t.device().embedded && t.device().info::<u64>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)? < SIZE as u64 {
        return Err(Stop::skip("needs more constant memory"));
    }
    let (kernel, mut buffer) = (bytes_kernel(t, "copy_constant_bytes")?, Tracked::new(t, allocation)?);
    for first in [0, 31] {
        let dst = t.output::<u8>(SIZE - first)?;
        kernel.set_args((buffer.handle(), &dst, first as u32))?;
        on(t.queue()).launch(&kernel, SIZE - first)?;
        t.expect_bytes("what the kernel read", &dst.read()?, &buffer.model()[first..])?;
        buffer.change_on_device(t)?;
    }
    Ok(())
}
make_utest!(constant_argument, requires = [Need::OpenCl(1, 1)], params = [DEVICE, SUB_BUFFER]);

/// A `constant` argument is readable up to `CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE`.
///
/// Kernel: memory/bytes.cl copy_constant_bytes
/// Spec: OpenCL API, Querying Devices
fn constant_argument_largest(t: &Test) -> Outcome {
    let kernel = bytes_kernel(t, "copy_constant_bytes")?;
    let size = t.device().info::<u64>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?.min(1 << 20) as usize;
    let (bytes, dst) = (t.random::<u8>(size), t.output::<u8>(100)?);
    let src = t.input(&bytes)?;
    kernel.set_args((&src, &dst, size as u32 - 100))?;
    on(t.queue()).launch(&kernel, 100)?;
    t.expect_bytes(format!("the last 100 of {size} bytes"), &dst.read()?, &bytes[size - 100..])
}
make_utest!(constant_argument_largest);

/// A buffer argument set to NULL is a null pointer in the kernel, also in place of an earlier buffer.
///
/// Kernel: memory/bytes.cl is_null
fn null_argument(t: &Test) -> Outcome {
    let (kernel, value) = (bytes_kernel(t, "is_null")?, t.input(&[99_u32])?);
    for (argument, expected) in [(&NULL as &dyn cl_utest::Arg, 7), (&value, 99), (&NULL, 7)] {
        let dst = t.output::<u32>(1)?;
        kernel.launch(NdRange::new([1], [1]), (argument, &dst))?;
        t.expect_each(&dst.read()?, |_| expected)?;
    }
    Ok(())
}
make_utest!(null_argument);

/// A pointer to a NULL buffer is a null pointer in the kernel too.
///
/// Kernel: memory/bytes.cl is_null
fn pointer_to_null_argument(t: &Test) -> Outcome {
    let (kernel, earlier, dst) = (bytes_kernel(t, "is_null")?, t.input(&[99_u32])?, t.output::<u32>(1)?);
    kernel.set_args((&earlier, &dst))?;
    kernel.launch(NdRange::new([1], [1]), (&[0_u8; size_of::<cl_mem>()][..], &dst))?;
    t.expect_each(&dst.read()?, |_| 7)
}
make_utest!(pointer_to_null_argument);
