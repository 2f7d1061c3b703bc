//! Headers that are passed to `clCompileProgram` as programs. A wrong header stops the compile with an `#error`.
//!
//! Kernel: none
//! Spec: OpenCL API, Separate Compilation and Linking of Programs

use super::compile_with;
use crate::runtime::programs::{expect_build_state, from_text};
use crate::support::tables::Row;
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Result, Test, make_utest};

/// Each header's name and text.
type Headers<'a> = &'a [(&'a str, &'a str)];

/// Compiles a program that includes `name`, and that needs `VALUE` to be 7.
fn compile_including(t: &Test, name: &str, headers: Headers) -> Result<Handle> {
    let text = format!("#include {name}\n#if VALUE != 7\n#error the wrong header\n#endif\nkernel void empty() {{}}\n");
    let program = from_text(t, &text)?;
    let programs = headers.iter().map(|(_, text)| from_text(t, text)).collect::<Result<Vec<_>>>()?;
    let headers: Vec<_> = programs.iter().zip(headers).map(|(program, &(name, _))| (program, name)).collect();
    compile_with(t, &program, "", &headers).map(|()| program)
}

const RIGHT: &str = "#define VALUE 7\n";
const WRONG: &str = "#define VALUE 8\n";

#[rustfmt::skip]
const INCLUSIONS: [Row<(&str, Headers)>; 3] = [
    Row("nested_folders", ("<a/b/c/value.h>", &[("value.h", WRONG), ("a/b/c/value.h", RIGHT)])),
    Row("from_another_header", ("\"outer.h\"", &[("unused.h", "#error never included\n"), ("inner.h", RIGHT), ("outer.h", "#include \"inner.h\"\n")])),
    Row("first_of_one_name", ("\"value.h\"", &[("value.h", RIGHT), ("value.h", WRONG)])),
];

/// A header is found by its whole name, from the source or from another header. Of two with one name, the first is used.
///
/// Table: INCLUSIONS
fn header_found(t: &Test, Row(_, (name, headers)): Row<(&str, Headers)>) -> Outcome {
    let program = compile_including(t, name, headers)?;
    expect_build_state(t, &program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
}
make_utest!(header_found, requires = [Need::OpenCl(1, 2)], params = INCLUSIONS);

/// A header serves only the compile that it was passed to.
fn header_is_not_kept(t: &Test) -> Outcome {
    let name = "\"passed_once.h\"";
    compile_including(t, name, &[("passed_once.h", RIGHT)])?;
    t.expect_error(compile_including(t, name, &[]), &[CL_COMPILE_PROGRAM_FAILURE])?;
    t.expect_error(compile_including(t, name, &[("passed_once.h", WRONG)]), &[CL_COMPILE_PROGRAM_FAILURE])
}
make_utest!(header_is_not_kept, requires = [Need::OpenCl(1, 2)]);
