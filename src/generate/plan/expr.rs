//! Expressions and lvalues. An operator's operands have the same type, and every conversion is written out.

use super::{Operand, Pointer, Stmt, VariableId};
use crate::{Type, Vector};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lvalue {
    pub variable: VariableId,
    pub element: Element,
    /// Into an array, or from a pointer. It must be in range.
    pub index: Option<Box<Expr>>,
    pub path: Vec<Step>,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Whole,
    /// These distinct components of a vector, which are only stored to.
    Components(Vec<usize>),
    /// This many scalars of an array, by `vloadn` or `vstoren`.
    Run(usize),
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
    /// A `uint`.
    Number(u32),
    /// The bits of another scalar.
    Literal(Type, u64),
    Query(Query),
    Load(Lvalue),
    Address(Pointer, Lvalue),
    /// Narrow scalars are promoted to `int`, and the result is cast back. A comparison of scalars is a `uint`.
    Binary(Op, Box<[Expr; 2]>),
    /// The condition and the two choices.
    Select(Box<[Expr; 3]>),
    Apply(Builtin, Vec<Expr>),
    Convert(Conversion, Vector, Box<Expr>),
    /// A vector of these parts, or of one scalar throughout.
    Compose(Vector, Vec<Expr>),
    Swizzle(Box<Expr>, Vec<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Conversion {
    /// A cast, or `convert_` for a vector.
    Plain,
    Modified {
        saturated: bool,
        rounding: Option<Rounding>,
    },
    /// `as_`, between types of the same width and size.
    Bits,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rounding {
    Rte,
    Rtz,
    Rtp,
    Rtn,
}

/// The unary operators, and the functions that [`Op`] lacks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Builtin {
    Negate,
    Complement,
    Abs,
    AbsDiff,
    Clz,
    Popcount,
    Rhadd,
    MadSat,
    Clamp,
    Bitselect,
    Select,
    Shuffle,
    Any,
    All,
    Fabs,
    Floor,
    Ceil,
    Trunc,
    Rint,
    Round,
    Sqrt,
    Fmin,
    Fmax,
    Fdim,
    Fmod,
    Copysign,
    Fma,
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
    SubGroupSize,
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
    AtMost,
    AtLeast,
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

impl Lvalue {
    pub fn of(variable: VariableId) -> Self {
        Self { variable, element: Element::Own, index: None, path: Vec::new(), part: Part::Whole }
    }

    pub fn at(self, index: Expr) -> Self {
        Self { index: Some(Box::new(index)), ..self }
    }

    pub fn set(self, value: Expr) -> Stmt {
        Stmt::Assign(self, Operand::Value(value))
    }
}

impl Expr {
    pub fn of(variable: VariableId) -> Self {
        Self::Load(Lvalue::of(variable))
    }

    pub fn with(self, op: Op, right: impl Into<Self>) -> Self {
        Self::Binary(op, Box::new([self, right.into()]))
    }

    pub fn select(self, then: Self, otherwise: Self) -> Self {
        Self::Select(Box::new([self, then, otherwise]))
    }

    pub fn convert(self, conversion: Conversion, to: impl Into<Vector>) -> Self {
        Self::Convert(conversion, to.into(), Box::new(self))
    }

    pub fn swizzle(self, components: Vec<usize>) -> Self {
        Self::Swizzle(Box::new(self), components)
    }

    /// These bits in each component.
    pub fn splat(ty: Vector, bits: u64) -> Self {
        let scalar = if ty.element == Type::Uint { Self::Number(bits as u32) } else { Self::Literal(ty.element, bits) };
        if ty.width == 1 { scalar } else { Self::Compose(ty, vec![scalar]) }
    }

    pub fn constant(ty: Vector, value: impl Into<f64>) -> Self {
        Self::splat(ty, ty.element.bits_of(value.into()))
    }

    /// Its operands, without the indices of an lvalue.
    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Binary(_, operands) => &operands[..],
            Self::Select(operands) => &operands[..],
            Self::Apply(_, operands) | Self::Compose(_, operands) => operands,
            Self::Convert(_, _, operand) | Self::Swizzle(operand, _) => std::slice::from_ref(operand),
            Self::Number(_) | Self::Literal(..) | Self::Query(_) | Self::Load(_) | Self::Address(..) => &[],
        }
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

impl Op {
    pub fn is_truth(self) -> bool {
        use Op::*;
        matches!(self, Less | Greater | AtMost | AtLeast | Equal | Unequal | Both | Either)
    }
}
