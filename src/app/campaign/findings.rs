//! Sorts failures into findings, and decides which failure is worth shrinking next.

use super::specimen::{Generator, Specimen};
use crate::generate::{KERNEL, LANES_CHECK};
use crate::model::{CaseResult, Kind, status_name};
use crate::report::driver_words;
use std::collections::{BTreeSet, VecDeque};
use std::fmt;

/// A failure that looks like a known one may still be another bug, so the 4th, 16th, 64th... are shrunk too.
const SAMPLING_BASE: usize = 4;

/// How a case fails, without the numbers that shrinking changes.
#[derive(Clone, PartialEq)]
pub struct Symptom {
    generator: Generator,
    pub kind: Kind,
    /// The kernel did not even record its sub-groups.
    lacks_lanes: bool,
    /// The title of a sequence's check. Those of a kernel name its buffers, which shrinking changes.
    check: Option<String>,
    call: Option<String>,
    code: Option<i32>,
    signal: Option<i32>,
    /// The driver's own words, which say more about the cause than the case's ingredients do.
    quote: Option<String>,
}

pub fn symptom(generator: Generator, result: &CaseResult) -> Option<Symptom> {
    let found = result.failures.get(generator.leading_failure(result))?.symptom();
    let last_words = driver_words::last_words(&result.output);
    // The kernel's name differs from one build to the next.
    let steady = |text: &str| {
        driver_words::steady(&Vec::from_iter(text.split(' ').filter(|word| !word.contains(KERNEL))).join(" "))
    };
    Some(Symptom {
        generator,
        // A store through a garbage index lands inside or outside its buffer by chance.
        kind: if found.kind == Kind::OutOfBounds { Kind::WrongValue } else { found.kind },
        lacks_lanes: found.check.as_ref().is_some_and(|check| check.label == LANES_CHECK),
        check: found.check.filter(|_| generator == Generator::Sequences).map(|check| check.label),
        call: found.call,
        code: found.code,
        signal: found.signal,
        quote: if found.kind == Kind::Crash { last_words } else { found.error.as_deref() }.map(steady),
    })
}

impl Symptom {
    pub fn shows_in(&self, result: &CaseResult) -> bool {
        symptom(self.generator, result).as_ref() == Some(self)
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, &self.quote, self.call.as_ref().zip(self.code)) {
            _ if self.lacks_lanes => f.write_str("no sub-group ids"),
            (Kind::Crash, Some(quote), _) => write!(f, "crash ({quote})"),
            (_, Some(quote), _) => f.write_str(quote),
            (Kind::Build, ..) => f.write_str("no build"),
            (_, _, Some((call, code))) => write!(f, "{call} returned {}", status_name(code)),
            (kind, ..) => f.write_str(&kind.name().replace('_', " ")),
        }?;
        self.check.iter().try_for_each(|check| write!(f, " ({check})"))
    }
}

/// A symptom, and what the case that shows it is made of.
#[derive(Clone, PartialEq)]
pub struct Signature {
    pub symptom: Symptom,
    ingredients: BTreeSet<String>,
}

impl Signature {
    pub fn of(symptom: Symptom, specimen: &Specimen) -> Self {
        Self { symptom, ingredients: specimen.ingredients() }
    }

    fn could_explain(&self, other: &Self) -> bool {
        self.symptom == other.symptom
            && (self.symptom.quote.is_some() || self.ingredients.is_subset(&other.ingredients))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ingredients = Vec::from_iter(self.ingredients.iter().cloned()).join(", ");
        write!(
            f,
            "{} with {}",
            self.symptom,
            if ingredients.is_empty() { self.symptom.generator.basis() } else { &ingredients }
        )
    }
}

pub struct FailedCase {
    pub name: String,
    pub result: CaseResult,
    pub specimen: Specimen,
    pub signature: Signature,
}

struct Finding {
    signature: Signature,
    /// A line for each failure that was shrunk to this signature.
    examples: Vec<String>,
    /// The failures that were not shrunk, as this could explain them.
    alike: usize,
}

#[derive(Default)]
pub struct Findings {
    found: Vec<Finding>,
    waiting: Vec<FailedCase>,
    /// Look-alikes that are shrunk when nothing new is waiting.
    samples: VecDeque<FailedCase>,
    /// Failures that do not show in a case on its own.
    unreproduced: Vec<String>,
}

