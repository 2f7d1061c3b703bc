//! Puts a reproducer's C file together.

use super::body::{Body, Statement};
use super::helpers::Helper;
use super::spelling::{self, comment};
use super::writer::Writer;
use super::{Subject, slice};
use crate::model::trace::{HostData, Step};
use crate::model::variables::{self, CACHES_OFF, Role};
use crate::model::{FREED_BYTE, Id, Status, Version};
use crate::text::c_string;
use std::collections::{BTreeMap, BTreeSet};

const USAGE: &str = "//
// Build with `cc FILE -lOpenCL`, and choose the driver with OCL_ICD_VENDORS.
// Exits 0 if the driver is right; a hang ends by SIGALRM.
";
const ON_THREADS: &str =
    "// The case had several threads. Their calls are made here from one, in the order in which they began.\n";
/// The headers of older systems know no later version.
const USUAL_TARGET: Version = Version(3, 0);

/// None if the steps do not show the failure.
pub fn program(steps: Vec<Step>, subject: &Subject) -> Option<String> {
    let body = Body::from_steps(steps, subject.record.status)?;
    let statements = slice::of(&body, subject.record.status);
    let mut writer = Writer::default();
    let used: BTreeSet<Id> = statements.iter().flat_map(|statement| statement.ids()).collect();
    let ids: Vec<Id> = used.union(&body.spelled).copied().collect();
    let placed: Vec<&HostData> =
        ids.iter().filter_map(|id| body.host_data.get(id)).filter(|data| data.at_page_end).collect();
    let main = main_function(&statements, &placed, subject, &mut writer);

    let Version(major, minor) = writer.version.unwrap_or(USUAL_TARGET).max(USUAL_TARGET);
    let target = format!("#define CL_TARGET_OPENCL_VERSION {major}{minor}0\n");
    let mut paragraphs = vec![heading(subject, body.has_threads) + &target + include_str!("c/head.c")];
    paragraphs.extend(writer.helpers.iter().map(|helper| helper.definition().to_owned()));
    paragraphs.push(include_str!("c/set_up.c").to_owned());
    let variables = ids.iter().map(|&id| variable(id, body.host_data.get(&id), used.contains(&id)));
    let definitions = writer.extension_functions.into_values().chain(writer.constants).chain(variables);
    paragraphs.push(definitions.map(|definition| definition + "\n").collect());
    paragraphs.push(main);
    Some(paragraphs.join("\n"))
}

fn heading(subject: &Subject, has_threads: bool) -> String {
    let lines = [subject.record.name.as_str(), ""].into_iter().chain(subject.record.message.lines().take(12));
    let failure: String = lines.map(|line| format!("// {}", comment(line)).trim_end().to_owned() + "\n").collect();
    failure + USAGE + if has_threads { ON_THREADS } else { "" }
}

/// An object that is not surely used is one that only a verbatim argument may name.
fn variable(id: Id, host_data: Option<&HostData>, is_surely_used: bool) -> String {
    let Some(HostData { element_size, len, bytes, at_page_end, .. }) = host_data else {
        let attribute = if is_surely_used { "" } else { "__attribute__((unused)) " };
        return format!("{attribute}static {} {id};", spelling::object_type(id.kind));
    };
    let array = |name: &str| spelling::array(name, bytes, len * element_size, *element_size);
    if *at_page_end {
        return format!("static const {}\nstatic void *{id};", array(&format!("{id}_contents")));
    }
    format!("static ALIGNED {}", array(&id.to_string()))
}

fn main_function(
    statements: &[&Statement],
    at_page_end: &[&HostData],
    subject: &Subject,
    writer: &mut Writer,
) -> String {
    let mut calls = Vec::new();
    let mut latest_thread = 0;
    for statement in statements {
        if let Statement::Call { thread, .. } = **statement
            && thread != latest_thread
        {
            calls.push(format!("// Thread {thread}"));
            latest_thread = thread;
        }
        calls.extend(writer.statement(statement));
    }
    calls.push("CHECK(clFinish(queue));".into());
    if subject.record.status == Status::Crash {
        writer.helpers.insert(Helper::FailUnlessFinished);
        calls.insert(0, "atexit(fail_unless_finished);".into());
        calls.push("finished = 1;".into());
    }

    let mut lines = set_variables(subject.variables);
    lines.push(format!(
        "mallopt(M_PERTURB, {FREED_BYTE:#x}); // As in the run, freed and fresh memory holds a pattern."
    ));
    lines.push(format!("alarm({});", subject.timeout.as_secs().max(1) + 5));
    lines.push(format!("set_up({});", c_string(subject.device)));
    lines.extend(writer.extension_functions.keys().map(|name| format!("LOOK_UP({name});")));
    for HostData { id, element_size, len, .. } in at_page_end {
        writer.helpers.insert(Helper::AtPageEnd);
        lines.push(format!("{id} = at_page_end({id}_contents, {});", len * element_size));
    }
    lines.extend(calls);
    let lines: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    format!("int main(void) {{\n{lines}    return wrong;\n}}\n")
}

