//! Every command on buffers and images, in one form, so that one mistake can be made in each of them.

use crate::image::kind::IMAGE_2D;
use crate::image::plain::{as_memory, image};
use crate::support::events::was_given_with_error;
use cl_utest::api::{create_buffer, finish};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Outcome, Result, Stop, Test, call, create, untraced};

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Buffer,
    /// A buffer in which the command takes a box of bytes.
    Rectangle,
    Image,
}

impl Operand {
    pub fn create(self, t: &Test, context: &Handle, flags: u64) -> Result<Handle> {
        match self {
            Self::Image => image(t, context, IMAGE_2D, flags).and_then(as_memory),
            _ => create_buffer(context, flags, 2048, None),
        }
    }
}

/// What a command is given. `None` and empty lists are NULL. A range of a buffer is on the first axis.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub objects: [Option<&'a Handle>; 2],
    pub origins: [&'a [usize]; 2],
    pub region: &'a [usize],
}

impl<'a> Arguments<'a> {
    /// Arguments that every command accepts.
    pub fn on(objects: &'a [Handle]) -> Self {
        Self { objects: [objects.first(), objects.get(1)], origins: [&[0; 3]; 2], region: &[4, 1, 1] }
    }
}

/// The arguments, with the queue, the host memory and the room for the event.
struct Call<'a> {
    queue: &'a Handle,
    given: Arguments<'a>,
    host: Data<u8>,
    event: &'a mut Handle,
}

pub struct MemoryCommand {
    pub function: &'static str,
    /// The source comes first.
    pub operands: &'static [Operand],
    /// `CL_MAP_READ` if the host reads the object, and `CL_MAP_WRITE` if it writes it.
    pub host_access: u64,
    enqueue: fn(Call) -> Outcome,
}

/// More than any region of the tests takes.
const HOST_SIZE: usize = 1 << 13;

impl MemoryCommand {
    /// Objects that the command accepts.
    pub fn objects(&self, t: &Test) -> Result<Vec<Handle>> {
        self.operands.iter().map(|operand| operand.create(t, t.context(), 0)).collect()
    }

    fn enqueue(&self, t: &Test, given: Arguments, event: &mut Handle) -> Outcome {
        assert!(16 * given.region.iter().product::<usize>() <= HOST_SIZE, "the region fits the host memory");
        let host = Data::poisoned(HOST_SIZE);
        host.lasting();
        (self.enqueue)(Call { queue: t.queue(), given, host, event })
    }

    /// Checks that the command is accepted, and waits for it.
    pub fn expect_accepted(&self, t: &Test, given: Arguments) -> Outcome {
        t.expect_error(self.enqueue(t, given, &mut Handle::event()), &[CL_SUCCESS])?;
        finish(t.queue())
    }

    /// Checks that the command is refused with one of the codes, and gives no event.
    pub fn expect_refused(&self, t: &Test, given: Arguments, codes: &[i32]) -> Outcome {
        let mut event = Handle::event();
        if let Err(stop) = t.expect_error(self.enqueue(t, given, &mut event), codes) {
            // The objects have to outlast a command that was wrongly accepted.
            return untraced(|| finish(t.queue())).and(Err(stop));
        }
        let has_event = was_given_with_error(t, event);
        t.expect(!has_event, || format!("{} has given an event with its error", self.function))
    }
}

/// Calls a function with the queue before these arguments, and no wait list and the event after them.
macro_rules! enqueue {
    ($how:ident, $call:ident, $function:ident($($argument:expr),*)) => {
        // SAFETY: the host memory holds the region in any format and lasts, and each list is NULL or has three sizes.
        unsafe { $how!($function($call.queue, $($argument,)* 0, NULL, &mut *$call.event)) }
    };
}

