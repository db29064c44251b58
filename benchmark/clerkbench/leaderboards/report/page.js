// Everything here reaches the page through textContent, so no reply can become markup.
"use strict";

const PAGE_LENGTH = 15;

function element(tag, content, className = "") {
  const made = document.createElement(tag);
  made.append(...[content].flat());
  if (className) made.className = className;
  return made;
}

const words = (name) => name.replaceAll("_", " ");

function mistakeKinds(failure) {
  return failure.outcome === "graded" ? [...new Set(failure.mistakes.map((mistake) => mistake[1]))] : [failure.outcome];
}

// For each drop-down, the values that a failure has.
const FACETS = {
  model: (failure) => [failure.model],
  task: (failure) => [failure.task],
  difficulty: (failure) => [failure.difficulty],
  trap: (failure) => failure.traps,
  mistake: mistakeKinds,
};

function mistakeTable(failure) {
  const row = (tag, cells) => element("tr", cells.map((cell) => element(tag, cell)));
  const rows = failure.mistakes.map((mistake) => row("td", mistake));
  const some = rows.length < failure.mistakeCount ? `: the first ${rows.length} of ${failure.mistakeCount}` : "";
  return [element("h4", `Mistakes${some}`), element("table", [row("th", ["Where", "Kind", "Expected", "Got"]), ...rows])];
}

function failureBody(failure, texts) {
  const block = (heading, text) => [element("h4", heading), element("pre", text || "(empty)")];
  return element("div", [
    ...(failure.mistakes.length ? mistakeTable(failure) : []),
    ...block("Reply", failure.reply),
    ...block("Right answer", texts[failure.answer]),
    ...(failure.warning ? [element("p", failure.warning, "note")] : []),
    ...failure.prompt.flatMap(([role, text]) => block(`Prompt (${role})`, texts[text])),
    element("p", element("code", failure.command), "aside"),
  ], "body");
}

function failureItem(failure, texts) {
  const item = element("details", element("summary", [
    element("b", failure.score),
    element("span", failure.episode + (failure.try ? `, try ${failure.try}` : "")),
    element("span", failure.model),
    element("span", mistakeKinds(failure).map(words).join(", "), "kinds"),
  ]));
  item.addEventListener("toggle", () => item.append(failureBody(failure, texts)), { once: true });
  return item;
}

function listFailures({ texts, failures }) {
  const [form, list, more, status] = ["filters", "list", "show-more", "matches"].map((id) => document.getElementById(id));
  let matches = [];

  function showMore() {
    const next = matches.slice(list.children.length, list.children.length + PAGE_LENGTH);
    list.append(...next.map((failure) => failureItem(failure, texts)));
    more.hidden = list.children.length === matches.length;
  }

  function filter() {
    const search = form.elements.search.value.trim().toLowerCase();
    const chosen = Object.keys(FACETS).filter((name) => form.elements[name].value);
    matches = failures.filter((failure) =>
      chosen.every((name) => FACETS[name](failure).includes(form.elements[name].value)) &&
      (!search || [failure.episode, failure.reply].some((text) => text.toLowerCase().includes(search))));
    status.textContent = `${matches.length.toLocaleString("en")} of ${failures.length.toLocaleString("en")} match`;
    list.replaceChildren();
    showMore();
  }

  for (const [name, valuesOf] of Object.entries(FACETS)) {
    const values = [...new Set(failures.flatMap(valuesOf))];
    if (name !== "difficulty") values.sort();
    form.elements[name].append(...values.map((value) => new Option(name === "model" ? value : words(value), value)));
  }
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", showMore);
  filter();
}

for (const toggle of document.querySelectorAll(".toggles input")) {
  toggle.addEventListener("change", () => {
    for (const series of document.querySelectorAll(`.series[data-badge="${toggle.value}"]`)) series.hidden = !toggle.checked;
  });
}

const data = document.getElementById("failure-data");
if (data) listFailures(JSON.parse(data.textContent));
