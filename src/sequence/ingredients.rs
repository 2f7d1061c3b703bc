//! What a sequence is made of, in words by which its findings are told apart.

use super::feature::Feature;
use super::step::{Creation, Home, Operation, Part, Sequence, Step};
use opencl_sys::*;
use std::collections::BTreeSet;

impl Sequence {
    /// The features that it uses, as `--without` takes them.
    pub fn ingredients(&self) -> BTreeSet<String> {
        self.features().into_iter().map(Feature::word).collect()
    }

    pub(super) fn features(&self) -> BTreeSet<Feature> {
        let mut features: BTreeSet<Feature> = self.threads.iter().flatten().flat_map(of_step).collect();
        features.extend((self.threads.len() > 1).then_some(Feature::Threads));
        features.extend((self.home != Home::WorkersContext).then_some(Feature::Contexts));
        features.extend((self.home == Home::SubDevices).then_some(Feature::SubDevices));
        features
    }
}

fn those_of<const N: usize>(features: [(Feature, bool); N]) -> Vec<Feature> {
    features.into_iter().filter(|&(_, is_used)| is_used).map(|(feature, _)| feature).collect()
}

fn of_step(step: &Step) -> Vec<Feature> {
    match step {
        Step::Create(_, creation) => of_creation(creation),
        Step::Enqueue(command) => of_operation(&command.operation),
        Step::SetStatus { fails: true, .. } => vec![Feature::FailedEvents],
        Step::Build { options, .. } if options.has_variable => vec![Feature::ProgramVariables],
        Step::Retain(_) | Step::Release(_) => vec![Feature::Releases],
        Step::SetCallback { .. } => vec![Feature::Callbacks],
        Step::Query { .. } => vec![Feature::Queries],
        Step::Misuse { .. } => vec![Feature::InvalidCalls],
        _ => Vec::new(),
    }
}

fn of_flags(flags: u64) -> Vec<Feature> {
    let host_pointers = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR;
    those_of([
        (Feature::HostPointers, flags & host_pointers != 0),
        (Feature::AccessFlags, flags & !(host_pointers | CL_MEM_COPY_HOST_PTR) != 0),
    ])
}

fn of_creation(creation: &Creation) -> Vec<Feature> {
    match *creation {
        Creation::Queue { properties, .. } => those_of([
            (Feature::Queues, true),
            (Feature::OutOfOrder, properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0),
        ]),
        Creation::Buffer { flags, .. } => of_flags(flags),
        Creation::SubBuffer { flags, .. } => [vec![Feature::SubBuffers], of_flags(flags)].concat(),
        Creation::Image { buffer: Some(_), .. } => vec![Feature::Images, Feature::ImageBuffers],
        Creation::Image { flags, .. } => [vec![Feature::Images], of_flags(flags)].concat(),
        Creation::Svm { .. } => vec![Feature::Svm],
        Creation::UserEvent => vec![Feature::UserEvents],
        Creation::Program | Creation::Linked { .. } | Creation::Reloaded { .. } => vec![Feature::Programs],
        Creation::Sampler | Creation::Kernel { .. } => vec![Feature::Launches],
        Creation::Clone { .. } => vec![Feature::Clones],
        Creation::CommandBuffer { ref operations, .. } => {
            operations.iter().flat_map(of_operation).chain([Feature::CommandBuffers]).collect()
        }
    }
}

fn of_operation(operation: &Operation) -> Vec<Feature> {
    match operation {
        Operation::Read { from: place, .. } | Operation::Write { to: place, .. } => {
            those_of([(Feature::Rectangles, matches!(place.part, Part::Box { .. }))])
        }
        Operation::Copy { to, .. } => {
            those_of([(Feature::Copies, true), (Feature::Rectangles, matches!(to.part, Part::Box { .. }))])
        }
        Operation::Fill { .. } => vec![Feature::Fills],
        Operation::Map { .. } => vec![Feature::Maps],
        Operation::Migrate { .. } => vec![Feature::Migrations],
        Operation::Marker | Operation::Barrier => vec![Feature::Markers],
        Operation::Unmap { .. } | Operation::Launch { .. } | Operation::Replay { .. } => Vec::new(),
    }
}
