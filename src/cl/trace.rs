//! Records what a case does, for its reproducer.
//!
//! A step reaches the file before its call is made, so the record survives a crash or a hang.

use super::state::{self, CaseState};
use crate::model::trace::{Action, Call, Hint, Step};
use crate::model::{Scalar, Type};
use std::any::TypeId;
use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, ThreadId};

/// Whether the state has a recorder, so that a run without traces need not lock it to find out.
static IS_WANTED: AtomicBool = AtomicBool::new(false);

pub struct Recorder {
    file: File,
    /// A thread's number in the trace is its position here.
    threads: Vec<(ThreadId, Mode)>,
}

/// What becomes of one thread's steps.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    Recording,
    /// Its calls are those of a destructor.
    Releasing,
    Paused,
}

impl Recorder {
    /// The number and the mode of the calling thread.
    fn this_thread(&mut self) -> (usize, &mut Mode) {
        let id = thread::current().id();
        let number = self.threads.iter().position(|&(known, _)| known == id).unwrap_or_else(|| {
            self.threads.push((id, Mode::Recording));
            self.threads.len() - 1
        });
        (number, &mut self.threads[number].1)
    }

    pub(super) fn write(&mut self, action: Action) {
        let (thread, &mut mode) = self.this_thread();
        if mode != Mode::Paused {
            // The supervisor notices a full folder, and ends the run.
            let _ = crate::text::write_line(&self.file, &Step { thread, action });
        }
    }
}

/// Starts recording into `file`, or with `None` stops.
pub(super) fn redirect(state: &mut CaseState, file: Option<File>) {
    IS_WANTED.store(file.is_some(), Relaxed);
    state.recorder = file.map(|file| Recorder { file, threads: vec![(thread::current().id(), Mode::Recording)] });
}

fn with_mode<R>(visit: impl FnOnce(&mut Mode) -> R) -> Option<R> {
    if !IS_WANTED.load(Relaxed) {
        return None;
    }
    state::current().recorder.as_mut().map(|recorder| visit(recorder.this_thread().1))
}

/// Keeps the calling thread in a mode, or in a quieter one that it was in, until dropped.
struct Entered {
    outer: Option<Mode>,
}

impl Entered {
    fn new(inner: Mode) -> Self {
        Self { outer: with_mode(|mode| std::mem::replace(mode, if inner > *mode { inner } else { *mode })) }
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        if let Some(outer) = self.outer {
            with_mode(|mode| *mode = outer);
        }
    }
}

/// Runs queries that only steer a case, which its reproducer has no need of. Other threads are still recorded.
pub fn paused<R>(work: impl FnOnce() -> R) -> R {
    let _entered = Entered::new(Mode::Paused);
    work()
}

/// Runs a destructor's call, which a reproducer makes only if it went wrong.
pub(super) fn releasing<R>(work: impl FnOnce() -> R) -> R {
    let _entered = Entered::new(Mode::Releasing);
    work()
}

pub fn is_on() -> bool {
    with_mode(|mode| *mode != Mode::Paused).unwrap_or(false)
}

pub fn record(action: impl FnOnce() -> Action) {
    if is_on() {
        let action = action();
        state::current().record(action);
    }
}

pub(super) fn record_call(call: Call) {
    let is_release = with_mode(|mode| *mode == Mode::Releasing).unwrap_or(false);
    record(|| if is_release { Action::Release(call) } else { Action::Call(call) });
}

pub fn hint(hint: Hint) {
    record(|| Action::Hint(hint));
}

/// The type of a scalar or of a vector's components; for anything else, the widest word that divides its size.
pub(super) fn scalar_in(rust_type: TypeId, size: usize) -> Type {
    fn of<T: Scalar>(rust_type: TypeId) -> Option<Type> {
        let short = [TypeId::of::<T>(), TypeId::of::<[T; 2]>(), TypeId::of::<[T; 3]>(), TypeId::of::<[T; 4]>()];
        let long = [TypeId::of::<[T; 8]>(), TypeId::of::<[T; 16]>()];
        (short.contains(&rust_type) || long.contains(&rust_type)).then_some(T::TYPE)
    }
    let scalar = Type::ALL.into_iter().find_map(|scalar| crate::with_type!(scalar, T => of::<T>(rust_type)));
    let word = [Type::Uint, Type::Ushort].into_iter().find(|word| size.is_multiple_of(word.size()));
    let word = if size == Type::Ulong.size() { Some(Type::Ulong) } else { word };
    scalar.or(word).unwrap_or(Type::Uchar)
}
