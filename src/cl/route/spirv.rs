//! Turns OpenCL C into a SPIR-V module for one device, with Clang, the SPIR-V translator and the validator.

use super::give_up;
use crate::cl::Device;
use crate::model::{Need, Result, Setup, Version};
use crate::text::shortened;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The newest that the tools know. Their OpenCL C 3.0 serves for 3.1, given the device's macros.
const NEWEST_LANGUAGE: Version = Version(3, 0);

/// The SPIR-V extensions that come with an OpenCL extension.
const SPIRV_EXTENSIONS: [(&str, &str); 9] = [
    ("cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"),
    ("cl_ext_float_atomics", "SPV_EXT_shader_atomic_float16_add"),
    ("cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"),
    ("cl_intel_spirv_subgroups", "SPV_INTEL_subgroups"),
    ("cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"),
    ("cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"),
    ("cl_khr_kernel_clock", "SPV_KHR_shader_clock"),
    ("cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"),
    ("cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions"),
];

/// A tool's failure is not the driver's, so it skips the case, with the tool's words.
pub fn translate(setup: &Setup, device: &Device, text: &str, options: &str) -> Result<Vec<u8>> {
    let offered = device.spirv_versions();
    let version = setup.spirv.version.or(offered.last().copied()).filter(|version| offered.contains(version));
    let version =
        version.ok_or_else(|| give_up(format!("needs SPIR-V {}", setup.spirv.version.unwrap_or(Version(1, 0)))))?;
    let cannot = |error: io::Error| give_up(format!("the SPIR-V tools have no room for their files: {error}"));
    let folder = crate::cl::private_folder().map_err(cannot)?;
    let [source, bitcode, module] = ["program.cl", "program.bc", "program.spv"].map(|name| folder.path().join(name));
    std::fs::write(&source, text).map_err(cannot)?;

    let (tools, log) = (&setup.spirv_tools, folder.path().join("log"));
    let deadline = Instant::now() + tools.time_limit;
    let steps = [
        ("Clang", &tools.clang, clang_arguments(device, text, options, setup.spirv.optimised), &source, Some(&bitcode)),
        ("the SPIR-V translator", &tools.translator, translator_arguments(device, version), &bitcode, Some(&module)),
        ("the validator of the translator's module", &tools.validator, Vec::new(), &module, None),
    ];
    for (tool, words, arguments, input, output) in steps {
        let mut command = Command::new(words.first().map_or("", String::as_str));
        command.args(words.iter().skip(1)).args(arguments).arg(input);
        command.args(output.into_iter().flat_map(|output| ["-o".as_ref(), output.as_os_str()]));
        run(&mut command, &log, deadline).map_err(|words| {
            give_up(format!("{tool} failed, which is not the driver's fault\n{}", shortened(words.to_string()).trim()))
        })?;
    }
    std::fs::read(&module).map_err(cannot)
}

/// The options for the driver. A module does not say that it came from OpenCL C 1.x, whose work-groups are uniform.
pub fn build_options(device: &Device, options: &str) -> String {
    let is_1x = options.split_whitespace().filter_map(language_in).all(|language| language < Version(2, 0));
    let is_needed = is_1x && device.supports(Need::NonUniformGroups);
    format!("{options}{}", if is_needed { " -cl-uniform-work-group-size" } else { "" })
}

fn language_in(option: &str) -> Option<Version> {
    Version::within(option.strip_prefix("-cl-std=CL")?)
}

fn clang_arguments(device: &Device, text: &str, options: &str, is_optimised: bool) -> Vec<String> {
    let target = if device.address_bits == 32 { "--target=spir" } else { "--target=spir64" };
    let mut arguments: Vec<String> = ["-c", "-emit-llvm", "-w", "-cl-std=CL1.2", target].map(Into::into).into();
    arguments.push(if is_optimised { "-O2" } else { "-O0" }.into());
    // Left to itself, Clang would mark each function as not to be optimised by the driver either.
    arguments.extend(["-Xclang", "-disable-O0-optnone"].map(Into::into));
    // For this target Clang's header claims every extension, so the device's own take their place.
    let enabled: String = device.capabilities.iter().map(|name| format!(",+{name}")).collect();
    arguments.extend(["-U__SPIR__".into(), "-Xclang".into(), format!("-cl-ext=-all{enabled}")]);
    arguments.extend(device.capabilities.iter().map(|name| format!("-D{name}=1")));
    arguments.push(format!("-D__OPENCL_VERSION__={}{}0", device.version.0, device.version.1));
    // Only the whole header, which is slow, declares Intel's functions.
    if text.contains("intel_sub_group") {
        arguments.extend(["-cl-no-stdinc", "-include", "opencl-c.h"].map(Into::into));
    }
    let own = shlex::split(options).unwrap_or_else(|| vec![options.to_owned()]);
    arguments.extend(own.into_iter().map(|option| match language_in(&option) {
        Some(language) => format!("-cl-std=CL{}", language.min(NEWEST_LANGUAGE)),
        None => option,
    }));
    arguments
}

fn translator_arguments(device: &Device, version: Version) -> Vec<String> {
    let allowed = SPIRV_EXTENSIONS.iter().filter(|(extension, _)| device.has(extension));
    let allowed: String = allowed.map(|(_, extension)| format!(",+{extension}")).collect();
    vec![format!("--spirv-max-version={version}"), format!("--spirv-ext=-all{allowed}")]
}

/// The error of a tool that fails is what it has written to `log`.
fn run(command: &mut Command, log: &Path, deadline: Instant) -> io::Result<()> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(log)?).spawn()?;
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(_) => return Err(io::Error::other(String::from_utf8_lossy(&std::fs::read(log)?))),
            None if Instant::now() < deadline => std::thread::sleep(Duration::from_micros(500)),
            None => return child.kill().and_then(|()| child.wait()).and(Err(io::ErrorKind::TimedOut.into())),
        }
    }
}
