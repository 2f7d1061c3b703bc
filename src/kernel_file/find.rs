//! Finds kernel files, and names their cases.

use super::Launch;
use super::header::NO_TEST;
use super::library::{Library, Location, Unusable};
use crate::exit::Fatal;
use include_dir::Dir;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

/// The family of the files that the command line names.
pub const FAMILY: &str = "file";
/// The last segment of the case that stands for a malformed file.
pub const MALFORMED: &str = "malformed";
const LONGEST_SEGMENT: usize = 100;

/// How a worker, or a rerun command, finds a case again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileCase {
    pub location: Location,
    /// Absent where the file is only built, or is malformed.
    pub(super) test: Option<usize>,
    /// The paths that, given again, give the case the same name.
    #[serde(skip)]
    pub paths: Arc<[String]>,
    /// As deqp-runner spells it. The suite's own files have none.
    #[serde(skip)]
    pub piglit_name: Option<String>,
}

struct Found {
    location: Location,
    cases: Vec<FoundCase>,
}

struct FoundCase {
    /// The last of its name.
    segment: String,
    /// The position and the name of its `[test]`.
    test: Option<(usize, String)>,
}

pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["cl", "program_test"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Each of the suite's kernel files, whether or not it describes tests.
pub fn built_in_locations(library: &Library) -> Vec<Location> {
    let mut paths = BTreeSet::new();
    embedded_paths(library.kernels.embedded, &mut paths);
    for folder in &library.kernels.folders {
        paths.extend(walk(folder).filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_owned())));
    }
    paths.into_iter().map(|path| Location::new(path, true)).collect()
}

/// The cases of the self-describing files among the suite's kernels.
pub fn built_in(library: &Library) -> Vec<(String, FileCase)> {
    let (mut cases, mut names) = (Vec::new(), Unique::default());
    for found in built_in_locations(library).into_iter().filter_map(|location| among_others(library, location)) {
        let name = match segments(found.location.path()) {
            name if name.contains("::") => name,
            name => format!("{FAMILY}::{name}"),
        };
        cases.extend(found.named(&names.claim(name), &Arc::default()));
    }
    cases
}

/// The cases of these files and folders.
///
/// A file is known by its own name. Only files of one name add the folders that tell them apart.
pub fn named(library: &Library, paths: &[&str]) -> Result<Vec<(String, FileCase)>, Fatal> {
    let mut files = BTreeMap::new();
    for path in paths.iter().map(Path::new) {
        for found in found_at(library, path)? {
            files.entry(real_path(found.location.path())).or_insert(found);
        }
    }
    let mut namesakes: HashMap<String, Vec<&Path>> = HashMap::new();
    for path in files.keys() {
        namesakes.entry(stem(path)).or_default().push(path);
    }
    let given = |path: &&Path| {
        let given = files[*path].location.path();
        // A bare word could be taken for an option or a NAME.
        let is_clear = given.is_absolute() || has_extension(given) && !given.to_string_lossy().starts_with('-');
        if is_clear { given.into() } else { Path::new(".").join(given) }.to_string_lossy().into_owned()
    };
    let (mut cases, mut names) = (Vec::new(), Unique::default());
    let mut claimants: HashMap<String, Vec<&Path>> = HashMap::new();
    for (path, found) in &files {
        // They are sorted, so what the first and the last share, all do.
        let all = &namesakes[&stem(path)];
        let (first, last) = (all[0], all[all.len() - 1]);
        let shared = first.ancestors().skip(1).find(|folder| last.starts_with(folder)).unwrap_or(Path::new(""));
        let name = format!("{FAMILY}::{}", segments(path.strip_prefix(shared).unwrap_or(path)));
        // Those two decide the folders in the name, and the files that wanted it first decide its number.
        let claimants = claimants.entry(name.clone()).or_default();
        claimants.push(path);
        let needed: BTreeSet<&Path> = claimants.iter().copied().chain([first, last]).collect();
        cases.extend(found.named(&names.claim(name), &needed.iter().map(given).collect()));
    }
    Ok(cases)
}

pub fn holds_tests(library: &Library, path: &Path) -> bool {
    walk(path).any(|file| among_others(library, Location::new(file, false)).is_some())
}

fn found_at(library: &Library, path: &Path) -> Result<Vec<Found>, Fatal> {
    if !path.is_dir() {
        let found = Found::new(library, Location::new(path, false));
        return found.map(|found| vec![found]).map_err(|unusable| Fatal::usage(unusable.message));
    }
    let found: Vec<Found> = walk(path).filter_map(|file| among_others(library, Location::new(file, false))).collect();
    if found.is_empty() {
        return Err(Fatal::file(path, NO_TEST.replacen("this file", "this folder's .cl or .program_test files", 1)));
    }
    Ok(found)
}

