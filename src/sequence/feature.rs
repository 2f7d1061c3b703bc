//! What sequences can contain, and how much of it a device offers.

use crate::cl::route::command_buffer;
use crate::{Device, Need};
use clap::ValueEnum;
use opencl_sys::*;
use serde::{Deserialize, Serialize};

/// Something that can be left out of sequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
pub enum Feature {
    SubBuffers,
    HostPointers,
    AccessFlags,
    Copies,
    Fills,
    Rectangles,
    Maps,
    Migrations,
    Images,
    ImageBuffers,
    Svm,
    Launches,
    Clones,
    Programs,
    ProgramVariables,
    Queues,
    OutOfOrder,
    Markers,
    UserEvents,
    FailedEvents,
    Callbacks,
    Queries,
    Releases,
    CommandBuffers,
    Contexts,
    SubDevices,
    Threads,
    InvalidCalls,
}

impl Feature {
    /// As `--without` takes it.
    pub fn word(self) -> String {
        self.to_possible_value().expect("no feature is hidden").get_name().to_owned()
    }

    /// How many sequences in a thousand draw it. What needs a build or a context is rare, since it is slow.
    pub(super) fn share(self) -> usize {
        match self {
            Self::Programs => 8,
            Self::Contexts => 30,
            Self::Threads => 50,
            Self::InvalidCalls | Self::CommandBuffers | Self::Svm => 150,
            Self::Images | Self::ImageBuffers | Self::SubDevices | Self::FailedEvents => 250,
            Self::AccessFlags | Self::Migrations | Self::Callbacks | Self::Rectangles | Self::Clones => 300,
            _ => 450,
        }
    }
}

/// All that the generator needs to know about a device.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DeviceCaps {
    pub lacks: Vec<Feature>,
    pub has_fine_grained_svm: bool,
    /// Of a sub-buffer's origin, in bytes.
    pub alignment: usize,
}

impl DeviceCaps {
    pub fn of(device: &Device) -> Self {
        let bits = |name| device.info::<u64>(name).unwrap_or(0);
        let svm = if device.supports(Need::OpenCl(2, 0)) { bits(CL_DEVICE_SVM_CAPABILITIES) } else { 0 };
        let can_be_halved = device.supports(Need::OpenCl(1, 2))
            && device.info::<u32>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES).is_ok_and(|most| most >= 2)
            && device
                .info_list(CL_DEVICE_PARTITION_PROPERTIES)
                .is_ok_and(|it| it.contains(&CL_DEVICE_PARTITION_EQUALLY));
        let offers = [
            (Feature::Images, device.supports(Need::Images) && device.supports(Need::Images3d)),
            (Feature::Svm, svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER != 0),
            (Feature::Launches, device.has_compiler),
            (Feature::Programs, device.has_compiler),
            (Feature::Clones, device.supports(Need::OpenCl(2, 1))),
            (Feature::ProgramVariables, device.supports(Need::Feature("__opencl_c_program_scope_global_variables"))),
            (Feature::OutOfOrder, bits(CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0),
            (Feature::CommandBuffers, command_buffer::is_offered(device)),
            (Feature::SubDevices, can_be_halved),
        ];
        Self {
            lacks: offers.into_iter().filter(|&(_, is_offered)| !is_offered).map(|(feature, _)| feature).collect(),
            has_fine_grained_svm: svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER != 0,
            alignment: device.info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN).map_or(128, |bits| bits as usize / 8).max(1),
        }
    }
}
