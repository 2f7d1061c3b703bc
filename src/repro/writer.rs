//! Writes statements as the lines of a C function, and notes what they need to have been defined.

use super::body::Body;
use super::helpers::Helper;
use super::spelling;
use super::variables::Variables;
use crate::model::trace::{Call, Contents, Expectation, HostAction, Statement};
use crate::model::{Id, Provider, Returns, Role, Type, Version, Want};
use crate::text::c_string;
use std::collections::{BTreeSet, HashMap, HashSet};

/// In bytes. Of more, a premise keeps only a checksum.
const LONGEST_PREMISE: usize = 128;

pub struct Writer<'a> {
    pub body: &'a Body,
    pub variables: Variables,
    /// How often the statements mention each object.
    pub mentions: HashMap<Id, usize>,
    pub declared: HashSet<Id>,
    pub lines: Vec<String>,
    pub helpers: BTreeSet<Helper>,
    /// The texts of programs.
    pub sources: Vec<String>,
    /// The newest OpenCL that a call is from.
    pub version: Option<Version>,
    extension_functions: HashSet<String>,
}

impl<'a> Writer<'a> {
    /// Writes all of the body's statements.
    pub fn of(body: &'a Body) -> Self {
        let mut mentions = HashMap::new();
        body.script.statements.iter().flat_map(Statement::ids).for_each(|id| *mentions.entry(id).or_default() += 1);
        let (declared, lines, helpers, sources, version, extension_functions) = Default::default();
        let variables = Variables::of(body);
        let mut writer =
            Self { body, variables, mentions, declared, lines, helpers, sources, version, extension_functions };
        body.spelled.iter().for_each(|&id| _ = writer.variable(id));
        let mut latest_thread = 0;
        for (position, statement) in body.script.statements.iter().enumerate() {
            if let Statement::Call { thread, .. } = *statement
                && std::mem::replace(&mut latest_thread, thread) != thread
            {
                writer.lines.push(format!("// Thread {thread}"));
            }
            let lines = writer.statement(statement, position == body.script.verdict);
            writer.lines.extend(lines.into_iter().map(|line| line + ";"));
        }
        writer
    }

    fn statement(&mut self, statement: &Statement, is_verdict: bool) -> Vec<String> {
        match statement {
            Statement::Call { call, accepted, .. } => self.checked_call(call, accepted.as_deref(), is_verdict),
            Statement::Host(action) => Vec::from_iter(self.host_action(action)),
            Statement::Given(contents) => Vec::from_iter(self.given(contents)),
            Statement::Expect(expectation) => vec![self.expectation(expectation)],
            Statement::SameValues => vec![
                r#"puts("the driver gave the very values that broke the rule")"#.into(),
                self.using(Helper::Wrong, "wrong = 1"),
            ],
        }
    }

    /// Gives `code` back, as a use of `helper`.
    pub fn using(&mut self, helper: Helper, code: impl Into<String>) -> String {
        self.helpers.extend([helper].into_iter().chain(helper.needs()));
        code.into()
    }

    /// What stands before the value of a new object; none if nothing will use it.
    fn assignment(&mut self, object: Id) -> Option<String> {
        let name = self.variables.name(object);
        if self.declared.contains(&object) {
            return Some(format!("{name} = "));
        }
        let is_used = self.mentions.get(&object) > Some(&1) && self.declared.insert(object);
        is_used.then(|| format!("{} = ", spelling::declarator(object.kind, &name)))
    }

