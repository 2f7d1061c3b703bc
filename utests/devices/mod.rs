//! Sub-devices, and contexts of several devices.

mod contexts;
mod errors;
mod maps;
mod memory;
mod pair;
mod partition;
mod programs;
