use super::model::Model;
use super::step::{Command, Creation, FIRST_QUEUE, Home, Name, Operation, Part, Place, Step, bytes_of};
use super::{DeviceCaps, Feature, Recipe, Sequence, invent, shrink};
use crate::api::Rect;
use crate::shrink::Tried;
use clap::ValueEnum;
use opencl_sys::*;
use std::collections::BTreeSet;

const BUFFER: Name = 3;
const QUEUE: Name = 4;
const EVENT: Name = 5;

fn sequence(number: u64, without: &[Feature]) -> Sequence {
    let caps = DeviceCaps { lacks: Vec::new(), has_fine_grained_svm: true, alignment: 64 };
    invent(&Recipe { seed: 3, number, without: without.iter().copied().collect() }, &caps)
}

/// With a buffer of 16 bytes and a second queue.
fn model(properties: u64) -> Model {
    let mut model = Model::new(Home::WorkersContext);
    assert!(model.accepts(&Step::Create(BUFFER, Creation::Buffer { size: 16, flags: CL_MEM_COPY_HOST_PTR })));
    assert!(model.accepts(&Step::Create(QUEUE, Creation::Queue { properties, on_last_device: false })));
    model
}

fn place(offset: usize, size: usize) -> Place {
    Place { memory: BUFFER, part: Part::Range { offset, size } }
}

fn write(queue: Name, wait_list: &[Name], event: Option<Name>) -> Step {
    let operation = Operation::Write { to: place(4, 2), host: Rect::default(), seed: 9 };
    Step::Enqueue(Command { queue, operation, wait_list: wait_list.to_vec(), event, blocks: false })
}

fn read(blocks: bool) -> Step {
    Step::Enqueue(Command::alone(Operation::Read { from: place(3, 3), host: Rect::default(), into: 20 }, blocks))
}

#[test]
fn another_queue_needs_a_flush_and_a_wait_list() {
    let mut model = model(0);
    assert!(model.accepts(&write(FIRST_QUEUE, &[], Some(EVENT))));
    assert!(!model.accepts(&write(QUEUE, &[EVENT], None)));
    assert!(model.accepts(&Step::Flush(FIRST_QUEUE)));
    assert!(!model.accepts(&write(QUEUE, &[], None)));
    assert!(model.accepts(&write(QUEUE, &[EVENT], None)));
}

#[test]
fn out_of_order_a_barrier_orders_commands_and_a_marker_does_not() {
    for (operation, orders) in [(Operation::Barrier, true), (Operation::Marker, false)] {
        let mut model = model(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        assert!(model.accepts(&write(QUEUE, &[], None)));
        assert!(model.accepts(&Step::Enqueue(Command { queue: QUEUE, ..Command::alone(operation, false) })));
        assert_eq!(model.accepts(&write(QUEUE, &[], None)), orders);
    }
}

#[test]
fn nothing_blocks_behind_an_unset_user_event_and_a_read_shows_only_after_a_wait() {
    let mut model = model(0);
    assert!(
        model.accepts(&Step::Create(EVENT, Creation::UserEvent)) && model.accepts(&write(FIRST_QUEUE, &[EVENT], None))
    );
    for step in
        [read(true), Step::Finish(FIRST_QUEUE), Step::Release(EVENT), Step::SetStatus { event: EVENT, fails: true }]
    {
        assert!(!model.accepts(&step), "{step:?}");
    }
    assert!(model.accepts(&read(false)) && model.accepts(&Step::SetStatus { event: EVENT, fails: false }));
    assert!(model.take_readings().is_empty());
    assert!(model.accepts(&Step::Finish(FIRST_QUEUE)));
    let (initial, written) = (bytes_of(BUFFER, 16), bytes_of(9, 2));
    assert_eq!(model.take_readings()[0].bytes, [initial[3], written[0], written[1]].map(Some));
}

#[test]
fn a_map_for_reading_bars_writes_and_the_last_release() {
    let mut model = model(0);
    let map = Operation::Map { at: place(8, 8), flags: CL_MAP_READ, mapping: EVENT };
    assert!(model.accepts(&Step::Enqueue(Command::alone(map, true))) && model.accepts(&read(true)));
    assert!(!model.accepts(&write(FIRST_QUEUE, &[], None)) && !model.accepts(&Step::Release(BUFFER)));
}

#[test]
fn every_sequence_can_be_closed_and_every_feature_is_used() {
    let mut used = BTreeSet::new();
    for sequence in (0..2000).map(|number| sequence(number, &[])) {
        used.extend(sequence.features());
        // Half a sequence stands for what the shrinker makes.
        for steps in sequence.threads.iter().map(|steps| &steps[..steps.len().div_ceil(2)]) {
            let mut model = Model::new(sequence.home);
            assert!(steps.iter().all(|step| model.accepts(step)));
            while let Some(step) = model.closing_step() {
                assert!(model.accepts(&step), "{step:?} after {steps:?}");
            }
        }
    }
    assert_eq!(Vec::from_iter(used), Feature::value_variants());
}

#[test]
fn a_feature_that_is_left_out_is_not_used() {
    for &feature in Feature::value_variants() {
        assert!((0..15).all(|number| !sequence(number, &[feature]).features().contains(&feature)), "{feature:?}");
    }
}

#[test]
fn a_name_gives_its_recipe_again() {
    let recipe = Recipe { seed: 7, number: 412, without: [Feature::SubBuffers, Feature::Svm].into() };
    assert_eq!(recipe.to_string(), "sequence::seed7::412::no_sub_buffers::no_svm");
    assert_eq!(Recipe::parse(&recipe.to_string()), Some(recipe));
    assert_eq!(Recipe::parse("sequence::seed7::412::no_luck"), None);
}

#[test]
fn shrinking_leaves_only_the_faulty_step_and_its_object() {
    let is_faulty = |sequence: &Sequence| sequence.features().contains(&Feature::Fills);
    for original in
        (0..20).map(|number| sequence(number, &[Feature::CommandBuffers, Feature::Images])).filter(is_faulty)
    {
        let try_all =
            |all: &[Sequence]| Ok::<_, ()>(all.iter().position(is_faulty).map_or(Tried::NoneFails, Tried::Fails));
        let shrunk = shrink(original, 4, try_all).unwrap();
        assert_eq!(shrunk.threads.concat().len(), 2, "{shrunk:?}");
    }
}

/// Baselines name sequences. Only a new name for a step or a field may change this hash.
#[test]
fn names_keep_their_calls() {
    let sequences: Vec<Sequence> = (0..200).map(|number| sequence(number, &[])).collect();
    let hash = crate::stable_hash(&serde_json::to_string(&sequences).unwrap());
    expect_test::expect!["bdab6f11c9623f38"].assert_eq(&format!("{hash:016x}"));
}
