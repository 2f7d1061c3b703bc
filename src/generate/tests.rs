use super::evaluate::{Verdict, evaluate, lanes_of_width};
use super::feature::{DeviceCaps, Feature};
use super::invent::invent;
use super::plan::*;
use super::recipe::{Edition, Recipe};
use super::render::Printer;
use super::shrink::{is_valid, shrink};
use super::usage::Usage;
use crate::shrink::Tried;
use clap::ValueEnum;
use std::collections::BTreeSet;

fn plans(caps: DeviceCaps, without: &[Feature], count: u64) -> impl Iterator<Item = Plan> {
    let recipe = |number| Recipe::new(7, 5 * number, without);
    (0..count).map(move |number| invent(&recipe(number), &caps))
}

/// Only the sub-groups of a device can make the floating-point results of an invented plan uncertain.
fn assert_valid(plan: &Plan) {
    let usage = Usage::of(plan);
    let is_sound = is_valid(plan) || usage.has_floats() && usage.has(Feature::SubGroups);
    assert!(is_sound, "{:?}\n{}", evaluate(plan, &lanes_of_width(plan, 3)).err(), Printer::new(plan).source());
}

/// With so few work-items, evaluating is quick.
fn small_groups() -> DeviceCaps {
    DeviceCaps { max_group_size: 5, ..DeviceCaps::generous() }
}

#[test]
fn invented_plans_are_valid_and_use_every_feature() {
    let mut used = BTreeSet::from([Feature::DivergentSubGroups]);
    for plan in plans(small_groups(), &[], 250) {
        assert_valid(&plan);
        used.extend(Usage::of(&plan).features);
    }
    assert_eq!(Vec::from_iter(used), Feature::value_variants());
}

#[test]
#[ignore = "slow"]
fn thousands_of_plans_of_each_edition_are_valid() {
    for edition in [Edition::First, Edition::Second] {
        let recipe = |number| Recipe { edition, ..Recipe::new(8, number, &[]) };
        (0..2000).for_each(|number| assert_valid(&invent(&recipe(number), &DeviceCaps::generous())));
    }
}

#[test]
fn a_feature_that_is_switched_off_never_appears() {
    let caps = DeviceCaps { max_group_size: 1, ..DeviceCaps::generous() };
    for &feature in Feature::value_variants() {
        assert!(!plans(caps.clone(), &[feature], 20).any(|plan| Usage::of(&plan).has(feature)), "{feature:?}");
    }
}

#[test]
fn a_small_device_gets_only_what_it_supports() {
    let lacks = [&Feature::OPTIONAL[..], &[Feature::Halves, Feature::Doubles]].concat();
    let (languages, float_rules) = (vec![[1, 1]], Default::default());
    let caps = DeviceCaps { languages, lacks, has_long: false, float_rules, max_group_size: 4, max_axes: [4, 2, 1] };
    for plan in plans(caps, &[], 100) {
        let source = Printer::new(&plan).source();
        assert_eq!(plan.float_rules, FloatRules::default());
        assert!(
            !["long", "UL", "half", "double", "popcount", "sub_group", "work_group"]
                .iter()
                .any(|word| source.contains(word)),
            "{source}"
        );
        assert!(plan.launch.is_uniform() && plan.launch.group_size() <= 4 && plan.language == Some([1, 1]));
        assert!(plan.launch.local.iter().zip([4, 2, 1]).all(|(&size, most)| size <= most));
    }
}

#[test]
fn a_name_gives_its_recipe_back() {
    let recipe = Recipe::new(u64::MAX, 17, &[Feature::SubGroups, Feature::Loops]);
    for (edition, end) in
        [(Edition::First, "::17::no_loops::no_sub_groups"), (Edition::Second, "::17::v2::no_loops::no_sub_groups")]
    {
        let recipe = Recipe { edition, ..recipe.clone() };
        assert!(recipe.to_string().ends_with(end));
        assert_eq!(Recipe::parse(&recipe.to_string()), Some(recipe));
    }
    for name in ["generated::seed1", "generated::seed1::x", "generated::seed1::2::no_such", "barrier::seed1::2"] {
        assert_eq!(Recipe::parse(name), None);
    }
}

const OUT: VariableId = 0;
const TILE: VariableId = 1;
const BARRIER: Stmt = Stmt::Barrier(ExecutionScope::WorkGroup, Fence::Local);

/// What four work-items, in sub-groups of two, leave in `OUT`.
fn output(body: &[Stmt]) -> Verdict<Vec<u64>> {
    let plan = Plan {
        launch: Launch { global: vec![4], local: vec![4], offset: vec![0] },
        language: None,
        optimised: true,
        float_rules: FloatRules::default(),
        structs: Vec::new(),
        variables: [Space::Global, Space::Local].map(|space| Variable { space, ty: UINT }).into(),
        functions: vec![Function { body: body.into(), ..Function::default() }],
    };
    Ok(evaluate(&plan, &lanes_of_width(&plan, 2))?[&OUT].clone())
}

