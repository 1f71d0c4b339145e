// What passes between the page and `lab_ui/` of the harness.

export type Mode = "scripted" | "steered" | "real";

export interface CaseEntry {
  id: string;
  name: string;
  file: string;
  line: number;
  modes: Mode[];
}

export interface EventCell {
  number?: number;
  kind: string;
  fields: string;
  /** Free text, which is not compared. */
  wording: string;
}

export interface Asked {
  type: "asked";
  stage: string;
  prompt: string;
  constrained: boolean;
}

/** A run that gave no outcome has only a verdict and its detail. */
export interface Done {
  type: "done";
  verdict: string;
  detail: string;
  summary?: string;
  platform?: string;
  rows?: { browser: EventCell | null; reference: EventCell | null; same: boolean }[];
}

export type FromHarness =
  | { type: "catalog"; cases: CaseEntry[]; model: string; models: string[] }
  | { type: "source"; id: string; text: string }
  | { type: "status"; text: string }
  | { type: "heard"; text: string }
  | { type: "event"; event: EventCell }
  | Asked
  | Done;

export type ToHarness =
  | { type: "show"; id: string }
  | { type: "run"; id: string; mode: Mode; model: string }
  | { type: "stop" };
