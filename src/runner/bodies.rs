//! Turns entries back into code, in a worker, without listing the whole suite.

use super::Suite;
use super::catalog::{Entry, Origin};
use crate::case::registry::{self, Body, Case};
use crate::kernel_file::Library;
use crate::model::Route;
use crate::{NdRange, Outcome, Result, Source, Stop, Test};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// One work-item stores a constant. A driver that fails this fails every case that runs a kernel.
fn probe(t: &Test) -> Outcome {
    let kernel = t.kernel(Source::text("probe.cl", include_str!("probe.cl"), "store_constant"))?;
    let output = t.output::<u32>(1)?;
    kernel.launch(NdRange::new([1], [1]), (&output,))?;
    t.expect_each(&output.read()?, |_| 42)
}

pub struct Bodies {
    files: Library,
    /// The cases of the source files that have been asked for, by name.
    expanded: RefCell<HashMap<String, Case>>,
}

impl Bodies {
    pub fn new(suite: &Suite) -> Self {
        Self { files: Library::new(suite.kernel_folder()), expanded: RefCell::default() }
    }

    pub fn of(&self, entry: &Entry) -> Result<Body> {
        match &entry.origin {
            Origin::File(case) => self.files.body(case),
            Origin::Generated(kernel) => Ok(kernel.body()),
            Origin::Script(script) => {
                let script = script.clone();
                Ok(Rc::new(move |t: &Test| crate::cl::replay::run(t.device(), &script)))
            }
            Origin::Calls(calls) => Ok(calls.body()),
            Origin::Probe => Ok(Rc::new(probe)),
            Origin::Registered => self.registered(Route::ordinary(&entry.name), Route::ordinary(&entry.group)),
        }
    }

    fn registered(&self, name: &str, source_file: &str) -> Result<Body> {
        let mut expanded = self.expanded.borrow_mut();
        if !expanded.contains_key(name) {
            let cases = registry::cases(|file| file == source_file).map_err(Stop::Fail)?;
            expanded.extend(cases.into_iter().map(|case| (case.name.clone(), case)));
        }
        let case =
            expanded.get(name).ok_or_else(|| Stop::fail("the worker has no such case: was the binary rebuilt?"))?;
        let (needs, body) = (case.registration.needs, Rc::clone(&case.body));
        Ok(Rc::new(move |t: &Test| needs.iter().try_for_each(|&need| t.require(need)).and_then(|()| body(t))))
    }
}
