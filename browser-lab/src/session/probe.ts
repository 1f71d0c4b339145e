// What a session case sees and does in the page by itself, alike for every runtime.

import { steer, steeringReport } from "../steering.ts";

export * from "./policy.ts";

let engineWorker: Worker | undefined;
let script: number[] = [];
let request: unknown = null;
let interrupted = false;
let heard = false;

export function watch(channel: string): void {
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
    interrupted ||= kind === "interruptGenerate";
    Reflect.apply(post, this, args);
  };
  new BroadcastChannel(channel).onmessage = () => {
    heard = true;
  };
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
