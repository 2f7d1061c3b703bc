//! Whether new workers still get a device.

const ATTEMPTS: usize = 3;

#[derive(Default)]
pub struct Loading {
    /// Since the last load that worked.
    failures: usize,
    no_device: Option<String>,
}

impl Loading {
    /// Whether there is no use in starting another worker.
    pub fn is_pointless(&self) -> bool {
        self.failures >= ATTEMPTS
    }

    pub fn no_device(&self) -> Option<&str> {
        self.no_device.as_deref()
    }

    pub fn succeeded(&mut self) {
        self.failures = 0;
    }

    pub fn failed(&mut self) {
        self.failures += 1;
    }

    /// A device may have room for fewer contexts than we have workers, so this only stops new ones.
    pub fn found_no_device(&mut self, reason: String) {
        self.failures = ATTEMPTS;
        self.no_device = Some(reason);
    }

    /// The next worker may need the room that this context took, so it gets a try.
    pub fn context_freed(&mut self) {
        self.failures = self.failures.min(ATTEMPTS - 1);
    }
}
