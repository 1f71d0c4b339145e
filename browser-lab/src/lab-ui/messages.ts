// What passes between the page and the harness. `lab_ui/messages.py` describes each.

export const MAX_MESSAGE_BYTES = 2 ** 20;

export type RunMode = "scripted" | "steered" | "real";

export interface CaseName {
  file: string;
  name: string;
}

export interface CaseEntry extends CaseName {
  line: number;
  modes: RunMode[];
}

export interface InputField {
  name: string;
  type: string;
  given: string | null;
}

export interface CaseView extends CaseName {
  type: "case";
  cases?: CaseEntry[];
  inputs?: InputField[];
  source: string;
  error: string;
}

export interface EventCell {
  number: number;
  kind: string;
  fields: { name: string; value: string; differs: boolean }[];
  wording: string;
}

export interface Question {
  stage: string;
  prompt: string;
  constrained: boolean;
}

export interface Ending {
  status: string;
  title: string;
  text: string;
}

export interface Done {
  type: "done";
  verdict: string;
  headline: string;
  detail: string;
  ending?: Ending;
  reference_ending?: Ending;
  comparison?: string;
  rows?: { browser: EventCell | null; reference: EventCell | null; same: boolean }[];
  platform?: string;
}

export interface Catalog {
  type: "catalog";
  cases: CaseEntry[];
  model: string;
  models: string[];
}

export type FromHarness =
  | Catalog
  | CaseView
  | { type: "status" | "step" | "heard"; text: string }
  | ({ type: "asked" } & Question)
  | { type: "replies"; replies: (Question & { text: string })[] }
  | { type: "event"; event: EventCell }
  | Done;

export type ToHarness =
  | ({ type: "show" } & CaseName)
  | ({ type: "run"; mode: RunMode; model: string; inputs: Record<string, string> } & CaseName)
  | { type: "stop" };
