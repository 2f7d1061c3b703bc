//! What `--rerun-failed` takes from an earlier run.

use super::results::Run;
use crate::exit::Fatal;
use crate::model::{Header, Status};
use std::collections::HashSet;
use std::path::Path;

pub struct EarlierRun {
    pub header: Header,
    /// The cases that failed.
    pub failed: HashSet<String>,
    /// Those that some of them failed only beside.
    pub neighbours: HashSet<String>,
    /// Some cases have no result, so no rerun of its failures can stand in for it.
    pub is_incomplete: bool,
}

impl EarlierRun {
    pub fn read(path: &Path) -> Result<Self, Fatal> {
        let run = Run::read(path)?;
        if let Some(reason) = run.given_up() {
            return Err(Fatal::file(
                path,
                format!("that run says nothing about its cases, as {reason}; run them again"),
            ));
        }
        let gaps = run.gaps();
        gaps.iter().for_each(|gap| eprintln!("note: in {}, {gap}", run.label()));
        let failed = run.records.iter().filter(|record| record.status.is_failure());
        let steady = failed.clone().filter(|record| record.status != Status::Flake);
        Ok(Self {
            failed: failed.map(|record| record.name.clone()).collect(),
            neighbours: steady.flat_map(|record| record.neighbours.clone()).collect(),
            is_incomplete: !gaps.is_empty(),
            header: run.header,
        })
    }
}
