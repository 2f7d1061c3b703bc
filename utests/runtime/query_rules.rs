//! The rules for sizes and pointers that all `clGet*Info` functions share.
//!
//! Kernel: runtime/parameters.cl value_parameters
//! Spec: OpenCL API, The OpenCL Platform Layer
//! Spec: OpenCL API, The OpenCL Runtime

use super::argument_errors::parameters_kernel;
use super::enqueue::{DEVICE_ENQUEUE, default_queue};
use super::pipes::{PIPES, pipe};
use super::query_names::{self as names, Names, Size};
use crate::image::kind::IMAGE_2D;
use crate::image::plain::image;
use crate::support::tables::{pairs, try_all};
use cl_utest::api::{
    Info, SIZE_T, create_buffer, create_buffer_with_properties, create_queue_with_properties, create_sampler,
    create_sampler_with_properties, on, wait,
};
use cl_utest::sys::*;
use cl_utest::{
    Constant, Data, Handle, Named, Need, Object, Outcome, POISON, Result, Source, Test, Version, constant, make_utest,
};

type Check<'a> = &'a dyn Fn(Info) -> Outcome;

/// A function, its names, and how to make an object for it and check that.
struct Function(&'static str, &'static [Names], fn(&Test, Check) -> Outcome);

/// Objects are made from a list of properties where the device repeats it, so that the answer has a size.
fn has_lists(t: &Test) -> bool {
    t.device().supports(Need::OpenCl(3, 0))
}

fn queue(t: &Test) -> Result<Handle> {
    let list = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0];
    if has_lists(t) { create_queue_with_properties(t.context(), t.device(), &list) } else { t.new_queue(list[1]) }
}

fn buffer(t: &Test) -> Result<Handle> {
    match has_lists(t) {
        true => create_buffer_with_properties(t.context(), &[0], 0, 64, None),
        false => create_buffer(t.context(), 0, 64, None),
    }
}

fn sampler(t: &Test) -> Result<Handle> {
    t.require(Need::Images)?;
    match has_lists(t) {
        true => create_sampler_with_properties(t.context(), &[CL_SAMPLER_NORMALIZED_COORDS.into(), 1, 0]),
        false => create_sampler(t.context(), true, constant!(CL_ADDRESS_CLAMP), constant!(CL_FILTER_NEAREST)),
    }
}

/// A device with queues of its own gets a default one, since the specification gives no answer for it without.
fn with_queue(t: &Test, check: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    let _default = t.device().supports(DEVICE_ENQUEUE).then(|| default_queue(t)).transpose()?;
    check(&queue(t)?)
}

fn with_event(t: &Test, check: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    let (queue, buffer, mut event) = (queue(t)?, buffer(t)?, Handle::event());
    on(&queue).recording(&mut event).write(&buffer, 0, &[1; 64])?;
    wait(&[&event])?;
    check(&event)
}

fn with_kernel(t: &Test, check: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    check(parameters_kernel(t, "value_parameters")?.handle())
}

fn with_program(t: &Test, check: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    check(t.program(Source::file("runtime/parameters", "value_parameters"))?.handle())
}

#[rustfmt::skip]
const FUNCTIONS: &[Function] = &[
    Function("clGetPlatformInfo", names::PLATFORM, |t, check| check(Info::Platform(&t.device().platform))),
    Function("clGetDeviceInfo", names::DEVICE, |t, check| check(Info::Device(t.device()))),
    Function("clGetContextInfo", names::CONTEXT, |t, check| check(Info::Context(t.context()))),
    Function("clGetCommandQueueInfo", names::QUEUE, |t, check| with_queue(t, |it| check(Info::Queue(it)))),
    Function("clGetMemObjectInfo", names::MEMORY, |t, check| check(Info::Memory(&buffer(t)?))),
    Function("clGetImageInfo", names::IMAGE, |t, check| check(Info::Image(&*image(t, t.context(), IMAGE_2D, 0)?))),
    Function("clGetPipeInfo", names::PIPE, |t, check| t.require(PIPES).and_then(|()| check(Info::Pipe(&pipe(t, 4, 8)?)))),
    Function("clGetSamplerInfo", names::SAMPLER, |t, check| check(Info::Sampler(&sampler(t)?))),
    Function("clGetProgramInfo", names::PROGRAM, |t, check| with_program(t, |it| check(Info::Program(it)))),
    Function("clGetProgramBuildInfo", names::BUILD, |t, check| with_program(t, |it| check(Info::Build(it, t.device())))),
    Function("clGetKernelInfo", names::KERNEL, |t, check| with_kernel(t, |it| check(Info::Kernel(it)))),
    Function("clGetKernelWorkGroupInfo", names::WORK_GROUP, |t, check| with_kernel(t, |it| check(Info::WorkGroup(it, t.device())))),
    Function("clGetKernelArgInfo", names::ARGUMENT, |t, check| with_kernel(t, |it| check(Info::Argument(it, 1)))),
    Function("clGetEventInfo", names::EVENT, |t, check| with_event(t, |it| check(Info::Event(it)))),
    Function("clGetEventProfilingInfo", names::PROFILING, |t, check| with_event(t, |it| check(Info::Profiling(it)))),
];