/// A malformed file becomes a failing case, so that its neighbours still run.
fn among_others(library: &Library, location: Location) -> Option<Found> {
    match Found::new(library, location.clone()) {
        Ok(found) => Some(found),
        Err(unusable) => (!unusable.is_plain_source)
            .then(|| Found { location, cases: vec![FoundCase { segment: MALFORMED.into(), test: None }] }),
    }
}

impl Found {
    fn new(library: &Library, location: Location) -> Result<Self, Unusable> {
        let (file, mut names) = (library.parse(&location)?, Unique::default());
        let case = |(index, test): (usize, &Launch)| FoundCase {
            segment: names.claim(segment(&test.name)),
            test: Some((index, test.name.clone())),
        };
        let mut cases: Vec<FoundCase> = file.tests.iter().enumerate().map(case).collect();
        if cases.is_empty() {
            cases.push(FoundCase { segment: "build".into(), test: None });
        }
        Ok(Self { location, cases })
    }

    fn named(&self, prefix: &str, paths: &Arc<[String]>) -> Vec<(String, FileCase)> {
        let path = (!self.location.built_in).then(|| real_path(self.location.path()));
        let case = |found: &FoundCase| {
            let (test, test_name) = found.test.as_ref().map(|(index, name)| (*index, name.as_str())).unzip();
            let piglit_name = path.as_ref().map(|path| piglit_name(path, test_name));
            let case = FileCase { location: self.location.clone(), test, paths: Arc::clone(paths), piglit_name };
            (format!("{prefix}::{}", found.segment), case)
        };
        self.cases.iter().map(case).collect()
    }
}

/// piglit groups its program tests by their folders, and deqp-runner replaces the commas that would split a field.
fn piglit_name(path: &Path, test: Option<&str>) -> String {
    let folders: Vec<_> = path.iter().rev().skip(1).take(2).map(|folder| folder.to_string_lossy()).collect();
    let group = match folders.iter().map(AsRef::as_ref).collect::<Vec<&str>>()[..] {
        ["fail", "build"] => "build@fail".to_owned(),
        ["build", ..] => "build".to_owned(),
        [_, "builtin"] => "execute@builtin".to_owned(),
        [folder @ ("store" | "vload" | "vstore"), ..] => format!("execute@{folder}"),
        _ => "execute".to_owned(),
    };
    let file = path.file_stem().unwrap_or_default().to_string_lossy();
    let test = test.map_or(String::new(), |test| format!("@{test}"));
    format!("program@{group}@{file}{test}").to_lowercase().replace(',', "-")
}

/// The kernel files under a folder, and whatever cannot be looked into. Hidden entries are left out.
fn walk(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let visible = entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    visible.filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir() && has_extension(entry.path())).then(|| entry.into_path()),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => {
            error.path().filter(|path| !is_hidden(path) && (has_extension(path) || path.is_dir())).map(Into::into)
        }
    })
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn embedded_paths(folder: &Dir, paths: &mut BTreeSet<PathBuf>) {
    let files = folder.files().map(include_dir::File::path);
    paths.extend(files.filter(|path| has_extension(path) && !is_hidden(path)).map(Into::into));
    folder.dirs().filter(|inner| !is_hidden(inner.path())).for_each(|inner| embedded_paths(inner, paths));
}

/// The same for every spelling of the folder; a file that is a link keeps its own name.
fn real_path(path: &Path) -> PathBuf {
    let real = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    real().unwrap_or_else(|| path.into())
}

fn stem(path: &Path) -> String {
    segment(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn segments(path: &Path) -> String {
    let folders = path.parent().into_iter().flatten().map(|folder| segment(&folder.to_string_lossy()));
    folders.chain([stem(path)]).collect::<Vec<_>>().join("::")
}

/// Free text as a segment that needs no quoting.
fn segment(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_.+-".contains(c)).filter(|word| !word.is_empty());
    let mut segment = words.collect::<Vec<_>>().join("_").trim_matches('.').to_owned();
    segment.truncate(LONGEST_SEGMENT);
    if segment.is_empty() { "unnamed".into() } else { segment }
}

/// Numbers the names that repeat.
#[derive(Default)]
struct Unique {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Unique {
    fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        let number = self.repeats.entry(wanted.clone()).or_insert(1);
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{wanted}-{number}");
        }
        name
    }
}
