//! The routes that change how a program is built. Each gives a program that is ready for its kernels.

use super::{spirv, working};
use crate::cl::api::{
    build_program, compile_program, create_context, program_binary, program_with_binary, program_with_il,
    program_with_source, with_build_log,
};
use crate::cl::{Data, Handle, NULL, Session, state, trace};
use crate::model::{Outcome, Result, Route};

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

    fn explained(&self, outcome: Outcome, program: Option<&Handle>) -> Outcome {
        with_build_log(outcome, program, &self.session.device, self.label, self.options)
    }

    fn linked(&self) -> Result<Handle> {
        let Session { context, device, .. } = self.session;
        let object = program_with_source(context, &[self.text], &[])?;
        self.explained(compile_program(&object, device, self.options, &[]), Some(&object))?;
        // SAFETY: each list has one entry, and the options end in a NUL.
        let (outcome, program) = unsafe { crate::link!(context, 1, &[device], "", 1, &[&object], NULL, NULL) };
        self.explained(outcome, program.as_ref().filter(|program| !program.raw().is_null()))?;
        Ok(program.expect("a link that succeeds gives a program"))
    }

    fn reloaded(&self) -> Result<Handle> {
        let Session { context, device, other_context, .. } = self.session;
        // The first build in a context is slow, but a reproducer has to see where the context comes from.
        let original = match trace::is_on() {
            true => self.built_from_source(&create_context(device)?),
            false => self.built_from_source(other_context.get_or_try_init(|| create_context(device))?),
        }?;
        program_with_binary(context, device, &program_binary(&original)?, None)
    }
}
