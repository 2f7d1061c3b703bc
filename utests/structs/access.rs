//! Every record through every access of access.cl.
//!
//! Table: ACCESSES
//! Kernel: structs/access.cl in_memory as_argument initialised
//! Spec: OpenCL C, Alignment of Types
//! Spec: OpenCL C, Specifying Attributes of Types
//! Spec: OpenCL C, Specifying Attributes of Variables

use super::layout::Shape;
use super::leaf::Leaf;
use super::records::{self, Record};
use crate::support::build::Build;
use crate::support::groups::most_items_with_local;
use crate::support::languages::Languages;
use crate::support::vectors::THREE_COMPONENTS;
use cl_utest::sys::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE;
use cl_utest::{Arg, Kernel, Local, Named, NdRange, Need, Outcome, POISON, Result, Source, Test, Version, make_utest};

/// Where a kernel gets its records; each is a template.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Memory,
    Arguments,
    Initialisers,
}

/// A work-item's record, before or after `CHANGE`.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Original,
    Changed,
}

/// A block of a template, and what it leaves behind.
#[derive(Clone, Copy)]
struct Access {
    name: &'static str,
    origin: Origin,
    reported: Option<State>,
    stored: Option<State>,
    /// Whether arrays are indexed at run time.
    turns: bool,
    /// Whether each work-item picks one of two records; otherwise it takes the first.
    picks: bool,
    /// Whether the last record that is read, and the last that is stored, end before a closed page.
    at_page_end: bool,
}

use {Origin::*, State::*};

const fn reports(name: &'static str, origin: Origin, state: State) -> Access {
    Access { name, origin, reported: Some(state), stored: None, turns: false, picks: true, at_page_end: false }
}

const fn stores(name: &'static str, origin: Origin, state: State) -> Access {
    Access { reported: None, stored: Some(state), ..reports(name, origin, state) }
}

const MEASURES: Access = Access { reported: None, ..reports("size_and_alignment", Memory, Original) };

const ACCESSES: [Access; 28] = [
    MEASURES,
    reports("read_global", Memory, Original),
    reports("read_constant", Memory, Original),
    reports("read_local", Memory, Original),
    reports("read_private", Memory, Original),
    reports("copy_from_global", Memory, Original),
    reports("copy_from_constant", Memory, Original),
    stores("copy_global_to_global", Memory, Original),
    stores("copy_through_local", Memory, Original),
    stores("select_whole", Memory, Original),
    reports("index_private_records", Memory, Original),
    Access { turns: true, ..reports("index_global_member", Memory, Original) },
    Access { turns: true, ..stores("index_private_member", Memory, Changed) },
    stores("modify_global", Memory, Changed),
    stores("modify_local", Memory, Changed),
    stores("modify_private", Memory, Changed),
    reports("pass_by_value", Memory, Original),
    reports("pass_by_pointer", Memory, Changed),
    reports("return_by_value", Memory, Original),
    Access { stored: Some(Changed), ..reports("callee_changes_its_copy", Memory, Original) },
    reports("argument_read", Arguments, Original),
    stores("argument_copy", Arguments, Original),
    reports("argument_pass_on", Arguments, Original),
    Access { turns: true, picks: false, ..reports("argument_index", Arguments, Original) },
    Access { picks: false, ..reports("argument_modify", Arguments, Changed) },
    Access { turns: true, picks: false, ..stores("argument_modify_indexed", Arguments, Changed) },
    reports("initialise_constant", Initialisers, Original),
    stores("initialise_private", Initialisers, Original),
];

/// Those that are repeated at the end of a page.
const AT_PAGE_END: [&str; 6] =
    ["read_global", "read_constant", "copy_from_global", "copy_global_to_global", "modify_global", "pass_by_value"];

impl Named for Access {
    fn name(&self) -> String {
        format!("{}{}", self.name, if self.at_page_end { "::page_end" } else { "" })
    }
}

/// The numbered leaves that `CHANGE` changes. Every third stays as it is, to show a store that is too wide.
fn changed(leaves: &[Leaf]) -> impl Iterator<Item = (usize, &Leaf)> {
    leaves.iter().enumerate().filter(|(number, leaf)| leaf.writable && number % 3 != 1)
}

