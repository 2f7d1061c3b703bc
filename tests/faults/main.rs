//! Runs the real binary on a real driver that the layer in `tools/layer` makes misbehave.

mod binding;
mod catalogue;
mod generating;
mod interruptions;
mod kernel_files;
mod options;
mod reproducers;
mod run;
mod scripts;
mod sharing;
mod snapshots;
mod survival;
