// The little of the IR that the adapter reads, and how it declines a job.

export interface Ir {
  workflow: { exits: string[] };
  inputs?: { id: string }[];
  nodes: {
    id: string;
    reads?: { ref: { name?: string; node?: string; field?: string }; optional?: boolean }[];
    writes?: { name: string; optional?: boolean }[];
    execution?: { kind: string };
  }[];
}

/** The runtime has no way to say what the job asks for. */
export class Unsupported extends Error {}
