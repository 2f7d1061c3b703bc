//! One recorded call of an OpenCL function.

use crate::model::{Function, Id, ObjectKind, ParameterType};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub function: Function,
    /// As the device's revision of the function takes them, less `errcode_ret`.
    pub arguments: Vec<(ParameterType, Argument)>,
    /// What the function returns, if that is more than a status.
    pub result: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    Null,
    Signed(i64),
    Unsigned(u64),
    /// One of the API's constants, or the union of several.
    Constants {
        names: Vec<String>,
        value: u64,
    },
    /// A bit field: the names of its bits, and those of its bits that have none.
    Flags {
        names: Vec<String>,
        unnamed: u64,
        value: u64,
    },
    /// A value that the test has spelled itself. The objects in it have an [`Action::Spelled`](super::Action::Spelled).
    Verbatim {
        spelling: String,
        value: u64,
    },
    Text(String),
    Object(Id),
    /// The place that holds an object, or receives one.
    AddressOf(Id),
    /// The start of host data, for a parameter that points to `void` or to some type.
    Data {
        id: Id,
        is_typed: bool,
    },
    /// The address some bytes into host data, or past a pointer that the driver returned.
    Offset {
        base: Id,
        bytes: usize,
    },
    /// An array; NULL if it is empty.
    List(Element, Vec<Argument>),
    /// A `cl_image_desc`.
    Image {
        /// The name of a `CL_MEM_OBJECT_IMAGE*` constant.
        kind: String,
        code: u32,
        extent: [usize; 4],
        pitches: [usize; 2],
        buffer: Option<Id>,
    },
    HostFunction(HostFunction),
}

/// The functions of the harness that a driver can be given to call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HostFunction {
    EventCallback,
    /// For a context's destructor, a memory object or a program.
    ObjectCallback,
    ContextErrorCallback,
    SvmFreeCallback,
    NativeKernel,
}

/// What a list holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Element {
    Object(ObjectKind),
    Size,
    Ulong,
    /// The properties that are as wide as a pointer.
    Intptr,
    Text,
    Bytes,
    Address,
}

impl Call {
    pub fn argument(&self, position: usize) -> Option<&Argument> {
        self.arguments.get(position).map(|(_, argument)| argument)
    }

    /// All that the call takes or returns.
    pub fn ids(&self) -> Vec<Id> {
        self.arguments.iter().flat_map(|(_, argument)| argument.ids()).chain(self.result).collect()
    }
}

impl Argument {
    pub fn ids(&self) -> Vec<Id> {
        match self {
            Self::Object(id) | Self::AddressOf(id) | Self::Data { id, .. } | Self::Offset { base: id, .. } => vec![*id],
            Self::List(_, items) => items.iter().flat_map(Self::ids).collect(),
            Self::Image { buffer, .. } => Vec::from_iter(*buffer),
            Self::Null
            | Self::Signed(_)
            | Self::Unsigned(_)
            | Self::Constants { .. }
            | Self::Flags { .. }
            | Self::Verbatim { .. }
            | Self::Text(_)
            | Self::HostFunction(_) => Vec::new(),
        }
    }

    /// The value of an unsigned integer, however it is spelled.
    pub fn unsigned(&self) -> Option<u64> {
        match *self {
            Self::Unsigned(value)
            | Self::Constants { value, .. }
            | Self::Flags { value, .. }
            | Self::Verbatim { value, .. } => Some(value),
            _ => None,
        }
    }

    /// Empty for anything but a list.
    pub fn items(&self) -> &[Self] {
        if let Self::List(_, items) = self { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

#[cfg(test)]
impl Call {
    /// A call of a made-up core function.
    pub fn example(
        role: Option<crate::model::Role>,
        arguments: impl IntoIterator<Item = Argument>,
        result: Option<Id>,
    ) -> Self {
        use crate::model::{Account, Provider, Returns, Version};
        let function = Function {
            name: "clExample".into(),
            provider: Provider::Core(Version(1, 0)),
            returns: result.map_or(Returns::Status, |id| Returns::Object(id.kind)),
            account: Account::Run,
            role,
        };
        let arguments = arguments.into_iter().map(|argument| (ParameterType::Pointer, argument)).collect();
        Self { function, arguments, result }
    }
}
