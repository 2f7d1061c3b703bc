//! Long runs of calls on one cell, so that groups overlap in time even on a device with two cores.
//!
//! Table: OPERATIONS
//! Kernel: atomic/atomics.cl hammer
//! Spec: OpenCL C, OpenCL C 1.x Legacy Atomics
//! Spec: OpenCL C, Operations on Atomic Types

use super::call::{Call, Dialect, Order, Scope};
use super::operation::Operation::{self, *};
use crate::support::address_space::AddressSpace;
use cl_utest::{Kernel, Outcome, Test, Type, make_utest};

/// Each operation, with the value that it leaves as the kernel computes it.
const OPERATIONS: [(Operation, &str); 5] = [
    (Add, "old + operand"),
    (Sub, "old - operand"),
    (Xor, "old ^ operand"),
    (Exchange, "operand"),
    (CompareExchange, "old == comparand ? operand : old"),
];

/// No update is lost when all groups keep changing one cell: it ends as its first value plus every call's change.
fn contended(t: &Test, call: Call) -> Outcome {
    call.require(t)?;
    let (_, next) = OPERATIONS.iter().find(|entry| entry.0 == call.operation).expect("the cases come from this table");
    let source = call.source("hammer", None).part("CALL", call.statement(Some("old"))).part("NEXT", next);
    call.languages().each(t, source, |kernel| hammer(t, kernel, call))
}
make_utest!(
    contended,
    params = [
        (Dialect::Core, Type::Uint),
        (Dialect::Extension, Type::Ulong),
        (Dialect::Explicit(Order::Relaxed, Some(Scope::Device)), Type::Uint),
    ]
    .into_iter()
    .flat_map(|(dialect, element)| {
        OPERATIONS.map(|(operation, _)| Call { operation, dialect, space: AddressSpace::Global, element })
    }),
);

fn hammer(t: &Test, kernel: &Kernel, Call { element, .. }: Call) -> Outcome {
    let (range, _) = super::range_of(kernel, 2048)?;
    let rounds: u32 = if t.thorough() { 4096 } else { 48 };
    let first = t.random::<u64>(1)[0];
    let cell = t.buffer(&element.encode([first]))?;
    let changes = t.output::<u8>(range.items() * element.size())?;
    let operands = t.input(&t.random::<u8>(range.items() * element.size()))?;
    kernel.launch(range, (&cell, &changes, &operands, rounds))?;
    let last = element.decode(&changes.read()?).fold(first, u64::wrapping_add);
    t.check(&cell.read()?).title("the cell against the sum of all changes").each_as(element, |_| last)
}
