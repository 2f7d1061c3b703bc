//! Buffers and images on the device: what they hold before a launch, and whether they are right after it.

use super::argument::{Expected, Memory};
use super::image::Image;
use crate::{Arg, Buffer, Check, Data, Handle, Outcome, Result, Test};
use bytemuck::Pod;
use opencl_sys::{CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY};

/// How the contents of a memory object are judged.
pub struct Verdict<'a> {
    /// The file and line.
    pub place: String,
    /// The argument's.
    pub index: usize,
    pub expected: Option<&'a Expected>,
    /// The work-items of the launch.
    pub items: usize,
    /// The contents must be wrong.
    pub inverted: bool,
}

pub trait OnDevice {
    fn arg(&self) -> &dyn Arg;
    fn judge(&self, t: &Test, verdict: &Verdict) -> Outcome;
}

/// An output starts with values that fail its test, which for an `inverted` one are the listed values.
pub fn create<'t>(t: &Test<'t>, memory: &Memory, inverted: bool) -> Result<Box<dyn OnDevice + 't>> {
    let (values, bytes) = match (&memory.input, &memory.output) {
        (Some(input), _) if input.pattern.is_empty() => (input, t.random(memory.size)),
        (Some(input), _) => (input, input.bytes()),
        (None, Some(output)) if inverted => (&output.values, output.values.bytes()),
        (None, Some(output)) => (&output.values, wrong_values(output)),
        (None, None) => unreachable!("a memory argument comes from an arg_in or an arg_out"),
    };
    if let Some(image) = memory.image {
        let access = match (&memory.input, &memory.output) {
            (Some(_), Some(_)) => CL_MEM_READ_WRITE,
            (Some(_), None) => CL_MEM_READ_ONLY,
            (None, _) => CL_MEM_WRITE_ONLY,
        };
        return Ok(Box::new((image, image.create(t, access, &bytes)?)));
    }
    // A write out of bounds is reported by element, so the buffer's type has the element's size.
    match values.vector.element.size() {
        1 => buffer::<u8>(t, bytes),
        2 => buffer::<u16>(t, bytes),
        4 => buffer::<u32>(t, bytes),
        _ => buffer::<u64>(t, bytes),
    }
}

fn buffer<'t, T: Pod>(t: &Test<'t>, bytes: Vec<u8>) -> Result<Box<dyn OnDevice + 't>> {
    let values: Vec<T> = bytemuck::pod_collect_to_vec(&bytes);
    drop(bytes);
    Ok(Box::new(t.buffer(&values)?))
}

/// The poison, or where the test allows that, a value that it does not: a store left out never passes.
fn wrong_values(output: &Expected) -> Vec<u8> {
    let element = output.values.vector.element;
    let (poison, mask) = (element.poison(), element.mask());
    let candidates = [poison, 0, mask, mask >> 1, !(mask >> 1) & mask];
    element.encode((0..output.values.elements()).map(|index| {
        let want = output.want(index);
        candidates.into_iter().find(|&bits| !want.allows(element, bits)).unwrap_or(poison)
    }))
}

impl<T: Pod> OnDevice for Buffer<'_, T> {
    fn arg(&self) -> &dyn Arg {
        self
    }

    fn judge(&self, t: &Test, verdict: &Verdict) -> Outcome {
        // An input is read too, for its guard band.
        t.is_at(format!("{}: {}", verdict.place, verdict.title()));
        let data = self.read()?;
        verdict.expected.map_or(Ok(()), |expected| verdict.compare(t, &data, expected))
    }
}

impl OnDevice for (Image, Handle) {
    fn arg(&self) -> &dyn Arg {
        &self.1
    }

    fn judge(&self, t: &Test, verdict: &Verdict) -> Outcome {
        verdict.expected.map_or(Ok(()), |expected| verdict.compare(t, &self.0.read(t, &self.1)?, expected))
    }
}

impl Verdict<'_> {
    fn title(&self) -> String {
        format!("argument {}", self.index)
    }

    fn compare<T: Pod>(&self, t: &Test, data: &Data<T>, expected: &Expected) -> Outcome {
        t.is_at(self.place.clone());
        let element = expected.values.vector.element;
        if self.inverted {
            let mut got = element.decode(bytemuck::cast_slice(data)).enumerate();
            let differs = got.any(|(index, bits)| !expected.want(index).allows(element, bits));
            return t.expect(differs, || format!("{}: every value matches, but expect_test_fail is set", self.title()));
        }
        self.explained(t.check(data), expected).each_as(element, |index| expected.want(index))
    }

    fn explained<'a, T: Pod>(&self, check: Check<'a, T>, expected: &Expected) -> Check<'a, T> {
        let (check, stride) = (check.title(self.title()), expected.values.vector.stride());
        if stride == 1 {
            return check;
        }
        let check = check.note(move |index| format!("vector {}, component s{:x}", index / stride, index % stride));
        if expected.values.len == self.items { check.per_item(stride) } else { check }
    }
}
