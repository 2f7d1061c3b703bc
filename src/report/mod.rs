//! Verdicts and reports.

mod baseline;
mod compare;
mod conclusion;
mod files;
mod html;
mod journal;
mod junit;
mod options;
mod patterns;
mod record;
mod reporter;
mod results;
mod shards;
mod terminal;
mod verdict;

pub use options::ReportOptions;
pub use record::{Header, Picture, Record, Status};
pub use reporter::Reporter;
