//! The API around kernels: events, queues, programs, queries, shared memory, pipes and device queues.

mod commands;
mod device_info;
mod enqueue;
mod errors;
mod events;
mod fixtures;
mod host_pointer;
mod kernels;
mod link;
mod object_info;
mod ordering;
mod pipes;
mod profiling;
mod programs;
mod svm;
mod user_events;
