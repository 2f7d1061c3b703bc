//! Registers benchmarks, and times their work.

use super::Test;
use super::one_core::OneCore;
use crate::cl::api::{Command, Info, finish, on};
use crate::cl::{Args, Handle, Kernel};
use crate::constant;
use crate::model::{Clock, Measurement, NdRange, Outcome, Result, Stop, Work};
use opencl_sys::{CL_DEVICE_TYPE_CPU, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_START, CL_QUEUE_PROFILING_ENABLE};
use std::time::{Duration, Instant};

const FAMILY: &str = "bench";
/// Most noise lies between processes, so time is better spent on another process than on more repetitions.
const REPEAT_FOR: Duration = Duration::from_millis(20);
/// On a busy machine it takes longer to get as many repetitions.
const REPEAT_AT_MOST_FOR: Duration = Duration::from_millis(200);
const LEAST_REPETITIONS: usize = 3;
/// CPU time varies little, and builds are long.
const CPU_REPETITIONS: usize = 2;
/// A device's timer may not tick during a short command, and ratios need a time above 0.
const SHORTEST_TIME: Duration = Duration::from_nanos(1);

/// Registers a benchmark: a function that times one thing, and checks its result as a test does.
///
/// Its cases are named `bench[::module...]::function[::parameter...]`, and run only with `--bench`. `requires` and
/// `params` are those of [`make_utest!`](crate::make_utest). `fresh_process = true`, after `requires`, makes it the
/// first thing that its process runs.
///
/// ```
/// # use cl_utest::*;
/// fn store_ids(t: &Test) -> Outcome {
///     const ITEMS: usize = 1 << 20;
///     let (kernel, ids) = (t.kernel("store_global_id")?, t.output::<u32>(ITEMS)?);
///     t.time_kernel(Work::Bytes(4 * ITEMS), &kernel, NdRange::any_local([ITEMS]), (&ids,))?;
///     t.expect_each(&ids.read()?, |i| i as u32)
/// }
/// make_benchmark!(store_ids);
/// ```
#[macro_export]
macro_rules! make_benchmark {
    (
        $function:ident $(, requires = [$($need:expr),* $(,)?])? $(, fresh_process = $fresh:expr)?
        $(, params = $params:expr)? $(, unnamed_params = $table:expr)? $(,)?
    ) => {
        $crate::internal::inventory::submit! {
            $crate::internal::Registration {
                function: stringify!($function),
                module: module_path!(),
                file: file!(),
                purpose: $crate::internal::Purpose::Benchmark { needs_fresh_process: false $(|| $fresh)? },
                family: &[],
                needs: &[$($($need),*)?],
                harm: &[],
                known_issue: &[],
                expand: || $crate::make_utest!(@expand $function $(, named $params)? $(, unnamed $table)?),
            }
        }
    };
}

/// The family, and then the modules below the crate's root.
pub fn start_of_name(module_path: &str) -> String {
    let modules = module_path.split("::").skip(1).skip_while(|&module| module == FAMILY);
    Vec::from_iter([FAMILY].into_iter().chain(modules)).join("::")
}

