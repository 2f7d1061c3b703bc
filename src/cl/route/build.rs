//! The routes that change how a program is built. Each gives a program that is ready for its kernels.

use super::{spirv, working};
use crate::cl::api::{
    build_program, compile_program, create_context, link_program, program_with_il, program_with_source,
};
use crate::cl::{Data, Device, Handle, NULL, Session, call, create, state, trace};
use crate::model::{Outcome, Result, Route, Stop};
use opencl_sys::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG};

/// Room for a binary, beyond twice this driver's. A reproducer has the same room on every driver.
const SPARE_BYTES: usize = 1 << 20;
const LARGEST_BINARY: usize = 1 << 29;

pub struct Request<'a> {
    pub session: &'a Session,
    /// Names the text in a failure.
    pub label: &'a str,
    pub text: &'a str,
    pub options: &'a str,
}

impl Request<'_> {
    /// By the running case's route.
    pub fn build(&self) -> Result<Handle> {
        let (Session { context, device, .. }, chosen) = (self.session, state::current().route.chosen.clone());
        let Some(chosen) = chosen else { return self.built_from_source(context) };
        working(|| match chosen.route {
            Route::Spirv => {
                let module = spirv::translate(&chosen.setup, device, self.text, self.options)?;
                let options = &spirv::build_options(device, self.options);
                Request { options, ..*self }.built(program_with_il(context, device, &Data::new(&module))?)
            }
            Route::Binary => self.built(self.reloaded()?),
            Route::Link => self.linked(),
            _ => self.built_from_source(context),
        })
    }

    fn built_from_source(&self, context: &Handle) -> Result<Handle> {
        self.built(program_with_source(context, &[self.text], &[])?)
    }

    fn built(&self, program: Handle) -> Result<Handle> {
        let outcome = build_program(&program, &[&self.session.device], Some(self.options), None);
        self.explained(outcome, Some(&program)).map(|()| program)
    }

    /// Puts the log to a refusal.
    fn explained(&self, outcome: Outcome, program: Option<&Handle>) -> Outcome {
        let Err(Stop::Refused { code, .. }) = outcome else { return outcome };
        let log = program.map_or(String::new(), |program| log_of(program, &self.session.device));
        Err(Stop::Build { label: self.label.to_owned(), options: self.options.to_owned(), code, log })
    }

    fn linked(&self) -> Result<Handle> {
        let Session { context, device, .. } = self.session;
        let object = program_with_source(context, &[self.text], &[])?;
        self.explained(compile_program(&object, device, self.options, &[]), Some(&object))?;
        link_program(context, device, "", &[&object])
            .map_err(|stop| self.explained(Err(stop), None).expect_err("an error stays one"))
    }

    fn reloaded(&self) -> Result<Handle> {
        let Session { context, device, other_context, .. } = self.session;
        // The first build in a context is slow, but a reproducer has to see where the context comes from.
        let original = match trace::is_on() {
            true => self.built_from_source(&create_context(device)?),
            false => self.built_from_source(other_context.get_or_try_init(|| create_context(device))?),
        }?;
        let mut size = Data::<usize>::poisoned(1);
        // SAFETY: there is room for the one device's size.
        unsafe { call!(clGetProgramInfo(&original, CL_PROGRAM_BINARY_SIZES, size.size(), &mut size, NULL)) }?;
        let bytes @ 1..=LARGEST_BINARY = size.peek()[0] else {
            return Err(Stop::fail(format!("CL_PROGRAM_BINARY_SIZES is {}", size[0])));
        };
        let binary = Data::<u8>::poisoned(2 * bytes + SPARE_BYTES);
        // SAFETY: each list has one entry, and there is room for as many bytes as the driver said that the binary has.
        unsafe {
            call!(clGetProgramInfo(&original, CL_PROGRAM_BINARIES, size_of::<usize>(), &[&binary], NULL))?;
            create!(clCreateProgramWithBinary(context, 1, &[device], &size, &[&binary], NULL))
        }
    }
}

fn log_of(program: &Handle, device: &Device) -> String {
    trace::paused(|| {
        // SAFETY: `query!` sizes the answer.
        let log: Result<Data<u8>> =
            unsafe { crate::query!(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG)) };
        log.map_or_else(|stop| stop.to_string(), |log| log.text())
    })
}
