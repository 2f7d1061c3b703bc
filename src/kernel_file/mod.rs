//! Kernel files that describe their own tests, in piglit's program-test format.
//!
//! `header` cuts a file into sections, `parse` makes a [`KernelFile`] of them, `find` names its
//! cases, and `run` carries one out on the [`Test`](crate::Test) API.

mod argument;
mod find;
mod header;
mod image;
mod library;
mod literal;
mod memory;
mod parse;
mod program;
#[cfg(test)]
mod properties;
mod run;
mod tolerance;
mod words;

pub use find::{FAMILY, FileCase, MALFORMED, built_in, built_in_locations, has_extension, holds_tests, named};
pub use library::Library;

use crate::source::Renaming;
use crate::{NdRange, Version};
use argument::Argument;
use regex::bytes::Regex;
use std::rc::Rc;

/// The most memory that the arguments of one test may take.
const LARGEST_ARGUMENTS: usize = 256 << 20;
const FEATURE_PREFIX: &str = "__opencl_c_";

/// A parsed file.
struct KernelFile {
    /// The `//` comment at the top, or else the name in `[config]`.
    summary: Vec<String>,
    requirements: Requirements,
    code: Code,
    build_options: String,
    expect_build_fail: bool,
    /// The one in `[config]`, which a file without tests must still define.
    kernel_name: Option<String>,
    tests: Vec<Launch>,
    renaming: Renaming,
}

#[derive(Default)]
struct Requirements {
    oldest_language: Option<Version>,
    newest_language: Option<Version>,
    platform_name: Option<Regex>,
    device_name: Option<Regex>,
    platform_extensions: Vec<String>,
    extensions: Vec<String>,
    /// OpenCL C features, less [`FEATURE_PREFIX`].
    features: Vec<String>,
    images: bool,
}

enum Code {
    /// `file` is set where the text comes from a neighbour of the kernel file.
    Source {
        file: Option<String>,
        text: Rc<str>,
    },
    Binary(Vec<u8>),
    Spirv {
        version: Version,
        module: Vec<u8>,
    },
}

/// One `[test]`.
struct Launch {
    name: String,
    line: usize,
    kernel_name: String,
    range: NdRange,
    expect_fail: bool,
    /// In the order of the kernel's parameters.
    arguments: Vec<Argument>,
}

/// What is wrong with a file, and where.
#[derive(Debug)]
struct Malformed {
    line: usize,
    cause: String,
}

/// Gives a cause its line.
fn at<S: Into<String>>(line: usize) -> impl Fn(S) -> Malformed {
    move |cause| Malformed { line, cause: cause.into() }
}
