//! SPIR-V modules for the device under test, and programs made of them.

mod assembler;
pub mod device;
mod implicit;

use cl_utest::api;
use cl_utest::{Data, Handle, Object, Outcome, Program, Result, Test, Type, Version, bytemuck, create};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{Op, StorageClass};

pub const ANY_VERSION: Version = Version(1, 0);

/// A module with the device's address width, in the oldest version that will do.
pub struct Module(pub dr::Module);

impl Module {
    /// Assembles `text`, which needs no memory model, and no interface for its entry points.
    /// Skips the case if the device need not accept the module.
    pub fn new(t: &Test, since: Version, text: &str) -> Result<Self> {
        let version @ Version(major, minor) = device::require_version(t, since)?;
        let bits = t.device().address_bits;
        let text = format!(
            "OpCapability Addresses
             OpCapability Kernel
             OpMemoryModel Physical{bits} OpenCL
             {text}"
        );
        let mut module = assembler::assemble(&text, if bits == 64 { Type::Ulong } else { Type::Uint });
        device::require_declared(t, &module)?;
        module.header.as_mut().expect("it has a header").set_version(major as u8, minor as u8);
        list_interface(&mut module, version);
        Ok(Self(module))
    }

    pub fn words(&self) -> Vec<u32> {
        self.0.assemble()
    }

    pub fn bytes(&self) -> Data<u8> {
        Data::new(bytemuck::cast_slice(&self.words()))
    }

    /// A program that has not been built.
    pub fn program(&self, t: &Test) -> Result<Program> {
        Ok(program_with_il(t, &self.bytes())?.into())
    }

    /// A compiled object, for `clLinkProgram`.
    pub fn compiled(&self, t: &Test) -> Result<Handle> {
        let program = program_with_il(t, &self.bytes())?;
        api::compile_program(&program, t.device(), "", &[])?;
        Ok(program)
    }

    pub fn built(&self, t: &Test) -> Result<Program> {
        let program = self.program(t)?;
        build(t, &program, "")?;
        Ok(program)
    }
}

/// An entry point lists the input variables that it may use, and from SPIR-V 1.4 all others too.
fn list_interface(module: &mut dr::Module, version: Version) {
    let variables = module.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable);
    let listed = variables.filter(|it| version >= Version(1, 4) || it.operands[0] == StorageClass::Input.into());
    for entry_point in &mut module.entry_points {
        entry_point.operands.extend(listed.clone().filter_map(|variable| variable.result_id).map(Operand::IdRef));
    }
}

/// `clCreateProgramWithIL`, or before OpenCL 2.1 the extension's function.
pub fn program_with_il(t: &Test, il: &Data<u8>) -> Result<Handle> {
    api::program_with_il(t.context(), t.device(), il)
}

/// `clCreateProgramWithILKHR`.
pub fn program_with_il_khr(t: &Test, il: &Data<u8>) -> Result<Handle> {
    // SAFETY: the length is that of the data.
    unsafe { create!(clCreateProgramWithILKHR(t.context(), il, il.size())) }
}

/// `clBuildProgram`, with the log in the report of a failure.
pub fn build(t: &Test, program: &Program, options: &str) -> Outcome {
    let outcome = api::build_program(program.handle(), &[t.device()], Some(options), None);
    api::with_build_log(outcome, Some(program.handle()), t.device(), "the SPIR-V module", options)
}
