// NemoTrace: the recorder's configuration for a job, and the runtime's report on an archive.

import {
  replayTrace,
  type TraceConfig,
  verifyArchive,
  type WorkflowEvent,
} from "@nemoir/web-runtime";
import type { JobRecording } from "../protocol-types.ts";

/** Only what the job sets, so that the runtime's own defaults are judged. */
export function traceConfig(recording: JobRecording): TraceConfig {
  const { annotations, profile } = recording;
  const settings = {
    profile: profile === "audit" ? "" : profile,
    vaultPassphrase: recording.vault_passphrase ?? "",
    vaultCapture: camelCased(recording.vault_capture),
    secrets: recording.secrets,
    approvedMetrics: recording.approved_metrics,
    pathAliases: recording.path_aliases,
    safePathAliases: recording.safe_path_aliases,
  };
  const given = Object.entries(settings).filter(([, value]) => Object.keys(value).length);
  const onStageCompleted: TraceConfig["onStageCompleted"] = Object.keys(annotations).length
    ? ({ stageId }) => annotations[stageId] as never
    : undefined;
  return { ...Object.fromEntries(given), onStageCompleted };
}

/** Verifies an archive, or with a passphrase replays it. */
export async function examine(archive: Uint8Array, passphrase: string | null) {
  if (passphrase === null) return snakeCased(await verifyArchive(archive));
  const outputs: unknown[] = [];
  const eventSink = async ({ kind, output }: WorkflowEvent) => {
    if (kind === "stage_completed") outputs.push(output);
  };
  const { verification, replayedStatus, ...replay } = await replayTrace(archive, passphrase, {
    eventSink,
  });
  return { ...snakeCased(verification), ...replay, status: replayedStatus, outputs };
}

export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** `fields` under the web runtime's names. */
export function camelCased(fields: object) {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [camelCase(key), value]));
}

/** `fields` under the protocol's names. */
export function snakeCased(fields: object) {
  const spelled = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [spelled(key), value]));
}
