//! The mistakes that every command on a buffer or an image must refuse, made in each of its operands.
//!
//! Kernel: none
//! Spec: OpenCL API, Buffer Objects
//! Spec: OpenCL API, Image Objects

use super::operands::{Arguments, BUFFER_COMMANDS, IMAGE_COMMANDS, MemoryCommand, Operand, ROW, SLICE};
use super::tracked::base_alignment;
use crate::image::kind::{IMAGE_2D, KINDS, Kind};
use crate::image::plain::{image_of, image_with_margin};
use crate::support::tables::{Row, try_all};
use cl_utest::api::{create_buffer, create_context, create_sub_buffer};
use cl_utest::sys::*;
use cl_utest::{Handle, Named, Need, Outcome, Result, Test, make_utest};

const VALUE: &[i32] = &[CL_INVALID_VALUE];

/// One operand of a command.
#[derive(Clone, Copy)]
struct Position(&'static MemoryCommand, usize);

impl Position {
    fn all(commands: &'static [MemoryCommand]) -> impl Iterator<Item = Self> {
        commands.iter().flat_map(|command| (0..command.operands.len()).map(move |index| Self(command, index)))
    }

    fn operand(self) -> Operand {
        self.0.operands[self.1]
    }

    fn is_read(self) -> bool {
        self.0.host_access == CL_MAP_READ || self.0.operands.len() == 2 && self.1 == 0
    }

    /// Arguments that differ from right ones only in this operand.
    fn with<'a>(self, objects: &'a [Handle], object: Option<&'a Handle>, origin: &'a [usize]) -> Arguments<'a> {
        let mut given = Arguments::on(objects);
        (given.objects[self.1], given.origins[self.1]) = (object, origin);
        given
    }

    fn refuses_object(self, t: &Test, object: Option<&Handle>, codes: &[i32]) -> Outcome {
        self.0.expect_refused(t, self.with(&self.0.objects(t)?, object, &[0; 3]), codes)
    }

    fn refuses_origins(self, t: &Test, object: &Handle, origins: impl IntoIterator<Item = [usize; 3]>) -> Outcome {
        let objects = self.0.objects(t)?;
        try_all(origins, |origin| self.0.expect_refused(t, self.with(&objects, Some(object), &origin), VALUE))
    }
}

