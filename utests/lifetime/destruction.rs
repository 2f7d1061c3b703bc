//! Whatever has been done with them, released memory objects and contexts are destroyed: once, and not too soon.
//!
//! Kernel: lifetime.cl stage sample

use super::programs::{BUILDS, FAILED_BUILDS, PROGRAMS};
use super::scene::{Made, Scene, keep_busy};
use super::uses::*;
use super::{expect_alive, expect_destroyed};
use crate::support::events::unless_refused;
use crate::support::tables::Row;
use crate::threads::events::await_end;
use cl_utest::api::{Info, UserEvent, create_context, finish, flush, on};
use cl_utest::api::{set_context_destructor_callback, set_memory_destructor_callback};
use cl_utest::rand::seq::SliceRandom;
use cl_utest::sys::*;
use cl_utest::{
    Callback, Handle, Need, Outcome, Result, Stop, Test, constant, let_the_driver_run, make_utest, untraced,
};
use std::rc::Rc;
use std::time::Duration;

fn with_memory() -> Vec<Use> {
    [BUFFERS, MAPS, SUB_BUFFERS, IMAGES, LAUNCHES, REFUSALS, PIPES].concat()
}

/// An object, and its destructor callback if it is a memory object.
type Watched = (Handle, Option<Callback>);

fn watch(scene: &Scene) -> Result<Vec<Watched>> {
    let watch = |Made { object, is_memory }| {
        let callback = if is_memory { Some(set_memory_destructor_callback(&object)?) } else { None };
        Ok((Rc::into_inner(object).expect("a use keeps no object"), callback))
    };
    scene.take_made().into_iter().map(watch).collect()
}

/// Gives the destructor callbacks, none of which may have run before its object's release.
fn release(t: &Test, objects: Vec<Watched>) -> Result<Vec<Callback>> {
    let mut callbacks = Vec::new();
    for (object, callback) in objects {
        callback.iter().try_for_each(|callback| expect_alive(t, "a memory object", callback))?;
        object.release()?;
        callbacks.extend(callback);
    }
    Ok(callbacks)
}

/// A driver may hold on to a queue's last command, so the queue goes too.
fn expect_all_destroyed(scene: Scene, callbacks: &[Callback]) -> Outcome {
    let t = scene.t;
    finish(&scene.queue)?;
    scene.into_objects().into_iter().try_for_each(Handle::release)?;
    callbacks.iter().try_for_each(|callback| expect_destroyed(t, "a memory object", callback))
}

/// Once their commands have finished, memory objects are destroyed, whether they are released before or after the
/// events, kernels, sub-buffers and images that refer to them.
///
/// Spec: OpenCL API, Retaining and Releasing Memory Objects
/// Table: lifetime/uses.rs BUFFERS
fn memory_destroyed(t: &Test, Row(_, run): Use) -> Outcome {
    for (has_events, is_reversed) in [(false, false), (true, false), (true, true)] {
        let scene = Scene::shared(t)?;
        scene.has_events.set(has_events);
        run(&scene)?;
        finish(&scene.queue)?;
        let mut objects = watch(&scene)?;
        if is_reversed {
            objects.reverse();
        }
        expect_all_destroyed(scene, &release(t, objects)?)?;
    }
    Ok(())
}
make_utest!(memory_destroyed, requires = [Need::OpenCl(1, 2)], params = with_memory());

/// Those whose memory objects all have a command that is still to run.
fn with_pending_commands() -> Vec<Use> {
    let is_pending = |&Row(name, _): &Use| !["unused", "blocking", "map"].iter().any(|start| name.starts_with(start));
    [BUFFERS, MAPS, SUB_BUFFERS, IMAGES, LAUNCHES].concat().into_iter().filter(is_pending).collect()
}

/// Whether a callback runs before an event completes; `None` if the event is complete from the start.
fn destroyed_before(queue: &Handle, event: &Handle, callbacks: &[Callback]) -> Result<Option<bool>> {
    let mut verdict = None;
    for _ in 0..100 {
        let is_destroyed = callbacks.iter().any(|callback| callback.record()[0] > 0);
        if Info::Event(event).value::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS))? <= CL_COMPLETE {
            break;
        }
        verdict = Some(is_destroyed);
        flush(queue)?;
        std::thread::sleep(Duration::from_micros(200));
    }
    Ok(verdict)
}

/// A driver may report an event's status late, so only a user event shows for certain that a command has not started.
/// It is not the first try, since some drivers block in a call whose command has to wait for one.
fn destroyed_behind_user_event(scene: &Scene, run: fn(&Scene) -> Outcome, buffer: &Handle) -> Result<bool> {
    finish(&scene.queue)?;
    let gate = UserEvent::new(&scene.context)?;
    on(&scene.queue).after(&[gate.event()]).copy((buffer, 0), (buffer, 4), 4)?;
    run(scene)?;
    let released = release(scene.t, watch(scene)?)?;
    let_the_driver_run();
    let is_destroyed = released.iter().any(|callback| callback.record()[0] > 0);
    gate.complete().map(|()| is_destroyed)
}

