//! What the specification says of a call's arguments and effects, as far as a reproducer has to know.

use crate::model::trace::{Argument, Call, Script};
use crate::model::{Id, ObjectKind, Returns, Role};
use opencl_sys::{CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};
use std::collections::{BTreeMap, HashMap};

/// A command that copies between a memory object and host memory.
pub struct Transfer {
    pub is_read: bool,
    pub object: Id,
    pub host: Id,
    /// It blocks, and has nothing to do with events.
    pub stands_alone: bool,
}

/// A kernel's arguments at a launch: for each index, the position of the statement that has set it.
pub type Bindings = BTreeMap<u64, usize>;

impl Call {
    pub fn is(&self, function: &str) -> bool {
        self.function.name == function
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.function.role == Some(role)
    }

    /// It changes nothing but the host memory that takes its answer.
    pub fn is_query(&self) -> bool {
        self.function.name.starts_with("clGet") && self.function.returns == Returns::Status
    }

    /// It may run a kernel, now or later.
    pub fn runs_code(&self) -> bool {
        let others = ["clEnqueueTask", "clEnqueueNativeKernel"];
        self.has_role(Role::Launch) || self.has_role(Role::Replay) || others.iter().any(|name| self.is(name))
    }

    pub fn is_command(&self) -> bool {
        self.has_role(Role::Enqueue) || self.runs_code()
    }

    pub fn number(&self, position: usize) -> Option<u64> {
        self.argument(position)?.unsigned()
    }

    /// The object that is passed, or whose address is.
    pub fn object(&self, position: usize) -> Option<Id> {
        if let Argument::Object(id) | Argument::AddressOf(id) = self.argument(position)? { Some(*id) } else { None }
    }

    /// The host data that an argument points into.
    pub fn host_data(&self, position: usize) -> Option<Id> {
        let (Argument::Data { id, .. } | Argument::Offset { base: id, .. }) = self.argument(position)? else {
            return None;
        };
        Some(*id).filter(|id| id.kind == ObjectKind::HostData)
    }

    /// Those of a new buffer or image.
    pub fn memory_flags(&self) -> Option<u64> {
        let Role::Allocate { flags } = self.function.role? else { return None };
        self.number(flags).filter(|_| self.object(0).is_some_and(|id| id.kind == ObjectKind::Context))
    }

    /// The host data that a new buffer or image starts with.
    pub fn contents(&self) -> Option<Id> {
        let is_given = self.memory_flags()? & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) != 0;
        self.host_data(self.arguments.len() - 1).filter(|_| is_given)
    }

    /// The `cl_image_format` of a new image.
    pub fn image_format(&self) -> Option<Id> {
        let Role::Allocate { flags } = self.function.role? else { return None };
        self.host_data(flags + 1)
    }

    /// The image and the colour of a fill.
    pub fn image_fill(&self) -> Option<(Id, Id)> {
        let is_fill = self.is("clEnqueueFillImage") || self.is("clCommandFillImageKHR");
        let image =
            (0..self.arguments.len()).find(|&at| self.object(at).is_some_and(|it| it.kind == ObjectKind::Memory));
        image.filter(|_| is_fill).and_then(|at| self.object(at).zip(self.host_data(at + 1)))
    }

    pub fn transfer(&self) -> Option<Transfer> {
        let is_read = match &*self.function.name {
            "clEnqueueReadBuffer" | "clEnqueueReadBufferRect" | "clEnqueueReadImage" => true,
            "clEnqueueWriteBuffer" | "clEnqueueWriteBufferRect" | "clEnqueueWriteImage" => false,
            _ => return None,
        };
        // The wait list's length, the list and the event follow the host memory.
        let host = self.arguments.len().checked_sub(4)?;
        let has_events = self.ids().iter().any(|id| matches!(id.kind, ObjectKind::Event | ObjectKind::LaunchEvent));
        let stands_alone = self.number(2)? != 0 && !has_events;
        Some(Transfer { is_read, object: self.object(1)?, host: self.host_data(host)?, stands_alone })
    }

    /// The host data whose bytes only pass through the call, into or out of a memory object.
    pub fn payload(&self) -> Option<Id> {
        self.contents().or_else(|| Some(self.transfer()?.host))
    }
}

/// The position and the arguments of each launch.
pub fn launches(script: &Script) -> Vec<(usize, Bindings)> {
    let mut bound: HashMap<Id, Bindings> = HashMap::new();
    let mut launches = Vec::new();
    for (position, statement) in script.statements.iter().enumerate() {
        let Some(call) = statement.call() else { continue };
        let is_set = call.is("clSetKernelArg") && !statement.must_be_refused();
        if let Some((kernel, index)) = call.object(0).zip(call.number(1)).filter(|_| is_set) {
            bound.entry(kernel).or_default().insert(index, position);
        } else if let Some(kernel) = call.object(1).filter(|_| call.has_role(Role::Launch)) {
            launches.push((position, bound.get(&kernel).cloned().unwrap_or_default()));
        }
    }
    launches
}

/// The text of a program that is made from one whole string.
pub fn source(script: &Script, program: Id) -> Option<&str> {
    let call = script.creation(program).filter(|call| call.has_role(Role::TakeSource))?;
    match (call.argument(2)?.items(), call.argument(3)?.items()) {
        ([text], []) => text.text(),
        _ => None,
    }
}

/// The program and the name of a kernel.
pub fn origin(script: &Script, kernel: Id) -> Option<(Id, &str)> {
    let call = script.creation(kernel).filter(|call| call.is("clCreateKernel"))?;
    call.object(0).zip(call.argument(1)?.text())
}
