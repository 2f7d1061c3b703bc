//! Math functions.
//!
//! The references work in `f64`. For half and float that is far more precise than the type. For double they
//! are within little more than half an ULP, which the bounds allow for.

mod bounded;
mod exact;
mod reference;
mod two_results;
