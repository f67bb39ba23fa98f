// The leaderboard's controls, table and plot. Names reach the page only as text nodes.

const byId = (id) => document.getElementById(id);

function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

document.head.append(element("script", await unpack("library")));
const board = JSON.parse(await unpack("board"));
const choices = byId("choices").elements;
const shares = board.sizes.filter(({ key }) => key === "rows" || key === "bytes");
const families = [...new Set(board.entries.map((entry) => entry.family))].sort((one, other) => one.localeCompare(other, "en"));
// Those with the most entries come first, and so get the colours that differ most.
const uses = (classifier) => board.entries.filter((entry) => entry.classifier === classifier).length;
const classifiers = [...new Set(board.entries.map((entry) => entry.classifier))].sort((one, other) => uses(other) - uses(one));
// Paul Tol's palettes.
const COLOURS = ["#004488", "#CC6677", "#228833", "#DDAA33", "#66CCEE", "#AA3377", "#666633", "#EE7733", "#44AA99", "#777777"];
const SHAPES = [["circle", "●"], ["square", "■"], ["triangle", "▲"]];
const LIMITS = shares.flatMap((of) => [0.5, 0.25, 0.1, 0.05, 0.02, 0.01].map((share) => ({ of, share })));

function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
const percent = (share) => `${Number((100 * share).toPrecision(3))}%`;
const amount = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const brief = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
const colourOf = (classifier) => COLOURS[classifiers.indexOf(classifier) % COLOURS.length];
const shapeOf = (classifier) => SHAPES[classifiers.indexOf(classifier) % SHAPES.length];

const everyDataset = [...board.datasets.keys()];
const heldOut = everyDataset.filter((one) => !board.development.includes(board.datasets[one]));
const datasetChoices = [
  ...(heldOut.length && heldOut.length < everyDataset.length ? [[`held-out (${heldOut.length})`, heldOut]] : []),
  [`all (${everyDataset.length})`, everyDataset],
  ...everyDataset.map((one) => [board.datasets[one], [one]]),
];
const ticks = board.datasets.map(() => element("input", [], { type: "checkbox" }));

// The list of datasets sets the ticks. Other ticks show as the list's last, hidden choice.
function matchTicks(changed) {
  if (changed === choices.datasets) {
    const [, wanted] = datasetChoices[changed.selectedIndex];
    ticks.forEach((tick, one) => (tick.checked = wanted.includes(one)));
  } else if (ticks.includes(changed)) {
    choices.datasets.selectedIndex = datasetChoices.length;
  }
}

function offer(select, texts, values = texts) {
  select.append(...texts.map((text, at) => new Option(text, values[at])));
  select.disabled = texts.length < 2;
}

function chosen() {
  return {
    metric: board.metrics[choices.metric.selectedIndex],
    size: board.sizes[choices.size.selectedIndex],
    family: families[choices.family.selectedIndex - 1],
    classifier: classifiers[choices.classifier.selectedIndex - 1],
    limit: LIMITS[choices.limit.selectedIndex - 1],
    datasets: everyDataset.filter((one) => ticks[one].checked),
    missing: choices.missing.value,
  };
}

// Three decimals, or as many more as give the middle score three digits.
function decimalsFor(rows) {
  const scores = rows.map((row) => Math.abs(row.score)).filter(Boolean).sort((one, other) => one - other);
  return Math.min(6, Math.max(3, 2 - Math.floor(Math.log10(scores[scores.length >> 1] ?? 1))));
}

function columnsOf({ metric, size }, rows) {
  const decimals = decimalsFor(rows);
  const sizes = [...new Set([...shares, size])].filter(Boolean);
  return [
    { key: "place", title: "Place", format: String },
    { key: "name", title: "Method", format: String, isText: true },
    { key: "score", title: metric.title, format: (score) => score.toFixed(decimals), descending: !metric.loss },
    { key: "classifier", title: "Classifier", format: String, isText: true },
    ...sizes.map(({ key, title, share }) => ({ key, title, format: share ? percent : amount })),
    { key: "range", title: "Likely places", format: (range) => [...new Set(range)].join("–") },
  ];
}

const shown = (row, column) => (row[column.key] === null ? "–" : column.format(row[column.key]));

const BY_PLACE = { key: "place", descending: false };
let order = BY_PLACE;
let ranked = [];
let columns = [];
let marks = [];

function compareRows(one, other) {
  const [first, second] = [one, other].map((row) => [row[order.key]].flat()[0]);
  if (first === null || second === null) return (first === null) - (second === null);
  const rising = typeof first === "string" ? first.localeCompare(second, "en", { numeric: true }) : first - second;
  return (order.descending ? -rising : rising) || one.place - other.place;
}

