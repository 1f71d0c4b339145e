// The page of the `browser` and `webllm` backends.

import type { ModelRecord } from "@mlc-ai/web-llm";
import * as esbuild from "esbuild-wasm";
import { type JsonObject, serve } from "../protocol.ts";
import { workflowBackend } from "../workflow/backend.ts";
import { Compiler } from "../workflow/compiler.ts";
import { scriptedEngine } from "../workflow/engine.ts";
import { TRANSFORM_OPTIONS } from "../workflow/loading.ts";
import { cellProcedures } from "./cell-procedures.ts";
import { Link, type Procedure } from "./link.ts";
import { SteeredEngine } from "./steered-engine.ts";

interface Setup {
  name: string;
  runtimeVersion: string;
  /** What the version adds to that of the compiler and the runtime. */
  platform: string;
  /** The features of the harness's side of this backend. */
  features: string[];
  /** The steering model. Without it, WebLLM is never imported. */
  model: ModelRecord | null;
}

export async function start(socketUrl: string, setup: Setup): Promise<void> {
  const link = await Link.open(socketUrl);
  // As under Node, an error that nobody catches ends the backend.
  addEventListener("error", (event) => link.crash(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => link.crash(event.reason));
  link.procedures = cellProcedures(link);
  void run(link, setup);
}

async function run(link: Link, setup: Setup): Promise<void> {
  const [wasm, steered] = await Promise.all([
    WebAssembly.compileStreaming(fetch("/compiler/nemoir_wasm_bg.wasm")),
    setup.model && SteeredEngine.load(setup.model, link),
    // The first transform is slow, and is no case's time.
    esbuild.initialize({ wasmURL: "/esbuild/esbuild.wasm" }).then(() => transform("")),
  ]);
  const { hello, runJob } = await workflowBackend({
    name: setup.name,
    protocol: "envelope",
    compiler: new Compiler("/compiler/nemoir_wasm.js", wasm),
    transform,
    engine: steered ?? scriptedEngine,
    runtimeVersion: setup.runtimeVersion,
  });
  if (steered) link.procedures.say = sayProcedure(steered);
  // The runtime's WebLLM adapter has no native calls.
  const features = hello.features.filter((feature) => !steered || feature !== "native");
  await serve(
    link,
    {
      ...hello,
      version: `${hello.version}, ${setup.platform}`,
      features: [...features, ...setup.features],
    },
    async (order, harness) => {
      const done = await runJob(order, harness);
      return (await steered?.settle()) ?? done;
    },
  );
}

async function transform(typescript: string): Promise<string> {
  return (await esbuild.transform(typescript, TRANSFORM_OPTIONS)).code;
}

/** One whole reply, for an agent, whose loop runs in the harness. */
function sayProcedure(engine: SteeredEngine): Procedure {
  return async ({ messages, script }: { messages: JsonObject[]; script: string }) => {
    let text = "";
    const read = async () => {
      for await (const chunk of engine.generate({ messages }, [script], "stop")) {
        text += chunk.choices[0]?.delta.content ?? "";
      }
    };
    // Whatever the engine throws is also in its verdict, or has crashed the page.
    await read().catch(() => {});
    return { value: { text, verdict: await engine.settle() } };
  };
}