    fn checked_call(&mut self, call: &Call, accepted: Option<&[i32]>, is_verdict: bool) -> Vec<String> {
        let expression = self.call(call);
        let assignment = call.result.and_then(|result| self.assignment(result));
        let unchecked = format!("{}{expression}", assignment.as_deref().unwrap_or_default());
        let requirement = accepted.map(|codes| {
            let conditions: Vec<String> =
                codes.iter().map(|&code| format!("status == {}", spelling::status(code))).collect();
            format!("REQUIRE({})", conditions.join(" || "))
        });
        let built = call.object(0).filter(|_| is_verdict && call.has_role(Role::Build));
        match (call.function.returns, requirement, assignment, built) {
            _ if accepted == Some(&[]) => vec![unchecked],
            (Returns::Address | Returns::Nothing, ..) => vec![unchecked],
            (Returns::Status, None, _, Some(program)) => {
                let program = self.variable(program);
                vec![
                    format!("status = {expression}"),
                    "static char build_log[1 << 20]".into(),
                    format!(
                        "clGetProgramBuildInfo({program}, device, CL_PROGRAM_BUILD_LOG, sizeof build_log, build_log, NULL)"
                    ),
                    "puts(build_log)".into(),
                    "CHECK(status)".into(),
                ]
            }
            (Returns::Status, None, ..) => vec![format!("CHECK({expression})")],
            (Returns::Status, Some(requirement), ..) => vec![format!("status = {expression}"), requirement],
            (Returns::Object(_), None, Some(assignment), _) => vec![format!("{assignment}CREATED({expression})")],
            (Returns::Object(_), requirement, ..) => vec![unchecked, requirement.unwrap_or("CHECK(status)".into())],
        }
    }

    fn call(&mut self, call: &Call) -> String {
        match call.function.provider {
            Provider::Core(since) => self.version = self.version.max(Some(since)),
            Provider::Extension { .. } => self.look_up(call),
        }
        let mut arguments: Vec<String> = call.arguments.iter().map(|(_, it)| self.argument_of(call, it)).collect();
        if matches!(call.function.returns, Returns::Object(_)) {
            arguments.push("&status".into());
        }
        format!("{}({})", call.function.name, arguments.join(", "))
    }

    /// With the parameters that the call had, which are those of the driver's revision.
    fn look_up(&mut self, call: &Call) {
        let name = &call.function.name;
        if !self.extension_functions.insert(name.to_string()) {
            return;
        }
        let mut parameters: Vec<&str> = call.arguments.iter().map(|&(it, _)| spelling::parameter_type(it)).collect();
        let returned = match call.function.returns {
            Returns::Status => "cl_int",
            Returns::Object(_) => {
                parameters.push("cl_int *");
                "void *"
            }
            Returns::Address => "void *",
            Returns::Nothing => "void",
        };
        let line = self.using(Helper::LookUp, format!("LOOK_UP({returned}, {name}, {});", parameters.join(", ")));
        self.lines.push(line);
    }

    fn address(&mut self, memory: Id, offset: usize) -> String {
        let name = self.variable(memory);
        if offset == 0 { name } else { format!("(char *){name} + {offset}") }
    }

    fn host_action(&mut self, action: &HostAction) -> Option<String> {
        Some(match *action {
            HostAction::Copy { to, offset, from } => {
                let size = self.body.script.data(from).map(|data| data.size).filter(|&size| size > 0)?;
                let from = self.literal(from).unwrap_or_else(|| self.variable(from));
                format!("memcpy({}, {from}, {size})", self.address(to, offset))
            }
            HostAction::Fill { memory, offset, size, byte } => {
                format!("memset({}, {byte:#x}, {size})", self.address(memory, offset))
            }
            HostAction::Store { memory, offset, ref address } => {
                let (place, address) = (self.address(memory, offset), self.argument(address));
                format!("memcpy({place}, &(const void *){{{address}}}, sizeof(void *))")
            }
            HostAction::Take { object, list, index } => {
                let assignment = self.assignment(object)?;
                format!("{assignment}((void **){})[{index}]", self.variable(list))
            }
            HostAction::AwaitCallback(record) => {
                let record = self.variable(record);
                self.using(Helper::Callback, format!("AWAIT({record})"))
            }
            // The set-up has seen to it.
            HostAction::UseSubDevice => {
                self.helpers.insert(Helper::UseSubDevice);
                return None;
            }
            HostAction::Sleep(time) => self.using(Helper::Unistd, format!("usleep({})", time.as_micros())),
            HostAction::StartCapture => self.using(Helper::StartCapture, "start_capture()"),
            HostAction::EndCapture => self.using(Helper::EndCapture, "end_capture()"),
        })
    }

