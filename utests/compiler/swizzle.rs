//! Vector components, read and assigned.
//!
//! Table: ASSIGNMENTS
//! Kernel: compiler/swizzle.cl assign
//! Spec: OpenCL C, Vector Components

use crate::support::vectors::THREE_COMPONENTS;
use cl_utest::{Named, NdRange, Need, Outcome, Source, Test, Type, make_utest};

const ITEMS: usize = 8;
const SLOT: usize = 16;

/// `target.TO = source.FROM`, as a width and selectors for each side. A source of width 0 is the target itself.
#[derive(Clone, Copy)]
struct Assignment((usize, &'static str), (usize, &'static str));

const ASSIGNMENTS: [Assignment; 16] = [
    Assignment((2, "y"), (16, "sB")),
    Assignment((3, "zx"), (2, "yy")),
    Assignment((3, "lo"), (3, "even")),
    Assignment((3, "yzx"), (0, "xyz")),
    Assignment((4, "wzyx"), (0, "xyzw")),
    Assignment((4, "xwy"), (8, "s707")),
    Assignment((4, "odd"), (3, "s20")),
    Assignment((4, "hi.x"), (3, "hi.x")),
    Assignment((8, "even"), (0, "hi")),
    Assignment((8, "s61"), (4, "hi")),
    Assignment((8, "s76543210"), (2, "s01100010")),
    Assignment((16, "hi"), (16, "odd")),
    Assignment((16, "lo.odd"), (16, "even.hi")),
    Assignment((16, "sfA3"), (4, "zzw")),
    Assignment((16, "odd.even.lo"), (8, "lo.wzyx.even")),
    Assignment((16, "s0123456789abcdef"), (0, "sFEDCBA9801234567")),
];

impl Named for Assignment {
    fn name(&self) -> String {
        let Self((width, to), (source_width, from)) = self;
        let source = if *source_width == 0 { "self".into() } else { format!("v{source_width}") };
        format!("v{width}.{to}-from-{source}.{from}")
    }
}

/// The lanes that a chain of selectors picks. A 3-vector halves as a 4-vector does.
fn lanes(width: usize, selectors: &str) -> Vec<usize> {
    selectors.split('.').fold((0..width.next_power_of_two()).collect(), |lanes: Vec<usize>, selector| {
        let half = lanes.len() / 2;
        let named = |names: &str, letters: &str| -> Vec<usize> {
            letters.chars().filter_map(|letter| names.find(letter.to_ascii_lowercase())).collect()
        };
        let picks = match selector {
            "lo" => (0..half).collect(),
            "hi" => (half..2 * half).collect(),
            "even" => (0..half).map(|n| 2 * n).collect(),
            "odd" => (0..half).map(|n| 2 * n + 1).collect(),
            _ => {
                selector.strip_prefix('s').map_or_else(|| named("xyzw", selector), |hex| named("0123456789abcdef", hex))
            }
        };
        picks.into_iter().map(|pick| lanes[pick]).collect()
    })
}

/// Selectors pick the components that they name, in their order. An assignment reads all of its source first, and
/// leaves the other components of its target alone.
fn swizzle(t: &Test, (space, element, assignment): (&'static str, Type, Assignment)) -> Outcome {
    t.require(Need::Type(element))?;
    let Assignment((width, to), (source_width, from)) = assignment;
    let is_own_source = source_width == 0;
    let source_width = if is_own_source { width } else { source_width };
    let (to_lanes, from_lanes) = (lanes(width, to), lanes(source_width, from));
    if [width, source_width, to_lanes.len()].contains(&3) {
        t.require(THREE_COMPONENTS)?;
    }
    let source = Source::template("compiler/swizzle", "assign")
        .define("T", element)
        .define("IN_MEMORY", u8::from(space == "global"))
        .part("TARGET", format!("{element}{width}"))
        .part("SOURCE", format!("{element}{source_width}"))
        .part("ASSIGN(v)", format!("v.{to} = {}.{from}", if is_own_source { "v" } else { "source" }));
    let kernel = t.kernel(source)?;
    let values = || -> Vec<u64> {
        let value = |bits: u64| if element.is_float() { element.bits_of(bits as i64 as f64) } else { bits };
        t.random(ITEMS * SLOT).into_iter().map(value).collect()
    };
    let (before, others) = (values(), values());
    let targets = t.buffer(&element.encode(before.iter().copied()))?;
    let sources = t.input(&element.encode(others.iter().copied()))?;
    kernel.launch(NdRange::new([ITEMS], kernel.fit([ITEMS])?), (&targets, &sources))?;

    let read = if is_own_source { &before } else { &others };
    t.check(&targets.read()?).per_item(SLOT).note(|index| format!("component {}", index % SLOT)).each_as(
        element,
        |index| {
            let lane = index % SLOT;
            let value = to_lanes
                .iter()
                .position(|&to| to == lane)
                .map_or(before[index], |n| read[index - lane + from_lanes[n]]);
            ((width, lane) != (3, 3)).then_some(value)
        },
    )
}
make_utest!(
    swizzle,
    params = [("private", Type::Char), ("private", Type::Float), ("private", Type::Ulong), ("global", Type::Ushort)]
        .into_iter()
        .flat_map(|(space, element)| ASSIGNMENTS.map(|assignment| (space, element, assignment))),
);
