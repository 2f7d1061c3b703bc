//! A function: how it is called, what it is given, and what the specification says it returns.

use super::fold::truth;
use super::{Operator, Scope, Span, Types, Values};
use cl_utest::{Need, Type, Vector, Want};

#[derive(Clone)]
pub struct Op {
    pub scope: Scope,
    /// The builtin's name, less `sub_group_` or `work_group_`.
    pub name: String,
    /// Tells apart several ways to call one builtin.
    pub variant: &'static str,
    /// The `CALL` of collective.cl.
    pub call: String,
    pub needs: Vec<Need>,
    /// One entry for each case.
    pub types: Vec<Types>,
    pub values: Values,
    pub operand: Operand,
    /// The cluster sizes that `m` picks from.
    pub clusters: &'static [u32],
    pub rule: Rule,
}

/// How `n` is chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Unused,
    /// One active lane for the whole group.
    SameLane,
    /// A lane of each caller's own choice.
    OwnLane,
    /// A distance or mask below the maximum sub-group size; in every other group each lane has its own.
    Distance,
    /// One signed distance for the whole group, which may go round more than once.
    Rotation,
}

/// What a rule knows about the calling work-item.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    pub id: usize,
    /// The number of members of its group.
    pub size: usize,
    /// `get_max_sub_group_size`.
    pub max: usize,
    /// The lowest active lane.
    pub first: usize,
    pub active: bool,
    pub n: usize,
    pub m: usize,
    pub x: &'a [u64],
    pub y: &'a [u64],
}

/// The lane and the argument that a value comes from.
pub enum Origin {
    X(usize),
    Y(usize),
    Undefined,
}

#[derive(Clone, Copy)]
pub enum Rule {
    /// Over the group, or over each cluster if the function has any.
    Fold(Span, Operator),
    AllEqual,
    Ballot,
    /// The result is another lane's argument, and undefined if that lane is absent or inactive.
    Move(fn(&Lane) -> Origin),
    /// An `int` or `uint` that depends on the caller alone.
    Scalar(fn(&Lane) -> Want<u64>),
    /// A `uint4` that depends on the caller alone.
    Mask(fn(&Lane) -> u128),
}

impl Op {
    /// A function of one fixed type, or of none. `arguments` are those of its call.
    pub fn new(scope: Scope, name: &str, arguments: &str, rule: Rule) -> Self {
        let (prefix, need) = match scope {
            Scope::SubGroup => ("sub_group", Need::SubGroups),
            Scope::WorkGroup => ("work_group", Need::Feature("__opencl_c_work_group_collective_functions")),
        };
        let values = match rule {
            Rule::Fold(_, operator) => Values::for_operator(operator),
            Rule::AllEqual => Values::NearlyEqual,
            Rule::Ballot => Values::Predicates,
            Rule::Move(_) | Rule::Scalar(_) | Rule::Mask(_) => Values::Any,
        };
        Self {
            scope,
            name: name.into(),
            variant: "",
            call: format!("{prefix}_{name}({arguments})"),
            needs: vec![need],
            types: vec![Types::all_of("", vec![Type::Int.into()])],
            values,
            operand: Operand::Unused,
            clusters: &[],
            rule,
        }
    }

    /// The reductions and scans `{prefix}{span}_{operator}`, each for those of `types` that it takes.
    pub fn folds(scope: Scope, prefix: &str, spans: &[Span], operators: &[Operator], types: &[Type]) -> Vec<Self> {
        let fold = |span: Span, operator: Operator| {
            let name = format!("{prefix}{}_{}", span.name(), operator.name());
            let op = Self::new(scope, &name, "x", Rule::Fold(span, operator));
            if operator.is_logical() {
                op.with_both_truths()
            } else {
                vec![op.of(types.iter().copied().filter(|&ty| operator.takes(ty)))]
            }
        };
        spans.iter().flat_map(|&span| operators.iter().flat_map(move |&operator| fold(span, operator))).collect()
    }

    /// Predicates of 0 and 1 get cases apart, since other true values fail for other reasons.
    pub fn with_both_truths(self) -> Vec<Self> {
        vec![self.clone().variant("zero_or_one").given(Values::ZeroOrOne), self.variant("any_int")]
    }

    /// `all` and `any`.
    pub fn votes(scope: Scope, prefix: &str) -> Vec<Self> {
        let vote = |(name, operator)| {
            Self::new(scope, &format!("{prefix}{name}"), "x", Rule::Fold(Span::Reduce, operator)).with_both_truths()
        };
        [("all", Operator::LogicalAnd), ("any", Operator::LogicalOr)].into_iter().flat_map(vote).collect()
    }

