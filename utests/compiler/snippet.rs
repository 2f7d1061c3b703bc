//! Runs a snippet: a small kernel that makes one word from two, and has a reference in Rust.

use crate::support::build::Build;
use crate::support::groups::most_items_with_buffer;
use cl_utest::sys::CL_DEVICE_LOCAL_MEM_SIZE;
use cl_utest::{Local, Named, NdRange, Need, Outcome, Result, Source, Test, Type};

/// Not a multiple of the wider SIMD units, so that one of them is partly filled. pointers.cl has the same number.
const GROUP: usize = 24;
/// The words of global and of local memory that each work-item has to itself, as in the kernels' `WORK` and `SHARED`.
const OWN_WORDS: usize = 8;
/// The bytes that a kernel's own local variables may take.
const LOCAL_VARIABLES: u64 = 768;

#[derive(Clone, Copy)]
pub struct Snippet {
    pub kernel: &'static str,
    pub reference: fn(u32, u32) -> u32,
    pub need: Option<Need>,
}

impl Snippet {
    pub const fn new(kernel: &'static str, reference: fn(u32, u32) -> u32) -> Self {
        Self { kernel, reference, need: None }
    }

    /// For 3-vectors, `vec_step` and the like.
    pub const fn since_1_1(self) -> Self {
        Self { need: Some(Need::Language(1, 1)), ..self }
    }

    pub const fn with_long(self) -> Self {
        Self { need: Some(Need::Type(Type::Long)), ..self }
    }
}

impl Named for Snippet {
    fn name(&self) -> String {
        self.kernel.into()
    }
}

/// How a snippet gets its inputs, and how it is built.
#[derive(Clone, Copy)]
pub struct Variant {
    /// The compiler can see that `A` is the same for a whole group. `B` always differs between work-items.
    is_uniform: bool,
    build: Build,
}

impl Variant {
    pub const DIVERGENT: Self = Self { is_uniform: false, build: Build::Plain };
    const UNIFORM: Self = Self { is_uniform: true, build: Build::Plain };
    const UNOPTIMISED: Self = Self { is_uniform: false, build: Build::Unoptimised };
}

impl Named for Variant {
    fn name(&self) -> String {
        match self.build {
            Build::Plain if self.is_uniform => "uniform".into(),
            Build::Plain => "divergent".into(),
            build => build.name(),
        }
    }
}

pub type Case = (Snippet, Variant);

pub const EVERY_VARIANT: &[Variant] = &[Variant::DIVERGENT, Variant::UNIFORM, Variant::UNOPTIMISED];
pub const BOTH_LEVELS: &[Variant] = &[Variant::DIVERGENT, Variant::UNOPTIMISED];

pub fn cases(variants: &[Variant], snippets: &[Snippet]) -> Vec<Case> {
    variants.iter().flat_map(|&variant| snippets.iter().map(move |&snippet| (snippet, variant))).collect()
}

/// The kernels' `MIX`, which keeps both values and their order in the result.
pub fn mix(x: u32, y: u32) -> u32 {
    x.wrapping_mul(31).wrapping_add(y)
}

/// [`mix`] from left to right.
pub fn mix_all(values: &[u32]) -> u32 {
    values.iter().copied().fold(0, mix)
}

/// An element of the kernels' `table`, which has 64.
pub fn table(index: u32) -> u32 {
    (index + 1).wrapping_mul(0x9e37_79b1)
}

pub fn run(t: &Test, file: &str, case: Case) -> Outcome {
    run_source(t, Source::template(file, case.0.kernel), case)
}

pub fn run_source(t: &Test, source: Source, (snippet, variant): Case) -> Outcome {
    snippet.need.map_or(Ok(()), |need| t.require(need))?;
    let source = source.define("A_INDEX", if variant.is_uniform { "get_group_id(0)" } else { "get_global_id(0)" });
    let kernel = t.kernel(variant.build.apply(t, source)?)?;
    let room = t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)?.saturating_sub(LOCAL_VARIABLES);
    let [group] = kernel.fit([(room / (4 * OWN_WORDS) as u64).clamp(1, GROUP as u64) as usize])?;
    let pairs = pairs(t, group)?;
    let out = t.output::<u32>(pairs.len())?;
    let work = t.output::<u32>(pairs.len() * OWN_WORDS)?;
    let input = t.input(&pairs)?;
    let table = t.input(&(0..64).map(table).collect::<Vec<_>>())?;
    let shared = Local::of::<u32>(group * OWN_WORDS);
    kernel.launch(NdRange::new([pairs.len()], [group]), (&out, &input, &work, &table, shared))?;
    let inputs = |item: usize| (pairs[if variant.is_uniform { item / group } else { item }][0], pairs[item][1]);
    t.check(&out.read()?)
        .note(|item| format!("A = {:#x}, B = {:#x}", inputs(item).0, inputs(item).1))
        .each(|item| (snippet.reference)(inputs(item).0, inputs(item).1))
}

/// Every pair of boundary and small values, and then random pairs, to fill whole groups.
fn pairs(t: &Test, group: usize) -> Result<Vec<[u32; 2]>> {
    let values: Vec<u32> = Type::Uint.boundaries().into_iter().map(|bits| bits as u32).chain(3..16).collect();
    let mut pairs: Vec<[u32; 2]> = values.iter().flat_map(|&b| values.iter().map(move |&a| [a, b])).collect();
    let most = most_items_with_buffer(t, 4 * OWN_WORDS)?.saturating_sub(group);
    let total = if t.thorough() { most.clamp(1024, 1 << 16) } else { 1024 }.next_multiple_of(group);
    pairs.extend(t.random::<[u32; 2]>(total - pairs.len()));
    Ok(pairs)
}
