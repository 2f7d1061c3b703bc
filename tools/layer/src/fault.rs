//! Faults that test the harness: a driver that crashes, hangs, floods its output, leaks or does nothing.

use crate::calls::{
    self, Build, Call, CreateContext, CreateKernel, Handle, KernelInfo, Launch, ProgramInfo, ReleaseContext, Wait,
};
use crate::{DOWN_VARIABLE, FAULTY_DRIVER_VARIABLE, LOG_VARIABLE, ONCE_VARIABLE, recording, slowdown};
use opencl_sys::{
    CL_BUILD_PROGRAM_FAILURE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_KERNEL_FUNCTION_NAME,
    CL_OUT_OF_RESOURCES, CL_PROGRAM_SOURCE, CL_SUCCESS,
};
use std::collections::HashMap;
use std::fs::File;
use std::io::{Write, stderr, stdout};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{env, fs, process, thread};

const FLOOD_BYTES: usize = 16 << 20;
const LEAK_BYTES: usize = 600 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    /// The call succeeds without reaching the driver.
    Nothing,
    Segfault,
    Abort,
    /// Only when it comes to this for the second time in a process.
    SecondAbort,
    Exit,
    Hang,
    Flood,
    Leak,
    /// Every later call fails.
    Sticky,
    /// Every later wait says that its command failed.
    Terminate,
    /// The call returns an error: a build its own, and any other `CL_OUT_OF_RESOURCES`.
    Refuse,
    /// No process gets a context until the file that [`DOWN_VARIABLE`] names is removed.
    Down,
}

impl Effect {
    fn parse(word: &str) -> Result<Self, String> {
        Ok(match word {
            "nothing" => Self::Nothing,
            "segfault" => Self::Segfault,
            "abort" => Self::Abort,
            "second_abort" => Self::SecondAbort,
            "exit" => Self::Exit,
            "hang" => Self::Hang,
            "flood" => Self::Flood,
            "leak" => Self::Leak,
            "sticky" => Self::Sticky,
            "terminate" => Self::Terminate,
            "refuse" => Self::Refuse,
            "down" => Self::Down,
            _ => return Err(format!("no effect is called {word}")),
        })
    }

    fn happen(self) {
        eprintln!("injected fault: {self:?}");
        match self {
            Self::Nothing | Self::Refuse => {}
            Self::Down => _ = env::var_os(DOWN_VARIABLE).map(File::create),
            // SAFETY: nothing is mapped in the first page, so the write only raises the signal.
            Self::Segfault => unsafe { std::ptr::dangling_mut::<u64>().write_volatile(0) },
            Self::Abort => process::abort(),
            Self::SecondAbort => {
                static HAS_COME: AtomicBool = AtomicBool::new(false);
                if HAS_COME.swap(true, Ordering::Relaxed) {
                    process::abort();
                }
            }
            Self::Exit => process::exit(0),
            Self::Hang => hang(),
            Self::Flood => flood(),
            Self::Leak => _ = std::hint::black_box(vec![1_u8; LEAK_BYTES].leak()),
            Self::Sticky => calls::lose_device(),
            Self::Terminate => Wait::answer(|_| true, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        }
    }
}

fn hang() {
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    loop {
        thread::park();
    }
}

fn flood() {
    let every_byte: Vec<u8> = (0..=u8::MAX).cycle().take(FLOOD_BYTES).collect();
    // A driver does not care whether anyone listens.
    let _ = stdout().write_all(&every_byte).and_then(|()| stdout().flush());
    let _ = stderr().write_all(&every_byte);
}

struct Fault(Vec<Effect>);

impl Fault {
    /// Gives the status to answer with, if the call is to be left out. `error` is the call's way to refuse.
    fn fire(&self, error: i32) -> Option<i32> {
        if env::var_os(ONCE_VARIABLE).is_some_and(|marker| File::create_new(marker).is_err()) {
            return None;
        }
        if let Some(log) = env::var_os(LOG_VARIABLE) {
            let line = format!("{}\n", process::id());
            let log = File::options().create(true).append(true).open(log);
            log.and_then(|mut log| log.write_all(line.as_bytes())).expect("the fault log is writable");
        }
        self.0.iter().for_each(|effect| effect.happen());
        let statuses = [(Effect::Refuse, error), (Effect::Nothing, CL_SUCCESS)];
        statuses.into_iter().find(|(effect, _)| self.0.contains(effect)).map(|(_, status)| status)
    }

