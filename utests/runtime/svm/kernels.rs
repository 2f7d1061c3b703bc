//! How kernels reach shared virtual memory: through their arguments, and through pointers that are stored in it.
//!
//! Spec: OpenCL API, Shared Virtual Memory
//! Spec: OpenCL API, Setting Kernel Arguments

use super::shared::{ATOMIC, COARSE, GRANULARITIES, Granularity, SIZE, SVM, Shared, add_index, kernel};
use crate::runtime::fixtures::Queue;
use cl_utest::api::{UserEvent, clone_kernel, finish, on};
use cl_utest::sys::*;
use cl_utest::{At, Data, Handle, NULL, Need, Object, Outcome, Result, Test, Type, call, make_utest};

const WORDS: usize = 9;

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect()
}

/// A launch keeps the pointer that it was enqueued with, though the argument then becomes a buffer and a pointer again.
///
/// Kernel: runtime/svm.cl add_index
fn svm_argument_changes(t: &Test, granularity: Granularity) -> Outcome {
    let kernel = kernel(t, granularity, "add_index")?;
    let (mut first, mut second) = (Shared::new(t, granularity)?, Shared::new(t, granularity)?);
    let buffer = t.buffer(&[0_u32; WORDS])?;
    finish(t.queue())?;
    let (queue, user_event) = (Queue::new(t, 0)?, UserEvent::new(t.context())?);
    let launch = || on(&queue).after(&[user_event.event()]).launch(&kernel, WORDS);
    kernel.set_args((first.at(12),)).and_then(|()| launch())?;
    kernel.set_args((&buffer,)).and_then(|()| launch())?;
    kernel.set_args((second.at(100),)).and_then(|()| launch())?;
    user_event.complete()?;
    finish(&queue)?;
    add_index(&mut first.model[12..][..4 * WORDS]);
    add_index(&mut second.model[100..][..4 * WORDS]);
    first.verify(t, "the first launch")?;
    t.expect_each(&buffer.read()?, |i| i as u32 + 1)?;
    second.verify(t, "the third launch")
}
make_utest!(svm_argument_changes, requires = [SVM], params = GRANULARITIES);

/// An argument in the constant address space can point into memory that is read-only for kernels, and a global one into
/// memory that is write-only.
///
/// Kernel: runtime/svm.cl copy_constants
fn svm_constant_argument(t: &Test, granularity: Granularity) -> Outcome {
    let kernel = kernel(t, granularity, "copy_constants")?;
    let source = Shared::new(t, granularity.with_access(CL_MEM_READ_ONLY))?;
    let mut target = Shared::new(t, granularity.with_access(CL_MEM_WRITE_ONLY))?;
    kernel.set_args((source.at(44), target.at(SIZE - 4 * WORDS)))?;
    on(t.queue()).launch(&kernel, WORDS)?;
    target.model[SIZE - 4 * WORDS..].copy_from_slice(&source.model[44..][..4 * WORDS]);
    target.verify(t, "a kernel copied to it")
}
make_utest!(svm_constant_argument, requires = [SVM], params = GRANULARITIES);

/// Two arguments can point into one allocation.
///
/// Kernel: runtime/svm.cl copy_words
fn svm_arguments_in_one_allocation(t: &Test, granularity: Granularity) -> Outcome {
    let (kernel, mut shared) = (kernel(t, granularity, "copy_words")?, Shared::new(t, granularity)?);
    kernel.set_args((shared.at(500), shared.at(28)))?;
    on(t.queue()).launch(&kernel, WORDS)?;
    shared.model.copy_within(500..500 + 4 * WORDS, 28);
    shared.verify(t, "a kernel copied within it")
}
make_utest!(svm_arguments_in_one_allocation, requires = [SVM], params = GRANULARITIES);