function drawTable() {
  if (!columns.some((column) => column.key === order.key)) order = BY_PLACE;
  const headings = columns.map((column, at) => {
    const isSorted = order.key === column.key;
    const onclick = () => {
      order = { key: column.key, descending: isSorted ? !order.descending : Boolean(column.descending) };
      drawTable();
      writeAddress();
      byId("ranking").querySelectorAll("button")[at].focus();
    };
    const heading = element("th", element("button", column.title, { onclick }), { className: column.isText ? "t" : "" });
    if (isSorted) heading.setAttribute("aria-sort", order.descending ? "descending" : "ascending");
    return heading;
  });
  const lines = ranked.sort(compareRows).map((row) => {
    const cells = columns.map((column) => element("td", shown(row, column), { className: column.isText ? "t" : "" }));
    return element("tr", cells, { className: row.own ? "own" : row.control ? "control" : "", title: row.note });
  });
  byId("ranking").tHead.replaceChildren(element("tr", headings));
  byId("ranking").tBodies[0].replaceChildren(...lines);
  byId("ranking").parentElement.scrollTop = 0;
}

function describe(row) {
  const facts = columns.filter(({ key }) => key !== "name").map((column) => `${column.title}: ${shown(row, column)}`);
  const lines = [element("b", row.name), ...facts, row.note].filter(Boolean);
  return element("span", lines.flatMap((line) => [line, element("br", [])]), { className: "described" });
}

const source = new Bokeh.ColumnDataSource({ data: { x: [], y: [], colour: [], shape: [], size: [], fill: [] } });
const plot = Bokeh.Plotting.figure({
  tools: "",
  toolbar_location: null,
  x_axis_type: "log",
  x_range: [0.01, 1],
  y_range: [0, 1],
  height: 420,
  sizing_mode: "stretch_width",
});
const renderer = plot.scatter({ field: "x" }, { field: "y" }, {
  source,
  marker: { field: "shape" },
  size: { field: "size" },
  color: { field: "colour" },
  fill_alpha: { field: "fill" },
});
plot.add_tools(
  new Bokeh.HoverTool({ renderers: [renderer], tooltips: (_, { index }) => describe(marks[index]) }),
  new Bokeh.TapTool({ renderers: [renderer] }),
);
source.selected.properties.indices.change.connect(() => {
  byId("picked").replaceChildren(...source.selected.indices.map((index) => describe(marks[index])));
});
plot.xaxis.axis_label_text_font_style = plot.yaxis.axis_label_text_font_style = "normal";

// At 1, 2 and 5 times the powers of ten, or fewer where the sizes span many of those.
function ticksBetween(low, high) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const steps = high < 200 * low ? [1, 2, 5] : [1];
  const powers = Array.from({ length: last - first + 1 }, (_, at) => 10 ** (first + at));
  const round = powers.flatMap((power) => steps.map((step) => step * power)).filter((tick) => low <= tick && tick <= high);
  return round.length ? round : [Number(Math.sqrt(low * high).toPrecision(2))];
}

function drawPlot(rows, { metric, size }) {
  source.selected.indices = [];
  marks = rows.filter((row) => row.size > 0);
  source.data = {
    x: marks.map((row) => row.size),
    y: marks.map((row) => row.score),
    colour: marks.map((row) => colourOf(row.classifier)),
    shape: marks.map((row) => shapeOf(row.classifier)[0]),
    size: marks.map((row) => (row.own ? 18 : 9)),
    fill: marks.map((row) => (row.control ? 0 : 0.7)),
  };
  // Bokeh's automatic ranges fail when there is no mark.
  if (marks.length) {
    const { x, y } = source.data;
    const margin = 0.05 * (Math.max(...y) - Math.min(...y)) || 0.05;
    const [start, end] = [Math.min(...x) / 1.25, Math.max(...x) * 1.25];
    const places = ticksBetween(start, end);
    plot.x_range.setv({ start, end });
    plot.xaxis.ticker = plot.xgrid.ticker = new Bokeh.FixedTicker({ ticks: places });
    plot.xaxis.major_label_overrides = new Map(places.map((place) => [place, size.share ? percent(place) : brief(place)]));
    plot.y_range.setv({ start: Math.min(...y) - margin, end: Math.max(...y) + margin });
  }
  plot.xaxis.axis_label = size?.title ?? "";
  plot.yaxis.axis_label = `${metric.title} (${metric.loss ? "lower" : "higher"} is better)`;
  const keys = classifiers.filter((classifier) => marks.some((row) => row.classifier === classifier));
  byId("legend").replaceChildren(
    ...keys.map((key) => element("span", [element("span", shapeOf(key)[1], { style: `color: ${colourOf(key)}` }), ` ${key}`])),
    element("span", marks.some((row) => row.control) ? "Controls are hollow, and in italics in the table." : ""),
    element("span", marks.some((row) => row.own) ? "Your methods are the large marks." : ""),
  );
}

