//! `run_utests`: the suite. Each top-level module that has tests is a family.

mod atomic;
mod barrier;
mod bench;
mod builtin;
mod cache;
mod command_buffer;
mod compiler;
mod devices;
mod extension;
mod group_size;
mod image;
mod known_drivers;
mod lifetime;
mod memory;
mod ndrange;
mod runtime;
mod spirv;
mod structs;
mod subgroup;
mod support;
mod threads;
mod usm;
mod work_item;
mod workgroup;

use cl_utest::suite;

fn main() -> std::process::ExitCode {
    #[cfg(feature = "live-kernels")]
    let suite = suite!(tests = "$CARGO_MANIFEST_DIR/utests")
        .with_kernel_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels"));
    #[cfg(not(feature = "live-kernels"))]
    let suite = suite!(kernels = "$CARGO_MANIFEST_DIR/kernels", tests = "$CARGO_MANIFEST_DIR/utests");
    let suite = suite.with_generated_sample().with_route_sample(include_str!("routes.txt"));
    cl_utest::main(suite.with_known_drivers(known_drivers::ALL).with_quick_list(include_str!("quick.txt")))
}
