//! The web page, as headless Chromium renders it. `CHROMIUM` names the browser if it is not `chromium`.

use std::process::Command;

use serde_json::{Value, json};

use crate::folder::{Folder, HOSTILE, record};

/// The page's elements after its script has run, without the scripts and their data.
fn render(folder: &Folder, fragment: &str) -> String {
    let output = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(format!("file://{}#{fragment}", folder.path("r.html").display()))
        .output()
        .expect("Chromium starts");
    let page = String::from_utf8(output.stdout).unwrap();
    page.split_once("<script id=\"data\"").expect("Chromium prints the page").0.to_owned()
}

/// The text after each `start`, up to the next tag.
fn texts_after<'a>(page: &'a str, start: &str) -> Vec<&'a str> {
    page.split(start)
        .skip(1)
        .map(|rest| rest.split(['>', '<']).skip(1).find(|text| !["", "title"].contains(text)).unwrap())
        .collect()
}

fn pictured(name: &str, picture: Value) -> Value {
    let mut failure = record(name, "fail");
    failure["picture"] = picture;
    failure
}

#[test]
#[ignore = "needs Chromium"]
fn filters_and_search_choose_the_cases() {
    let folder = Folder::new();
    folder.results("old.json", "f::a=pass f::b=fail g::c=pass g::d=skip g::e=fail");
    folder.results("new.json", "f::a=fail f::b=pass g::c=pass g::d=skip g::e=fail");
    folder.run("--report old.json new.json --html r.html").exits(1);
    for (fragment, cases) in
        [("", &["f::a", "f::b"][..]), ("show=failing&family=g", &["g::e"]), ("show=all&search=WHY+::c", &["g::c"])]
    {
        assert_eq!(texts_after(&render(&folder, fragment), "<button aria-expanded"), cases, "#{fragment}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_wrong_items_are_marked_and_hostile_text_stays_text() {
    let folder = Folder::new();
    let lanes: Vec<_> = (0..12).map(|id| [id % 6 / 4, id % 6 % 4]).collect();
    let failures = [
        pictured("a", json!({"global": [6, 4, 2], "local": [3, 2, 1], "wrong": [4, 43]})),
        pictured("b", json!({"global": [12], "local": [6], "wrong": [11], "lanes": lanes})),
        pictured(&format!("c{HOSTILE}"), json!({"global": [1_u64 << 40], "local": null, "wrong": [5_000_000_000_u64]})),
    ];
    folder.results_with("run.json", json!({"driver": HOSTILE}), &failures);
    folder.run("--report run.json --html r.html").exits(1);
    let page = render(&folder, "");
    let marked = [
        "item (4, 0, 0), group (1, 0, 0)",
        "item (1, 3, 1), group (0, 1, 1)",
        "item 11, group 1, sub-group 1, lane 1",
        "item 11, group 1, sub-group 1, lane 1",
        "item 5000000000",
    ];
    assert_eq!(texts_after(&page, "<rect class=\"wrong\""), marked);
    assert!(page.contains("why c&lt;/script&gt;&lt;img src=x&gt;") && !page.contains("<img"));
}
