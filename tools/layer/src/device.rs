//! Smaller devices: the driver claims less, and refuses what it no longer claims.
//!
//! These hooks stand in front of those of faults and bugs, so they combine with either.

use crate::arguments::{Input, Output, Text};
use crate::calls::*;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;
use std::mem::transmute;

/// All that a 1.x device here lists, if the driver does.
const OLD_EXTENSIONS: [&str; 6] = [
    "cl_khr_icd",
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];
const NEW_IN_C_1_1: &str = "get_global_offset async_work_group_strided_copy shuffle shuffle2 vec_step minmag maxmag \
    vload3 vstore3 char3 uchar3 short3 ushort3 int3 uint3 long3 ulong3 float3 atomic_add atomic_sub atomic_xchg \
    atomic_inc atomic_dec atomic_cmpxchg atomic_min atomic_max atomic_and atomic_or atomic_xor";
const NEW_IN_C_1_2: &str = "popcount printf image1d_t image1d_buffer_t image1d_array_t image2d_array_t";
const EMBEDDED_MAX_ALLOCATION: u64 = 1 << 20;
const EMBEDDED_LOCAL_MEMORY: u64 = 1024;
const EMBEDDED_CONSTANT_BUFFER: u64 = 1024;
const EMBEDDED_PARAMETERS: usize = 256;
/// The queries of objects other than the device that came with OpenCL 1.1, and with 1.2.
const NEWER_QUERIES: [&[u32]; 2] = [
    &[
        CL_CONTEXT_NUM_DEVICES,
        CL_MEM_ASSOCIATED_MEMOBJECT,
        CL_MEM_OFFSET,
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
        CL_EVENT_CONTEXT,
    ],
    &[CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES, CL_PROGRAM_BINARY_TYPE, CL_KERNEL_ATTRIBUTES],
];
const FLAGS_OF_1_2: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
/// Ends what the layer puts before a source.
const END_OF_PRELUDE: &str = "#line 1 // the application's source\n";
const OLD_LANGUAGE: &str = " -cl-std=CL1.1 -DLANGUAGE_SET_BY_LAYER";
/// The size of a `cl_name_version`: a packed version, then the name.
const NAME_VERSION: usize = 68;

type Status = ((), i32);

#[derive(Clone, Copy, Default)]
struct Device {
    /// The x of OpenCL 1.x, or `None` for the driver's own version.
    minor: Option<u32>,
    embedded: bool,
    no_compiler: bool,
    hidden: Option<&'static str>,
    name: Option<&'static str>,
}

/// Makes every device look like the one called `name`.
pub fn imitate(name: &str, table: &mut cl_icd_dispatch) -> Result<(), String> {
    let full = |minor| Device { minor: Some(minor), ..Device::default() };
    let device = match (name, name.strip_prefix("without:")) {
        ("embedded-1.2", _) => Device { embedded: true, ..full(2) },
        ("opencl-1.1", _) => full(1),
        ("opencl-1.0", _) => full(0),
        // Only the embedded profile may lack a compiler.
        ("no-compiler", _) => Device { embedded: true, no_compiler: true, ..full(2) },
        (_, Some(text)) if !text.is_empty() => Device { hidden: Some(text.to_owned().leak()), ..Device::default() },
        ("no-svm-memory", _) => {
            table.clSVMAlloc = Some(no_svm_memory);
            Device::default()
        }
        _ => {
            let new_name = name.strip_prefix("named:").ok_or(format!("no device is called {name}"))?;
            Device { name: Some(new_name.to_owned().leak()), ..Device::default() }
        }
    };
    DeviceInfo::screen(move |call| device.describe(call));
    device.restrict_programs();
    if let Some(minor) = device.minor {
        Launch::screen(move |call| device.refusal_of(call).map_or_else(|| call.dispatch(), |status| ((), status)));
        remove_calls_after(minor, table);
    }
    if device.is_before(2) {
        device.refuse_newer_arguments();
    }
    if device.embedded {
        restrict_memory_objects();
    }
    Ok(())
}

