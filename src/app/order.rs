//! Puts the cases of a long run in the order that gives a failure soonest.

use crate::exit::Fatal;
use crate::model::Header;
use crate::report::Reporter;
use crate::runner::{Entry, QuickList, Suite};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// A shorter run is over in seconds, and keeps the order that shares builds best.
const FEWEST_ARRANGED: usize = 500;
const MOST_REMEMBERED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

pub fn arrange(
    entries: Vec<Entry>,
    suite: &Suite,
    last: &LastFailures,
    reporter: &Reporter,
) -> Result<Vec<Entry>, Fatal> {
    let last = last.read();
    let failed: HashSet<&str> = last.lines().collect();
    let quick = QuickList::parse(suite.quick)?.sample(&Vec::from_iter(&entries));
    let quick: HashSet<&str> = quick.into_iter().map(|entry| entry.name.as_str()).collect();
    let stage_of = |entry: &Entry| match entry.name.as_str() {
        name if failed.contains(name) => Stage::FailedLastTime,
        name if reporter.is_known_to_disrupt(name) => Stage::KnownToDisrupt,
        name if quick.contains(name) => Stage::Quick,
        _ => Stage::Rest,
    };
    let stages: Vec<Stage> = entries.iter().map(stage_of).collect();
    Ok(interleaved(stages.into_iter().zip(entries)))
}

/// Within a stage the families take turns, each with the cases of one file, which share builds.
fn interleaved(staged: impl Iterator<Item = (Stage, Entry)>) -> Vec<Entry> {
    let (mut turns_taken, mut places) = (HashMap::new(), HashMap::new());
    let mut placed: Vec<_> = staged
        .map(|(stage, entry)| {
            let files_so_far = places.len();
            let place = *places.entry((stage, entry.group.clone())).or_insert_with(|| {
                let turn: &mut usize =
                    turns_taken.entry((stage, crate::family_of(&entry.name).to_owned())).or_default();
                *turn += 1;
                (stage, *turn, files_so_far)
            });
            (place, entry)
        })
        .collect();
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, entry)| entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Origin;

    #[test]
    fn families_take_turns_within_a_stage_and_a_file_stays_together() {
        use Stage::*;
        let cases = [
            (Rest, "a::x1"),
            (Quick, "a::x2"),
            (Rest, "a::x3"),
            (Rest, "a::y1"),
            (Rest, "b::z1"),
            (FailedLastTime, "b::z2"),
        ];
        let entry = |name: &str| Entry { name: name.into(), group: name[..4].into(), origin: Origin::Registered };
        let order = interleaved(cases.into_iter().map(|(stage, name)| (stage, entry(name))));
        let names: Vec<&str> = order.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!(names, ["b::z2", "a::x2", "a::x1", "a::x3", "b::z1", "a::y1"]);
    }
}
