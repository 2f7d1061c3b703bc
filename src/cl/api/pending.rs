//! The result of a command that may still be running.

use super::{finish, wait};
use crate::{Handle, Result};

/// How to know that a command has completed.
#[derive(Clone, Copy)]
pub(super) enum Completion<'a> {
    Blocked,
    Event(&'a Handle),
    Queue(&'a Handle),
}

/// Host memory or a map that belongs to a command until that has completed.
///
/// Host memory that is dropped before then is never freed, since the command may still use it.
pub struct Pending<'a, T> {
    value: Option<T>,
    completion: Completion<'a>,
    /// What to do with the value of a command that nobody has waited for.
    abandon: fn(T),
}

impl<'a, T> Pending<'a, T> {
    pub(super) fn new(value: T, completion: Completion<'a>, abandon: fn(T)) -> Self {
        Self { value: Some(value), completion, abandon }
    }

    /// Gives the value once the command has completed. After a blocking command this makes no call. Otherwise it
    /// waits for the event that was [recorded](super::Command::recording) or, with none, finishes the queue.
    pub fn wait(self) -> Result<T> {
        match self.completion {
            Completion::Blocked => Ok(()),
            Completion::Event(event) => wait(&[event]),
            Completion::Queue(queue) => finish(queue),
        }?;
        // SAFETY: the command has just been seen to complete.
        Ok(unsafe { self.assume_complete() })
    }

    /// Gives the value without a call.
    ///
    /// # Safety
    /// The command must have completed before the memory is read, written or freed.
    pub unsafe fn assume_complete(mut self) -> T {
        self.value.take().expect("only this method and the destructor take the value")
    }
}

impl<T> Drop for Pending<'_, T> {
    fn drop(&mut self) {
        match (self.value.take(), self.completion) {
            (None, _) | (_, Completion::Blocked) => {}
            (Some(value), _) => (self.abandon)(value),
        }
    }
}
