//! The operators of OpenCL C on every scalar and vector type. The cases belong to the family `compiler`.

mod floating;
mod integer;
mod logical;

use super::engine::Operation;

/// The form `*p op= y` of a binary operator, where `*p` starts as `x`.
fn assigning(operation: Operation, symbol: &str) -> Operation {
    operation.spelled(format!("(*p = x, *p {symbol}= y)")).variant("assign")
}
