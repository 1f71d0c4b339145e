// From a job's workflow to the agent class that a user would hold.

import * as runtime from "@nemoir/web-runtime";
import { type Done, failure } from "../protocol.ts";
import type { WorkflowJob } from "../protocol-types.ts";
import type { Authored, Compiler, Generated } from "./compiler.ts";
import type { Ir } from "./job.ts";

/** Turns TypeScript into CommonJS, as esbuild's `transform` does with `TRANSFORM_OPTIONS`. */
export type Transform = (typescript: string) => Promise<string>;
export const TRANSFORM_OPTIONS = { loader: "ts", format: "cjs", target: "es2022" } as const;

export type RunOptions = Partial<runtime.RunOptions> &
  Pick<runtime.WorkflowAgentOptions, "actionProtocol" | "trace"> & {
    eventSink?: runtime.WorkflowEventSink;
  };

/** As the generated `Agent` is called. */
export interface Agent {
  stream(inputs: Record<string, unknown>, run?: RunOptions): AsyncIterable<runtime.WorkflowEvent>;
  run(inputs: Record<string, unknown>, run?: RunOptions): Promise<Partial<runtime.WorkflowResult>>;
  lastTraceRecorder?: Pick<runtime.TraceRecorder, "archiveBytes"> | null;
  lastTraceArchiveBytes?: Uint8Array | null;
}

export interface Loaded {
  ir: Ir;
  /** The class that the compiler generated, unless the job gives IR. */
  Generated?: new (
    options: runtime.WorkflowAgentOptions,
  ) => Agent;
}

const WORKFLOWS_KEPT = 256;
const RUNTIME = "@nemoir/web-runtime";

export class Loader {
  private readonly kept = new Map<string, Loaded | Done>();

  constructor(
    private readonly compiler: Compiler,
    private readonly transform: Transform,
  ) {}

  async load({ source, visual, ir }: WorkflowJob): Promise<Loaded | Done> {
    const workflow = source ?? (visual as Authored | undefined);
    if (workflow === undefined) return loadIr(ir);
    const key = JSON.stringify(workflow);
    const loaded = this.kept.get(key) ?? (await this.compile(workflow));
    if (this.kept.size >= WORKFLOWS_KEPT) this.kept.clear();
    this.kept.set(key, loaded);
    return loaded;
  }

  private async compile(workflow: Authored): Promise<Loaded | Done> {
    const generated = await this.compiler.generate(workflow, "web");
    if ("status" in generated) return generated;
    try {
      return { ir: generated.ir as Ir, Generated: await this.importAgent(generated) };
    } catch (error) {
      return { ...failure(error, "import"), ir: generated.ir as Done["ir"] };
    }
  }

  private async importAgent({ files }: Generated) {
    const read = (path: string): string => {
      const content = files[`src/${path.replace(/^\.\//, "")}`];
      if (content === undefined) throw new Error(`the generated project has no ${path}`);
      return content;
    };
    const code = await this.transform(read("./agent.ts"));
    // A bundler refuses an import that the package lacks. CommonJS would let it by until its use.
    for (const [, name = ""] of code.matchAll(/\bimport_web_runtime\.(\w+)/g)) {
      if (!(name in runtime)) throw new SyntaxError(`${RUNTIME} does not export ${name}`);
    }
    const module = { exports: {} as { Agent: Loaded["Generated"] } };
    const require = (path: string) => (path === RUNTIME ? runtime : JSON.parse(read(path)));
    new Function("require", "module", `"use strict";${code}`)(require, module);
    return module.exports.Agent;
  }
}

function loadIr(ir: unknown): Loaded | Done {
  try {
    checkIr(ir);
  } catch (error) {
    // The decoder refuses with errors of several classes. These only come from a slip.
    const slipped = [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
    if (slipped) return failure(error, "import");
    return { status: "rejected", phase: "compile", message: (error as Error).message };
  }
  return { ir: ir as Ir };
}

class AnyTools extends runtime.ToolRegistry {
  override requireCapabilities(): void {}
}

/** Every check that the runtime makes of a workflow before it runs, apart from those of tools. */
export function checkIr(ir: unknown): void {
  new runtime.WorkflowRuntime({
    manifest: runtime.buildWorkflowManifest(runtime.decodeWorkflowIr(ir)),
    tools: new AnyTools([]),
    stageExecutor: { execute: () => Promise.reject(new Error("a check runs no stage")) },
  });
}