    pub fn of(self, types: impl IntoIterator<Item = impl Into<Types>>) -> Self {
        Self { types: types.into_iter().map(Into::into).collect(), ..self }
    }

    /// With one scalar type only: the first of `wanted` that it takes, or else its own first.
    pub fn sample(mut self, wanted: &[Type]) -> Self {
        let found = wanted.iter().find_map(|element| self.types.iter().position(|types| types.label == element.name()));
        self.types = vec![self.types.swap_remove(found.unwrap_or(0))];
        self
    }

    pub fn needs(mut self, need: Need) -> Self {
        self.needs.push(need);
        self
    }

    pub fn variant(self, variant: &'static str) -> Self {
        Self { variant, ..self }
    }

    pub fn given(self, values: Values) -> Self {
        Self { values, ..self }
    }

    pub fn operand(self, operand: Operand) -> Self {
        Self { operand, ..self }
    }

    /// Adds a last argument, the cluster size. It must be a constant, so each size has its own call.
    pub fn clustered(self, clusters: &'static [u32]) -> Self {
        let open = self.call.strip_suffix(')').expect("a call ends with its arguments");
        let choice = |size| format!("m == {size} && get_max_sub_group_size() >= {size} ? {open}, {size}) : ");
        Self { call: format!("({}x)", clusters.iter().map(choice).collect::<String>()), clusters, ..self }
    }

    pub(super) fn result(&self, input: Vector) -> Vector {
        match self.rule {
            Rule::Fold(..) | Rule::Move(_) => input,
            Rule::AllEqual | Rule::Scalar(_) => Type::Uint.into(),
            Rule::Ballot | Rule::Mask(_) => Vector { element: Type::Uint, width: 4 },
        }
    }

    /// Calls `want(lane, component, value)` for each result in one group that is defined if its lane is active.
    pub(super) fn expect(&self, input: Vector, group: &[Lane], want: &mut dyn FnMut(usize, usize, Want<u64>)) {
        let element = input.element;
        let active = || group.iter().filter(|lane| lane.active);
        let words = |bits: u128| (0..4).map(move |word| (word, Want::Exactly(u64::from((bits >> (32 * word)) as u32))));
        let cluster = if self.clusters.is_empty() { group.len() } else { group[0].m };
        let has_bit_field = matches!(self.rule, Rule::Ballot | Rule::Mask(_)) || self.values.is_bit_field();
        // No cluster size fits, or a bit-field has no room for all lanes.
        if cluster == 0 || has_bit_field && group[0].max > 128 {
            return;
        }
        match self.rule {
            Rule::Fold(span, operator) => {
                for lanes in group.chunks(cluster) {
                    let results = operator.fold(span, element, lanes.iter().map(|lane| lane.active.then(|| lane.x[0])));
                    lanes.iter().zip(results).for_each(|(lane, result)| want(lane.id, 0, operator.want(result)));
                }
            }
            Rule::AllEqual => {
                let first = group[group[0].first].x[0];
                let equals = |x| if element.is_float() { element.real(x) == element.real(first) } else { x == first };
                let all_equal = active().all(|lane| equals(lane.x[0]));
                active().for_each(|lane| want(lane.id, 0, truth(all_equal)));
            }
            Rule::Ballot => {
                let votes = active().filter(|lane| lane.x[0] != 0).fold(0, |votes, lane| votes | 1 << lane.id);
                active().for_each(|lane| words(votes).for_each(|(word, bits)| want(lane.id, word, bits)));
            }
            Rule::Move(origin) => {
                let source = |id: usize| group.get(id).filter(|source| source.active);
                for lane in active() {
                    let value = match origin(lane) {
                        Origin::X(id) => source(id).map(|source| source.x),
                        Origin::Y(id) => source(id).map(|source| source.y),
                        Origin::Undefined => None,
                    };
                    for (component, &bits) in value.unwrap_or_default().iter().enumerate() {
                        want(lane.id, component, Want::Exactly(bits));
                    }
                }
            }
            Rule::Scalar(result) => active().for_each(|lane| want(lane.id, 0, result(lane))),
            Rule::Mask(mask) => {
                active().for_each(|lane| words(mask(lane)).for_each(|(word, bits)| want(lane.id, word, bits)));
            }
        }
    }
}
