//! What each operation reads and stores, whenever it runs.

use super::memory::{Access, Bytes, Memory, Shape, Span, overlap};
use super::objects::Kind;
use super::{Model, require};
use crate::api::Texels;
use crate::sequence::kernels::{Function, Parameter};
use crate::sequence::step::{Argument, Name, Operation, Part, Place, bytes_of};
use opencl_sys::*;

#[derive(Clone, Default)]
pub struct Work {
    pub command_type: u32,
    pub accesses: Vec<Access>,
    pub effects: Vec<Effect>,
    /// The memory objects and samplers that it uses.
    pub objects: Vec<Name>,
}

/// Stores `addends`, each added to its byte of `from` if there is one.
#[derive(Clone)]
pub struct Effect {
    pub to: Span,
    pub from: Option<Span>,
    pub addends: Bytes,
}

/// How many bytes of a map the host overwrites: all that may have been lost, and else half a row.
pub fn written_to_map(flags: u64, [width, height, depth]: [usize; 3]) -> usize {
    match flags {
        CL_MAP_READ => 0,
        CL_MAP_WRITE_INVALIDATE_REGION => width * height * depth,
        _ => width.div_ceil(2),
    }
}

/// The type of a command, out of those for a range of a buffer, a rectangle, an image and SVM.
fn by_place(memory: &Memory, part: Part, [range, rectangle, image, svm]: [u32; 4]) -> u32 {
    match (memory.shape, part) {
        (Shape::Svm, _) => svm,
        (Shape::Image(_), _) => image,
        (Shape::Buffer, Part::Box { .. }) => rectangle,
        (Shape::Buffer, _) => range,
    }
}

const READS: [u32; 4] =
    [CL_COMMAND_READ_BUFFER, CL_COMMAND_READ_BUFFER_RECT, CL_COMMAND_READ_IMAGE, CL_COMMAND_SVM_MEMCPY];
const WRITES: [u32; 4] =
    [CL_COMMAND_WRITE_BUFFER, CL_COMMAND_WRITE_BUFFER_RECT, CL_COMMAND_WRITE_IMAGE, CL_COMMAND_SVM_MEMCPY];
const COPIES: [u32; 4] =
    [CL_COMMAND_COPY_BUFFER, CL_COMMAND_COPY_BUFFER_RECT, CL_COMMAND_COPY_IMAGE, CL_COMMAND_SVM_MEMCPY];
const FILLS: [u32; 4] = [CL_COMMAND_FILL_BUFFER, CL_COMMAND_FILL_BUFFER, CL_COMMAND_FILL_IMAGE, CL_COMMAND_SVM_MEMFILL];
const MAPS: [u32; 4] = [CL_COMMAND_MAP_BUFFER, CL_COMMAND_MAP_BUFFER, CL_COMMAND_MAP_IMAGE, CL_COMMAND_SVM_MAP];

impl Work {
    pub fn of_type(command_type: u32) -> Self {
        Self { command_type, ..Self::default() }
    }

    fn using(mut self, name: Name, access: Access) -> Self {
        self.objects.push(name);
        self.accesses.push(access);
        self
    }

    fn storing(mut self, to: Span, from: Option<Span>, addends: impl IntoIterator<Item = u8>) -> Self {
        let addends = addends.into_iter().take(to.offsets.len()).map(Some).collect();
        self.effects.push(Effect { to, from, addends });
        self
    }
}

impl Model {
    /// Absent if the operation is not valid in any order.
    pub(super) fn work(&self, operation: &Operation) -> Option<Work> {
        // A map bars the use of its object's relatives too.
        let of_whole_store = |store, writes| Access { store, bytes: 0..usize::MAX, writes };
        Some(match *operation {
            Operation::Read { from, .. } => {
                let (memory, _) = self.locate(from).filter(|(memory, _)| memory.host_may_read())?;
                Work::of_type(by_place(memory, from.part, READS)).using(from.memory, memory.access(false))
            }
            Operation::Write { to, host, seed } => {
                let (memory, span) = self.locate(to).filter(|(memory, _)| memory.host_may_write())?;
                let region = memory.region(to.part);
                let bytes = host.gather(region, &bytes_of(seed, host.end(region)));
                let work = Work::of_type(by_place(memory, to.part, WRITES));
                work.using(to.memory, memory.access(true)).storing(span, None, bytes)
            }
            Operation::Fill { to, pattern_size, seed } => {
                let (memory, span) = self.locate(to)?;
                let work = Work::of_type(by_place(memory, to.part, FILLS)).using(to.memory, memory.access(true));
                work.storing(span, None, bytes_of(seed, pattern_size).into_iter().cycle())
            }
            Operation::Copy { from, to } => self.copy(from, to)?,
            Operation::Map { at, flags, .. } => {
                let (memory, _) = self.locate(at)?;
                let writes = flags != CL_MAP_READ;
                require((flags & CL_MAP_READ == 0 || memory.host_may_read()) && (!writes || memory.host_may_write()))?;
                Work::of_type(by_place(memory, at.part, MAPS)).using(at.memory, of_whole_store(memory.store, writes))
            }
            Operation::Unmap { mapping: name } => {
                let mapping = self.mapping(name)?;
                let memory = self.memory(mapping.at.memory)?;
                let mut written = mapping.span.clone();
                written.offsets.truncate(written_to_map(mapping.flags, memory.region(mapping.at.part)));
                let bytes = bytes_of(name, written.offsets.len());
                let is_svm = memory.shape == Shape::Svm;
                let work = Work::of_type(if is_svm { CL_COMMAND_SVM_UNMAP } else { CL_COMMAND_UNMAP_MEM_OBJECT });
                work.using(mapping.at.memory, of_whole_store(memory.store, true)).storing(written, None, bytes)
            }
            Operation::Migrate { ref objects, flags } => {
                let mut work = Work::of_type(CL_COMMAND_MIGRATE_MEM_OBJECTS);
                for &name in objects {
                    let memory = self.memory(name).filter(|memory| memory.shape != Shape::Svm)?;
                    require(work.accesses.iter().all(|access| access.store != memory.store))?;
                    work = work.using(name, memory.access(true));
                    if flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED != 0 {
                        let to = memory.span(memory.whole())?;
                        work.effects.push(Effect { to, from: None, addends: vec![None; memory.size] });
                    }
                }
                work
            }
            Operation::Launch { kernel, offset, items, .. } => self.launch(kernel, offset, items)?,
            Operation::Replay { command_buffer } => self.command_buffer(command_buffer)?.work.clone(),
            Operation::Marker => Work::of_type(CL_COMMAND_MARKER),
            Operation::Barrier => Work::of_type(CL_COMMAND_BARRIER),
        })
    }

