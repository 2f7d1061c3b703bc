//! What a plan really uses. The rest of it is neither printed nor passed to the kernel.

use super::feature::Feature;
use super::plan::*;
use super::walk::{self, Node};
use crate::{Type, Vector};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Usage {
    pub variables: BTreeSet<VariableId>,
    pub members: BTreeSet<usize>,
    pub queries: BTreeSet<Query>,
    pub functions: BTreeSet<usize>,
    pub features: BTreeSet<Feature>,
    /// The sub-group and work-group functions, by name.
    pub collectives: BTreeSet<String>,
    /// The scalar types, alone or in vectors.
    pub elements: BTreeSet<Type>,
    literals: BTreeSet<usize>,
}

impl Usage {
    /// Of these statements, leaving out the functions that they call.
    pub fn within(plan: &Plan, statements: &[Stmt]) -> Self {
        let mut usage = Self::default();
        usage.add(plan, statements);
        usage
    }

    /// Of a function and all that it calls.
    pub fn from(plan: &Plan, function: usize) -> Self {
        let mut usage = Self { functions: [function].into(), ..Self::default() };
        for (index, function) in plan.functions.iter().enumerate().rev() {
            if usage.functions.contains(&index) {
                usage.variables.extend(function.parameters.iter().chain(&function.result));
                usage.add(plan, &function.body);
            }
        }
        usage
    }