fn exchange(barrier: Option<Stmt>, distance: u32) -> Verdict<Vec<u64>> {
    let peer = Element::Peer(Box::new(Expr::Query(Query::Lid).with(Op::Xor, distance)));
    let read = Lvalue::of(OUT).set(Expr::Load(Lvalue { element: peer, ..Lvalue::of(TILE) }));
    output(&Vec::from_iter([Some(Lvalue::of(TILE).set(Query::Lid.into())), barrier, Some(read)].into_iter().flatten()))
}

#[test]
fn an_exchange_needs_the_right_barrier() {
    let in_sub_group = Stmt::Barrier(ExecutionScope::SubGroup, Fence::Local);
    assert_eq!(exchange(Some(BARRIER), 2), Ok(vec![2, 3, 0, 1]));
    assert_eq!(exchange(Some(in_sub_group.clone()), 1), Ok(vec![1, 0, 3, 2]));
    for barrier in [None, Some(Stmt::Barrier(ExecutionScope::WorkGroup, Fence::Global)), Some(in_sub_group)] {
        assert_eq!(exchange(barrier, 2), Err("two work-items race"));
    }
}

#[test]
fn undefined_programs_are_refused() {
    let store = Lvalue::of(OUT).set(1.into());
    let leave_if = |condition| Stmt::If(condition, vec![Stmt::Jump(Jump::Return)], Vec::new());
    assert!(output(&[leave_if(Expr::Query(Query::Lid).with(Op::Greater, 3)), BARRIER, store.clone()]).is_ok());
    assert!(output(&[leave_if(Query::Lid.into()), BARRIER, store]).is_err());
    assert!(output(&[Lvalue::of(OUT).set(Expr::of(TILE))]).is_err());
    assert!(output(&[Lvalue::of(OUT).set(Expr::Number(1).with(Op::Div, Query::Lid))]).is_err());
}

#[test]
fn scans_stay_within_their_group() {
    let value = Expr::Query(Query::Lid).with(Op::Add, 1);
    let scan = |execution_scope, kind| {
        output(&[Stmt::Collective { execution_scope, kind, to: Lvalue::of(OUT), value: value.clone(), only_if: None }])
    };
    assert_eq!(scan(ExecutionScope::WorkGroup, Collective::Exclusive(Op::Add)), Ok(vec![0, 1, 3, 6]));
    assert_eq!(scan(ExecutionScope::SubGroup, Collective::Inclusive(Op::Add)), Ok(vec![1, 3, 3, 7]));
}

#[test]
fn only_the_lanes_that_call_take_part() {
    let call = |kind, only_if| {
        let (execution_scope, to) = (ExecutionScope::SubGroup, Lvalue::of(OUT));
        output(&[
            to.clone().set(9.into()),
            Stmt::Collective { execution_scope, kind, to, value: Query::Lid.into(), only_if },
        ])
    };
    assert_eq!(call(Collective::Ballot(BallotUse::Component(0)), None), Ok(vec![2, 2, 3, 3]));
    assert_eq!(call(Collective::Ballot(BallotUse::Component(0)), Some(Query::Lane.into())), Ok(vec![9, 2, 9, 2]));
    assert_eq!(call(Collective::ShuffleXor(1), None), Ok(vec![1, 0, 3, 2]));
    assert!(call(Collective::ShuffleUp(1), None).is_err());
}

#[test]
fn shrinking_keeps_plans_valid_and_leaves_little_but_the_fault() {
    use Feature::*;
    let faults: [&[Feature]; 5] =
        [&[Barriers, Loops], &[Floats, Vectors], &[ArrayLoops], &[Pointers], &[Gotos, Integers]];
    let caps = DeviceCaps { max_group_size: 2, ..DeviceCaps::generous() };
    for fault in faults {
        let is_faulty = |plan: &Plan| Usage::of(plan).features.is_superset(&fault.iter().copied().collect());
        let plan = plans(caps.clone(), &[SubGroups, Structs], 100).find(is_faulty).unwrap();
        let shrunk = shrink(plan, &caps, 4, |candidates| {
            assert!(candidates.iter().all(is_valid));
            Ok::<_, ()>(candidates.iter().position(is_faulty).map_or(Tried::NoneFails, Tried::Fails))
        });
        let source = Printer::new(shrunk.as_ref().unwrap()).source();
        assert!(is_faulty(&shrunk.unwrap()) && source.lines().count() <= 14, "{source}");
    }
}
