// The runtime's events under Tracemark's field names. Values are passed on as they are.

import type { WorkflowEvent, WorkflowResult } from "@nemoir/web-runtime";
import type { JsonObject } from "../protocol.ts";
import type { Event, RunState } from "../protocol-types.ts";
import type { Ir } from "./job.ts";

export class EventReader {
  private readonly optionalFields: Map<string, string[]>;

  readonly soleExit: string | undefined;

  constructor(ir: Ir) {
    this.soleExit = ir.workflow.exits.length === 1 ? ir.workflow.exits[0] : undefined;
    this.optionalFields = new Map(
      ir.nodes.map(({ id, writes = [] }) => [
        id,
        writes.filter((write) => write.optional).map((write) => write.name),
      ]),
    );
  }

  /** Fields that are undefined do not reach the wire. */
  read(event: WorkflowEvent): Event {
    // The harness checks each field against the schema, and names one that does not fit.
    return this.fields(event) as unknown as Event;
  }

  state({ currentStageId: stage, steps, stageOutputs }: WorkflowResult["state"]): RunState {
    const outputs = Object.entries(stageOutputs).map(([id, out]) => [id, this.whole(id, out)]);
    return { stage, steps, outputs: Object.fromEntries(outputs) };
  }

  private fields(event: WorkflowEvent): JsonObject {
    const { kind, stageId: stage, capability, toolName: tool, metadata = {} } = event;
    if (kind === "run_failed") return { kind, error: metadata.reason, message: event.error };
    if (kind === "run_completed") {
      const { output, state } = event.result as WorkflowResult;
      return { kind, output: this.whole(state.currentStageId, output) };
    }
    return {
      kind,
      stage,
      workflow_id: metadata.workflowId,
      entry: metadata.entry,
      channel: event.channel,
      text: event.text,
      category: metadata.category,
      attempt: metadata.attempt,
      max_retries: metadata.maxRetries,
      capability,
      tool,
      args: event.args,
      preview: metadata.resultPreview,
      policy_id: metadata.policyId,
      policy_kind: metadata.policyKind,
      denied: metadata.denied,
      required_capabilities: metadata.requiredCapabilities,
      output: event.output && this.whole(stage ?? "", event.output),
      to: event.transitionTo,
      reason: metadata.reason,
      priority: metadata.priority,
      message: event.error,
    };
  }

  /** `output` with null for each absent optional field. */
  whole(stage: string, output: JsonObject): JsonObject {
    const absent = (this.optionalFields.get(stage) ?? []).filter(
      (name) => !Object.hasOwn(output, name) || output[name] === undefined,
    );
    return { ...output, ...Object.fromEntries(absent.map((name) => [name, null])) };
  }
}
