//! A baseline's line for a seed is about one kernel. If the seed gives another, the line must be recorded again.

use super::feature::DeviceCaps;
use super::invent::invent;
use super::recipe::{Edition, Recipe};
use super::render::Printer;
use expect_test::{expect, expect_file};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

/// The seeds outside the comments of a baseline or a skip list.
fn seeds_in(text: &str) -> impl Iterator<Item = Recipe> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_:".contains(c);
    let words =
        text.lines().map(crate::text::without_comment).flat_map(move |line| line.split(move |c| !is_in_name(c)));
    words
        .filter(|word| word.starts_with("generated::seed"))
        .map(|name| Recipe::parse(name).unwrap_or_else(|| panic!("{name} is not the whole name of a generated case")))
}

fn kernel(recipe: &Recipe) -> String {
    let plan = invent(recipe, &DeviceCaps::generous());
    format!("// {:?}\n// Options: {}\n{}", plan.launch, plan.build_options(), Printer::new(&plan).source())
}

#[test]
fn each_seed_in_a_baseline_gives_the_kernel_in_its_snapshot() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = root.join("tests/snapshots/generated");
    let mut seeds = BTreeMap::new();
    for baseline in files_in(&root.join("baselines")) {
        for recipe in seeds_in(&fs::read_to_string(baseline).unwrap()) {
            let stem = recipe.to_string().replace("generated::", "").replace("::", ".");
            seeds.insert(folder.join(stem + ".cl"), recipe);
        }
    }
    for (snapshot, recipe) in &seeds {
        // A missing file counts as empty, and so differs.
        expect_file![snapshot].assert_eq(&kernel(recipe));
    }
    let unused: Vec<_> = files_in(&folder).filter(|snapshot| !seeds.contains_key(snapshot)).collect();
    assert!(unused.is_empty(), "no baseline names these seeds, so delete their snapshots: {unused:?}");
}

#[test]
fn released_names_keep_their_kernels() {
    let hash = |edition| {
        let kernels = (0..40).map(|number| kernel(&Recipe { edition, ..Recipe::new(3, 5 * number, &[]) }));
        format!("{:016x}", crate::stable_hash(&kernels.collect::<String>()))
    };
    expect!["7dfb624075806db6"].assert_eq(&hash(Edition::First));
    expect!["0ef1ad51d9d0c767"].assert_eq(&hash(Edition::Second));
}
