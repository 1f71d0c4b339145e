// The session and the tools of @nemoir/web-runtime, as backends/session/published.py calls them.

import type { ModelRecord } from "@mlc-ai/web-llm";
import * as runtime from "@nemoir/web-runtime";
import { confinedWorker } from "./policy.ts";

export { assessModelFit, canDownloadTraceArchive } from "@nemoir/web-runtime";
export * from "./policy.ts";

type Args = Record<string, unknown>;

/** What an app passes beyond the defaults. */
interface Settings {
  session: Partial<runtime.WebLlmSessionOptions>;
  sandbox: runtime.OpaqueOriginJsSandboxOptions;
  tools: runtime.BrowserToolsOptions;
}

interface Loading {
  model: string;
  by: "load" | "switch" | "retry";
  retry: runtime.RetryLoadOptions | null;
  cancel: "before" | "midway" | null;
  during: string | null;
}

let options: runtime.WebLlmSessionOptions;
let created: Promise<runtime.WebLlmSession> | undefined;
let tools: readonly runtime.Tool[];
let onProgress = (_fraction: number) => {};
let calling = new AbortController();
let giveUp = (_reason: string) => {};
let stuck: number | undefined;

/** A message to a terminated worker gets no answer. Tell that hang at once, not by a timeout. */
function watchedWorker(): Worker {
  clearTimeout(stuck);
  const worker = new Worker("/lab/session/published-worker.js", { type: "module" });
  worker.terminate = () => {
    Worker.prototype.terminate.call(worker);
    worker.postMessage = ({ kind }) => {
      const reason = `it hangs: it sent "${kind}" to a terminated worker, and started no other`;
      stuck ??= window.setTimeout(() => giveUp(reason), 1000);
    };
  };
  return worker;
}

function unlessStuck(work: Promise<unknown>): Promise<unknown> {
  stuck = undefined;
  return new Promise((done, failed) => {
    giveUp = failed;
    work.then(done, failed);
  });
}

export function open(
  records: ModelRecord[],
  profiles: runtime.ModelSourceProfile[],
  jsWorkerSource: string,
  settings: Settings,
): void {
  created = undefined;
  options = {
    workerFactory: watchedWorker,
    onProgress: (report) => onProgress(report.progress),
    extraModels: runtime.overlayModelRecords(records, profiles),
    ...settings.session,
  };
  tools = runtime.createBrowserTools({
    jsWorkerFactory: () => confinedWorker(jsWorkerSource),
    jsSandboxRunner: runtime.createOpaqueOriginJsSandbox(settings.sandbox),
    ...settings.tools,
  });
}

/** Creating it imports WebLLM, which a case of tools alone must be able to do without. */
function session(): Promise<runtime.WebLlmSession> {
  created ??= runtime.createWebllmSession(options);
  return created;
}

export async function load({ model, by, retry, cancel, during }: Loading) {
  const own = await session();
  const controller = new AbortController();
  const signal = cancel ? controller.signal : undefined;
  const progress: number[] = [];
  onProgress = (fraction) => {
    progress.push(fraction);
    controller.abort();
  };
  if (cancel === "before") controller.abort();
  const start = {
    load: () => own.ensureLoaded(model, signal),
    switch: () => own.switchModel(model, signal),
    retry: () => own.retryLoad(model, retry ?? undefined, signal),
  }[by];
  const earlier = during && own.ensureLoaded(during).catch(() => {});
  const error = await unlessStuck(start().finally(() => earlier)).then(() => null, String);
  return { error, progress, failure: own.lastLoadFailure };
}

export async function close(): Promise<void> {
  await unlessStuck((await session()).dispose());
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
  const [current, failed] = [own.currentModelId ?? null, own.lastLoadFailure?.modelId ?? null];
  return { loaded, current, failed, cached: await own.cachedModelIds() };
}

export async function models() {
  return (await session()).models;
}

export async function assessStorage(model: string) {
  return (await session()).assessStorage(model);
}

export async function probe() {
  return {
    ...(await runtime.probeDeviceCapabilities()),
    hasWebGpu: runtime.isWebGPUAvailable(),
    isolated: runtime.isCrossOriginIsolated(),
  };
}

export function classify(model: string, message: string) {
  return runtime.classifyLoadError(model, new Error(message));
}

export function download(bytes: number[], name: string): void {
  runtime.downloadTraceArchive(new Uint8Array(bytes), name);
}

export async function ask(request: runtime.ModelRequest, whole: boolean, cancel: string | null) {
  const { adapter } = await session();
  const controller = new AbortController();
  const cancellable = { ...request, signal: controller.signal };
  if (cancel === "before") controller.abort();
  if (cancel === "at-start") queueMicrotask(() => controller.abort());
  const pieces: string[] = [];
  let response = whole ? await adapter.complete(cancellable) : undefined;
  for await (const chunk of whole ? [] : (adapter.stream?.(cancellable) ?? [])) {
    if (chunk.kind === "completed") response = chunk.response;
    else pieces.push(chunk.text ?? "");
    if (cancel === "first-piece") controller.abort();
  }
  if (!response) throw "the stream ended without a response";
  if (cancel === "after") controller.abort();
  return { pieces, response };
}

/** `inputSource` is an expression for an input that JSON cannot carry. */
export async function callTool(
  capability: string,
  given: Args,
  workflowId: string,
  cancelled: boolean,
  inputSource: string | null,
) {
  calling = new AbortController();
  if (cancelled) calling.abort();
  const args = inputSource ? { ...given, input: Function(`return ${inputSource}`)() } : given;
  const context = { workflowId, stageId: "S", inputs: {}, metadata: {}, signal: calling.signal };
  const tool = tools.find((candidate) => candidate.capability === capability);
  try {
    tool?.preflight?.(args);
  } catch (error) {
    return { refusal: String(error) };
  }
  try {
    return { result: await tool?.handler(args, context) };
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return { cancelled: true };
    throw error;
  }
}

export function cancelCall(): void {
  calling.abort();
}
