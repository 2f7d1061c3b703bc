//! Makes the calls of a sequence in a worker, with the model in step, and compares what the host sees.

mod checks;
mod commands;
mod home;
mod maps;
mod misuse;
mod objects;

use super::model::{Kind, Model, Progress};
use super::step::{BUFFER_PROGRAM, FIRST_QUEUE, IMAGE_PROGRAM, Name, Sequence, Step};
use crate::api::{self, HostMemory};
use crate::cl::{route, state};
use crate::model::{Cause, Route};
use crate::{Callback, Data, Handle, Need, Outcome, Stop, Test, call};
use clap::ValueEnum;
use home::Surroundings;
use opencl_sys::*;
use std::collections::BTreeMap;

/// What a user event fails with. It is no error code of OpenCL's.
const FAILED: i32 = -777;

pub fn run(t: &Test, sequence: &Sequence) -> Outcome {
    route::rules_out(Route::value_variants(), "chooses its own calls");
    t.require(Need::OpenCl(1, 2))?;
    let surroundings = Surroundings::new(t, sequence)?;
    let run_thread = |steps: &[Step]| Thread::new(t, &surroundings, Model::new(sequence.home)).run(steps);
    let is_spoilt = std::thread::scope(|scope| {
        let others = Vec::from_iter(sequence.threads[1..].iter().map(|steps| scope.spawn(|| run_thread(steps))));
        let first = run_thread(&sequence.threads[0]);
        let join =
            |other: std::thread::ScopedJoinHandle<_>| other.join().unwrap_or_else(|it| std::panic::resume_unwind(it));
        others.into_iter().map(join).fold(first, Result::and)
    });
    surroundings.close(t, is_spoilt)?;
    // Whatever became of the sequence's own objects, the worker's queue still works.
    t.expect_error(api::finish(t.queue()), &[CL_SUCCESS])
}

/// Host memory that a read or a map has filled.
struct Shown {
    data: Data<u8>,
    /// Where each byte of the region is.
    offsets: Vec<usize>,
}

struct Thread<'a, 't> {
    t: &'a Test<'t>,
    surroundings: &'a Surroundings<'t>,
    model: Model,
    /// A handle for each reference. That of a map or an SVM allocation is its pointer.
    handles: BTreeMap<Name, Vec<Handle>>,
    /// Under the buffers with `CL_MEM_USE_HOST_PTR`.
    host_memory: BTreeMap<Name, HostMemory>,
    shown: BTreeMap<Name, Shown>,
    /// With its object, and the status that it is to get.
    callbacks: Vec<(Name, i32, Callback)>,
}

impl<'a, 't> Thread<'a, 't> {
    fn new(t: &'a Test<'t>, surroundings: &'a Surroundings<'t>, model: Model) -> Self {
        let (handles, host_memory, shown) = Default::default();
        Self { t, surroundings, model, handles, host_memory, shown, callbacks: Vec::new() }
    }

    /// Stops at the first failure, after which the model no longer knows the driver's state. Tells whether a user event
    /// has failed.
    fn run(mut self, steps: &[Step]) -> crate::Result<bool> {
        let outcome = match self.t.premise(|| self.take_all(steps)) {
            Err(Stop::Refused { .. }) if self.model.is_spoilt() => Ok(()),
            // This goes on record now, since a driver that is in such a state may not survive the next call.
            Err(Stop::Refused { call, code }) => {
                let cause = Cause::ErrorCode { call: Some(call), argument: None, code, expected: Vec::new() };
                self.t.session().fail(None, cause).and(Err(Stop::Failed))
            }
            other => other,
        };
        for event in self.model.unset_events().into_iter().filter(|event| self.handles.contains_key(event)) {
            let _ = self.set_status(event, CL_COMPLETE);
        }
        if outcome.is_ok() {
            self.release_the_rest();
        }
        // After a failure, a release may hang on a lock that the driver has kept, and the next cases would pay for it.
        std::mem::forget(self.handles);
        outcome.map(|()| self.model.is_spoilt())
    }

