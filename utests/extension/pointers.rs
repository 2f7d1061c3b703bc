//! The kernels that get memory by address, and what they compute.

use cl_utest::{Kernel, Need, Result, Source, Test, Type};

pub fn kernel<'t>(t: &Test<'t>, name: &str) -> Result<Kernel<'t>> {
    t.require(Need::Type(Type::Ulong))?;
    t.kernel(Source::file("extension/pointers", name))
}

/// What the `mix_in` kernels do to `words` words.
pub fn mix_in(dst: &mut [u8], src: &[u8], words: usize) {
    for (dst, src) in dst.as_chunks_mut::<4>().0.iter_mut().zip(src.as_chunks::<4>().0).take(words) {
        *dst = u32::from_ne_bytes(*dst).wrapping_mul(31).wrapping_add(u32::from_ne_bytes(*src)).to_ne_bytes();
    }
}