    fn copy(&self, from: Place, to: Place) -> Option<Work> {
        let ((source, read), (target, stored)) = (self.locate(from)?, self.locate(to)?);
        let command_type = match (source.shape, target.shape) {
            (Shape::Image(_), Shape::Buffer) => CL_COMMAND_COPY_IMAGE_TO_BUFFER,
            (Shape::Buffer, Shape::Image(_)) => CL_COMMAND_COPY_BUFFER_TO_IMAGE,
            (Shape::Image(a), Shape::Image(b)) if a.element_size == b.element_size => CL_COMMAND_COPY_IMAGE,
            (Shape::Buffer, Shape::Buffer) | (Shape::Svm, Shape::Svm) => by_place(source, from.part, COPIES),
            _ => return None,
        };
        if from.memory != to.memory {
            require(!source.access(false).conflicts(&target.access(true)))?;
        } else {
            require(!overlap(&read.hull(), &stored.hull()))?;
            if let (Part::Box { rect: a, .. }, Part::Box { rect: b, .. }) = (from.part, to.part) {
                require((a.row, a.slice) == (b.row, b.slice))?;
            }
        }
        let work = Work::of_type(command_type).using(from.memory, source.access(false));
        Some(work.using(to.memory, target.access(true)).storing(stored, Some(read), std::iter::repeat(0)))
    }

    fn launch(&self, kernel: Name, first: usize, items: usize) -> Option<Work> {
        let kernel = self.kernel(kernel)?;
        let Kind::Program(program) = self.kind(kernel.program) else { return None };
        let (mut work, mut amount) = (Work::of_type(CL_COMMAND_NDRANGE_KERNEL), 0);
        let (mut output, mut input) = (None, None);
        for (&parameter, &argument) in kernel.function.parameters().iter().zip(&kernel.arguments) {
            match argument.filter(|&argument| self.is_alive(argument))? {
                Argument::Memory { memory: name, offset } => {
                    let memory = self.memory(name)?;
                    let span = match memory.shape {
                        Shape::Image(layout) => {
                            let row =
                                memory.span(Part::Texels(Texels { origin: [first, 0, 0], region: [items, 1, 1] }))?;
                            Span { offsets: row.offsets.into_iter().step_by(layout.element_size).collect(), ..row }
                        }
                        _ => memory.span(Part::Range { offset: offset + first, size: items })?,
                    };
                    let access = memory.access(parameter == Parameter::Output);
                    // A work-item may read the very byte that it stores, but not through a relative of its buffer.
                    let is_in_place = parameter == Parameter::Input && argument == kernel.arguments[0];
                    require(is_in_place || !work.accesses.iter().any(|other| other.conflicts(&access)))?;
                    *(if access.writes { &mut output } else { &mut input }) = Some(span);
                    work = work.using(name, access);
                }
                Argument::Sampler(sampler) => work.objects.push(sampler),
                Argument::Amount(given) => amount = given,
                Argument::Null | Argument::Local => {}
            }
        }
        if kernel.function == Function::Count {
            require((first, items) == (0, 1))?;
            let variable = Span { store: program.variable, offsets: vec![0] };
            work.accesses.push(Access { store: program.variable, bytes: 0..1, writes: true });
            work = work.storing(variable.clone(), Some(variable.clone()), [amount as u8]);
            (input, amount) = (Some(variable), 0);
        }
        let addends = (first..).map(|item| kernel.function.addend(item, amount).wrapping_add(program.options.salt));
        Some(work.storing(output?, input, addends))
    }
}
