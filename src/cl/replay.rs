//! Does in a worker what the C program of a reproducer would do, so that no C compiler is needed to try it.
//!
//! Like that program, it has a context of its own and frees nothing. The process is to end afterwards.

use super::call::address_of;
use super::functions::{Address, table};
use super::{Data, Device, Handle, NULL, Object, create, query, trace};
use crate::model::trace::{Argument, Call, Expectation, HostAction, HostFunction, Script, Statement};
use crate::model::{Id, ObjectKind, Outcome, Result, Returns, Role, Stop, is_unwritten};
use opencl_sys::*;
use std::collections::HashMap;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

/// No function has more parameters.
const WORDS: usize = 18;

/// Each object's handle and each array's address, in a place that does not move.
struct Replay<'a> {
    script: &'a Script,
    device: &'a Device,
    values: HashMap<Id, *mut usize>,
}

/// Fails as the script's verdict does. Skips if that holds, if the script ends before it, or if only C can run it.
pub fn run(device: &Device, script: &Script) -> Outcome {
    if !cfg!(all(target_os = "linux", target_pointer_width = "64", target_endian = "little")) {
        return Err(unsupported());
    }
    trace::paused(|| {
        let mut replay = Replay::set_up(device, script)?;
        for (position, statement) in script.statements.iter().enumerate() {
            // SAFETY: the statements were recorded from a case, which has vouched for its calls and its memory.
            match unsafe { replay.statement(statement) } {
                Err(_) if position < script.verdict => return Err(Stop::skip("it ends before the verdict")),
                outcome => outcome?,
            }
        }
        let queue = replay.value(Id::of_session(ObjectKind::Queue));
        if queue != 0 {
            // SAFETY: the one argument is a queue.
            unsafe { invoke("clFinish", vec![queue]) }?;
        }
        Err(Stop::skip("the verdict holds"))
    })
}

fn unsupported() -> Stop {
    Stop::skip("only the C program can do this")
}

fn leak<T>(items: Vec<T>) -> usize {
    items.leak().as_mut_ptr().expose_provenance()
}

fn pointer<T>(address: usize) -> *mut T {
    std::ptr::with_exposed_provenance_mut(address)
}

/// # Safety
/// The arguments must suit the function.
unsafe fn invoke(name: &str, mut arguments: Vec<usize>) -> Result<usize> {
    type W = usize;
    type ByWords = unsafe extern "system" fn(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W) -> W;
    let address = address_of(table::ALL.iter().position(|function| function.name == name).ok_or_else(unsupported)?)?;
    arguments.resize(WORDS, 0);
    let w = arguments;
    // SAFETY: on 64-bit Linux every integer or pointer takes one word, and the caller removes any that are left over.
    Ok(unsafe {
        std::mem::transmute::<Address, ByWords>(address)(
            w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15],
            w[16], w[17],
        )
    })
}

/// As `note_event` in the C program.
unsafe extern "system" fn note_event(_event: usize, reached: i32, record: *const [AtomicI32; 3]) {
    static TURNS: AtomicI32 = AtomicI32::new(0);
    // SAFETY: the record is host data of the script, which is never freed.
    let [calls, status, turn] = unsafe { &*record };
    status.store(reached, SeqCst);
    turn.store(TURNS.fetch_add(1, SeqCst) + 1, SeqCst);
    calls.fetch_add(1, SeqCst);
}

unsafe extern "system" fn note_object(object: usize, record: *const [AtomicI32; 3]) {
    // SAFETY: the record is of the same kind.
    unsafe { note_event(object, 0, record) }
}

