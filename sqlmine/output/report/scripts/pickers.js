// A field that offers whole items as one types, and a button for each that was picked.

const OFFERS = 40;
const plainLetters = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
// This also knows letters such as ø and ß, which have no accent to take off.
const sameLetters = new Intl.Collator("en", { sensitivity: "base" }).compare;
const LATIN = [..."dhlot", "ss", "ae", "oe"];
const spelledOut = (text) => text.replace(/[^\0-\x7f]/g, (letter) => LATIN.find((plain) => !sameLetters(plain, letter)) ?? letter);
const searchable = (text) => spelledOut(plainLetters(text));

// Every word must be in the one item. An exact name or id comes first, and then the most rules.
function offersFor(text, picker) {
  const state = readState();
  const wanted = searchable(text);
  const words = wanted.split(" ");
  return products
    .filter((product) => {
      product.keys ??= [searchable(product.name), searchable(product.id)];
      return !state[picker].includes(product) && words.every((word) => product.keys.some((key) => key.includes(word)));
    })
    .map((product) => ({ product, isExact: product.keys.includes(wanted), ...totalsOf(product, picker, state.segment) }))
    .sort((a, b) => b.isExact - a.isExact || b.rules - a.rules || b.baskets - a.baskets);
}

function setUpPicker(picker) {
  const [field, list] = [element(picker), element(`${picker}-options`)];
  let offers = [];
  let active = 0;

  function close() {
    list.hidden = true;
    field.setAttribute("aria-expanded", false);
    field.removeAttribute("aria-activedescendant");
  }

  function pick(product) {
    field.value = "";
    close();
    changeState({ [picker]: [...readState()[picker], product] });
  }

  function activate(at) {
    active = (at + offers.length) % offers.length;
    offers.forEach((_, other) => list.children[other].setAttribute("aria-selected", other === active));
    field.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function option({ product, rules }, at) {
    const made = make("li", product.name, { role: "option", id: `${picker}-${at}` });
    const id = product.name.includes(product.id) ? "" : `${product.id}, `;
    made.append(" ", make("span", `${id}${rules ? counted(rules, "rule") : "no rule"}`, { class: "aside" }));
    made.onclick = () => pick(product);
    return made;
  }

  function open() {
    const all = offersFor(field.value, picker);
    offers = all.slice(0, OFFERS);
    const note = !all.length
      ? "No item in this file has that name or id. It may be too rare for a rule."
      : all.length > OFFERS && `${whole(all.length - OFFERS)} more. Keep typing.`;
    list.replaceChildren(...offers.map(option), ...(note ? [make("li", note, { class: "aside" })] : []));
    list.hidden = false;
    field.setAttribute("aria-expanded", true);
    if (offers.length) activate(0);
  }

  field.oninput = field.onclick = open;
  field.onblur = () => {
    field.value = ""; // text that was never picked would look like a filter
    close();
  };
  list.onmousedown = (event) => event.preventDefault(); // the field keeps the focus
  field.onkeydown = (event) => {
    if (event.key === "Tab" && field.value && !list.hidden && offers.length) pick(offers[active].product);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) open();
    else if (step && offers.length) activate(active + step);
    else if (event.key === "Enter" && !event.isComposing && !list.hidden && offers.length) pick(offers[active].product);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  };
}

function drawPicked(picker, picked) {
  const buttons = picked.map((product) => {
    const button = make("button", product.name, { type: "button", "aria-label": `Remove ${product.name}` });
    button.onclick = () => {
      changeState({ [picker]: picked.filter((other) => other !== product) });
      element(picker).focus();
    };
    return button;
  });
  element(`${picker}-picked`).replaceChildren(...buttons);
}
