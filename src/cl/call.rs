//! One call of a function in the table: it is recorded, made and timed here.

use super::functions::{Address, Extensions, Loader, table};
use super::param::{Keep, Param, RawValue};
use super::{Handle, route, state, trace};
use crate::model::trace::{self as recorded, Action, Argument};
use crate::model::{
    Account, Function, Id, ObjectKind, Outcome, ParameterType, Provider, Result, Returns, Revision, Role, Stop,
};
use opencl_sys::CL_SUCCESS;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::sync::Arc;
use std::time::Instant;

/// A call, from the conversion of its arguments to its status.
pub struct Call {
    /// The arguments as the test has written them.
    spellings: &'static [&'static str],
    /// Absent if the call is not traced.
    arguments: Option<RefCell<Vec<(ParameterType, Argument)>>>,
    /// The raw first argument, which is the queue or the kernel that a [`Role`] speaks of.
    subject: Cell<Option<u64>>,
    keep: Keep,
    /// What the function returned together with an error.
    refused_object: Cell<Option<Handle>>,
}

impl Call {
    pub fn new(spellings: &'static [&'static str]) -> Self {
        let arguments = trace::is_on().then(RefCell::default);
        Self { spellings, arguments, subject: Cell::new(None), keep: Keep::default(), refused_object: Cell::new(None) }
    }

    pub fn pass<Raw: RawValue>(&self, argument: impl Param<Raw>) -> Raw {
        let recorded = self.arguments.is_some().then(|| argument.recorded());
        let raw = argument.raw(&self.keep);
        self.note(Raw::TYPE, raw.bits(), recorded);
        raw
    }

    /// The program, or NULL, that a link has returned with its error.
    pub fn refused_object(&self) -> Option<Handle> {
        self.refused_object.take()
    }

    fn note(&self, parameter: ParameterType, value: u64, recorded: Option<Argument>) {
        self.subject.set(self.subject.get().or(Some(value)));
        let (Some(arguments), Some(recorded)) = (&self.arguments, recorded) else { return };
        let mut arguments = arguments.borrow_mut();
        let names = constants_in(self.spellings[arguments.len()]);
        arguments.push((parameter, names.map_or(recorded, |names| Argument::Constants { names, value })));
    }

    /// Whether the device's revision of a function has the argument at `index`, which the revision `since` added.
    pub(super) fn keeps_argument(&self, position: usize, since: Revision, index: usize, is_null: bool) -> Result<bool> {
        let Provider::Extension { name, .. } = &table::ALL[position].provider else { return Ok(true) };
        if extensions()?.has_revision(name, since)? {
            return Ok(true);
        }
        if !is_null {
            return Err(Stop::skip(format!("needs {name} {since}")));
        }
        if let Some(arguments) = &self.arguments {
            arguments.borrow_mut().remove(index);
        }
        Ok(false)
    }

    pub(super) fn for_status(&self, position: usize, invoke: &dyn Fn(Address) -> i32) -> Outcome {
        self.make(position, None, &|address| Some(invoke(address)))
    }

    pub(super) fn for_nothing(&self, position: usize, invoke: &dyn Fn(Address)) -> Outcome {
        self.make(position, None, &|address| {
            invoke(address);
            None
        })
    }

    /// The handle may hold NULL, which is such a function's only way to refuse.
    pub(super) fn for_address(&self, position: usize, invoke: &dyn Fn(Address) -> *mut c_void) -> Result<Handle> {
        let (id, raw) = (state::new_id(ObjectKind::Pointer), Cell::new(std::ptr::null_mut()));
        self.make(position, Some(id), &|address| {
            raw.set(invoke(address));
            None
        })?;
        Ok(Handle::new(id, raw.get()))
    }

    pub(super) fn for_object(
        &self,
        position: usize,
        invoke: &dyn Fn(Address, *mut i32) -> *mut c_void,
    ) -> Result<Handle> {
        let Function { name, returns: Returns::Object(kind), role, .. } = &table::ALL[position] else {
            unreachable!("one entry of the table gives both the caller and its facts")
        };
        let (id, raw) = (state::new_id(*kind), Cell::new(std::ptr::null_mut()));
        let made = self.make(position, Some(id), &|address| {
            let mut status = crate::model::poison();
            raw.set(invoke(address, &raw mut status));
            Some(status)
        });
        if let Err(stop) = made {
            // Only a link gives an object with an error. What another function leaves is not to be released.
            let is_owned = *role == Some(Role::Link);
            self.refused_object.set(is_owned.then(|| Handle::new(id, raw.get())));
            return Err(stop);
        }
        if raw.get().is_null() {
            return Err(Stop::fail(format!("{name} returned NULL with CL_SUCCESS")));
        }
        if id.kind == ObjectKind::Queue {
            state::current().queues.created(raw.get().bits());
        }
        Ok(Handle::new(id, raw.get()))
    }

    /// `invoke` gives the status, if the function has one.
    fn make(&self, position: usize, result: Option<Id>, invoke: &dyn Fn(Address) -> Option<i32>) -> Outcome {
        let (function, subject) = (&table::ALL[position], self.subject.get().unwrap_or(0));
        route::admit(function)?;
        let address = address_of(position)?;
        match function.role {
            Some(Role::SetArgument) => state::current().claim_kernel(subject)?,
            Some(Role::Finish) => state::current().queues.finishing(subject),
            _ => {}
        }
        if let Some(arguments) = &self.arguments {
            trace::record_call(recorded::Call { function: function.clone(), arguments: arguments.take(), result });
        }
        let started = Instant::now();
        let status = invoke(address);
        let elapsed = started.elapsed();
        let error = status.filter(|&code| code != CL_SUCCESS);

        let mut state = state::current();
        state.driver_time.add(function.account, elapsed);
        if let Provider::Extension { name, .. } = &function.provider {
            state.exercised.insert(name.to_string());
        }
        // Whether the case builds for itself depends on its neighbours, and a log is read because the build has failed.
        let is_own = function.account == Account::Run && function.role != Some(Role::DescribeBuild);
        if is_own && !state.uses.contains(&*function.name) {
            state.uses.insert(function.name.to_string());
        }
        state.checks.calls += u64::from(status.is_some());
        match function.role {
            Some(Role::SetArgument) => state.release_kernel(subject),
            Some(Role::Enqueue | Role::Launch) => state.queues.may_be_busy(subject),
            Some(Role::Finish) if error.is_some() => state.queues.may_be_busy(subject),
            Some(Role::Replay) => state.queues.any_may_be_busy(),
            _ => {}
        }
        let Some(code) = error else { return Ok(()) };
        state.record(Action::Refused);
        Err(Stop::Refused { call: function.name.to_string(), code })
    }
}

pub(super) fn address_of(position: usize) -> Result<Address> {
    let function = &table::ALL[position];
    match &function.provider {
        Provider::Core(_) => {
            let address = Loader::get().map_err(Stop::Fail)?.address(position);
            address.ok_or_else(|| Stop::skip(format!("the OpenCL loader has no {}", function.name)))
        }
        Provider::Extension { name, since } => extensions()?.address(position, name, *since),
    }
}

fn extensions() -> Result<Arc<Extensions>> {
    state::current().extensions.clone().ok_or_else(|| Stop::fail("an extension function was called outside a case"))
}

/// The names in an argument that the test has written as `CL_A` or `CL_A | CL_B`.
fn constants_in(spelling: &str) -> Option<Vec<String>> {
    let is_constant =
        |word: &str| word.starts_with("CL_") && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    spelling.split('|').map(str::trim).map(|word| is_constant(word).then(|| word.to_owned())).collect()
}
