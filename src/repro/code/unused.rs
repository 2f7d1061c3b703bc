//! Finds the macros, functions, types and pragmas that nothing uses.

use super::{Code, Line, is_identifier, tokens};
use std::collections::HashSet;

/// The extensions whose pragma matters only to words that contain one of these. A dot is in a literal.
const EXTENSION_WORDS: [(&str, &[&str]); 4] = [
    ("cl_khr_fp64", &["double", "DBL_", "M_", "HUGE_VAL", "."]),
    ("cl_khr_fp16", &["half", "HALF_", "imageh", "_H", "."]),
    ("cl_khr_3d_image_writes", &["write_image"]),
    ("cl_khr_depth_images", &["depth"]),
];

/// Some lines that belong together.
struct Definition<'a> {
    lines: Vec<usize>,
    words: Vec<&'a str>,
    /// Absent if the lines have to stay whether or not they are used.
    name: Option<&'a str>,
}

impl Code {
    /// With no kernels named, all of them stay.
    pub fn drop_unused(&mut self, kernels: &[&str], options: &str) {
        let mut unused = self.definitions();
        let mut used: HashSet<&str> =
            kernels.iter().copied().chain(tokens(options).filter(|it| is_identifier(it))).collect();
        let is_kernel = |definition: &Definition| definition.words.iter().any(|it| ["kernel", "__kernel"].contains(it));
        loop {
            let is_used = |it: &mut Definition| {
                it.name.is_none_or(|name| is_named(name, &used)) || kernels.is_empty() && is_kernel(it)
            };
            let found: Vec<Definition> = unused.extract_if(.., is_used).collect();
            if found.is_empty() {
                break;
            }
            used.extend(found.iter().flat_map(|definition| &definition.words));
        }
        let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit() || c == '.') && word != ".";
        let counts = |word: &&&str| is_identifier(word) || is_number(word) && !word.ends_with('f');
        let is_needed = |extension: &str| {
            let known = EXTENSION_WORDS.iter().find(|(name, _)| *name == extension);
            let mut words = used.iter().filter(counts).filter(|word| !word.starts_with("cl_khr_"));
            let has_part = |word: &str, parts: &[&str]| {
                parts.iter().any(|&part| if part == "M_" { word.starts_with(part) } else { word.contains(part) })
            };
            known.is_none_or(|(_, parts)| words.any(|word| has_part(word, parts)))
        };
        let dropped: HashSet<usize> = unused.into_iter().flat_map(|definition| definition.lines).collect();
        let mut kept: Vec<Line> = Vec::new();
        for (_, line) in self.lines.iter().enumerate().filter(|(position, _)| !dropped.contains(position)) {
            let follows_if =
                kept.last().is_some_and(|it| matches!(it.words()[..], ["#", "if" | "ifdef" | "ifndef", ..]));
            match line.words()[..] {
                ["#", "pragma", "OPENCL", "EXTENSION", extension, ":", "enable"] if !is_needed(extension) => {}
                ["#", "endif", ..] if follows_if => _ = kept.pop(),
                _ => kept.push(line.clone()),
            }
        }
        self.lines = kept;
    }

    /// Whether a launch may leave something in the program for a later one.
    pub fn may_have_variables(&self) -> bool {
        let definitions = self.definitions();
        let is_variable = |it: &Definition| it.name.is_none() && !matches!(it.words[..], ["#" | "enum", ..]);
        self.occurrences("static") > 0 || definitions.iter().any(is_variable)
    }

    fn definitions(&self) -> Vec<Definition<'_>> {
        let macro_name = |line| if let ["#", "define", name, ..] = Line::words(line)[..] { Some(name) } else { None };
        let macros: HashSet<&str> = self.lines.iter().filter_map(macro_name).collect();
        let mut definitions = Vec::new();
        let (mut lines, mut words, mut depth) = (Vec::new(), Vec::new(), 0);
        for (position, line) in self.lines.iter().enumerate() {
            let own = line.words();
            if line.is_directive() {
                let name = if let ["#", "define" | "undef", name, ..] = own[..] { Some(name) } else { None };
                definitions.push(Definition { lines: vec![position], words: own, name });
                continue;
            }
            depth += own.iter().map(|word| nesting(word)).sum::<i32>();
            lines.push(position);
            words.extend(own);
            if depth == 0 && matches!(words.last(), Some(&(";" | "}"))) {
                let (lines, words) = (std::mem::take(&mut lines), std::mem::take(&mut words));
                definitions.push(Definition { name: defined_name(&words, &macros), lines, words });
            }
        }
        definitions.extend((!lines.is_empty()).then_some(Definition { lines, words, name: None }));
        definitions
    }
}

fn nesting(word: &str) -> i32 {
    i32::from(matches!(word, "{" | "(")) - i32::from(matches!(word, "}" | ")"))
}

/// The name, if the words define one function or one type, and nothing else.
fn defined_name<'a>(words: &[&'a str], macros: &HashSet<&str>) -> Option<&'a str> {
    let (mut outermost, mut depth) = (Vec::new(), 0);
    for &word in words {
        outermost.extend((depth == 0).then_some(word));
        depth += nesting(word);
    }
    let is_plain =
        |before: &[&str]| !before.iter().any(|word| matches!(*word, ";" | "," | "{") || macros.contains(word));
    let name = match outermost[..] {
        ["typedef", "struct" | "union", "{", name, ";"] | ["typedef", _, name, ";"] if !words.contains(&"enum") => name,
        [ref before @ .., name, "(", "{"] if is_plain(before) && name != "__attribute__" => name,
        _ => return None,
    };
    Some(name).filter(|name| is_identifier(name) && !macros.contains(name))
}

/// Where tokens are pasted, any name can come about that the words in use add up to.
fn is_named(name: &str, used: &HashSet<&str>) -> bool {
    let is_pasted = |at: usize| used.contains(&name[..at]) && is_named(&name[at..], used);
    used.contains(name) || used.contains("##") && name.is_ascii() && (1..name.len()).any(is_pasted)
}
