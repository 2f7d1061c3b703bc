//! Gives the sections of a file their meaning.

use super::argument::{Argument, Memory, too_large};
use super::header::{self, Kind, Section, Setting};
use super::words::{Words, quote};
use super::{Code, FEATURE_PREFIX, KernelFile, LARGEST_ARGUMENTS, Launch, Malformed, Requirements, at};
use crate::source::Renaming;
use crate::{NdRange, Version};
use regex::bytes::{Regex, RegexBuilder};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

const LAUNCH_KEYS: [&str; 7] =
    ["name", "kernel_name", "dimensions", "global_size", "local_size", "global_offset", "expect_test_fail"];
const TEST_KEYS: [&str; 2] = ["arg_in", "arg_out"];
const CONFIG_KEYS: [&str; 13] = [
    "clc_version_min",
    "clc_version_max",
    "platform_regex",
    "device_regex",
    "require_platform_extensions",
    "require_device_extensions",
    "require_device_features",
    "need_image_support",
    "program_source_file",
    "program_binary_file",
    "program_spirv_file",
    "build_options",
    "expect_build_fail",
];

/// Reads a file that lies beside the one being parsed.
pub type Neighbours<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// `is_source` tells OpenCL C with a header from a `.program_test` file.
pub fn file(text: &str, is_source: bool, neighbours: Neighbours) -> Result<KernelFile, Malformed> {
    // A driver would take it for the end of the source.
    if let Some(index) = text.lines().position(|line| line.contains('\0')) {
        return Err(at(index + 1)("this is not a text file: it holds a NUL character"));
    }
    let sections = if is_source { header::in_comment(text) } else { header::sections(text, 1) }?;
    let (config, rest) = sections.split_first().ok_or_else(|| at(1)(header::NO_TEST))?;
    let misplaced = rest.iter().find(|section| section.kind == Kind::Config);
    if let Some(section) = Some(config).filter(|first| first.kind != Kind::Config).or(misplaced) {
        return Err(at(section.line)("a file has one [config] section, before all others"));
    }

    let (mut defaults, mut requirements) = (Shape::default(), Requirements::default());
    let (mut build_options, mut expect_build_fail) = (String::new(), false);
    let mut programs = Vec::from_iter(is_source.then(|| (1, Code::Source { file: None, text: text.into() })));
    each_setting(config, &CONFIG_KEYS, |Setting { key, line, .. }, words| {
        match key.as_str() {
            "build_options" => build_options = rest_of(words).to_owned(),
            "expect_build_fail" => expect_build_fail = words.flag()?,
            "program_binary_file" => programs.push((*line, Code::Binary(neighbours(rest_of(words))?))),
            "program_spirv_file" => programs.push((*line, spirv(neighbours(rest_of(words))?)?)),
            "program_source_file" => {
                let file = rest_of(words);
                let text = crate::text::decode(&neighbours(file)?).into();
                programs.push((*line, Code::Source { file: Some(file.to_owned()), text }));
            }
            "kernel_name" if words.eat("NULL") => {}
            key if LAUNCH_KEYS.contains(&key) => defaults.set(key, words)?,
            key => requirements.set(key, words)?,
        }
        Ok(())
    })?;

    let mut tests = Vec::new();
    for section in rest {
        match section.kind {
            Kind::Test if expect_build_fail => {
                return Err(at(section.line)("a program that must not build cannot have a [test]"));
            }
            Kind::Test => tests.push(launch(section, Shape { name: None, ..defaults.clone() })?),
            _ if !programs.is_empty() => return Err(second_program(section.line)),
            Kind::Source => {
                // Blank lines keep the compiler's line numbers those of the file.
                let text = ("\n".repeat(section.line) + &section.text).into();
                programs.push((section.line, Code::Source { file: None, text }));
            }
            _ => programs.push((section.line, Code::Binary(section.text.clone().into_bytes()))),
        }
    }
    let code = only_program(programs, config.line)?;
    let comment = text.lines().map_while(|line| line.trim().strip_prefix("//")).map(str::trim);
    let mut summary: Vec<String> = comment.map(Into::into).collect();
    if summary.is_empty() {
        summary.extend(defaults.name.map(Into::into));
    }
    let kernel_name = defaults.kernel_name.map(Into::into);
    let launched = tests.iter().map(|test| test.kernel_name.clone()).collect();
    // A name can be the reason why a program must not build.
    let renaming = if expect_build_fail { Renaming::None } else { Renaming::Listed(Arc::new(launched)) };
    Ok(KernelFile { summary, requirements, code, build_options, expect_build_fail, kernel_name, tests, renaming })
}

