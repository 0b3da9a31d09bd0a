// The rules, from the columns that packing.py wrote. Users' text only ever becomes textContent.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);

function make(tag, text, attributes = {}) {
  const made = document.createElement(tag);
  made.textContent = text;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const format = (options) => new Intl.NumberFormat("en", options).format;
const whole = format({ maximumFractionDigits: 0 });
const counted = (count, thing) => `${whole(count)} ${thing}${count === 1 ? "" : "s"}`;

// A product is an item in all segments together. It has a row in each where it is frequent.
const products = data.items.ids.map((id, at) => ({ id, name: (data.items.names ?? data.items.ids)[at], rows: [] }));
const productsById = new Map(products.map((product) => [product.id, product]));
const items = data.items.code.map((code, at) => {
  const { segment, count, on_left, on_right } = data.items;
  const product = products[data.items.product[at]];
  const item = { code, product, segment: segment[at], count: count[at], left: on_left[at], right: on_right[at] };
  product.rows.push(item);
  return item;
});
const itemsByCode = new Map(items.map((item) => [item.code, item]));

let itemsRead = 0;
const sides = data.sides.size.map((size, at) => {
  const own = data.sides.items.slice(itemsRead, (itemsRead += size)).map((place) => items[place]);
  return { items: own, count: data.sides.count[at], text: own.map((item) => item.product.name).join(", ") };
});

let leftSide = 0;
const rules = data.rules.count.map((count, at) => {
  const [left, right] = [sides[(leftSide += data.rules.left_step[at])], sides[data.rules.right[at]]];
  const segment = left.items[0].segment;
  const baskets = data.segments[segment].baskets;
  return {
    at, left, right, segment, count,
    support: count / baskets,
    confidence: count / left.count,
    lift: (count * baskets) / (left.count * right.count),
    extra: count - (left.count * right.count) / baskets,
  };
});
rules.sort((a, b) => b.extra - a.extra || b.confidence - a.confidence);
const allRules = Object.values(data.segments).reduce((sum, segment) => sum + segment.rules, 0);
