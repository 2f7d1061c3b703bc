//! When objects are destroyed, and that nothing of them stays behind.

mod destruction;
pub mod growth;
mod outliving;
mod programs;
mod scene;
mod uses;

use cl_utest::{Callback, Data, Outcome, Test};

fn expect_calls(t: &Test, title: String, record: &Data<i32>, calls: i32) -> Outcome {
    t.premise(|| t.check(record).title(title).each(|field| (field == 0).then_some(calls)))
}

/// Checks that a destructor callback runs once. A failure ends the case, so that it waits in vain only once.
pub fn expect_destroyed(t: &Test, what: &str, callback: &Callback) -> Outcome {
    expect_calls(t, format!("the destructor calls of {what}"), callback.wait_while_busy(), 1)
}

fn expect_alive(t: &Test, what: &str, callback: &Callback) -> Outcome {
    expect_calls(t, format!("the early destructor calls of {what}"), callback.record(), 0)
}