extern "C" fn no_svm_memory(_context: Handle, _flags: u64, _size: usize, _alignment: u32) -> Handle {
    std::ptr::null_mut()
}

impl Device {
    fn is_before(self, minor: u32) -> bool {
        self.minor.is_some_and(|own| own < minor)
    }

    fn hides(self, capability: &str) -> bool {
        self.hidden
            .map_or(self.minor.is_some() && !OLD_EXTENSIONS.contains(&capability), |text| capability.contains(text))
    }

    fn describe(self, call: DeviceInfo) -> Status {
        let answer = match (call.name, self.minor) {
            (CL_DEVICE_NAME, _) => self.name.map(terminated),
            (CL_DEVICE_EXTENSIONS, _) => {
                let kept = capabilities(call.device, call.name).into_iter().filter(|name| !self.hides(name));
                Some(terminated(&kept.collect::<Vec<_>>().join(" ")))
            }
            (CL_DEVICE_EXTENSIONS_WITH_VERSION | CL_DEVICE_OPENCL_C_FEATURES, None) => {
                let all = device_bytes(call.device, call.name);
                let kept = all.chunks_exact(NAME_VERSION).filter(|entry| !self.hides(&text_of(&entry[4..])));
                (!all.is_empty()).then(|| kept.flatten().copied().collect())
            }
            (name, Some(minor)) if !has_query(minor, name) => return ((), CL_INVALID_VALUE),
            (name, Some(minor)) => self.old_answer(minor, name),
            _ => None,
        };
        answer.map_or_else(|| call.dispatch(), |bytes| reply(&bytes, call.size, call.value, call.size_ret))
    }

    fn old_answer(self, minor: u32, name: u32) -> Option<Vec<u8>> {
        Some(match name {
            CL_DEVICE_VERSION => terminated(&format!("OpenCL 1.{minor} imitation")),
            CL_DEVICE_OPENCL_C_VERSION => terminated(&format!("OpenCL C 1.{minor} imitation")),
            CL_DEVICE_DOUBLE_FP_CONFIG => 0_u64.to_ne_bytes().into(),
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
            | CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
            | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
            | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => 0_u32.to_ne_bytes().into(),
            CL_DEVICE_COMPILER_AVAILABLE | CL_DEVICE_LINKER_AVAILABLE if self.no_compiler => {
                CL_FALSE.to_ne_bytes().into()
            }
            _ if !self.embedded => return None,
            CL_DEVICE_PROFILE => terminated("EMBEDDED_PROFILE"),
            CL_DEVICE_IMAGE3D_MAX_WIDTH | CL_DEVICE_IMAGE3D_MAX_HEIGHT | CL_DEVICE_IMAGE3D_MAX_DEPTH => {
                0_usize.to_ne_bytes().into()
            }
            CL_DEVICE_MAX_MEM_ALLOC_SIZE => EMBEDDED_MAX_ALLOCATION.to_ne_bytes().into(),
            CL_DEVICE_GLOBAL_MEM_SIZE => (4 * EMBEDDED_MAX_ALLOCATION).to_ne_bytes().into(),
            CL_DEVICE_LOCAL_MEM_SIZE => EMBEDDED_LOCAL_MEMORY.to_ne_bytes().into(),
            CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => EMBEDDED_CONSTANT_BUFFER.to_ne_bytes().into(),
            CL_DEVICE_MAX_PARAMETER_SIZE => EMBEDDED_PARAMETERS.to_ne_bytes().into(),
            _ => return None,
        })
    }

    fn refuse_newer_arguments(self) {
        ContextInfo::screen(move |call| self.query(call));
        MemInfo::screen(move |call| self.query(call));
        KernelInfo::screen(move |call| self.query(call));
        GroupInfo::screen(move |call| self.query(call));
        EventInfo::screen(move |call| self.query(call));
        CreateBuffer::screen(|call| refuse_if(call.flags & FLAGS_OF_1_2 != 0, call, CL_INVALID_VALUE));
        CreateSubBuffer::screen(|call| refuse_if(call.flags & FLAGS_OF_1_2 != 0, call, CL_INVALID_VALUE));
        Map::screen(|call| refuse_if(call.flags & CL_MAP_WRITE_INVALIDATE_REGION != 0, call, CL_INVALID_VALUE));
    }

