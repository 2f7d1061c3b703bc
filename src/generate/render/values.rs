//! Prints expressions so that each has in OpenCL C the type that it has in the plan.

use super::Printer;
use crate::generate::plan::*;
use crate::{Type, Vector};

pub enum Spelling {
    Arithmetic(&'static str),
    /// Its result is an `int`.
    Truth(&'static str),
    Function(&'static str),
}

pub fn spelling(op: Op) -> Spelling {
    use Spelling::{Arithmetic, Function, Truth};
    match op {
        Op::Add => Arithmetic("+"),
        Op::Sub => Arithmetic("-"),
        Op::Mul => Arithmetic("*"),
        Op::Div => Arithmetic("/"),
        Op::Rem => Arithmetic("%"),
        Op::And => Arithmetic("&"),
        Op::Or => Arithmetic("|"),
        Op::Xor => Arithmetic("^"),
        Op::Shl => Arithmetic("<<"),
        Op::Shr => Arithmetic(">>"),
        Op::Less => Truth("<"),
        Op::Greater => Truth(">"),
        Op::AtMost => Truth("<="),
        Op::AtLeast => Truth(">="),
        Op::Equal => Truth("=="),
        Op::Unequal => Truth("!="),
        Op::Both => Truth("&&"),
        Op::Either => Truth("||"),
        Op::Min => Function("min"),
        Op::Max => Function("max"),
        Op::Rotate => Function("rotate"),
        Op::MulHi => Function("mul_hi"),
        Op::AddSat => Function("add_sat"),
        Op::SubSat => Function("sub_sat"),
        Op::Hadd => Function("hadd"),
    }
}

pub fn query(query: Query) -> String {
    match query {
        Query::Lid => "lid".into(),
        Query::Gid => "gid".into(),
        Query::Size => "size".into(),
        Query::GlobalId(axis) => format!("(uint)get_global_id({axis})"),
        Query::LocalId(axis) => format!("(uint)get_local_id({axis})"),
        Query::GroupId(axis) => format!("(uint)get_group_id({axis})"),
        Query::SubGroupId => "get_sub_group_id()".into(),
        Query::SubGroupSize => "get_sub_group_size()".into(),
        Query::Lane => "get_sub_group_local_id()".into(),
    }
}

fn literal(element: Type, bits: u64) -> String {
    let real = element.real(bits);
    // Decimal digits are used only where they need no rounding.
    let is_short = real.abs() < 65536.0 && (real * 256.0).fract() == 0.0;
    let text = match (element, element.integer(bits)) {
        (Type::Half, _) if is_short => format!("(half){real:?}f"),
        (Type::Float, _) if is_short => format!("{real:?}f"),
        (Type::Double, _) if is_short => format!("{real:?}"),
        _ if element.is_float() => format!("as_{element}(({}){bits:#x})", integer_like(element.into(), false)),
        (Type::Uint, ..256) => format!("{bits}u"),
        (Type::Uint, _) => format!("{bits:#x}u"),
        (Type::Ulong, ..256) => format!("{bits}UL"),
        (Type::Ulong, _) => format!("{bits:#x}UL"),
        // The least value has no literal, as its negation does not fit.
        (Type::Int, -0x8000_0000) => "INT_MIN".into(),
        (Type::Long, -0x8000_0000_0000_0000) => "LONG_MIN".into(),
        (Type::Int, value) => value.to_string(),
        (Type::Long, value) => format!("{value}L"),
        (_, value) => format!("({element}){value}"),
    };
    if text.starts_with('-') { format!("({text})") } else { text }
}

/// What follows the dot of a swizzle of a vector of this width.
pub fn components(chosen: &[usize], width: usize) -> String {
    let halves = [("lo", 0, 1), ("hi", width / 2, 1), ("even", 0, 2), ("odd", 1, 2)];
    let is_chosen = |first, step| width > 3 && chosen.iter().copied().eq((first..).step_by(step).take(width / 2));
    match halves.into_iter().find(|&(_, first, step)| is_chosen(first, step)) {
        Some((name, ..)) => name.into(),
        None if width <= 4 && chosen.len() <= 4 => chosen.iter().map(|&lane| ['x', 'y', 'z', 'w'][lane]).collect(),
        None => chosen.iter().fold("s".into(), |text, lane| format!("{text}{lane:x}")),
    }
}

fn conversion_function(conversion: Conversion, to: Vector) -> String {
    match conversion {
        Conversion::Plain => format!("convert_{to}"),
        Conversion::Bits => format!("as_{to}"),
        Conversion::Modified { saturated, rounding } => {
            let rounding = rounding.map_or(String::new(), |mode| format!("_{mode:?}").to_lowercase());
            format!("convert_{to}{}{rounding}", if saturated { "_sat" } else { "" })
        }
    }
}

fn has_operator(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(op, _) => !matches!(spelling(*op), Spelling::Function(_)),
        Expr::Select(_) | Expr::Apply(Builtin::Negate | Builtin::Complement, _) => true,
        _ => false,
    }
}

fn is_truth(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(op, _) if op.is_truth())
}

impl Printer<'_> {
    /// The type to cast back to, if C makes an `int` of the expression.
    fn cast_back(&self, expr: &Expr) -> Option<Vector> {
        let Ty::Number(ty) = self.plan.type_of(expr) else { return None };
        (has_operator(expr) && (is_promoted(ty) || is_truth(expr) && ty.width == 1)).then_some(ty)
    }

