//! What each release stored opens whole. The files in `released` are that release's own output.

use serde_json::Value;

use crate::folder::Folder;

fn lines(text: &str) -> Vec<Value> {
    let mut all: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // A report adds this field.
    all.iter_mut().for_each(|line| _ = line.as_object_mut().unwrap().remove("group"));
    all.sort_by_key(|line| line["name"].to_string());
    all
}

#[test]
fn the_results_and_the_baseline_of_0_1_0_open_whole() {
    let (folder, results) = (Folder::new(), include_str!("released/0.1.0.jsonl"));
    folder.write("old.json", results);
    folder.write("old.txt", include_str!("released/0.1.0.txt"));
    folder.run("--report old.json").exits(1);
    folder.run("--report old.json --baseline old.txt --json new.json").exits(0);
    assert_eq!(lines(&folder.read("new.json")), lines(results));
}