    fn query(self, call: impl Query<Value = ()>) -> Status {
        let is_newer =
            (1..).zip(NEWER_QUERIES).any(|(minor, names)| self.is_before(minor) && names.contains(&call.parts().0));
        refuse_if(is_newer, call, CL_INVALID_VALUE)
    }

    fn restrict_programs(self) {
        CreateProgram::screen(move |mut call| {
            let strings = call.strings.read(call.count as usize);
            // A malformed call must reach the driver as it is.
            if !strings.is_empty() && !strings.iter().any(|text| text.is_null()) {
                let source = Text::new(self.prelude(call.context) + &call.source());
                (call.count, call.strings, call.lengths) = (1, Input::new(vec![source]), Input::NULL);
            }
            call.dispatch()
        });
        ProgramInfo::screen(move |call| {
            edit_text(call, CL_PROGRAM_SOURCE, |source| source.split_once(END_OF_PRELUDE).map(|parts| parts.1))
                .unwrap_or_else(|| self.query(call))
        });
        BuildInfo::screen(move |call| {
            edit_text(call, CL_PROGRAM_BUILD_OPTIONS, |text| text.strip_suffix(OLD_LANGUAGE))
                .unwrap_or_else(|| self.query(call))
        });
        Build::screen(move |call| match self.options(call.options, CL_INVALID_BUILD_OPTIONS) {
            Ok(options) => Build { options, ..call }.dispatch(),
            Err(status) => ((), status),
        });
        Compile::screen(move |call| match self.options(call.options, CL_INVALID_COMPILER_OPTIONS) {
            Ok(options) => Compile { options, ..call }.dispatch(),
            Err(status) => ((), status),
        });
        if self.no_compiler {
            Link::screen(|_| (Handle::default(), CL_LINKER_NOT_AVAILABLE));
        }
    }

    /// Takes away the macros of hidden capabilities, and spoils the words that the language would lack.
    fn prelude(self, context: Handle) -> String {
        let name = CL_CONTEXT_DEVICES;
        let devices = bytes_of(|size, value, size_ret| ContextInfo { context, name, size, value, size_ret }.forward());
        let device = devices.first_chunk().map(|&address| usize::from_ne_bytes(address) as Handle);
        let lists = device.map(|id| [CL_DEVICE_EXTENSIONS, CL_DEVICE_OPENCL_C_FEATURES].map(|l| capabilities(id, l)));
        let hidden: Vec<_> = lists.into_iter().flatten().flatten().filter(|name| self.hides(name)).collect();
        let mut prelude: String = hidden.iter().map(|name| format!("#undef {name}\n")).collect();

        let widths = |scalar: &str| ["", "2", "3", "4", "8", "16"].map(|width| format!("{scalar}{width}")).join(" ");
        let lacking = [
            (self.hides("cl_khr_fp64"), widths("double")),
            (self.embedded, format!("{} {} image3d_t", widths("long"), widths("ulong"))),
            (self.is_before(1), NEW_IN_C_1_1.to_owned()),
            (self.is_before(2), NEW_IN_C_1_2.to_owned()),
        ];
        for word in lacking.iter().filter(|(lacks, _)| *lacks).flat_map(|(_, words)| words.split_whitespace()) {
            prelude += &format!("#undef {word}\n#define {word} this_device_has_no @{word}\n");
        }
        if let Some(minor) = self.minor {
            prelude += &format!("#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 1{minor}0\n");
        }
        if self.is_before(1) {
            prelude += "#undef __OPENCL_C_VERSION__\n#undef CL_VERSION_1_1\n";
        }
        if self.embedded {
            prelude += "#define __EMBEDDED_PROFILE__ 1\n";
        }
        prelude + END_OF_PRELUDE
    }

