//! Shorter forms of a reproducer.
//!
//! No reduction changes what a right driver does at the verdict, so none invents a failure. Any of them may lose the
//! failure, so a form counts only once it has failed on the driver.

mod contents;
mod narrow;
mod programs;
mod prune;

pub use narrow::sizes;

use super::body::Body;
use crate::model::trace::{Expectation, Separable, Statement};

/// How many wrong elements a short form looks at.
const ELEMENTS: usize = 3;
/// With more statements than this, even the form that nothing has confirmed loses the launches that passed.
const KEPT_WHOLE: usize = 60;

#[derive(Clone, Copy)]
enum Reduction {
    Calls,
    /// To the finest parts that the case allows, but no finer than these.
    Narrow(Separable),
    Programs,
    /// As `Programs`, and of a program that does not build only the first part stays.
    FirstParts,
}

/// The shortest comes first.
const FORMS: [&[Reduction]; 5] = {
    use Reduction::*;
    [
        &[Calls, Narrow(Separable::WorkItems), FirstParts],
        &[Calls, Narrow(Separable::WorkGroups), Programs],
        &[Calls, Programs],
        &[Programs],
        &[Calls],
    ]
};

/// The forms that differ from the whole and from one another, in the order in which to try them.
pub fn forms(whole: &Body) -> Vec<Body> {
    let mut forms: Vec<Body> = Vec::new();
    for reductions in FORMS {
        let mut body = whole.clone();
        keep_first_elements(&mut body);
        for reduction in reductions {
            match *reduction {
                Reduction::Calls => {
                    // What is left of the calls tells whether contents matter, and without those more calls can go.
                    prune::calls(&mut body);
                    contents::clear(&mut body);
                    prune::calls(&mut body);
                }
                Reduction::Narrow(parts) => _ = narrow::launch(&mut body, parts),
                Reduction::Programs => programs::shorten(&mut body, false),
                Reduction::FirstParts => programs::shorten(&mut body, true),
            }
        }
        if forms.iter().chain([whole]).all(|known| known.script != body.script) {
            forms.push(body);
        }
    }
    forms
}

/// The form for a failure that no shorter one is known to show.
pub fn unconfirmed(whole: &Body, is_failed_check: bool) -> Body {
    let mut body = whole.clone();
    if is_failed_check && body.script.statements.len() > KEPT_WHOLE && prune::may_lose_launches(&body) {
        prune::calls(&mut body);
    }
    body
}

fn keep_first_elements(Body { script, .. }: &mut Body) {
    let is_element = |it: &Statement| matches!(it, Statement::Expect(Expectation::Element { .. }));
    if script.statements[script.verdict..].iter().all(is_element) {
        script.statements.truncate(script.verdict + ELEMENTS);
    }
}