/// A driver that takes NULL for a pointer passes it on, in place of the pointer that was set before.
///
/// Kernel: runtime/svm.cl is_null
fn svm_null_argument(t: &Test) -> Outcome {
    let (kernel, shared, dst) = (kernel(t, COARSE, "is_null")?, Shared::new(t, COARSE)?, t.output::<u32>(1)?);
    kernel.set_args((shared.at(0), &dst))?;
    // SAFETY: the kernel only compares the pointer.
    let outcome = unsafe { call!(clSetKernelArgSVMPointer(kernel.handle(), 0, NULL)) };
    let is_taken = outcome.is_ok();
    t.expect_error(outcome, &[CL_SUCCESS, CL_INVALID_ARG_VALUE])?;
    if is_taken {
        on(t.queue()).launch(&kernel, 1)?;
        t.expect_each(&dst.read()?, |_| 1)?;
    }
    Ok(())
}
make_utest!(svm_null_argument, requires = [SVM]);

/// Each of many allocations is found by a pointer to its last word, also after others have been freed and allocated.
///
/// Kernel: runtime/svm.cl add_index
fn svm_many_allocations(t: &Test, granularity: Granularity) -> Outcome {
    let (kernel, mut live) = (kernel(t, granularity, "add_index")?, Vec::new());
    for turn in 0..90 {
        live.push(Shared::of_size(t, granularity, 4 * (1 + turn * 37 % 64))?);
        if turn % 3 == 2 {
            live.swap_remove(turn * 7 % live.len());
        }
    }
    for shared in &mut live {
        let last = shared.model.len() - 4;
        kernel.set_args((shared.at(last),))?;
        on(t.queue()).launch(&kernel, 1)?;
        add_index(&mut shared.model[last..]);
    }
    live.iter_mut().try_for_each(|shared| shared.verify(t, "a kernel changed its last word"))
}
make_utest!(svm_many_allocations, requires = [SVM], params = GRANULARITIES);

fn name_pointers(kernel: &Handle, pointers: &[At]) -> Outcome {
    let mut list = Data::<usize>::poisoned(pointers.len());
    pointers.iter().enumerate().for_each(|(index, &pointer)| list.write_address(index * size_of::<usize>(), pointer));
    // SAFETY: the size is that of the list.
    unsafe { call!(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, list.size(), &list)) }?;
    // The driver has to have copied the list.
    list.write(0, &vec![0; pointers.len()]);
    Ok(())
}

/// An allocation that holds the address of a place in another, as the host knows it.
fn pointing_to<'t>(t: &Test<'t>, granularity: Granularity, place: At) -> Result<Shared<'t>> {
    let (holder, mut address) = (Shared::new(t, granularity)?, Data::new(&[0_u8; 8]));
    address.write_address(0, place);
    on(t.queue()).svm_write((&holder.memory, 0), address)?;
    Ok(holder)
}

/// Runs the kernel `follow_pointer`, whose first argument leads to byte `offset` of `target`.
fn follow(t: &Test, kernel: &Handle, target: &mut Shared, offset: usize, after: &str) -> Outcome {
    let dst = t.output::<u32>(WORDS)?;
    cl_utest::Arg::set(&dst, kernel, 1)?;
    on(t.queue()).launch(kernel, WORDS)?;
    let place = &mut target.model[offset..][..4 * WORDS];
    let before = words(place);
    t.check(&dst.read()?).title(format!("what the kernel read after {after}")).each(|i| before[i])?;
    place.copy_from_slice(bytemuck::cast_slice(&before.iter().map(|word| word.wrapping_add(1)).collect::<Vec<_>>()));
    target.verify(t, after)
}

/// A kernel follows a pointer that the host has stored. Each list of such pointers replaces the one before, whose memory
/// may then be freed; it may point into the middle of an allocation, and name one twice.
///
/// Kernel: runtime/svm.cl follow_pointer
fn svm_exec_info_again(t: &Test, granularity: Granularity) -> Outcome {
    let kernel = kernel(t, granularity, "follow_pointer")?;
    for (round, spares) in [2, 0, 5].into_iter().enumerate() {
        let (mut target, offset) = (Shared::new(t, granularity)?, 20 + 36 * round);
        let spares = (0..spares).map(|_| Shared::new(t, granularity)).collect::<Result<Vec<_>>>()?;
        let holder = pointing_to(t, granularity, target.at(offset))?;
        let named: Vec<At> =
            spares.iter().flat_map(|spare| [spare.at(0), spare.at(77)]).chain([target.at(501)]).collect();
        kernel.set_args((holder.at(0),))?;
        name_pointers(kernel.handle(), &named)?;
        follow(t, kernel.handle(), &mut target, offset, &format!("list {round} was set"))?;
    }
    Ok(())
}
make_utest!(svm_exec_info_again, requires = [SVM, Need::Type(Type::Ulong)], params = GRANULARITIES);

