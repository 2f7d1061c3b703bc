//! How far a campaign has got, and how large its next round should be.

use super::specimen::Generator;
use std::time::{Duration, Instant};

/// Workers idle at the end of a round, and its failures wait for it. So rounds start this short, and then grow.
const SHORTEST_ROUND: Duration = Duration::from_secs(15);
const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub struct Progress {
    pub generator: Generator,
    began: Instant,
    budget: Option<Duration>,
    /// The time spent on the rounds that have ended.
    testing: Duration,
    round_began: Option<Instant>,
    last_line: Instant,
    cases: usize,
    failures: usize,
}

impl Progress {
    pub fn from_now(generator: Generator, budget: Option<Duration>) -> Self {
        let now = Instant::now();
        Self {
            generator,
            began: now,
            budget,
            testing: Duration::ZERO,
            round_began: None,
            last_line: now,
            cases: 0,
            failures: 0,
        }
    }

    pub fn time_left(&self) -> Duration {
        self.budget.map_or(Duration::MAX, |budget| budget.saturating_sub(self.began.elapsed()))
    }

    /// Shrinking gets no more time than testing, so that many findings do not end the search.
    pub fn may_shrink(&self) -> bool {
        self.began.elapsed() < 2 * self.testing
    }

    fn rate(&self) -> f64 {
        let testing = self.testing + self.round_began.map_or(Duration::ZERO, |began| began.elapsed());
        self.cases as f64 / testing.as_secs_f64().max(1e-3)
    }

    pub fn round_size(&self, workers: usize) -> usize {
        let (batch, length) = (self.generator.batch() as usize, SHORTEST_ROUND.max(self.testing / 2));
        let affordable = (self.rate() * length.min(self.time_left() / 2).as_secs_f64()) as usize;
        affordable.max(batch * workers.max(2)).next_multiple_of(batch)
    }

    pub fn begin_round(&mut self) {
        self.round_began = Some(Instant::now());
    }

    /// Gives a line of news.
    pub fn end_round(&mut self) -> String {
        self.testing += self.round_began.take().map_or(Duration::ZERO, |began| began.elapsed());
        self.line()
    }

    /// Counts a case, and now and then gives a line of news.
    pub fn count(&mut self, failed: bool) -> Option<String> {
        self.cases += 1;
        self.failures += usize::from(failed);
        (self.last_line.elapsed() > BETWEEN_LINES).then(|| self.line())
    }

    fn line(&mut self) -> String {
        self.last_line = Instant::now();
        let plural = self.generator.plural();
        self.dated(&format!("{} {plural}, {:.0} a second, {} failed", self.cases, self.rate(), self.failures))
    }

    pub fn dated(&self, news: &str) -> String {
        format!("[{:>4} s] {news}", self.began.elapsed().as_secs())
    }
}
