//! The largest group that a kernel allows, when the kernel needs much private or local memory.
//!
//! Spec: OpenCL API, Kernel Object Queries

use super::queries::group_info;
use crate::support::groups::require_buffer;
use crate::support::tables::Row;
use cl_utest::api::{Info, on, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, Kernel, Local, NdRange, Outcome, Result, Source, Stop, Test, constant, make_utest};

fn two_largest_groups(kernel: &Kernel) -> Result<NdRange> {
    Ok(NdRange::of_groups([2], kernel.fit([usize::MAX])?))
}

/// `CL_KERNEL_WORK_GROUP_SIZE` allows for a private array of this many words, which lives across a barrier.
///
/// Kernel: group_size/heavy.cl private_table
fn largest_group_private_array(t: &Test, words: u32) -> Outcome {
    let kernel = t.kernel(Source::template("group_size/heavy", "private_table").define("WORDS", words))?;
    let range = two_largest_groups(&kernel)?;
    let (seeds, out) = (t.random::<u32>(range.items()), t.output::<u32>(range.items())?);
    kernel.launch(range, (&out, &t.input(&seeds)?))?;
    t.expect_each(&out.read()?, |item| {
        let mut value = seeds[item];
        let mut next = |at| {
            value = value.wrapping_mul(69069).wrapping_add(at);
            value
        };
        let table: Vec<u32> = (0..words).map(&mut next).collect();
        (0..words).fold(value, |value, _| value.wrapping_mul(3).wrapping_add(table[((value >> 16) % words) as usize]))
    })
}
make_utest!(largest_group_private_array, params = [23_u32, 200]);

/// A launch that needs kilobytes of private memory for each item of the largest group gives right values, or is
/// refused for lack of resources.
///
/// Kernel: group_size/heavy.cl large_table
/// Spec: OpenCL API, Executing Kernels
fn largest_group_private_kilobytes(t: &Test, Row(_, between): Row<&str>) -> Outcome {
    let kilobytes: &[u32] = if t.thorough() { &[1, 8, 32] } else { &[8] };
    kilobytes.iter().try_for_each(|kilobytes| hold_large_table(t, kilobytes * 256 + 3, between))
}
make_utest!(
    largest_group_private_kilobytes,
    params = [Row("no_barrier", ""), Row("across_barrier", "barrier(CLK_LOCAL_MEM_FENCE)")]
);

fn hold_large_table(t: &Test, words: u32, between: &str) -> Outcome {
    const HOPS: u32 = 8;
    let source = Source::template("group_size/heavy", "large_table").define("WORDS", words).define("BETWEEN", between);
    let kernel = t.kernel(source)?;
    let range = NdRange::of_groups([1], kernel.fit([usize::MAX])?);
    let (seeds, out) = (t.random::<u32>(range.items()), t.output::<u32>(range.items())?);
    let input = t.input(&seeds)?;
    kernel.set_args((&out, &input, HOPS))?;
    if !completes(t, &kernel, range)? {
        return Ok(());
    }
    t.check(&out.read()?).title(format!("with a table of {words} words")).each(|item| {
        let word = |at: u32| (seeds[item] ^ at).wrapping_mul(69069);
        (0..HOPS)
            .fold(word(0) ^ word(words - 1), |value, _| value.wrapping_mul(3).wrapping_add(word((value >> 8) % words)))
    })
}

/// Launches on a queue of its own, and checks that a launch that does not complete lacked resources.
fn completes(t: &Test, kernel: &Kernel, range: NdRange) -> Result<bool> {
    const LACKS: [i32; 3] = [CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE];
    let (queue, mut event) = (t.new_queue(0)?, Handle::event());
    let enqueued = on(&queue).recording(&mut event).launch_range(kernel, range);
    if enqueued.is_err() {
        return t.expect_error(enqueued, &LACKS).map(|()| false);
    }
    match wait(&[&event]) {
        Err(Stop::Refused { code: CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, .. }) => {
            // Which negative status a command ends with is up to the driver.
            let status: i32 = Info::Event(&event).value(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS))?;
            t.expect(status < 0, || format!("the wait failed, but the launch has the status {status}")).map(|()| false)
        }
        Err(refused) => t.expect_error::<()>(Err(refused), &LACKS).map(|()| false),
        Ok(()) => Ok(true),
    }
}

/// `CL_KERNEL_WORK_GROUP_SIZE` allows for many values that live across a barrier.
///
/// Kernel: group_size/heavy.cl live_values
fn largest_group_live_values(t: &Test) -> Outcome {
    let kernel = t.kernel(Source::template("group_size/heavy", "live_values"))?;
    let range = two_largest_groups(&kernel)?;
    require_buffer(t, range, size_of::<[[u32; 16]; 4]>())?;
    let (values, out) = (t.random::<[[u32; 16]; 4]>(range.items()), t.output::<u32>(range.items() * 16)?);
    kernel.launch(range, (&out, &t.buffer(&values)?))?;
    t.check(&out.read()?).per_item(16).each(|i| {
        let terms = values[i / 16].iter().zip([1, 3, 5, 7]);
        terms.fold(0_u32, |sum, (vector, weight)| sum.wrapping_add(vector[i % 16].wrapping_mul(weight)))
    })
}
make_utest!(largest_group_live_values);

/// With no declared words, the table is the kernel's local argument.
pub fn local_table(declared_words: usize) -> Source {
    Source::template("group_size/heavy", "local_table").define("DECLARED_WORDS", declared_words)
}

/// The largest group can use nearly all of `CL_DEVICE_LOCAL_MEM_SIZE`, as a variable or as an argument.
///
/// Kernel: group_size/heavy.cl local_table
/// Spec: OpenCL API, Kernel Object Queries
/// Spec: OpenCL API, Querying Devices
fn largest_group_local_memory(t: &Test, given_as: &str) -> Outcome {
    // The implementation may pad each allocation, which no query tells in advance.
    const PADDING: u64 = 512;
    let bare = t.kernel(local_table(0))?;
    let reserved = group_info(t, &bare).value::<u64>(constant!(CL_KERNEL_LOCAL_MEM_SIZE))?.saturating_add(PADDING);
    let room = t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)?.saturating_sub(reserved);
    let words = (room / 4).clamp(1, 1 << 20) as usize;
    let (kernel, argument_words) =
        if given_as == "variable" { (t.kernel(local_table(words))?, 1) } else { (bare, words) };
    let range = two_largest_groups(&kernel)?;
    let (size, out) = (range.items() / 2, t.output::<u32>(range.items())?);
    kernel.launch(range, (&out, words as u32, Local::of::<u32>(argument_words)))?;
    t.expect_each(&out.read()?, |item| {
        let word = |at: usize| (at as u32 + 1).wrapping_mul((at + item / size + 77) as u32);
        (item % size..words).step_by(size).fold(0_u32, |sum, at| sum.wrapping_mul(3).wrapping_add(word(words - 1 - at)))
    })
}
make_utest!(largest_group_local_memory, params = ["variable", "argument"]);
