//! One evaluation, as a host reference sees it.

use super::{Format, Formats};
use cl_utest::{Type, Want};

/// The allowed bit patterns of one result.
pub type Wanted = Want<u64>;

/// One component of one work-item's result, with the operands that it came from.
pub struct Call<'a> {
    pub formats: &'a Formats,
    pub types: &'a [Type],
    /// Each operand's components.
    pub operands: [&'a [u64]; 3],
    pub width: usize,
    pub lane: usize,
}

impl Call<'_> {
    /// The operand's component in this lane; a scalar operand serves every lane.
    pub fn bits(&self, operand: usize) -> u64 {
        let components = self.operands[operand];
        components[self.lane % components.len()]
    }

    /// The operands in this lane, then zeros.
    pub fn integers(&self) -> [i128; 3] {
        std::array::from_fn(|k| self.types.get(k).map_or(0, |element| element.integer(self.bits(k))))
    }

    /// All components of an operand.
    pub fn vector(&self, operand: usize) -> Vec<f64> {
        self.operands[operand].iter().map(|&bits| self.types[operand].real(bits)).collect()
    }

    pub fn format_of(&self, element: Type) -> Format {
        self.formats.get(element).expect("a floating-point type")
    }

    /// The format of the first operand.
    pub fn format(&self) -> Format {
        self.format_of(self.types[0])
    }

    /// What `rule` allows for this lane's operands, and for each way in which the device may flush them.
    pub fn reals(&self, rule: impl Fn([f64; 3]) -> Wanted) -> Wanted {
        self.reals_flushing(self.format().flushes, rule)
    }

    /// As [`reals`](Self::reals), for a function that decides itself whether it may flush.
    pub fn reals_flushing(&self, flushes: bool, rule: impl Fn([f64; 3]) -> Wanted) -> Wanted {
        let given = std::array::from_fn(|k| self.types.get(k).map_or(0.0, |element| element.real(self.bits(k))));
        let format = self.format();
        if !flushes || !given.iter().any(|&value| format.is_subnormal(value)) {
            return rule(given);
        }
        let mut readings = vec![given];
        for operand in (0..3).filter(|&operand| format.is_subnormal(given[operand])) {
            for mut reading in readings.clone() {
                for zero in [0.0, -0.0] {
                    reading[operand] = zero;
                    readings.push(reading);
                }
            }
        }
        let mut wants: Vec<Wanted> = readings.into_iter().map(rule).collect();
        wants.dedup();
        if wants.contains(&Want::Undefined) { Want::Undefined } else { Want::AnyOf(wants) }
    }
}

/// An integer result, modulo the size of its type.
pub fn integer(value: i128) -> Wanted {
    Want::Exactly(value as u64)
}

/// The result of a relation: true is 1 in a scalar and all ones in a vector.
pub fn truth(call: &Call, holds: bool) -> Wanted {
    integer(i128::from(holds) * if call.width == 1 { 1 } else { -1 })
}
