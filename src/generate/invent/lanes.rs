//! Invents calls of the sub-group extensions, and collective calls on other types than `uint`.

use super::Inventor;
use super::scope::{Level, Mode, Scope};
use crate::Type;
use crate::generate::feature::Feature;
use crate::generate::plan::*;

impl Inventor {
    pub(super) fn lane_features(&self) -> impl Iterator<Item = Feature> {
        use Feature::*;
        [Ballots, Shuffles, RelativeShuffles, Votes, NonUniformArithmetic]
            .into_iter()
            .filter(|&feature| self.has(feature))
    }

    pub(super) fn lane_function(&mut self, scope: &Scope) -> Option<Block> {
        use BallotUse::*;
        use Collective::*;
        let (random, distance) = (&self.random, self.random.number(1, 5));
        let kind = match random.any(self.lane_features())? {
            Feature::Ballots if random.percent(20) => BroadcastFirst,
            Feature::Ballots if random.percent(30) => Ballot(random.one_of(&[BitCount, InclusiveScan, ExclusiveScan])),
            Feature::Ballots => Ballot(Component(random.one_of(&[0, 0, 0, 1]))),
            Feature::Shuffles => random.one_of(&[Shuffle(self.value(scope, Level::Item)), ShuffleXor(distance)]),
            Feature::RelativeShuffles => random.one_of(&[ShuffleUp(distance), ShuffleDown(distance)]),
            Feature::Votes if random.percent(25) => Elect,
            Feature::Votes => NonUniform(Box::new(random.one_of(&[Any, All, AllEqual]))),
            _ => {
                let op = random.one_of(&[Op::Add, Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor]);
                NonUniform(Box::new(random.one_of(&[Reduce(op), Inclusive(op), Exclusive(op)])))
            }
        };
        let is_shuffle = matches!(kind.feature(), Some(Feature::Shuffles | Feature::RelativeShuffles));
        // A condition with no branches in it.
        let only_if = (!is_shuffle && self.sometimes(Feature::DivergentLanes, 60)).then(|| {
            let subject = random.one_of(&[Query::Lane.into(), Query::Lid.into(), Expr::of(Self::INPUT)]);
            subject.with(Op::Rem, random.number(2, 5)).with(random.one_of(&[Op::Less, Op::Unequal]), 1)
        });
        let element = if takes_predicate(&kind) || random.percent(30) { Type::Uint } else { self.favourite().element };
        self.call_and_show(scope, ExecutionScope::SubGroup, kind, element, only_if)
    }

    /// Calls into a new variable, and shows it to the host where it is defined.
    pub(super) fn call_and_show(
        &mut self,
        scope: &Scope,
        execution_scope: ExecutionScope,
        kind: Collective,
        mut element: Type,
        only_if: Option<Expr>,
    ) -> Option<Block> {
        use Collective::*;
        // The order of a sum is the device's, so it must neither round nor overflow.
        if let Reduce(op) | Inclusive(op) | Exclusive(op) = kind.plain()
            && (element.is_float() || matches!(op, Op::Add | Op::Mul))
        {
            element = integer_like(element.into(), false).element;
        }
        let value = if takes_predicate(&kind) {
            self.condition(scope, Level::Item)
        } else {
            self.number(scope, Level::Item, element.into(), 1)
        };
        let to = Lvalue::of(self.declare(Space::Private, Ty::Number(element.into()), Level::Item, Mode::Frozen).id);
        let lane = || Expr::Query(Query::Lane);
        let is_defined = match kind {
            ShuffleXor(mask) => Some(lane().with(Op::Xor, mask).with(Op::Less, Query::SubGroupSize)),
            ShuffleUp(distance) => Some(lane().with(Op::AtLeast, distance)),
            ShuffleDown(distance) => Some(lane().with(Op::Add, distance).with(Op::Less, Query::SubGroupSize)),
            _ => only_if.clone(),
        };
        let shown = self.load_uint(to.clone());
        let shown =
            Self::show(scope, if let Some(condition) = is_defined { condition.select(shown, 0.into()) } else { shown });
        Some(vec![Stmt::Collective { execution_scope, kind, to, value, only_if }, shown])
    }
}

fn takes_predicate(kind: &Collective) -> bool {
    kind.plain().is_vote() || matches!(kind, Collective::Ballot(_) | Collective::Elect)
}
