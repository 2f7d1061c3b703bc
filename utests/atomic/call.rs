//! One atomic function as a kernel spells it, and what a device needs for it.

use super::operation::Operation::{self, *};
use crate::support::address_space::AddressSpace;
use crate::support::languages::Languages;
use cl_utest::{Named, Need, Outcome, Source, Stop, Test, Type, Version};

/// An expression that picks the one of two pointers to `pointee` that is in `space`.
pub fn pointer_in(space: AddressSpace, pointee: &str, global: &str, local: &str) -> String {
    match space {
        AddressSpace::Local => local.into(),
        AddressSpace::Generic => {
            format!("({} ? (volatile {pointee} *){local} : (volatile {pointee} *){global})", is_local(space))
        }
        _ => global.into(),
    }
}

/// A condition in OpenCL C. A generic pointer leads to local memory in every other group.
pub fn is_local(space: AddressSpace) -> &'static str {
    match space {
        AddressSpace::Local => "1",
        AddressSpace::Generic => "get_group_id(0) % 2",
        _ => "0",
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

impl Named for Order {
    fn name(&self) -> String {
        ["relaxed", "acquire", "release", "acq_rel", "seq_cst"][*self as usize].into()
    }
}

impl Order {
    pub const ALL: [Self; 5] = [Self::Relaxed, Self::Acquire, Self::Release, Self::AcqRel, Self::SeqCst];

    pub fn constant(self) -> String {
        format!("memory_order_{}", self.name())
    }

    pub fn require(self, t: &Test) -> Outcome {
        t.require(match self {
            Self::Relaxed => Need::Language(2, 0),
            Self::SeqCst => Need::Feature("__opencl_c_atomic_order_seq_cst"),
            _ => Need::Feature("__opencl_c_atomic_order_acq_rel"),
        })
    }

    pub fn suits(self, operation: Operation) -> bool {
        !matches!((operation, self), (Load, Self::Release | Self::AcqRel) | (Store, Self::Acquire | Self::AcqRel))
    }

    /// The strongest order that a failed comparison may have along with this one.
    fn on_failure(self) -> Self {
        match self {
            Self::Release => Self::Relaxed,
            Self::AcqRel => Self::Acquire,
            same => same,
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scope {
    SubGroup,
    WorkGroup,
    Device,
    AllSvmDevices,
    AllDevices,
}

impl Named for Scope {
    fn name(&self) -> String {
        ["sub_group", "work_group", "device", "all_svm_devices", "all_devices"][*self as usize].into()
    }
}

impl Scope {
    pub fn constant(self) -> String {
        format!("memory_scope_{}", self.name())
    }

    pub fn require(self, t: &Test) -> Outcome {
        t.require(if self == Self::AllDevices { Need::Language(3, 0) } else { Need::Language(2, 0) })?;
        t.require(match self {
            Self::SubGroup => {
                Need::AnyOf(&[Need::Extension("cl_khr_subgroups"), Need::Extension("__opencl_c_subgroups")])
            }
            Self::WorkGroup => return Ok(()),
            Self::Device => Need::Feature("__opencl_c_atomic_scope_device"),
            Self::AllSvmDevices | Self::AllDevices => Need::Feature("__opencl_c_atomic_scope_all_devices"),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// OpenCL C 1.1's `atomic_add`.
    Core,
    /// The extensions' `atom_add`.
    Extension,
    /// `atomic_fetch_add`.
    Implicit,
    /// `atomic_fetch_add_explicit`, which may leave the scope out.
    Explicit(Order, Option<Scope>),
}

impl Dialect {
    /// What every device with C11-style atomics has.
    pub const WEAKEST: Self = Self::Explicit(Order::Relaxed, Some(Scope::WorkGroup));

    pub fn is_legacy(self) -> bool {
        matches!(self, Self::Core | Self::Extension)
    }

    /// OpenCL C 1.x makes its functions atomic for the whole device.
    pub fn scope(self) -> Scope {
        if let Self::Explicit(_, Some(scope)) = self { scope } else { Scope::Device }
    }

    pub fn require(self, t: &Test) -> Outcome {
        match self {
            Self::Core => t.require(Need::Language(1, 1)),
            Self::Extension => Ok(()),
            Self::Implicit => Self::Explicit(Order::SeqCst, None).require(t),
            Self::Explicit(order, _) => self.scope().require(t).and_then(|()| order.require(t)),
        }
    }

    pub fn suffix(self) -> &'static str {
        if matches!(self, Self::Explicit(..)) { "_explicit" } else { "" }
    }

    /// The order and scope arguments, each after a comma.
    pub fn arguments(self, compares: bool) -> String {
        let Self::Explicit(order, scope) = self else { return String::new() };
        let words =
            [Some(order.constant()), compares.then(|| order.on_failure().constant()), scope.map(Scope::constant)];
        words.into_iter().flatten().flat_map(|word| [", ".into(), word]).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Call {
    pub operation: Operation,
    pub dialect: Dialect,
    pub space: AddressSpace,
    pub element: Type,
}

impl Named for Call {
    fn name(&self) -> String {
        (self.function(), self.space, self.element).name()
    }
}

impl Call {
    pub fn function(self) -> String {
        let (legacy, c11) = self.operation.names();
        match self.dialect {
            Dialect::Core => format!("atomic_{legacy}"),
            Dialect::Extension => format!("atom_{legacy}"),
            _ if self.operation == Init => "atomic_init".into(),
            dialect => format!("atomic_{c11}{}", dialect.suffix()),
        }
    }

    /// Skips the case unless the device has this function.
    pub fn require(self, t: &Test) -> Outcome {
        self.dialect.require(t)?;
        self.space.require(t)?;
        t.require(Need::Type(self.element))?;
        let is_extended = matches!(self.operation, And | Or | Xor | Min | Max);
        let extensions: &[&str] = match (self.dialect, self.element.size(), self.space, is_extended) {
            (Dialect::Extension, 8, _, false) => &["cl_khr_int64_base_atomics"],
            (Dialect::Extension, 8, _, true) => &["cl_khr_int64_extended_atomics"],
            (Dialect::Extension, _, AddressSpace::Local, false) => &["cl_khr_local_int32_base_atomics"],
            (Dialect::Extension, _, AddressSpace::Local, true) => &["cl_khr_local_int32_extended_atomics"],
            (Dialect::Extension, _, _, false) => &["cl_khr_global_int32_base_atomics"],
            (Dialect::Extension, _, _, true) => &["cl_khr_global_int32_extended_atomics"],
            (_, 8, ..) => &["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"],
            _ => &[],
        };
        extensions.iter().try_for_each(|name| t.require(Need::Extension(name)))?;
        if self.is_float_arithmetic() { self.require_float_arithmetic(t) } else { Ok(()) }
    }

    pub fn is_float_arithmetic(self) -> bool {
        self.element.is_float() && matches!(self.operation, Add | Sub | Min | Max)
    }

    fn require_float_arithmetic(self, t: &Test) -> Outcome {
        const SINGLE_FP_ATOMIC_CAPABILITIES: u32 = 0x4231;
        const DOUBLE_FP_ATOMIC_CAPABILITIES: u32 = 0x4232;
        t.require(Need::Extension("cl_ext_float_atomics"))?;
        let query =
            if self.element == Type::Float { SINGLE_FP_ATOMIC_CAPABILITIES } else { DOUBLE_FP_ATOMIC_CAPABILITIES };
        let (in_global, kind) = if matches!(self.operation, Add | Sub) { (2, "add") } else { (4, "min and max") };
        let wanted = if self.space == AddressSpace::Local { in_global << 16 } else { in_global };
        match t.device().info::<u64>(query)? & wanted {
            0 => Err(Stop::skip(format!("needs atomic {kind} for {} in {} memory", self.element, self.space.name()))),
            _ => Ok(()),
        }
    }

    /// OpenCL C 2.0 has C11-style functions only for generic pointers, and 3.0 for each space.
    pub fn languages(self) -> Languages {
        let is_in_2_0 = matches!(self.dialect, Dialect::WEAKEST | Dialect::Implicit) && !self.is_float_arithmetic();
        match self.dialect {
            Dialect::Core => Languages::V1_2,
            Dialect::Extension => Languages::UNNAMED,
            _ if is_in_2_0 => Languages::in_turn((self.space == AddressSpace::Generic).into()).since(Version(2, 0)),
            _ => Languages::NEWEST,
        }
    }

    /// A template with `T` as the value's type and `ATOMIC` as the object's.
    pub fn source(self, kernel: &str, atomic_type: Option<&str>) -> Source {
        let source = super::template(kernel).define("T", self.element);
        match self.dialect.is_legacy() {
            true => source.define("ATOMIC", self.element),
            false => source.define("ATOMIC", format!("atomic_{}", atomic_type.unwrap_or(self.element.name()))),
        }
    }

    /// A statement on `p`, `operand` and `comparand` that leaves what the cell held in `old`, which starts as the
    /// comparand. A C11-style comparison leaves its result in `won`.
    pub fn statement(self, old: Option<&str>) -> String {
        let function = self.function();
        let rest = self.dialect.arguments(self.operation.compares());
        let assign = old.map_or(String::new(), |old| format!("{old} = "));
        let compare = format!("won = {function}(p, &{}, operand{rest})", old.unwrap_or("old"));
        match self.operation {
            Init => format!("{function}(p, operand)"),
            Store => format!("{function}(p, operand{rest})"),
            Inc | Dec | Load => format!("{assign}{function}(p{rest})"),
            CompareExchange if self.dialect.is_legacy() => format!("{assign}{function}(p, comparand, operand)"),
            CompareExchange => compare,
            CompareExchangeWeak => format!("UNTIL_DECIDED({compare})"),
            _ => format!("{assign}{function}(p, operand{rest})"),
        }
    }
}
