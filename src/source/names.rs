//! Keeps the kernels of a process's programs from having the same name.
//!
//! A driver that finds kernels by name can run an earlier case's in place of one that it failed to
//! load, as PoCL 7.1 does. The case would then pass after others and fail alone.

use regex::bytes::Regex;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::sync::LazyLock;

/// Stands between the own name of a renamed kernel and a number.
pub const RENAMED: &str = "_utest";

/// Which kernels of a source may get another name, if theirs is taken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Renaming {
    None,
    Declared,
    /// These, even if macros make them.
    Listed(Arc<BTreeSet<String>>),
}

/// The names of the kernels that the process has built.
#[derive(Default)]
pub struct Names {
    pub taken: HashSet<String>,
    suffixes: usize,
}

impl Names {
    /// Unlike a bare number, it is not likely to give a name that a source has of its own.
    pub fn new_suffix(&mut self) -> String {
        self.suffixes += 1;
        format!("{RENAMED}{}", self.suffixes)
    }
}

impl Renaming {
    /// The kernels of a whole file, each with whether a macro can rename it and change nothing more.
    pub fn kernels<'a>(&'a self, text: &'a str, options: &str) -> Vec<(&'a str, bool)> {
        let tokens = tokens(text);
        let is_declaration = |at: usize| at > 0 && tokens[at - 1] == "void" && tokens.get(at + 1) == Some(&"(");
        let names: BTreeSet<&str> = match self {
            Self::Listed(names) => names.iter().map(String::as_str).collect(),
            _ => (0..tokens.len()).filter(|&at| is_declaration(at)).map(|at| tokens[at]).collect(),
        };
        let reads_own_name =
            tokens.iter().any(|&token| matches!(token, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__"));
        let in_text = (0..tokens.len()).filter(|&at| !is_declaration(at)).map(|at| tokens[at]);
        let definitions = options.split("-D").skip(1).filter_map(|rest| rest.split_whitespace().next());
        let used: HashSet<&str> =
            in_text.chain(definitions.flat_map(self::tokens)).filter(|token| names.contains(token)).collect();
        let can_change = |name: &str| *self != Self::None && !reads_own_name && !used.contains(name);
        names.into_iter().filter(|name| is_plain_identifier(name)).map(|name| (name, can_change(name))).collect()
    }
}

/// The line, from 1, that has `void NAME(` for this kernel.
pub fn kernel_line(text: &str, name: &str) -> Option<usize> {
    let declares =
        |line: &str| line.contains(name) && tokens(line).windows(3).any(|three| three == ["void", name, "("]);
    text.lines().position(declares).map(|index| index + 1)
}

/// Macros have capitals, and keywords can stand before a bracket too.
pub fn is_function_name(word: &str) -> bool {
    is_plain_identifier(word)
        && !word.contains(|c: char| c.is_ascii_uppercase())
        && !["if", "for", "while", "switch", "return", "sizeof", "defined", "else"].contains(&word)
}

pub fn called_functions(text: &str) -> Vec<&str> {
    tokens(text).windows(2).filter(|pair| pair[1] == "(" && is_function_name(pair[0])).map(|pair| pair[0]).collect()
}

fn is_plain_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The words, strings and marks of C source, without its comments.
fn tokens(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?s-u)/\*.*?(?:\*/|\z)|//[^\n]*|"(?:\\[[:ascii:]]|[^"\n])*"?|\w+|[[:punct:]]"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let tokens = TOKEN.find_iter(text.as_bytes()).map(|token| &text[token.range()]);
    tokens.filter(|token| !token.starts_with("/*") && !token.starts_with("//")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#"/*! kernel_name: plain, é */ // plain
        kernel void
        plain (global int *out) { printf("//\é"); called(out); }
        kernel void called(global int *out) {}
        kernel void clz(global int *out) { *out = clz(1); }
        kernel void __attribute__((reqd_work_group_size(1, 1, 1))) late(void) {}
        kernel void FROM_OPTIONS() {}
        #define MAKE(type) kernel void made_##type() {}
        MAKE(int)
        __kernel void twice();
        __kernel void twice() {}"#;

    fn changeable<'a>(renaming: &'a Renaming, text: &'a str) -> Vec<&'a str> {
        let kernels = renaming.kernels(text, "-I plain -D FROM_OPTIONS=k");
        kernels.into_iter().filter_map(|(name, can_change)| can_change.then_some(name)).collect()
    }

    #[test]
    fn only_a_name_that_nothing_else_uses_can_change() {
        assert_eq!(changeable(&Renaming::Declared, TEXT), ["plain", "twice"]);
        assert!(changeable(&Renaming::Declared, &format!("{TEXT} __func__")).is_empty());
        assert!(changeable(&Renaming::None, TEXT).is_empty());
    }

    #[test]
    fn a_listed_name_can_come_from_a_macro_and_must_be_an_identifier() {
        let listed = Renaming::Listed(Arc::new(["made_int", "clz", "x\n#error"].map(Into::into).into()));
        assert_eq!(changeable(&listed, TEXT), ["made_int"]);
    }
}
