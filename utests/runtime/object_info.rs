//! Queries of platforms, contexts and queues, and the reference counts of all objects.
//!
//! Kernel: none

use super::fixtures::{Queue, Steps};
use super::programs::{built, unbuilt};
use crate::support::tables::Row;
use cl_utest::api::{
    self, Info, UserEvent, create_buffer, create_context, create_context_on_platform, create_kernel,
    create_queue_with_properties, create_sampler, finish, on, set_context_destructor_callback,
};
use cl_utest::sys::*;
use cl_utest::{Constant, Handle, Need, Object, Outcome, Result, Test, constant, make_utest};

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
    harm = Query,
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
    let context = if has_properties { create_context_on_platform(t.device()) } else { create_context(t.device()) }?;
    let info = Info::Context(&context);
    t.expect_info(info, constant!(CL_CONTEXT_NUM_DEVICES), 1_u32)?;
    t.expect_info_address(info, constant!(CL_CONTEXT_DEVICES), t.device())?;
    if has_properties {
        let answer = info.get::<isize>(constant!(CL_CONTEXT_PROPERTIES))?;
        t.expect(*answer == list, || "CL_CONTEXT_PROPERTIES is not the list that was given".into())?;
    }
    Ok(())
}
make_utest!(
    context_query,
    requires = [Need::OpenCl(1, 1)],
    harm = Query,
    params = [Row("without_properties", false), Row("with_platform", true)]
);

/// A context's destructor callbacks run once, after its last release, the latest first.
///
/// Spec: OpenCL API, Contexts
fn context_destructor_callbacks(t: &Test) -> Outcome {
    let context = create_context(t.device())?;
    let callbacks = [set_context_destructor_callback(&context)?, set_context_destructor_callback(&context)?];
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
    t.expect_info_address(Info::Queue(&queue), constant!(CL_QUEUE_CONTEXT), t.context())?;
    t.expect_info_address(Info::Queue(&queue), constant!(CL_QUEUE_DEVICE), t.device())?;
    t.expect_info(Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES), properties)
}
make_utest!(
    queue_query,
    harm = Query,
    params = [super::fixtures::IN_ORDER, super::fixtures::OUT_OF_ORDER, Row("profiling", CL_QUEUE_PROFILING_ENABLE)]
);

/// A queue from a list of properties has them and runs commands; OpenCL 3.0 repeats the list.
///
/// Kernel: runtime/steps.cl take_step
/// Spec: OpenCL API, Command-Queues
fn queue_with_properties(t: &Test) -> Outcome {
    let (steps, list) = (Steps::new(t)?, [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0]);
    let queue = create_queue_with_properties(t.context(), t.device(), &list)?;
    t.expect_info(Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES), CL_QUEUE_PROFILING_ENABLE)?;
    if t.device().supports(Need::OpenCl(3, 0)) {
        t.expect_info(Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES_ARRAY), list)?;
    }
    steps.take(on(&queue), 3)?;
    finish(&queue)?;
    steps.expect(t, &[3])
}
make_utest!(queue_with_properties, requires = [Need::OpenCl(2, 0)], harm = Query);

/// `clGetDeviceIDs` finds the device by its own type, and among all.
///
/// Spec: OpenCL API, Querying Devices
fn device_ids(t: &Test) -> Outcome {
    for kind in [t.device().kind & !CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL] {
        let (devices, count) = api::device_ids(&t.device().platform, kind, 256)?;
        let is_listed = devices.iter().take(count as usize).any(|&id| id == t.device().handle().raw().addr());
        t.expect(is_listed, || format!("the device is not among the {count} of type {kind:#x}"))?;
    }
    Ok(())
}
make_utest!(device_ids, harm = Query);

/// A type of object that has a reference count.
struct ObjectType {
    name: &'static str,
    query: Constant<u32>,
    describe: fn(&Handle) -> Info,
    create: fn(&Test) -> Result<Handle>,
}

const fn object_type(
    name: &'static str,
    query: Constant<u32>,
    describe: fn(&Handle) -> Info,
    create: fn(&Test) -> Result<Handle>,
) -> ObjectType {
    ObjectType { name, query, describe, create }
}

impl cl_utest::Named for ObjectType {
    fn name(&self) -> String {
        self.name.into()
    }
}

#[rustfmt::skip]
static OBJECT_TYPES: [ObjectType; 7] = [
    object_type("context", constant!(CL_CONTEXT_REFERENCE_COUNT), |object| Info::Context(object), |t| create_context(t.device())),
    object_type("queue", constant!(CL_QUEUE_REFERENCE_COUNT), |object| Info::Queue(object), |t| t.new_queue(0)),
    object_type("buffer", constant!(CL_MEM_REFERENCE_COUNT), |object| Info::Memory(object), |t| create_buffer(t.context(), 0, 16, None)),
    object_type("program", constant!(CL_PROGRAM_REFERENCE_COUNT), |object| Info::Program(object), |t| unbuilt(t, "programs")),
    object_type("kernel", constant!(CL_KERNEL_REFERENCE_COUNT), |object| Info::Kernel(object), |t| create_kernel(built(t)?.handle(), "answer")),
    object_type("event", constant!(CL_EVENT_REFERENCE_COUNT), |object| Info::Event(object), |t| {
        UserEvent::new(t.context())?.event().retain()
    }),
    object_type("sampler", constant!(CL_SAMPLER_REFERENCE_COUNT), |object| Info::Sampler(object), |t| {
        t.require(Need::Images)?;
        create_sampler(t.context(), false, constant!(CL_ADDRESS_NONE), constant!(CL_FILTER_NEAREST))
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
fn reference_count(t: &Test, &ObjectType { query: name, describe, create, .. }: &ObjectType) -> Outcome {
    let object = create(t)?;
    let before: u32 = describe(&object).value(name)?;
    t.premise(|| t.expect(before > 0, || format!("{} of a live object is 0", name.1)))?;
    let further = [object.retain()?, object.retain()?];
    t.expect_info(describe(&object), name, before + 2)?;
    further.into_iter().try_for_each(Handle::release)?;
    t.expect_info(describe(&object), name, before)
}
make_utest!(reference_count, requires = [Need::OpenCl(1, 1)], harm = Query, params = &OBJECT_TYPES);
