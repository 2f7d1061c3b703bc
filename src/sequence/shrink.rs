//! The edits that make a failing sequence shorter and plainer.

use super::model::Model;
use super::step::{Command, Creation, FIRST_QUEUE, Home, ImageLayout, Operation, Sequence, Step};
use crate::api::Rect;
use crate::shrink::{Edits, Tried};
use opencl_sys::{CL_MEM_COPY_HOST_PTR, CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER};

pub fn shrink<E>(
    sequence: Sequence,
    widest: usize,
    try_all: impl FnMut(&[Sequence]) -> Result<Tried, E>,
) -> Result<Sequence, E> {
    crate::shrink::shrink(sequence, &SequenceEdits, widest, try_all)
}

struct SequenceEdits;

impl Edits for SequenceEdits {
    type Subject = Sequence;

    fn passes(&self) -> usize {
        PASSES.len()
    }

    fn candidates(&self, pass: usize, sequence: &Sequence) -> Vec<Sequence> {
        PASSES[pass](sequence)
    }

    fn admit(&self, candidate: &Sequence) -> Option<Sequence> {
        Some(candidate.clone().without_invalid_steps())
    }

    fn fingerprint(&self, sequence: &Sequence) -> u64 {
        crate::stable_hash(&format!("{sequence:?}"))
    }
}

const PASSES: [fn(&Sequence) -> Vec<Sequence>; 6] = [
    plainer_setting,
    |sequence| without_runs(sequence, |steps| steps.div_ceil(2)),
    |sequence| without_runs(sequence, |steps| steps.div_ceil(6)),
    without_objects,
    |sequence| without_runs(sequence, |_| 1),
    plainer_steps,
];

impl Sequence {
    /// Leaves out what has lost its objects or its order through an edit.
    pub(super) fn without_invalid_steps(mut self) -> Self {
        for steps in &mut self.threads {
            let mut model = Model::new(self.home);
            steps.retain_mut(|step| {
                if let Step::Enqueue(Command { wait_list: events, .. }) | Step::Wait(events) = step {
                    events.retain(|&event| model.held(event).is_some());
                }
                model.accepts(step)
            });
        }
        self
    }

    fn edited(&self, edit: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        edit(&mut copy);
        copy
    }

    /// Each step with its thread and its position.
    fn positions(&self) -> impl Iterator<Item = (usize, usize, &Step)> {
        let threads = self.threads.iter().enumerate();
        threads.flat_map(|(thread, steps)| steps.iter().enumerate().map(move |(index, step)| (thread, index, step)))
    }
}

fn plainer_setting(sequence: &Sequence) -> Vec<Sequence> {
    let threads = (0..sequence.threads.len()).filter(|_| sequence.threads.len() > 1);
    let homes: &[Home] = match sequence.home {
        Home::WorkersContext => &[],
        Home::OwnContext => &[Home::WorkersContext],
        Home::SubDevices => &[Home::WorkersContext, Home::OwnContext],
    };
    let fewer_threads = threads.map(|thread| sequence.edited(|it| _ = it.threads.remove(thread)));
    fewer_threads.chain(homes.iter().map(|&home| sequence.edited(|it| it.home = home))).collect()
}

/// The last steps go first, since they cannot be the cause of an earlier failure.
fn without_runs(sequence: &Sequence, length_for: fn(usize) -> usize) -> Vec<Sequence> {
    let mut candidates = Vec::new();
    for (thread, steps) in sequence.threads.iter().enumerate().filter(|(_, steps)| !steps.is_empty()) {
        let length = length_for(steps.len());
        for end in (1..=steps.len()).rev().step_by(length) {
            candidates.push(sequence.edited(|it| _ = it.threads[thread].drain(end.saturating_sub(length)..end)));
        }
    }
    candidates
}

/// An object takes all its uses with it.
fn without_objects(sequence: &Sequence) -> Vec<Sequence> {
    let creations = sequence.positions().filter(|(.., step)| matches!(step, Step::Create(..)));
    creations.map(|(thread, index, _)| sequence.edited(|it| _ = it.threads[thread].remove(index))).collect()
}

fn plainer_steps(sequence: &Sequence) -> Vec<Sequence> {
    let mut candidates = Vec::new();
    for (thread, index, step) in sequence.positions() {
        let plainer = plainer_than(step).into_iter().filter(|plainer| plainer != step);
        candidates.extend(plainer.map(|plainer| sequence.edited(|it| it.threads[thread][index] = plainer)));
    }
    candidates
}

fn plainer_than(step: &Step) -> Vec<Step> {
    match step {
        Step::Enqueue(command) => plainer_commands(command).into_iter().map(Step::Enqueue).collect(),
        Step::Create(name, creation) => {
            plainer_creations(creation).into_iter().map(|it| Step::Create(*name, it)).collect()
        }
        Step::Wait(events) => each_left_out(events).map(Step::Wait).collect(),
        _ => Vec::new(),
    }
}

fn each_left_out<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).map(|index| [&items[..index], &items[index + 1..]].concat())
}

fn plainer_commands(command: &Command) -> Vec<Command> {
    let same = || command.clone();
    let mut plainer = vec![Command { queue: FIRST_QUEUE, ..same() }, Command { event: None, ..same() }];
    plainer.extend(each_left_out(&command.wait_list).map(|wait_list| Command { wait_list, ..same() }));
    let mut packed = same();
    if let Operation::Read { host, .. } | Operation::Write { host, .. } = &mut packed.operation {
        *host = Rect::default();
    }
    // A blocking command needs no later wait.
    if matches!(command.operation, Operation::Read { .. } | Operation::Map { .. }) {
        plainer.push(Command { blocks: true, ..same() });
    }
    plainer.push(packed);
    plainer
}

fn plainer_creations(creation: &Creation) -> Vec<Creation> {
    match *creation {
        Creation::Queue { on_last_device, .. } => vec![Creation::Queue { properties: 0, on_last_device }],
        Creation::Buffer { size, .. } => vec![Creation::Buffer { size, flags: CL_MEM_COPY_HOST_PTR }],
        Creation::SubBuffer { parent, origin, size, .. } => vec![
            Creation::Buffer { size, flags: CL_MEM_COPY_HOST_PTR },
            Creation::SubBuffer { parent, origin, size, flags: 0 },
        ],
        Creation::Image { layout, .. } => {
            // An image that has its own memory cannot be of the type that lives in a buffer.
            let kind = if layout.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER { CL_MEM_OBJECT_IMAGE1D } else { layout.kind };
            vec![Creation::Image { layout: ImageLayout { kind, ..layout }, flags: CL_MEM_COPY_HOST_PTR, buffer: None }]
        }
        Creation::CommandBuffer { queue, ref operations } => {
            each_left_out(operations).map(|operations| Creation::CommandBuffer { queue, operations }).collect()
        }
        _ => Vec::new(),
    }
}
