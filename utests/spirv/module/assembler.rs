//! Turns assembly text, as `spirv-dis` prints it, into rspirv's form of a module.
//!
//! An instruction is moved to the section where it belongs, so a decoration, a type or a variable can stand next to
//! its use. Names that the text does not define are [declared for it](super::implicit).

use super::implicit;
use cl_utest::Type;
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader, Operand};
use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{self, Op, StorageClass, Word};
use std::collections::{HashMap, VecDeque};

/// `size_t` is the type that this word stands for in the text. Panics on a mistake in the text.
pub fn assemble(text: &str, size_t: Type) -> Module {
    let mut assembler = Assembler { size_t: size_t.name(), ..Assembler::default() };
    assembler.add(text);
    assembler.finish()
}

#[derive(Default)]
struct Assembler {
    size_t: &'static str,
    ids: HashMap<String, Word>,
    /// The result type of each value that has a scalar one.
    scalar_types: HashMap<String, Type>,
    instructions: Vec<Instruction>,
}

impl Assembler {
    fn add(&mut self, text: &str) {
        let text = text.replace("size_t", self.size_t);
        let lines: Vec<Vec<&str>> = text.lines().map(tokens).filter(|line| !line.is_empty()).collect();
        for line in &lines {
            if let [result, "=", ..] = line[..] {
                let id = self.ids.len() as Word + 1;
                assert!(self.ids.insert(result.to_owned(), id).is_none(), "{result} is defined twice");
            }
        }
        for line in &lines {
            let instruction = match line[..] {
                [result, "=", name, ref operands @ ..] => self.instruction(Some(result), name, operands),
                _ => self.instruction(None, line[0], &line[1..]),
            };
            self.instructions.push(instruction);
        }
    }

    fn id(&mut self, name: &str) -> Word {
        if !self.ids.contains_key(name) {
            self.add(&implicit::declaration(name).unwrap_or_else(|| panic!("{name} is not defined")));
        }
        self.ids[name]
    }

    fn instruction(&mut self, result: Option<&str>, name: &str, mut tokens: &[&str]) -> Instruction {
        let mut opcode = opcode(name.strip_prefix("Op").unwrap_or(name));
        let mut kinds: VecDeque<OperandKind> = kinds_of(INSTRUCTION_TABLE.get(opcode).operands).collect();
        let has_type = kinds.front() == Some(&OperandKind::IdResultType);
        kinds.retain(|kind| !matches!(kind, OperandKind::IdResultType | OperandKind::IdResult));
        let type_name = has_type.then(|| tokens.split_off_first().copied()).flatten();
        let result_type = type_name.map(|name| self.id(name));
        let scalar = type_name.and_then(|name| implicit::scalar(&name[1..]));
        self.scalar_types.extend(result.map(str::to_owned).zip(scalar));
        let first_type = tokens.first().and_then(|&first| self.scalar_types.get(first).copied());
        let literal_type = match opcode {
            Op::Constant | Op::SpecConstant => scalar,
            Op::Switch => first_type,
            _ => None,
        };
        // Only on some devices is size_t of another width than uint.
        if opcode == Op::UConvert && scalar.is_some() && scalar == first_type {
            opcode = Op::CopyObject;
        }
        let mut operands = Vec::new();
        for &token in tokens {
            let kind = kinds.pop_front();
            let operand = match token.as_bytes()[0] {
                b'%' => Operand::IdRef(self.id(token)),
                b'"' => Operand::LiteralString(token.trim_matches('"').to_owned()),
                b'-' | b'0'..=b'9' => literal(literal_type.unwrap_or(Type::Uint), token),
                _ if kind == Some(OperandKind::LiteralExtInstInteger) => {
                    let found = OPENCL_STD_100_INSTRUCTION_TABLE.iter().find(|entry| entry.opname == token);
                    let entry = found.unwrap_or_else(|| panic!("OpenCL.std has no {token}"));
                    kinds = kinds_of(entry.operands).collect();
                    Operand::LiteralExtInstInteger(entry.opcode.into())
                }
                _ => kind.and_then(|kind| enumerant(kind, token)).unwrap_or_else(|| panic!("{name} takes no {token}")),
            };
            kinds = kinds_of(&operand.additional_operands()).chain(kinds).collect();
            operands.push(operand);
        }
        Instruction::new(opcode, result_type, result.map(|result| self.ids[result]), operands)
    }

