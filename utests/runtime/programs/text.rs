//! The forms in which source may be given.
//!
//! Kernel: runtime/programs/lines.cl answer
//! Spec: OpenCL API, Creating Program Objects

use super::{build, expect_answer, from_text};
use cl_utest::api::{Info, program_with_source};
use cl_utest::sys::*;
use cl_utest::{Handle, Outcome, Test, constant, make_utest};

const FILE: &str = "runtime/programs/lines";
const ODD_COMMENTS: &str = "// Größe, 大小, 🙂\n/* %s%n \" ' kernel void other(\n#include <none.h> */\n";

fn expect_program(t: &Test, program: &Handle, text: &str) -> Outcome {
    t.expect_info_text(Info::Program(program), constant!(CL_PROGRAM_SOURCE), text)?;
    let line = text.lines().take_while(|line| !line.contains("__LINE__")).count() as i32 + 1;
    let offset = i32::from(t.random::<u16>(1)[0]);
    build(t, program, &format!("-D OFFSET={offset}"))?;
    expect_answer(t, program, "answer", 11_000 + offset + line)
}

/// Source comes back as it was given, and compiles with its own line numbers, however long it is and whatever its
/// comments hold.
fn source_with_odd_comments(t: &Test) -> Outcome {
    let text = format!("/*{}*/{}{}", "x".repeat(4000), ODD_COMMENTS.repeat(1000), t.kernel_text(FILE)?);
    expect_program(t, &from_text(t, &text)?, &text)
}
make_utest!(source_with_odd_comments);

/// Strings are joined with nothing between them, even if each has one character or none. Lines may end in CR LF, and
/// the last in nothing.
fn source_in_many_strings(t: &Test) -> Outcome {
    let text = t.kernel_text(FILE)?.replace('\n', "\r\n") + "// The end";
    drop(from_text(t, &text)?);
    let strings: Vec<&str> = text.split("").collect();
    expect_program(t, &program_with_source(t.context(), &strings, &[])?, &text)
}
make_utest!(source_in_many_strings);
