//! Queries of platforms, contexts and queues, and the reference counts of all objects.
//!
//! Kernel: none

use super::kernels::kernel_named;
use super::programs::{built, unbuilt};
use super::stage::{Queue, Steps};
use crate::support::api::{Info, Row, buffer, context, expect_value, finish, on, value_of};
use cl_utest::sys::*;
use cl_utest::{
    Callback, Constant, Data, Handle, NULL, Need, Object, Outcome, Result, Test, Verbatim, call, constant, create,
    make_utest,
};

/// A text answer, which must end with its only NUL.
pub fn text_answer(t: &Test, info: Info, name: Constant<u32>) -> Result<String> {
    let answer = info.get::<u8>(name)?;
    t.expect_eq(
        &format!("the size of {}", name.1),
        answer.size(),
        answer.iter().take_while(|&&byte| byte != 0).count() + 1,
    )?;
    Ok(answer.text())
}

/// Checks the form `PREFIXmajor.minor text`. The space is due even if no text follows.
pub fn expect_version(t: &Test, name: &str, text: &str, prefix: &str) -> Outcome {
    let number = text.strip_prefix(prefix).and_then(|rest| rest.split_once(' ')?.0.split_once('.'));
    let is_valid = number.is_some_and(|(major, minor)| major.parse::<u32>().is_ok() && minor.parse::<u32>().is_ok());
    t.expect(is_valid, || format!("{name} is {text:?}, not \"{prefix}major.minor \" and more"))
}

pub fn expect_profile(t: &Test, name: &str, text: &str) -> Outcome {
    t.expect(matches!(text, "FULL_PROFILE" | "EMBEDDED_PROFILE"), || format!("{name} is {text:?}"))
}

/// The platform's strings have the forms that the specification gives.
///
/// Spec: OpenCL API, Querying Platform Info
fn platform_query(t: &Test, name: Constant<u32>) -> Outcome {
    let text = text_answer(t, Info::Platform(&t.device().platform), name)?;
    match name.0 {
        CL_PLATFORM_VERSION => expect_version(t, name.1, &text, "OpenCL "),
        CL_PLATFORM_PROFILE => expect_profile(t, name.1, &text),
        CL_PLATFORM_EXTENSIONS => {
            let mut names: Vec<&str> = text.split_whitespace().collect();
            names.sort_unstable();
            t.expect_eq("an extension that is listed twice", names.windows(2).find(|pair| pair[0] == pair[1]), None)
        }
        _ => Ok(()),
    }
}
make_utest!(
    platform_query,
    params = constant!(
        CL_PLATFORM_PROFILE,
        CL_PLATFORM_VERSION,
        CL_PLATFORM_NAME,
        CL_PLATFORM_VENDOR,
        CL_PLATFORM_EXTENSIONS
    )
);

/// A context lists its devices, and repeats the properties that it was created with.
///
/// Spec: OpenCL API, Contexts
fn context_query(t: &Test, Row(_, has_properties): Row<bool>) -> Outcome {
    let platform = &t.device().platform;
    let list = [CL_CONTEXT_PLATFORM, platform.raw() as isize, 0];
    let spelled = format!("(cl_context_properties[]){{CL_CONTEXT_PLATFORM, (cl_context_properties){platform}, 0}}");
    let context = match has_properties {
        // SAFETY: the list ends in 0 and outlives the call, and one device is passed, as the count says.
        true => unsafe { create!(clCreateContext(Verbatim(list.as_ptr(), spelled), 1, &[t.device()], NULL, NULL)) },
        false => context(t),
    }?;
    let info = Info::Context(&context);
    expect_value(t, info, constant!(CL_CONTEXT_NUM_DEVICES), 1_u32)?;
    info.expect_address(t, constant!(CL_CONTEXT_DEVICES), t.device())?;
    if has_properties {
        let answer = info.get::<isize>(constant!(CL_CONTEXT_PROPERTIES))?;
        t.expect(*answer == list, || "CL_CONTEXT_PROPERTIES is not the list that was given".into())?;
    }
    Ok(())
}
make_utest!(
    context_query,
    requires = [Need::OpenCl(1, 1)],
    params = [Row("without_properties", false), Row("with_platform", true)]
);

/// A context's destructor callbacks run once, after its last release, the latest first.
///
/// Spec: OpenCL API, Contexts
fn context_destructor_callbacks(t: &Test) -> Outcome {
    let (context, callbacks) = (context(t)?, [Callback::default(), Callback::default()]);
    for callback in &callbacks {
        // SAFETY: the callback gets its own record.
        unsafe { call!(clSetContextDestructorCallback(&context, callback, callback)) }?;
    }
    context.release()?;
    for callback in &callbacks {
        t.check(callback.wait()).title("the callback's calls").each(|field| (field == 0).then_some(1))?;
    }
    t.expect_at_most(
        "the turns of the later and the earlier callback",
        (callbacks[1].record(), 2),
        (callbacks[0].record(), 2),
    )
}
make_utest!(context_destructor_callbacks, requires = [Need::OpenCl(3, 0)]);

