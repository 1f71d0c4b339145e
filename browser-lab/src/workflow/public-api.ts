// Answers about what the runtime exports.

import * as runtime from "@nemoir/web-runtime";
import { type Done, failure } from "../protocol.ts";
import type { PublicApiJob } from "../protocol-types.ts";

/** The answer to the job's question, for each of its names. */
export function answer({ question, names }: PublicApiJob): Done {
  const ask = question === "capability" ? capability : isRuntimeError;
  try {
    return { status: "completed", output: Object.fromEntries(names.map((n) => [n, ask(n)])) };
  } catch (error) {
    return failure(error, "run");
  }
}

function capability(name: string) {
  const spec = runtime.getCapability(name);
  const params = (spec?.requiredParams ?? []).map(({ name: param }) => [
    param,
    `${runtime.boundVarType(name, param)}${spec?.hasRequiredParam(param) ? "" : "?"}`,
  ]);
  return {
    params: runtime.isKnownCapability(name) ? Object.fromEntries(params) : null,
    required: [...runtime.requiredParamNames(name)].sort(),
  };
}

function isRuntimeError(name: string): boolean {
  const kind = { ...runtime }[name as "NemoIRRuntimeError"];
  const base = runtime.NemoIRRuntimeError;
  // A case names the export, so nothing but an error is constructed.
  return (kind === base || kind.prototype instanceof base) && new kind("made up") instanceof base;
}
