//! Users' baselines and skip lists hold case names, so a change of names must show in review.

use std::collections::BTreeMap;
use std::hash::Hasher;

use expect_test::expect_file;

use crate::folder::Folder;

#[test]
fn the_case_names_match_their_snapshot() {
    let listed = Folder::new().run("--list -a").exits(0).text;
    let mut tests: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for name in listed.lines() {
        let test = name.match_indices("::").nth(1).map_or(name, |(end, _)| &name[..end]);
        tests.entry(test).or_default().push(name);
    }
    let mut lines = String::from("# Each test, its number of cases, and a hash of their names.\n");
    for (test, mut names) in tests {
        names.sort_unstable();
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(names.join("\n").as_bytes());
        lines += &format!("{test} {} {:08x}\n", names.len(), hasher.finish() as u32);
    }
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/names.txt")].assert_eq(&lines);
}
