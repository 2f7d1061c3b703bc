//! What a plan really uses. The rest of it is neither printed nor passed to the kernel.

use super::feature::Feature;
use super::plan::{
    Collective, Element, ExecutionScope, Expr, Jump, Op, Operand, Plan, Query, Space, Stmt, Ty, VariableId,
};
use super::walk::{self, Node};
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
        let is_struct_argument = |&id: &VariableId| {
            plan.variables[id].space == Space::Argument && plan.variables[id].ty != super::plan::UINT
        };
        let features = [
            (Feature::Structs, !structs.is_empty()),
            (Feature::Packed, structs.iter().any(|&index| plan.structs[index].packed)),
            (Feature::StructArguments, usage.variables.iter().any(is_struct_argument)),
            (Feature::Dimensions, plan.launch.local.len() > 1),
            (Feature::Offsets, plan.launch.offset.iter().any(|&offset| offset > 0)),
            (Feature::NonUniform, !plan.launch.is_uniform()),
            (Feature::Unoptimised, !plan.optimised),
        ];
        usage.features.extend(features.into_iter().filter_map(|(feature, used)| used.then_some(feature)));
        usage
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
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
            Node::Expr(Expr::Query(query)) => {
                self.queries.insert(*query);
                self.features.extend(matches!(query, Query::SubGroupId | Query::Lane).then_some(Feature::SubGroups));
            }
            Node::Expr(Expr::Binary(op, _)) => {
                self.features.extend(Op::BUILTINS.contains(op).then_some(Feature::Builtins))
            }
            _ => {}
        });
    }

    fn add_statement(&mut self, statement: &Stmt) {
        let feature = match statement {
            Stmt::Assign(_, Operand::Literal(index)) => {
                self.literals.insert(*index);
                Feature::Structs
            }
            Stmt::Assign(..) | Stmt::Jump(Jump::Break | Jump::Continue) => return,
            Stmt::If(..) => Feature::Branches,
            Stmt::Loop { counter, .. } => {
                self.variables.insert(*counter);
                Feature::Loops
            }
            Stmt::Switch(..) => Feature::Switches,
            Stmt::Jump(Jump::Return) => Feature::Returns,
            Stmt::Call { function, .. } => {
                self.functions.insert(*function);
                Feature::Calls
            }
            Stmt::Barrier(ExecutionScope::WorkGroup, _) => Feature::Barriers,
            Stmt::Barrier(ExecutionScope::SubGroup, _) => Feature::SubGroups,
            Stmt::Collective { execution_scope, kind, .. } => {
                self.collectives.insert(kind.name(*execution_scope));
                if *execution_scope == ExecutionScope::SubGroup { Feature::SubGroups } else { Feature::Collectives }
            }
            Stmt::Atomic(..) => Feature::Atomics,
        };
        self.features.insert(feature);
    }
}

impl Op {
    pub const BUILTINS: [Self; 7] =
        [Self::Min, Self::Max, Self::Rotate, Self::MulHi, Self::AddSat, Self::SubSat, Self::Hadd];

    /// As in the names of atomic and collective functions.
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl ExecutionScope {
    pub fn word(self) -> &'static str {
        if self == Self::SubGroup { "sub_group" } else { "work_group" }
    }
}

impl Collective {
    pub fn name(&self, execution_scope: ExecutionScope) -> String {
        let operation = match self {
            Self::Reduce(op) => format!("reduce_{}", op.word()),
            Self::Inclusive(op) => format!("scan_inclusive_{}", op.word()),
            Self::Exclusive(op) => format!("scan_exclusive_{}", op.word()),
            Self::Broadcast(_) => "broadcast".into(),
            Self::Any => "any".into(),
            Self::All => "all".into(),
        };
        format!("{}_{operation}", execution_scope.word())
    }
}
