//! Runs and judges functions that a group of work-items calls together: a sub-group or a work-group.
//!
//! The kernel records each work-item's group and lane. A first launch learns that layout, the inputs
//! are then generated to suit it, and the results of a second launch are judged against it.

mod case;
mod fold;
mod inputs;
mod layout;
mod op;
mod required_size;
mod run;
mod shapes;
mod types;
mod values;

pub use case::{Case, Flow, Scope, cases};
pub use fold::{Operator, Span, truth};
pub use layout::Layout;
pub use op::{Lane, Op, Operand, Origin, Rule};
pub use required_size::{listed_sizes, sample_of, sized, usable_sizes, with_required_size};
pub use run::run;
pub use shapes::Shapes;
pub use types::Types;
pub use values::Values;
