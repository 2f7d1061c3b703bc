//! The devices that a case can use beside the one under test.

use super::{Data, Device, Handle, call};
use crate::model::{ObjectKind, Outcome, Result};
use opencl_sys::CL_DEVICE_TYPE_ALL;

impl Device {
    /// Every device of this one's platform, itself among them.
    pub fn platform_devices(&self) -> Result<Vec<Self>> {
        // SAFETY: `listed` passes a list that is as long as it says, and room for one count.
        self.listed(ObjectKind::Device, |room, list, count| unsafe {
            call!(clGetDeviceIDs(&self.platform, CL_DEVICE_TYPE_ALL, room, list, count))
        })
    }

    /// Partitions the device, as by `&[CL_DEVICE_PARTITION_EQUALLY, 1]`. Each sub-device is released when dropped.
    pub fn sub_devices(&self, properties: &[isize]) -> Result<Vec<Self>> {
        // One 0 ends a list of counts, or stands in for a missing value, and one ends the properties.
        let properties = [properties, &[0, 0]].concat();
        // SAFETY: as in `platform_devices`, and the properties are terminated.
        self.listed(ObjectKind::SubDevice, |room, list, count| unsafe {
            call!(clCreateSubDevices(self, properties.as_slice(), room, list, count))
        })
    }

    /// Takes over the first `count` entries of a list that a test's own `clCreateSubDevices` has written.
    pub fn adopt_sub_devices(&self, list: &Data<usize>, count: usize) -> Result<Vec<Self>> {
        self.adopt(ObjectKind::SubDevice, list, count)
    }

    /// Asks for the number of devices, and then for the devices.
    fn listed(
        &self,
        kind: ObjectKind,
        ask: impl Fn(u32, Option<&mut Data<usize>>, Option<&mut Data<u32>>) -> Outcome,
    ) -> Result<Vec<Self>> {
        let mut count = Data::new(&[0]);
        ask(0, None, Some(&mut count))?;
        let mut list = Data::new(&vec![0; count[0] as usize]);
        ask(count[0], Some(&mut list), None)?;
        self.adopt(kind, &list, list.peek().len())
    }

    fn adopt(&self, kind: ObjectKind, list: &Data<usize>, count: usize) -> Result<Vec<Self>> {
        // All get their owners first, so that an error in describing one leaks none.
        let handles: Vec<Handle> = (0..count).map(|index| Handle::from_list(kind, list, index)).collect();
        handles.into_iter().map(|handle| Self::describe(self.platform.raw(), handle)).collect()
    }
}