    pub fn of(plan: &Plan) -> Self {
        let mut usage = Self::from(plan, plan.functions.len() - 1);
        let structs = usage.structs(plan);
        for member in structs.iter().flat_map(|&index| &plan.structs[index].members) {
            match member.ty {
                ty if ty.is_unsigned_scalar() => _ = usage.elements.insert(ty.shown_as()),
                ty => usage.add_type(ty),
            }
        }
        usage.variables.clone().into_iter().for_each(|id| usage.add_type(plan.variables[id].ty));
        let is_struct_argument =
            |&id: &VariableId| matches!(plan.variables[id], Variable { space: Space::Argument, ty: Ty::Struct(_) });
        let rules = if usage.has_floats() { plan.float_rules } else { FloatRules::default() };
        let features = [
            (Feature::Structs, !structs.is_empty()),
            (Feature::Packed, structs.iter().any(|&index| plan.structs[index].packed)),
            (Feature::StructArguments, usage.variables.iter().any(is_struct_argument)),
            (Feature::Dimensions, plan.launch.local.len() > 1),
            (Feature::Offsets, plan.launch.offset.iter().any(|&offset| offset > 0)),
            (Feature::NonUniform, !plan.launch.is_uniform()),
            (Feature::Unoptimised, !plan.optimised),
            (Feature::Rounding, rules.rounding),
            (Feature::NonFinite, rules.non_finite),
            (Feature::Denormals, rules.denormals),
        ];
        usage.features.extend(features.into_iter().filter_map(|(feature, used)| used.then_some(feature)));
        usage
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn has_floats(&self) -> bool {
        self.elements.iter().any(|element| element.is_float())
    }

    pub fn structs(&self, plan: &Plan) -> Vec<usize> {
        let types = self.variables.iter().map(|&id| plan.variables[id].ty);
        let types: Vec<Ty> = types.chain(self.literals.iter().copied().map(Ty::Struct)).collect();
        (0..plan.structs.len()).filter(|&index| types.iter().any(|&ty| plan.holds(ty, Ty::Struct(index)))).collect()
    }

    /// The variables that the host passes to the kernel, in order.
    pub fn arguments(&self, plan: &Plan) -> Vec<VariableId> {
        let is_passed = |space| space >= Space::Argument && space != Space::Local;
        self.variables.iter().copied().filter(|&id| is_passed(plan.variables[id].space)).collect()
    }

    fn add(&mut self, plan: &Plan, statements: &[Stmt]) {
        walk::block(&mut statements.to_vec(), &mut |node| match node {
            Node::Stmt(statement) => self.add_statement(statement),
            Node::Lvalue(lvalue) => {
                self.variables.insert(lvalue.variable);
                self.members.extend(lvalue.path.iter().map(|step| step.member));
                let space = plan.variables[lvalue.variable].space;
                self.queries.extend(match lvalue.element {
                    Element::Own if space == Space::Local => &[Query::Lid][..],
                    Element::Own if space > Space::Local => &[Query::Gid],
                    Element::Peer(_) if space == Space::Local => &[Query::Size],
                    Element::Peer(_) => &[Query::Lid, Query::Gid, Query::Size],
                    _ => &[],
                });
            }
            Node::Expr(expr) => self.add_expression(plan, expr),
            Node::Block(_) => {}
        });
    }

    fn add_type(&mut self, ty: Ty) {
        if let Some(Vector { element, width }) = ty.numbers() {
            self.elements.insert(element);
            self.features.extend((element != Type::Uint).then(|| Feature::of_type(element)));
            self.features.extend((width > 1).then_some(Feature::Vectors));
        }
        match ty {
            Ty::Array(..) => self.features.extend([Feature::Arrays]),
            Ty::Pointer(Pointer { space: None, .. }) => {
                self.features.extend([Feature::Pointers, Feature::GenericPointers])
            }
            Ty::Pointer(_) => self.features.extend([Feature::Pointers]),
            _ => {}
        }
    }

    fn add_expression(&mut self, plan: &Plan, expr: &Expr) {
        match expr {
            Expr::Query(query) => {
                self.queries.insert(*query);
                let is_of_sub_group = matches!(query, Query::SubGroupId | Query::Lane | Query::SubGroupSize);
                self.features.extend(is_of_sub_group.then_some(Feature::SubGroups));
            }
            Expr::Binary(op, _) if Op::BUILTINS.contains(op) => self.features.extend([Feature::Builtins]),
            Expr::Apply(Builtin::Negate | Builtin::Complement, _) => {}
            Expr::Apply(..) if !plan.number_type(expr).element.is_float() => self.features.extend([Feature::Builtins]),
            Expr::Convert(conversion, ty, _) => {
                self.add_type(Ty::Number(*ty));
                self.features.extend(matches!(conversion, Conversion::Modified { .. }).then_some(Feature::Conversions));
            }
            Expr::Literal(..) | Expr::Compose(..) | Expr::Load(Lvalue { part: Part::Run(_), .. }) => {
                self.add_type(plan.type_of(expr))
            }
            _ => {}
        }
    }

    fn add_statement(&mut self, statement: &Stmt) {
        let feature = match statement {
            Stmt::Assign(_, Operand::Literal(index)) => {
                self.literals.insert(*index);
                Feature::Structs
            }
            Stmt::Assign(..) | Stmt::Jump(Jump::Break | Jump::Continue) => return,
            Stmt::If(..) => Feature::Branches,
            Stmt::Loop { counter, form, .. } => {
                self.variables.insert(*counter);
                if *form == LoopForm::Goto { Feature::Gotos } else { Feature::Loops }
            }
            Stmt::For { counter, start, condition, body, .. } => {
                self.variables.insert(*counter);
                // Every array comes with such loops, which fill it and show it.
                let is_plain = *start == Expr::Number(0)
                    && matches!((condition.operands(), &body[..]), ([_, Expr::Number(_)], [Stmt::Assign(..)]));
                if is_plain { Feature::Arrays } else { Feature::ArrayLoops }
            }
            Stmt::Labelled(..) | Stmt::Jump(Jump::Goto(_)) => Feature::Gotos,
            Stmt::Switch(..) => Feature::Switches,
            Stmt::Jump(Jump::Return) => Feature::Returns,
            Stmt::Call { function, .. } => {
                self.functions.insert(*function);
                Feature::Calls
            }
            Stmt::Barrier(ExecutionScope::WorkGroup, _) => Feature::Barriers,
            Stmt::Barrier(ExecutionScope::SubGroup, _) => Feature::SubGroups,
            Stmt::Collective { execution_scope, kind, only_if, .. } => {
                self.features.extend(kind.feature());
                self.features.extend(only_if.as_ref().map(|_| Feature::DivergentLanes));
                let wraps = matches!(kind, Collective::Broadcast(_) | Collective::Shuffle(_));
                self.queries
                    .extend((wraps && *execution_scope == ExecutionScope::SubGroup).then_some(Query::SubGroupSize));
                self.collectives.insert(kind.name(*execution_scope));
                if *execution_scope == ExecutionScope::SubGroup { Feature::SubGroups } else { Feature::Collectives }
            }
            Stmt::Atomic(..) => Feature::Atomics,
        };
        self.features.insert(feature);
    }
}
