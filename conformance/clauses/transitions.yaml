clauses:
  run.starts-at-entry:
    text: A run starts at the entry stage, wherever that stage is written.
    basis: spec
    source: &contract DSL and IR 11
  run.ends-at-exit:
    text: A run ends once it has carried out any exit stage.
    basis: spec
    source: *contract
  run.result:
    text: The result of a run is the output of the exit stage that it reached, and nothing more.
    basis: agreed
  run.step-limit:
    text: A run may make max_steps stage visits, and fails with MaxStepsExceededError if it needs another.
    basis: agreed
  run.step-limit-default:
    text: The default of max_steps is 64.
    basis: spec
    source: web-runtime API types, RunOptions
  run.defaults-apply:
    text: A limit given when the agent is built holds for each run that does not give its own.
    basis: safety
  transition.first-match:
    text: Guards are tried by ascending priority, and the first that holds decides.
    basis: spec
    source: *contract
  transition.else-last:
    text: An else transition is taken only when no other holds, wherever it is written.
    basis: spec
    source: DSL and IR 5.1
  transition.no-match:
    text: A run fails when no transition of a non-exit stage holds.
    basis: spec
    source: *contract
  transition.missing-number:
    text: A comparison with a missing number does not hold, whichever way it points.
    basis: agreed
  transition.branches:
    text: A bool output with branches leads to the stage written for its value.
    basis: spec
    source: DSL and IR 4.5
  transition.fallthrough:
    text: A stage with no other transition leads to the stage written after it.
    basis: spec
    source: &inferred DSL and IR 5.3
  transition.backward-loop:
    text: A stage whose output one earlier stage reads leads back to that stage.
    basis: spec
    source: *inferred
  transition.optional-skip:
    text: A stage that needs an optional output runs if that output has a value, and is skipped if not.
    basis: spec
    source: *inferred
  transition.what-is-a-value:
    text: >-
      Null is no value, and an empty string, zero, false and an empty list in a json output are
      values.
    basis: agreed
  transition.empty-array-is-missing:
    text: An optional array that is empty has no value.
    basis: agreed
  transition.latest-output:
    text: Each stage keeps its latest output, whole, for the rest of the run.
    basis: agreed
  guard.names:
    text: In a guard a bare name is the stage's own output or else an input, and Stage.field is that stage's output.
    basis: spec
    source: DSL and IR 5.2
  guard.presence:
    text: A has_value guard holds when its output has a value, and a missing guard when it has none.
    basis: spec
    source: &guards DSL and IR 9.5
  guard.eq:
    text: An eq guard holds when its two sides are equal.
    basis: spec
    source: *guards
  guard.eq-as-written:
    text: >-
      An eq guard compares strings as they are written, and a missing value equals none that is
      present.
    basis: agreed
  read.required:
    text: A required read with no value fails the run with DataUnavailableError before its stage starts.
    basis: agreed
  read.optional:
    text: A stage runs although an optional read has no value.
    basis: spec
    source: DSL and IR 4.3
