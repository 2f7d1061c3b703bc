//! Runs an operation at its widths, and compares every component.

use super::operation::Model;
use super::{Call, Formats, Lanes, Operation};
use crate::support::address_space::AddressSpace;
use crate::support::vectors::supported_widths;
use cl_utest::{Buffer, Kernel, Named, NdRange, Need, Outcome, Result, Separable, Source, Test, Type, Vector, Want};

/// Not a multiple of 16, so that a driver that vectorises across work-items also runs its remainder loop.
const GROUP: usize = 24;
/// This many `double16` fit the least local memory that a device may have.
const GROUP_WITH_LOCAL: usize = 8;
const DRAWS: usize = 384;
const THOROUGH_DRAWS: usize = 1 << 15;

/// `items` work-items, in the largest groups of up to `local` that divide them and that the kernel allows.
pub fn range_for(kernel: &Kernel, items: usize, local: usize) -> Result<NdRange> {
    let [most] = kernel.fit([local])?;
    Ok(NdRange::new([items], [(1..=most).rfind(|&size| items.is_multiple_of(size)).unwrap_or(1)]))
}

/// One spelling at one width.
struct Form<'a> {
    operation: &'a Operation,
    width: usize,
    expression: String,
}

impl Operation {
    pub fn run(&self, t: &Test) -> Outcome {
        let types = self.types.iter().chain(&self.result).map(|&element| Need::Type(element));
        types.chain(self.needs.iter().copied()).try_for_each(|need| t.require(need))?;
        let mut forms = Vec::new();
        for width in supported_widths(t, self.widths.choose(&self.function, self.types[0], t.thorough())) {
            let suffix = Vector::new(self.types[0], width).suffix();
            let step = width + self.types[0] as usize + self.result[0] as usize;
            let turn = if width == 1 { 0 } else { step % self.spellings.len() };
            for (_, spelling) in self.spellings.iter().enumerate().filter(|&(index, _)| t.thorough() || index == turn) {
                forms.push(Form { operation: self, width, expression: spelling.replace('#', &suffix) });
            }
        }
        let formats = Formats::of(t.device())?;
        let mut draws = if t.thorough() { THOROUGH_DRAWS } else { DRAWS };
        self.languages.each_set(t, forms.iter().map(Form::source), |kernels| {
            // The later OpenCL C versions differ in what a call reaches, which a sample of the inputs shows.
            let draws = std::mem::replace(&mut draws, DRAWS);
            forms.iter().zip(kernels).try_for_each(|(form, kernel)| form.run(t, kernel, &formats, draws))
        })
    }
}

