//! The typed description of a kernel and its launch.

mod expr;
mod names;
mod types;

pub use expr::*;
pub use types::*;

use crate::{NdRange, Version};
use serde::{Deserialize, Serialize};

/// [`Element::Any`] reaches this many elements, so no buffer has fewer.
pub const COMMON_ELEMENTS: usize = 4;

pub const LONGEST_ARRAY: usize = 1024;

pub type VariableId = usize;
pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub launch: Launch,
    /// `None` only for a device that has nothing but OpenCL C 1.0.
    pub language: Option<[u32; 2]>,
    pub optimised: bool,
    pub float_rules: FloatRules,
    /// A struct holds only earlier ones.
    pub structs: Vec<Struct>,
    pub variables: Vec<Variable>,
    /// A function calls only earlier ones, and the last is the kernel.
    pub functions: Vec<Function>,
}

/// One entry for each dimension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub global: Vec<usize>,
    pub local: Vec<usize>,
    pub offset: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub space: Space,
    pub ty: Ty,
}

/// From `Local` on, a variable is an array with an element for each work-item.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Space {
    Private,
    /// A parameter that points to a private variable of the caller.
    Pointer,
    /// A kernel argument passed by value.
    Argument,
    Local,
    Global,
    /// `global const`.
    Input,
    Constant,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub parameters: Vec<VariableId>,
    /// The variable whose value every `return` gives.
    pub result: Option<VariableId>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stmt {
    Assign(Lvalue, Operand),
    If(Expr, Block, Block),
    Loop {
        form: LoopForm,
        counter: VariableId,
        count: Expr,
        body: Block,
    },
    /// `for (counter = start; condition; counter = next)`, with a counter of any integer type.
    For {
        counter: VariableId,
        start: Expr,
        condition: Expr,
        next: Expr,
        body: Block,
    },
    /// A block that ends in the label of this number.
    Labelled(usize, Block),
    Switch(Expr, Vec<Arm>),
    Jump(Jump),
    Call {
        function: usize,
        arguments: Vec<Operand>,
        to: Option<Lvalue>,
    },
    Barrier(ExecutionScope, Fence),
    Collective {
        execution_scope: ExecutionScope,
        kind: Collective,
        to: Lvalue,
        value: Expr,
        /// The whole sub-group comes here, and only these lanes call. Nothing promises that lanes which took
        /// different ways are active together, so this is the only divergence that a call may be under.
        only_if: Option<Expr>,
    },
    /// Its result, which depends on order, is dropped.
    Atomic(Op, Lvalue, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LoopForm {
    For,
    While,
    Do,
    /// As `Do`, by a jump back to a label. `break` and `continue` have no target in it.
    Goto,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arm {
    /// `None` is `default`.
    pub label: Option<u32>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Jump {
    Break,
    Continue,
    Return,
    /// To the end of an enclosing [`Stmt::Labelled`]. A jump into a loop would be implementation-defined.
    Goto(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExecutionScope {
    WorkGroup,
    SubGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fence {
    Local,
    Global,
    Both,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Collective {
    Reduce(Op),
    Inclusive(Op),
    Exclusive(Op),
    /// From this id, modulo the group's size on each axis.
    Broadcast(Expr),
    Any,
    All,
    /// The form of a reduction, a scan or a vote that not all lanes need call.
    NonUniform(Box<Collective>),
    /// Only as [`Self::NonUniform`].
    AllEqual,
    Elect,
    BroadcastFirst,
    Ballot(BallotUse),
    /// From this lane, modulo the sub-group's size.
    Shuffle(Expr),
    /// These three give an undefined value where there is no such lane.
    ShuffleXor(u32),
    ShuffleUp(u32),
    ShuffleDown(u32),
}

/// How a ballot becomes a `uint`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BallotUse {
    Component(usize),
    BitCount,
    InclusiveScan,
    ExclusiveScan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operand {
    Value(Expr),
    /// A struct, or the variable that a pointer parameter points to.
    Whole(Lvalue),
    /// A literal of this struct.
    Literal(usize),
}

impl Plan {
    pub fn kernel(&self) -> &Function {
        self.functions.last().expect("a plan has a kernel")
    }

    pub fn version(&self) -> Version {
        self.language.map_or(Version(1, 0), |[major, minor]| Version(major, minor))
    }

    pub fn build_options(&self) -> String {
        let language = self.language.map(|_| format!("-cl-std=CL{}", self.version()));
        let options: Vec<_> = language.into_iter().chain((!self.optimised).then(|| "-cl-opt-disable".into())).collect();
        options.join(" ")
    }
}

impl Launch {
    pub fn range(&self) -> NdRange {
        NdRange::new(&self.global, &self.local).offset(&self.offset)
    }

    pub fn group_size(&self) -> usize {
        self.local.iter().product()
    }

    pub fn is_uniform(&self) -> bool {
        self.global.iter().zip(&self.local).all(|(global, local)| global % local == 0)
    }

    /// The length of every buffer.
    pub fn elements(&self) -> usize {
        (self.range().num_groups().iter().product::<usize>() * self.group_size()).max(COMMON_ELEMENTS)
    }

    /// [`Query::Gid`] of each work-item.
    pub fn own_elements(&self) -> Vec<usize> {
        let range = self.range();
        (0..range.items())
            .map(|item| range.group_linear_id(item) * self.group_size() + range.local_linear_id(item))
            .collect()
    }
}

impl Fence {
    pub fn covers(self, space: Space) -> bool {
        self != if space == Space::Local { Self::Global } else { Self::Local }
    }
}
