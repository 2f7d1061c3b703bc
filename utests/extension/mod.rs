//! Extensions that have no family of their own.
