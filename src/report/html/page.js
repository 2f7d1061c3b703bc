// The table of families, and the list of cases with its filters. The filters live in the URL's fragment.

const ROWS_AT_A_TIME = 200;
const OPEN_AT_FIRST = 3;

const byId = (id) => document.getElementById(id);
const { runs, cases } = JSON.parse(byId("data").textContent);
const controls = ["show", "family", "search"].map(byId);
const [show, family, search] = controls;

const familyOf = (row) => row.name.split("::", 1)[0];
const isFailure = (cell) => ![null, "pass", "skip"].includes(cell.status);
const anyCell = (test) => (row) => row.cells.some(test);
const filters = {
  unexpected: anyCell((cell) => cell.unexpected),
  ...(runs.length > 1 && { changed: anyCell((cell) => cell.change) }),
  failing: anyCell(isFailure),
  skipped: anyCell((cell) => cell.status === "skip"),
  passing: anyCell((cell) => cell.status === "pass"),
  all: () => true,
};

// Among several runs only the last has verdicts, so there a failure is a failure in every column.
function kindOf(cell) {
  if (cell.unexpected) return "fail";
  if (!isFailure(cell)) return cell.status ?? "absent";
  return runs.length === 1 ? "known" : "fail";
}

function tally(rows, column) {
  const counts = { pass: 0, fail: 0, known: 0, skip: 0, absent: 0 };
  for (const row of rows) counts[kindOf(row.cells[column])] += 1;
  const words = { pass: "passed", fail: "failed", known: "known to fail", skip: "skipped" };
  const text = element("div", { className: "tally" });
  const bar = element("div", { className: "bar" });
  for (const kind of Object.keys(words).filter((kind) => counts[kind] > 0)) {
    text.append(element("span", { className: kind }, `${counts[kind]} ${words[kind]}`));
    bar.append(element("div", { className: kind, style: `flex-grow: ${counts[kind]}` }));
  }
  return element("td", {}, text, bar);
}

function headRow(first, describe) {
  const headings = runs.map((run) => element("th", {}, run.driver, ...describe(run)));
  return element("thead", {}, element("tr", {}, element("th", {}, first), ...headings));
}

const sourcesOf = (run) => element("small", {}, run.sources.join(" + "));

function drawFamilies() {
  const families = new Map();
  for (const row of cases) {
    if (!families.has(familyOf(row))) families.set(familyOf(row), []);
    families.get(familyOf(row)).push(row);
  }
  const body = element("tbody");
  const addRow = (label, value, rows) => {
    const onclick = () => {
      family.value = value;
      if (!rows.some(filters[show.value])) show.value = "all";
      filtersChanged();
    };
    const name = element("td", {}, element("button", { onclick }, label));
    body.append(element("tr", {}, name, ...runs.map((_, column) => tally(rows, column))));
    family.append(new Option(label, value));
  };
  addRow("all", "", cases);
  for (const [name, rows] of [...families].slice(0, ROWS_AT_A_TIME)) addRow(name, name, rows);

  const describe = (run) => [
    element("small", {}, run.device),
    element("small", {}, `${run.opencl}, seed ${run.seed}${run.shard ? `, shard ${run.shard.join("/")}` : ""}`),
    sourcesOf(run),
    ...run.gaps.map((gap) => element("div", { className: "fail" }, `Incomplete: ${gap}`)),
  ];
  byId("families").append(headRow("Family", describe), body);
}

function detailsRow(row) {
  const panel = element("td", { colSpan: runs.length + 1 });
  for (const [column, cell] of row.cells.entries()) {
    if (!cell.status) continue;
    const where = runs.length > 1 ? `${runs[column].driver} (${runs[column].sources[0]}): ` : "";
    const verdict = cell.verdict ? `, ${cell.verdict}` : "";
    panel.append(element("h3", {}, `${where}${cell.status} in ${cell.milliseconds} ms${verdict}`));
    if (cell.details) panel.append(element("pre", {}, cell.details));
    if (cell.picture) panel.append(...drawPicture(cell.picture));
  }
  return element("tr", { className: "details" }, panel);
}

function addCase(body, row, open) {
  const button = element("button", { ariaExpanded: "false" }, row.name);
  const results = row.cells.map((cell) => {
    const status = element("b", { className: kindOf(cell) }, cell.status ?? "no result");
    const summary = element("small", {}, (cell.details ?? "").split("\n", 1)[0].slice(0, 160));
    return element("td", {}, status, " ", cell.change ?? cell.verdict ?? "", summary);
  });
  const line = element("tr", { className: "case" }, element("td", {}, button), ...results);
  button.onclick = () => {
    const opening = button.ariaExpanded === "false";
    button.ariaExpanded = `${opening}`;
    if (opening) line.after(detailsRow(row));
    else line.nextSibling.remove();
  };
  body.append(line);
  if (open) button.click();
}

function drawCases() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (row) => {
    row.text ??= [row.name, ...row.cells.flatMap((cell) => [cell.details, cell.change, cell.verdict])].join("\n").toLowerCase();
    return words.every((word) => row.text.includes(word));
  };
  const inFamily = (row) => !family.value || familyOf(row) === family.value;
  const found = cases.filter((row) => filters[show.value](row) && inFamily(row) && (!words.length || hasWords(row)));
  byId("matches").textContent = `${found.length} of ${cases.length} cases`;

  const body = element("tbody");
  byId("cases").replaceChildren(headRow("Case", (run) => [sourcesOf(run)]), body);
  let shown = 0;
  byId("more").onclick = () => {
    for (const row of found.slice(shown, shown + ROWS_AT_A_TIME)) {
      addCase(body, row, shown++ < OPEN_AT_FIRST && filters.failing(row));
    }
    byId("more").hidden = shown === found.length;
  };
  byId("more").onclick();
}

function filtersChanged() {
  history.replaceState(null, "", `#${new URLSearchParams(controls.map(({ id, value }) => [id, value]))}`);
  drawCases();
}

function drawHeadline() {
  const unexpected = cases.filter(filters.unexpected).length;
  const problems = unexpected > 0 ? [`${unexpected} unexpected result${unexpected === 1 ? "" : "s"}`] : [];
  if (runs.some((run) => run.gaps.length > 0)) problems.push("Results are incomplete");
  if (cases.every((row) => [null, "skip"].includes(row.cells.at(-1).status))) problems.push("Nothing was tested");
  byId("headline").textContent = `${problems.join(". ") || "No unexpected results"}.`;
  byId("headline").className = problems.length > 0 ? "fail" : "pass";
}

drawHeadline();
drawFamilies();
show.append(...Object.keys(filters).map((name) => new Option(name)));
const saved = new URLSearchParams(location.hash.slice(1));
for (const control of controls) {
  control.value = saved.get(control.id) ?? "";
  control.oninput = filtersChanged;
}
show.value ||= ["changed", "unexpected", "failing"].find((name) => filters[name] && cases.some(filters[name])) ?? "all";
drawCases();
