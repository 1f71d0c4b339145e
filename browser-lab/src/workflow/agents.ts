// The two ways in which users hold a workflow: its generated `Agent`, or a `WorkflowAgent`.

import * as runtime from "@nemoir/web-runtime";
import type { ActionProtocol, JobOptions, WorkflowJob } from "../protocol-types.ts";
import { traceConfig } from "./archives.ts";
import type { Engine } from "./engine.ts";
import { agentWithOwnExecutor, mannered } from "./host-code.ts";
import { type Ir, Unsupported } from "./job.ts";
import type { Agent, Loaded, RunOptions } from "./loading.ts";
import { harnessAdapter } from "./model.ts";
import type { Run, Runs } from "./runs.ts";
import { toolOptions } from "./tools.ts";

/** The agent for the job of `runs.current`. `protocol` serves a job that sets none. */
export function buildAgent(
  { ir, Generated }: Loaded,
  runs: Runs,
  { engine, protocol }: { engine: Engine; protocol: ActionProtocol },
): Agent {
  const { job } = runs.current;
  checkDecodingOption(job, ir);
  // Each class's own default is judged where it is the wanted one.
  const isDefault = protocol === (Generated ? "envelope" : "native");
  const { actionProtocol, ...defaults } = runOptions({
    protocol: isDefault ? undefined : protocol,
    ...job.defaults,
  });
  const needsModel = ir.nodes.some((node) => node.execution?.kind !== "tool");
  const options = {
    modelAdapter: needsModel ? route(job, engine, runs) : undefined,
    ...toolOptions(job, runs),
    defaults: unlessEmpty(defaults),
    actionProtocol,
    trace: trace(job, "agent"),
  };
  if (job.host_code?.own_executor) return agentWithOwnExecutor(ir, options.tools, runs);
  if (Generated) return new Generated(options);
  if (job.archive) throw new Unsupported("only a generated agent binds an archive to its IR");
  return plainAgent(ir, { ...options, tools: new runtime.ToolRegistry(options.tools.values()) });
}

/** The generated `Agent` builds one anew for each run, and so would hide what leaks in it. */
function plainAgent(ir: Ir, options: runtime.WorkflowAgentOptions): Agent {
  const agents = new Map<string | undefined, runtime.WorkflowAgent>();
  function speaking(actionProtocol = options.actionProtocol): runtime.WorkflowAgent {
    const agent =
      agents.get(actionProtocol) ?? new runtime.WorkflowAgent(ir, { ...options, actionProtocol });
    agents.set(actionProtocol, agent);
    return agent;
  }
  return {
    stream: (inputs, { actionProtocol, trace, ...options } = {}) =>
      speaking(actionProtocol).stream(inputs, unlessEmpty({ options: unlessEmpty(options) })),
    run: (inputs, { actionProtocol, trace, eventSink, ...options } = {}) =>
      speaking(actionProtocol).run(
        inputs,
        unlessEmpty({ options: unlessEmpty(options), eventSink }),
      ),
  };
}

/** What `run` and `stream` are called with. Validators give each of their result types. */
export function runArguments({ job, harness, signal, isWatched }: Run, ir: Ir, asList: boolean) {
  const declared = new Set(ir.inputs?.map((input) => input.id));
  const inputs = Object.entries(job.inputs).filter(([name]) => declared.has(name));
  const passed = Object.freeze(Object.fromEntries(inputs));
  const validate: runtime.ModelStageOutputValidator = async (output, context) => {
    checkValidatorContext(context, passed, ir);
    const { reject } = await harness.ask("validate", { stage: context.stageId, output });
    if (asList) return (reject ?? " ").split("\n");
    return isWatched ? reject : (reject ?? undefined);
  };
  const validators = job.validators.map((stage) => [stage, validate]);
  const options: RunOptions = given({
    ...runOptions(job.options),
    modelOutputValidators: validators.length ? Object.fromEntries(validators) : undefined,
    metadata: job.metadata,
    reasoning: job.host_code?.run_reasoning ?? undefined,
    trace: trace(job, "run"),
    signal: job.never_cancelled ? undefined : signal,
  });
  // Frozen, since the caller's objects are not the runtime's to change.
  return { inputs: passed, options: unlessEmpty(Object.freeze(options)) };
}

function checkValidatorContext(
  { stageId, inputs, readableContext }: runtime.ModelStageOutputValidationContext,
  passed: object,
  ir: Ir,
): void {
  const reads = ir.nodes.find((node) => node.id === stageId)?.reads ?? [];
  const lacksRead = reads.some(
    ({ ref, optional }) =>
      !optional && !(`${ref.node ?? "input"}.${ref.field ?? ref.name}` in readableContext),
  );
  if (lacksRead || JSON.stringify(inputs) !== JSON.stringify(passed)) {
    throw new Error("a validator was not given the run's inputs and its stage's reads");
  }
}

function trace({ archive }: WorkflowJob, place: string): runtime.TraceConfig | undefined {
  return archive?.given_to === place ? traceConfig(archive) : undefined;
}

/** Only what the job sets, so that the runtime's own defaults are judged. */
function runOptions(options: JobOptions): RunOptions {
  const generation = given({
    temperature: options.temperature,
    maxTokens: options.max_tokens,
    frequencyPenalty: options.frequency_penalty,
    presencePenalty: options.presence_penalty,
  });
  return given({
    maxSteps: options.max_steps,
    maxModelRetries: options.max_model_retries,
    maxToolRounds: options.max_tool_rounds,
    actionProtocol: options.protocol === "envelope" ? "tagged_envelope" : options.protocol,
    generationParams: unlessEmpty(generation),
  } satisfies RunOptions);
}

/** Users leave out what they do not set. */
function unlessEmpty<T extends object>(fields: T): T | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

function given<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

/** The runtime takes the opt-out with each request, so it can neither keep nor check a setting. */
function checkDecodingOption({ options, defaults }: WorkflowJob, ir: Ir): void {
  const setting = options.constrained_decoding;
  const stages = typeof setting === "object" ? Object.keys(setting) : [];
  const unknown = stages.some((stage) => !ir.nodes.some((node) => node.id === stage));
  if (unknown || defaults.constrained_decoding !== undefined) {
    throw new Unsupported("the web runtime takes the decoding opt-out only with a request");
  }
}

function route({ adapters, archive, host_code }: WorkflowJob, engine: Engine, runs: Runs) {
  const named = (name: string) => ({ ...archive?.model, ...harnessAdapter(name, engine, runs) });
  if (host_code?.model) return mannered(named(""), host_code.model);
  if (!adapters) return named("");
  const stages = Object.entries(adapters.stages).map(([id, name]) => [id, named(name)]);
  const router: runtime.ModelRouter = { default: named(adapters.default) };
  return stages.length ? { ...router, stages: Object.fromEntries(stages) } : router;
}