    /// The options that the driver gets, or the status that refuses them.
    fn options(self, options: Text, invalid: i32) -> Result<Text, i32> {
        let text = options.read(0);
        let language = text.split_whitespace().find_map(|option| option.strip_prefix("-cl-std=CL"));
        match (self.minor, language) {
            _ if self.no_compiler => Err(CL_COMPILER_NOT_AVAILABLE),
            (Some(minor), Some(asked)) if minor == 0 || *asked > *format!("1.{minor}") => Err(invalid),
            (Some(0 | 1), None) => Ok(Text::new(text + OLD_LANGUAGE)),
            _ => Ok(options),
        }
    }

    fn refusal_of(self, launch: Launch) -> Option<i32> {
        let global = launch.global.read(launch.dims.min(3) as usize);
        if self.is_before(1) && !launch.offset.is_null() {
            Some(CL_INVALID_GLOBAL_OFFSET)
        } else if (1..=3).contains(&launch.dims) && (global.is_empty() || global.contains(&0)) {
            Some(CL_INVALID_GLOBAL_WORK_SIZE)
        } else {
            (self.embedded && local_memory_of(launch.kernel) > EMBEDDED_LOCAL_MEMORY).then_some(CL_OUT_OF_RESOURCES)
        }
    }
}

fn refuse_if<C: Call>(condition: bool, call: C, status: i32) -> (C::Value, i32) {
    if condition { (C::Value::default(), status) } else { call.dispatch() }
}

fn restrict_memory_objects() {
    CreateBuffer::screen(|call| refuse_if(call.size as u64 > EMBEDDED_MAX_ALLOCATION, call, CL_INVALID_BUFFER_SIZE));
    CreateImage::screen(|call| match call.description.nth(0).map(|description| description.image_type) {
        Some(CL_MEM_OBJECT_IMAGE3D) => (Handle::default(), CL_INVALID_OPERATION),
        kind => refuse_if(kind.is_some_and(|kind| lacks_images(kind, call.flags)), call, CL_IMAGE_FORMAT_NOT_SUPPORTED),
    });
    CreateImage3d::screen(|_| (Handle::default(), CL_INVALID_OPERATION));
    ImageFormats::screen(|call| {
        let result = call.dispatch();
        if lacks_images(call.kind, call.flags) {
            call.count.set(0);
        }
        result
    });
    SetArg::screen(|call| {
        let is_too_large = !call.value.is_null() && call.size > EMBEDDED_PARAMETERS;
        refuse_if(
            is_too_large || constant_buffer_size(call) as u64 > EMBEDDED_CONSTANT_BUFFER,
            call,
            CL_OUT_OF_RESOURCES,
        )
    });
}

fn lacks_images(kind: u32, flags: u64) -> bool {
    kind == CL_MEM_OBJECT_IMAGE3D || kind == CL_MEM_OBJECT_IMAGE2D_ARRAY && flags & CL_MEM_WRITE_ONLY != 0
}

/// The size of the buffer that is given for a `constant` parameter, if the driver tells that it is one; else 0.
fn constant_buffer_size(SetArg { kernel, index, size, value }: SetArg) -> usize {
    let (mut qualifier, mut bytes, size_ret) = (0_u32, 0_usize, Output::NULL);
    let (name, answer) = (CL_KERNEL_ARG_ADDRESS_QUALIFIER, Output::to(&mut qualifier).cast());
    ArgInfo { kernel, index, name, size: size_of::<u32>(), value: answer, size_ret }.forward();
    if qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT
        && let Ok(address) = value.read(size).try_into()
    {
        let (memory, value) = (usize::from_ne_bytes(address) as Handle, Output::to(&mut bytes).cast());
        MemInfo { memory, name: CL_MEM_SIZE, size: size_of::<usize>(), value, size_ret }.forward();
    }
    bytes
}

/// Whether OpenCL 1.`minor` has this device query. Each version added a run of numbers.
fn has_query(minor: u32, name: u32) -> bool {
    let last = [CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_PRINTF_BUFFER_SIZE];
    name <= last[minor as usize]
}

