//! Writes recorded steps as C.

use super::{Subject, slice};
use crate::cl::trace::{Step, c_array, c_string};
use crate::model::Status;
use crate::model::variables::{self, CACHES_OFF, Role};
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

const FRAME: &str = include_str!("frame.c");
/// A launch that passed can leave state behind, in the driver or in a program's variables, so only
/// cases with more statements than this lose theirs.
const KEPT_WHOLE: usize = 60;

#[derive(Default)]
struct Body {
    declarations: Vec<(String, String)>,
    statements: Vec<String>,
    /// Where the statements that show the failure begin.
    verdict: usize,
    has_premise: bool,
}

struct Observation {
    name: String,
    bytes: Vec<u8>,
    /// How many statements came before it.
    position: usize,
}

impl Body {
    fn from_steps(steps: Vec<Step>, status: Status) -> Option<Self> {
        let mut body = Self::default();
        let mut observations: Vec<Observation> = Vec::new();
        // The latest call's position, and its text with the status left unchecked.
        let mut latest_call = (0, String::new());
        let mut ends_in_release = None;
        // A call whose status no passed check has accounted for. Clean-up calls may follow it.
        let mut suspect = None;
        for step in steps {
            let release = ends_in_release.take();
            let position = body.statements.len();
            match step {
                Step::Declare { name, code } => body.declarations.push((name, code)),
                Step::Call(call) => {
                    if call.starts_with("clEnqueueNDRangeKernel") {
                        observations.retain(|seen| seen.position > position);
                    }
                    body.statements.push(format!("CHECK({call});"));
                    latest_call = (position, format!("status = {call};"));
                }
                Step::Create(statement) => {
                    body.statements.push(format!("{statement};\n    CHECK(status);"));
                    latest_call = (position, format!("{statement};"));
                }
                Step::Release(call) => ends_in_release = Some(call),
                Step::Statement(statement) => body.statements.push(format!("{statement};")),
                Step::Refused => {
                    suspect = suspect.or(Some(if release.is_some() { position } else { latest_call.0 }));
                    body.statements.extend(release.map(|call| format!("CHECK({call});")));
                }
                Step::Given { name, bytes } => body.assume(&Observation { name, bytes, position }),
                Step::ExpectStatus(codes) => {
                    suspect = suspect.or(Some(latest_call.0));
                    if let Some(statement) = body.statements.get_mut(latest_call.0) {
                        let accepted: Vec<String> = codes.iter().map(|code| format!("status == {code}")).collect();
                        *statement = format!("{}\n    REQUIRE({});", latest_call.1, accepted.join(" || "));
                    }
                }
                Step::Observed { name, bytes } => observations.push(Observation { name, bytes, position }),
                Step::Passed(Some(name)) => observations.retain(|seen| seen.name != name),
                Step::Passed(None) => suspect = None,
                Step::Mismatch { name, statements } => {
                    observations.retain(|seen| seen.name != name);
                    body.conclude(observations, statements.iter().map(|statement| format!("{statement};")).collect());
                    return Some(body);
                }
                Step::RuleBroken => return body.same_values_fail(observations),
                Step::Failed(_) => {}
            }
        }
        if status == Status::Fail && suspect.is_none() {
            return body.same_values_fail(observations);
        }
        body.verdict = suspect.unwrap_or(latest_call.0);
        body.statements.extend(ends_in_release.map(|call| format!("CHECK({call});")));
        Some(body)
    }

