//! Lists the cases of every origin, as the [`Entry`]s that the supervisor deals in.

use super::Suite;
use crate::case::registry::{self, Case, Purpose};
use crate::exit::Fatal;
use crate::generate::{self, Generated, Recipe};
use crate::kernel_file::{self, FileCase, Library};
use crate::model::trace::Script;
use crate::model::{Harm, LOADING, PROBE, Route, TEARDOWN};
use crate::sequence::{self, Calls};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    Registered,
    File(FileCase),
    Generated(Generated),
    Calls(Calls),
    Probe,
    /// A shortened reproducer, which is run to see whether it still fails.
    Script(Box<Script>),
}

/// A case, as far as it must be known to schedule it and to find it again in a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// Neighbours in one group may be batched, and so share builds.
    pub group: String,
    pub origin: Origin,
}

impl Entry {
    pub fn generated(recipe: Recipe) -> Self {
        let group = format!("generated {} {}", recipe.seed, recipe.batch());
        Self { name: recipe.to_string(), group, origin: Origin::Generated(Generated::Invented(recipe)) }
    }

    pub fn sequence(recipe: sequence::Recipe) -> Self {
        let group = format!("sequence {} {}", recipe.seed, recipe.batch());
        Self { name: recipe.to_string(), group, origin: Origin::Calls(Calls::Invented(recipe)) }
    }

    /// The same case by another route. Only cases of one route share a batch.
    #[must_use]
    pub fn via(&self, route: Route) -> Self {
        let mut origin = self.origin.clone();
        if let Origin::File(FileCase { piglit_name: Some(name), .. }) = &mut origin {
            *name = route.qualify(name);
        }
        Self { name: route.qualify(&self.name), group: route.qualify(&self.group), origin }
    }

    pub fn route(&self) -> Option<Route> {
        Route::split(&self.name).0
    }

    pub fn probe() -> Self {
        Self { name: PROBE.into(), group: String::new(), origin: Origin::Probe }
    }

    /// The name that piglit gives the case, which the lists in Mesa's CI use.
    pub fn piglit_name(&self) -> Option<&str> {
        let Origin::File(case) = &self.origin else { return None };
        case.piglit_name.as_deref()
    }

    /// The arguments that select this case again.
    pub fn selectors(&self) -> Vec<String> {
        match &self.origin {
            Origin::Registered | Origin::Generated(_) | Origin::Calls(_) | Origin::Probe | Origin::Script(_) => {
                vec![self.name.clone()]
            }
            Origin::File(case) => case.paths.iter().chain([&self.name]).cloned().collect(),
        }
    }
}

pub struct Catalog {
    cases: Vec<Case>,
    by_name: HashMap<String, usize>,
    pub files: Library,
    has_generated_sample: bool,
    /// The benchmarks take the place of the suite's other cases.
    pub offers_benchmarks: bool,
    /// The cases of the kernel files seen so far, by the rest of their names.
    file_cases: RefCell<HashMap<String, HashSet<String>>>,
}

impl Catalog {
    pub fn new(suite: &Suite) -> Result<Self, Fatal> {
        let cases = registry::cases(|_| true).map_err(Fatal::usage)?;
        if cases.is_empty() {
            return Err(Fatal::usage(
                "no test is registered; a crate that holds tests must be named, as in `use my_tests as _;`",
            ));
        }
        let by_name = cases.iter().enumerate().map(|(index, case)| (case.name.clone(), index)).collect();
        Ok(Self {
            cases,
            by_name,
            files: Library::new(suite.kernel_folder()),
            has_generated_sample: suite.has_generated_sample,
            offers_benchmarks: false,
            file_cases: RefCell::default(),
        })
    }