impl<'a> Replay<'a> {
    fn set_up(device: &'a Device, script: &'a Script) -> Result<Self> {
        let mut replay = Self { script, device, values: HashMap::new() };
        // SAFETY: one device is passed, as the count says.
        let context = unsafe { create!(clCreateContext(NULL, 1, &[device], NULL, NULL)) }?.into_session();
        // SAFETY: no host memory is passed.
        let new_queue = || unsafe { create!(clCreateCommandQueue(&context, device, 0)) }.map(Handle::into_session);
        let queue = script.mentions(Id::of_session(ObjectKind::Queue)).then(new_queue).transpose()?;
        for object in [&device.platform, device.handle(), &context].into_iter().chain(&queue) {
            replay.set(object.id, object.raw().expose_provenance());
        }
        std::mem::forget((context, queue));
        for data in &script.host_data {
            let copy = if data.at_page_end { Data::at_page_end } else { Data::new }(&data.all_bytes());
            replay.set(data.id, copy.lend().expose_provenance());
            std::mem::forget(copy);
        }
        Ok(replay)
    }

    fn place(&mut self, id: Id) -> *mut usize {
        *self.values.entry(id).or_insert_with(|| Box::into_raw(Box::new(0)))
    }

    fn value(&mut self, id: Id) -> usize {
        // SAFETY: places are never freed.
        unsafe { self.place(id).read() }
    }

    fn set(&mut self, id: Id, value: usize) {
        // SAFETY: places are never freed.
        unsafe { self.place(id).write(value) }
    }

    fn word(&mut self, argument: &Argument) -> Result<usize> {
        Ok(match argument {
            Argument::Null => 0,
            Argument::Signed(value) => *value as usize,
            Argument::Unsigned(value) | Argument::Constants { value, .. } | Argument::Flags { value, .. } => {
                *value as usize
            }
            Argument::Text(text) => leak(text.bytes().chain([0]).collect()),
            Argument::Object(id) | Argument::Data { id, .. } => self.value(*id),
            Argument::AddressOf(id) => self.place(*id).expose_provenance(),
            Argument::Offset { base, bytes } => self.value(*base).wrapping_add(*bytes),
            Argument::List(_, items) if items.is_empty() => 0,
            Argument::List(_, items) => leak(items.iter().map(|item| self.word(item)).collect::<Result<_>>()?),
            Argument::Image { code, extent, pitches, buffer, .. } => {
                let buffer = buffer.map_or(0, |buffer| self.value(buffer));
                leak([&[*code as usize][..], extent, pitches, &[0, buffer]].concat())
            }
            Argument::HostFunction(HostFunction::EventCallback) => (note_event as *const ()).expose_provenance(),
            Argument::HostFunction(HostFunction::ObjectCallback) => (note_object as *const ()).expose_provenance(),
            Argument::HostFunction(_) | Argument::Verbatim { .. } => return Err(unsupported()),
        })
    }

    /// # Safety
    /// The statement's calls and accesses must be sound.
    unsafe fn statement(&mut self, statement: &Statement) -> Outcome {
        // SAFETY: the caller vouches for the statement.
        let holds = unsafe {
            match statement {
                Statement::Call { call, accepted, .. } => return self.call(call, accepted.as_deref()),
                Statement::Host(action) => return self.host_action(action),
                Statement::Given(given) if self.bytes(given.memory, 0, given.bytes.len()) == given.bytes => true,
                Statement::Given(_) => return Err(Stop::skip("other values than in the failing run")),
                Statement::Expect(expectation) => self.holds(expectation)?,
                Statement::SameValues => false,
            }
        };
        if holds { Ok(()) } else { Err(Stop::fail("an expectation does not hold")) }
    }

    unsafe fn bytes(&mut self, memory: Id, offset: usize, size: usize) -> &mut [u8] {
        // SAFETY: the caller of `statement` vouches for the range.
        unsafe { std::slice::from_raw_parts_mut(pointer(self.value(memory) + offset), size) }
    }