    fn on_launch(self, applies: impl Fn(&str) -> bool + Send + Sync + 'static) {
        let fire = Arc::new(move |kernel| {
            let name = CL_KERNEL_FUNCTION_NAME;
            let function =
                calls::query_text(|size, value, size_ret| KernelInfo { kernel, name, size, value, size_ret }.forward());
            applies(&function).then(|| self.fire(CL_OUT_OF_RESOURCES)).flatten()
        });
        let on_recording = Arc::clone(&fire);
        recording::screen(move |kernel| on_recording(kernel));
        Launch::replace(move |call| match fire(call.kernel) {
            Some(CL_SUCCESS) => call.skip(),
            Some(error) => ((), error),
            None => call.forward(),
        });
    }

    fn on<C: Call>(self, error: i32, applies: impl Fn(C) -> bool + Send + Sync + 'static) {
        C::replace(move |call| match applies(call).then(|| self.fire(error)).flatten() {
            Some(status) => (C::Value::default(), status),
            None => call.forward(),
        });
    }
}

/// The harness adds `_utestN` to a kernel's name when several cases share a program, or a process has used the name.
fn is_kernel(function: &str, kernel: &str) -> bool {
    function.split("_utest").next() == Some(kernel)
}

fn source_of(program: Handle) -> String {
    let name = CL_PROGRAM_SOURCE;
    calls::query_text(|size, value, size_ret| ProgramInfo { program, name, size, value, size_ret }.forward())
}

/// The harness names the one driver of a process in the only file of the loader's folder.
fn spares_this_driver() -> bool {
    let Ok(wanted) = env::var(FAULTY_DRIVER_VARIABLE) else { return false };
    let files = env::var_os("OCL_ICD_VENDORS").and_then(|folder| fs::read_dir(folder).ok());
    !files
        .into_iter()
        .flatten()
        .flatten()
        .any(|file| fs::read_to_string(file.path()).is_ok_and(|it| it.contains(&wanted)))
}

/// Arms the fault `EFFECT[+EFFECT...]@TRIGGER`.
pub fn inject(text: &str) -> Result<(), String> {
    let (effects, trigger) = text.split_once('@').ok_or(format!("{text} is not EFFECT@TRIGGER"))?;
    if spares_this_driver() {
        return Ok(());
    }
    if let Some(percent) = effects.strip_prefix("slow:") {
        return slowdown::inject(percent, trigger);
    }
    let fault = Fault(effects.split('+').map(Effect::parse).collect::<Result<_, _>>()?);
    if fault.0.contains(&Effect::Down) {
        let is_down = |_: &CreateContext| env::var_os(DOWN_VARIABLE).is_some_and(|marker| Path::new(&marker).exists());
        CreateContext::answer(is_down, CL_OUT_OF_RESOURCES);
    }
    let (event, subject) = trigger.split_once(':').unwrap_or((trigger, ""));
    let subject = subject.to_owned();
    match event {
        "load" => _ = fault.fire(CL_SUCCESS),
        "context" => fault.on(CL_OUT_OF_RESOURCES, |_: CreateContext| true),
        "teardown" => fault.on(CL_OUT_OF_RESOURCES, |_: ReleaseContext| true),
        "build" => {
            fault.on(CL_BUILD_PROGRAM_FAILURE, move |Build { program, .. }| source_of(program).contains(&subject))
        }
        "launch" => fault.on_launch(move |function| subject.is_empty() || is_kernel(function, &subject)),
        "namesake" => {
            let created = Mutex::new(HashMap::new());
            fault.on(CL_OUT_OF_RESOURCES, move |CreateKernel { program, name }| {
                let source = source_of(program);
                *created.lock().expect("no hook panics").entry(name.read(0)).or_insert_with(|| source.clone()) != source
            });
        }
        "after" => {
            let (culprit, victim) = subject.split_once(':').ok_or("after needs two kernels")?;
            let (culprit, victim) = (culprit.to_owned(), victim.to_owned());
            let corrupted = AtomicBool::new(false);
            fault.on_launch(move |function| {
                corrupted.fetch_or(is_kernel(function, &culprit), Ordering::Relaxed) && is_kernel(function, &victim)
            });
        }
        _ => return Err(format!("no trigger is called {event}")),
    }
    Ok(())
}