/// Statements that switch the caches off and configure the driver as in the run, unless the user does otherwise.
fn set_variables(variables: &BTreeMap<String, String>) -> Vec<String> {
    let caches: Vec<String> = CACHES_OFF.iter().map(|(name, value)| format!("putenv(\"{name}={value}\");")).collect();
    let mut lines: Vec<String> = caches.chunks(3).map(|statements| statements.join(" ")).collect();
    for (name, value) in variables {
        lines.push(match variables::role(name) {
            Some(Role::Configures) => format!("setenv({}, {}, 0);", c_string(name), c_string(value)),
            _ => format!("// The run had {}", comment(&format!("{name}={value}"))),
        });
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ObjectKind;
    use crate::model::trace::{Action, Argument, Call, Contents};
    use crate::report::Record;

    fn render(steps: Vec<Step>, record: &Record, device: &str) -> Option<String> {
        let variables = [("POCL_A", "\"); b(\""), ("LD_PRELOAD", "c\nd();")].map(|(a, b)| (a.into(), b.into())).into();
        program(steps, &Subject { record, failure: 0, device, variables: &variables, timeout: Default::default() })
    }

    #[test]
    fn a_broken_rule_is_reproduced_only_from_recorded_values() {
        let steps = |actions: Vec<Action>| actions.into_iter().map(|action| Step { thread: 0, action }).collect();
        let render = |actions| render(steps(actions), &Record::new("a", Status::Fail, ""), "");
        assert_eq!(render(vec![Action::RuleBroken]), None);
        let memory = Id { number: 1, kind: ObjectKind::HostData };
        let given = Action::Given(Contents { memory, bytes: vec![7] });
        let text = render(vec![given, Action::Passed(Some(memory)), Action::RuleBroken]).unwrap();
        assert!(text.contains("recorded0[1] = {7};") && text.contains("GIVEN(data1, recorded0, 1);"));
    }

    #[test]
    fn an_expected_status_is_that_of_the_same_thread_s_call() {
        let call = |number| Action::Call(Call::example(None, [Argument::Unsigned(number)], None));
        let steps = [(1, call(1)), (2, call(2)), (1, Action::Refused), (1, Action::ExpectStatus(vec![-30, -1138]))];
        let steps = steps.map(|(thread, action)| Step { thread, action }).into();
        let text = render(steps, &Record::new("a", Status::Fail, ""), "").unwrap();
        let checked = "status = clExample(1);\n    REQUIRE(status == CL_INVALID_VALUE || status == -1138 /*";
        assert!(text.contains(checked) && text.contains("CHECK(clExample(2));"), "{text}");
    }

    #[test]
    fn an_error_that_the_case_went_past_is_not_its_failure() {
        let call = |number| Action::Call(Call::example(None, [Argument::Unsigned(number)], None));
        let actions = [call(1), Action::Refused, Action::Passed(None), call(2), Action::Refused];
        let steps = actions.map(|action| Step { thread: 0, action }).into();
        let text = render(steps, &Record::new("a", Status::Fail, ""), "").unwrap();
        assert!(text.contains("    clExample(1);\n    CHECK(clExample(2));"), "{text}");
    }

    #[test]
    fn memory_at_a_page_end_is_placed_there_again() {
        let id = Id { number: 1, kind: ObjectKind::HostData };
        let data = HostData { id, element_size: 2, len: 3, bytes: vec![7, 0], at_page_end: true };
        let call = Call::example(None, [Argument::Data { id, is_typed: false }], None);
        let steps = [Action::Allocate(data), Action::Call(call)].map(|action| Step { thread: 0, action }).into();
        let text = render(steps, &Record::new("a", Status::Crash, ""), "").unwrap();
        assert!(text.contains("PROT_NONE") && text.contains("data1 = at_page_end(data1_contents, 6);"), "{text}");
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
