//! Invents a valid plan from a recipe.

mod control;
mod dice;
mod scope;
mod setting;
mod sharing;
mod values;

use super::feature::{Feature, Offer};
use super::layout::LARGEST_ARGUMENT;
use super::plan::*;
use super::recipe::Recipe;
use dice::Dice;
use scope::{Level, Mode, Scope, Visible};
use std::collections::BTreeSet;

struct Inventor {
    dice: Dice,
    features: BTreeSet<Feature>,
    plan: Plan,
    /// For each finished function, the team that must call it together.
    callers: Vec<Level>,
    /// The statements that the current function may still get.
    budget: usize,
}

pub fn invent(recipe: &Recipe, offer: &Offer) -> Plan {
    let (plan, features) = setting::choose(recipe, offer);
    let dice = Dice::new("code", recipe.seed, recipe.number);
    let mut inventor = Inventor { dice, features, plan, callers: Vec::new(), budget: 0 };
    let inputs = inventor.inputs();
    if inventor.has(Feature::Calls) {
        for _ in 0..inventor.dice.one_of(&[1, 1, 2]) {
            inventor.helper(inputs.clone());
        }
    }
    inventor.kernel(inputs);
    inventor.plan
}

impl Inventor {
    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn declare(&mut self, space: Space, ty: Ty, level: Level, mode: Mode) -> Visible {
        self.plan.variables.push(Variable { space, ty });
        Visible { id: self.plan.variables.len() - 1, space, ty, level, mode }
    }

    fn declare_own(&mut self, space: Space, ty: Ty) -> Visible {
        self.declare(space, ty, Level::Item, Mode::Own)
    }

    fn any_struct(&self) -> Option<Ty> {
        self.dice.any((0..self.plan.structs.len()).map(Ty::Struct))
    }

    fn any_type(&self) -> Ty {
        self.any_struct().filter(|_| self.dice.percent(55)).unwrap_or(UINT)
    }

    /// What every function sees.
    fn inputs(&mut self) -> Vec<Visible> {
        let mut inputs = vec![
            self.declare(Space::Input, UINT, Level::Item, Mode::Published),
            self.declare(Space::Argument, UINT, Level::Group, Mode::Frozen),
            self.declare(Space::Argument, UINT, Level::Group, Mode::Frozen),
        ];
        if let Some(last) = self.plan.structs.len().checked_sub(1) {
            let space = self.dice.one_of(&[Space::Input, Space::Input, Space::Constant]);
            inputs.push(self.declare(space, Ty::Struct(last), Level::Item, Mode::Published));
        }
        if self.has(Feature::Atomics) {
            let op = self.atomic_op();
            inputs.push(self.declare(Space::Global, UINT, Level::Item, Mode::Atomic(op)));
        }
        inputs
    }

    fn helper(&mut self, mut variables: Vec<Visible>) {
        let mut parameters = Vec::new();
        for position in 0..self.dice.number(1, 3) {
            // With one pointer at most, no two parameters alias.
            let space = if position == 0 && self.dice.percent(35) { Space::Pointer } else { Space::Private };
            parameters.push(self.declare_own(space, self.any_type()));
        }
        variables.extend(&parameters);
        let level = self.dice.one_of(&[Level::Group, Level::Group, Level::Item]);
        self.budget = self.dice.number(1, 4) as usize;
        let (body, scope) = self.body(variables, level, 1);
        let result = self.dice.any(scope.writable().filter(|variable| variable.space == Space::Private));
        let parameters = parameters.iter().map(|parameter| parameter.id).collect();
        self.plan.functions.push(Function { parameters, result: result.map(|result| result.id), body });
        self.callers.push(level);
    }

    fn kernel(&mut self, mut variables: Vec<Visible>) {
        let rounded = (0..self.plan.structs.len()).filter(|&index| self.plan.structs[index].rounded).map(Ty::Struct);
        if let Some(ty) = self.dice.any(rounded.filter(|&ty| self.plan.layout(ty).size <= LARGEST_ARGUMENT)) {
            variables.push(self.declare_own(Space::Argument, ty));
        }
        self.budget = self.dice.one_of(&[3, 4, 5, 6, 7, 8, 9, 10, 12, 16]);
        let (body, _) = self.body(variables, Level::Group, self.dice.number(1, 3));
        self.plan.functions.push(Function { body, ..Function::default() });
    }

