//! Makes up a sequence: it proposes steps at random, and keeps those that the model accepts.

mod commands;
mod memory;
mod programs;

use super::feature::{DeviceCaps, Feature};
use super::model::{Kind, Model, Progress};
use super::recipe::Recipe;
use super::step::{Creation, FIRST_FREE_NAME, FIRST_QUEUE, Home, Misuse, Name, Sequence, Step};
use crate::generate::Random;
use clap::ValueEnum;
use opencl_sys::*;
use std::cell::Cell;
use std::collections::BTreeSet;

/// Gives nothing if it finds nothing to do.
type Proposal = fn(&mut Inventor) -> Option<()>;

/// Each kind of proposal, with the feature that it needs and its weight.
const PROPOSALS: &[(Option<Feature>, usize, Proposal)] = &[
    (None, 2, |it| it.buffer()),
    (None, 3, |it| it.read()),
    (None, 4, |it| it.write()),
    (None, 2, |it| it.synchronise()),
    (None, 1, |it| it.watch()),
    (Some(Feature::SubBuffers), 3, |it| it.sub_buffer()),
    (Some(Feature::Images), 3, |it| it.image()),
    (Some(Feature::Svm), 3, |it| it.svm()),
    (Some(Feature::Copies), 6, |it| it.copy().and_then(|copy| it.enqueue(copy))),
    (Some(Feature::Fills), 4, |it| it.fill().and_then(|fill| it.enqueue(fill))),
    (Some(Feature::Maps), 5, |it| it.map()),
    (Some(Feature::Maps), 4, |it| it.unmap()),
    (Some(Feature::Migrations), 2, |it| it.migrate()),
    (Some(Feature::Launches), 6, |it| it.launch().and_then(|launch| it.enqueue(launch))),
    (Some(Feature::Clones), 1, |it| it.clone_kernel()),
    (Some(Feature::Programs), 6, |it| it.program()),
    (Some(Feature::Queues), 2, |it| it.queue()),
    (Some(Feature::Markers), 3, |it| it.marker()),
    (Some(Feature::UserEvents), 4, |it| it.user_event()),
    (Some(Feature::Callbacks), 3, |it| it.callback()),
    (Some(Feature::Queries), 8, |it| it.query(it.any(|_| true)?)),
    (Some(Feature::Releases), 5, |it| it.retain_or_release()),
    (Some(Feature::CommandBuffers), 6, |it| it.command_buffer()),
    (Some(Feature::InvalidCalls), 2, |it| it.misuse()),
];

struct Inventor<'a> {
    random: &'a Random,
    caps: &'a DeviceCaps,
    features: &'a BTreeSet<Feature>,
    model: Model,
    steps: Vec<Step>,
    next_name: Cell<Name>,
}

pub fn invent(recipe: &Recipe, caps: &DeviceCaps) -> Sequence {
    let random = Random::new("sequence", recipe.seed, recipe.number);
    let (home, features) = draw_features(&random, |it| !recipe.without.contains(&it) && !caps.lacks.contains(&it));
    let threads = if features.contains(&Feature::Threads) { 2 + random.below(2) } else { 1 };
    let thread = |_| {
        let (model, next_name) = (Model::new(home), Cell::new(FIRST_FREE_NAME));
        Inventor { random: &random, caps, features: &features, model, steps: Vec::new(), next_name }.into_steps()
    };
    Sequence { home, threads: (0..threads).map(thread).collect() }
}

/// Each sequence has only some features, so that most sequences are out of reach of any one bug.
fn draw_features(random: &Random, is_allowed: impl Fn(Feature) -> bool) -> (Home, BTreeSet<Feature>) {
    use Feature::*;
    let drawn = Feature::value_variants().iter().copied().filter(|feature| random.below(1000) < feature.share());
    let mut features: BTreeSet<Feature> = drawn.filter(|&feature| is_allowed(feature)).collect();
    let home = match (features.contains(&Contexts), features.contains(&SubDevices)) {
        (false, _) => Home::WorkersContext,
        (true, false) => Home::OwnContext,
        (true, true) => Home::SubDevices,
    };
    let mut leave_out = |these: &[Feature]| features.retain(|feature| !these.contains(feature));
    match home {
        Home::WorkersContext => leave_out(&[FailedEvents]),
        Home::OwnContext => {}
        Home::SubDevices => leave_out(&[Programs, CommandBuffers]),
    }
    // The first build in a context is the slowest of all.
    if home != Home::WorkersContext && !random.percent(3) {
        leave_out(&[Launches, Programs]);
    }
    // Where drivers get the two wrong together they tend to hang, which is slow to find out.
    if features.contains(&CommandBuffers) && random.percent(70) {
        features.remove(&Images);
    }
    // One thread's failed event would spoil the context of the others.
    if features.contains(&FailedEvents) {
        features.remove(&Threads);
    }
    let companions = [(FailedEvents, UserEvents), (Programs, Launches), (Programs, Queries), (CommandBuffers, Copies)];
    for (feature, companion) in companions.into_iter().chain((home == Home::SubDevices).then_some((SubDevices, Queues)))
    {
        if features.contains(&feature) && is_allowed(companion) {
            features.insert(companion);
        }
    }
    (home, features)
}