macro_rules! commands {
    ($(
        [$($operand:ident),*] $access:expr, |$objects:pat_param, $origins:pat_param, $region:pat_param, $host:pat_param|
        $function:ident $arguments:tt $(then unmap $mapped:ident)?;
    )*) => {
        &[$(MemoryCommand {
            function: stringify!($function),
            operands: &[$(Operand::$operand),*],
            host_access: $access,
            enqueue: |call| {
                let Arguments { objects: $objects, origins: $origins, region: $region } = call.given;
                let $host = call.host.at(0);
                commands!(@call call, $function $arguments $(, $mapped)?)
            },
        }),*]
    };
    (@call $call:ident, $function:ident $arguments:tt) => { enqueue!(call, $call, $function $arguments) };
    (@call $call:ident, $function:ident $arguments:tt, $mapped:ident) => {{
        let pointer = enqueue!(create, $call, $function $arguments)?;
        unmap($call.queue, $mapped, &pointer)
    }};
}

/// Its errors are not to be taken for those of the map, here or in a reproducer.
fn unmap(queue: &Handle, memory: Option<&Handle>, pointer: &Handle) -> Outcome {
    // SAFETY: the pointer is that of a map of this object.
    untraced(|| unsafe { call!(clEnqueueUnmapMemObject(queue, memory, pointer.at(0), 0, NULL, NULL)) })
        .map_err(|_| Stop::fail("the map is accepted, and its unmap is refused"))
}

const ORIGIN: &[usize] = &[0; 3];

/// The row and slice pitches of a buffer's rectangles.
pub const ROW: usize = 16;
pub const SLICE: usize = 4 * ROW;

pub const BUFFER_COMMANDS: &[MemoryCommand] = commands! {
    [Buffer] CL_MAP_READ, |[a, _], [at, _], size, host| clEnqueueReadBuffer(a, CL_TRUE, at[0], size[0], host);
    [Buffer] CL_MAP_WRITE, |[a, _], [at, _], size, host| clEnqueueWriteBuffer(a, CL_TRUE, at[0], size[0], host);
    [Buffer] 0, |[a, _], [at, _], size, host| clEnqueueFillBuffer(a, host, 1, at[0], size[0]);
    [Buffer, Buffer] 0, |[a, b], [from, to], size, _| clEnqueueCopyBuffer(a, b, from[0], to[0], size[0]);
    [Buffer] CL_MAP_READ, |[a, _], [at, _], size, _|
        clEnqueueMapBuffer(a, CL_TRUE, CL_MAP_READ, at[0], size[0]) then unmap a;
    [Rectangle] CL_MAP_READ, |[a, _], [at, _], region, host|
        clEnqueueReadBufferRect(a, CL_TRUE, at, ORIGIN, region, ROW, SLICE, 0, 0, host);
    [Rectangle] CL_MAP_WRITE, |[a, _], [at, _], region, host|
        clEnqueueWriteBufferRect(a, CL_TRUE, at, ORIGIN, region, ROW, SLICE, 0, 0, host);
    [Rectangle, Rectangle] 0, |[a, b], [from, to], region, _|
        clEnqueueCopyBufferRect(a, b, from, to, region, ROW, SLICE, ROW, SLICE);
};

pub const IMAGE_COMMANDS: &[MemoryCommand] = commands! {
    [Image] CL_MAP_READ, |[a, _], [at, _], region, host| clEnqueueReadImage(a, CL_TRUE, at, region, 0, 0, host);
    [Image] CL_MAP_WRITE, |[a, _], [at, _], region, host| clEnqueueWriteImage(a, CL_TRUE, at, region, 0, 0, host);
    [Image] 0, |[a, _], [at, _], region, host| clEnqueueFillImage(a, host, at, region);
    [Image, Image] 0, |[a, b], [from, to], region, _| clEnqueueCopyImage(a, b, from, to, region);
    [Image, Buffer] 0, |[a, b], [from, to], region, _| clEnqueueCopyImageToBuffer(a, b, from, region, to[0]);
    [Buffer, Image] 0, |[a, b], [from, to], region, _| clEnqueueCopyBufferToImage(a, b, from[0], to, region);
    [Image] CL_MAP_READ, |[a, _], [at, _], region, _|
        clEnqueueMapImage(a, CL_TRUE, CL_MAP_READ, at, region, pitch(), pitch()) then unmap a;
};

/// Room for a pitch that nothing reads.
fn pitch() -> cl_utest::At {
    Data::<usize>::poisoned(1).lasting().at(0)
}
