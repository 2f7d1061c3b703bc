//! Where cases come from. The supervisor deals in [`Entry`]s, and a worker turns them into code.

use super::Suite;
use crate::case::registry::{self, Body, Case};
use crate::exit::Fatal;
use crate::{Stop, Test};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::rc::Rc;

/// The names of the results that belong to the driver as a whole.
pub const LOADING: &str = "driver::load";
pub const TEARDOWN: &str = "driver::teardown";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    Registered,
}

/// A case, as far as it must be known to schedule it and to find it again in a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// Neighbours in one group may be batched, and so share builds.
    pub group: String,
    pub origin: Origin,
}

impl Entry {
    /// The arguments that select this case again.
    pub fn selectors(&self) -> Vec<String> {
        match self.origin {
            Origin::Registered => vec![self.name.clone()],
        }
    }
}

pub struct Catalog {
    cases: Vec<Case>,
    by_name: HashMap<String, usize>,
}

impl Catalog {
    pub fn new(_suite: &Suite) -> Result<Self, Fatal> {
        let cases = registry::cases().map_err(Fatal::usage)?;
        if cases.is_empty() {
            return Err(Fatal::usage(
                "no test is registered; a crate that holds tests must be named, as in `use my_tests as _;`",
            ));
        }
        let by_name = cases.iter().enumerate().map(|(index, case)| (case.name.clone(), index)).collect();
        Ok(Self { cases, by_name })
    }

    /// The suite's own cases.
    pub fn built_in(&self) -> Vec<Entry> {
        let entry = |case: &Case| Entry {
            name: case.name.clone(),
            group: case.registration.file.to_owned(),
            origin: Origin::Registered,
        };
        self.cases.iter().map(entry).collect()
    }

    pub fn registered(&self, name: &str) -> Option<&Case> {
        self.by_name.get(name).map(|&index| &self.cases[index])
    }

    /// Whether some run could give a result of this name.
    pub fn could_have(&self, name: &str) -> bool {
        self.by_name.contains_key(name) || [LOADING, TEARDOWN].contains(&name)
    }

    pub fn body(&self, entry: &Entry) -> crate::Result<Body> {
        match entry.origin {
            Origin::Registered => {
                let case = self
                    .registered(&entry.name)
                    .ok_or_else(|| Stop::fail("the worker has no such case: was the binary rebuilt?"))?;
                let (needs, body) = (case.registration.needs, Rc::clone(&case.body));
                Ok(Rc::new(move |t: &Test| needs.iter().try_for_each(|&need| t.require(need)).and_then(|()| body(t))))
            }
        }
    }
}
