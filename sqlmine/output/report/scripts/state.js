// The one state of the page. It lives in the address's fragment, and everything is drawn from it.

const PICKERS = ["left", "right", "either"];
const BOUNDS = ["count", "confidence", "lift"];
const DEFAULT_SORT = "-extra";

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const box = given.get("box")?.split(",").map(Number);
  const bound = (name) => (Number(given.get(name)) > 0 ? given.get(name) : "");
  const picked = (name) => given.getAll(name).map((id) => productsById.get(id)).filter(Boolean);
  return {
    ...Object.fromEntries(PICKERS.map((name) => [name, picked(name)])),
    ...Object.fromEntries(BOUNDS.map((name) => [name, bound(name)])),
    segment: Object.hasOwn(data.segments, given.get("segment")) ? given.get("segment") : "",
    box: box?.length === 4 && box.every(Number.isFinite) ? box : "", // support, then confidence
    sort: given.get("sort") ?? "", // a column's key, after a minus if the highest come first
  };
}

// Typing replaces the last step, so that Back does not go through every digit.
function changeState(changes, { isTyping = false, fromScratch = false } = {}) {
  const fragment = new URLSearchParams();
  for (const [name, value] of Object.entries({ ...(fromScratch ? {} : readState()), ...changes })) {
    if (PICKERS.includes(name)) new Set(value).forEach((product) => fragment.append(name, product.id));
    else if (value) fragment.set(name, value);
  }
  if (String(fragment) === location.hash.slice(1)) return;
  history[isTyping ? "replaceState" : "pushState"](null, "", `#${fragment}`);
  draw();
}

const holds = (side, product) => side.items.some((item) => item.product === product);

function hasOn(rule, picker, product) {
  return picker === "either" ? holds(rule.left, product) || holds(rule.right, product) : holds(rule[picker], product);
}

const isIn = (segment, thing) => !segment || thing.segment === Number(segment);

function chosenRules(state) {
  const [count, percent, lift] = BOUNDS.map((name) => Number(state[name]));
  const picks = PICKERS.flatMap((picker) => state[picker].map((product) => [picker, product]));
  const [fewest, most, lowest, highest] = state.box || [0, 1, 0, 1];
  return rules.filter((rule) =>
    isIn(state.segment, rule) &&
    rule.count >= count && rule.count * 100 >= percent * rule.left.count && rule.lift >= lift &&
    rule.support >= fewest && rule.support <= most && rule.confidence >= lowest && rule.confidence <= highest &&
    picks.every(([picker, product]) => hasOn(rule, picker, product)));
}

// In the whole result, of which the file may hold only a part.
function totalsOf(product, picker, segment) {
  const rows = product.rows.filter((item) => isIn(segment, item));
  const sum = (name) => rows.reduce((total, item) => total + item[name], 0);
  return { baskets: sum("count"), rules: picker === "either" ? sum("left") + sum("right") : sum(picker) };
}
