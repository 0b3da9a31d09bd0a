// Filters the rules, and keeps the table and the charts in step. Users' text is only ever textContent.
"use strict";

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const PAGE = 100;
const CONFIG = { responsive: true, displayModeBar: false };

const side = (codes) => codes.map((code) => data.names[code]).join(", ");
const rules = data.rules.count.map((_, at) => {
  const rule = Object.fromEntries(Object.entries(data.rules).map(([name, cells]) => [name, cells[at]]));
  const [left, right] = [side(rule.antecedent), side(rule.consequent)];
  const items = [...rule.antecedent, ...rule.consequent];
  const text = `${left}\n${right}`.toLowerCase();
  return { ...rule, at, left, right, items, text, place: data.segments[rule.segment] };
});

const format = (options) => new Intl.NumberFormat("en", options).format;
const decimals = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });
const columns = [
  ...(data.by ? [{ key: "place", title: data.by }] : []),
  { key: "left", title: "If a basket has" },
  { key: "right", title: "it often has" },
  { key: "count", title: "Baskets", show: format({}) },
  { key: "support", title: "Support", show: format({ style: "percent", maximumSignificantDigits: 2 }) },
  { key: "confidence", title: "Confidence", show: format({ style: "percent" }) },
  { key: "lift", title: "Lift", show: format(decimals(2)) },
  { key: "extra", title: "Extra", show: format(decimals(0)) },
  ...Object.entries(data.sums).map(([key, name]) => ({ key, title: `Sum of ${name}`, show: format(decimals(2)) })),
];

const state = { items: [], dots: null, key: "extra", descending: true, shown: PAGE, segment: null };

function matching() {
  const words = element("search").value.toLowerCase().split(/\s+/);
  const segment = element("segment").value;
  const [count, confidence, lift] = ["count", "confidence", "lift"].map((id) => Number(element(id).value));
  return rules.filter((rule) =>
    words.every((word) => rule.text.includes(word)) &&
    (!segment || rule.segment === Number(segment)) &&
    rule.count >= count && rule.confidence >= confidence / 100 && rule.lift >= lift &&
    state.items.every((code) => rule.items.includes(code)) &&
    (!state.dots || state.dots.has(rule.at)));
}

function cell(tag, column, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  made.className = column.show ? "" : "text";
  return made;
}

function heading(column) {
  const made = cell("th", column, column.title);
  if (column.key === state.key) made.setAttribute("aria-sort", state.descending ? "descending" : "ascending");
  made.onclick = () => {
    state.descending = column.key === state.key ? !state.descending : Boolean(column.show);
    state.key = column.key;
    drawTable(matching());
  };
  return made;
}

// The rules of one itemset have the same sum, so only the most confident of them is listed by it.
function oneForEachBundle(chosen) {
  const best = new Map();
  for (const rule of chosen) {
    const bundle = String([...rule.items].sort());
    if (!(best.get(bundle)?.confidence >= rule.confidence)) best.set(bundle, rule);
  }
  return [...best.values()];
}

function drawTable(chosen) {
  const { key, descending } = state;
  const order = (a, b) => (typeof a[key] === "string" ? a[key].localeCompare(b[key]) : a[key] - b[key]);
  chosen.sort(descending ? (a, b) => order(b, a) : order);
  if (key in data.sums) chosen = oneForEachBundle(chosen);
  const rows = chosen.slice(0, state.shown).map((rule) => {
    const row = document.createElement("tr");
    row.append(...columns.map((column) => cell("td", column, (column.show || String)(rule[column.key]))));
    return row;
  });
  document.querySelector("thead tr").replaceChildren(...columns.map(heading));
  document.querySelector("tbody").replaceChildren(...rows);
  element("more").hidden = chosen.length <= state.shown;
}

// The network and the heat map are of one segment: the chosen one, or else the largest.
function drawSegment() {
  const segment = Number(element("segment").value) || data.largest;
  if (segment === state.segment) return;
  state.segment = segment;
  const charted = segment in data.network;
  for (const note of document.querySelectorAll(".uncharted")) note.hidden = charted;
  for (const note of document.querySelectorAll(".where")) note.textContent = data.by ? ` in ${data.segments[segment]}` : "";
  for (const name of ["network", "heat"]) {
    element(name).hidden = !charted;
    if (charted) Plotly.react(name, { ...data[name][segment], config: CONFIG });
  }
}

function update() {
  const chosen = matching();
  const all = chosen.length === rules.length;
  const within = (state.items.length ? ` with ${side(state.items)}` : "") + (state.dots ? " in the box" : "");
  element("status").textContent = `${format({})(chosen.length)} of ${format({})(rules.length)} rules${within}`;
  state.shown = PAGE;
  drawTable(chosen);
  drawSegment();
  Plotly.restyle("scatter", { selectedpoints: [all ? null : chosen.map((rule) => rule.at)] });
  const traces = element("network").data;
  if (traces.length) {
    const held = new Set(chosen.flatMap((rule) => rule.items));
    const lit = traces.at(-1).customdata.flatMap(([code], at) => (held.has(code) ? [at] : []));
    Plotly.restyle("network", { selectedpoints: [all ? null : lit] }, traces.length - 1);
  }
}

function chooseItems(codes) {
  state.items = String(codes) === String(state.items) ? [] : codes;
  update();
}

function chooseDots(points) {
  state.dots = points.length ? new Set(points.map((point) => point.pointIndex)) : null;
  update();
}

Plotly.newPlot("scatter", { ...data.scatter, config: CONFIG });
update();
element("scatter").on("plotly_selected", (event) => {
  if (!event?.range) return; // a redraw, not a new box
  Plotly.relayout("scatter", { selections: [] }).then(() => chooseDots(event.points));
});
element("scatter").on("plotly_click", (event) => chooseItems(rules[event.points[0].pointIndex].items));
element("network").on("plotly_click", (event) => chooseItems(event.points[0].customdata.slice(0, 1)));
element("heat").on("plotly_click", (event) => chooseItems(event.points[0].customdata.slice(0, 2)));
for (const button of document.querySelectorAll("#highlights button")) {
  button.onclick = () => chooseItems(button.dataset.items.split(",").map(Number));
}
element("more").onclick = () => {
  state.shown += 5 * PAGE;
  drawTable(matching());
};
element("filters").oninput = update;
element("filters").onsubmit = (event) => event.preventDefault();
element("filters").onreset = () => {
  Object.assign(state, { items: [], dots: null });
  setTimeout(update); // the fields are emptied after this event
};
