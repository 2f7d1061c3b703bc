//! The sub-group functions of core OpenCL C and of each extension, with the types that each takes.

use crate::support::collective::Scope::SubGroup;
use crate::support::collective::{Lane, Op, Operand, Operator, Origin, Rule, Span, Types, Values, truth};
use cl_utest::Need::{self, AnyOf, Extension, Language};
use cl_utest::Type::{self, *};
use cl_utest::{Vector, Want};

pub const BASE_TYPES: [Type; 7] = [Int, Uint, Long, Ulong, Half, Float, Double];
pub const NARROW_TYPES: [Type; 4] = [Char, Uchar, Short, Ushort];
pub const VECTOR_WIDTHS: [usize; 5] = [2, 3, 4, 8, 16];

pub const EXTENDED_TYPES: Need = AnyOf(&[Extension("cl_khr_subgroup_extended_types"), Language(3, 1)]);
pub const SHUFFLE: Need = AnyOf(&[Extension("cl_khr_subgroup_shuffle"), Language(3, 1)]);
pub const RELATIVE: Need = AnyOf(&[Extension("cl_khr_subgroup_shuffle_relative"), Language(3, 1)]);
const ROTATE: Need = AnyOf(&[Extension("cl_khr_subgroup_rotate"), Language(3, 1)]);
pub const BALLOT: Need = Extension("cl_khr_subgroup_ballot");
pub const INTEL: Need = Extension("cl_intel_subgroups");
pub const INTEL_CHAR: Need = Extension("cl_intel_subgroups_char");
pub const INTEL_SHORT: Need = Extension("cl_intel_subgroups_short");

fn needing(need: Need, ops: impl IntoIterator<Item = Op>) -> Vec<Op> {
    ops.into_iter().map(|op| op.needs(need)).collect()
}

/// A function of any scalar type that returns another lane's argument.
pub fn moving(name: &str, arguments: &str, origin: fn(&Lane) -> Origin) -> Op {
    Op::new(SubGroup, name, arguments, Rule::Move(origin)).of(Type::ALL)
}

pub fn votes() -> Vec<Op> {
    Op::votes(SubGroup, "")
}

pub fn folds(types: &[Type]) -> Vec<Op> {
    Op::folds(SubGroup, "", &Span::ALL, &Operator::CORE, types)
}

pub fn broadcast() -> Op {
    moving("broadcast", "x, n", |lane| Origin::X(lane.n)).operand(Operand::SameLane).of(BASE_TYPES)
}

/// The core functions that take a `gentype`, with the 8- and 16-bit types too.
pub fn core_generic() -> Vec<Op> {
    let of = |types: &[Type]| [folds(types), vec![broadcast().of(types.to_vec())]].concat();
    [of(&BASE_TYPES), needing(EXTENDED_TYPES, of(&NARROW_TYPES))].concat()
}

pub fn non_uniform_votes() -> Vec<Op> {
    let elect = Op::new(SubGroup, "elect", "", Rule::Scalar(|lane| truth(lane.id == lane.first)));
    let all_equal = Op::new(SubGroup, "non_uniform_all_equal", "x", Rule::AllEqual).of(Type::ALL);
    let ops = Op::votes(SubGroup, "non_uniform_").into_iter().chain([elect, all_equal]);
    needing(Extension("cl_khr_subgroup_non_uniform_vote"), ops)
}

fn all_folds(prefix: &str, spans: &[Span]) -> Vec<Op> {
    Op::folds(SubGroup, prefix, spans, &[&Operator::CORE[..], &Operator::EXTENDED].concat(), &Type::ALL)
}

pub fn non_uniform_folds() -> Vec<Op> {
    needing(Extension("cl_khr_subgroup_non_uniform_arithmetic"), all_folds("non_uniform_", &Span::ALL))
}

/// The clustered reductions and rotation, each with these cluster sizes in ascending order.
pub fn clustered(sizes: &'static [u32]) -> Vec<Op> {
    let mut ops = needing(Extension("cl_khr_subgroup_clustered_reduce"), all_folds("clustered_", &[Span::Reduce]));
    let rotate = moving("clustered_rotate", "x, (int)n", |lane| rotated(lane, lane.m));
    ops.push(rotate.operand(Operand::Rotation).needs(ROTATE));
    ops.into_iter().map(|op| op.clustered(sizes)).collect()
}

/// The specification speaks of a remainder, which does not settle what a negative sum gives.
fn rotated(lane: &Lane, period: usize) -> Origin {
    let within = lane.id % period;
    let sum = within.checked_add_signed(lane.n as i32 as isize);
    sum.map_or(Origin::Undefined, |sum| Origin::X(lane.id - within + sum % period))
}

pub fn ballot() -> Op {
    Op::new(SubGroup, "ballot", "x", Rule::Ballot).needs(BALLOT)
}

pub fn broadcast_first() -> Op {
    moving("broadcast_first", "x", |lane| Origin::X(lane.first)).needs(BALLOT)
}

pub fn non_uniform_broadcast() -> Op {
    moving("non_uniform_broadcast", "x, n", |lane| Origin::X(lane.n)).operand(Operand::SameLane).needs(BALLOT)
}