function scopeOf({ on, leftOut, folds }, { size, datasets }) {
  if (!datasets.length) return "No dataset is ticked.";
  if (!ranked.length) return "No entry has scores for this choice.";
  const where = on.length < datasets.length ? `the same ${on.length} of the ${datasets.length} datasets` : counted(on.length, "dataset");
  const fewer = folds.filter((count) => count < board.plannedFolds);
  const span = [...new Set([Math.min(...fewer), Math.max(...fewer)])].join(" to ");
  const unmarked = ranked.length - marks.length;
  return [
    `${counted(ranked.length, "entry", "entries")}, averaged over ${where}.`,
    fewer.length && `On ${counted(fewer.length, "dataset")}, only ${span} of the ${board.plannedFolds} folds count: those that all the entries shown have.`,
    leftOut.length && `Left out for missing scores: ${leftOut.length}.`,
    unmarked && `Without a mark, as the size is missing or zero: ${unmarked}.`,
    size?.share === false && "Sizes and times are geometric means.",
  ].filter(Boolean).join(" ");
}

function listLeftOut({ on, leftOut }, { datasets }) {
  const lacking = datasets.filter((one) => !on.includes(one)).map((one) => board.datasets[one]);
  const lines = [
    ...(lacking.length ? [`Datasets: ${lacking.join(", ")}`] : []),
    ...leftOut.map((row) => `${row.name} (${row.classifier}): scores on ${row.held} of ${counted(datasets.length, "dataset")}${row.held === datasets.length ? ", but not on every fold" : ""}`),
  ];
  const details = byId("left-out");
  details.hidden = !lines.length;
  details.querySelector("ul").replaceChildren(...lines.map((line) => element("li", line)));
}

function update() {
  const choice = chosen();
  const result = rank(board, choice);
  ranked = result.ranked;
  columns = columnsOf(choice, ranked);
  drawTable();
  drawPlot(result.ranked, choice);
  byId("scope").textContent = scopeOf(result, choice);
  listLeftOut(result, choice);
}

const selects = [...choices].filter((choice) => choice.matches("select"));
const isTicked = () => choices.datasets.selectedIndex === datasetChoices.length;

// The address holds what differs from the first view, so a view can be reloaded and sent.
function writeAddress() {
  const view = new URLSearchParams(selects.filter((one) => one.selectedIndex).map((one) => [one.name, one.value]));
  if (isTicked()) chosen().datasets.forEach((one) => view.append("tick", board.datasets[one]));
  if (order.key !== "place" || order.descending) view.set("sort", `${order.descending ? "-" : ""}${order.key}`);
  history.pushState(null, "", `#${view}`);
}

function readAddress() {
  const view = new URLSearchParams(location.hash.slice(1));
  for (const select of selects) {
    select.selectedIndex = Math.max(0, [...select.options].findIndex((one) => one.value === view.get(select.name)));
  }
  if (isTicked()) ticks.forEach((tick, one) => (tick.checked = view.getAll("tick").includes(board.datasets[one])));
  else matchTicks(choices.datasets);
  const sort = view.get("sort");
  order = sort ? { key: sort.replace("-", ""), descending: sort.startsWith("-") } : BY_PLACE;
  update();
}

// A spreadsheet would run text that starts like a formula.
const asCell = (value) => (typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? ""));

function download() {
  const plain = columns.filter(({ key }) => key !== "range");
  const lines = [
    [...plain.map(({ title }) => title), "Best likely place", "Worst likely place"],
    ...ranked.map((row) => [...plain.map(({ key }) => row[key]), ...(row.range ?? [null, null])]),
  ];
  // Excel needs the mark to read UTF-8.
  const text = `\ufeff${lines.map((line) => `${line.map(asCell)}\r\n`).join("")}`;
  element("a", [], { href: URL.createObjectURL(new Blob([text], { type: "text/csv" })), download: "leaderboard.csv" }).click();
}

const field = (items, name) => items.map((item) => item[name]);
offer(choices.metric, field(board.metrics, "title"), field(board.metrics, "key"));
offer(choices.family, ["all", ...families], ["", ...families]);
offer(choices.classifier, ["all", ...classifiers], ["", ...classifiers]);
offer(
  choices.limit,
  ["any", ...LIMITS.map(({ of, share }) => `up to ~${percent(share)} of ${of.key}`)],
  ["", ...LIMITS.map(({ of, share }) => `${of.key}-${share}`)],
);
offer(choices.datasets, field(datasetChoices, 0));
offer(choices.size, field(board.sizes, "title"), field(board.sizes, "key"));
choices.datasets.append(element("option", "as ticked", { hidden: true, disabled: true }));
byId("ticks").append(...ticks.map((tick, one) => element("label", [tick, ` ${board.datasets[one]}`])));
byId("choices").addEventListener("change", ({ target }) => {
  matchTicks(target);
  if (target === choices.metric && order.key === "score") order = BY_PLACE;
  update();
  writeAddress();
});
byId("download").addEventListener("click", download);
addEventListener("popstate", readAddress);
Bokeh.set_log_level("warn");
readAddress();
await Bokeh.Plotting.show(plot, "#plot");
byId("plot").dataset.drawn = "";
