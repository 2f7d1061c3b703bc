//! Writes statements as C, and notes what they need to have been defined.

use super::body::Statement;
use super::helpers::Helper;
use super::spelling;
use crate::model::trace::{Argument, Call, Contents, Element, Expectation, HostAction, HostFunction};
use crate::model::{Provider, Returns, Role, Type, Version, Want};
use crate::text::c_string;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Writer {
    pub helpers: BTreeSet<Helper>,
    /// The definitions of program texts and of recorded values.
    pub constants: Vec<String>,
    /// The name of each extension function, and the definition of a pointer to it.
    pub extension_functions: BTreeMap<String, String>,
    /// The newest OpenCL that a call is from.
    pub version: Option<Version>,
}

impl Writer {
    /// One line of C for each entry.
    pub fn statement(&mut self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Call { call, accepted, .. } => self.checked_call(call, accepted.as_deref()),
            Statement::Host(action) => vec![self.host_action(action) + ";"],
            Statement::Given(contents) => vec![self.given(contents) + ";"],
            Statement::Expect(expectation) => vec![self.expectation(expectation) + ";"],
            Statement::SameValues => {
                vec![r#"puts("the driver gave the very values that broke the rule");"#.into(), "wrong = 1;".into()]
            }
        }
    }

    /// Gives `code` back, as a use of `helper`.
    fn using(&mut self, helper: Helper, code: impl Into<String>) -> String {
        self.helpers.insert(helper);
        code.into()
    }

    /// As `using`, for a callback that keeps the usual record.
    fn noting(&mut self, helper: Helper, name: &str) -> String {
        self.helpers.insert(Helper::Callback);
        self.using(helper, name)
    }

    fn checked_call(&mut self, call: &Call, accepted: Option<&[i32]>) -> Vec<String> {
        let expression = self.call(call);
        let assignment = call.result.map_or(String::new(), |result| format!("{result} = "));
        if accepted == Some(&[]) {
            return vec![format!("{assignment}{expression};")];
        }
        let requirement = accepted.map(|codes| {
            let conditions: Vec<String> =
                codes.iter().map(|&code| format!("status == {}", spelling::status(code))).collect();
            format!("REQUIRE({});", conditions.join(" || "))
        });
        match (call.function.returns, requirement) {
            (Returns::Status, None) => vec![format!("CHECK({expression});")],
            (Returns::Status, Some(requirement)) => vec![format!("status = {expression};"), requirement],
            (Returns::Object(_), requirement) => {
                vec![format!("{assignment}{expression};"), requirement.unwrap_or_else(|| "CHECK(status);".into())]
            }
            (Returns::Address | Returns::Nothing, _) => vec![format!("{assignment}{expression};")],
        }
    }

    fn call(&mut self, call: &Call) -> String {
        let mut arguments: Vec<String> = call.arguments.iter().map(|(_, argument)| self.argument(argument)).collect();
        if matches!(call.function.returns, Returns::Object(_)) {
            arguments.push("&status".into());
        }
        match call.function.provider {
            Provider::Core(since) => self.version = self.version.max(Some(since)),
            Provider::Extension { .. } => self.define_extension_function(call),
        }
        if call.function.role == Some(Role::Build) {
            self.helpers.insert(Helper::BuildLog);
        }
        format!("{}({})", call.function.name, arguments.join(", "))
    }

    /// With the parameters that the call had, which are those of the driver's revision.
    fn define_extension_function(&mut self, call: &Call) {
        let mut parameters: Vec<&str> = call.arguments.iter().map(|&(it, _)| spelling::parameter_type(it)).collect();
        let returned = match call.function.returns {
            Returns::Status => "cl_int",
            Returns::Object(kind) => {
                parameters.push("cl_int *");
                spelling::object_type(kind)
            }
            Returns::Address => "void *",
            Returns::Nothing => "void",
        };
        let name = &call.function.name;
        let definition = format!("static {returned} (CL_API_CALL *{name})(\n    {});", parameters.join(", "));
        self.extension_functions.insert(name.to_string(), definition);
        self.helpers.insert(Helper::LookUp);
    }

    fn argument(&mut self, argument: &Argument) -> String {
        match argument {
            Argument::Null => "NULL".into(),
            Argument::Signed(value) => value.to_string(),
            Argument::Unsigned(value) => spelling::unsigned(*value),
            // `CL/cl.h` lacks an extension's constants, and the system's other headers may have another revision's.
            Argument::Constants { names, value } | Argument::Flags { names, value, .. }
                if names.iter().any(|name| spelling::is_of_extension(name)) =>
            {
                format!("{} /* {} */", spelling::unsigned(*value), names.join(" | "))
            }
            Argument::Constants { names, .. } => names.join(" | "),
            Argument::Flags { names, unnamed, .. } => {
                let rest = (*unnamed != 0 || names.is_empty()).then(|| spelling::unsigned(*unnamed));
                names.iter().cloned().chain(rest).collect::<Vec<_>>().join(" | ")
            }
            Argument::Verbatim { spelling, .. } => spelling.clone(),
            Argument::Text(text) => self.text(text),
            Argument::Object(id) | Argument::Data { id, is_typed: false } => id.to_string(),
            Argument::Data { id, is_typed: true } => format!("(void *){id}"),
            Argument::AddressOf(id) => format!("&{id}"),
            Argument::Offset { base, bytes } => format!("(void *)((char *){base} + {bytes})"),
            Argument::List(_, items) if items.is_empty() => "NULL".into(),
            Argument::List(element, items) => {
                let items: Vec<String> = items.iter().map(|item| self.item(*element, item)).collect();
                // Functions differ in whether their addresses are `const`.
                let cast = if *element == Element::Address { "(void *)" } else { "" };
                format!("{cast}({}[]){{{}}}", spelling::element_type(*element), items.join(", "))
            }
            Argument::Image { kind, extent, pitches, buffer } => {
                let sizes: Vec<String> =
                    extent.iter().chain(pitches).map(|&it| spelling::unsigned(it as u64)).collect();
                let buffer = buffer.map_or(String::new(), |buffer| format!(", .buffer = {buffer}"));
                format!("&(cl_image_desc){{{kind}, {}{buffer}}}", sizes.join(", "))
            }
            Argument::HostFunction(function) => match function {
                HostFunction::EventCallback => self.using(Helper::Callback, "note_event"),
                HostFunction::ObjectCallback => self.using(Helper::Callback, "(void *)note_object"),
                HostFunction::ContextErrorCallback => self.noting(Helper::ContextErrorCallback, "note_error"),
                HostFunction::SvmFreeCallback => self.noting(Helper::SvmFreeCallback, "note_svm_free"),
                HostFunction::NativeKernel => self.using(Helper::NativeKernel, "add_to_each"),
            },
        }
    }

