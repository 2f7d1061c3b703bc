//! What a device says about itself.

use super::{Handle, Object};
use crate::model::{ObjectKind, Result, Revision, Stop, Version};
use bytemuck::Pod;
use opencl_sys::*;
use opencl3::platform::Platform;
use std::collections::{BTreeMap, BTreeSet};

/// A device, such as the one under test. For what is not here, see [`info`](Self::info).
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
    revisions: BTreeMap<String, Revision>,
}

pub(super) fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// `cl_name_version`: a packed version, then a 64-byte name.
type NameVersion = [u8; 68];

fn name_and_version(entry: &NameVersion) -> (String, Revision) {
    (text_of(&entry[4..]), Revision::unpacked(bytemuck::pod_read_unaligned(&entry[..4])))
}

impl Device {
    pub(super) fn describe(platform: cl_platform_id, handle: Handle) -> Result<Self> {
        let id = handle.raw();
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
            capabilities.extend(features.iter().map(|entry| name_and_version(entry).0));
            for entry in list::<NameVersion>(id, CL_DEVICE_OPENCL_C_ALL_VERSIONS)? {
                let (_, Revision(major, minor, _)) = name_and_version(&entry);
                languages.push(Version(major, minor));
            }
        } else if has_compiler && version >= Version(1, 1) {
            let newest = version_in(&text(CL_DEVICE_OPENCL_C_VERSION)?)?;
            languages.extend([Version(1, 1), Version(1, 2), Version(2, 0)].iter().filter(|&&v| v <= newest));
        }
        languages.retain(|&language| language > Version(1, 0));
        languages.sort_unstable();
        let axes = list::<usize>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        let platform_name = Platform::new(platform)
            .get_data(CL_PLATFORM_NAME)
            .map_err(|error| Stop::Refused { call: "clGetPlatformInfo".into(), code: error.0 })?;
        let mut revisions = BTreeMap::new();
        if version >= Version(3, 0) || capabilities.contains("cl_khr_extended_versioning") {
            // Few cases need these, so a driver that refuses can still be tested.
            let listed = list(id, CL_DEVICE_EXTENSIONS_WITH_VERSION).unwrap_or_default();
            revisions.extend(listed.iter().map(name_and_version));
        }
        Ok(Self {
            handle,
            platform: Handle::of_session(ObjectKind::Platform, platform),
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
            revisions,
        })
    }

    pub(super) fn into_session(self) -> Self {
        Self { handle: self.handle.into_session(), ..self }
    }

    /// The versions of SPIR-V that the device takes, ascending.
    pub fn spirv_versions(&self) -> Vec<Version> {
        // An older driver may do worse than refuse the query.
        let can_tell = self.version >= Version(2, 1) || self.has("cl_khr_il_program");
        let listed = can_tell.then(|| self.info_list(CL_DEVICE_IL_VERSION).ok()).flatten().unwrap_or_default();
        let listed = text_of(&listed);
        let versions = listed.split_whitespace().filter_map(|name| Version::within(name.strip_prefix("SPIR-V_")?));
        BTreeSet::from_iter(versions).into_iter().collect()
    }

    /// Whether the device lists this extension or OpenCL C feature.
    pub fn has(&self, capability: &str) -> bool {
        self.capabilities.contains(capability)
    }

    /// The revision of an extension, if the device lists it with one.
    pub fn revision(&self, extension: &str) -> Option<Revision> {
        self.revisions.get(extension).copied()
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
    let bytes = opencl3::device::Device::new(id)
        .get_data(name)
        .map_err(|error| Stop::Refused { call: format!("clGetDeviceInfo({name:#x})"), code: error.0 })?;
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
