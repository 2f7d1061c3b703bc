//! The released driver that a run is most like, and the causes that are recorded for its failures.

use super::baseline::Baseline;
use crate::exit::Fatal;
use crate::model::{Header, KnownDriver};
use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

/// Why a case fails, as a baseline's comment has it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KnownCause {
    /// The released driver whose baseline that is. Absent for the run's own baseline.
    pub driver: Option<&'static str>,
    pub text: Rc<str>,
}

impl fmt::Display for KnownCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.driver.iter().try_for_each(|driver| write!(f, "as on {driver}: "))?;
        f.write_str(&self.text)
    }
}

pub struct Relative {
    pub driver: KnownDriver,
    /// The run's driver calls itself by this very version.
    pub is_same_release: bool,
    /// Read when the first failure comes.
    baseline: OnceCell<Option<Baseline>>,
}

impl Relative {
    /// The same release, or else the newest of the same platform. A bug that only an older one had has come back,
    /// and another vendor's is no explanation.
    pub fn of(header: &Header, drivers: &[KnownDriver]) -> Option<Self> {
        let named = || drivers.iter().filter_map(|&driver| Some((driver, Baseline::driver_in(driver.baseline)?)));
        let same_release = named().find(|(_, name)| *name == header.driver);
        let is_same_release = same_release.is_some();
        let platform = format!("{} ", header.platform());
        let (driver, _) = same_release.or_else(|| named().find(|(_, name)| name.starts_with(&platform)))?;
        Some(Self { driver, is_same_release, baseline: OnceCell::new() })
    }

    pub fn baseline(&self) -> Option<&Baseline> {
        self.baseline.get_or_init(|| Baseline::carried(&self.driver).ok()).as_ref()
    }
}

pub fn named<'a>(name: &str, drivers: &'a [KnownDriver]) -> Result<&'a KnownDriver, Fatal> {
    drivers.iter().find(|driver| driver.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let names = drivers.iter().map(|driver| driver.name).collect::<Vec<_>>().join(", ");
        let choices = if names.is_empty() { "none" } else { &names };
        Fatal::usage(format!("--accept-known: this suite has no baseline of {name}; it has {choices}"))
    })
}
