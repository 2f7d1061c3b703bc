//! The types of a plan's variables and expressions.

use super::{Builtin, Expr, Lvalue, Part, Plan, Space};
use crate::{Type, Vector};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ty {
    /// A scalar or a vector.
    Number(Vector),
    Struct(usize),
    /// Only a variable's type. In a buffer or in local memory, each work-item has such a row.
    Array(Vector, usize),
    /// Only a private variable's type.
    Pointer(Pointer),
}

pub const UINT: Ty = Ty::Number(Vector::new(Type::Uint, 1));

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    /// `None` is the generic address space.
    pub space: Option<Space>,
    pub to: Vector,
}

/// What floating-point code may rely on. With none of these, every result must be exact, normal and finite, and so is
/// the same with any rounding mode and any contraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FloatRules {
    /// Results are rounded to the nearest even, and contraction is switched off.
    pub rounding: bool,
    pub non_finite: bool,
    pub denormals: bool,
}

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

impl FloatRules {
    pub fn covers(self, other: Self) -> bool {
        self.rounding >= other.rounding && self.non_finite >= other.non_finite && self.denormals >= other.denormals
    }
}

impl Ty {
    /// The type itself, or what indexing it gives.
    pub fn numbers(self) -> Option<Vector> {
        match self {
            Self::Number(ty) | Self::Array(ty, _) | Self::Pointer(Pointer { to: ty, .. }) => Some(ty),
            Self::Struct(_) => None,
        }
    }

    pub fn is_indexed(self) -> bool {
        matches!(self, Self::Array(..) | Self::Pointer(_))
    }

    /// What is not an array counts as an array of one.
    pub fn length(self) -> usize {
        if let Self::Array(_, length) = self { length } else { 1 }
    }

    /// Such an lvalue can be assigned a `uint`.
    pub fn is_unsigned_scalar(self) -> bool {
        matches!(self, Self::Number(Vector { element, width: 1 }) if !element.is_signed())
    }

    /// The type as which the host shows a buffer of this.
    pub fn shown_as(self) -> Type {
        self.numbers().map_or(Type::Uchar, |ty| ty.element)
    }
}

/// The integer type of the same width and size.
pub fn integer_like(ty: Vector, signed: bool) -> Vector {
    let fits = |other: &Type| other.size() == ty.element.size() && other.is_signed() == signed;
    Vector { element: Type::INTEGERS.into_iter().find(fits).expect("each size has both kinds"), ..ty }
}

/// Whether C computes in `int` what it is asked to compute in this type.
pub fn is_promoted(ty: Vector) -> bool {
    ty.width == 1 && !ty.element.is_float() && ty.element.size() < 4
}

/// The type of a comparison.
pub fn truth_type(compared: Vector) -> Vector {
    if compared.width == 1 { Type::Uint.into() } else { integer_like(compared, true) }
}

impl Builtin {
    pub fn result_type(self, first: Vector) -> Vector {
        match self {
            Self::Abs | Self::AbsDiff => integer_like(first, false),
            Self::Any | Self::All => Type::Int.into(),
            _ => first,
        }
    }
}

impl Plan {
    pub fn lvalue_type(&self, lvalue: &Lvalue) -> Ty {
        let ty = lvalue.path.last().map_or(self.variables[lvalue.variable].ty, |step| self.member(step.member).ty);
        match (ty.numbers(), &lvalue.part) {
            (Some(ty), Part::Components(components)) => Ty::Number(Vector { width: components.len(), ..ty }),
            (Some(ty), &Part::Run(width)) => Ty::Number(Vector { width, ..ty }),
            (Some(ty), Part::Whole) if lvalue.index.is_some() => Ty::Number(ty),
            _ => ty,
        }
    }

    pub fn type_of(&self, expr: &Expr) -> Ty {
        match expr {
            Expr::Number(_) | Expr::Query(_) => UINT,
            Expr::Literal(element, _) => Ty::Number((*element).into()),
            Expr::Load(from) => self.lvalue_type(from),
            Expr::Address(pointer, _) => Ty::Pointer(*pointer),
            Expr::Binary(op, operands) if op.is_truth() => Ty::Number(truth_type(self.number_type(&operands[0]))),
            Expr::Binary(_, operands) => self.type_of(&operands[0]),
            Expr::Select(operands) => self.type_of(&operands[1]),
            Expr::Apply(builtin, operands) => Ty::Number(builtin.result_type(self.number_type(&operands[0]))),
            Expr::Convert(_, ty, _) | Expr::Compose(ty, _) => Ty::Number(*ty),
            Expr::Swizzle(whole, components) => {
                Ty::Number(Vector { width: components.len(), ..self.number_type(whole) })
            }
        }
    }

    pub fn number_type(&self, expr: &Expr) -> Vector {
        self.type_of(expr).numbers().expect("no expression is a struct")
    }

    /// Whether this is a `uint`, or an unsigned member, of which `uint` arithmetic uses the low bits.
    pub fn is_plain(&self, lvalue: &Lvalue) -> bool {
        let ty = self.lvalue_type(lvalue);
        ty == UINT || !lvalue.path.is_empty() && ty.is_unsigned_scalar()
    }
}
