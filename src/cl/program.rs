//! Programs built from source.

use super::{Data, Handle, NULL, Object, Session, create, query, trace};
use crate::model::{Result, Stop};
use opencl_sys::CL_PROGRAM_BUILD_LOG;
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
        // SAFETY: one NUL-terminated string is passed, as the count says.
        let program = unsafe { create!(clCreateProgramWithSource(&session.context, 1, &[text], NULL)) }?;
        match super::api::build_program(&program, &[&session.device], Some(options), None) {
            Err(Stop::Refused { code, .. }) => {
                // SAFETY: `query!` sizes the answer.
                let log: Result<Data<u8>> = trace::paused(|| unsafe {
                    query!(clGetProgramBuildInfo(&program, &session.device, CL_PROGRAM_BUILD_LOG))
                });
                let log = trace::paused(|| log.map_or_else(|stop| stop.to_string(), |log| log.text()));
                Err(Stop::Build { label: label.to_owned(), options: options.to_owned(), code, log })
            }
            outcome => outcome.map(|()| program.into()),
        }
    }

    pub(crate) fn with_renamed(self, renamed: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { renamed: Arc::new(renamed.into_iter().collect()), ..self }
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
