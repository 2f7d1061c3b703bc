//! Shortens the text of each program to what its kernels use.

use crate::model::trace::{Argument, Call, Script, Statement};
use crate::model::{Id, ObjectKind, Role};
use crate::repro::body::Body;
use crate::repro::calls;
use crate::repro::code::Code;
use std::collections::BTreeSet;

/// With `first_part`, a program of which no kernel is made keeps only the first part of its template.
pub fn shorten(body: &mut Body, first_part: bool) {
    let programs: Vec<Id> = body.script.calls().filter_map(|call| call.result).collect();
    for program in programs.into_iter().filter(|id| id.kind == ObjectKind::Program && !body.spelled.contains(id)) {
        let Some(options) = only_options(&body.script, program) else { continue };
        let Some(mut code) = calls::source(&body.script, program).and_then(Code::parse) else { continue };
        let creations: Vec<&Call> = body.script.calls().filter(|call| is_kernel_of(call, program)).collect();
        let names: Vec<&str> = creations.iter().filter_map(|call| call.argument(1)?.text()).collect();
        let parts: Option<BTreeSet<u32>> =
            creations.iter().map(|it| body.hints.parts.get(&it.result?).copied()).collect();
        match parts {
            Some(parts) if !parts.is_empty() => code.keep_parts(&parts),
            Some(_) if first_part => code.keep_parts(&[0].into()),
            _ => {}
        }
        code.expand(options);
        code.drop_unused(&names, options);
        let restored = code.restore_names();
        for statement in &mut body.script.statements {
            let Statement::Call { call, .. } = statement else { continue };
            if call.result == Some(program) {
                let Argument::List(_, strings) = &mut call.arguments[2].1 else { continue };
                strings[0] = Argument::Text(code.to_string());
            } else if is_kernel_of(call, program)
                && let Some(name) = call.argument(1).and_then(|name| restored.get(name.text()?))
            {
                call.arguments[1].1 = Argument::Text(name.clone());
            }
        }
    }
}

fn is_kernel_of(call: &Call, program: Id) -> bool {
    call.is("clCreateKernel") && call.object(0) == Some(program)
}

/// The options of a program that is built once, has to build, and is used only to run kernels of it. Any other use,
/// such as a query or a link, could tell that its text has changed.
fn only_options(script: &Script, program: Id) -> Option<&str> {
    let mut options = Vec::new();
    for statement in &script.statements {
        let Statement::Call { call, accepted, .. } = statement else { continue };
        let is_harmless = call.result == Some(program) || is_kernel_of(call, program) || call.is("clReleaseProgram");
        let is_about_it = call.ids().contains(&program);
        if call.is("clGetKernelInfo") || is_about_it && accepted.is_some() {
            return None;
        } else if is_about_it && call.has_role(Role::Build) {
            options.push(call.argument(3)?.text().unwrap_or_default());
        } else if is_about_it && !is_harmless {
            return None;
        }
    }
    if let [only] = options[..] { Some(only) } else { None }
}
