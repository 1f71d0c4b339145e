// The session and the tools of @nemoir/web-runtime, as backends/session/published.py calls them.

import type { ModelRecord } from "@mlc-ai/web-llm";
import * as runtime from "@nemoir/web-runtime";
import { confinedWorker } from "./policy.ts";

export { assessModelFit, probeDeviceCapabilities } from "@nemoir/web-runtime";
export * from "./policy.ts";

type Args = Record<string, unknown>;

let options: runtime.WebLlmSessionOptions;
let created: Promise<runtime.WebLlmSession> | undefined;
let tools: readonly runtime.Tool[];
let progress: number[] = [];
let giveUp = (_reason: string) => {};
let stuck: number | undefined;

/** A message to a terminated worker gets no answer. Tell that hang at once, not by a timeout. */
function watchedWorker(): Worker {
  clearTimeout(stuck);
  const worker = new Worker("/lab/steered-worker.js", { type: "module" });
  worker.terminate = () => {
    Worker.prototype.terminate.call(worker);
    worker.postMessage = ({ kind }) => {
      const reason = `the load hangs: it sent "${kind}" to a terminated worker, and started no other`;
      stuck ??= window.setTimeout(() => giveUp(reason), 1000);
    };
  };
  return worker;
}

export function open(
  records: ModelRecord[],
  profiles: runtime.ModelSourceProfile[],
  jsWorkerSource: string,
): void {
  options = {
    workerFactory: watchedWorker,
    onProgress: (report) => progress.push(report.progress),
    extraModels: runtime.overlayModelRecords(records, profiles),
  };
  tools = runtime.createBrowserTools({
    jsWorkerFactory: () => confinedWorker(jsWorkerSource),
    jsSandboxRunner: runtime.createOpaqueOriginJsSandbox(),
  });
}

/** Creating it imports WebLLM, which a case of tools alone must be able to do without. */
function session(): Promise<runtime.WebLlmSession> {
  created ??= runtime.createWebllmSession(options);
  return created;
}

export async function load(model: string, retry: runtime.RetryLoadOptions | null) {
  const own = await session();
  progress = [];
  stuck = undefined;
  const error = await new Promise((loaded, failed) => {
    giveUp = failed;
    (retry ? own.retryLoad(model, retry) : own.ensureLoaded(model)).then(loaded, failed);
  }).then(() => null, String);
  return { error, progress, failure: own.lastLoadFailure };
}

export async function deleteModel(model: string): Promise<void> {
  await (await session()).deleteModelArtifacts(model);
}

export async function deleteAll() {
  return (await session()).deleteAllModelArtifacts();
}

export async function look() {
  const own = await session();
  const loaded = own.models.find(({ modelId }) => own.isModelLoaded(modelId))?.modelId ?? null;
  return { loaded, cached: await own.cachedModelIds() };
}

export async function models() {
  return (await session()).models;
}

export async function ask(request: runtime.ModelRequest, cancel: string | null) {
  const { adapter } = await session();
  const controller = new AbortController();
  const cancellable = { ...request, signal: controller.signal };
  if (cancel === "before") controller.abort();
  if (cancel === "at-start") queueMicrotask(() => controller.abort());
  const pieces: string[] = [];
  for await (const chunk of adapter.stream?.(cancellable) ?? []) {
    if (chunk.kind === "completed") return { pieces, response: chunk.response };
    pieces.push(chunk.text ?? "");
    if (cancel === "first-piece") controller.abort();
  }
  throw "the stream ended without a response";
}

export async function callTool(
  capability: string,
  args: Args,
  workflowId: string,
  cancelAfterMs: number | null,
) {
  const controller = new AbortController();
  if (cancelAfterMs !== null) setTimeout(() => controller.abort(), cancelAfterMs);
  const context = { workflowId, stageId: "S", inputs: {}, metadata: {}, signal: controller.signal };
  const tool = tools.find((candidate) => candidate.capability === capability);
  try {
    return { result: await tool?.handler(args, context) };
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return { cancelled: true };
    throw error;
  }
}
