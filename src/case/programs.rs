//! The programs of one batch, and the kernels that its cases are waiting for.
//!
//! A case that asks for a template not yet built is stopped, and run again once the rest of the
//! batch has asked for its own. Tests so need not declare their kernels ahead.

use crate::cl::{Kernel, Program, Session, route};
use crate::model::{Result, Route};
use crate::source::{Composed, Names, Unit, compose};
use std::collections::HashMap;

#[derive(Clone)]
pub struct Built {
    pub program: Program,
    pub kernel: String,
    pub part: Option<u32>,
    /// The program holds more than this case would build alone.
    pub shared: bool,
}

#[derive(Default)]
pub struct Programs {
    /// Keyed by the unit, less its kernel's name if it is built whole.
    built: HashMap<Unit, Result<Built>>,
    /// Outlasts the batch, as what a driver remembers does.
    names: Names,
    /// Those that outlast the batch too.
    lasting: HashMap<(Option<Route>, Unit), Built>,
}

/// Most routes can use a program of the ordinary one.
fn lasting_key(unit: &Unit) -> (Option<Route>, Unit) {
    (route::current().filter(|&route| route.changes_builds() || route == Route::SubDevice), key(unit))
}

fn key(unit: &Unit) -> Unit {
    match unit.template {
        Some(_) => unit.clone(),
        None => Unit { kernel: String::new(), ..unit.clone() },
    }
}

impl Programs {
    pub fn start_batch(&mut self) {
        self.built.clear();
    }

    /// Keeps the unit's program for later batches, if it has been built.
    pub fn keep(&mut self, unit: &Unit) {
        if let Some(Ok(built)) = self.built.get(&key(unit)) {
            self.lasting.entry(lasting_key(unit)).or_insert_with(|| built.clone());
        }
    }

    /// Gives this batch the program that was kept for the unit, if any.
    pub fn recall(&mut self, unit: &Unit) {
        if let Some(built) = self.lasting.get(&lasting_key(unit)) {
            self.built.entry(key(unit)).or_insert_with(|| Ok(built.clone()));
        }
    }

    pub fn get(&self, unit: &Unit) -> Option<Result<Built>> {
        let built = self.built.get(&key(unit))?.clone();
        Some(match unit.template {
            Some(_) => built,
            None => built.map(|built| Built { kernel: unit.kernel.clone(), ..built }),
        })
    }

    /// Builds distinct units as one program. The failure of a shared build is nobody's result.
    pub fn build(&mut self, session: &Session, units: &[&Unit], shared: bool) -> Result<()> {
        let Composed { text, kernels, renamed, kept } = compose(units, &mut self.names);
        let program = Program::build(session, &units[0].file, &text, &units[0].options);
        let program = program.map(|program| program.with_renamed(renamed));
        // A name that the driver refuses must be refused to the next case too.
        if program.is_ok() {
            self.names.taken.extend(kept);
        }
        if shared {
            // Some drivers do not look at the whole program until its first kernel is created.
            Kernel::new(session, &program.clone()?, &kernels[0].0, None)?;
        }
        for (unit, (kernel, part)) in units.iter().zip(kernels) {
            self.built.insert(key(unit), program.clone().map(|program| Built { program, kernel, part, shared }));
        }
        Ok(())
    }
}

/// Sorts units, without repeats, into sets that can each be one program.
pub fn by_program<'a>(units: impl IntoIterator<Item = &'a Unit>) -> Vec<Vec<&'a Unit>> {
    let mut programs: Vec<Vec<&Unit>> = Vec::new();
    for unit in units {
        match programs.iter_mut().find(|program| program[0].can_share_program(unit)) {
            Some(program) if program.contains(&unit) => {}
            Some(program) => program.push(unit),
            None => programs.push(vec![unit]),
        }
    }
    programs
}
