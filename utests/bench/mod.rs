//! Benchmarks, which run only with `--bench`.

mod api;
mod application;
mod atomic;
mod buffer;
mod compile;
mod image;
mod launch;
mod math;
mod start_up;
mod subgroup;
mod support;
mod workgroup;
