//! Runs the real binary on a real driver that the layer in `tools/layer` makes misbehave.

mod baselines;
mod binding;
mod broken_throughout;
mod catalogue;
mod earlier_runs;
mod every_reproducer;
mod generating;
mod interruptions;
mod kernel_files;
mod modes;
mod options;
mod readings;
mod reproducers;
mod routes;
mod run;
mod scripts;
mod sequences;
mod sharing;
mod smaller_devices;
mod snapshots;
mod surroundings;
mod survival;
mod undelivered;
mod whole_suite;
