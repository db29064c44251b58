// One episode: its documents first, then every entry's answer side by side.

const FIRST_MISTAKES = 3; // The rest are folded, so that answers stay level with each other.

function shellWord(text) {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
}

function episodeBar(board, address) {
  const matches = matchingEpisodes(board, address);
  const place = matches.findIndex((episode) => episode.id === address.episode);
  const step = (label, episode) => element("a", label, episode ? { href: addressWith({ episode: episode.id }) } : {});
  return element("nav", [
    element("a", "← The report", { href: addressWith({ section: "episodes", episode: "" }), className: "back" }),
    place >= 0 && [step("Previous", matches[place - 1]), element("span", `${thousands(place + 1)} of ${thousands(matches.length)}`), step("Next", matches[place + 1])],
  ]);
}

function pageFigure([src, width, height], number) {
  const picture = element("img", [], { src, width, height, alt: `Page ${number + 1}` });
  const button = element("button", picture, { type: "button", title: "Enlarge or shrink" });
  button.addEventListener("click", () => {
    button.classList.toggle("enlarged");
    button.scrollIntoView({ block: "nearest" });
  });
  return button;
}

function documentsPart({ texts }, view) {
  const documents = element("pre", texts[view.documents], `card documents${view.transcript || view.pages.length ? " prose" : ""}`);
  const instructions = texts[view.instructions] && element("pre", texts[view.instructions], "card");
  return element("section", [
    element("h2", view.pages.length ? `The ${view.pages.length > 1 ? `${view.pages.length} pages` : "page"}` : "What each model was given"),
    view.pages.length ? element("div", view.pages.map(pageFigure), "pages") : documents,
    view.pages.length > 0 && folded("The words that go with them", documents),
    instructions && folded("The instructions", instructions),
  ], "papers");
}

function mistakeList(board, mistakes, total) {
  const side = (label, text, className) => element("span", [element("small", label), element("code", text, className)]);
  const items = mistakes.map(({ where, kind, expected, got }) => element("li", [
    element("b", where),
    element("small", board.meanings.mistakes[kind] ?? words(kind)),
    side("Expected", expected, "passed"),
    side("Got", got, "failed"),
  ]));
  const rest = [
    element("ol", items.slice(FIRST_MISTAKES), { className: "mistakes", start: FIRST_MISTAKES + 1 }),
    total > items.length && element("p", `The command below prints the other ${thousands(total - items.length)}.`, "aside"),
  ];
  return [element("ol", items.slice(0, FIRST_MISTAKES), "mistakes"), total > FIRST_MISTAKES && folded(counted(total - FIRST_MISTAKES, "more mistake"), rest)];
}

// The verdict is the board's, which may have withheld a score from a reply that had no fair try.
function explanation(board, verdict, reply) {
  const text = reply && verdict.score !== null ? reply.why : verdict.kinds.map((kind) => board.meanings.mistakes[kind]).join(" ");
  return text && element("p", text, "why");
}

function replyParts(board, reply) {
  const { texts } = board;
  const mistakes = (reply.mistakes ?? []).map(([where, kind, expected, got, value]) => ({ where, kind, expected, got, value }));
  const written = element("pre", texts[reply.text] || "(empty)", "written");
  const parts = [mistakes.length > 0 && mistakeList(board, mistakes, reply.mistakeCount)];
  if (reply.transcript) parts.push(transcriptList(texts, reply.transcript, mistakes));
  else if (reply.answer === undefined) parts.push(written);
  else parts.push(answerBlock(texts[reply.answer], mistakes), folded("The reply as written", written));
  if (reply.prompt) {
    const messages = reply.prompt.map(([role, text]) => [element("h4", role), element("pre", texts[text])]);
    parts.push(folded("Its own prompt", [reply.warning && element("p", reply.warning, "note"), messages]));
  }
  return parts;
}

function replyCards(board, episode, entry) {
  return entry.verdicts(episode).map((verdict, repeat) => {
    const reply = episode.view?.replies.find((found) => found.entry === entry.name && found.try === repeat);
    const className = verdictClass([verdict]);
    const heading = `${SIGNS[className]} ${verdictText(verdict)}${entry.tries > 1 ? ` (try ${repeat + 1})` : ""}`;
    return element("article", [
      element("h3", entry.label()),
      element("p", heading, `verdict ${className}`),
      explanation(board, verdict, reply),
      reply && verdict.score !== null && replyParts(board, reply),
    ], `card reply is-${className}`);
  });
}

function keyCard({ texts }, view) {
  const [title, content] = view.transcript ? ["One right way", transcriptList(texts, view.transcript)] : ["The right answer", answerBlock(texts[view.answer])];
  return element("article", [element("h3", title), content], "card");
}

function answersPart(board, episode, address) {
  // The two entries that a filter sets against each other come first.
  const compared = (entry) => [address.passed, address.failed].includes(entry.name);
  const entries = [...board.entries.filter(compared), ...board.entries.filter((entry) => !compared(entry))];
  const cards = [entries.map((entry) => replyCards(board, episode, entry)), episode.view && keyCard(board, episode.view)];
  return element("section", [element("h2", episode.view ? "The answers" : "The grades"), element("div", cards, "replies")], "answers");
}

function commandPart(board, episode) {
  const lead = episode.view ? "To print it all in full" : `This page does not hold this ${board.noun}’s text and replies. To print them`;
  const where = board.command === "--out ." ? " in the published folder" : "";
  const command = `clerkbench show ${shellWord(episode.id)} ${board.command}`;
  return element("section", [element("p", `${lead}, run this${where}:`), element("code", command, "card")], "command");
}

function trapsPart(board, episode) {
  const items = episode.traps.map((trap) => [element("dt", words(trap)), element("dd", board.meanings.traps[episode.task][trap])]);
  return items.length > 0 && folded(`${counted(items.length, "trap")} in it`, element("dl", items, "glossary"));
}

function showEpisode(board, address) {
  const episode = board.episodes.find(({ id }) => id === address.episode);
  const parts = [element("h1", episode?.name ?? address.episode)];
  if (episode) {
    const [answers, command] = [answersPart(board, episode, address), commandPart(board, episode)];
    parts.push(element("p", board.meanings.tasks[episode.task], "task"), trapsPart(board, episode));
    parts.push(episode.view ? [element("div", [documentsPart(board, episode.view), answers], episode.view.pages.length ? "spread" : ""), command] : [command, answers]);
  } else {
    parts.push(element("p", `This report lists no such ${board.noun}.`), commandPart(board, { id: address.episode }));
  }
  byId("episode").replaceChildren(episodeBar(board, address), element("main", parts));
  // Each long answer or transcript opens at its first mistake.
  for (const block of byId("episode").querySelectorAll(":is(.answer, .transcript):has(mark)")) block.scrollTop = block.querySelector("mark").offsetTop - 80;
}
