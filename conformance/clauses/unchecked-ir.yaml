# A runtime may also refuse any such IR when it loads it.
clauses:
  unchecked.graph:
    text: IR with a repeated stage, or whose entry, exit or transition names no stage, does not start.
    basis: agreed
  unchecked.guard:
    text: A guard that is ill-formed or ill-typed selects no transition, and ends the run with one of the runtime's errors.
    basis: agreed
  unchecked.policy:
    text: A policy whose condition, binding or requirement is ill-formed or ill-typed lets no call through.
    basis: agreed
  unchecked.stage:
    text: A stage with an ill-formed read, argument or output type ends the run with one of the runtime's errors.
    basis: agreed
