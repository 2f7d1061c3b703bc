//! The arguments and the errors of `clEnqueueNativeKernel`.
//!
//! Kernel: none
//! Spec: OpenCL API, Executing Kernels

use crate::runtime::commands::{require_native_kernels, small_image};
use crate::support::tables::{Misuse, Row};
use cl_utest::api::{buffer_holding, finish, on};
use cl_utest::sys::*;
use cl_utest::{AddToEach, At, Data, Handle, NULL, Need, Object, Outcome, Stop, Test, call, make_utest};

const WORDS: usize = 13;
const AMOUNT: u32 = 1000;
const WORD: usize = size_of::<usize>();

/// With no memory objects, a native kernel gets its arguments as they are.
fn native_kernel_on_host_memory(t: &Test) -> Outcome {
    require_native_kernels(t)?;
    let values = t.random::<u32>(WORDS);
    let (host, mut arguments) = (Data::new(&values), Data::new(&[0, WORDS, AMOUNT as usize]));
    arguments.write_address(0, host.lasting().at(0));
    // SAFETY: the kernel changes the words of `host`, which is read once the queue has been finished.
    unsafe {
        call!(clEnqueueNativeKernel(t.queue(), AddToEach, arguments.at(0), 3 * WORD, 0, NULL, NULL, 0, NULL, NULL))
    }?;
    finish(t.queue())?;
    t.expect_each(&host, |i| values[i].wrapping_add(AMOUNT))
}
make_utest!(native_kernel_on_host_memory);

/// Each memory object's address goes to the place that is given for it, wherever it is in the list, and also if the list
/// has it twice.
fn native_kernel_of_several_buffers(t: &Test, Row(_, repeats): Row<bool>) -> Outcome {
    require_native_kernels(t)?;
    let values = t.random::<u32>(WORDS);
    let (used, unused, spare) = (t.buffer(&values)?, t.buffer(&values)?, t.buffer(&values)?);
    let first = if repeats { used.handle() } else { spare.handle() };
    let mut arguments = Data::new(&[0, WORDS, AMOUNT as usize, 0, 0]);
    let (buffers, places) = ([first, unused.handle(), used.handle()], [4, 3, 0]);
    buffers.iter().zip(places).for_each(|(&buffer, place)| arguments.write_address(place * WORD, buffer));
    let (start, places) = (arguments.lasting().at(0), places.map(|place| arguments.at(place)));
    // SAFETY: the places are within the arguments, and the buffer has as many words as those say.
    unsafe {
        call!(clEnqueueNativeKernel(t.queue(), AddToEach, start, 5 * WORD, 3, &buffers, &places, 0, NULL, NULL))
    }?;
    t.check(&used.read()?).title("the buffer that the kernel changes").each(|i| values[i].wrapping_add(AMOUNT))?;
    t.check(&unused.read()?).title("the other buffer").each(|i| values[i])
}
make_utest!(native_kernel_of_several_buffers, params = [Row("all_different", false), Row("one_twice", true)]);

/// Arguments that name a buffer and ask for no word of it to be changed.
struct Arguments {
    buffer: Handle,
    start: At,
}

macro_rules! enqueue {
    ($t:ident, $($argument:expr),*) => {
        // SAFETY: no size or count exceeds what it describes, and a kernel that runs with its arguments touches nothing.
        unsafe { call!(clEnqueueNativeKernel($t.queue(), $($argument,)* 0, NULL, NULL)) }
    };
}

const VALUE: &[i32] = &[CL_INVALID_VALUE];

#[rustfmt::skip]
static MISUSES: &[Misuse<Arguments>] = &[
    Misuse("clEnqueueNativeKernel::null_function", VALUE, |t, a| enqueue!(t, NULL, a.start, 3 * WORD, 0, NULL, NULL)),
    Misuse("clEnqueueNativeKernel::size_without_arguments", VALUE, |t, _| enqueue!(t, AddToEach, NULL, 3 * WORD, 0, NULL, NULL)),
    Misuse("clEnqueueNativeKernel::buffers_without_arguments", VALUE, |t, a| enqueue!(t, AddToEach, NULL, 0, 1, &[&a.buffer], &[a.start])),
    Misuse("clEnqueueNativeKernel::arguments_without_size", VALUE, |t, a| enqueue!(t, AddToEach, a.start, 0, 0, NULL, NULL)),
    Misuse("clEnqueueNativeKernel::count_without_buffers", VALUE, |t, a| enqueue!(t, AddToEach, a.start, 3 * WORD, 1, NULL, &[a.start])),
    Misuse("clEnqueueNativeKernel::count_without_places", VALUE, |t, a| enqueue!(t, AddToEach, a.start, 3 * WORD, 1, &[&a.buffer], NULL)),
    Misuse("clEnqueueNativeKernel::buffers_without_count", VALUE, |t, a| enqueue!(t, AddToEach, a.start, 3 * WORD, 0, &[&a.buffer], NULL)),
    Misuse("clEnqueueNativeKernel::places_without_count", VALUE, |t, a| enqueue!(t, AddToEach, a.start, 3 * WORD, 0, NULL, &[a.start])),
    Misuse("clEnqueueNativeKernel::image", &[CL_INVALID_MEM_OBJECT], |t, _| {
        t.require(Need::Images)?;
        on(t.queue()).add_to_each(&*small_image(t.context())?, 0, 0)
    }),
];

/// A native kernel is refused for the mistake that the case is named after.
fn native_kernel_misuse(t: &Test, misuse: &Misuse<Arguments>) -> Outcome {
    require_native_kernels(t)?;
    let (buffer, mut arguments) = (buffer_holding(t.context(), 0, &[0; 4])?, Data::new(&[0_usize; 3]));
    arguments.write_address(0, &buffer);
    misuse.check(t, &Arguments { buffer, start: arguments.lasting().at(0) })
}
make_utest!(native_kernel_misuse, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = MISUSES);

/// A device that does not claim native kernels refuses them.
fn native_kernel_unsupported(t: &Test) -> Outcome {
    if require_native_kernels(t).is_ok() {
        return Err(Stop::skip("needs a device without native kernels"));
    }
    let buffer = buffer_holding(t.context(), 0, &[0; 4])?;
    t.expect_error(on(t.queue()).add_to_each(&buffer, 1, 1), &[CL_INVALID_OPERATION])
}
make_utest!(native_kernel_unsupported, harm = ErrorCode);
