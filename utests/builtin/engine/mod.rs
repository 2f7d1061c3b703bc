//! What the tables share: an [`Operation`] is an expression with its types, inputs and host reference.

mod call;
mod format;
mod inputs;
mod operation;
mod run;
mod shape;
pub mod values;

pub use call::{Call, Wanted, integer, truth};
pub use format::{Format, Formats, Rounding};
pub use inputs::{Row, Slot};
pub use operation::Operation;
pub use run::range_for;
pub use shape::{Lanes, Widths, limits, signed, unsigned};
