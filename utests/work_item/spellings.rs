//! The ways of giving a work-item function its dimension, which compilers lower differently.
//!
//! Spec: OpenCL C, Work-Item Functions

use super::function::{FUNCTIONS, Function, ask, ask_after};
use crate::support::build::Build;
use crate::support::groups::offset_if_supported;
use crate::support::languages::Languages;
use cl_utest::{Kernel, Named, NdRange, Need, Outcome, Result, Source, Test, make_utest};

const AXES: [u32; 3] = [0, 1, 2];
const JUST_BEYOND: [u32; 3] = [3, 4, 5];
/// Each is an axis once cut to fewer bits, or negative once signed.
const FAR_BEYOND: [u32; 3] = [0x100, 0x4000_0001, u32::MAX];

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Constant,
    Variable,
    /// In a 1D range, where a driver that clamps the dimension is right by luck and other faults stand alone.
    VariableIn1d,
    /// Neighbouring work-items ask for different dimensions.
    PerItem,
    Loop,
    Call,
    AfterBarrier,
    /// A bare number, which is a constant even to a compiler that folds nothing.
    Literal,
}

#[derive(Clone, Copy)]
struct Way {
    name: &'static str,
    spelling: Spelling,
    dimensions: [u32; 3],
    build: Build,
}

const UNOPTIMISED: Way = Way::new("unoptimised", Spelling::Literal, AXES).built(Build::Unoptimised);

const WAYS: [Way; 15] = [
    Way::new("constant", Spelling::Constant, AXES),
    Way::new("variable", Spelling::Variable, AXES),
    Way::new("per_item", Spelling::PerItem, AXES),
    Way::new("in_loop", Spelling::Loop, AXES),
    Way::new("in_call", Spelling::Call, AXES),
    Way::new("after_barrier", Spelling::AfterBarrier, AXES),
    UNOPTIMISED,
    Way::new("unoptimised_in_call", Spelling::Call, AXES).built(Build::Unoptimised),
    Way::new("newest_language", Spelling::Constant, AXES).built(Build::Newest),
    Way::new("constant_out_of_range", Spelling::Constant, JUST_BEYOND),
    Way::new("variable_out_of_range", Spelling::Variable, JUST_BEYOND),
    Way::new("variable_out_of_range_1d", Spelling::VariableIn1d, JUST_BEYOND),
    Way::new("per_item_out_of_range", Spelling::PerItem, [1, 3, 0]),
    Way::new("constant_far_out_of_range", Spelling::Constant, FAR_BEYOND),
    Way::new("variable_far_out_of_range", Spelling::Variable, FAR_BEYOND),
];

impl Named for Way {
    fn name(&self) -> String {
        self.name.into()
    }
}

/// One variable call anywhere in a program can make a driver link the general function for all calls, and so
/// hide how it lowers constants.
const ONLY_CONSTANTS: &str = "constant dimensions";

/// No two axes have the same count or offset, so that a mix-up shows.
fn on_three_axes(t: &Test, kernel: &Kernel) -> Result<NdRange> {
    Ok(offset_if_supported(t, NdRange::of_groups([4, 6, 7], kernel.fit([5, 3, 2])?), [11, 13, 17]))
}

impl Way {
    const fn new(name: &'static str, spelling: Spelling, dimensions: [u32; 3]) -> Self {
        Self { name, spelling, dimensions, build: Build::Plain }
    }

    const fn built(self, build: Build) -> Self {
        Self { build, ..self }
    }

    fn source(self) -> Source {
        let [first, second, third] = self.dimensions;
        self.build.add_options(match self.spelling {
            Spelling::Constant => {
                ask(&format!("(n == 0 ? {first}u : n == 1 ? {second}u : {third}u)")).apart(ONLY_CONSTANTS)
            }
            Spelling::Variable | Spelling::VariableIn1d => ask("dimensions[n]"),
            Spelling::PerItem => ask("dimensions[(item + n) % 3]"),
            Spelling::Loop => Source::template("work_item/functions", "ask_in_loop"),
            Spelling::Call => Source::template("work_item/functions", "ask_in_call"),
            Spelling::AfterBarrier => ask_after("barrier(CLK_LOCAL_MEM_FENCE)", "n").apart(ONLY_CONSTANTS),
            Spelling::Literal => ask("n").apart(ONLY_CONSTANTS),
        })
    }

