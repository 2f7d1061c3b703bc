//! Invents a valid plan from a recipe.
//!
//! A released name keeps its kernel, so a random choice that an edition adds is made only where one of its features is on.

mod arithmetic;
mod array_loops;
mod arrays;
mod bodies;
mod control;
mod conversions;
mod lanes;
mod numbers;
mod palette;
mod pointers;
mod random;
mod scope;
mod setting;
mod sharing;
mod values;

use super::evaluate::{evaluate, lanes_of_width};
use super::feature::{DeviceCaps, Feature};
use super::plan::*;
use super::recipe::Recipe;
use palette::Palette;
pub use random::Random;
use scope::{Level, Mode, Scope, Visible};
use std::collections::{BTreeMap, BTreeSet};

/// The attempts at code whose floating-point results are all certain, before a kernel does without them.
const FLOAT_ATTEMPTS: usize = 8;
/// The sub-group size with which that is tried.
const LIKELY_WIDTH: usize = 8;

struct Inventor {
    random: Random,
    features: BTreeSet<Feature>,
    palette: Palette,
    plan: Plan,
    /// For each finished function, the group that must call it together.
    callers: Vec<Level>,
    /// The statements that the current function may still get.
    budget: usize,
    labels: usize,
    /// The buffer in which a variable of another type than `uint` ends up.
    mirrors: BTreeMap<VariableId, VariableId>,
}

pub fn invent(recipe: &Recipe, caps: &DeviceCaps) -> Plan {
    let (setting, features, palette) = setting::choose(recipe, caps);
    let random = Random::new("code", recipe.seed, recipe.number);
    let mut inventor = Inventor {
        random,
        features,
        palette,
        plan: setting.clone(),
        callers: Vec::new(),
        budget: 0,
        labels: 0,
        mirrors: BTreeMap::new(),
    };
    // All else is valid by construction.
    for _ in 0..FLOAT_ATTEMPTS {
        let plan = inventor.code(setting.clone());
        if !inventor.has(Feature::Floats) || evaluate(&plan, &lanes_of_width(&plan, LIKELY_WIDTH)).is_ok() {
            return plan;
        }
    }
    let mut plainer = recipe.clone();
    plainer.without.insert(Feature::Floats);
    invent(&plainer, caps)
}

impl Inventor {
    fn code(&mut self, setting: Plan) -> Plan {
        (self.plan, self.callers, self.mirrors) = (setting, Vec::new(), BTreeMap::new());
        let inputs = self.inputs();
        if self.has(Feature::Calls) {
            for _ in 0..self.random.one_of(&[1, 1, 2]) {
                self.helper(inputs.clone());
            }
        }
        self.kernel(inputs);
        self.plan.clone()
    }

    /// Makes no random choice without the feature.
    fn sometimes(&self, feature: Feature, chance: usize) -> bool {
        self.has(feature) && self.random.percent(chance)
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn declare(&mut self, space: Space, ty: Ty, level: Level, mode: Mode) -> Visible {
        self.plan.variables.push(Variable { space, ty });
        Visible { id: self.plan.variables.len() - 1, space, ty, level, mode, reach: ty.length() }
    }

    fn declare_own(&mut self, space: Space, ty: Ty) -> Visible {
        self.declare(space, ty, Level::Item, Mode::Own)
    }

    fn any_struct(&self) -> Option<Ty> {
        self.random.any((0..self.plan.structs.len()).map(Ty::Struct))
    }

    fn any_type(&self) -> Ty {
        if self.sometimes(Feature::Integers, 55) {
            return Ty::Number(self.favourite());
        }
        self.any_struct().filter(|_| self.random.percent(55)).unwrap_or(UINT)
    }

    fn block(&mut self, scope: &Scope) -> Block {
        (0..self.random.number(1, 3)).flat_map(|_| self.statement(scope)).collect()
    }

    fn statement(&mut self, scope: &Scope) -> Block {
        type Maker = fn(&mut Inventor, &Scope) -> Option<Block>;
        self.budget = self.budget.saturating_sub(1);
        let nests = |feature| self.has(feature) && self.budget > 0 && scope.depth < 4;
        let is_allowed = |feature, level| self.has(feature) && scope.level <= level;
        let barriers = is_allowed(Feature::Barriers, Level::Group);
        let sub_groups = is_allowed(Feature::SubGroups, Level::SubGroup);
        let makers: [(usize, bool, Maker); 22] = [
            (4, true, Self::assignment),
            (2, true, |this, scope| Some(vec![this.observation(scope)])),
            (4, self.has(Feature::Structs), Self::struct_copy),
            (6, nests(Feature::Branches), Self::branch),
            (2, self.has(Feature::Branches), Self::conditional_jump),
            (3, nests(Feature::Loops), Self::repetition),
            (2, nests(Feature::Switches), Self::switch),
            (4, self.has(Feature::Calls), Self::call),
            (3, barriers, Self::lone_barrier),
            (3, barriers && nests(Feature::Barriers), Self::exchange),
            (1, barriers && nests(Feature::Loops) && self.has(Feature::Branches), Self::fold),
            (3, self.has(Feature::Atomics), Self::atomic),
            (4, is_allowed(Feature::Collectives, Level::Group), |this, scope| {
                this.collective(scope, ExecutionScope::WorkGroup)
            }),
            (4, sub_groups, |this, scope| this.collective(scope, ExecutionScope::SubGroup)),
            (1, sub_groups, Self::sub_group_exchange),
            (9, self.has(Feature::Integers), Self::number_assignment),
            (4, self.has(Feature::Arrays), Self::element_assignment),
            (12, self.has(Feature::ArrayLoops) && scope.depth < 2, Self::array_loop),
            (4, self.has(Feature::Pointers), Self::pointer_assignment),
            (5, nests(Feature::Gotos), Self::labelled_block),
            (2, nests(Feature::Gotos), Self::jump_back),
            (9, sub_groups && self.lane_features().next().is_some(), Self::lane_function),
        ];
        let available = makers.into_iter().filter(|&(_, available, _)| available);
        let weighted: Vec<Maker> = available.flat_map(|(weight, _, maker)| vec![maker; weight]).collect();
        let maker = self.random.one_of(&weighted);
        maker(self, scope).unwrap_or_else(|| vec![self.observation(scope)])
    }
}