impl Findings {
    pub fn add_failure(&mut self, failure: FailedCase) {
        let explaining = self.found.iter_mut().filter(|finding| finding.signature.could_explain(&failure.signature));
        let Some(finding) = explaining.max_by_key(|finding| finding.signature.ingredients.len()) else {
            return self.waiting.push(failure);
        };
        finding.alike += 1;
        if finding.alike > 1 && SAMPLING_BASE.pow(finding.alike.ilog(SAMPLING_BASE)) == finding.alike {
            self.samples.push_back(failure);
        }
    }

    /// Of the failures that nothing explains, the one with fewest ingredients, as it may explain most.
    pub fn next_new(&mut self) -> Option<FailedCase> {
        let cost = |&index: &usize| {
            let FailedCase { result, signature, .. } = &self.waiting[index];
            (result.has(Kind::Hang), signature.ingredients.len())
        };
        (0..self.waiting.len()).min_by_key(cost).map(|index| self.waiting.remove(index))
    }

    /// Whether a sequence has all the features of one that is known to hang.
    pub fn is_likely_to_hang(&self, specimen: impl FnOnce() -> Option<Specimen>) -> bool {
        let is_hang =
            |found: &&Signature| (found.symptom.generator, found.symptom.kind) == (Generator::Sequences, Kind::Hang);
        let hangs = Vec::from_iter(self.found.iter().map(|finding| &finding.signature).filter(is_hang));
        let ingredients = (!hangs.is_empty()).then(specimen).flatten().map(|specimen| specimen.ingredients());
        ingredients.is_some_and(|ingredients| hangs.iter().any(|hang| hang.ingredients.is_subset(&ingredients)))
    }

    pub fn next_sample(&mut self) -> Option<FailedCase> {
        self.samples.pop_front()
    }

    pub fn add_shrunk(&mut self, signature: Signature, example: String) {
        match self
            .found
            .iter_mut()
            .find(|finding| finding.signature.could_explain(&signature) && signature.could_explain(&finding.signature))
        {
            Some(finding) => finding.examples.push(example),
            None => self.found.push(Finding { signature, examples: vec![example], alike: 0 }),
        }
        std::mem::take(&mut self.waiting).into_iter().for_each(|failure| self.add_failure(failure));
    }

    pub fn add_unreproduced(&mut self, name: String) {
        self.unreproduced.push(name);
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, Finding { signature, examples, alike }) in (1..).zip(&self.found) {
            writeln!(f, "Finding {number}: {signature}")?;
            examples.iter().try_for_each(|example| writeln!(f, "    {example}"))?;
            if *alike > 0 {
                writeln!(f, "    {alike} more failed the same way")?;
            }
        }
        if !self.unreproduced.is_empty() {
            writeln!(f, "Not seen to fail again in the same way: {}", self.unreproduced.join(" "))?;
        }
        if !self.waiting.is_empty() {
            let names: Vec<&str> = self.waiting.iter().map(|failure| failure.name.as_str()).collect();
            writeln!(f, "Not shrunk; name them with --findings DIR to do so: {}", names.join(" "))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::model::{Cause, Death};

    fn signature(cause: Cause, output: &str, ingredient: &str) -> Signature {
        let symptom = symptom(Generator::Kernels, &CaseResult { output: output.into(), ..cause.into() }).unwrap();
        Signature { symptom, ingredients: [ingredient.to_owned()].into() }
    }

    #[test]
    fn the_same_last_words_are_one_finding_whatever_the_kernels_hold() {
        let crash = |output, ingredient| signature(Cause::Crash(Death::Signal(6)), output, ingredient);
        assert!(crash("no symbol in /tmp/1", "loops").could_explain(&crash("no symbol in /tmp/2", "calls")));
        assert!(crash("bad generated", "loops").could_explain(&crash("bad generated_utest2", "calls")));
        assert!(!crash("no symbol", "loops").could_explain(&crash("bad phi", "loops")));
        assert!(!crash("", "loops").could_explain(&crash("", "calls")));
    }

    #[test]
    fn a_stray_store_is_a_wrong_value() {
        let stray = signature(Cause::OutOfBounds { index: 4, len: 4, launch: None }, "", "loops");
        assert!(stray == signature(Cause::Rule("one value is wrong".into()), "", "loops"));
    }
}
