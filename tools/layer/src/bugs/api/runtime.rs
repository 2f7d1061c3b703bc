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
    ("launch-waits-for-first-event-only", "wait event", || Launch::before(|c| c.waits = c.waits.min(1))),
    ("write-ignores-wait-list", "wait event", || Write::before(|c| (c.waits, c.wait_list) = (0, Input::NULL))),
    ("marker-ignores-wait-list", "marker", || Marker::before(|c| (c.waits, c.wait_list) = (0, Input::NULL))),
    ("queue-barrier-ignores-wait-list", "barrier", || Barrier::before(|c| (c.waits, c.wait_list) = (0, Input::NULL))),
    ("wait-hides-failed-event", "user event", || {
        Wait::misreport(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_SUCCESS)
    }),
    ("user-event-error-completes", "user", || SetUserEvent::when(|c| c.status < 0, |c| c.status = CL_COMPLETE)),
    ("user-event-can-be-set-twice", "user", || SetUserEvent::misreport(CL_INVALID_OPERATION, CL_SUCCESS)),
    ("user-event-starts-queued", "user", || {
        EventInfo::distort(
            CL_EVENT_COMMAND_EXECUTION_STATUS,
            |status: i32, _| if status == CL_SUBMITTED { CL_QUEUED } else { status },
        )
    }),
    ("event-calls-fill-a-write", "command event", || {
        EventInfo::distort(CL_EVENT_COMMAND_TYPE, |kind: u32, _| {
            if kind == CL_COMMAND_FILL_BUFFER { CL_COMMAND_WRITE_BUFFER } else { kind }
        })
    }),
    ("event-callback-only-on-completion", "callback", || OnEvent::answer(|c| c.status != CL_COMPLETE, CL_SUCCESS)),
    ("destructor-callback-is-dropped", "destructor callback", || OnMemRelease::answer(|_| true, CL_SUCCESS)),
    ("profiling-submit-is-end", "profil", || {
        ProfilingInfo::when(|c| c.name == CL_PROFILING_COMMAND_SUBMIT, |c| c.name = CL_PROFILING_COMMAND_END)
    }),
    ("profiling-works-without-the-flag", "profil", || {
        ProfilingInfo::misreport(CL_PROFILING_INFO_NOT_AVAILABLE, CL_SUCCESS)
    }),
    ("queue-query-omits-profiling", "queue*info queue", || {
        QueueInfo::distort(CL_QUEUE_PROPERTIES, |properties: u64, _| properties & !CL_QUEUE_PROFILING_ENABLE)
    }),
    ("context-counts-no-devices", "context info", || ContextInfo::distort(CL_CONTEXT_NUM_DEVICES, |_: u32, _| 0)),
    ("device-query-hides-short-buffer", "device info", || {
        DeviceInfo::replace(|c| match c.forward() {
            ((), CL_INVALID_VALUE) => DeviceInfo { size: 0, value: Output::NULL, ..c }.forward(),
            result => result,
        })
    }),
    ("compile-drops-options", "compile link", || Compile::before(|c| c.options = Text::new(String::new()))),
    ("link-misnames-failure", "link", || Link::misreport(CL_LINK_PROGRAM_FAILURE, CL_INVALID_VALUE)),
    ("library-says-it-is-an-object", "library link", || {
        BuildInfo::distort(CL_PROGRAM_BINARY_TYPE, |kind: u32, _| match kind {
            CL_PROGRAM_BINARY_TYPE_LIBRARY => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            other => other,
        })
    }),
    ("build-options-query-is-empty", "option program build", || {
        BuildInfo::distort(CL_PROGRAM_BUILD_OPTIONS, |_: u8, _| 0)
    }),
    ("binary-status-says-invalid", "binar", || LoadBinary::after(|c| c.statuses.set(CL_INVALID_BINARY))),
    ("bad-binary-is-misnamed", "binar", || LoadBinary::misreport(CL_INVALID_BINARY, CL_OUT_OF_RESOURCES)),
    ("program-counts-one-kernel", "program", || ProgramInfo::distort(CL_PROGRAM_NUM_KERNELS, |n: usize, _| n.min(1))),
    ("unknown-kernel-is-misnamed", "kernel error", || {
        CreateKernel::misreport(CL_INVALID_KERNEL_NAME, CL_INVALID_VALUE)
    }),
    ("argument-of-wrong-size-is-taken", "arg error", || SetArg::misreport(CL_INVALID_ARG_SIZE, CL_SUCCESS)),
    ("argument-info-calls-constant-global", "arg", || {
        ArgInfo::distort(CL_KERNEL_ARG_ADDRESS_QUALIFIER, |space: u32, _| match space {
            CL_KERNEL_ARG_ADDRESS_CONSTANT => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            other => other,
        })
    }),
    ("argument-info-omits-volatile", "arg", || {
        ArgInfo::distort(CL_KERNEL_ARG_TYPE_QUALIFIER, |bits: u64, _| bits & !u64::from(CL_KERNEL_ARG_TYPE_VOLATILE))
    }),
    ("svm-argument-is-aligned-down", "svm", || SetSvmArg::before(|c| c.pointer = c.pointer.map_addr(|at| at & !63))),
    ("svm-copy-moves-16-byte-blocks", "svm", || SvmCopy::when(|c| c.size > 16, |c| c.size &= !15)),
    ("svm-fill-repeats-first-byte", "svm", || SvmFill::before(|c| c.pattern_size = c.pattern_size.min(1))),
];
