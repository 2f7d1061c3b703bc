//! The work-item functions, in each way of calling them and each kind of range.

mod function;
mod shapes;
mod spellings;
