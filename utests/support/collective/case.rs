//! One case: a function, a type, and the circumstances of the call.

use super::{Op, Shapes, Types};
use crate::support::build::Build;
use cl_utest::Named;
use std::rc::Rc;

/// The kind of group that calls a function together.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    SubGroup,
    WorkGroup,
}

/// The control flow around the call.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Straight,
    /// Some lanes of each group take the branch, in a kernel that several cases share.
    Diverged,
    /// The same in a kernel with nothing else in it.
    DivergedAlone,
    /// Some lanes of each group have returned.
    LanesReturned,
    /// Some groups take the branch.
    Branch,
    /// Some groups have returned.
    GroupsReturned,
    /// All groups make the same number of trips.
    Loop,
    /// Each group has its own number of trips.
    UnevenLoop,
    Function,
}

impl Flow {
    /// In the names of cases.
    fn segment(self) -> &'static str {
        match self {
            Self::Straight => "",
            Self::Diverged | Self::DivergedAlone => "diverged",
            Self::LanesReturned => "lanes_returned",
            Self::Branch => "in_branch",
            Self::GroupsReturned => "after_return",
            Self::Loop => "in_loop",
            Self::UnevenLoop => "in_uneven_loop",
            Self::Function => "in_function",
        }
    }

    /// In collective.cl.
    pub(super) fn template(self) -> &'static str {
        match self {
            Self::Straight => "straight",
            Self::Diverged => "diverged",
            Self::DivergedAlone | Self::Branch => "in_branch",
            Self::LanesReturned | Self::GroupsReturned => "after_return",
            Self::Loop | Self::UnevenLoop => "in_loop",
            Self::Function => "in_function",
        }
    }
}

#[derive(Clone)]
pub struct Case {
    pub op: Rc<Op>,
    pub types: Types,
    pub shapes: Shapes,
    /// The sub-group size to require.
    pub size: Option<usize>,
    pub flow: Flow,
    /// The language is the newest unless this names one.
    pub build: Build,
    /// Keeps other cases' calls out of the kernel, where a wrong one could spoil this one's result.
    pub own_kernel: bool,
}

impl Case {
    pub fn sized(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    pub fn under(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }

    pub fn built(self, build: Build) -> Self {
        Self { build, ..self }
    }
}

/// Each function with each of its types and each set of shapes, called from straight-line code.
pub fn cases(ops: impl IntoIterator<Item = Op>, shapes: &[Shapes]) -> Vec<Case> {
    let mut cases = Vec::new();
    for op in ops.into_iter().map(Rc::new) {
        for (types, &shapes) in op.types.iter().flat_map(|types| shapes.iter().map(move |shapes| (types, shapes))) {
            let (op, types) = (Rc::clone(&op), types.clone());
            cases.push(Case {
                op,
                types,
                shapes,
                size: None,
                flow: Flow::Straight,
                build: Build::Plain,
                own_kernel: false,
            });
        }
    }
    cases
}

impl Named for Case {
    fn name(&self) -> String {
        let size = self.size.map_or(String::new(), |size| format!("size{size}"));
        let build = if self.build == Build::Plain { String::new() } else { self.build.name() };
        let segments =
            [&self.op.name, &self.types.label, self.op.variant, self.flow.segment(), &build, &size, self.shapes.name];
        segments.into_iter().filter(|segment| !segment.is_empty()).collect::<Vec<_>>().join("::")
    }
}
