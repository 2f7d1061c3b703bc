//! Puts a reproducer's C file together.

use super::Subject;
use super::body::Body;
use super::helpers::Helper;
use super::spelling::{self, WIDTH, comment};
use super::writer::Writer;
use crate::model::trace::{Call, Statement};
use crate::model::variables::{self, CACHES_OFF, Role};
use crate::model::{FREED_BYTE, Id, ObjectKind, Status, Version};
use crate::text::c_string;
use std::collections::BTreeMap;

const USAGE: &str =
    "Build with `cc FILE -lOpenCL`, and choose the driver with OCL_ICD_VENDORS. Exits 0 if it is right.";
const ON_THREADS: &str =
    "The case had several threads. Their calls are made here from one, in the order in which they began.";
const HEADERS: &str = "#include <CL/cl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
";
/// The headers of older systems know no later version.
const USUAL_TARGET: Version = Version(3, 0);
const MESSAGE_LINES: usize = 2;
/// Those that `CL/cl.h` warns of.
const DEPRECATED: &str = "clCreateCommandQueue clCreateImage2D clCreateImage3D clCreateSampler clEnqueueBarrier \
    clEnqueueMarker clEnqueueTask clEnqueueWaitForEvents clGetExtensionFunctionAddress clSetCommandQueueProperty \
    clSetProgramReleaseCallback clUnloadCompiler";

pub fn program(body: &Body, subject: &Subject) -> String {
    let mut writer = Writer::of(body);
    let main = main_function(subject, &mut writer);
    writer.helpers.extend([Helper::Check, Helper::FindDevice]);

    let usage = [USAGE].into_iter().chain(body.has_threads.then_some(ON_THREADS)).map(String::from);
    let mut text: String = remarks(body, subject).into_iter().chain(usage).map(|line| format!("// {line}\n")).collect();
    let Version(major, minor) = writer.version.unwrap_or(USUAL_TARGET).max(USUAL_TARGET);
    text += &format!("#define CL_TARGET_OPENCL_VERSION {major}{minor}0\n");
    if has_queue(body) || body.script.calls().any(|call| DEPRECATED.split(' ').any(|name| call.is(name))) {
        text += "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n";
    }
    if body.script.calls().any(|call| call.is("clSetCommandQueueProperty")) {
        text += "#define CL_USE_DEPRECATED_OPENCL_1_0_APIS\n";
    }
    text += HEADERS;
    for helper in &writer.helpers {
        text.extend([if helper.starts_paragraph() { "\n" } else { "" }, helper.definition()]);
    }
    for (position, source) in writer.sources.iter().enumerate() {
        text += &format!("\nstatic const char {}[] =\n    {};\n", spelling::source_name(position), c_string(source));
    }
    text + "\n" + &main
}

/// The case's name and the start of its message, for lines of comment.
pub fn remarks(body: &Body, subject: &Subject) -> Vec<String> {
    let cut = |line: &str| match line.char_indices().nth(WIDTH - "// ...".len()) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    };
    let says_something = |line: &&str| !line.trim().is_empty() && !line.trim_end().ends_with(':');
    let message = subject.record.message.lines().filter(says_something).take(MESSAGE_LINES).map(cut);
    let lines = [subject.record.name.clone()].into_iter().chain(message).chain(body.remark.clone());
    lines.map(|line| comment(&line).trim_end().to_owned()).collect()
}

fn main_function(subject: &Subject, writer: &mut Writer) -> String {
    let mut lines = set_variables(subject.variables);
    lines.push(format!(
        "mallopt(M_PERTURB, {FREED_BYTE:#x}); // As in the run, freed and fresh memory holds a pattern."
    ));
    let status = subject.record.status;
    if status == Status::Timeout {
        lines.push(writer.using(Helper::Unistd, format!("alarm({});", subject.timeout.as_secs().max(1) + 5)));
    }
    let is_exit = status == Status::Crash && subject.record.failures.iter().all(|symptom| symptom.signal.is_none());
    if is_exit {
        lines.push(writer.using(Helper::FailUnlessFinished, "atexit(fail_unless_finished);"));
    }
    lines.extend(set_up(subject.device, writer));
    lines.append(&mut writer.lines);
    lines.extend(let_commands_end(writer));
    lines.extend((has_queue(writer.body) && !ends_with_wait(writer.body)).then(|| "CHECK(clFinish(queue));".into()));
    lines.extend(is_exit.then(|| "finished = 1;".into()));
    lines.push(if writer.helpers.contains(&Helper::Wrong) { "return wrong;" } else { "return 0;" }.into());
    format!("int main(void) {{\n{}}}\n", lines.iter().map(|line| spelling::wrapped(line)).collect::<String>())
}

