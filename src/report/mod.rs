//! Verdicts and reports: where results are judged against expectations, and put into words.

mod baseline;
pub mod bench;
mod compare;
mod conclusion;
mod differences;
mod driver_files;
pub mod driver_words;
mod expected;
mod files;
mod first_run;
mod groups;
mod html;
mod journal;
mod junit;
mod known;
pub mod known_bugs;
mod options;
mod patterns;
mod preamble;
mod ranking;
mod record;
mod reporter;
mod rerun;
mod results;
mod resume;
mod shards;
mod terminal;
mod verdict;
pub mod wording;

pub use options::ReportOptions;
pub use preamble::KnownCases;
pub use record::{OnOtherDriver, Record, SkipReason};
pub use reporter::Reporter;
pub use rerun::EarlierRun;
pub use terminal::one_line;
