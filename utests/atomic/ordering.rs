//! What memory orders and fences promise about other memory.
//!
//! Spec: OpenCL API, Memory Ordering Rules
//! Spec: OpenCL C, Fences

use super::call::{Dialect, Order, Scope};
use super::history::{self, Step};
use super::{range_of, template};
use crate::support::address_space::AddressSpace;
use cl_utest::sys::{CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_SEQ_CST};
use cl_utest::{Local, Named, Outcome, Source, Stop, Test, Version, make_utest};

const NOBODY: u32 = u32::MAX;

/// What orders the write of a letter before its read.
#[derive(Clone, Copy)]
enum Means {
    MemFence,
    WriteAndReadFences,
    WorkItemFences,
    Exchange(Order),
}

impl Named for Means {
    fn name(&self) -> String {
        match self {
            Self::MemFence => "mem_fence".into(),
            Self::WriteAndReadFences => "write_mem_fence::read_mem_fence".into(),
            Self::WorkItemFences => "atomic_work_item_fence".into(),
            Self::Exchange(order) => order.name(),
        }
    }
}

fn fence(flags: &str, order: Order, scope: Scope) -> String {
    format!("atomic_work_item_fence({flags}, {}, {})", order.constant(), scope.constant())
}

impl Means {
    fn dialect(self, scope: Scope) -> Dialect {
        match self {
            Self::MemFence | Self::WriteAndReadFences => Dialect::Core,
            Self::WorkItemFences => Dialect::Explicit(Order::Relaxed, Some(scope)),
            Self::Exchange(order) => Dialect::Explicit(order, Some(scope)),
        }
    }

    fn source(self, space: AddressSpace, scope: Scope) -> Source {
        let (flags, mailbox, letter) = match space {
            AddressSpace::Local => ("CLK_LOCAL_MEM_FENCE", "local_mailboxes", "local_letters[(of) - first]"),
            _ => ("CLK_GLOBAL_MEM_FENCE", "global_mailboxes + get_group_id(0) * stride", "global_letters[of]"),
        };
        let [before, after] = match self {
            Self::MemFence => ["mem_fence"; 2].map(|name| format!("{name}({flags})")),
            Self::WriteAndReadFences => ["write", "read"].map(|kind| format!("{kind}_mem_fence({flags})")),
            Self::WorkItemFences => [Order::Release, Order::Acquire].map(|order| fence(flags, order, scope)),
            Self::Exchange(_) => [String::new(), String::new()],
        };
        let source = template("hand_over").part("SPACE", space.qualifier()).part("MAILBOX", mailbox);
        let source = source.part("LETTER(of)", letter).part("BEFORE", before).part("AFTER", after);
        match self.dialect(scope) {
            // OpenCL C 1.x does not say that fences make plain accesses free of races.
            Dialect::Core => source
                .define("ATOMIC", "uint")
                .define("WRITE(to, text)", "atomic_xchg(&to, text)")
                .define("READ(from)", "atomic_or(&from, 0)")
                .part("SWAP", "atomic_xchg"),
            dialect => source
                .define("ATOMIC", "atomic_uint")
                .define("WRITE(to, text)", "to = text")
                .define("READ(from)", "from")
                .part("SWAP(p, id)", format!("atomic_exchange_explicit(p, id{})", dialect.arguments(false)))
                .newest_language(),
        }
    }
}

