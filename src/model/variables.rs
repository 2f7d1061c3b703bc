//! The environment variables that matter to a result. No other is ever recorded, since an environment holds secrets.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Changes what a driver does. Runs that differ in one are different runs.
    Configures,
    /// Says where a driver or a device is. What is found there is recorded, and compared, by its content.
    Locates,
    /// Brings in a tool. It is recorded and shown, but never set for anyone.
    Instruments,
}

/// A name that ends in `_` stands for all that begin with it. The first match counts.
const ROLES: [(Role, &[&str]); 3] = [
    (Role::Instruments, &["LD_PRELOAD", "CL_UTEST_BUG", "CL_UTEST_DEVICE", "CL_UTEST_FAULT"]),
    (
        Role::Locates,
        &[
            "OCL_ICD_",
            "OPENCL_DYLIB_PATH",
            "OPENCL_VENDOR_PATH",
            "OPENCL_LAYER_PATH",
            "LD_LIBRARY_PATH",
            "VK_DRIVER_FILES",
            "VK_ICD_FILENAMES",
            "CUDA_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "GPU_DEVICE_ORDINAL",
            "ZE_AFFINITY_MASK",
        ],
    ),
    (
        Role::Configures,
        &[
            // The suite's kernels, and layers with their settings.
            "OCL_KERNEL_PATH",
            "OPENCL_",
            "POCL_",
            // Mesa.
            "RUSTICL_",
            "MESA_DEBUG",
            "MESA_LOADER_",
            "MESA_SPIRV_",
            "MESA_VK_",
            "GALLIUM_",
            "GALLIVM_",
            "LP_",
            "ZINK_",
            "NIR_DEBUG",
            "CLC_DEBUG",
            "ACO_DEBUG",
            "AMD_DEBUG",
            "INTEL_DEBUG",
            // Intel's CPU runtime and NEO.
            "CL_CONFIG_",
            "IGC_",
            "NEO_",
            "NEOReadDebugKeys",
            "OverrideDefaultFP64Settings",
            // AMD.
            "AMD_OCL_",
            "AMD_COMGR_",
            "HSA_",
            "ROC_",
            "GPU_MAX_",
            "GPU_FORCE_",
            // NVIDIA.
            "CUDA_DEVICE_",
            "CUDA_FORCE_",
            "CUDA_LAUNCH_",
            "CUDA_MODULE_",
            "OCLGRIND_",
            "CLVK_",
        ],
    ),
];

/// A project's CI names its own variables after the project, as in `POCL_CI_TOKEN`.
const SECRET_WORDS: [&str; 9] = ["_CI_", "TOKEN", "SECRET", "_PASS_", "PASSW", "KEY_", "CREDENTIAL", "AUTH", "JWT"];

/// An incrementally rebuilt driver would otherwise be served the kernels of its last build.
pub const CACHES_OFF: [(&str, &str); 6] = [
    ("POCL_KERNEL_CACHE", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("AMD_COMGR_CACHE", "0"),
    // Unset, it would leave the folder that clvk.conf names.
    (CLVK_CACHE_FOLDER, ""),
];
/// What the tests of the cache set instead. The folder of clvk's cache is also its switch.
pub const CACHES_ON: [(&str, &str); 5] = [
    ("POCL_KERNEL_CACHE", "1"),
    ("MESA_SHADER_CACHE_DISABLE", "false"),
    ("NEO_CACHE_PERSISTENT", "1"),
    ("CUDA_CACHE_DISABLE", "0"),
    ("AMD_COMGR_CACHE", "1"),
];
pub const CLVK_CACHE_FOLDER: &str = "CLVK_CACHE_DIR";
pub const CACHE_FOLDERS: [&str; 5] =
    ["POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR", "CUDA_CACHE_PATH", "AMD_COMGR_CACHE_DIR"];

/// None for a variable that is not to be recorded.
pub fn role(name: &str) -> Option<Role> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_overridden = CACHE_FOLDERS.contains(&name) || CACHES_OFF.iter().any(|&(cache, _)| cache == name);
    let words = format!("{}_", name.to_ascii_uppercase());
    if !is_plain || is_overridden || SECRET_WORDS.iter().any(|word| words.contains(word)) {
        return None;
    }
    let names_it = |known: &&str| if known.ends_with('_') { name.starts_with(known) } else { name == *known };
    ROLES.iter().find(|(_, names)| names.iter().any(names_it)).map(|&(role, _)| role)
}

pub fn with_role(variables: &BTreeMap<String, String>, wanted: Role) -> BTreeMap<&str, &str> {
    let chosen = variables.iter().filter(|(name, _)| role(name) == Some(wanted));
    chosen.map(|(name, value)| (name.as_str(), value.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_variables_of_drivers_have_a_role() {
        assert_eq!(role("POCL_WORK_GROUP_METHOD"), Some(Role::Configures));
        assert_eq!(role("OPENCL_DYLIB_PATH"), Some(Role::Locates));
        for name in [
            "HOME",
            "MESA_JOB",
            "POCL_CI_JOB",
            "POCL_token",
            "POCL_S3_PASS",
            "POCL_CACHE_DIR",
            "AMD_DEBUGGER",
            "POCL_$(id)",
        ] {
            assert_eq!(role(name), None, "{name}");
        }
    }
}
