//! The tables of atomic functions. Neighbours in a table differ in the operation, and so share a kernel.
//!
//! Kernel: atomic/atomics.cl apply

use super::call::{Call, Dialect, Order, Scope};
use super::form::Form;
use super::operation::Operation::{self, *};
use super::operation::{FETCHES, LEGACY, MOVES};
use super::trial;
use crate::support::address_space::AddressSpace;
use crate::support::build::Build;
use cl_utest::Type::{Double, Float, Int, Long, Uint, Ulong};
use cl_utest::{Named, Outcome, Test, Type, make_utest};

pub const NAMED_SPACES: [AddressSpace; 2] = [AddressSpace::Global, AddressSpace::Local];

pub fn table(dialect: Dialect, spaces: &[AddressSpace], elements: &[Type], operations: &[Operation]) -> Vec<Call> {
    let mut calls = Vec::new();
    for &space in spaces {
        for &element in elements {
            calls.extend(operations.iter().map(|&operation| Call { operation, dialect, space, element }));
        }
    }
    calls
}

/// An atomic function returns the value that its cell held and leaves the operation's result there. Calls from many
/// work-items on one cell act as if made one after another.
///
/// Table: functions
/// Spec: OpenCL C, OpenCL C 1.x Legacy Atomics
/// Spec: OpenCL C, Legacy 64-Bit Atomic Extensions
/// Spec: OpenCL C, Operations on Atomic Types
/// Spec: cl_ext_float_atomics
/// Covers: atom_add atom_and atom_cmpxchg atom_dec atom_inc atom_max atom_min atom_or atom_sub atom_xchg atom_xor
/// Covers: atomic_add atomic_and atomic_cmpxchg atomic_compare_exchange_strong atomic_compare_exchange_strong_explicit
/// Covers: atomic_compare_exchange_weak atomic_compare_exchange_weak_explicit atomic_dec atomic_exchange
/// Covers: atomic_exchange_explicit atomic_fetch_add atomic_fetch_add_explicit atomic_fetch_and
/// Covers: atomic_fetch_and_explicit atomic_fetch_max atomic_fetch_max_explicit atomic_fetch_min
/// Covers: atomic_fetch_min_explicit atomic_fetch_or atomic_fetch_or_explicit atomic_fetch_sub
/// Covers: atomic_fetch_sub_explicit atomic_fetch_xor atomic_fetch_xor_explicit atomic_inc atomic_init atomic_load
/// Covers: atomic_load_explicit atomic_max atomic_min atomic_or atomic_store atomic_store_explicit atomic_sub
/// Covers: atomic_xchg atomic_xor
fn function(t: &Test, call: Call) -> Outcome {
    trial::run(t, call, Form::Plain, None)
}
make_utest!(function, unnamed_params = functions());

fn functions() -> Vec<Call> {
    let c11 = [&FETCHES[..], &MOVES].concat();
    let ordered = &c11[..c11.len() - 1];
    [
        table(Dialect::Core, &NAMED_SPACES, &[Int, Uint], &LEGACY),
        table(Dialect::Core, &NAMED_SPACES, &[Float], &[Exchange]),
        table(Dialect::Extension, &NAMED_SPACES, &[Int, Uint, Long, Ulong], &LEGACY),
        table(Dialect::WEAKEST, &NAMED_SPACES, &[Int, Uint, Long, Ulong], &c11),
        table(Dialect::WEAKEST, &NAMED_SPACES, &[Float, Double], &MOVES),
        table(Dialect::WEAKEST, &[AddressSpace::Generic], &[Int, Ulong], &c11),
        table(Dialect::Implicit, &[AddressSpace::Global], &[Uint], ordered),
        table(Dialect::Implicit, &[AddressSpace::Local], &[Long], ordered),
        table(Dialect::WEAKEST, &NAMED_SPACES, &[Float, Double], &[Add, Sub, Min, Max]),
    ]
    .concat()
}

