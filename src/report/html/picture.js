// Draws a launch's work-items, with the wrong ones marked.

const PITCH = 13;
const GROUP_GAP = 4;
const MAX_COLUMNS = 64;
const MAX_ROWS = 32;
const MAX_SLICES = 4;
// Picture::MAX_ITEMS: past this many wrong items, the rest are not recorded.
const MAX_ITEMS = 1024;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// At most `limit` consecutive indices below `size`: the block that holds `focus`.
function blockAround(focus, size, limit) {
  const start = focus - (focus % limit);
  return Array.from({ length: Math.max(0, Math.min(limit, size - start)) }, (_, index) => start + index);
}

class Launch {
  // The parts that are drawn are those around the wrong item `focus`.
  constructor({ global, local, wrong, lanes = [] }, focus) {
    const padded = (sizes) => [0, 1, 2].map((axis) => Math.max(1, sizes[axis] ?? 1));
    this.dimensions = global.length;
    this.size = padded(global);
    this.local = local && padded(local);
    this.lanes = lanes;
    this.wrong = new Set(wrong);
    this.focus = focus;
    this.knownUpTo = wrong.length < MAX_ITEMS ? Infinity : wrong.at(-1);
  }

  position(id) {
    const [width, height] = this.size;
    return [id % width, Math.floor(id / width) % height, Math.floor(id / (width * height))];
  }

  group(id) {
    return this.position(id).map((at, axis) => Math.floor(at / this.local[axis]));
  }

  spell(triple) {
    return this.dimensions === 1 ? `${triple[0]}` : `(${triple.slice(0, this.dimensions).join(", ")})`;
  }

  square(id, x, y) {
    const state = this.wrong.has(id) ? "wrong" : id > this.knownUpTo ? "unknown" : "right";
    const facts = [`item ${this.spell(this.position(id))}`];
    if (this.local) facts.push(`group ${this.spell(this.group(id))}`);
    if (this.lanes[id]) facts.push(`sub-group ${this.lanes[id][0]}`, `lane ${this.lanes[id][1]}`);
    const title = shape("title", {}, facts.join(", "));
    return shape("rect", { class: state, "data-id": id, x, y, width: PITCH - 2, height: PITCH - 2, rx: 2 }, title);
  }
}

// `columns` are indices, set apart every `groupWidth`; a row is { label, startsGroup, idAt(column) }.
function drawGrid(launch, caption, columns, groupWidth, rows) {
  const left = 6.2 * Math.max(0, ...rows.map((row) => row.label.length)) + 8;
  const gapsBefore = (column) => Math.floor(column / groupWidth) - Math.floor(columns[0] / groupWidth);
  const xOf = (column) => left + (column - columns[0]) * PITCH + gapsBefore(column) * GROUP_GAP;
  const svg = shape("svg", { role: "img", "aria-label": caption });
  const labelEvery = groupWidth >= 4 && groupWidth <= 16 ? groupWidth : 8;
  for (const column of columns.filter((column) => column % labelEvery === 0)) {
    svg.append(shape("text", { x: xOf(column), y: 9 }, column));
  }
  let y = PITCH;
  for (const [index, row] of rows.entries()) {
    if (row.startsGroup && index > 0) y += GROUP_GAP;
    svg.append(shape("text", { x: left - 6, y: y + 9, "text-anchor": "end" }, row.label));
    for (const column of columns) {
      const id = row.idAt(column);
      if (id !== undefined) svg.append(launch.square(id, xOf(column), y));
    }
    y += PITCH;
  }
  const width = xOf(columns.at(-1)) + 2 * PITCH;
  svg.setAttribute("viewBox", `0 0 ${width} ${y}`);
  svg.setAttribute("width", width);
  return element("figure", {}, element("figcaption", {}, caption), svg);
}

const PARTIAL = ", in part";

// A row holds whole groups where they fit, so that a fault at one local id shows as a column.
function drawLine(launch) {
  const size = launch.size[0];
  const group = launch.local?.[0] ?? Infinity;
  const width = group <= MAX_COLUMNS ? group * Math.floor(MAX_COLUMNS / group) : MAX_COLUMNS;
  const span = launch.local ? Math.max(group, width) : width;
  const rowsInSpan = Math.ceil(span / width);
  const rowOf = (id) => Math.floor(id / span) * rowsInSpan + Math.floor((id % span) / width);
  const height = rowOf(size - 1) + 1;
  const rows = blockAround(rowOf(launch.focus), height, MAX_ROWS).map((row) => {
    const spanStart = Math.floor(row / rowsInSpan) * span;
    const start = spanStart + (row % rowsInSpan) * width;
    const end = Math.min(size, spanStart + span);
    const idAt = (column) => (start + column < end ? start + column : undefined);
    return { label: `${start}`, startsGroup: launch.local && start === spanStart, idAt };
  });
  const caption = `Work-items by global id${rows.length < height ? PARTIAL : ""}`;
  return [drawGrid(launch, caption, blockAround(0, Math.min(size, width), width), group, rows)];
}

