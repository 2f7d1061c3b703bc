//! The local size that a driver suggests, by `cl_khr_suggested_local_work_size` and by OpenCL 3.1.
//!
//! Kernel: extension/suggested_size.cl report_local_size
//! Spec: cl_khr_suggested_local_work_size

use crate::support::tables::{Row, pairs};
use cl_utest::api::{SIZE_T, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, Kernel, Need, Object, Outcome, Result, Source, Test, call, make_utest, poison};

const CORE: Need = Need::OpenCl(3, 1);
const FUNCTIONS: [Row<Need>; 2] = [
    Row("clGetKernelSuggestedLocalWorkSize", CORE),
    Row("clGetKernelSuggestedLocalWorkSizeKHR", Need::Extension("cl_khr_suggested_local_work_size")),
];

/// More than any test has dimensions.
const ROOM: usize = 8;

/// The arguments of a query. An empty list is NULL.
struct Query<'a> {
    queue: Option<&'a Handle>,
    kernel: Option<&'a Handle>,
    dimensions: u32,
    offset: &'a [usize],
    global: &'a [usize],
    has_room: bool,
}

impl<'a> Query<'a> {
    fn new(t: &Test<'a>, kernel: &'a Kernel, offset: &'a [usize], global: &'a [usize]) -> Self {
        let (queue, kernel) = (Some(t.queue()), Some(kernel.handle()));
        Self { queue, kernel, dimensions: global.len() as u32, offset, global, has_room: true }
    }

    fn ask(&self, function: Need) -> Result<Data<usize>> {
        let &Self { queue, kernel, dimensions, offset, global, has_room } = self;
        let mut suggested = Data::poisoned(ROOM);
        let room = has_room.then_some(&mut suggested);
        // SAFETY: each list is NULL or has a size for each dimension, and so has the room.
        unsafe {
            if function == CORE {
                call!(clGetKernelSuggestedLocalWorkSize(queue, kernel, dimensions, offset, global, room))
            } else {
                call!(clGetKernelSuggestedLocalWorkSizeKHR(queue, kernel, dimensions, offset, global, room))
            }
        }?;
        Ok(suggested)
    }
}

fn kernel<'t>(t: &Test<'t>, function: Need, name: &str) -> Result<Kernel<'t>> {
    t.require(function)?;
    t.kernel(Source::file("extension/suggested_size", name))
}

/// Checks a size for each dimension, and that the room after them is untouched.
fn expect_sizes(t: &Test, suggested: &Data<usize>, expected: &[u32]) -> Outcome {
    let want = |axis| expected.get(axis).map_or(poison(), |&size: &u32| u64::from(size));
    t.check(suggested).title("the suggested local size").each_as(SIZE_T, want)
}

/// An offset and a global size.
type Shape = Row<(&'static [usize], &'static [usize])>;

const SHAPES: [Shape; 4] = [
    Row("1d", (&[], &[6000])),
    Row("1d_prime", (&[5], &[8191])),
    Row("2d", (&[], &[20, 384])),
    Row("3d", (&[3, 0, 70], &[12, 35, 16])),
];

/// The suggestion is the local size that a launch gets when it leaves that to the driver.
///
/// Table: FUNCTIONS
fn matches_launch(t: &Test, (Row(_, function), Row(_, (offset, global))): (Row<Need>, Shape)) -> Outcome {
    let (kernel, sizes) = (kernel(t, function, "report_local_size")?, t.output::<u32>(3)?);
    kernel.set_args((&sizes,))?;
    let suggested = Query::new(t, &kernel, offset, global).ask(function)?;
    on(t.queue()).nd_range_kernel(&kernel, global.len() as u32, offset, global, &[])?;
    let chosen = sizes.read()?;
    t.given(&chosen);
    expect_sizes(t, &suggested, &chosen[..global.len()])
}
make_utest!(matches_launch, requires = [Need::OpenCl(1, 1)], unnamed_params = pairs(FUNCTIONS, SHAPES));

/// The suggestion for a kernel that requires a local size is that size.
///
/// Kernel: extension/suggested_size.cl report_required_size
/// Table: FUNCTIONS
fn required_size(t: &Test, (Row(_, function), _): (Row<Need>, &str)) -> Outcome {
    let (kernel, sizes) = (kernel(t, function, "report_required_size")?, t.output::<u32>(3)?);
    kernel.set_args((&sizes,))?;
    expect_sizes(t, &Query::new(t, &kernel, &[], &[512, 48]).ask(function)?, &[1, 1])
}
make_utest!(required_size, requires = [Need::OpenCl(3, 0)], unnamed_params = pairs(FUNCTIONS, ["required_size"]));

type Mistake = Row<(i32, fn(&mut Query))>;

const MISTAKES: [Mistake; 8] = [
    Row("error::null_queue", (CL_INVALID_COMMAND_QUEUE, |query| query.queue = None)),
    Row("error::null_kernel", (CL_INVALID_KERNEL, |query| query.kernel = None)),
    Row("error::unset_argument", (CL_INVALID_KERNEL_ARGS, |_| ())),
    Row("error::no_dimensions", (CL_INVALID_WORK_DIMENSION, |query| query.dimensions = 0)),
    Row("error::null_global_size", (CL_INVALID_GLOBAL_WORK_SIZE, |query| query.global = &[])),
    Row("error::global_size_0", (CL_INVALID_GLOBAL_WORK_SIZE, |query| query.global = &[16, 0])),
    Row("error::offset_overflows", (CL_INVALID_GLOBAL_OFFSET, |query| query.offset = &[0, usize::MAX - 3])),
    Row("error::null_suggestion", (CL_INVALID_VALUE, |query| query.has_room = false)),
];

/// A wrong query gives the error that the specification lists.
///
/// Table: FUNCTIONS
fn suggestion_error(t: &Test, (Row(_, function), Row(_, (code, make))): (Row<Need>, Mistake)) -> Outcome {
    let (kernel, sizes) = (kernel(t, function, "report_local_size")?, t.output::<u32>(3)?);
    match code {
        CL_INVALID_KERNEL_ARGS => Ok(()),
        // A device from before OpenCL 3.1 may follow a text that lacks this error.
        CL_INVALID_VALUE => t.require(CORE).and_then(|()| kernel.set_args((&sizes,))),
        _ => kernel.set_args((&sizes,)),
    }?;
    let mut query = Query::new(t, &kernel, &[], &[16, 12]);
    make(&mut query);
    t.expect_error(query.ask(function), &[code])
}
make_utest!(
    suggestion_error,
    requires = [Need::OpenCl(1, 1)],
    harm = ErrorCode,
    unnamed_params = pairs(FUNCTIONS, MISTAKES)
);
