//! Images of every type and format: in kernels, through samplers, and in the API's commands.

mod access;
mod create;
mod errors;
mod format;
mod kind;
mod queries;
mod sampler;
mod sampling;
mod texel;
mod tracked;
mod transfer;
