// The rules, the documents and the pages.

import { byId, element, paragraphs } from "./elements.js";

export function showCase(choice, shown, dataset) {
  const source = dataset ?? `${choice.track} track`;
  byId("running").textContent = `${choice.task_name}: ${choice.difficulty}, ${source}, seed ${choice.seed}`;
  byId("rules").hidden = !shown.instructions;
  byId("instructions").replaceChildren(element("div", {}, shown.instructions)); // Their tables hold sentences, which must wrap.
  byId("documents").replaceChildren(...paragraphs(shown.documents));
  byId("pages").replaceChildren(...shown.pages.map((src, at) => page(src, `Page ${at + 1} of ${shown.pages.length}`)));
  byId("transcript").replaceChildren();
  byId("stuck").open = false;
}

function page(src, title) {
  const image = element("img", { src, alt: title });
  const enlarge = element("button", { type: "button", ariaPressed: "false" }, "Enlarge");
  const turn = element("button", { type: "button", onclick: () => turnClockwise(image) }, "Turn");
  const figure = element("figure", {}, element("figcaption", {}, title, enlarge, turn), element("div", {}, image));
  enlarge.onclick = () => enlarge.ariaPressed = String(figure.classList.toggle("enlarged"));
  return figure;
}

// Drawn again, as a CSS rotation would leave the page's box as it was.
function turnClockwise(image) {
  const canvas = element("canvas", { width: image.naturalHeight, height: image.naturalWidth });
  const context = canvas.getContext("2d");
  context.translate(canvas.width, 0);
  context.rotate(Math.PI / 2);
  context.drawImage(image, 0, 0);
  image.src = canvas.toDataURL();
}
