//! Specialization constants.
//!
//! Kernel: SPIR-V
//! Spec: OpenCL API, Setting SPIR-V Specialization Constants
//! Covers: clSetProgramSpecializationConstant

use super::module::build;
use super::probe::Probe;
use crate::support::tables::Misuse;
use cl_utest::sys::{CL_INVALID_PROGRAM, CL_INVALID_SPEC_ID, CL_INVALID_VALUE};
use cl_utest::{Data, NULL, Need, Object, Outcome, Program, Test, Type, Want, api, call, make_utest};

const CAN_SET: Need = Need::OpenCl(2, 2);

/// The `SpecId`s of a boolean that is true by default, and of one that is false. Ids need not be dense or small.
const TRUE_ID: u32 = 0;
const FALSE_ID: u32 = 0x7fff_0001;

fn id_of(element: Type) -> u32 {
    100 + element as u32
}

fn set(program: &impl Object, id: u32, value: &[u8]) -> Outcome {
    let mut value = Data::new(value);
    // SAFETY: the size is that of the data.
    unsafe { call!(clSetProgramSpecializationConstant(program, id, value.size(), &value)) }?;
    // The driver must have made its own copy.
    value.write(0, &[0x3c]);
    Ok(())
}

fn types(t: &Test) -> impl Iterator<Item = Type> {
    let all = [Type::Uchar, Type::Ushort, Type::Uint, Type::Ulong].into_iter().chain(Type::FLOATS);
    all.filter(|&element| t.device().supports(Need::Type(element)))
}

/// A value for each constant, or for round 0 its default. Each byte matters, and no float is a NaN or a denormal.
#[derive(Clone, Copy)]
struct Round(u8);

impl Round {
    fn number(self, element: Type) -> u64 {
        (0xc8c7_c6c5_c4c3_c2c1 + 0x1010_1010_1010_1010 * u64::from(self.0)) >> (64 - element.width())
    }

    /// Any byte but 0 is true.
    fn booleans(self) -> [u8; 2] {
        [[1, 0], [0, 2], [0x80, 0]][usize::from(self.0)]
    }

    fn set(self, t: &Test, program: &Program) -> Outcome {
        types(t).try_for_each(|element| set(program, id_of(element), &element.encode([self.number(element)])))?;
        [TRUE_ID, FALSE_ID].into_iter().zip(self.booleans()).try_for_each(|(id, byte)| set(program, id, &[byte]))
    }

    /// A kernel with a constant of each type, which expects them to have this round's values.
    fn probe(self, t: &Test, name: &str) -> Probe {
        let [first, second] = self.booleans();
        let mut probe = Probe::new(name)
            .code(&format!("OpDecorate %yes SpecId {TRUE_ID}\nOpDecorate %no SpecId {FALSE_ID}"))
            .holds("%yes = OpSpecConstantTrue %bool", move |_| first != 0)
            .holds("%no = OpSpecConstantFalse %bool", move |_| second != 0)
            .gives("OpDecorate %never_set SpecId 7\n%never_set = OpSpecConstant %uint 77", |_| 77u32);
        for element in types(t) {
            let (id, default) = (id_of(element), Self(0).number(element));
            let text = format!("OpDecorate %c{id} SpecId {id}\n%c{id} = OpSpecConstant %{element} {default:#x}");
            probe = probe.gives_bits(&text, element, move |_| Want::Exactly(self.number(element)));
        }
        probe
    }
}

/// A specialization constant of each type has its default, though it is set in another program of the same module.
fn specialization_defaults(t: &Test) -> Outcome {
    let probe = Round(0).probe(t, "specialization_defaults");
    let module = probe.module(t)?;
    let (program, other) = (module.program(t)?, module.program(t)?);
    if t.device().supports(CAN_SET) {
        Round(1).set(t, &other)?;
    }
    build(t, &program, "")?;
    probe.check(t, &program, "")
}
make_utest!(specialization_defaults);

