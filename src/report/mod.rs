//! Verdicts and reports.

mod record;

pub use record::{Header, Picture, Record, Status};
