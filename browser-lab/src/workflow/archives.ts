// NemoTrace: the recorder's configuration for a job, and the runtime's report on an archive.

import { replayTrace, type TraceConfig, verifyArchive } from "@nemoir/web-runtime";
import type { JobRecording } from "../protocol-types.ts";

/** Only what the job sets, so that the runtime's own defaults are judged. */
export function traceConfig(recording: JobRecording): TraceConfig {
  const { annotations, profile } = recording;
  const flags = Object.entries(recording.vault_capture).map(([name, value]) => [
    name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
    value,
  ]);
  const settings = {
    profile: profile === "audit" ? "" : profile,
    vaultPassphrase: recording.vault_passphrase ?? "",
    vaultCapture: Object.fromEntries(flags),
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
  const replay = passphrase === null ? undefined : await replayTrace(archive, passphrase);
  const { ok, integrity, structural, semantic, replayability, warnings } =
    replay?.verification ?? (await verifyArchive(archive));
  const replayed = {
    matched: replay?.matched,
    steps: replay?.steps,
    status: replay?.replayedStatus,
  };
  return {
    ...replayed,
    ok,
    integrity,
    structural,
    semantic,
    replayability,
    warns: !!warnings.length,
  };
}
