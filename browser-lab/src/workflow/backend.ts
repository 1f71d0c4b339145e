// Workflow jobs on the published compiler and web runtime. Free of Node's and the page's APIs.

import type { WorkflowEvent, WorkflowResult } from "@nemoir/web-runtime";
import { type Done, failure, type Hello, type JobRunner, nextTask } from "../protocol.ts";
import type { ActionProtocol, Event, WorkflowJob } from "../protocol-types.ts";
import { buildAgent, runArguments } from "./agents.ts";
import type { Compiler } from "./compiler.ts";
import type { Engine } from "./engine.ts";
import { EventReader } from "./events.ts";
import { type Ir, Unsupported } from "./job.ts";
import { type Agent, checkIr, Loader, type Transform } from "./loading.ts";
import { Run, Runs } from "./runs.ts";

/** What differs between Node and a browser. */
export interface Host {
  name: string;
  /** The action protocol of the jobs that set none. */
  protocol: ActionProtocol;
  compiler: Compiler;
  transform: Transform;
  engine: Engine;
  /** From the package.json of the runtime that was bundled. */
  runtimeVersion: string;
  /** Writes a run's archive, where there are files. */
  save?(file: string, archive: Uint8Array): void;
}

const FEATURES = [
  "workflows",
  "raw-ir",
  "visual",
  "web-target",
  "native",
  "envelope",
  "streaming",
  "validators",
  "cancellation",
  "generation",
  "constrained-decoding",
  "adapters",
  "repair",
  "empty-reply-fails",
  "repetition-guard",
  "generation-defaults",
  "scalar-results",
  "approval-shows-code",
  "keyword-names",
];
/** What the runtime throws while it sets an agent up, which the generated one does in each run. */
const SET_UP_ERRORS = /^(MissingCapability|ToolValidation|WorkflowValidation)?Error$/;

/** What `serve` takes: `serve(transport, hello, runJob)`. */
export async function workflowBackend(host: Host): Promise<{ hello: Hello; runJob: JobRunner }> {
  const loader = new Loader(host.compiler, host.transform);
  const version = `compiler ${await host.compiler.version()}, web-runtime ${host.runtimeVersion}`;
  let kept: { agent: Agent; runs: Runs } | undefined;

  const runJob: JobRunner = async ({ job: body, mode }, harness) => {
    const job = body as WorkflowJob;
    const loaded = await loader.load(job);
    if ("status" in loaded) return loaded;
    const { ir, Generated } = loaded;
    const ended = (done: Done): Done => (Generated ? { ...done, ir: ir as never } : done);
    if (!job.execute) return ended(accept(ir));
    const run = new Run(job, harness, mode !== "run");
    if (job.cancel_beforehand) run.abort();
    try {
      if (!job.same_agent || !kept) {
        const runs = new Runs(run);
        kept = { agent: buildAgent(mode === "reused" ? { ir } : loaded, runs, host), runs };
      }
    } catch (error) {
      return ended(declined(error) ?? failure(error, "construct"));
    }
    const { agent, runs } = kept;
    const done = await runs.during(run, () => execute(agent, run, ir, mode));
    // Both ways to the archive must lead to this run's.
    const archive = agent.lastTraceArchiveBytes;
    const isLatest = archive === agent.lastTraceRecorder?.archiveBytes;
    if (job.archive && archive && isLatest) host.save?.(job.archive.file, archive);
    if (run.workers) return ended(failure(new Error("a worker was left running"), "run"));
    return ended({ ...done, interrupted: run.interrupted });
  };

  const hello = { name: host.name, version, features: FEATURES, action_protocol: host.protocol };
  return { hello, runJob };
}

function accept(ir: Ir): Done {
  try {
    checkIr(ir);
  } catch (error) {
    return failure(error, "import");
  }
  return { status: "accepted", phase: "import" };
}

function declined(error: unknown): Done | undefined {
  return error instanceof Unsupported
    ? { status: "unsupported", message: error.message }
    : undefined;
}

/** `run` awaits the result, `reused` does so with an event sink, and any other mode streams. */
async function execute(agent: Agent, run: Run, ir: Ir, mode?: string): Promise<Done> {
  const reader = new EventReader(ir);
  const { inputs, options } = runArguments(run, ir, mode === "reused");
  let last: Event | undefined;
  let hasLeft = false;

  function consume(event: WorkflowEvent): void {
    const { runId: run_id = null, sequence = null, timestamp = null } = event;
    last = reader.read(event);
    run.harness.emit(last, { run_id, sequence, timestamp });
    hasLeft = run.closing && event.kind === "model_delta";
  }

  async function eventSink(event: WorkflowEvent): Promise<void> {
    // A request waits once, and so overtakes the event of a runtime that does not await this.
    if (run.job.host_code?.slow_sink) await nextTask().then(nextTask);
    if (!hasLeft) consume(event);
    if (hasLeft) run.abort();
  }

  try {
    let result: Partial<WorkflowResult> | undefined;
    if (mode === "run" || mode === "reused") {
      result = await agent.run(inputs, mode === "run" ? options : { ...options, eventSink });
    } else {
      for await (const event of agent.stream(inputs, options)) {
        consume(event);
        if (hasLeft) break;
        result = event.result as WorkflowResult;
      }
    }
    if (hasLeft) return { status: "cancelled" };
    const { output, state } = result ?? {};
    const stage = state?.currentStageId ?? reader.soleExit ?? run.stage ?? "";
    const whole = output && reader.whole(stage, output);
    return { status: "completed", output: whole, state: state && reader.state(state) };
  } catch (error) {
    // The runtime has no class for a cancellation. It tells one by leaving out `run_failed`.
    if (run.signal.aborted && last?.kind !== "run_failed") return { status: "cancelled" };
    const failed = failure(error, "run");
    const inSetUp =
      !last && (mode !== "run" || (!run.stage && SET_UP_ERRORS.test(`${failed.error}`)));
    return declined(error) ?? (inSetUp ? { ...failed, phase: "construct" } : failed);
  }
}
