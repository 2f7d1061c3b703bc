//! Structs and unions: their layout, and every way of reading, copying, changing and passing them.

mod access;
mod argument_limit;
mod layout;
mod leaf;
mod records;
