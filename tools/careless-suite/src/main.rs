//! Tests with their authors' mistakes in them. `tests/verdicts.rs` checks that the harness fails each.

use cl_utest::{Buffer, NdRange, Outcome, Result, Source, Stop, Test, make_utest, suite};

const STORE: &str = "kernel void store(global uint *out) { out[get_global_id(0)] = 7; }";

/// A buffer of four elements, after `items` work-items have each stored a 7.
fn stored<'t>(t: &Test<'t>, items: usize) -> Result<Buffer<'t, u32>> {
    let (kernel, out) = (t.kernel(Source::text("store", STORE, "store"))?, t.output(4)?);
    kernel.launch(NdRange::new([items], [1]), (&out,))?;
    Ok(out)
}

fn checks_nothing(t: &Test) -> Outcome {
    stored(t, 4)?.read().map(drop)
}
make_utest!(checks_nothing, family = "careless");

fn drops_a_mismatch(t: &Test) -> Outcome {
    let values = stored(t, 4)?.read()?;
    let _ = t.expect_each(&values, |_| 8);
    t.expect_each(&values, |_| 7)
}
make_utest!(drops_a_mismatch, family = "careless");

fn drops_an_overrun(t: &Test, then: &str) -> Outcome {
    let _ = stored(t, 5)?.read();
    t.expect(then == "then_passes", || "a later failure".into())
}
make_utest!(drops_an_overrun, family = "careless", params = ["then_passes", "then_fails"]);

fn skips_after_a_failure(t: &Test) -> Outcome {
    t.expect_eq("the answer", 1, 2).map_err(|_| Stop::skip("needs a better driver"))
}
make_utest!(skips_after_a_failure, family = "careless");

fn panics_after_a_check(t: &Test) -> Outcome {
    t.expect_eq("the answer", 1, 1)?;
    panic!("on purpose")
}
make_utest!(panics_after_a_check, family = "careless");

/// Comes last, to show that the failures before it do not stick to their process.
fn without_a_mistake(t: &Test) -> Outcome {
    t.expect_each(&stored(t, 4)?.read()?, |_| 7)
}
make_utest!(without_a_mistake, family = "careless");

fn main() -> std::process::ExitCode {
    cl_utest::main(suite!(tests = "$CARGO_MANIFEST_DIR/src"))
}
