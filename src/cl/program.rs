//! Programs built from source.

use super::api::Info;
use super::route::build::Request;
use super::{Device, Handle, Object, Session, trace};
use crate::constant;
use crate::model::{Need, Result, Stop};
use opencl_sys::CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE;
use std::collections::HashMap;
use std::sync::Arc;

/// A built program. Its clones are the same OpenCL object, which is released with the last of them.
#[derive(Clone)]
pub struct Program {
    handle: Arc<Handle>,
    /// From a kernel's name in its file to its name here, where they differ.
    renamed: Arc<HashMap<String, String>>,
}

impl Program {
    pub(crate) fn build(session: &Session, label: &str, text: &str, options: &str) -> Result<Self> {
        if !session.device.has_compiler {
            return Err(Stop::skip("the device has no compiler"));
        }
        Request { session, label, text, options }.build().map(Into::into)
    }

    pub(crate) fn with_renamed(self, renamed: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { renamed: Arc::new(renamed.into_iter().collect()), ..self }
    }

    /// Whether it has program-scope or static variables, or the driver will not say.
    pub(super) fn may_have_variables(&self, device: &Device) -> bool {
        let size =
            || Info::Build(&self.handle, device).value::<usize>(constant!(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE));
        device.supports(Need::Feature("__opencl_c_program_scope_global_variables"))
            && trace::paused(size).ok() != Some(0)
    }

    pub(super) fn name_of<'a>(&'a self, kernel: &'a str) -> &'a str {
        self.renamed.get(kernel).map_or(kernel, String::as_str)
    }
}

/// For a program that a test has built through [`api`](crate::api).
impl From<Handle> for Program {
    fn from(handle: Handle) -> Self {
        Self { handle: Arc::new(handle), renamed: Arc::default() }
    }
}

impl Object for Program {
    fn handle(&self) -> &Handle {
        &self.handle
    }
}
