/** What the reader has chosen. It lives in the URL alone, so that links and Back just work. */

import { data, stateOf } from "./data.js";

export const FILTERS = /** @type {const} */ (["search", "backend", "show", "basis"]);

export class View {
  constructor() {
    this.query = new URLSearchParams(location.hash.slice(1));
    const one = (/** @type {string} */ key, /** @type {string[]} */ choices) =>
      choices.find((choice) => choice === this.query.get(key)) ?? "";
    const names = data.backends.map(({ name }) => name);
    const bases = data.sections.map(({ basis }) => basis);
    this.search = this.query.get("search") ?? "";
    this.backend = one("backend", names);
    this.show = one("show", ["new", "known", "failing"]);
    this.basis = one("basis", bases);
    this.words = this.search.toLowerCase().split(/\s+/).filter(Boolean);
    this.columns = this.backend ? [names.indexOf(this.backend)] : [...names.keys()];
    // The open case, and the list in which it is open.
    this.case = this.query.get("case") ?? "";
    this.in = this.query.get("in") ?? "";
  }

  /** Whether the filters leave `item`, in a list whose heading says `heading`.
   * @param {import("./data.js").Case} item @param {string} heading @param {number[]} columns */
  leaves(item, heading, columns = this.columns) {
    const runs = columns.flatMap((column) => item.runs[column] ?? []);
    const states = { new: ["fail"], known: ["known"], failing: ["fail", "known"] }[this.show];
    if (!runs.some((run) => !states || states.includes(stateOf(run.verdict)))) return false;
    if (!this.words.length) return true;
    const failures = runs.flatMap((run) => (run.how ? [run.how, run.reason] : []));
    const text = [heading, item.id, ...failures].join(" ").toLowerCase();
    return this.words.every((word) => text.includes(word));
  }

  /** Whether the list `key` is open. @param {string} key @param {boolean} byDefault */
  isOpen(key, byDefault) {
    if (this.case && this.in === key) return true;
    const listed = (/** @type {string} */ name) => this.query.getAll(name).includes(key);
    return listed("open") || (byDefault && !listed("closed"));
  }

  /** The URL's fragment after a change. @param {(query: URLSearchParams) => void} change */
  after(change) {
    const query = new URLSearchParams(this.query);
    change(query);
    return `#${query}`;
  }

  /** @param {string} key @param {boolean} open */
  withList(key, open) {
    return this.after((query) => {
      for (const name of ["open", "closed", "all"]) query.delete(name, key);
      query.append(open ? "open" : "closed", key);
      if (!open && this.in === key) for (const name of ["case", "in"]) query.delete(name);
    });
  }

  /** With no `id`, the open case is closed. @param {string} key @param {string} id */
  withCase(key, id) {
    return this.after((query) => {
      if (!query.getAll("open").includes(key)) query.append("open", key);
      for (const [name, value] of Object.entries({ in: key, case: id })) {
        if (id) query.set(name, value);
        else query.delete(name);
      }
    });
  }

  /** @param {string} name @param {string} value */
  withFilter(name, value) {
    return this.after((query) => {
      query.delete("closed");
      if (value) query.set(name, value);
      else query.delete(name);
    });
  }
}