/// What a work-item wrote before a release is visible to the work-item that acquires the released value.
///
/// Kernel: atomic/atomics.cl hand_over
/// Spec: OpenCL API, Memory Ordering Rules
/// Spec: OpenCL C, Fences
/// Spec: OpenCL C, Legacy Explicit Memory Fence Functions
fn hand_over(t: &Test, (means, space, scope): (Means, AddressSpace, Scope)) -> Outcome {
    means.dialect(scope).require(t)?;
    let kernel = t.kernel(means.source(space, scope))?;
    let (range, group) = range_of(&kernel, if t.thorough() { 1 << 16 } else { 1024 })?;
    let items = range.items();
    let stride = if scope == Scope::Device { 0 } else { group };
    let texts = t.random::<u32>(items);
    let senders = t.output::<u32>(items)?;
    let received = t.output::<u32>(items)?;
    let letters = t.output::<u32>(items)?;
    let (mailboxes, scratch) = (t.buffer(&vec![NOBODY; items])?, Local::of::<u32>(group));
    kernel.launch(range, (&senders, &received, &letters, &mailboxes, &t.input(&texts)?, scratch, stride as u32))?;

    let senders = senders.read()?;
    let step = |(item, &sender): (usize, &u32)| Step { item, old: sender.into(), new: item as u64 };
    let steps: Vec<Step> = senders.iter().enumerate().map(step).collect();
    for sharers in steps.chunks(if stride == 0 { items } else { group }) {
        if let Some(history::Flaw::Returned { item, old }) = history::flaw(NOBODY.into(), 0, sharers) {
            return t.expect(false, || format!("work-item {item} cannot have found {old} in the mailbox"));
        }
    }
    t.check(&received.read()?)
        .note(|item| format!("written by work-item {}", senders[item]))
        .each(|item| texts.get(senders[item] as usize).copied().unwrap_or(0))
}
make_utest!(hand_over, params = hand_overs());

fn hand_overs() -> impl Iterator<Item = (Means, AddressSpace, Scope)> {
    let spaces_and_scopes = [
        (AddressSpace::Local, Scope::WorkGroup),
        (AddressSpace::Global, Scope::WorkGroup),
        (AddressSpace::Global, Scope::Device),
    ];
    let fences = [Means::MemFence, Means::WriteAndReadFences];
    let exchanges = [Order::AcqRel, Order::SeqCst];
    (fences.into_iter().chain([Means::WorkItemFences]).chain(exchanges.map(Means::Exchange)))
        .flat_map(move |means| spaces_and_scopes.map(|(space, scope)| (means, space, scope)))
        .filter(|&(means, _, scope)| scope == Scope::WorkGroup || !means.dialect(scope).is_legacy())
}

/// Sequentially consistent operations and fences have one total order: of two work-items that each raise a flag and
/// then read the other's, at least one sees it raised.
///
/// Kernel: atomic/atomics.cl store_then_load
fn total_order(t: &Test, (of, scope): (&'static str, Scope)) -> Outcome {
    Dialect::Explicit(Order::SeqCst, Some(scope)).require(t)?;
    let (order, between) = match of {
        "fences" => (Order::Relaxed, fence("CLK_GLOBAL_MEM_FENCE", Order::SeqCst, scope)),
        _ => (Order::SeqCst, String::new()),
    };
    if of == "fences"
        && t.device().version >= Version(3, 0)
        && t.device().info::<u64>(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)? & CL_DEVICE_ATOMIC_ORDER_SEQ_CST == 0
    {
        return Err(Stop::skip("needs sequentially consistent fences"));
    }
    let source = template("store_then_load").part("ORDER", order.constant()).part("SCOPE", scope.constant());
    let kernel = t.kernel(source.part("BETWEEN", between).newest_language())?;
    let (range, group) = range_of(&kernel, if t.thorough() { 1 << 18 } else { 4096 })?;
    let span = if scope == Scope::Device { range.items() } else { group };
    let partner = |item: usize| item - item % span + (span - 1 - item % span);
    let partners: Vec<u32> = (0..range.items()).map(|item| partner(item) as u32).collect();
    let (flags, seen) = (t.buffer(&vec![0; range.items()])?, t.output::<i32>(range.items())?);
    kernel.launch(range, (&flags, &seen, &t.input(&partners)?))?;
    t.expect_each(&flags.read()?, |_| 1)?;
    let seen = seen.read()?;
    t.check(&seen)
        .note(|item| format!("its partner, work-item {}, saw {}", partner(item), seen[partner(item)]))
        .each(|item| cl_utest::Want::Between(i32::from(seen[partner(item)] == 0), 1))
}
make_utest!(
    total_order,
    params = ["operations", "fences"].into_iter().flat_map(|of| [(of, Scope::WorkGroup), (of, Scope::Device)]),
);
