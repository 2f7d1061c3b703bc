//! The work-group collective functions.

mod collectives;
mod control_flow;
mod functions;
