//! The route on which a case's device is a part of the device under test.

use crate::cl::{Device, trace};
use crate::model::trace::{Action, HostAction};
use crate::model::{Need, Result, Stop};
use opencl_sys::{CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_PROPERTIES};

/// The last of the sub-devices with half of the compute units, which does not start at the first unit.
/// Reproducers choose the same.
pub fn of(device: &Device) -> Result<Device> {
    let half = device.info::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? / 2;
    let partitions = || device.info_list::<isize>(CL_DEVICE_PARTITION_PROPERTIES);
    if half == 0 || !device.supports(Need::OpenCl(1, 2)) || !partitions()?.contains(&CL_DEVICE_PARTITION_EQUALLY) {
        return Err(Stop::skip("needs a device that can be partitioned equally"));
    }
    let last = device.sub_devices(&[CL_DEVICE_PARTITION_EQUALLY, half as isize])?.pop();
    last.map(Device::into_session).ok_or_else(|| Stop::fail("clCreateSubDevices gave no device"))
}

/// To begin each case.
pub fn enter() {
    super::mark_taken();
    trace::record(|| Action::Host(HostAction::UseSubDevice));
}
