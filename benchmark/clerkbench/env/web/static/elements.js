// Building the page. Everything goes in as text, never as markup.

export const byId = id => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Keeps the choice if it is still on offer.
export function fillSelect(select, values, wanted = select.value) {
  select.replaceChildren(...values.map(value => new Option(value, value)));
  if (values.includes(wanted)) select.value = wanted;
}

const IN_COLUMNS = /\S {2,}\S|^ {4,}\S|[|\t]/m;

// Prose wraps. A paragraph that is set in columns never does, and scrolls sideways instead.
export function paragraphs(text) {
  return text.split(/(?<=\n\n)/).map(part => element("div", { className: IN_COLUMNS.test(part) ? "columns" : "" }, part));
}

const isRecord = value => value !== null && typeof value === "object" && !Array.isArray(value);

// Any JSON value, for a person to read.
export function readable(value) {
  if (isRecord(value)) {
    const pair = ([key, inner]) => element("div", {}, element("dt", {}, key), element("dd", {}, readable(inner)));
    return element("dl", {}, ...Object.entries(value).map(pair));
  }
  if (Array.isArray(value) && value.length && value.every(isRecord)) return table(value);
  if (typeof value !== "string") return JSON.stringify(value);
  return value.includes("\n") ? element("div", { className: "paper", tabIndex: 0 }, ...paragraphs(value)) : value;
}

function table(records) {
  const keys = [...new Set(records.flatMap(Object.keys))];
  const row = (tag, cells) => element("tr", {}, ...cells.map(cell => element(tag, {}, readable(cell))));
  const rows = records.map(record => row("td", keys.map(key => key in record ? record[key] : "")));
  return element("div", { className: "wide", tabIndex: 0 }, element("table", {}, row("th", keys), ...rows));
}
