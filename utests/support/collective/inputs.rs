//! Generates the arguments of each group in a layout, and works out what each work-item must get back.

use super::values::{RandomValues, Trial};
use super::{Case, Flow, Lane, Layout, Operand, Values};
use bytemuck::{Pod, Zeroable};
use cl_utest::{Test, Vector, Want};
use std::collections::BTreeMap;

/// The fewest trials that groups of each size get, which is enough for every pattern of values.
const LEAST_TRIALS: usize = 20;
/// Unless the run is thorough, a launch stops adding work-groups at this many work-items.
const MOST_ITEMS: usize = 4096;
/// Large work-groups go past that limit, to try this many groups.
const LEAST_GROUPS: usize = 6;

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
pub struct Inputs {
    pub input: Vector,
    pub xs: Vec<u64>,
    /// Empty unless the case has a use for `y`.
    pub ys: Vec<u64>,
    pub operands: Vec<Operands>,
}

pub struct InputGenerator<'a> {
    t: &'a Test<'a>,
    case: &'a Case,
    input: Vector,
    /// The trials so far for each size of group, so that a later launch goes on where the last one stopped.
    trials: BTreeMap<usize, usize>,
}

impl<'a> InputGenerator<'a> {
    pub fn new(t: &'a Test<'a>, case: &'a Case, input: Vector) -> Self {
        Self { t, case, input, trials: BTreeMap::new() }
    }

    fn trials_per_lane(&self) -> usize {
        let picks_a_lane = matches!(self.case.op.operand, Operand::SameLane | Operand::Distance | Operand::Rotation);
        self.case.op.values.trials_per_lane().max(picks_a_lane.into())
    }

    /// How many copies of `work_group` it takes for each lane of each size of group to decide a result.
    pub fn work_groups_wanted(&self, work_group: &Layout) -> usize {
        let for_size = |size: usize| {
            let trials = ((size + 2) * self.trials_per_lane()).max(LEAST_TRIALS);
            let left = trials.saturating_sub(self.trials.get(&size).copied().unwrap_or(0));
            left.div_ceil(work_group.groups.iter().filter(|group| group.len() == size).count())
        };
        let wanted = work_group.groups.iter().map(|group| for_size(group.len())).max().unwrap_or(0);
        let most_items = if self.t.thorough() { MOST_ITEMS * 64 } else { MOST_ITEMS };
        wanted.min(most_items / work_group.items()).max(LEAST_GROUPS.div_ceil(work_group.groups.len())).max(2)
    }

    /// Arguments that are valid whatever the layout turns out to be.
    pub fn zeros(&self, items: usize) -> Inputs {
        Inputs {
            input: self.input,
            xs: vec![0; items * self.input.stride()],
            ys: Vec::new(),
            operands: vec![Operands::default(); items],
        }
    }

