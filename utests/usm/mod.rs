//! `cl_intel_unified_shared_memory`: memory that the host and devices reach by pointers.

mod allocation;
mod command_errors;
mod commands;
mod free;
mod kernels;
mod kind;
mod memory;
mod ordering;
mod queries;
mod transfer;

use cl_utest::Need;

const EXTENSION: &str = "cl_intel_unified_shared_memory";
const USM: Need = Need::Extension(EXTENSION);
