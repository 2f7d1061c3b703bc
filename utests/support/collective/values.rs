//! Arguments that expose a wrong answer, and whose right answer does not depend on the order of operations.

use super::Operator;
use cl_utest::rand::{Rng, RngExt};
use cl_utest::{Type, Vector};

/// What a group's active lanes are given as `x`.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Any,
    /// Any values, as `y` too.
    Pairs,
    Summands,
    Factors,
    /// The deciding lane alone has the result of this operator.
    Extreme(Operator),
    /// Few lanes differ from this operator's identity in any one bit.
    SparseBits(Operator),
    Predicates,
    ZeroOrOne,
    NearlyEqual,
    /// A `uint4` of each lane's own.
    BitFields,
    /// One `uint4` for the whole group.
    SameBitField,
}

/// The call that one group makes.
#[derive(Clone, Copy)]
pub struct Trial {
    /// Counts the groups of this size.
    pub number: usize,
    /// The number of active lanes.
    pub lanes: usize,
    /// The one among them that gets the value that matters most.
    pub deciding: usize,
}

/// Draws values of one type, as bit patterns.
pub struct RandomValues<'a> {
    pub rng: &'a mut dyn Rng,
    element: Type,
    boundaries: Vec<u64>,
}

impl Values {
    pub fn for_operator(operator: Operator) -> Self {
        match operator {
            Operator::Add => Self::Summands,
            Operator::Mul => Self::Factors,
            Operator::Min | Operator::Max => Self::Extreme(operator),
            Operator::And | Operator::Or => Self::SparseBits(operator),
            Operator::Xor => Self::Any,
            Operator::LogicalAnd | Operator::LogicalOr | Operator::LogicalXor => Self::Predicates,
        }
    }

    pub fn is_bit_field(self) -> bool {
        matches!(self, Self::BitFields | Self::SameBitField)
    }

    /// How many trials each lane decides; 0 where every lane counts in every trial.
    pub fn trials_per_lane(self) -> usize {
        match self {
            Self::Any | Self::Pairs | Self::Summands | Self::BitFields => 0,
            Self::Factors | Self::Extreme(_) | Self::SparseBits(_) | Self::SameBitField => 1,
            Self::NearlyEqual => 2,
            Self::Predicates | Self::ZeroOrOne => 3,
        }
    }

    /// The components of each active lane's value, one lane after another.
    pub fn draw(self, random: &mut RandomValues, input: Vector, trial: Trial) -> Vec<u64> {
        match self {
            Self::Any | Self::Pairs => (0..trial.lanes * input.width).map(|_| random.any()).collect(),
            Self::Summands => random.summands(trial),
            Self::Factors => random.factors(trial),
            Self::Extreme(operator) => random.extreme(operator, trial),
            Self::SparseBits(operator) => random.sparse_bits(operator, trial),
            Self::Predicates => random.predicates(trial, true),
            Self::ZeroOrOne => random.predicates(trial, false),
            Self::NearlyEqual => random.nearly_equal(trial),
            Self::BitFields => (0..trial.lanes).flat_map(|lane| random.bit_field(lane)).collect(),
            Self::SameBitField => random.bit_field(trial.deciding).repeat(trial.lanes),
        }
    }
}

impl<'a> RandomValues<'a> {
    pub fn new(rng: &'a mut dyn Rng, element: Type) -> Self {
        let boundaries = element.boundaries().into_iter().filter(|&bits| is_ordinary(element, bits)).collect();
        Self { rng, element, boundaries }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.rng.random_range(0..limit)
    }

    fn bits(&mut self) -> u64 {
        self.rng.next_u64() & self.element.mask()
    }

    fn boundary(&mut self) -> u64 {
        let index = self.below(self.boundaries.len());
        self.boundaries[index]
    }

    /// Any value but a NaN or a subnormal.
    pub fn any(&mut self) -> u64 {
        let bits = self.bits();
        if self.below(8) > 0 && is_ordinary(self.element, bits) { bits } else { self.boundary() }
    }

    /// The magnitude up to which a signed or floating-point type holds every integer.
    fn exact_limit(&self) -> u64 {
        match self.element {
            Type::Half => (1 << 11) - 1,
            Type::Float => (1 << 24) - 1,
            Type::Double => (1 << 53) - 1,
            signed => signed.mask() >> 1,
        }
    }

