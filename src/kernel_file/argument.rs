//! The values of `arg_in` and `arg_out`.

use super::LARGEST_ARGUMENTS;
use super::image::{Image, Sampler};
use super::literal;
use super::tolerance::Tolerance;
use super::words::Words;
use crate::{POISON, RecordLayout, TypeLayout, Vector, Want};

const DEEPEST_STRUCT: usize = 8;

pub enum Argument {
    /// A scalar, a vector or a struct.
    Value(Vec<u8>),
    /// Local memory, of this many bytes.
    Local(usize),
    /// The same, or a null pointer if the parameter is not a local one.
    NullBuffer(usize),
    Sampler(Sampler),
    Memory(Memory),
}

/// A buffer, or an image. It has an input, an output or both.
pub struct Memory {
    pub image: Option<Image>,
    pub size: usize,
    pub input: Option<Array>,
    pub output: Option<Expected>,
}

/// `len` vectors, kept as they are written so that a large `repeat` costs nothing until it runs.
pub struct Array {
    pub vector: Vector,
    pub len: usize,
    /// Bit patterns that repeat; none means random ones.
    pub pattern: Vec<u64>,
}

pub struct Expected {
    pub line: usize,
    pub values: Array,
    tolerance: Tolerance,
}

impl Array {
    pub fn size(&self) -> usize {
        self.len * self.vector.size()
    }

    /// The elements in memory, with the padding of 3-vectors.
    pub fn elements(&self) -> usize {
        self.len * self.vector.stride()
    }

    /// Padding has no value.
    fn get(&self, index: usize) -> Option<u64> {
        let (vector, lane) = (index / self.vector.stride(), index % self.vector.stride());
        (lane < self.vector.width).then(|| self.pattern[(vector * self.vector.width + lane) % self.pattern.len()])
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.vector.element.encode((0..self.elements()).map(|index| self.get(index).unwrap_or(0)))
    }
}

impl Expected {
    pub fn want(&self, index: usize) -> Want<u64> {
        self.values.get(index).map_or(Want::Undefined, |bits| self.tolerance.around(self.values.vector.element, bits))
    }
}

impl Argument {
    /// Reads what follows the index; `output` is the line of an `arg_out`.
    pub fn parse(words: &mut Words, output: Option<usize>) -> Result<Self, String> {
        if words.eat("buffer") {
            let vector = vector(words)?;
            words.expect("[")?;
            let len = length(words)?;
            if output.is_none() && words.eat("NULL") {
                return Ok(Self::NullBuffer(checked_size(vector, len)?));
            }
            let values = Contents::parse(words, vector)?.fill(len)?;
            return Self::memory(words, None, values, output);
        }
        if words.eat("image") {
            let vector = vector(words)?;
            let contents = Contents::parse(words, vector)?;
            let image = Image::parse(words)?;
            let values = contents.fill(image.length_in(vector)?)?;
            return Self::memory(words, Some(image), values, output);
        }
        if output.is_some() {
            return Err("only a buffer or an image can be an output, as in `0 buffer int[1] 7`".into());
        }
        if words.eat("sampler") {
            return Sampler::parse(words).map(Self::Sampler);
        }
        if words.eat("struct") {
            return structure(words, 1).map(|(bytes, _)| Self::Value(bytes));
        }
        let vector = vector(words)?;
        if words.eat("NULL") {
            return Ok(Self::Local(vector.size()));
        }
        Ok(Self::Value(Contents::listed(words, vector)?.fill(1)?.bytes()))
    }

    fn memory(words: &mut Words, image: Option<Image>, values: Array, output: Option<usize>) -> Result<Self, String> {
        let size = values.size();
        let (input, output) = match output {
            None if words.eat("tolerance") => return Err("only an output has a tolerance".into()),
            None => (Some(values), None),
            Some(_) if values.pattern.is_empty() => return Err("an output cannot be random".into()),
            Some(line) => {
                (None, Some(Expected { line, tolerance: Tolerance::parse(words, values.vector.element)?, values }))
            }
        };
        Ok(Self::Memory(Memory { image, size, input, output }))
    }

    /// Joins the `arg_in` and the `arg_out` of one index.
    pub fn join(self, other: Self) -> Result<Self, String> {
        match (self, other) {
            (Self::Memory(a), Self::Memory(b)) if a.input.is_some() != b.input.is_some() && !a.is_in_out() => {
                if a.size != b.size {
                    return Err(format!("has {} bytes here, but {} bytes above", b.size, a.size));
                }
                if a.image != b.image {
                    return Err("is not the same kind of buffer or image as above".into());
                }
                Ok(Self::Memory(Memory { input: a.input.or(b.input), output: a.output.or(b.output), ..a }))
            }
            _ => Err("is already defined".into()),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Value(bytes) => bytes.len(),
            Self::Local(size) | Self::NullBuffer(size) | Self::Memory(Memory { size, .. }) => *size,
            Self::Sampler(_) => 0,
        }
    }
}

