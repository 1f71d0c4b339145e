/** An open case: its source, and for each backend its failure, its command and its trace. */

import { backendName, stateOf } from "./data.js";
import { copyable, el, withCode } from "./dom.js";

/** @param {import("./data.js").Trace} trace @param {string} backend */
function traceTable({ rows, differs, eventCount }, backend) {
  const head = el("tr", el("th", backend), differs ? el("th", "reference") : []);
  const body = rows.map(([own, reference, marked]) =>
    el(marked ? "tr.fail" : "tr", el("td.event", own), differs ? el("td.event", reference) : []),
  );
  const shown = rows.filter(([own]) => own).length;
  const cut = shown < eventCount ? el("small", `${shown} of ${eventCount} events`) : [];
  return el("div", el("table.trace", head, body), cut);
}

/** @param {import("./data.js").Case} item @param {number} column */
function runEvidence(item, column) {
  const run = item.runs[column];
  if (!run) return [];
  const backend = backendName(column);
  const phase = run.phase ? `, in the ${run.phase} phase` : "";
  /** @type {HTMLElement[]} */
  const parts = [el("h3", `${backend}: ${run.verdict}${phase}`)];
  const modes = Object.entries(run.modes ?? {}).map(([mode, verdict]) =>
    el(`span.badge.${stateOf(verdict)}`, `${mode}: ${verdict}`),
  );
  if (modes.length) parts.push(el("p.modes", modes));
  if (run.reason) parts.push(el("p", withCode(run.reason)));
  for (const [mode, account] of Object.entries(run.accounts ?? {})) {
    parts.push(el("p", mode ? el("small", `${mode}: `) : [], account));
  }
  if (run.detail) parts.push(el("pre", run.detail));
  const trace = item.traces[run.trace];
  if (trace?.rows.length) {
    const mode = run.mode ? ` in the mode ${run.mode}` : "";
    const title = `Its trace${mode}${trace.differs ? ", beside the reference's" : ""}`;
    const details = el("details", el("summary", title), traceTable(trace, backend));
    details.toggleAttribute("open", trace.differs && run.verdict !== "pass");
    parts.push(details);
  }
  if (run.command && run.verdict !== "unsupported") {
    const needsCopy = run.command.startsWith("tracemark run case.suite.yaml");
    const title = needsCopy ? "To run it, save the case as case.suite.yaml" : "To run it";
    parts.push(copyable(title, run.command));
  }
  return parts;
}

/** Failing backends come first. @param {import("./data.js").Case} item @param {number[]} columns */
export function evidence(item, columns) {
  const rank = (/** @type {number} */ column) =>
    ["fail", "known", "pass", "unsupported"].indexOf(stateOf(item.runs[column]?.verdict ?? ""));
  const ordered = [...columns].sort((one, other) => rank(one) - rank(other));
  const source = copyable(`The case, whole (${item.place})`, item.source);
  source.classList.add("source");
  return [...(item.source ? [source] : []), ...ordered.flatMap((at) => runEvidence(item, at))];
}