/// An older driver's table ends before these calls, so that the loader would jump into the void.
#[expect(clippy::missing_transmute_annotations, reason = "each slot has a type of its own")]
fn remove_calls_after(minor: u32, table: &mut cl_icd_dispatch) {
    macro_rules! remove {
        ($($entry:ident)*) => {{$({
            extern "C" fn missing() -> ! {
                eprintln!("cl-utest-layer: this version of OpenCL has no {}", stringify!($entry));
                std::process::abort()
            }
            // SAFETY: the function reads no argument and never returns, so any signature will do.
            table.$entry = unsafe { transmute(missing as *const ()) };
        })*}};
    }
    remove!(clCreateCommandQueueWithProperties clCreatePipe clGetPipeInfo clSVMAlloc clSVMFree clEnqueueSVMFree
        clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap clEnqueueSVMUnmap clCreateSamplerWithProperties
        clSetKernelArgSVMPointer clSetKernelExecInfo clCloneKernel clCreateProgramWithIL clEnqueueSVMMigrateMem
        clGetDeviceAndHostTimer clGetHostTimer clGetKernelSubGroupInfo clSetDefaultDeviceCommandQueue
        clSetProgramReleaseCallback clSetProgramSpecializationConstant clCreateBufferWithProperties
        clCreateImageWithProperties clSetContextDestructorCallback);
    if minor < 2 {
        remove!(clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage clCreateProgramWithBuiltInKernels
            clCompileProgram clLinkProgram clUnloadPlatformCompiler clGetKernelArgInfo clEnqueueFillBuffer
            clEnqueueFillImage clEnqueueMigrateMemObjects clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList);
    }
    if minor < 1 {
        remove!(clSetEventCallback clCreateSubBuffer clSetMemObjectDestructorCallback clCreateUserEvent
            clSetUserEventStatus clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect);
    }
}

/// Answers the query `name` with the part of the driver's text that `part` picks, if it picks any.
fn edit_text(call: impl Query<Value = ()>, name: u32, part: fn(&str) -> Option<&str>) -> Option<Status> {
    let (asked, size, value) = call.parts();
    let text = (asked == name).then(|| query_text(|size, value, size_ret| call.to(size, value, size_ret).forward()));
    text.as_deref().and_then(part).map(|part| reply(&terminated(part), size, value, call.size_ret()))
}

fn reply(bytes: &[u8], size: usize, value: Output<u8>, size_ret: Output<usize>) -> Status {
    if !value.is_null() && size < bytes.len() {
        return ((), CL_INVALID_VALUE);
    }
    value.fill(bytes);
    size_ret.set(bytes.len());
    ((), CL_SUCCESS)
}

fn local_memory_of(kernel: Handle) -> u64 {
    let (mut bytes, device, name) = (0_u64, Handle::default(), CL_KERNEL_LOCAL_MEM_SIZE);
    let value = Output::to(&mut bytes).cast();
    GroupInfo { kernel, device, name, size: size_of::<u64>(), value, size_ret: Output::NULL }.forward();
    bytes
}

/// The names in the driver's list of extensions or of features.
fn capabilities(device: Handle, list: u32) -> Vec<String> {
    let bytes = device_bytes(device, list);
    match list {
        CL_DEVICE_EXTENSIONS => text_of(&bytes).split_whitespace().map(Into::into).collect(),
        _ => bytes.chunks_exact(NAME_VERSION).map(|entry| text_of(&entry[4..])).collect(),
    }
}

fn device_bytes(device: Handle, name: u32) -> Vec<u8> {
    bytes_of(|size, value, size_ret| DeviceInfo { device, name, size, value, size_ret }.forward())
}

fn bytes_of(ask: impl Fn(usize, Output<u8>, Output<usize>) -> Status) -> Vec<u8> {
    let mut size = 0;
    ask(0, Output::NULL, Output::to(&mut size));
    let mut bytes = vec![0; size];
    ask(size, Output::over(&mut bytes), Output::NULL);
    bytes
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

fn terminated(text: &str) -> Vec<u8> {
    format!("{text}\0").into_bytes()
}
