//! Deals arguments to the teams of a layout, and works out what each work-item must get back.

use super::values::{Dice, Trial};
use super::{Case, Flow, Lane, Layout, Operand, Values};
use bytemuck::{Pod, Zeroable};
use cl_utest::{Test, Vector, Want};
use std::collections::BTreeMap;

/// The fewest trials that teams of each size get, which is enough for every pattern of values.
const LEAST_TRIALS: usize = 20;
/// Unless the run is thorough, a launch stops adding groups at this many work-items.
const MOST_ITEMS: usize = 4096;
/// Large groups go past that limit, to try this many teams.
const LEAST_TEAMS: usize = 6;

/// As in collective.cl.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Operands {
    pub n: u32,
    pub m: u32,
    pub active: u32,
    trips: u32,
}

/// The arguments of one launch, by work-item. Values are laid out as in memory.
pub struct Hands {
    pub input: Vector,
    pub xs: Vec<u64>,
    /// Empty unless the case has a use for `y`.
    pub ys: Vec<u64>,
    pub operands: Vec<Operands>,
}

pub struct Dealer<'a> {
    t: &'a Test<'a>,
    case: &'a Case,
    input: Vector,
    /// The trials so far for each size of team, so that a later launch goes on where the last one stopped.
    trials: BTreeMap<usize, usize>,
}

impl<'a> Dealer<'a> {
    pub fn new(t: &'a Test<'a>, case: &'a Case, input: Vector) -> Self {
        Self { t, case, input, trials: BTreeMap::new() }
    }

    fn trials_per_lane(&self) -> usize {
        let picks_a_lane = matches!(self.case.op.operand, Operand::SameLane | Operand::Distance | Operand::Rotation);
        self.case.op.values.trials_per_lane().max(picks_a_lane.into())
    }

    /// How many copies of `group` it takes for each lane of each size of team to decide a result.
    pub fn groups_wanted(&self, group: &Layout) -> usize {
        let for_size = |size: usize| {
            let trials = ((size + 2) * self.trials_per_lane()).max(LEAST_TRIALS);
            let left = trials.saturating_sub(self.trials.get(&size).copied().unwrap_or(0));
            left.div_ceil(group.teams.iter().filter(|team| team.len() == size).count())
        };
        let wanted = group.teams.iter().map(|team| for_size(team.len())).max().unwrap_or(0);
        let most_items = if self.t.thorough() { MOST_ITEMS * 64 } else { MOST_ITEMS };
        wanted.min(most_items / group.places.len()).max(LEAST_TEAMS.div_ceil(group.teams.len())).max(2)
    }

    /// Arguments that are valid whatever the layout turns out to be.
    pub fn zeros(&self, items: usize) -> Hands {
        Hands {
            input: self.input,
            xs: vec![0; items * self.input.stride()],
            ys: Vec::new(),
            operands: vec![Operands::default(); items],
        }
    }

    pub fn deal(&mut self, layout: &Layout) -> Hands {
        let (Case { op, flow, .. }, input) = (self.case, self.input);
        let (mut rng, per_lane) = (self.t.rng(), self.trials_per_lane().max(1));
        let dice = &mut Dice::new(&mut *rng, input.element);
        let mut hands = self.zeros(layout.places.len());
        if op.values == Values::Pairs || matches!(flow, Flow::Loop | Flow::UnevenLoop) {
            hands.ys = hands.xs.iter().map(|_| dice.any()).collect();
        }
        for team in &layout.teams {
            let count = self.trials.entry(team.len()).or_default();
            let number = std::mem::replace(count, *count + 1);
            let turn = lane_in_turn(number / per_lane, team.len());
            let active = active_lanes(dice, *flow, number, turn, team.len());
            // What inactive lanes hold must not matter.
            if active.len() < team.len() {
                team.iter().for_each(|item| hands.xs[item * input.stride()] = dice.any());
            }
            if active.is_empty() {
                continue;
            }
            let deciding = active.iter().position(|&lane| lane == turn).unwrap_or(0);
            let values = op.values.draw(dice, input, Trial { number, lanes: active.len(), deciding });
            let max = layout.max_of(team[0]).clamp(1, layout.places.len().max(128));
            let clusters = &op.clusters[..op.clusters.partition_point(|&size| size as usize <= max)];
            // By chance, since taking turns would tie each size to one pattern of values.
            let m = if clusters.is_empty() { 0 } else { clusters[dice.below(clusters.len())] };
            let trips = if *flow == Flow::UnevenLoop { 1 + dice.below(4) as u32 } else { 3 };
            let rotation = [turn, turn, turn + max, turn.wrapping_neg()][dice.below(4)];
            for (&lane, value) in active.iter().zip(values.chunks(input.width)) {
                let n = match op.operand {
                    Operand::Unused => 0,
                    Operand::SameLane => active[deciding],
                    Operand::OwnLane => active[dice.below(active.len())],
                    Operand::Distance if number % 3 == 2 => dice.below(max),
                    Operand::Distance => turn,
                    Operand::Rotation => rotation,
                };
                hands.operands[team[lane]] = Operands { n: n as u32, m, active: 1, trips };
                hands.xs[team[lane] * input.stride()..][..input.width].copy_from_slice(value);
            }
        }
        hands
    }
}