/// A mistake's name, the positions that it can be made in, and the check.
#[derive(Clone, Copy)]
struct Mistake(&'static str, fn(Position) -> bool, fn(&Test, Position) -> Outcome);

#[derive(Clone, Copy)]
struct Case(Position, Mistake);

impl Named for Case {
    fn name(&self) -> String {
        let &Self(Position(command, index), Mistake(mistake, ..)) = self;
        let role = if command.operands.len() == 1 { "" } else { ["::source", "::target"][index] };
        format!("{}::error::{mistake}{role}", command.function)
    }
}

const INNER_SIZE: usize = 2 * SLICE;

/// A buffer with margins in its parent, so that a command that oversteps either end harms nothing.
fn inner_buffer(t: &Test) -> Result<Handle> {
    let margin = base_alignment(t)?.max(4 * SLICE);
    create_sub_buffer(&create_buffer(t.context(), 0, 3 * margin, None)?, 0, margin, INNER_SIZE)
}

/// The last place for the region is accepted, and the next one is not.
fn buffer_bounds(t: &Test, at: Position) -> Outcome {
    let size = if at.0.operands.contains(&Operand::Image) { 16 } else { 4 };
    let (buffer, objects) = (inner_buffer(t)?, at.0.objects(t)?);
    let last @ [x, y, z] = match at.operand() {
        Operand::Rectangle => [ROW - size, SLICE / ROW - 1, 1],
        _ => [INNER_SIZE - size, 0, 0],
    };
    at.0.expect_accepted(t, at.with(&objects, Some(&buffer), &last))?;
    let axes = if at.operand() == Operand::Rectangle { 3 } else { 1 };
    at.refuses_origins(t, &buffer, [[x + 1, y, z], [x, y + 1, z], [x, y, z + 1]].into_iter().take(axes))
}

/// On each axis, and for a read also on those that the type of image lacks.
fn image_bounds(t: &Test, at: Position, is_array: bool) -> Outcome {
    let objects = at.0.objects(t)?;
    try_all(KINDS.into_iter().filter(|kind| kind.is_array == is_array && kind.require(t).is_ok()), |kind: Kind| {
        let (image, [width, height, depth]) = (image_with_margin(t, kind)?, kind.size());
        at.0.expect_accepted(t, at.with(&objects, Some(&image), &[width - 4, height - 1, depth - 1]))?;
        // Past the last axis a driver that accepts the command would write outside its own copy of the image.
        let axes = if at.is_read() { 3 } else { kind.coordinates() - 1 };
        at.refuses_origins(t, &image, [[width - 3, 0, 0], [0, height, 0], [0, 0, depth]].into_iter().take(axes))
    })
}

fn refuses_regions(t: &Test, Position(command, _): Position, regions: &[&[usize]]) -> Outcome {
    let objects = command.objects(t)?;
    try_all(regions, |region| command.expect_refused(t, Arguments { region, ..Arguments::on(&objects) }, VALUE))
}

fn has_region(at: Position) -> bool {
    at.0.operands.iter().position(|&operand| operand != Operand::Buffer) == Some(at.1)
}

/// Older versions list no error for these pointers.
fn null_list(t: &Test, at: Position, is_origin: bool) -> Outcome {
    t.require(Need::OpenCl(3, 0))?;
    let objects = at.0.objects(t)?;
    match is_origin {
        true => at.0.expect_refused(t, at.with(&objects, objects.get(at.1), &[]), VALUE),
        false => refuses_regions(t, at, &[&[]]),
    }
}

/// A copy between a buffer and the image that was created from it.
fn own_buffer(t: &Test, at: Position) -> Outcome {
    let objects = at.0.objects(t)?;
    let image = image_of(t, t.context(), &objects[1 - at.1], 0)?;
    let mut given = at.with(&objects, Some(&image), &[0; 3]);
    given.origins[1 - at.1] = &[128, 0, 0];
    at.0.expect_refused(t, given, &[CL_INVALID_MEM_OBJECT])
}

#[rustfmt::skip]
const MISTAKES: [Mistake; 8] = [
    Mistake("null_object", |_| true, |t, at| at.refuses_object(t, None, &[CL_INVALID_MEM_OBJECT])),
    Mistake("out_of_bounds", |at| at.operand() != Operand::Image, buffer_bounds),
    Mistake("out_of_bounds", |at| at.operand() == Operand::Image, |t, at| image_bounds(t, at, false)),
    Mistake("out_of_an_array", |at| at.operand() == Operand::Image, |t, at| image_bounds(t, at, true)),
    Mistake("region_of_0", has_region, |t, at| refuses_regions(t, at, &[&[0, 1, 1], &[4, 0, 1], &[4, 1, 0]])),
    Mistake("null_origin", |at| at.operand() != Operand::Buffer, |t, at| null_list(t, at, true)),
    Mistake("null_region", has_region, |t, at| null_list(t, at, false)),
    Mistake("image_of_the_buffer", |at| at.operand() == Operand::Image && at.0.operands.contains(&Operand::Buffer), own_buffer),
];

fn cases(commands: &'static [MemoryCommand]) -> impl Iterator<Item = Case> {
    Position::all(commands).flat_map(|at| MISTAKES.into_iter().filter(move |it| it.1(at)).map(move |it| Case(at, it)))
}

/// A command refuses the mistake that the case is named after with the code that the specification lists, and gives no
/// event.
///
/// Table: MISTAKES
/// Table: memory/operands.rs BUFFER_COMMANDS
fn wrong_operand(t: &Test, Case(at, Mistake(_, _, check)): Case) -> Outcome {
    check(t, at)
}
make_utest!(wrong_operand, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = cases(BUFFER_COMMANDS));
make_utest!(
    wrong_operand,
    family = "image",
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = cases(IMAGE_COMMANDS)
);

/// An object of another context than the queue's gives `CL_INVALID_CONTEXT`, in each operand of each command.
fn operand_of_other_context(t: &Test, Row(_, commands): Row<&'static [MemoryCommand]>) -> Outcome {
    // A context is costly on some devices, so the commands share a case.
    let context = create_context(t.device())?;
    try_all(Position::all(commands), |at| {
        at.refuses_object(t, Some(&at.operand().create(t, &context, 0)?), &[CL_INVALID_CONTEXT])
    })
}
make_utest!(
    operand_of_other_context,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    params = [Row("buffers", BUFFER_COMMANDS), Row("images", IMAGE_COMMANDS)]
);

/// The operands of one kind in all commands. They share a case where a driver that lacks the check tends to crash.
type Operands = Row<(&'static [MemoryCommand], Operand)>;

const OPERANDS: [Operands; 4] = [
    Row("buffer", (BUFFER_COMMANDS, Operand::Buffer)),
    Row("rectangle", (BUFFER_COMMANDS, Operand::Rectangle)),
    Row("image", (IMAGE_COMMANDS, Operand::Image)),
    Row("buffer_of_image_copy", (IMAGE_COMMANDS, Operand::Buffer)),
];

fn try_each(Row(_, (commands, operand)): Operands, check: impl FnMut(Position) -> Outcome) -> Outcome {
    try_all(Position::all(commands).filter(|at| at.operand() == operand), check)
}

/// An image in place of a buffer, or a buffer in place of an image, gives `CL_INVALID_MEM_OBJECT`.
fn operand_of_other_kind(t: &Test, operands: Operands) -> Outcome {
    try_each(operands, |at| {
        let other = if at.operand() == Operand::Image { Operand::Buffer } else { Operand::Image };
        // A buffer does not have the other image's format either.
        let codes = &[CL_INVALID_MEM_OBJECT, CL_IMAGE_FORMAT_MISMATCH];
        let applying = if at.0.operands == [Operand::Image; 2] { 2 } else { 1 };
        at.refuses_object(t, Some(&other.create(t, t.context(), 0)?), &codes[..applying])
    })
}
make_utest!(operand_of_other_kind, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, params = OPERANDS);

/// An origin gives `CL_INVALID_VALUE` even if its sum with the region, or its product with a pitch, wraps to a place
/// inside the object.
fn origin_wraps(t: &Test, operands: Operands) -> Outcome {
    let (before, half) = (usize::MAX - 1, usize::MAX / 2 + 1);
    try_each(operands, |at| match at.operand() {
        Operand::Buffer => at.refuses_origins(t, &inner_buffer(t)?, [[before, 0, 0]]),
        Operand::Rectangle => at.refuses_origins(t, &inner_buffer(t)?, [[before, 0, 0], [0, half, 0], [0, 0, half]]),
        Operand::Image => {
            let origins = [[half, 0, 0], [0, half, 0], [before, 1, 0]];
            at.refuses_origins(t, &*image_with_margin(t, IMAGE_2D)?, origins)
        }
    })
}
make_utest!(origin_wraps, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, params = OPERANDS);