impl Memory {
    fn is_in_out(&self) -> bool {
        self.input.is_some() && self.output.is_some()
    }
}

/// Values as they are written, before the length that they must fill is known.
struct Contents {
    vector: Vector,
    pattern: Vec<u64>,
    repeats: bool,
}

impl Contents {
    fn parse(words: &mut Words, vector: Vector) -> Result<Self, String> {
        if words.eat("random") {
            return Ok(Self { vector, pattern: Vec::new(), repeats: true });
        }
        let repeats = words.eat("repeat");
        Ok(Self { repeats, ..Self::listed(words, vector)? })
    }

    fn listed(words: &mut Words, vector: Vector) -> Result<Self, String> {
        let ends_list = |word: &str| {
            let is_image_key = word.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("image_"));
            is_image_key || word.eq_ignore_ascii_case("tolerance") || [";", "}"].contains(&word)
        };
        let what = format!("a value of type {}", vector.element);
        let mut pattern = Vec::new();
        while pattern.is_empty() || words.peek().is_some_and(|word| !ends_list(word)) {
            pattern.push(words.read(&what, |word| literal::bits(vector.element, word))?);
        }
        Ok(Self { vector, pattern, repeats: false })
    }

    fn fill(self, len: usize) -> Result<Array, String> {
        let Self { vector, pattern, repeats } = self;
        checked_size(vector, len)?;
        let needed = len * vector.width;
        if pattern.len() > needed || pattern.len() < needed && !repeats {
            return Err(format!("the type holds {needed} value(s), but the line gives {}", pattern.len()));
        }
        Ok(Array { vector, len, pattern })
    }
}

fn vector(words: &mut Words) -> Result<Vector, String> {
    words.read("a type such as int or float4", literal::vector)
}

/// What follows `[`.
fn length(words: &mut Words) -> Result<usize, String> {
    let len = words.read("a length of 1 or more", |word| word.parse().ok().filter(|&len| len > 0))?;
    words.expect("]").map(|()| len)
}

pub fn too_large() -> String {
    format!("the arguments of a test may take at most {} MiB", LARGEST_ARGUMENTS >> 20)
}

fn checked_size(vector: Vector, len: usize) -> Result<usize, String> {
    len.checked_mul(vector.size()).filter(|&size| size <= LARGEST_ARGUMENTS).ok_or_else(too_large)
}

/// Lays out `[packed] { MEMBER; ... }` as OpenCL C does, with poison as the padding.
fn structure(words: &mut Words, depth: usize) -> Result<(Vec<u8>, TypeLayout), String> {
    if depth > DEEPEST_STRUCT {
        return Err(format!("structs nest at most {DEEPEST_STRUCT} deep"));
    }
    let packed = words.eat("packed");
    words.expect("{")?;
    let mut members = Vec::new();
    while members.is_empty() || !words.eat("}") {
        members.push(if words.eat("struct") {
            structure(words, depth + 1)?
        } else {
            let vector = vector(words)?;
            let len = if words.eat("[") { length(words)? } else { 1 };
            (Contents::listed(words, vector)?.fill(len)?.bytes(), TypeLayout::of(vector).array(len))
        });
        if words.peek() != Some("}") {
            words.expect(";")?;
        }
    }
    let record = RecordLayout::of_struct(members.iter().map(|(_, layout)| layout.as_member(packed)));
    let mut bytes = vec![POISON; record.whole.size];
    for ((member, _), offset) in members.iter().zip(record.offsets) {
        bytes[offset..][..member.len()].copy_from_slice(member);
    }
    Ok((bytes, record.whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Vec<u8> {
        let Ok(Argument::Value(bytes)) = Argument::parse(&mut Words(text), None) else { panic!("not a value") };
        bytes
    }

    #[test]
    fn struct_members_are_aligned_unless_packed() {
        const P: u8 = POISON;
        assert_eq!(value("struct { char 1; uchar3 2 3 4; char[2] 5 6 }"), [1, P, P, P, 2, 3, 4, 0, 5, 6, P, P]);
        assert_eq!(value("struct packed {char 1; struct {char 2; char2 3 4;};}"), [1, 2, P, 3, 4]);
    }
}
