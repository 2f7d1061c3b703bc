//! Buffers: maps, transfers, rectangles, sub-buffers, arguments, and their queries and errors.

mod arguments;
mod errors;
mod lifetime;
mod map;
mod queries;
mod rect;
mod sub_buffer;
mod tracked;
mod transfer;
