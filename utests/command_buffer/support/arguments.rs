//! A kernel with an argument of each kind, and two values for each.

use super::device::{queue, skip_unless};
use super::kernel;
use super::recording::Recording;
use crate::support::tables::Row;
use cl_utest::api::{finish, on};
use cl_utest::bytemuck::cast_slice;
use cl_utest::{Arg, Buffer, Handle, Kernel, Local, NULL, NdRange, Object, Outcome, POISON, Result, Test, poison};

const ITEMS: usize = 16;
const GROUP: usize = 4;

/// Which of the two values each argument has.
pub type Choice = [usize; 7];

pub const FIRST: Choice = [0; 7];
pub const SECOND: Choice = [1; 7];
/// The input is NULL.
pub const NO_INPUT: Choice = [0, 2, 0, 0, 0, 0, 0];

/// Each differs from [`FIRST`] in the arguments that it names.
pub const CHANGES: [Row<Choice>; 9] = [
    Row("output", [1, 0, 0, 0, 0, 0, 0]),
    Row("input", [0, 1, 0, 0, 0, 0, 0]),
    Row("null_input", NO_INPUT),
    Row("constant", [0, 0, 1, 0, 0, 0, 0]),
    Row("local", [0, 0, 0, 1, 0, 0, 0]),
    Row("scalar", [0, 0, 0, 0, 1, 0, 0]),
    Row("vector", [0, 0, 0, 0, 0, 1, 0]),
    Row("struct", [0, 0, 0, 0, 0, 0, 1]),
    Row("all", SECOND),
];

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Memory(Option<&'a Handle>),
    Local(usize),
    Bytes(&'a [u8]),
}

struct Values<'t> {
    out: Buffer<'t, u32>,
    input: Buffer<'t, u32>,
    table: Buffer<'t, u32>,
    /// What the input, the table and the arguments by value are made of.
    words: [Vec<u32>; 3],
    small: [u8; 1],
}

pub struct Arguments<'t> {
    pub kernel: Kernel<'t>,
    pub queue: Handle,
    sets: [Values<'t>; 2],
}

impl<'t> Arguments<'t> {
    pub fn new(t: &Test<'t>) -> Result<Self> {
        let kernel = kernel(t, "combine")?;
        skip_unless(kernel.allows([GROUP])?, "larger work-groups")?;
        let values = |small| -> Result<Values> {
            let words = [(); 3].map(|()| t.random(ITEMS));
            Ok(Values { out: t.output(ITEMS)?, input: t.input(&words[0])?, table: t.input(&words[1])?, words, small })
        };
        Ok(Self { kernel, queue: queue(t, 0)?, sets: [values([201])?, values([58])?] })
    }

    fn value(&self, index: usize, which: usize) -> Value<'_> {
        let Some(set) = self.sets.get(which) else { return Value::Memory(None) };
        match index {
            0 => Value::Memory(Some(set.out.handle())),
            1 => Value::Memory(Some(set.input.handle())),
            2 => Value::Memory(Some(set.table.handle())),
            3 => Value::Local((1 + 8 * which) * GROUP * size_of::<u32>()),
            4 => Value::Bytes(&set.small),
            5 => Value::Bytes(cast_slice(&set.words[2][..4])),
            _ => Value::Bytes(cast_slice(&set.words[2][4..7])),
        }
    }

    /// The arguments in which `new` differs from `old`, the last first.
    pub fn changes(&self, old: Choice, new: Choice) -> Vec<(u32, Value<'_>)> {
        (0..new.len()).rev().filter(|&i| old[i] != new[i]).map(|i| (i as u32, self.value(i, new[i]))).collect()
    }

    /// Sets the arguments in which `new` differs from `old`.
    pub fn change(&self, old: Choice, new: Choice) -> Outcome {
        let kernel = self.kernel.handle();
        self.changes(old, new).into_iter().try_for_each(|(index, value)| match value {
            Value::Memory(Some(buffer)) => buffer.set(kernel, index),
            Value::Memory(None) => NULL.set(kernel, index),
            Value::Local(size) => Local(size).set(kernel, index),
            Value::Bytes(bytes) => bytes.set(kernel, index),
        })
    }

    pub fn set(&self, choice: Choice) -> Outcome {
        self.change(choice.map(|which| which + 1), choice)
    }

    pub fn record(&self, how: Recording) -> Outcome {
        how.launch(&self.kernel, NdRange::new([ITEMS], [GROUP]))
    }

    /// Launches the kernel as an ordinary command, and waits for it.
    pub fn launch(&self) -> Outcome {
        on(&self.queue).launch_range(&self.kernel, NdRange::new([ITEMS], [GROUP]))?;
        finish(&self.queue)
    }

    fn result(&self, [_, input, table, _, small, vector, triple]: Choice, i: usize) -> u32 {
        let by_value = |which: usize, word: usize| self.sets[which].words[2][word];
        let terms = [
            (1, self.sets.get(input).map_or(0, |set| set.words[0][i ^ 1])),
            (3, self.sets[table].words[1][i]),
            (5, self.sets[small].small[0].into()),
            (7, by_value(vector, 0)),
            (11, by_value(vector, 3)),
            (13, by_value(triple, 4)),
            (17, by_value(triple, 6)),
        ];
        terms.into_iter().fold(0, |sum, (factor, term)| sum.wrapping_add(term.wrapping_mul(factor)))
    }

    /// Checks that just these launches have run, in this order, and erases what they wrote.
    pub fn expect(&self, t: &Test, when: &str, launches: &[Choice]) -> Outcome {
        for (which, Values { out, .. }) in self.sets.iter().enumerate() {
            let last = launches.iter().rfind(|choice| choice[0] == which);
            let expected = |i| last.map_or(poison::<u32>(), |&choice| self.result(choice, i));
            t.check(&out.read()?).title(format!("output {which} {when}")).each(expected)?;
            on(t.queue()).write(out.handle(), 0, &[POISON; ITEMS * size_of::<u32>()])?;
        }
        finish(t.queue())
    }
}
