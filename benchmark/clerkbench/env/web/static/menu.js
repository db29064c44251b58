// Choosing an episode. The choice lives in the address, so that a link, a reload and Back all work.

import { byId, fillSelect } from "./elements.js";

const FILTERS = ["track", "task_name", "difficulty", "split"];
const FRESH_SEEDS = 1_000_000;
const fields = byId("menu").elements;

// Each list offers what goes with the choices before it.
export function showMenu(menu, wanted = {}) {
  let offers = menu.offers;
  for (const name of FILTERS) {
    const values = [...new Set(offers.map(offer => offer[name]))];
    fillSelect(fields[name], values, wanted[name]);
    fields[name].closest("label").hidden = values.length === 1 && name !== "task_name";
    offers = offers.filter(offer => offer[name] === fields[name].value);
  }
  fields.seed.max = offers[0].episodes ? offers[0].episodes - 1 : Number.MAX_SAFE_INTEGER;
  byId("about").textContent = menu.descriptions[fields.task_name.value];
}

export function chosenAddress() {
  const random = Math.floor(Math.random() * Math.min(Number(fields.seed.max) + 1, FRESH_SEEDS));
  const seed = fields.seed.value === "" ? random : fields.seed.valueAsNumber;
  return `#${new URLSearchParams([...FILTERS.map(name => [name, fields[name].value]), ["seed", seed]])}`;
}

export function choiceIn(address) {
  const given = new URLSearchParams(address.slice(1));
  if (!FILTERS.every(name => given.has(name)) || !/^\d{1,16}$/.test(given.get("seed"))) return null;
  return { ...Object.fromEntries(FILTERS.map(name => [name, given.get(name)])), seed: Number(given.get("seed")) };
}
