/** Serves a loop over the backend protocol, as docs/apps.md describes it for other languages. */

import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";

/** Names with their types, such as `string` or `bool?`. */
export type Fields = Record<string, string>;

/** All that a loop learns of a case. */
export interface App {
  mode: string;
  url: string;
  job: {
    prompt: string;
    tools: { name: string; description: string; params: Fields; needs_approval: boolean }[];
    output_fields: Fields | null;
    max_steps: number | null;
  };
  /** Aborts when the case cancels the run. */
  signal: AbortSignal;
  /** The result of a mock. Rejects for a scripted failure. */
  call(tool: string, args: object): Promise<unknown>;
  /** The person's answer for one call. */
  approve(tool: string, args: unknown): Promise<boolean>;
}

type Answer = { value?: unknown; error?: string; approved?: boolean; cancel?: string | null };
type Order = { run: number; mode: string; provider_url: string; job: App["job"] };
type Message =
  ({ type: "run" } & Order) | ({ type: "answer" } & Answer) | { type: "cancel"; run: number };
type Loop = (app: App) => Promise<unknown>;

const FEATURES = ["loops", "approvals", "structured-output", "step-limit", "cancellation"];
// Answers come in the order of the questions.
const waiting: ((answer: Answer) => void)[] = [];
const running = new Map<number, AbortController>();

function send(message: object): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function appFor({ run, mode, provider_url, job }: Order, controller: AbortController): App {
  const ask = (type: string, tool: string, args: unknown) =>
    new Promise<Answer>((resolve) => {
      if (!running.has(run)) throw new Error("this tool belongs to a case that has ended");
      waiting.push(resolve);
      send({ type, run, tool, args });
    });
  return {
    mode,
    url: provider_url,
    job,
    signal: controller.signal,
    approve: async (tool, args) => (await ask("approve", tool, args)).approved === true,
    async call(tool, args) {
      const params = job.tools.find(({ name }) => name === tool)?.params ?? {};
      const given = Object.entries(args).filter(
        ([k, v]) => v !== null || !params[k]?.endsWith("?"),
      );
      const answer = await ask("tool", tool, Object.fromEntries(given));
      if (answer.cancel) controller.abort();
      if (answer.error !== undefined) throw new Error(answer.error);
      return answer.value;
    },
  };
}

/** A structured output has null for each optional field that it leaves out. */
function withNulls(output: unknown, fields: Fields | null): unknown {
  if (!fields || typeof output !== "object" || !output) return output ?? null;
  const optional = Object.keys(fields).filter((name) => fields[name]?.endsWith("?"));
  return { ...Object.fromEntries(optional.map((name) => [name, null])), ...output };
}

async function runCase(loop: Loop, order: Order): Promise<void> {
  const controller = new AbortController();
  running.set(order.run, controller);
  const ending = await loop(appFor(order, controller)).then(
    (output) => ({ status: "completed", output: withNulls(output, order.job.output_fields) }),
    (error) =>
      controller.signal.aborted
        ? { status: "cancelled" }
        : { status: "failed", error: error?.name ?? "Error", message: `${error?.message}` },
  );
  // A call that the loop has left behind still counts.
  do await setImmediate();
  while (waiting.length > 0);
  running.delete(order.run);
  send({ type: "done", run: order.run, ...ending });
}

/** Runs each case on `loop`, in each of `modes`, until stdin closes. */
export function serve(modes: string[], loop: Loop): void {
  console.log = console.info = console.error;
  send({
    type: "hello",
    protocol_version: 1,
    name: "vercel-ai",
    version: process.argv[2] ?? "unversioned",
    features: [...FEATURES, "provider", "tool-schemas"],
    modes: modes.map((name) => ({ name, events: false })),
  });
  const lines = createInterface({ input: process.stdin });
  lines.on("close", () => process.exit());
  lines.on("line", (line) => {
    const message: Message = JSON.parse(line);
    if (message.type === "answer") waiting.shift()?.(message);
    else if (message.type === "cancel") running.get(message.run)?.abort();
    else void runCase(loop, message);
  });
}
