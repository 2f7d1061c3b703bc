//! What the driver itself said about a failure, which tells more of its cause than the test can.

/// In words.
const LONGEST_QUOTE: usize = 20;

/// The line of a sanitizer's report that has the error and its place.
pub fn sanitizer_summary(output: &str) -> Option<&str> {
    output.lines().find_map(|line| line.strip_prefix("SUMMARY: ").filter(|rest| rest.contains("Sanitizer: ")))
}

/// An assertion's text tells one crash from another; a backtrace or a compiler's count of warnings does not.
pub fn last_words(output: &str) -> Option<&str> {
    let starts_backtrace = |line: &str| {
        ["PLEASE submit a bug report", "stack backtrace:", "note: run with"].iter().any(|it| line.starts_with(it))
    };
    let is_aside = |line: &str| line.is_empty() || line.ends_with(" generated.") || line.starts_with("note:");
    let own_words = output.lines().take_while(|line| !starts_backtrace(line)).map(str::trim);
    sanitizer_summary(output).or_else(|| own_words.filter(|line| !is_aside(line)).last())
}

/// Less the paths, addresses and numbered names, which differ from one case to the next.
pub fn steady(words: &str) -> String {
    let varies = |word: &&str| word.contains(|c: char| c.is_ascii_digit() || c.is_control() || c == '/');
    Vec::from_iter(words.split_whitespace().filter(|word| !varies(word)).take(LONGEST_QUOTE)).join(" ")
}
