//! The order of the commands within a command buffer.
//!
//! Spec: OpenCL API, Recording Commands to a Command-Buffer

use super::support::calls::{create, enqueue_with_event, finalize, replay};
use super::support::counter::Counter;
use super::support::device::{OUT_OF_ORDER, queue};
use super::support::memory::{Kind, Memory, SIZE};
use super::support::recording::{Recording, record};
use super::support::samples::{Command, FUNCTIONS, Sample};
use super::support::scene::Scene;
use super::support::{COMMAND_BUFFER, kernel};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{finish, wait};
use cl_utest::{Data, Handle, NdRange, Outcome, Test, make_utest};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
enum Order {
    InOrderQueue,
    SyncPoints,
    Barriers,
    BarriersWithWaitLists,
}

const ORDERS: [Row<Order>; 4] = [
    Row("in_order_queue", Order::InOrderQueue),
    Row("sync_points", Order::SyncPoints),
    Row("barriers", Order::Barriers),
    Row("barriers_with_wait_lists", Order::BarriersWithWaitLists),
];

type Step<'a> = &'a dyn Fn(Recording) -> Outcome;

impl Order {
    /// Records stages of commands so that each command waits for all of the stage before.
    fn record(self, commands: &Handle, stages: &[&[Step]]) -> Outcome {
        let mut before: Option<Data<u32>> = None;
        for stage in stages {
            match (self, &before) {
                (Self::Barriers, Some(_)) => record(commands).barrier()?,
                (Self::BarriersWithWaitLists, Some(before)) => record(commands).after(before).barrier()?,
                _ => {}
            }
            let mut sync_points = Data::poisoned(stage.len());
            for (index, step) in stage.iter().enumerate() {
                let how = record(commands).giving(&mut sync_points, index);
                step(match &before {
                    Some(before) if self == Self::SyncPoints => how.after(before),
                    _ => how,
                })?;
            }
            if let Some(mut used) = before.replace(sync_points) {
                used.write(0, &[u32::MAX]);
            }
        }
        Ok(())
    }
}

/// A command waits for those that its queue, its wait list or a barrier puts before it, and later ones wait for it. A
/// slow kernel holds back the copies that bring the command's input, and a last copy takes its result away.
///
/// Kernel: command_buffer.cl take_time mix_bytes
/// Table: ORDERS
fn ordered_by(t: &Test, (Row(_, order), Row(_, sample)): (Row<Order>, Row<Sample>)) -> Outcome {
    let Sample(_, source, target) = sample;
    let slow = kernel(t, "take_time")?;
    let mut scene = Scene::with_properties(t, sample, if order == Order::InOrderQueue { 0 } else { OUT_OF_ORDER })?;
    let (mut input, mut result) = (Scene::new(t, sample)?, Memory::new(t, t.context(), target)?);
    let (scratch, commands) = (t.buffer(&[1u32])?, create(&[&scene.queue], &[])?);
    slow.set_args((&scratch,))?;
    let wait_long = |how: Recording| how.launch(&slow, NdRange::new([1], [1]));
    let bring_source = |how: Recording| Command::copy_all(source).record(how, &input.from, &scene.from, None);
    let bring_target = |how: Recording| Command::copy_all(target).record(how, &input.to, &scene.to, None);
    let take_result = |how: Recording| Command::copy_all(target).record(how, &scene.to, &result, None);
    let bring: &[Step] = if source == Kind::Null { &[&bring_target] } else { &[&bring_target, &bring_source] };
    order.record(&commands, &[&[&wait_long], bring, &[&|how| scene.record(how)], &[&take_result]])?;
    finalize(&commands)?;

    for round in 1..=2 {
        input.refill(t)?;
        replay(&commands, &scene.queue)?;
        scene.expected = input.expected.clone();
        scene.expect_run(t, &format!("after replay {round}"))?;
        result.expect(t, &scene.queue, &format!("the copy after replay {round}"), &scene.expected[1])?;
    }
    Ok(())
}
make_utest!(ordered_by, requires = [COMMAND_BUFFER], params = pairs(ORDERS, FUNCTIONS));

/// A replay's event completes only after all commands, also a slow one that is not the last and that none waits for.
///
/// Kernel: command_buffer.cl take_time
fn event_awaits_every_command(t: &Test) -> Outcome {
    let (slow, queue) = (kernel(t, "take_time")?, queue(t, OUT_OF_ORDER)?);
    let (value, commands) = (t.buffer(&[1u32])?, create(&[&queue], &[])?);
    let other = Memory::new(t, t.context(), Kind::Buffer)?;
    slow.set_args((&value,))?;
    record(&commands).launch(&slow, NdRange::new([1], [1]))?;
    record(&commands).fill(other.object(), &[7], 0, SIZE)?;
    finalize(&commands)?;
    wait(&[&enqueue_with_event(&commands, &[], &[])?])?;
    let expected = (0..500_000).fold(1u32, |x, round| (x ^ x >> 7).wrapping_mul(31).wrapping_add(round));
    t.expect_each(&value.read()?, |_| expected)?;
    finish(&queue)
}
make_utest!(event_awaits_every_command, requires = [COMMAND_BUFFER]);

/// Each command has a sync point of its own, and one command may wait for hundreds of them.
///
/// Kernel: none
fn long_wait_list(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    const FILLS: usize = 320;
    let mut scene =
        Scene::with_properties(t, Sample(Command::copy_all(Kind::Buffer), Kind::Buffer, Kind::Buffer), properties)?;
    let (commands, mut sync_points) = (create(&[&scene.queue], &[])?, Data::poisoned(FILLS));
    for (index, part) in scene.expected[0].chunks_mut(SIZE / FILLS).enumerate() {
        part.fill(index as u8);
        let how = record(&commands).giving(&mut sync_points, index);
        how.fill(scene.from.object(), &part[..1], index * part.len(), part.len())?;
    }
    scene.record(record(&commands).after(&sync_points))?;
    finalize(&commands)?;
    let distinct: BTreeSet<_> = sync_points.iter().collect();
    t.expect_eq("distinct sync points", distinct.len(), FILLS)?;
    scene.expect_replay(t, &commands, "after the replay")
}
make_utest!(
    long_wait_list,
    requires = [COMMAND_BUFFER],
    params = [Row("in_order", 0), Row("out_of_order", OUT_OF_ORDER)]
);

/// A command buffer may hold a long chain of commands, and each of them runs once in a replay.
///
/// Kernel: command_buffer.cl next_value
fn many_commands(t: &Test) -> Outcome {
    let runs = if t.thorough() { 5000 } else { 200 };
    let counter = Counter::new(t, 0)?;
    let commands = create(&[&counter.queue], &[])?;
    (0..runs).try_for_each(|_| counter.record(&commands))?;
    finalize(&commands)?;
    for round in 1..=2 {
        replay(&commands, &counter.queue)?;
        counter.expect(t, &format!("after replay {round}"), round * runs)?;
    }
    Ok(())
}
make_utest!(many_commands, requires = [COMMAND_BUFFER]);
