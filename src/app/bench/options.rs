//! The command line's options for benchmarks.

use super::sampling::Plan;
use crate::app::options::parse_seconds;
use crate::report::bench::LEAST_SAMPLES;
use clap::Args;
use std::time::Duration;

const SHORTEST_DEFAULT_LIMIT: Duration = Duration::from_secs(60);
const DEFAULT_LIMIT_EACH: Duration = Duration::from_secs(5);

#[derive(Args)]
#[command(next_help_heading = "Benchmarks")]
pub struct BenchOptions {
    /// Run benchmarks in place of tests, in --repeat processes [default: 1, and 6 with --json]
    #[arg(long, conflicts_with_all = [
        "generating", "findings", "via", "in_process", "repro", "timing", "thorough", "show_source",
        "baseline", "accept_known", "write_baseline", "flakes", "require_ran", "resume", "rerun_failed",
    ])]
    pub bench: bool,
    /// Compare with --against for about this long at most [default: 5 for each benchmark, at least 60, and 6 rounds]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, requires_all = ["bench", "against"])]
    pub bench_for: Option<Duration>,
}

impl BenchOptions {
    /// Only a limit that the user has set may end a comparison before it has had a chance to decide.
    pub(super) fn comparison(&self, benchmarks: usize) -> Plan {
        let usual = (DEFAULT_LIMIT_EACH * benchmarks as u32).max(SHORTEST_DEFAULT_LIMIT);
        let (limit, least_rounds) = self.bench_for.map_or((usual, LEAST_SAMPLES), |limit| (limit, 1));
        Plan::Compare { limit, least_rounds }
    }
}
