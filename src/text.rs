//! Text as people write it, and JSON Lines as we do.

use std::io::{self, Write};
use std::path::Path;

use crate::exit::Fatal;

/// In bytes. A compiler's log or a kernel's output may have no end.
const LONGEST_QUOTE: usize = 8192;

pub fn shortened(mut text: String) -> String {
    if text.len() > LONGEST_QUOTE {
        text.truncate(text.floor_char_boundary(LONGEST_QUOTE));
        text.push_str("\n[cut]");
    }
    text
}

/// Reads UTF-8, or the encoding that a byte order mark names.
pub fn read_text(path: &Path) -> Result<String, Fatal> {
    let bytes = std::fs::read(path).map_err(|cause| Fatal::file(path, cause))?;
    Ok(decode(&bytes))
}

pub fn decode(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // Lines that end in a bare CR would otherwise read as one, and hide behind a comment at the top.
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}

/// A line's content, trimmed. A comment starts at a `#` that begins the line or follows a space.
pub fn without_comment(line: &str) -> &str {
    let starts_comment = |&at: &usize| at == 0 || line[..at].ends_with(char::is_whitespace);
    let end = line.match_indices('#').map(|(at, _)| at).find(starts_comment);
    line[..end.unwrap_or(line.len())].trim()
}

/// One write for the whole line, so that a reader of a growing file sees whole lines.
pub fn write_line(mut out: impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// `text` as a string literal of C or OpenCL C, one source line to each of its lines.
pub fn c_string(text: &str) -> String {
    let mut literal = String::from('"');
    let mut previous = 0;
    for byte in text.bytes() {
        if previous == b'\n' {
            literal.push_str("\"\n    \"");
        }
        match byte {
            b'\n' => literal.push_str("\\n"),
            b'"' | b'\\' => literal.extend(['\\', byte as char]),
            // Two question marks would start a trigraph.
            b'?' if previous == b'?' => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(byte as char),
            _ => literal.push_str(&format!("\\{byte:03o}")),
        }
        previous = byte;
    }
    literal + "\""
}
