//! What `--driver` leads to: its libraries, and the variables that they need in order to load.

use crate::cl::functions::LOADER_VARIABLE;
use crate::exit::Fatal;
use elf::ElfStream;
use elf::abi::DT_NEEDED;
use elf::endian::AnyEndian;
use regex::bytes::Regex;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

/// Where PoCL's build tree has the `.icd` file that names the library in the tree, and where an install prefix has its own.
const VENDOR_FOLDERS: [&str; 2] = ["ocl-vendors", "etc/OpenCL/vendors"];

/// Each sanitizer's runtime, and the options that make its first report end the process. Compilers leak by design.
const SANITIZERS: [(&str, &str, &str); 3] = [
    ("asan", "ASAN_OPTIONS", "detect_leaks=0"),
    ("tsan", "TSAN_OPTIONS", "halt_on_error=1"),
    ("ubsan", "UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1"),
];

#[derive(Default)]
pub struct Driver {
    /// As an `.icd` file would name them. With none, the loader finds the system's drivers.
    pub libraries: Vec<String>,
    /// For the workers, in addition to the user's.
    pub variables: BTreeMap<String, String>,
}

impl Driver {
    /// `path` is a library, an `.icd` file, a folder of such files, an install prefix or PoCL's build tree.
    pub fn at(path: &Path) -> Result<Self, Fatal> {
        let files = if path.is_dir() { icd_files(path)? } else { vec![path.to_owned()] };
        let mut driver = Self::default();
        for file in files {
            let library = library_of(&file)?;
            driver.variables.extend(variables_for(&library));
            if !is_icd_file(&file) && is_no_icd(&library).unwrap_or(false) {
                driver.variables.insert(LOADER_VARIABLE.into(), library.clone());
            }
            driver.libraries.push(library);
        }
        Ok(driver)
    }
}

fn is_icd_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("icd"))
}

fn icd_files(folder: &Path) -> Result<Vec<PathBuf>, Fatal> {
    let folder = VENDOR_FOLDERS.iter().map(|inner| folder.join(inner)).find(|it| it.is_dir()).unwrap_or(folder.into());
    let entries = folder.read_dir().map_err(|error| Fatal::file(&folder, error))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(|it| is_icd_file(it)).collect();
    files.sort();
    if files.is_empty() {
        return Err(Fatal::file(&folder, "the folder has no .icd file; name the driver's library instead"));
    }
    Ok(files)
}

/// A bare name that is no file here is left to the dynamic linker.
fn library_of(file: &Path) -> Result<String, Fatal> {
    if is_icd_file(file) {
        let text = crate::text::read_text(file)?;
        let library = text.lines().map(str::trim).find(|line| !line.is_empty());
        return library.map(Into::into).ok_or_else(|| Fatal::file(file, "the file names no library"));
    }
    // Links are followed, because a driver looks for its other files beside the path that it was loaded by.
    Ok(file.canonicalize().unwrap_or_else(|_| file.into()).to_string_lossy().into_owned())
}

fn variables_for(library: &str) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    let build_tree = Path::new(library).parent().filter(|folder| folder.ends_with("lib/CL"));
    if build_tree.is_some_and(|folder| folder.join("../../CMakeCache.txt").exists()) {
        // Without it, PoCL looks for its devices where it would be installed.
        variables.insert("POCL_BUILDING".into(), "1".into());
    }
    let needs = needed_by(library).unwrap_or_default();
    for (sanitizer, name, options) in SANITIZERS {
        let names = [format!("lib{sanitizer}.so"), format!("libclang_rt.{sanitizer}")];
        let Some(runtime) = needs.iter().find(|needed| names.iter().any(|it| needed.starts_with(it))) else { continue };
        // The user's own come later, and so hold for an option, but the runtime must be the first library.
        let before_users = |name: &str, ours: &str| match std::env::var(name) {
            Ok(theirs) => format!("{ours}:{theirs}"),
            Err(_) => ours.to_owned(),
        };
        variables.entry("LD_PRELOAD".into()).or_insert(before_users("LD_PRELOAD", runtime));
        variables.insert(name.into(), before_users(name, options));
    }
    variables
}

/// Loading a library could crash the supervisor, so its file is read. One that cannot be is left to the worker, whose
/// linker says why.
fn open(library: &str) -> Option<ElfStream<AnyEndian, File>> {
    ElfStream::open_stream(File::open(library).ok()?).ok()
}

fn needed_by(library: &str) -> Option<Vec<String>> {
    let mut file = open(library)?;
    let needed = file.dynamic().ok()??.iter().filter(|entry| entry.d_tag == DT_NEEDED);
    let offsets: Vec<u64> = needed.map(|entry| entry.d_val()).collect();
    let (_, strings) = file.dynamic_symbol_table().ok()??;
    offsets.into_iter().map(|offset| strings.get(offset as usize).ok().map(Into::into)).collect()
}

/// Whether it exports the API itself, and does not know the name by which a loader asks for its platforms.
fn is_no_icd(library: &str) -> Option<bool> {
    const ICD_ENTRY: &str = "clIcdGetPlatformIDsKHR";
    let mut file = open(library)?;
    let (symbols, strings) = file.dynamic_symbol_table().ok()??;
    let exports =
        |name| symbols.iter().any(|it| !it.is_undefined() && strings.get(it.st_name as usize).ok() == Some(name));
    if !exports("clCreateContext") || exports(ICD_ENTRY) {
        return Some(false);
    }
    let Some(&constants) = file.section_header_by_name(".rodata").ok()? else { return Some(true) };
    Some(!Regex::new(ICD_ENTRY).ok()?.is_match(file.section_data(&constants).ok()?.0))
}
