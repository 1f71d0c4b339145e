// Scripted replies through the real engine. Python's `steering_tokens(text)` spells a reply in the
// steering model's vocabulary, and `STOP_TOKEN` ends it.

import type { LogitProcessor, WebWorkerMLCEngineHandler } from "@mlc-ai/web-llm";

const MASKED_BELOW = -1e29;

export interface SteeringReport {
  /** How many tokens the engine has sampled since the script was set. */
  sampled: number;
  /** The place in the script of the token that the grammar forbade. */
  maskedAt: number | null;
}

type Question = { kind: "reportSteering" | "reportLogits" };
type SteeringMessage = { kind: "steer"; tokens: number[] } | Question;

/** Dictates each token. Past the script's end or a masked token, the model goes on by itself. */
export class Steering implements LogitProcessor {
  report: SteeringReport = { sampled: 0, maskedAt: null };
  /** Those of the latest token. */
  logits: Float32Array = new Float32Array();
  private tokens: number[] = [];

  script(tokens: number[]): void {
    this.tokens = tokens;
    this.report = { sampled: 0, maskedAt: null };
  }

  processLogits(logits: Float32Array): Float32Array {
    this.logits = logits;
    const token = this.tokens[this.report.sampled];
    if (token === undefined || this.report.maskedAt !== null) return logits;
    // WebLLM has applied the grammar's mask by now.
    if ((logits[token] ?? 0) < MASKED_BELOW) this.report.maskedAt = this.report.sampled;
    else logits.fill(-Infinity)[token] = 0;
    return logits;
  }

  processSampledToken(): void {
    this.report.sampled += 1;
  }

  /** WebLLM resets as a request starts, which is after its script was set. */
  resetState(): void {}
}

/** In a worker: the message listener for `handler`, which steers every model that it loads. */
export function steeredListener(handler: WebWorkerMLCEngineHandler): (event: MessageEvent) => void {
  const steering = new Steering();
  return (event) => {
    const message = event.data;
    if (message.kind === "steer") steering.script(message.tokens);
    else if (message.kind === "reportSteering") event.ports[0]?.postMessage(steering.report);
    else if (message.kind === "reportLogits") event.ports[0]?.postMessage(steering.logits);
    else {
      if (message.kind === "reload") {
        const ids: string[] = message.content.modelId;
        handler.setLogitProcessorRegistry(new Map(ids.map((id) => [id, steering])));
      }
      handler.onmessage(event);
    }
  };
}

/** In the page: script the worker's next reply. Messages keep their order, so do not wait. */
export function steer(worker: Worker, tokens: number[]): void {
  worker.postMessage({ kind: "steer", tokens } satisfies SteeringMessage);
}

export function steeringReport(worker: Worker): Promise<SteeringReport> {
  return ask(worker, { kind: "reportSteering" });
}

/** The logits from which the worker's model drew its latest token. */
export function latestLogits(worker: Worker): Promise<Float32Array> {
  return ask(worker, { kind: "reportLogits" });
}

function ask<Answer>(worker: Worker, question: Question): Promise<Answer> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}
