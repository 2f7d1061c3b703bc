//! Does the part of the preprocessor's work that is the same on every driver.

use super::{CONTINUATION, Code, Line, is_identifier, is_space, tokens};
use std::collections::HashMap;

/// How the names begin that OpenCL C may define by itself.
const PREDEFINED: &str = "_ cl_ CL_ CLK_ FP_ M_ FLT_ DBL_ HALF_ CHAR_ SCHAR_ UCHAR_ SHRT_ USHRT_ INT_ UINT_ LONG_ ULONG_ \
    ATOMIC_ HUGE_VAL MAXFLOAT INFINITY NAN NULL MAX_WORK_DIM kernel_exec as_ true false";

#[derive(Clone)]
enum Macro {
    /// These tokens can stand in its place.
    Plain(Vec<String>),
    /// It has parameters, or reads better by its name.
    Kept,
    Undefined,
    /// It depends on the driver.
    Unknown,
}

/// Where a line stands in one `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Sought,
    Past,
    /// The driver decides, so the directives stay.
    Open,
}

struct Expander<'a> {
    options: &'a str,
    macros: HashMap<String, Macro>,
    branches: Vec<Branch>,
    /// For each open parenthesis, whether it may hold a macro's arguments.
    parentheses: Vec<bool>,
    follows_macro: bool,
}

impl Code {
    /// Settles the conditions on the text's own macros, and puts short macros in place. The definitions stay.
    pub fn expand(&mut self, options: &str) {
        let (macros, branches, parentheses) = Default::default();
        let mut expander = Expander { options, macros, branches, parentheses, follows_macro: false };
        self.lines = std::mem::take(&mut self.lines).into_iter().filter_map(|line| expander.line(line)).collect();
    }
}

impl Expander<'_> {
    fn line(&mut self, line: Line) -> Option<Line> {
        let is_skipped = |branches: &[Branch]| branches.iter().any(|it| matches!(it, Branch::Sought | Branch::Past));
        let words = line.words();
        match words[..] {
            ["#", "if" | "ifdef" | "ifndef", ..] => {
                let branch = if is_skipped(&self.branches) { Branch::Past } else { self.branch(&words[1..]) };
                self.branches.push(branch);
                (branch == Branch::Open).then_some(line)
            }
            ["#", "elif" | "else", ..] => {
                let before = self.branches.pop()?;
                let branch = match before {
                    Branch::Sought => self.branch(&words[1..]),
                    Branch::Taken | Branch::Past => Branch::Past,
                    Branch::Open => Branch::Open,
                };
                self.branches.push(branch);
                // The branches before it are gone.
                let first = |token: String| if token == "elif" && before != branch { "if".into() } else { token };
                (branch == Branch::Open).then(|| Line(line.0.into_iter().map(first).collect()))
            }
            ["#", "endif", ..] => (self.branches.pop()? == Branch::Open).then_some(line),
            _ if is_skipped(&self.branches) => None,
            ["#", directive @ ("define" | "undef"), name, ..] => {
                let meaning = match directive {
                    _ if self.branches.contains(&Branch::Open) => Macro::Unknown,
                    "undef" => Macro::Undefined,
                    _ => definition(&line),
                };
                self.macros.insert(name.to_owned(), meaning);
                Some(line)
            }
            ["#", ..] => Some(line),
            _ => Some(self.expanded(&line)).filter(|line| !line.words().is_empty()),
        }
    }

    fn branch(&self, directive: &[&str]) -> Branch {
        let holds = match directive {
            ["else"] => Some(true),
            ["ifdef", name] | [_, "defined", name] | [_, "defined", "(", name, ")"] => self.is_defined(name),
            ["ifndef", name] => self.is_defined(name).map(|is_defined| !is_defined),
            _ => None,
        };
        holds.map_or(Branch::Open, |holds| if holds { Branch::Taken } else { Branch::Sought })
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        match self.macros.get(name) {
            Some(Macro::Plain(_) | Macro::Kept) => Some(true),
            Some(Macro::Undefined) => Some(false),
            Some(Macro::Unknown) => None,
            None if self.is_in_options(name) || PREDEFINED.split(' ').any(|start| name.starts_with(start)) => None,
            None => Some(false),
        }
    }

    fn is_in_options(&self, name: &str) -> bool {
        tokens(self.options).any(|token| token == name || token.strip_prefix('D') == Some(name))
    }

    fn expanded(&mut self, line: &Line) -> Line {
        let mut result: Vec<String> = Vec::new();
        let mut has_vanished = false;
        for token in &line.0 {
            if std::mem::take(&mut has_vanished) && is_space(token) && result.last().is_none_or(|it| is_space(it)) {
                continue;
            }
            let replacement = self.replacement(token, &[]).filter(|_| !self.parentheses.contains(&true));
            let replacement = replacement.unwrap_or_else(|| vec![token.clone()]);
            has_vanished = replacement.is_empty();
            let is_operator = |token: &String| token.len() == 1 && "+-&|<>=/*".contains(token.as_str());
            let is_replaced = replacement.first() != Some(token);
            if is_replaced && result.last().is_some_and(is_operator) && replacement.first().is_some_and(is_operator) {
                result.push(" ".into());
            }
            replacement.iter().for_each(|token| self.pass(token));
            result.extend(replacement);
        }
        Line(result)
    }

    fn pass(&mut self, token: &str) {
        match token {
            _ if is_space(token) => return,
            "(" => self.parentheses.push(self.follows_macro),
            ")" => _ = self.parentheses.pop(),
            _ => {}
        }
        self.follows_macro = is_identifier(token) && (self.macros.contains_key(token) || self.is_in_options(token));
    }

    /// None if a macro turns up in its own expansion, or calls another.
    fn replacement(&self, token: &str, outer: &[&str]) -> Option<Vec<String>> {
        match self.macros.get(token) {
            _ if outer.contains(&token) => None,
            Some(Macro::Plain(body)) => {
                let outer = [outer, &[token]].concat();
                let parts: Option<Vec<_>> = body.iter().map(|token| self.replacement(token, &outer)).collect();
                Some(parts?.concat())
            }
            Some(Macro::Kept | Macro::Unknown) if !outer.is_empty() => None,
            _ => Some(vec![token.to_owned()]),
        }
    }
}

fn definition(line: &Line) -> Macro {
    let words = line.0.iter().enumerate().filter(|(_, token)| !is_space(token));
    let after_name = words.map(|(position, _)| position + 1).nth(2).unwrap_or(line.0.len());
    let body = &line.0[after_name..];
    let has = |wanted: &str| body.iter().any(|token| token == wanted);
    if body.first().is_some_and(|token| token == "(") || has("##") || has(CONTINUATION) && has(";") {
        return Macro::Kept;
    }
    let pieces: Vec<&[String]> = body.split(|token| is_space(token)).filter(|piece| !piece.is_empty()).collect();
    Macro::Plain(pieces.join(&" ".to_owned()))
}
