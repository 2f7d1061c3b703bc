//! `read_image*` through samplers.
//!
//! Kernel: image/access.cl sample
//! Spec: OpenCL C, Samplers
//! Spec: OpenCL C, Addressing and Filter Modes

use super::access::languages;
use super::format::{FLOAT, Format, INT16, R, RGBA, UINT32, UNORM8, supported};
use super::kind::{IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D, Kind};
use super::sampler::Sampler;
use super::texel::{Interval, within};
use super::tracked::{IMAGES, Tracked};
use crate::support::tables::{Row, pairs};
use cl_utest::rand::RngExt;
use cl_utest::sys::*;
use cl_utest::{Kernel, Named, NdRange, Need, Outcome, Result, Source, Test, Type, constant, make_utest};

const POINTS: usize = 192;

/// The specification gives filtering no precision. This admits 8-bit weights on three axes, for
/// texels from 0 to 1.
const FILTER_ERROR: f64 = 1.0 / 64.0;

/// Points in texels, near the edges and up to two images away. Only an unnormalized, nearest sampler
/// must locate texels exactly, so only that gets points on their boundaries.
fn points(t: &Test, image: &Tracked, sampler: Sampler, coordinate: Type) -> Vec<[f64; 3]> {
    let is_exact = !sampler.normalized && !sampler.is_linear();
    let fractions: &[f64] = match coordinate {
        Type::Int => &[0.0],
        _ if is_exact => &[0.0, 0.25, 0.5, 1.0 - 1.0 / 4096.0],
        _ => &[0.125, 0.25, 0.5, 0.6875, 0.875],
    };
    let mut rng = t.rng();
    let mut along = |axis: usize| {
        let (size, fraction) = (image.size[axis] as i32, fractions[rng.random_range(0..fractions.len())]);
        if axis >= image.kind.coordinates() {
            0.0
        } else if axis == image.kind.axes {
            f64::from(rng.random_range(-2..size + 2)) + if fraction == 0.5 { 0.0 } else { fraction }
        } else if sampler.addressing.0 == CL_ADDRESS_NONE {
            // A linear filter takes the neighbours too.
            let margin = i32::from(sampler.is_linear());
            f64::from(rng.random_range(margin..size - margin)) + fraction
        } else {
            let texel = match rng.random_range(0..4) {
                0 => [-1, 0, size - 1, size][rng.random_range(0..4)],
                1 => rng.random_range(-2 * size..3 * size),
                _ => rng.random_range(0..size),
            };
            f64::from(texel) + fraction
        }
    };
    (0..POINTS).map(|_| [0, 1, 2].map(&mut along)).collect()
}

fn sampled(t: &Test, image: &Tracked, sampler: Sampler, point: [f64; 3]) -> [Interval; 4] {
    let [xs, ys, zs] = [0, 1, 2].map(|axis| match axis < image.kind.axes {
        true => sampler.select(point[axis], image.size[axis]),
        false => vec![(Some(point[axis].round_ties_even().clamp(0.0, (image.size[axis] - 1) as f64) as usize), 1.0)],
    });
    let error = if sampler.is_linear() { FILTER_ERROR } else { 0.0 };
    let mut sum = [[-error, error]; 4];
    for (&(x, a), &(y, b), &(z, c)) in
        xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))).flat_map(|(x, y)| zs.iter().map(move |z| (x, y, z)))
    {
        let colour = match (x, y, z) {
            (Some(x), Some(y), Some(z)) => image.read(t, [x, y, z]),
            _ => image.format.border().map(|value| [value; 2]),
        };
        for (total, end) in sum.as_flattened_mut().iter_mut().zip(colour.as_flattened()) {
            *total += a * b * c * end;
        }
    }
    sum
}

fn image_to_sample(t: &Test, kind: Kind, format: Format) -> Result<Tracked> {
    if !format.1.stored.is_float() {
        return Tracked::new(t, kind, format, CL_MEM_READ_ONLY);
    }
    let words = kind.size().iter().product::<usize>() * format.words();
    let texels = format.1.stored.encode((0..words).map(|_| format.1.stored.bits_of(t.rng().random_range(0.01..1.0))));
    Tracked::holding(t, kind, format, CL_MEM_READ_ONLY, kind.size(), texels)
}

/// Where the kernel gets its sampler from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Argument,
    Kernel,
    Program,
}

struct Sampling {
    kind: Kind,
    sampler: Sampler,
    coordinate: Type,
    origin: Origin,
}

impl Sampling {
    fn source(&self, format: Format) -> Source {
        let declared = self.sampler.name().replace("::", "_");
        let (declaration, sampler) = match self.origin {
            Origin::Argument => (String::new(), "argument"),
            Origin::Kernel => (format!("const sampler_t {declared} = {}", self.sampler.literal()), &*declared),
            Origin::Program => (String::new(), "at_program_scope"),
        };
        let source = Source::template("image/access", "sample")
            .define("IMAGE", format!("{}_t", self.kind.name()))
            .define("AXES", self.kind.swizzle())
            .define("POINT", format!("{}4", self.coordinate));
        let read = format!("read_image{}", format.1.suffix());
        source.part("READ", read).part("DECLARATION", declaration).part("SAMPLER", sampler)
    }

    fn check(&self, t: &Test, formats: impl IntoIterator<Item = Format>) -> Outcome {
        let Self { kind, sampler, .. } = *self;
        let is_defined = |format: &Format| {
            !(sampler.is_linear() && format.1.stored.is_float()) || t.device().supports(Need::FloatFiltering)
        };
        for format in supported(t, kind, CL_MEM_READ_ONLY, formats.into_iter().filter(is_defined))? {
            languages(kind).each(t, self.source(format), |kernel| self.sample(t, kernel, format))?;
        }
        Ok(())
    }

