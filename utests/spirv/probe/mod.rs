//! A kernel that is written as steps: some instructions, and what the last of them gives in each work-item.
//!
//! The steps start in the block `%entry`, and can use:
//!
//! | Name | Is |
//! |---|---|
//! | `%i`, `%lid`, `%n` | the global id, the local id and the local size, as `%uint` |
//! | `%data` | a `%global_uint` to 16 random words for each work-item |
//! | `%mine` | a `%global_uint` to this work-item's words |
//! | `%x`, `%y` | the first two of them |
//! | `%lane` | with [`Probe::in_sub_groups`], the id within the sub-group |
//! | `%fence` | the memory semantics of a barrier for local and global memory |

mod item;

pub use item::{Item, Words};

use super::module::device::SUB_GROUPS;
use super::module::{ANY_VERSION, Module, build};
use crate::support::collective::Layout;
use cl_utest::{Arg, Buffer, IntoWant, Kernel, NdRange, Outcome, Program, Result, Scalar, Test, Type, Version, Want};
use item::{ITEMS, inputs, items};
use rspirv::spirv::MemorySemantics;

/// The local size, unless the device's groups are smaller. Its halves divide [`ITEMS`] too.
const LOCAL: usize = 24;

type PerItem<R> = Box<dyn Fn(&Item) -> R>;

struct Output {
    title: String,
    element: Type,
    expected: PerItem<Want<u64>>,
}

#[must_use = "nothing is checked until it is run"]
pub struct Probe {
    name: String,
    since: Version,
    declarations: String,
    body: String,
    outputs: Vec<Output>,
    words_after: PerItem<Words>,
    in_sub_groups: bool,
}

impl Probe {
    /// `name` must be the case's own, since some drivers confuse kernels of one name.
    pub fn new(name: &str) -> Self {
        Self {
            name: format!("spirv_{name}"),
            since: ANY_VERSION,
            declarations: String::new(),
            body: String::new(),
            outputs: Vec::new(),
            words_after: Box::new(|item| item.words),
            in_sub_groups: false,
        }
    }

    /// A kernel with one step, for a test of something else than its instructions.
    pub fn simple(name: &str) -> Self {
        Self::new(name).gives("OpISub %uint %x %y", |it| it.x.wrapping_sub(it.y))
    }

    /// The oldest version of SPIR-V that has all that the steps use.
    pub fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    /// Makes [`Item::group`] the sub-group, as the kernel records it.
    pub fn in_sub_groups(self) -> Self {
        Self { in_sub_groups: true, ..self }.code(
            "%sub_group = OpLoad %uint %SubgroupId
             %lane = OpLoad %uint %SubgroupLocalInvocationId
             %max_size = OpLoad %uint %SubgroupMaxSize
             %place.0 = OpCompositeInsert %v4uint %sub_group %null_v4uint 0
             %place.1 = OpCompositeInsert %v4uint %lane %place.0 1
             %place = OpCompositeInsert %v4uint %max_size %place.1 2
             %my_place = OpInBoundsPtrAccessChain %global_v4uint %places %i
             OpStore %my_place %place",
        )
    }

    /// Adds text before the kernel, such as a function.
    pub fn declare(mut self, text: &str) -> Self {
        self.declarations += &format!("{text}\n");
        self
    }

    /// Adds instructions to the kernel.
    pub fn code(mut self, text: &str) -> Self {
        self.body += &format!("{text}\n");
        self
    }

    /// Adds instructions, and stores the result of the last, which needs no name. That line is the check's title.
    pub fn gives<T: Scalar, W: IntoWant<T>>(self, text: &str, expected: impl Fn(&Item) -> W + 'static) -> Self {
        self.gives_bits(text, T::TYPE, move |item| expected(item).into_want().map(&T::bits))
    }

    /// As [`gives`](Self::gives), for a type that is chosen at run time.
    pub fn gives_bits(self, text: &str, element: Type, expected: impl Fn(&Item) -> Want<u64> + 'static) -> Self {
        let (probe, title, result) = self.step(text);
        probe.store(&result, Output { title, element, expected: Box::new(expected) })
    }

    /// As [`gives`](Self::gives), for a `%bool`.
    pub fn holds(self, text: &str, expected: impl Fn(&Item) -> bool + 'static) -> Self {
        let (probe, title, result) = self.step(text);
        let expected = Box::new(move |item: &Item| Want::Exactly(expected(item).into()));
        let probe = probe.code(&format!("{result}.number = OpSelect %uint {result} %uint_1 %uint_0"));
        probe.store(&format!("{result}.number"), Output { title, element: Type::Uint, expected })
    }

    /// Says how the kernel changes a work-item's words. Without this, they must stay as they were.
    pub fn leaves(self, change: impl Fn(&Item, &mut Words) + 'static) -> Self {
        let words_after = Box::new(move |item: &Item| {
            let mut words = item.words;
            change(item, &mut words);
            words
        });
        Self { words_after, ..self }
    }

    /// Also gives the last line, and the name of its result.
    fn step(self, text: &str) -> (Self, String, String) {
        let (before, last) = text.rsplit_once('\n').unwrap_or(("", text));
        let last = last.trim();
        let unnamed = format!("%result{}", self.outputs.len());
        let (result, instruction) = last.split_once(" = ").unwrap_or((&unnamed, last));
        assert!(self.outputs.iter().all(|output| output.title != last), "two steps end in {last}");
        (self.code(&format!("{before}\n{result} = {instruction}")), last.to_owned(), result.to_owned())
    }

