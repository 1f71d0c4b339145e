// The page of `tracemark lab open`. Cases run in the harness's own browser; this one only shows them.

import { publishedModels } from "../session/engine.ts";
import { CaseList } from "./case-list.ts";
import { byId } from "./dom.ts";
import type { CaseEntry, FromHarness, Mode, ToHarness } from "./messages.ts";
import * as view from "./run-view.ts";

const HINTS: Record<Mode, string> = {
  scripted: "The web runtime gets the case's own replies, and the case's expectations decide.",
  steered: "WebLLM says the case's own replies, and the case's expectations decide.",
  real: "A model answers freely, and the reference must agree. Its first use may download it.",
};

const form = byId<HTMLFormElement>("controls");
const modes = form.elements.namedItem("mode") as RadioNodeList;
const model = byId<HTMLInputElement>("model");
const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
const send = (message: ToHarness) => socket.send(JSON.stringify(message));
let list: CaseList;
let chosen: CaseEntry;

function choose(entry: CaseEntry): void {
  chosen = entry;
  list.select(entry);
  history.replaceState(null, "", `#${encodeURIComponent(entry.id)}`);
  byId("name").textContent = entry.name;
  byId("place").textContent = `${entry.file}:${entry.line}`;
  for (const radio of modes) radio.disabled = !entry.modes.includes(radio.value as Mode);
  if (!entry.modes.includes(modes.value as Mode)) modes.value = entry.modes[0] ?? "";
  showMode();
  view.clear();
  send({ type: "show", id: entry.id });
}

function showMode(): void {
  model.hidden = modes.value !== "real";
  byId("hint").textContent = HINTS[modes.value as Mode];
}

function setState(state: "idle" | "running" | "closed"): void {
  document.body.dataset.state = state;
  for (const id of ["cases", "choice", "run"])
    byId(id).toggleAttribute("disabled", state !== "idle");
  byId("stop").toggleAttribute("disabled", state !== "running");
}

function offer(ids: string[]): void {
  byId("models").append(...ids.map((id) => new Option(id)));
}

function take(message: FromHarness): void {
  if (message.type === "status") view.showStatus(`${message.text}…`);
  else if (message.type === "asked") view.startReply(message);
  else if (message.type === "heard") view.addToken(message.text);
  else if (message.type === "event") view.addEvent(message.event);
  else if (message.type === "source") {
    if (message.id === chosen.id) byId("source").textContent = message.text;
  } else if (message.type === "done") {
    view.conclude(message);
    list.mark(chosen, view.stateOf(message.verdict));
    setState("idle");
  } else {
    const { cases } = message;
    const linked = cases.find(({ id }) => location.hash === `#${encodeURIComponent(id)}`);
    list = new CaseList(cases, choose);
    model.value = message.model;
    offer(message.models);
    // One that runs at once, with no model to download.
    const quick = cases.find((entry) => entry.modes.includes("scripted"));
    choose(linked ?? quick ?? (cases[0] as CaseEntry));
    setState("idle");
  }
}

socket.onmessage = ({ data }) => take(JSON.parse(data));
socket.onclose = () => {
  setState("closed");
  view.showStatus("The lab has stopped. Start it again with tracemark lab open.");
};
form.onchange = showMode;
form.onsubmit = (event) => {
  event.preventDefault();
  view.clear();
  view.showStatus("Waiting for the lab…");
  setState("running");
  send({ type: "run", id: chosen.id, mode: modes.value as Mode, model: model.value });
};
byId("stop").onclick = () => send({ type: "stop" });
// The list is part of WebLLM, which takes megabytes.
model.addEventListener(
  "focus",
  async () => offer((await publishedModels()).map((record) => record.model_id)),
  { once: true },
);
