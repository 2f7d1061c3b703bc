//! Extensions that only add queries of the device or the platform.
//!
//! Kernel: none

use super::answers::{device_answer, expect_number, platform_answer};
use super::{require_listed, require_revision};
use crate::support::tables::Row;
use cl_utest::api::SIZE_T;
use cl_utest::sys::*;
use cl_utest::{
    Constant, Data, Named, Need, Outcome, POISON, Result, Revision, Stop, Test, Type, Want, call, constant, make_utest,
};

/// The extension, its query, and the size of the answer.
struct Query(&'static str, Constant<u32>, usize);

impl Named for Query {
    fn name(&self) -> String {
        format!("{}::{}", self.0, self.1.1)
    }
}

const UUID: &str = "cl_khr_device_uuid";
const INTEL: &str = "cl_intel_device_attribute_query";

const QUERIES: &[Query] = &[
    Query(UUID, constant!(CL_DEVICE_UUID_KHR), 16),
    Query(UUID, constant!(CL_DRIVER_UUID_KHR), 16),
    Query(UUID, constant!(CL_DEVICE_LUID_VALID_KHR), 4),
    Query(UUID, constant!(CL_DEVICE_LUID_KHR), 8),
    Query(UUID, constant!(CL_DEVICE_NODE_MASK_KHR), 4),
    Query("cl_khr_pci_bus_info", constant!(CL_DEVICE_PCI_BUS_INFO_KHR), 16),
    Query("cl_khr_kernel_clock", constant!(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR), 8),
    Query(INTEL, constant!(CL_DEVICE_IP_VERSION_INTEL), 4),
    Query(INTEL, constant!(CL_DEVICE_ID_INTEL), 4),
    Query(INTEL, constant!(CL_DEVICE_NUM_SLICES_INTEL), 4),
    Query(INTEL, constant!(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL), 4),
    Query(INTEL, constant!(CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL), 4),
    Query(INTEL, constant!(CL_DEVICE_NUM_THREADS_PER_EU_INTEL), 4),
    Query(INTEL, constant!(CL_DEVICE_FEATURE_CAPABILITIES_INTEL), 8),
];

/// Asks with `room` bytes that hold `filling`, and gives those with the bytes after them, and `param_value_size_ret`.
fn ask(t: &Test, name: Constant<u32>, room: usize, filling: u8) -> Result<(Data<u8>, Data<u8>)> {
    let (mut answer, mut size) = (Data::new(&vec![filling; room + 32]), Data::poisoned(size_of::<usize>()));
    // SAFETY: the answer has more than `room` bytes, and there is room for the size.
    unsafe { call!(clGetDeviceInfo(t.device(), name, room, &mut answer, &mut size)) }?;
    Ok((answer, size))
}

/// An answer has the size of its type, is written whole and is the same each time. Too little room is refused.
///
/// Spec: cl_khr_device_uuid
/// Spec: cl_khr_pci_bus_info
/// Spec: cl_khr_kernel_clock
/// Spec: cl_intel_device_attribute_query
/// Table: QUERIES
fn fixed_size_query(t: &Test, &Query(extension, name, size): &Query) -> Outcome {
    t.require(Need::Extension(extension))?;
    let (first, size_ret) = match ask(t, name, size, POISON) {
        Err(Stop::Refused { code: CL_INVALID_VALUE, .. })
            if extension == INTEL && t.device().kind & CL_DEVICE_TYPE_GPU == 0 =>
        {
            return Err(Stop::skip("needs a GPU, for which alone the query is defined"));
        }
        answer => answer?,
    };
    expect_number(t, "param_value_size_ret", &size_ret, SIZE_T, size as u64)?;
    let is_undefined = matches!(name.0, CL_DEVICE_LUID_KHR | CL_DEVICE_NODE_MASK_KHR) && !has_luid(t)?;
    t.given(&first);
    t.check(&ask(t, name, size, !POISON)?.0)
        .title("the second answer and the bytes after it")
        .each(|byte| if byte < size { (!is_undefined).then(|| first[byte]) } else { Some(!POISON) })?;
    t.expect_error(ask(t, name, size - 1, POISON), &[CL_INVALID_VALUE])
}
make_utest!(fixed_size_query, harm = Query, unnamed_params = QUERIES);

fn has_luid(t: &Test) -> Result<bool> {
    Ok(t.device().info::<u32>(CL_DEVICE_LUID_VALID_KHR)? == CL_TRUE)
}

/// `CL_DEVICE_LUID_VALID_KHR` is a truth value, and with a valid LUID the node mask has exactly one bit.
///
/// Spec: cl_khr_device_uuid
fn node_mask(t: &Test) -> Outcome {
    let [valid, mask] = constant!(CL_DEVICE_LUID_VALID_KHR, CL_DEVICE_NODE_MASK_KHR);
    expect_number(t, valid.1, &device_answer(t, valid)?, Type::Uint, Want::Between(0, 1))?;
    let one_bit = Want::AnyOf((0..32).map(|bit| Want::Exactly(1 << bit)).collect());
    let want = if has_luid(t)? { one_bit } else { Want::Undefined };
    expect_number(t, mask.1, &device_answer(t, mask)?, Type::Uint, want)
}
make_utest!(node_mask, family = "extension::cl_khr_device_uuid", requires = [Need::Extension(UUID)], harm = Query);

/// Checks that a text ends with its only NUL.
fn text_of(t: &Test, name: Constant<u32>, answer: &Data<u8>) -> Result<String> {
    let length = answer.iter().take_while(|&&byte| byte != 0).count();
    t.expect_eq(&format!("the size of {}", name.1), answer.size(), length + 1)?;
    Ok(answer.text())
}

/// A platform that lists `cl_khr_icd` gives the suffix of its functions as a string.
///
/// Spec: cl_khr_icd
fn suffix(t: &Test) -> Outcome {
    const ICD: &str = "cl_khr_icd";
    let extensions = platform_answer::<u8>(t, constant!(CL_PLATFORM_EXTENSIONS))?.text();
    // Some devices repeat this extension of the platform.
    if t.device().has(ICD) || !extensions.split_whitespace().any(|name| name == ICD) {
        t.require(Need::Extension(ICD))?;
    }
    let name = constant!(CL_PLATFORM_ICD_SUFFIX_KHR);
    text_of(t, name, &platform_answer(t, name)?).map(drop)
}
make_utest!(suffix, family = "extension::cl_khr_icd", harm = Query);

/// `CL_DEVICE_SPIR_VERSIONS` lists at least one version, with spaces between them.
///
/// Spec: cl_khr_spir
fn versions(t: &Test) -> Outcome {
    let name = constant!(CL_DEVICE_SPIR_VERSIONS);
    let text = text_of(t, name, &device_answer(t, name)?)?;
    let is_version = |word: &str| word.split('.').all(|number| number.parse::<u32>().is_ok());
    let is_list = !text.trim().is_empty() && text.split_whitespace().all(is_version);
    t.expect(is_list, || format!("CL_DEVICE_SPIR_VERSIONS is {text:?}"))
}
make_utest!(versions, family = "extension::cl_khr_spir", requires = [Need::Extension("cl_khr_spir")], harm = Query);

const EXTERNAL_MEMORY: &str = "cl_khr_external_memory";
const IMPORT_TYPES: Constant<u32> = constant!(CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR);

/// Checks that the device's answer to `name` has each of `some`.
pub fn expect_among(t: &Test, what: &str, some: &[u32], name: Constant<u32>) -> Outcome {
    let all = device_answer::<u32>(t, name)?;
    let missing: Vec<u32> = some.iter().copied().filter(|value| !all.contains(value)).collect();
    t.expect_eq(&format!("{what} that {} lacks", name.1), missing, Vec::new())
}

/// The device can import each type of memory handle that its platform can, and each for which it assumes linear images.
///
/// Spec: cl_khr_external_memory
fn handle_types(t: &Test, subset: &str) -> Outcome {
    let some = if subset == "platform" {
        platform_answer(t, constant!(CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR))?
    } else {
        require_revision(t, EXTERNAL_MEMORY, Revision(0, 9, 3))?;
        device_answer(t, constant!(CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR))?
    };
    expect_among(t, "the handle types", &some, IMPORT_TYPES)
}
make_utest!(
    handle_types,
    family = "extension::cl_khr_external_memory",
    requires = [Need::Extension(EXTERNAL_MEMORY)],
    harm = Query,
    params = ["platform", "linear_images"]
);

/// A device that lists the extension of a type of memory handle can import that type.
///
/// Spec: cl_khr_external_memory_opaque_fd
/// Spec: cl_khr_external_memory_dma_buf
fn is_importable(t: &Test, Row(extension, handle_type): Row<u32>) -> Outcome {
    require_listed(t, extension)?;
    expect_among(t, "the extension's handle types", &[handle_type], IMPORT_TYPES)
}
make_utest!(
    is_importable,
    family = "extension::cl_khr_external_memory",
    requires = [Need::Extension(EXTERNAL_MEMORY)],
    harm = Query,
    params = [
        Row("cl_khr_external_memory_opaque_fd", CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR),
        Row("cl_khr_external_memory_dma_buf", CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR),
    ]
);
