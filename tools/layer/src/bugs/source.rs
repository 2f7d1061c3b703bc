//! Bugs planted in a program's source, and the reader of their catalogue in `bugs/`.

use super::wrapper::Wrapper;
use super::{Bug, Kind, hints_from};
use crate::arguments::{Input, Text};
use crate::calls::{Call, CreateProgram};

const FILES: [&str; 8] = [
    include_str!("../../bugs/work_item.txt"),
    include_str!("../../bugs/subgroup.txt"),
    include_str!("../../bugs/workgroup.txt"),
    include_str!("../../bugs/barrier.txt"),
    include_str!("../../bugs/atomic.txt"),
    include_str!("../../bugs/compiler.txt"),
    include_str!("../../bugs/builtin.txt"),
    include_str!("../../bugs/image.txt"),
];

const HALF_AND_DOUBLE: &str = "\
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
";

/// A bug of the compiler or of its builtin library.
#[derive(Default)]
pub struct SourceBug {
    /// The preprocessor condition under which the wrapped builtins exist.
    condition: &'static str,
    wrapper: Option<Wrapper>,
    /// A word, and a directive to put before any source that has it.
    directives: Vec<(&'static str, &'static str)>,
    replacements: Vec<(&'static str, &'static str)>,
}

impl SourceBug {
    /// What the driver gets in place of `source`.
    pub fn apply(&self, source: &str) -> String {
        let mut prelude = String::new();
        // Token pasting can form any name.
        let may_call = |wrapper: &&Wrapper| source.contains(wrapper.builtin) || source.contains("##");
        if let Some(wrapper) = self.wrapper.as_ref().filter(may_call) {
            prelude = format!("#if {}\n{HALF_AND_DOUBLE}{}#endif\n", self.condition, wrapper.definition());
        }
        for (_, directive) in self.directives.iter().filter(|(word, _)| source.contains(word)) {
            prelude += &format!("{directive}\n");
        }
        if !prelude.is_empty() {
            prelude += "#line 1\n";
        }
        prelude + &self.replacements.iter().fold(source.to_owned(), |text, (from, to)| text.replace(from, to))
    }

    /// A program that builds only if the bug does, and if the bug replaces the calls that it is meant to.
    pub fn probe(&self) -> String {
        let calls = self.wrapper.as_ref().map(Wrapper::probe).unwrap_or_default();
        let words: String = self.directives.iter().map(|(word, _)| *word).collect();
        self.apply(&format!("// {words}\n#if {}\n{calls}#endif\nkernel void probe(void) {{}}\n", self.condition))
    }
}

pub(super) fn plant(bugs: Vec<SourceBug>) {
    CreateProgram::before(move |call| {
        let source = call.source();
        let planted = bugs.iter().fold(source.clone(), |source, bug| bug.apply(&source));
        if planted != source {
            (call.count, call.strings, call.lengths) = (1, Input::new(vec![Text::new(planted)]), Input::NULL);
        }
    });
}

pub(super) fn catalogue() -> impl Iterator<Item = Bug> {
    FILES.into_iter().flat_map(parse)
}

/// docs/planted-bugs.md describes the format. The files are part of the program, so a mistake in them panics.
fn parse(file: &'static str) -> Vec<Bug> {
    let (mut families, mut condition) = ("", "1");
    let mut bugs = Vec::new();
    for line in file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("families", names) => families = names,
            ("needs", expression) => condition = expression,
            ("bug", rest) => {
                let (name, hints) = rest.split_once(' ').unwrap_or((rest, ""));
                bugs.push(Bug {
                    name,
                    families: families.split_whitespace().collect(),
                    hints: hints_from(hints).collect(),
                    kind: Kind::Source(SourceBug { condition, ..SourceBug::default() }),
                });
            }
            _ => add_change(bugs.last_mut(), line).unwrap_or_else(|| panic!("bad line in the catalogue: {line}")),
        }
    }
    bugs
}

fn add_change(bug: Option<&mut Bug>, line: &'static str) -> Option<()> {
    let Bug { kind: Kind::Source(bug), hints, .. } = bug? else { return None };
    match line.split_once(' ')? {
        ("with", rest) => bug.directives.push(rest.split_once(": ")?),
        ("replace", rest) => bug.replacements.push(rest.split_once(" => ")?),
        _ if bug.wrapper.is_some() => return None,
        _ => hints.extend(bug.wrapper.insert(Wrapper::parse(line)?).hints()),
    }
    Some(())
}
