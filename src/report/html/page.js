// The tables of families, likely causes and cases.

const ROWS_AT_A_TIME = 200;
const OPEN_AT_FIRST = 3;
const TALLIES = { pass: "passed", unexpectedPass: "passed unexpectedly", fail: "failed", known: "known to fail", skip: "skipped" };

function lookOf(cell) {
  if (cell.status === "pass" && cell.unexpected) return "unexpectedPass";
  if (!isFailure(cell)) return cell.status ?? "absent";
  return cell.verdict && !cell.unexpected ? "known" : "fail";
}

function tally(rows, column) {
  const counts = {};
  for (const look of rows.map((row) => lookOf(row.cells[column]))) counts[look] = (counts[look] ?? 0) + 1;
  const text = element("div", { className: "tally" });
  const bar = element("div", { className: "bar" });
  for (const look of Object.keys(TALLIES).filter((look) => counts[look])) {
    text.append(element("span", { className: look }, `${counts[look]} ${TALLIES[look]}`));
    bar.append(element("div", { className: look, style: `flex-grow: ${counts[look]}` }));
  }
  return element("td", {}, text, bar);
}

const headRow = (...headings) => element("thead", {}, element("tr", {}, ...headings.map((parts) => element("th", {}, ...parts))));
const sourcesOf = (run) => element("small", {}, run.sources.join(" + "));
const dateOf = (run) => (run.started ? `${new Date(run.started * 1000).toISOString().slice(0, 16).replace("T", " ")} UTC` : "");

function choose(values) {
  for (const [id, value] of Object.entries(values)) byId(id).value = value;
  writeLocation();
  drawCases();
}

function drawFamilies() {
  const families = new Map([["", cases], ...Map.groupBy(cases, familyOf)]);
  const rows = [...families].slice(0, ROWS_AT_A_TIME).map(([name, rows]) => {
    const button = element("button", { onclick: () => choose({ family: name, group: "" }) }, name || "all");
    return element("tr", {}, element("td", {}, button), ...runs.map((_, column) => tally(rows, column)));
  });
  const describe = (run) => [
    run.driver,
    element("small", {}, run.device),
    element("small", {}, `${run.opencl}, seed ${run.seed}${run.shard ? `, shard ${run.shard.join("/")}` : ""}`),
    element("small", {}, dateOf(run)),
    sourcesOf(run),
    ...run.gaps.map((gap) => element("div", { className: "fail" }, `Incomplete: ${gap}`)),
  ];
  byId("families").append(headRow(["Family"], ...runs.map(describe)), element("tbody", {}, ...rows));
}

function drawGroups() {
  const body = element("tbody");
  for (const { rank, harm, size, title, cause, unexpected } of groups) {
    const onclick = () => {
      choose({ show: "failing", driver: "", kind: "", family: "", search: "", group: rank });
      byId("controls").scrollIntoView();
    };
    const words = element("td", {}, element("button", { onclick }, cause ?? title), element("small", {}, cause ? title : ""));
    const label = element("td", { className: unexpected ? "fail" : "known" }, harm);
    body.append(element("tr", {}, element("td", {}, rank), element("td", {}, size), label, words));
  }
  byId("groups").append(headRow(["Rank"], ["Cases"], ["Harm"], ["Cause"]), body);
  byId("causes").hidden = groups.length === 0;
}

function copyButton(command) {
  const button = element("button", {}, "Copy the rerun command");
  button.onclick = () =>
    Promise.resolve().then(() => navigator.clipboard.writeText(command)).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "The browser does not allow copying"),
    );
  return button;
}

function detailsRow(row) {
  const panel = element("td", { colSpan: runs.length + 1 });
  for (const [column, cell] of row.cells.entries()) {
    if (!cell.status) continue;
    const where = runs.length > 1 ? `${runs[column].driver} (${runs[column].sources[0]}): ` : "";
    const verdict = cell.verdict ? `, ${cell.verdict}` : "";
    panel.append(element("h3", {}, `${where}${cell.status} in ${cell.milliseconds} ms${verdict}`));
    if (cell.details) panel.append(element("pre", {}, cell.details));
    if (cell.rerun) panel.append(copyButton(cell.rerun));
    if (cell.picture) panel.append(drawPicture(cell.picture));
  }
  return element("tr", { className: "details" }, panel);
}

function addCase(body, row, isOpen) {
  const button = element("button", { ariaExpanded: `${isOpen}` }, row.name);
  const results = row.cells.map((cell) => {
    const status = element("b", { className: cell.unexpected ? "fail" : lookOf(cell) }, cell.status ?? "no result");
    const summary = element("small", {}, (cell.details ?? "").split("\n", 1)[0].slice(0, 160));
    return element("td", {}, status, " ", cell.change ?? cell.verdict ?? "", summary);
  });
  const line = element("tr", { className: "case" }, element("td", {}, button), ...results);
  button.onclick = () => {
    const opening = button.ariaExpanded === "false";
    button.ariaExpanded = `${opening}`;
    if (opening) line.after(detailsRow(row));
    else line.nextSibling.remove();
    writeLocation({ openCase: opening ? row.name : "" });
  };
  body.append(line, ...(isOpen ? [detailsRow(row)] : []));
}

// A case that a link opens comes first, whatever the filters are.
function drawCases(openCase) {
  const chosen = chosenCases().sort((a, b) => (a.group ?? groups.length + 1) - (b.group ?? groups.length + 1));
  byId("matches").textContent = `${chosen.length} of ${cases.length} cases`;
  const linked = cases.find((row) => row.name === openCase);
  const found = linked ? [linked, ...chosen.filter((row) => row !== linked)] : chosen;
  const body = element("tbody");
  byId("cases").replaceChildren(headRow(["Case"], ...runs.map((run) => [run.driver, sourcesOf(run)])), body);
  let shown = 0;
  byId("more").onclick = () => {
    for (const row of found.slice(shown, shown + ROWS_AT_A_TIME)) {
      addCase(body, row, linked ? row === linked : shown < OPEN_AT_FIRST && row.cells.some(isFailure));
      shown += 1;
    }
    byId("more").hidden = shown === found.length;
  };
  byId("more").onclick();
  if (linked) byId("controls").scrollIntoView();
}

function drawHeadline() {
  const run = runs.at(-1);
  document.title = byId("title").textContent = [`cl-utest on ${run.driver}`, dateOf(run)].filter(Boolean).join(", ");
  const unexpected = cases.filter((row) => row.cells.at(-1).unexpected).length;
  const problems = unexpected > 0 ? [`${unexpected} unexpected result${unexpected === 1 ? "" : "s"}`] : [];
  if (runs.some((run) => run.gaps.length > 0)) problems.push("Results are incomplete");
  if (cases.every((row) => [null, "skip"].includes(row.cells.at(-1).status))) problems.push("Nothing was tested");
  byId("headline").textContent = `${problems.join(". ") || "No unexpected results"}.`;
  byId("headline").className = problems.length > 0 ? "fail" : "pass";
}

drawHeadline();
drawFamilies();
drawGroups();
fillControls();
for (const control of controls) {
  control.oninput = () => {
    writeLocation({ isTyping: control === search });
    drawCases();
  };
}
onpopstate = () => drawCases(readLocation());
onpopstate();
