//! Puts results into words.

use crate::NdRange;
use crate::model::{
    CaseResult, Cause, Death, Failure, Mismatch, Note, Replay, Skip, WrongElement, is_unwritten, status_name,
};
use std::fmt::Write;

/// Releases before 0.5.0 stored nothing but these words for such a skip.
pub const IN_SKIP_LIST: &str = "in the skip list";
const FURTHER_FAILURES_SHOWN: usize = 8;
const NEIGHBOURS_SHOWN: usize = 12;

/// The failure at `leading` in full, a line for each other, and what else is known.
pub fn message(result: &CaseResult, leading: usize) -> String {
    let Some(first) = result.failures.get(leading) else {
        return match &result.skip {
            Some(Skip::Capability(reason) | Skip::AfterBuild(reason) | Skip::Route(reason)) => reason.clone(),
            Some(Skip::Listed) => IN_SKIP_LIST.into(),
            None => String::new(),
        };
    };
    let mut text = failure(first);
    if let Some(summary) = super::driver_words::sanitizer_summary(&result.output) {
        text = format!("{summary}\n{text}");
    }
    let others = result.failures.iter().enumerate().filter(|&(position, _)| position != leading);
    for (_, other) in others.take(FURTHER_FAILURES_SHOWN) {
        let launch = if let Cause::Mismatch(mismatch) = &other.cause { mismatch.launch } else { None };
        let launch = launch.map_or(String::new(), |launch| format!(" ({launch})"));
        let _ = write!(text, "\nalso: {}{launch}", failure(other).lines().next().unwrap_or_default());
    }
    if let more @ 1.. = (result.failures.len() - 1).saturating_sub(FURTHER_FAILURES_SHOWN) {
        let _ = write!(text, "\nalso: {more} more");
    }
    result.notes.iter().fold(text, with_note)
}

fn with_note(text: String, note: &Note) -> String {
    match note {
        Note::WhileLoading => format!("while the driver was loading: {text}"),
        Note::WhileReleasing { last_case } => {
            let advice = |case| format!("\nthe worker's last case was {case}; --isolate process gives it no other");
            format!(
                "while the driver was releasing its objects: {text}{}",
                last_case.as_ref().map(advice).unwrap_or_default()
            )
        }
        Note::Throughout { first_case } => {
            format!("{text}\nthis kernel only stores a constant; it was run because {first_case} had failed")
        }
        Note::Neighbours { built_with, beside, replay } => {
            format!("{text}\n{}", neighbours(built_with, beside, *replay))
        }
        Note::NotRetried => format!("{text}\nthe driver no longer loaded after this, so the case was not tried alone"),
        Note::Repeats { failed, runs } => format!("its verdicts differ: {failed} of {runs} runs failed\n{text}"),
        Note::AmongRunning(count) => format!("{text}\n{count} cases were running; --rerun-failed tells them apart"),
    }
}

fn neighbours(built_with: &[String], beside: &[String], replay: Replay) -> String {
    let list = |names: &[String]| match names.split_at_checked(NEIGHBOURS_SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    };
    let beside = match (built_with, beside) {
        ([], []) => "in a new process".into(),
        ([], _) => format!("in one process with {}", list(beside)),
        (_, []) => format!("when built together with {}", list(built_with)),
        _ => format!("when built together with {}, in one process with {}", list(built_with), list(beside)),
    };
    match replay {
        Replay::FailedAgain => format!("it does not fail like this alone, but only {beside}"),
        Replay::Passed => format!("this did not happen again, neither alone nor {beside}"),
        Replay::Inconclusive => {
            format!("this did not happen alone; a replay {beside} was inconclusive, as it ended before this case")
        }
    }
}

fn failure(failure: &Failure) -> String {
    let place = failure.place.as_ref().map_or(String::new(), |place| format!("{place}: "));
    let text = match &failure.cause {
        Cause::Mismatch(mismatch) => wrong_values(mismatch),
        Cause::Rule(text) | Cause::Other(text) => text.clone(),
        Cause::OutOfBounds { index, len, launch } => {
            format!("element {index} of a buffer of {len} was written: out of bounds{}", launch_line(*launch))
        }
        Cause::ErrorCode { call, argument, code, expected } => {
            let argument = argument.map_or(String::new(), |index| format!(" for argument {index}"));
            let names: Vec<String> = expected.iter().map(|&code| status_name(code)).collect();
            let expected = if names.is_empty() { String::new() } else { format!(", expected {}", names.join(" or ")) };
            format!("{}{argument} returned {}{expected}", call.as_deref().unwrap_or("the call"), status_name(*code))
        }
        Cause::LaunchFailed { code, launch } => format!(
            "the kernel was enqueued but did not complete: clWaitForEvents returned {}{}",
            status_name(*code),
            launch_line(Some(*launch))
        ),
        Cause::Build { file, options, code, log } => {
            let error = failure.symptom().error.map_or(String::new(), |error| format!(": {error}"));
            format!("{file} did not build{error}\n{} (options: {options:?})\n{}", status_name(*code), log.trim())
        }
        Cause::Crash(Death::Signal(signal)) => format!("crashed with {} (signal {signal})", signal_name(*signal)),
        Cause::Crash(Death::Exit(status)) => format!("the process exited with status {status}"),
        Cause::Crash(Death::Silence) => "the process stopped answering".into(),
        Cause::Crash(Death::WholeRun) => "was running when the machine went down or the run was killed".into(),
        Cause::Hang(limit) => format!("timed out: no answer within {} s", limit.as_secs_f64()),
        Cause::Unchecked => "the case ended without checking anything".into(),
        Cause::Panic(text) => format!("the test panicked: {text}"),
    };
    place + &text
}

fn signal_name(signal: i32) -> &'static str {
    signal_hook::low_level::signal_name(signal).unwrap_or("a signal")
}

fn launch_line(launch: Option<NdRange>) -> String {
    launch.map_or(String::new(), |launch| format!("\nlaunch: {launch}"))
}

fn wrong_values(mismatch: &Mismatch) -> String {
    let Mismatch { title, element, differing, compared, examples, launch, .. } = mismatch;
    let title = title.as_ref().map_or(String::new(), |title| format!("{title}: "));
    let mut text = format!("{title}{differing} of {compared} {element} values differ");
    for WrongElement { index, item, lane, want, got, note } in examples {
        let _ = write!(text, "\n[{index}]");
        if let Some((launch, item)) = launch.zip(*item) {
            let _ = write!(text, " {}", launch.describe_item(item));
        }
        if let Some([sub_group, lane]) = lane {
            let _ = write!(text, " sub-group {sub_group} lane {lane}");
        }
        let got = if is_unwritten(*element, *got) { "nothing (never written)".into() } else { element.show(*got) };
        let _ = write!(text, ": expected {}, got {got}", want.show(*element));
        if let Some(note) = note {
            let _ = write!(text, "; {note}");
        }
    }
    if *differing > examples.len() {
        let _ = write!(text, "\n... and {} more", differing - examples.len());
    }
    text + &launch_line(*launch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inconclusive_replay_claims_nothing_about_the_neighbours() {
        let note = Note::Neighbours { built_with: Vec::new(), beside: vec!["a".into()], replay: Replay::Inconclusive };
        let text = message(&CaseResult::from(Cause::Unchecked).noting(note), 0);
        assert!(text.contains("was inconclusive") && !text.contains("only"), "{text}");
    }
}
