// The agent's tools: mocks that ask the harness, and the runtime's own with the harness's leave.
// No other built-in tool is left where a run could reach it.

import {
  type BrowserToolsOptions,
  createBrowserTools,
  type Tool,
  type ToolContext,
  type ToolParamType,
  type WebUiHost,
} from "@nemoir/web-runtime";
import { type JsonObject, nextTask } from "../protocol.ts";
import type { WorkflowJob } from "../protocol-types.ts";
import { hostValue } from "./host-code.ts";
import { Unsupported } from "./job.ts";
import type { Run, Runs } from "./runs.ts";

// The runtime takes a parameter as optional unless the catalog requires it.
const PARAM_TYPES: Record<string, ToolParamType> = {
  string: "string",
  path: "string",
  bool: "boolean",
  number: "number",
  json: "json",
  "string[]": "string[]",
};

/** The options of an agent that give it the job's tools. */
export function toolOptions(job: WorkflowJob, runs: Runs) {
  const { tools: specs, bundled = [], code_limits: limits = {} } = job;
  const mocks: Tool[] = specs.map(({ name, capability, description, params }) => ({
    name,
    capability,
    description,
    inputSchema: Object.fromEntries(Object.entries(params).map(([k, v]) => [k, paramType(v)])),
    handler: (args, ctx) => call(runs.current, name, args, ctx),
  }));
  // The runtime would fill these gaps with real HTTP and storage. Unless the job names the tool,
  // a stand-in keeps its name and schema, and the harness fails the case when it is called.
  const builtIns = createBrowserTools({})
    .filter((tool) => !specs.some((spec) => spec.capability === tool.capability))
    .map((tool): Tool => {
      const isReal = bundled.includes(tool.name);
      const handler: Tool["handler"] = (args, ctx) =>
        isReal ? callReal(runs.current, tool, args, ctx) : call(runs.current, tool.name, args, ctx);
      return { ...tool, handler };
    });
  // The runtime takes any tool of these names for its own, and then demands a UI host.
  const names = [...bundled, ...specs.map(({ name }) => name)];
  const hasUi = names.includes("confirm") || names.includes("elicit");
  const browserTools: BrowserToolsOptions = {
    jsWorkerFactory: bundled.includes("js_run") ? () => scriptedWorker(runs.current) : undefined,
    jsSandboxRunner: bundled.includes("js_sandbox") ? scriptedSandbox(runs) : undefined,
    jsRunTimeoutMs: limits.timeout_ms,
    jsSandboxTimeoutMs: limits.timeout_ms,
    jsSandboxMaxCodeBytes: limits.max_code_bytes,
    jsSandboxMaxInputBytes: limits.max_input_bytes,
    jsSandboxMaxOutputBytes: limits.max_output_bytes,
  };
  return {
    tools: [...mocks, ...builtIns],
    uiHost: hasUi ? uiHost(runs) : undefined,
    browserTools: Object.values(browserTools).some(Boolean) ? browserTools : undefined,
  };
}

async function ask(run: Run, tool: string, args: JsonObject, ctx: Partial<ToolContext>) {
  const { workflowId: workflow_id, stageId: stage, inputs = null, metadata = null } = ctx;
  const context = stage ? { workflow_id, stage, inputs, metadata } : undefined;
  run.stage = stage ?? run.stage;
  return run.harness.ask("tool", { tool, args, context });
}

async function call(run: Run, tool: string, args: JsonObject, ctx: Partial<ToolContext>) {
  const answer = await ask(run, tool, args, ctx);
  run.abortIfAsked(answer);
  run.interrupted ||= ctx.signal?.aborted ?? false;
  if (typeof answer.error === "string") throw new Error(answer.error);
  return run.job.host_code ? hostValue(answer.value) : answer.value;
}

async function callReal(run: Run, tool: Tool, args: JsonObject, ctx: ToolContext) {
  const answer = await ask(run, tool.name, args, ctx);
  if (typeof answer.error === "string") throw new Error(answer.error);
  const result = tool.handler(args, ctx);
  // Only once the tool has begun.
  run.abortIfAsked(answer);
  try {
    return await result;
  } catch (error) {
    run.interrupted ||= (error as Error).name === "AbortError";
    throw error;
  }
}

function uiHost(runs: Runs): WebUiHost {
  return {
    confirm: (message, signal) => call(runs.current, "confirm", { message }, { signal }) as never,
    elicit: (question, options, signal) =>
      call(runs.current, "elicit", { question, options }, { signal }) as never,
  };
}

/** Runs no code: the harness says what it posts back. */
function scriptedWorker(run: Run): Worker {
  let ended = false;
  run.workers++;
  const worker: Partial<Worker> = {
    async postMessage(args: JsonObject) {
      await nextTask();
      if (ended) return;
      const answer = await ask(run, "js_run", args, {});
      run.abortIfAsked(answer);
      run.interrupted ||= ended;
      await nextTask();
      const { error: message, value: data } = answer;
      if (typeof message === "string") worker.onerror?.call(worker as never, { message } as never);
      else worker.onmessage?.call(worker as never, { data: hostValue(data) } as never);
    },
    terminate() {
      run.workers -= Number(!ended);
      ended = true;
    },
  };
  return worker as Worker;
}

/** Runs no code either. It fails unless it is given the job's limits. */
function scriptedSandbox(runs: Runs): BrowserToolsOptions["jsSandboxRunner"] {
  return {
    run({ code, input, signal, timeoutMs, maxCodeBytes, maxInputBytes, maxOutputBytes }) {
      const limits = {
        timeout_ms: timeoutMs,
        max_code_bytes: maxCodeBytes,
        max_input_bytes: maxInputBytes,
        max_output_bytes: maxOutputBytes,
      };
      for (const [name, wanted] of Object.entries(runs.current.job.code_limits ?? {})) {
        if (limits[name as keyof typeof limits] !== wanted) {
          throw new Error(`the sandbox was not given the agent's ${name}`);
        }
      }
      return call(runs.current, "js_sandbox", { code, input }, { signal }) as never;
    },
  };
}

function paramType(type: string): ToolParamType {
  const known = type === "string[]?" ? "string[] | null" : PARAM_TYPES[type.replace(/\?$/, "")];
  if (!known && type.includes("[]")) {
    throw new Unsupported(`a tool of the web runtime has no ${type} parameter`);
  }
  // A type that suites do not have is for the runtime to refuse.
  return known ?? (type as ToolParamType);
}
