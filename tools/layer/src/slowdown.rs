//! Faults that make a driver slower by a given share, to test the verdicts of benchmarks.

use crate::calls::{Build, Call, Compile, CreateKernel, Finish, Launch, Link, Wait};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Arms the fault `slow:PERCENT@TRIGGER`.
pub fn inject(percent: &str, trigger: &str) -> Result<(), String> {
    let share = percent.parse::<u32>().map(|percent| f64::from(percent) / 100.0);
    let share = share.map_err(|_| format!("{percent} is no whole number of percent"))?;
    match trigger {
        "build" => slow_compiler(share),
        "launch" => slow_launches(share),
        _ => return Err(format!("only build and launch can be slow, not {trigger}")),
    }
    Ok(())
}

/// Of all threads, and of the children that have ended, such as a linker.
fn cpu_time() -> Duration {
    let usage = |who| {
        // SAFETY: zeros are a valid `rusage`, which the call only fills in.
        unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &raw mut usage);
            [usage.ru_utime, usage.ru_stime]
        }
    };
    let times = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(usage);
    times.map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)).sum()
}

fn with_more_cpu_time<T>(share: f64, work: impl FnOnce() -> T) -> T {
    let began = cpu_time();
    let result = work();
    let end = began + (cpu_time() - began).mul_f64(1.0 + share);
    while cpu_time() < end {}
    result
}

/// Some drivers do much of their compiling at a kernel's first launch with each local size, so that counts too.
fn slow_compiler(share: f64) {
    static LAUNCHED: Mutex<BTreeSet<(usize, Vec<usize>)>> = Mutex::new(BTreeSet::new());
    let launched = || LAUNCHED.lock().expect("no hook panics");
    Build::replace(move |call| with_more_cpu_time(share, || call.forward()));
    Compile::replace(move |call| with_more_cpu_time(share, || call.forward()));
    Link::replace(move |call| with_more_cpu_time(share, || call.forward()));
    CreateKernel::replace(move |call| {
        let (kernel, status) = with_more_cpu_time(share, || call.forward());
        // A released kernel may have had this address.
        launched().retain(|(known, _)| *known != kernel.addr());
        (kernel, status)
    });
    Launch::replace(move |call| {
        let is_first = launched().insert((call.kernel.addr(), call.local.read(call.dims as usize)));
        if !is_first || call.waits > 0 {
            return call.forward();
        }
        with_more_cpu_time(share, || {
            let result = call.forward();
            Finish { queue: call.queue }.forward();
            result
        })
    });
}

/// Stretches the time from a thread's first launch to the end of its next wait.
fn slow_launches(share: f64) {
    thread_local!(static FIRST_LAUNCH: Cell<Option<Instant>> = const { Cell::new(None) });
    let linger = move || {
        let Some(began) = FIRST_LAUNCH.take() else { return };
        let stretched = began.elapsed().mul_f64(1.0 + share);
        while began.elapsed() < stretched {}
    };
    Launch::before(|_| FIRST_LAUNCH.set(FIRST_LAUNCH.get().or_else(|| Some(Instant::now()))));
    Finish::after(move |_| linger());
    Wait::after(move |_| linger());
}