/// An atomic function does the same however the kernel around it is written or built.
///
/// Table: forms
/// Spec: OpenCL C, OpenCL C 1.x Legacy Atomics
fn in_form(t: &Test, (call, form): (Call, Form)) -> Outcome {
    trial::run(t, call, form, None)
}
make_utest!(in_form, unnamed_params = forms());

fn forms() -> Vec<(Call, Form)> {
    let mut cases = Vec::new();
    let mut add = |forms: &[Form], calls: Vec<Call>| {
        cases.extend(forms.iter().flat_map(|&form| calls.iter().map(move |&call| (call, form))));
    };
    let combinable = [Form::ResultUnused, Form::OneAddress, Form::OneAddressAndOperand, Form::OneAddressInBranch];
    add(&combinable, table(Dialect::Core, &[AddressSpace::Global], &[Int], &[Add, Inc, And, Xor, Min, Exchange]));
    add(&combinable, table(Dialect::Core, &[AddressSpace::Local], &[Uint], &[Sub, Dec, Or, Max, CompareExchange]));
    add(
        &[Form::Built(Build::Unoptimised)],
        table(Dialect::Core, &[AddressSpace::Local], &[Int], &[Add, Min, CompareExchange]),
    );
    add(
        &[Form::Built(Build::Newest)],
        table(Dialect::Core, &[AddressSpace::Global], &[Uint], &[Inc, Max, CompareExchange]),
    );
    cases
}

#[derive(Clone, Copy)]
struct Ordered {
    call: Call,
    order: Order,
    scope: Option<Scope>,
}

impl Named for Ordered {
    fn name(&self) -> String {
        (self.call.function(), self.order, self.scope.map_or("default_scope".into(), |scope| scope.name())).name()
    }
}

/// Each memory order and scope that the device reports is accepted, and the call is atomic within that scope.
///
/// Table: orders_and_scopes
/// Spec: OpenCL C, Order and Consistency
/// Spec: OpenCL C, Memory Scope
fn ordered(t: &Test, Ordered { call, .. }: Ordered) -> Outcome {
    trial::run(t, call, Form::Plain, None)
}
make_utest!(ordered, unnamed_params = orders_and_scopes());

fn orders_and_scopes() -> Vec<Ordered> {
    let orders = Order::ALL.map(|order| (order, Some(Scope::Device)));
    let scopes = [
        (Order::AcqRel, Some(Scope::WorkGroup)),
        (Order::SeqCst, Some(Scope::WorkGroup)),
        (Order::Relaxed, None),
        (Order::Relaxed, Some(Scope::SubGroup)),
        (Order::Relaxed, Some(Scope::AllSvmDevices)),
        (Order::SeqCst, Some(Scope::AllDevices)),
    ];
    let calls = |(order, scope): (Order, Option<Scope>)| {
        table(Dialect::Explicit(order, scope), &[AddressSpace::Global], &[Int], &[Add, CompareExchange, Load, Store])
            .into_iter()
            .filter(move |call| order.suits(call.operation))
            .map(move |call| Ordered { call, order, scope })
    };
    orders.into_iter().chain(scopes).flat_map(calls).collect()
}

/// The atomic types of the pointer-sized integers are as wide as the device's addresses, and keep their sign.
///
/// Spec: OpenCL C, Atomic Integer and Floating-point Types
fn pointer_sized(t: &Test, name: &'static str) -> Outcome {
    let is_signed = matches!(name, "intptr_t" | "ptrdiff_t");
    let element = if t.device().address_bits == 64 { [Ulong, Long] } else { [Uint, Int] }[usize::from(is_signed)];
    let call = Call { operation: Max, dialect: Dialect::WEAKEST, space: AddressSpace::Global, element };
    trial::run(t, call, Form::Plain, Some(name))
}
make_utest!(pointer_sized, params = ["size_t", "ptrdiff_t", "intptr_t", "uintptr_t"]);
