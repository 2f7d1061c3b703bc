//! `--list-known`: the causes in the baselines that the suite carries, as a page of the manual.

use super::baseline::Baseline;
use crate::exit::Fatal;
use crate::model::{Harm, KnownDriver};
use std::collections::BTreeMap;
use std::fmt::Write;

const INTRODUCTION: &str = "# Driver bugs

What the suite finds in released drivers, by harm. `run_utests --list-known` makes this page from the comments in
`baselines/`, which list every failing case. Most causes are inferred from the failures, the specification and the other
drivers, not from the drivers' source. The CPU drivers ran on an AMD EPYC with AVX-512, Intel's also with AVX2, and NVIDIA's on an H100 or H200.

```sh
./run_utests.sh --with pocl-7.1 --baseline /dev/null --repro bugs CASE   # see one, with its rule, and get it in C
```
";

/// The drivers that have a cause, and one of its cases.
type Row = (Vec<&'static str>, String, Harm);

/// `declared` gives the harm that a case's test looks for.
pub fn page(drivers: &[KnownDriver], declared: &dyn Fn(&str) -> Harm) -> Result<String, Fatal> {
    let mut rows: BTreeMap<String, Row> = BTreeMap::new();
    for driver in drivers {
        for (name, expected, cause) in Baseline::carried(driver)?.causes() {
            let Some(harm) = expected.harm_given(declared(name)) else { continue };
            let (titles, ..) = rows.entry(cause.to_owned()).or_insert((Vec::new(), name.to_owned(), harm));
            titles.extend((!titles.contains(&driver.title)).then_some(driver.title));
        }
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_by(|(_, a), (_, b)| (a.2, &a.1).cmp(&(b.2, &b.1)));
    let mut text = INTRODUCTION.to_owned();
    for rows in rows.chunk_by(|(_, a), (_, b)| a.2 == b.2) {
        let (_, (.., harm)) = rows[0];
        let _ = write!(text, "\n## Harm: {}\n\n", harm.label());
        if harm >= Harm::ErrorCode {
            let _ = writeln!(text, "The baselines have {} such causes.", rows.len());
            continue;
        }
        text += "| What goes wrong | Drivers | Case |\n|---|---|---|\n";
        for (cause, (titles, case, _)) in rows {
            let _ = writeln!(text, "| {} | {} | `{case}` |", as_text(cause), titles.join(", "));
        }
    }
    Ok(text)
}

/// Markdown would take these marks for a column's end, emphasis or a tag.
fn as_text(words: &str) -> String {
    words.replace('|', "\\|").replace('*', "\\*").replace('<', "\\<").replace("__", "\\_\\_")
}
