//! Rows of the tables that expand to cases.

use cl_utest::{Named, Outcome, Stop, Test};

/// A parameter with the name that it gives its case.
#[derive(Clone, Copy)]
pub struct Row<T>(pub &'static str, pub T);

impl<T: Copy> Row<T> {
    pub const fn value(self) -> T {
        let Self(_, value) = self;
        value
    }
}

impl<T> Named for Row<T> {
    fn name(&self) -> String {
        let &Self(name, _) = self;
        name.to_owned()
    }
}

/// One wrong use of a call: `function::mistake`, the codes that the specification gives it, and how
/// to make it with a fixture `F`. Where the conditions of several codes are met, a driver may return any.
pub struct Misuse<F>(pub &'static str, pub &'static [i32], pub fn(&Test, &F) -> Outcome);

impl<F> Misuse<F> {
    pub fn check(&self, t: &Test, fixture: &F) -> Outcome {
        let &Self(name, codes, provoke) = self;
        let function = name.split("::").next().unwrap_or_default();
        match provoke(t, fixture) {
            // An error from setting the mistake up is not the one that is wanted.
            Err(Stop::Refused { call, code }) if call != function => Err(Stop::Refused { call, code }),
            outcome => t.expect_error(outcome, codes),
        }
    }
}

impl<F> Named for Misuse<F> {
    fn name(&self) -> String {
        let &Self(name, ..) = self;
        name.replacen("::", "::error::", 1)
    }
}

/// Takes every step, and gives the first error. A wrong error code ends a case, which would hide the later steps.
pub fn try_all<T>(steps: impl IntoIterator<Item = T>, take: impl FnMut(T) -> Outcome) -> Outcome {
    let outcomes: Vec<Outcome> = steps.into_iter().map(take).collect();
    outcomes.into_iter().collect()
}

/// Every pair of an element of `a` and one of `b`.
pub fn pairs<A: Copy, B: Copy, const N: usize>(a: impl IntoIterator<Item = A>, b: [B; N]) -> Vec<(A, B)> {
    a.into_iter().flat_map(|a| b.map(|b| (a, b))).collect()
}
