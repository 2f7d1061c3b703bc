//! OpenCL C's scalar types, as Rust types and as values.

use bytemuck::Pod;
use half::f16;
use std::fmt;

/// The byte that fills outputs before a kernel runs.
pub const POISON: u8 = 0xA5;

/// The byte that fills a worker's freed heap memory. Fresh memory holds its complement.
pub const FREED_BYTE: u8 = 0xDB;

/// The value of an element that nothing has written.
pub fn poison<T: Pod>() -> T {
    let mut value = T::zeroed();
    bytemuck::bytes_of_mut(&mut value).fill(POISON);
    value
}

/// A Rust type that is one of OpenCL C's scalars.
pub trait Scalar: Pod + PartialOrd + fmt::Debug {
    /// Which one.
    const TYPE: Type;
    /// The bit pattern, zero-extended.
    fn bits(self) -> u64;
    /// The value with these low bits.
    fn with_bits(bits: u64) -> Self;
}

macro_rules! scalars {
    ($($variant:ident $name:literal $rust:ty, $unsigned:ty;)*) => {
        /// A scalar type as a value, to make a test's parameter of. It displays as its OpenCL C name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Type {
            $(#[doc = concat!("`", $name, "`")] $variant),*
        }

        impl Type {
            /// Every scalar type.
            pub const ALL: [Self; 11] = [$(Self::$variant),*];

            /// The name in OpenCL C.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// The size in bytes.
            pub const fn size(self) -> usize {
                match self { $(Self::$variant => size_of::<$rust>()),* }
            }
        }

        $(impl Scalar for $rust {
            const TYPE: Type = Type::$variant;

            fn bits(self) -> u64 {
                bytemuck::cast::<_, $unsigned>(self).into()
            }

            fn with_bits(bits: u64) -> Self {
                bytemuck::cast(bits as $unsigned)
            }
        })*
    };
}

scalars! {
    Char "char" i8, u8;
    Uchar "uchar" u8, u8;
    Short "short" i16, u16;
    Ushort "ushort" u16, u16;
    Int "int" i32, u32;
    Uint "uint" u32, u32;
    Long "long" i64, u64;
    Ulong "ulong" u64, u64;
    Half "half" f16, u16;
    Float "float" f32, u32;
    Double "double" f64, u64;
}

/// `with_type!(ty, T => expression)` evaluates the expression with `T` as the Rust type of a [`Type`].
#[macro_export]
macro_rules! with_type {
    ($type:expr, $T:ident => $body:expr) => {
        $crate::with_type!(@each $type, $T, $body, Char i8, Uchar u8, Short i16, Ushort u16, Int i32, Uint u32,
            Long i64, Ulong u64, Half $crate::f16, Float f32, Double f64)
    };
    (@each $type:expr, $T:ident, $body:expr, $($variant:ident $rust:ty),*) => {
        match $type {
            $($crate::Type::$variant => {
                type $T = $rust;
                $body
            })*
        }
    };
}

impl Type {
    /// The integer types.
    pub const INTEGERS: [Self; 8] =
        [Self::Char, Self::Uchar, Self::Short, Self::Ushort, Self::Int, Self::Uint, Self::Long, Self::Ulong];
    /// The floating-point types.
    pub const FLOATS: [Self; 3] = [Self::Half, Self::Float, Self::Double];

    /// The width in bits.
    pub const fn width(self) -> u32 {
        self.size() as u32 * 8
    }

    /// Whether this is `half`, `float` or `double`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    /// Whether the type has negative values.
    pub const fn is_signed(self) -> bool {
        !matches!(self, Self::Uchar | Self::Ushort | Self::Uint | Self::Ulong)
    }

    /// The value that an integer type gives to the low bits of `bits`.
    pub const fn integer(self, bits: u64) -> i128 {
        let unused = 64 - self.width();
        if self.is_signed() { ((bits << unused) as i64 >> unused) as i128 } else { (bits << unused >> unused) as i128 }
    }

    /// The value of `bits` in this type; exact for floating-point types.
    pub fn real(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::with_bits(bits).to_f64(),
            Self::Float => f32::with_bits(bits).into(),
            Self::Double => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    /// The bits of the nearest value to `value` in a floating-point type; of its integer part in others.
    pub fn bits_of(self, value: f64) -> u64 {
        match self {
            Self::Half => f16::from_f32(rounded_to_odd(value)).bits(),
            Self::Float => (value as f32).bits(),
            Self::Double => value.bits(),
            _ => value as i128 as u64 & self.mask(),
        }
    }

    /// The bits of an element of an output that was never written.
    pub const fn poison(self) -> u64 {
        u64::from_ne_bytes([POISON; 8]) & self.mask()
    }

    /// All of the type's bits.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    /// The bits of the values where arithmetic tends to go wrong; for floats, specials too.
    pub fn boundaries(self) -> Vec<u64> {
        let sign = 1 << (self.width() - 1);
        if !self.is_float() {
            let middle = 1 << (self.width() / 2);
            let ends = [0, 1, 2, self.mask(), self.mask() - 1, sign, sign - 1, sign + 1];
            return ends.into_iter().chain([middle, middle - 1, middle / 2, self.mask() ^ (middle - 1)]).collect();
        }
        let (one, infinity) = (self.bits_of(1.0), self.bits_of(f64::INFINITY));
        let smallest_normal = 1 << infinity.trailing_zeros();
        let magnitudes = [0, 1, smallest_normal - 1, smallest_normal, one - 1, one, one + 1, infinity - 1, infinity];
        magnitudes.into_iter().flat_map(|bits| [bits, bits | sign]).chain([self.bits_of(f64::NAN)]).collect()
    }

    /// The bytes of an array of this type with the given bit patterns.
    pub fn encode(self, values: impl IntoIterator<Item = u64>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for bits in values {
            with_type!(self, T => bytes.extend_from_slice(bytemuck::bytes_of(&T::with_bits(bits))));
        }
        bytes
    }

    /// The bit patterns in an array of this type.
    pub fn decode(self, bytes: &[u8]) -> impl Iterator<Item = u64> {
        bytes
            .chunks_exact(self.size())
            .map(move |chunk| with_type!(self, T => bytemuck::pod_read_unaligned::<T>(chunk).bits()))
    }

    /// A value as failure messages print it.
    pub fn show(self, bits: u64) -> String {
        let digits = self.size() * 2 + 2;
        match self {
            Self::Double => format!("{:?} ({bits:#0digits$x})", self.real(bits)),
            Self::Half | Self::Float => format!("{:?} ({bits:#0digits$x})", self.real(bits) as f32),
            _ if bits < 256 => self.integer(bits).to_string(),
            _ => format!("{} ({bits:#0digits$x})", self.integer(bits)),
        }
    }
}

/// An inexact result gets an odd last bit, so that rounding it again gives what rounding once would.
/// `f16::from_f64` drops the low bits first, and so takes some values for ties.
fn rounded_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    match f64::from(nearest) {
        _ if nearest.to_bits() % 2 == 1 => nearest,
        widened if widened < value => nearest.next_up(),
        widened if widened > value => nearest.next_down(),
        _ => nearest,
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Type::Half;

    #[test]
    fn a_half_is_rounded_once() {
        let rounded =
            [1704.5, 1704.500244140625, 1704.5 + 1e-10, 1705.5 - 1e-10].map(|value| Half.real(Half.bits_of(value)));
        assert_eq!(rounded, [1704.0, 1705.0, 1705.0, 1705.0]);
    }
}