fn made_normal(shape: &Shape, mut records: Vec<u8>) -> Vec<u8> {
    let leaves = shape.leaves(0);
    for record in records.chunks_mut(shape.size()) {
        leaves.iter().for_each(|leaf| leaf.make_normal(record));
    }
    records
}

/// Two records for initialisers. They are the same in every case, so that cases can share a kernel.
fn literal_records(shape: &Shape) -> Vec<u8> {
    made_normal(shape, (0..2 * shape.size()).map(|at| (at * 157 + 131) as u8).collect())
}

fn source(shape: &Shape, access: Access) -> Source {
    let source = match access.origin {
        Memory => Source::template("structs/access", "in_memory"),
        Arguments => {
            // A kernel that changes its argument anywhere is compiled differently everywhere, so it is not shared.
            let changes = [access.reported, access.stored].contains(&Some(Changed));
            Source::template("structs/access", "as_argument")
                .define("CHANGED_BY", if changes { access.name } else { "" })
        }
        Initialisers => {
            let records = literal_records(shape);
            Source::template("structs/access", "initialised")
                .define("FIRST", shape.initialiser(&records))
                .define("SECOND", shape.initialiser(&records[shape.size()..]))
        }
    };
    let leaves = shape.leaves(0);
    let entry = |(number, leaf): (usize, &Leaf)| format!("\n    {}", leaf.entry(number));
    source
        .define("RECORD", shape.declaration(""))
        .define("LEAF_COUNT", leaves.len())
        .define("LEAVES(X, r)", leaves.iter().enumerate().map(entry).collect::<String>())
        .define("CHANGED_LEAVES(X, r)", changed(&leaves).map(entry).collect::<String>())
        .part(access.name, 1)
}

/// One work-item of the model.
struct Item {
    leaves: Vec<Leaf>,
    original: Vec<u8>,
    changed: Vec<u8>,
}

impl Item {
    fn new(leaves: Vec<Leaf>, original: &[u8], key: u32) -> Self {
        let mut record = original.to_vec();
        changed(&leaves).for_each(|(number, leaf)| leaf.flip(&mut record, key.wrapping_mul(2 * number as u32 + 1)));
        Self { leaves, original: original.to_vec(), changed: record }
    }

    fn record(&self, state: State) -> &[u8] {
        if state == Original { &self.original } else { &self.changed }
    }

    fn leaf_at(&self, byte: usize) -> Option<&Leaf> {
        self.leaves.iter().find(|leaf| leaf.bytes().contains(&byte))
    }
}

const GROUPS: usize = 3;

/// Seven work-items, or as many as leave room for two records each in local and in constant memory.
fn group_size(t: &Test, record_size: usize) -> Result<usize> {
    let constant = t.device().info::<u64>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)? / GROUPS as u64;
    Ok(most_items_with_local(t, 2 * record_size)?.min((constant / (2 * record_size) as u64).clamp(1, 7) as usize))
}

fn check(t: &Test, access: Access, shape: &Shape, build: Build) -> Outcome {
    shape.leaves(0).iter().try_for_each(|leaf| t.require(Need::Type(leaf.element)))?;
    if shape.has_three_component_vector() {
        t.require(THREE_COMPONENTS)?;
    }
    let source = build.apply(t, source(shape, access))?;
    build.languages(Languages::UNNAMED).each(t, source, |kernel| launch(t, kernel, access, shape))
}

