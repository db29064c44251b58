// Draws whatever the address says.

function followAddress(board) {
  const drawList = episodeList(board);
  let lastEpisode;

  function draw() {
    const address = readAddress();
    byId("overview").hidden = Boolean(address.episode);
    byId("episode").hidden = !address.episode;
    if (address.episode) return showEpisode(board, address);
    drawList(address, lastEpisode);
    for (const link of document.querySelectorAll("#overview nav a")) link.href = addressWith({ section: readAddress(link.hash).section });
  }

  function arrive() {
    draw();
    const { section, episode } = readAddress();
    const row = section === "episodes" && [...byId("list").children].find((link) => lastEpisode && link.dataset.episode === lastEpisode);
    if (episode || !section) scrollTo(0, 0);
    else if (row) row.scrollIntoView({ block: "center" });
    else byId(section)?.scrollIntoView();
    if (!episode && row) row.focus();
    lastEpisode = episode;
  }

  history.scrollRestoration = "manual";
  addEventListener("filter", draw);
  addEventListener("hashchange", arrive);
  // A link to the address that the page already has fires no event.
  document.addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && arrive());
  arrive();
}

for (const toggle of document.querySelectorAll(".toggles input")) {
  toggle.addEventListener("change", () => {
    for (const series of document.querySelectorAll(`.series[data-badge="${toggle.value}"]`)) series.hidden = !toggle.checked;
  });
}

if (byId("sample")) followAddress(readBoard());
