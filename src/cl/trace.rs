//! Records a case's OpenCL calls as C, for its reproducer.
//!
//! A step reaches the file before its call is made, so the record survives a crash or a hang.

use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::fmt;
use std::fs::File;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// A file-scope variable.
    Declare {
        name: String,
        code: String,
    },
    /// An expression that yields an OpenCL status.
    Call(String),
    /// A statement that leaves an OpenCL status in `status`.
    Create(String),
    Release(String),
    Statement(String),
    /// The latest call returned an error.
    Refused,
    /// The latest call had to return one of these.
    ExpectStatus(Vec<String>),
    /// The host has read these bytes from the named memory.
    Observed {
        name: String,
        bytes: Vec<u8>,
    },
    /// Every later expectation rests on the named memory holding these bytes.
    Given {
        name: String,
        bytes: Vec<u8>,
    },
    /// A check passed; the name is that of the memory it judged, if any.
    Passed(Option<String>),
    /// A check of the named memory failed; the statements make the same check.
    Mismatch {
        name: String,
        statements: Vec<String>,
    },
    /// A check of values derived from the observations failed.
    RuleBroken,
    /// The steps before this one show the failure at this position among the case's failures.
    Failed(usize),
}

/// The statement from which on a reproducer captures standard output.
pub const START_CAPTURE: &str = "start_capture()";

/// The name of a C variable in the reproducer.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    prefix: &'static str,
    number: u32,
}

impl Name {
    pub fn next(prefix: &'static str) -> Self {
        NAMED.set(NAMED.get().wrapping_add(1));
        Self { prefix, number: NAMED.get() }
    }

    /// A variable that every reproducer has.
    pub const fn fixed(prefix: &'static str) -> Self {
        Self { prefix, number: 0 }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            0 => f.write_str(self.prefix),
            number => write!(f, "{}{number}", self.prefix),
        }
    }
}

thread_local! {
    static FILE: RefCell<Option<File>> = const { RefCell::new(None) };
    static NAMED: Cell<u32> = const { Cell::new(0) };
}

/// Starts recording into `file`, or with `None` stops.
pub fn redirect(file: Option<File>) {
    NAMED.set(0);
    FILE.set(file);
}

/// Runs queries that only steer a case, which its reproducer has no need of.
pub fn paused<R>(work: impl FnOnce() -> R) -> R {
    let file = FILE.take();
    let result = work();
    FILE.set(file);
    result
}

pub fn is_on() -> bool {
    FILE.with_borrow(Option::is_some)
}

pub fn record(step: impl FnOnce() -> Step) {
    if !is_on() {
        return;
    }
    let step = step();
    FILE.with_borrow_mut(|file| {
        if let Some(file) = file {
            // The supervisor notices a full folder, and ends the run.
            let _ = crate::text::write_line(file, &step);
        }
    });
}

pub fn declare(name: Name, code: impl FnOnce() -> String) {
    record(|| Step::Declare { name: name.to_string(), code: code() });
}

/// `text` as a C string literal, one source line to each of its lines.
pub fn c_string(text: &str) -> String {
    let mut literal = String::from('"');
    let mut previous = 0;
    for byte in text.bytes() {
        if previous == b'\n' {
            literal.push_str("\"\n    \"");
        }
        match byte {
            b'\n' => literal.push_str("\\n"),
            b'"' | b'\\' => literal.extend(['\\', byte as char]),
            // Two question marks would start a trigraph.
            b'?' if previous == b'?' => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(byte as char),
            _ => literal.push_str(&format!("\\{byte:03o}")),
        }
        previous = byte;
    }
    literal + "\""
}

/// The element type and the braced initialiser of a C array that holds `bytes`.
pub fn c_array(bytes: &[u8], element_size: usize) -> (&'static str, String) {
    let (c_type, width) = match element_size {
        size if size % 8 == 0 => ("cl_ulong", 8),
        size if size % 4 == 0 => ("cl_uint", 4),
        size if size % 2 == 0 => ("cl_ushort", 2),
        _ => ("cl_uchar", 1),
    };
    let word = |chunk: &[u8]| {
        let value: u64 = match width {
            8 => bytemuck::pod_read_unaligned(chunk),
            4 => bytemuck::pod_read_unaligned::<u32>(chunk).into(),
            2 => bytemuck::pod_read_unaligned::<u16>(chunk).into(),
            _ => chunk[0].into(),
        };
        if value < 1000 { value.to_string() } else { format!("{value:#x}") }
    };
    let mut words: Vec<String> = bytes.chunks(width).map(word).collect();
    while words.len() > 1 && words.last().is_some_and(|last| last == "0") {
        words.pop();
    }
    let lines: Vec<String> = words.chunks(if width == 8 { 4 } else { 8 }).map(|line| line.join(", ")).collect();
    match lines.as_slice() {
        [line] => (c_type, format!("{{{line}}}")),
        _ => (c_type, format!("{{\n    {}\n}}", lines.join(",\n    "))),
    }
}
