//! Turns names, globs and shards into the list of cases to run.

use super::Suite;
use super::catalog::{Catalog, Entry, Origin};
use super::quick::QuickList;
use super::routes::{self, Wish};
use crate::case::registry::Case;
use crate::exit::Fatal;
use crate::generate::Recipe;
use crate::kernel_file;
use crate::model::{Harm, PROBE, Route, Selection, VIA};
use fnv::FnvHashSet;
use globset::GlobMatcher;
use once_cell::unsync::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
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

/// What the user has asked to run.
pub struct Request<'a> {
    /// Names, globs, files and folders.
    pub selectors: &'a [String],
    /// Names and globs only.
    pub names: &'a [String],
    /// To choose from in place of the suite's cases.
    pub generated: Option<Vec<Entry>>,
    /// No case but these.
    pub failed: Option<&'a HashSet<String>>,
    pub known_issues: KnownIssues,
    /// As they were typed, for the record.
    pub arguments: Vec<String>,
    pub via: &'a [Route],
    /// If there are any, a case must be able to show one.
    pub harms: &'a [Harm],
    pub quick: bool,
    pub shard: Option<[u32; 2]>,
}

/// Which of the cases that are marked as known issues run.
#[derive(Clone, Copy, PartialEq)]
pub enum KnownIssues {
    All,
    IfNamed,
    None,
}

/// The cases to run, and what they are a shard of.
pub fn select(suite: &Suite, catalog: &Catalog, mut request: Request) -> Result<(Vec<Entry>, Selection), Fatal> {
    let (built_in, files, mut texts) = candidates(catalog, request.selectors)?;
    texts.extend(request.names);
    if let Some(text) = texts.iter().find(|text| crate::family_of(text.trim()) == VIA && !request.via.is_empty()) {
        return Err(Fatal::usage(format!("{text} has its route already; leave out --via, or the route in that name")));
    }
    let names_nothing = texts.is_empty() && files.is_empty() && request.generated.is_none() && request.failed.is_none();
    let is_default = names_nothing && request.via.is_empty();
    let (mut pool, in_files) = (request.generated.take().unwrap_or(built_in), Names::of(&files));
    pool.retain(|entry| !in_files.has(entry));
    let in_pool = Names::of(&pool);
    let quick = request.quick.then(|| QuickList::parse(suite.quick)).transpose()?;
    let mut entries = Vec::new();
    for (route, wish) in routes::wishes(suite, &request, &texts, is_default) {
        let mut added = existing_once_named(&wish);
        added.retain(|entry| !in_pool.has(entry) && !in_files.has(entry));
        let choose_from = |in_suite: &Names| choose(catalog, &request, quick.as_ref(), [in_suite, &in_files], &wish);
        let chosen = match added.is_empty() {
            true => choose_from(&in_pool)?,
            false => choose_from(&Names::of(&[pool.clone(), added].concat()))?,
        };
        entries.extend(chosen.into_iter().map(|entry| route.map(|route| entry.via(route)).unwrap_or(entry)));
    }
    let mut names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    names.sort_unstable();
    let names = format!("{:016x}", crate::stable_hash(&names.join("\n")));
    let sources = catalog.hash_of_sources(suite, &entries);
    if let Some([k, n]) = request.shard {
        entries.retain(|entry| crate::stable_hash(shard_key(entry)) % u64::from(n) == u64::from(k - 1));
    }
    let is_whole = is_default && !request.quick && request.harms.is_empty();
    Ok((entries, Selection { arguments: request.arguments, names, sources, is_whole }))
}

