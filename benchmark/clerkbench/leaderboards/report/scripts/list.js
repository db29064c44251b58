// The filters, and the list of the episodes that match them.

const LIST_STEP = 10;
const NAMED_COLUMNS = 6; // With more entries than this, a column has room only for its letter.

function verdictClass(verdicts) {
  return passedAll(verdicts) ? "passed" : failedAny(verdicts) ? "failed" : "no-score";
}

function verdictText({ score, passed, kinds }) {
  if (score === null) return kinds.length ? "no score" : "no reply";
  return passed ? "passed" : `failed, score ${score}`;
}

const SIGNS = { passed: "✓", failed: "✗", "no-score": "–" };

function listRow(board, episode) {
  const signs = board.entries.map((entry) => {
    const verdicts = entry.verdicts(episode);
    const className = verdictClass(verdicts);
    const score = className === "failed" && element("small", verdicts.map((verdict) => verdict.score ?? "–").join(" "));
    return element("span", [SIGNS[className], score], { className, title: `${entry.name}: ${verdicts.map(verdictText).join("; ")}` });
  });
  const name = [episode.name, !episode.view && element("span", "grades only", "chip")];
  const row = element("a", [element("span", name), element("span", signs, "signs")], { href: addressWith({ section: "episodes", episode: episode.id }) });
  row.dataset.episode = episode.id;
  return row;
}

function listHeading(board) {
  const labels = board.entries.map((entry) => element("span", entry.label(), { title: entry.name }));
  return element("div", [element("span", "✓ passed: no mistake at all"), element("span", labels, "signs")], "heading");
}

function fillMenus(board, form) {
  const names = board.entries.map((entry) => entry.name);
  const distinct = (values) => [...new Set(values)];
  const menus = {
    passed: names,
    failed: names,
    task: distinct(board.episodes.map((episode) => episode.task)),
    difficulty: distinct(board.episodes.map((episode) => episode.difficulty)),
    trap: distinct(board.episodes.flatMap((episode) => episode.traps)).sort(),
    mistake: distinct(board.verdicts.flatMap((verdict) => verdict.kinds)).sort(),
  };
  for (const [name, values] of Object.entries(menus)) {
    form.elements[name].append(...values.map((value) => new Option(values === names ? value : words(value), value)));
    form.elements[name].parentNode.hidden = values.length < (["task", "difficulty"].includes(name) ? 2 : 1);
  }
}

// Gives the function that draws the list for an address. It draws far enough to reach the episode `upTo`.
function episodeList(board) {
  const [form, list, more] = ["filters", "list", "show-more"].map(byId);
  let matches = [];

  function showMore(number = LIST_STEP) {
    const shown = list.children.length - 1;
    list.append(...matches.slice(shown, shown + number).map((episode) => listRow(board, episode)));
    more.hidden = shown + number >= matches.length;
  }

  fillMenus(board, form);
  list.classList.toggle("named", board.entries.length <= NAMED_COLUMNS);
  more.addEventListener("click", () => showMore(4 * LIST_STEP));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target: { name, value } }) => {
    const address = addressWith({ section: "episodes", [name]: value });
    // One step of history for a search, not one for each letter.
    history[name === "search" && readAddress().search ? "replaceState" : "pushState"](null, "", address);
    dispatchEvent(new Event("filter"));
  });

  return (address, upTo) => {
    for (const field of form.elements) {
      const value = address[field.name] ?? "";
      // A link from another board may name what this one lacks. The menu must still say why nothing matches.
      if (field.options && ![...field.options].some((option) => option.value === value)) field.append(new Option(value, value));
      if (field.value !== value) field.value = value;
    }
    matches = matchingEpisodes(board, address);
    const filtered = [...form.elements].some((field) => field.value);
    byId("matches").textContent = `${filtered ? `${thousands(matches.length)} of ` : ""}${counted(board.episodes.length, board.noun)}.`;
    byId("clear").hidden = !filtered;
    list.hidden = !matches.length;
    list.replaceChildren(listHeading(board));
    showMore(Math.max(LIST_STEP, matches.findIndex((episode) => episode.id === upTo) + 3));
  };
}
