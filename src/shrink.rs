//! Makes something that fails smaller, one edit at a time, while it stays valid and keeps failing.

use std::collections::HashSet;

/// What came of running some candidates.
pub enum Tried {
    /// This one is the first that fails as the original did.
    Fails(usize),
    NoneFails,
    OutOfTime,
}

/// The ways in which a kernel or a sequence of calls can be made smaller.
pub trait Edits {
    type Subject: Clone + PartialEq;

    /// How many kinds of edit there are. They are tried in turn, until none helps.
    fn passes(&self) -> usize;

    fn candidates(&self, pass: usize, subject: &Self::Subject) -> Vec<Self::Subject>;

    /// The candidate as it may be run, if it is valid or can be made so.
    fn admit(&self, candidate: &Self::Subject) -> Option<Self::Subject>;

    /// The same for subjects that need not both be tried.
    fn fingerprint(&self, subject: &Self::Subject) -> u64;
}

/// `try_all` gets up to `widest` candidates at once: more while few edits succeed, as they can share a batch.
pub fn shrink<S: Clone + PartialEq, E>(
    mut subject: S,
    edits: &impl Edits<Subject = S>,
    widest: usize,
    mut try_all: impl FnMut(&[S]) -> Result<Tried, E>,
) -> Result<S, E> {
    let mut seen = HashSet::from([edits.fingerprint(&subject)]);
    loop {
        let before = subject.clone();
        for pass in 0..edits.passes() {
            let (mut candidates, mut next, mut width) = (edits.candidates(pass, &subject), 0, 1);
            while next < candidates.len() {
                let is_new = |candidate: &S| !seen.contains(&edits.fingerprint(candidate));
                let unseen = (next..candidates.len()).filter(|&index| is_new(&candidates[index]));
                let admitted =
                    unseen.filter_map(|index| Some((index, edits.admit(&candidates[index]).filter(is_new)?)));
                let (chosen, mut batch): (Vec<usize>, Vec<S>) = admitted.take(width).unzip();
                let Some(&last) = chosen.last() else { break };
                match try_all(&batch)? {
                    Tried::OutOfTime => return Ok(subject),
                    Tried::NoneFails => {
                        seen.extend(batch.iter().map(|tried| edits.fingerprint(tried)));
                        (next, width) = (last + 1, widest.min(2 * width));
                    }
                    Tried::Fails(position) => {
                        seen.extend(batch[..=position].iter().map(|tried| edits.fingerprint(tried)));
                        subject = batch.swap_remove(position);
                        candidates = edits.candidates(pass, &subject);
                        (next, width) = (chosen[position], width.div_ceil(4));
                    }
                }
            }
        }
        if subject == before {
            return Ok(subject);
        }
    }
}
