//! The route on which commands go to an out-of-order queue, and wait only for those that wrote what they use.

use super::working;
use crate::cl::api::{Command, finish, on};
use crate::cl::{Handle, Session, state};
use crate::model::{Id, Outcome, Result};
use opencl_sys::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Dependencies {
    /// Made on its first use, so that a reproducer makes it too.
    queue: Option<Arc<Handle>>,
    /// For each object that a kernel may write, the event of the latest launch that had it.
    latest: HashMap<Id, Arc<Handle>>,
}

pub(super) fn finish_queue() -> Outcome {
    let queue = state::current().route.out_of_order.queue.clone();
    queue.map_or(Ok(()), |queue| finish(&queue))
}

/// The queue, and the events that a command on these objects has to wait for.
pub fn prepare(session: &Session, objects: &[Id]) -> Result<(Arc<Handle>, Vec<Arc<Handle>>)> {
    let known = state::current().route.out_of_order.queue.clone();
    let queue = known.map_or_else(|| session.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE).map(Arc::new), Ok)?;
    let mut state = state::current();
    let dependencies = &mut state.route.out_of_order;
    let shared = Arc::clone(dependencies.queue.get_or_insert_with(|| Arc::clone(&queue)));
    let mut events: Vec<Arc<Handle>> = objects.iter().filter_map(|id| dependencies.latest.get(id).cloned()).collect();
    events.sort_by_key(|event| event.id);
    events.dedup_by_key(|event| event.id);
    // If another thread was first, its queue counts, and releasing this one takes the lock.
    drop(state);
    Ok((shared, events))
}

/// Enqueues a launch that may write these objects, and gives its event.
pub fn launch(session: &Session, objects: &[Id], enqueue: impl FnOnce(Command) -> Outcome) -> Result<Handle> {
    super::mark_taken();
    let ((queue, earlier), mut event) = (prepare(session, objects)?, Handle::event());
    let earlier: Vec<&Handle> = earlier.iter().map(Arc::as_ref).collect();
    enqueue(on(&queue).after(&earlier).recording(&mut event))?;
    let shared = Arc::new(working(|| event.retain())?);
    // The events that this replaces are released after the lock.
    let _replaced: Vec<_> = {
        let latest = &mut state::current().route.out_of_order.latest;
        objects.iter().map(|&id| latest.insert(id, Arc::clone(&shared))).collect()
    };
    Ok(event)
}