/// A queue names its context, its device and the properties that it was created with.
///
/// Spec: OpenCL API, Command-Queues
fn queue_query(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    let queue = Queue::new(t, properties)?;
    Info::Queue(&queue).expect_address(t, constant!(CL_QUEUE_CONTEXT), t.context())?;
    Info::Queue(&queue).expect_address(t, constant!(CL_QUEUE_DEVICE), t.device())?;
    expect_value(t, Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES), properties)
}
make_utest!(
    queue_query,
    params = [super::stage::IN_ORDER, super::stage::OUT_OF_ORDER, Row("profiling", CL_QUEUE_PROFILING_ENABLE)]
);

/// A queue from a list of properties has them and runs commands; OpenCL 3.0 repeats the list.
///
/// Kernel: runtime/steps.cl take_step
/// Spec: OpenCL API, Command-Queues
fn queue_with_properties(t: &Test) -> Outcome {
    let (steps, list) = (Steps::new(t)?, [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0]);
    // SAFETY: the list ends in 0.
    let queue = unsafe { create!(clCreateCommandQueueWithProperties(t.context(), t.device(), &list)) }?;
    expect_value(t, Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES), CL_QUEUE_PROFILING_ENABLE)?;
    if t.device().offers(Need::OpenCl(3, 0)) {
        expect_value(t, Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES_ARRAY), list)?;
    }
    steps.take(on(&queue), 3)?;
    finish(&queue)?;
    steps.expect(t, &[3])
}
make_utest!(queue_with_properties, requires = [Need::OpenCl(2, 0)]);

/// `clGetDeviceIDs` finds the device by its own type, and among all.
///
/// Spec: OpenCL API, Querying Devices
fn device_ids(t: &Test) -> Outcome {
    for kind in [t.device().kind & !CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL] {
        let (mut devices, mut count) = (Data::<usize>::poisoned(256), Data::<u32>::poisoned(1));
        // SAFETY: there is room for as many devices as are asked for.
        unsafe { call!(clGetDeviceIDs(&t.device().platform, kind, 256, &mut devices, &mut count)) }?;
        let is_listed = devices.iter().take(count[0] as usize).any(|&id| id == t.device().handle().raw().addr());
        t.expect(is_listed, || format!("the device is not among the {} of type {kind:#x}", count[0]))?;
    }
    Ok(())
}
make_utest!(device_ids);

struct Counted(&'static str, Constant<u32>, fn(&Handle) -> Info, fn(&Test) -> Result<Handle>);

impl cl_utest::Named for Counted {
    fn name(&self) -> String {
        self.0.into()
    }
}

#[rustfmt::skip]
static COUNTED: [Counted; 7] = [
    Counted("context", constant!(CL_CONTEXT_REFERENCE_COUNT), |object| Info::Context(object), context),
    Counted("queue", constant!(CL_QUEUE_REFERENCE_COUNT), |object| Info::Queue(object), |t| t.new_queue(0)),
    Counted("buffer", constant!(CL_MEM_REFERENCE_COUNT), |object| Info::Memory(object), |t| buffer(t.context(), 0, 16, None)),
    Counted("program", constant!(CL_PROGRAM_REFERENCE_COUNT), |object| Info::Program(object), |t| unbuilt(t, "programs")),
    Counted("kernel", constant!(CL_KERNEL_REFERENCE_COUNT), |object| Info::Kernel(object), |t| kernel_named(built(t)?.handle(), "answer")),
    Counted("event", constant!(CL_EVENT_REFERENCE_COUNT), |object| Info::Event(object), |t| {
        crate::support::api::Gate::new(t.context())?.event().retain()
    }),
    Counted("sampler", constant!(CL_SAMPLER_REFERENCE_COUNT), |object| Info::Sampler(object), |t| {
        t.require(Need::Images)?;
        // SAFETY: no host memory is passed.
        unsafe { create!(clCreateSampler(t.context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST)) }
    }),
];

/// A retain raises the reference count of an idle object by one, and a release lowers it.
///
/// Kernel: runtime/programs.cl answer
/// Spec: OpenCL API, Contexts
/// Spec: OpenCL API, Command-Queues
/// Spec: OpenCL API, Retaining and Releasing Memory Objects
/// Spec: OpenCL API, Retaining and Releasing Program Objects
/// Spec: OpenCL API, Creating Kernel Objects
/// Spec: OpenCL API, Event Objects
fn reference_count(t: &Test, &Counted(_, name, describe, make): &Counted) -> Outcome {
    let object = make(t)?;
    let before: u32 = value_of(describe(&object), name)?;
    t.premise(|| t.expect(before > 0, || format!("{} of a live object is 0", name.1)))?;
    let further = [object.retain()?, object.retain()?];
    expect_value(t, describe(&object), name, before + 2)?;
    further.into_iter().try_for_each(Handle::release)?;
    expect_value(t, describe(&object), name, before)
}
make_utest!(reference_count, requires = [Need::OpenCl(1, 1)], params = &COUNTED);
