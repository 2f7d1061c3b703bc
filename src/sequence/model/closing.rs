//! The steps that bring any sequence to an end.

use super::Model;
use super::objects::Kind;
use crate::sequence::step::{Command, FIRST_FREE_NAME, Operation, Step};

impl Model {
    /// The next step towards every command having finished, with nothing left mapped.
    pub fn settling_step(&self) -> Option<Step> {
        if let Some(&event) = self.unset_events().first() {
            return Some(Step::SetStatus { event, fails: false });
        }
        if self.is_spoilt() {
            let unflushed = self.order.unfinished().find_map(|command| self.order.unflushed_queue(command));
            return unflushed.map(Step::Flush);
        }
        let wait_for = |command| {
            let queue = self.order.queue_of(command).filter(|&queue| self.queue(queue).is_some());
            queue.map(Step::Finish).or_else(|| Some(Step::Wait(vec![self.event_of(command)?])))
        };
        self.order.unfinished().find_map(wait_for).or_else(|| {
            let operation = Operation::Unmap { mapping: self.names(|kind| matches!(kind, Kind::Mapping(_))).next()? };
            Some(Step::Enqueue(Command::alone(operation, false)))
        })
    }

    /// The next step towards nothing being held. The newest object goes first, as it may pin an older one.
    pub fn closing_step(&self) -> Option<Step> {
        let newest = || self.names(|_| true).next_back().filter(|&name| name >= FIRST_FREE_NAME && !self.is_spoilt());
        self.settling_step().or_else(|| newest().map(Step::Release))
    }
}
