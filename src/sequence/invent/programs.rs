//! Programs, kernels, their arguments and their launches.

use super::Inventor;
use crate::sequence::feature::Feature;
use crate::sequence::kernels::{Function, Options, Parameter};
use crate::sequence::model::{Kind, Memory, Shape, Stage};
use crate::sequence::step::{
    Argument, BUFFER_PROGRAM, Creation, FIRST_FREE_NAME, IMAGE_PROGRAM, Name, Operation, Step,
};
use opencl_sys::CL_MEM_OBJECT_IMAGE2D;

/// A driver may compile a kernel again for each local size that it chooses, so it gets only this global size.
const ITEMS_OF_ANY_GROUP: usize = 8;
/// Builds and links in one thread, since each takes as long as many sequences.
const MOST_BUILDS: usize = 4;

fn is_2d_image(memory: &Memory) -> bool {
    matches!(memory.shape, Shape::Image(layout) if layout.kind == CL_MEM_OBJECT_IMAGE2D)
}

impl Inventor<'_> {
    fn any_own_program(&self) -> Option<Name> {
        self.random.any(self.model.names(|kind| matches!(kind, Kind::Program(_))).filter(|&it| it >= FIRST_FREE_NAME))
    }

    /// Takes a program one stage further, or starts one.
    pub(super) fn program(&mut self) -> Option<()> {
        let is_build = |step: &&Step| {
            matches!(step, Step::Build { .. } | Step::Create(_, Creation::Linked { .. } | Creation::Reloaded { .. }))
        };
        let program = self.any_own_program().or_else(|| self.create(Creation::Program))?;
        if self.steps.iter().filter(is_build).count() >= MOST_BUILDS {
            return self.query(program);
        }
        let changed = match self.model.program(program)?.stage {
            Stage::Source => self.build(program)?,
            Stage::Object => self.create(Creation::Linked { input: program, is_library: self.random.percent(40) })?,
            Stage::Library => self.create(Creation::Linked { input: program, is_library: false })?,
            Stage::Executable => match self.random.below(4) {
                0 => self.create(Creation::Reloaded { program })?,
                1 => self.build(program)?,
                _ => program,
            },
        };
        self.query(changed)
    }

    fn build(&mut self, program: Name) -> Option<Name> {
        if self.model.program(program)?.had_kernels {
            while self.model.settling_step().and_then(|step| self.take(step)).is_some() {}
            for kernel in
                Vec::from_iter(self.model.names(|kind| matches!(kind, Kind::Kernel(it) if it.program == program)))
            {
                self.take(Step::Release(kernel));
            }
        }
        let options = Options { salt: self.up_to(255) as u8, has_variable: self.has(Feature::ProgramVariables) };
        self.take(Step::Build { program, options, only_compiles: self.random.percent(40) }).map(|()| program)
    }

    fn kernel(&mut self) -> Option<Name> {
        if self.has(Feature::Programs) {
            let program = self.any_own_program()?;
            let function = if self.uses(Feature::ProgramVariables, 70) { Function::Count } else { Function::Add };
            return self.create(Creation::Kernel { program, function });
        }
        let (program, function) = match self.any_memory(is_2d_image) {
            Some(_) if self.random.percent(60) => (IMAGE_PROGRAM, Function::Sample),
            _ => (BUFFER_PROGRAM, self.random.one_of(&[Function::Add, Function::Add, Function::Stage])),
        };
        self.create(Creation::Kernel { program, function })
    }

    pub(super) fn clone_kernel(&mut self) -> Option<()> {
        self.create(Creation::Clone { kernel: self.any(|kind| matches!(kind, Kind::Kernel(_)))? }).map(drop)
    }

    fn argument(&mut self, parameter: Parameter) -> Option<Argument> {
        Some(match parameter {
            Parameter::Amount => Argument::Amount(self.random.number(1, 255)),
            Parameter::Local => Argument::Local,
            Parameter::Sampler => {
                let known = self.any(|kind| matches!(kind, Kind::Sampler));
                Argument::Sampler(known.or_else(|| self.create(Creation::Sampler))?)
            }
            Parameter::Image => Argument::Memory { memory: self.any_memory(is_2d_image)?.0, offset: 0 },
            Parameter::Input if self.random.percent(20) => Argument::Null,
            Parameter::Output | Parameter::Input | Parameter::Constant => {
                let (name, memory) = self.any_memory(|memory| !matches!(memory.shape, Shape::Image(_)))?;
                let offset = if memory.shape == Shape::Svm { self.offset(memory.size / 2) } else { 0 };
                Argument::Memory { memory: name, offset }
            }
        })
    }

    /// Sets the arguments that a kernel lacks, changes some of the others, and gives a launch that fits them.
    pub(super) fn launch(&mut self) -> Option<Operation> {
        self.has(Feature::Launches).then_some(())?;
        let known = self.any(|kind| matches!(kind, Kind::Kernel(_))).filter(|_| self.random.percent(75));
        let kernel = known.or_else(|| self.kernel())?;
        let function = self.model.kernel(kernel)?.function;
        let mut room = usize::MAX;
        for (index, &parameter) in function.parameters().iter().enumerate() {
            let present = self.model.kernel(kernel)?.arguments[index].filter(|&it| self.model.is_alive(it));
            let value = present.filter(|_| self.random.percent(65)).or_else(|| {
                let value = self.argument(parameter)?;
                self.take(Step::SetArgument { kernel, index, value }).map(|()| value)
            })?;
            if let Argument::Memory { memory, offset } = value {
                let Memory { shape, size, .. } = *self.model.memory(memory)?;
                room = room.min(if let Shape::Image(layout) = shape { layout.extent[0] } else { size - offset });
            }
        }
        let driver_chooses = function == Function::Add && self.random.percent(25) && room >= ITEMS_OF_ANY_GROUP;
        let items = match function {
            _ if driver_chooses => ITEMS_OF_ANY_GROUP,
            Function::Count => 1,
            Function::Stage => self.up_to(room.min(4)),
            Function::Add | Function::Sample => self.up_to(room.min(64)),
        };
        let offset = if function == Function::Add && !driver_chooses { self.offset(room - items) } else { 0 };
        Some(Operation::Launch { kernel, offset, items, driver_chooses })
    }
}