    pub fn generate(&mut self, layout: &Layout) -> Inputs {
        let Case { op, flow, .. } = self.case;
        let input = self.input;
        let per_lane = self.trials_per_lane().max(1);
        let mut rng = self.t.rng();
        let random = &mut RandomValues::new(&mut *rng, input.element);
        let mut inputs = self.zeros(layout.items());
        if op.values == Values::Pairs || matches!(flow, Flow::Loop | Flow::UnevenLoop) {
            inputs.ys = inputs.xs.iter().map(|_| random.any()).collect();
        }
        for group in &layout.groups {
            let count = self.trials.entry(group.len()).or_default();
            let number = *count;
            *count += 1;
            let turn = lane_in_turn(number / per_lane, group.len());
            let active = active_lanes(random, *flow, number, turn, group.len());
            // What inactive lanes hold must not matter.
            if active.len() < group.len() {
                group.iter().for_each(|item| inputs.xs[item * input.stride()] = random.any());
            }
            if active.is_empty() {
                continue;
            }
            let deciding = active.iter().position(|&lane| lane == turn).unwrap_or(0);
            let values = op.values.draw(random, input, Trial { number, lanes: active.len(), deciding });
            let max = layout.max_of(group[0]).clamp(1, layout.items().max(128));
            let clusters = &op.clusters[..op.clusters.partition_point(|&size| size as usize <= max)];
            // By chance, since taking turns would tie each size to one pattern of values.
            let m = if clusters.is_empty() { 0 } else { clusters[random.below(clusters.len())] };
            let trips = if *flow == Flow::UnevenLoop { 1 + random.below(4) as u32 } else { 3 };
            let rotation = [turn, turn, turn + max, turn.wrapping_neg()][random.below(4)];
            for (&lane, value) in active.iter().zip(values.chunks(input.width)) {
                let n = match op.operand {
                    Operand::Unused => 0,
                    Operand::SameLane => active[deciding],
                    Operand::OwnLane => active[random.below(active.len())],
                    Operand::Distance if number % 3 == 2 => random.below(max),
                    Operand::Distance => turn,
                    Operand::Rotation => rotation,
                };
                inputs.operands[group[lane]] = Operands { n: n as u32, m, active: 1, trips };
                inputs.xs[group[lane] * input.stride()..][..input.width].copy_from_slice(value);
            }
        }
        inputs
    }
}

/// The last lane, the first, and then all of them in an order that spreads a short run over the group.
fn lane_in_turn(turn: usize, size: usize) -> usize {
    /// A prime larger than any group, so that its multiples visit every lane.
    const STEP: u64 = 2_654_435_761;
    if turn == 0 { size - 1 } else { ((turn as u64 - 1) * STEP % size as u64) as usize }
}

fn active_lanes(random: &mut RandomValues, flow: Flow, number: usize, turn: usize, size: usize) -> Vec<usize> {
    let pattern = random.below(8);
    let is_active = |&lane: &usize| match flow {
        Flow::Straight | Flow::Loop | Flow::UnevenLoop | Flow::Function => true,
        Flow::Branch | Flow::GroupsReturned => number == 0 || pattern > 2,
        Flow::Diverged | Flow::DivergedAlone | Flow::LanesReturned => match pattern {
            0 => lane == turn,
            1 => lane >= turn,
            2 => lane <= turn,
            3 => lane % 2 == turn % 2,
            4 => lane > 0,
            5 => number.is_multiple_of(2),
            _ => lane == turn || random.below(2) == 1,
        },
    };
    (0..size).filter(is_active).collect()
}

impl Inputs {
    /// What each element of the result buffer must hold, and whether any result is defined at all.
    pub fn expected(&self, case: &Case, layout: &Layout) -> (Vec<Want<u64>>, bool) {
        let (input, result) = (self.input, case.op.result(self.input));
        let mut wants = vec![Want::Undefined; layout.items() * result.stride()];
        let mut any_defined = false;
        for group in &layout.groups {
            let first = group.iter().position(|&item| self.operands[item].active == 1);
            let lane = |(id, &item): (usize, &usize)| {
                let value = item * input.stride()..item * input.stride() + input.width;
                Lane {
                    id,
                    size: group.len(),
                    max: layout.max_of(item),
                    first: first.unwrap_or(0),
                    active: self.operands[item].active == 1,
                    n: self.operands[item].n as usize,
                    m: self.operands[group[first.unwrap_or(0)]].m as usize,
                    x: &self.xs[value.clone()],
                    y: self.ys.get(value).unwrap_or_default(),
                }
            };
            let lanes: Vec<Lane> = group.iter().enumerate().map(lane).collect();
            case.op.expect(input, &lanes, &mut |lane, component, want| {
                any_defined |= lanes[lane].active && want != Want::Undefined;
                wants[group[lane] * result.stride() + component] = want;
            });
            for lane in lanes.iter().filter(|lane| !lane.active) {
                wants[group[lane.id] * result.stride()] = Want::Exactly(result.element.poison());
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
