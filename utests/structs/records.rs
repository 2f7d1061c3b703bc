//! The records that are tested.

use super::layout::Shape::{self, *};
use cl_utest::Named;
use cl_utest::Type::{self, *};

#[derive(Clone)]
pub struct Record {
    pub name: &'static str,
    pub shape: Shape,
}

impl Named for Record {
    fn name(&self) -> String {
        self.name.into()
    }
}

fn scalars(elements: &[Type]) -> Shape {
    Struct(elements.iter().copied().map(Scalar).collect())
}

pub fn array(element: Type, length: usize) -> Shape {
    Array(Scalar(element).into(), length)
}

fn packed(record: Shape) -> Shape {
    Packed(record.into())
}

pub fn all() -> Vec<Record> {
    let byte = || Scalar(Uchar);
    let records = [
        // Sizes on both sides of those that calling conventions pass in registers.
        ("three_bytes", Struct(vec![Scalar(Char), array(Uchar, 2)])),
        ("two_registers", scalars(&[Float, Short, Float])),
        ("padded", scalars(&[Char, Long, Ushort, Double, Uchar])),
        ("packed", packed(scalars(&[Uchar, Uint, Short]))),
        ("packed_wide", packed(Struct(vec![byte(), Scalar(Long), Scalar(Float), Vector(Char, 2), array(Ushort, 2)]))),
        (
            "packed_nested",
            Struct(vec![byte(), packed(Struct(vec![byte(), scalars(&[Char, Int])])), PackedMember(Scalar(Int).into())]),
        ),
        (
            "aligned",
            Aligned(
                Struct(vec![byte(), AlignedMember(Scalar(Short).into(), 8), Aligned(scalars(&[Int]).into(), 32)])
                    .into(),
                64,
            ),
        ),
        (
            "packed_aligned",
            Aligned(packed(Struct(vec![byte(), Scalar(Int), AlignedMember(Scalar(Float).into(), 2)])).into(), 4),
        ),
        ("nested_arrays", Struct(vec![Array(scalars(&[Int, Char]).into(), 2), Array(array(Short, 3).into(), 2)])),
        ("vectors", Struct(vec![byte(), Vector(Char, 3), byte(), Vector(Float, 3), Vector(Ushort, 2)])),
        ("wide_vector", Struct(vec![Scalar(Short), Vector(Int, 8), byte()])),
        ("union", Union(vec![array(Uint, 2), Vector(Short, 2), scalars(&[Char, Ushort, Uchar])])),
        (
            "union_in_struct",
            Struct(vec![byte(), Union(vec![Scalar(Float), array(Uchar, 3), Scalar(Int)]), Scalar(Short)]),
        ),
        ("bit_fields", Struct(vec![Bits(Uchar, &[1, -7]), Bits(Uint, &[-5, 17, -1, -9]), Bits(Ushort, &[-11, 5])])),
        ("packed_bit_fields", packed(Struct(vec![Bits(Uchar, &[-3, 5]), Bits(Ulong, &[19, -32, 2, -11])]))),
    ];
    records.into_iter().map(|(name, shape)| Record { name, shape }).collect()
}
