//! Each form of barrier, with each kind of memory that it orders, in groups of every shape.
//!
//! Kernel: barrier/fences.cl exchange
//! Spec: OpenCL C, Synchronization Functions

use crate::support::languages::Languages;
use cl_utest::sys::CL_DEVICE_LOCAL_MEM_SIZE;
use cl_utest::{Kernel, Local, Named, NdRange, Need, Outcome, Result, Source, Test, Version, make_utest};

/// A barrier's flags, and the memory that carries values past the kernel's first and second barrier.
#[derive(Clone, Copy)]
struct Fence(&'static str, &'static str, [&'static str; 2]);

const FENCES: [Fence; 3] = [
    Fence("local_fence", "CLK_LOCAL_MEM_FENCE", ["in_local", "in_local"]),
    Fence("global_fence", "CLK_GLOBAL_MEM_FENCE", ["in_global", "in_global"]),
    Fence("both_fences", "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE", ["in_global", "in_local"]),
];

impl Named for Fence {
    fn name(&self) -> String {
        self.0.into()
    }
}

impl Fence {
    fn source(self, function: &str, scope: &str) -> Source {
        let Self(_, flags, [written, relayed]) = self;
        Source::template("barrier/fences", "exchange")
            .define("BARRIER", format!("{function}({flags}{scope})"))
            .define("WRITTEN", written)
            .define("RELAYED", relayed)
    }
}

fn exchange(t: &Test, kernel: &Kernel, range: NdRange) -> Outcome {
    let groups = range.groups();
    let room = 2 * range.local.iter().flatten().product::<usize>();
    let inputs = t.random::<u32>(range.items());
    let out = t.output::<u32>(range.items())?;
    let in_global = t.output::<u32>(groups.len() * room)?;
    kernel.launch(range, (&out, &t.input(&inputs)?, &in_global, Local::of::<u32>(room), room as u32))?;
    t.expect_each(&out.read()?, |item| {
        let members = &groups[range.group_linear_id(item)];
        let next = (range.local_linear_id(item) + 1) % members.len();
        inputs[members[members.len() - 1 - next]].wrapping_mul(3)
    })
}

fn exchange_in(t: &Test, kernel: &Kernel, locals: &[[usize; 3]]) -> Outcome {
    locals.iter().try_for_each(|&local| exchange(t, kernel, NdRange::of_groups([2, 2, 1], kernel.fit(local)?)))
}

/// The most work-items that leave half of the local memory free.
fn most_items(t: &Test) -> Result<usize> {
    Ok((t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? / 16).clamp(1, 1 << 20) as usize)
}

/// After `barrier`, each work-item sees what the others of its group wrote to the fenced memory before it.
fn barrier(t: &Test, fence: Fence) -> Outcome {
    let locals = [[2, 1, 1], [32, 1, 1], [1, 33, 1], [5, 3, 7], [most_items(t)?, 1, 1]];
    Languages::UNNAMED.each(t, fence.source("barrier", ""), |kernel| exchange_in(t, kernel, &locals))
}
make_utest!(barrier, params = FENCES);

/// `work_group_barrier` is `barrier` by another name, with or without a scope.
fn work_group_barrier(t: &Test, (fence, scope): (Fence, &str)) -> Outcome {
    let argument = match scope {
        "no_scope" => "",
        "work_group_scope" => ", memory_scope_work_group",
        _ => {
            t.require(Need::Feature("__opencl_c_atomic_scope_device"))?;
            ", memory_scope_device"
        }
    };
    let languages = Languages::in_turn(1).since(Version(2, 0));
    languages.each(t, fence.source("work_group_barrier", argument), |kernel| exchange_in(t, kernel, &[[11, 3, 2]]))
}
make_utest!(
    work_group_barrier,
    requires = [Need::Language(2, 0)],
    params = ["no_scope", "work_group_scope"]
        .into_iter()
        .flat_map(|scope| FENCES.map(|fence| (fence, scope)))
        .chain([(FENCES[1], "device_scope")]),
);

/// In the short groups of a non-uniform range, a barrier waits for the work-items that exist and no others.
fn non_uniform(t: &Test, fence: Fence) -> Outcome {
    let kernel = t.kernel(fence.source("barrier", "").newest_language())?;
    exchange(t, &kernel, NdRange::new([107], kernel.fit([48])?))?;
    exchange(t, &kernel, NdRange::new([13, 6, 5], kernel.fit([8, 5, 3])?))
}
make_utest!(non_uniform, requires = [Need::NonUniformGroups], params = FENCES);