    /// The suite's own cases.
    pub fn built_in(&self) -> Result<Vec<Entry>, Fatal> {
        let entry = |case: &Case| Entry {
            name: case.name.clone(),
            group: case.registration.file.to_owned(),
            origin: Origin::Registered,
        };
        let is_offered = |case: &&Case| (case.registration.purpose != Purpose::Test) == self.offers_benchmarks;
        let mut entries: Vec<Entry> = self.cases.iter().filter(is_offered).map(entry).collect();
        if self.offers_benchmarks {
            return Ok(entries);
        }
        for file in self.file_entries(kernel_file::built_in(&self.files)) {
            if self.by_name.contains_key(&file.name) {
                return Err(Fatal::usage(format!("a test and a kernel file both have a case {}", file.name)));
            }
            entries.push(file);
        }
        entries.extend(generate::fixed().filter(|_| self.has_generated_sample).map(Entry::generated));
        entries.extend(sequence::fixed().filter(|_| self.has_generated_sample).map(Entry::sequence));
        Ok(entries)
    }

    /// The cases of these kernel files and folders.
    pub fn in_files(&self, paths: &[&str]) -> Result<Vec<Entry>, Fatal> {
        Ok(self.file_entries(kernel_file::named(&self.files, paths)?))
    }

    fn file_entries(&self, cases: Vec<(String, FileCase)>) -> Vec<Entry> {
        let entry = |(name, case): (String, FileCase)| {
            let (file, test) = name.rsplit_once("::").unwrap_or_default();
            self.file_cases.borrow_mut().entry(file.to_owned()).or_default().insert(test.to_owned());
            Entry { group: file.to_owned(), name, origin: Origin::File(case) }
        };
        cases.into_iter().map(entry).collect()
    }

    pub fn registered(&self, name: &str) -> Option<&Case> {
        self.by_name.get(Route::ordinary(name)).map(|&index| &self.cases[index])
    }

    /// What the case's test looks for.
    pub fn harm_of(&self, name: &str) -> Harm {
        self.registered(name).map(|case| case.harm).unwrap_or_default()
    }

    /// Changes with the text of any test or kernel of the suite, and of the kernel files behind these entries.
    pub fn hash_of_sources(&self, suite: &Suite, entries: &[Entry]) -> String {
        fn add_folder(hasher: &mut Xxh3Default, folder: &include_dir::Dir) {
            folder.files().for_each(|file| hasher.update(file.contents()));
            folder.dirs().for_each(|inner| add_folder(hasher, inner));
        }
        let mut hasher = Xxh3Default::new();
        add_folder(&mut hasher, suite.tests);
        let given = entries
            .iter()
            .filter_map(|entry| if let Origin::File(case) = &entry.origin { Some(&case.location) } else { None });
        let mut locations = kernel_file::built_in_locations(&self.files);
        locations.extend(given.filter(|location| !location.built_in).cloned());
        locations.dedup();
        locations.iter().for_each(|location| hasher.update(&self.files.read(location).unwrap_or_default()));
        format!("{:016x}", hasher.digest())
    }

    /// The names of the suite's cases, and of those in the kernel files that have been read.
    pub fn names(&self) -> Vec<String> {
        let files = self.file_cases.borrow();
        let in_files = files.iter().flat_map(|(file, tests)| tests.iter().map(move |test| format!("{file}::{test}")));
        let generated = generate::fixed().filter(|_| self.has_generated_sample).map(|recipe| recipe.to_string());
        let sequences = sequence::fixed().filter(|_| self.has_generated_sample).map(|recipe| recipe.to_string());
        self.by_name.keys().cloned().chain(in_files).chain(generated).chain(sequences).collect()
    }

    /// Whether some run could give a result of this name.
    pub fn could_have(&self, name: &str) -> bool {
        let name = Route::ordinary(name);
        let (file, test) = name.rsplit_once("::").unwrap_or_default();
        let in_a_file = match self.file_cases.borrow().get(file) {
            Some(tests) => tests.contains(test) || tests.contains(kernel_file::MALFORMED),
            None => file.split_once("::").is_some_and(|(family, _)| family == kernel_file::FAMILY),
        };
        in_a_file
            || Recipe::parse(name).is_some()
            || sequence::Recipe::parse(name).is_some()
            || self.by_name.contains_key(name)
            || [LOADING, TEARDOWN, PROBE].contains(&name)
    }
}
