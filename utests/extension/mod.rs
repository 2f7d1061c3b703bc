//! Extensions that have no family of their own.

pub mod answers;
pub mod ballast;
pub mod command;
pub mod pointers;
