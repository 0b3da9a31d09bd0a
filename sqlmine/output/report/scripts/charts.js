// Fits the charts that charts.py made to the chosen rules.

const CHARTS = ["scatter", "heat", "network"];
const CONFIG = { responsive: true, displayModeBar: false, doubleClick: false, showTips: false };
const withoutTags = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const pairKey = (one, other) => (one < other ? `${one},${other}` : `${other},${one}`);

function plot(name, traces, chart, width) {
  const layout = { ...structuredClone(chart.layout), ...(width ? { width } : { autosize: true }) };
  Plotly.react(name, traces, layout, CONFIG);
}

// `chosen` has the rules with the most extra baskets first.
function drawScatter(chosen, width) {
  const dots = chosen.slice(0, data.dots).reverse();
  const [style] = data.scatter.data;
  const points = {
    ...style,
    x: dots.map((rule) => rule.support),
    y: dots.map((rule) => rule.confidence),
    text: dots.map((rule) => withoutTags(`${rule.left.text.slice(0, 60)} → ${rule.right.text.slice(0, 60)}`)),
    customdata: dots.map((rule) => rule.lift),
    marker: { ...style.marker, color: dots.map((rule) => Math.log(rule.lift)) },
  };
  // Ticks at 1, 2 and 5 would leave a narrow range without any.
  const isNarrow = Math.max(...points.x) < 5 * Math.min(...points.x);
  const xaxis = { ...data.scatter.layout.xaxis, ...(isNarrow ? { dtick: undefined } : {}) };
  plot("scatter", [points], { layout: { ...data.scatter.layout, xaxis } }, width);
  element("dots").textContent = dots.length < chosen.length ? `, of the ${whole(dots.length)} with the most extra baskets` : "";
}

// Each gives a chart's traces with only the pairs that are held, and says whether any is left.
const KEEPING = {
  heat([cells], isHeld) {
    const z = cells.z.map((line, y) => line.map((lift, x) => (isHeld(cells.customdata[y][x]) ? lift : null)));
    return [[{ ...cells, z }], z.flat().some((lift) => lift !== null)];
  },
  network(traces, isHeld) {
    const [lines, nodes] = [traces.slice(0, -1).filter((line) => isHeld(line.meta)), traces.at(-1)];
    const linked = new Set(lines.flatMap((line) => line.meta));
    const selectedpoints = nodes.customdata.flatMap(([code], at) => (linked.has(code) ? [at] : []));
    return [[...lines, { ...nodes, selectedpoints }], lines.length > 0];
  },
};

// These two are of one segment: the chosen one, or else the largest that has any chosen rule.
function drawPairs(state, chosen, width) {
  const segment = state.segment || (data.largest.find((one) => chosen.some((rule) => isIn(one, rule))) ?? data.largest[0]);
  const held = new Set();
  for (const rule of chosen.filter((rule) => isIn(segment, rule))) {
    for (const one of rule.left.items) for (const other of rule.right.items) held.add(pairKey(one.code, other.code));
  }
  for (const note of document.querySelectorAll(".where")) note.textContent = data.by ? ` in ${data.segments[segment].name}` : "";
  for (const [name, keep] of Object.entries(KEEPING)) {
    const chart = data[name][segment];
    const [traces, hasAny] = chart?.data.length ? keep(chart.data, ([one, other]) => held.has(pairKey(one, other))) : [[], false];
    const whyNot = chart
      ? chart.layout.annotations?.[0].text ?? "None of the chosen rules has a pair of this chart."
      : `Only the ${CHARTED_SEGMENTS} largest segments with rules have this chart.`;
    element(`${name}-note`).textContent = hasAny ? "" : whyNot;
    element(name).hidden = !hasAny;
    if (hasAny) plot(name, traces, chart, width);
  }
}

function setUpCharts(showTable) {
  function choose(codes) {
    const picked = codes.map((code) => itemsByCode.get(code)).filter(Boolean);
    const segment = data.by && picked.length ? String(picked[0].segment) : "";
    changeState({ either: picked.map((item) => item.product), segment });
    showTable();
  }

  for (const name of CHARTS) {
    Plotly.newPlot(name, [], {}, CONFIG);
    // Plotly would take a swipe for a drag. It still gets the click that a tap ends in.
    element(name).addEventListener("touchstart", (event) => event.stopPropagation(), { capture: true, passive: true });
  }
  element("heat").on("plotly_click", ({ points }) => points[0].z === null || choose(points[0].customdata.slice(0, 2)));
  element("network").on("plotly_click", ({ points: [node] }) =>
    node.data.selectedpoints.includes(node.pointIndex) && choose(node.customdata.slice(0, 1)));
  element("scatter").on("plotly_selected", (event) => {
    if (!event?.range) return; // a redraw, not a new box
    const box = [...event.range.x, ...event.range.y].map((edge) => Number(edge.toPrecision(5)));
    setTimeout(() => changeState({ box })); // Plotly is still drawing it
  });
  for (const event of ["plotly_doubleclick", "plotly_deselect"]) {
    element("scatter").on(event, () => setTimeout(() => changeState({ box: "" })));
  }
}