    fn finish(mut self) -> Module {
        // The loader would take a module-scope variable that stands in a function for one of the function's.
        self.instructions.sort_by_key(|it| {
            let opcode = it.class.opcode;
            !(opcode.is_type() || opcode.is_constant() || opcode == Op::Variable && !is_function_variable(it))
        });
        // It knows no place for this instruction.
        let is_mode_with_ids = |it: &Instruction| it.class.opcode == Op::ExecutionModeId;
        let (modes, loadable): (Vec<_>, Vec<_>) = self.instructions.into_iter().partition(is_mode_with_ids);
        let mut loader = Loader::new();
        for instruction in loadable {
            let opcode = instruction.class.opcode;
            if let ParseAction::Error(error) = loader.consume_instruction(instruction) {
                panic!("Op{opcode:?} is misplaced: {error}");
            }
        }
        let mut module = loader.module();
        module.header = Some(ModuleHeader::new(self.ids.len() as Word + 1));
        module.execution_modes.extend(modes);
        for function in module.functions.iter_mut().filter(|function| !function.blocks.is_empty()) {
            let blocks = function.blocks.iter_mut();
            let variables: Vec<Instruction> =
                blocks.flat_map(|block| block.instructions.extract_if(.., |it| is_function_variable(it))).collect();
            function.blocks[0].instructions.splice(..0, variables);
        }
        module.debug_names = names(&module, &self.ids);
        module
    }
}

/// An `OpName` for each function, struct and module-scope variable, as front ends give them.
fn names(module: &Module, ids: &HashMap<String, Word>) -> Vec<Instruction> {
    let is_named = |it: &&Instruction| matches!(it.class.opcode, Op::Function | Op::TypeStruct | Op::Variable);
    let functions = module.functions.iter().flat_map(|function| &function.def);
    let name = |instruction: &Instruction| {
        let (name, &id) = ids.iter().find(|&(_, &id)| Some(id) == instruction.result_id)?;
        Some(Instruction::new(Op::Name, None, None, vec![Operand::IdRef(id), name[1..].into()]))
    };
    module.types_global_values.iter().chain(functions).filter(is_named).filter_map(name).collect()
}

fn is_function_variable(instruction: &Instruction) -> bool {
    instruction.class.opcode == Op::Variable && instruction.operands[0] == StorageClass::Function.into()
}

/// A string, with its quotes, is one token.
fn tokens(line: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), line.trim());
    while !rest.is_empty() {
        let end = match rest.strip_prefix('"') {
            Some(string) => string.find('"').expect("a string ends") + 2,
            None => rest.find(' ').unwrap_or(rest.len()),
        };
        tokens.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    tokens
}

fn kinds_of(operands: &[LogicalOperand]) -> impl Iterator<Item = OperandKind> {
    operands.iter().map(|operand| operand.kind)
}

fn opcode(name: &str) -> Op {
    let entry = INSTRUCTION_TABLE.iter().find(|entry| entry.opname == name);
    entry.unwrap_or_else(|| panic!("there is no Op{name}")).opcode
}

fn literal(element: Type, token: &str) -> Operand {
    let bits = match token.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None if element.is_float() => token.parse().ok().map(|real| element.bits_of(real)),
        None => token.parse::<i128>().ok().map(|integer| integer as u64),
    };
    let bits = bits.unwrap_or_else(|| panic!("{token} is no {element}")) & element.mask();
    if element.width() == 64 { Operand::LiteralBit64(bits) } else { Operand::LiteralBit32(bits as u32) }
}

/// A value of an enumeration, or of a mask, whose names are joined by `|`.
fn enumerant(kind: OperandKind, token: &str) -> Option<Operand> {
    macro_rules! parse {
        (values: $($value:ident)*; masks: $($mask:ident)*;) => {
            match kind {
                $(OperandKind::$value => token.parse().ok().map(Operand::$value),)*
                $(OperandKind::$mask => {
                    let bits = token.split('|').map(|name| spirv::$mask::from_name(&upper_snake_case(name)));
                    bits.collect::<Option<_>>().map(Operand::$mask)
                })*
                OperandKind::LiteralSpecConstantOpInteger => Some(Operand::LiteralSpecConstantOpInteger(opcode(token))),
                _ => None,
            }
        };
    }
    parse! {
        values: AddressingModel BuiltIn Capability Decoration ExecutionMode ExecutionModel FPRoundingMode
            FunctionParameterAttribute GroupOperation LinkageType MemoryModel PackedVectorFormat SourceLanguage
            StorageClass;
        masks: FunctionControl LoopControl MemoryAccess SelectionControl;
    }
}

fn upper_snake_case(name: &str) -> String {
    let words = name.as_bytes().chunk_by(|before, after| !(before.is_ascii_lowercase() && after.is_ascii_uppercase()));
    words.map(|word| String::from_utf8_lossy(word).to_uppercase()).collect::<Vec<_>>().join("_")
}