impl Form<'_> {
    fn result(&self) -> Vector {
        Vector::new(self.operation.result[usize::from(self.width > 1)], self.operation.result_lanes.at(self.width))
    }

    fn operands(&self) -> impl Iterator<Item = Vector> {
        self.operation
            .types
            .iter()
            .zip(&self.operation.lanes)
            .map(|(&element, lanes)| Vector::new(element, lanes.at(self.width)))
    }

    fn source(&self) -> Source {
        let mut source = Source::template("builtin/expression", "evaluate")
            .part("EXPRESSION", &self.expression)
            .part("RESULT_TYPE", self.result());
        for (name, operand) in ["X_TYPE", "Y_TYPE", "Z_TYPE"].into_iter().zip(self.operands()) {
            source = source.part(name, operand);
        }
        if let Some(stored) = &self.operation.stored {
            let vector = Vector::new(stored.element, self.width);
            source = source.part("STORED_TYPE", vector).part("SPACE", stored.space.qualifier());
            source = match stored.space {
                AddressSpace::Global => source.part("ADDRESS", "in_global"),
                AddressSpace::Local => source
                    .define("LOCAL_TYPE", vector)
                    .define("LOCAL_SIZE", GROUP_WITH_LOCAL)
                    .part("ADDRESS", "in_local + get_local_id(0)"),
                AddressSpace::Generic => {
                    source.part("ADDRESS", "i % 2 ? (STORED_TYPE *)in_global : (STORED_TYPE *)&in_private")
                }
                _ => source.part("ADDRESS", "&in_private"),
            };
        }
        if self.operation.own_kernel {
            source = source.define("OWNER", self.operation.name().replace("::", "_"));
        }
        source
    }

    fn run(&self, t: &Test, kernel: &Kernel, formats: &Formats, draws: usize) -> Outcome {
        let Self { operation, width, .. } = *self;
        let columns = operation.inputs.columns(&mut *t.rng(), &operation.lanes, width, draws, GROUP);
        let items = columns[0].len() / operation.lanes[0].at(width);
        let upload = |(operand, column): (Vector, &Vec<u64>)| {
            // The fourth element of a 3-vector holds a value that would spoil the result.
            let vectors = column.chunks(operand.width).flat_map(|vector| vector.iter().cycle().take(operand.stride()));
            Ok(t.input(&operand.element.encode(vectors.copied()))?.of_type(operand.element))
        };
        let inputs = self.operands().zip(&columns).map(upload).collect::<Result<Vec<_>>>()?;
        let input = |operand: usize| &inputs[operand % inputs.len()];
        let output = |vector: Vector| t.output::<u8>(items * vector.size()).map(|it| it.of_type(vector.element));
        let results = output(self.result())?;
        let second = operation.stored.as_ref();
        let stored = second.map(|stored| output(Vector::new(stored.element, width))).transpose()?;
        let in_local = second.is_some_and(|stored| stored.space == AddressSpace::Local);
        let range = range_for(kernel, items, if in_local { GROUP_WITH_LOCAL } else { GROUP })?;
        t.separable(Separable::WorkItems);
        kernel.launch(range, (&results, stored.as_ref().unwrap_or(&results), input(0), input(1), input(2)))?;

        let compare = |prefix: &str, buffer: &Buffer<u8>, vector: Vector, model: &Model| {
            let stride = vector.stride();
            let call = |index: usize| self.call(formats, &columns, index / stride, index % stride);
            t.check(&buffer.read()?)
                .title(format!("{prefix}{}", self.title()))
                .per_item(stride)
                .note(|index| self.describe(&call(index)))
                .each_as(vector.element, |index| {
                    if index % stride < vector.width { model(&call(index)) } else { Want::Undefined }
                })
        };
        compare("", &results, self.result(), &operation.model)?;
        match second.zip(stored) {
            Some((second, buffer)) => compare("*p after ", &buffer, Vector::new(second.element, width), &second.model),
            None => Ok(()),
        }
    }

    fn call<'a>(&'a self, formats: &'a Formats, columns: &'a [Vec<u64>], item: usize, lane: usize) -> Call<'a> {
        let operands = std::array::from_fn(|operand| match self.operation.lanes.get(operand) {
            Some(lanes) => &columns[operand][item * lanes.at(self.width)..][..lanes.at(self.width)],
            None => &[][..],
        });
        Call { formats, types: &self.operation.types, operands, width: self.width, lane }
    }

    fn title(&self) -> String {
        let types: Vec<String> = self.operands().map(|operand| operand.to_string()).collect();
        format!("{} with {}", self.expression, types.join(", "))
    }

    /// The operands behind one result: whole vectors where the result may depend on other lanes.
    fn describe(&self, call: &Call) -> String {
        let whole = self.operation.result_lanes != Lanes::Width;
        let show = |(operand, element): (usize, &Type)| {
            let components = if whole { call.operands[operand] } else { &[call.bits(operand)] };
            let shown: Vec<String> = components.iter().map(|&bits| element.show(bits)).collect();
            format!("{} = {}", ["x", "y", "z"][operand], shown.join(" "))
        };
        let component = if self.result().width > 1 { format!("in .s{:x}, ", call.lane) } else { String::new() };
        component + &call.types.iter().enumerate().map(show).collect::<Vec<_>>().join(", ")
    }
}
