//! What each work-item function returns, and the launch that checks it.

use crate::support::languages::Languages;
use cl_utest::{Kernel, Named, NdRange, Need, Outcome, Source, Test, Type, Version};

/// A work-item function.
#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    value: Value,
    pub since_2_0: bool,
}

#[derive(Clone, Copy)]
enum Value {
    /// The value on each axis for an item, and the value for any other dimension.
    PerAxis(fn(&NdRange, usize) -> [usize; 3], usize),
    Single(fn(&NdRange, usize) -> usize),
}

const fn function(name: &'static str, value: Value) -> Function {
    Function { name, value, since_2_0: false }
}

const fn newer(name: &'static str, value: Value) -> Function {
    Function { name, value, since_2_0: true }
}

pub const FUNCTIONS: [Function; 11] = [
    function("get_work_dim", Value::Single(|range, _| range.dimensions)),
    function("get_global_size", Value::PerAxis(|range, _| range.global, 1)),
    function("get_global_id", Value::PerAxis(NdRange::global_id, 0)),
    function("get_global_offset", Value::PerAxis(|range, _| range.offset, 0)),
    function("get_local_size", Value::PerAxis(NdRange::local_size, 1)),
    function("get_local_id", Value::PerAxis(NdRange::local_id, 0)),
    function("get_num_groups", Value::PerAxis(|range, _| range.num_groups(), 1)),
    function("get_group_id", Value::PerAxis(NdRange::group_id, 0)),
    newer("get_enqueued_local_size", Value::PerAxis(|range, _| range.local.expect("a local size"), 1)),
    newer("get_global_linear_id", Value::Single(|_, item| item)),
    newer("get_local_linear_id", Value::Single(NdRange::local_linear_id)),
];

impl Named for Function {
    fn name(&self) -> String {
        self.name.into()
    }
}

/// The template that asks for three dimensions, with `DIMENSION(n)` as the nth argument.
pub fn ask(dimension: &str) -> Source {
    ask_after("", dimension)
}

/// As [`ask`], with a statement before the calls.
pub fn ask_after(statement: &str, dimension: &str) -> Source {
    Source::template("work_item/functions", "ask").define("BEFORE", statement).define("DIMENSION(n)", dimension)
}

impl Function {
    pub fn takes_dimension(self) -> bool {
        matches!(self.value, Value::PerAxis(..))
    }

    /// The template, with this function as its `ASK`.
    pub fn asked_in(self, source: Source) -> Source {
        let argument = if self.takes_dimension() { "dimension" } else { "" };
        source.part("ASK(dimension)", format!("{}({argument})", self.name))
    }

    /// Checks a template for this function in `languages`, or in newer ones if the function needs them.
    pub fn each_kernel(
        self,
        t: &Test,
        source: Source,
        languages: Languages,
        check: impl FnMut(&Kernel) -> Outcome,
    ) -> Outcome {
        if self.name == "get_global_offset" {
            t.require(Need::Language(1, 1))?;
        }
        if self.since_2_0 {
            t.require(Need::Language(2, 0))?;
        }
        let languages = if self.since_2_0 { languages.since(Version(2, 0)) } else { languages };
        languages.each(t, self.asked_in(source), check)
    }

    /// Launches `kernel` with `dimensions` in its buffer. Each item's nth answer is for `dimension(item, n)`.
    pub fn check(
        self,
        t: &Test,
        kernel: &Kernel,
        range: NdRange,
        dimensions: [u32; 3],
        dimension: impl Fn(usize, usize) -> u32,
    ) -> Outcome {
        let size_t = if t.device().address_bits == 32 { Type::Uint } else { Type::Ulong };
        let out = t.output::<u8>(range.items() * 3 * size_t.size())?;
        kernel.launch(range, (&out, &t.input(&dimensions)?, range.items() as u32))?;
        let answers = out.read()?;
        let call = |i: usize| match self.value {
            Value::PerAxis(..) => format!("{}({})", self.name, dimension(i / 3, i % 3)),
            Value::Single(_) => format!("{}()", self.name),
        };
        t.check(&answers).per_item(3).note(call).each_as(size_t, |i| {
            let expected = match self.value {
                Value::PerAxis(on_axes, beyond) => {
                    on_axes(&range, i / 3).get(dimension(i / 3, i % 3) as usize).copied().unwrap_or(beyond)
                }
                Value::Single(value) => value(&range, i / 3),
            };
            expected as u64
        })
    }
}
