//! Programs made from SPIR-V, with what front ends other than Clang's OpenCL C emit.
//!
//! Each module is assembled here from the text in its test, so the family needs no tool. `module/implicit.rs` lists the
//! names that need no definition, and `probe/mod.rs` the kernel that most tests add their instructions to.

mod arithmetic;
mod barriers;
mod built_ins;
mod composites;
mod control_flow;
mod decorations;
mod errors;
mod execution_modes;
mod extended;
mod functions;
mod groups;
mod linkage;
mod memory;
mod module;
mod probe;
mod programs;
mod specialization;
mod storage_classes;
mod versions;
