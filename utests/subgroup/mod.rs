//! Sub-group functions, judged against the sub-groups that each kernel reports.
//!
//! Cases in one file share builds. The files therefore follow the lines along which drivers leave
//! functions out, so that a function that does not link slows down few others.

mod algorithms;
mod arithmetic;
mod ballot;
mod barrier;
mod bit_fields;
mod block;
mod broadcast;
mod control_flow;
mod device_queries;
mod diverged;
mod functions;
mod info;
mod intel_narrow;
mod intel_shuffle;
mod layout;
mod non_uniform;
mod required_size;
mod shapes;
mod shift_right;
mod shuffle;
mod survey;
