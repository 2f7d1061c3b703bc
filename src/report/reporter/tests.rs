use std::fs;

use clap::{Args, Command, FromArgMatches};
use tempfile::TempDir;

use super::*;

const CASES: [&str; 4] = ["a", "b", "c", "d"];

/// A reporter that writes `run.json` in `folder`; `@` in an option stands for the folder.
fn open(folder: &TempDir, options: &str) -> Reporter {
    let words = format!("run_utests --json @/run.json {options}");
    let words = words.split_whitespace().map(|word| word.replace('@', folder.path().to_str().unwrap()));
    let matches = ReportOptions::augment_args(Command::new("run_utests")).get_matches_from(words);
    Reporter::open(&ReportOptions::from_arg_matches(&matches).unwrap(), None).unwrap()
}

fn begin(reporter: &mut Reporter, header: Header, selected: &[&str]) -> Result<(), Fatal> {
    let selected: Vec<_> = selected.iter().map(|&name| (name, None)).collect();
    reporter.start(header, Vec::new(), &selected, &KnownCases { could_have: &|_| true, names: &Vec::new })
}

/// The reporter, and the names that it wants run, joined.
fn start(folder: &TempDir, options: &str) -> (Reporter, String) {
    let mut reporter = open(folder, options);
    begin(&mut reporter, Header::default(), &CASES).unwrap();
    let mut to_run: Vec<String> = CASES.into_iter().filter(|name| reporter.awaits(name)).map(Into::into).collect();
    to_run.sort();
    (reporter, to_run.concat())
}

fn pass(reporter: &mut Reporter, names: &[&str]) {
    for name in names {
        reporter.case_started(name).unwrap();
        assert!(!reporter.case_ended(Record::new(name, Status::Pass, "")).unwrap());
    }
}

fn written(folder: &TempDir) -> Vec<String> {
    let records = Run::read(&folder.path().join("run.json")).unwrap().records;
    records.iter().map(|record| format!("{} {:?}", record.name, record.status)).collect()
}

#[test]
fn a_missing_result_or_an_early_stop_is_never_green() {
    for (names, stopped_early, exit) in [
        (&CASES[..], false, Exit::AsExpected),
        (&CASES[..], true, Exit::Unexpected),
        (&["a", "b", "c"], false, Exit::Unexpected),
        (&["a", "b", "c", "unselected"], false, Exit::Unexpected),
    ] {
        let folder = TempDir::new().unwrap();
        let (mut reporter, _) = start(&folder, "");
        pass(&mut reporter, names);
        assert_eq!(reporter.finish(stopped_early).unwrap(), exit, "{names:?}");
    }
}

#[test]
fn the_skip_list_keeps_cases_from_running() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("skips"), "[bc]").unwrap();
    assert_eq!(start(&folder, "--skips @/skips").1, "ad");
    assert_eq!(written(&folder), ["b Skip", "c Skip"]);
}

#[test]
fn resuming_blames_the_running_case_but_not_one_whose_result_was_lost() {
    let folder = TempDir::new().unwrap();
    let (mut dying, _) = start(&folder, "--resume");
    pass(&mut dying, &["a", "b"]);
    dying.case_started("c").unwrap();
    let running = fs::read(folder.path().join("run.json.running")).unwrap();
    drop(dying);
    fs::write(folder.path().join("run.json.running"), running).unwrap();
    let file = fs::File::options().write(true).open(folder.path().join("run.json")).unwrap();
    file.set_len(file.metadata().unwrap().len() - 9).unwrap();

    let (mut reporter, to_run) = start(&folder, "--resume");
    assert_eq!(to_run, "bd");
    pass(&mut reporter, &["b", "d"]);
    assert_eq!(reporter.finish(false).unwrap(), Exit::Unexpected);
    assert_eq!(written(&folder), ["a Pass", "c Crash", "b Pass", "d Pass"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_interrupted_case_runs_again() {
    let folder = TempDir::new().unwrap();
    let (mut interrupted, _) = start(&folder, "");
    pass(&mut interrupted, &["a"]);
    interrupted.case_started("b").unwrap();
    interrupted.finish(true).unwrap();
    assert_eq!(start(&folder, "--resume").1, "bcd");
}

#[test]
fn a_crash_at_teardown_is_kept_once_over_a_resumed_run() {
    let folder = TempDir::new().unwrap();
    for names in CASES.chunks(2) {
        let (mut reporter, _) = start(&folder, "--resume");
        pass(&mut reporter, names);
        assert!(reporter.case_ended(Record::new("teardown", Status::Crash, "")).unwrap());
    }
    assert_eq!(written(&folder), ["a Pass", "b Pass", "teardown Crash", "c Pass", "d Pass"]);
}

#[test]
fn another_run_is_not_resumed_and_its_file_is_kept() {
    let folder = TempDir::new().unwrap();
    pass(&mut start(&folder, "").0, &["a"]);
    for (header, selected) in [
        (Header { seed: 1, ..Header::default() }, &CASES[..]),
        (Header { device: "another".into(), ..Header::default() }, &CASES),
        (Header::default(), &["a", "b"]),
        (Header::default(), &["b", "c", "d", "e"]),
    ] {
        let refusal = begin(&mut open(&folder, "--resume"), header, selected).unwrap_err();
        assert!(refusal.message.contains("cannot resume"), "{refusal}");
        assert_eq!(written(&folder), ["a Pass"]);
    }
}
