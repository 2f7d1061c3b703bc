//! A unit-test harness for OpenCL drivers.

mod exit;
mod report;
mod text;
