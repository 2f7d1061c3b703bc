//! `clSetKernelArg`: each kind of parameter against each wrong kind of value. No kernel is launched with one.
//!
//! Kernel: runtime/parameters.cl value_parameters image_parameters
//! Spec: OpenCL API, Setting Kernel Arguments

use crate::image::kind::{IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_1D_BUFFER, IMAGE_2D, IMAGE_2D_ARRAY, KINDS, Kind};
use crate::image::plain::{as_memory, image};
use crate::support::tables::try_all;
use cl_utest::api::{create_buffer, create_context, create_sampler};
use cl_utest::sys::*;
use cl_utest::{
    Arg, Data, Handle, Kernel, Local, NULL, Named, Need, Object, Outcome, Result, Source, Test, call, constant,
    make_utest,
};

/// Before OpenCL 3.1, each wrong value may also be refused as just that.
fn or_invalid_value(t: &Test, code: i32) -> Vec<i32> {
    if t.device().supports(Need::OpenCl(3, 1)) { vec![code] } else { vec![code, CL_INVALID_ARG_VALUE] }
}

pub fn parameters_kernel<'t>(t: &Test<'t>, name: &str) -> Result<Kernel<'t>> {
    t.kernel(Source::file("runtime/parameters", name).option("-cl-kernel-arg-info"))
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Buffer,
    /// An image, and the flag of the access that the kernel makes.
    Image(Kind, u64),
    Sampler,
    Bytes(usize),
}

/// A parameter's name in its cases, its index, and what it takes.
#[derive(Clone, Copy)]
struct Parameter(&'static str, u32, Takes);

const PARAMETERS: [Parameter; 13] = [
    Parameter("global", 0, Takes::Buffer),
    Parameter("constant", 1, Takes::Buffer),
    Parameter("char", 3, Takes::Bytes(1)),
    Parameter("int3", 4, Takes::Bytes(16)),
    Parameter("struct", 5, Takes::Bytes(8)),
    Parameter("image1d", 0, Takes::Image(IMAGE_1D, CL_MEM_READ_ONLY)),
    Parameter("image1d_buffer", 1, Takes::Image(IMAGE_1D_BUFFER, CL_MEM_READ_ONLY)),
    Parameter("image1d_array", 2, Takes::Image(IMAGE_1D_ARRAY, CL_MEM_READ_ONLY)),
    Parameter("image2d", 3, Takes::Image(IMAGE_2D, CL_MEM_READ_ONLY)),
    Parameter("image2d_array", 4, Takes::Image(IMAGE_2D_ARRAY, CL_MEM_READ_ONLY)),
    Parameter("write_only_image2d", 5, Takes::Image(IMAGE_2D, CL_MEM_WRITE_ONLY)),
    Parameter("write_only_image1d_buffer", 6, Takes::Image(IMAGE_1D_BUFFER, CL_MEM_WRITE_ONLY)),
    Parameter("sampler", 7, Takes::Sampler),
];

impl Named for Parameter {
    fn name(&self) -> String {
        self.0.into()
    }
}

impl Parameter {
    fn kernel<'t>(self, t: &Test<'t>) -> Result<Kernel<'t>> {
        match self.2 {
            Takes::Buffer | Takes::Bytes(_) => parameters_kernel(t, "value_parameters"),
            _ => t.require(Need::Images).and_then(|()| parameters_kernel(t, "image_parameters")),
        }
    }

    /// An object that it takes, if it takes one.
    fn object(self, t: &Test, context: &Handle) -> Result<Option<Handle>> {
        match self.2 {
            Takes::Buffer => create_buffer(context, 0, 1024, None),
            Takes::Image(kind, access) => image(t, context, kind, access).and_then(as_memory),
            Takes::Sampler => create_sampler(context, false, constant!(CL_ADDRESS_NONE), constant!(CL_FILTER_NEAREST)),
            Takes::Bytes(_) => return Ok(None),
        }
        .map(Some)
    }
}

fn parameters(
    mistake: &'static str,
    is_wanted: fn(Takes) -> bool,
) -> impl Iterator<Item = (&'static str, &'static str, Parameter)> {
    PARAMETERS.into_iter().filter(move |it| is_wanted(it.2)).map(move |it| ("clSetKernelArg::error", mistake, it))
}

type Case<'a> = (&'a str, &'a str, Parameter);

fn is_image(takes: Takes) -> bool {
    matches!(takes, Takes::Image(..))
}

/// A size other than that of the parameter's type gives `CL_INVALID_ARG_SIZE`. A 3-vector has the size of four elements.
///
/// Table: PARAMETERS
fn wrong_size(t: &Test, (_, _, parameter @ Parameter(_, index, takes)): Case) -> Outcome {
    let (kernel, object) = (parameter.kernel(t)?, parameter.object(t, t.context())?);
    let size = if let Takes::Bytes(size) = takes { size } else { size_of::<cl_mem>() };
    let mut value = Data::new(&[0_u8; 64]);
    object.iter().for_each(|object| value.write_address(0, object));
    // SAFETY: the value has more bytes than any size says, and starts with the object if the parameter takes one.
    let set = |size: usize| unsafe { call!(clSetKernelArg(&kernel, index, size, &value)) };
    set(size)?;
    try_all([size * 3 / 4, size + 1, 2 * size], |size| t.expect_error(set(size), &[CL_INVALID_ARG_SIZE]))
}
make_utest!(
    wrong_size,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = parameters("size", |_| true)
);

