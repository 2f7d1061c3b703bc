//! A sequence as plain data. Most steps are one call.

use super::kernels::{Function, Options};
use crate::api::{Rect, Texels};
use serde::{Deserialize, Serialize};

/// What the steps of one thread know an object, a map or the host memory of a read by.
pub type Name = usize;

/// Every thread starts with these: an in-order queue and two built programs.
pub const FIRST_QUEUE: Name = 0;
pub const BUFFER_PROGRAM: Name = 1;
pub const IMAGE_PROGRAM: Name = 2;
pub const FIRST_FREE_NAME: Name = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    pub home: Home,
    /// They run at the same time, and share only the context and the objects that they start with.
    pub threads: Vec<Vec<Step>>,
}

/// The context of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Home {
    WorkersContext,
    OwnContext,
    /// A context of its own, with two sub-devices.
    SubDevices,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Create(Name, Creation),
    Enqueue(Command),
    Flush(Name),
    Finish(Name),
    Wait(Vec<Name>),
    SetStatus {
        event: Name,
        fails: bool,
    },
    /// Checks an event's execution status.
    Watch(Name),
    SetArgument {
        kernel: Name,
        index: usize,
        value: Argument,
    },
    Build {
        program: Name,
        options: Options,
        only_compiles: bool,
    },
    Retain(Name),
    Release(Name),
    /// Of an event for this status, or the destructor callback of a memory object.
    SetCallback {
        object: Name,
        status: i32,
    },
    /// `index` is that of a kernel's argument, and otherwise 0.
    Query {
        object: Name,
        name: u32,
        index: usize,
    },
    Misuse {
        misuse: Misuse,
        object: Name,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Creation {
    Queue {
        properties: u64,
        on_last_device: bool,
    },
    Buffer {
        size: usize,
        flags: u64,
    },
    SubBuffer {
        parent: Name,
        origin: usize,
        size: usize,
        flags: u64,
    },
    Image {
        layout: ImageLayout,
        flags: u64,
        buffer: Option<Name>,
    },
    Svm {
        size: usize,
        is_fine_grained: bool,
    },
    Sampler,
    UserEvent,
    Program,
    Linked {
        input: Name,
        is_library: bool,
    },
    /// A program that is created from another's binary, and built.
    Reloaded {
        program: Name,
    },
    Kernel {
        program: Name,
        function: Function,
    },
    Clone {
        kernel: Name,
    },
    /// Each command waits for the one before it.
    CommandBuffer {
        queue: Name,
        operations: Vec<Operation>,
    },
}

/// Of an image with four unsigned integer channels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImageLayout {
    /// A `CL_MEM_OBJECT_IMAGE*` constant.
    pub kind: u32,
    /// The region of the whole image.
    pub extent: [usize; 3],
    /// In bytes: 4, 8 or 16.
    pub element_size: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub queue: Name,
    pub operation: Operation,
    pub wait_list: Vec<Name>,
    pub event: Option<Name>,
    /// Only reads, writes and maps can block.
    pub blocks: bool,
}

impl Command {
    /// In the first queue, with no wait list and no event.
    pub fn alone(operation: Operation, blocks: bool) -> Self {
        Self { queue: FIRST_QUEUE, operation, wait_list: Vec::new(), event: None, blocks }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    Read {
        from: Place,
        host: Rect,
        into: Name,
    },
    Write {
        to: Place,
        host: Rect,
        seed: usize,
    },
    Copy {
        from: Place,
        to: Place,
    },
    Fill {
        to: Place,
        pattern_size: usize,
        seed: usize,
    },
    Map {
        at: Place,
        flags: u64,
        mapping: Name,
    },
    /// The host first writes to a map for writing.
    Unmap {
        mapping: Name,
    },
    Migrate {
        objects: Vec<Name>,
        flags: u64,
    },
    /// The work-groups have one work-item, unless the driver is left to choose.
    Launch {
        kernel: Name,
        offset: usize,
        items: usize,
        driver_chooses: bool,
    },
    Replay {
        command_buffer: Name,
    },
    Marker,
    Barrier,
}

/// Some bytes of a buffer, an image or an SVM allocation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub memory: Name,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Range { offset: usize, size: usize },
    Box { rect: Rect, region: [usize; 3] },
    Texels(Texels),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    /// Only a pointer into shared virtual memory has an offset.
    Memory {
        memory: Name,
        offset: usize,
    },
    Null,
    Amount(u32),
    Local,
    Sampler(Name),
}

/// A call that the driver has to refuse, and that must change nothing.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Misuse {
    ReadPastTheEnd,
    WritePastTheEnd,
    CopyPastTheEnd,
    MapPastTheEnd,
    SubBufferPastTheEnd,
    MisalignedSubBuffer,
    OverlappingCopy,
    OverlappingRectangles,
    PatternOf3Bytes,
    ForbiddenRead,
    ForbiddenWrite,
    UnmapOfOtherPointer,
    MiscountedWaitList,
    EmptyBuffer,
    StrayHostPointer,
    ShortAnswer,
    StatusSetTwice,
    TimeWithoutProfiling,
    ArgumentOfWrongSize,
    ArgumentPastTheLast,
    LaunchWithoutArguments,
    UnknownKernel,
    BytesThatAreNoBinary,
    LinkWithoutDefinition,
}

impl Misuse {
    /// The title of its check.
    pub fn word(self) -> String {
        clap::ValueEnum::to_possible_value(&self).expect("none is hidden").get_name().to_owned()
    }
}

/// What the host stores. Neighbours differ, and so do bytes that are 256 apart.
pub fn bytes_of(seed: usize, len: usize) -> Vec<u8> {
    (0..len).map(|index| (seed * 37 + index * (2 * seed + 1) + index / 256) as u8).collect()
}
