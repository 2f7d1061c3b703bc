//! Every OpenCL function that can be called, with the parameters of the specification's `cl.xml`.
//!
//! An entry reads `fn NAME(PARAMETERS) -> RETURNS, ACCOUNT[, ROLE];`, see `Function`. One that returns an `Object`
//! leaves out its last parameter, `errcode_ret`. `; [0, 9, 5] NAME: TYPE;` is a pointer that this revision added.

use super::{ContextCallback, EventCallback, NativeKernel, ObjectCallback, SvmFreeCallback};
use crate::cl::call::Call;
use crate::model::{Account, Function, ObjectKind, Outcome, Provider, Result, Returns, Revision, Role, Version};
use opencl_sys::*;
use std::borrow::Cow;
use std::ffi::{c_char, c_void};

functions! {
    Provider::Core(Version(1, 0)) => {
        fn clGetPlatformIDs(
            num_entries: cl_uint, platforms: *mut cl_platform_id, num_platforms: *mut cl_uint
        ) -> Status, Run;
        fn clGetPlatformInfo(
            platform: cl_platform_id, param_name: cl_platform_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clGetDeviceIDs(
            platform: cl_platform_id, device_type: cl_device_type, num_entries: cl_uint, devices: *mut cl_device_id,
            num_devices: *mut cl_uint
        ) -> Status, Run, DescribeDevices;
        fn clGetDeviceInfo(
            device: cl_device_id, param_name: cl_device_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run, DescribeDevices;
        fn clCreateContext(
            properties: *const cl_context_properties, num_devices: cl_uint, devices: *const cl_device_id,
            pfn_notify: ContextCallback, user_data: *mut c_void
        ) -> Object(Context), Run;
        fn clCreateContextFromType(
            properties: *const cl_context_properties, device_type: cl_device_type, pfn_notify: ContextCallback,
            user_data: *mut c_void
        ) -> Object(Context), Run, DescribeDevices;
        fn clRetainContext(context: cl_context) -> Status, Run;
        fn clReleaseContext(context: cl_context) -> Status, Run;
        fn clGetContextInfo(
            context: cl_context, param_name: cl_context_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clRetainCommandQueue(command_queue: cl_command_queue) -> Status, Run;
        fn clReleaseCommandQueue(command_queue: cl_command_queue) -> Status, Run;
        fn clGetCommandQueueInfo(
            command_queue: cl_command_queue, param_name: cl_command_queue_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clCreateBuffer(
            context: cl_context, flags: cl_mem_flags, size: usize, host_ptr: *mut c_void
        ) -> Object(Memory), Run, Allocate { flags: 1 };
        fn clRetainMemObject(memobj: cl_mem) -> Status, Run;
        fn clReleaseMemObject(memobj: cl_mem) -> Status, Run;
        fn clGetSupportedImageFormats(
            context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type, num_entries: cl_uint,
            image_formats: *mut cl_image_format, num_image_formats: *mut cl_uint
        ) -> Status, Run;
        fn clGetMemObjectInfo(
            memobj: cl_mem, param_name: cl_mem_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clGetImageInfo(
            image: cl_mem, param_name: cl_image_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clRetainSampler(sampler: cl_sampler) -> Status, Run;
        fn clReleaseSampler(sampler: cl_sampler) -> Status, Run;
        fn clGetSamplerInfo(
            sampler: cl_sampler, param_name: cl_sampler_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clCreateProgramWithSource(
            context: cl_context, count: cl_uint, strings: *const *const c_char, lengths: *const usize
        ) -> Object(Program), Build, TakeSource;
        fn clCreateProgramWithBinary(
            context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id, lengths: *const usize,
            binaries: *const *const u8, binary_status: *mut cl_int
        ) -> Object(Program), Build;
        fn clRetainProgram(program: cl_program) -> Status, Run;
        fn clReleaseProgram(program: cl_program) -> Status, Build;
        fn clBuildProgram(
            program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id, options: *const c_char,
            pfn_notify: ObjectCallback, user_data: *mut c_void
        ) -> Status, Build, Build;
        fn clGetProgramInfo(
            program: cl_program, param_name: cl_program_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run, DescribeBuild;
        fn clGetProgramBuildInfo(
            program: cl_program, device: cl_device_id, param_name: cl_program_build_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run, DescribeBuild;
        fn clCreateKernel(program: cl_program, kernel_name: *const c_char) -> Object(Kernel), Build;
        fn clCreateKernelsInProgram(
            program: cl_program, num_kernels: cl_uint, kernels: *mut cl_kernel, num_kernels_ret: *mut cl_uint
        ) -> Status, Build;
        fn clRetainKernel(kernel: cl_kernel) -> Status, Run;
        fn clReleaseKernel(kernel: cl_kernel) -> Status, Run;
        fn clSetKernelArg(
            kernel: cl_kernel, arg_index: cl_uint, arg_size: usize, arg_value: *const c_void
        ) -> Status, Run, SetArgument;
        fn clGetKernelInfo(
            kernel: cl_kernel, param_name: cl_kernel_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run, DescribeBuild;
        fn clGetKernelWorkGroupInfo(
            kernel: cl_kernel, device: cl_device_id, param_name: cl_kernel_work_group_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clWaitForEvents(num_events: cl_uint, event_list: *const cl_event) -> Status, Run;
        fn clGetEventInfo(
            event: cl_event, param_name: cl_event_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clRetainEvent(event: cl_event) -> Status, Run;
        fn clReleaseEvent(event: cl_event) -> Status, Run;
        fn clGetEventProfilingInfo(
            event: cl_event, param_name: cl_profiling_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clFlush(command_queue: cl_command_queue) -> Status, Run;
        fn clFinish(command_queue: cl_command_queue) -> Status, Run, Finish;
        fn clEnqueueReadBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool, offset: usize, size: usize,
            ptr: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueWriteBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool, offset: usize, size: usize,
            ptr: *const c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueCopyBuffer(
            command_queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem, src_offset: usize,
            dst_offset: usize, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueReadImage(
            command_queue: cl_command_queue, image: cl_mem, blocking_read: cl_bool, origin: *const usize,
            region: *const usize, row_pitch: usize, slice_pitch: usize, ptr: *mut c_void,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueWriteImage(
            command_queue: cl_command_queue, image: cl_mem, blocking_write: cl_bool, origin: *const usize,
            region: *const usize, input_row_pitch: usize, input_slice_pitch: usize, ptr: *const c_void,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueCopyImage(
            command_queue: cl_command_queue, src_image: cl_mem, dst_image: cl_mem, src_origin: *const usize,
            dst_origin: *const usize, region: *const usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueCopyImageToBuffer(
            command_queue: cl_command_queue, src_image: cl_mem, dst_buffer: cl_mem, src_origin: *const usize,
            region: *const usize, dst_offset: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueCopyBufferToImage(
            command_queue: cl_command_queue, src_buffer: cl_mem, dst_image: cl_mem, src_offset: usize,
            dst_origin: *const usize, region: *const usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueMapBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_map: cl_bool, map_flags: cl_map_flags,
            offset: usize, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> Object(Pointer), Run, Enqueue;
        fn clEnqueueMapImage(
            command_queue: cl_command_queue, image: cl_mem, blocking_map: cl_bool, map_flags: cl_map_flags,
            origin: *const usize, region: *const usize, image_row_pitch: *mut usize, image_slice_pitch: *mut usize,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Object(Pointer), Run, Enqueue;
        fn clEnqueueUnmapMemObject(
            command_queue: cl_command_queue, memobj: cl_mem, mapped_ptr: *mut c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueNDRangeKernel(
            command_queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint, global_work_offset: *const usize,
            global_work_size: *const usize, local_work_size: *const usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Launch;
        fn clEnqueueNativeKernel(
            command_queue: cl_command_queue, user_func: NativeKernel, args: *mut c_void, cb_args: usize,
            num_mem_objects: cl_uint, mem_list: *const cl_mem, args_mem_loc: *const *const c_void,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clSetCommandQueueProperty(
            command_queue: cl_command_queue, properties: cl_command_queue_properties, enable: cl_bool,
            old_properties: *mut cl_command_queue_properties
        ) -> Status, Run;
        fn clCreateImage2D(
            context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format, image_width: usize,
            image_height: usize, image_row_pitch: usize, host_ptr: *mut c_void
        ) -> Object(Memory), Run, Allocate { flags: 1 };
        fn clCreateImage3D(
            context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format, image_width: usize,
            image_height: usize, image_depth: usize, image_row_pitch: usize, image_slice_pitch: usize,
            host_ptr: *mut c_void
        ) -> Object(Memory), Run, Allocate { flags: 1 };
        fn clEnqueueMarker(command_queue: cl_command_queue, event: *mut cl_event) -> Status, Run, Enqueue;
        fn clEnqueueWaitForEvents(
            command_queue: cl_command_queue, num_events: cl_uint, event_list: *const cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueBarrier(command_queue: cl_command_queue) -> Status, Run, Enqueue;
        fn clUnloadCompiler() -> Status, Run;
        fn clGetExtensionFunctionAddress(func_name: *const c_char) -> Address, Run;
        fn clCreateCommandQueue(
            context: cl_context, device: cl_device_id, properties: cl_command_queue_properties
        ) -> Object(Queue), Run;
        fn clCreateSampler(
            context: cl_context, normalized_coords: cl_bool, addressing_mode: cl_addressing_mode,
            filter_mode: cl_filter_mode
        ) -> Object(Sampler), Run;
        fn clEnqueueTask(
            command_queue: cl_command_queue, kernel: cl_kernel, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
    }
    Provider::Core(Version(1, 1)) => {
        fn clCreateSubBuffer(
            buffer: cl_mem, flags: cl_mem_flags, buffer_create_type: cl_buffer_create_type,
            buffer_create_info: *const c_void
        ) -> Object(Memory), Run, Allocate { flags: 1 };
        fn clSetMemObjectDestructorCallback(
            memobj: cl_mem, pfn_notify: ObjectCallback, user_data: *mut c_void
        ) -> Status, Run;
        fn clCreateUserEvent(context: cl_context) -> Object(Event), Run;
        fn clSetUserEventStatus(event: cl_event, execution_status: cl_int) -> Status, Run, SetEventStatus;
        fn clSetEventCallback(
            event: cl_event, command_exec_callback_type: cl_int, pfn_notify: EventCallback, user_data: *mut c_void
        ) -> Status, Run;
        fn clEnqueueReadBufferRect(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool, buffer_origin: *const usize,
            host_origin: *const usize, region: *const usize, buffer_row_pitch: usize, buffer_slice_pitch: usize,
            host_row_pitch: usize, host_slice_pitch: usize, ptr: *mut c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueWriteBufferRect(
            command_queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool, buffer_origin: *const usize,
            host_origin: *const usize, region: *const usize, buffer_row_pitch: usize, buffer_slice_pitch: usize,
            host_row_pitch: usize, host_slice_pitch: usize, ptr: *const c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueCopyBufferRect(
            command_queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem, src_origin: *const usize,
            dst_origin: *const usize, region: *const usize, src_row_pitch: usize, src_slice_pitch: usize,
            dst_row_pitch: usize, dst_slice_pitch: usize, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
    }
    Provider::Core(Version(1, 2)) => {
        fn clCreateSubDevices(
            in_device: cl_device_id, properties: *const cl_device_partition_property, num_devices: cl_uint,
            out_devices: *mut cl_device_id, num_devices_ret: *mut cl_uint
        ) -> Status, Run, DescribeDevices;
        fn clRetainDevice(device: cl_device_id) -> Status, Run, DescribeDevices;
        fn clReleaseDevice(device: cl_device_id) -> Status, Run;
        fn clCreateImage(
            context: cl_context, flags: cl_mem_flags, image_format: *const cl_image_format,
            image_desc: *const cl_image_desc, host_ptr: *mut c_void
        ) -> Object(Memory), Run, Allocate { flags: 1 };
        fn clCreateProgramWithBuiltInKernels(
            context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id, kernel_names: *const c_char
        ) -> Object(Program), Build;
        fn clCompileProgram(
            program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id, options: *const c_char,
            num_input_headers: cl_uint, input_headers: *const cl_program, header_include_names: *const *const c_char,
            pfn_notify: ObjectCallback, user_data: *mut c_void
        ) -> Status, Build, Compile;
        fn clLinkProgram(
            context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id, options: *const c_char,
            num_input_programs: cl_uint, input_programs: *const cl_program, pfn_notify: ObjectCallback,
            user_data: *mut c_void
        ) -> Object(Program), Build, Link;
        fn clUnloadPlatformCompiler(platform: cl_platform_id) -> Status, Run;
        fn clGetKernelArgInfo(
            kernel: cl_kernel, arg_index: cl_uint, param_name: cl_kernel_arg_info, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run, DescribeBuild;
        fn clEnqueueFillBuffer(
            command_queue: cl_command_queue, buffer: cl_mem, pattern: *const c_void, pattern_size: usize, offset: usize,
            size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueFillImage(
            command_queue: cl_command_queue, image: cl_mem, fill_color: *const c_void, origin: *const usize,
            region: *const usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueMigrateMemObjects(
            command_queue: cl_command_queue, num_mem_objects: cl_uint, mem_objects: *const cl_mem,
            flags: cl_mem_migration_flags, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueMarkerWithWaitList(
            command_queue: cl_command_queue, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueBarrierWithWaitList(
            command_queue: cl_command_queue, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
            event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clGetExtensionFunctionAddressForPlatform(platform: cl_platform_id, func_name: *const c_char) -> Address, Run;
    }
    Provider::Core(Version(2, 0)) => {
        fn clCreateCommandQueueWithProperties(
            context: cl_context, device: cl_device_id, properties: *const cl_queue_properties
        ) -> Object(Queue), Run;
        fn clCreatePipe(
            context: cl_context, flags: cl_mem_flags, pipe_packet_size: cl_uint, pipe_max_packets: cl_uint,
            properties: *const cl_pipe_properties
        ) -> Object(Memory), Run, Allocate { flags: 1 };
        fn clGetPipeInfo(
            pipe: cl_mem, param_name: cl_pipe_info, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clSVMAlloc(context: cl_context, flags: cl_svm_mem_flags, size: usize, alignment: cl_uint) -> Address, Run;
        fn clSVMFree(context: cl_context, svm_pointer: *mut c_void) -> Nothing, Run;
        fn clCreateSamplerWithProperties(
            context: cl_context, sampler_properties: *const cl_sampler_properties
        ) -> Object(Sampler), Run;
        fn clSetKernelArgSVMPointer(
            kernel: cl_kernel, arg_index: cl_uint, arg_value: *const c_void
        ) -> Status, Run, SetArgument;
        fn clSetKernelExecInfo(
            kernel: cl_kernel, param_name: cl_kernel_exec_info, param_value_size: usize, param_value: *const c_void
        ) -> Status, Run, SetArgument;
        fn clEnqueueSVMFree(
            command_queue: cl_command_queue, num_svm_pointers: cl_uint, svm_pointers: *const *const c_void,
            pfn_free_func: SvmFreeCallback, user_data: *mut c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueSVMMemcpy(
            command_queue: cl_command_queue, blocking_copy: cl_bool, dst_ptr: *mut c_void, src_ptr: *const c_void,
            size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueSVMMemFill(
            command_queue: cl_command_queue, svm_ptr: *mut c_void, pattern: *const c_void, pattern_size: usize,
            size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueSVMMap(
            command_queue: cl_command_queue, blocking_map: cl_bool, flags: cl_map_flags, svm_ptr: *mut c_void,
            size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueSVMUnmap(
            command_queue: cl_command_queue, svm_ptr: *mut c_void, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
    }
    Provider::Core(Version(2, 1)) => {
        fn clSetDefaultDeviceCommandQueue(
            context: cl_context, device: cl_device_id, command_queue: cl_command_queue
        ) -> Status, Run;
        fn clGetDeviceAndHostTimer(
            device: cl_device_id, device_timestamp: *mut cl_ulong, host_timestamp: *mut cl_ulong
        ) -> Status, Run;
        fn clGetHostTimer(device: cl_device_id, host_timestamp: *mut cl_ulong) -> Status, Run;
        fn clCreateProgramWithIL(context: cl_context, il: *const c_void, length: usize) -> Object(Program), Build;
        fn clCloneKernel(source_kernel: cl_kernel) -> Object(Kernel), Run;
        fn clGetKernelSubGroupInfo(
            kernel: cl_kernel, device: cl_device_id, param_name: cl_kernel_sub_group_info, input_value_size: usize,
            input_value: *const c_void, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clEnqueueSVMMigrateMem(
            command_queue: cl_command_queue, num_svm_pointers: cl_uint, svm_pointers: *const *const c_void,
            sizes: *const usize, flags: cl_mem_migration_flags, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
    }
    Provider::Core(Version(2, 2)) => {
        fn clSetProgramSpecializationConstant(
            program: cl_program, spec_id: cl_uint, spec_size: usize, spec_value: *const c_void
        ) -> Status, Run;
        fn clSetProgramReleaseCallback(
            program: cl_program, pfn_notify: ObjectCallback, user_data: *mut c_void
        ) -> Status, Run;
    }
    Provider::Core(Version(3, 0)) => {
        fn clSetContextDestructorCallback(
            context: cl_context, pfn_notify: ObjectCallback, user_data: *mut c_void
        ) -> Status, Run;
        fn clCreateBufferWithProperties(
            context: cl_context, properties: *const cl_mem_properties, flags: cl_mem_flags, size: usize,
            host_ptr: *mut c_void
        ) -> Object(Memory), Run, Allocate { flags: 2 };
        fn clCreateImageWithProperties(
            context: cl_context, properties: *const cl_mem_properties, flags: cl_mem_flags,
            image_format: *const cl_image_format, image_desc: *const cl_image_desc, host_ptr: *mut c_void
        ) -> Object(Memory), Run, Allocate { flags: 2 };
    }
    Provider::Core(Version(3, 1)) => {
        fn clGetKernelSuggestedLocalWorkSize(
            command_queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint, global_work_offset: *const usize,
            global_work_size: *const usize, suggested_local_work_size: *mut usize
        ) -> Status, Run;
    }
    Provider::extension("cl_khr_command_buffer", None) => {
        fn clCreateCommandBufferKHR(
            num_queues: cl_uint, queues: *const cl_command_queue, properties: *const cl_command_buffer_properties_khr
        ) -> Object(CommandBuffer), Run;
        fn clFinalizeCommandBufferKHR(command_buffer: cl_command_buffer_khr) -> Status, Run;
        fn clRetainCommandBufferKHR(command_buffer: cl_command_buffer_khr) -> Status, Run;
        fn clReleaseCommandBufferKHR(command_buffer: cl_command_buffer_khr) -> Status, Run;
        fn clEnqueueCommandBufferKHR(
            num_queues: cl_uint, queues: *const cl_command_queue, command_buffer: cl_command_buffer_khr,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Replay;
        fn clCommandBarrierWithWaitListKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandCopyBufferKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; src_buffer: cl_mem, dst_buffer: cl_mem,
            src_offset: usize, dst_offset: usize, size: usize, num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandCopyBufferRectKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; src_buffer: cl_mem, dst_buffer: cl_mem,
            src_origin: *const usize, dst_origin: *const usize, region: *const usize, src_row_pitch: usize,
            src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize, num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandCopyBufferToImageKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; src_buffer: cl_mem, dst_image: cl_mem,
            src_offset: usize, dst_origin: *const usize, region: *const usize, num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandCopyImageKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; src_image: cl_mem, dst_image: cl_mem,
            src_origin: *const usize, dst_origin: *const usize, region: *const usize,
            num_sync_points_in_wait_list: cl_uint, sync_point_wait_list: *const cl_sync_point_khr,
            sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandCopyImageToBufferKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; src_image: cl_mem, dst_buffer: cl_mem,
            src_origin: *const usize, region: *const usize, dst_offset: usize, num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandFillBufferKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; buffer: cl_mem, pattern: *const c_void,
            pattern_size: usize, offset: usize, size: usize, num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandFillImageKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; image: cl_mem, fill_color: *const c_void,
            origin: *const usize, region: *const usize, num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandNDRangeKernelKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue,
            properties: *const cl_command_properties_khr, kernel: cl_kernel, work_dim: cl_uint,
            global_work_offset: *const usize, global_work_size: *const usize, local_work_size: *const usize,
            num_sync_points_in_wait_list: cl_uint, sync_point_wait_list: *const cl_sync_point_khr,
            sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clGetCommandBufferInfoKHR(
            command_buffer: cl_command_buffer_khr, param_name: cl_command_buffer_info_khr, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run;
    }
    Provider::extension("cl_khr_command_buffer", Some(Revision(0, 9, 4))) => {
        fn clCommandSVMMemcpyKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; dst_ptr: *mut c_void, src_ptr: *const c_void,
            size: usize, num_sync_points_in_wait_list: cl_uint, sync_point_wait_list: *const cl_sync_point_khr,
            sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
        fn clCommandSVMMemFillKHR(
            command_buffer: cl_command_buffer_khr, command_queue: cl_command_queue;
            [0, 9, 5] properties: *const cl_command_properties_khr; svm_ptr: *mut c_void, pattern: *const c_void,
            pattern_size: usize, size: usize, num_sync_points_in_wait_list: cl_uint,
            sync_point_wait_list: *const cl_sync_point_khr, sync_point: *mut cl_sync_point_khr,
            mutable_handle: *mut cl_mutable_command_khr
        ) -> Status, Run;
    }
    Provider::extension("cl_khr_create_command_queue", None) => {
        fn clCreateCommandQueueWithPropertiesKHR(
            context: cl_context, device: cl_device_id, properties: *const cl_queue_properties_khr
        ) -> Object(Queue), Run;
    }
    Provider::extension("cl_khr_il_program", None) => {
        fn clCreateProgramWithILKHR(context: cl_context, il: *const c_void, length: usize) -> Object(Program), Build;
    }
    Provider::extension("cl_khr_subgroups", None) => {
        fn clGetKernelSubGroupInfoKHR(
            in_kernel: cl_kernel, in_device: cl_device_id, param_name: cl_kernel_sub_group_info,
            input_value_size: usize, input_value: *const c_void, param_value_size: usize, param_value: *mut c_void,
            param_value_size_ret: *mut usize
        ) -> Status, Run;
    }
    Provider::extension("cl_khr_suggested_local_work_size", None) => {
        fn clGetKernelSuggestedLocalWorkSizeKHR(
            command_queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint, global_work_offset: *const usize,
            global_work_size: *const usize, suggested_local_work_size: *mut usize
        ) -> Status, Run;
    }
    Provider::extension("cl_khr_command_buffer_multi_device", None) => {
        fn clRemapCommandBufferKHR(
            command_buffer: cl_command_buffer_khr, automatic: cl_bool, num_queues: cl_uint,
            queues: *const cl_command_queue, num_handles: cl_uint, handles: *const cl_mutable_command_khr,
            handles_ret: *mut cl_mutable_command_khr
        ) -> Object(CommandBuffer), Run;
    }
    Provider::extension("cl_khr_command_buffer_mutable_dispatch", None) => {
        fn clGetMutableCommandInfoKHR(
            command: cl_mutable_command_khr, param_name: cl_mutable_command_info_khr, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run;
    }
    Provider::extension("cl_khr_command_buffer_mutable_dispatch", Some(Revision(0, 9, 2))) => {
        fn clUpdateMutableCommandsKHR(
            command_buffer: cl_command_buffer_khr, num_configs: cl_uint,
            config_types: *const cl_command_buffer_update_type_khr, configs: *const *const c_void
        ) -> Status, Run;
    }
    Provider::extension("cl_khr_semaphore", None) => {
        fn clCreateSemaphoreWithPropertiesKHR(
            context: cl_context, sema_props: *const cl_semaphore_properties_khr
        ) -> Object(Semaphore), Run;
        fn clEnqueueWaitSemaphoresKHR(
            command_queue: cl_command_queue, num_sema_objects: cl_uint, sema_objects: *const cl_semaphore_khr,
            sema_payload_list: *const cl_semaphore_payload_khr, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueSignalSemaphoresKHR(
            command_queue: cl_command_queue, num_sema_objects: cl_uint, sema_objects: *const cl_semaphore_khr,
            sema_payload_list: *const cl_semaphore_payload_khr, num_events_in_wait_list: cl_uint,
            event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clGetSemaphoreInfoKHR(
            sema_object: cl_semaphore_khr, param_name: cl_semaphore_info_khr, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clRetainSemaphoreKHR(sema_object: cl_semaphore_khr) -> Status, Run;
        fn clReleaseSemaphoreKHR(sema_object: cl_semaphore_khr) -> Status, Run;
    }
    Provider::extension("cl_khr_external_semaphore", None) => {
        fn clGetSemaphoreHandleForTypeKHR(
            sema_object: cl_semaphore_khr, device: cl_device_id, handle_type: cl_external_semaphore_handle_type_khr,
            handle_size: usize, handle_ptr: *mut c_void, handle_size_ret: *mut usize
        ) -> Status, Run;
    }
    Provider::extension("cl_ext_buffer_device_address", Some(Revision(1, 0, 2))) => {
        fn clSetKernelArgDevicePointerEXT(
            kernel: cl_kernel, arg_index: cl_uint, arg_value: cl_ulong
        ) -> Status, Run, SetArgument;
    }
    Provider::extension("cl_intel_unified_shared_memory", None) => {
        fn clHostMemAllocINTEL(
            context: cl_context, properties: *const cl_mem_properties_intel, size: usize, alignment: cl_uint
        ) -> Object(Pointer), Run;
        fn clDeviceMemAllocINTEL(
            context: cl_context, device: cl_device_id, properties: *const cl_mem_properties_intel, size: usize,
            alignment: cl_uint
        ) -> Object(Pointer), Run;
        fn clSharedMemAllocINTEL(
            context: cl_context, device: cl_device_id, properties: *const cl_mem_properties_intel, size: usize,
            alignment: cl_uint
        ) -> Object(Pointer), Run;
        fn clMemFreeINTEL(context: cl_context, ptr: *mut c_void) -> Status, Run;
        fn clMemBlockingFreeINTEL(context: cl_context, ptr: *mut c_void) -> Status, Run;
        fn clGetMemAllocInfoINTEL(
            context: cl_context, ptr: *const c_void, param_name: cl_mem_info_intel, param_value_size: usize,
            param_value: *mut c_void, param_value_size_ret: *mut usize
        ) -> Status, Run;
        fn clSetKernelArgMemPointerINTEL(
            kernel: cl_kernel, arg_index: cl_uint, arg_value: *const c_void
        ) -> Status, Run, SetArgument;
        fn clEnqueueMemFillINTEL(
            command_queue: cl_command_queue, dst_ptr: *mut c_void, pattern: *const c_void, pattern_size: usize,
            size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueMemcpyINTEL(
            command_queue: cl_command_queue, blocking: cl_bool, dst_ptr: *mut c_void, src_ptr: *const c_void,
            size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueMigrateMemINTEL(
            command_queue: cl_command_queue, ptr: *const c_void, size: usize, flags: cl_mem_migration_flags,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
        fn clEnqueueMemAdviseINTEL(
            command_queue: cl_command_queue, ptr: *const c_void, size: usize, advice: cl_mem_advice_intel,
            num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event
        ) -> Status, Run, Enqueue;
    }
}