/// A buffer is refused for an image, and an image for a buffer.
///
/// Table: PARAMETERS
fn other_kind_of_memory(t: &Test, (_, _, parameter @ Parameter(_, index, takes)): Case) -> Outcome {
    let kernel = parameter.kernel(t)?;
    let memory = match takes {
        Takes::Buffer => image(t, t.context(), IMAGE_2D, 0).and_then(as_memory),
        _ => create_buffer(t.context(), 0, 1024, None),
    }?;
    t.expect_error(memory.set(kernel.handle(), index), &or_invalid_value(t, CL_INVALID_MEM_OBJECT))
}
make_utest!(
    other_kind_of_memory,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = parameters("buffer_for", is_image).chain(parameters("image_for", |takes| takes == Takes::Buffer))
);

/// An image of another type than the parameter's is refused. OpenCL 3.1 is the first to give this a code.
///
/// Table: PARAMETERS
fn other_type_of_image(t: &Test, (_, _, parameter @ Parameter(_, index, takes)): Case) -> Outcome {
    let kernel = parameter.kernel(t)?;
    let others = KINDS.into_iter().filter(|&kind| takes != Takes::Image(kind, CL_MEM_READ_ONLY));
    try_all(others.filter(|kind| kind.require(t).is_ok()), |kind| {
        let other = image(t, t.context(), kind, CL_MEM_READ_ONLY)?;
        t.expect_error(other.set(kernel.handle(), index), &[CL_INVALID_MEM_OBJECT])
    })
}
make_utest!(
    other_type_of_image,
    requires = [Need::OpenCl(3, 1)],
    harm = ErrorCode,
    unnamed_params = parameters("other_type_for", |takes| matches!(takes, Takes::Image(_, CL_MEM_READ_ONLY)))
);

/// An image whose flags forbid the parameter's access gives `CL_INVALID_ARG_VALUE`, also if it has them from its buffer.
/// One that allows both is accepted.
///
/// Table: PARAMETERS
fn forbidden_access(t: &Test, (_, _, parameter @ Parameter(_, index, takes)): Case) -> Outcome {
    let Takes::Image(kind, access) = takes else { unreachable!("only images have an access") };
    let kernel = parameter.kernel(t)?;
    let [both, opposite] = [CL_MEM_READ_WRITE, access ^ (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)];
    let (allowing, forbidding) = (image(t, t.context(), kind, both)?, image(t, t.context(), kind, opposite)?);
    allowing.set(kernel.handle(), index)?;
    t.expect_error(forbidding.set(kernel.handle(), index), &[CL_INVALID_ARG_VALUE])
}
make_utest!(
    forbidden_access,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = parameters("access_of", |takes| matches!(takes, Takes::Image(IMAGE_2D | IMAGE_1D_BUFFER, _)))
);

/// Unlike a buffer, an image or a sampler can be neither NULL nor a pointer to NULL.
///
/// Table: PARAMETERS
fn null_object(t: &Test, (_, mistake, parameter @ Parameter(_, index, takes)): Case) -> Outcome {
    let kernel = parameter.kernel(t)?;
    let set = match mistake {
        "null_for" => NULL.set(kernel.handle(), index),
        _ => (&[0_u8; size_of::<cl_mem>()][..]).set(kernel.handle(), index),
    };
    t.expect_error(set, &or_invalid_value(t, if is_image(takes) { CL_INVALID_MEM_OBJECT } else { CL_INVALID_SAMPLER }))
}
make_utest!(
    null_object,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = ["null_for", "pointer_to_null_for"].into_iter().flat_map(|mistake| {
        parameters(mistake, |takes| matches!(takes, Takes::Sampler | Takes::Image(IMAGE_2D, CL_MEM_READ_ONLY)))
    })
);

/// From OpenCL 3.1 on, an object of another context than the kernel's gives `CL_INVALID_CONTEXT`.
fn argument_of_other_context(t: &Test) -> Outcome {
    let usable = PARAMETERS.into_iter().filter(|it| it.2 == Takes::Buffer || t.device().supports(Need::Images));
    let kernels: Vec<_> = usable.map(|it| Ok((it, it.kernel(t)?))).collect::<Result<_>>()?;
    let context = create_context(t.device())?;
    try_all(kernels, |(parameter, kernel)| match parameter.object(t, &context)? {
        Some(object) => t.expect_error(object.set(kernel.handle(), parameter.1), &[CL_INVALID_CONTEXT]),
        None => Ok(()),
    })
}
make_utest!(argument_of_other_context, requires = [Need::OpenCl(3, 1)], harm = ErrorCode);

/// A local argument of no bytes gives `CL_INVALID_ARG_SIZE`, until a platform of OpenCL 3.1 accepts it.
fn empty_local_argument(t: &Test) -> Outcome {
    let kernel = parameters_kernel(t, "value_parameters")?;
    let is_allowed = super::platforms::platform_version(t)? >= cl_utest::Version(3, 1);
    t.expect_error(Local(0).set(kernel.handle(), 2), &[if is_allowed { CL_SUCCESS } else { CL_INVALID_ARG_SIZE }])
}
make_utest!(empty_local_argument, requires = [Need::OpenCl(1, 2)], harm = ErrorCode);
