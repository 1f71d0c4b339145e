// One run, as the model and the tools of its agent see it.

import type { Answer, Harness } from "../protocol.ts";
import type { WorkflowJob } from "../protocol-types.ts";

export class Run {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  /** The consumer is to stop reading at the next piece of a reply. */
  closing = false;
  /** The runtime told the engine, a tool or a dialog to stop. */
  interrupted = false;
  /** That of the latest call. A run that reports no events tells its exit stage no other way. */
  stage: string | undefined;
  /** The workers that the runtime has started and not ended. */
  workers = 0;

  constructor(
    readonly job: WorkflowJob,
    readonly harness: Harness,
    /** Its caller reads its events. */
    readonly isWatched: boolean,
  ) {}

  abort(): void {
    this.controller.abort();
  }

  abortIfAsked(answer: Answer): void {
    if (answer.cancel === "signal") this.abort();
  }
}

/** The runs of one agent. Only the latest can make calls, since the others await answers. */
export class Runs {
  private readonly open: Run[] = [];

  /** `current` stays once it has ended, if no other run is open, so that late calls show. */
  constructor(public current: Run) {}

  async during<T>(run: Run, work: () => Promise<T>): Promise<T> {
    this.open.push(run);
    this.current = run;
    try {
      return await work();
    } finally {
      this.open.splice(this.open.indexOf(run), 1);
      this.current = this.open.at(-1) ?? run;
    }
  }
}
