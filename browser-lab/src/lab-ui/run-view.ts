// One run: the model's replies and the events as they arrive, then both traces and the verdict.

import { byId, element } from "./dom.ts";
import type { Done, Ending, EventCell, Question } from "./messages.ts";

const NEUTRAL = ["unsupported", "stopped"];
const PARTS = "replies rows verdict status steps detail endings comparison platform".split(" ");
// A page freezes over megabytes of wrapped text.
const MAX_SHOWN_OUTPUT = 200_000;
const replies = byId("replies");
const rows = byId("rows");
const jump = byId("jump");

jump.onclick = () => {
  const first = rows.querySelector<HTMLElement>(".fail");
  first?.setAttribute("tabindex", "-1");
  first?.scrollIntoView({ block: "center" });
  first?.focus({ preventScroll: true });
};

export function stateOf(verdict: string): string {
  if (verdict === "pass") return verdict;
  return NEUTRAL.includes(verdict) ? "unsupported" : "fail";
}

/** Whether a finished run is on the page. */
export function isShown(): boolean {
  return byId("verdict").hasChildNodes();
}

export function clear(): void {
  for (const link of byId("endings").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  for (const id of PARTS) byId(id).replaceChildren();
  jump.hidden = true;
}

export function showStatus(text: string): void {
  byId("status").textContent = text;
}

export function addStep(title: string): void {
  byId("steps").append(element("li", "", title));
}

export function startReply({ stage, prompt, constrained }: Question): void {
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

export function replaceReplies(all: (Question & { text: string })[]): void {
  replies.replaceChildren();
  for (const reply of all) {
    startReply(reply);
    addToken(reply.text);
  }
}

export function addEvent(event: EventCell): void {
  // The run is under way, so the set-up is over.
  byId("steps").replaceChildren();
  rows.append(element("tr", "", cell(event), cell(null)));
}

export function conclude(done: Done): void {
  const { ending, reference_ending: due } = done;
  const badges = [element("span", stateOf(done.verdict), done.verdict)];
  if (ending?.status === "failed") badges.push(element("span", "known", "run failed"));
  byId("verdict").replaceChildren(...badges);
  showStatus(done.headline);
  byId("detail").textContent = done.detail;
  byId("comparison").textContent = done.comparison ?? "";
  byId("platform").textContent = done.platform ?? "";
  if (ending) byId("endings").append(endingView(ending, due ? "in the browser" : ""));
  if (due) byId("endings").append(endingView(due, "on the reference"));
  if (!done.rows) return;
  byId("steps").replaceChildren();
  rows.replaceChildren(
    ...done.rows.map(({ browser, reference, same }) =>
      element("tr", same ? "" : "fail", cell(browser), cell(reference)),
    ),
  );
  jump.hidden = done.rows.every(({ same }) => same);
}

function endingView({ title, text }: Ending, side: string): HTMLElement {
  const view = element("section", "", element("h3", "", title, " ", element("small", "", side)));
  if (text) view.append(element("pre", "", text.slice(0, MAX_SHOWN_OUTPUT)));
  if (text.length > MAX_SHOWN_OUTPUT) {
    const link = element("a", "", `Save all ${text.length.toLocaleString("en")} characters`);
    link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    link.download = "output.txt";
    view.append(link);
  }
  return view;
}

function cell(event: EventCell | null): HTMLElement {
  if (!event) return element("td", "");
  const { number, kind, fields, wording } = event;
  const values = fields.flatMap(({ name, value, differs }) => [
    " ",
    element(differs ? "mark" : "span", "", `${name}=${value}`),
  ]);
  const parts = [element("i", "", `${number}`), element("b", "", kind), ...values];
  return element("td", "", ...parts, element("small", "", wording));
}
