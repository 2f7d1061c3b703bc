//! What each atomic operation does to a value.

use cl_utest::Type;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Add,
    Sub,
    Inc,
    Dec,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    CompareExchange,
    CompareExchangeWeak,
    Load,
    Store,
    Init,
}

use Operation::*;

pub const LEGACY: [Operation; 11] = [Add, Sub, Inc, Dec, And, Or, Xor, Min, Max, Exchange, CompareExchange];
pub const FETCHES: [Operation; 7] = [Add, Sub, And, Or, Xor, Min, Max];
/// The C11-style operations that every atomic type has.
pub const MOVES: [Operation; 6] = [Exchange, CompareExchange, CompareExchangeWeak, Load, Store, Init];

impl Operation {
    /// The end of the name of the legacy function, and of the C11-style one.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Add => ("add", "fetch_add"),
            Sub => ("sub", "fetch_sub"),
            Inc => ("inc", ""),
            Dec => ("dec", ""),
            And => ("and", "fetch_and"),
            Or => ("or", "fetch_or"),
            Xor => ("xor", "fetch_xor"),
            Min => ("min", "fetch_min"),
            Max => ("max", "fetch_max"),
            Exchange => ("xchg", "exchange"),
            CompareExchange => ("cmpxchg", "compare_exchange_strong"),
            CompareExchangeWeak => ("", "compare_exchange_weak"),
            Load => ("", "load"),
            Store => ("", "store"),
            Init => ("", "init"),
        }
    }

    pub fn compares(self) -> bool {
        matches!(self, CompareExchange | CompareExchangeWeak)
    }

    pub fn returns_old(self) -> bool {
        !matches!(self, Store | Init)
    }

    /// Whether several calls leave the same value in whatever order they come.
    pub fn commutes(self) -> bool {
        self == Load || !MOVES.contains(&self)
    }

    /// The bits that one call leaves where `old` was.
    pub fn next(self, element: Type, old: u64, operand: u64, comparand: u64) -> u64 {
        let is_less = |a, b| match element.is_float() {
            true => element.real(a) < element.real(b),
            false => element.integer(a) < element.integer(b),
        };
        let bits = match self {
            Add if element.is_float() => element.bits_of(element.real(old) + element.real(operand)),
            Sub if element.is_float() => element.bits_of(element.real(old) - element.real(operand)),
            Add => old.wrapping_add(operand),
            Sub => old.wrapping_sub(operand),
            Inc => old.wrapping_add(1),
            Dec => old.wrapping_sub(1),
            And => old & operand,
            Or => old | operand,
            Xor => old ^ operand,
            Min if is_less(operand, old) => operand,
            Max if is_less(old, operand) => operand,
            CompareExchange | CompareExchangeWeak if old == comparand => operand,
            Exchange | Store | Init => operand,
            Min | Max | CompareExchange | CompareExchangeWeak | Load => old,
        };
        bits & element.mask()
    }
}
