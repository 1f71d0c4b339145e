// WebLLM's engine in a worker. Python pulls each progress report and each token, so the page needs
// no way to call the host.

import type {
  ChatCompletionChunk,
  ChatCompletionRequestStreaming,
  InitProgressReport,
  ModelRecord,
  WebWorkerMLCEngine,
} from "@mlc-ai/web-llm";
import { latestLogits, steer } from "../steering.ts";

class Engine {
  /** Settles once the last reply has ended. */
  idle: Promise<unknown> = Promise.resolve();
  chunks?: AsyncIterator<ChatCompletionChunk>;
  private readonly waiting = new Set<(reason: string) => void>();
  private ended?: string;

  constructor(
    readonly worker: Worker,
    readonly proxy: WebWorkerMLCEngine,
    readonly steerable: boolean,
  ) {
    worker.onerror = (event) => this.end(`the worker failed: ${event.message ?? "no script"}`);
  }

  /** WebLLM would wait forever for a worker that is gone. */
  answer<T>(asked: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) reject(this.ended);
      this.waiting.add(reject);
      asked.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }

  end(reason: string): void {
    this.ended = reason;
    this.worker.terminate();
    for (const reject of this.waiting) reject(reason);
    if (engine === this) engine = undefined;
  }
}

let engine: Engine | undefined;
let progress: ReadableStreamDefaultReader<InitProgressReport> | undefined;

function running(): Engine {
  if (!engine) throw "the engine's worker has ended";
  return engine;
}

export async function publishedModels(): Promise<ModelRecord[]> {
  const { prebuiltAppConfig, ModelType } = await import("@mlc-ai/web-llm");
  return prebuiltAppConfig.model_list.filter((model) => model.model_type !== ModelType.embedding);
}

export function endWorker(): void {
  engine?.end("the engine's worker has ended");
}

export async function startLoad(record: ModelRecord, steerable: boolean): Promise<void> {
  const name = steerable ? "steerable" : "plain";
  if (!engine) {
    const worker = new Worker("/lab/session/worker.js", { type: "module", name });
    const { WebWorkerMLCEngine } = await import("@mlc-ai/web-llm");
    engine = new Engine(worker, new WebWorkerMLCEngine(worker), steerable);
  }
  const own = engine;
  await own.idle;
  progress = new ReadableStream<InitProgressReport>({
    start(reports) {
      let loading = true; // Downloads that run beside a failed one go on reporting.
      own.proxy.setInitProgressCallback((report) => loading && reports.enqueue(report));
      own.proxy.setAppConfig({ model_list: [record] });
      own
        .answer(own.proxy.reload(record.model_id))
        .finally(() => {
          loading = false;
        })
        .then(
          () => reports.close(),
          (error) => reports.error(error),
        );
    },
  }).getReader();
}

/** Null once the model is loaded. */
export async function nextProgress(): Promise<InitProgressReport | null> {
  return (await progress?.read())?.value ?? null;
}

/** The logits after a prompt that is read in these parts. A part of one token is decoded. */
export async function logitsAfter(parts: number[][]): Promise<Float32Array> {
  const own = running();
  steer(own.worker, []);
  await own.answer(own.proxy.resetChat());
  for (const part of parts) {
    await own.answer(own.proxy.forwardTokensAndSample(part, part.length > 1));
  }
  return own.answer(latestLogits(own.worker));
}

export async function startReply(
  request: ChatCompletionRequestStreaming,
  script: number[],
): Promise<void> {
  const own = running();
  const started = own.idle.then(async () => {
    await own.answer(own.proxy.resetChat());
    if (own.steerable) steer(own.worker, script);
    const stream = await own.answer(own.proxy.chat.completions.create(request));
    own.chunks = stream[Symbol.asyncIterator]();
  });
  own.idle = started.catch(() => {});
  await started;
}

/** Null once the reply has ended. */
export async function nextChunk(): Promise<ChatCompletionChunk | null> {
  const own = running();
  return (own.chunks && (await own.answer(own.chunks.next())).value) ?? null;
}

export function wholeReply(): Promise<string> {
  return running().answer(running().proxy.getMessage());
}

/** Returns at once: a prefill cannot be interrupted, and only the next request need wait for it. */
export function interruptReply(): void {
  const own = engine;
  if (!own) return;
  const interrupt = async () => {
    own.proxy.interruptGenerate();
    // This ends the generator in the worker, which holds the engine's lock.
    await own.answer(own.chunks?.return?.() ?? Promise.resolve(null));
  };
  own.idle = own.idle.then(interrupt).catch(() => {});
}
