//! Atomic functions. Every check holds for any order of execution, and no kernel waits for another work-item.

mod call;
mod capabilities;
mod comparisons;
mod contention;
mod flags;
mod form;
mod functions;
mod history;
mod operation;
mod ordering;
mod trial;
mod uses;

use cl_utest::{Kernel, NdRange, Result, Source};

fn template(kernel: &str) -> Source {
    Source::template("atomic/atomics", kernel)
}

/// At least `items` work-items, in groups that end in a partly filled SIMD unit of any width.
fn range_of(kernel: &Kernel, items: usize) -> Result<(NdRange, usize)> {
    let [group] = kernel.fit([77])?;
    Ok((NdRange::of_groups([items.div_ceil(group)], [group]), group))
}
