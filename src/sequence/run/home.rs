//! What the threads of a sequence share: the context, its devices, the first queue and the built programs.

use super::checks::expect_called;
use crate::api::{self, build_program, program_with_source};
use crate::sequence::kernels::{BUFFER_SOURCE, IMAGE_SOURCE};
use crate::sequence::step::{BUFFER_PROGRAM, Creation, Home, IMAGE_PROGRAM, Name, Sequence, Step};
use crate::{Device, Handle, NULL, Need, Object, Outcome, Program, Result, Source, Stop, Test, create};
use opencl_sys::*;
use std::collections::BTreeMap;

/// Each program's name, file, text and options.
const PROGRAMS: [(Name, &str, &str, &str); 2] = [
    (BUFFER_PROGRAM, "buffers.cl", BUFFER_SOURCE, "-DSALT=0 -cl-kernel-arg-info"),
    (IMAGE_PROGRAM, "image.cl", IMAGE_SOURCE, ""),
];

pub struct Surroundings<'t> {
    // Fields drop in order, and objects should go before their context.
    programs: BTreeMap<Name, Program>,
    /// The queue and the context, unless they are the worker's.
    own: Option<[Handle; 2]>,
    sub_devices: Vec<Device>,
    workers: [&'t Handle; 2],
    device: &'t Device,
}

fn uses(sequence: &Sequence, name: Name) -> bool {
    sequence.threads.iter().flatten().any(|step| {
        matches!(*step, Step::Create(_, Creation::Kernel { program: it, .. }) | Step::Misuse { object: it, .. } if it == name)
    })
}

fn two_halves(device: &Device) -> Result<Vec<Device>> {
    let half = device.info::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? / 2;
    let mut halves = device.sub_devices(&[CL_DEVICE_PARTITION_EQUALLY, half as isize])?;
    halves.truncate(2);
    if halves.len() == 2 {
        Ok(halves)
    } else {
        Err(Stop::fail("a partition in halves gave fewer than two sub-devices"))
    }
}

impl<'t> Surroundings<'t> {
    pub fn new(t: &Test<'t>, sequence: &Sequence) -> Result<Self> {
        let sub_devices = if sequence.home == Home::SubDevices { two_halves(t.device())? } else { Vec::new() };
        let workers = [t.queue(), t.context()];
        let mut this = Self { programs: BTreeMap::new(), own: None, sub_devices, workers, device: t.device() };
        if sequence.home != Home::WorkersContext {
            let devices = this.devices();
            // SAFETY: the count is that of the list.
            let context = unsafe { create!(clCreateContext(NULL, devices.len() as u32, &devices[..], NULL, NULL)) }?;
            this.own = Some([api::create_queue(&context, devices[0], 0)?, context]);
        }
        for (name, file, text, options) in PROGRAMS.into_iter().filter(|&(name, ..)| uses(sequence, name)) {
            let program = if this.own.is_some() {
                let program = program_with_source(this.context(), &[text], &[])?;
                build_program(&program, &[], Some(options), None)?;
                program.into()
            } else {
                t.lasting_program(Source::text(file, text, "").option(options))?
            };
            this.programs.insert(name, program);
        }
        Ok(this)
    }

    pub fn queue(&self) -> &Handle {
        self.own.as_ref().map_or(self.workers[0], |[queue, _]| queue)
    }

    pub fn context(&self) -> &Handle {
        self.own.as_ref().map_or(self.workers[1], |[_, context]| context)
    }

    pub fn program(&self, name: Name) -> &Handle {
        self.programs[&name].handle()
    }

    pub fn devices(&self) -> Vec<&Device> {
        if self.sub_devices.is_empty() { vec![self.device] } else { self.sub_devices.iter().collect() }
    }

    pub fn device(&self, is_last: bool) -> &Device {
        (if is_last { self.sub_devices.last() } else { self.sub_devices.first() }).unwrap_or(self.device)
    }

    /// Releases a context of the sequence's own, which then has to be deleted. `is_spoilt` is what the threads gave.
    pub fn close(mut self, t: &Test, is_spoilt: Result<bool>) -> Outcome {
        self.programs.clear();
        let Some([queue, context]) = self.own.take() else { return is_spoilt.map(drop) };
        if is_spoilt.is_err() {
            // As the threads do with their objects.
            std::mem::forget((queue, context, self.sub_devices));
            return is_spoilt.map(drop);
        }
        if is_spoilt? {
            let _ = (queue.release(), context.release());
            return Ok(());
        }
        let can_tell = self.device.supports(Need::OpenCl(3, 0));
        let callback = can_tell.then(|| api::set_context_destructor_callback(&context)).transpose()?;
        // The queue keeps its context alive.
        context.release()?;
        queue.release()?;
        callback.map_or(Ok(()), |callback| expect_called(t, "the context's destructor callback", &callback, 0))
    }
}