/// A case that an error has ended may have commands that wait for its user events. A right driver gets past that
/// error, and need not survive an exit while they are pending.
fn let_commands_end(writer: &Writer) -> Vec<String> {
    let script = &writer.body.script;
    let is_given_to = |function: &str, id| script.calls().any(|call| call.is(function) && call.object(0) == Some(id));
    let created =
        || script.calls().filter_map(|call| Some((call, call.result.filter(|id| writer.declared.contains(id))?)));
    let is_open = |id| !is_given_to("clSetUserEventStatus", id) && !is_given_to("clReleaseEvent", id);
    let events = created().filter(|&(call, id)| call.is("clCreateUserEvent") && is_open(id));
    let mut lines: Vec<String> =
        events.map(|(_, id)| format!("clSetUserEventStatus({}, CL_COMPLETE);", writer.variables.name(id))).collect();
    if !lines.is_empty() {
        let queues =
            created().filter(|&(_, id)| id.kind == ObjectKind::Queue && !is_given_to("clReleaseCommandQueue", id));
        lines.extend(queues.map(|(_, id)| format!("clFinish({});", writer.variables.name(id))));
    }
    lines
}

/// A verbatim argument may name it.
fn has_queue(body: &Body) -> bool {
    body.script.mentions(Id::of_session(ObjectKind::Queue)) || body.has_hidden_ties()
}

/// Whether the failure shows in what the last call has read, blocking, from the session's queue.
fn ends_with_wait(Body { script, .. }: &Body) -> bool {
    let is_judged = script.statements.last().is_some_and(|statement| matches!(statement, Statement::Expect(_)));
    let is_wait = |call: &Call| {
        call.object(0).is_some_and(Id::is_of_session) && call.transfer().is_some_and(|it| it.stands_alone)
    };
    is_judged && script.calls().last().is_some_and(is_wait)
}

/// Statements that give the objects of the session, as far as they are used.
fn set_up(device: &str, writer: &Writer) -> Vec<String> {
    let has_queue = has_queue(writer.body);
    let is_used = |kind| writer.body.script.mentions(Id::of_session(kind));
    let found = format!("find_device({})", c_string(device));
    let found = if writer.helpers.contains(&Helper::UseSubDevice) { format!("sub_device_of({found})") } else { found };
    let mut lines = vec![format!("cl_device_id device = {found};")];
    if is_used(ObjectKind::Platform) || writer.helpers.contains(&Helper::LookUp) || writer.body.has_hidden_ties() {
        lines.push("cl_platform_id platform;".into());
        lines.push("CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));".into());
    }
    let context = "clCreateContext(NULL, 1, &device, NULL, NULL, &status)";
    lines.push(match has_queue || is_used(ObjectKind::Context) {
        true => format!("cl_context context = CREATED({context});"),
        false => format!("{context};"),
    });
    let queue = "cl_command_queue queue = CREATED(clCreateCommandQueue(context, device, 0, &status));";
    lines.extend(has_queue.then(|| queue.into()));
    lines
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
    use crate::model::Type;
    use crate::model::trace::{Action, Argument, Contents, HostData, Step};
    use crate::report::Record;

    fn render(steps: Vec<Step>, record: &Record, device: &str) -> Option<String> {
        let variables = [("POCL_A", "\"); b(\""), ("LD_PRELOAD", "c\nd();")].map(|(a, b)| (a.into(), b.into())).into();
        let subject = Subject { record, failure: 0, device, variables: &variables, timeout: Default::default() };
        Some(program(&Body::from_steps(steps, record.status)?, &subject))
    }

    #[test]
    fn a_broken_rule_is_reproduced_only_from_recorded_values() {
        let steps = |actions: Vec<Action>| actions.into_iter().map(|action| Step { thread: 0, action }).collect();
        let render = |actions| render(steps(actions), &Record::new("a", Status::Fail, ""), "");
        assert_eq!(render(vec![Action::RuleBroken]), None);
        let memory = Id { number: 1, kind: ObjectKind::HostData };
        let given = Action::Given(Contents { memory, bytes: vec![7] });
        let text = render(vec![given, Action::Passed(Some(memory)), Action::RuleBroken]).unwrap();
        assert!(text.contains("GIVEN(((cl_uchar *)data)[0] == 7);"), "{text}");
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
        let data = HostData { id, element: Type::Ushort, size: 6, bytes: vec![7, 0], at_page_end: true };
        let call = Call::example(None, [Argument::Data { id, is_typed: false }], None);
        let steps = [Action::Allocate(data), Action::Call(call)].map(|action| Step { thread: 0, action }).into();
        let text = render(steps, &Record::new("a", Status::Crash, ""), "").unwrap();
        assert!(text.contains("PROT_NONE") && text.contains("data = at_page_end(data_contents, 6);"), "{text}");
    }

    #[test]
    fn hostile_text_stays_in_its_comment_or_string() {
        let record = Record::new("a\nint x; \\", Status::Crash, "*/ b\rint y; ??/\n#error z");
        let text = render(Vec::new(), &record, "\"); evil(\"").unwrap();
        let header: Vec<&str> = text.split(['\n', '\r']).take(3).collect();
        assert_eq!(header, ["// a int x;", "// */ b int y; ?? /", "// #error z"]);
        assert!(text.contains(r#"find_device("\"); evil(\"");"#));
        assert!(
            text.contains(r#"setenv("POCL_A", "\"); b(\"", 0);"#) && text.contains("// The run had LD_PRELOAD=c d();")
        );
    }
}