    fn take_all(&mut self, steps: &[Step]) -> Outcome {
        // A driver may hold on to a queue's last command, so callbacks are due only once the queue is released too.
        if steps.iter().any(|step| matches!(step, Step::SetCallback { .. })) {
            let queue = api::create_queue(self.surroundings.context(), self.surroundings.device(false), 0)?;
            self.hold(FIRST_QUEUE, queue);
        }
        for step in steps {
            match self.take(step) {
                Err(Stop::Refused { code: CL_INVALID_OPERATION, .. }) if self.may_be_busy(step) => return Ok(()),
                other => other?,
            }
        }
        while let Some(step) = self.model.closing_step() {
            self.take(&step)?;
        }
        if !self.model.is_spoilt() {
            self.handles.remove(&FIRST_QUEUE).into_iter().flatten().try_for_each(Handle::release)?;
            return self.expect_callbacks();
        }
        let terminated = self.model.names(|_| true).filter(|&it| self.model.progress(it) == Some(Progress::Terminated));
        terminated.into_iter().try_for_each(|event| self.expect_progress(event))
    }

    /// Nothing says how soon the driver lets go of a kernel, and until it has, its program cannot be built again.
    fn may_be_busy(&self, step: &Step) -> bool {
        matches!(*step, Step::Build { program, .. } if self.model.program(program).is_some_and(|it| it.had_kernels))
    }

    fn take(&mut self, step: &Step) -> Outcome {
        if !self.model.accepts(step) {
            return Err(Stop::fail(format!("the generator is at fault: {step:?} is not valid")));
        }
        match *step {
            Step::Create(name, ref creation) => self.create(name, creation).map(|handle| self.hold(name, handle)),
            Step::Enqueue(ref command) => self.enqueue(command),
            Step::Flush(queue) => api::flush(self.handle(queue)),
            Step::Finish(queue) => api::finish(self.handle(queue)),
            Step::Wait(ref events) => api::wait(&self.handles_of(events)),
            Step::SetStatus { event, fails } => self.set_status(event, if fails { FAILED } else { CL_COMPLETE }),
            Step::Watch(event) => self.expect_progress(event),
            Step::SetArgument { kernel, index, value } => self.set_argument(kernel, index as u32, value),
            Step::Build { program, options, only_compiles } => self.build(program, options, only_compiles),
            Step::Retain(name) => self.handle(name).retain().map(|handle| self.hold(name, handle)),
            Step::Release(name) => self.release(name),
            Step::SetCallback { object, status } => self.set_callback(object, status),
            Step::Query { object, name, index } => self.expect_answer(object, name, index),
            Step::Misuse { misuse, object } => self.expect_refusal(misuse, object),
        }?;
        self.model.take_readings().into_iter().try_for_each(|reading| self.expect_reading(&reading))
    }

    fn hold(&mut self, name: Name, handle: Handle) {
        self.handles.entry(name).or_default().push(handle);
    }

    fn handle(&self, name: Name) -> &Handle {
        match name {
            FIRST_QUEUE if !self.handles.contains_key(&name) => self.surroundings.queue(),
            BUFFER_PROGRAM | IMAGE_PROGRAM => self.surroundings.program(name),
            _ => &self.handles[&name][0],
        }
    }

    fn handles_of(&self, names: &[Name]) -> Vec<&Handle> {
        names.iter().map(|&name| self.handle(name)).collect()
    }

    fn set_status(&self, event: Name, status: i32) -> Outcome {
        state::current().may_spoil_process |= status < CL_COMPLETE;
        // SAFETY: no host memory is passed.
        unsafe { call!(clSetUserEventStatus(self.handle(event), status)) }
    }

    /// After an end at which the driver may refuse any call.
    fn release_the_rest(&mut self) {
        for queue in self.model.names(|kind| matches!(kind, Kind::Queue(_))).filter(|_| self.model.is_spoilt()) {
            let _ = api::finish(self.handle(queue));
        }
        std::mem::take(&mut self.handles).into_values().rev().flatten().for_each(|handle| _ = handle.release());
    }
}
