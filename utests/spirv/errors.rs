//! The errors of the calls that take IL.
//!
//! Kernel: SPIR-V
//! Spec: OpenCL API, Creating Program Objects
//! Covers: clCreateProgramWithIL

use super::module::{Module, build, program_with_il};
use super::probe::Probe;
use crate::support::tables::{Misuse, Row};
use cl_utest::sys::*;
use cl_utest::{Data, NULL, Need, Outcome, Program, Result, Stop, Test, bytemuck, create, make_utest};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{MAGIC_NUMBER, Op};

const MISUSES: &[Misuse<Data<u8>>] = &[
    Misuse("clCreateProgramWithIL::null_context", &[CL_INVALID_CONTEXT], |_, il| {
        // SAFETY: the length is that of the data.
        unsafe { create!(clCreateProgramWithIL(NULL, il, il.size())) }.map(drop)
    }),
    Misuse("clCreateProgramWithIL::null_il", &[CL_INVALID_VALUE], |t, il| {
        // SAFETY: the driver must refuse the pointer.
        unsafe { create!(clCreateProgramWithIL(t.context(), NULL, il.size())) }.map(drop)
    }),
    Misuse("clCreateProgramWithIL::zero_length", &[CL_INVALID_VALUE], |t, il| {
        // SAFETY: no byte may be read.
        unsafe { create!(clCreateProgramWithIL(t.context(), il, 0)) }.map(drop)
    }),
];

/// A missing context or module gives its error code.
///
/// Table: MISUSES
fn wrong_arguments(t: &Test, misuse: &Misuse<Data<u8>>) -> Outcome {
    misuse.check(t, &Probe::simple("wrong_arguments").module(t)?.bytes())
}
make_utest!(wrong_arguments, requires = [Need::OpenCl(2, 1)], harm = ErrorCode, unnamed_params = MISUSES);

/// An OpenCL 3.0 device that lists no intermediate language refuses to make a program of one.
///
/// Kernel: none
fn refused_without_il(t: &Test) -> Outcome {
    if t.device().info_list::<u8>(CL_DEVICE_IL_VERSION)?.iter().any(u8::is_ascii_graphic) {
        return Err(Stop::skip("needs a device with no intermediate language"));
    }
    let header = [MAGIC_NUMBER, 0x0001_0000, 0, 1, 0];
    // No IL is one that this device can consume.
    let codes = [CL_INVALID_OPERATION, CL_INVALID_VALUE];
    t.expect_error(program_with_il(t, &Data::new(bytemuck::cast_slice(&header))), &codes)
}
make_utest!(refused_without_il, requires = [Need::OpenCl(3, 0)], harm = ErrorCode);

/// The creation or the build may refuse a module.
const REFUSALS: [i32; 2] = [CL_INVALID_VALUE, CL_BUILD_PROGRAM_FAILURE];

fn built(t: &Test, words: &[u32]) -> Result<Program> {
    let program = program_with_il(t, &Data::new(bytemuck::cast_slice(words)))?.into();
    build(t, &program, "")?;
    Ok(program)
}

/// Changes the words of a valid module.
type Change = fn(Module) -> Vec<u32>;

const HEADER_WORDS: usize = 5;

/// Where the first instruction with this opcode starts.
fn position(words: &[u32], opcode: Op) -> usize {
    let mut starts = std::iter::successors(Some(HEADER_WORDS), |&start| Some(start + (words[start] >> 16) as usize));
    starts.find(|&start| words[start] & 0xffff == opcode as u32).expect("the search ends with the words")
}

fn with_word(module: &Module, place: impl Fn(&[u32]) -> usize, change: impl Fn(u32) -> u32) -> Vec<u32> {
    let mut words = module.words();
    let place = place(&words);
    words[place] = change(words[place]);
    words
}

const MALFORMED: [Row<Change>; 5] = [
    Row("wrong_magic_number", |module| with_word(&module, |_| 0, |magic| !magic)),
    Row("truncated_header", |module| module.words()[..2].to_vec()),
    Row("truncated_instruction", |module| module.words()[..position(&module.words(), Op::ISub) + 2].to_vec()),
    Row("unknown_opcode", |module| with_word(&module, |words| position(words, Op::ISub), |first| first | 0xfff0)),
    Row("unknown_extended_instruction", |mut module| {
        let set = import_unknown_set(&mut module);
        let mut instructions = module.0.all_inst_iter_mut();
        let step = instructions.find(|it| it.class.opcode == Op::ISub).expect("the kernel subtracts");
        let operands = vec![Operand::IdRef(set), Operand::LiteralExtInstInteger(1)];
        *step = Instruction::new(Op::ExtInst, step.result_type, step.result_id, operands);
        drop(instructions);
        module.words()
    }),
];

fn import_unknown_set(module: &mut Module) -> u32 {
    let bound = &mut module.0.header.as_mut().expect("it has a header").bound;
    let id = std::mem::replace(bound, *bound + 1);
    module.0.ext_inst_imports.push(Instruction::new(Op::ExtInstImport, None, Some(id), vec!["Unknown.set".into()]));
    id
}

/// A module that no driver can make sense of gets an error code, and the process goes on.
///
/// Table: MALFORMED
fn malformed_module(t: &Test, Row(name, change): Row<Change>) -> Outcome {
    t.expect_error(built(t, &change(Probe::simple(name).module(t)?)), &REFUSALS)
}
make_utest!(malformed_module, harm = ErrorCode, params = MALFORMED);

const UNKNOWN: [Row<Change>; 4] = [
    Row("version", |module| with_word(&module, |_| 1, |_| 0x0001_6300)),
    Row("capability", |module| {
        let mut words = module.words();
        words.splice(HEADER_WORDS..HEADER_WORDS, [2 << 16 | Op::Capability as u32, 0xfff0]);
        words
    }),
    Row("extension", |mut module| {
        module.0.extensions.push(Instruction::new(Op::Extension, None, None, vec!["SPV_NONE_unknown".into()]));
        module.words()
    }),
    Row("instruction_set", |mut module| {
        import_unknown_set(&mut module);
        module.words()
    }),
];

/// A module that declares something unknown, and does not use it, gets an error code or else runs as it should.
///
/// Table: UNKNOWN
fn unknown_declaration(t: &Test, Row(name, change): Row<Change>) -> Outcome {
    let probe = Probe::simple(&format!("unknown_{name}"));
    match built(t, &change(probe.module(t)?)) {
        Ok(program) => probe.check(t, &program, ""),
        refusal => t.expect_error(refusal, &REFUSALS),
    }
}
make_utest!(unknown_declaration, harm = ErrorCode, params = UNKNOWN);
