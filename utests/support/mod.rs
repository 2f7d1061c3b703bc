//! What several families share.

pub mod address_space;
pub mod build;
pub mod collective;
pub mod events;
pub mod groups;
pub mod languages;
pub mod tables;
pub mod vectors;
