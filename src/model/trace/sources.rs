//! The OpenCL C in a trace.

use super::{Action, Argument, Call, Step};
use crate::model::{Id, Role};

/// What a case gave to one call of `clCreateProgramWithSource`.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramSource {
    pub program: Id,
    /// The strings, joined.
    pub text: String,
    /// The options of each build or compilation of the program, in order; a header has none.
    pub builds: Vec<String>,
}

/// In the order of their creation.
pub fn program_sources(steps: &[Step]) -> Vec<ProgramSource> {
    let mut sources: Vec<ProgramSource> = Vec::new();
    for step in steps {
        let Action::Call(call) = &step.action else { continue };
        match (call.function.role, call.result, call.argument(0)) {
            (Some(Role::TakeSource), Some(program), _) => {
                sources.push(ProgramSource { program, text: joined_strings(call), builds: Vec::new() });
            }
            (Some(Role::Build | Role::Compile), _, Some(Argument::Object(program))) => {
                if let Some(source) = sources.iter_mut().find(|source| source.program == *program) {
                    source.builds.push(call.argument(3).and_then(Argument::text).unwrap_or_default().to_owned());
                }
            }
            _ => {}
        }
    }
    sources
}

fn joined_strings(call: &Call) -> String {
    let [strings, lengths] = [2, 3].map(|position| call.argument(position).map_or(&[][..], Argument::items));
    let mut joined = Vec::new();
    for (index, string) in strings.iter().enumerate() {
        let bytes = string.text().unwrap_or_default().as_bytes();
        // A length of 0 means the whole string, as no length does.
        let length = lengths.get(index).and_then(Argument::unsigned).filter(|&length| length > 0);
        joined.extend(bytes.iter().take(length.map_or(bytes.len(), |length| length as usize)));
    }
    String::from_utf8_lossy(&joined).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ObjectKind::Program;
    use crate::model::trace::Element;

    #[test]
    fn a_source_is_cut_to_its_lengths_and_has_its_own_options() {
        let [first, second] = [1, 2].map(|number| Id { number, kind: Program });
        let create = |program, strings: &[&str], lengths: &[u64]| {
            let strings = Argument::List(Element::Text, strings.iter().map(|&it| Argument::Text(it.into())).collect());
            let lengths = Argument::List(Element::Size, lengths.iter().copied().map(Argument::Unsigned).collect());
            Call::example(Some(Role::TakeSource), [Argument::Null, Argument::Null, strings, lengths], Some(program))
        };
        let build = [Argument::Object(second), Argument::Null, Argument::Null, Argument::Text("-DX".into())];
        let calls = [
            create(first, &["abc", "de"], &[2, 0]),
            create(second, &["f"], &[]),
            Call::example(Some(Role::Build), build, None),
        ];
        assert_eq!(
            program_sources(&calls.map(|call| Step { thread: 0, action: Action::Call(call) })),
            [
                ProgramSource { program: first, text: "abde".into(), builds: Vec::new() },
                ProgramSource { program: second, text: "f".into(), builds: vec!["-DX".into()] },
            ]
        );
    }
}
