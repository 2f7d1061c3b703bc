//! The checks that a test makes.

use super::{Check, Test};
use crate::cl::checks::{Label, Turn};
use crate::cl::{Data, route, state, trace};
use crate::model::trace::{Action, Hint, Separable};
use crate::model::{Cause, Id, IntoWant, Outcome, Result, Route, Scalar, Stop};
use bytemuck::Pod;
use std::borrow::Borrow;
use std::fmt::Debug;
use std::panic::Location;

impl Test<'_> {
    /// Compares each element with what `expected` gives for its index: a value, an optional value
    /// or a [`Want`](crate::Want).
    #[track_caller]
    pub fn expect_each<T: Scalar, W: IntoWant<T>>(
        &self,
        data: &impl Borrow<Data<T>>,
        expected: impl FnMut(usize) -> W,
    ) -> Outcome {
        self.check(data).each(expected)
    }

    /// As [`expect_each`](Self::expect_each), with more said about the elements first.
    #[track_caller]
    pub fn check<'a, T: Pod>(&'a self, data: &'a impl Borrow<Data<T>>) -> Check<'a, T> {
        Check::new(self, data.borrow(), Location::caller())
    }

    /// Says that later expectations are derived from `data`, which another right driver may report
    /// differently. A reproducer then judges only a driver that reports the same.
    pub fn given<T: Pod>(&self, data: &Data<T>) {
        trace::record(|| Action::Given(data.contents()));
    }

    /// Runs a step of which nothing later rests on what was [given](Self::given) in it, such as one of several launch
    /// shapes. The reproducer of a later failure can then do without the step. Such steps do not nest.
    pub fn with_own_givens<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        trace::hint(Hint::GivensBegin);
        step().inspect(|_| trace::hint(Hint::GivensEnd))
    }

    /// Says of the next launch that its work-items or work-groups use only their own equal shares of each buffer, and
    /// their global ids only to find those. A reproducer may then launch just the one that failed.
    pub fn separable(&self, parts: Separable) {
        trace::hint(Hint::Separable(parts));
    }

    /// Runs checks that later steps rest on, such as that of a size which is then used. Here a failed check
    /// returns an error, where elsewhere the case goes on.
    pub fn premise<T>(&self, checks: impl FnOnce() -> Result<T>) -> Result<T> {
        state::current().checks.enter_premise();
        let result = checks();
        state::current().checks.leave_premise();
        result
    }

    /// Checks a rule over values that the case has read back. Where elements can be compared,
    /// [`expect_each`](Self::expect_each) gives a better report and a better reproducer.
    #[track_caller]
    pub fn expect(&self, holds: bool, message: impl FnOnce() -> String) -> Outcome {
        self.rule(Label::Place(Location::caller()), holds, || (Action::RuleBroken, message()))
    }

    /// [`expect`](Self::expect) for two values that must be equal. Baselines know the check by `what`.
    pub fn expect_eq<V: PartialEq + Debug>(&self, what: &str, got: V, expected: V) -> Outcome {
        let message = || format!("{what}: expected {expected:?}, got {got:?}");
        self.rule(Label::Title(what), got == expected, || (Action::RuleBroken, message()))
    }

    /// Checks that the call just made returned one of `codes`, which may include `CL_SUCCESS`.
    /// Another code ends the case, since nobody knows what the call has then done.
    #[track_caller]
    pub fn expect_error<T>(&self, result: Result<T>, codes: &[i32]) -> Outcome {
        self.expect_status(Label::Place(Location::caller()), result, codes)
    }

    /// [`expect_error`](Self::expect_error) for a check that may have a title.
    pub(crate) fn expect_status<T>(&self, label: Label, result: Result<T>, codes: &[i32]) -> Outcome {
        let (call, code) = match result {
            Ok(_) => (None, 0),
            Err(Stop::Refused { call, code }) => (Some(call), code),
            Err(Stop::Build { .. }) if route::current().is_some_and(Route::changes_builds) => {
                return Err(route::cannot_carry("expects an error of clBuildProgram"));
            }
            Err(Stop::Build { code, .. }) => (Some("clBuildProgram".to_owned()), code),
            Err(other) => return Err(other),
        };
        trace::record(|| Action::ExpectStatus(codes.to_vec()));
        let failed = state::current().checks.count(label, Turn::Each, codes.contains(&code));
        let Some(check) = failed else {
            self.passed(None);
            return Ok(());
        };
        let cause = Cause::ErrorCode { call, argument: None, code, expected: codes.to_vec() };
        self.session().fail(Some(check), cause).and(Err(Stop::Failed))
    }

    /// `broken` gives the step that shows the failure in a reproducer, and the words for it.
    pub(crate) fn rule(&self, label: Label, holds: bool, broken: impl FnOnce() -> (Action, String)) -> Outcome {
        let failed = state::current().checks.count(label, Turn::AfterCall, holds);
        let Some(check) = failed else {
            self.passed(None);
            return Ok(());
        };
        let (action, message) = broken();
        trace::record(|| action);
        self.session().fail(Some(check), Cause::Rule(crate::text::shortened(message)))
    }

    pub(super) fn passed(&self, subject: Option<Id>) {
        state::current().checks.any_passed = true;
        trace::record(|| Action::Passed(subject));
    }

    /// Says where in a kernel file the failures from now on are.
    pub(crate) fn is_at(&self, place: String) {
        state::current().checks.place = Some(place);
    }
}
