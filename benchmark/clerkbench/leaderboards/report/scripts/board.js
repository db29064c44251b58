// The data of sample.py, as entries and episodes, and the filters on them.

function readBoard() {
  const { index, texts, held } = JSON.parse(byId("sample").textContent);
  const views = new Map(held.map((view) => [view.id, view]));
  const verdicts = index.verdicts.map(([score, passed, kinds]) => ({ score, passed, kinds }));
  const labels = byId("badges").content.children;
  const entries = index.entries.map(({ name, tries, results }, number) => ({
    name,
    tries,
    label: () => labels[number].cloneNode(true),
    verdicts: ({ place }) => results.slice(place * tries, (place + 1) * tries).map((result) => verdicts[result]),
  }));
  const episodes = index.episodes.map(([id, source, task, difficulty, traps], place) => (
    { id, name: source || id, task, difficulty, place, traps: traps.map((trap) => index.traps[trap]), view: views.get(id) }
  ));
  const meanings = JSON.parse(byId("meanings").textContent);
  return { entries, episodes, texts, verdicts, meanings, command: index.command, noun: byId("list").dataset.noun };
}

const passedAll = (verdicts) => verdicts.every((verdict) => verdict.passed);
const failedAny = (verdicts) => verdicts.some((verdict) => verdict.passed === false);

// Those whose replies the page holds come first.
function matchingEpisodes(board, filters) {
  const named = (name) => board.entries.filter((entry) => entry.name === name);
  const [passers, failers] = [named(filters.passed), named(filters.failed)];
  const blamed = filters.failed ? failers : board.entries;
  const search = filters.search?.trim().toLowerCase();
  const said = (reply) => (reply.transcript?.map(([, text]) => text) ?? [reply.text]).map((text) => board.texts[text]);
  const texts = ({ id, name, view }) => [id, name, ...(view?.replies ?? []).flatMap(said)];
  const tests = {
    passed: (episode) => passers.some((entry) => passedAll(entry.verdicts(episode))),
    failed: (episode) => failers.some((entry) => failedAny(entry.verdicts(episode))),
    task: (episode) => episode.task === filters.task,
    difficulty: (episode) => episode.difficulty === filters.difficulty,
    trap: (episode) => episode.traps.includes(filters.trap),
    mistake: (episode) => blamed.some((entry) => entry.verdicts(episode).some(({ kinds }) => kinds.includes(filters.mistake))),
    search: (episode) => texts(episode).some((text) => text.toLowerCase().includes(search)),
  };
  const chosen = Object.keys(tests).filter((name) => filters[name]);
  const matches = board.episodes.filter((episode) => chosen.every((name) => tests[name](episode)));
  return [...matches.filter((episode) => episode.view), ...matches.filter((episode) => !episode.view)];
}
