//! Lets a test keep one failure from being repeated, in its own steps or in later cases.

use super::Test;
use crate::cl::state;

impl Test<'_> {
    /// Whether a check of the case has failed so far.
    pub fn has_failed(&self) -> bool {
        self.session().has_failed()
    }

    /// Says that a driver which fails this case may fail later ones for the same reason. They then get a new process.
    pub fn may_spoil_process(&self) {
        state::current().may_spoil_process = true;
    }
}