    /// The constant dimensions have a way for the newest version.
    fn languages(self) -> Languages {
        let is_constant = matches!(self.spelling, Spelling::Constant | Spelling::AfterBarrier);
        self.build.languages(if is_constant || self.build != Build::Plain {
            Languages::UNNAMED
        } else {
            Languages::V1_2
        })
    }

    fn suits(self, function: Function) -> bool {
        let is_about_dimension =
            self.dimensions != AXES || matches!(self.spelling, Spelling::Variable | Spelling::PerItem | Spelling::Loop);
        let applies = function.takes_dimension() || !is_about_dimension;
        match (self.spelling, self.build) {
            (Spelling::Call, Build::Unoptimised) => ["get_global_id", "get_local_size"].contains(&function.name),
            // The functions of OpenCL C 2.0 need a second kernel for each way, so they get only the main ones.
            (Spelling::PerItem | Spelling::Loop, _) | (_, Build::Unoptimised | Build::Newest) => {
                applies && !function.since_2_0
            }
            _ => applies,
        }
    }
}

/// Each function gives what the launch implies. For a dimension that the launch does not have, sizes and counts
/// are 1, and ids and offsets are 0.
///
/// Table: work_item/function.rs FUNCTIONS
/// Kernel: work_item/functions.cl ask ask_in_loop ask_in_call
fn called(t: &Test, (function, way): (Function, Way)) -> Outcome {
    let Way { spelling, dimensions, build, .. } = way;
    let mut source = way.source();
    // A compiler that indexes a table with a far constant can spoil the other calls in the program. Unoptimised,
    // what it links for one function can make up for, or break, another.
    if spelling == Spelling::Literal || spelling == Spelling::Constant && dimensions == FAR_BEYOND {
        source = source.apart(function.name);
    }
    if build == Build::Newest {
        t.require(Need::Language(2, 0))?;
    }
    function.each_kernel(t, source, way.languages(), |kernel| launch(t, kernel, function, way))
}
make_utest!(
    called,
    unnamed_params = WAYS
        .into_iter()
        .flat_map(|way| FUNCTIONS.into_iter().filter(move |&function| way.suits(function)).map(move |f| (f, way))),
);

fn launch(t: &Test, kernel: &Kernel, function: Function, way: Way) -> Outcome {
    let Way { spelling, dimensions, build, .. } = way;
    let [row] = kernel.fit([19])?;
    let mut ranges = vec![match spelling {
        Spelling::VariableIn1d => NdRange::of_groups([3], [row]),
        _ => on_three_axes(t, kernel)?,
    }];
    let is_main_way = build == Build::Plain && matches!(spelling, Spelling::Constant | Spelling::Variable);
    if dimensions == AXES && (t.thorough() || is_main_way) {
        // One local size serves all three, which spares some drivers two compilations.
        ranges.extend([
            NdRange::of_groups([3], [row]),
            NdRange::of_groups([2, 5], [row, 1]),
            NdRange::of_groups([2, 1, 1], [row, 1, 1]),
        ]);
    }
    let turn = |item| if spelling == Spelling::PerItem { item } else { 0 };
    ranges
        .into_iter()
        .try_for_each(|range| function.check(t, kernel, range, dimensions, |item, n| dimensions[(turn(item) + n) % 3]))
}

/// One unoptimised kernel calls the functions of an item's position in the grid of groups.
///
/// Kernel: work_item/functions.cl ask
fn several_unoptimised(t: &Test) -> Outcome {
    let is_asked = |function: &Function| ["get_local_id", "get_num_groups", "get_group_id"].contains(&function.name);
    let functions: Vec<Function> = FUNCTIONS.into_iter().filter(is_asked).collect();
    let source = UNOPTIMISED.source();
    let kernels = t.kernels(functions.iter().map(|function| function.asked_in(source.clone())))?;
    let mut pairs = functions.iter().zip(&kernels);
    pairs.try_for_each(|(function, kernel)| function.check(t, kernel, on_three_axes(t, kernel)?, AXES, |_, n| AXES[n]))
}
make_utest!(several_unoptimised);
