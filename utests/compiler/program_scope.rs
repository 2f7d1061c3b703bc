//! Variables in global memory that belong to a program.
//!
//! Spec: OpenCL C, Usage for Declaration Scopes and Variable Types
//! Spec: OpenCL C, Initialization

use super::snippet::mix;
use crate::support::groups::any_groups;
use cl_utest::{Kernel, Need, Outcome, Result, Source, Test, make_utest};

const NEED: Need = Need::Feature("__opencl_c_program_scope_global_variables");
const SLOTS: usize = 50;

/// Kernels of one program. Each `owner`, a macro, makes a program of its own, and so variables that no other case has touched.
fn kernels<'t, const N: usize>(t: &Test<'t>, owner: &str, names: [&str; N]) -> Result<Vec<Kernel<'t>>> {
    let source = Source::file("compiler/program_scope", names[0]).define("SLOTS", SLOTS).define(owner, 1);
    let program = t.program(source.newest_language())?;
    names.iter().map(|name| t.kernel_of(&program, name)).collect()
}

fn expect_output(t: &Test, kernel: &Kernel, items: usize, expected: &[u32]) -> Outcome {
    let out = t.output::<u32>(expected.len())?;
    kernel.launch(any_groups(kernel, [items])?, (&out,))?;
    t.expect_each(&out.read()?, |index| expected[index])
}

/// A variable at program scope starts as its initialiser, or else as zero.
///
/// Kernel: compiler/program_scope.cl read_initial
fn program_scope_initialisers(t: &Test) -> Outcome {
    let expected = [0x89ab_cdef, u32::MAX, 0, 0, 200, 6];
    expect_output(t, &kernels(t, "INITIAL_VALUES", ["read_initial"])?[0], expected.len(), &expected)
}
make_utest!(program_scope_initialisers, requires = [NEED]);

/// What one kernel stores at program scope, later launches of any kernel of that program read, and other programs do not.
///
/// Kernel: compiler/program_scope.cl accumulate read_kept
/// Spec: OpenCL C, __global (or global)
fn program_scope_lifetime(t: &Test) -> Outcome {
    let own = kernels(t, "WRITER", ["accumulate", "read_kept"])?;
    let other = kernels(t, "BYSTANDER", ["read_kept"])?;
    let mut sums = [0_u32; SLOTS];
    for _ in 0..2 {
        let values = t.random::<u32>(SLOTS);
        own[0].launch(any_groups(&own[0], [SLOTS])?, (&t.input(&values)?,))?;
        sums = std::array::from_fn(|slot| mix(sums[slot], values[slot]));
        expect_output(t, &own[1], SLOTS, &sums)?;
    }
    expect_output(t, &other[0], SLOTS, &[0; SLOTS])
}
make_utest!(program_scope_lifetime, requires = [NEED]);

/// A `static` variable in a function is initialised once, and keeps its value between calls and launches.
///
/// Kernel: compiler/program_scope.cl take_tickets
/// Spec: OpenCL C, Storage-Class Specifiers
fn static_in_function(t: &Test) -> Outcome {
    let kernel = kernels(t, "STATIC_IN_FUNCTION", ["take_tickets"])?.remove(0);
    expect_output(t, &kernel, 1, &[500, 501])?;
    expect_output(t, &kernel, 1, &[502, 503])
}
make_utest!(static_in_function, requires = [NEED]);

/// The initialiser of a variable at program scope may hold the address of another.
///
/// Kernel: compiler/program_scope.cl read_through_addresses
fn program_scope_addresses(t: &Test) -> Outcome {
    expect_output(t, &kernels(t, "ADDRESSES", ["read_through_addresses"])?[0], 1, &[3, 0x89ab_cdef])
}
make_utest!(program_scope_addresses, requires = [NEED]);
