//! The extension functions of one device, which its platform gives by name.

use super::{Address, table};
use crate::cl::{Device, Handle, create, trace};
use crate::model::{ObjectKind, Result, Revision, Stop};
use once_cell::sync::OnceCell;
use std::collections::BTreeMap;
use std::ffi::c_void;

pub struct Extensions {
    platform: Handle,
    /// All that the device lists, with the revision where it gives one.
    listed: BTreeMap<String, Option<Revision>>,
    /// In the order of the table; each is looked up on its first use.
    addresses: Vec<OnceCell<Address>>,
}

impl Extensions {
    pub fn of(device: &Device) -> Self {
        Self {
            platform: Handle::of_session(ObjectKind::Platform, device.platform.raw()),
            listed: device.capabilities.iter().map(|name| (name.clone(), device.revision(name))).collect(),
            addresses: table::ALL.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// Skips the case if that cannot be told, since a guess could call a function with the wrong parameters.
    pub fn has_revision(&self, extension: &str, wanted: Revision) -> Result<bool> {
        let revision = self.listed_revision(extension)?;
        Ok(revision.ok_or_else(|| Stop::skip(format!("needs to know the revision of {extension}")))? >= wanted)
    }

    /// Of the function at this position in the table, which `extension` has from the revision `since` on.
    pub fn address(&self, position: usize, extension: &str, since: Option<Revision>) -> Result<Address> {
        let look_up = || {
            self.listed_revision(extension)?;
            if let Some(since) = since
                && !self.has_revision(extension, since)?
            {
                return Err(Stop::skip(format!("needs {extension} {since}")));
            }
            let name = &*table::ALL[position].name;
            // SAFETY: the name is passed with its NUL.
            let found =
                trace::paused(|| unsafe { create!(clGetExtensionFunctionAddressForPlatform(&self.platform, name)) })?;
            // SAFETY: the call returns the address of a function, or NULL, which is `None`.
            let address = unsafe { std::mem::transmute::<*mut c_void, Option<Address>>(found.raw()) };
            address.ok_or_else(|| Stop::fail(format!("the device lists {extension}, but its platform has no {name}")))
        };
        self.addresses[position].get_or_try_init(look_up).copied()
    }

    fn listed_revision(&self, extension: &str) -> Result<Option<Revision>> {
        self.listed.get(extension).copied().ok_or_else(|| Stop::skip(format!("needs {extension}")))
    }
}
