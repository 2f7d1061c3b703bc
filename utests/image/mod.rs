//! Images of every type and format: in kernels, through samplers, and in the API's commands.

mod access;
mod buffer_events;
mod create;
mod creation_errors;
mod errors;
mod format;
pub mod kind;
pub mod plain;
mod properties;
mod queries;
mod sampler;
mod sampling;
mod texel;
mod tracked;
mod transfer;
