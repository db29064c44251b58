// Text reaches the page only as text nodes, so no reply can become markup.
"use strict";

function element(tag, content = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  made.append(...[content].flat(Infinity).filter(Boolean));
  return made;
}

const byId = (id) => document.getElementById(id);
const words = (name) => name.replaceAll("_", " ");
const thousands = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
const folded = (title, content) => element("details", [element("summary", title), content], "more");
