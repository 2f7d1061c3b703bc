//! Which queues of a case may still have commands.
//!
//! The harness only watches. To retain or finish a test's own queue would change its reference count, hide a missing
//! flush, or wait for a user event that is not yet set.

/// Each queue is known by its address, which a driver reuses only once the queue's commands are over.
#[derive(Default)]
pub struct Queues {
    created: Vec<u64>,
    busy: Vec<u64>,
}

impl Queues {
    pub fn created(&mut self, queue: u64) {
        self.created.push(queue);
    }

    /// To follow a call that may have added a command.
    pub fn may_be_busy(&mut self, queue: u64) {
        if !self.busy.contains(&queue) {
            self.busy.push(queue);
        }
    }

    /// As [`may_be_busy`](Self::may_be_busy) where the queue is not known. The session's is always waited for.
    pub fn any_may_be_busy(&mut self) {
        self.created.clone().into_iter().for_each(|queue| self.may_be_busy(queue));
    }

    /// To precede `clFinish`, so that what another thread enqueues meanwhile still counts.
    pub fn finishing(&mut self, queue: u64) {
        self.busy.retain(|&busy| busy != queue);
    }

    pub fn are_idle(&self) -> bool {
        self.busy.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::Queues;

    #[test]
    fn each_queue_has_to_finish_after_its_last_command() {
        let mut queues = Queues::default();
        queues.created(2);
        [1, 2, 2].into_iter().for_each(|queue| queues.may_be_busy(queue));
        queues.finishing(1);
        assert!(!queues.are_idle());
        queues.finishing(2);
        assert!(queues.are_idle());
        queues.any_may_be_busy();
        assert!(!queues.are_idle());
    }
}
