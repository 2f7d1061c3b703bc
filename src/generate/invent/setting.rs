//! Chooses what surrounds the code: build options, features, the launch and the structs.

use super::palette::{self, Palette};
use super::random::Random;
use crate::Type;
use crate::generate::feature::{DeviceCaps, Feature};
use crate::generate::plan::{FloatRules, Launch, Member, Plan, Struct, Ty};
use crate::generate::recipe::{Edition, Recipe};
use std::collections::BTreeSet;

/// The percentage of kernels that get each feature. A kernel with few features uses them densely,
/// and is out of reach of the bugs in the others.
const CHANCES: [(Feature, usize); 17] = [
    (Feature::Branches, 85),
    (Feature::Loops, 60),
    (Feature::Switches, 35),
    (Feature::Returns, 55),
    (Feature::Calls, 30),
    (Feature::Barriers, 65),
    (Feature::SubGroups, 40),
    (Feature::DivergentSubGroups, 20),
    (Feature::Collectives, 35),
    (Feature::Structs, 35),
    (Feature::Packed, 60),
    (Feature::StructArguments, 20),
    (Feature::Atomics, 25),
    (Feature::Builtins, 25),
    (Feature::Dimensions, 35),
    (Feature::Offsets, 20),
    (Feature::NonUniform, 20),
];
/// As [`CHANCES`], for what the second edition adds. One with a feature beside it comes only with that earlier one.
const LATER_CHANCES: [(Feature, usize, Option<Feature>); 21] = [
    (Feature::Integers, 80, None),
    (Feature::Builtins, 25, Some(Feature::Integers)),
    (Feature::Floats, 50, Some(Feature::Integers)),
    (Feature::Halves, 35, Some(Feature::Floats)),
    (Feature::Doubles, 40, Some(Feature::Floats)),
    (Feature::Rounding, 60, Some(Feature::Floats)),
    (Feature::NonFinite, 50, Some(Feature::Floats)),
    (Feature::Denormals, 35, Some(Feature::Rounding)),
    (Feature::Vectors, 45, Some(Feature::Integers)),
    (Feature::Conversions, 35, Some(Feature::Integers)),
    (Feature::Arrays, 45, None),
    (Feature::ArrayLoops, 80, Some(Feature::Arrays)),
    (Feature::Pointers, 25, None),
    (Feature::GenericPointers, 50, Some(Feature::Pointers)),
    (Feature::Gotos, 20, None),
    (Feature::Ballots, 45, Some(Feature::SubGroups)),
    (Feature::Shuffles, 45, Some(Feature::SubGroups)),
    (Feature::RelativeShuffles, 30, Some(Feature::SubGroups)),
    (Feature::Votes, 30, Some(Feature::SubGroups)),
    (Feature::NonUniformArithmetic, 35, Some(Feature::SubGroups)),
    (Feature::DivergentLanes, 40, Some(Feature::SubGroups)),
];
/// The percentage of its first features that a kernel with other types gives up, to stay quick to compile.
const GIVEN_UP: usize = 40;
/// The language of each batch in turn, or the newest before it that the device has, and whether it is optimised.
const OPTIONS: [([u32; 2], bool); 12] = [
    ([1, 2], true),
    ([3, 0], true),
    ([u32::MAX, 0], true),
    ([1, 2], false),
    ([3, 0], true),
    ([2, 0], true),
    ([3, 0], true),
    ([1, 1], true),
    ([3, 0], true),
    ([1, 2], true),
    ([3, 0], true),
    ([3, 0], false),
];
const MOST_ITEMS_IN_GROUP: usize = 128;

