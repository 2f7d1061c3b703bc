//! What may be written at one point of a kernel. Obeying it rules out races and divergent barriers.

use crate::generate::plan::{Jump, Op, Space, Ty, VariableId};

/// The work-items that agree on a value, or that reach a point together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Group,
    SubGroup,
    Item,
}

/// What work-items may do with a variable. For shared memory it changes only at barriers.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Each reads and writes its own element.
    Own,
    /// Each reads its own element.
    Frozen,
    /// Each reads any element of its group.
    Published,
    /// All apply this operation, whose order does not matter.
    Atomic(Op),
}

#[derive(Clone, Copy)]
pub struct Visible {
    pub id: VariableId,
    pub space: Space,
    pub ty: Ty,
    /// Those who agree on the value of their own element.
    pub level: Level,
    pub mode: Mode,
    /// The indices that are surely in bounds.
    pub reach: usize,
}

#[derive(Clone)]
pub struct Scope {
    pub level: Level,
    pub depth: usize,
    pub variables: Vec<Visible>,
    /// The buffer into which this function folds what it wants checked.
    pub out: VariableId,
    /// The jumps that have a target, and the smallest group that may take each without the others.
    pub jumps: Vec<(Jump, Option<Level>)>,
    pub sweep: Option<Sweep>,
}

/// The loop over arrays that a point is in. Its counter stays below `end`.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub counter: VariableId,
    pub end: usize,
}

impl Scope {
    /// The scope of a nested block that the groups of `level` enter or pass by together.
    pub fn nested(&self, level: Level) -> Self {
        Self { level: if level > self.level { level } else { self.level }, depth: self.depth + 1, ..self.clone() }
    }

    /// Lets those who are here together take a jump.
    pub fn allowing(mut self, jump: Jump) -> Self {
        self.jumps.retain(|&(other, _)| other != jump);
        self.jumps.push((jump, Some(self.level)));
        self
    }

    /// The scope of a block that nobody enters, where every jump is harmless.
    pub fn dead(&self) -> Self {
        let mut scope = self.nested(self.level);
        scope.jumps.iter_mut().for_each(|(_, level)| *level = Some(Level::Item));
        scope
    }

    /// The scope between two barriers, in which a variable has another mode. No jump may skip the second.
    pub fn lending(&self, id: VariableId, mode: Mode) -> Self {
        let mut scope = self.nested(self.level);
        scope.jumps.iter_mut().for_each(|(_, level)| *level = None);
        scope.variables.iter_mut().filter(|variable| variable.id == id).for_each(|variable| variable.mode = mode);
        // They may point to it.
        scope.variables.retain(|variable| !matches!(variable.ty, Ty::Pointer(_)));
        scope
    }

    pub fn allowed_jumps(&self) -> impl Iterator<Item = Jump> {
        self.jumps.iter().filter(|(_, level)| level.is_some_and(|level| self.level <= level)).map(|&(jump, _)| jump)
    }

    pub fn readable(&self) -> impl Iterator<Item = Visible> {
        self.variables.iter().copied().filter(|variable| !matches!(variable.mode, Mode::Atomic(_)))
    }

    /// A store that only some members of a group make would end their agreement.
    pub fn writable(&self) -> impl Iterator<Item = Visible> {
        self.variables.iter().copied().filter(|variable| variable.mode == Mode::Own && variable.level >= self.level)
    }
}
