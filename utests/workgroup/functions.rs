//! The work-group functions, with the types that each takes.

use crate::support::collective::Scope::WorkGroup;
use crate::support::collective::{Op, Operand, Operator, Origin, Rule, Span};
use cl_utest::Need;
use cl_utest::Type::{self, Double, Float, Half, Int, Long, Uint, Ulong};

const TYPES: [Type; 7] = [Int, Uint, Long, Ulong, Half, Float, Double];

pub fn votes() -> Vec<Op> {
    Op::votes(WorkGroup, "")
}

pub fn folds() -> Vec<Op> {
    Op::folds(WorkGroup, "", &Span::ALL, &Operator::CORE, &TYPES)
}

pub fn extended_folds() -> Vec<Op> {
    let ops = Op::folds(WorkGroup, "", &Span::ALL, &Operator::EXTENDED, &TYPES);
    ops.into_iter().map(|op| op.needs(Need::Extension("cl_khr_work_group_uniform_arithmetic"))).collect()
}

/// The form with one id for each of `dimensions` axes; `n` is the linear local id that they spell.
pub fn broadcast(dimensions: usize) -> Op {
    let arguments = [
        "x, n",
        "x, n % get_local_size(0), n / get_local_size(0)",
        "x, n % get_local_size(0), n / get_local_size(0) % get_local_size(1), n / get_local_size(0) / get_local_size(1)",
    ];
    let rule = Rule::Move(|lane| Origin::X(lane.n));
    Op::new(WorkGroup, "broadcast", arguments[dimensions - 1], rule).operand(Operand::SameLane).of(TYPES)
}
