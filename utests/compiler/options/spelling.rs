//! How options may be written.
//!
//! Kernel: compiler/options.cl evaluate
//! Spec: OpenCL API, Preprocessor Options

use super::{FILE, evaluate, expect_results, folder_with};
use crate::support::tables::Row;
use cl_utest::{Need, Outcome, Source, Test, make_utest, untraced};

type Spelling = fn() -> String;

fn long_options() -> String {
    let unused: String = (0..500).map(|number| format!("-D UNUSED_{number}={number} ")).collect();
    let name = "N".repeat(1500);
    format!("-D {name}=40{} {unused}-D A={name} -D B=2", "+0".repeat(600))
}

/// Options may have any number of spaces around them, be repeated, be of any number and length, and hold any operator.
/// A folder that does not exist has no headers.
fn option_spelling(t: &Test, Row(_, options): Row<Spelling>) -> Outcome {
    expect_results(t, evaluate("A + B", &options()), |_, _| 42)
}
make_utest!(
    option_spelling,
    requires = [Need::FrontEnd],
    params = [
        Row::<Spelling>("odd", || "  -D   A=(140%100)   -w -w -I no/such/folder -D B=((6&3)|(1<0?1:0)*~0)  ".into()),
        Row("long", long_options),
    ]
);

/// Tabs separate options as spaces do, and the deprecated `-cl-strict-aliasing` is still accepted.
///
/// Spec: OpenCL API, Compiler Options
fn option_tolerated(t: &Test, Row(_, options): Row<&str>) -> Outcome {
    expect_results(t, evaluate("A", options), |_, _| 42)
}
make_utest!(
    option_tolerated,
    requires = [Need::FrontEnd],
    known_issue = "the specification does not say what separates options, and it lists -cl-strict-aliasing but also \
                   calls it no longer required",
    params = [Row("tabs", "-w\t-D\tA=42"), Row("strict_aliasing", "-cl-strict-aliasing -D A=42")]
);

/// A definition that holds the name of an option is not that option.
///
/// Kernel: compiler/options.cl lookalikes
fn option_inside_definition(t: &Test) -> Outcome {
    let words = "-cl-fast-relaxed-math-create-library-g";
    let source = Source::template(FILE, "lookalikes").option(format!("-D WORDS={words}"));
    expect_results(t, source, |_, _| words.len() as u32 + 1)
}
make_utest!(option_inside_definition, requires = [Need::FrontEnd]);

/// `-I` may be repeated, and a folder in double quotes may have spaces in its name.
///
/// Kernel: compiler/included.cl included
fn option_include_quoted(t: &Test) -> Outcome {
    let folder = folder_with(&[
        ("with two spaces/seven.h", "#include <below/four.h>\n#define SEVEN (FOUR + 3)\n"),
        ("plain/below/four.h", "#define FOUR 4\n"),
    ])?;
    let options = format!("-I \"{0}/with two spaces\" -I \"{0}/plain\" -w", folder.path().display());
    // The folder goes with the case, so a reproducer would fail on every driver.
    untraced(|| expect_results(t, Source::file("compiler/included", "included").option(options), |_, _| 7))
}
make_utest!(option_include_quoted, requires = [Need::FrontEnd]);
