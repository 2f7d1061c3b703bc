// Chooses the cases to show. The choices live in the URL's fragment, so links and the Back button work.

const byId = (id) => document.getElementById(id);
const { runs, groups, cases } = JSON.parse(byId("data").textContent);
const controls = ["show", "driver", "kind", "family", "group", "search"].map(byId);
const [show, driver, kind, family, group, search] = controls;

const familyOf = (row) => row.name.split("::", 1)[0];
const isFailure = (cell) => ![null, "pass", "skip"].includes(cell.status);
const chosenCells = (row) => (driver.value ? [row.cells[driver.value - 1]] : row.cells);
const anyCell = (test) => (row) => chosenCells(row).some(test);
const ranCells = (row) => row.cells.filter((cell) => cell.status === "pass" || isFailure(cell));

// "Here" is the chosen driver, or else the last. A driver that skipped the case says nothing of it.
const comparisons = {
  changed: anyCell((cell) => cell.change),
  "fails only here": (row) =>
    isFailure(chosenCells(row).at(-1)) && row.cells.filter(isFailure).length === 1 && ranCells(row).length > 1,
  "fails on all": (row) => ranCells(row).length > 1 && ranCells(row).every(isFailure),
};
const filters = {
  unexpected: anyCell((cell) => cell.unexpected),
  ...(runs.length > 1 && comparisons),
  failing: anyCell(isFailure),
  skipped: anyCell((cell) => cell.status === "skip"),
  passing: anyCell((cell) => cell.status === "pass"),
  all: () => true,
};

function chosenCases() {
  const terms = (search.value.toLowerCase().match(/"[^"]*"?|\S+/g) ?? []).map((term) => term.replaceAll('"', ""));
  const textOf = (cell) => (cell.text ??= [cell.status, cell.details, cell.change, cell.verdict].join("\n").toLowerCase());
  const has = (row, term) => row.name.toLowerCase().includes(term) || anyCell((cell) => textOf(cell).includes(term))(row);
  return cases.filter(
    (row) =>
      filters[show.value](row) &&
      (!kind.value || anyCell((cell) => cell.kind === kind.value)(row)) &&
      (!family.value || familyOf(row) === family.value) &&
      (!group.value || row.group === Number(group.value)) &&
      terms.every((term) => has(row, term)),
  );
}

function fillControls() {
  const fill = (control, choices) => choices.forEach(([label, value]) => control.append(new Option(label, value)));
  const distinct = (values) => [...new Set(values)].filter(Boolean).sort().map((value) => [value, value]);
  fill(show, Object.keys(filters).map((name) => [name, name]));
  fill(driver, [["any", ""], ...runs.map((run, index) => [`${index + 1}: ${run.driver}`, index + 1])]);
  fill(kind, [["any", ""], ...distinct(cases.flatMap((row) => row.cells.map((cell) => cell.kind)))]);
  fill(family, [["all", ""], ...distinct(cases.map(familyOf))]);
  fill(group, [["any", ""], ...groups.map(({ rank }) => [rank, rank])]);
  driver.parentNode.hidden = runs.length === 1;
}

// Gives the name of the case that the URL opens, if any.
function readLocation() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) control.value = saved.get(control.id) ?? "";
  show.value ||= ["changed", "unexpected", "failing"].find((name) => filters[name] && cases.some(filters[name])) ?? "all";
  return saved.get("case");
}

// Typing adds one step to the history, not one for each letter.
function writeLocation({ openCase = "", isTyping = false } = {}) {
  const pairs = [...controls.map(({ id, value }) => [id, value]), ["case", openCase]].filter(([, value]) => value);
  history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", `#${new URLSearchParams(pairs)}`);
}
