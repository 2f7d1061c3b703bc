//! Programs with much to lose on the way to an executable, and the checks that they have lost nothing.

use crate::runtime::programs::unbuilt;
use cl_utest::api::{Info, create_kernel, on};
use cl_utest::sys::*;
use cl_utest::{Arg, ByValue, Handle, Local, Named, NdRange, Need, Outcome, Result, Stop, Test, constant};

pub const VARIABLES: Need = Need::Feature("__opencl_c_program_scope_global_variables");
const ITEMS: usize = 4;

/// Skips the case unless the device has work-groups of this size.
pub fn require_group(t: &Test, items: usize) -> Outcome {
    if t.device().max_work_group_size.min(t.device().max_work_item_sizes[0]) < items {
        return Err(Stop::skip(format!("needs work-groups of {items}")));
    }
    Ok(())
}

pub fn newest_language(t: &Test) -> String {
    format!("-cl-std=CL{}", t.device().language())
}

/// Checks `CL_PROGRAM_NUM_KERNELS` and `CL_PROGRAM_KERNEL_NAMES`, whose order is the driver's choice.
pub fn expect_kernels(t: &Test, program: &Handle, expected: &[&str]) -> Outcome {
    t.expect_info(Info::Program(program), constant!(CL_PROGRAM_NUM_KERNELS), expected.len())?;
    let text = Info::Program(program).get::<u8>(constant!(CL_PROGRAM_KERNEL_NAMES))?.text();
    let (mut names, mut expected) = (text.split(';').collect::<Vec<_>>(), expected.to_vec());
    names.sort_unstable();
    expected.sort_unstable();
    t.expect_eq("CL_PROGRAM_KERNEL_NAMES", names.join(";"), expected.join(";"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sample {
    /// Constants, local memory, arguments of each kind, an attribute, and a kernel that calls a kernel.
    Constants,
    /// Variables at program scope.
    Variables,
    /// `printf`.
    Printing,
}

impl Named for Sample {
    fn name(&self) -> String {
        match self {
            Self::Constants => "constants",
            Self::Variables => "variables",
            Self::Printing => "printing",
        }
        .into()
    }
}

/// What is expected of an executable.
#[derive(Clone, Copy)]
pub struct History {
    pub seed: i32,
    /// How often it has been run.
    pub runs: i32,
    /// Whether it came from a binary or a link.
    pub is_derived: bool,
}

impl Sample {
    pub fn unbuilt(self, t: &Test) -> Result<Handle> {
        match self {
            Self::Constants => require_group(t, ITEMS),
            Self::Variables => t.require(VARIABLES),
            Self::Printing => t.require(Need::Language(1, 2)),
        }?;
        unbuilt(t, &format!("programs/{}", self.name()))
    }

    pub fn options(self, t: &Test, seed: i32) -> String {
        match self {
            Self::Constants => format!("-D SEED={seed} -D ITEMS={ITEMS} -cl-kernel-arg-info"),
            Self::Variables => format!("-D SEED={seed} {}", newest_language(t)),
            Self::Printing => format!("-D SEED={seed}"),
        }
    }

    pub fn run(self, t: &Test, program: &Handle, history: History) -> Outcome {
        match self {
            Self::Constants => run_constants(t, program, history),
            Self::Variables => run_variables(t, program, history),
            Self::Printing => run_printing(t, program, history),
        }
    }
}

fn run_constants(t: &Test, program: &Handle, History { seed, is_derived, .. }: History) -> Outcome {
    #[repr(C)]
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    struct Record {
        tag: u8,
        padding: u8,
        factor: i16,
        weight: i32,
    }
    let (kernel, dst) = (create_kernel(program, "outer")?, t.output::<i32>(ITEMS)?);
    dst.set(&kernel, 0)?;
    Local::of::<i32>(ITEMS).set(&kernel, 1)?;
    ByValue(Record { tag: 9, padding: 0, factor: -13, weight: 70_000 }).set(&kernel, 2)?;
    [1_u8, 2, 200, 0].set(&kernel, 3)?;
    on(t.queue()).launch_range(&kernel, NdRange::new([ITEMS], [ITEMS]))?;
    t.check(&dst.read()?).title("the results").each(|item| {
        let inner = -13 * [2, 3, 5, seed][item] + i32::from(b"constant"[item]);
        70_200 * (ITEMS - 1 - item) as i32 + seed + 9 + inner
    })?;
    expect_kernels(t, program, &["inner", "outer"])?;
    describe_outer(t, &kernel, is_derived)
}

fn describe_outer(t: &Test, kernel: &Handle, is_derived: bool) -> Outcome {
    let group = Info::WorkGroup(kernel, t.device());
    t.expect_info(Info::Kernel(kernel), constant!(CL_KERNEL_NUM_ARGS), 4_u32)?;
    t.expect_info(group, constant!(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), [ITEMS, 1, 1])?;
    let local: u64 = group.value(constant!(CL_KERNEL_LOCAL_MEM_SIZE))?;
    t.expect_eq(
        "CL_KERNEL_LOCAL_MEM_SIZE counts the variable and the argument",
        local >= 4 * (100 + ITEMS as u64),
        true,
    )?;

    // Arguments are described only for a program from source. A driver that knows more must still be right.
    let passed = Info::Argument(kernel, 1);
    match passed.size(constant!(CL_KERNEL_ARG_NAME)) {
        Err(Stop::Refused { code: CL_KERNEL_ARG_INFO_NOT_AVAILABLE, .. }) if is_derived => return Ok(()),
        size => size?,
    };
    t.expect_info_text(passed, constant!(CL_KERNEL_ARG_NAME), "passed")?;
    t.expect_info(passed, constant!(CL_KERNEL_ARG_ADDRESS_QUALIFIER), CL_KERNEL_ARG_ADDRESS_LOCAL)?;
    t.expect_info_text(Info::Argument(kernel, 3), constant!(CL_KERNEL_ARG_TYPE_NAME), "uchar4")
}

fn run_variables(t: &Test, program: &Handle, History { seed, runs, .. }: History) -> Outcome {
    let before = [3 + runs, seed + 20 * runs, 8 + 2 * runs, -runs, 500 + runs, 0];
    for (name, expected) in [("advance", &before[..]), ("read_total", &[before[1] + 20])] {
        let (kernel, dst) = (create_kernel(program, name)?, t.output::<i32>(expected.len())?);
        dst.set(&kernel, 0)?;
        on(t.queue()).launch(&kernel, 1)?;
        t.check(&dst.read()?).title(name).each(|index| expected[index])?;
    }
    Ok(())
}

fn run_printing(t: &Test, program: &Handle, History { seed, .. }: History) -> Outcome {
    let kernel = create_kernel(program, "print_twice")?;
    17.set(&kernel, 0)?;
    t.printed(|| on(t.queue()).launch(&kernel, 1))?.expect(&format!("first 17\nsecond {}\n", 17 + seed))
}