/// A module starts with a magic number, and then its version.
fn spirv(module: Vec<u8>) -> Result<Code, String> {
    match module[..] {
        [0x03, 0x02, 0x23, 0x07, 0, minor, major, 0, ..] => {
            Ok(Code::Spirv { version: Version(major.into(), minor.into()), module })
        }
        _ => Err("this is not a little-endian SPIR-V module; spirv-as makes one from assembly".into()),
    }
}

fn second_program(line: usize) -> Malformed {
    at(line)("the file already has a program; a .cl file is its own")
}

fn only_program(mut programs: Vec<(usize, Code)>, config_line: usize) -> Result<Code, Malformed> {
    match &programs[..] {
        [] => Err(at(config_line)("there is no program: add program_source_file or a [program source] section")),
        [(line, Code::Source { text, .. })] if text.trim().is_empty() || text.contains('\0') => {
            Err(at(*line)("the program is empty, or is not text"))
        }
        [(line, Code::Binary(bytes))] if bytes.is_empty() => Err(at(*line)("the program is empty")),
        [_] => Ok(programs.remove(0).1),
        [_, (line, _), ..] => Err(second_program(*line)),
    }
}

/// Hands each setting to `apply`, which must use up its value.
fn each_setting<'a>(
    section: &'a Section,
    own_keys: &[&str],
    mut apply: impl FnMut(&'a Setting, &mut Words<'a>) -> Result<(), String>,
) -> Result<(), Malformed> {
    let mut seen = HashSet::new();
    for setting in &section.settings {
        let (key, here) = (setting.key.as_str(), at::<String>(setting.line));
        if !LAUNCH_KEYS.contains(&key) && !own_keys.contains(&key) {
            return Err(here(unknown_key(key)));
        }
        if !seen.insert(key) && !TEST_KEYS.contains(&key) {
            return Err(here(format!("{key} is given twice in this section")));
        }
        let mut words = Words(&setting.value);
        if words.peek().is_none() {
            return Err(here(format!("{key} has no value")));
        }
        apply(setting, &mut words).and_then(|()| words.end()).map_err(|cause| here(format!("{key}: {cause}")))?;
    }
    Ok(())
}

fn unknown_key(key: &str) -> String {
    if CONFIG_KEYS.contains(&key) || TEST_KEYS.contains(&key) {
        return format!("{key} belongs in {}", if TEST_KEYS.contains(&key) { "a [test]" } else { "[config]" });
    }
    let key = quote(key);
    let known = LAUNCH_KEYS.iter().chain(&TEST_KEYS).chain(&CONFIG_KEYS);
    let nearest = known.map(|known| (strsim::damerau_levenshtein(key.trim_matches('`'), known), known)).min();
    let hint = nearest.filter(|near| near.0 <= 3).map(|(_, known)| format!("; did you mean {known}?"));
    format!("unknown key {key}{}", hint.unwrap_or_default())
}

fn rest_of<'a>(words: &mut Words<'a>) -> &'a str {
    std::mem::take(&mut words.0).trim()
}

impl Requirements {
    fn set(&mut self, key: &str, words: &mut Words) -> Result<(), String> {
        match key {
            "clc_version_min" => self.oldest_language = Some(version(words)?),
            "clc_version_max" => self.newest_language = Some(version(words)?).filter(|&newest| newest != Version(0, 0)),
            "platform_regex" => self.platform_name = Some(pattern(words)?),
            "device_regex" => self.device_name = Some(pattern(words)?),
            "need_image_support" => self.images = words.flag()?,
            "require_platform_extensions" => self.platform_extensions = identifiers(words)?,
            "require_device_extensions" => self.extensions = identifiers(words)?,
            _ => {
                let short = |name: String| name.strip_prefix(FEATURE_PREFIX).unwrap_or(&name).to_owned();
                self.features = identifiers(words)?.into_iter().map(short).collect();
            }
        }
        match self.oldest_language.zip(self.newest_language) {
            Some((oldest, newest)) if oldest > newest => Err("the minimum version is above the maximum".into()),
            _ => Ok(()),
        }
    }
}

fn version(words: &mut Words) -> Result<Version, String> {
    words.read("a version such as 12, for OpenCL C 1.2", |word| {
        word.parse().ok().filter(|number| matches!(number, 0 | 10..=99)).map(|n: u32| Version(n / 10, n % 10))
    })
}

fn pattern(words: &mut Words) -> Result<Regex, String> {
    let text = rest_of(words);
    if text.len() > 1000 {
        return Err("a pattern has at most 1000 characters".into());
    }
    RegexBuilder::new(text).unicode(false).size_limit(1 << 20).build().map_err(|error| error.to_string())
}

