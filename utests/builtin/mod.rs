//! The built-in functions and operators of OpenCL C, as tables of operation, type and vector width.

mod common;
mod convert;
mod engine;
mod geometric;
mod integer;
mod load_store;
mod math;
mod operators;
mod relational;
mod shuffle;
mod subscript;
