//! The kinds of memory, and the calls that allocate them.

use cl_utest::sys::*;
use cl_utest::{Device, Handle, Named, Need, Outcome, Result, Stop, Test, Type, create};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Host,
    Device,
    Shared,
    /// A shared allocation that is associated with no device.
    SharedWithoutDevice,
    /// Memory of the host's own allocator.
    System,
}

/// One kind for each function that allocates.
pub const KINDS: [Kind; 3] = [Kind::Host, Kind::Device, Kind::Shared];
pub const ALLOCATED_KINDS: [Kind; 4] = [Kind::Host, Kind::Device, Kind::Shared, Kind::SharedWithoutDevice];

impl Named for Kind {
    fn name(&self) -> String {
        match self {
            Self::Host => "host",
            Self::Device => "device",
            Self::Shared => "shared",
            Self::SharedWithoutDevice => "shared_without_device",
            Self::System => "system",
        }
        .into()
    }
}

impl Kind {
    /// Skips the case unless the device has `capability` for this kind.
    pub fn require(self, t: &Test, capability: u64) -> Outcome {
        let of = |name| t.device().info::<u64>(name);
        let capabilities = match self {
            Self::Host => of(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL)?,
            Self::Device => of(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL)? | CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL,
            Self::Shared => {
                of(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)?
                    | of(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)?
            }
            Self::SharedWithoutDevice => of(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)?,
            Self::System => of(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL)?,
        };
        let access = if capability == CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL { "access" } else { "atomic access" };
        let lacking = || Stop::skip(format!("needs {access} to {} allocations", self.name()));
        if capabilities & capability != 0 { Ok(()) } else { Err(lacking()) }
    }
}

/// The size of the device's largest data type.
pub fn largest_type(t: &Test) -> usize {
    if [Type::Long, Type::Double].into_iter().any(|wide| t.device().supports(Need::Type(wide))) { 128 } else { 64 }
}

/// The arguments of an allocation.
pub struct Request<'a> {
    pub kind: Kind,
    pub context: Option<&'a Handle>,
    pub device: Option<&'a Device>,
    /// Without the 0 at its end.
    pub properties: Option<Vec<u64>>,
    pub size: usize,
    pub alignment: u32,
}

impl<'a> Request<'a> {
    /// Skips the case if the device has no access to this kind.
    pub fn new(t: &Test<'a>, kind: Kind, size: usize) -> Result<Self> {
        kind.require(t, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL)?;
        let device = matches!(kind, Kind::Device | Kind::Shared).then(|| t.device());
        Ok(Self { kind, context: Some(t.context()), device, properties: None, size, alignment: 0 })
    }

    pub fn set_flags(&mut self, flags: u64) {
        self.properties = Some(vec![CL_MEM_ALLOC_FLAGS_INTEL, flags]);
    }

    pub fn allocate(&self) -> Result<Handle> {
        let &Self { context, device, size, alignment, .. } = self;
        let list = self.properties.as_ref().map_or(Vec::new(), |list| [&list[..], &[0]].concat());
        // SAFETY: the list is NULL or ends in 0, and its values are numbers.
        unsafe {
            match self.kind {
                Kind::Host => create!(clHostMemAllocINTEL(context, &list[..], size, alignment)),
                Kind::Device => create!(clDeviceMemAllocINTEL(context, device, &list[..], size, alignment)),
                Kind::Shared | Kind::SharedWithoutDevice => {
                    create!(clSharedMemAllocINTEL(context, device, &list[..], size, alignment))
                }
                Kind::System => unreachable!("the driver does not allocate system memory"),
            }
        }
    }
}
