//! Each place where a barrier may stand, crossed with each way for work-items to diverge next to it.
//!
//! Table: PLACEMENTS
//! Kernel: barrier/placement.cl *
//! Spec: OpenCL C, Synchronization Functions

use crate::support::build::Build;
use crate::support::groups::most_items_with_local;
use crate::support::languages::Languages;
use cl_utest::{Kernel, Local, Named, NdRange, Outcome, Source, Test, make_utest, poison};

/// One work-item of the model.
struct Item {
    me: usize,
    group_x: u32,
    v: u32,
    stored: u32,
}

impl Item {
    fn store(&mut self, v: u32) {
        (self.v, self.stored) = (v, v);
    }

    fn add(&mut self, k: u32) {
        self.store(self.v.wrapping_add(k));
    }
}

/// A `WORK` macro of placement.cl, and its model.
#[derive(Clone, Copy)]
struct Work(&'static str, fn(&mut Item, u32));

const WORKS: [Work; 6] = [
    Work("plain", Item::add),
    Work("update_in_memory", |item, k| item.stored = item.stored.wrapping_add(item.v).wrapping_add(k)),
    Work("nested_branch", |item, k| {
        if item.me >= 2 {
            item.add(k);
            if item.group_x == 1 {
                item.store(item.v ^ 0x5500);
            }
        }
    }),
    Work("varying_loop", |item, k| (0..item.me % 4).for_each(|_| item.store(item.v.wrapping_mul(5).wrapping_add(k)))),
    Work("varying_switch", |item, k| match item.v >> 30 {
        0 => item.add(k),
        1 => item.add(0),
        3 => item.store(!item.v),
        _ => {}
    }),
    Work("untaken_return", |item, k| {
        if item.me % 3 != 1 {
            item.add(k);
        }
    }),
];

/// One group of the model, with a method for each of the kernels' macros.
struct Group {
    items: Vec<Item>,
    x: u32,
    work: Work,
}

impl Group {
    fn meet(&mut self) {
        let theirs: Vec<u32> = self.items.iter().rev().map(|item| item.v).collect();
        self.items.iter_mut().zip(theirs).for_each(|(item, v)| item.v = item.v.wrapping_mul(3).wrapping_add(v));
    }

    fn work(&mut self, k: u32) {
        self.items.iter_mut().for_each(|item| self.work.1(item, k));
    }

    fn steps(&mut self, ks: impl IntoIterator<Item = u32>) {
        for k in ks {
            self.meet();
            self.work(k);
        }
    }
}

/// A template of placement.cl, and what it does for an argument `n`.
#[derive(Clone, Copy)]
struct Placement(&'static str, fn(&mut Group, u32));

const PLACEMENTS: [Placement; 12] = [
    Placement("in_sequence", |group, _| group.steps([1, 2])),
    Placement("in_branch", |group, n| {
        group.items.iter_mut().for_each(|item| item.add(0));
        group.steps((n > 1).then_some(1));
    }),
    Placement("in_both_branches", |group, n| {
        group.steps(if (n + group.x) % 2 == 1 { 1..2 } else { 2..3 + u32::from(n > 2) });
        group.work(4);
    }),
    Placement("after_return", |group, n| group.steps(1..=1 + u32::from(group.x < n))),
    Placement("in_for_loop", |group, n| group.steps(0..n + group.x)),
    Placement("in_loop_with_break", |group, n| group.steps((0..=2 * n).map(|step| step % 2 + 1))),
    Placement("in_loop_with_continue", |group, n| {
        for round in 0..n.max(1) {
            group.work(1);
            group.steps((round % 3 != 1).then_some(round));
        }
    }),
    Placement("in_nested_loops", |group, n| {
        for outer in 0..n {
            group.steps(0..outer);
            group.work(9);
        }
    }),
    Placement("in_branches_in_loops", |group, _| [1, 3, 1, 4, 2, 3, 2, 4].into_iter().for_each(|k| group.work(k))),
    Placement("in_switch", |group, n| {
        for round in 0..=n {
            if round % 4 == 2 {
                group.meet();
                continue;
            }
            group.steps(round % 4 + 1..3);
            group.work(3);
        }
    }),
    Placement("with_goto", |group, n| {
        for _ in 0..n {
            group.steps([1]);
            group.meet();
        }
        group.steps([1]);
        group.work(2);
    }),
    Placement("in_called_function", |group, n| {
        group.steps([1]);
        (0..n).for_each(|_| group.meet());
        group.work(2);
    }),
];

impl Named for Work {
    fn name(&self) -> String {
        self.0.into()
    }
}

impl Named for Placement {
    fn name(&self) -> String {
        self.0.into()
    }
}

fn predict(range: NdRange, inputs: &[u32], placement: Placement, work: Work, n: u32) -> Vec<u32> {
    let mut stored = vec![0; inputs.len()];
    for members in range.groups() {
        let x = range.group_id(members[0])[0] as u32;
        let item = |(me, &member): (usize, &usize)| Item { me, group_x: x, v: inputs[member], stored: poison() };
        let mut group = Group { items: members.iter().enumerate().map(item).collect(), x, work };
        placement.1(&mut group, n);
        members.iter().zip(group.items).for_each(|(&member, item)| stored[member] = item.stored);
    }
    stored
}

/// A barrier may stand in any control flow that the whole group shares, which may differ between groups, and
/// work-items may diverge before and after it.
fn placed(t: &Test, (placement, work, build): (Placement, Work, Build)) -> Outcome {
    let source = Source::template("barrier/placement", placement.0).define("WORK", work.0);
    Languages::UNNAMED.each(t, build.apply(t, source)?, |kernel| launch(t, kernel, (placement, work, build)))
}
make_utest!(placed, unnamed_params = cases());

fn launch(t: &Test, kernel: &Kernel, (placement, work, build): (Placement, Work, Build)) -> Outcome {
    let widest = most_items_with_local(t, 2 * size_of::<u32>())?.min(256);
    // Each size is a compilation on some drivers, so the sample gives each build a size of its own.
    let sizes = [[38, 1, 1], [3, 4, 2], [7, 5, 1], [1, 1, 1], [2, 1, 1], [4, 1, 1], [1, 9, 1], [widest, 1, 1]];
    let sample = usize::from(build != Build::Plain);
    for &local in if t.thorough() { &sizes[..] } else { &sizes[sample..=sample] } {
        let range = NdRange::of_groups([3, 1, 1], kernel.fit(local)?);
        let size = range.items() / 3;
        for n in [0, 1, 2, 5] {
            let inputs = t.random::<u32>(range.items());
            let out = t.output::<u32>(range.items())?;
            kernel.launch(range, (&out, &t.input(&inputs)?, Local::of::<u32>(2 * size), n, size as u32))?;
            let expected = predict(range, &inputs, placement, work, n);
            t.check(&out.read()?).title(format!("with n = {n}")).each(|item| expected[item])?;
        }
    }
    Ok(())
}

/// Every pair in the plain build, and every placement unoptimised.
fn cases() -> impl Iterator<Item = (Placement, Work, Build)> {
    let plain = PLACEMENTS.into_iter().flat_map(|placement| WORKS.map(|work| (placement, work, Build::Plain)));
    plain.chain(PLACEMENTS.map(|placement| (placement, WORKS[0], Build::Unoptimised)))
}