impl Named for Function {
    fn name(&self) -> String {
        self.0.into()
    }
}

#[derive(Clone, Copy)]
struct Query(&'static Function, Version, Size, Constant<u32>);

impl Named for Query {
    fn name(&self) -> String {
        let &Self(Function(function, ..), _, _, Constant(_, name)) = self;
        format!("{function}::room::{name}")
    }
}

fn queries() -> impl Iterator<Item = Query> {
    FUNCTIONS.iter().flat_map(|function| {
        let groups = function.1.iter();
        groups.flat_map(move |&Names(since, size, names)| names.iter().map(move |&it| Query(function, since, size, it)))
    })
}

/// Bytes after the room, where a faulty driver's writes show and harm nothing.
const MARGIN: usize = 64;

/// The size that the driver announces, which must fit the type.
fn announced_size(t: &Test, info: Info, name: Constant<u32>, size: Size) -> Result<usize> {
    let mut announced = Data::<usize>::poisoned(1);
    info.ask(name, 0, None, Some(&mut announced))?;
    let bytes = announced[0];
    let allowed = match size {
        Size::Bytes(bytes) => cl_utest::Want::Exactly(bytes as u64),
        Size::List(element) => cl_utest::Want::Exactly((bytes - bytes % element).min(1 << 24) as u64),
        Size::Text => cl_utest::Want::Between(1, 1 << 24),
    };
    t.premise(|| t.check(&announced).title("the size alone").each_as(SIZE_T, |_| allowed.clone()))?;
    t.given(&announced);
    Ok(bytes)
}

fn expect_room_is_kept(t: &Test, title: &str, answer: &Data<u8>, room: usize) -> Outcome {
    t.check(answer).title(format!("the bytes past {title}")).each(|index| (index >= room).then_some(POISON))
}

fn expect_rules(t: &Test, info: Info, name: Constant<u32>, size: Size) -> Outcome {
    let bytes = announced_size(t, info, name, size)?;
    for (title, room) in [("just enough room", bytes), ("more room", bytes + 13)] {
        let (mut answer, mut size_ret) = (Data::poisoned(room + MARGIN), Data::poisoned(1));
        // An answer of no bytes needs no room, and what a pointer with none means is not said.
        info.ask(name, room, (room > 0).then_some(&mut answer), Some(&mut size_ret))?;
        t.check(&size_ret).title(format!("the size with {title}")).each_as(SIZE_T, |_| bytes as u64)?;
        expect_room_is_kept(t, title, &answer, room)?;
        if let Size::Text = size {
            t.check(&answer).title(format!("the NUL with {title}")).each(|index| (index == bytes - 1).then_some(0))?;
        }
    }
    try_all(bytes.checked_sub(1).into_iter().flat_map(|short| [short, 0]), |room| {
        let mut answer = Data::poisoned(bytes + MARGIN);
        t.expect_error(info.ask(name, room, Some(&mut answer), None), &[CL_INVALID_VALUE])?;
        expect_room_is_kept(t, "too little room", &answer, room)
    })
}

/// An answer has the size of its type, whether it is asked for or only its size. It fits that much room or more, less
/// gives `CL_INVALID_VALUE`, and nothing is written past the room.
///
/// Table: FUNCTIONS
fn query_room(t: &Test, Query(Function(_, _, with_object), Version(major, minor), size, name): Query) -> Outcome {
    t.require(Need::OpenCl(major, minor))?;
    with_object(t, &|info| expect_rules(t, info, name, size))
}
make_utest!(query_room, requires = [Need::OpenCl(1, 2)], harm = Query, unnamed_params = queries());

/// A name that no version has, or one of another function, gives `CL_INVALID_VALUE`, also if only the size is asked for.
///
/// Table: FUNCTIONS
fn unknown_names(t: &Test, (Function(_, _, with_object), _): (&Function, &str)) -> Outcome {
    with_object(t, &|info| {
        try_all([Constant(0, "0"), constant!(CL_COMMAND_MARKER)], |name| {
            t.expect_error(info.get_into(name, 64), &[CL_INVALID_VALUE])?;
            t.expect_error(info.size(name), &[CL_INVALID_VALUE])
        })
    })
}
make_utest!(
    unknown_names,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = pairs(FUNCTIONS, ["error::unknown_names"])
);

/// Without an answer its room is ignored, and the size need not be asked for either.
///
/// Table: FUNCTIONS
fn null_answer(t: &Test, (Function(_, names, with_object), _): (&Function, &str)) -> Outcome {
    let known = || names.iter().filter(|Names(since, ..)| *since <= t.device().version).flat_map(|names| names.2);
    with_object(t, &|info| {
        // A name that the driver does not answer at all fails a case of its own.
        try_all(known().filter(|&&name| cl_utest::untraced(|| info.size(name)).is_ok()), |&name| {
            t.expect_error(info.ask(name, 1, None, Some(&mut Data::poisoned(1))), &[CL_SUCCESS])?;
            t.expect_error(info.ask(name, 0, None, None), &[CL_SUCCESS])
        })
    })
}
make_utest!(
    null_answer,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
    unnamed_params = pairs(FUNCTIONS, ["null_answer"])
);