    /// Gives a function its variables, sets each, computes, and has them checked.
    fn body(&mut self, variables: Vec<Visible>, level: Level, scalars: u32) -> (Block, Scope) {
        let out = self.declare_own(Space::Global, UINT).id;
        let mut scope = Scope { level, depth: 0, variables, out, jumps: Vec::new() };
        if self.has(Feature::Returns) {
            scope = scope.allowing(Jump::Return);
        }
        let mut own: Vec<Visible> = (0..scalars).map(|_| self.declare_own(Space::Private, UINT)).collect();
        if level == Level::Group && self.dice.percent(50) {
            own.push(self.declare(Space::Private, UINT, self.team_level(), Mode::Own));
        }
        for _ in 0..self.dice.number(1, scalars.min(2)) {
            own.extend(self.any_struct().map(|ty| self.declare_own(Space::Private, ty)));
        }
        if level == Level::Group && (self.has(Feature::Barriers) || self.has(Feature::SubGroups)) {
            own.push(self.declare_own(Space::Local, self.any_type()));
        }
        if self.dice.percent(40) {
            scope.variables.push(self.declare_own(Space::Global, self.any_type()));
        }
        let mut body = Vec::new();
        for variable in own {
            body.push(Stmt::Assign(Place::of(variable.id), self.operand(&scope, variable.ty, variable.level)));
            scope.variables.push(variable);
        }
        while self.budget > 0 {
            body.extend(self.statement(&scope));
        }
        body.extend(self.ending(&scope));
        (body, scope)
    }

    /// The last statements of a function. No barrier follows, so single work-items may return.
    fn ending(&mut self, scope: &Scope) -> Block {
        let mut block = Vec::new();
        if self.has(Feature::Returns) && self.dice.percent(30) {
            self.budget += 2;
            block = self.block(&scope.nested(Level::Item).allowing(Jump::Return));
        }
        let mut sum = Expr::of(scope.out);
        for variable in scope.readable().filter(|variable| variable.mode == Mode::Own) {
            for _ in 0..self.plan.leaf_count(variable.ty).min(3) {
                let place = self.descend(scope, Place::of(variable.id), None);
                sum = sum.with(Op::Mul, 3).with(Op::Add, Expr::Load(place));
            }
        }
        block.push(Place::of(scope.out).set(sum));
        block
    }

    fn block(&mut self, scope: &Scope) -> Block {
        (0..self.dice.number(1, 3)).flat_map(|_| self.statement(scope)).collect()
    }

    fn statement(&mut self, scope: &Scope) -> Block {
        type Maker = fn(&mut Inventor, &Scope) -> Option<Block>;
        self.budget = self.budget.saturating_sub(1);
        let nests = |feature| self.has(feature) && self.budget > 0 && scope.depth < 4;
        let in_team = |feature, level| self.has(feature) && scope.level <= level;
        let barriers = in_team(Feature::Barriers, Level::Group);
        let sub_groups = in_team(Feature::SubGroups, Level::SubGroup);
        let makers: [(usize, bool, Maker); 15] = [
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
            (4, in_team(Feature::Collectives, Level::Group), |this, scope| this.collective(scope, Team::WorkGroup)),
            (4, sub_groups, |this, scope| this.collective(scope, Team::SubGroup)),
            (1, sub_groups, Self::sub_group_exchange),
        ];
        let offered = makers.into_iter().filter(|&(_, offered, _)| offered);
        let weighted: Vec<Maker> = offered.flat_map(|(weight, _, maker)| vec![maker; weight]).collect();
        let maker = self.dice.one_of(&weighted);
        maker(self, scope).unwrap_or_else(|| vec![self.observation(scope)])
    }
}
