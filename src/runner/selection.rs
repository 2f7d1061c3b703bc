//! Turns names, globs and shards into the list of cases to run.

use super::Suite;
use super::catalog::{Catalog, Entry, Origin};
use super::options::Options;
use super::quick::QuickList;
use crate::case::registry::Case;
use crate::exit::Fatal;
use crate::kernel_file;
use globset::GlobMatcher;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

enum Selector {
    /// Whole segments, with `::` around them.
    Segments(String),
    Glob(GlobMatcher),
}

impl Selector {
    fn parse(text: &str) -> Result<Self, Fatal> {
        if !text.contains(['*', '?', '[', '{']) {
            return Ok(Self::Segments(format!("::{}::", text.trim().trim_matches(':'))));
        }
        let glob = globset::Glob::new(&format!("*::{}::*", text.trim()))
            .map_err(|error| Fatal::usage(format!("bad glob {text}: {}", error.kind())))?;
        Ok(Self::Glob(glob.compile_matcher()))
    }

    /// `name` has `::` around it.
    fn matches(&self, name: &str) -> bool {
        match self {
            Self::Segments(segments) => name.contains(segments),
            Self::Glob(glob) => glob.is_match(name),
        }
    }
}

pub fn select(suite: &Suite, catalog: &Catalog, options: &Options) -> Result<Vec<Entry>, Fatal> {
    let (mut entries, mut texts) = candidates(catalog, &options.selectors)?;
    texts.extend(&options.cases);
    let failed = options.reports.failed_before()?;
    entries = options.generation.selection(options.seed).unwrap_or(entries);
    crate::generate::add_named(&mut entries, texts.iter().copied().chain(failed.iter().flatten()));
    if let Some(failed) = failed.as_ref().filter(|_| options.selectors.is_empty() && texts.is_empty()) {
        account_for(failed, &entries)?;
    }

    let is_wanted = |entry: &&Entry| {
        failed.as_ref().is_none_or(|failed| failed.contains(&entry.name))
            && catalog.registered(&entry.name).is_none_or(|case| {
                let is_asked_for = || failed.is_some() || texts.iter().any(|text| asks_for(text, case));
                case.registration.known_issue.is_empty() || options.all || !options.no_issues && is_asked_for()
            })
    };
    // Sampling what failed would hide failures.
    let quick = (options.quick && failed.is_none()).then(|| QuickList::parse(suite.quick)).transpose()?;
    let mut chosen = HashSet::new();
    // Each argument is sampled by itself, so that none goes without a case for another's sake.
    for mut matches in matching(&entries, &texts)? {
        matches.retain(is_wanted);
        chosen.extend(
            quick.as_ref().map(|quick| quick.sample(&matches)).unwrap_or(matches).iter().map(|entry| &entry.name),
        );
    }
    let keep: Vec<bool> = entries.iter().map(|entry| chosen.contains(&entry.name)).collect();
    entries = entries.into_iter().zip(keep).filter_map(|(entry, keep)| keep.then_some(entry)).collect();
    if let Some([k, n]) = options.shard {
        entries.retain(|entry| crate::stable_hash(shard_key(entry)) % u64::from(n) == u64::from(k - 1));
    }
    Ok(entries)
}

/// Whether `text` names this very case or its test, as a known issue must be named.
fn asks_for(text: &str, case: &Case) -> bool {
    text == case.name || text.split("::").any(|segment| segment == case.registration.function)
}

/// Speaks of the earlier failures that cannot be run again, so that their absence is not taken for a cure.
fn account_for(failed: &HashSet<String>, entries: &[Entry]) -> Result<(), Fatal> {
    let mut absent: BTreeSet<&str> = failed.iter().map(String::as_str).collect();
    entries.iter().for_each(|entry| _ = absent.remove(entry.name.as_str()));
    if let Some(name) = absent.iter().find(|name| crate::family_of(name) == kernel_file::FAMILY) {
        return Err(Fatal::usage(format!("{name} failed in a kernel file; give that run's files or folders again")));
    }
    absent.iter().for_each(|name| eprintln!("note: {} failed, but is no case to run again", name.escape_debug()));
    Ok(())
}

