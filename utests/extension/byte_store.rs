//! `cl_khr_byte_addressable_store`.

use crate::support::groups::any_groups;
use crate::support::tables::Row;
use cl_utest::{Need, Outcome, Source, Test, make_utest};

/// Work-items can store to neighbouring elements of less than 32 bits, and those between them stay as they are.
///
/// Kernel: extension/byte_store.cl store_two_of_three
/// Spec: OpenCL C, Byte-Addressable Storage
fn neighbours(t: &Test, Row(element, size): Row<usize>) -> Outcome {
    const ITEMS: usize = 192;
    let kernel = t.kernel(Source::template("extension/byte_store", "store_two_of_three").define("T", element))?;
    let (old, new) = (t.random::<u8>(ITEMS * size), t.random::<u8>(ITEMS * size));
    let dst = t.buffer(&old)?;
    kernel.launch(any_groups(&kernel, [ITEMS])?, (&dst, &t.input(&new)?))?;
    t.check(&dst.read()?).per_item(size).each(|byte| if byte / size % 3 == 1 { old[byte] } else { new[byte] })
}
make_utest!(
    neighbours,
    family = "extension::cl_khr_byte_addressable_store",
    requires = [Need::Extension("cl_khr_byte_addressable_store")],
    params = [Row("uchar", 1), Row("char2", 2), Row("short", 2)]
);
