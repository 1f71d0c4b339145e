// The published compiler, for either target.

import type * as Wasm from "@nemoir/compiler-wasm";
import { type Done, failure } from "../protocol.ts";

/** `.nemo` source, or a visual document. */
export type Authored = string | Wasm.VisualWorkflowDocument;

export interface Generated {
  ir: unknown;
  files: Record<string, string>;
}

export class Compiler {
  private instance: Promise<typeof Wasm> | undefined;
  private instances = 0;

  /** `url` is that of the package's `nemoir_wasm.js`, and `wasm` its `nemoir_wasm_bg.wasm`. */
  constructor(
    private readonly url: string,
    private readonly wasm: WebAssembly.Module,
  ) {}

  async version(): Promise<string> {
    return (await this.load()).metadata().compilerVersion;
  }

  async generate(workflow: Authored, target: "web" | "python"): Promise<Generated | Done> {
    const compiler = await this.load();
    let response: Wasm.GenerateResponse;
    try {
      response =
        typeof workflow === "string"
          ? compiler.generate({ source: workflow, target, includeIr: true })
          : compiler.generateVisual({ document: workflow, target, includeIr: true });
    } catch (error) {
      // A trap leaves the instance's stack and heap as they were, which would harm later cases.
      this.instance = undefined;
      return failure(error, "compile");
    }
    const { ok, ir, artifact, diagnostics } = response;
    if (!ok || !artifact) {
      const message = diagnostics.map((found) => `${found.phase}: ${found.message}`).join("\n");
      return { status: "rejected", phase: "compile", message };
    }
    const files = Object.fromEntries(artifact.files.map((file) => [file.path, file.content]));
    return { ir, files };
  }

  private load(): Promise<typeof Wasm> {
    // The module keeps its one instance for good, so a new instance needs a new URL.
    this.instance ??= import(`${this.url}?${this.instances++}`).then((module: typeof Wasm) => {
      module.initSync({ module: this.wasm });
      return module;
    });
    return this.instance;
  }
}
