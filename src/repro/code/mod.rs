//! OpenCL C as lines of tokens, and ways to shorten it that leave its meaning alone.

mod macros;
mod unused;

use crate::source::RENAMED;
use regex::bytes::Regex;
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::LazyLock;

const CONTINUATION: &str = "\\\n";
/// Leaves room for the quotes and the indentation of a C string.
const WIDTH: usize = 110;

#[derive(Clone)]
pub struct Code {
    lines: Vec<Line>,
}

/// A line with those that continue it. It has white space, but no comments.
#[derive(Clone, Default)]
struct Line(Vec<String>);

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"/\*.*?\*/|//(?:\\\n|[^\n])*";
        let quoted = r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
        let others = r"\\\n|\.?\d(?:[eEpP][+-]|[\w.])*|\w+|##|[ \t]+|[\x80-\xff]+|.";
        Regex::new(&format!("(?s-u){comment}|{quoted}|{others}")).expect("the pattern is valid")
    });
    TOKEN.find_iter(text.as_bytes()).map(|token| &text[token.range()])
}

fn is_space(token: &str) -> bool {
    token == CONTINUATION || token.trim().is_empty()
}

fn is_identifier(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

impl Line {
    /// The tokens that are not white space.
    fn words(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).filter(|token| !is_space(token)).collect()
    }

    /// The text, cut at the spaces after commas and operators, and after each continuation.
    fn pieces(&self) -> Vec<String> {
        let mut pieces = vec![String::new()];
        for token in &self.0 {
            let last = pieces.len() - 1;
            let follows_mark = pieces[last].ends_with([',', ';', '+', '=', '?', ':', '&', '|']);
            pieces[last] += token;
            if token == CONTINUATION || is_space(token) && follows_mark {
                pieces.push(String::new());
            }
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }

    fn is_directive(&self) -> bool {
        self.words().first() == Some(&"#")
    }
}

impl Code {
    /// None for text whose meaning may rest on its layout, or on other files.
    pub fn parse(text: &str) -> Option<Self> {
        let splits_a_token = text.match_indices(CONTINUATION).any(|(at, _)| !text[..at].ends_with(' '));
        if splits_a_token || ["\r", "??", "%:", "<%"].iter().any(|mark| text.contains(mark)) {
            return None;
        }
        let (mut lines, mut line) = (Vec::new(), Line::default());
        for token in tokens(text).chain(["\n"]) {
            match token {
                "__LINE__" | "__FILE__" | "__func__" | "include" => return None,
                "\n" => lines.push(std::mem::take(&mut line)),
                _ if token.starts_with("//") => {}
                _ if token.starts_with("/*") => line.0.push(" ".into()),
                _ => line.0.push(token.into()),
            }
        }
        lines.retain(|line| !matches!(line.words()[..], [] | ["#", "line", ..]));
        Some(Self { lines })
    }

    /// Of the blocks that a template repeats for each part, drops the code of all but these.
    pub fn keep_parts(&mut self, parts: &BTreeSet<u32>) {
        let mut is_wanted = true;
        self.lines.retain(|line| {
            match line.words()[..] {
                ["#", "define", "PART", number] => is_wanted = number.parse().map_or(true, |it| parts.contains(&it)),
                ["#", "undef", "PART"] => is_wanted = true,
                _ => {}
            }
            is_wanted || line.is_directive()
        });
    }

    /// Takes back the suffixes that kept a worker's kernels apart, and gives the new name for each old one.
    pub fn restore_names(&mut self) -> HashMap<String, String> {
        let mut taken: BTreeSet<String> = self.words().map(Into::into).collect();
        let mut restored = HashMap::new();
        for word in taken.clone().into_iter().filter(|word| is_identifier(word)) {
            if let Some((name, number)) = word.rsplit_once(RENAMED)
                && number.parse::<usize>().is_ok()
                && taken.insert(name.to_owned())
            {
                restored.insert(word.clone(), name.to_owned());
            }
        }
        for token in self.lines.iter_mut().flat_map(|line| &mut line.0) {
            if let Some(name) = restored.get(token) {
                token.clone_from(name);
            }
        }
        restored
    }

    /// The names of a kernel's parameters, as far as no macro hides them.
    pub fn parameters(&self, kernel: &str) -> Vec<&str> {
        let words: Vec<&str> = self.words().collect();
        let Some(start) = words.windows(3).position(|three| three == ["void", kernel, "("]) else { return Vec::new() };
        let (mut names, mut depth) = (Vec::new(), 0);
        for pair in words[start + 2..].windows(2) {
            depth += i32::from(pair[0] == "(") - i32::from(pair[0] == ")");
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(pair[1], "," | ")") {
                names.push(if is_identifier(pair[0]) { pair[0] } else { "argument" });
            }
        }
        names
    }

    pub fn occurrences(&self, name: &str) -> usize {
        self.words().filter(|word| *word == name).count()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().flat_map(Line::words)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.lines {
            let indent = line.0.first().filter(|token| is_space(token)).map_or("", String::as_str);
            let (mut text, mut column) = (String::new(), 0);
            for (position, piece) in line.pieces().iter().enumerate() {
                if position > 0 && !line.is_directive() && column + piece.trim_end().len() > WIDTH {
                    text = format!("{}\n{indent}    ", text.trim_end());
                    column = indent.len() + 4;
                }
                if let Some(last) = piece.strip_suffix(CONTINUATION) {
                    (text, column) = (format!("{} {CONTINUATION}", (text + last).trim_end()), 0);
                } else {
                    (text, column) = (text + piece, column + piece.len());
                }
            }
            writeln!(f, "{}", text.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortened(text: &str, options: &str, kernels: &[&str]) -> String {
        let mut code = Code::parse(text).unwrap();
        code.expand(options);
        code.drop_unused(kernels, options);
        code.to_string()
    }

    #[test]
    fn what_the_kernel_does_not_use_is_dropped() {
        let text = "// a\n#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n#define T int\n\
            #define OTHER 1\ntypedef int Spare;\nT one() { return 1; }\nkernel void j() {\n    one();\n}\n\
            kernel void k(global T *out) {\n#ifdef Y\n    y;\n#else\n    *out = one(); // b\n#endif\n}\n";
        let short = "int one() { return 1; }\nkernel void k(global int *out) {\n    *out = one();\n}\n";
        assert_eq!(shortened(text, "", &["k"]), short);
    }

    #[test]
    fn what_the_driver_or_the_options_define_is_left_to_them() {
        for name in ["FLT_MAX", "cl_khr_fp16", "__IMAGE_SUPPORT__", "GIVEN"] {
            let text = format!("#ifdef {name}\n#define N 1\n#else\n#define N 2\n#endif\nkernel void k() {{ N; }}\n");
            assert_eq!(shortened(&text, "-DGIVEN=1", &["k"]), text);
        }
    }

    #[test]
    fn a_macro_s_arguments_and_pasted_names_are_left_alone() {
        let used = "#define A 1, 2\n#define F(x) G_##x\n#define G_A 3\n";
        let kernel = "kernel void k() { F(A); }\n";
        assert_eq!(shortened(&format!("{used}#define G_B 4\n{kernel}"), "", &["k"]), format!("{used}{kernel}"));
        let recursive = "#define a a + 1\nkernel void k() { a; }\n";
        assert_eq!(shortened(recursive, "", &["k"]), recursive);
        assert_eq!(shortened("#define N -1\nint a = -N;", "", &[]), "int a = - -1;\n");
    }

    #[test]
    fn a_variable_outside_a_function_is_state() {
        let has_state = |text| Code::parse(text).unwrap().may_have_variables();
        assert!(has_state("global int a;") && has_state("void f() { static global int a; }"));
        assert!(has_state("#define DECLARE(x) global int x;\nDECLARE(a)\nvoid f() {}"));
        assert!(!has_state("typedef struct { int a; } S;\nvoid f() { int a; }"));
    }

    #[test]
    fn parameters_have_their_names() {
        let code = Code::parse("kernel void k(global int *out, uint n) { f(a, b); }").unwrap();
        assert_eq!(code.parameters("k"), ["out", "n"]);
    }
}
