//! Tells which of the bugs in `kernels/generated` a finding looks like.
//!
//! Each of those files declares its `# symptoms:` and `# features:`, in lines that piglit takes for comments.

use super::feature::Feature;
use crate::kernel_file::{Library, built_in_locations};
use crate::model::Kind;
use clap::ValueEnum;
use std::collections::BTreeSet;

const FOLDER: &str = "generated";
const SYMPTOMS: &str = "# symptoms:";
pub const FEATURES: &str = "# features:";
/// The features that a finding may have beyond a bug's, as shrinking does not remove all that is incidental.
const MOST_EXTRA_FEATURES: usize = 2;

#[derive(Debug, PartialEq)]
struct KnownBug {
    symptoms: BTreeSet<Kind>,
    features: BTreeSet<Feature>,
}

impl KnownBug {
    fn declared_in(text: &str) -> Option<Self> {
        let words = |key| text.lines().find_map(|line| line.strip_prefix(key)).map(str::split_whitespace);
        let kind = |word| Kind::ALL.into_iter().find(|kind| kind.name() == word);
        Some(Self {
            symptoms: words(SYMPTOMS)?.map(kind).collect::<Option<_>>()?,
            features: words(FEATURES)?.map(|word| Feature::from_str(word, false).ok()).collect::<Option<_>>()?,
        })
    }

    /// How many features a finding has beyond this bug's, if it looks like it.
    fn distance(&self, symptom: Kind, features: &BTreeSet<Feature>) -> Option<usize> {
        let extra = features.difference(&self.features).count();
        let is_near = extra <= MOST_EXTRA_FEATURES.min(self.features.len());
        (self.symptoms.contains(&symptom) && self.features.is_subset(features) && is_near).then_some(extra)
    }
}

/// The paths of the suite's files that look most like a finding with this symptom and these features, if any do.
pub fn similar_bugs(files: &Library, symptom: Kind, features: &BTreeSet<Feature>) -> Vec<String> {
    let locations = built_in_locations(files).into_iter().filter(|location| location.path().starts_with(FOLDER));
    let distances = locations.filter_map(|location| {
        let bug = KnownBug::declared_in(&crate::text::decode(&files.read(&location).ok()?))?;
        Some((bug.distance(symptom, features)?, location.to_string()))
    });
    let distances: Vec<(usize, String)> = distances.collect();
    let least = distances.iter().map(|&(distance, _)| distance).min();
    distances.into_iter().filter(|&(distance, _)| Some(distance) == least).map(|(_, path)| path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::KernelFolder;
    use include_dir::Dir;
    use std::path::Path;

    const KERNELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels");

    #[test]
    fn every_kept_bug_declares_its_symptoms_and_features() {
        for path in Path::new(KERNELS).join(FOLDER).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let bug = KnownBug::declared_in(&std::fs::read_to_string(&path).unwrap());
            assert!(bug.is_some_and(|bug| !bug.symptoms.is_empty()), "{}", path.display());
        }
        assert_eq!(KnownBug::declared_in("# symptoms: crash\n# features: luck"), None);
    }

    #[test]
    fn a_finding_looks_like_the_nearest_bugs_with_its_symptom() {
        static NONE: Dir = Dir::new("", &[]);
        let files = Library::new(KernelFolder::new(vec![KERNELS.into()], &NONE));
        let similar =
            |symptom, features: &[Feature]| similar_bugs(&files, symptom, &features.iter().copied().collect());
        let lone = ["kernels/generated/barrier_in_case_of_lone_work_item.cl"];
        assert_eq!(similar(Kind::Crash, &[Feature::Barriers, Feature::Switches]), lone);
        assert_eq!(similar(Kind::Crash, &[Feature::Barriers, Feature::Switches, Feature::Offsets]), lone);
        assert_eq!(similar(Kind::Build, &[Feature::Barriers, Feature::Switches]), [""; 0]);
        assert_eq!(similar(Kind::Crash, &[Feature::Offsets]), [""; 0]);
    }
}
