//! Seeded properties of the parser. `PROPTEST_CASES=1000000` turns them into a fuzzer.

use super::argument::{Argument, Memory};
use super::tolerance::Tolerance;
use super::{KernelFile, Malformed, parse};
use crate::{Type, Want};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const SAMPLE: &str = r"// Every kind of line.
/*!
[config]
name: all # a comment
clc_version_min: 11
device_regex: ^gfx[\d]+
require_device_extensions: cl_khr_fp16 cl_khr_fp64
kernel_name: k
dimensions: 2
global_size: 4 2 0

[test]
local_size: NULL
global_offset: 1 2 0
arg_in: 0 buffer half3[2] repeat 0x1.8p1 -inf
arg_out: 0 buffer float[4] 1 nan \
    3e38 -0 tolerance 2 ulp
arg_in: 1 struct packed { char 1; struct { int2[1] 010 -3 } }
arg_in: 2 buffer long[3] NULL
arg_out: 3 image uchar4 1 2 3 4 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type UNORM_INT8 tolerance 1
arg_in: 4 sampler normalized_coords 0 addressing_mode NONE filter_mode LINEAR
arg_in: 5 buffer double[2] random
!*/
kernel void k() {}
";

const SPLINTERS: [&str; 24] = [
    "",
    "\n",
    "\\\n",
    "#",
    "[",
    "}",
    ":",
    "0",
    "-",
    "é",
    "\u{a0}",
    "\0",
    "/*!",
    "!*/",
    "\n[test]\n",
    "\n[program source]\n",
    "\nprogram_source_file: x\n",
    "18446744073709551615",
    "4294967296",
    "1e308",
    " repeat ",
    " NULL ",
    " struct { ",
    " tolerance ",
];

fn read(text: &str) -> Result<KernelFile, Malformed> {
    parse::file(text, text.contains("/*!"), &|_| Ok(b"kernel void k() {}".to_vec()))
}

/// The start of all that a file's tests send and expect.
fn meaning(file: &KernelFile) -> String {
    let argument = |argument: &Argument| match argument {
        Argument::Value(bytes) => format!("{bytes:?}"),
        Argument::Memory(Memory { input, output, size, .. }) => {
            let wants = output.iter().flat_map(|output| (0..output.values.elements().min(64)).map(|i| output.want(i)));
            format!("{size} {:?} {:?}", input.as_ref().map(|input| &input.pattern), wants.collect::<Vec<_>>())
        }
        other => other.size().to_string(),
    };
    let tests =
        file.tests.iter().map(|test| (&test.name, test.range, Vec::from_iter(test.arguments.iter().map(argument))));
    format!("{:?}", tests.collect::<Vec<_>>())
}

fn expected_by(arg_out: &str) -> Vec<Want<u64>> {
    let file = read(&format!("/*!\n[config]\nkernel_name: k\n[test]\narg_out: 0 buffer {arg_out}\n!*/")).unwrap();
    let Argument::Memory(Memory { output: Some(output), .. }) = &file.tests[0].arguments[0] else { unreachable!() };
    (0..output.values.elements()).map(|index| output.want(index)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_read_or_refused_at_one_of_its_lines(
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, select(&SPLINTERS[..])), 1..5),
        bare in any::<bool>(),
    ) {
        let mut text = SAMPLE.to_owned();
        if bare {
            text = text[text.find("[config]").unwrap()..].replace("!*/", "[program source]");
        }
        for (place, cut, splinter) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + cut), splinter);
        }
        match read(&text) {
            Ok(file) => {
                let checks = ["Between", "Exactly"].iter().any(|want| meaning(&file).contains(want));
                prop_assert!(checks || file.tests.is_empty());
            }
            Err(Malformed { line, .. }) => prop_assert!((1..=text.lines().count()).contains(&line)),
        }
    }

    #[test]
    fn spacing_and_line_ends_change_nothing(
        gap in "[ \t]{1,3}",
        line_end in select(&["\r\n", " \n", "\n\n", "\n\t", " # remark\n"][..]),
    ) {
        let saved = SAMPLE.replace(' ', &gap).replace('\n', line_end);
        prop_assert_eq!(meaning(&read(&saved).unwrap()), meaning(&read(SAMPLE).unwrap()));
    }

    #[test]
    fn printed_values_are_read_back(element in select(&Type::ALL[..]), bits in any::<[u64; 3]>()) {
        let bits = bits.map(|bits| bits & element.mask());
        let print = |bits| {
            if element.is_float() { format!("{:?}", element.real(bits)) } else { element.integer(bits).to_string() }
        };
        let wants = expected_by(&format!("{element}3[1] {}", bits.map(print).join(" ")));
        prop_assert_eq!(&wants[3..], [Want::Undefined]);
        for (want, bits) in wants.iter().zip(bits) {
            prop_assert!(want.allows(element, bits));
            prop_assert!(element.real(bits).is_nan() || !want.allows(element, bits ^ 1));
        }
    }

    #[test]
    fn an_absolute_tolerance_allows_exactly_the_halves_within_it(
        expected in prop_oneof![0..0x7c00_u16, 0x8000..0xfc00_u16],
        distance in prop_oneof![0.0..1e-6, 0.0..2.0, 0.0..1e6],
    ) {
        let value = Type::Half.real(expected.into());
        let Want::Between(low, high) = Tolerance::Absolute(distance).around(Type::Half, expected.into()) else {
            unreachable!()
        };
        let near = |bits: u64| (Type::Half.real(bits) - value).abs() <= distance;
        for bits in [low, high].into_iter().flat_map(|end| [end.saturating_sub(1), end, end + 1, end ^ 0x8000]) {
            prop_assert_eq!(Want::Between(low, high).allows(Type::Half, bits), near(bits));
        }
    }
}
