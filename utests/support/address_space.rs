//! OpenCL C's address spaces.

use cl_utest::{Named, Need, Outcome, Test};

#[derive(Clone, Copy, PartialEq)]
pub enum AddressSpace {
    Private,
    Global,
    Local,
    Generic,
    Constant,
}

impl AddressSpace {
    pub const WRITABLE: [Self; 4] = [Self::Private, Self::Global, Self::Local, Self::Generic];
    pub const GENERIC_FEATURE: Need = Need::Feature("__opencl_c_generic_address_space");

    /// A pointer without a qualifier is generic where the language has that space.
    pub fn qualifier(self) -> String {
        if self == Self::Generic { String::new() } else { self.name() }
    }

    pub fn require(self, t: &Test) -> Outcome {
        if self == Self::Generic { t.require(Self::GENERIC_FEATURE) } else { Ok(()) }
    }
}

impl Named for AddressSpace {
    fn name(&self) -> String {
        let name = match self {
            Self::Private => "private",
            Self::Global => "global",
            Self::Local => "local",
            Self::Generic => "generic",
            Self::Constant => "constant",
        };
        name.into()
    }
}
