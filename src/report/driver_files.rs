//! Tells one build of a driver from another by the content of its files. Its version string stays the same for months.

use crate::model::Conditions;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;
use xxhash_rust::xxh3::Xxh3Default;

/// For a file that has gone or cannot be read.
const UNREADABLE: &str = "unreadable";

pub fn hash(path: &str) -> String {
    let mut hasher = Xxh3Default::new();
    let read = File::open(path).and_then(|file| io::copy(&mut BufReader::with_capacity(1 << 16, file), &mut hasher));
    read.map_or(UNREADABLE.into(), |_| format!("{:016x}", hasher.digest()))
}

pub fn name_of(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path)
}

/// One hash for the files that came with the driver's first context, wherever they lie. Empty if there are none.
pub fn digest(conditions: &Conditions) -> String {
    let hashes: BTreeSet<&str> = conditions.driver_files.values().map(String::as_str).collect();
    if hashes.is_empty() {
        String::new()
    } else {
        format!("{:016x}", crate::stable_hash(&Vec::from_iter(hashes).concat()))
    }
}

/// The hashes under each file name, since two machines may keep one build in different folders.
fn by_name(conditions: &Conditions) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut names: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (path, hash) in conditions.driver_files.iter().chain(&conditions.later_driver_files) {
        names.entry(name_of(path)).or_default().insert(hash.as_str());
    }
    names
}

/// The names of the files that both runs loaded, with other content.
pub fn differing<'a>(a: &'a Conditions, b: &Conditions) -> Vec<&'a str> {
    let others = by_name(b);
    let differs = |(name, hashes): &(&str, BTreeSet<&str>)| others.get(name).is_some_and(|other| other != hashes);
    by_name(a).into_iter().filter(differs).map(|(name, _)| name).collect()
}