/// Memory objects that are released while their commands are pending are destroyed only afterwards.
///
/// Spec: OpenCL API, Retaining and Releasing Memory Objects
/// Table: lifetime/uses.rs BUFFERS
fn released_while_pending(t: &Test, Row(_, run): Use) -> Outcome {
    let scene = Scene::shared(t)?;
    // What is slow the first time, such as a build, would let the queue run dry.
    run(&scene).and_then(|()| finish(&scene.queue))?;
    drop(scene.take_made());
    let mut callbacks = Vec::new();
    // A thread that loses its core can miss the time in which the queue is busy.
    for _ in 0..4 {
        let (earlier, buffer) = keep_busy(t, &scene.context, &scene.queue)?;
        run(&scene)?;
        let released = release(t, watch(&scene)?)?;
        let is_early = untraced(|| destroyed_before(&scene.queue, &earlier, &released))?;
        let is_proven = is_early == Some(true) && destroyed_behind_user_event(&scene, run, &buffer)?;
        t.expect(!is_proven, || "a memory object was destroyed before its command could start".into())?;
        callbacks.extend(released);
        if is_early.is_some() {
            break;
        }
    }
    expect_all_destroyed(scene, &callbacks)
}
make_utest!(released_while_pending, requires = [Need::OpenCl(1, 2)], params = with_pending_commands());

/// A context takes over a second on some drivers, so uses share one. Those that the device lacks are left out.
const GROUPS: [Row<&[&[Use]]>; 11] = [
    Row("buffers", &[BUFFERS, PIPES]),
    Row("maps_and_migrations", &[MAPS, SUB_BUFFERS]),
    Row("images", &[IMAGES, SAMPLERS]),
    Row("launches", &[LAUNCHES, PROGRAMS]),
    Row("refused_calls", &[REFUSALS]),
    Row("events", &[EVENTS]),
    Row("svm_commands", &[SVM]),
    Row("svm_enqueued_free", &[SVM_FREE]),
    Row("svm_free_callback", &[SVM_FREE_CALLBACK]),
    Row("builds_and_links", &[BUILDS]),
    Row("failed_builds", &[FAILED_BUILDS]),
];

/// Runs `work` in a new context, and then releases the context and all its objects in a random order.
fn expect_context_destroyed(t: &Test, work: impl FnOnce(&Scene) -> Outcome) -> Outcome {
    let scene = Scene::new(t, create_context(t.device())?)?;
    let destroyed = set_context_destructor_callback(&scene.context)?;
    work(&scene)?;
    let mut objects = watch(&scene)?;
    objects.extend(scene.into_objects().into_iter().map(|object| (object, None)));
    objects.shuffle(&mut *t.rng());
    expect_alive(t, "the context", &destroyed)?;
    release(t, objects)?.iter().try_for_each(|callback| expect_destroyed(t, "a memory object", callback))?;
    expect_destroyed(t, "the context", &destroyed)
}

/// A context is destroyed once it and its objects have been released, in any order.
///
/// Kernel: lifetime.cl stage sample
/// Kernel: threads/builds.cl mix_in_extra
/// Spec: OpenCL API, Contexts
/// Table: GROUPS
fn context_destroyed(t: &Test, Row(name, tables): Row<&[&[Use]]>) -> Outcome {
    expect_context_destroyed(t, |scene| {
        // Builds are slow, and have no events.
        let passes = if name.contains("builds") { &[true][..] } else { &[false, true] };
        let (mut lacking, mut has_run) = (Ok(()), false);
        for &has_events in passes {
            scene.has_events.set(has_events);
            for Row(_, run) in tables.concat() {
                match run(scene) {
                    skip @ Err(Stop::Skip(_)) => lacking = skip,
                    outcome => outcome.map(|()| has_run = true)?,
                }
                finish(&scene.queue)?;
            }
        }
        if has_run { Ok(()) } else { lacking }
    })
}
make_utest!(context_destroyed, requires = [Need::OpenCl(3, 0)], params = GROUPS);

/// Commands that a user event's error has terminated keep neither their memory objects nor their context. A driver
/// may give up on such a context, so this is asked only of one that takes every release.
///
/// Spec: OpenCL API, Event Objects
fn context_destroyed_after_failure(t: &Test) -> Outcome {
    let mut has_failed = false;
    let outcome = expect_context_destroyed(t, |scene| {
        let (kernel, source) = (stage(scene, &*scene.buffer(0)?)?, scene.source()?);
        let user_event = UserEvent::new(&scene.context)?;
        scene.has_events.set(true);
        scene.follow(user_event.event().retain()?);
        copy(scene, &source)?;
        scene.launch(&kernel)?;
        user_event.set_status(-77)?;
        has_failed = true;
        unless_refused(flush(&scene.queue))?;
        await_end(&scene.latest_event().expect("the launch has an event"))
    });
    match outcome {
        Err(Stop::Refused { .. }) if has_failed => Err(Stop::skip("needs a context that outlasts a failed command")),
        outcome => outcome,
    }
}
make_utest!(context_destroyed_after_failure, requires = [Need::OpenCl(3, 0)]);