    fn sample(&self, t: &Test, kernel: &Kernel, format: Format) -> Outcome {
        let Self { kind, sampler, coordinate, .. } = *self;
        let image = image_to_sample(t, kind, format)?;
        let points = points(t, &image, sampler, coordinate);
        let scale = |axis: usize| if sampler.normalized && axis < kind.axes { image.size[axis] as f64 } else { 1.0 };
        let passed = |point: &[f64; 3]| [point[0] / scale(0), point[1] / scale(1), point[2] / scale(2), 0.0];
        let at = t.input(
            &points.iter().map(|point| passed(point).map(|value| coordinate.bits_of(value) as u32)).collect::<Vec<_>>(),
        )?;
        let argument =
            if self.origin == Origin::Argument { sampler } else { Sampler::nearest(constant!(CL_ADDRESS_CLAMP)) };
        let (dst, argument) = (t.output::<[u32; 4]>(POINTS)?, argument.create(t)?);
        kernel.launch(NdRange::new([POINTS], kernel.fit([16])?), (&image.handle, &at, &dst, &argument))?;
        let colours: Vec<_> = points.iter().map(|&point| sampled(t, &image, sampler, point)).collect();
        t.check(&dst.read()?)
            .title(format!("{format} of {:?}", &image.size[..kind.coordinates()]))
            .per_item(4)
            .note(|i| format!("component {} at {:?} texels", i % 4, &points[i / 4][..kind.coordinates()]))
            .each_as(format.1.value_type(), |i| within(format.1.value_type(), colours[i / 4][i % 4]))
    }
}

/// The formats that each builtin samples.
const BUILTINS: [Row<&[Format]>; 3] = [
    Row("read_imagef", &[Format(RGBA, FLOAT), Format(RGBA, UNORM8)]),
    Row("read_imagei", &[Format(RGBA, INT16)]),
    Row("read_imageui", &[Format(RGBA, UINT32)]),
];

type Case = ((Row<&'static [Format]>, Kind), Sampler);

/// Integer images are not filtered. 2D images come last, to share a kernel with the tests after these.
fn cases(keep: impl Fn(Sampler) -> bool) -> Vec<Case> {
    let all = pairs([IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_2D_ARRAY, IMAGE_3D, IMAGE_2D], BUILTINS)
        .into_iter()
        .flat_map(|(kind, builtin)| Sampler::all().into_iter().map(move |sampler| ((builtin, kind), sampler)));
    all.filter(|&((builtin, _), sampler)| keep(sampler) && (builtin.0 == "read_imagef" || !sampler.is_linear()))
        .collect()
}

/// A sampler selects and weighs texels as its addressing and filter modes say. An array's index is
/// never normalized, and is rounded and clamped.
fn sampler(t: &Test, ((Row(_, formats), kind), sampler): Case) -> Outcome {
    Sampling { kind, sampler, coordinate: Type::Float, origin: Origin::Argument }.check(t, formats.iter().copied())
}
make_utest!(sampler, requires = [Need::Images, IMAGES], params = cases(|_| true));

/// Integer coordinates outside the image give the edge or the border, as the sampler says.
fn sampler_with_integers(t: &Test, ((Row(_, formats), kind), sampler): Case) -> Outcome {
    Sampling { kind, sampler, coordinate: Type::Int, origin: Origin::Argument }.check(t, formats.iter().copied())
}
make_utest!(
    sampler_with_integers,
    requires = [Need::Images, IMAGES],
    params = cases(|sampler| !sampler.normalized && !sampler.is_linear())
);

/// A sampler declared in a kernel acts like one created with the same modes.
fn sampler_declared(t: &Test, sampler: Sampler) -> Outcome {
    Sampling { kind: IMAGE_2D, sampler, coordinate: Type::Float, origin: Origin::Kernel }
        .check(t, [Format(RGBA, UNORM8)])
}
make_utest!(
    sampler_declared,
    requires = [Need::Images, IMAGES],
    // A kernel may use only so many samplers. These five have every mode between them.
    params = [1, 3, 7, 10, 14].map(|index| Sampler::all()[index])
);

/// A sampler declared at program scope acts like one created with the same modes.
fn sampler_declared_in_program(t: &Test) -> Outcome {
    let sampler =
        Sampler { normalized: true, addressing: constant!(CL_ADDRESS_REPEAT), filter: constant!(CL_FILTER_LINEAR) };
    Sampling { kind: IMAGE_2D, sampler, coordinate: Type::Float, origin: Origin::Program }
        .check(t, [Format(RGBA, UNORM8)])
}
make_utest!(sampler_declared_in_program, requires = [Need::Images, IMAGES]);

/// The border is transparent for orders that have an alpha channel, and opaque for the others.
///
/// Spec: OpenCL C, Determining the Border Color or Value
fn sampler_border(t: &Test, Row(_, format): Row<Format>) -> Outcome {
    let sampler = Sampler::nearest(constant!(CL_ADDRESS_CLAMP));
    Sampling { kind: IMAGE_2D, sampler, coordinate: Type::Float, origin: Origin::Argument }.check(t, [format])
}
make_utest!(
    sampler_border,
    requires = [Need::Images, IMAGES],
    // The specification gives `CL_sRGB` no border.
    params = (Format::all().filter(|format| format.1 == UNORM8 && format.0.code != CL_sRGB))
        .map(|format| Row(format.0.name, format))
        .chain([Row("r_unsigned", Format(R, UINT32))])
);