/// The cases to choose from, and the arguments that choose: those of the files and folders among
/// the arguments, or without any the suite's.
fn candidates<'a>(catalog: &Catalog, arguments: &'a [String]) -> Result<(Vec<Entry>, Vec<&'a String>), Fatal> {
    let built_in = catalog.built_in()?;
    let (paths, mut texts): (Vec<&String>, Vec<&String>) = arguments.iter().partition(|text| is_path(text));
    let mut paths: Vec<&str> = paths.into_iter().map(String::as_str).collect();
    let mut entries = if paths.is_empty() { built_in } else { catalog.in_files(&paths)? };
    // What a bare word selects must not depend on the current folder, so a case's name comes first.
    let names_a_case = |text: &str| entries.iter().any(|entry| entry.name.split("::").any(|segment| segment == text));
    let known = paths.len();
    texts.retain(|text| {
        let is_on_disk = Path::new(text).exists();
        if is_on_disk && !names_a_case(text) {
            paths.push(text);
            return false;
        }
        if is_on_disk && kernel_file::holds_tests(&catalog.files, Path::new(text)) {
            eprintln!("note: {text} is taken as a NAME; for the kernel files here, write ./{text}");
        }
        true
    });
    if paths.len() > known {
        entries = catalog.in_files(&paths)?;
    }
    Ok((entries, texts))
}

/// Whether this cannot be a NAME or a GLOB.
fn is_path(text: &str) -> bool {
    text.contains('/')
        || [".", ".."].contains(&text)
        || kernel_file::has_extension(Path::new(text)) && !text.contains("::")
}

fn shard_key(entry: &Entry) -> &str {
    if matches!(entry.origin, Origin::Generated(_)) { &entry.group } else { test_of(&entry.name) }
}

/// `family::test`. A test's cases stay in one shard, where they can share builds.
pub fn test_of(name: &str) -> &str {
    name.match_indices("::").nth(1).map_or(name, |(end, _)| &name[..end])
}

/// The cases of each test, which need not be neighbours: their order is the one that shares builds best.
pub fn by_test<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Vec<&'a Entry>> {
    let mut tests: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    for entry in entries {
        tests.entry(test_of(&entry.name)).or_default().push(entry);
    }
    tests.into_values().collect()
}

/// The matches of each text; with no text, everything.
fn matching<'a>(entries: &'a [Entry], texts: &[&String]) -> Result<Vec<Vec<&'a Entry>>, Fatal> {
    if texts.is_empty() {
        return Ok(vec![entries.iter().collect()]);
    }
    let names: Vec<String> = entries.iter().map(|entry| format!("::{}::", entry.name)).collect();
    let matches_of = |text: &&String| {
        // A full name means that case alone, so that a rerun command does not run its namesakes too.
        if let Some(exact) = entries.iter().find(|entry| entry.name == **text) {
            return Ok(vec![exact]);
        }
        let selector = Selector::parse(text)?;
        let matches: Vec<&Entry> =
            entries.iter().zip(&names).filter(|(_, name)| selector.matches(name)).map(|(entry, _)| entry).collect();
        if matches.is_empty() {
            return Err(Fatal::usage(format!("no case or file is named {text}{}", suggestions(text, entries))));
        }
        Ok(matches)
    };
    texts.iter().map(matches_of).collect()
}

fn suggestions(text: &str, entries: &[Entry]) -> String {
    let length = text.split("::").count();
    let mut candidates = BTreeSet::new();
    for entry in entries {
        candidates.extend(entry.name.split("::").collect::<Vec<_>>().windows(length).map(|run| run.join("::")));
    }
    let wanted = text.to_lowercase();
    let closeness = |candidate: &str| {
        let contained = if candidate.contains(&wanted) { 0.6 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&wanted, candidate).max(contained)
    };
    let mut near: Vec<(f64, String)> =
        candidates.into_iter().map(|name| (closeness(&name), name)).filter(|near| near.0 >= 0.55).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<String> = near.into_iter().take(4).map(|near| near.1).collect();
    if near.is_empty() { "; --list shows the names".into() } else { format!("; did you mean {}?", near.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select(text: &str) -> Result<Vec<String>, String> {
        let names = ["subgroup::reduce_add::int", "subgroup::reduce_add::uint", "workgroup::reduce_add::int"];
        let entries = names.map(|name| Entry { name: name.into(), group: String::new(), origin: Origin::Registered });
        let chosen = matching(&entries, &[&text.to_owned()]).map_err(|fatal| fatal.message)?;
        Ok(chosen[0].iter().map(|entry| entry.name.clone()).collect())
    }

    #[test]
    fn names_match_whole_segments_anywhere() {
        assert_eq!(select("reduce_add::int").unwrap(), ["subgroup::reduce_add::int", "workgroup::reduce_add::int"]);
        assert!(select("group").is_err());
    }

    #[test]
    fn globs_match_runs_of_segments() {
        assert_eq!(select("reduce_*").unwrap().len(), 3);
        assert_eq!(select("sub*::u*").unwrap(), ["subgroup::reduce_add::uint"]);
    }

    #[test]
    fn a_typo_gets_a_suggestion() {
        assert!(select("reduce_ad").unwrap_err().ends_with("did you mean reduce_add?"));
    }
}