/// The cases of one route, by their ordinary names, from the suite's and the files'.
fn choose(
    catalog: &Catalog,
    request: &Request,
    quick: Option<&QuickList>,
    [in_suite, in_files]: [&Names; 2],
    Wish { texts, takes_all, failed }: &Wish,
) -> Result<Vec<Entry>, Fatal> {
    let (failed, known_issues) = (failed.as_ref(), request.known_issues);
    let all = || in_suite.entries.iter().chain(in_files.entries);
    if let Some(failed) = failed.filter(|_| *takes_all) {
        account_for(failed, all())?;
    }
    let mut groups = if texts.is_empty() { Vec::new() } else { matching(in_suite, in_files, texts)? };
    if *takes_all {
        groups.extend(matching(in_suite, in_files, &[])?);
        groups.extend(failed.map(|_| in_suite.entries.iter().collect()));
    }

    let is_wanted = |entry: &&Entry| {
        let can_show = |&harm: &Harm| catalog.harm_of(&entry.name).can_show(harm);
        failed.is_none_or(|failed| failed.contains(&entry.name))
            && (request.harms.is_empty() || request.harms.iter().any(can_show))
            && catalog.registered(&entry.name).is_none_or(|case| {
                let is_asked_for = || failed.is_some() || texts.iter().any(|text| asks_for(text, case));
                case.registration.known_issue.is_empty()
                    || known_issues == KnownIssues::All
                    || known_issues == KnownIssues::IfNamed && is_asked_for()
            })
    };
    // Sampling what failed would hide failures.
    let quick = quick.filter(|_| failed.is_none());
    let mut chosen = FnvHashSet::default();
    // Each argument is sampled by itself, so that none goes without a case for another's sake.
    for mut matches in groups {
        matches.retain(is_wanted);
        chosen.extend(quick.map(|quick| quick.sample(&matches)).unwrap_or(matches).into_iter().map(std::ptr::from_ref));
    }
    Ok(all().filter(|&entry| chosen.contains(&std::ptr::from_ref(entry))).cloned().collect())
}

/// The generated kernels and sequences that the wish names, and the probe.
fn existing_once_named(Wish { texts, failed, .. }: &Wish) -> Vec<Entry> {
    let names: BTreeSet<&String> = texts.iter().chain(failed.iter().flatten()).collect();
    let mut recipes: Vec<Recipe> = names.iter().filter_map(|name| Recipe::parse(name)).collect();
    recipes.sort_by_key(|recipe| (recipe.seed, recipe.number));
    let sequences: BTreeSet<_> = names.iter().filter_map(|name| crate::sequence::Recipe::parse(name)).collect();
    let probe = names.iter().any(|name| *name == PROBE).then(Entry::probe);
    let all = recipes.into_iter().map(Entry::generated).chain(sequences.into_iter().map(Entry::sequence)).chain(probe);
    let mut seen = HashSet::new();
    all.filter(|entry| seen.insert(entry.name.clone())).collect()
}

/// Whether `text` names this very case or its test, as a known issue must be named.
fn asks_for(text: &str, case: &Case) -> bool {
    text == case.name || text.split("::").any(|segment| segment == case.registration.function)
}

/// Speaks of the earlier failures that cannot be run again, so that their absence is not taken for a cure.
fn account_for<'a>(failed: &HashSet<String>, entries: impl Iterator<Item = &'a Entry>) -> Result<(), Fatal> {
    let mut absent: BTreeSet<&str> = failed.iter().map(String::as_str).collect();
    entries.for_each(|entry| _ = absent.remove(entry.name.as_str()));
    if let Some(name) = absent.iter().find(|name| crate::family_of(name) == kernel_file::FAMILY) {
        return Err(Fatal::usage(format!("{name} failed in a kernel file; give that run's files or folders again")));
    }
    absent.iter().for_each(|name| eprintln!("note: {} failed, but is no case to run again", name.escape_debug()));
    Ok(())
}

/// The suite's cases, those of the files and folders among the arguments, and the other arguments.
type Candidates<'a> = (Vec<Entry>, Vec<Entry>, Vec<&'a String>);

fn candidates<'a>(catalog: &Catalog, arguments: &'a [String]) -> Result<Candidates<'a>, Fatal> {
    let built_in = catalog.built_in()?;
    let (paths, mut texts): (Vec<&String>, Vec<&String>) = arguments.iter().partition(|text| is_path(text));
    let mut paths: Vec<&str> = paths.into_iter().map(String::as_str).collect();
    let mut in_files = if paths.is_empty() { Vec::new() } else { catalog.in_files(&paths)? };
    // What a bare word selects must not depend on the current folder, so a case's name comes first.
    let names_a_case = |text: &str| {
        text == VIA
            || built_in.iter().chain(&in_files).any(|entry| entry.name.split("::").any(|segment| segment == text))
    };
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
        in_files = catalog.in_files(&paths)?;
    }
    Ok((built_in, in_files, texts))
}