function drawSlices(launch) {
  const [width, height] = launch.size;
  const firstInSlice = new Map();
  for (const [x, y, z] of [...launch.wrong].filter((id) => id >= launch.focus).map((id) => launch.position(id))) {
    if (!firstInSlice.has(z)) firstInSlice.set(z, [x, y]);
  }
  return [...firstInSlice].slice(0, MAX_SLICES).map(([z, [firstX, firstY]]) => {
    const columns = blockAround(firstX, width, MAX_COLUMNS);
    const rows = blockAround(firstY, height, MAX_ROWS).map((y) => ({
      label: `${y}`,
      startsGroup: launch.local && y % launch.local[1] === 0,
      idAt: (x) => (z * height + y) * width + x,
    }));
    const slice = launch.dimensions === 3 ? `, at z = ${z}` : "";
    const part = columns.length < width || rows.length < height ? PARTIAL : "";
    return drawGrid(launch, `x across, y down${slice}${part}`, columns, launch.local?.[0] ?? Infinity, rows);
  });
}

function drawLanes(launch) {
  // A sub-group's id means something only within a known work-group.
  if (!launch.local || !launch.lanes[launch.focus]) return [];
  const subGroups = new Map();
  for (const [id, [subGroup, lane]] of launch.lanes.entries()) {
    const group = launch.group(id);
    const label = `group ${launch.spell(group)} sub-group ${subGroup}`;
    if (!subGroups.has(label)) subGroups.set(label, { label, order: [...group.reverse(), subGroup], ids: new Map() });
    const { ids } = subGroups.get(label);
    // A faulty driver may give one lane to two items; the wrong one must stay in sight.
    if (id === launch.focus || !launch.wrong.has(ids.get(lane))) ids.set(lane, id);
  }
  const byOrder = (a, b) => a.order.map((key, index) => key - b.order[index]).find(Boolean) ?? 0;
  const all = [...subGroups.values()].sort(byOrder);
  const firstLane = launch.lanes[launch.focus][1];
  const focus = all.findIndex(({ ids }) => ids.get(firstLane) === launch.focus);
  const rows = blockAround(focus, all.length, MAX_ROWS).map((index) => {
    const { label, order, ids } = all[index];
    return { label, startsGroup: order.at(-1) === 0, idAt: (lane) => ids.get(lane) };
  });
  const width = Math.max(...launch.lanes.map(([, lane]) => lane)) + 1;
  const columns = blockAround(firstLane, width, MAX_COLUMNS);
  const whole = rows.length === all.length && columns.length === width && launch.lanes.length < MAX_ITEMS;
  return [drawGrid(launch, `Lanes of each sub-group${whole ? "" : PARTIAL}`, columns, Infinity, rows)];
}

const idsIn = (figures) => new Set(figures.flatMap((it) => [...it.querySelectorAll(".wrong")].map((rect) => +rect.dataset.id)));

function drawPicture(picture, focus = picture.wrong[0]) {
  if (focus === undefined) return "";
  const launch = new Launch(picture, focus);
  const groups = picture.local ? `in groups of ${picture.local.join(" × ")}` : "in groups of the driver's choice";
  const marked = launch.knownUpTo === Infinity ? "Wrong items are red" : `The first ${MAX_ITEMS} wrong items are red`;
  const title = element("h3", {}, `NDRange ${picture.global.join(" × ")} ${groups}`);
  const legend = element("small", {}, `${marked}. Ids leave out any global offset; point at an item for its own.`);
  const [grids, lanes] = [launch.dimensions === 1 ? drawLine(launch) : drawSlices(launch), drawLanes(launch)];
  const [inGrids, inLanes] = [idsIn(grids), idsIn(lanes)];
  const hidden = picture.wrong.filter((id) => !inGrids.has(id) || (launch.local && launch.lanes[id] && !inLanes.has(id)));
  const onclick = () => whole.replaceWith(drawPicture(picture, hidden.find((id) => id > focus)));
  const next = hidden.length > 0 ? element("p", {}, element("button", { onclick }, `Next part; ${hidden.length} wrong items are elsewhere`)) : "";
  const whole = element("div", {}, title, legend, next, ...grids, ...lanes);
  return whole;
}