    fn item(&mut self, element: Element, item: &Argument) -> String {
        match (element, item) {
            (Element::Intptr, Argument::Object(id)) => format!("(intptr_t){id}"),
            _ => self.argument(item),
        }
    }

    /// Program text reads better at the top of the file than inside a call.
    fn text(&mut self, text: &str) -> String {
        if !text.contains('\n') {
            return c_string(text);
        }
        let name = format!("source{}", self.constants.len());
        self.constants.push(format!("static const char {name}[] =\n    {};", c_string(text)));
        name
    }

    fn host_action(&mut self, action: &HostAction) -> String {
        match *action {
            HostAction::Copy { to, offset, from } => format!("memcpy((char *){to} + {offset}, {from}, sizeof {from})"),
            HostAction::Fill { memory, offset: 0, size, byte } => format!("memset({memory}, {byte:#x}, {size})"),
            HostAction::Fill { memory, offset, size, byte } => {
                format!("memset((char *){memory} + {offset}, {byte:#x}, {size})")
            }
            HostAction::Store { memory, offset, ref address } => {
                let address = self.argument(address);
                format!("memcpy((char *){memory} + {offset}, &(const void *){{{address}}}, sizeof(void *))")
            }
            HostAction::Take { object, list, index } => format!("{object} = ((void **){list})[{index}]"),
            HostAction::AwaitCallback(record) => self.using(Helper::Callback, format!("AWAIT({record})")),
            HostAction::UseSubDevice => self.using(Helper::UseSubDevice, "use_sub_device()"),
            HostAction::Sleep(time) => format!("usleep({})", time.as_micros()),
            HostAction::StartCapture => self.using(Helper::StartCapture, "start_capture()"),
            HostAction::EndCapture => self.using(Helper::EndCapture, "end_capture()"),
        }
    }

    fn given(&mut self, Contents { memory, bytes }: &Contents) -> String {
        let (name, size) = (format!("recorded{}", self.constants.len()), bytes.len());
        let word = if size % 4 == 0 { 4 } else { 1 };
        self.constants.push(format!("static const {}", spelling::array(&name, bytes, size, word)));
        self.using(Helper::Given, format!("GIVEN({memory}, {name}, {size})"))
    }

    fn expectation(&mut self, expectation: &Expectation) -> String {
        match expectation {
            Expectation::Element { memory, element, index, want, was_unwritten } => {
                let condition = self.element_condition(want, *element, *was_unwritten);
                self.using(Helper::Expect, format!("EXPECT(cl_{element}, {memory}, {index}, {condition})"))
            }
            Expectation::Null(pointer) => format!("REQUIRE(!{pointer})"),
            Expectation::NotNull(pointer) => format!("REQUIRE({pointer})"),
            Expectation::Answer { answer, expected } => {
                format!("REQUIRE(*(void **){answer} == (void *){})", self.argument(expected))
            }
            Expectation::PointsAt { pointer, expected } => format!("REQUIRE({pointer} == {})", self.argument(expected)),
            Expectation::Aligned { pointer, alignment } => format!("REQUIRE((size_t){pointer} % {alignment} == 0)"),
            Expectation::AtMost { element, low, high } => {
                let [low, high] = [low, high].map(|(memory, index)| format!("((cl_{element} *){memory})[{index}]"));
                format!("REQUIRE({low} <= {high})")
            }
            Expectation::Printed { choices, in_any_order } => {
                let test = match in_any_order {
                    true => self.using(Helper::PrintedIsShuffled, "printed_is_shuffled"),
                    false => self.using(Helper::PrintedIs, "printed_is"),
                };
                let conditions: Vec<String> =
                    choices.iter().map(|text| format!("{test}({})", c_string(text))).collect();
                self.using(Helper::ExpectPrinted, format!("EXPECT_PRINTED({})", conditions.join(" || ")))
            }
        }
    }

    fn element_condition(&mut self, want: &Want<u64>, element: Type, was_unwritten: bool) -> String {
        let is_converted = element == Type::Half && spelling::compares_values(want);
        let got = if is_converted { self.using(Helper::FromHalf, "from_half(got)") } else { "got".into() };
        let condition = spelling::condition(want, element, &got);
        if was_unwritten && !matches!(want, Want::Exactly(_)) {
            return self.using(Helper::Written, format!("WRITTEN(got) && ({condition})"));
        }
        condition
    }
}
