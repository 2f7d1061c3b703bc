//! What a device says about itself.

use super::handle::Kind;
use super::{Handle, Object};
use crate::{Result, Stop};
use bytemuck::Pod;
use opencl_sys::*;
use std::collections::BTreeSet;
use std::fmt;

/// An OpenCL or OpenCL C version: major and minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// Finds the first `major.minor` word, as in "OpenCL C 1.2 PoCL".
    pub(crate) fn within(text: &str) -> Option<Self> {
        text.split_whitespace().find_map(|word| {
            let (major, minor) = word.split_once('.')?;
            Some(Self(major.parse().ok()?, minor.parse().ok()?))
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// The device under test. For what is not here, see [`info`](Self::info).
pub struct Device {
    handle: Handle,
    /// The device's platform.
    pub platform: Handle,
    /// `CL_PLATFORM_NAME`.
    pub platform_name: String,
    /// `CL_DEVICE_NAME`.
    pub name: String,
    /// `CL_DRIVER_VERSION`.
    pub driver_version: String,
    /// `CL_DEVICE_VERSION`, whole.
    pub version_text: String,
    /// The device's OpenCL version.
    pub version: Version,
    /// Every OpenCL C version that `-cl-std` may name, ascending.
    pub languages: Vec<Version>,
    /// The extensions and the OpenCL C features.
    pub capabilities: BTreeSet<String>,
    /// `CL_DEVICE_TYPE`.
    pub kind: u64,
    /// Whether the profile is the embedded one.
    pub embedded: bool,
    /// `CL_DEVICE_COMPILER_AVAILABLE`.
    pub has_compiler: bool,
    /// The width of the device's `size_t`.
    pub address_bits: u32,
    /// The most work-items on each axis of a group.
    pub max_work_item_sizes: [usize; 3],
    /// `CL_DEVICE_MAX_WORK_GROUP_SIZE`; a kernel's own limit may be lower.
    pub max_work_group_size: usize,
}

pub(super) fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// `cl_name_version`: a packed version, then a 64-byte name.
type NameVersion = [u8; 68];

impl Device {
    pub(super) fn describe(platform: cl_platform_id, id: cl_device_id) -> Result<Self> {
        let text = |name| list(id, name).map(|bytes| text_of(&bytes).trim().to_owned());
        let version_in =
            |text: &str| Version::within(text).ok_or_else(|| Stop::fail(format!("no version in {text:?}")));
        let version_text = text(CL_DEVICE_VERSION)?;
        let version = version_in(&version_text)?;
        let mut capabilities: BTreeSet<String> =
            text(CL_DEVICE_EXTENSIONS)?.split_whitespace().map(Into::into).collect();
        let has_compiler = value::<u32>(id, CL_DEVICE_COMPILER_AVAILABLE)? != 0;
        let mut languages = Vec::new();
        if version >= Version(3, 0) {
            let features = list::<NameVersion>(id, CL_DEVICE_OPENCL_C_FEATURES)?;
            capabilities.extend(features.iter().map(|entry| text_of(&entry[4..])));
            for entry in list::<NameVersion>(id, CL_DEVICE_OPENCL_C_ALL_VERSIONS)? {
                let packed: u32 = bytemuck::pod_read_unaligned(&entry[..4]);
                languages.push(Version(packed >> 22, packed >> 12 & 0x3ff));
            }
        } else if has_compiler && version >= Version(1, 1) {
            let newest = version_in(&text(CL_DEVICE_OPENCL_C_VERSION)?)?;
            languages.extend([Version(1, 1), Version(1, 2), Version(2, 0)].iter().filter(|&&v| v <= newest));
        }
        languages.retain(|&language| language > Version(1, 0));
        languages.sort_unstable();
        let axes = list::<usize>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        let platform_name = cl3::platform::get_platform_data(platform, CL_PLATFORM_NAME)
            .map_err(|code| Stop::Refused { call: "clGetPlatformInfo".into(), code })?;
        Ok(Self {
            handle: Handle::of_session(Kind::Device, id),
            platform: Handle::of_session(Kind::Platform, platform),
            platform_name: text_of(&platform_name),
            name: text(CL_DEVICE_NAME)?,
            driver_version: text(CL_DRIVER_VERSION)?,
            version_text,
            version,
            languages,
            capabilities,
            kind: value(id, CL_DEVICE_TYPE)?,
            embedded: text(CL_DEVICE_PROFILE)? == "EMBEDDED_PROFILE",
            has_compiler,
            address_bits: value(id, CL_DEVICE_ADDRESS_BITS)?,
            max_work_item_sizes: std::array::from_fn(|axis| axes.get(axis).copied().unwrap_or(1)),
            max_work_group_size: value(id, CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
        })
    }

    /// Whether the device lists this extension or OpenCL C feature.
    pub fn has(&self, capability: &str) -> bool {
        self.capabilities.contains(capability)
    }

    /// The newest OpenCL C version.
    pub fn language(&self) -> Version {
        self.languages.last().copied().unwrap_or(Version(1, 0))
    }

    /// One value from `clGetDeviceInfo`, to size or gate a test. To test the query, use [`query!`](crate::query).
    pub fn info<T: Pod>(&self, name: cl_device_info) -> Result<T> {
        value(self.handle.raw(), name)
    }

    /// As [`info`](Self::info), for an array.
    pub fn info_list<T: Pod>(&self, name: cl_device_info) -> Result<Vec<T>> {
        list(self.handle.raw(), name)
    }
}

fn list<T: Pod>(id: cl_device_id, name: cl_device_info) -> Result<Vec<T>> {
    let bytes = cl3::device::get_device_data(id, name)
        .map_err(|code| Stop::Refused { call: format!("clGetDeviceInfo({name:#x})"), code })?;
    Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}

fn value<T: Pod>(id: cl_device_id, name: cl_device_info) -> Result<T> {
    bytemuck::try_pod_read_unaligned(&list::<u8>(id, name)?)
        .map_err(|_| Stop::fail(format!("clGetDeviceInfo({name:#x}) does not give {} bytes", size_of::<T>())))
}

impl Object for Device {
    fn handle(&self) -> &Handle {
        &self.handle
    }
}
