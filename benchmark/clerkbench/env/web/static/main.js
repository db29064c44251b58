// Playing an episode. The tab stores each one's actions and typed text, and the server replays the actions.

import { showCase } from "./case.js";
import { byId } from "./elements.js";
import { choiceIn, chosenAddress, showMenu } from "./menu.js";
import { showFault, showProgress } from "./progress.js";
import { ask, ServerGone } from "./server.js";
import { showTools, typedCall } from "./tools.js";

const box = byId("answer").elements.reply, fieldForm = byId("field").elements;
let menu, current, busy = false;

const storageKey = address => `${menu.dataset}${address}`;
const save = () => sessionStorage.setItem(storageKey(current.address), JSON.stringify(current.work));

function savedWork(address) {
  return JSON.parse(sessionStorage.getItem(storageKey(address))) ?? { actions: [], gave_up: false, typed: {} };
}

// One job at a time. If the server is gone, the same job can be tried again.
async function attempt(job) {
  if (busy) return;
  const address = location.hash;
  busy = true;
  byId("problem").hidden = true;
  try {
    await job();
  } catch (error) {
    byId("problem-text").textContent = error.message;
    byId("again").hidden = !(error instanceof ServerGone);
    byId("again").onclick = () => attempt(job);
    byId("problem").hidden = false;
  }
  busy = false;
  byId("waiting").hidden = true;
  if (location.hash !== address) attempt(openEpisode);
}

async function openEpisode() {
  const address = location.hash, choice = choiceIn(address);
  menu = await ask("menu");
  showMenu(menu, choice ?? {});
  if (!choice) return void (byId("episode").hidden = true);
  byId("waiting").hidden = false;
  const work = savedWork(address), shown = await ask("case", choice);
  const standing = await ask("play", { choice, actions: work.actions, gave_up: work.gave_up });
  offerWayBack(address);
  current = { address, choice, shown, work, standing };
  box.value = work.typed.reply ?? "";
  fieldForm.value.value = work.typed.value ?? "";
  showCase(choice, shown, menu.dataset);
  if (shown.tools.length) showTools(shown.tools, work.typed);
  showFault(null);
  refresh();
  byId("episode").hidden = false;
}

function offerWayBack(next) {
  const begun = current && (current.work.actions.length || Object.values(current.work.typed).some(Boolean));
  byId("left").hidden = !begun || current.address === next || current.standing.done;
  byId("left").href = current?.address ?? "#";
}

function refresh() {
  showProgress(current.shown, current.work, current.standing);
  offerSkeleton();
}

const offerSkeleton = () => byId("skeleton").disabled = box.value.trim() !== "";

// A change counts only once the server has taken it.
async function play(change) {
  const { actions, gave_up } = { ...current.work, ...change };
  current.standing = await ask("play", { choice: current.choice, actions, gave_up });
  Object.assign(current.work, change);
  save();
  refresh();
  if (current.standing.done) byId("status").scrollIntoView({ block: "nearest" });
}

const act = action => play({ actions: [...current.work.actions, action] });

function onSubmit(id, job) {
  byId(id).onsubmit = event => {
    event.preventDefault();
    attempt(job);
  };
}

onSubmit("menu", async () => {
  if (!menu) return openEpisode();
  const address = chosenAddress(), work = savedWork(address);
  if (address !== location.hash) return void history.pushState(null, "", address);
  // The same episode starts again only once it has ended.
  if (current?.standing.done) sessionStorage.setItem(storageKey(address), JSON.stringify({ ...work, actions: [], gave_up: false }));
  await openEpisode();
});

onSubmit("answer", async () => {
  const reply = box.value, repeated = current.work.actions.some(action => action.reply === reply);
  const fault = repeated ? { message: "You have already sent this answer." } : await ask("check", { choice: current.choice, text: reply });
  showFault(fault);
  if (!fault) await act({ reply });
});

onSubmit("field", async () => {
  await act({ field_name: fieldForm.field_name.value, value: fieldForm.value.value || null });
  fieldForm.value.value = current.work.typed.value = "";
  save();
});

onSubmit("call", async () => {
  await act(typedCall(current.shown.tools));
  byId("transcript").lastChild.scrollIntoView({ block: "nearest" });
});

byId("give-up").onclick = () => attempt(() => play({ gave_up: true }));

byId("skeleton").onclick = () => {
  box.value = JSON.stringify(current.shown.skeleton, null, 2);
  box.dispatchEvent(new Event("input", { bubbles: true }));
};

byId("play").oninput = ({ target }) => {
  current.work.typed[target.name] = target.value;
  save();
  offerSkeleton();
  if (target.name === "tool_name") showTools(current.shown.tools, current.work.typed);
};

byId("menu").onchange = () => menu && showMenu(menu);

// The server may answer between the two halves of a double click, or the repeats of a held key.
addEventListener("click", event => event.detail > 1 && event.target.type === "submit" && event.preventDefault(), true);
addEventListener("keydown", event => event.repeat && event.key === "Enter" && event.target !== box && event.preventDefault());
addEventListener("hashchange", () => attempt(openEpisode));
attempt(openEpisode);
