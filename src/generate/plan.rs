//! The typed description of a kernel and its launch. Every expression is a `uint`.

use crate::{NdRange, Version};
use serde::{Deserialize, Serialize};

/// [`Element::Any`] reaches this many elements, so no buffer has fewer.
pub const COMMON_ELEMENTS: usize = 4;

pub type VariableId = usize;
pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub launch: Launch,
    /// `None` only for a device that has nothing but OpenCL C 1.0.
    pub language: Option<[u32; 2]>,
    pub optimised: bool,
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
pub enum Ty {
    Unsigned { bytes: usize },
    Struct(usize),
}

pub const UINT: Ty = Ty::Unsigned { bytes: 4 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Struct {
    pub packed: bool,
    /// Filled up to a power of two, since a kernel file can pass a struct only as a vector of its size.
    pub rounded: bool,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Unique in the plan.
    pub id: usize,
    pub ty: Ty,
    pub array: Option<usize>,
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
    },
    /// Its result, which depends on order, is dropped.
    Atomic(Op, Lvalue, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LoopForm {
    For,
    While,
    Do,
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operand {
    Scalar(Expr),
    /// A struct, or the variable that a pointer parameter points to.
    Whole(Lvalue),
    /// A literal of this struct.
    Literal(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lvalue {
    pub variable: VariableId,
    pub element: Element,
    pub path: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Element {
    /// The work-item's own element, or a variable that is no array.
    Own,
    /// That of the work-item with this local id, modulo the group's size.
    Peer(Box<Expr>),
    /// This one, modulo [`COMMON_ELEMENTS`], whatever the group.
    Any(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub member: usize,
    /// Modulo the array's length.
    pub index: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expr {
    Number(u32),
    Query(Query),
    Load(Lvalue),
    Binary(Op, Box<[Expr; 2]>),
    /// The condition and the two choices.
    Select(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Query {
    /// The linear local id.
    Lid,
    /// The index of the work-item's own element in a buffer.
    Gid,
    /// The number of work-items in the group.
    Size,
    GlobalId(usize),
    LocalId(usize),
    GroupId(usize),
    SubGroupId,
    Lane,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Less,
    Greater,
    Equal,
    Unequal,
    Both,
    Either,
    Min,
    Max,
    Rotate,
    MulHi,
    AddSat,
    SubSat,
    Hadd,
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

impl Lvalue {
    pub fn of(variable: VariableId) -> Self {
        Self { variable, element: Element::Own, path: Vec::new() }
    }

    pub fn set(self, value: Expr) -> Stmt {
        Stmt::Assign(self, Operand::Scalar(value))
    }
}

impl Expr {
    pub fn of(variable: VariableId) -> Self {
        Self::Load(Lvalue::of(variable))
    }

    pub fn with(self, op: Op, right: impl Into<Self>) -> Self {
        Self::Binary(op, Box::new([self, right.into()]))
    }
}

impl From<u32> for Expr {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<Query> for Expr {
    fn from(query: Query) -> Self {
        Self::Query(query)
    }
}
