clauses:
  stages.at-least-one:
    text: A workflow without stages is refused.
    basis: spec
    source: DSL and IR 2
  stages.one-entry:
    text: At most one stage is marked `@entry`.
    basis: spec
    source: DSL and IR 2
  stages.known-annotations:
    text: An annotation other than `@entry` and `@exit` is refused.
    basis: agreed
  stages.keys-once:
    text: A stage has at most one each of `prompt:`, `input:`, `output:`, `requires:` and `exec:`.
    basis: spec
    source: DSL and IR 2
  stages.prompt-required:
    text: A stage without `exec:` needs a prompt.
    basis: spec
    source: DSL and IR 4.1
  stages.empty-prompt:
    text: An empty prompt counts as a prompt.
    basis: agreed
  stages.one-else:
    text: A stage has at most one `transition else`.
    basis: spec
    source: DSL and IR 5.1
  stages.exit-says-nothing-more:
    text: >-
      Branches or transitions on an exit stage, marked or implied, are refused and not dropped.
    basis: safety
  stages.input-names-outputs:
    text: >-
      `input:` names stage outputs only, never workflow inputs.
    basis: spec
    source: DSL and IR 4.3
  names.unique-inputs:
    text: No two workflow inputs share a name.
    basis: spec
    source: DSL and IR 10.1, 10.2
  names.unique-stages:
    text: No two stages share a name.
    basis: spec
    source: DSL and IR 10.1, 10.2
  names.unique-outputs:
    text: No two outputs of one stage share a name.
    basis: spec
    source: DSL and IR 10.1
  types.known:
    text: The base types are `string`, `bool`, `path`, `number` and `json`, and no others.
    basis: spec
    source: DSL and IR 3.1
  types.inputs-required:
    text: A workflow input cannot be optional.
    basis: spec
    source: DSL and IR 3.1
  refs.known-stage:
    text: A reference names a stage that exists.
    basis: spec
    source: DSL and IR 10.1
  refs.known-output:
    text: A reference names an output that its stage declares.
    basis: spec
    source: DSL and IR 10.1
  refs.known-input:
    text: A bare name that stands for nothing in its place is refused.
    basis: spec
    source: DSL and IR 4.2, 5.2, 6.3
  capabilities.known:
    text: A capability outside the catalog is refused wherever it is named.
    basis: spec
    source: DSL and IR 8, 10.1
  exec.plain-arguments:
    text: An exec argument is a reference or a literal, never an expression.
    basis: spec
    source: DSL and IR 4.2, 10.2
  exec.known-arguments:
    text: An exec call passes only parameters of its capability.
    basis: spec
    source: DSL and IR 8
  exec.required-arguments:
    text: An exec call passes every required parameter of its capability.
    basis: spec
    source: DSL and IR 8
  exec.json-literal-for-json:
    text: A structured JSON literal is only for a parameter of type `json`.
    basis: spec
    source: DSL and IR 3.3
  exec.arguments-once:
    text: An exec call that repeats an argument is refused.
    basis: agreed
  exec.json-keys-once:
    text: A JSON literal that repeats a key is refused.
    basis: safety
  branches.one-field:
    text: Only one output of a stage has branches.
    basis: spec
    source: DSL and IR 4.5
  branches.plain-bool:
    text: An output with branches is exactly a `bool`.
    basis: spec
    source: DSL and IR 4.5
  branches.not-mixed:
    text: A stage does not have both branches and `transition` statements.
    basis: spec
    source: DSL and IR 4.5
  guards.condition-is-bool:
    text: A transition's condition is a bool.
    basis: spec
    source: DSL and IR 10.1
  guards.optional-bool:
    text: An optional bool may be a transition's condition.
    basis: agreed
  guards.no-methods:
    text: A transition's condition has no method call and no `in`.
    basis: spec
    source: DSL and IR 5.2
  inference.loop-unambiguous:
    text: >-
      A loop is not inferred, and the workflow is refused, if several prior stages read the stage.
    basis: spec
    source: DSL and IR 5.3
  inference.skip-one-guard:
    text: An optional skip that would need several guards is refused.
    basis: spec
    source: DSL and IR 5.3
  inference.skip-needs-target:
    text: An optional skip past the last stage is refused.
    basis: spec
    source: DSL and IR 5.3
  inference.needs-target:
    text: A last stage that is no exit and has nowhere to go is refused.
    basis: spec
    source: DSL and IR 5.3
  flow.known-target:
    text: A transition leads to a stage that exists.
    basis: spec
    source: DSL and IR 10.1, 10.2
  flow.reachable:
    text: Every stage can be reached from the entry.
    basis: spec
    source: DSL and IR 10.1, 10.2
  flow.reaches-exit:
    text: Every stage that is no exit can reach one.
    basis: spec
    source: DSL and IR 10.2
  flow.no-self-read:
    text: A stage does not read its own output.
    basis: spec
    source: DSL and IR 10.2
  flow.producer-reaches-consumer:
    text: A path leads from the producer of an output to each stage that reads it.
    basis: spec
    source: DSL and IR 10.2
  flow.optional-output-guarded:
    text: >-
      A required read of an optional output needs the matching `has_value` on every way into its
      stage.
    basis: spec
    source: DSL and IR 5.4
  flow.entry-is-unguarded:
    text: The start of a run is a way into the entry that checks no optional output.
    basis: safety
  policies.required-parameters-only:
    text: A trigger or a required call names only required parameters of its capability.
    basis: spec
    source: DSL and IR 6.1, 8
  policies.bound-by-trigger:
    text: A required call forwards only variables that its policy's trigger binds.
    basis: spec
    source: DSL and IR 6.2
  policies.no-stage-outputs:
    text: A policy does not refer to stage outputs.
    basis: spec
    source: DSL and IR 6.3, 10.2
  policies.condition-is-bool:
    text: A deny condition is a bool.
    basis: spec
    source: DSL and IR 10.2
  typing.method-name:
    text: The methods are `contains`, `eq` and `starts_with`, and no others.
    basis: spec
    source: DSL and IR 7.2
  typing.method-arity:
    text: A method takes exactly one argument.
    basis: spec
    source: DSL and IR 7.2
  typing.method-receiver:
    text: Methods and `in` work on strings and paths only, and `starts_with` on strings only.
    basis: spec
    source: DSL and IR 7.2 to 7.4
  typing.method-argument:
    text: A string's method or `in` takes strings, and a path's takes paths or strings.
    basis: spec
    source: DSL and IR 7.2, 7.3
  typing.arithmetic:
    text: Arithmetic takes numbers.
    basis: spec
    source: DSL and IR 7.4
  typing.comparison:
    text: A comparison takes numbers.
    basis: spec
    source: DSL and IR 7.4
  typing.and-or:
    text: >-
      `and` and `or` take bools.
    basis: spec
    source: DSL and IR 7.4
  typing.not:
    text: >-
      `not` takes a bool.
    basis: spec
    source: DSL and IR 7.4
