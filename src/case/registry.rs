//! Registers test functions, and expands them to named cases.

use super::Test;
use crate::cl::Constant;
use crate::model::{Harm, Need, Outcome, Type, Version};
use std::rc::Rc;

/// Registers a test function.
///
/// Its cases are named `family::function[::parameter...]`; the family is the top-level module
/// that the function is in. All options may be left out, but those given come in this order:
///
/// ```
/// # use cl_utest::*;
/// fn reduce(t: &Test, (element, lanes): (Type, usize)) -> Outcome {
///     # t.expect(lanes > element.size(), String::new)
///     // ...
/// }
/// make_utest!(
///     reduce,
///     family = "subgroup",
///     requires = [Need::SubGroups],
///     harm = WrongResult,
///     known_issue = "left out unless named, or -a is given",
///     params = Type::ALL.map(|element| (element, 16)),
/// );
/// ```
///
/// `harm` is the [`Harm`] that the test looks for, if that is not a wrong result.
/// `params` is anything that iterates over [`Named`] values. With `unnamed_params` in its place
/// the function's name is left out, for tables whose first parameter names the thing tested.
#[macro_export]
macro_rules! make_utest {
    (
        $function:ident $(, family = $family:expr)? $(, requires = [$($need:expr),* $(,)?])? $(, harm = $harm:ident)?
        $(, known_issue = $issue:expr)? $(, params = $params:expr)? $(, unnamed_params = $table:expr)? $(,)?
    ) => {
        $crate::internal::inventory::submit! {
            $crate::internal::Registration {
                function: stringify!($function),
                module: module_path!(),
                file: file!(),
                purpose: $crate::internal::Purpose::Test,
                family: &[$($family)?],
                needs: &[$($($need),*)?],
                harm: &[$($crate::Harm::$harm)?],
                known_issue: &[$($issue)?],
                expand: || $crate::make_utest!(@expand $function $(, named $params)? $(, unnamed $table)?),
            }
        }
    };
    (@expand $function:ident) => {
        vec![(stringify!($function).to_owned(), None, ::std::rc::Rc::new($function) as $crate::internal::Body)]
    };
    (@expand $function:ident, named $params:expr) => {
        $crate::internal::expand(concat!(stringify!($function), "::"), $params, $function)
    };
    (@expand $function:ident, unnamed $params:expr) => {
        $crate::internal::expand("", $params, $function)
    };
}

pub type Body = Rc<dyn Fn(&Test) -> Outcome>;

/// A case's name less its family, the harm that its parameter declares, and its body.
pub type Expanded = (String, Option<Harm>, Body);

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Test,
    Benchmark { needs_fresh_process: bool },
}

pub struct Registration {
    pub function: &'static str,
    pub module: &'static str,
    pub file: &'static str,
    pub purpose: Purpose,
    /// One entry, or none for the module's name.
    pub family: &'static [&'static str],
    pub needs: &'static [Need],
    /// One entry, or none for the default.
    pub harm: &'static [Harm],
    /// One entry, or none.
    pub known_issue: &'static [&'static str],
    pub expand: fn() -> Vec<Expanded>,
}

inventory::collect!(Registration);

pub fn expand<P: Named + Clone + 'static>(
    prefix: &str,
    params: impl IntoIterator<Item = P>,
    function: fn(&Test, P) -> Outcome,
) -> Vec<Expanded> {
    let case = |param: P| -> Expanded {
        (format!("{prefix}{}", param.name()), param.harm(), Rc::new(move |t: &Test| function(t, param.clone())))
    };
    params.into_iter().map(case).collect()
}

/// A test's parameter, which adds to the names of its cases.
pub trait Named {
    /// One segment of letters, digits and `_`, `.`, `+` or `-`; or several, joined by `::`.
    fn name(&self) -> String;

    /// What the case with this parameter looks for, if that differs from the rest of its test.
    fn harm(&self) -> Option<Harm> {
        None
    }
}

macro_rules! named_by_display {
    ($($type:ty),*) => {$(
        impl Named for $type {
            fn name(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
named_by_display!(str, String, i32, u32, u64, usize, Type);

impl<T> Named for Constant<T> {
    fn name(&self) -> String {
        self.1.to_owned()
    }
}

impl Named for Version {
    fn name(&self) -> String {
        format!("cl{self}")
    }
}

impl<N: Named + ?Sized> Named for &N {
    fn name(&self) -> String {
        (**self).name()
    }

    fn harm(&self) -> Option<Harm> {
        (**self).harm()
    }
}

macro_rules! named_tuples {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: Named),*> Named for ($($name,)*) {
            fn name(&self) -> String {
                [$(Named::name(&self.$index)),*].join("::")
            }

            fn harm(&self) -> Option<Harm> {
                None$(.or(self.$index.harm()))*
            }
        }
    )*};
}
named_tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

pub struct Case {
    pub name: String,
    pub harm: Harm,
    pub body: Body,
    pub registration: &'static Registration,
}

/// Every registered case: by family, file and function, and then in the order of its parameters,
/// which so decides which cases are near enough to share a build.
///
/// Only the tests in the source files that `wanted` accepts are expanded.
pub fn cases(wanted: impl Fn(&str) -> bool) -> Result<Vec<Case>, String> {
    let family = |test: &Registration| {
        let mut modules = test.module.split("::");
        let package = modules.next().unwrap_or_default();
        test.family.first().copied().or(modules.next()).unwrap_or(package)
    };
    let mut tests: Vec<&Registration> =
        inventory::iter::<Registration>.into_iter().filter(|test| wanted(test.file)).collect();
    tests.sort_by_key(|test| (family(test), test.file, test.function));
    let mut cases = Vec::new();
    for registration in tests {
        let expanded = (registration.expand)();
        if expanded.is_empty() {
            return Err(format!(
                "{} in {} has no cases: its parameters are empty",
                registration.function, registration.file
            ));
        }
        let family = match registration.purpose {
            Purpose::Test => family(registration).to_owned(),
            Purpose::Benchmark { .. } => super::benchmark::start_of_name(registration.module),
        };
        cases.extend(expanded.into_iter().map(|(name, harm, body)| Case {
            name: format!("{family}::{name}"),
            harm: harm.or(registration.harm.first().copied()).unwrap_or_default(),
            body,
            registration,
        }));
    }
    check_names(cases.iter().map(|case| (case.name.as_str(), case.registration.file)))?;
    Ok(cases)
}

fn check_names<'a>(names: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), String> {
    let mut seen = std::collections::HashMap::new();
    for (name, file) in names {
        let plain = |segment: &str| {
            !segment.is_empty() && segment.chars().all(|c| c.is_ascii_alphanumeric() || "_.+-".contains(c))
        };
        if !name.split("::").all(plain) {
            return Err(format!(
                "the case name {name:?} in {file} may hold only letters, digits and _.+- between its ::"
            ));
        }
        if let Some(other) = seen.insert(name, file) {
            return Err(format!("two cases are named {name}, in {other} and in {file}"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check_names;

    #[test]
    fn duplicate_and_unquotable_names_are_refused() {
        let check = |names: &[&'static str]| check_names(names.iter().map(|&name| (name, "a.rs")));
        assert_eq!(check(&["a::b", "a::b::1"]), Ok(()));
        assert!(check(&["a::b", "a::b"]).unwrap_err().contains("two cases are named a::b"));
        assert!(check(&["a::b,c"]).is_err() && check(&["a::"]).is_err());
    }
}
