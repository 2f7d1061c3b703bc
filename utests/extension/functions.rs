//! The functions of extensions.

use super::{require_listed, require_revision};
use crate::support::tables::Row;
use cl_utest::{Need, Outcome, Revision, Test, create, make_utest};

#[rustfmt::skip]
const FUNCTIONS: [Row<&str>; 21] = [
    Row("cl_ext_buffer_device_address", "clSetKernelArgDevicePointerEXT"),
    Row("cl_ext_device_fission", "clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT"),
    Row("cl_ext_image_requirements_info", "clGetImageRequirementsInfoEXT"),
    Row("cl_ext_migrate_memobject", "clEnqueueMigrateMemObjectEXT"),
    Row("cl_intel_create_buffer_with_properties", "clCreateBufferWithPropertiesINTEL"),
    Row("cl_intel_unified_shared_memory", "clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL
        clMemFreeINTEL clMemBlockingFreeINTEL clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL
        clEnqueueMemFillINTEL clEnqueueMemcpyINTEL clEnqueueMigrateMemINTEL clEnqueueMemAdviseINTEL"),
    Row("cl_khr_command_buffer", "clCreateCommandBufferKHR clFinalizeCommandBufferKHR clRetainCommandBufferKHR
        clReleaseCommandBufferKHR clEnqueueCommandBufferKHR clGetCommandBufferInfoKHR clCommandBarrierWithWaitListKHR
        clCommandCopyBufferKHR clCommandCopyBufferRectKHR clCommandCopyBufferToImageKHR clCommandCopyImageKHR
        clCommandCopyImageToBufferKHR clCommandFillBufferKHR clCommandFillImageKHR clCommandNDRangeKernelKHR"),
    Row("cl_khr_command_buffer_multi_device", "clRemapCommandBufferKHR"),
    Row("cl_khr_command_buffer_mutable_dispatch", "clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR"),
    Row("cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"),
    Row("cl_khr_egl_event", "clCreateEventFromEGLSyncKHR"),
    Row("cl_khr_external_memory", "clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR"),
    Row("cl_khr_external_semaphore", "clGetSemaphoreHandleForTypeKHR"),
    Row("cl_khr_gl_event", "clCreateEventFromGLsyncKHR"),
    Row("cl_khr_gl_sharing", "clGetGLContextInfoKHR"),
    Row("cl_khr_il_program", "clCreateProgramWithILKHR"),
    Row("cl_khr_semaphore", "clCreateSemaphoreWithPropertiesKHR clEnqueueWaitSemaphoresKHR clEnqueueSignalSemaphoresKHR
        clGetSemaphoreInfoKHR clRetainSemaphoreKHR clReleaseSemaphoreKHR"),
    Row("cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"),
    Row("cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"),
    Row("cl_khr_terminate_context", "clTerminateContextKHR"),
    Row("cl_pocl_content_size", "clSetContentSizeBufferPoCL"),
];

/// The platform gives an address for each function of an extension that the device lists.
///
/// Kernel: none
/// Spec: OpenCL API, Extension Function Pointers
/// Table: FUNCTIONS
fn has_functions(t: &Test, Row(extension, functions): Row<&str>) -> Outcome {
    require_listed(t, extension)?;
    if extension == "cl_ext_buffer_device_address" {
        require_revision(t, extension, Revision(1, 0, 0))?;
    }
    functions.split_whitespace().try_for_each(|function| {
        // SAFETY: the name is passed with its NUL.
        let address = unsafe { create!(clGetExtensionFunctionAddressForPlatform(&t.device().platform, function)) }?;
        t.expect_eq(&format!("whether {function} has an address"), !address.raw().is_null(), true)
    })
}
make_utest!(has_functions, requires = [Need::OpenCl(1, 2)], harm = Query, params = FUNCTIONS);
