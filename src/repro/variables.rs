//! Gives a reproducer's objects and arrays names and types that say what they are.

use super::body::Body;
use super::calls;
use super::code::Code;
use super::images::Format;
use crate::model::trace::{Call, Expectation, HostData, Script, Statement};
use crate::model::{Id, ObjectKind, Role, Type};
use std::collections::{BTreeSet, HashMap};

pub struct Variables {
    names: HashMap<Id, String>,
    types: HashMap<Id, Type>,
}

impl Variables {
    pub fn of(body: &Body) -> Self {
        Self { names: names(body), types: types(body) }
    }

    pub fn name(&self, id: Id) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    /// The type of an array's elements.
    pub fn element(&self, data: &HostData) -> Type {
        self.types.get(&data.id).copied().filter(|it| data.size.is_multiple_of(it.size())).unwrap_or(data.element)
    }
}

fn format_of(script: &Script, image: Id) -> Option<Format> {
    Format::of(script.data(script.creation(image)?.image_format()?)?)
}

/// A memory object, and host data with the same elements.
fn payload(call: &Call) -> Option<(Id, Id)> {
    call.result.zip(call.contents()).or_else(|| call.transfer().map(|transfer| (transfer.object, transfer.host)))
}

fn types(Body { script, hints, .. }: &Body) -> HashMap<Id, Type> {
    let mut types = hints.elements.clone();
    for call in script.calls() {
        if let Some(format) = call.image_format().and_then(|format| Format::of(script.data(format)?)) {
            types.extend(
                call.ids().into_iter().filter(|id| id.kind == ObjectKind::Memory).map(|id| (id, format.stored)),
            );
        }
        types.extend(call.image_fill().and_then(|(image, colour)| Some((colour, format_of(script, image)?.colour))));
    }
    let payloads: Vec<(Id, Id)> = script.calls().filter_map(payload).collect();
    for statement in &script.statements {
        if let Statement::Expect(Expectation::Element { memory, element, .. }) = *statement {
            types.insert(memory, element);
            types.extend(payloads.iter().filter(|(_, host)| *host == memory).map(|&(object, _)| (object, element)));
        }
    }
    for (object, host) in payloads {
        if let Some(&element) = types.get(&object) {
            types.entry(host).or_insert(element);
        }
    }
    types
}

/// For each object or array that is a kernel's argument, the name of the first parameter that takes it.
fn parameter_names(script: &Script) -> HashMap<Id, String> {
    let mut parameters: HashMap<Id, Vec<String>> = HashMap::new();
    let of_kernel = |kernel| {
        let (program, name) = calls::origin(script, kernel)?;
        let mut code = Code::parse(calls::source(script, program)?)?;
        code.expand("");
        Some(code.parameters(name).into_iter().map(Into::into).collect())
    };
    let mut names = HashMap::new();
    for call in script.calls().filter(|call| call.is("clSetKernelArg")) {
        let (Some(kernel), Some(index)) = (call.object(0), call.number(1)) else { continue };
        let known = parameters.entry(kernel).or_insert_with(|| of_kernel(kernel).unwrap_or_default());
        if let Some((value, name)) = call.object(3).or(call.host_data(3)).zip(known.get(index as usize)) {
            names.entry(value).or_insert_with(|| name.clone());
        }
    }
    names
}

fn names(Body { script, spelled, .. }: &Body) -> HashMap<Id, String> {
    let ids: BTreeSet<Id> = script.statements.iter().flat_map(Statement::ids).collect();
    let mut nouns: HashMap<Id, String> = ids.iter().map(|&id| (id, Id::of_session(id.kind).to_string())).collect();
    // The noun that follows a parameter's name keeps that from being a keyword of C, or another variable's name.
    let mut owners = parameter_names(script);
    for call in script.calls() {
        let mut name = |id: Option<Id>, noun: &str| nouns.extend(id.map(|id| (id, noun.to_owned())));
        name(call.result.filter(|_| call.image_format().is_some()), "image");
        name(call.result.filter(|id| id.kind == ObjectKind::Pointer && !call.has_role(Role::Enqueue)), "allocation");
        name(call.image_format(), "format");
        name(call.image_fill().map(|(_, colour)| colour), "colour");
        name(call.contents(), "data");
        name(
            call.transfer().map(|it| it.host),
            if call.transfer().is_some_and(|it| it.is_read) { "read" } else { "written" },
        );
        if call.is_query() {
            name(call.host_data(call.arguments.len().saturating_sub(2)), "answer");
            name(call.host_data(call.arguments.len().saturating_sub(1)), "answer_size");
        }
        if let Some((object, host)) = payload(call) {
            let owner = owners.get(&object).or(nouns.get(&object)).cloned();
            owners.extend(owner.map(|owner| (host, owner)));
        }
    }
    let stem = |id: &Id| match owners.get(id).filter(|&owner| *owner != nouns[id]) {
        Some(owner) => format!("{owner}_{}", nouns[id]),
        None => nouns[id].clone(),
    };
    let mut uses: HashMap<String, usize> = ["platform", "device", "context", "queue"].map(|it| (it.into(), 1)).into();
    ids.iter().for_each(|id| *uses.entry(stem(id)).or_default() += 1);
    let name = |id: &Id| if uses[&stem(id)] == 1 { stem(id) } else { format!("{}{}", stem(id), id.number) };
    ids.difference(spelled).map(|id| (*id, name(id))).collect()
}
