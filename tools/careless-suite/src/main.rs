//! Tests with their authors' mistakes in them. `tests/verdicts.rs` checks that the harness fails each.

use cl_utest::sys::{
    CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_PROPERTIES, CL_MEM_READ_WRITE,
};
use cl_utest::{Buffer, NdRange, Outcome, Result, Source, Stop, Test, api, make_utest, suite};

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

/// No mistake either: what is written through a map reaches a queue on a sub-device, where there are any.
fn with_a_map_and_a_sub_device(t: &Test) -> Outcome {
    let mut buffer = t.buffer(&[1_u8, 2, 3])?;
    buffer.map_mut()?.write(1, &[7]);
    let bytes = buffer.read()?;
    t.expect_each(&bytes, |index| [1, 7, 3][index])?;
    let kinds: Vec<isize> = t.device().info_list(CL_DEVICE_PARTITION_PROPERTIES).unwrap_or_default();
    if !kinds.contains(&CL_DEVICE_PARTITION_EQUALLY) || t.device().info::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? < 2 {
        return Ok(());
    }
    let parts = t.device().sub_devices(&[CL_DEVICE_PARTITION_EQUALLY, 1])?;
    let context = api::create_context(&parts[1])?;
    let queue = api::create_queue(&context, &parts[1], 0)?;
    let copy = api::on(&queue).read(&api::buffer_holding(&context, CL_MEM_READ_WRITE, &bytes)?, 0, 3)?;
    t.expect_each(&copy, |index| bytes[index])
}
make_utest!(with_a_map_and_a_sub_device, family = "careless");

/// Comes last, to show that the failures before it do not stick to their process.
fn without_a_mistake(t: &Test) -> Outcome {
    t.expect_each(&stored(t, 4)?.read()?, |_| 7)
}
make_utest!(without_a_mistake, family = "careless");

fn main() -> std::process::ExitCode {
    cl_utest::main(suite!(tests = "$CARGO_MANIFEST_DIR/src"))
}
