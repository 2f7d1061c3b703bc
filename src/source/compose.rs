//! Writes the text of one program that holds the kernels of several cases.

use super::Defines;
use super::names::{Names, Renaming, called_functions, is_function_name};
use super::template::Template;
use crate::text::c_string;
use std::fmt::Write;
use std::sync::Arc;

/// A larger kernel saves little more, and meets the limits of compilers: llvmpipe drops a switch's cases after the 80th.
const MOST_PARTS: usize = 64;

/// One kernel that a case wants, with its text looked up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub file: String,
    /// Text that a program holds once: without a template, the whole file.
    pub prelude: Arc<str>,
    pub template: Option<Template>,
    pub kernel: String,
    pub defines: Defines,
    pub part: Defines,
    pub options: String,
    /// The labels from [`Source::apart`](crate::Source::apart).
    pub share_key: Vec<String>,
    pub renaming: Renaming,
}

impl Unit {
    pub fn can_share_program(&self, other: &Self) -> bool {
        let compatible = match (&self.template, &other.template) {
            (None, None) => self.defines == other.defines,
            (mine, theirs) => mine.is_some() && theirs.is_some(),
        };
        compatible
            && self.share_key == other.share_key
            && self.renaming == other.renaming
            && self.options == other.options
            && self.prelude == other.prelude
    }

    /// Its build options, and the functions that the kernel itself calls or gets by a define.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        let text = self.template.as_ref().map_or(&self.prelude, |template| &template.text);
        let from_kernel = text.find(&format!("void {}(", self.kernel)).map_or(&**text, |start| &text[start..]);
        let body = from_kernel.split("\n}").next().unwrap_or_default();
        let values = self.defines.iter().chain(&self.part).map(|(_, value)| value.as_str());
        let named = values.clone().filter(|value| value.contains('_') && is_function_name(value));
        let options = self.options.split_whitespace().filter(|option| option.starts_with("-cl-"));
        values.chain([body]).flat_map(called_functions).chain(named).filter(|name| *name != self.kernel).chain(options)
    }

    pub fn can_share_kernel(&self, other: &Self) -> bool {
        self.kernel == other.kernel && self.defines == other.defines && self.template == other.template
    }
}

#[derive(Default)]
pub struct Composed {
    pub text: String,
    /// For each unit, the name of its kernel and the number of its part.
    pub kernels: Vec<(String, Option<u32>)>,
    /// The kernels of a whole file that have another name in the program, with that name.
    pub renamed: Defines,
    /// The kernels that have their own names.
    pub kept: Vec<String>,
}

/// The units must be distinct, and able to share a program.
pub fn compose(units: &[&Unit], names: &mut Names) -> Composed {
    let first = units[0];
    if first.template.is_none() {
        return whole(units, names);
    }
    let mut text = String::new();
    let mut kernels = vec![(String::new(), None); units.len()];
    quote(&mut text, &first.file, 1, &first.prelude);

    let mut instances: Vec<Vec<usize>> = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        let has_room = |members: &[usize]| members.len() < MOST_PARTS;
        match instances.iter_mut().find(|members| has_room(members) && units[members[0]].can_share_kernel(unit)) {
            Some(members) => members.push(index),
            None => instances.push(vec![index]),
        }
    }
    let keeps_name = instances.len() == 1 && (first.renaming == Renaming::None || !names.taken.contains(&first.kernel));
    for (number, members) in instances.iter().enumerate() {
        let parts: Vec<&Unit> = members.iter().map(|&index| units[index]).collect();
        let suffix = if keeps_name { String::new() } else { names.new_suffix() };
        let has_parts = instantiate(&mut text, &parts, &suffix, number + 1 < instances.len());
        for (part, &index) in (0..).zip(members) {
            kernels[index] = (format!("{}{suffix}", units[index].kernel), has_parts.then_some(part));
        }
    }
    Composed { text, kernels, renamed: Defines::new(), kept: Vec::from_iter(keeps_name.then(|| first.kernel.clone())) }
}

fn whole(units: &[&Unit], names: &mut Names) -> Composed {
    let (first, mut file) = (units[0], String::new());
    define(&mut file, &first.defines);
    quote(&mut file, &first.file, 1, &first.prelude);
    let mut composed = Composed::default();
    for (name, can_change) in first.renaming.kernels(&file, &first.options) {
        if can_change && names.taken.contains(name) {
            composed.renamed.push((name.to_owned(), format!("{name}{}", names.new_suffix())));
        } else {
            composed.kept.push(name.to_owned());
        }
    }
    define(&mut composed.text, &composed.renamed);
    composed.text += &file;
    composed.kernels = units.iter().map(|unit| (unit.kernel.clone(), None)).collect();
    composed
}

