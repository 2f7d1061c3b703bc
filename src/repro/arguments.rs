//! Writes the arguments of calls as C, and declares the variables that they name.

use super::helpers::Helper;
use super::images::Format;
use super::spelling;
use super::writer::Writer;
use crate::model::trace::{Argument, Call, Element, HostData, HostFunction};
use crate::model::{Id, ObjectKind, Provider};
use crate::text::c_string;

/// In bytes. A longer array reads better with a name.
const LONGEST_LITERAL: usize = 64;

impl Writer<'_> {
    /// The name of an object or an array, which is declared first if it is new.
    pub fn variable(&mut self, id: Id) -> String {
        let name = self.variables.name(id);
        if id.is_of_session() || !self.declared.insert(id) {
            return name;
        }
        let attribute = if self.body.spelled.contains(&id) { "__attribute__((unused)) " } else { "" };
        let declaration = match self.body.script.data(id) {
            None => format!("{attribute}{} = NULL;", spelling::declarator(id.kind, &name)),
            Some(data) if data.at_page_end => {
                let contents = self.array(data, &format!("{name}_contents"));
                self.lines.push(format!("static const {contents}"));
                let placed = self.using(Helper::AtPageEnd, format!("at_page_end({name}_contents, {})", data.size));
                format!("void *{name} = {placed};")
            }
            Some(data) => format!("static _Alignas(128) {}", self.array(data, &name)),
        };
        self.lines.push(declaration);
        name
    }

    fn array(&self, data: &HostData, name: &str) -> String {
        let element = self.variables.element(data);
        let len = (data.size / element.size()).max(1);
        format!("cl_{element} {name}[{len}] = {};", spelling::initialiser(element, &data.bytes))
    }

    /// Short data that nothing else mentions, as an array without a name. It lasts only for its statement.
    pub fn literal(&self, id: Id) -> Option<String> {
        let data = self.body.script.data(id).filter(|data| self.is_used_once(data))?;
        let is_short = (1..=LONGEST_LITERAL).contains(&data.size);
        is_short.then(|| spelling::array_literal(self.variables.element(data), &data.all_bytes()))
    }

    fn is_used_once(&self, data: &HostData) -> bool {
        self.mentions.get(&data.id) == Some(&1) && !data.at_page_end
    }

    pub fn argument_of(&mut self, call: &Call, argument: &Argument) -> String {
        let (Argument::Data { id, .. } | Argument::Offset { base: id, bytes: 0 }) = *argument else {
            return self.argument(argument);
        };
        let format = self.body.script.data(id).filter(|it| call.image_format() == Some(id) && self.is_used_once(it));
        if let Some(Format { order, channel_type, .. }) = format.and_then(Format::of) {
            return format!("&(cl_image_format){{{order}, {channel_type}}}");
        }
        let is_typed = matches!(argument, Argument::Data { is_typed: true, .. });
        let is_value = call.is("clSetKernelArg") || call.is_query() || call.image_fill().is_some();
        let is_copied = is_typed || is_value && matches!(argument, Argument::Data { .. });
        let array = self.literal(id).filter(|_| is_copied).unwrap_or_else(|| self.variable(id));
        let takes_void = matches!(argument, Argument::Data { is_typed: false, .. })
            || matches!(call.function.provider, Provider::Extension { .. })
            || call.payload() == Some(id);
        if takes_void || id.kind == ObjectKind::Pointer { array } else { format!("(void *){array}") }
    }

    pub fn argument(&mut self, argument: &Argument) -> String {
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
            // It may name a function of the system, as a callback that does nothing.
            Argument::Verbatim { spelling, .. } => self.using(Helper::Unistd, spelling.clone()),
            Argument::Text(text) => self.text(text),
            Argument::Object(id) | Argument::Data { id, is_typed: false } => self.variable(*id),
            Argument::Data { id, is_typed: true } | Argument::Offset { base: id, bytes: 0 } => {
                format!("(void *){}", self.variable(*id))
            }
            Argument::AddressOf(id) => format!("&{}", self.variable(*id)),
            Argument::Offset { base, bytes } => format!("(void *)((char *){} + {bytes})", self.variable(*base)),
            Argument::List(_, items) if items.is_empty() => "NULL".into(),
            Argument::List(Element::Object(_), items) if items.len() == 1 => format!("&{}", self.argument(&items[0])),
            Argument::List(element, items) => {
                let items: Vec<String> = items.iter().map(|item| self.item(*element, item)).collect();
                // Functions differ in whether their addresses are `const`.
                let cast = if *element == Element::Address { "(void *)" } else { "" };
                format!("{cast}({}[]){{{}}}", spelling::element_type(*element), items.join(", "))
            }
            Argument::Image { kind, extent, pitches, buffer, .. } => {
                let sizes: Vec<String> =
                    extent.iter().chain(pitches).map(|&it| spelling::unsigned(it as u64)).collect();
                let buffer = buffer.map_or(String::new(), |buffer| format!(", .buffer = {}", self.variable(buffer)));
                format!("&(cl_image_desc){{{kind}, {}{buffer}}}", sizes.join(", "))
            }
            Argument::HostFunction(function) => match function {
                HostFunction::EventCallback => self.using(Helper::Callback, "note_event"),
                HostFunction::ObjectCallback => self.using(Helper::Callback, "(void *)note_object"),
                HostFunction::ContextErrorCallback => self.using(Helper::ContextErrorCallback, "note_error"),
                HostFunction::SvmFreeCallback => self.using(Helper::SvmFreeCallback, "note_svm_free"),
                HostFunction::NativeKernel => self.using(Helper::NativeKernel, "add_to_each"),
            },
        }
    }

    fn item(&mut self, element: Element, item: &Argument) -> String {
        match (element, item) {
            (Element::Intptr, Argument::Object(id)) => format!("(intptr_t){}", self.variable(*id)),
            (Element::Bytes, Argument::Data { id, .. }) => format!("(void *){}", self.variable(*id)),
            _ => self.argument(item),
        }
    }

    /// Program text reads better at the top of the file than inside a call.
    fn text(&mut self, text: &str) -> String {
        if !text.contains('\n') {
            return c_string(text);
        }
        let known = self.sources.iter().position(|source| source == text);
        let position = known.unwrap_or_else(|| {
            self.sources.push(text.to_owned());
            self.sources.len() - 1
        });
        spelling::source_name(position)
    }
}
