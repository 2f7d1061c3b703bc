//! The errors of the calls on shared virtual memory, and their answers where a device has none.
//!
//! Kernel: none
//! Spec: OpenCL API, Shared Virtual Memory

use super::shared::{ATOMIC, COARSE, FINE, Granularity, SIZE, SVM, SYSTEM, Shared, kernel, require};
use crate::support::tables::{Misuse, Row};
use cl_utest::api::on;
use cl_utest::sys::*;
use cl_utest::{
    Arg, At, Data, Handle, NULL, Need, Object, Outcome, Result, Source, Stop, Svm, Test, call, make_utest, untraced,
};
use std::mem::ManuallyDrop;

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OPERATION: &[i32] = &[CL_INVALID_OPERATION];

/// Places with room for any size that a call here is given.
struct Places {
    first: At,
    /// Aligned to no more than a byte.
    odd: At,
    /// Host memory of 256 bytes.
    host: At,
}

macro_rules! enqueue {
    ($t:ident, $function:ident($($argument:expr),*)) => {
        // SAFETY: each size fits the memory that it describes, or is one of a migration, which touches nothing.
        unsafe { call!($function($t.queue(), $($argument,)* 0, NULL, NULL)) }
    };
}

fn set_exec_info(kernel: &Handle, name: u32, size: usize, value: Option<&[u32]>) -> Outcome {
    // There is more than any size that is given here.
    let value = value.map(|words| Data::new(&[words, &[0; 8]].concat()));
    // SAFETY: as above.
    unsafe {
        match &value {
            Some(value) => call!(clSetKernelExecInfo(kernel, name, size, value)),
            None => call!(clSetKernelExecInfo(kernel, name, size, NULL)),
        }
    }
}

fn any_kernel(t: &Test) -> Result<Handle> {
    kernel(t, COARSE, "add_index")?.handle().retain()
}

/// A map that is not refused is undone, since the memory is about to be freed.
fn map(t: &Test, start: At, flags: u64, size: usize) -> Outcome {
    enqueue!(t, clEnqueueSVMMap(CL_TRUE, flags, start, size))?;
    let _ = untraced(|| enqueue!(t, clEnqueueSVMUnmap(start)));
    Ok(())
}

fn migrate(t: &Test, starts: &[At], sizes: &[usize], flags: u64) -> Outcome {
    t.require(Need::OpenCl(2, 1))?;
    on(t.queue()).svm_migrate_ranges(starts, sizes, flags)
}

fn without(t: &Test, granularity: Granularity) -> Outcome {
    match require(t, granularity) {
        Ok(()) => Err(Stop::skip(format!("needs a device without {}-grained shared virtual memory", granularity.name))),
        Err(Stop::Skip(_)) => Ok(()),
        Err(other) => Err(other),
    }
}