    pub(super) fn value(&self, expr: &Expr) -> String {
        self.cast_back(expr).map_or_else(|| self.bare(expr), |ty| format!("({ty})({})", self.bare(expr)))
    }

    /// A value that can be an operator's operand.
    pub(super) fn term(&self, expr: &Expr) -> String {
        if has_operator(expr) && self.cast_back(expr).is_none() {
            format!("({})", self.bare(expr))
        } else {
            self.value(expr)
        }
    }

    fn list(&self, values: &[Expr]) -> String {
        values.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    /// For where only its truth matters: it may be an `int`.
    pub(super) fn bare(&self, expr: &Expr) -> String {
        let condition = |expr: &Expr| if is_truth(expr) { format!("({})", self.bare(expr)) } else { self.term(expr) };
        match expr {
            Expr::Number(number) => literal(Type::Uint, (*number).into()),
            Expr::Literal(element, bits) => literal(*element, *bits),
            Expr::Query(asked) => query(*asked),
            Expr::Load(from @ Lvalue { part: Part::Run(width), .. }) => {
                format!("vload{width}(0, &{})", self.lvalue(from))
            }
            Expr::Load(from) => self.lvalue(from),
            // The choices of `?:` must be in one address space.
            Expr::Address(Pointer { space: None, to }, of) => format!("({to} *)&{}", self.lvalue(of)),
            Expr::Address(_, of) => format!("&{}", self.lvalue(of)),
            Expr::Binary(op, operands) => {
                let [a, b] = &**operands;
                match spelling(*op) {
                    Spelling::Function(name) => format!("{name}({})", self.list(&operands[..])),
                    Spelling::Truth(symbol @ ("&&" | "||")) => format!("{} {symbol} {}", condition(a), condition(b)),
                    Spelling::Arithmetic(symbol) | Spelling::Truth(symbol) => {
                        format!("{} {symbol} {}", self.term(a), self.term(b))
                    }
                }
            }
            Expr::Select(operands) => {
                format!("{} ? {} : {}", condition(&operands[0]), self.term(&operands[1]), self.term(&operands[2]))
            }
            Expr::Apply(builtin, operands) => match builtin {
                Builtin::Negate => format!("-{}", self.term(&operands[0])),
                Builtin::Complement => format!("~{}", self.term(&operands[0])),
                Builtin::AbsDiff => format!("abs_diff({})", self.list(operands)),
                Builtin::MadSat => format!("mad_sat({})", self.list(operands)),
                _ => format!("{}({})", format!("{builtin:?}").to_lowercase(), self.list(operands)),
            },
            Expr::Convert(Conversion::Plain, to, operand) if to.width == 1 => format!("({to}){}", self.term(operand)),
            Expr::Convert(how, to, operand) => format!("{}({})", conversion_function(*how, *to), self.value(operand)),
            Expr::Compose(ty, parts) => format!("({ty})({})", self.list(parts)),
            Expr::Swizzle(whole, chosen) => {
                let chosen = components(chosen, self.plan.number_type(whole).width);
                match **whole {
                    Expr::Compose(..) => format!("({}).{chosen}", self.value(whole)),
                    _ => format!("{}.{chosen}", self.term(whole)),
                }
            }
        }
    }

    pub(super) fn operand(&self, operand: &Operand) -> String {
        match *operand {
            Operand::Value(ref value) => self.value(value),
            Operand::Whole(ref from) => self.lvalue(from),
            Operand::Literal(index) => {
                let (ty, leaves) = (Ty::Struct(index), self.plan.literal(index));
                format!("({}){}", self.type_name(ty), self.initialiser(ty, &mut leaves.into_iter()))
            }
        }
    }

    fn initialiser(&self, ty: Ty, leaves: &mut dyn Iterator<Item = u64>) -> String {
        let list = |parts: Vec<String>| format!("{{{}}}", parts.join(", "));
        if let Ty::Number(ty) = ty {
            let lanes: Vec<String> = leaves.take(ty.width).map(|bits| ty.element.real(bits).to_string()).collect();
            return if ty.width == 1 { lanes.concat() } else { format!("({ty})({})", lanes.join(", ")) };
        }
        let member = |member: &Member| match member.array {
            Some(length) => list((0..length).map(|_| self.initialiser(member.ty, leaves)).collect()),
            None => self.initialiser(member.ty, leaves),
        };
        list(self.plan.members(ty).iter().map(member).collect())
    }
}