    /// The type of memory that is declared as an array.
    fn declared_element(&self, memory: Id) -> Option<Type> {
        self.body.script.data(memory).filter(|data| !data.at_page_end).map(|data| self.variables.element(data))
    }

    fn element(&mut self, memory: Id, element: Type, index: usize) -> String {
        let name = self.variable(memory);
        match self.declared_element(memory) == Some(element) {
            true => format!("{name}[{index}]"),
            false => format!("((cl_{element} *){name})[{index}]"),
        }
    }

    fn given(&mut self, Contents { memory, bytes }: &Contents) -> Option<String> {
        let size = Some(bytes.len()).filter(|&size| size > 0)?;
        let element = self.declared_element(*memory).filter(|it| size.is_multiple_of(it.size())).unwrap_or(Type::Uchar);
        let name = self.variable(*memory);
        let premise = if size == element.size() && !element.is_float() {
            let value = spelling::value(element, element.decode(bytes).next()?);
            format!("{} == {value}", self.element(*memory, element, 0))
        } else if size <= LONGEST_PREMISE {
            format!("!memcmp({name}, {}, {size})", spelling::array_literal(element, bytes))
        } else {
            self.using(Helper::Checksum, format!("checksum({name}, {size}) == {:#x}", spelling::checksum(bytes)))
        };
        Some(self.using(Helper::Given, format!("GIVEN({premise})")))
    }

    fn expectation(&mut self, expectation: &Expectation) -> String {
        let requirement = match *expectation {
            Expectation::Element { memory, element, index, ref want, was_unwritten } => {
                let condition = self.element_condition(want, element, was_unwritten);
                let element = self.element(memory, element, index);
                return self.using(Helper::Expect, format!("EXPECT({element}, {condition})"));
            }
            Expectation::Printed { ref choices, in_any_order } => {
                let test = match in_any_order {
                    true => self.using(Helper::PrintedIsShuffled, "printed_is_shuffled"),
                    false => self.using(Helper::PrintedIs, "printed_is"),
                };
                let conditions: Vec<String> =
                    choices.iter().map(|text| format!("{test}({})", c_string(text))).collect();
                return self.using(Helper::ExpectPrinted, format!("EXPECT_PRINTED({})", conditions.join(" || ")));
            }
            Expectation::Null(pointer) => format!("!{}", self.variable(pointer)),
            Expectation::NotNull(pointer) => self.variable(pointer),
            Expectation::Answer { answer, ref expected } => {
                format!("*(void **){} == (void *){}", self.variable(answer), self.argument(expected))
            }
            Expectation::PointsAt { pointer, ref expected } => {
                format!("{} == {}", self.variable(pointer), self.argument(expected))
            }
            Expectation::Aligned { pointer, alignment } => {
                format!("(size_t){} % {alignment} == 0", self.variable(pointer))
            }
            Expectation::AtMost { element, low, high } => {
                let [low, high] = [low, high].map(|(memory, index)| self.element(memory, element, index));
                format!("{low} <= {high}")
            }
        };
        format!("REQUIRE({requirement})")
    }

    fn element_condition(&mut self, want: &Want<u64>, element: Type, was_unwritten: bool) -> String {
        self.helpers.extend(element.is_float().then_some(Helper::Math));
        let is_converted = element == Type::Half && spelling::compares_values(want);
        let got = if is_converted { self.using(Helper::FromHalf, "from_half(got)") } else { "got".into() };
        let condition = spelling::condition(want, element, &got);
        if was_unwritten && !matches!(want, Want::Exactly(_)) {
            return self.using(Helper::Written, format!("WRITTEN(got) && ({condition})"));
        }
        condition
    }
}
