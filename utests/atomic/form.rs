//! The ways of writing a kernel around an atomic call.

use super::call::{Call, is_local, pointer_in};
use crate::support::build::Build;
use crate::support::languages::Languages;
use cl_utest::{Named, Source};

/// Compilers have a path of their own for each.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    ResultUnused,
    /// The compiler can see that a group's items use one address, and may combine their calls.
    OneAddress,
    OneAddressAndOperand,
    OneAddressInBranch,
    ExpectedInGlobal,
    ExpectedInLocal,
    /// With the floats that compare differently by value than by bits.
    ZerosAndNan,
    /// The plain form with other options.
    Built(Build),
}

impl Named for Form {
    fn name(&self) -> String {
        let name = match self {
            Self::Plain => "plain",
            Self::ResultUnused => "result_unused",
            Self::OneAddress => "one_address",
            Self::OneAddressAndOperand => "one_address_and_operand",
            Self::OneAddressInBranch => "one_address_in_branch",
            Self::ExpectedInGlobal => "expected_in_global",
            Self::ExpectedInLocal => "expected_in_local",
            Self::ZerosAndNan => "zeros_and_nan",
            Self::Built(build) => return build.name(),
        };
        name.into()
    }
}

impl Form {
    pub fn has_one_address(self) -> bool {
        matches!(self, Self::OneAddress | Self::OneAddressAndOperand | Self::OneAddressInBranch)
    }

    pub fn languages(self, call: Call) -> Languages {
        if let Self::Built(build) = self { build.languages(Languages::UNNAMED) } else { call.languages() }
    }

    pub fn source(self, call: Call, atomic_type: Option<&str>) -> Source {
        let old = match self {
            Self::ExpectedInGlobal => "returned[item]",
            Self::ExpectedInLocal => "scratch[get_local_size(0) + lane]",
            _ => "old",
        };
        let source = call
            .source("apply", atomic_type)
            .define("BITS", if call.element.size() == 8 { "as_ulong" } else { "as_uint" })
            .define("SPACE", call.space.qualifier())
            .define("IS_LOCAL", is_local(call.space))
            .define("CELLS", pointer_in(call.space, "ATOMIC", "in_global", "in_local"))
            .part("TAKES_PART", if self == Self::OneAddressInBranch { "cell_of[item] == 0" } else { "1" })
            .part("CELL", if self.has_one_address() { "0" } else { "cell_of[item]" })
            .part("OPERAND", if self == Self::OneAddressAndOperand { "operands[first]" } else { "operands[item]" })
            .part("OLD", old)
            .part("CALL", call.statement((self != Self::ResultUnused).then_some(old)));
        match self {
            Self::Built(build) => build.add_options(source),
            _ => source,
        }
    }
}
