//! Where the workers' time went.

use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::time::Duration;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Timing {
    /// Starting and stopping workers, which is mostly loading the driver.
    pub start_up: Duration,
    pub build: Duration,
    /// Every other OpenCL call, with what a driver compiles at a launch.
    pub launch: Duration,
    /// Making inputs and checking results.
    pub host: Duration,
    /// Jobs that ended in a crash or a hang, which bring no figures back.
    pub lost: Duration,
}

impl Timing {
    pub fn add(&mut self, other: Self) {
        self.build += other.build;
        self.launch += other.launch;
        self.host += other.host;
    }

    pub fn table(&self, wall: Duration, workers: usize) -> String {
        let total = wall.mul_f64(workers as f64);
        let mut rows = vec![
            ("start-up", self.start_up),
            ("build", self.build),
            ("launch", self.launch),
            ("checking", self.host),
            ("crashed", self.lost),
        ];
        rows.push(("idle", total.saturating_sub(rows.iter().map(|row| row.1).sum())));
        let mut table = format!("time of {workers} workers over {:.2} s:\n", wall.as_secs_f64());
        for (name, time) in rows {
            let _ = writeln!(
                table,
                "  {name:<9}{:8.2} s {:5.1}%",
                time.as_secs_f64(),
                100.0 * time.div_duration_f64(total)
            );
        }
        table
    }
}
