// One run: the model's replies and the events as they arrive, then both traces and the verdict.

import { byId, element } from "./dom.ts";
import type { Asked, Done, EventCell } from "./messages.ts";

const NEUTRAL = ["unsupported", "stopped"];
const replies = byId("replies");
const rows = byId("rows");

export function stateOf(verdict: string): string {
  if (verdict === "pass") return verdict;
  return NEUTRAL.includes(verdict) ? "unsupported" : "fail";
}

export function clear(): void {
  for (const id of ["replies", "rows", "verdict", "status", "detail", "platform"]) {
    byId(id).replaceChildren();
  }
}

export function showStatus(text: string): void {
  byId("status").textContent = text;
}

export function startReply({ stage, prompt, constrained }: Asked): void {
  const title = element("h3", "", stage, element("small", "", constrained ? "with a schema" : ""));
  const asked = element(
    "details",
    "",
    element("summary", "", "Prompt"),
    element("pre", "", prompt),
  );
  replies.append(element("article", "", title, asked, element("pre", "said")));
}

export function addToken(text: string): void {
  replies.querySelector("article:last-child .said")?.append(element("span", "", text));
}

export function addEvent(event: EventCell): void {
  rows.append(element("tr", "", cell({ ...event, number: rows.children.length + 1 }), cell(null)));
}

export function conclude(done: Done): void {
  byId("verdict").replaceChildren(element("span", stateOf(done.verdict), done.verdict));
  showStatus(done.summary ?? "");
  byId("detail").textContent = done.detail;
  byId("platform").textContent = done.platform ?? "";
  if (!done.rows) return;
  rows.replaceChildren(
    ...done.rows.map(({ browser, reference, same }) =>
      element("tr", same ? "" : "fail", cell(browser), cell(reference)),
    ),
  );
}

function cell(event: EventCell | null): HTMLElement {
  if (!event) return element("td", "");
  const { number, kind, fields, wording } = event;
  const parts = [element("i", "", `${number}`), element("b", "", kind), ` ${fields}`];
  return element("td", "", ...parts, element("small", "", wording));
}
