//! Keeps all threads of the process on one core for a while.

use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_getcpu, sched_setaffinity};
use std::collections::HashMap;

/// Where the system refuses, threads stay as they are, and times are only noisier.
pub struct OneCore {
    /// The cores that each thread was allowed.
    before: HashMap<Pid, CpuSet>,
    /// Those of the calling thread, for the threads that start meanwhile.
    own: Option<CpuSet>,
}

fn threads() -> impl Iterator<Item = Pid> {
    let entries = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

impl OneCore {
    pub fn confine() -> Self {
        let before: HashMap<_, _> = threads().filter_map(|id| Some((id, sched_getaffinity(Some(id)).ok()?))).collect();
        let (own, mut one) = (sched_getaffinity(None).ok(), CpuSet::new());
        one.set(sched_getcpu() % CpuSet::MAX_CPU);
        before.keys().for_each(|&id| _ = sched_setaffinity(Some(id), &one));
        Self { before, own }
    }
}

impl Drop for OneCore {
    fn drop(&mut self) {
        for id in threads() {
            let _ = self.before.get(&id).or(self.own.as_ref()).map(|cores| sched_setaffinity(Some(id), cores));
        }
    }
}
