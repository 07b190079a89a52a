// Draws a reply's `why`: the subtask stack, the beliefs, and the actions that were allowed.
import { element, percent } from "./dom.js";

const SOURCES = {
  learnt: "The learnt strategy chose. Costs are estimates, so it turns to a cheaper action only when the gain is clear.",
  tuned: "Tuned thresholds made this choice.",
  handcrafted: "Hand-crafted thresholds made this choice.",
  machine: "The rules left no choice here.",
};

export function showMind(root, why = {}) {
  const { stack = [], beliefs = {}, actions = [], source } = why;
  root.replaceChildren(
    panel("Subtask", "", stack.length && subtasks(stack), "The call is over."),
    panel("Beliefs", "probability", Object.keys(beliefs).length && slots(beliefs), "No slot is open."),
    panel("Allowed actions", "expected cost", actions.length && choices(actions, source), "Nothing to choose."),
  );
}

function panel(title, unit, content, otherwise) {
  const heading = element("h2", {}, title, unit && element("small", {}, unit));
  return element("section", { class: "card" }, heading, content || element("p", { class: "note" }, otherwise));
}

function subtasks(stack) {
  return element("ol", { class: "stack" }, stack.map((name) => element("li", {}, name)));
}

function slots(beliefs) {
  const rows = Object.entries(beliefs).map(([slot, candidates]) => {
    const shown = candidates.filter(({ probability }) => probability >= 0.005);
    shown.sort((a, b) => b.probability - a.probability);
    return element("div", {}, element("dt", {}, slot), element("dd", {}, shown.map(candidate)));
  });
  return element("dl", { class: "beliefs" }, rows);
}

function candidate({ value, probability }) {
  const words = value === null ? "not said" : ({ boolean: value ? "yes" : "no" }[typeof value] ?? String(value));
  return element("div", { class: value === null ? "gauge unsaid" : "gauge" }, gauge(words, probability, percent(probability)));
}

function choices(actions, source) {
  const costs = actions.map(({ cost }) => cost).filter((cost) => cost !== null);
  const dearest = Math.max(...costs, 1e-9);
  const rows = actions
    .toSorted((a, b) => b.chosen - a.chosen || (a.cost ?? Infinity) - (b.cost ?? Infinity))
    .map(({ action, cost, chosen }) => {
      const words = [action, chosen && element("strong", {}, "chosen")];
      const parts = gauge(words, (cost ?? 0) / dearest, cost === null ? "–" : cost.toFixed(2));
      return element("li", { class: chosen ? "gauge chosen" : "gauge" }, parts);
    });
  return [element("ol", { class: "actions" }, rows), element("p", { class: "note" }, SOURCES[source])];
}

function gauge(words, share, figure) {
  const bar = element("span", { class: "bar" });
  bar.style.setProperty("--share", Math.max(0, share));
  return [element("span", { class: "words" }, words), bar, element("span", { class: "figure" }, figure)];
}
