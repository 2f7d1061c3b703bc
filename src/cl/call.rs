//! The machinery behind [`call!`](crate::call), [`create!`](crate::create) and [`query!`](crate::query).

use super::param::{Keep, Param};
use super::trace::{self, Step};
use super::{Data, Handle};
use crate::{Outcome, Stop};
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::time::{Duration, Instant};

/// Calls an OpenCL function that returns a status, and gives an [`Outcome`].
///
/// Arguments are [`Param`]s, so that the call can be written into a reproducer. Needs `unsafe`:
/// sizes must fit the host memory passed, which must outlive a non-blocking command.
///
/// ```no_run
/// # use cl_utest::*;
/// # fn test(t: &Test, from: &Buffer<u8>, to: &Buffer<u8>) -> Outcome {
/// // SAFETY: no host memory is involved.
/// unsafe { call!(clEnqueueCopyBuffer(t.queue(), from, to, 0, 8, 64, 0, NULL, NULL)) }
/// # }
/// ```
#[macro_export]
macro_rules! call {
    ($function:ident($($argument:expr),+ $(,)?)) => {{
        let call = $crate::internal::Call::new(stringify!($function), &[$(stringify!($argument)),+]);
        call.returned($crate::internal::loader().$function($(call.pass($argument)),+))
    }};
}

/// As [`call!`], for a function that returns an object or a pointer: gives a `Result<Handle>`.
/// Leave the last argument, `errcode_ret`, out.
#[macro_export]
macro_rules! create {
    ($function:ident($($argument:expr),+ $(,)?)) => {{
        let call = $crate::internal::Call::new(stringify!($function), &[$(stringify!($argument)),+]).creating();
        call.created($crate::internal::loader().$function($(call.pass($argument)),+, call.status()))
    }};
}

/// Asks a `clGet*Info` function for the size of its answer and then for the answer: gives a
/// `Result<Data<T>>`. Leave the last three arguments out; the others are evaluated twice.
#[macro_export]
macro_rules! query {
    ($function:ident($($argument:expr),+ $(,)?)) => {{
        let mut size = $crate::Data::<usize>::new(&[0]);
        $crate::call!($function($($argument),+, 0, $crate::NULL, &mut size))
            .and_then(|()| $crate::internal::room_for_answer(stringify!($function), size[0]))
            .and_then(|mut answer| {
                $crate::call!($function($($argument),+, size[0], &mut answer, $crate::NULL)).map(|()| answer)
            })
    }};
}

const LONGEST_ANSWER: usize = 1 << 30;

pub fn room_for_answer<T: bytemuck::Pod>(function: &str, bytes: usize) -> crate::Result<Data<T>> {
    if bytes > LONGEST_ANSWER || !bytes.is_multiple_of(size_of::<T>()) {
        trace::record(|| Step::RuleBroken);
        let element = size_of::<T>();
        return Err(Stop::fail(format!("{function} gives a size of {bytes} bytes for values of {element} bytes")));
    }
    Ok(Data::poisoned(bytes / size_of::<T>()))
}

pub fn loader() -> &'static cl3::OpenCl {
    cl3::load_library().as_ref().expect("the loader was opened before any case ran")
}

thread_local! {
    static BUILDING: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static RUNNING: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

/// How many calls have been made.
pub fn count() -> u64 {
    COUNT.get()
}

/// The time spent in the driver's compiler and in its other calls since this was last asked.
pub fn take_driver_time() -> (Duration, Duration) {
    (BUILDING.take(), RUNNING.take())
}

/// One call, from the conversion of its arguments to its status.
pub struct Call {
    function: &'static str,
    spellings: &'static [&'static str],
    texts: RefCell<Vec<String>>,
    keep: Keep,
    result: Option<Handle>,
    status: Cell<i32>,
    started: Cell<Instant>,
}

impl Call {
    /// # Safety
    /// The call that follows must be sound; see [`call!`](crate::call).
    pub unsafe fn new(function: &'static str, spellings: &'static [&'static str]) -> Self {
        Self {
            function,
            spellings,
            texts: RefCell::default(),
            keep: Keep::default(),
            result: None,
            status: Cell::new(super::poison()),
            started: Cell::new(Instant::now()),
        }
    }

    pub fn creating(self) -> Self {
        Self { result: Some(Handle::to_be_made_by(self.function)), ..self }
    }

    pub fn pass<Raw>(&self, argument: impl Param<Raw>) -> Raw {
        if trace::is_on() {
            self.record(argument.c_text());
        }
        self.started.set(Instant::now());
        argument.raw(&self.keep)
    }

    /// The last argument completes the step, just before the driver gets control.
    fn record(&self, text: String) {
        let mut texts = self.texts.borrow_mut();
        let spelling = self.spellings[texts.len()];
        let names_constants = spelling.split('|').all(|part| {
            let part = part.trim();
            part.starts_with("CL_") && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        });
        texts.push(if names_constants { spelling.to_owned() } else { text });
        if texts.len() == self.spellings.len() {
            let (function, arguments) = (self.function, texts.join(", "));
            trace::record(|| match &self.result {
                Some(made) => Step::Create(format!("{made} = {function}({arguments}, &status)")),
                None => Step::Call(format!("{function}({arguments})")),
            });
        }
    }

    pub fn status(&self) -> *mut i32 {
        self.status.as_ptr()
    }

    pub fn returned(&self, status: Option<i32>) -> Outcome {
        let compiles = self.function.ends_with("Program") || self.function == "clCreateKernel";
        let account = if compiles { &BUILDING } else { &RUNNING };
        account.set(account.get() + self.started.get().elapsed());
        COUNT.set(COUNT.get() + 1);
        match status {
            Some(0) => Ok(()),
            Some(code) => {
                trace::record(|| Step::Refused);
                Err(Stop::Refused { call: self.function.to_owned(), code })
            }
            None => Err(Stop::skip(format!("the OpenCL loader has no {}", self.function))),
        }
    }

    pub fn created(&self, raw: Option<*mut c_void>) -> crate::Result<Handle> {
        self.returned(raw.map(|_| self.status.get()))?;
        match (raw, &self.result) {
            (Some(raw), Some(result)) if !raw.is_null() => Ok(result.holding(raw)),
            _ => Err(Stop::fail(format!("{} returned NULL with CL_SUCCESS", self.function))),
        }
    }
}
