// A user's own code around the runtime: values that are no JSON, adapters and a stage executor.

import * as runtime from "@nemoir/web-runtime";
import type { JsonObject } from "../protocol.ts";
import type { JobHostCode } from "../protocol-types.ts";
import type { Ir } from "./job.ts";
import type { Agent } from "./loading.ts";
import type { Runs } from "./runs.ts";

class HostRecord {}
class HostError extends Error {}

const MESSAGE = "raised by the host";
const ERRORS: Record<string, () => unknown> = {
  lookup: () => new RangeError(MESSAGE),
  type: () => new TypeError(MESSAGE),
  timeout: () => new DOMException(MESSAGE, "TimeoutError"),
  io: () => new DOMException(MESSAGE, "NetworkError"),
  custom: () => new HostError(MESSAGE),
  bare: () => MESSAGE,
};

const MAKERS: Record<string, (value: never) => unknown> = {
  $json: (text: string) => JSON.parse(text),
  $set: (items: unknown[]) => new Set(items),
  $bytes: (text: string) => new TextEncoder().encode(text),
  $date: (text: string) => new Date(text),
  $function: () => () => {},
  $path: (text: string) => text,
  $record: (fields: JsonObject) => Object.assign(new HostRecord(), fields),
  $twice: (value: unknown) => [value, value],
  $cycle: (value: unknown[] | JsonObject) =>
    Object.assign(value, { [Array.isArray(value) ? value.length : "itself"]: value }),
  $raise(name: "NemoIRRuntimeError") {
    throw ERRORS[name]?.() ?? new { ...runtime }[name](MESSAGE);
  },
};

/** `value`, with each object such as `{"$set": [1]}` replaced by what it stands for. */
export function hostValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(hostValue);
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value).map(([key, part]) => [key, hostValue(part)] as const);
  const [tag = "", part] = fields[0] ?? [];
  const make = fields.length === 1 && Object.hasOwn(MAKERS, tag) && MAKERS[tag];
  return make ? make(part as never) : Object.fromEntries(fields);
}

/** `adapter`, changed as a job's `host_code.model` says. */
export function mannered(adapter: runtime.ModelAdapter, manner: JobHostCode["model"]) {
  if (manner === "missing") return undefined;
  async function* stream(request: runtime.ModelRequest) {
    const isDiscreet = manner !== "unfinished" && request.options.reasoning !== "raw";
    try {
      for await (const chunk of adapter.stream?.(request) ?? []) {
        if (!(isDiscreet && chunk.kind === "delta" && chunk.channel === "reasoning")) yield chunk;
      }
    } catch (error) {
      if (manner !== "unfinished" || !(error instanceof runtime.ModelOutputValidationError)) {
        throw error;
      }
    }
  }
  return { ...adapter, stream, ...(manner === "thinking" && { reasoning: "raw" }) };
}

/** Its executor shows the harness its context, makes each reply's calls, and checks nothing. */
export function agentWithOwnExecutor(ir: Ir, tools: runtime.Tool[], runs: Runs): Agent {
  async function execute(ctx: runtime.StageContext): Promise<JsonObject> {
    const run = runs.current;
    const results: unknown[] = [];
    run.stage = ctx.stage.id;
    for (;;) {
      const content = JSON.stringify({
        workflow: ctx.workflowId,
        prompt: ctx.stage.prompt,
        inputs: ctx.inputs,
        reads: ctx.readableContext,
        capabilities: [...ctx.allowedCapabilities].sort(),
        max_steps: ctx.options.maxSteps,
        results,
      });
      const request = { stage: ctx.stage.id, messages: [{ role: "user", content }] };
      const { calls = [], text = "" } = await run.harness.ask("model", request);
      await ctx.eventEmitter?.emit("model_completed", { stageId: ctx.stage.id });
      if (!calls.length) return hostValue(JSON.parse(text)) as JsonObject;
      for (const { tool, args } of calls) {
        const [capability = "", name] = tool.split("/");
        results.push(await ctx.callTool(capability, args as JsonObject, name));
      }
    }
  }
  const held = new runtime.WorkflowRuntime({
    manifest: runtime.buildWorkflowManifest(runtime.decodeWorkflowIr(ir)),
    tools: new runtime.ToolRegistry(tools),
    stageExecutor: { execute },
  });
  return {
    stream: (inputs, options) => held.stream(inputs, { options }),
    run: (inputs, { eventSink, ...options } = {}) => held.run(inputs, { options, eventSink }),
  };
}
