//! What a device claims, in a form that two runs can compare.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Each extension, feature and flag counts as 1, and each limit as its value. More is better.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capabilities(pub BTreeMap<String, u64>);

impl Capabilities {
    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|name| name.starts_with("cl_") || name.starts_with("cles_"))
    }

    /// Keeps only as much as `other` has too.
    pub fn narrow_to(&mut self, other: &Self) {
        self.0.retain(|name, amount| {
            *amount = other.0.get(name).map_or(0, |&theirs| theirs.min(*amount));
            *amount > 0
        });
    }

    /// Those of these that `now` lacks or has less of, with the amounts then and now.
    pub fn lost_in<'a>(&'a self, now: &Self) -> Vec<(&'a str, u64, u64)> {
        let amounts = self.0.iter().map(|(name, &then)| (name.as_str(), then, now.0.get(name).copied().unwrap_or(0)));
        amounts.filter(|&(_, then, now)| now < then).collect()
    }
}
