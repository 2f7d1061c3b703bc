//! Variables that ask for more alignment than their type has, in a group of an odd size.
//!
//! Kernel: group_size/aligned.cl aligned_arrays
//! Spec: OpenCL C, Specifying Attributes of Variables
//! Spec: OpenCL C, Alignment of Types

use crate::support::address_space::AddressSpace;
use crate::support::tables::pairs;
use cl_utest::sys::CL_DEVICE_LOCAL_MEM_SIZE;
use cl_utest::{NdRange, Need, Outcome, Source, Stop, Test, Type, make_utest};

const GROUP: usize = 13;
const REPORTS: [&str; 5] = [
    "the low bits of the address of `first`",
    "the low bits of the address of `second`",
    "an element of `before`",
    "an element of `first`",
    "an element of `second`",
];

type Case = (AddressSpace, usize);

fn cases() -> Vec<Case> {
    pairs([AddressSpace::Private, AddressSpace::Local], [128, 1024])
}

/// Each work-item's over-aligned variables keep their values across a barrier, and at least their type's alignment.
fn over_aligned(t: &Test, case: Case) -> Outcome {
    check(t, case, [1, size_of::<[u32; 16]>()])
}
make_utest!(over_aligned, params = cases());

/// A device may limit the alignment that a variable can ask for, but not to less than its widest vector type has.
fn aligned_as_asked(t: &Test, case: Case) -> Outcome {
    check(t, case, [if t.device().supports(Need::Type(Type::Long)) { 128 } else { 64 }; 2])
}
make_utest!(
    aligned_as_asked,
    known_issue = "a compiler must be able to align vectors to their size, yet may limit `aligned` to 8 bytes",
    params = cases()
);

/// `least` is the alignment that each of the two arrays must have.
fn check(t: &Test, (space, alignment): Case, least: [usize; 2]) -> Outcome {
    let in_local = space == AddressSpace::Local;
    if in_local && t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? < 4096 + 4 * alignment as u64 {
        return Err(Stop::skip("needs more local memory"));
    }
    let source = Source::template("group_size/aligned", "aligned_arrays").define("GROUP", GROUP);
    let kernel = t.kernel(source.define("ALIGNMENT", alignment).define("IN_LOCAL", u8::from(in_local)))?;
    let range = NdRange::of_groups([3], kernel.fit([GROUP])?);
    let (seeds, out) = (t.random::<u32>(range.items()), t.output::<u32>(range.items() * REPORTS.len())?);
    kernel.launch(range, (&out, &t.input(&seeds)?, least.map(|bytes| bytes as u32 - 1)))?;
    t.check(&out.read()?).per_item(REPORTS.len()).note(|i| REPORTS[i % REPORTS.len()].into()).each(|i| {
        let seed = seeds[i / REPORTS.len()];
        let at = seed % 3;
        [0, 0, seed.wrapping_add(at) & 0xff, seed >> (8 * at) & 0xff, seed.wrapping_mul(at + 2)][i % REPORTS.len()]
    })
}
