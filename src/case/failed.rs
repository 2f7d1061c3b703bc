//! Lets a test leave out steps that would only repeat a failure.

use super::Test;

impl Test<'_> {
    /// Whether a check of the case has failed so far.
    pub fn has_failed(&self) -> bool {
        self.session().has_failed()
    }
}