/// A plan with no code yet, and the features and types that the code may have.
pub fn choose(recipe: &Recipe, caps: &DeviceCaps) -> (Plan, BTreeSet<Feature>, Palette) {
    let (wanted, optimised) = OPTIONS[(recipe.seed.wrapping_add(recipe.batch()) % OPTIONS.len() as u64) as usize];
    let optimised = optimised || recipe.without.contains(&Feature::Unoptimised);
    let language = caps.languages.iter().rfind(|&&language| language <= wanted).or(caps.languages.first()).copied();

    let random = Random::new("setting", recipe.seed, recipe.number);
    let mut features: BTreeSet<Feature> =
        CHANCES.into_iter().filter(|&(_, chance)| random.percent(chance)).map(|(feature, _)| feature).collect();
    // What a device says of its optional features holds for its newest major version of the language.
    let has_optional =
        language.map(|[major, _]| major) == caps.languages.last().map(|&[major, _]| major) && wanted >= [2, 0];
    let is_available = |feature: &Feature| {
        !recipe.without.contains(feature)
            && !caps.lacks.contains(feature)
            && (has_optional || !Feature::OPTIONAL.contains(feature))
    };
    features.retain(is_available);
    let launch_features = features.clone();
    let later = Random::new("later", recipe.seed, recipe.number);
    if recipe.edition == Edition::Second {
        for (feature, chance, needed) in LATER_CHANCES {
            if later.percent(chance) && is_available(&feature) && needed.is_none_or(|needed| features.contains(&needed))
            {
                if feature == Feature::Integers {
                    features.retain(|_| !later.percent(GIVEN_UP));
                }
                features.insert(feature);
            }
        }
    }
    let (palette, float_rules) = palette::choose(&later, &features, caps);
    let launch = launch(&random, &launch_features, caps);
    let mut structs = structs(&Random::new("structs", recipe.seed, recipe.number), &features, caps);
    vary_members(&later, &mut structs, &palette, float_rules);
    let plan = Plan { launch, language, optimised, float_rules, structs, variables: Vec::new(), functions: Vec::new() };
    (plan, features, palette)
}

/// Structs are compared as bytes, so none gets a member that could be a NaN.
fn vary_members(random: &Random, structs: &mut [Struct], palette: &Palette, rules: FloatRules) {
    for member in
        structs.iter_mut().flat_map(|declared| &mut declared.members).filter(|member| member.ty.is_unsigned_scalar())
    {
        let fitting =
            palette.favourites.iter().filter(|ty| ty.width <= 4 && !(ty.element.is_float() && rules.non_finite));
        if let Some(&ty) = random.any(fitting).filter(|_| random.percent(50)) {
            member.ty = Ty::Number(ty);
        }
    }
}

fn launch(random: &Random, features: &BTreeSet<Feature>, caps: &DeviceCaps) -> Launch {
    let dimensions = if features.contains(&Feature::Dimensions) { random.one_of(&[2, 2, 3]) } else { 1 };
    let sizes: &[usize] = match dimensions {
        1 if random.percent(6) => &[33, 48, 64, 65, 100],
        1 => &[1, 2, 3, 4, 4, 5, 6, 7, 8, 8, 9, 12, 16, 17, 24, 32],
        2 => &[1, 2, 2, 3, 4, 4, 5, 8],
        _ => &[1, 2, 2, 3, 4],
    };
    let mut launch = Launch { global: Vec::new(), local: Vec::new(), offset: Vec::new() };
    for axis in 0..dimensions {
        let room = caps.max_group_size.min(MOST_ITEMS_IN_GROUP) / launch.group_size();
        let local = random.one_of(sizes).min(caps.max_axes[axis]).min(room).max(1);
        let groups = random.one_of(if dimensions == 1 { &[1, 2, 2, 3] } else { &[1, 1, 1, 2] });
        let (short, offset) = (random.below(local), random.below(20));
        launch.global.push(groups * local + if features.contains(&Feature::NonUniform) { short } else { 0 });
        launch.local.push(local);
        launch.offset.push(if features.contains(&Feature::Offsets) { offset } else { 0 });
    }
    launch
}

fn structs(random: &Random, features: &BTreeSet<Feature>, caps: &DeviceCaps) -> Vec<Struct> {
    let count = if features.contains(&Feature::Structs) { random.one_of(&[1, 1, 2, 2, 3]) } else { 0 };
    use Type::{Uchar, Uint, Ulong, Ushort};
    let types: &[Type] =
        if caps.has_long { &[Uchar, Uchar, Ushort, Uint, Uint, Ulong] } else { &[Uchar, Ushort, Uint] };
    let mut ids = 0..;
    let mut member = |earlier: usize| {
        let nested = earlier > 0 && random.percent(35);
        let ty = if nested { Ty::Struct(random.below(earlier)) } else { Ty::Number(random.one_of(types).into()) };
        let array = random.percent(if nested { 12 } else { 25 }).then(|| if nested { 2 } else { 2 + random.below(3) });
        Member { id: ids.next().unwrap_or_default(), ty, array }
    };
    let declared = |index| Struct {
        packed: random.percent(65) && features.contains(&Feature::Packed),
        rounded: random.percent(70) && features.contains(&Feature::StructArguments),
        members: (0..random.number(2, 4)).map(|_| member(index)).collect(),
    };
    (0..count).map(declared).collect()
}
