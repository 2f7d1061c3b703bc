//! The few kernels that all sequences launch.

use serde::{Deserialize, Serialize};

pub const BUFFER_SOURCE: &str = include_str!("buffers.cl");
pub const IMAGE_SOURCE: &str = include_str!("image.cl");
/// The size of each local argument, as in buffers.cl.
pub const LOCAL_BYTES: usize = 300;
/// What `sequence_count` starts from, as in buffers.cl.
pub const FIRST_COUNT: u8 = 41;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Function {
    Add,
    Stage,
    Count,
    Sample,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Output,
    Amount,
    Input,
    Constant,
    Local,
    Image,
    Sampler,
}

/// How buffers.cl is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Is added to each result, so that one build's kernel cannot stand in for another's.
    pub salt: u8,
    /// Adds a program-scope variable, and `sequence_count`.
    pub has_variable: bool,
}

impl Function {
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "sequence_add",
            Self::Stage => "sequence_stage",
            Self::Count => "sequence_count",
            Self::Sample => "sequence_sample",
        }
    }

    pub fn parameters(self) -> &'static [Parameter] {
        use Parameter::*;
        match self {
            Self::Add => &[Output, Amount, Input],
            Self::Stage => &[Output, Amount, Constant, Local, Local],
            Self::Count => &[Output, Amount],
            Self::Sample => &[Output, Amount, Image, Sampler],
        }
    }

    /// What a work-item stores, less the byte that it reads and the salt.
    pub fn addend(self, item: usize, amount: u32) -> u8 {
        match self {
            Self::Add => (amount as usize + item) as u8,
            Self::Stage => (amount as usize + 4 * (LOCAL_BYTES - 1 - item % LOCAL_BYTES)) as u8,
            Self::Count | Self::Sample => amount as u8,
        }
    }
}