/// A build takes the value that was set last for a constant of each type, and the next build takes new ones.
fn specialization_of_each_type(t: &Test) -> Outcome {
    let [first, second] = [Round(1), Round(2)].map(|round| round.probe(t, "specialization_of_each_type"));
    let program = first.module(t)?.program(t)?;
    Round(2).set(t, &program)?;
    Round(1).set(t, &program)?;
    build(t, &program, "")?;
    Round(2).set(t, &program)?;
    first.check(t, &program, "the first build: ")?;
    api::finish(t.queue())?;
    build(t, &program, "")?;
    second.check(t, &program, "the second build: ")
}
make_utest!(specialization_of_each_type, requires = [CAN_SET]);

/// Constants that are computed from a specialization constant follow the value that is set, as do an array's length
/// and a variable's initializer.
fn specialization_operations(t: &Test) -> Outcome {
    let probe = Probe::new("specialization_operations")
        .code(
            "OpDecorate %base SpecId 1
             %base = OpSpecConstant %uint 2",
        )
        .gives("%product = OpSpecConstantOp %uint IMul %base %uint_-9", |_| -45)
        .gives("OpSpecConstantOp %uint SDiv %product %uint_4", |_| -11)
        .gives("OpSpecConstantOp %uint ShiftRightLogical %product %base", |_| -45i32 as u32 >> 5)
        .gives("OpSpecConstantOp %uchar SConvert %product", |_| -45i8)
        .holds("%is_large = OpSpecConstantOp %bool UGreaterThan %base %uint_3", |_| true)
        .gives("OpSpecConstantOp %uint Select %is_large %uint_8 %uint_9", |_| 8u32)
        .gives(
            "%pair = OpSpecConstantComposite %uint[2] %base %product
             %table = OpVariable %constant_uint[2] UniformConstant %pair
             %parity = OpUMod %uint %i %uint_2
             %entry.pointer = OpAccessChain %constant_uint %table %parity
             OpLoad %uint %entry.pointer",
            |it| [5, -45][it.i as usize % 2],
        )
        .gives(
            "%Array = OpTypeArray %uint %base
             %arrays = OpBitcast %global_Array %mine
             %second.array = OpPtrAccessChain %global_uint %arrays %uint_1 %uint_0
             OpLoad %uint %second.array",
            |it| it.words[5],
        );
    let program = probe.module(t)?.program(t)?;
    set(&program, 1, &5u32.to_ne_bytes())?;
    build(t, &program, "")?;
    probe.check(t, &program, "")
}
make_utest!(specialization_operations, requires = [CAN_SET]);

const MISUSES: &[Misuse<Program>] = &[
    Misuse("clSetProgramSpecializationConstant::null_program", &[CL_INVALID_PROGRAM], |_, _| {
        // SAFETY: the size is that of the data.
        unsafe { call!(clSetProgramSpecializationConstant(NULL, TRUE_ID, 1, &Data::new(&[1u8]))) }
    }),
    Misuse("clSetProgramSpecializationConstant::source_program", &[CL_INVALID_PROGRAM, CL_INVALID_SPEC_ID], |t, _| {
        set(&api::program_with_source(t.context(), &["kernel void nothing() {}"], &[])?, TRUE_ID, &[1])
    }),
    Misuse("clSetProgramSpecializationConstant::unknown_id", &[CL_INVALID_SPEC_ID], |_, program| {
        set(program, 8, &[0; 4])
    }),
    Misuse("clSetProgramSpecializationConstant::too_small", &[CL_INVALID_VALUE], |_, program| {
        set(program, id_of(Type::Uint), &[0; 2])
    }),
    Misuse("clSetProgramSpecializationConstant::too_large", &[CL_INVALID_VALUE], |_, program| {
        set(program, id_of(Type::Ushort), &[0; 4])
    }),
    Misuse("clSetProgramSpecializationConstant::null_value", &[CL_INVALID_VALUE], |_, program| {
        // SAFETY: no host memory is passed.
        unsafe { call!(clSetProgramSpecializationConstant(program, id_of(Type::Uint), 4, NULL)) }
    }),
];

/// A wrong program, id, size or value gives its error code.
///
/// Table: MISUSES
fn specialization_errors(t: &Test, misuse: &Misuse<Program>) -> Outcome {
    misuse.check(t, &Round(0).probe(t, "specialization_errors").module(t)?.program(t)?)
}
make_utest!(specialization_errors, requires = [CAN_SET], harm = ErrorCode, unnamed_params = MISUSES);
