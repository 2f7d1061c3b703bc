//! Reading the text files that people write.

use std::path::Path;

use crate::exit::Fatal;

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
