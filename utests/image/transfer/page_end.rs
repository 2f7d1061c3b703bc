//! Calls whose host memory ends with the last texel that they need, before a page that cannot be read or written.
//!
//! Kernel: none
//! Spec: OpenCL API, Reading, Writing and Copying Image Objects

use super::{Pitched, each_box, formats, fresh, pitched, pitches};
use crate::image::format::{FLOAT, Format, RGBA, supported};
use crate::image::kind::{IMAGE_2D, Kind, SAMPLED_KINDS};
use crate::image::texel::Range;
use crate::image::tracked::{IMAGES, Tracked, create, description};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{HostMemory, Texels, on};
use cl_utest::sys::*;
use cl_utest::{Data, NULL, Need, Outcome, POISON, Test, call, make_utest};

/// A read touches nothing after its last texel, so the last row and slice need not be as long as their pitches.
fn read_image(t: &Test, (((_, kind), Row(_, is_padded)), _): (Pitched, &str)) -> Outcome {
    each_box(t, kind, |image, at| {
        let pitches = pitches(image, at, is_padded);
        let mut expected = vec![POISON; kind.in_host(pitches).end(image.bytes(at))];
        let host = on(t.queue()).read_image(&image.handle, at, pitches, Data::at_page_end(&expected))?.wait()?;
        kind.in_host(pitches).scatter(image.bytes(at), &mut expected, &image.gather(at));
        t.expect_bytes(format!("{}, a read of {at:?} with pitches {pitches:?}", image.format), &host, &expected)
    })
}
make_utest!(
    read_image,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(pitched("clEnqueueReadImage"), ["page_end"])
);

/// A write reads nothing after its last texel.
fn write_image(t: &Test, (((_, kind), Row(_, is_padded)), _): (Pitched, &str)) -> Outcome {
    each_box(t, kind, |image, at| {
        let (pitches, texels) = (pitches(image, at, is_padded), fresh(t, image, at));
        let mut host = vec![0; kind.in_host(pitches).end(image.bytes(at))];
        kind.in_host(pitches).scatter(image.bytes(at), &mut host, &texels);
        on(t.queue()).write_image(&image.handle, at, pitches, Data::at_page_end(&host))?.wait()?;
        image.scatter(at, &texels);
        image.verify(t, &format!("a write of {at:?} with pitches {pitches:?}"))
    })
}
make_utest!(
    write_image,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(pitched("clEnqueueWriteImage"), ["page_end"])
);

/// An image copies from its `host_ptr` no more than its rows and slices, each as long as its pitch.
///
/// Spec: OpenCL API, Creating Image Objects
fn created(t: &Test, (_, kind, _): (&str, Kind, &str)) -> Outcome {
    for format in formats(t, kind)? {
        let size = kind.size();
        let model = format.random_texels(t, size.iter().product());
        let host = HostMemory::at_page_end(&model);
        let handle = create(t, CL_MEM_COPY_HOST_PTR, format.codes(), &description(kind, size), Some(&host))?;
        Tracked { handle, buffer: None, kind, format, size, model, is_packed: true }.verify(t, "its creation")?;
    }
    Ok(())
}
make_utest!(
    created,
    requires = [Need::Images, IMAGES],
    unnamed_params = SAMPLED_KINDS.map(|kind| ("clCreateImage", kind, "page_end"))
);

fn fill_from_page_end(t: &Test, image: &Tracked, at: Texels, components: &[u32]) -> Outcome {
    let colour = Data::at_page_end(components);
    assert_eq!(components.len(), if image.format.is_depth() { 1 } else { 4 });
    // SAFETY: the colour has the components that the format takes.
    unsafe {
        call!(clEnqueueFillImage(t.queue(), &image.handle, colour.lasting(), &at.origin, &at.region, 0, NULL, NULL))
    }
}

/// A fill reads the four components of its colour, or the single one of a depth.
///
/// Spec: OpenCL API, Filling Image Objects
fn fill_image(t: &Test, (_, Row(_, components), _): (&str, Row<usize>, &str)) -> Outcome {
    if components == 1 {
        t.require(Need::OpenCl(2, 0))?;
    }
    let wanted = Format::all().filter(|format| if components == 1 { format.is_depth() } else { format.0 == RGBA });
    for format in supported(t, IMAGE_2D, CL_MEM_READ_WRITE, wanted.filter(|format| format.1 == FLOAT))? {
        let image = Tracked::new(t, IMAGE_2D, format, CL_MEM_READ_WRITE)?;
        let (at, colour) = (IMAGE_2D.boxes()[0], format.colour(t, Range::Within, 1));
        fill_from_page_end(t, &image, at, &format.colour_bits(colour)[..components])?;
        image.verify_written(t, "a fill", |index| image.is_in(at, index).then_some(colour))?;
    }
    Ok(())
}
make_utest!(
    fill_image,
    requires = [Need::Images, IMAGES],
    unnamed_params = [Row("colour", 4), Row("depth", 1)].map(|row| ("clEnqueueFillImage", row, "page_end"))
);
