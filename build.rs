//! Makes cargo notice kernel files that are added or removed, when they are embedded.

fn main() {
    let embedded = std::env::var_os("CARGO_FEATURE_LIVE_KERNELS").is_none();
    println!("cargo::rerun-if-changed={}", if embedded { "kernels" } else { "build.rs" });
}
