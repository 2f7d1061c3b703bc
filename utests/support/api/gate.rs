//! User events that hold commands back.

use cl_utest::sys::CL_COMPLETE;
use cl_utest::{Handle, Outcome, Result, call, create};
use std::cell::Cell;

/// A user event that completes at the latest when dropped, so that a failing case leaves no queue blocked.
pub struct Gate {
    event: Handle,
    is_set: Cell<bool>,
}

impl Gate {
    pub fn new(context: &Handle) -> Result<Self> {
        // SAFETY: no host memory is passed.
        Ok(Self { event: unsafe { create!(clCreateUserEvent(context)) }?, is_set: Cell::new(false) })
    }

    pub fn event(&self) -> &Handle {
        &self.event
    }

    pub fn open(&self) -> Outcome {
        self.set(CL_COMPLETE)
    }

    pub fn set(&self, status: i32) -> Outcome {
        // SAFETY: no host memory is passed.
        unsafe { call!(clSetUserEventStatus(&self.event, status)) }
            .inspect(|()| self.is_set.set(self.is_set.get() || status <= CL_COMPLETE))
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        if !self.is_set.get() {
            // A driver that refuses this fails the cases of user events.
            let _ = cl_utest::untraced(|| self.open());
        }
    }
}
