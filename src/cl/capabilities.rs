//! Lists all that a device claims and a case may need, so that a later run can tell what has been lost.

use super::{Device, Handle};
use crate::model::{Capabilities, Need, Version};
use opencl_sys::*;
use std::collections::BTreeSet;

macro_rules! named {
    ($($constant:ident),* $(,)?) => { &[$((stringify!($constant), $constant)),*] };
}

type Named<T> = &'static [(&'static str, T)];

const VERSIONS: [Version; 7] =
    [Version(1, 1), Version(1, 2), Version(2, 0), Version(2, 1), Version(2, 2), Version(3, 0), Version(3, 1)];

/// Queries whose answer is true or not zero, by the version that brought them.
const FLAGS: [(Version, Named<cl_device_info>); 4] = [
    (Version(1, 0), named![CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_IMAGE_SUPPORT]),
    (Version(1, 2), named![CL_DEVICE_LINKER_AVAILABLE]),
    (Version(2, 1), named![CL_DEVICE_MAX_NUM_SUB_GROUPS]),
    (Version(3, 0), named![CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, CL_DEVICE_PIPE_SUPPORT]),
];

const ATOMIC_BITS: Named<u64> = named![
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
    CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM,
    CL_DEVICE_ATOMIC_SCOPE_DEVICE,
    CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
];

/// Queries whose answer is a set of bits, each with what tells its bits from another query's.
const BITS: [(Version, cl_device_info, &str, Named<u64>); 5] = [
    (
        Version(1, 0),
        CL_DEVICE_SINGLE_FP_CONFIG,
        "float:",
        named![CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT],
    ),
    (Version(1, 0), CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, "", named![CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE]),
    (
        Version(2, 0),
        CL_DEVICE_SVM_CAPABILITIES,
        "",
        named![
            CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
            CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
            CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
            CL_DEVICE_SVM_ATOMICS,
        ],
    ),
    (Version(3, 0), CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "", ATOMIC_BITS),
    (Version(3, 0), CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, "fence:", ATOMIC_BITS),
];

const IMAGE_TYPES: [(Version, &str, cl_mem_object_type); 6] = [
    (Version(1, 0), "image2d", CL_MEM_OBJECT_IMAGE2D),
    (Version(1, 0), "image3d", CL_MEM_OBJECT_IMAGE3D),
    (Version(1, 2), "image1d", CL_MEM_OBJECT_IMAGE1D),
    (Version(1, 2), "image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER),
    (Version(1, 2), "image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY),
    (Version(1, 2), "image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY),
];
const IMAGE_ACCESS: [(Version, &str, cl_mem_flags); 3] = [
    (Version(1, 0), "read", CL_MEM_READ_ONLY),
    (Version(1, 0), "write", CL_MEM_WRITE_ONLY),
    (Version(2, 0), "read_write", CL_MEM_KERNEL_READ_AND_WRITE),
];

/// Amounts that follow the machine, such as its memory and its cores, are left out.
pub fn of(device: &Device, context: &Handle) -> Capabilities {
    let mut present: Vec<String> = device.capabilities.iter().cloned().collect();
    present.extend(VERSIONS.iter().filter(|&&version| version <= device.version).map(|it| format!("OpenCL_{it}")));
    present.extend(device.languages.iter().map(|version| format!("OpenCL_C_{version}")));
    present.extend((!device.embedded).then(|| "FULL_PROFILE".to_owned()));
    for (_, flags) in FLAGS.into_iter().filter(|&(since, _)| since <= device.version) {
        let claimed = flags.iter().filter(|&&(_, query)| device.info::<u32>(query).is_ok_and(|answer| answer != 0));
        present.extend(claimed.map(|&(name, _)| name.to_owned()));
    }
    for (_, query, prefix, bits) in BITS.into_iter().filter(|&(since, ..)| since <= device.version) {
        let answer = device.info::<u64>(query).unwrap_or(0);
        present.extend(bits.iter().filter(|&(_, bit)| answer & bit != 0).map(|(name, _)| format!("{prefix}{name}")));
    }

    let mut amounts: Vec<(String, usize)> = present.into_iter().map(|name| (name, 1)).collect();
    if device.has("cl_intel_required_subgroup_size") {
        amounts.extend(sub_group_sizes(&device.info_list(CL_DEVICE_SUB_GROUP_SIZES_INTEL).unwrap_or_default()));
    }
    amounts.push(("work_group_size".into(), device.max_work_group_size));
    let axes = ["x", "y", "z"].map(|axis| format!("work_group_size_{axis}"));
    amounts.extend(axes.into_iter().zip(device.max_work_item_sizes));
    if device.supports(Need::Images) {
        amounts.extend(image_format_counts(device, context));
    }
    Capabilities(amounts.into_iter().filter(|&(_, amount)| amount > 0).map(|(name, it)| (name, it as u64)).collect())
}

/// A device may list thousands of sizes, so those that are no power of two are only counted.
fn sub_group_sizes(listed: &[usize]) -> Vec<(String, usize)> {
    let (powers, others): (BTreeSet<usize>, _) =
        listed.iter().filter(|&&size| size > 0).partition(|size| size.is_power_of_two());
    let named = powers.iter().map(|size| (format!("sub_group_size_{size}"), 1));
    named.chain([("other_sub_group_sizes".into(), others.len())]).collect()
}

fn image_format_counts(device: &Device, context: &Handle) -> Vec<(String, usize)> {
    let mut counts = Vec::new();
    for (_, image, image_type) in IMAGE_TYPES.into_iter().filter(|&(since, ..)| since <= device.version) {
        for (_, access, flags) in IMAGE_ACCESS.into_iter().filter(|&(since, ..)| since <= device.version) {
            let formats = opencl3::memory::get_supported_image_formats(context.raw(), flags, image_type);
            counts.push((format!("{image}_{access}_formats"), formats.map_or(0, |formats| formats.len())));
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_list_of_sub_group_sizes_makes_few_capabilities() {
        let amounts = super::sub_group_sizes(&Vec::from_iter(0..=1000));
        assert_eq!(amounts[9..], [("sub_group_size_512".into(), 1), ("other_sub_group_sizes".into(), 990)]);
    }
}
