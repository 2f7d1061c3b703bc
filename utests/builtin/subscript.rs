//! Plain reads and writes of a buffer's last elements, which compilers widen to serve several work-items at once.
//!
//! Table: WALKS
//! Kernel: builtin/subscript.cl copy_elements
//! Spec: OpenCL C, Alignment of Types

use crate::support::tables::pairs;
use cl_utest::{Named, NdRange, Need, Outcome, Source, Test, Type, make_utest};

/// The elements that are copied: fewer than there are work-items, and no whole number of vectors.
const COUNT: usize = 37;
const GROUP: usize = 48;
/// A multiple of every alignment that a driver asks of memory that it is to use in place.
const BYTES: usize = 4096;

/// A name, the kernel's body, and where the kth element is copied to and from.
#[derive(Clone, Copy)]
struct Walk(&'static str, &'static str, fn(usize) -> [usize; 2]);

const WALKS: [Walk; 5] = [
    Walk("in_order", "if (i < n) out[i] = in[i];", |k| [k, k]),
    Walk("reversed", "if (i < n) out[i] = in[n - 1 - i];", |k| [k, COUNT - 1 - k]),
    Walk("gathered", "if (i < n) out[i] = in[2 * i];", |k| [k, 2 * k]),
    Walk("scattered", "if (i < n) out[3 * i] = in[i];", |k| [3 * k, k]),
    Walk("in_loop", "if (i == 0) for (size_t k = 0; k < n; k++) out[k] = in[3 * k];", |k| [k, 3 * k]),
];

impl Named for Walk {
    fn name(&self) -> String {
        format!("{}::page_end", self.0)
    }
}

/// A kernel touches only the elements that it names, so its buffers may end with the last of them.
fn subscript(t: &Test, (element, Walk(_, body, places)): (Type, Walk)) -> Outcome {
    t.require(Need::Type(element))?;
    let kernel =
        t.kernel(Source::template("builtin/subscript", "copy_elements").define("T", element).part("BODY", body))?;
    let len = BYTES / element.size();
    // With the top bit of the exponent clear and the next one set, each is a normal number.
    let normal = |bits: u64| bits & element.mask() & !(1 << (element.width() - 2)) | 1 << (element.width() - 3);
    let [mut expected, source] = [(); 2].map(|()| t.random::<u64>(len).into_iter().map(normal).collect::<Vec<_>>());
    let buffer = |bits: &[u64]| t.buffer_at_page_end(&element.encode(bits.iter().copied()));
    let (out, input) = (buffer(&expected)?, buffer(&source)?);
    let [first_out, first_in] = [0, 1].map(|side| len - 1 - (0..COUNT).map(|k| places(k)[side]).max().unwrap_or(0));
    let [group] = kernel.fit([GROUP])?;
    let range = NdRange::of_groups([GROUP.div_ceil(group)], [group]);
    kernel.launch(range, (&out, &input, first_out as u32, first_in as u32, COUNT as u32))?;
    (0..COUNT).map(places).for_each(|[to, from]| expected[first_out + to] = source[first_in + from]);
    t.check(&out.read()?).each_as(element, |index| expected[index])
}
make_utest!(
    subscript,
    family = "compiler",
    params = pairs([Type::Uchar, Type::Short, Type::Uint, Type::Long, Type::Half, Type::Float, Type::Double], WALKS)
);
