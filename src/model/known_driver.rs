//! A released driver whose failures a suite has recorded.

/// With it, a run tells the failures that this release had from new ones.
#[derive(Clone, Copy, Debug)]
pub struct KnownDriver {
    /// What `--accept-known` takes.
    pub name: &'static str,
    /// What reports call it.
    pub title: &'static str,
    /// The text of its baseline.
    pub baseline: &'static str,
    /// The text of its skip list, which may be empty.
    pub skips: &'static str,
}
