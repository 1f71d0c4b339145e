// What a session case sees and does in the page by itself, alike for every runtime.

import { steer, steeringReport } from "../steering.ts";
import { watchLeftovers } from "./leftovers.ts";

export * from "./leftovers.ts";
export * from "./policy.ts";
export * from "./pretend.ts";

const workers = new Set<Worker>();
const openFiles = navigator.storage.getDirectory.bind(navigator.storage);
let started = { workers: 0, loads: 0 };
let engineWorker: Worker | undefined;
let script: number[] = [];
let request: unknown = null;
let interrupted = false;
let heard = false;

/** `workerUrl` is the script of every engine's worker. */
export function watch(channel: string, workerUrl: string): void {
  watchLeftovers();
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (
    this: Worker,
    ...args: [{ kind?: string; content?: { request?: unknown } }]
  ) {
    const [{ kind, content }] = args;
    if (kind === "chatCompletionStreamInit") {
      engineWorker = this;
      request = content?.request;
      // An interrupt that was posted before now is for a request that was cancelled earlier.
      interrupted = false;
      steer(this, script);
    }
    if (kind === "reload") started.loads += 1;
    interrupted ||= kind === "interruptGenerate";
    Reflect.apply(post, this, args);
  };
  window.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      const isEngine = String(url).startsWith("/lab/");
      super(isEngine ? workerUrl : url, options);
      if (isEngine) {
        workers.add(this);
        started.workers += 1;
      }
    }

    override terminate(): void {
      workers.delete(this);
      super.terminate();
    }
  };
  const broadcasts = new BroadcastChannel(channel);
  broadcasts.onmessage = () => {
    heard = true;
    broadcasts.postMessage("heard");
  };
}

/** The workers and loads that were started since the last call, and the workers that are left. */
export function takeEngines() {
  const before = started;
  started = { workers: 0, loads: 0 };
  return { ...before, alive: workers.size };
}

/** The kinds of storage that have been opened for anything. */
export async function usedStores(): Promise<string[]> {
  const counts = {
    cache: (await caches.keys()).length,
    indexeddb: (await indexedDB.databases()).length,
    opfs: (await (await openFiles()).keys().next()).done ? 0 : 1,
  };
  return Object.entries(counts).flatMap(([name, count]) => (count ? [name] : []));
}

export function scriptReply(tokens: number[]): void {
  [engineWorker, script, request, interrupted] = [undefined, tokens, null, false];
}

export async function replyAsSeen() {
  const report = engineWorker ? await steeringReport(engineWorker) : { sampled: 0, maskedAt: null };
  return { ...report, request, interrupted };
}

/** Whether anything came on the channel since the last call. */
export function takeHeard(): boolean {
  const before = heard;
  heard = false;
  return before;
}

/** Make the browser refuse to delete `url`, from the Cache API and from WebLLM's OPFS store. */
export function lockFile(url: string, opfsName: string): void {
  const refusal = () => Promise.reject(new DOMException("locked", "NoModificationAllowedError"));
  const { delete: remove } = Cache.prototype;
  Cache.prototype.delete = function (this: Cache, target) {
    return new Request(target).url === url ? refusal() : remove.call(this, target);
  };
  const { removeEntry } = FileSystemDirectoryHandle.prototype;
  FileSystemDirectoryHandle.prototype.removeEntry = function (this: FileSystemHandle, name, how) {
    return name.startsWith(opfsName) ? refusal() : removeEntry.call(this, name, how);
  };
}

export async function readAdapter() {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  return {
    vendor: adapter?.info.vendor,
    f16: adapter?.features.has("shader-f16"),
    bufferBytes: adapter?.limits.maxStorageBufferBindingSize,
  };
}

/** WebLLM is some 6 MB, and everything else that the page loads is far smaller. */
export function importedWebllm(): boolean {
  const loaded = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return loaded.some((resource) => resource.decodedBodySize > 2 ** 21);
}

export { publishedModels } from "./engine.ts";
