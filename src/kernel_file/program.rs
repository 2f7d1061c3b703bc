//! Checks a file's requirements against the device, and builds its program.

use super::library::Location;
use super::{Code, FEATURE_PREFIX, KernelFile, Requirements};
use crate::api::{Binary, Info, build_program, program_with_binary, program_with_il};
use crate::{Data, Device, Need, Outcome, Program, Result, Source, Stop, Test, Type, Version, constant, untraced};
use opencl_sys::{CL_DEVICE_OPENCL_C_VERSION, CL_PLATFORM_EXTENSIONS};
use std::path::PathBuf;
use std::rc::Rc;

const LANGUAGE_OPTION: &str = "-cl-std=";

/// Where a file came from.
pub struct Origin {
    pub location: Location,
    /// Absent for an embedded file.
    pub folder: Option<PathBuf>,
}

pub fn build(t: &Test, file: &KernelFile, origin: &Origin) -> Result<Rc<Program>> {
    require(t, &file.requirements)?;
    let language = language(t.device(), file)?;
    let (neighbour, text) = match &file.code {
        Code::Binary(bytes) => return from_binary(t, bytes, &file.build_options).map(Rc::new),
        Code::Spirv { version, module } => return from_spirv(t, *version, module, &file.build_options).map(Rc::new),
        Code::Source { file, text } => (file, text),
    };
    let label = neighbour.as_ref().map_or(origin.location.clone(), |name| origin.location.beside(name));
    let mut source = Source::text(&label.to_string(), Rc::clone(text), "").option(&file.build_options);
    if let Some(language) = language {
        source = source.language(language);
    }
    // Drivers do not agree on how to quote an option.
    let needs_no_quotes = |folder: &&str| !folder.contains(|c: char| c.is_whitespace() || "\"'\\".contains(c));
    let folder = origin.folder.as_ref().and_then(|folder| folder.to_str()).filter(needs_no_quotes);
    if let Some(folder) = folder.filter(|_| text.contains("#include")) {
        source = source.option(format!("-I {folder}"));
    }
    t.program(source.renaming(file.renaming.clone()))
}

fn needs(what: impl std::fmt::Display) -> Stop {
    Stop::skip(format!("needs {what}"))
}

fn require(t: &Test, requirements: &Requirements) -> Outcome {
    let device = t.device();
    let names = [
        ("platform", &requirements.platform_name, &device.platform_name),
        ("device", &requirements.device_name, &device.name),
    ];
    for (kind, pattern, name) in names {
        if let Some(pattern) = pattern.as_ref().filter(|pattern| !pattern.is_match(name.as_bytes())) {
            return Err(needs(format!("a {kind} whose name matches {pattern}")));
        }
    }
    if let Some(missing) = requirements.extensions.iter().find(|name| !device.has(name)) {
        return Err(needs(missing));
    }
    if let Some(missing) = requirements.features.iter().find(|name| !has_feature(device, name)) {
        return Err(needs(format!("{FEATURE_PREFIX}{missing}")));
    }
    for extension in &requirements.platform_extensions {
        let listed = untraced(|| {
            Info::Platform(&device.platform).get::<u8>(constant!(CL_PLATFORM_EXTENSIONS)).map(|all| all.text())
        })?;
        if !listed.split_whitespace().any(|name| name == extension) {
            return Err(needs(format!("{extension} on the platform")));
        }
    }
    if requirements.images { t.require(Need::Images) } else { Ok(()) }
}

/// Before OpenCL 3.0 no device lists features, so its other claims decide.
fn has_feature(device: &Device, name: &str) -> bool {
    if device.version >= Version(3, 0) {
        return device.has(&format!("{FEATURE_PREFIX}{name}"));
    }
    device.supports(match name {
        "int64" => Need::Type(Type::Long),
        "fp64" => Need::Type(Type::Double),
        "images" => Need::Images,
        "3d_image_writes" => Need::Extension("cl_khr_3d_image_writes"),
        "subgroups" => Need::SubGroups,
        _ => Need::Language(2, 0),
    })
}

/// The version to add as `-cl-std`, if the file's own options name none.
fn language(device: &Device, file: &KernelFile) -> Result<Option<Version>> {
    let lacks = |version: Version| Err(needs(Need::Language(version.0, version.1)));
    let Requirements { oldest_language, newest_language, .. } = file.requirements;
    // A 3.0 device usually states 1.2 here, and files expect to be built as that.
    let stated = device.info_list::<u8>(CL_DEVICE_OPENCL_C_VERSION).ok();
    let stated = stated.and_then(|text| Version::within(&String::from_utf8_lossy(&text).replace('\0', " ")));
    let mut version = stated.unwrap_or(Version(1, 0));
    if let Some(oldest) = oldest_language.filter(|&oldest| oldest > version) {
        if !device.languages.contains(&oldest) {
            return lacks(oldest);
        }
        version = oldest;
    }
    if let Some(newest) = newest_language.filter(|&newest| newest < version) {
        version = device.languages.iter().copied().rfind(|&listed| listed <= newest).unwrap_or(Version(1, 0));
    }
    let Some(own) = file.build_options.split_whitespace().find_map(|word| word.strip_prefix(LANGUAGE_OPTION)) else {
        return Ok((version > Version(1, 0)).then_some(version));
    };
    let is_defined = |own: &Version| matches!(own, Version(1, 1 | 2) | Version(2, 0) | Version(3, 0 | 1));
    match own.strip_prefix("CL").and_then(Version::within).filter(is_defined) {
        Some(own) if !device.languages.contains(&own) => lacks(own),
        _ => Ok(None),
    }
}

fn from_binary(t: &Test, bytes: &[u8], options: &str) -> Result<Program> {
    let program = program_with_binary(t.context(), t.device(), &Binary::of(bytes), None)?;
    build_program(&program, &[t.device()], Some(options), None)?;
    Ok(program.into())
}

fn from_spirv(t: &Test, version: Version, module: &[u8], options: &str) -> Result<Program> {
    if !t.device().spirv_versions().contains(&version) {
        return Err(needs(format!("SPIR-V {version}")));
    }
    let program = program_with_il(t.context(), t.device(), &Data::new(module))?;
    build_program(&program, &[t.device()], Some(options), None)?;
    Ok(program.into())
}