#[rustfmt::skip]
static MISUSES: &[Misuse<Places>] = &[
    Misuse("clEnqueueSVMMemcpy::null_target", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemcpy(CL_TRUE, NULL, p.first, 8))),
    Misuse("clEnqueueSVMMemcpy::null_source", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemcpy(CL_TRUE, p.first, NULL, 8))),
    Misuse("clEnqueueSVMMemcpy::same_place", &[CL_MEM_COPY_OVERLAP], |t, p| enqueue!(t, clEnqueueSVMMemcpy(CL_TRUE, p.odd, p.odd, 1))),
    Misuse("clEnqueueSVMMemcpy::overlap_downwards", &[CL_MEM_COPY_OVERLAP], |t, p| enqueue!(t, clEnqueueSVMMemcpy(CL_TRUE, p.first, p.odd, 34))),
    Misuse("clEnqueueSVMMemcpy::overlap_with_event", &[CL_MEM_COPY_OVERLAP], |t, p| {
        // SAFETY: both ranges are within the allocation.
        unsafe { call!(clEnqueueSVMMemcpy(t.queue(), CL_TRUE, p.odd, p.first, 34, 0, NULL, &mut *ManuallyDrop::new(Handle::event()))) }
    }),
    Misuse("clEnqueueSVMMemcpy::overlap_on_host", &[CL_MEM_COPY_OVERLAP], |t, p| enqueue!(t, clEnqueueSVMMemcpy(CL_TRUE, p.host, p.host, 8))),
    Misuse("clEnqueueSVMMemFill::null_pointer", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemFill(NULL, p.host, 4, 8))),
    Misuse("clEnqueueSVMMemFill::misaligned", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemFill(p.odd, p.host, 4, 8))),
    Misuse("clEnqueueSVMMemFill::null_pattern", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemFill(p.first, NULL, 4, 8))),
    Misuse("clEnqueueSVMMemFill::pattern_of_0", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemFill(p.first, p.host, 0, 8))),
    Misuse("clEnqueueSVMMemFill::pattern_of_12", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemFill(p.first, p.host, 12, 24))),
    Misuse("clEnqueueSVMMemFill::pattern_of_256", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemFill(p.first, p.host, 256, 256))),
    Misuse("clEnqueueSVMMemFill::part_of_a_pattern", VALUE, |t, p| enqueue!(t, clEnqueueSVMMemFill(p.first, p.host, 4, 10))),
    Misuse("clEnqueueSVMMap::null_pointer", VALUE, |t, _| enqueue!(t, clEnqueueSVMMap(CL_TRUE, CL_MAP_READ, NULL, 8))),
    Misuse("clEnqueueSVMMap::size_0", VALUE, |t, p| map(t, p.first, CL_MAP_READ, 0)),
    Misuse("clEnqueueSVMMap::unknown_flag", VALUE, |t, p| map(t, p.first, 1 << 20, 8)),
    Misuse("clEnqueueSVMMap::read_and_invalidate", VALUE, |t, p| map(t, p.first, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 8)),
    Misuse("clEnqueueSVMUnmap::null_pointer", VALUE, |t, _| enqueue!(t, clEnqueueSVMUnmap(NULL))),
    Misuse("clEnqueueSVMFree::count_without_list", VALUE, |t, _| enqueue!(t, clEnqueueSVMFree(1, NULL, NULL, NULL))),
    Misuse("clEnqueueSVMFree::list_without_count", VALUE, |t, p| enqueue!(t, clEnqueueSVMFree(0, &[p.first], NULL, NULL))),
    Misuse("clEnqueueSVMMigrateMem::no_pointers", VALUE, |t, _| migrate(t, &[], &[], 0)),
    Misuse("clEnqueueSVMMigrateMem::count_without_list", VALUE, |t, _| t.require(Need::OpenCl(2, 1)).and_then(|()| enqueue!(t, clEnqueueSVMMigrateMem(1, NULL, NULL, 0)))),
    Misuse("clEnqueueSVMMigrateMem::unknown_flag", VALUE, |t, p| t.require(Need::OpenCl(3, 1)).and_then(|()| migrate(t, &[p.first], &[8], 1 << 20))),
    Misuse("clEnqueueSVMMigrateMem::past_the_end", VALUE, |t, p| migrate(t, &[p.first, p.odd], &[8, SIZE - ODD + 1], 0)),
    Misuse("clSetKernelArgSVMPointer::null_kernel", &[CL_INVALID_KERNEL], |_, p| p.first.set(&Handle::kernel(), 0)),
    Misuse("clSetKernelArgSVMPointer::index_too_large", &[CL_INVALID_ARG_INDEX], |t, p| p.first.set(&any_kernel(t)?, 1)),
    Misuse("clSetKernelExecInfo::null_kernel", &[CL_INVALID_KERNEL], |_, _| set_exec_info(&Handle::kernel(), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 4, Some(&[CL_FALSE]))),
    Misuse("clSetKernelExecInfo::unknown_name", VALUE, |t, _| set_exec_info(&any_kernel(t)?, 0, 4, Some(&[0]))),
    Misuse("clSetKernelExecInfo::null_list", VALUE, |t, _| set_exec_info(&any_kernel(t)?, CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, None)),
    Misuse("clSetKernelExecInfo::part_of_a_pointer", VALUE, |t, _| set_exec_info(&any_kernel(t)?, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, Some(&[]))),
    Misuse("clSetKernelExecInfo::null_bool", VALUE, |t, _| set_exec_info(&any_kernel(t)?, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 4, None)),
    Misuse("clSetKernelExecInfo::short_bool", VALUE, |t, _| set_exec_info(&any_kernel(t)?, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 3, Some(&[CL_FALSE]))),
    Misuse("clSetKernelExecInfo::no_system_memory", OPERATION, |t, _| {
        without(t, SYSTEM)?;
        set_exec_info(&any_kernel(t)?, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 4, Some(&[CL_TRUE]))
    }),
];

const ODD: usize = 33;

