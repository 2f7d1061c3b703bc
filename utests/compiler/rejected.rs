//! Programs that the specification calls errors.
//!
//! Table: rejected
//! Kernel: compiler/rejected.cl rejected
//! Spec: OpenCL C, Address Space Qualifiers
//! Spec: OpenCL C, Vector Components
//! Spec: OpenCL C, Implicit Conversions

use cl_utest::sys::CL_BUILD_PROGRAM_FAILURE;
use cl_utest::{Named, Need, Outcome, Source, Test, make_utest};

/// A name, a statement that is illegal, and the nearest one that is legal.
#[derive(Clone, Copy)]
struct Mistake(&'static str, &'static str, &'static str);

impl Named for Mistake {
    fn name(&self) -> String {
        self.0.into()
    }
}

/// A program with an illegal statement does not build, and the same with that statement put right does.
fn rejected(t: &Test, Mistake(_, illegal, legal): Mistake) -> Outcome {
    let source = |statement| Source::template("compiler/rejected", "rejected").define("STATEMENT", statement);
    t.kernel(source(legal))?;
    t.expect_error(t.program(source(illegal)), &[CL_BUILD_PROGRAM_FAILURE])
}
make_utest!(
    rejected,
    requires = [Need::FrontEnd],
    harm = ErrorCode,
    params = [
        Mistake("store_to_constant", "fixed[0] = 1", "out[1] = fixed[0]"),
        Mistake("pointer_into_other_space", "callee(shared)", "callee(out)"),
        Mistake("component_assigned_twice", "vector.xx = vector.zw", "vector.xy = vector.zw"),
        Mistake("implicit_vector_conversion", "vector = (float4)(1)", "vector = (uint4)(1)"),
    ],
);