/// A benchmark calls one of these, once. Those that repeat the work for a while tell how often it has run.
impl Test<'_> {
    /// Times the launch of a kernel by its profiling event.
    pub fn time_kernel(&self, work: Work, kernel: &Kernel, range: NdRange, arguments: impl Args) -> Result<usize> {
        if !kernel.allows(range.local.unwrap_or([1; 3]))? {
            return Err(Stop::skip("the device's work-groups are too small"));
        }
        kernel.set_args(arguments)?;
        self.time_on_device(work, |command| command.launch_range(kernel, range))
    }

    /// Times the command that `enqueue` makes of its argument, by its profiling event.
    pub fn time_on_device(&self, work: Work, mut enqueue: impl FnMut(Command) -> Outcome) -> Result<usize> {
        let queue = self.new_queue(CL_QUEUE_PROFILING_ENABLE)?;
        finish(self.queue())?;
        self.repeat(Clock::Device, work, || {
            let mut event = Handle::event();
            enqueue(on(&queue).recording(&mut event))?;
            // Unlike finishing the queue, this tells of a command that has failed.
            crate::cl::api::wait(&[&event])?;
            let [start, end] = constant!(CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END)
                .map(|name| Info::Profiling(&event).value::<u64>(name));
            let nanoseconds = end?.checked_sub(start?);
            nanoseconds.map(Duration::from_nanos).ok_or_else(|| Stop::fail("a command ended before it started"))
        })
    }

    /// Times `action` by the host's clock. It has to wait for the commands that it enqueues.
    pub fn time_on_host(&self, work: Work, mut action: impl FnMut() -> Outcome) -> Result<usize> {
        self.repeat(Clock::Host, work, || {
            let began = Instant::now();
            action().map(|()| began.elapsed())
        })
    }

    /// As [`time_on_host`](Self::time_on_host), for so many calls that give the device next to nothing to do.
    ///
    /// With a CPU device, the threads of the process take turns on one core meanwhile. Otherwise the time would mostly tell on
    /// which cores the system happened to wake the driver's threads.
    pub fn time_calls(&self, calls: usize, action: impl FnMut() -> Outcome) -> Result<usize> {
        let _confined = (self.device().kind & CL_DEVICE_TYPE_CPU != 0).then(OneCore::confine);
        self.time_on_host(Work::Calls(calls), action)
    }

    /// Times `action` by the CPU time of the process and its children, which suits a compiler. It runs twice, and gets
    /// 0 and then 1, so that it can ask for something that the driver has not cached. Gives what it gave last.
    pub fn time_cpu<T>(&self, mut action: impl FnMut(usize) -> Result<T>) -> Result<T> {
        let runs = (0..CPU_REPETITIONS).map(|repetition| with_cpu_time(|| action(repetition)));
        let (mut results, times): (Vec<T>, Vec<Duration>) = runs.collect::<Result<_>>()?;
        self.keep(Clock::Cpu, Work::Calls(1), times)?;
        Ok(results.pop().expect("it has run"))
    }

    /// As [`time_cpu`](Self::time_cpu), for what happens only once in a process.
    pub fn time_cpu_once<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        let (result, time) = with_cpu_time(action)?;
        self.keep(Clock::Cpu, Work::Calls(1), vec![time]).map(|()| result)
    }

    /// Takes the time in which this process loaded the driver and got its context and queue.
    pub fn time_start_up(&self) -> Outcome {
        self.keep(Clock::Host, Work::Calls(1), vec![self.worker().start_up])
    }

    /// Whether the case is run as a benchmark.
    pub(crate) fn is_timed(&self) -> bool {
        self.worker().setup.is_timed
    }

    pub(crate) fn measurement(&self) -> Option<Measurement> {
        self.measurement.get().copied()
    }

    fn repeat(&self, clock: Clock, work: Work, mut timed: impl FnMut() -> Result<Duration>) -> Result<usize> {
        // The first run pays for compiling, and for bringing memory to the device.
        timed()?;
        let (began, mut times) = (Instant::now(), Vec::new());
        let mut shortest = REPEAT_FOR;
        while times.len() < LEAST_REPETITIONS
            || shortest * (times.len() as u32) < REPEAT_FOR && began.elapsed() < REPEAT_AT_MOST_FOR
        {
            let repetition = Instant::now();
            times.push(timed()?);
            shortest = shortest.min(repetition.elapsed());
        }
        let runs = 1 + times.len();
        self.keep(clock, work, times).map(|()| runs)
    }

    /// Keeps the lower quartile: other programs only ever add time, and the minimum of many is often a fluke.
    fn keep(&self, clock: Clock, work: Work, mut times: Vec<Duration>) -> Outcome {
        let (amount, unit) = work.amount();
        assert!(amount > 0, "the benchmark's work is 0");
        times.sort_unstable();
        let seconds = times[times.len() / 4].max(SHORTEST_TIME).as_secs_f64() / amount as f64;
        let kept = self.measurement.set(Measurement { clock, unit, seconds });
        kept.map_err(|_| Stop::fail("the benchmark times two things; register one for each"))
    }
}

fn with_cpu_time<T>(action: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let before = cpu_time();
    action().map(|result| (result, cpu_time().saturating_sub(before)))
}

/// Children count because a driver may run its linker as one.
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

#[cfg(test)]
mod tests {
    use super::start_of_name;

    #[test]
    fn a_name_has_the_family_once_and_then_the_modules() {
        let names = ["suite", "suite::blur", "suite::bench::launch"].map(start_of_name);
        assert_eq!(names, ["bench", "bench::blur", "bench::launch"]);
    }
}
