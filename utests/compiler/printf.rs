//! `printf`, read from the driver's standard output.
//!
//! Spec: OpenCL C, printf

use cl_utest::{Named, NdRange, Need, Outcome, Source, Test, Type, Version, make_utest};

const NEED: Need = Need::Language(1, 2);

fn template(kernel: &str) -> Source {
    Source::template("compiler/printf", kernel)
}

fn one_item() -> NdRange {
    NdRange::new([1], [1])
}

/// A name, a format, its arguments, and what it prints; `|` parts the texts that a driver may choose from.
#[derive(Clone, Copy)]
struct Line(&'static str, &'static str, &'static str, &'static str);

impl Named for Line {
    fn name(&self) -> String {
        self.0.into()
    }
}

#[rustfmt::skip]
const LINES: &[Line] = &[
    Line("text", r#"a\t\"b\" \\ 100%%"#, "", "a\t\"b\" \\ 100%"),
    Line("signed", "%d %i %d", "INT_MIN * one, INT_MAX * one, one - 1", "-2147483648 2147483647 0"),
    Line("unsigned", "%u %o %x %X", "UINT_MAX * one, 8 * one, 0xabcdef01 * one, 0xfe * one", "4294967295 10 abcdef01 FE"),
    Line("width", "[%5d][%-5d][%05d][%2d]", "-42 * one, 42 * one, -42 * one, 1234 * one", "[  -42][42   ][-0042][1234]"),
    Line("sign_flags", "[%+d][% d][%+d]", "7 * one, 7 * one, -7 * one", "[+7][ 7][-7]"),
    Line("sign_flags_unsigned", "[%+u][% u][%+x][%+o]", "7 * one, 7 * one, 255 * one, 8 * one", "[7][7][ff][10]"),
    Line("overridden_flags", "[% +d][%-05d][%06.3d]", "7 * one, 7 * one, 7 * one", "[+7][7    ][   007]"),
    Line("precision", "[%.4d][%7.3x]", "-12 * one, 10 * one", "[-0012][    00a]"),
    Line("zero_precision", "[%.0d][%.0d]", "one - 1, one", "[][1]"),
    Line("bare_period", "[%.d][%.f][%.s]", r#"one - 1, 2.75f * one, "ab""#, "[][3][]"),
    Line("alternative_form", "%#x %#X %#o", "255 * one, 255 * one, 8 * one", "0xff 0XFF 010"),
    Line("alternative_form_of_zero", "%#x %#o", "one - 1, one - 1", "0 0"),
    Line("alternative_form_of_float", "%#.0f %#.0e %#g", "3.0f * one, 3.0f * one, 0.5f * one", "3. 3.e+00 0.500000"),
    Line("narrow", "%hhd %hhu %hd %hx", "(char)-one, (uchar)(200 * one), (short)(-300 * one), (ushort)-one", "-1 200 -300 ffff"),
    Line("narrowed", "%hhd %hu", "0x1ff * one, 0x12345 * one", "-1 9029"),
    Line("long", "%ld %lu %lx", "LONG_MIN * one, ULONG_MAX * one, 0x123456789aUL * one", "-9223372036854775808 18446744073709551615 123456789a"),
    Line("size_t", "%zu %td", "(size_t)(4000000000u * one), (ptrdiff_t)-one", "4000000000 -1"),
    Line("character", "%c[%3c][%-3c]", "'a' * one, 'b' * one, 'c' * one", "a[  b][c  ]"),
    Line("string", "%s, %s", r#""one", "100%d""#, "one, 100%d"),
    Line("string_width", "[%5s][%-5s][%.2s]", r#""ab", "cd", "efgh""#, "[   ab][cd   ][ef]"),
    Line("empty_string", "[%s]", r#""""#, "[]"),
    Line("fixed", "%f %.2f %.0f", "-1.5f * one, 1234.567f * one, 2.75f * one", "-1.500000 1234.57 3"),
    Line("fixed_flags", "[%8.2f][%-8.2f][%+08.2f]", "1.25f * one, 1.25f * one, 1.25f * one", "[    1.25][1.25    ][+0001.25]"),
    Line("exponent", "%e %.2E", "1536.0f * one, -0.015625f * one * 3", "1.536000e+03 -4.69E-02"),
    Line("general", "%g %g %G", "0.5f * one, 100000.0f * one, 0x1p-20f * one", "0.5 100000 9.53674E-07"),
    Line("hexadecimal", "%.1a", "1.5f * one", "0x1.8p+0|0x3.0p-1|0x6.0p-2|0xc.0p-3"),
    Line("negative_zero", "%.1f", "as_float(0x80000000u * one)", "-0.0"),
    Line("infinity", "%f", "-INFINITY * one", "-inf|-infinity"),
    Line("infinity_flags", "[%010F]", "INFINITY * one", "[       INF]|[  INFINITY]"),
    Line("half", "%.2f %.0f", "(half)(-1.25f * one), (half)(65504.0f * one)", "-1.25 65504"),
    Line("double", "%.15f %.3e", "0.123456789012345 * one, 1e300 * one", "0.123456789012345 1.000e+300"),
    Line("mixed", "%c %.1f %hd %s %u", r#"'x' * one, 2.5f * one, (short)-one, "and", 9 * one"#, "x 2.5 -1 and 9"),
    Line("char_vector", "%v4hhd %#v2hhx", "(char4)(-128, 127, 0, one), (uchar2)(0xfa, one)", "-128,127,0,1 0xfa,0x1"),
    Line("short_vector", "%v8hd", "(short8)(-32768, 2, 3, 4, 5, 6, 7, one)", "-32768,2,3,4,5,6,7,1"),
    Line("int_vector", "%3v2hld", "(int2)(-5, one)", " -5,  1"),
    Line("vector_of_3", "%v3hlu %d", "(uint3)(7, 8, one), 9", "7,8,1 9"),
    Line("vector_of_16", "%v16hlx", "(uint16)(0, one, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)", "0,1,2,3,4,5,6,7,8,9,a,b,c,d,e,f"),
    Line("long_vector", "%v2ld", "(long2)(LONG_MAX, -one)", "9223372036854775807,-1"),
    Line("half_vector", "%.2v4hf", "(half4)((half)one, -2.5h, 0.25h, 65504.0h)", "1.00,-2.50,0.25,65504.00"),
    Line("float_vector", "%2.2v4hlf", "(float4)(one, -2.5f, 0.25f, 400)", "1.00,-2.50,0.25,400.00"),
    Line("double_vector", "%.10v2lf", "(double2)(one, 0.1234567891)", "1.0000000000,0.1234567891"),
];

/// Each conversion prints what the specification's rules for its flags, width, precision and length give.
///
/// Table: LINES
/// Kernel: compiler/printf.cl print
/// Spec: OpenCL C, printf Format String
fn printf(t: &Test, Line(name, format, arguments, printed): Line) -> Outcome {
    for element in [Type::Long, Type::Half, Type::Double].into_iter().filter(|&it| name.starts_with(it.name())) {
        t.require(Need::Type(element))?;
    }
    let mut source = template("print");
    if name == "size_t" {
        t.require(Need::Language(3, 1))?;
        source = source.language(Version(3, 1));
    }
    let comma = if arguments.is_empty() { "" } else { ", " };
    let kernel = t.kernel(source.part("ARGUMENTS", format!(r#""{format}\n"{comma}{arguments}"#)))?;
    let choices: Vec<String> = printed.split('|').map(|text| format!("{text}\n")).collect();
    t.printed(|| kernel.launch(one_item(), (1,)))?.expect_one_of(&choices)
}
make_utest!(printf, requires = [NEED], params = LINES.iter().copied());

/// Runs a kernel that prints `text` and stores `results`.
fn expect_results(t: &Test, kernel: &str, text: &str, results: &[i32]) -> Outcome {
    let kernel = t.kernel(template(kernel))?;
    let out = t.output::<i32>(results.len())?;
    t.printed(|| kernel.launch(one_item(), (&out,)))?.expect(text)?;
    t.expect_each(&out.read()?, |index| results[index])
}

/// `printf` returns 0 on success, not the number of characters as in C99.
///
/// Kernel: compiler/printf.cl returns_zero
fn printf_returns_zero(t: &Test) -> Outcome {
    expect_results(t, "returns_zero", "text\n12345\n", &[0, 0])
}
make_utest!(printf_returns_zero, requires = [NEED]);

/// Arguments that the format does not use are evaluated, and otherwise ignored.
///
/// Kernel: compiler/printf.cl excess_arguments
fn printf_excess_arguments(t: &Test) -> Outcome {
    expect_results(t, "excess_arguments", "1\n", &[5])
}
make_utest!(printf_excess_arguments, requires = [NEED]);

/// A work-item's calls, in loops and functions too, print in their order; a later launch prints only its own.
///
/// Kernel: compiler/printf.cl in_sequence
/// Spec: OpenCL C, printf Output Synchronization
fn printf_in_sequence(t: &Test) -> Outcome {
    let kernel = t.kernel(template("in_sequence"))?;
    [20_u32, 3].into_iter().try_for_each(|count| {
        let text: String = (0..count).map(|n| format!("{} {n};", ["even", "odd"][n as usize % 2])).collect();
        t.printed(|| kernel.launch(one_item(), (count,)))?.expect(&(text + "\n"))
    })
}
make_utest!(printf_in_sequence, requires = [NEED]);

/// Every call of every work-item prints once, in any order. Each call prints one character, as outputs may intermix.
///
/// Kernel: compiler/printf.cl some_items
/// Spec: OpenCL C, printf Output Synchronization
fn printf_from_many_items(t: &Test) -> Outcome {
    let kernel = t.kernel(template("some_items"))?;
    let [group] = kernel.fit([19])?;
    let range = NdRange::of_groups([76 / group], [group]);
    let counts: Vec<u32> = t.random::<u32>(range.items()).into_iter().map(|bits| bits % 4).collect();
    let text: String = ('0'..).zip(&counts).flat_map(|(letter, &count)| vec![letter; count as usize]).collect();
    let counts = t.input(&counts)?;
    t.printed(|| kernel.launch(range, (&counts,)))?.expect_in_any_order(&text)
}
make_utest!(printf_from_many_items, requires = [NEED]);
