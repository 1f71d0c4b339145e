clauses:
  deterministic.no-model:
    text: A stage with exec makes its one call and asks no model, even if it has a prompt.
    basis: spec
    source: &stages DSL and IR 4.2
  deterministic.arguments:
    text: An exec argument is the value of the input, the output or the string that it names.
    basis: spec
    source: *stages
  deterministic.json-literals:
    text: A JSON literal reaches the tool as that value.
    basis: spec
    source: DSL and IR 3.3
  deterministic.json-arguments:
    text: A json parameter takes any JSON value, a string included.
    basis: spec
    source: DSL and IR 3.3 and 8
  deterministic.json-takes-any-type:
    text: A json parameter also takes a value that is declared with another type.
    basis: agreed
  deterministic.optional-parameters:
    text: An optional parameter reaches the tool if the stage passes it, and only then.
    basis: spec
    source: DSL and IR 8
  deterministic.arguments-checked:
    text: An exec argument of another type fails the run before any policy or tool sees it.
    basis: safety
  deterministic.null-argument:
    text: An optional output with no value is null as a json argument.
    basis: agreed
  deterministic.outputs-by-name:
    text: Declared outputs are taken by name from an object result, and its other keys are dropped.
    basis: agreed
  deterministic.no-outputs:
    text: A stage without outputs ignores its result.
    basis: agreed
  deterministic.bad-result:
    text: A result with a missing or mistyped field fails the run with StageOutputValidationError.
    basis: agreed
  deterministic.scalar-result:
    text: A runtime that takes a result that is no object puts it, type-checked, into the stage's single output.
    basis: safety
  deterministic.empty-array:
    text: A deterministic exit stage returns an empty optional array as it is.
    basis: agreed
  deterministic.tool-fails:
    text: A tool that fails in a deterministic stage ends the run with ToolInvocationError, with no retry.
    basis: agreed
  tools.choice:
    text: Of several tools for a capability, a deterministic stage calls the one whose parameters fit.
    basis: agreed
  tools.ambiguous:
    text: When several tools fit a deterministic stage, the run fails before it starts.
    basis: agreed
  tools.no-fit:
    text: When no tool takes a deterministic stage's arguments, the run fails before it starts.
    basis: safety
  tools.missing:
    text: A capability with no tool fails the run with MissingCapabilityError before it starts.
    basis: agreed
  tools.definition:
    text: A tool that gives a required parameter of its capability another type fails the run before it starts.
    basis: agreed