    /// A power of two that keeps those integers normal and finite.
    fn scale(&mut self) -> f64 {
        let exponents = if self.element == Type::Half { -14..=4 } else { -100..=100 };
        2_f64.powi(self.rng.random_range(exponents))
    }

    /// `scale` applies to floating-point types only.
    fn signed(&self, magnitude: u64, negative: bool, scale: f64) -> u64 {
        let value = if negative { -(magnitude as i64) } else { magnitude as i64 };
        if self.element.is_float() {
            self.element.bits_of(value as f64 * scale)
        } else {
            value as u64 & self.element.mask()
        }
    }

    /// Unsigned sums wrap. In other types the terms of each sign share the exact range, so that no
    /// subset overflows or rounds.
    fn summands(&mut self, trial: Trial) -> Vec<u64> {
        if !self.element.is_signed() {
            return (0..trial.lanes).map(|_| self.any()).collect();
        }
        let (mut room, scale) = ([self.exact_limit(); 2], self.scale());
        let mut values = vec![0; trial.lanes];
        for step in 0..trial.lanes {
            let sign = [self.below(2), 0, 1][trial.number % 3];
            let magnitude = match step {
                0 => self.rng.random_range(room[sign] / 2..=room[sign]),
                _ => self.rng.random_range(0..=room[sign].div_ceil((trial.lanes - step) as u64)),
            };
            room[sign] -= magnitude;
            values[(trial.deciding + step) % trial.lanes] = self.signed(magnitude, sign == 1, scale);
        }
        values
    }

    /// Unsigned products wrap, and odd factors keep them from zero. In other types the whole
    /// product stays in the exact range.
    fn factors(&mut self, trial: Trial) -> Vec<u64> {
        let (mut room, mut values) = (self.exact_limit(), vec![0; trial.lanes]);
        for step in 0..trial.lanes {
            let lane = (trial.deciding + step) % trial.lanes;
            if !self.element.is_signed() {
                values[lane] = self.bits() | u64::from(step > 0);
                continue;
            }
            let most = if step == 0 { (room >> self.below(12)).max(3) } else { room.min(3) };
            let magnitude = self.rng.random_range(most.div_ceil(2)..=most);
            let negative = self.below(2) == 1;
            let scale = if step == 0 { self.scale() } else { 1.0 };
            room /= magnitude;
            values[lane] = self.signed(magnitude, negative, scale);
        }
        if trial.number % 11 == 10 {
            values[self.below(trial.lanes)] = 0;
        }
        values
    }

    fn extreme(&mut self, operator: Operator, trial: Trial) -> Vec<u64> {
        let (element, centre, boundary) = (self.element, self.any(), self.boundary());
        let top_bit = 1 << (element.width() - 1);
        let draw = |_| match trial.number % 5 {
            0 => self.any() & !top_bit,
            1 => self.any() | top_bit,
            2 => self.any(),
            // Neighbours, which only the whole precision tells apart.
            3 => Some(centre ^ self.bits() & 0x3f).filter(|&bits| is_ordinary(element, bits)).unwrap_or(centre),
            _ if trial.number.is_multiple_of(2) => boundary,
            _ => self.boundary(),
        };
        let mut values: Vec<u64> = (0..trial.lanes).map(draw).collect();
        let fold = |operator: Operator| values.iter().fold(values[0], |a, &b| operator.apply(element, a, b));
        let best = fold(operator);
        let worst = fold(if operator == Operator::Min { Operator::Max } else { Operator::Min });
        values.iter_mut().filter(|value| **value == best).for_each(|value| *value = worst);
        values[trial.deciding] = best;
        values
    }

    fn sparse_bits(&mut self, operator: Operator, trial: Trial) -> Vec<u64> {
        let mut values = vec![0; trial.lanes];
        // A bit that two lanes set tells an or from a sum or an exclusive or.
        for bit in 0..self.element.width() {
            for _ in 0..self.below(3) {
                values[self.below(trial.lanes)] |= 1 << bit;
            }
        }
        let own = 1 << self.below(self.element.width() as usize);
        values.iter_mut().for_each(|value| *value &= !own);
        values[trial.deciding] |= own;
        let flip = if operator == Operator::And { self.element.mask() } else { 0 };
        values.into_iter().map(|value| value ^ flip).collect()
    }

