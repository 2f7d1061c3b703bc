//! What several families share.

pub mod api;
