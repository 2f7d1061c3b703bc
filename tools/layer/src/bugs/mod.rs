//! The planted bugs: plausible mistakes of a driver, each wrong only for some inputs.

mod api;
mod source;
mod wrapper;

pub use source::SourceBug;

/// One mistake, and where the suite should notice it.
pub struct Bug {
    /// Says what goes wrong.
    pub name: &'static str,
    /// The families that should notice the bug.
    pub families: Vec<&'static str>,
    /// Globs for the cases of those families to try first, likeliest first. They match a name with `::` appended.
    pub hints: Vec<String>,
    /// How the bug gets into the driver.
    pub kind: Kind,
}

/// How a bug gets into the driver.
pub enum Kind {
    /// By changing the OpenCL C that the driver is given.
    Source(SourceBug),
    /// By a function that hooks API calls.
    Api(fn()),
}

/// `names` have commas between them.
pub(crate) fn plant(names: &str) -> Result<(), String> {
    let mut in_source = Vec::new();
    for name in names.split(',') {
        match catalogue().into_iter().find(|bug| bug.name == name).ok_or(format!("no bug is called {name}"))?.kind {
            Kind::Source(bug) => in_source.push(bug),
            Kind::Api(hook) => hook(),
        }
    }
    if !in_source.is_empty() {
        source::plant(in_source);
    }
    if crate::calls::has_lost_a_hook() { Err(format!("two of {names} change the same call")) } else { Ok(()) }
}

/// Every bug, in a fixed order.
pub fn catalogue() -> Vec<Bug> {
    source::catalogue().chain(api::catalogue()).collect()
}

fn hints_from(words: &str) -> impl Iterator<Item = String> {
    words.split_whitespace().map(|word| format!("*{word}*"))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn names_are_unique_and_each_bug_has_a_family() {
        let mut names = HashSet::new();
        for bug in super::catalogue() {
            assert!(names.insert(bug.name), "{} is listed twice", bug.name);
            assert!(!bug.families.is_empty(), "{} has no family", bug.name);
        }
    }
}
