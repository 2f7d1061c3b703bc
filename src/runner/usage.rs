//! Where a run's time and memory went.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::{Duration, Instant};

/// What one job took.
#[derive(Serialize, Deserialize)]
pub struct Spent {
    pub build: Duration,
    /// Every other OpenCL call, with what a driver compiles at a launch.
    pub launch: Duration,
    /// Making inputs and checking results.
    pub host: Duration,
    /// The bytes that the worker holds afterwards.
    pub resident: u64,
}

#[derive(Default)]
pub struct Usage {
    began: Option<Instant>,
    /// Workers.
    pub started: usize,
    pub most_at_once: usize,
    /// Starting and stopping workers, which is mostly loading the driver.
    pub start_up: Duration,
    /// Jobs that ended in a crash or a hang, which bring no figures back.
    pub lost: Duration,
    build: Duration,
    launch: Duration,
    host: Duration,
    largest_worker: u64,
}

/// The bytes of this process that are in memory.
pub fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64)
}

impl Usage {
    pub fn from_now() -> Self {
        Self { began: Some(Instant::now()), ..Self::default() }
    }

    pub fn add(&mut self, job: &Spent) {
        self.build += job.build;
        self.launch += job.launch;
        self.host += job.host;
        self.largest_worker = self.largest_worker.max(job.resident);
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wall = self.began.map_or(Duration::ZERO, |began| began.elapsed());
        let total = wall.mul_f64(self.most_at_once as f64);
        let mut rows = vec![
            ("start-up", self.start_up),
            ("build", self.build),
            ("launch", self.launch),
            ("checking", self.host),
            ("crashed", self.lost),
        ];
        rows.push(("idle", total.saturating_sub(rows.iter().map(|row| row.1).sum())));
        writeln!(f, "time of {} workers over {:.2} s:", self.most_at_once, wall.as_secs_f64())?;
        for (name, time) in rows {
            writeln!(f, "  {name:<9}{:8.2} s {:5.1}%", time.as_secs_f64(), 100.0 * time.div_duration_f64(total))?;
        }
        let (own, largest) = (resident() / 1_000_000, self.largest_worker / 1_000_000);
        writeln!(f, "memory: supervisor {own} MB, largest worker {largest} MB; workers started: {}", self.started)
    }
}
