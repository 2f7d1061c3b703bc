//! Makes the threads of the process take turns on one core for a while.

use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_getcpu, sched_setaffinity};
use std::collections::HashMap;

/// Where the system refuses, threads stay as they are, and times are only noisier.
pub struct OneCore {
    before: HashMap<Pid, Scheduling>,
    /// That of the calling thread, for the threads that start meanwhile.
    own: Option<Scheduling>,
}

#[derive(Clone, Copy)]
struct Scheduling {
    cores: CpuSet,
    policy: i32,
}

impl Scheduling {
    fn of(thread: Pid) -> Option<Self> {
        // SAFETY: no memory is passed.
        let policy = unsafe { libc::sched_getscheduler(thread.as_raw_pid()) };
        let cores = sched_getaffinity(Some(thread)).ok()?;
        // A real-time policy could not be given back without its priority.
        [libc::SCHED_OTHER, libc::SCHED_BATCH].contains(&policy).then_some(Self { cores, policy })
    }

    fn apply(&self, thread: Pid) {
        let _ = sched_setaffinity(Some(thread), &self.cores);
        // SAFETY: zeros are a valid `sched_param`, which the call only reads.
        unsafe { libc::sched_setscheduler(thread.as_raw_pid(), self.policy, &std::mem::zeroed()) };
    }
}

/// Those that may be changed.
fn threads() -> impl Iterator<Item = (Pid, Scheduling)> {
    let entries = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let threads = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    threads.filter_map(|thread| Some((thread, Scheduling::of(thread)?)))
}

impl OneCore {
    pub fn confine() -> Self {
        let this = Self { before: threads().collect(), own: Scheduling::of(rustix::thread::gettid()) };
        // A batch thread that is woken does not interrupt the one that woke it, so the turns are always the same.
        let mut confined = Scheduling { cores: CpuSet::new(), policy: libc::SCHED_BATCH };
        confined.cores.set(sched_getcpu() % CpuSet::MAX_CPU);
        this.before.keys().for_each(|&thread| confined.apply(thread));
        this
    }
}

impl Drop for OneCore {
    fn drop(&mut self) {
        for (thread, _) in threads() {
            self.before.get(&thread).or(self.own.as_ref()).inspect(|before| before.apply(thread));
        }
    }
}