/// Whether this cannot be a NAME or a GLOB.
fn is_path(text: &str) -> bool {
    text.contains('/')
        || [".", ".."].contains(&text)
        || kernel_file::has_extension(Path::new(text)) && !text.contains("::")
}

fn shard_key(entry: &Entry) -> &str {
    if matches!(entry.origin, Origin::Generated(_) | Origin::Calls(_)) { &entry.group } else { test_of(&entry.name) }
}

/// `family::test`, after the route if there is one. A test's cases stay in one shard, where they can share builds.
pub fn test_of(name: &str) -> &str {
    let segments = if Route::split(name).0.is_some() { 4 } else { 2 };
    name.match_indices("::").nth(segments - 1).map_or(name, |(end, _)| &name[..end])
}

/// The cases of each test, which need not be neighbours: their order is the one that shares builds best.
pub fn by_test<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Vec<&'a Entry>> {
    let mut tests: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    for entry in entries {
        tests.entry(test_of(&entry.name)).or_default().push(entry);
    }
    tests.into_values().collect()
}

/// The matches of each text. A text chooses among the files' cases if it can, and else among the suite's.
/// Files that no text chooses among are taken whole, as is the suite when nothing at all is named.
fn matching<'a>(in_suite: &Names<'a>, in_files: &Names<'a>, texts: &[String]) -> Result<Vec<Vec<&'a Entry>>, Fatal> {
    let (suite, files) = (in_suite.entries, in_files.entries);
    if texts.is_empty() {
        return Ok(vec![if files.is_empty() { suite } else { files }.iter().collect()]);
    }
    let (mut groups, mut takes_files_whole) = (Vec::new(), true);
    for text in texts {
        let mut matches = in_files.matches(text)?;
        takes_files_whole &= matches.is_empty();
        if matches.is_empty() {
            matches = in_suite.matches(text)?;
        }
        if matches.is_empty() {
            let advice = suggestions(text, files.iter().chain(suite));
            return Err(Fatal::usage(format!("no case or file is named {text}{advice}")));
        }
        groups.push(matches);
    }
    groups.extend(takes_files_whole.then(|| files.iter().collect()));
    Ok(groups)
}

/// Cases, ready to be looked up many times.
struct Names<'a> {
    entries: &'a [Entry],
    exact: HashMap<&'a str, &'a Entry>,
    /// The name of each entry, with `::` around it.
    enclosed: OnceCell<Vec<String>>,
}

impl<'a> Names<'a> {
    fn of(entries: &'a [Entry]) -> Self {
        let exact = entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        Self { entries, exact, enclosed: OnceCell::new() }
    }

    fn has(&self, entry: &Entry) -> bool {
        self.exact.contains_key(entry.name.as_str())
    }

    fn matches(&self, text: &str) -> Result<Vec<&'a Entry>, Fatal> {
        // A full name means that case alone, so that a rerun command does not run its namesakes too.
        if let Some(&exact) = self.exact.get(text) {
            return Ok(vec![exact]);
        }
        let selector = Selector::parse(text)?;
        let enclose = |entry: &Entry| ["::", &entry.name, "::"].concat();
        let enclosed = self.enclosed.get_or_init(|| self.entries.iter().map(enclose).collect());
        Ok(self
            .entries
            .iter()
            .zip(enclosed)
            .filter(|(_, name)| selector.matches(name))
            .map(|(entry, _)| entry)
            .collect())
    }
}

fn suggestions<'a>(text: &str, entries: impl Iterator<Item = &'a Entry>) -> String {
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
        let chosen =
            matching(&Names::of(&entries), &Names::of(&[]), &[text.to_owned()]).map_err(|fatal| fatal.message)?;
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
