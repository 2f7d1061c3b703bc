//! Signals and waits.
//!
//! Kernel: none
//! Covers: cl_khr_semaphore
//! Spec: OpenCL API, Waiting On and Signaling Semaphores

use super::{FAMILY, SEMAPHORES, answer, binary, drain, signal, wait};
use crate::extension::answers::{expect_command_type, expect_number};
use crate::extension::ballast::keep_busy;
use crate::extension::command::Command;
use crate::support::events::expect_status;
use cl_utest::api::{buffer_holding, flush, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, Outcome, Test, Type, Want, make_utest};

/// A signal and a wait each give an event of their type, which completes.
fn events(t: &Test) -> Outcome {
    let (queue, semaphore) = (t.new_queue(0)?, binary(t)?);
    let (mut signalled, mut waited) = (Handle::event(), Handle::event());
    signal(Command::on(&queue).recording(&mut signalled), &[&semaphore])?;
    wait(Command::on(&queue).recording(&mut waited), &[&semaphore])?;
    drain(&queue)?;
    expect_status(t, "of the signal", &signalled, Want::Exactly(CL_COMPLETE))?;
    expect_status(t, "of the wait", &waited, Want::Exactly(CL_COMPLETE))?;
    expect_command_type(t, &signalled, CL_COMMAND_SEMAPHORE_SIGNAL_KHR)?;
    expect_command_type(t, &waited, CL_COMMAND_SEMAPHORE_WAIT_KHR)
}
make_utest!(events, family = FAMILY, requires = [SEMAPHORES]);

/// The payload of a binary semaphore is 0 at first, and 1 once a signal has completed.
///
/// Spec: OpenCL API, Semaphore Queries
fn payload(t: &Test) -> Outcome {
    let (queue, semaphore) = (t.new_queue(0)?, binary(t)?);
    expect_number(t, "the payload at first", &answer(&semaphore, CL_SEMAPHORE_PAYLOAD_KHR)?, Type::Ulong, 0)?;
    signal(Command::on(&queue), &[&semaphore])?;
    drain(&queue)?;
    expect_number(t, "the payload after a signal", &answer(&semaphore, CL_SEMAPHORE_PAYLOAD_KHR)?, Type::Ulong, 1)
}
make_utest!(payload, family = FAMILY, requires = [SEMAPHORES]);

/// Checks, twice, that a copy after a wait in one queue sees a fill before a signal in another.
pub fn expect_hand_over(t: &Test, signalled: &Handle, awaited: &Handle) -> Outcome {
    const SIZE: usize = 256;
    let (producer, consumer) = (t.new_queue(0)?, t.new_queue(0)?);
    let [src, dst] = [1, 2].map(|byte| buffer_holding(t.context(), CL_MEM_READ_WRITE, &[byte; SIZE]));
    let (src, dst) = (src?, dst?);
    for round in 1..=2 {
        let pattern = t.random::<u8>(8);
        keep_busy(t, &producer, &[])?;
        on(&producer).fill(&src, &Data::new(&pattern), 0, SIZE)?;
        signal(Command::on(&producer), &[signalled])?;
        wait(Command::on(&consumer), &[awaited])?;
        on(&consumer).copy((&src, 0), (&dst, 0), SIZE)?;
        drain(&consumer)?;
        drain(&producer)?;
        let copied = on(&consumer).read(&dst, 0, SIZE)?;
        t.expect_bytes(format!("the copy after wait {round}"), &copied, &pattern.repeat(SIZE / 8))?;
    }
    Ok(())
}

/// Commands after a wait come after those before the signal in another queue, each time that the semaphore is used.
fn orders_two_queues(t: &Test) -> Outcome {
    let semaphore = binary(t)?;
    expect_hand_over(t, &semaphore, &semaphore)
}
make_utest!(orders_two_queues, family = FAMILY, requires = [SEMAPHORES]);

/// One command signals all of its semaphores, and one waits for all of its own, wherever in its list the last is.
fn several(t: &Test) -> Outcome {
    let ([first, second, third], semaphores) =
        ([t.new_queue(0)?, t.new_queue(0)?, t.new_queue(0)?], [binary(t)?, binary(t)?, binary(t)?]);
    let [early, late, also_early] = semaphores.each_ref();
    signal(Command::on(&first), &[early, also_early])?;
    let busy = keep_busy(t, &second, &[])?;
    signal(Command::on(&second), &[late])?;
    wait(Command::on(&third), &[early, late, also_early])?;
    drain(&third)?;
    expect_status(t, "of the work before the last signal", &busy, Want::Exactly(CL_COMPLETE))?;
    [first, second].iter().try_for_each(drain)
}
make_utest!(several, family = FAMILY, requires = [SEMAPHORES]);

/// A signal and a wait each come after the events of their wait list.
fn after_events(t: &Test, command: &str) -> Outcome {
    let (queue, other, semaphore) = (t.new_queue(0)?, t.new_queue(0)?, binary(t)?);
    let busy = keep_busy(t, &other, &[])?;
    flush(&other)?;
    let of = |this| if this == command { Command::on(&queue).after(&[&busy]) } else { Command::on(&queue) };
    signal(of("signal"), &[&semaphore])?;
    wait(of("wait"), &[&semaphore])?;
    drain(&queue)?;
    expect_status(t, "of the event in the wait list", &busy, Want::Exactly(CL_COMPLETE))?;
    drain(&other)
}
make_utest!(after_events, family = FAMILY, requires = [SEMAPHORES], params = ["signal", "wait"]);

/// A semaphore that has been released lasts until its commands have completed.
///
/// Spec: OpenCL API, Retaining and Releasing Semaphores
fn released_while_in_use(t: &Test) -> Outcome {
    let (queue, semaphore, mut waited) = (t.new_queue(0)?, binary(t)?, Handle::event());
    keep_busy(t, &queue, &[])?;
    signal(Command::on(&queue), &[&semaphore])?;
    wait(Command::on(&queue).recording(&mut waited), &[&semaphore])?;
    semaphore.release()?;
    drain(&queue)?;
    expect_status(t, "of the wait", &waited, Want::Exactly(CL_COMPLETE))
}
make_utest!(released_while_in_use, family = FAMILY, requires = [SEMAPHORES]);
