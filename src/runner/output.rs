//! The part of a driver's output that is kept for a failing case: its end, or a sanitizer's report from its start.

use regex::bytes::Regex;
use std::sync::LazyLock;

const TAIL_BYTES: usize = 2048;
const REPORT_BYTES: usize = 32 << 10;

#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    is_report: bool,
}

impl Output {
    pub fn add(&mut self, chunk: &[u8]) {
        static REPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m-u)^[[:print:]]*(?:(?:ERROR|WARNING): \w+Sanitizer|:\d+: runtime error: )")
                .expect("it is valid")
        });
        self.bytes.extend(chunk);
        if !self.is_report {
            let report = REPORT.find(&self.bytes).map(|first_line| first_line.start());
            self.is_report = report.is_some();
            self.bytes.drain(..report.unwrap_or(self.bytes.len().saturating_sub(TAIL_BYTES)));
        }
        self.bytes.truncate(REPORT_BYTES);
    }

    pub fn take(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(self).bytes).trim_end().to_owned()
    }

    /// Our reason why there is no device, and then the driver's own.
    pub fn explain(&mut self, reason: String) -> String {
        let quoted: String = self.take().lines().map(|line| format!("\n| {line}")).collect();
        if quoted.is_empty() { reason } else { format!("{reason}\ndriver output:{quoted}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_is_kept_from_its_first_line_and_other_output_to_its_last() {
        let (mut output, noise) = (Output::default(), "noise\n".repeat(1000));
        [&noise, "end"].iter().for_each(|chunk| output.add(chunk.as_bytes()));
        assert!(matches!(output.take(), text if text.len() == TAIL_BYTES && text.ends_with("end")));
        [&noise, "==7==ERROR: Addr", "essSanitizer: SEGV\n", &noise].iter().for_each(|it| output.add(it.as_bytes()));
        assert_eq!(output.take(), format!("==7==ERROR: AddressSanitizer: SEGV\n{}", noise.trim_end()));
    }
}