fn identifier<'a>(words: &mut Words<'a>) -> Result<&'a str, String> {
    let name = words.peek().unwrap_or_default();
    words.read("a name", |word| word.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name))
}

fn identifiers(words: &mut Words) -> Result<Vec<String>, String> {
    std::iter::from_fn(|| words.peek().map(|_| identifier(words).map(Into::into))).collect()
}

/// The settings that a test inherits.
#[derive(Clone)]
struct Shape<'a> {
    name: Option<&'a str>,
    kernel_name: Option<&'a str>,
    dimensions: usize,
    global: [usize; 3],
    local: Option<[usize; 3]>,
    offset: [usize; 3],
    expect_fail: bool,
}

impl Default for Shape<'_> {
    fn default() -> Self {
        Self {
            name: None,
            kernel_name: None,
            dimensions: 1,
            global: [1; 3],
            local: Some([1; 3]),
            offset: Default::default(),
            expect_fail: false,
        }
    }
}

impl<'a> Shape<'a> {
    fn set(&mut self, key: &str, words: &mut Words<'a>) -> Result<(), String> {
        match key {
            "name" => self.name = Some(rest_of(words)),
            "kernel_name" => match identifier(words)? {
                name if name.len() > 255 => return Err("a name has at most 255 characters".into()),
                name => self.kernel_name = Some(name),
            },
            "dimensions" => self.dimensions = words.one_of(&[("1", 1), ("2", 2), ("3", 3)])?,
            "global_size" => self.global = axes(words, 1)?,
            "local_size" => self.local = if words.eat("NULL") { None } else { Some(axes(words, 1)?) },
            "global_offset" => self.offset = if words.eat("NULL") { [0; 3] } else { axes(words, 0)? },
            _ => self.expect_fail = words.flag()?,
        }
        Ok(())
    }

    fn range(&self) -> Result<NdRange, &'static str> {
        let used = ..self.dimensions;
        let global = &self.global[used];
        if global.iter().try_fold(1_usize, |items, &size| items.checked_mul(size.max(1))).is_none() {
            return Err("global_size has more work-items than can be counted");
        }
        let range = match self.local {
            Some(local) if local[used].contains(&0) => return Err("local_size is 0; NULL lets the driver choose"),
            Some(local) => NdRange::new(global, &local[used]),
            None => NdRange::any_local(global),
        };
        Ok(range.offset(&self.offset[used]))
    }
}

fn axes(words: &mut Words, absent: usize) -> Result<[usize; 3], String> {
    let mut sizes = [absent; 3];
    for size in &mut sizes {
        if words.peek().is_some() {
            *size = words.count("a number of work-items")?;
        }
    }
    Ok(sizes)
}

fn launch<'a>(section: &'a Section, mut shape: Shape<'a>) -> Result<Launch, Malformed> {
    let mut arguments: BTreeMap<usize, Argument> = BTreeMap::new();
    let mut total_size = 0;
    each_setting(section, &TEST_KEYS, |Setting { key, line, .. }, words| {
        if LAUNCH_KEYS.contains(&key.as_str()) {
            return shape.set(key, words);
        }
        let index = words.read("the argument's index", |word| word.parse().ok())?;
        let mut argument = Argument::parse(words, (key == "arg_out").then_some(*line))?;
        match arguments.remove(&index) {
            Some(earlier) => argument = earlier.join(argument).map_err(|cause| format!("argument {index} {cause}"))?,
            None => total_size += argument.size(),
        }
        arguments.insert(index, argument);
        if total_size > LARGEST_ARGUMENTS { Err(too_large()) } else { Ok(()) }
    })?;
    let line = section.line;
    if !arguments.values().any(|argument| matches!(argument, Argument::Memory(Memory { output: Some(_), .. }))) {
        return Err(at(line)("the test has no arg_out, so it checks nothing"));
    }
    if let Some(missing) = (0..arguments.len()).find(|index| !arguments.contains_key(index)) {
        return Err(at(line)(format!("the test gives no argument {missing}")));
    }
    let kernel_name = shape.kernel_name.ok_or_else(|| at(line)("neither the test nor [config] has a kernel_name"))?;
    Ok(Launch {
        name: shape.name.unwrap_or(kernel_name).to_owned(),
        line,
        kernel_name: kernel_name.to_owned(),
        range: shape.range().map_err(at(line))?,
        expect_fail: shape.expect_fail,
        arguments: arguments.into_values().collect(),
    })
}
