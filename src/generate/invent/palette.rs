//! Chooses the types that one kernel computes in.

use super::random::Random;
use crate::generate::feature::{DeviceCaps, Feature};
use crate::generate::plan::FloatRules;
use crate::{Type, Vector};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Palette {
    /// All that may occur.
    pub elements: Vec<Type>,
    /// The few types of its variables, so that values meet without a conversion each time.
    pub favourites: Vec<Vector>,
}

pub const WIDTHS: [usize; 9] = [2, 2, 3, 3, 4, 4, 4, 8, 16];

pub fn choose(random: &Random, features: &BTreeSet<Feature>, caps: &DeviceCaps) -> (Palette, FloatRules) {
    let has = |feature| features.contains(&feature);
    if !has(Feature::Integers) {
        return Default::default();
    }
    let [_, single, _] = caps.float_rules;
    let rules = FloatRules {
        rounding: has(Feature::Rounding) && single.rounding,
        non_finite: has(Feature::NonFinite) && single.non_finite,
        denormals: has(Feature::Denormals) && single.denormals,
    };
    let offered = Type::FLOATS.into_iter().zip(caps.float_rules).filter(|&(_, offered)| offered.covers(rules));
    let floats: Vec<Type> =
        offered.map(|(element, _)| element).filter(|&element| has(Feature::of_type(element))).collect();
    let integers: Vec<Type> =
        Type::INTEGERS.into_iter().filter(|element| caps.has_long || element.size() < 8).collect();
    let width = if has(Feature::Vectors) { random.one_of(&WIDTHS) } else { 1 };
    let favourite = |position| {
        let is_float = !floats.is_empty() && (position == 0 || random.percent(45));
        let element = random.one_of(if is_float { &floats } else { &integers });
        Vector::new(element, if position == 0 || random.percent(60) { width } else { 1 })
    };
    let favourites = (0..random.number(1, 3)).map(favourite).collect();
    (Palette { elements: [integers, floats].concat(), favourites }, rules)
}