/// The bits of the lanes below `lane`.
fn below(lane: usize) -> u128 {
    !u128::MAX.unbounded_shl(lane as u32)
}

/// The caller's `uint4`, less the bits from `limit` on.
fn field(lane: &Lane, limit: usize) -> u128 {
    lane.x.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word)) & below(limit)
}

/// The functions that read a ballot, and the lane masks.
pub fn bit_fields() -> Vec<Op> {
    fn count(lane: &Lane, limit: usize) -> Want<u64> {
        Want::Exactly(field(lane, limit).count_ones().into())
    }
    fn find(lane: &Lane, position: fn(u128) -> u32) -> Want<u64> {
        let bits = field(lane, lane.max);
        // With only the bits of absent lanes set, no bit stands for a work-item of this sub-group.
        if field(lane, lane.size) == 0 { Want::Undefined } else { Want::Exactly(position(bits).into()) }
    }
    let reader = |name, arguments, result| Op {
        types: vec![Types::all_of("", Vector::each(&[Uint], &[4]))],
        ..Op::new(SubGroup, name, arguments, Rule::Scalar(result)).given(Values::BitFields)
    };
    let mask =
        |name, mask| Op { call: format!("get_sub_group_{name}()"), ..Op::new(SubGroup, name, "", Rule::Mask(mask)) };
    let ops = [
        reader("inverse_ballot", "x", |lane| truth(field(lane, 128) >> lane.id & 1 == 1)).given(Values::SameBitField),
        reader("ballot_bit_extract", "x, n", |lane| truth(field(lane, 128) >> lane.n & 1 == 1))
            .operand(Operand::OwnLane),
        reader("ballot_bit_count", "x", |lane| count(lane, lane.max)),
        reader("ballot_inclusive_scan", "x", |lane| count(lane, lane.id + 1)),
        reader("ballot_exclusive_scan", "x", |lane| count(lane, lane.id)),
        reader("ballot_find_lsb", "x", |lane| find(lane, u128::trailing_zeros)),
        reader("ballot_find_msb", "x", |lane| find(lane, u128::ilog2)),
        mask("eq_mask", |lane| 1 << lane.id),
        mask("ge_mask", |lane| below(lane.max) & !below(lane.id)),
        mask("gt_mask", |lane| below(lane.max) & !below(lane.id + 1)),
        mask("le_mask", |lane| below(lane.id + 1)),
        mask("lt_mask", |lane| below(lane.id)),
    ];
    needing(BALLOT, ops)
}

fn indexed_shuffles() -> [Op; 2] {
    [
        moving("shuffle", "x, n", |lane| Origin::X(lane.n)).operand(Operand::OwnLane),
        moving("shuffle_xor", "x, n", |lane| Origin::X(lane.id ^ lane.n)).operand(Operand::Distance),
    ]
}

pub fn shuffles() -> Vec<Op> {
    needing(SHUFFLE, indexed_shuffles())
}

pub fn up_by(lane: &Lane, delta: usize) -> Origin {
    lane.id.checked_sub(delta).map_or(Origin::Undefined, Origin::X)
}

/// `shuffle_up`, `shuffle_down` and `rotate`.
pub fn relative_shuffles() -> Vec<Op> {
    vec![
        moving("shuffle_up", "x, n", |lane| up_by(lane, lane.n)).operand(Operand::Distance).needs(RELATIVE),
        moving("shuffle_down", "x, n", |lane| Origin::X(lane.id + lane.n)).operand(Operand::Distance).needs(RELATIVE),
        moving("rotate", "x, (int)n", |lane| rotated(lane, lane.max)).operand(Operand::Rotation).needs(ROTATE),
    ]
}

/// The same function under Intel's name for it.
pub fn intel(need: Need, op: Op) -> Op {
    Op { name: format!("intel_{}", op.name), call: format!("intel_{}", op.call), ..op }.needs(need)
}

/// Up and down take two values, which are joined at the maximum sub-group size.
/// `types` is told which of the four functions it is asked about.
pub fn intel_shuffles(need: Need, types: impl Fn(usize) -> Vec<Types>) -> Vec<Op> {
    let down = moving("shuffle_down", "x, y, n", |lane| match lane.id + lane.n {
        index if index < lane.max => Origin::X(index),
        index => Origin::Y(index - lane.max),
    });
    let up = moving("shuffle_up", "y, x, n", |lane| match lane.id.checked_sub(lane.n) {
        Some(index) => Origin::X(index),
        None => (lane.id + lane.max).checked_sub(lane.n).map_or(Origin::Undefined, Origin::Y),
    });
    let joined = [down, up].map(|op| op.operand(Operand::Distance).given(Values::Pairs));
    indexed_shuffles().into_iter().chain(joined).enumerate().map(|(turn, op)| intel(need, op).of(types(turn))).collect()
}

pub fn intel_scalar_shuffles() -> Vec<Op> {
    intel_shuffles(INTEL, |_| BASE_TYPES.map(Types::from).into())
}
