//! Checks that a launch runs each work-item once, and in the right group.

use crate::support::groups::require_buffer;
use cl_utest::{Buffer, Kernel, NdRange, Outcome, Result, Source, Test};

const FIELDS: [&str; 8] = [
    "get_local_size(0)",
    "get_local_size(1)",
    "get_local_size(2)",
    "get_global_id(0)",
    "get_global_id(1)",
    "get_global_id(2)",
    "linear local id",
    "linear group id",
];

pub fn source() -> Source {
    Source::template("group_size/roll_call", "roll_call")
}

/// Launches a kernel from [`source`], and checks its answers.
pub fn take(t: &Test, kernel: &Kernel, range: NdRange) -> Outcome {
    RollCall::launch(t, kernel, range)?.check(t, range)
}

/// The answers of one launch.
pub struct RollCall<'t> {
    visits: Buffer<'t, u32>,
    answers: Buffer<'t, u32>,
}

impl<'t> RollCall<'t> {
    pub fn launch(t: &Test<'t>, kernel: &Kernel, range: NdRange) -> Result<Self> {
        require_buffer(t, range, FIELDS.len() * size_of::<u32>())?;
        let items = range.items();
        let (visits, answers) = (t.buffer(&vec![0; items])?, t.output(items * FIELDS.len())?);
        kernel.launch(range, (&visits, &answers, items as u32))?;
        Ok(Self { visits, answers })
    }

    /// The local size that the first work-item saw.
    pub fn local_size(&self, t: &Test) -> Result<[usize; 3]> {
        self.check_visits(t)?;
        let answers = self.answers.read()?;
        Ok(std::array::from_fn(|axis| answers[axis] as usize))
    }

    fn check_visits(&self, t: &Test) -> Outcome {
        t.check(&self.visits.read()?).title("times that each work-item ran").each(|_| 1)
    }

    /// Compares the answers with `range`, which must have a local size.
    pub fn check(&self, t: &Test, range: NdRange) -> Outcome {
        self.check_visits(t)?;
        let answers = self.answers.read()?;
        t.check(&answers).per_item(FIELDS.len()).note(|i| FIELDS[i % FIELDS.len()].into()).each(|i| {
            let (item, field) = (i / FIELDS.len(), i % FIELDS.len());
            let expected = match field {
                0..3 => range.local_size(item)[field],
                3..6 => range.global_id(item)[field - 3],
                6 => range.local_linear_id(item),
                _ => range.group_linear_id(item),
            };
            expected as u32
        })
    }
}
