//! The other ways in which a case's programs, buffers and commands can reach the device.

use super::Version;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// The family of the cases that take a route.
pub const VIA: &str = "via";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Route {
    /// The source goes through Clang and the SPIR-V translator, and then clCreateProgramWithIL
    Spirv,
    /// The program is built in another context, saved, and loaded again
    Binary,
    /// The program is compiled and linked in separate steps
    Link,
    /// Commands are recorded in a command buffer and replayed
    CommandBuffer,
    /// Buffers are shared virtual memory
    Svm,
    /// Buffers are Intel's unified shared memory
    Usm,
    /// The case runs on a part of the device
    SubDevice,
    /// Commands go to an out-of-order queue, with only the events that they need
    OutOfOrder,
}

impl Route {
    /// `via::ROUTE::NAME`.
    pub fn qualify(self, name: &str) -> String {
        format!("{VIA}::{self}::{name}")
    }

    /// The reverse of [`qualify`](Self::qualify). Any other name has no route, and stays as it is.
    pub fn split(name: &str) -> (Option<Self>, &str) {
        let split = || {
            let (route, rest) = name.strip_prefix(VIA)?.strip_prefix("::")?.split_once("::")?;
            Some((Some(clap::ValueEnum::from_str(route, false).ok()?), rest))
        };
        split().unwrap_or((None, name))
    }

    /// The name of the same case on the ordinary route.
    pub fn ordinary(name: &str) -> &str {
        Self::split(name).1
    }

    pub fn changes_builds(self) -> bool {
        matches!(self, Self::Spirv | Self::Binary | Self::Link)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(clap::ValueEnum::to_possible_value(self).expect("no route is hidden").get_name())
    }
}

/// Which modules the `spirv` route makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpirvOptions {
    /// Absent for the newest that the device has.
    pub version: Option<Version>,
    pub optimised: bool,
}

/// The commands with which it makes them, as words.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SpirvTools {
    pub clang: Vec<String>,
    pub translator: Vec<String>,
    pub validator: Vec<String>,
    /// For all three together. It is less than a case's, so that a tool's hang is not taken for the driver's.
    pub time_limit: Duration,
}

#[cfg(test)]
mod tests {
    use super::Route;

    #[test]
    fn only_a_known_route_is_split_off() {
        assert_eq!(Route::split(&Route::OutOfOrder.qualify("a::b")), (Some(Route::OutOfOrder), "a::b"));
        for name in ["via::svm", "via::nothing::a", "viaduct::svm::a", "a::via::svm::b"] {
            assert_eq!(Route::split(name), (None, name));
        }
    }
}
