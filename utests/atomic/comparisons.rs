//! The rules that only the C11-style compare-and-exchange functions have.
//!
//! Kernel: atomic/atomics.cl apply
//! Spec: OpenCL C, The atomic_compare_exchange Functions

use super::call::{Call, Dialect};
use super::form::Form;
use super::functions::{NAMED_SPACES, table};
use super::operation::Operation::{CompareExchange, CompareExchangeWeak};
use super::trial;
use cl_utest::{Outcome, Test, Type, make_utest};

/// The expected value may be in global or local memory, and floats are compared by their bits, as `memcmp` does.
fn comparison(t: &Test, (call, form): (Call, Form)) -> Outcome {
    trial::run(t, call, form, None)
}
make_utest!(
    comparison,
    unnamed_params = [
        (Form::ZerosAndNan, Type::Float, CompareExchange),
        (Form::ZerosAndNan, Type::Double, CompareExchangeWeak),
        (Form::ExpectedInGlobal, Type::Int, CompareExchange),
        (Form::ExpectedInLocal, Type::Int, CompareExchangeWeak),
    ]
    .into_iter()
    .flat_map(|(form, element, operation)| {
        table(Dialect::WEAKEST, &NAMED_SPACES, &[element], &[operation]).into_iter().map(move |call| (call, form))
    }),
);
