// The backend's end of the protocol in docs/protocol.md, over any transport of lines.

import type * as Line from "./protocol-types.ts";

export type JsonObject = Record<string, unknown>;
export type Hello = Omit<Line.Hello, "type" | "protocol_version">;
export type Answer = Omit<Line.AnswerMessage, "type">;
export type Done = Omit<Line.Done, "type" | "run">;
type Request = Line.ModelMessage | Line.ToolMessage | Line.ValidateMessage;
type Fields<Type> = Omit<Extract<Request, { type: Type }>, "type" | "run">;

export interface Transport {
  /** Takes one line, without its newline. Must not wait. */
  send(line: string): void;
  /** Ends when the harness does. */
  lines: AsyncIterable<string>;
}

/** The harness as one run sees it. */
export interface Harness {
  emit(event: Line.Event, id?: Line.EventId): void;
  ask<Type extends Request["type"]>(type: Type, fields: Fields<Type>): Promise<Answer>;
}

export type JobRunner = (order: Line.Run, harness: Harness) => Promise<Done>;

/** Says hello, then runs jobs until the transport ends. */
export async function serve(transport: Transport, hello: Hello, runJob: JobRunner): Promise<void> {
  const send = (message: JsonObject) => transport.send(JSON.stringify(message, keepNonFinite));
  // The requests of each open run. A job may start while another waits, and is answered first.
  const open: ((answer: Answer) => void)[][] = [];

  // Whatever a runtime does after `done` still carries its own run's number, which the harness
  // reports as a protocol error.
  async function conduct(order: Line.Run): Promise<void> {
    const { run } = order;
    const waiting: ((answer: Answer) => void)[] = [];
    open.push(waiting);
    const done = await runJob(order, {
      emit: (event, id) => send({ type: "event", run, event, id }),
      async ask(type, fields) {
        await nextTask();
        send({ type, run, ...fields });
        return new Promise((resolve) => waiting.push(resolve));
      },
    });
    await nextTask();
    open.splice(open.indexOf(waiting), 1);
    send({ type: "done", run, ...done });
  }

  send({ type: "hello", protocol_version: 1, ...hello });
  for await (const line of transport.lines) {
    const message: Line.Run | Line.AnswerMessage = JSON.parse(line);
    if (message.type === "run") void conduct(message);
    else open.at(-1)?.shift()?.(message);
  }
}

/** How a job ends that threw. */
export function failure(thrown: unknown, phase: Done["phase"]): Done {
  const [error, message] =
    thrown instanceof Error ? [thrown.constructor.name, thrown.message] : ["Error", String(thrown)];
  return { status: "failed", phase, error, message };
}

/** JSON would write these as null, and so hide that a runtime let one through. */
function keepNonFinite(_key: string, value: unknown): unknown {
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  return Number.isNaN(value) ? "<nan>" : value > 0 ? "<inf>" : "<-inf>";
}

const tasks: (() => void)[] = [];
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => tasks.shift()?.();

/**
 * Resolves once every pending promise reaction has run. A runtime hands events to its consumer
 * through promises alone, so by then all that it has emitted has been sent.
 */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    tasks.push(resolve);
    port2.postMessage(null);
  });
}
