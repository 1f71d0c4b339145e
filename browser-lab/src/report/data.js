/**
 * The results, in the shapes that page.py writes. A `column` is an index into `backends` and
 * `runs`, and `cases` in a row or group are indexes into all cases.
 * @typedef {{verdict: string, trace: number, phase?: string, reason?: string, how?: string,
 *   detail?: string, command?: string, mode?: string, modes?: Record<string, string>,
 *   accounts?: Record<string, string>}} Run
 * @typedef {{differs: boolean, eventCount: number, rows: [string, string, boolean][]}} Trace
 * @typedef {{id: string, name: string, place: string, source: string, runs: (Run | null)[],
 *   traces: Trace[]}} Case
 * @typedef {{clause: string, text: string, source: string, cells: [string, string][],
 *   cases: number[]}} Row
 * @typedef {{basis: string, title: string, meaning: string, held: string[], rows: Row[]}} Section
 * @typedef {{column: number, cause: string, cases: number[]}} Group
 * @typedef {{name: string, version: string, tally: string, features: string[],
 *   leftOut: [string, number][]}} Backend
 */

/** @type {{headline: string, green: boolean, problems: string[], pages: string[],
 *   backends: Backend[], new: Group[], known: Group[], sections: Section[], cases: Case[]}} */
export const data = JSON.parse(document.querySelector("#data")?.textContent ?? "");

/** The class that colours a verdict. `fail` is all that turns the gate red. @param {string} verdict */
export const stateOf = (verdict) =>
  ["pass", "known", "unsupported"].includes(verdict) ? verdict : "fail";

/** @param {number} column */
export const backendName = (column) => data.backends[column]?.name ?? "";
