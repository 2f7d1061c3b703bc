//! Makes cargo notice kernel files that are added or removed.

fn main() {
    println!("cargo::rerun-if-changed=kernels");
}
