//! The web page, as headless Chromium renders it. `CHROMIUM` names the browser if it is not `chromium`.

use std::process::Command;

use serde_json::{Value, json};

use crate::folder::{Folder, HOSTILE, record, records};

/// The page's elements after its script has run, without the scripts and their data.
fn render(folder: &Folder, fragment: &str) -> String {
    let output = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"])
        .arg("--virtual-time-budget=5000")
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

/// What a function gives that acts on the page as a user would. `$` finds a button by its text.
fn act(folder: &Folder, fragment: &str, body: &str) -> String {
    let script = format!(
        r#"<script>
        const $ = (text) => [...document.querySelectorAll("button")].find((it) => it.textContent.startsWith(text));
        const names = () => [...document.querySelectorAll(".case button")].map((it) => it.textContent).join();
        const back = () => new Promise((done) => {{ addEventListener("popstate", done); history.back(); }});
        (async () => {{ {body} }})().catch(String).then((text) => (byId("matches").textContent = `[[${{text}}]]`));
        </script></body>"#
    );
    let page = folder.read("r.html");
    folder.write("r.html", page.replace("</body>", &script));
    let rendered = render(folder, fragment);
    folder.write("r.html", page);
    rendered.split_once("[[").and_then(|(_, rest)| rest.split_once("]]")).expect("the script has ended").0.to_owned()
}

#[test]
#[ignore = "needs Chromium"]
fn clicks_keep_the_filter_and_the_back_button_undoes_them() {
    let folder = Folder::new();
    let mut failure = record("f::a", "fail");
    failure["rerun"] = "run_utests f::a".into();
    folder.results_with("run.json", json!({}), &[failure, record("g::b", "pass"), record("h::c", "crash")]);
    folder.run("--report run.json --html r.html").exits(1);
    let family =
        r#"$("g").click(); const empty = names(); await back(); return [empty, show.value, names()].join("|");"#;
    assert_eq!(act(&folder, "", family), "|unexpected|f::a,h::c");
    assert_eq!(
        act(&folder, "", r##"document.querySelectorAll("#groups button")[1].click(); return names();"##),
        "h::c"
    );
    assert_eq!(act(&folder, "show=all", r#"$("g::b").click(); return location.hash.split("&")[1];"#), "case=g%3A%3Ab");
    assert_eq!(act(&folder, "case=g::b", r#"return $("g::b").ariaExpanded;"#), "true");
    let copy = r#"let copied; navigator.clipboard.writeText = (text) => (copied = text); await $("Copy").onclick(); return copied;"#;
    assert_eq!(act(&folder, "", copy), "run_utests f::a");
    for (search, found) in [("crash", "h::c"), ("%22why+f%22", "f::a"), ("%22f+why%22", "")] {
        assert_eq!(act(&folder, &format!("show=all&search={search}"), "return names();"), found);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn another_vendor_makes_no_failure_known_or_fixed() {
    let folder = Folder::new();
    let run = |file, driver: &str, words| folder.results_with(file, json!({"driver": driver}), &records(words));
    run("a.json", "One 1", "f::both=fail f::first=fail f::last=pass f::skipped=skip");
    run("b.json", "Two 1", "f::both=fail f::first=pass f::last=fail f::skipped=fail");
    folder.run("--report a.json b.json --html r.html").exits(1);
    let cases = act(&folder, "show=all", r#"return byId("cases").textContent;"#);
    assert!(cases.contains("f::first") && !cases.contains("known") && !cases.contains("fixed"), "{cases}");
    for (fragment, found) in [
        ("show=fails+only+here", "f::last"),
        ("show=fails+only+here&driver=1", "f::first"),
        ("show=fails+on+all", "f::both"),
        ("show=all&kind=wrong_value&driver=1", "f::both,f::first"),
    ] {
        assert_eq!(act(&folder, fragment, "return names();"), found, "#{fragment}");
    }
    folder.write("known.txt", "f::first,Fail\nf::both,Fail\n");
    folder.run("--report a.json b.json --baseline known.txt --html r.html").exits(1);
    let totals = act(&folder, "", r#"return document.querySelectorAll(".tally")[1].textContent;"#);
    assert_eq!(totals, "1 passed unexpectedly2 failed1 known to fail");
}

#[test]
#[ignore = "needs Chromium"]
fn every_wrong_lane_can_be_reached() {
    let folder = Folder::new();
    let lanes: Vec<_> = (0..256).map(|id| [0, id]).collect();
    let picture = json!({"global": [256], "local": [256], "wrong": [3, 70, 255], "lanes": lanes});
    folder.results_with("run.json", json!({}), &[pictured("a", picture)]);
    folder.run("--report run.json --html r.html").exits(1);
    let visit = r#"return [0, 1, 2, 3].map(() => {
        const ids = [...idsIn([document.querySelector("figure:last-child")])];
        $("Next part").click();
        return ids;
    }).join();"#;
    assert_eq!(act(&folder, "", visit), "3,70,255,3");
}
