//! Puts the cases of a long run in the order that gives a failure soonest.

use crate::exit::Fatal;
use crate::model::{Header, Route};
use crate::report::Reporter;
use crate::runner::{Entry, QuickList, Suite};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

/// A shorter run is over in seconds, and keeps the order that shares builds best.
const FEWEST_ARRANGED: usize = 500;
const MOST_REMEMBERED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    FailedLastTime,
    Quick,
    /// Among the others, each would cost them their worker's warm compiler, or their shared program. At the end, they
    /// would keep one worker busy while the others idle.
    KnownToDisrupt,
    Rest,
}

/// The new failures of the latest long run of a suite on a platform. They decide an order and nothing else, so a
/// file that cannot be read or written is no error.
pub struct LastFailures(Option<PathBuf>);

impl LastFailures {
    /// None for a short run.
    pub fn of(suite: &Suite, header: &Header, cases: usize) -> Option<Self> {
        let file = format!("{:016x}", crate::stable_hash(&format!("{}\n{}", suite.name, header.platform())));
        (cases >= FEWEST_ARRANGED).then(|| Self(dirs::cache_dir().map(|cache| cache.join("cl-utest").join(file))))
    }

    fn read(&self) -> String {
        self.0.as_ref().and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default()
    }

    pub fn write(&self, reporter: &Reporter) {
        let Some(path) = &self.0 else { return };
        let names: String = reporter.new_failures().take(MOST_REMEMBERED).map(|name| format!("{name}\n")).collect();
        let _ = match path.parent().filter(|_| !names.is_empty()) {
            Some(folder) => std::fs::create_dir_all(folder).and_then(|()| std::fs::write(path, names)),
            None => std::fs::remove_file(path),
        };
    }
}

/// `quick_list` is absent if the entries are its sample already.
pub fn arrange(
    entries: Vec<Entry>,
    quick_list: Option<&str>,
    last: &LastFailures,
    reporter: &Reporter,
) -> Result<Vec<Entry>, Fatal> {
    let last = last.read();
    let failed: HashSet<&str> = last.lines().collect();
    let quick_list = quick_list.map(QuickList::parse).transpose()?;
    let quick = quick_list.map(|list| quick_stage(&list, &entries)).unwrap_or_default();
    let stage_of = |entry: &Entry| match entry.name.as_str() {
        name if failed.contains(name) => Stage::FailedLastTime,
        name if reporter.is_known_to_disrupt(name) => Stage::KnownToDisrupt,
        name if quick.contains(name) => Stage::Quick,
        _ => Stage::Rest,
    };
    let stages: Vec<Stage> = entries.iter().map(stage_of).collect();
    Ok(interleaved(stages.into_iter().zip(entries)))
}

/// The sample has one case of each of the user's kernel files. Run apart from the others, it would double their builds.
fn quick_stage<'a>(list: &QuickList, entries: &'a [Entry]) -> HashSet<&'a str> {
    let names = list.sample(&Vec::from_iter(entries)).into_iter().map(|entry| entry.name.as_str());
    names.filter(|name| crate::family_of(Route::ordinary(name)) != crate::kernel_file::FAMILY).collect()
}

/// The cases of one file stay together, since they share builds. Each family's files are spread evenly over the stage.
/// Its larger ones come first: they check most for their builds, and would keep one worker busy at the end.
fn interleaved(staged: impl Iterator<Item = (Stage, Entry)>) -> Vec<Entry> {
    let mut families: BTreeMap<(Stage, String), BTreeMap<String, Vec<Entry>>> = BTreeMap::new();
    for (stage, entry) in staged {
        let files = families.entry((stage, crate::family_of(&entry.name).to_owned())).or_default();
        files.entry(entry.group.clone()).or_default().push(entry);
    }
    let mut placed = Vec::new();
    for ((stage, _), files) in families {
        let mut files = Vec::from_iter(files.into_values());
        files.sort_by_key(|cases| Reverse(cases.len()));
        let count = files.len() as f64;
        placed.extend((0..).zip(files).map(|(rank, cases)| (stage, (f64::from(rank) + 0.5) / count, cases)));
    }
    placed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    placed.into_iter().flat_map(|(_, _, cases)| cases).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Origin;

    #[test]
    fn the_cases_of_a_kernel_file_are_not_split_between_stages() {
        let entry = |name: &str| Entry { name: name.into(), group: String::new(), origin: Origin::Registered };
        let entries = ["a::x", "file::k::one", "file::k::two", "via::link::file::k::one"].map(entry);
        let Ok(list) = QuickList::parse("") else { panic!("an empty list is valid") };
        assert_eq!(quick_stage(&list, &entries), ["a::x"].into());
    }

    #[test]
    fn a_family_is_spread_over_its_stage_with_its_largest_file_first() {
        use Stage::*;
        let cases = [
            (Rest, "a::w1"),
            (Rest, "a::x1"),
            (Quick, "a::x2"),
            (Rest, "a::x3"),
            (Rest, "b::z1"),
            (FailedLastTime, "b::z2"),
        ];
        let entry = |name: &str| Entry { name: name.into(), group: name[..4].into(), origin: Origin::Registered };
        let order = interleaved(cases.into_iter().map(|(stage, name)| (stage, entry(name))));
        let names: Vec<&str> = order.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!(names, ["b::z2", "a::x2", "a::x1", "a::x3", "b::z1", "a::w1"]);
    }
}
