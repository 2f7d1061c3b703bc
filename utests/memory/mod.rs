//! Buffers: maps, transfers, rectangles, sub-buffers, arguments, and their queries and errors.

mod arguments;
mod command_errors;
mod errors;
mod flags;
mod host_access;
mod lifetime;
mod map;
mod operands;
mod parameter_errors;
mod queries;
mod rect;
mod sub_buffer;
mod tracked;
mod transfer;
