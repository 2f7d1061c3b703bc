//! An image with a host model of its texels.

use super::format::Format;
use super::kind::{IMAGE_1D_BUFFER, Kind, host_size};
use super::texel::{Colour, Interval};
use cl_utest::api::{HostMemory, Image, Mapping, Rect, Texels, buffer_holding, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, Named, Need, Outcome, Result, Source, Stop, Test, Want};
use std::ops::Range;

/// `clCreateImage`, and the types other than 2D and 3D.
pub const IMAGES: Need = Need::OpenCl(1, 2);

pub fn create(
    t: &Test,
    flags: u64,
    codes: [u32; 2],
    description: &ImageDescription,
    host: Option<&HostMemory>,
) -> Result<Image> {
    Image::new(t.context(), flags, codes, description, host)
}

pub fn description(kind: Kind, size: [usize; 3]) -> ImageDescription<'static> {
    ImageDescription { kind: kind.code, extent: kind.extent(size), pitches: [0; 2], buffer: None }
}

/// A template of `access.cl` for images of this type and format.
pub fn source(template: &str, kind: Kind, format: Format) -> Source {
    let (suffix, depth) = (format.1.suffix(), if format.is_depth() { "_depth" } else { "" });
    Source::template("image/access", template)
        .define("IMAGE", format!("{}{depth}_t", kind.name()))
        .define("AXES", kind.swizzle())
        .define("VALUE", format!("{}4", format.1.value_type()))
        .define("READ", format!("read_image{suffix}"))
        .define("WRITE", format!("write_image{suffix}"))
        .define("TO_VALUE(v)", "(VALUE)(v)")
        .define("FROM_VALUE(v)", if format.is_depth() { "(v).x" } else { "(v)" })
}

pub struct Tracked {
    pub handle: Image,
    /// The buffer that holds the image.
    pub buffer: Option<Handle>,
    pub kind: Kind,
    pub format: Format,
    pub size: [usize; 3],
    /// The texels, tightly packed.
    pub model: Vec<u8>,
    /// Whether the image was created from tightly packed texels.
    pub is_packed: bool,
}

impl Tracked {
    /// An image of the usual size, with random texels.
    pub fn new(t: &Test, kind: Kind, format: Format, access: u64) -> Result<Self> {
        let size = kind.size();
        Self::holding(t, kind, format, access, size, format.random_texels(t, size.iter().product()))
    }

    pub fn holding(
        t: &Test,
        kind: Kind,
        format: Format,
        access: u64,
        size: [usize; 3],
        model: Vec<u8>,
    ) -> Result<Self> {
        let buffer = (kind == IMAGE_1D_BUFFER).then(|| buffer_holding(t.context(), 0, &model)).transpose()?;
        let described = ImageDescription { buffer: buffer.as_ref(), ..description(kind, size) };
        let handle = match buffer {
            Some(_) => create(t, access, format.codes(), &described, None),
            None => {
                create(t, access | CL_MEM_COPY_HOST_PTR, format.codes(), &described, Some(&HostMemory::new(&model)))
            }
        }?;
        Ok(Self { handle, buffer, kind, format, size, model, is_packed: true })
    }

    /// The memory object that was given the texels.
    pub fn storage(&self) -> &Handle {
        self.buffer.as_ref().unwrap_or(&self.handle)
    }

    /// Where a texel lies among the bytes that the image was created with. All of them, if that is not known.
    pub fn initial_bytes(&self, texel: Option<usize>) -> Range<usize> {
        let size = self.format.texel_size();
        texel.filter(|_| self.is_packed).map_or(0..usize::MAX, |index| index * size..(index + 1) * size)
    }

    pub fn everything(&self) -> Texels {
        Texels { origin: [0; 3], region: self.size }
    }

    /// A box's size, with its width in bytes.
    pub fn bytes(&self, at: Texels) -> [usize; 3] {
        [at.region[0] * self.format.texel_size(), at.region[1], at.region[2]]
    }

    fn in_model(&self, Texels { origin: [x, y, z], .. }: Texels) -> Rect {
        let texel = self.format.texel_size();
        Rect::new([x * texel, y, z], self.size[0] * texel, self.size[0] * self.size[1] * texel)
    }

    pub fn gather(&self, at: Texels) -> Vec<u8> {
        self.in_model(at).gather(self.bytes(at), &self.model)
    }

    pub fn scatter(&mut self, at: Texels, bytes: &[u8]) {
        self.in_model(at).scatter(self.bytes(at), &mut self.model, bytes);
    }

    /// The coordinates of the texel with this linear index.
    pub fn position(&self, index: usize) -> [usize; 3] {
        [index % self.size[0], index / self.size[0] % self.size[1], index / (self.size[0] * self.size[1])]
    }

    /// Whether the texel with this linear index lies in a box.
    pub fn is_in(&self, at: Texels, index: usize) -> bool {
        let position = self.position(index);
        (0..3).all(|axis| (at.origin[axis]..at.origin[axis] + at.region[axis]).contains(&position[axis]))
    }

    /// Coordinates as kernels take them.
    pub fn points(&self, indices: &[usize]) -> Vec<[i32; 4]> {
        indices.iter().map(|&index| self.position(index)).map(|[x, y, z]| [x as i32, y as i32, z as i32, 0]).collect()
    }

    pub fn len(&self) -> usize {
        self.size.iter().product()
    }

    /// The components that a read of a texel may give.
    pub fn read(&self, t: &Test, [x, y, z]: [usize; 3]) -> [Interval; 4] {
        let texel = self.format.texel_size();
        let ulps = if t.device().embedded { 2.0 } else { 1.5 };
        self.format.decode(&self.model[((z * self.size[1] + y) * self.size[0] + x) * texel..][..texel], ulps)
    }

    /// The bytes that a map of the image spans.
    pub fn mapped<'a>(&self, mapping: &'a Mapping) -> Result<&'a Data<u8>> {
        mapping.bytes().map_err(|stop| Stop::fail(format!("{}: {stop}", self.format)))
    }

    /// Checks that the image holds the model.
    pub fn verify(&self, t: &Test, after: &str) -> Outcome {
        self.verify_written(t, after, |_| None)
    }

    /// Checks that each texel is the colour written to its index or, where none was, that of the model.
    pub fn verify_written(&self, t: &Test, after: &str, written: impl Fn(usize) -> Option<Colour>) -> Outcome {
        let host = Data::poisoned(host_size(self.everything(), [0; 2]));
        let host = on(t.queue()).read_image(&self.handle, self.everything(), [0; 2], host)?.wait()?;
        let (stored, words) = (self.format.1.stored, self.format.words());
        let model: Vec<u64> = stored.decode(&self.model).collect();
        let note = |i: usize| {
            let colour = written(i / words).map_or(String::new(), |colour| format!(", written as {colour:?}"));
            format!("texel {:?}{colour}", self.position(i / words))
        };
        // A texel that was not written may have been copied from any other.
        let initial = |i: usize| self.initial_bytes(written(i / words).map(|_| i / words));
        let check = t.check(&host).title(format!("{} after {after}", self.format));
        check.note(note).rests_on(self.storage(), initial).each_as(stored, |i| {
            match model.get(i).map(|&kept| (kept, written(i / words))) {
                Some((_, Some(colour))) => self.format.encode(colour, i % words),
                Some((kept, None)) => Want::Exactly(kept),
                None => Want::Undefined,
            }
        })
    }
}
