/** The page: it is drawn from the URL, and each control only changes the URL. */

import { data } from "./data.js";
import { el, find } from "./dom.js";
import { Lists } from "./lists.js";
import { FILTERS, View } from "./view.js";

// The widths, in pixels, below which a clause's text and a backend's cell are hard to read.
const CLAUSE_WIDTH = 440;
const CELL_WIDTH = 88;

function draw() {
  const view = new View();
  for (const name of FILTERS) {
    if (find(`#${name}`).value !== view[name]) find(`#${name}`).value = view[name];
  }
  const lists = new Lists(view);
  const fresh = view.show === "known" ? [] : lists.failures("new");
  const listsKnown = ["known", "failing"].includes(view.show) || (view.backend && !view.show);
  find("#failures").replaceChildren(...fresh, ...(listsKnown ? lists.failures("known") : []));
  find("#clauses").replaceChildren(...data.sections.flatMap((section) => lists.matrix(section)));
  const shown = document.querySelectorAll(".clause").length;
  const total = data.sections.reduce((sum, section) => sum + section.rows.length, 0);
  find("#shown").textContent = shown || !total ? `${shown} of ${total} clauses` : "No case matches";
  find("#legend").hidden = !shown;
  fit();
}

function fit() {
  const columns = new View().columns.length;
  const width = find("main").clientWidth;
  find("main").classList.toggle("stacked", width < CLAUSE_WIDTH + columns * CELL_WIDTH);
  const cell = Math.min(130, (width - CLAUSE_WIDTH) / columns);
  find("main").style.setProperty("--cell", `${Math.floor(cell)}px`);
}

/** @param {string} href @param {boolean} replace */
function go(href, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", href);
  draw();
}

/** Follow a click on a row, and keep that row where it is. @param {MouseEvent} event */
function follow(event) {
  const row = /** @type {HTMLElement} */ (event.target).closest("tr");
  if (!row?.dataset.href) return;
  const { key, href } = row.dataset;
  const { top } = row.getBoundingClientRect();
  go(href);
  const again = [...document.querySelectorAll("tr")].find((tr) => key && tr.dataset.key === key);
  if (!again) return;
  scrollBy(0, again.getBoundingClientRect().top - top);
  again.querySelector("button")?.focus({ preventScroll: true });
}

/** @param {import("./data.js").Backend} backend @param {number} column */
function backendCard({ name, version, tally, features, leftOut }, column) {
  const link = el("a", name);
  link.setAttribute("href", `#${new URLSearchParams({ backend: name })}`);
  const reasons = leftOut.map(([reason, count]) => el("p", `${count} left out: ${reason}`));
  const about = [el("p", version), el("p", `Declares ${features.join(", ")}`), ...reasons];
  const details = el("details", el("summary", "Details"), about);
  const isRed = data.new.some((group) => group.column === column);
  return el(isRed ? "div.fail" : "div", el("h3", link), el("p", tally), details);
}

/** @param {string} file */
function pageLink(file) {
  const link = el("a", file.replace(/\.html$/, ""));
  link.setAttribute("href", `./${encodeURIComponent(file)}`);
  return link;
}

find("#headline").textContent = data.headline;
find("#headline").className = data.green ? "pass" : "fail";
find("nav").append(...data.pages.map(pageLink));
find("#problems").append(...data.problems.map((problem) => el("li.fail", problem)));
find("#backends").append(...data.backends.map(backendCard));
find("#backend").append(...data.backends.map(({ name }) => new Option(name, name)));
find("#basis").append(...data.sections.map(({ title, basis }) => new Option(title, basis)));

// One search is one step of the history, however many keys it takes.
let typing = false;
for (const name of FILTERS) {
  find(`#${name}`).addEventListener("input", () => {
    go(new View().withFilter(name, find(`#${name}`).value), typing && name === "search");
    typing = name === "search";
  });
}
find("main").addEventListener("click", (event) => {
  typing = false;
  follow(event);
});
addEventListener("popstate", () => {
  typing = false;
  draw();
});
addEventListener("resize", fit);
draw();
document.querySelector(".evidence")?.previousElementSibling?.scrollIntoView();
