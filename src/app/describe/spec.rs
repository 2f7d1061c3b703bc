//! Links to the specification.

const REGISTRY: &str = "https://registry.khronos.org/OpenCL/";
/// Lines of `SECTION = PAGE`.
const SECTIONS: &str = include_str!("sections.txt");

/// A section and its link. One that the table lacks stays as it is written, and so may bring a link of its own.
pub fn with_link(section: &str) -> String {
    match SECTIONS.lines().find_map(|line| line.strip_prefix(section)?.strip_prefix(" = ")) {
        Some(page) => format!("{section} <{REGISTRY}{page}>"),
        None => section.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::with_link;

    #[test]
    fn only_a_whole_title_gets_a_link() {
        assert!(with_link("OpenCL C, printf").ends_with("/OpenCL_C.html#printf>"));
        assert_eq!(with_link("OpenCL C, print"), "OpenCL C, print");
    }
}
