// Draws the page from its state, and turns what the reader does into changes of that.

const FIRST_ROWS = 20;
const MORE_ROWS = 200;
const PRINTED_ROWS = 2000;
const PRINTED_WIDTH = 690; // pixels, which fit A4 and Letter
const SIDES = { left: "on the left", right: "on the right", either: "on either side" };

let listed = { inOrder: [], sort: null, rows: FIRST_ROWS };

function describeFilters(state) {
  const names = (picker) => state[picker].map((product) => product.name).join(" and ");
  return [
    ...PICKERS.map((picker) => state[picker].length && `${names(picker)} ${SIDES[picker]}`),
    state.segment && data.segments[state.segment].name,
    state.count && `${state.count} baskets or more`,
    state.confidence && `confidence from ${state.confidence}%`,
    state.lift && `lift from ${state.lift}`,
    state.box && "in the box",
  ].filter(Boolean);
}

// A short list must not be taken for all there is.
function describeExtent(state) {
  const segment = data.segments[state.segment];
  const where = segment ? ` in ${segment.name}` : "";
  const here = rules.filter((rule) => isIn(state.segment, rule));
  const share = (held, all, what) =>
    `This file has ${held < all ? `${whole(held)} of the` : all > 1 ? "all" : "the"} ${counted(all, "rule")}${what}${where}.`;
  const parts = [segment?.rules === 0 ? `No rule was found${where}.` : share(here.length, segment?.rules ?? allRules, "")];
  if (here.length < (segment?.rules ?? allRules)) parts.push("They are each item's best, and the best of all, so a filter may miss others.");
  if (segment) parts.push(`It has ${counted(segment.baskets, "basket")}, of which a rule needs ${whole(segment.least)}.`);
  for (const picker of PICKERS) {
    for (const product of state[picker]) {
      const all = totalsOf(product, picker, state.segment);
      const held = here.filter((rule) => hasOn(rule, picker, product)).length;
      const what = ` with ${product.name} ${SIDES[picker]}`;
      parts.push(all.rules ? share(held, all.rules, what) : `The search found no rule${what}${where}.`);
    }
  }
  return parts.join(" ");
}

function draw({ isPrinting = false } = {}) {
  const state = readState();
  const [chosen, sort, filters] = [chosenRules(state), sortOf(state), describeFilters(state)];
  for (const picker of PICKERS) drawPicked(picker, state[picker]);
  element("segment").value = state.segment;
  for (const name of BOUNDS) {
    // Unless it says the same already, as "0." does on the way to 0.5.
    if (Math.max(element(name).value, 0) !== Number(state[name])) element(name).value = state[name];
  }
  const inFile = rules.length < allRules ? " in this file" : "";
  element("status").textContent = `${whole(chosen.length)} of ${counted(rules.length, "rule")}${inFile}${filters.length ? ": " : ""}${filters.join(", ")}`;
  element("extent").textContent = describeExtent(state);
  element("copy").textContent = "Copy";
  element("clear").disabled = !filters.length;
  listed = { inOrder: sorted(chosen, sort), sort, rows: FIRST_ROWS };
  drawTable(listed.inOrder, sort, isPrinting ? PRINTED_ROWS : listed.rows);
  drawScatter(chosen, isPrinting && PRINTED_WIDTH);
  drawPairs(state, chosen, isPrinting && PRINTED_WIDTH);
}

function showTable() {
  element("rules").scrollIntoView();
  element("rules").focus({ preventScroll: true });
}

element("plain").remove();
document.querySelector("main").hidden = false;
PICKERS.forEach(setUpPicker);
setUpHeadings(() => element("rules").getBoundingClientRect().top < 0 && element("rules").scrollIntoView());
setUpCharts(showTable);
draw();

for (const button of document.querySelectorAll("#highlights button")) {
  button.onclick = () => {
    const [left, right] = [button.dataset.left, button.dataset.right].map((codes) =>
      codes.split(",").map((code) => itemsByCode.get(Number(code))));
    const segment = data.by ? String(left[0].segment) : "";
    const [lefts, rights] = [left, right].map((side) => side.map((item) => item.product));
    changeState({ left: lefts, right: rights, segment }, { fromScratch: true });
    showTable();
  };
}
for (const name of BOUNDS) {
  let isTyping = false;
  element(name).onblur = () => (isTyping = false);
  element(name).oninput = () => {
    const before = location.hash;
    changeState({ [name]: element(name).value }, { isTyping });
    isTyping ||= location.hash !== before;
  };
}
element("segment").onchange = () => changeState({ segment: element("segment").value });
element("filters").onsubmit = (event) => event.preventDefault();
element("clear").onclick = () => changeState({ sort: readState().sort }, { fromScratch: true });
element("more").onclick = () => drawTable(listed.inOrder, listed.sort, (listed.rows += MORE_ROWS));
element("download").onclick = () => download(listed.inOrder);
element("copy").onclick = () => copy(listed.inOrder);
addEventListener("hashchange", () => draw());
addEventListener("beforeprint", () => draw({ isPrinting: true }));
addEventListener("afterprint", () => draw());
