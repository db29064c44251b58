// Calling an agent task's tools by hand.

import { byId, element, fillSelect, readable } from "./elements.js";

const form = byId("call");
const chosen = tools => tools.find(tool => tool.name === form.elements.tool_name.value);
const fieldName = (tool, key) => `${tool.name}.${key}`;

export function showTools(tools, typed) {
  fillSelect(form.elements.tool_name, tools.map(tool => tool.name), typed.tool_name ?? null);
  const tool = chosen(tools), { properties, required } = tool.parameters;
  byId("tool-about").textContent = tool.description;
  byId("arguments").replaceChildren(...Object.entries(properties).map(([key, schema]) => {
    const name = fieldName(tool, key), needed = required.includes(key);
    const field = schema.enum ? element("select", {}) : element("input", { autocapitalize: "off", spellcheck: false });
    if (schema.enum) fillSelect(field, needed ? schema.enum : ["", ...schema.enum]);
    Object.assign(field, { name }, name in typed && { value: typed[name] });
    const about = element("span", { className: "note" }, schema.description);
    return element("label", {}, needed ? key : `${key} (optional)`, field, about);
  }));
}

export function typedCall(tools) {
  const tool = chosen(tools), given = {};
  for (const [key, schema] of Object.entries(tool.parameters.properties)) {
    const text = form.elements[fieldName(tool, key)].value.trim();
    if (text === "" && !tool.parameters.required.includes(key)) continue;
    given[key] = schema.type !== "string" && /^\d+(\.\d{1,2})?$/.test(text) ? Number(text) : text;
  }
  return { tool_name: tool.name, arguments: given };
}

// Only new calls are added, so that earlier results keep their scroll.
export function showTranscript(actions, steps) {
  const list = byId("transcript");
  for (let at = list.children.length; actions[at]?.tool_name; at++) {
    const call = element("code", {}, `${actions[at].tool_name} ${JSON.stringify(actions[at].arguments)}`);
    const { result } = steps[at];
    list.append(element("li", { className: result?.error ? "wrong" : "" }, call, element("div", {}, readable(result))));
  }
}
