//! The events of commands on a 1D image that lives in a buffer.
//!
//! Kernel: none
//! Spec: OpenCL API, Event Objects

use cl_utest::api::{Image, Info, Texels, buffer_holding, on, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, Need, Outcome, Test, constant, make_utest};

const WIDTH: usize = 16;

/// A command on an image has the type of an image command, even if the image's texels are in a buffer.
fn command_type_of_image1d_buffer(t: &Test) -> Outcome {
    let buffer = buffer_holding(t.context(), 0, &[0; 4 * WIDTH])?;
    let kind = constant!(CL_MEM_OBJECT_IMAGE1D_BUFFER);
    let description = ImageDescription { kind, extent: [WIDTH, 0, 0, 0], pitches: [0; 2], buffer: Some(&buffer) };
    let image = Image::new(t.context(), 0, [CL_RGBA, CL_UNSIGNED_INT8], &description, None)?;
    let whole = Texels { origin: [0; 3], region: [WIDTH, 1, 1] };
    let [mut written, mut read] = [Handle::event(), Handle::event()];
    on(t.queue()).recording(&mut written).write_image(&image, whole, [0; 2], Data::new(&[7; 4 * WIDTH]))?.wait()?;
    on(t.queue()).recording(&mut read).read_image(&image, whole, [0; 2], Data::poisoned(4 * WIDTH))?.wait()?;
    wait(&[&written, &read])?;
    t.expect_info(Info::Event(&written), constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_WRITE_IMAGE)?;
    t.expect_info(Info::Event(&read), constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_READ_IMAGE)
}
make_utest!(command_type_of_image1d_buffer, requires = [Need::OpenCl(1, 2), Need::Images], harm = Query);
