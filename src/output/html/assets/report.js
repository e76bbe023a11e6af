// Runs in the report's page. The user's text only ever becomes text nodes.

const { modules, files } = JSON.parse(document.getElementById("data").textContent);
const [graph, neighbours, moduleFilter, transformFilter, shown, diffs, more] = [
  "graph",
  "neighbours",
  "module",
  "transform",
  "shown",
  "diffs",
  "more",
].map((id) => document.getElementById(id));

const FILES_AT_A_TIME = 20;
/** A longer diff starts folded, and is built when it is opened. */
const MAX_UNFOLDED_LINES = 400;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The graph

const buttons = [...graph.querySelectorAll("button")];
const edges = modules.flatMap((module, to) =>
  ["calls", "reads", "dependencies"].flatMap((kind) => module[kind].map((from) => ({ kind, from, to }))),
);
const chosenModule = () => (moduleFilter.value === "" ? undefined : Number(moduleFilter.value));
const edgesAt = (index) => edges.filter(({ from, to }) => from === index || to === index);

function showNeighbours() {
  const chosen = chosenModule();
  const own = edgesAt(chosen);
  const near = new Set([chosen, ...own.flatMap(({ from, to }) => [from, to])]);
  for (const button of buttons) {
    const index = Number(button.dataset.module);
    button.setAttribute("aria-pressed", String(index === chosen));
    button.classList.toggle("far", chosen !== undefined && !near.has(index));
  }
  for (const path of graph.querySelectorAll("path")) {
    const isOwn = path.dataset.ends.split(" ").includes(String(chosen));
    path.classList.toggle("own", isOwn);
    path.classList.toggle("far", chosen !== undefined && !isOwn);
  }
  const lines = [
    ["Calls", "calls", "from"],
    ["Reads the state of", "reads", "from"],
    ["Runs after", "dependencies", "from"],
    ["Runs before", "dependencies", "to"],
    ["Called by", "calls", "to"],
    ["Its state is read by", "reads", "to"],
  ].flatMap(([label, kind, end]) => {
    const names = own
      .filter((edge) => edge.kind === kind && edge[end] !== chosen)
      .map((edge) => modules[edge[end]].path);
    return names.length > 0 ? element("p", {}, element("b", {}, `${label}: `), names.join(", ")) : [];
  });
  const link = chosen === undefined ? [] : [element("a", { href: "#changes" }, `Changes in ${modules[chosen].path}`)];
  neighbours.replaceChildren(...lines, ...link);
}

graph.addEventListener("click", ({ target }) => {
  const index = target.closest("button")?.dataset.module;
  if (index === undefined) return;
  moduleFilter.value = moduleFilter.value === index ? "" : index;
  applyFilters();
});

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function nearest(button, [right, down] = [0, 0]) {
  const from = button.getBoundingClientRect();
  const candidates = buttons.map((other) => {
    const { x, y } = other.getBoundingClientRect();
    const [dx, dy] = [x - from.x, y - from.y];
    return { other, ahead: dx * right + dy * down, aside: Math.abs(dx * down + dy * right) };
  });
  const distance = ({ ahead, aside }) => ahead + 3 * aside;
  return candidates.filter(({ ahead }) => ahead > 1).sort((a, b) => distance(a) - distance(b))[0]?.other;
}

// The graph is one stop for the Tab key, however many modules it has.
graph.addEventListener("keydown", (event) => {
  const next = nearest(event.target, DIRECTIONS[event.key]);
  if (!next) return;
  event.preventDefault();
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
});

// The diffs

/** A hunk's rows, each with a numbered line on one side or both. */
function rowsOf(hunk) {
  const [header, ...lines] = hunk.split("\n");
  const numbers = /-(\d+),\d+ \+(\d+)/.exec(header).slice(1).map(Number);
  const rows = [];
  const nextRow = [0, 0];
  for (const line of lines.filter((each) => /^[-+ ]/.test(each))) {
    const isChanged = line[0] !== " ";
    if (!isChanged) nextRow.fill(rows.length);
    for (const side of { "-": [0], "+": [1], " ": [0, 1] }[line[0]]) {
      rows[nextRow[side]] ??= { isChanged, sides: [] };
      rows[nextRow[side]++].sides[side] = { number: numbers[side]++, text: line.slice(1) };
    }
  }
  return rows;
}

/** Marks what lies between the start and the end that the two texts share. */
function marked(text, other) {
  const [own, theirs] = [[...text], [...other]];
  const limit = Math.min(own.length, theirs.length);
  let [start, tail] = [0, 0];
  while (start < limit && own[start] === theirs[start]) start++;
  while (tail < limit - start && own.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const part = (from, to) => own.slice(from, to).join("");
  return [part(0, start), element("mark", {}, part(start, own.length - tail)), part(own.length - tail)];
}

function tableRow({ isChanged, sides }) {
  const cells = [0, 1].flatMap((side) => {
    const [line, other] = [sides[side], sides[1 - side]];
    const className = !line ? "absent" : isChanged ? ["removed", "added"][side] : "";
    const content = !line ? [] : isChanged && other ? marked(line.text, other.text) : [line.text];
    return [element("td", { className: "number" }, line?.number ?? ""), element("td", { className }, ...content)];
  });
  return element("tr", {}, ...cells);
}

/** With a transform chosen, only the hunks where its changes start. A change may also start in another file. */
function tableOf(file) {
  const hunks = file.hunks
    .split(/\n(?=@@)/)
    .filter(Boolean)
    .map(rowsOf);
  const wanted = new Set(file.lines[transformFilter.value]);
  const matching = hunks.filter((rows) => rows.some(({ sides }) => wanted.has(sides[0]?.number)));
  const table = element("table", {});
  for (const rows of matching.length > 0 ? matching : hunks) {
    const body = table.createTBody();
    for (const row of rows) body.append(tableRow(row));
  }
  return table;
}

function fileView(file) {
  const facts = [file.status !== "modified" && file.status, ...Object.keys(file.lines)].filter(Boolean).join(", ");
  const summary = element(
    "summary",
    {},
    element("b", {}, file.path),
    " ",
    element("span", { className: "quiet" }, facts),
  );
  const view = element("details", { open: file.hunks.split("\n").length <= MAX_UNFOLDED_LINES }, summary);
  if (view.open) view.append(tableOf(file));
  else view.addEventListener("toggle", () => view.append(tableOf(file)), { once: true });
  return view;
}

function showMoreFiles() {
  const [chosen, transform] = [chosenModule(), transformFilter.value];
  const matching = files.filter(
    (file) => (chosen === undefined || file.modules.includes(chosen)) && (transform === "" || transform in file.lines),
  );
  const views = matching.slice(diffs.childElementCount, diffs.childElementCount + FILES_AT_A_TIME).map(fileView);
  diffs.append(...views);
  shown.textContent = `${diffs.childElementCount} of ${matching.length} files`;
  more.hidden = diffs.childElementCount === matching.length;
  return views;
}

function applyFilters() {
  diffs.replaceChildren();
  showMoreFiles();
  showNeighbours();
}

for (const [index, { path }] of modules.entries()) moduleFilter.add(new Option(path, String(index)));
for (const id of [...new Set(files.flatMap(({ lines }) => Object.keys(lines)))].sort())
  transformFilter.add(new Option(id));
for (const filter of [moduleFilter, transformFilter]) filter.addEventListener("change", applyFilters);
more.addEventListener("click", () => showMoreFiles()[0].querySelector("summary").focus());
if (buttons.length > 0) buttons[0].tabIndex = 0;
applyFilters();