    fn predicates(&mut self, trial: Trial, any_int: bool) -> Vec<u64> {
        let predicate = |lane| {
            let holds = match trial.number % 9 {
                0 => true,
                3 => false,
                6 => self.below(2) == 1,
                1 | 4 | 7 => lane != trial.deciding,
                _ => lane == trial.deciding,
            };
            match (holds, any_int) {
                (false, _) => 0,
                (true, false) => 1,
                (true, true) => [1 << self.below(32), 1 << 31, 1 << 16, self.any().max(1)][self.below(4)],
            }
        };
        (0..trial.lanes).map(predicate).collect()
    }

    /// Equal values, or equal but for one bit in one lane; for floats also NaNs and both zeros.
    fn nearly_equal(&mut self, trial: Trial) -> Vec<u64> {
        let (element, width) = (self.element, self.element.width() as usize);
        let mut values = vec![self.any(); trial.lanes];
        match trial.number % 8 {
            // Whether a lone lane is compared with itself is not specified.
            2 if element.is_float() && trial.lanes > 1 => values.fill(element.bits_of(f64::NAN)),
            4 if element.is_float() => values.iter_mut().zip(0..).for_each(|(zero, n)| *zero = (n & 1) << (width - 1)),
            0 | 2 | 4 | 6 => {}
            odd => {
                let bit = [0, width - 1, self.below(width), self.below(width)][odd / 2];
                let other = values[0] ^ 1 << bit;
                values[trial.deciding] = if is_ordinary(element, other) { other } else { element.bits_of(1.5) };
            }
        }
        values
    }

    /// 128 bits, dense or sparse, which often go on past the last lane.
    fn bit_field(&mut self, lane: usize) -> [u64; 4] {
        let (noise, own, other): (u128, u128, u128) = (self.rng.random(), 1 << (lane % 128), 1 << self.below(128));
        let bits = [noise, noise, own, !own, own | other, other, noise << (lane % 128), u128::MAX][self.below(8)];
        [0, 32, 64, 96].map(|shift| u64::from((bits >> shift) as u32))
    }
}

/// Not a NaN, which has no order, and not a subnormal, which a device may flush.
fn is_ordinary(element: Type, bits: u64) -> bool {
    let infinity: u64 = match element {
        Type::Half => 0x7c00,
        Type::Float => 0x7f80_0000,
        Type::Double => 0x7ff << 52,
        _ => return true,
    };
    let magnitude = bits & element.mask() >> 1;
    magnitude == 0 || (1 << infinity.trailing_zeros()..=infinity).contains(&magnitude)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::SeedableRng;

    fn draws(values: Values, element: Type) -> Vec<Vec<u64>> {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut random = RandomValues::new(&mut rng, element);
        let trial = |number| Trial { number, lanes: 1 + number * 3, deciding: number };
        (0..60).map(|number| values.draw(&mut random, element.into(), trial(number))).collect()
    }

    #[test]
    fn float_sums_and_products_are_the_same_in_any_order() {
        for (element, operator) in Type::FLOATS.into_iter().flat_map(|ty| [(ty, Operator::Add), (ty, Operator::Mul)]) {
            for mut values in draws(Values::for_operator(operator), element) {
                let total = |values: &[u64]| values.iter().copied().reduce(|a, b| operator.apply(element, a, b));
                let drawn = total(&values).unwrap();
                values.sort_unstable();
                assert_eq!(element.real(drawn), element.real(total(&values).unwrap()));
                assert!(element.real(drawn).is_finite());
            }
        }
    }

    #[test]
    fn no_subset_of_signed_summands_overflows() {
        for values in draws(Values::Summands, Type::Char) {
            let terms = || values.iter().map(|&bits| Type::Char.integer(bits));
            assert!(
                terms().filter(|&n| n > 0).sum::<i128>() <= 127 && terms().filter(|&n| n < 0).sum::<i128>() >= -128
            );
        }
    }
}