/// The last lane, the first, and then all of them in an order that spreads a short run over the team.
fn lane_in_turn(turn: usize, size: usize) -> usize {
    /// A prime larger than any team, so that its multiples visit every lane.
    const STEP: u64 = 2_654_435_761;
    if turn == 0 { size - 1 } else { ((turn as u64 - 1) * STEP % size as u64) as usize }
}

fn active_lanes(dice: &mut Dice, flow: Flow, number: usize, turn: usize, size: usize) -> Vec<usize> {
    let pattern = dice.below(8);
    let is_active = |&lane: &usize| match flow {
        Flow::Straight | Flow::Loop | Flow::UnevenLoop | Flow::Function => true,
        Flow::Branch | Flow::TeamsReturned => number == 0 || pattern > 2,
        Flow::Diverged | Flow::DivergedAlone | Flow::LanesReturned => match pattern {
            0 => lane == turn,
            1 => lane >= turn,
            2 => lane <= turn,
            3 => lane % 2 == turn % 2,
            4 => lane > 0,
            5 => number.is_multiple_of(2),
            _ => lane == turn || dice.below(2) == 1,
        },
    };
    (0..size).filter(is_active).collect()
}

impl Hands {
    /// What each element of the result buffer must hold, and whether any result is defined at all.
    pub fn expected(&self, case: &Case, layout: &Layout) -> (Vec<Want<u64>>, bool) {
        let (input, result) = (self.input, case.op.result(self.input));
        let mut wants = vec![Want::Undefined; layout.places.len() * result.stride()];
        let mut any_defined = false;
        for team in &layout.teams {
            let first = team.iter().position(|&item| self.operands[item].active == 1);
            let lane = |(id, &item): (usize, &usize)| {
                let value = item * input.stride()..item * input.stride() + input.width;
                Lane {
                    id,
                    size: team.len(),
                    max: layout.max_of(item),
                    first: first.unwrap_or(0),
                    active: self.operands[item].active == 1,
                    n: self.operands[item].n as usize,
                    m: self.operands[team[first.unwrap_or(0)]].m as usize,
                    x: &self.xs[value.clone()],
                    y: self.ys.get(value).unwrap_or_default(),
                }
            };
            let lanes: Vec<Lane> = team.iter().enumerate().map(lane).collect();
            case.op.expect(input, &lanes, &mut |lane, component, want| {
                any_defined |= lanes[lane].active && want != Want::Undefined;
                wants[team[lane] * result.stride() + component] = want;
            });
            for lane in lanes.iter().filter(|lane| !lane.active) {
                wants[team[lane.id] * result.stride()] = Want::Exactly(result.element.poison());
            }
        }
        (wants, any_defined)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_lane_gets_its_turn() {
        for size in 1..200 {
            let lanes: std::collections::BTreeSet<_> = (0..=size).map(|turn| super::lane_in_turn(turn, size)).collect();
            assert!(lanes.into_iter().eq(0..size));
        }
    }
}
