// The page of `tracemark lab open`. Cases run in the harness's own browser; this one only shows them.

import { publishedModels } from "../session/engine.ts";
import { CaseList, idOf } from "./case-list.ts";
import { byId } from "./dom.ts";
import { showInputs, typedInputs } from "./inputs.ts";
import {
  type CaseEntry,
  type CaseView,
  type Catalog,
  type Done,
  type FromHarness,
  MAX_MESSAGE_BYTES,
  type RunMode,
  type ToHarness,
} from "./messages.ts";
import * as view from "./run-view.ts";

const HINTS: Record<RunMode, string> = {
  scripted: "The web runtime gets the case's own replies, and the case's expectations decide.",
  steered: "WebLLM says the case's own replies, and the case's expectations decide.",
  real: "A model answers freely, and the reference must agree. Its first use may download or build it.",
};

const form = byId<HTMLFormElement>("controls");
const modes = form.elements.namedItem("mode") as RadioNodeList;
const model = byId<HTMLInputElement>("model");
const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
const send = (message: ToHarness) => socket.send(JSON.stringify(message));
let list: CaseList;
let chosen: CaseEntry | undefined;
let state: "idle" | "running" | "closed" = "idle";

function choose(entry: CaseEntry): void {
  view.clear();
  for (const id of ["source", "problem"]) byId(id).replaceChildren();
  showInputs("", []);
  describe(entry);
  readAgain();
}

function describe(entry: CaseEntry): void {
  chosen = entry;
  list.select(entry);
  history.replaceState(null, "", `#${encodeURIComponent(idOf(entry))}`);
  byId("name").textContent = entry.name;
  byId("place").textContent = `${entry.file}:${entry.line}`;
  for (const radio of modes) radio.disabled = !entry.modes.includes(radio.value as RunMode);
  if (state === "idle" && !entry.modes.includes(modes.value as RunMode)) {
    modes.value = entry.modes[0] ?? "";
  }
  showMode();
  setState(state);
}

function readAgain(): void {
  if (chosen && state !== "closed") send({ type: "show", file: chosen.file, name: chosen.name });
}

function showCase({ file, name, cases, inputs, source, error }: CaseView): void {
  if (cases) list.update(file, cases);
  if (file !== chosen?.file || name !== chosen.name) return;
  byId("source").textContent = source;
  // A run reports the error itself.
  byId("problem").textContent = state === "running" || view.isShown() ? "" : error;
  if (inputs) showInputs(file, inputs);
  const entry = cases?.find((each) => each.name === name);
  if (entry) describe(entry);
  else if (cases?.[0] && state === "idle") choose(cases[0]);
}

function showMode(): void {
  model.hidden = modes.value !== "real";
  byId("hint").textContent = chosen?.modes.length ? HINTS[modes.value as RunMode] : "";
}

function setState(next: typeof state): void {
  state = next;
  document.body.dataset.state = state;
  for (const id of ["cases", "choice", "inputs"]) {
    byId(id).toggleAttribute("disabled", state !== "idle");
  }
  byId("run").toggleAttribute("disabled", state !== "idle" || !chosen?.modes.length);
  byId("stop").toggleAttribute("disabled", state !== "running");
}

function offer(ids: string[]): void {
  byId("models").append(...ids.map((id) => new Option(id)));
}

function start({ cases, ...catalog }: Catalog): void {
  list = new CaseList(cases, choose);
  model.value = catalog.model;
  offer(catalog.models);
  const linked = cases.find((entry) => location.hash === `#${encodeURIComponent(idOf(entry))}`);
  // One that runs at once, with no model to download.
  const quick = cases.find((entry) => entry.modes.includes("scripted"));
  const first = linked ?? quick ?? cases[0];
  if (first) choose(first);
  else byId("name").textContent = "The files are gone";
}

function run({ file, name }: CaseEntry): void {
  const choice = { mode: modes.value as RunMode, model: model.value, inputs: typedInputs(file) };
  const message: ToHarness = { type: "run", file, name, ...choice };
  view.clear();
  byId("problem").replaceChildren();
  if (new Blob([JSON.stringify(message)]).size > MAX_MESSAGE_BYTES) {
    const headline = "the inputs are over the limit of 1 MiB";
    finish({ type: "done", verdict: "error", headline, detail: "" });
    return;
  }
  view.showStatus("Waiting for the lab…");
  setState("running");
  readAgain();
  send(message);
}

function finish(done: Done): void {
  view.conclude(done);
  if (chosen) list.mark(chosen, view.stateOf(done.verdict));
  setState("idle");
}

function take(message: FromHarness): void {
  if (message.type === "catalog") start(message);
  else if (message.type === "case") showCase(message);
  else if (message.type === "status") view.showStatus(`${message.text}…`);
  else if (message.type === "step") view.addStep(message.text);
  else if (message.type === "asked") view.startReply(message);
  else if (message.type === "heard") view.addToken(message.text);
  else if (message.type === "replies") view.replaceReplies(message.replies);
  else if (message.type === "event") view.addEvent(message.event);
  else if (message.type === "done") finish(message);
}

socket.onmessage = ({ data }) => take(JSON.parse(data));
socket.onclose = () => {
  setState("closed");
  view.showStatus("The lab has stopped. Start it again with tracemark lab open.");
};
form.onchange = showMode;
form.onsubmit = (event) => {
  event.preventDefault();
  if (chosen) run(chosen);
};
// Whoever comes back to the page may have edited the files.
addEventListener("focus", readAgain);
byId("stop").onclick = () => send({ type: "stop" });
// The list is part of WebLLM, which takes megabytes.
model.addEventListener(
  "focus",
  async () => offer((await publishedModels()).map((record) => record.model_id)),
  { once: true },
);
