//! Runs with the driver's cache of compiled kernels switched on. The specification does not know of such a cache, so it
//! must change no result.
//!
//! Kernel: cache.cl from_ids from_last_item
//! Spec: OpenCL API, Building Program Executables

mod variant;

use crate::support::tables::Row;
use cl_utest::{Need, Outcome, Stop, Test, Version, make_utest};
use std::fs::File;
use variant::{FIRST, Variant, expect_all, start};

/// The shapes for which a driver may compile, and cache, a kernel anew.
const SHAPES: [Variant; 4] = [
    Variant { name: "another kernel", has_barrier: true, ..FIRST },
    Variant { name: "another local size", has_barrier: true, local: 2, ..FIRST },
    Variant { name: "a global offset", offset: 24, ..FIRST },
    FIRST,
];

/// A second process, which finds the program in the cache, gets the same results, also for a kernel, a local size and
/// an offset that the first process did not launch.
fn second_process(t: &Test) -> Outcome {
    let cache = t.driver_cache()?;
    expect_all(t, "the first process", start(t, &cache, &[FIRST])?, &[FIRST])?;
    expect_all(t, "the second process", start(t, &cache, &SHAPES)?, &SHAPES)
}
make_utest!(second_process, requires = [Need::Language(1, 2)]);

/// A program is not served from the cache once its text, an option or a file that it includes has changed, even by one
/// character; and the first program is still right afterwards.
fn changed_program(t: &Test) -> Outcome {
    let (cache, first) = (t.driver_cache()?, Variant { name: "the first program", ..FIRST });
    expect_all(t, "the first process", start(t, &cache, &[first])?, &[first])?;
    let mut changed = vec![
        Variant { name: "a changed source", in_source: 4, ..FIRST },
        Variant { name: "a changed macro", in_option: 6, ..FIRST },
        Variant { name: "another folder of included files", folder: "other", in_header: 2, ..FIRST },
    ];
    let other_language = t.device().languages.iter().find(|&&language| language > Version(1, 2));
    changed.extend(other_language.map(|&language| Variant { name: "another language version", language, ..FIRST }));
    changed.push(first);
    expect_all(t, "the second process", start(t, &cache, &changed)?, &changed)?;
    let edited = [Variant { name: "a changed included file", in_header: 8, ..FIRST }];
    expect_all(t, "the third process", start(t, &cache, &edited)?, &edited)
}
make_utest!(changed_program, requires = [Need::Language(1, 2)]);

/// Two processes that fill one cache with the same programs at the same time both get right results, and so does a
/// third that reads what they have left.
fn two_processes(t: &Test) -> Outcome {
    let cache = t.driver_cache()?;
    let (one, other) = (start(t, &cache, &SHAPES)?, start(t, &cache, &SHAPES)?);
    expect_all(t, "one of two processes", one, &SHAPES)?;
    expect_all(t, "the other process", other, &SHAPES)?;
    expect_all(t, "a later process", start(t, &cache, &SHAPES)?, &SHAPES)
}
make_utest!(two_processes, requires = [Need::Language(1, 2)]);

/// A full disk or a power cut can leave the cache's files short. The driver then builds again or gives an error, and
/// neither crashes nor computes wrong values.
fn damaged_entry(t: &Test, Row(_, new_length): Row<fn(u64) -> u64>) -> Outcome {
    let cache = t.driver_cache()?;
    t.premise(|| expect_all(t, "the first process", start(t, &cache, &[FIRST])?, &[FIRST]))?;
    let files = cache.files();
    if files.is_empty() {
        return Err(Stop::skip("needs a driver that keeps a cache on disk"));
    }
    for path in files {
        let file = File::options().write(true).open(&path);
        file.and_then(|file| file.set_len(new_length(file.metadata()?.len())))
            .map_err(|error| Stop::fail(format!("cannot shorten {}: {error}", path.display())))?;
    }
    let results = start(t, &cache, &[FIRST])?.finish()?;
    results.iter().filter(|result| result.is_ok()).try_for_each(|values| FIRST.expect(t, "after the damage", values))
}
make_utest!(
    damaged_entry,
    requires = [Need::Language(1, 2)],
    params = [Row::<fn(u64) -> u64>("emptied", |_| 0), Row("cut_in_half", |length| length / 2)]
);
