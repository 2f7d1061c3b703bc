//! `cl_khr_command_buffer` and the extensions on top of it: commands that are recorded once and enqueued many times.

mod command_errors;
mod commands;
mod errors;
mod events;
mod launches;
mod lifetime;
mod multi_device;
mod mutable;
mod ordering;
mod queries;
mod remap;
mod replay;
pub mod support;
