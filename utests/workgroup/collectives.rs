//! Every collective and type, in 1 to 3 dimensions and up to the largest group.

use super::functions;
use crate::support::collective::{Case, Shapes, cases, run};
use cl_utest::{Outcome, Test, make_utest};

/// Cut down to the most that the device allows.
const LARGEST: usize = 1 << 16;
const EVERY_DIMENSION: Shapes = Shapes::uniform("", &[&[67], &[12, 5], &[5, 3, 2], &[LARGEST]]);
const BY_DIMENSION: [Shapes; 3] = [
    Shapes::uniform("1d", &[&[67], &[LARGEST]]),
    Shapes::uniform("2d", &[&[12, 5], &[3, LARGEST]]),
    Shapes::uniform("3d", &[&[5, 3, 2], &[2, 7, 19]]),
];

/// A reduction combines the values of the whole work-group. A scan combines those of the lower
/// linear local ids, starting from the operator's identity.
fn fold(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    fold,
    unnamed_params = cases([functions::folds(), functions::extended_folds()].concat(), &[EVERY_DIMENSION])
);

/// `work_group_all` and `work_group_any` take any non-zero predicate as true, whichever work-item has it.
fn vote(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(vote, unnamed_params = cases(functions::votes(), &[EVERY_DIMENSION]));

/// `work_group_broadcast` returns the value of the work-item with the given local id on each axis.
fn with_ids(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    with_ids,
    unnamed_params = (1..=3).flat_map(|axes| cases([functions::broadcast(axes)], &[BY_DIMENSION[axes - 1]]))
);
