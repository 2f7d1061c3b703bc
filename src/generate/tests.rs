use super::evaluate::{Verdict, evaluate, lanes_of_width};
use super::feature::{DeviceCaps, Feature};
use super::invent::invent;
use super::plan::*;
use super::recipe::Recipe;
use super::render::Printer;
use super::shrink::{is_valid, shrink};
use super::usage::Usage;
use crate::shrink::Tried;
use clap::ValueEnum;
use std::collections::BTreeSet;

fn generous() -> DeviceCaps {
    let languages = vec![[1, 1], [1, 2], [2, 0], [3, 0]];
    DeviceCaps { languages, lacks: Vec::new(), has_long: true, max_group_size: 256, max_axes: [256; 3] }
}

fn plans(caps: DeviceCaps, without: &[Feature], count: u64) -> impl Iterator<Item = Plan> {
    let recipe = |number| Recipe { seed: 7, number: 5 * number, without: without.iter().copied().collect() };
    (0..count).map(move |number| invent(&recipe(number), &caps))
}

#[test]
fn invented_plans_are_valid_and_use_every_feature() {
    let mut used = BTreeSet::from([Feature::DivergentSubGroups]);
    for plan in plans(generous(), &[], 600) {
        assert!(
            is_valid(&plan),
            "{:?}\n{}",
            evaluate(&plan, &lanes_of_width(&plan, 3)).err(),
            Printer::new(&plan).source()
        );
        used.extend(Usage::of(&plan).features);
    }
    assert_eq!(Vec::from_iter(used), Feature::value_variants());
}

#[test]
fn a_feature_that_is_switched_off_never_appears() {
    for &feature in Feature::value_variants() {
        assert!(!plans(generous(), &[feature], 60).any(|plan| Usage::of(&plan).has(feature)), "{feature:?}");
    }
}

#[test]
fn a_small_device_gets_only_what_it_supports() {
    let lacks = Feature::OPTIONAL.into();
    let caps = DeviceCaps { languages: vec![[1, 1]], lacks, has_long: false, max_group_size: 4, max_axes: [4, 2, 1] };
    for plan in plans(caps, &[], 100) {
        let source = Printer::new(&plan).source();
        assert!(!["ulong", "sub_group", "work_group"].iter().any(|word| source.contains(word)), "{source}");
        assert!(plan.launch.is_uniform() && plan.launch.group_size() <= 4 && plan.language == Some([1, 1]));
        assert!(plan.launch.local.iter().zip([4, 2, 1]).all(|(&size, most)| size <= most));
    }
}

#[test]
fn a_name_gives_its_recipe_back() {
    let recipe = Recipe { seed: u64::MAX, number: 17, without: [Feature::SubGroups, Feature::Loops].into() };
    assert!(recipe.to_string().ends_with("::17::no_loops::no_sub_groups"));
    assert_eq!(Recipe::parse(&recipe.to_string()), Some(recipe));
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
        output(&[Stmt::Collective { execution_scope, kind, to: Lvalue::of(OUT), value: value.clone() }])
    };
    assert_eq!(scan(ExecutionScope::WorkGroup, Collective::Exclusive(Op::Add)), Ok(vec![0, 1, 3, 6]));
    assert_eq!(scan(ExecutionScope::SubGroup, Collective::Inclusive(Op::Add)), Ok(vec![1, 3, 3, 7]));
}

#[test]
fn shrinking_keeps_plans_valid_and_leaves_little_but_the_fault() {
    let is_faulty =
        |plan: &Plan| [Feature::Barriers, Feature::Loops].iter().all(|&feature| Usage::of(plan).has(feature));
    for plan in plans(generous(), &[], 30).filter(is_faulty).take(6) {
        let shrunk = shrink(plan, &generous(), 4, |candidates| {
            assert!(candidates.iter().all(is_valid));
            Ok::<_, ()>(candidates.iter().position(is_faulty).map_or(Tried::NoneFails, Tried::Fails))
        });
        let source = Printer::new(shrunk.as_ref().unwrap()).source();
        assert!(is_faulty(&shrunk.unwrap()) && source.lines().count() <= 14, "{source}");
    }
}
