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

/// Each work-item's over-aligned variables keep their values across a barrier, and have the alignment that they ask
/// for. A device may limit that, but not to less than its widest vector type needs.
fn over_aligned(t: &Test, (space, alignment): (AddressSpace, usize)) -> Outcome {
    let in_local = space == AddressSpace::Local;
    if in_local && t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? < 4 * alignment as u64 {
        return Err(Stop::skip("needs more local memory"));
    }
    let source = Source::template("group_size/aligned", "aligned_arrays").define("GROUP", GROUP);
    let kernel = t.kernel(source.define("ALIGNMENT", alignment).define("IN_LOCAL", u8::from(in_local)))?;
    let widest = if t.device().supports(Need::Type(Type::Long)) { 128 } else { 64 };
    let range = NdRange::of_groups([3], kernel.fit([GROUP])?);
    let (seeds, out) = (t.random::<u32>(range.items()), t.output::<u32>(range.items() * REPORTS.len())?);
    kernel.launch(range, (&out, &t.input(&seeds)?, alignment.min(widest) as u32 - 1))?;
    t.check(&out.read()?).per_item(REPORTS.len()).note(|i| REPORTS[i % REPORTS.len()].into()).each(|i| {
        let seed = seeds[i / REPORTS.len()];
        let at = seed % 3;
        [0, 0, seed.wrapping_add(at) & 0xff, seed >> (8 * at) & 0xff, seed.wrapping_mul(at + 2)][i % REPORTS.len()]
    })
}
make_utest!(over_aligned, params = pairs([AddressSpace::Private, AddressSpace::Local], [32, 128, 1024]));
