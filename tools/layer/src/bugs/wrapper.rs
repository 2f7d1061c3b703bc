//! Turns a wrong definition of a builtin into OpenCL C that takes over the calls of its types.
//!
//! The definition becomes overloads of `__planted`, and the builtin's name a macro that calls them.
//! A first argument, the tag, fits those overloads only if the call has one of the listed types.
//! Any other call resolves to a variadic overload, whose return type sends the macro to the real builtin.

const SHORTHANDS: [(&str, &str); 5] = [
    ("$lane", "get_sub_group_local_id()"),
    ("$size", "get_sub_group_size()"),
    ("$max", "get_max_sub_group_size()"),
    ("$item", "get_local_linear_id()"),
    ("$items", "(get_local_size(0) * get_local_size(1) * get_local_size(2))"),
];

/// `[for TYPE, ...:] RESULT BUILTIN(PARAMETERS)`, then `= EXPRESSION` or `{ STATEMENTS }`.
pub struct Wrapper {
    pub builtin: &'static str,
    /// What `$T` stands for; a single empty entry where the builtin has one signature.
    types: Vec<&'static str>,
    result: &'static str,
    /// Each parameter's type and name.
    parameters: Vec<(&'static str, &'static str)>,
    body: String,
}

impl Wrapper {
    pub fn parse(line: &'static str) -> Option<Self> {
        let (types, definition) = match line.strip_prefix("for ") {
            Some(rest) => rest.split_once(": ")?,
            None => ("", line),
        };
        let (head, rest) = definition.split_once('(')?;
        let (result, builtin) = head.rsplit_once(' ')?;
        let (parameters, body) = rest.split_once(") ")?;
        let parameters = parameters.split_terminator(", ").map(|text| Some(text.split_at(text.rfind([' ', '*'])? + 1)));
        let body = body.strip_prefix("= ").map_or(body.to_owned(), |value| format!("{{ return {value}; }}"));
        // In reverse, so that `$items` goes before its prefix `$item`.
        let body = SHORTHANDS.iter().rev().fold(body.replace("$f", builtin), |body, (from, to)| body.replace(from, to));
        let types = types.split(", ").collect();
        Some(Self { builtin, types, result, parameters: parameters.collect::<Option<_>>()?, body })
    }

    /// Globs for the cases that are named after the builtin.
    pub fn hints(&self) -> Vec<String> {
        let prefixes = ["intel_sub_group_", "sub_group_", "work_group_", "get_", "atomic_", "atom_"];
        let stem = prefixes.iter().find_map(|prefix| self.builtin.strip_prefix(prefix)).unwrap_or(self.builtin);
        let segment = format!("*::{{{stem},{}}}::", self.builtin);
        let element = self.types[0].rsplit(' ').next().unwrap_or_default();
        vec![format!("{segment}*{element}*"), format!("{segment}*"), format!("*{stem}*")]
    }

    pub fn definition(&self) -> String {
        let Self { builtin, result, body, .. } = self;
        let parameters: String = self.parameters.iter().map(|(kind, name)| format!(", {kind}{name}")).collect();
        let overloads = self.for_each_type(&format!(
            "static inline __attribute__((overloadable, always_inline)) {result} __planted(int tag{parameters}) {body}\n"
        ));
        let call = match self.tag() {
            _ if self.parameters.is_empty() => "__planted(0)".to_owned(),
            Some(tag) => format!("__planted({tag}, __VA_ARGS__)"),
            None => "__planted(0, __VA_ARGS__)".to_owned(),
        };
        let redirect = |name: &str| {
            format!("#define {name}(...) __builtin_choose_expr(__spared(__VA_ARGS__), {name}(__VA_ARGS__), {call})\n")
        };
        let other_arguments = match self.parameters.len() {
            0 => "",
            _ => "__attribute__((overloadable)) __other __planted(int tag, ...);\n",
        };
        // PoCL's headers rename each builtin with a macro.
        let (renamed, plain) = (redirect(&format!("_cl_{builtin}")), redirect(builtin));
        self.with_own_names(format!(
            "typedef struct {{ int unused; }} __other;\n\
             __attribute__((overloadable)) __other __planted(__other tag, ...);\n\
             {other_arguments}\
             {overloads}\
             #define __spared(...) __builtin_types_compatible_p(__typeof__({call}), __other)\n\
             {key}\
             #ifdef {builtin}\n{renamed}#else\n{plain}#endif\n",
            key = self.key_macro(),
        ))
    }

    /// Functions that call the builtin with each type, and assert that the call is taken over.
    pub fn probe(&self) -> String {
        let Self { builtin, result, .. } = self;
        let names = self.parameters.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
        let parameters: String = self.parameters.iter().map(|(kind, name)| format!(", {kind}{name}")).collect();
        self.with_own_names(self.for_each_type(&format!(
            "__attribute__((overloadable)) {result} call(int tag{parameters}) {{\n\
             _Static_assert(!__spared({names}), \"not planted\");\n\
             return {builtin}({names});\n}}\n"
        )))
    }

    /// Lets the wrappers of several builtins stand in one program.
    fn with_own_names(&self, text: String) -> String {
        let names = ["__planted", "__other", "__spared", "__key"];
        names.iter().fold(text, |text, name| text.replace(name, &format!("{name}_{}_", self.builtin)))
    }

    fn for_each_type(&self, template: &str) -> String {
        self.types.iter().map(|name| template.replace("$T", name)).collect()
    }

    /// The first parameter that depends on `$T` decides whether a call is taken over.
    fn key(&self) -> Option<usize> {
        self.parameters.iter().position(|(kind, _)| kind.contains("$T"))
    }

    fn key_macro(&self) -> String {
        let earlier: String = (0..self.key().unwrap_or(0)).map(|i| format!("a{i}, ")).collect();
        format!("#define __key({earlier}key, ...) (key)\n")
    }

    fn tag(&self) -> Option<String> {
        let (kind, _) = self.parameters[self.key()?];
        let mut associations = format!("{kind}: 0, ");
        // A pointer argument may lack the parameter's qualifier.
        if let Some(plain) = kind.strip_prefix("const ").or(kind.strip_prefix("volatile ")) {
            associations += &format!("{plain}: 0, ");
        }
        let associations = self.for_each_type(&associations);
        Some(format!("_Generic(__key(__VA_ARGS__, 0, 0, 0), {associations}default: (__other){{0}})"))
    }
}
