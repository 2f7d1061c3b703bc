//! The functions that tell where a generic pointer leads.
//!
//! Spec: OpenCL C, Address Space Qualifier Functions

use super::pointers::{FILE, GENERIC};
use super::snippet::{self, Snippet, Variant, mix};
use cl_utest::{Outcome, Source, Test, make_utest};

fn converted<const SPACE: u32>(a: u32, b: u32) -> u32 {
    if a % 3 == SPACE { mix(b, 1) } else { 1 }
}

/// `to_global`, `to_local` and `to_private` give the same address for a pointer into their space; for another, that or NULL.
///
/// Kernel: compiler/pointers.cl to_named_space
fn to_named_space(t: &Test, snippet: Snippet) -> Outcome {
    let space = snippet.kernel.trim_start_matches("to_");
    let own = match space {
        "global" => "WORK",
        "local" => "SHARED",
        _ => "own",
    };
    let source = Source::template(FILE, "to_named_space")
        .define("OWN", own)
        .define("CONVERT", snippet.kernel)
        .define("SPACE", space);
    snippet::run_source(t, source.newest_language(), (snippet, Variant::DIVERGENT))
}
make_utest!(
    to_named_space,
    requires = [GENERIC],
    unnamed_params = [
        Snippet::new("to_global", converted::<0>),
        Snippet::new("to_local", converted::<1>),
        Snippet::new("to_private", converted::<2>),
    ],
);

/// `get_fence` gives a valid set of fence flags.
///
/// Kernel: compiler/pointers.cl fence_flags
fn get_fence(t: &Test) -> Outcome {
    let snippet = Snippet::new("fence_flags", |_, _| 0);
    snippet::run_source(t, Source::template(FILE, snippet.kernel).newest_language(), (snippet, Variant::DIVERGENT))
}
make_utest!(get_fence, requires = [GENERIC]);
