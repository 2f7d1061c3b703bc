//! Bugs planted in API calls.

mod image;
mod launch;
mod memory;
mod runtime;

use super::{Bug, Kind, hints_from};

/// A bug's name, words that the names of likely cases contain, and the function that plants it.
type Entry = (&'static str, &'static str, fn());

const GROUPS: [(&[&str], &[Entry]); 7] = [
    (&["ndrange", "work_item", "group_size"], launch::RANGES),
    (&["subgroup"], launch::SUB_GROUP_QUERIES),
    (&["structs"], launch::ARGUMENTS),
    (&["memory"], memory::BUGS),
    (&["image"], image::BUGS),
    (&["compiler", "runtime"], runtime::BUILD_OPTIONS),
    (&["runtime", "memory"], runtime::BUGS),
];

pub(super) fn catalogue() -> impl Iterator<Item = Bug> {
    GROUPS.into_iter().flat_map(|(families, entries)| {
        entries.iter().map(|&(name, hints, hook)| Bug {
            name,
            families: families.to_vec(),
            hints: hints_from(hints).collect(),
            kind: Kind::Api(hook),
        })
    })
}
