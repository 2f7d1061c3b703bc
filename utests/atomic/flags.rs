//! `atomic_flag`.
//!
//! Kernel: atomic/atomics.cl claim_flags
//! Spec: OpenCL C, Atomic Flag Type and Operations

use super::call::{Dialect, pointer_in};
use super::{range_of, template};
use crate::support::address_space::AddressSpace;
use cl_utest::{Named, Outcome, Test, Want, make_utest};
use std::collections::HashMap;

const FLAGS: usize = 6;

#[derive(Clone, Copy)]
struct Spelling(Dialect);

impl Named for Spelling {
    fn name(&self) -> String {
        format!("atomic_flag_test_and_set{0}::atomic_flag_clear{0}", self.0.suffix())
    }
}

/// Of the work-items that test and set a clear flag, exactly one finds it clear. It stays set until it is cleared.
///
/// Covers: atomic_flag_test_and_set_explicit
fn claim_flags(t: &Test, (Spelling(dialect), space): (Spelling, AddressSpace)) -> Outcome {
    dialect.require(t)?;
    space.require(t)?;
    let call = |name| format!("atomic_flag_{name}{}(p{})", dialect.suffix(), dialect.arguments(false));
    let source = template("claim_flags")
        .define("FLAGS", FLAGS)
        .define("SPACE", space.qualifier())
        .define(
            "FIRST_FLAG",
            pointer_in(space, "atomic_flag", "(global_flags + get_group_id(0) * FLAGS)", "local_flags"),
        )
        .define("CLEAR(p)", call("clear"))
        .define("TEST_AND_SET(p)", call("test_and_set"));
    let kernel = t.kernel(source.newest_language())?;
    let (range, group) = range_of(&kernel, 256)?;
    let flag_of: Vec<u32> = t.random::<u32>(range.items()).iter().map(|bits| bits % FLAGS as u32).collect();
    let flags = t.output::<u32>(range.items() / group * FLAGS)?;
    let was_set = t.output::<u32>(2 * range.items())?;
    kernel.launch(range, (&flags, &was_set, &t.input(&flag_of)?))?;

    let was_set = was_set.read()?;
    t.given(&was_set);
    // A race is a group, a flag and a round. Its winner is the first to say so, or else should have been the last.
    let race = |index: usize| (index / 2 / group, flag_of[index / 2], index % 2);
    let mut winners = HashMap::new();
    for index in 0..was_set.len() {
        let winner = winners.entry(race(index)).or_insert(index);
        if was_set[*winner] != 0 {
            *winner = index;
        }
    }
    let note = |index| format!("flag {} in race {}, which one item wins at most", race(index).1, race(index).2);
    t.check(&was_set).per_item(2).note(note).each(|index| {
        let (_, flag, round) = race(index);
        let was_cleared = round == 0 || flag % 2 == 0;
        Want::Exactly(u32::from(!was_cleared || winners[&race(index)] != index))
    })
}
make_utest!(
    claim_flags,
    unnamed_params = [
        (Spelling(Dialect::WEAKEST), AddressSpace::Global),
        (Spelling(Dialect::WEAKEST), AddressSpace::Local),
        (Spelling(Dialect::WEAKEST), AddressSpace::Generic),
        (Spelling(Dialect::Implicit), AddressSpace::Global),
    ],
);