/// Saying that a kernel uses no system memory leaves its list of pointers as it is.
///
/// Kernel: runtime/svm.cl follow_pointer
fn svm_exec_info_without_system(t: &Test) -> Outcome {
    let (kernel, mut target) = (kernel(t, COARSE, "follow_pointer")?, Shared::new(t, COARSE)?);
    let (holder, no) = (pointing_to(t, COARSE, target.at(8))?, Data::new(&[CL_FALSE]));
    kernel.set_args((holder.at(0),))?;
    name_pointers(kernel.handle(), &[target.at(0)])?;
    // SAFETY: the size is that of the value.
    unsafe { call!(clSetKernelExecInfo(kernel.handle(), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 4, &no)) }?;
    follow(t, kernel.handle(), &mut target, 8, "system memory was ruled out")
}
make_utest!(svm_exec_info_without_system, requires = [SVM, Need::Type(Type::Ulong)]);

/// An empty list of pointers replaces one whose memory has been freed. Older texts refuse it.
///
/// Kernel: runtime/svm.cl add_index
fn svm_exec_info_emptied(t: &Test) -> Outcome {
    let (kernel, mut shared) = (kernel(t, COARSE, "add_index")?, Shared::new(t, COARSE)?);
    let freed = Shared::new(t, COARSE)?;
    name_pointers(kernel.handle(), &[freed.at(0)])?;
    // SAFETY: no host memory is passed.
    let outcome = unsafe { call!(clSetKernelExecInfo(kernel.handle(), CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL)) };
    if outcome.is_err() && !t.device().supports(Need::OpenCl(3, 1)) {
        return t.expect_error(outcome, &[CL_SUCCESS, CL_INVALID_VALUE]);
    }
    outcome?;
    on(t.queue()).svm_free(freed.memory)?;
    finish(t.queue())?;
    kernel.set_args((shared.at(0),))?;
    on(t.queue()).launch(&kernel, WORDS)?;
    add_index(&mut shared.model[..4 * WORDS]);
    shared.verify(t, "a kernel with an empty list changed it")
}
make_utest!(svm_exec_info_emptied, requires = [SVM]);

/// The clone of a kernel has its pointer arguments and its list of pointers, also once the original has others.
///
/// Kernel: runtime/svm.cl follow_pointer
/// Spec: OpenCL API, Copying Kernel Objects
fn svm_in_cloned_kernel(t: &Test) -> Outcome {
    let (kernel, mut target) = (kernel(t, COARSE, "follow_pointer")?, Shared::new(t, COARSE)?);
    let (holder, other) = (pointing_to(t, COARSE, target.at(16))?, Shared::new(t, COARSE)?);
    kernel.set_args((holder.at(0),))?;
    name_pointers(kernel.handle(), &[target.at(0)])?;
    let clone = clone_kernel(kernel.handle())?;
    kernel.set_args((other.at(0),))?;
    name_pointers(kernel.handle(), &[other.at(0)])?;
    follow(t, &clone, &mut target, 16, "the kernel was cloned")
}
make_utest!(svm_in_cloned_kernel, requires = [Need::OpenCl(2, 1), Need::Type(Type::Ulong)]);

/// Memory that is allocated for atomics takes those of a kernel, and the host sees their sum with no map.
///
/// Kernel: runtime/svm.cl count_up
fn svm_atomics(t: &Test) -> Outcome {
    let (kernel, mut shared) = (kernel(t, ATOMIC, "count_up")?, Shared::new(t, ATOMIC)?);
    kernel.set_args((shared.at(52),))?;
    on(t.queue()).launch(&kernel, 500)?;
    let sum = words(&shared.model[52..56])[0].wrapping_add(3 * 500);
    shared.model[52..56].copy_from_slice(&sum.to_ne_bytes());
    shared.verify(t, "atomic additions")
}
make_utest!(svm_atomics, requires = [SVM]);
