//! Integer functions, with the extended bit operations and the integer dot products.
//!
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Integer Functions

use super::engine::{Call, Lanes, Operation, Widths, integer, limits, signed, unsigned, values};
use cl_utest::rand::RngExt;
use cl_utest::{Need, Outcome, Test, Type, make_utest};

type Reference = fn(Type, [i128; 3]) -> i128;

const FUNCTIONS: [(&str, usize, Reference); 11] = [
    ("add_sat", 2, |element, [x, y, _]| saturated(element, x + y)),
    ("sub_sat", 2, |element, [x, y, _]| saturated(element, x - y)),
    ("hadd", 2, |_, [x, y, _]| (x + y) >> 1),
    ("rhadd", 2, |_, [x, y, _]| (x + y + 1) >> 1),
    ("mul_hi", 2, |element, [x, y, _]| high_product(element, x, y)),
    ("mad_sat", 3, |element, [x, y, z]| saturated(element, x.saturating_mul(y).saturating_add(z))),
    ("clz", 1, |element, [x, ..]| (pattern(element, x).leading_zeros() + element.width() - 64).into()),
    ("popcount", 1, |element, [x, ..]| pattern(element, x).count_ones().into()),
    ("rotate", 2, |element, [x, y, _]| {
        let bits = i128::from(pattern(element, x));
        let count = y.rem_euclid(element.width().into());
        bits << count | bits >> (i128::from(element.width()) - count)
    }),
    ("min", 2, |_, [x, y, _]| x.min(y)),
    ("max", 2, |_, [x, y, _]| x.max(y)),
];

fn saturated(element: Type, value: i128) -> i128 {
    value.clamp(*limits(element).start(), *limits(element).end())
}

fn pattern(element: Type, value: i128) -> u64 {
    value as u64 & element.mask()
}

/// A product of two `ulong` wraps in `i128`, which leaves these bits right.
fn high_product(element: Type, x: i128, y: i128) -> i128 {
    x.wrapping_mul(y) >> element.width()
}

fn function(name: &str, types: &[Type], reference: Reference) -> Operation {
    Operation::new(name, types, move |call| integer(reference(call.types[0], call.integers())))
}

/// Keeps to rows whose result a signed type can hold: nothing says that the sum wraps.
fn without_overflow(name: &str, element: Type, operands: usize, reference: Reference) -> Operation {
    function(name, &[element; 3][..operands], reference).only_where(move |row, _| {
        !element.is_signed() || limits(element).contains(&reference(element, row.map(|bits| element.integer(bits))))
    })
}

fn functions_of(element: Type) -> Vec<Operation> {
    let mut table = Vec::new();
    for (name, operands, reference) in FUNCTIONS {
        let operation = function(name, &[element; 3][..operands], reference);
        match name {
            "min" | "max" => table.extend([operation.with_scalars(&[1]).needs(Need::Language(1, 1)), operation]),
            "popcount" => table.push(operation.needs(Need::Language(1, 2))),
            _ => table.push(operation),
        }
    }
    let clamp = function("clamp", &[element; 3], |_, [x, y, z]| x.clamp(y, z))
        .needs(Need::Language(1, 1))
        .only_where(move |[_, low, high], _| element.integer(low) <= element.integer(high));
    table.extend([
        function("abs", &[element], |_, [x, ..]| x.abs()).returns(unsigned(element)),
        function("abs_diff", &[element; 2], |_, [x, y, _]| (x - y).abs()).returns(unsigned(element)),
        without_overflow("mad_hi", element, 3, |element, [x, y, z]| high_product(element, x, y) + z),
        clamp.with_scalars(&[1, 2]),
        clamp,
    ]);
    if let Some(&wider) = Type::INTEGERS.get(element as usize + 2) {
        let upsample: Reference = |element, [high, low, _]| high << element.width() | low;
        table.push(function("upsample", &[element, unsigned(element)], upsample).returns(wider));
    }
    if element.size() == 4 {
        table.push(of_24_bits(without_overflow("mul24", element, 2, |_, [x, y, _]| x * y), element));
        table.push(of_24_bits(without_overflow("mad24", element, 3, |_, [x, y, z]| x * y + z), element));
    }
    table
}

fn of_24_bits(operation: Operation, element: Type) -> Operation {
    let narrowed = move |bits: u64| pattern(element, element.integer(bits) >> 8);
    let edges = move || element.boundaries().into_iter().map(narrowed).chain([1, 2]).collect();
    let fits = move |bits: u64| narrowed(bits << 8) == bits;
    operation
        .edges(0, edges)
        .edges(1, edges)
        .also_draw(move |rng| {
            let mut factor = || narrowed(values::any(rng, element));
            [factor(), factor(), rng.next_u32().into()]
        })
        .only_where(move |[x, y, _], _| fits(x) && fits(y))
}

/// OpenCL C, Integer Functions: each gives the exact result in every component, without intermediate overflow.
///
/// Table: FUNCTIONS
fn integer_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(integer_function, unnamed_params = Type::INTEGERS.into_iter().flat_map(functions_of).chain(ctz()));

