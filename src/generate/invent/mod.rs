//! Invents a valid plan from a recipe.

mod control;
mod random;
mod scope;
mod setting;
mod sharing;
mod values;

use super::feature::{DeviceCaps, Feature};
use super::layout::LARGEST_ARGUMENT;
use super::plan::*;
use super::recipe::Recipe;
pub use random::Random;
use scope::{Level, Mode, Scope, Visible};
use std::collections::BTreeSet;

struct Inventor {
    random: Random,
    features: BTreeSet<Feature>,
    plan: Plan,
    /// For each finished function, the group that must call it together.
    callers: Vec<Level>,
    /// The statements that the current function may still get.
    budget: usize,
}

pub fn invent(recipe: &Recipe, caps: &DeviceCaps) -> Plan {
    let (plan, features) = setting::choose(recipe, caps);
    let random = Random::new("code", recipe.seed, recipe.number);
    let mut inventor = Inventor { random, features, plan, callers: Vec::new(), budget: 0 };
    let inputs = inventor.inputs();
    if inventor.has(Feature::Calls) {
        for _ in 0..inventor.random.one_of(&[1, 1, 2]) {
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
        self.random.any((0..self.plan.structs.len()).map(Ty::Struct))
    }

    fn any_type(&self) -> Ty {
        self.any_struct().filter(|_| self.random.percent(55)).unwrap_or(UINT)
    }

    /// What every function sees.
    fn inputs(&mut self) -> Vec<Visible> {
        let mut inputs = vec![
            self.declare(Space::Input, UINT, Level::Item, Mode::Published),
            self.declare(Space::Argument, UINT, Level::Group, Mode::Frozen),
            self.declare(Space::Argument, UINT, Level::Group, Mode::Frozen),
        ];
        if let Some(last) = self.plan.structs.len().checked_sub(1) {
            let space = self.random.one_of(&[Space::Input, Space::Input, Space::Constant]);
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
        for position in 0..self.random.number(1, 3) {
            // With one pointer at most, no two parameters alias.
            let space = if position == 0 && self.random.percent(35) { Space::Pointer } else { Space::Private };
            parameters.push(self.declare_own(space, self.any_type()));
        }
        variables.extend(&parameters);
        let level = self.random.one_of(&[Level::Group, Level::Group, Level::Item]);
        self.budget = self.random.number(1, 4) as usize;
        let (body, scope) = self.body(variables, level, 1);
        let result = self.random.any(scope.writable().filter(|variable| variable.space == Space::Private));
        let parameters = parameters.iter().map(|parameter| parameter.id).collect();
        self.plan.functions.push(Function { parameters, result: result.map(|result| result.id), body });
        self.callers.push(level);
    }

    fn kernel(&mut self, mut variables: Vec<Visible>) {
        let rounded = (0..self.plan.structs.len()).filter(|&index| self.plan.structs[index].rounded).map(Ty::Struct);
        if let Some(ty) = self.random.any(rounded.filter(|&ty| self.plan.layout(ty).size <= LARGEST_ARGUMENT)) {
            variables.push(self.declare_own(Space::Argument, ty));
        }
        self.budget = self.random.one_of(&[3, 4, 5, 6, 7, 8, 9, 10, 12, 16]);
        let (body, _) = self.body(variables, Level::Group, self.random.number(1, 3));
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
        if level == Level::Group && self.random.percent(50) {
            own.push(self.declare(Space::Private, UINT, self.shared_level(), Mode::Own));
        }
        for _ in 0..self.random.number(1, scalars.min(2)) {
            own.extend(self.any_struct().map(|ty| self.declare_own(Space::Private, ty)));
        }
        if level == Level::Group && (self.has(Feature::Barriers) || self.has(Feature::SubGroups)) {
            own.push(self.declare_own(Space::Local, self.any_type()));
        }
        if self.random.percent(40) {
            scope.variables.push(self.declare_own(Space::Global, self.any_type()));
        }
        let mut body = Vec::new();
        for variable in own {
            body.push(Stmt::Assign(Lvalue::of(variable.id), self.operand(&scope, variable.ty, variable.level)));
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
        if self.has(Feature::Returns) && self.random.percent(30) {
            self.budget += 2;
            block = self.block(&scope.nested(Level::Item).allowing(Jump::Return));
        }
        let mut sum = Expr::of(scope.out);
        for variable in scope.readable().filter(|variable| variable.mode == Mode::Own) {
            for _ in 0..self.plan.leaf_count(variable.ty).min(3) {
                let lvalue = self.descend(scope, Lvalue::of(variable.id), None);
                sum = sum.with(Op::Mul, 3).with(Op::Add, Expr::Load(lvalue));
            }
        }
        block.push(Lvalue::of(scope.out).set(sum));
        block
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
            (4, is_allowed(Feature::Collectives, Level::Group), |this, scope| {
                this.collective(scope, ExecutionScope::WorkGroup)
            }),
            (4, sub_groups, |this, scope| this.collective(scope, ExecutionScope::SubGroup)),
            (1, sub_groups, Self::sub_group_exchange),
        ];
        let available = makers.into_iter().filter(|&(_, available, _)| available);
        let weighted: Vec<Maker> = available.flat_map(|(weight, _, maker)| vec![maker; weight]).collect();
        let maker = self.random.one_of(&weighted);
        maker(self, scope).unwrap_or_else(|| vec![self.observation(scope)])
    }
}
