//! A sample with the memory that it works on.

use super::calls::{create, finalize, replay};
use super::device::queue;
use super::kernel;
use super::memory::{Memory, SIZE};
use super::recording::{Recording, record};
use super::samples::{Command, Sample};
use cl_utest::{Handle, Object, Outcome, Result, Test};

pub struct Scene<'t> {
    pub sample: Sample,
    pub kernel: Option<Handle>,
    pub from: Memory<'t>,
    pub to: Memory<'t>,
    pub queue: Handle,
    /// What the source and the target should hold.
    pub expected: [Vec<u8>; 2],
}

impl<'t> Scene<'t> {
    pub fn new(t: &Test<'t>, sample: Sample) -> Result<Self> {
        Self::with_properties(t, sample, 0)
    }

    pub fn with_properties(t: &Test<'t>, sample @ Sample(command, ..): Sample, properties: u64) -> Result<Self> {
        let kernel = matches!(command, Command::Launch).then(|| kernel(t, "mix_bytes")?.handle().retain());
        Ok(Self { kernel: kernel.transpose()?, ..Self::in_context(t, sample, t.context(), queue(t, properties)?)? })
    }

    /// It has no kernel.
    pub fn in_context(t: &Test<'t>, sample: Sample, context: &Handle, queue: Handle) -> Result<Self> {
        let Sample(_, from, to) = sample;
        let (from, to) = (Memory::new(t, context, from)?, Memory::new(t, context, to)?);
        let mut scene = Self { sample, kernel: None, from, to, queue, expected: Default::default() };
        scene.refill(t).map(|()| scene)
    }

    /// Gives the source and the target new random bytes.
    pub fn refill(&mut self, t: &Test) -> Outcome {
        self.expected = [t.random(SIZE), t.random(SIZE)];
        self.from.write(&self.queue, &self.expected[0])?;
        self.to.write(&self.queue, &self.expected[1])
    }

    pub fn record(&self, how: Recording) -> Outcome {
        let Sample(command, ..) = self.sample;
        command.record(how, &self.from, &self.to, self.kernel.as_ref())
    }

    /// A finalized command buffer that has only the sample.
    pub fn recorded(&self) -> Result<Handle> {
        let commands = create(&[&self.queue], &[])?;
        self.record(record(&commands))?;
        finalize(&commands).map(|()| commands)
    }

    pub fn expect_unchanged(&mut self, t: &Test, when: &str) -> Outcome {
        self.to.expect(t, &self.queue, &format!("the target {when}"), &self.expected[1])?;
        self.from.expect(t, &self.queue, &format!("the source {when}"), &self.expected[0])
    }

    /// Checks that the sample has run once more.
    pub fn expect_run(&mut self, t: &Test, when: &str) -> Outcome {
        let [from, to] = &mut self.expected;
        self.sample.apply(from, to);
        self.expect_unchanged(t, when)
    }

    /// Replays `commands`, which must run the sample once.
    pub fn expect_replay(&mut self, t: &Test, commands: &Handle, when: &str) -> Outcome {
        replay(commands, &self.queue)?;
        self.expect_run(t, when)
    }
}
