//! Extensions that have no family of their own, and the rules that hold for all extensions.

pub mod answers;
pub mod ballast;
mod byte_store;
pub mod command;
mod device_address;
mod device_queries;
mod functions;
mod kernel_clock;
mod lists;
mod macros;
pub mod pointers;
mod queues;
mod semaphore;
mod sub_group_info;
mod suggested_size;

use cl_utest::{Outcome, Revision, Stop, Test};

/// Skips the case unless the device lists the extension. Unlike a `Need`, this does not count as exercising it.
fn require_listed(t: &Test, extension: &str) -> Outcome {
    if t.device().has(extension) { Ok(()) } else { Err(Stop::skip(format!("needs {extension}"))) }
}

/// Skips the case unless the device lists the extension with this revision or a later one.
pub fn require_revision(t: &Test, extension: &str, since: Revision) -> Outcome {
    let is_new_enough = t.device().revision(extension) >= Some(since);
    if is_new_enough { Ok(()) } else { Err(Stop::skip(format!("needs {extension} {since}"))) }
}
