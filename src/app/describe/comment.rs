//! Reads a test's comment: the rule in prose, and the lines that declare its kernels, sections and table.

/// docs/writing-tests.md has the form of each declaration.
#[derive(Debug, Default, PartialEq)]
pub struct Comment<'a> {
    pub prose: Vec<&'a str>,
    pub kernels: Vec<&'a str>,
    pub sections: Vec<&'a str>,
    pub tables: Vec<&'a str>,
}

impl<'a> Comment<'a> {
    /// `lines` have lost their slashes.
    pub fn parse(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut comment = Self::default();
        for line in lines.into_iter().map(str::trim).filter(|line| !line.is_empty()) {
            match line.split_once(": ") {
                Some(("Kernel", kernels)) => comment.kernels.push(kernels),
                Some(("Spec", section)) => comment.sections.push(section),
                Some(("Table", table)) => comment.tables.push(table),
                // These names are there only to be found by a search.
                Some(("Covers", _)) => {}
                _ => comment.prose.push(line),
            }
        }
        comment
    }

    /// The doc comment of the function at `line`, from 1. What it does not declare comes from the module's comment.
    pub fn of_function(source: &'a str, line: usize) -> Self {
        let above: Vec<&str> = source.lines().take(line - 1).map(str::trim).collect();
        let upwards = above.into_iter().rev().skip_while(|line| line.starts_with("#["));
        let doc: Vec<&str> = upwards.map_while(|line| line.strip_prefix("///")).collect();
        let own = Self::parse(doc.into_iter().rev());
        let module = Self::parse(source.lines().map_while(|line| line.strip_prefix("//!")));
        let either = |own: Vec<&'a str>, module| if own.is_empty() { module } else { own };
        Self {
            prose: own.prose,
            kernels: either(own.kernels, module.kernels),
            sections: either(own.sections, module.sections),
            tables: either(own.tables, module.tables),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Comment;

    #[test]
    fn a_function_s_own_declaration_replaces_its_module_s() {
        let source = "//! Module.\n//! Kernel: a.cl k\n//! Spec: One\n\n\
                      /// Rule: holds.\n///\n/// Kernel: none\n/// Covers: g\n#[inline]\nfn f() {}";
        let expected =
            Comment { prose: vec!["Rule: holds."], kernels: vec!["none"], sections: vec!["One"], tables: vec![] };
        assert_eq!(Comment::of_function(source, 10), expected);
    }
}
