// The table of the chosen rules.

const twoPlaces = format({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const fromCents = (cents) => (cents === null ? null : cents / 100);
const measure = (key, title, show) => ({ key, title, show, of: (rule) => rule[key] });

// A column without `show` is text. One that `isDetail` is only for spreadsheets.
const columns = [
  ...(data.by ? [{ key: "place", title: data.by, of: (rule) => data.segments[rule.segment].name }] : []),
  { key: "left", title: "If a basket has", of: (rule) => rule.left.text },
  { key: "right", title: "it often has", of: (rule) => rule.right.text },
  measure("count", "Baskets", whole),
  ...(data.rules.customers ? [{ key: "customers", title: "Customers", show: whole, of: (rule) => data.rules.customers[rule.at] }] : []),
  measure("support", "Support", format({ style: "percent", maximumSignificantDigits: 2 })),
  measure("confidence", "Confidence", format({ style: "percent" })),
  measure("lift", "Lift", twoPlaces),
  measure("extra", "Extra", format({ maximumFractionDigits: 0, signDisplay: "negative" })),
  ...data.sums.flatMap((sums, at) => {
    const right = (rule) => fromCents(sums.right[rule.at]);
    return [
      { key: `sum${at}`, title: `Sum of ${sums.name}`, of: (rule) => fromCents(sums.whole[rule.at]), isOfBundle: true },
      { key: `right${at}`, title: `Sum of ${sums.name} on the right`, of: right, isDetail: true },
      { key: `extra${at}`, title: `Extra ${sums.name}`, of: (rule) => right(rule) && right(rule) * (1 - 1 / rule.lift) },
    ].map((column) => ({ ...column, show: twoPlaces }));
  }),
];
const shownColumns = columns.filter((column) => !column.isDetail);
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

function sortOf(state) {
  const column = shownColumns.find(({ key }) => key === state.sort.replace("-", ""));
  return column ? { column, isDescending: state.sort.startsWith("-") } : sortOf({ sort: DEFAULT_SORT });
}

function sorted(chosen, { column, isDescending }) {
  const order = column.show ? (a, b) => a - b : (a, b) => (a === b ? 0 : byName(a, b));
  const keyed = chosen.map((rule) => [column.of(rule), rule]);
  keyed.sort(([a], [b]) => (isDescending ? order(b, a) : order(a, b)));
  return keyed.map(([, rule]) => rule);
}

// The rules of one itemset have the same sum, so only the most confident of them is listed by it.
function oneForEachBundle(inOrder) {
  const best = new Map();
  for (const rule of inOrder) {
    const bundle = String([...rule.left.items, ...rule.right.items].map((item) => item.code).sort());
    if (!(best.get(bundle)?.confidence >= rule.confidence)) best.set(bundle, rule);
  }
  return [...best.values()];
}

const classOf = (column) => (column.show ? {} : { class: `text ${column.key}` });

function setUpHeadings(afterSorting) {
  const headings = shownColumns.map((column) => {
    const button = make("button", column.title);
    button.onclick = () => {
      const now = sortOf(readState());
      const isDescending = now.column === column ? !now.isDescending : Boolean(column.show);
      changeState({ sort: (isDescending ? "-" : "") + column.key });
      afterSorting();
    };
    column.heading = make("th", "", { scope: "col", ...classOf(column) });
    column.heading.append(button);
    return column.heading;
  });
  document.querySelector("#rules thead tr").replaceChildren(...headings);
}

function row(rule) {
  const made = make("tr", "");
  for (const column of shownColumns) {
    const value = column.of(rule);
    const text = value === null ? "" : (column.show ?? String)(value);
    made.append(make("td", text, column.show ? { "data-title": column.title } : classOf(column)));
  }
  return made;
}

function drawTable(inOrder, sort, most) {
  for (const column of shownColumns) {
    const direction = sort.isDescending ? "descending" : "ascending";
    column.heading.setAttribute("aria-sort", column === sort.column ? direction : "none");
  }
  const listed = sort.column.isOfBundle ? oneForEachBundle(inOrder) : inOrder;
  document.querySelector("#rules tbody").replaceChildren(...listed.slice(0, most).map(row));
  element("more").hidden = listed.length <= most;
  element("listed").textContent =
    (listed.length > most ? `The first ${whole(most)} of ${whole(listed.length)}. ` : "") +
    (listed.length < inOrder.length ? "Rules with the same items have one sum, so only the most confident is listed." : "");
}
