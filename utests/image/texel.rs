//! The conversion rules between stored texels and the colours that kernels see.

use super::format::{Encoding, Format};
use cl_utest::rand::RngExt;
use cl_utest::sys::{CL_DEPTH, CL_INTENSITY, CL_LUMINANCE, CL_R, CL_RG, CL_RGB};
use cl_utest::{Test, Type, Want, f16};

/// Red, green, blue and alpha. Every `float`, `int` and `uint` is exact as an `f64`.
pub type Colour = [f64; 4];

/// The lowest and the highest value that a component may be read as.
pub type Interval = [f64; 2];

/// Whether colours are within what a format can hold, or beyond it.
#[derive(Clone, Copy)]
pub enum Range {
    Within,
    Beyond,
}

/// How far a written normalized value may be from the exact one, in steps.
const WRITE_ERROR: f64 = 0.6;

fn largest(stored: Type) -> f64 {
    (stored.mask() >> u32::from(stored.is_signed())) as f64
}

fn smallest(stored: Type) -> f64 {
    if stored.is_signed() { -largest(stored) - 1.0 } else { 0.0 }
}

fn srgb_to_linear(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn linear_to_srgb(value: f64) -> f64 {
    if value < 0.0031308 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// The ends and the middle of the range are exact, and other values are within some ulps.
fn normalized(steps: f64, most: f64, ulps: f64) -> Interval {
    let value = (steps / most).max(-1.0);
    let error = if value.fract() == 0.0 { 0.0 } else { ulps * (value.abs().log2().floor() - 23.0).exp2() };
    [value - error, value + error]
}

/// The shift and the largest value of red, green and blue in a packed word.
fn fields([red, green, blue]: [u32; 3]) -> [(u32, u64); 3] {
    [(green + blue, red), (blue, green), (0, blue)].map(|(shift, bits)| (shift, (1 << bits) - 1))
}

/// The values of the components' type that lie in an interval.
pub fn within(value_type: Type, [low, high]: Interval) -> Want<u64> {
    if !value_type.is_float() {
        return Want::Exactly(value_type.bits_of(low));
    }
    let (near_low, near_high) = (low as f32, high as f32);
    let low = if f64::from(near_low) < low { near_low.next_up() } else { near_low };
    let high = if f64::from(near_high) > high { near_high.next_down() } else { near_high };
    Want::Between(low.to_bits().into(), high.to_bits().into())
}

impl Format {
    /// Texels with boundary values in every channel. Floats are normal or zero, since images may
    /// flush the others.
    pub fn random_texels(self, t: &Test, count: usize) -> Vec<u8> {
        let stored = self.1.stored;
        let is_plain = |bits: &u64| match stored {
            Type::Half => f16::from_bits(*bits as u16).is_normal() || *bits == 0,
            Type::Float => f32::from_bits(*bits as u32).is_normal() || *bits == 0,
            _ => true,
        };
        let used = match self.1.encoding {
            Encoding::Packed(bits) => (1 << bits.iter().sum::<u32>()) - 1,
            _ => stored.mask(),
        };
        let (boundaries, mut rng) = (stored.boundaries(), t.rng());
        let words = (0..).map(|i| if i % 3 == 0 { boundaries[i / 3 % boundaries.len()] } else { rng.random() });
        stored.encode(words.map(|bits| bits & used).filter(is_plain).take(count * self.words()))
    }

    /// The `turn`th of a series of colours. In three turns, red and alpha each get values that only
    /// right rounding, or right saturation, stores correctly.
    pub fn colour(self, t: &Test, range: Range, turn: usize) -> Colour {
        let (stored, value_type, mut rng) = (self.1.stored, self.1.value_type(), t.rng());
        let (low, high) = match self.1.encoding {
            Encoding::Integer => (smallest(stored), largest(stored)),
            Encoding::Real => (-2000.0, 2000.0),
            _ => (if stored.is_signed() { -1.0 } else { 0.0 }, 1.0),
        };
        std::array::from_fn(|component| {
            let steps = match self.1.encoding {
                Encoding::Normalized => largest(stored),
                Encoding::Packed(bits) => fields(bits)[component % 3].1 as f64,
                _ => 1.0,
            };
            let (inside, beyond) = (rng.random_range(low..high), rng.random_range(0.01..2.0) * high);
            let value = match (range, (turn + component) % 4) {
                (Range::Beyond, 0 | 2) => high + beyond,
                (Range::Beyond, _) => low - beyond,
                (_, 0) => ((inside.abs() * steps).floor().min(high * steps - 1.0) + 0.8) / steps,
                (_, 1) => ((inside * steps).floor() + 0.2) / steps,
                (_, 2) => [low, high][rng.random_range(0..2)],
                _ => inside,
            };
            match value_type {
                Type::Float => f64::from(value as f32),
                _ => value.round().clamp(smallest(value_type), largest(value_type)),
            }
        })
    }

    /// The components that a read of these bytes may give.
    pub fn decode(self, texel: &[u8], ulps: f64) -> [Interval; 4] {
        let stored = self.1.stored;
        let words: Vec<u64> = stored.decode(texel).collect();
        let mut colour = [[0.0; 2], [0.0; 2], [0.0; 2], [1.0; 2]];
        for (channel, &component) in self.0.components.iter().enumerate() {
            let value = || stored.real(words[channel]);
            colour[component] = match self.1.encoding {
                Encoding::Integer | Encoding::Real => [value(); 2],
                Encoding::Normalized if self.is_srgb() && component < 3 => {
                    [-0.5, 0.5].map(|error| srgb_to_linear(((value() + error) / 255.0).clamp(0.0, 1.0)))
                }
                Encoding::Normalized => normalized(value(), largest(stored), ulps),
                Encoding::Packed(bits) => {
                    let (shift, most) = fields(bits)[channel];
                    let (steps, most) = ((words[0] >> shift & most) as f64, most as f64);
                    // No precision is given for 5 and 6 bits, so the value need only round back.
                    if bits[0] == 10 { normalized(steps, most, ulps) } else { [-0.5, 0.5].map(|e| (steps + e) / most) }
                }
            };
        }
        match self.0.code {
            // The kernels spread a depth over all components.
            CL_INTENSITY | CL_DEPTH => [colour[0]; 4],
            CL_LUMINANCE => [colour[0], colour[0], colour[0], colour[3]],
            _ => colour,
        }
    }

    /// What `CLK_ADDRESS_CLAMP` gives outside the image.
    pub fn border(self) -> Colour {
        [0.0, 0.0, 0.0, f64::from(matches!(self.0.code, CL_R | CL_RG | CL_RGB | CL_LUMINANCE))]
    }

    /// What one stored word may be after `colour` was written.
    pub fn encode(self, colour: Colour, word: usize) -> Want<u64> {
        let (stored, component) = (self.1.stored, self.0.components[word]);
        let value = colour[component];
        let steps = |exact: f64, low: f64, high: f64| {
            [(exact - WRITE_ERROR).ceil(), (exact + WRITE_ERROR).floor()].map(|end| end.clamp(low, high))
        };
        match self.1.encoding {
            Encoding::Integer => Want::Exactly(stored.bits_of(value.clamp(smallest(stored), largest(stored)))),
            Encoding::Real => {
                // A half is rounded to nearest or towards zero.
                let nearest = stored.bits_of(value);
                let towards_zero = nearest - u64::from(stored.real(nearest).abs() > value.abs());
                let smallest_normal = f64::from(f16::MIN_POSITIVE);
                let flushed = (value.abs() < smallest_normal && stored == Type::Half).then_some(Want::equal(0));
                Want::AnyOf([nearest, towards_zero].map(Want::equal).into_iter().chain(flushed).collect())
            }
            Encoding::Normalized => {
                let value = if self.is_srgb() && component < 3 { linear_to_srgb(value) } else { value };
                let [low, high] = steps(value * largest(stored), smallest(stored), largest(stored));
                // Both of the two lowest signed values mean -1.
                let high = if stored.is_signed() { high.max(-largest(stored)) } else { high };
                Want::Between(stored.bits_of(low), stored.bits_of(high))
            }
            Encoding::Packed(bits) => {
                let used: u32 = bits.iter().sum();
                let mut words: Vec<u64> = (0..1 << (stored.width() - used)).map(|unused| unused << used).collect();
                for (value, (shift, most)) in colour.into_iter().zip(fields(bits)) {
                    let ends = steps(value * most as f64, 0.0, most as f64);
                    words = words.iter().flat_map(|word| ends.map(|end| word | (end as u64) << shift)).collect();
                    words.dedup();
                }
                Want::AnyOf(words.into_iter().map(Want::Exactly).collect())
            }
        }
    }

    /// The colour as a kernel or `clEnqueueFillImage` takes it.
    pub fn colour_bits(self, colour: Colour) -> [u32; 4] {
        colour.map(|value| self.1.value_type().bits_of(value) as u32)
    }
}
