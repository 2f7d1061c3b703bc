//! The host's model of OpenCL C types: one description gives the offsets and the C declaration.

use super::leaf::{Field, Leaf};
use cl_utest::{RecordLayout, Type, TypeLayout};

/// A type.
#[derive(Clone)]
pub enum Shape {
    Scalar(Type),
    Vector(Type, usize),
    /// An unsigned integer cut into fields from bit 0 up; a negative width makes a field signed.
    Bits(Type, &'static [i32]),
    Array(Box<Shape>, usize),
    Struct(Vec<Shape>),
    /// Only the first member is ever written, so it must cover the others and have no padding.
    Union(Vec<Shape>),
    /// `packed` on a struct or union type.
    Packed(Box<Shape>),
    /// `aligned` on a struct or union type.
    Aligned(Box<Shape>, usize),
    /// `packed` on one member.
    PackedMember(Box<Shape>),
    /// `aligned` on one member.
    AlignedMember(Box<Shape>, usize),
}

use Shape::*;

/// The parts of a struct or union type.
struct Record<'a> {
    members: &'a [Shape],
    is_union: bool,
    is_packed: bool,
}

impl Record<'_> {
    fn layout(&self) -> RecordLayout {
        let members = self.members.iter().map(|member| member.layout_as_member(self.is_packed));
        if self.is_union { RecordLayout::of_union(members) } else { RecordLayout::of_struct(members) }
    }
}