fn ctz() -> [Operation; 8] {
    Type::INTEGERS.map(|element| {
        function("ctz", &[element], |element, [x, ..]| x.trailing_zeros().min(element.width()).into())
            .needs_newer(Need::Language(2, 0))
    })
}

/// The offset and count of a bit-field, which travel in the last operand.
fn field(call: &Call) -> (u64, u64) {
    let packed = call.bits(call.types.len() - 1);
    (packed >> 8, packed & 0xff)
}

fn bit_operations_of(element: Type) -> [Operation; 4] {
    let width = u64::from(element.width());
    let on_field = |name: &str, operands: usize, reference: fn(&Call) -> i128| {
        let types: Vec<Type> = std::iter::repeat_n(element, operands).chain([Type::Uint]).collect();
        let (values, packed) = [("x", "y"), ("x, y", "z")][operands - 1];
        Operation::new(name, &types, move |call| integer(reference(call)))
            .spelled(format!("{name}({values}, {packed} >> 8, {packed} & 0xff)"))
            .operand_lanes(&[operands], Lanes::SCALAR)
            .only_draw(move |rng, slot| {
                let count = [0, 1, width, width - 1].get(slot.item % 8).copied().unwrap_or(rng.random_range(0..=width));
                let offset = [0, width - count, rng.random_range(0..=width - count)][slot.item % 3];
                let mut row = [rng.next_u64() & element.mask(), rng.next_u64() & element.mask(), 0];
                row[operands] = offset << 8 | count;
                row
            })
    };
    fn extracted(call: &Call) -> i128 {
        let (offset, count) = field(call);
        i128::from(call.bits(0)) >> offset & ((1 << count) - 1)
    }
    [
        function("bit_reverse", &[element], |element, [x, ..]| {
            ((x as u64).reverse_bits() >> (64 - element.width())).into()
        }),
        on_field("bitfield_extract_unsigned", 1, extracted).returns(unsigned(element)),
        on_field("bitfield_extract_signed", 1, |call| extracted(call) - (extracted(call) << 1 & 1 << field(call).1))
            .returns(signed(element)),
        on_field("bitfield_insert", 2, |call| {
            let ((offset, count), [base, insert, _]) = (field(call), call.integers());
            let mask = ((1 << count) - 1) << offset;
            base & !mask | insert << offset & mask
        }),
    ]
    .map(|operation| {
        operation.needs_newer(Need::AnyOf(&[Need::Extension("cl_khr_extended_bit_ops"), Need::Language(3, 1)]))
    })
}

/// OpenCL C, Extended Bit Operations: fields of every offset and count, empty and whole ones included.
///
/// Table: bit_operations_of
/// Spec: OpenCL C, Extended Bit Operations
fn bit_operation(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(bit_operation, unnamed_params = Type::INTEGERS.into_iter().flat_map(bit_operations_of));

fn dot_products() -> Vec<Operation> {
    use Type::{Char, Int, Uchar, Uint};
    let mut table = Vec::new();
    for (signs, a, b, sum) in
        [("uu", Uchar, Uchar, Uint), ("ss", Char, Char, Int), ("us", Uchar, Char, Int), ("su", Char, Uchar, Int)]
    {
        for (name, operands) in [("dot", 2), ("dot_acc_sat", 3)] {
            let total = move |call: &Call, xs: &[u64], ys: &[u64]| {
                let product: i128 = xs.iter().zip(ys).map(|(&x, &y)| a.integer(x) * b.integer(y)).sum();
                integer(saturated(sum, product + call.integers()[2]))
            };
            let bytes = |word: u64| [0, 8, 16, 24].map(|shift| word >> shift);
            let vectors = Operation::new(name, &[a, b, sum][..operands], move |call| {
                total(call, call.operands[0], call.operands[1])
            });
            let packed_name = format!("{name}_4x8packed_{signs}_{sum}");
            let packed = Operation::new(&packed_name, &[Uint, Uint, sum][..operands], move |call| {
                total(call, &bytes(call.bits(0)), &bytes(call.bits(1)))
            });
            let forms = [
                vectors
                    .variant(b)
                    .operand_lanes(&[0, 1], Lanes::Fixed(4))
                    .needs_newer(Need::Extension("__opencl_c_integer_dot_product_input_4x8bit")),
                packed.needs_newer(Need::Extension("__opencl_c_integer_dot_product_input_4x8bit_packed")),
            ];
            table.extend(forms.map(|form| form.returns(sum).result_lanes(Lanes::SCALAR).widths(Widths::SCALAR)));
        }
    }
    table
}

/// OpenCL C, Integer Functions: 8-bit dot products extend each operand by its own sign, and only the sum saturates.
///
/// Table: dot_products
/// Covers: dot_4x8packed_ss_int dot_4x8packed_su_int dot_4x8packed_us_int dot_4x8packed_uu_uint
/// Covers: dot_acc_sat_4x8packed_ss_int dot_acc_sat_4x8packed_su_int dot_acc_sat_4x8packed_us_int
/// Covers: dot_acc_sat_4x8packed_uu_uint
fn dot_product(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(dot_product, unnamed_params = dot_products());