fn launch(t: &Test, kernel: &Kernel, access: Access, shape: &Shape) -> Outcome {
    let (size, leaves) = (shape.size(), shape.leaves(0));
    let [local] = kernel.fit([group_size(t, size)?])?;
    let range = NdRange::of_groups([GROUPS], [local]);
    let pairs = match access.origin {
        Memory => made_normal(shape, t.random(range.items() * 2 * size)),
        Arguments => made_normal(shape, t.random(2 * size)),
        Initialisers => literal_records(shape),
    };
    // Bit 30 picks a record, and both must be picked. The top bit would make the index a funnel shift, which
    // is not what these cases are about.
    let mut keys: Vec<u32> =
        t.random::<u32>(range.items()).iter().zip(0..).map(|(key, n)| key & !(1 << 30) | (n % 3 % 2) << 30).collect();
    keys[range.items() - 1] |= u32::from(access.at_page_end) << 30;
    let item = |n: usize| {
        let pick = if access.picks { keys[n] as usize >> 30 & 1 } else { 0 };
        let original = &pairs[(2 * n + pick) * size % pairs.len()..][..size];
        Item::new(shape.leaves(if access.turns { n } else { 0 }), original, keys[n])
    };
    let items: Vec<Item> = (0..range.items()).map(item).collect();

    let words = t.output::<u32>(items.len() * leaves.len())?;
    let before = match access.name {
        "modify_global" => items.iter().flat_map(|item| item.original.clone()).collect(),
        _ => vec![POISON; items.len() * size],
    };
    let dst = if access.at_page_end { t.buffer_at_page_end(&before) } else { t.buffer(&before) }?;
    let keys = t.input(&keys)?;
    let src = if access.at_page_end { t.buffer_at_page_end(&pairs) } else { t.input(&pairs) }?;
    let tile = Local(2 * local * size);
    let (first, second) = (&pairs[..size], &pairs[size..2 * size]);
    let mut arguments: Vec<&dyn Arg> = vec![&words, &dst, &keys];
    match access.origin {
        Memory => arguments.extend([&src as &dyn Arg, &src, &tile]),
        Arguments => arguments.extend([&1_u8 as &dyn Arg, &first, &2_u16, &second]),
        Initialisers => {}
    }
    kernel.launch(range, &arguments[..])?;

    let (words, dst, count) = (words.read()?, dst.read()?, leaves.len());
    let title = shape.declaration("r");
    if access.name == MEASURES.name {
        let measures = [size as u32, shape.alignment() as u32];
        let note = |i: usize| ["size", "alignment"][i % count].into();
        return t.check(&words).title(title).per_item(count).note(note).each(|i| measures.get(i % count).copied());
    }
    let note = |i: usize| format!("r{}", leaves[i % count].path);
    t.check(&words).title(&title).per_item(count).note(note).each(|i| {
        let item = &items[i / count];
        access.reported.map(|state| item.leaves[i % count].word(item.record(state)))
    })?;
    let leaf_at = |i: usize| items[i / size].leaf_at(i % size);
    let note = |i: usize| format!("byte {}, in r{}", i % size, leaf_at(i).map_or("", |leaf| &leaf.path));
    t.check(&dst)
        .title(title)
        .per_item(size)
        .note(note)
        .each(|i| leaf_at(i).and(access.stored).map(|state| items[i / size].record(state)[i % size]))
}

/// A record is laid out by the rules of C and of `packed` and `aligned`, in every address space. A copy, which a
/// kernel's argument is too, has every member and is the work-item's own. Padding is not compared.
/// No byte after a buffer's last record is touched, which the `page_end` cases show.
fn accessed(t: &Test, (access, record, build): (Access, Record, Build)) -> Outcome {
    check(t, access, &record.shape, build)
}

/// Every pair that means something in the plain build, and those of a few records in other builds.
fn cases() -> Vec<(Access, Record, Build)> {
    let other_builds: [(Build, &[&str]); 3] = [
        (Build::Unoptimised, &["packed_wide", "vectors"]),
        (Build::Newest, &["packed", "nested_arrays"]),
        (Build::Language(Version(1, 2)), &["two_registers"]),
    ];
    let others = other_builds.into_iter().flat_map(|(build, names)| {
        records::all().into_iter().filter(move |record| names.contains(&record.name)).map(move |record| (record, build))
    });
    let mut cases = Vec::new();
    for (record, build) in records::all().into_iter().map(|record| (record, Build::Plain)).chain(others) {
        let has_array = record.shape.leaves(0).iter().any(|leaf| leaf.path.contains('['));
        let accesses = ACCESSES.into_iter().filter(|access| has_array || !access.turns);
        let has_odd_size = !record.shape.size().is_multiple_of(8) && build == Build::Plain;
        let again = ACCESSES.into_iter().filter(|access| has_odd_size && AT_PAGE_END.contains(&access.name));
        let again = again.map(|access| Access { at_page_end: true, ..access });
        cases.extend(accesses.chain(again).map(|access| (access, record.clone(), build)));
    }
    cases
}
make_utest!(accessed, unnamed_params = cases());
