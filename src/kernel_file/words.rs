//! A cursor over the words of one value.

use super::literal;

const LONGEST_QUOTE: usize = 60;
const PUNCTUATION: [char; 6] = ['[', ']', '{', '}', ',', ';'];

/// Part of a file, short enough for a message.
pub fn quote(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
    format!("`{}{}`", shown.escape_debug(), if shown.len() < text.len() { "..." } else { "" })
}

/// Brackets, braces, commas and semicolons are words of their own. Keywords match in any letter case.
pub struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    pub fn peek(&self) -> Option<&'a str> {
        let rest = self.0.trim_start();
        let end = rest.find(|c: char| c.is_whitespace() || PUNCTUATION.contains(&c)).unwrap_or(rest.len());
        (!rest.is_empty()).then(|| &rest[..end.max(1)])
    }

    pub fn take_if(&mut self, wanted: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let word = self.peek().filter(|word| wanted(word))?;
        self.0 = &self.0.trim_start()[word.len()..];
        Some(word)
    }

    pub fn eat(&mut self, keyword: &str) -> bool {
        self.take_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), String> {
        if self.eat(keyword) { Ok(()) } else { Err(self.unexpected(&format!("`{keyword}`"))) }
    }

    /// The meaning of the next word; `what` says what should have stood there.
    pub fn read<T>(&mut self, what: &str, meaning: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let value = self.peek().and_then(meaning).ok_or_else(|| self.unexpected(what))?;
        self.take_if(|_| true);
        Ok(value)
    }

    pub fn count(&mut self, what: &str) -> Result<usize, String> {
        self.read(what, |word| literal::integer(word)?.try_into().ok())
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, String> {
        choices.iter().find(|choice| self.eat(choice.0)).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            self.unexpected(&format!("one of {}", names.join(", ")))
        })
    }

    pub fn flag(&mut self) -> Result<bool, String> {
        self.one_of(&[("true", true), ("false", false), ("1", true), ("0", false)])
    }

    pub fn end(&self) -> Result<(), String> {
        self.peek().map_or(Ok(()), |_| Err(self.unexpected("the end of the line")))
    }

    fn unexpected(&self, what: &str) -> String {
        format!("expected {what}, found {}", self.peek().map_or("the end of the line".into(), quote))
    }
}
