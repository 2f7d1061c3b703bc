//! Work-group barriers and async copies.

mod async_copy;
mod fences;
mod idiom;
mod idioms;
mod live;
mod placement;