    /// For a failure that the host worked out from what it observed; none if no observation is on record.
    fn same_values_fail(mut self, observations: Vec<Observation>) -> Option<Self> {
        let verdict = [r#"puts("the driver gave the very values that broke the rule");"#, "wrong = 1;"];
        (self.has_premise || !observations.is_empty()).then(|| {
            self.conclude(observations, verdict.map(Into::into).into());
            self
        })
    }

    /// Expected values can rest on what the device reported, such as its sub-group layout. On a
    /// device that reports something else they say nothing, so the program then passes.
    fn conclude(&mut self, premises: Vec<Observation>, verdict: Vec<String>) {
        premises.iter().rev().for_each(|premise| self.assume(premise));
        self.verdict = self.statements.len();
        self.statements.extend(verdict);
    }

    fn assume(&mut self, premise: &Observation) {
        let (name, length) = (format!("recorded{}", self.declarations.len()), premise.bytes.len());
        let word = if length % 4 == 0 { 4 } else { 1 };
        let (c_type, values) = c_array(&premise.bytes, word);
        let code = format!("static const {c_type} {name}[{}] = {values};", (length / word).max(1));
        self.statements.insert(premise.position, format!("GIVEN({}, {name}, {length});", premise.name));
        self.declarations.push((name, code));
        self.has_premise = true;
    }
}

pub fn program(steps: Vec<Step>, subject: &Subject) -> Option<String> {
    let Subject { record, device, variables, timeout, .. } = *subject;
    let body = Body::from_steps(steps, record.status)?;
    let statements: Vec<&str> = body.statements.iter().map(String::as_str).collect();
    // Anything enqueued may be what crashed or hung, and events tie commands that share no memory.
    let has_events = body.declarations.iter().any(|(name, _)| name.starts_with("event"));
    let may_cut = record.status == Status::Fail && !has_events && statements.len() > KEPT_WHOLE;
    let first_needed = if may_cut { body.verdict } else { 0 };
    let declared = body.declarations.iter().map(|(name, _)| name.as_str()).collect();
    let keep = slice::needed(&statements, first_needed, &declared);
    let kept: Vec<&str> = statements.into_iter().zip(keep).filter_map(|(code, keep)| keep.then_some(code)).collect();
    let used: HashSet<&str> = kept.iter().flat_map(|code| slice::variables(code, &declared)).collect();

    let mut text = String::new();
    for line in [record.name.as_str(), ""].into_iter().chain(record.message.lines().take(12)) {
        let _ = writeln!(text, "{}", format!("// {}", comment(line)).trim_end());
    }
    let (head, tail) = FRAME.split_once("DECLARATIONS\n").expect("the frame has a place for declarations");
    let mut calls: String = kept.iter().map(|code| format!("    {code}\n")).collect();
    calls.push_str("    CHECK(clFinish(queue));\n");
    if record.status == Status::Crash {
        calls = format!("    atexit(fail_unless_finished);\n{calls}    finished = 1;\n");
    }
    for paragraph in head.split_inclusive("\n\n") {
        // An optional paragraph is left out unless the calls use the name that it defines.
        match paragraph.strip_prefix("// if ").and_then(|rest| rest.split_once('\n')) {
            Some((name, definition)) if calls.contains(name) => text.push_str(definition),
            Some(_) => {}
            None => text.push_str(paragraph),
        }
    }
    for (_, code) in body.declarations.iter().filter(|(name, _)| used.contains(name.as_str())) {
        let _ = writeln!(text, "{code}");
    }
    let (set_up, end) = tail.split_once("CALLS\n").expect("the frame has a place for calls");
    let seconds = timeout.as_secs().max(1) + 5;
    let environment = set_variables(variables);
    let _ = write!(text, "{set_up}{environment}    alarm({seconds});\n    set_up({});\n{calls}{end}", c_string(device));
    Some(text)
}

/// Statements that switch the caches off and configure the driver as in the run, unless the user does otherwise.
fn set_variables(variables: &BTreeMap<String, String>) -> String {
    let caches: Vec<String> = CACHES_OFF.iter().map(|(name, value)| format!("putenv(\"{name}={value}\");")).collect();
    let mut lines: Vec<String> = caches.chunks(3).map(|statements| statements.join(" ")).collect();
    for (name, value) in variables {
        lines.push(match variables::role(name) {
            Some(Role::Configures) => format!("setenv({}, {}, 0);", c_string(name), c_string(value)),
            _ => format!("// The run had {}", comment(&format!("{name}={value}"))),
        });
    }
    lines.iter().map(|line| format!("    {line}\n")).collect()
}

/// Text that cannot end its `//` comment early or, by a backslash or its trigraph, late.
fn comment(line: &str) -> String {
    line.replace(|c: char| c.is_control() || c == '\\', " ").replace("??/", "?? /")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Record;

    fn render(steps: Vec<Step>, record: &Record, device: &str) -> Option<String> {
        let variables = [("POCL_A", "\"); b(\""), ("LD_PRELOAD", "c\nd();")].map(|(a, b)| (a.into(), b.into())).into();
        program(steps, &Subject { record, failure: 0, device, variables: &variables, timeout: Default::default() })
    }

    #[test]
    fn a_broken_rule_is_reproduced_only_from_recorded_values() {
        let render = |steps| render(steps, &Record::new("a", Status::Fail, ""), "");
        assert_eq!(render(vec![Step::RuleBroken]), None);
        let given = Step::Given { name: "data1".into(), bytes: vec![7] };
        let text = render(vec![given, Step::Passed(Some("data1".into())), Step::RuleBroken]).unwrap();
        assert!(text.contains("recorded0[1] = {7};") && text.contains("GIVEN(data1, recorded0, 1);"));
    }

    #[test]
    fn hostile_text_stays_in_its_comment_or_string() {
        let record = Record::new("a\nint x; \\", Status::Crash, "*/ b\rint y; ??/\n#error z");
        let text = render(Vec::new(), &record, "\"); evil(\"").unwrap();
        let header: Vec<&str> = text.split(['\n', '\r']).take(4).collect();
        assert_eq!(header, ["// a int x;", "//", "// */ b int y; ?? /", "// #error z"]);
        assert!(text.contains(r#"set_up("\"); evil(\"");"#));
        assert!(
            text.contains(r#"setenv("POCL_A", "\"); b(\"", 0);"#) && text.contains("// The run had LD_PRELOAD=c d();")
        );
    }
}
