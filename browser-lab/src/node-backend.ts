// The web runtime under Node: `node node-backend.js NAME PROTOCOL RUNTIME_VERSION`.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { allowServer, skipWaits } from "./node-browser.ts";
import { installedCompiler, stdioTransport } from "./node-host.ts";
import { failure, serve } from "./protocol.ts";
import type {
  ActionProtocol,
  ArchiveCallsJob,
  ArchiveJob,
  PublicApiJob,
  WorkflowJob,
} from "./protocol-types.ts";
import type { Authored, Generated } from "./workflow/compiler.ts";
import { scriptedEngine } from "./workflow/engine.ts";

/** These take a folder or a server for each run, and so cannot share an agent. */
const OF_ONE_RUN = ["archives", "ui-host", "http-tool", "storage-tools", "code-tools"];
const REPORTS = ["event-ids", "call-ids", "tool-schemas", "tool-context", "run-state"];
const OTHERS = ["interruptions", "reuse", "host-code", "public-api"];
const MODES = [
  { name: "stream" },
  // The generated `Agent` leaves the state out of its result.
  { name: "run", lacks: ["run-state"], events: false },
  { name: "reused", lacks: OF_ONE_RUN, reuses_agent: true },
];

const transport = stdioTransport();

// Only now, so that the runtime meets the replaced globals when it loads.
const { workflowBackend } = await import("./workflow/backend.ts");
const { TRANSFORM_OPTIONS } = await import("./workflow/loading.ts");
const { examine } = await import("./workflow/archives.ts");
const { answer } = await import("./workflow/public-api.ts");
const { callLibrary } = await import("./workflow/archive-library.ts");
// esbuild finds its binary from its own file, so it cannot be bundled.
const esbuild: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");

const [name = "", protocol, runtimeVersion = ""] = process.argv.slice(2);
const compiler = installedCompiler();
const { hello, runJob } = await workflowBackend({
  name,
  protocol: protocol as ActionProtocol,
  compiler,
  transform: async (code) => (await esbuild.transform(code, TRANSFORM_OPTIONS)).code,
  engine: scriptedEngine,
  runtimeVersion,
  save: writeFileSync,
});
const features = [...hello.features, ...OF_ONE_RUN, ...REPORTS, ...OTHERS];
await serve(transport, { ...hello, features, modes: MODES }, async (order, harness) => {
  allowServer((order.job as WorkflowJob).server);
  skipWaits((order.job as WorkflowJob).skip_waits);
  if (order.kind === "public_api") return answer(order.job as PublicApiJob);
  if (order.kind !== "archive") return runJob(order, harness);
  const job = order.job as ArchiveJob | ArchiveCallsJob;
  try {
    if ("calls" in job) {
      const { ir } = (await compiler.generate(job.workflow as Authored, "web")) as Generated;
      const save = (name: string, bytes: Uint8Array) =>
        writeFileSync(join(job.folder, name), bytes);
      return { status: "completed", output: { results: await callLibrary(job.calls, ir, save) } };
    }
    const { file, passphrase } = job;
    return { status: "completed", output: await examine(readFileSync(file), passphrase) };
  } catch (error) {
    return failure(error, "run");
  }
});
process.exit();