    fn store(mut self, result: &str, output: Output) -> Self {
        let (index, pointer) = (self.outputs.len(), pointer_to(output.element));
        self.outputs.push(output);
        self.code(&format!(
            "%slot{index} = OpInBoundsPtrAccessChain %{pointer} %out{index} %i
             OpStore %slot{index} {result}"
        ))
    }

    pub fn module(&self, t: &Test) -> Result<Module> {
        let Self { name, declarations, body, .. } = self;
        let mut parameters = vec![("data".to_owned(), "global_uint".to_owned())];
        parameters.extend(self.in_sub_groups.then(|| ("places".to_owned(), "global_v4uint".to_owned())));
        parameters.extend((0..).zip(&self.outputs).map(|(index, it)| (format!("out{index}"), pointer_to(it.element))));
        let types = parameters.iter().map(|(_, pointer)| pointer.as_str()).collect::<Vec<_>>().join(",");
        let parameters: String =
            parameters.iter().map(|(name, pointer)| format!("%{name} = OpFunctionParameter %{pointer}\n")).collect();
        let text = format!(
            "{declarations}
             %fence = OpConstant %uint {fence}
             OpEntryPoint Kernel %{name} \"{name}\"
             %{name} = OpFunction %void None %void({types})
             {parameters}
             %entry = OpLabel
             {PROLOGUE}
             {body}
             OpReturn
             OpFunctionEnd",
            fence = fence(t).bits(),
        );
        let module = Module::new(t, self.since, &text)?;
        if self.in_sub_groups {
            t.require(SUB_GROUPS)?;
        }
        Ok(module)
    }

    /// Builds the module and checks it; with `--thorough` also without optimisation.
    pub fn run(&self, t: &Test) -> Outcome {
        let module = self.module(t)?;
        self.check(t, &module.built(t)?, "")?;
        if t.thorough() {
            let program = module.program(t)?;
            build(t, &program, "-cl-opt-disable")?;
            self.check(t, &program, "unoptimised: ")?;
        }
        Ok(())
    }

    pub fn kernel<'t>(&self, t: &Test<'t>, program: &Program) -> Result<Kernel<'t>> {
        t.kernel_of(program, &self.name)
    }

    /// Launches the kernel of a built program and checks each step. `round` starts the titles.
    pub fn check(&self, t: &Test, program: &Program, round: &str) -> Outcome {
        let kernel = self.kernel(t, program)?;
        let range = NdRange::new([ITEMS], kernel.fit([LOCAL])?);
        let words = inputs(t);
        let (data, places) = (t.buffer(words.as_flattened())?, t.output::<u32>(4 * ITEMS)?);
        let outputs = self.outputs.iter().map(|output| t.output(ITEMS * output.element.size()));
        let outputs: Vec<Buffer<u8>> = outputs.collect::<Result<_>>()?;
        let mut arguments: Vec<&dyn Arg> = vec![&data];
        arguments.extend(self.in_sub_groups.then_some(&places as &dyn Arg));
        arguments.extend(outputs.iter().map(|output| output as &dyn Arg));
        kernel.launch(range, &arguments[..])?;

        let layout = self.in_sub_groups.then(|| Layout::recorded(t, range, &places.read()?)).transpose()?;
        let items = items(&words, range, layout.as_ref());
        let note = |item: usize| format!("x = {:#x}, y = {:#x}", items[item].x, items[item].y);
        for (Output { title, element, expected }, buffer) in self.outputs.iter().zip(&outputs) {
            let values = buffer.read()?;
            t.check(&values).title(format!("{round}{title}")).note(note).each_as(*element, |i| expected(&items[i]))?;
        }
        let after: Vec<Words> = items.iter().map(&self.words_after).collect();
        t.check(&data.read()?).title(format!("{round}%data")).per_item(16).each(|index| after.as_flattened()[index])
    }
}

const PROLOGUE: &str = "
    %global.ids = OpLoad %v3size_t %GlobalInvocationId
    %global.id = OpCompositeExtract %size_t %global.ids 0
    %i = OpUConvert %uint %global.id
    %local.ids = OpLoad %v3size_t %LocalInvocationId
    %local.id = OpCompositeExtract %size_t %local.ids 0
    %lid = OpUConvert %uint %local.id
    %local.sizes = OpLoad %v3size_t %WorkgroupSize
    %local.size = OpCompositeExtract %size_t %local.sizes 0
    %n = OpUConvert %uint %local.size
    %mine.index = OpIMul %uint %i %uint_16
    %mine = OpInBoundsPtrAccessChain %global_uint %data %mine.index
    %x = OpLoad %uint %mine
    %y.pointer = OpInBoundsPtrAccessChain %global_uint %mine %uint_1
    %y = OpLoad %uint %y.pointer";

fn pointer_to(element: Type) -> String {
    let unsigned = if element.is_signed() && !element.is_float() { "u" } else { "" };
    format!("global_{unsigned}{element}")
}

/// OpenCL 1.2 allows only one order for a barrier, and OpenCL 3.0 guarantees only another.
fn fence(t: &Test) -> MemorySemantics {
    let is_1x = t.device().version < Version(2, 0);
    let order = if is_1x { MemorySemantics::SEQUENTIALLY_CONSISTENT } else { MemorySemantics::ACQUIRE_RELEASE };
    order | MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY
}
