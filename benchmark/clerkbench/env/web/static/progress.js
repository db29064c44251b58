// Where the play stands, and what went wrong once it has ended.

import { byId, element, fillSelect } from "./elements.js";
import { showTranscript } from "./tools.js";

// Rounded down near the top, so that only a full score shows as 1.
const figure = number => number > 0.999 && number < 1 ? 0.999 : Number(number.toFixed(3));

export function showProgress(shown, { actions, typed }, standing) {
  const withTools = shown.tools.length > 0, byField = actions.some(action => "field_name" in action);
  const { done, steps } = standing, remaining = standing.remaining_fields ?? [];
  byId("play").classList.toggle("ended", done);
  byId("status").textContent = done ? ending(standing) : allowance(shown, standing, byField);
  byId("call").hidden = done || !withTools;
  byId("stuck").hidden = done;

  const box = byId("answer").elements.reply;
  byId("answer").hidden = byField || (done && !box.value);
  byId("answer-label").textContent = withTools ? "Your last message, which ends the episode" : "Your answer, as JSON";
  box.rows = withTools ? 4 : done ? 7 : 14;
  box.readOnly = byId("submit").hidden = byId("skeleton").hidden = done;

  byId("by-field").hidden = done || !remaining.length || (steps.length > 0 && !byField);
  byId("by-field").open ||= byField || Boolean(typed.value);
  fillSelect(byId("field").elements.field_name, remaining, typed.field_name);

  showTranscript(actions, steps);
  byId("tries").replaceChildren(...actions.flatMap((action, at) => action.tool_name ? [] : [aTry(action, steps[at])]));
  byId("review").replaceChildren(...done ? review(standing.review, withTools) : []);
}

function allowance(shown, { steps, max_steps, score }, byField) {
  if (shown.tools.length) return `Calls left: ${shown.max_calls - steps.length} of ${shown.max_calls}.`;
  const [what, limit] = byField ? ["Steps", max_steps] : ["Tries", shown.tries];
  return `${steps.length ? `Score ${figure(score)}. ` : ""}${what} left: ${limit - steps.length} of ${limit}.`;
}

function ending({ score, passed, out_of_turns }) {
  return `Score ${figure(score)}. ${passed ? "Passed." : out_of_turns ? "No calls were left." : "The episode is over."}`;
}

function aTry(action, step) {
  if ("field_name" in action) {
    const verdict = step.reward > 0 ? "right" : "wrong";
    return element("li", { className: verdict }, `${action.field_name}: ${action.value ?? "absent"} is ${verdict}.`);
  }
  const parts = Object.entries(step.part_scores).map(([name, share]) => `${name} ${figure(share)}`).join(", ");
  const summary = element("summary", {}, `Scored ${figure(step.last_score)} (${parts})`);
  return element("li", {}, element("details", {}, summary, element("pre", {}, action.reply)));
}

function review(shown, withTools) {
  if (!shown) {
    const flag = element("code", {}, "--show-answers");
    return [element("p", {}, "This dataset's answers stay on the server. To see them and your mistakes, serve it with ", flag, ".")];
  }
  const mistakes = [
    element("h3", {}, withTools ? "Your mistakes" : "The mistakes in your last answer"),
    element("ol", { id: "mistakes" }, ...shown.mistakes.map(mistake)),
  ];
  const calls = [
    element("h3", {}, "One right way to work"),
    element("pre", { className: "calls" }, shown.calls.map(call => `${call.name} ${call.arguments}`).join("\n")),
  ];
  return [
    ...shown.mistakes.length ? mistakes : [],
    element("h3", {}, "The right answer"),
    element("pre", { id: "right-answer", tabIndex: 0 }, JSON.stringify(shown.answer, null, 2)),
    ...shown.calls.length ? calls : [],
  ];
}

function mistake({ where, meaning, expected, got }) {
  const line = (label, className, value) => element("div", {}, label, element("code", { className }, value));
  return element("li", {}, element("b", {}, where), `: ${meaning}`, line("Yours: ", "wrong", got), line("Right: ", "right", expected));
}

// `position` counts code points, as Python does.
export function showFault(fault) {
  const box = byId("answer").elements.reply, [words, excerpt] = byId("fault").children;
  byId("fault").hidden = !fault;
  if (!fault) return;
  words.textContent = `${fault.message} No try was used.`;
  excerpt.hidden = fault.position === undefined;
  if (excerpt.hidden) return;
  const characters = [...box.value], slice = (from, to) => characters.slice(Math.max(from, 0), to).join("");
  const at = fault.position, start = slice(0, at).length;
  excerpt.replaceChildren(slice(at - 40, at), element("mark", {}, characters[at] ?? " "), slice(at + 1, at + 25));
  box.setSelectionRange(start, start);
  box.focus();
}
