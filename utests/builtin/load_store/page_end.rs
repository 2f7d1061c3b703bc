//! Vector loads and stores of a buffer's last elements, after which no memory can be read or written.
//!
//! Table: builtin/load_store.rs accesses
//! Kernel: builtin/load_store.cl access
//! Spec: OpenCL C, Vector Data Load and Store Functions

use super::{Access, Layout, accesses};
use crate::builtin::engine::Widths;
use crate::support::address_space::AddressSpace;
use crate::support::languages::Languages;
use crate::support::tables::pairs;
use crate::support::vectors::supported_widths;
use cl_utest::rand::RngExt;
use cl_utest::{Buffer, Kernel, NdRange, Need, Outcome, Test, Type, make_utest};

/// The least constant memory that a device may have, and a multiple of every alignment.
const BYTES: usize = 1024;

/// A load or a store touches nothing after its last component, so a buffer may end there. The aligned forms count a
/// 3-vector as 4.
fn at_page_end(t: &Test, (access, _): (Access, &str)) -> Outcome {
    t.require(Need::Type(access.element))?;
    access.space.require(t)?;
    let widths = match access.layout {
        Layout::Half => Widths::ALWAYS_3,
        _ => Widths { always: &[3], in_turn: &[2, 4, 8, 16] },
    };
    let widths = supported_widths(t, widths.choose(&access.function(1), access.element, t.thorough()));
    // One work-item has no use for regions, and without them all types share a kernel.
    let source = |&width: &usize| access.source_on(Type::Uchar, 0, width);
    Languages::reaching(access.space).each_set(t, widths.iter().map(source), |kernels| {
        let mut memory = t.buffer_at_page_end(&[0_u8; BYTES])?;
        widths.iter().zip(kernels).try_for_each(|(&width, kernel)| move_last(t, kernel, access, width, &mut memory))
    })
}
make_utest!(at_page_end, unnamed_params = pairs(accesses().into_iter().filter(is_sampled), ["page_end"]));

/// Only a buffer can end at a page. Neither the rounding nor an integer's sign changes which bytes move.
fn is_sampled(access: &Access) -> bool {
    let in_buffer = matches!(access.space, AddressSpace::Global | AddressSpace::Constant | AddressSpace::Generic);
    let is_twin = access.space != AddressSpace::Global && access.element.is_signed() && !access.element.is_float();
    in_buffer && access.rounding.1.is_none() && !is_twin
}

fn move_last(t: &Test, kernel: &Kernel, access: Access, width: usize, memory: &mut Buffer<u8>) -> Outcome {
    let (in_memory, stride, lanes) = (access.in_memory(), access.stride(width), access.vector(width).stride());
    // Every type holds these numbers exactly.
    let numbers = |count| (0..count).map(|_| t.rng().random_range(1..=100)).collect::<Vec<u8>>();
    let bits = |element: Type, n: u8| if element.is_float() { element.bits_of(n.into()) } else { n.into() };
    let encoded = |element: Type, numbers: &[u8]| element.encode(numbers.iter().map(|&n| bits(element, n)));
    let (held, vector) = (numbers(BYTES / in_memory.size()), numbers(lanes));
    let first = held.len() - stride;
    memory.map_mut()?.write(0, &encoded(in_memory, &held));
    let vectors = t.buffer(&encoded(access.element, &vector))?;
    let offset_and_shift = t.input(&[1, (first - stride) as u32])?;
    kernel.launch(NdRange::new([1], [1]), (&*memory, &vectors, &offset_and_shift))?;
    if access.stores {
        t.check(&memory.read()?).title(access.function(width)).each_as(in_memory, |index| {
            match index.checked_sub(first) {
                Some(lane) => (lane < width).then(|| bits(in_memory, vector[lane])),
                None => Some(bits(in_memory, held[index])),
            }
        })
    } else {
        let loaded = |lane| (lane < width).then(|| bits(access.element, held[first + lane]));
        t.check(&vectors.read()?).title(access.function(width)).each_as(access.element, loaded)
    }
}