/// Each call refuses the mistake that the case is named after, and leaves the memory alone.
///
/// Kernel: runtime/svm.cl add_index
/// Spec: OpenCL API, Shared Virtual Memory
/// Spec: OpenCL API, Setting Kernel Arguments
fn svm_misuse(t: &Test, misuse: &Misuse<Places>) -> Outcome {
    let (mut shared, host) = (Shared::new(t, COARSE)?, Data::<u8>::poisoned(256));
    misuse.check(t, &Places { first: shared.at(0), odd: shared.at(ODD), host: host.lasting().at(0) })?;
    shared.verify(t, "the refused call")
}
make_utest!(svm_misuse, requires = [SVM], harm = ErrorCode, unnamed_params = MISUSES);

/// A buffer cannot be larger than the allocation that is its storage.
///
/// Spec: OpenCL API, Creating Buffer Objects
fn svm_under_larger_buffer(t: &Test) -> Outcome {
    let shared = Shared::new(t, COARSE)?;
    t.expect_error(shared.under_buffer(t, SIZE + 1), &[CL_INVALID_BUFFER_SIZE])
}
make_utest!(svm_under_larger_buffer, requires = [SVM], harm = ErrorCode);

/// `clSVMAlloc` returns NULL for one byte more than the largest allocation.
fn svm_above_largest_size(t: &Test) -> Outcome {
    require(t, COARSE)?;
    let largest = t.device().info::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?;
    Svm::expect_refused(t, CL_MEM_READ_WRITE, usize::try_from(largest.saturating_add(1)).unwrap_or(usize::MAX), 0)
}
make_utest!(svm_above_largest_size, requires = [SVM], harm = ErrorCode);

/// `clSVMAlloc` returns NULL for a kind of memory that the device does not claim.
fn svm_not_offered(t: &Test, Row(_, granularity): Row<Granularity>) -> Outcome {
    without(t, granularity)?;
    Svm::expect_refused(t, granularity.flags, 64, 0)
}
make_utest!(
    svm_not_offered,
    requires = [SVM],
    harm = ErrorCode,
    params = [Row("coarse", COARSE), Row("fine", FINE), Row("atomics", ATOMIC)]
);

fn plain_kernel(t: &Test) -> Result<Handle> {
    t.kernel(Source::file("runtime/steps", "take_step"))?.handle().retain()
}

#[rustfmt::skip]
static WITHOUT_SVM: &[Misuse<[At; 2]>] = &[
    Misuse("clEnqueueSVMMemcpy::no_svm", OPERATION, |t, &[a, b]| enqueue!(t, clEnqueueSVMMemcpy(CL_TRUE, a, b, 8))),
    Misuse("clEnqueueSVMMemFill::no_svm", OPERATION, |t, &[a, b]| enqueue!(t, clEnqueueSVMMemFill(a, b, 4, 8))),
    Misuse("clEnqueueSVMMap::no_svm", OPERATION, |t, &[a, _]| enqueue!(t, clEnqueueSVMMap(CL_TRUE, CL_MAP_READ, a, 8))),
    Misuse("clEnqueueSVMUnmap::no_svm", OPERATION, |t, &[a, _]| enqueue!(t, clEnqueueSVMUnmap(a))),
    Misuse("clEnqueueSVMMigrateMem::no_svm", OPERATION, |t, &[a, _]| migrate(t, &[a], &[0], 0)),
    Misuse("clEnqueueSVMFree::no_svm", OPERATION, |t, &[a, _]| on(t.queue()).svm_free_by_callback(&[a]).map(drop)),
    Misuse("clSetKernelArgSVMPointer::no_svm", &[CL_INVALID_OPERATION, CL_INVALID_ARG_VALUE], |t, &[a, _]| a.set(&plain_kernel(t)?, 0)),
    Misuse("clSetKernelExecInfo::no_svm", OPERATION, |t, _| set_exec_info(&plain_kernel(t)?, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 4, Some(&[CL_TRUE]))),
];

/// An OpenCL 3.0 device without shared virtual memory refuses each call on it.
///
/// Kernel: runtime/steps.cl take_step
fn svm_unsupported(t: &Test, misuse: &Misuse<[At; 2]>) -> Outcome {
    without(t, COARSE)?;
    let host = Data::<u8>::poisoned(64);
    misuse.check(t, &[host.lasting().at(0), host.at(32)])
}
make_utest!(svm_unsupported, requires = [Need::OpenCl(3, 0)], harm = ErrorCode, unnamed_params = WITHOUT_SVM);
