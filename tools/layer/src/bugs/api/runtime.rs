//! Builds, events, queues, shared virtual memory and info queries.

use super::Entry;
use crate::arguments::{Input, Output, Text};
use crate::calls::*;
use opencl_sys::*;

fn edit_options(change: fn(String) -> String) {
    Build::before(move |c| c.options = Text::new(change(c.options.read(0))));
}

pub const BUILD_OPTIONS: &[Entry] = &[
    ("werror-is-ignored", "werror option", || edit_options(|options| options.replace("-Werror", ""))),
    ("single-precision-constant-is-ignored", "single option", || {
        edit_options(|options| options.replace("-cl-single-precision-constant", ""))
    }),
    ("fast-relaxed-math-is-ignored", "relaxed option", || {
        edit_options(|options| options.replace("-cl-fast-relaxed-math", ""))
    }),
    ("cl-std-1.2-means-3.0", "std version option", || edit_options(|options| options.replace("=CL1.2", "=CL3.0"))),
    ("failed-build-is-misnamed", "error fail log", || Build::misreport(CL_BUILD_PROGRAM_FAILURE, CL_INVALID_PROGRAM)),
];

pub const BUGS: &[Entry] = &[
    ("launch-waits-for-first-event-only", "wait_list::clEnqueueNDRangeKernel", || {
        Launch::before(|c| c.waits = c.waits.min(1))
    }),
    ("write-ignores-wait-list", "wait_list::clEnqueueWriteBuffer", || {
        Write::before(|c| (c.waits, c.wait_list) = (0, Input::NULL))
    }),
    ("marker-ignores-wait-list", "wait_list::clEnqueueMarker", || {
        Marker::before(|c| (c.waits, c.wait_list) = (0, Input::NULL))
    }),
    ("queue-barrier-ignores-wait-list", "wait_list::clEnqueueBarrier", || {
        Barrier::before(|c| (c.waits, c.wait_list) = (0, Input::NULL))
    }),
    ("wait-hides-failed-event", "user_event_fails::", || {
        Wait::misreport(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_SUCCESS)
    }),
    ("user-event-error-completes", "user_event_fails::", || {
        SetUserEvent::when(|c| c.status < 0, |c| c.status = CL_COMPLETE)
    }),
    ("user-event-can-be-set-twice", "SetUserEventStatus", || SetUserEvent::misreport(CL_INVALID_OPERATION, CL_SUCCESS)),
    ("user-event-starts-queued", "user_event::", || {
        EventInfo::distort(
            CL_EVENT_COMMAND_EXECUTION_STATUS,
            |status: i32, _| if status == CL_SUBMITTED { CL_QUEUED } else { status },
        )
    }),
    ("event-calls-fill-a-write", "event_query::clEnqueueFill", || {
        EventInfo::distort(CL_EVENT_COMMAND_TYPE, |kind: u32, _| {
            if kind == CL_COMMAND_FILL_BUFFER { CL_COMMAND_WRITE_BUFFER } else { kind }
        })
    }),
    ("event-callback-only-on-completion", "CL_RUNNING::registered_early", || {
        OnEvent::answer(|c| c.status != CL_COMPLETE, CL_SUCCESS)
    }),
    ("destructor-callback-is-dropped", "destructor_callbacks", || OnMemRelease::answer(|_| true, CL_SUCCESS)),
    ("profiling-submit-is-end", "profiling::clEnqueueNDRangeKernel", || {
        ProfilingInfo::when(|c| c.name == CL_PROFILING_COMMAND_SUBMIT, |c| c.name = CL_PROFILING_COMMAND_END)
    }),
    ("profiling-works-without-the-flag", "profiling_unavailable", || {
        ProfilingInfo::misreport(CL_PROFILING_INFO_NOT_AVAILABLE, CL_SUCCESS)
    }),
    ("queue-query-omits-profiling", "queue_query", || {
        QueueInfo::distort(CL_QUEUE_PROPERTIES, |properties: u64, _| properties & !CL_QUEUE_PROFILING_ENABLE)
    }),
    ("context-counts-no-devices", "context_query", || ContextInfo::distort(CL_CONTEXT_NUM_DEVICES, |_: u32, _| 0)),
    ("device-query-hides-short-buffer", "DeviceInfo::error", || {
        DeviceInfo::replace(|c| match c.forward() {
            ((), CL_INVALID_VALUE) => DeviceInfo { size: 0, value: Output::NULL, ..c }.forward(),
            result => result,
        })
    }),
    ("compile-drops-options", "clLinkProgram::object::", || Compile::before(|c| c.options = Text::new(String::new()))),
    ("link-misnames-failure", "link_failure", || Link::misreport(CL_LINK_PROGRAM_FAILURE, CL_INVALID_VALUE)),
    ("library-says-it-is-an-object", "link_binary_type", || {
        BuildInfo::distort(CL_PROGRAM_BINARY_TYPE, |kind: u32, _| match kind {
            CL_PROGRAM_BINARY_TYPE_LIBRARY => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            other => other,
        })
    }),
    ("build-options-query-is-empty", "program_rebuild::", || {
        BuildInfo::distort(CL_PROGRAM_BUILD_OPTIONS, |_: u8, _| 0)
    }),
    ("binary-status-says-invalid", "program_binary", || LoadBinary::after(|c| c.statuses.set(CL_INVALID_BINARY))),
    ("bad-binary-is-misnamed", "WithBinary::error", || LoadBinary::misreport(CL_INVALID_BINARY, CL_OUT_OF_RESOURCES)),
    ("program-counts-one-kernel", "program_query", || {
        ProgramInfo::distort(CL_PROGRAM_NUM_KERNELS, |n: usize, _| n.min(1))
    }),
    ("unknown-kernel-is-misnamed", "CreateKernel::error", || {
        CreateKernel::misreport(CL_INVALID_KERNEL_NAME, CL_INVALID_VALUE)
    }),
    ("argument-of-wrong-size-is-taken", "SetKernelArg::error", || SetArg::misreport(CL_INVALID_ARG_SIZE, CL_SUCCESS)),
    ("argument-info-calls-constant-global", "ADDRESS_QUALIFIER", || {
        ArgInfo::distort(CL_KERNEL_ARG_ADDRESS_QUALIFIER, |space: u32, _| match space {
            CL_KERNEL_ARG_ADDRESS_CONSTANT => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            other => other,
        })
    }),
    ("argument-info-omits-volatile", "TYPE_QUALIFIER", || {
        ArgInfo::distort(CL_KERNEL_ARG_TYPE_QUALIFIER, |bits: u64, _| bits & !u64::from(CL_KERNEL_ARG_TYPE_VOLATILE))
    }),
    ("svm-argument-is-aligned-down", "svm_argument", || {
        SetSvmArg::before(|c| c.pointer = c.pointer.map_addr(|at| at & !63))
    }),
    ("svm-copy-moves-16-byte-blocks", "SVMMemcpy", || SvmCopy::when(|c| c.size > 16, |c| c.size &= !15)),
    ("svm-fill-repeats-first-byte", "SVMMemFill", || SvmFill::before(|c| c.pattern_size = c.pattern_size.min(1))),
];
