//! Which commands are known to run before which, and which the host knows to have completed.

use super::memory::Access;
use super::require;
use crate::sequence::step::Name;
use opencl_sys::{CL_COMMAND_BARRIER, CL_COMMAND_MARKER, CL_COMMAND_USER};

/// A bit for each command. A user event counts as a command of no queue.
type Set = u128;

/// Each set has the command itself too.
pub struct Node {
    queue: Option<Name>,
    command_type: u32,
    accesses: Vec<Access>,
    /// What has completed once it has.
    follows: Set,
    /// What a driver may make it wait for: an out-of-order queue may keep the order, and so may uses of one allocation.
    may_follow: Set,
    /// What it reaches through wait lists alone, so that an error there terminates it.
    awaits: Set,
}

/// What the specification says of an event's status.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// A user event that has no status yet.
    Unset,
    /// It follows such an event, and cannot have started.
    Held,
    UnderWay,
    Complete,
    /// It has to end with an error, with no further call.
    Terminated,
}

#[derive(Default)]
pub struct Order {
    nodes: Vec<Node>,
    unset: Set,
    failed: Set,
    flushed: Set,
    /// The commands whose effects the host can rely on.
    visible: Set,
    /// Those of them that a wait has reported. The event of a blocking command may lag behind its return.
    finished: Set,
}

fn has(set: Set, command: usize) -> bool {
    set >> command & 1 != 0
}

impl Order {
    /// With room for the commands that close a sequence.
    pub const MOST_COMMANDS: usize = 100;

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The next command, were it enqueued.
    pub fn node(
        &self,
        (queue, is_in_order): (Name, bool),
        wait_list: &[usize],
        command_type: u32,
        accesses: &[Access],
    ) -> Node {
        let own = 1 << self.len();
        let accesses = accesses.to_vec();
        let mut node = Node { queue: Some(queue), command_type, accesses, follows: own, may_follow: own, awaits: own };
        let follows_all =
            is_in_order || wait_list.is_empty() && matches!(command_type, CL_COMMAND_MARKER | CL_COMMAND_BARRIER);
        for (number, earlier) in self.nodes.iter().enumerate() {
            let (is_listed, shares_queue) = (wait_list.contains(&number), earlier.queue == node.queue);
            let shares_store = || earlier.accesses.iter().any(|a| node.accesses.iter().any(|b| a.store == b.store));
            if is_listed || shares_queue || shares_store() {
                node.may_follow |= earlier.may_follow;
            }
            if is_listed || shares_queue && (follows_all || earlier.command_type == CL_COMMAND_BARRIER) {
                node.follows |= earlier.follows;
            }
            if is_listed {
                node.awaits |= earlier.awaits;
            }
        }
        node
    }

    /// The latest command that `node` would race with.
    pub fn race(&self, node: &Node) -> Option<usize> {
        let conflicts = |earlier: &Node| earlier.accesses.iter().any(|a| node.accesses.iter().any(|b| a.conflicts(b)));
        (0..self.len()).rfind(|&number| !has(node.follows | self.visible, number) && conflicts(&self.nodes[number]))
    }

    /// Whether a wait for it could last until a user event is set.
    pub fn may_be_held(&self, node: &Node) -> bool {
        node.may_follow & self.unset != 0
    }

    pub fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.len() - 1
    }

    pub fn push_user_event(&mut self) -> usize {
        let own = 1 << self.len();
        self.unset |= own;
        let command_type = CL_COMMAND_USER;
        self.push(Node { queue: None, command_type, accesses: Vec::new(), follows: own, may_follow: own, awaits: own })
    }

    pub fn set_status(&mut self, event: usize, fails: bool) -> Option<()> {
        require(self.is_unset(event))?;
        self.unset &= !(1 << event);
        *(if fails { &mut self.failed } else { &mut self.finished }) |= 1 << event;
        Some(())
    }

    fn in_queue(&self, queue: Name) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&command| self.nodes[command].queue == Some(queue))
    }

    pub fn flush(&mut self, queue: Name) {
        self.flushed |= self.in_queue(queue).map(|command| 1 << command).sum::<Set>();
    }

    pub fn finish(&mut self, queue: Name) -> Option<()> {
        self.wait(&Vec::from_iter(self.in_queue(queue)))
    }

    pub fn wait(&mut self, commands: &[usize]) -> Option<()> {
        require(!commands.iter().any(|&command| self.may_be_held(&self.nodes[command])))?;
        self.finished |= commands.iter().fold(0, |set, &command| set | self.nodes[command].follows);
        self.visible |= self.finished;
        Some(())
    }

    /// A blocking read or map has returned.
    pub fn reveal(&mut self, command: usize) {
        self.visible |= self.nodes[command].follows;
    }

    pub fn progress(&self, command: usize) -> Option<Progress> {
        let node = &self.nodes[command];
        if self.has_failure() {
            let is_due = !self.may_be_held(node) && self.unflushed_queue(command).is_none();
            return (node.awaits & self.failed != 0 && is_due).then_some(Progress::Terminated);
        }
        Some(match () {
            () if self.is_unset(command) => Progress::Unset,
            () if node.follows & self.unset != 0 => Progress::Held,
            () if self.has_finished(command) => Progress::Complete,
            () => Progress::UnderWay,
        })
    }

    pub fn queue_of(&self, command: usize) -> Option<Name> {
        self.nodes[command].queue
    }

    pub fn command_type(&self, command: usize) -> u32 {
        self.nodes[command].command_type
    }

    pub fn unflushed_queue(&self, command: usize) -> Option<Name> {
        self.queue_of(command).filter(|_| !has(self.flushed | self.visible, command))
    }

    pub fn is_unset(&self, command: usize) -> bool {
        has(self.unset, command)
    }

    pub fn is_visible(&self, command: usize) -> bool {
        has(self.visible, command)
    }

    pub fn has_finished(&self, command: usize) -> bool {
        has(self.finished, command)
    }

    pub fn has_failure(&self) -> bool {
        self.failed != 0
    }

    /// Less the user events.
    pub fn unfinished(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&command| self.queue_of(command).is_some() && !self.has_finished(command))
    }

    pub fn is_queue_held(&self, queue: Name) -> bool {
        self.in_queue(queue).any(|command| self.may_be_held(&self.nodes[command]))
    }

    pub fn is_store_idle(&self, store: usize) -> bool {
        self.unfinished().all(|command| self.nodes[command].accesses.iter().all(|access| access.store != store))
    }

    /// Whether waiting for the queue's commands that have an event is waiting for all of them.
    pub fn is_covered(&self, queue: Name, has_event: impl Fn(usize) -> bool) -> bool {
        let awaitable = self.in_queue(queue).filter(|&command| has_event(command));
        let covered = awaitable.fold(self.finished, |set, command| set | self.nodes[command].follows);
        self.in_queue(queue).all(|command| has(covered, command))
    }
}