impl Inventor<'_> {
    fn into_steps(mut self) -> Vec<Step> {
        let offered = PROPOSALS.iter().filter(|(feature, ..)| feature.is_none_or(|feature| self.has(feature)));
        let proposals: Vec<Proposal> = offered.flat_map(|&(_, weight, it)| std::iter::repeat_n(it, weight)).collect();
        self.buffer();
        for _ in 0..10 + self.random.below(40) {
            self.random.one_of(&proposals)(&mut self);
        }
        while self.model.settling_step().and_then(|step| self.take(step)).is_some() {}
        self.read_everything();
        self.steps
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Whether to use a feature this time.
    fn uses(&self, feature: Feature, chance: usize) -> bool {
        self.has(feature) && self.random.percent(chance)
    }

    fn new_name(&self) -> Name {
        self.next_name.replace(self.next_name.get() + 1)
    }

    fn take(&mut self, step: Step) -> Option<()> {
        self.model.accepts(&step).then(|| self.steps.push(step))
    }

    fn create(&mut self, creation: Creation) -> Option<Name> {
        let name = self.new_name();
        self.take(Step::Create(name, creation)).map(|()| name)
    }

    fn any(&self, is_wanted: impl Fn(&Kind) -> bool) -> Option<Name> {
        self.random.any(self.model.names(is_wanted))
    }

    fn any_queue(&self) -> Name {
        self.any(|kind| matches!(kind, Kind::Queue(_))).unwrap_or(FIRST_QUEUE)
    }

    fn any_event(&self) -> Option<Name> {
        self.any(|kind| matches!(kind, Kind::Event(_)))
    }

    fn queue(&mut self) -> Option<()> {
        let order = if self.uses(Feature::OutOfOrder, 70) { CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE } else { 0 };
        let properties = order | self.random.one_of(&[0, CL_QUEUE_PROFILING_ENABLE]);
        self.create(Creation::Queue { properties, on_last_device: self.random.percent(70) }).map(drop)
    }

    fn synchronise(&mut self) -> Option<()> {
        self.take(match self.random.below(4) {
            0 => Step::Flush(self.any_queue()),
            1 => Step::Finish(self.any_queue()),
            count => Step::Wait(BTreeSet::from_iter((1..count).filter_map(|_| self.any_event())).into_iter().collect()),
        })
    }

    fn watch(&mut self) -> Option<()> {
        self.take(Step::Watch(self.any_event()?))
    }

    fn user_event(&mut self) -> Option<()> {
        let Some(event) = self.random.any(self.model.unset_events()).filter(|_| self.random.percent(60)) else {
            return self.create(Creation::UserEvent).map(drop);
        };
        let events = self.model.names(|_| true);
        if let Some(held) = self.random.any(events.filter(|&name| self.model.progress(name) == Some(Progress::Held))) {
            self.model.unflushed_queue(held).and_then(|queue| self.take(Step::Flush(queue)));
            self.take(Step::Watch(held));
        }
        self.take(Step::SetStatus { event, fails: self.uses(Feature::FailedEvents, 60) })
    }

    fn callback(&mut self) -> Option<()> {
        let object = self.any(|kind| matches!(kind, Kind::Event(_) | Kind::Memory(_)))?;
        let is_command = matches!(self.model.kind(object), Kind::Event(_)) && !self.model.is_user_event(object);
        let status =
            if is_command { self.random.one_of(&[CL_SUBMITTED, CL_RUNNING, CL_COMPLETE]) } else { CL_COMPLETE };
        self.take(Step::SetCallback { object, status })
    }

    fn query(&mut self, object: Name) -> Option<()> {
        let (name, index) = self.random.any(self.model.answers(object).iter().map(|it| (it.name.0, it.index)))?;
        self.has(Feature::Queries).then(|| self.take(Step::Query { object, name, index }))?
    }

    fn retain_or_release(&mut self) -> Option<()> {
        let object = self.any(|_| true)?;
        self.take(if self.random.percent(25) { Step::Retain(object) } else { Step::Release(object) })
    }

    fn misuse(&mut self) -> Option<()> {
        let has_own_programs = self.has(Feature::Programs) && self.random.percent(50);
        let misuse =
            if has_own_programs { Misuse::LinkWithoutDefinition } else { self.random.one_of(Misuse::value_variants()) };
        let fitting = self.model.names(|_| true).filter(|&object| self.model.can_misuse(misuse, object).is_some());
        let object =
            self.random.any(fitting).filter(|_| misuse != Misuse::UnknownKernel || self.has(Feature::Launches))?;
        self.take(Step::Misuse { misuse, object })
    }
}