impl Shape {
    fn record(&self) -> Record<'_> {
        match self {
            Struct(members) => Record { members, is_union: false, is_packed: false },
            Union(members) => Record { members, is_union: true, is_packed: false },
            Packed(inner) => Record { is_packed: true, ..inner.record() },
            Aligned(inner, _) => inner.record(),
            _ => panic!("only a struct or a union has members"),
        }
    }

    fn layout(&self) -> TypeLayout {
        match self {
            Scalar(element) | Bits(element, _) => TypeLayout::of(*element),
            Vector(element, lanes) => TypeLayout::of(cl_utest::Vector::new(*element, *lanes)),
            Array(element, length) => element.layout().array(*length),
            PackedMember(member) | AlignedMember(member, _) => member.layout(),
            Aligned(record, least) => record.layout().aligned(*least).padded(),
            Struct(_) | Union(_) | Packed(_) => self.record().layout().whole,
        }
    }

    fn layout_as_member(&self, packed: bool) -> TypeLayout {
        match self {
            AlignedMember(member, least) => member.layout_as_member(packed).aligned(*least),
            PackedMember(member) => member.layout_as_member(true),
            _ => self.layout().as_member(packed),
        }
    }

    fn members_with_offsets(&self) -> Vec<(&Shape, usize)> {
        let record = self.record();
        record.members.iter().zip(record.layout().offsets).collect()
    }

    pub fn alignment(&self) -> usize {
        self.layout().alignment
    }

    pub fn size(&self) -> usize {
        self.layout().size
    }

    pub fn has_three_component_vector(&self) -> bool {
        match self {
            Scalar(_) | Bits(..) => false,
            Vector(_, lanes) => *lanes == 3,
            Struct(members) | Union(members) => members.iter().any(Self::has_three_component_vector),
            Array(inner, _) | Packed(inner) | Aligned(inner, _) | PackedMember(inner) | AlignedMember(inner, _) => {
                inner.has_three_component_vector()
            }
        }
    }

    /// The C declaration of `name` with this type; members are called `m0`, `m1` and so on.
    pub fn declaration(&self, name: &str) -> String {
        self.declare(name, "")
    }

    fn declare(&self, name: &str, type_attributes: &str) -> String {
        match self {
            Scalar(element) | Bits(element, _) => format!("{element} {name}"),
            Vector(element, lanes) => format!("{element}{lanes} {name}"),
            Array(element, length) => element.declaration(&format!("{name}[{length}]")),
            PackedMember(member) => format!("{} __attribute__((packed))", member.declaration(name)),
            AlignedMember(member, least) => format!("{} __attribute__((aligned({least})))", member.declaration(name)),
            Packed(record) => record.declare(name, &format!("{type_attributes} __attribute__((packed))")),
            Aligned(record, least) => {
                record.declare(name, &format!("{type_attributes} __attribute__((aligned({least})))"))
            }
            Struct(members) | Union(members) => {
                let keyword = if matches!(self, Union(_)) { "union" } else { "struct" };
                let member = |(index, member): (usize, &Shape)| member.declaration(&format!("m{index}")) + "; ";
                format!(
                    "{keyword}{type_attributes} {{ {}}} {name}",
                    members.iter().enumerate().map(member).collect::<String>()
                )
            }
        }
    }

    /// A C initialiser for the value that `bytes` holds.
    pub fn initialiser(&self, bytes: &[u8]) -> String {
        let list = |parts: Vec<(&Shape, usize)>| {
            parts.iter().map(|(part, offset)| part.initialiser(&bytes[*offset..])).collect::<Vec<_>>().join(", ")
        };
        let repeated =
            |element: &Shape, count| list((0..count).map(|index| (element, index * element.size())).collect());
        match self {
            Scalar(element) | Bits(element, _) => {
                let bits = element.decode(bytes).next().expect("enough bytes");
                match element {
                    Type::Float => format!("{:e}f", element.real(bits)),
                    Type::Double => format!("{:e}", element.real(bits)),
                    _ => format!("({element}){bits:#x}"),
                }
            }
            Vector(element, lanes) => format!("({element}{lanes})({})", repeated(&Scalar(*element), *lanes)),
            Array(element, length) => format!("{{ {} }}", repeated(element, *length)),
            PackedMember(member) | AlignedMember(member, _) => member.initialiser(bytes),
            Struct(_) | Union(_) | Packed(_) | Aligned(..) => {
                let mut members = self.members_with_offsets();
                members.truncate(if self.record().is_union { 1 } else { members.len() });
                format!("{{ {} }}", list(members))
            }
        }
    }

    /// Every scalar and bit-field, where index `i` of each array means element `i + turn`, modulo its length.
    pub fn leaves(&self, turn: usize) -> Vec<Leaf> {
        let within = |inner: &Shape, step: String, offset: usize, writable: bool| {
            inner.leaves(turn).into_iter().map(move |leaf| Leaf {
                path: format!("{step}{}", leaf.path),
                offset: offset + leaf.offset,
                writable: writable && leaf.writable,
                ..leaf
            })
        };
        let whole = |element| Leaf { path: String::new(), element, offset: 0, field: None, writable: true };
        match self {
            Scalar(element) => vec![whole(*element)],
            Bits(element, widths) => {
                Field::cut(widths).map(|field| Leaf { field: Some(field), ..whole(*element) }).collect()
            }
            Vector(element, lanes) => (0..*lanes)
                .flat_map(|lane| within(&Scalar(*element), format!(".s{lane:x}"), lane * element.size(), true))
                .collect(),
            Array(element, length) => (0..*length)
                .flat_map(|i| {
                    within(element, format!("[AT({i}, {length})]"), (i + turn) % length * element.size(), true)
                })
                .collect(),
            PackedMember(member) | AlignedMember(member, _) => member.leaves(turn),
            Struct(_) | Union(_) | Packed(_) | Aligned(..) => (self.members_with_offsets().into_iter().enumerate())
                .flat_map(|(i, (member, offset))| {
                    within(member, format!(".m{i}"), offset, i == 0 || !self.record().is_union)
                })
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offsets(shape: &Shape) -> Vec<usize> {
        shape.leaves(0).iter().map(|leaf| leaf.offset).collect()
    }

    #[test]
    fn packing_does_not_reach_into_nested_structs() {
        let pair = || vec![Scalar(Type::Char), Scalar(Type::Int)];
        let outer = Packed(Struct([pair(), vec![Struct(pair())]].concat()).into());
        assert_eq!((offsets(&outer), outer.size(), outer.alignment()), (vec![0, 1, 5, 9], 13, 1));
    }

    #[test]
    fn a_3_vector_takes_the_room_of_four() {
        let shape = Struct(vec![Scalar(Type::Char), Vector(Type::Short, 3), Scalar(Type::Char)]);
        assert_eq!((offsets(&shape), shape.size()), (vec![0, 8, 10, 12, 16], 24));
        assert_eq!(shape.declaration("s"), "struct { char m0; short3 m1; char m2; } s");
    }
}
