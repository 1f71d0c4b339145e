// Calls of the runtime's NemoTrace library, under the names and in the forms of the protocol.

import * as runtime from "@nemoir/web-runtime";
import { failure, type JsonObject } from "../protocol.ts";
import { camelCase, camelCased, snakeCased } from "./archives.ts";

/** Cases also give what the runtime's types forbid. */
type Loose = (...args: never[]) => unknown;
type Save = (name: string, archive: Uint8Array) => void;

const HOOK = /^(begin|record|consume)_/;
/** Where a hook takes a mapping of options. */
const OPTIONS_AT: Record<string, number> = { record_model_response: 1, record_annotation: 4 };
const NESTED_SETTINGS = ["provenance", "model", "vault_capture"];
const same = (value: unknown) => value;
const VALUES: Record<string, Loose> = {
  $bytes: (text: string) => Uint8Array.from(text, (letter) => letter.charCodeAt(0)),
  $number: Number,
  $units: (units: number[]) => String.fromCharCode(...units),
  $date: (text: string) => new Date(text),
  $set: (items: unknown[]) => new Set(items),
  $map: (pairs: [unknown, unknown][]) => new Map(pairs),
  // These stand for types that only Python has.
  $tuple: same,
  $path: same,
  $uuid: same,
  $enum: same,
  $object: same,
  $error: ([name, message]: [string, string]) =>
    new (Object.defineProperty(class extends Error {}, "name", { value: name }))(message),
  $function: (result: unknown) => () => {
    if (result instanceof Error) throw result;
    return result;
  },
  $config: settings,
};

function settings(given: JsonObject): runtime.TraceConfig {
  const nested = NESTED_SETTINGS.filter((key) => key in given);
  const renamed = nested.map((key) => [key, camelCased(given[key] as object)]);
  return camelCased({ ...given, ...Object.fromEntries(renamed) });
}

/** Each call's `value`, or the class of the error that it `raised`. */
export async function callLibrary(calls: unknown[][], ir: unknown, save: Save) {
  let now = new Date("2026-01-01T00:00:00Z");
  let saved = 0;
  let recorder: runtime.TraceRecorder | runtime.NoOpTraceRecorder | null = null;
  let model: runtime.TapedModelAdapter;
  let tools: runtime.TapedToolRegistry;
  const held = () => recorder as runtime.TraceRecorder;
  const create = (given: JsonObject) =>
    new runtime.TraceRecorder({ ...settings(given), clock: () => now });
  const values: Record<string, Loose> = { ...VALUES, $recorder: create };

  function value(given: unknown): unknown {
    if (Array.isArray(given)) return given.map(value);
    if (given === null || typeof given !== "object") return given;
    const fields = Object.entries(given).map(([key, item]) => [key, value(item)] as const);
    const [tag = "", inner] = fields[0] ?? [];
    return Object.hasOwn(values, tag) ? values[tag]?.(inner as never) : Object.fromEntries(fields);
  }

  function hook(name: string, args: unknown[]): unknown {
    const given = args.map((arg, at) =>
      at === OPTIONS_AT[name] ? camelCased(arg as object) : arg,
    );
    return Reflect.apply(Reflect.get(held(), camelCase(name)), held(), given);
  }

  const functions: Record<string, Loose> = {
    to_canonical_bytes: (given) => new TextDecoder().decode(runtime.toCanonicalBytes(given)),
    parse_json_strict: runtime.parseJsonStrict,
    safe_model_descriptor(given) {
      const described = runtime.safeModelDescriptor(given);
      return described && snakeCased(described);
    },
    load_generated_provenance: async (workflow, claim) =>
      snakeCased(await runtime.verifyGeneratedProvenance(workflow, claim)),
    scan_cleartext_entries(entries: Record<string, string>) {
      const encoded = Object.entries(entries).map(([n, t]) => [n, new TextEncoder().encode(t)]);
      return runtime.scanCleartextEntries(Object.fromEntries(encoded));
    },
    encrypt_vault_records: async (...args: Parameters<typeof runtime.encryptVaultRecords>) =>
      void (await runtime.encryptVaultRecords(...args)),
    decrypt_vault_records: async (...args: Parameters<typeof runtime.decryptVaultRecords>) =>
      void (await runtime.decryptVaultRecords(...args)),
    recorder(given) {
      recorder = create(given);
    },
    no_op_recorder() {
      recorder = new runtime.NoOpTraceRecorder();
    },
    resolve_trace_recorder(given, defaults) {
      const { provenance: defaultProvenance, model: defaultModel } = settings(defaults);
      recorder = runtime.resolveTraceRecorder(given, { defaultProvenance, defaultModel });
      return recorder !== null;
    },
    set_clock(time) {
      now = time;
    },
    set_policy_tape(tape) {
      held().policyTape = tape;
    },
    properties: () => ({
      trace_id: held().traceId,
      vault_enabled: held().vaultEnabled,
      annotations_dropped: held().droppedAnnotations,
      annotation_warnings: held().droppedAnnotationWarnings,
    }),
    begin_run: () => held().beginRun(runtime.buildWorkflowManifest(runtime.decodeWorkflowIr(ir))),
    async finish_run(status) {
      const archive = await held().finishRun(status);
      if (!archive.length) return held().archiveBytes;
      const name = `${saved++}.nemotrace`;
      save(name, archive);
      return name;
    },
    observe_workflow_event: (event) =>
      held().observeWorkflowEvent({ runId: "live", timestamp: now, ...camelCased(event) } as never),
    taped_model(replies) {
      model = new runtime.TapedModelAdapter(replies);
    },
    complete: async (stageId) => ({
      ...snakeCased(await model.complete({ stageId } as never)),
      calls: model.calls,
    }),
    taped_tools(fixtures, schemas) {
      tools = new runtime.TapedToolRegistry(fixtures, schemas);
    },
    get_by_name(name) {
      const tool = tools.getByName(name);
      if (!tool) return null;
      const outputs = tool.outputSchema && Object.keys(tool.outputSchema);
      return { capability: tool.capability, inputs: Object.keys(tool.inputSchema), outputs };
    },
    call: async (capability, args) => ({
      result: await tools.call(capability, args, { stageId: "A" } as never),
      calls: tools.calls,
    }),
  };

  const results: JsonObject[] = [];
  for (const [name, ...given] of calls as [string, ...unknown[]][]) {
    try {
      const args = given.map(value) as never[];
      const isHook = HOOK.test(name) && !(name in functions);
      const result = await (isHook ? hook(name, args) : functions[name]?.(...args));
      // A copy, since the runtime may change what it returned.
      results.push({ value: structuredClone(result) });
    } catch (error) {
      results.push({ raised: failure(error, "run").error });
    }
  }
  return results;
}
