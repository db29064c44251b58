// An answer's JSON, laid out for reading, with its mistakes marked.

const SHORT_LIST = 44; // Characters. A list of plain values within this stays on one line.

const isWholeObject = (source) => source.startsWith("{") && !source.includes(" characters left out …] ");

// JSON.parse would round long numbers and reorder keys that are digits. Each node keeps its own text instead.
function parseAnswer(source) {
  const tokens = [...source.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s{}[\],:"]+/gs)];
  const nodes = [];
  let next = 0;

  function read(key, parent) {
    const first = tokens[next++];
    const node = { key, parent, children: "{[".includes(first[0]) ? [] : null, marks: [] };
    let last = first;
    if (node.children) {
      while (!"}]".includes(tokens[next][0])) node.children.push(read(first[0] === "{" ? tokens[next++][0] : null, node));
      last = tokens[next++];
    }
    node.text = source.slice(first.index, last.index + last[0].length);
    nodes.push(node);
    return node;
  }
  return { root: read(null, null), nodes };
}

const terms = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

// What a grader may call this node: the keys that lead to it, and the plain values of the rows that it lies in.
function namesOf(node) {
  if (!node.parent) return [];
  const row = !node.key && node.children ? node.children.filter((child) => !child.children).map((child) => child.text) : [];
  return [...namesOf(node.parent), ...terms([node.key ?? "", ...row].join(" "))];
}

// The node that holds the wrong value and best fits the mistake's place. Where two fit alike, none is marked.
function locate(nodes, where, got) {
  const place = terms(where);
  const fit = (node) => new Set(namesOf(node).filter((name) => place.includes(name))).size;
  const [best, second] = nodes.filter((node) => node.text === got).map((node) => [fit(node), node]).sort(([a], [b]) => b - a);
  return best && best[0] !== second?.[0] ? best[1] : null;
}

// Marks are numbered as the mistakes are.
const marked = (content, marks) => (marks.length ? [element("mark", content), element("sup", marks.join(","))] : content);

function layOut(node, indent = "") {
  let parts = [node.text];
  if (node.children?.length) {
    const inline = node.text.length <= SHORT_LIST && node.children.every((child) => !child.key && !child.children);
    const [inside, outside] = inline ? ["", ""] : [`\n${indent}  `, `\n${indent}`];
    const children = node.children.map((child, number) => [
      number ? `,${inside || " "}` : inside, child.key && `${child.key}: `, layOut(child, `${indent}  `),
    ]);
    parts = [node.text[0], children, outside, node.text.at(-1)];
  }
  return marked(parts, node.marks);
}

function answerBlock(source, mistakes = []) {
  if (!isWholeObject(source)) return element("pre", source, "answer");
  const { root, nodes } = parseAnswer(source);
  mistakes.forEach(({ where, value }, number) => locate(nodes, where, value)?.marks.push(number + 1));
  return element("pre", layOut(root), "answer");
}
