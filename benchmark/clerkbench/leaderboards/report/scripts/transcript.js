// An agent's calls and their results, with the calls that its mistakes are about marked.

const SHORT_RESULT = 160; // Characters. A longer result is folded.

// A record keeps its lines, which JSON spells as \n.
function readableValue(node) {
  if (!node.text.startsWith('"') || !node.text.includes("\\n")) return layOut(node);
  return `\n${node.text.slice(1, -1).replace(/\\([n"\\])/g, (_, sign) => (sign === "n" ? "\n" : sign))}`;
}

function readableResult(source) {
  if (!isWholeObject(source)) return source;
  return parseAnswer(source).root.children.map((child) => [`${child.key}: `, readableValue(child), "\n"]);
}

function transcriptList(texts, steps, mistakes = []) {
  const marks = steps.map(() => []);
  mistakes.forEach(({ where }, number) => {
    const last = steps.findLastIndex(([speaker, text]) => speaker === "call" && texts[text].includes(`"${where}"`));
    marks[last]?.push(number + 1);
  });
  const items = steps.map(([speaker, number], place) => {
    const text = texts[number];
    if (speaker !== "result" || text.length <= SHORT_RESULT) return element("li", marked(text, marks[place]), speaker);
    const result = element("details", element("summary", text.slice(0, SHORT_RESULT)));
    result.addEventListener("toggle", () => result.append(element("pre", readableResult(text))), { once: true });
    return element("li", result, speaker);
  });
  return element("ol", items, "transcript");
}