    unsafe fn call(&mut self, call: &Call, accepted: Option<&[i32]>) -> Outcome {
        let mut words: Vec<usize> = call.arguments.iter().map(|(_, it)| self.word(it)).collect::<Result<_>>()?;
        let (first, mut status) = (words.first().copied().unwrap_or(0), CL_SUCCESS);
        if matches!(call.function.returns, Returns::Object(_)) {
            words.push((&raw mut status).expose_provenance());
        }
        // SAFETY: the caller of `statement` vouches for the arguments.
        let returned = unsafe { invoke(&call.function.name, words) }?;
        call.result.into_iter().for_each(|result| self.set(result, returned));
        let code = if call.function.returns == Returns::Status { returned as i32 } else { status };
        if accepted.map_or(code == CL_SUCCESS, |codes| codes.is_empty() || codes.contains(&code)) {
            return Ok(());
        }
        if call.function.role != Some(Role::Build) || code != CL_BUILD_PROGRAM_FAILURE {
            return Err(Stop::Refused { call: call.function.name.to_string(), code });
        }
        let program = std::mem::ManuallyDrop::new(Handle::of_session(ObjectKind::Program, pointer(first)));
        // SAFETY: `query!` sizes the answer.
        let log: Data<u8> = unsafe { query!(clGetProgramBuildInfo(&*program, self.device, CL_PROGRAM_BUILD_LOG)) }?;
        Err(Stop::Build { label: String::new(), options: String::new(), code, log: log.text() })
    }

    unsafe fn host_action(&mut self, action: &HostAction) -> Outcome {
        const WORD: usize = size_of::<usize>();
        // SAFETY: the caller of `statement` vouches for each range.
        unsafe {
            match *action {
                HostAction::Copy { to, offset, from } => {
                    let bytes = self.script.data(from).ok_or_else(unsupported)?.all_bytes();
                    self.bytes(to, offset, bytes.len()).copy_from_slice(&bytes);
                }
                HostAction::Fill { memory, offset, size, byte } => self.bytes(memory, offset, size).fill(byte),
                HostAction::Store { memory, offset, ref address } => {
                    let address = self.word(address)?;
                    self.bytes(memory, offset, WORD).copy_from_slice(&address.to_ne_bytes());
                }
                HostAction::Take { object, list, index } => {
                    let taken = bytemuck::pod_read_unaligned(self.bytes(list, index * WORD, WORD));
                    self.set(object, taken);
                }
                HostAction::AwaitCallback(record) => {
                    let calls: &AtomicI32 = &*pointer(self.value(record));
                    let waits = (0..10_000).take_while(|_| calls.load(SeqCst) == 0);
                    waits.for_each(|_| std::thread::sleep(Duration::from_millis(1)));
                }
                HostAction::Sleep(time) => std::thread::sleep(time),
                HostAction::StartCapture | HostAction::EndCapture | HostAction::UseSubDevice => {
                    return Err(unsupported());
                }
            }
        }
        Ok(())
    }

    unsafe fn holds(&mut self, expectation: &Expectation) -> Result<bool> {
        let mut read = |memory, element: crate::Type, index: usize| {
            // SAFETY: the caller of `statement` vouches for the element.
            let bytes = unsafe { self.bytes(memory, index * element.size(), element.size()) };
            element.decode(bytes).next().unwrap_or(0)
        };
        Ok(match *expectation {
            Expectation::Element { memory, element, index, ref want, was_unwritten } => {
                let got = read(memory, element, index);
                // The C program looks for the poison only where the case has found it.
                want.allows(element, got) || is_unwritten(element, got) && !was_unwritten
            }
            Expectation::Answer { answer, ref expected } => {
                read(answer, crate::Type::Ulong, 0) as usize == self.word(expected)?
            }
            Expectation::Null(pointer) => self.value(pointer) == 0,
            Expectation::NotNull(pointer) => self.value(pointer) != 0,
            Expectation::PointsAt { pointer, ref expected } => self.value(pointer) == self.word(expected)?,
            Expectation::Aligned { pointer, alignment } => self.value(pointer).is_multiple_of(alignment),
            Expectation::AtMost { .. } | Expectation::Printed { .. } => return Err(unsupported()),
        })
    }
}
