//! Work-group sizes: awkward ones, the largest, required ones, and what kernels say about them.

mod aligned;
mod heavy;
mod queries;
pub mod required;
pub mod roll_call;
mod sizes;
mod unaligned;
