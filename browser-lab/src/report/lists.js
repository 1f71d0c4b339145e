/** The tables: failures by cause, and clauses by backends. Each row opens to a list of cases. */

import { backendName, data, stateOf } from "./data.js";
import { counted, el, withCode } from "./dom.js";
import { evidence } from "./evidence.js";

/** @typedef {import("./data.js").Case} Case */

// A list shows this many cases until the reader asks for all.
const FIRST_CASES = 25;
// Lists open by themselves until the page shows this many cases.
const CASES_UNASKED = 150;

/** A row that leads to `href`. The `key` finds it again after the page is redrawn.
 * @param {string} tag @param {string} key @param {string} href @param {boolean} open
 * @param {(Node | string)[]} title @param {(Node | string)[]} text @param {HTMLElement[]} cells */
function opener(tag, key, href, open, title, text, cells) {
  const button = el("button", title);
  button.ariaExpanded = String(open);
  const row = el(`${tag}.opens`, el("td", button, text), cells);
  Object.assign(row.dataset, { key, href });
  return row;
}

/** On a narrow page a cell names its backend.
 * @param {number} column @param {string} state @param {string} label */
function backendCell(column, state, label) {
  const cell = el(`td.${state}`, label);
  cell.dataset.backend = backendName(column);
  return cell;
}

/** @param {string} tag @param {number} width @param {(Node | string)[]} children */
function wideRow(tag, width, children) {
  const cell = el("td.inside", children);
  cell.setAttribute("colspan", String(width));
  return el(tag, cell);
}

export class Lists {
  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    this.casesShown = 0;
  }

  /** Whether the list `key` is open. A link may name a case and no list: it opens in the first.
   * @param {string} key @param {Case[]} cases @param {boolean} wanted */
  isOpen(key, cases, wanted) {
    const { view } = this;
    if (!view.in && cases.some(({ id }) => id === view.case)) view.in = key;
    return view.isOpen(key, wanted && this.casesShown < CASES_UNASKED);
  }

  /** @param {string} key @param {Case[]} cases @param {number[]} columns @param {number} first */
  caseRows(key, cases, columns, first) {
    const { view } = this;
    const isOpen = (/** @type {Case} */ item) => view.in === key && view.case === item.id;
    const all = view.query.getAll("all").includes(key);
    const shown = cases.filter((item, at) => all || at < first || isOpen(item));
    this.casesShown += shown.length;
    const rows = shown.flatMap((item) => {
      const open = isOpen(item);
      const runs = columns.map((column) => item.runs[column]);
      const cells = columns.map((column, at) => {
        const verdict = runs[at]?.verdict;
        return backendCell(column, verdict ? stateOf(verdict) : "unsupported", verdict ?? "–");
      });
      const how = runs.length === 1 && runs[0]?.how ? [el("p.how", runs[0].how)] : [];
      const href = view.withCase(key, open ? "" : item.id);
      const row = opener("tr.case", `${key} ${item.id}`, href, open, [item.name], how, cells);
      if (!open) return [row];
      return [row, wideRow("tr.evidence", columns.length + 1, evidence(item, columns))];
    });
    if (shown.length === cases.length) return rows;
    const more = wideRow("tr.more", columns.length + 1, [
      el("button", `Show ${cases.length - shown.length} more`),
    ]);
    more.dataset.href = view.after((query) => query.append("all", key));
    return [...rows, more];
  }

  /** @param {number[]} numbers @param {string} heading @param {number[]} [columns] */
  matching(numbers, heading, columns) {
    const cases = numbers.flatMap((number) => data.cases[number] ?? []);
    return cases.filter((item) => this.view.leaves(item, heading, columns));
  }

  /** The new or the known failures, by cause. @param {"new" | "known"} which */
  failures(which) {
    const { view } = this;
    const section = data.sections.find(({ basis }) => basis === view.basis);
    const ofBasis = section && new Set(section.rows.flatMap((row) => row.cases));
    let total = 0;
    const rows = data[which].flatMap(({ column, cause, cases: numbers }, at) => {
      if (!view.columns.includes(column)) return [];
      const chosen = numbers.filter((number) => !ofBasis || ofBasis.has(number));
      const cases = this.matching(chosen, cause, [column]);
      if (!cases.length) return [];
      total += cases.length;
      const key = `${which}-${at}`;
      const open = this.isOpen(key, cases, which === "new" || view.words.length > 0);
      const state = which === "new" ? "fail" : "known";
      const cell = el(`td.${state}`, backendName(column), el("br"), counted(cases.length, "case"));
      const href = view.withList(key, !open);
      const row = opener("tr.cause", key, href, open, withCode(cause), [], [cell]);
      return [row, ...(open ? this.caseRows(key, cases, [column], 5) : [])];
    });
    if (!total) return [];
    const title = `${which === "new" ? "New" : "Known"} failures (${total})`;
    const block = el("section", el("h2", title), el("table.causes", el("tbody", rows)));
    block.id = which;
    return [block];
  }

  /** @param {import("./data.js").Row} row */
  clauseRows(row) {
    const { view } = this;
    const cases = this.matching(row.cases, `${row.clause} ${row.text}`);
    if (!cases.length) return [];
    const key = row.clause;
    const open = this.isOpen(key, cases, view.words.length > 0);
    const rule = el("p.rule", withCode(row.text), " ", el("small", row.source));
    const cells = view.columns.map((at) => backendCell(at, ...(row.cells[at] ?? ["", ""])));
    const href = view.withList(key, !open);
    return [
      opener("tr.clause", key, href, open, [el("span.id", row.clause)], [rule], cells),
      ...(open ? this.caseRows(key, cases, view.columns, FIRST_CASES) : []),
    ];
  }

  /** @param {import("./data.js").Section} section */
  matrix(section) {
    const { view } = this;
    if (view.basis && view.basis !== section.basis) return [];
    const rows = section.rows.flatMap((row) => this.clauseRows(row));
    if (!rows.length) return [];
    const columns = view.columns.map((at) =>
      el("th", backendName(at), " ", el("small", `holds ${section.held[at]}`)),
    );
    const head = el("thead", el("tr", el("th", el("small", section.meaning)), columns));
    return [el("h2", section.title), el("table.matrix", head, el("tbody", rows))];
  }
}