/// Writes one kernel, and tells whether its template has parts.
fn instantiate(text: &mut String, parts: &[&Unit], suffix: &str, more_follow: bool) -> bool {
    let unit = parts[0];
    let template = unit.template.as_ref().expect("only templates are instantiated");
    let mut defines = unit.defines.clone();
    if !suffix.is_empty() {
        let names = template.names.iter().filter(|&name| *name != unit.kernel).chain([&unit.kernel]);
        defines.extend(names.map(|name| (name.clone(), format!("{name}{suffix}"))));
    }
    define(text, &defines);

    let lines: Vec<&str> = template.text.split_inclusive('\n').collect();
    let marker = |words| lines.iter().position(|line| line.trim() == words);
    let excerpt = |text: &mut String, from: usize, to: usize| {
        quote(text, &unit.file, template.line + from, &lines[from..to].concat());
    };
    let block = marker("// each part").zip(marker("// end part")).filter(|(start, end)| start < end);
    if let Some((start, end)) = block {
        excerpt(text, 0, start);
        for (number, part) in parts.iter().enumerate() {
            let mut defines = part.part.clone();
            defines.push(("PART".into(), number.to_string()));
            define(text, &defines);
            excerpt(text, start + 1, end);
            undefine(text, &defines, &lines[start..end]);
        }
        excerpt(text, end + 1, lines.len());
    } else {
        excerpt(text, 0, lines.len());
    }
    if more_follow {
        undefine(text, &defines, &lines);
    }
    block.is_some()
}

/// Copies text so that the compiler reports it under its own file and line.
fn quote(text: &mut String, file: &str, line: usize, excerpt: &str) {
    if !excerpt.trim().is_empty() {
        let _ = writeln!(text, "#line {line} {}\n{}", c_string(&file.replace('\n', " ")), excerpt.trim_end());
    }
}

fn define(text: &mut String, defines: &Defines) {
    for (name, value) in defines {
        let _ = writeln!(text, "#define {name} {}", value.replace('\n', " \\\n"));
    }
}

/// Undoes `defines`, and those that `lines` make themselves.
fn undefine(text: &mut String, defines: &Defines, lines: &[&str]) {
    let own = lines.iter().filter_map(|line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define"));
    for definition in defines.iter().map(|(name, _)| name.as_str()).chain(own) {
        let name = definition.trim_start().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
        let _ = writeln!(text, "#undef {}", name.unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::template;

    const FILE: &str =
        "shared\n// template: other\nunused\n// template: k helper\nhead\n// each part\nbody\n// end part\ntail\n";

    fn unit(element: &str, operation: &str) -> Unit {
        let (prelude, template) = template::find(FILE, "k").unwrap();
        Unit {
            file: "f.cl".into(),
            prelude,
            template: Some(template),
            kernel: "k".into(),
            defines: vec![("T".into(), element.into())],
            part: vec![("OP(x)".into(), operation.into())],
            options: String::new(),
            share_key: Vec::new(),
            renaming: Renaming::Declared,
        }
    }

    #[test]
    fn parts_share_a_kernel_and_instances_get_their_own_names() {
        let composed = compose(&[&unit("int", "-x"), &unit("long", "-x"), &unit("int", "~x")], &mut Names::default());
        let kernel = |name: &str, part| (name.to_owned(), Some(part));
        assert_eq!(composed.kernels, [kernel("k_utest1", 0), kernel("k_utest2", 0), kernel("k_utest1", 1)]);
        assert_eq!(composed.text.matches("#line 7 \"f.cl\"\nbody").count(), 3);
        assert_eq!(composed.text.matches("shared").count(), 1);
        assert!(composed.text.contains("#define helper helper_utest1\n") && !composed.text.contains("unused"));
    }

    #[test]
    fn a_full_kernel_is_followed_by_another() {
        let units: Vec<Unit> = (0..=MOST_PARTS).map(|number| unit("int", &format!("x + {number}"))).collect();
        let kernels = compose(&Vec::from_iter(&units), &mut Names::default()).kernels;
        assert_eq!(kernels[MOST_PARTS - 1..], [("k_utest1".into(), Some(63)), ("k_utest2".into(), Some(0))]);
    }

    #[test]
    fn only_units_with_the_same_labels_share_a_program() {
        let labelled = |element, label: &str| Unit { share_key: vec![label.into()], ..unit(element, "-x") };
        assert!(labelled("int", "a").can_share_program(&labelled("long", "a")));
        assert!(!labelled("int", "a").can_share_program(&labelled("long", "b")));
        assert!(!labelled("int", "a").can_share_program(&unit("long", "-x")));
    }

    #[test]
    fn a_taken_name_changes_unless_it_must_stay() {
        let (mut names, template) = (Names::default(), unit("int", "-x"));
        let file = Unit { template: None, prelude: "kernel void k() {}".into(), ..template.clone() };
        assert!([&template, &file].iter().all(|unit| compose(&[unit], &mut names).kept == ["k"]));
        names.taken.insert("k".into());
        assert_eq!(compose(&[&template], &mut names).kernels[0].0, "k_utest1");
        let composed = compose(&[&file], &mut names);
        assert!(composed.text.starts_with("#define k k_utest2\n") && composed.renamed[0].1 == "k_utest2");
        for unit in [template, file] {
            let composed = compose(&[&Unit { renaming: Renaming::None, ..unit }], &mut names);
            assert!(composed.kernels[0].0 == "k" && !composed.text.contains("#define k "));
        }
    }
}
