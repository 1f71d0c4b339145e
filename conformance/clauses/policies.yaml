clauses:
  policy.deny.before-handler:
    text: A call for which a deny condition holds never reaches its tool, and any other call does.
    basis: spec
    source: DSL and IR 6.3
  policy.deny.sees:
    text: A deny condition sees the workflow's inputs and the arguments that its trigger binds.
    basis: spec
    source: DSL and IR 6.1 and 6.3
  policy.deny.bound-hides-input:
    text: A deny condition sees a bound argument in place of the input of that name.
    basis: agreed
  policy.deny.path-as-text:
    text: A path that is given for a string parameter is text to a deny condition.
    basis: safety
  policy.scope:
    text: A policy holds for every call of its capability, through any tool and in any stage, and for no other call.
    basis: spec
    source: DSL and IR 11
  policy.deny.order:
    text: All deny policies are checked first, in source order, until one holds.
    basis: agreed
  policy.denial:
    text: A denial is feedback in a model stage, and ends the run with PolicyDeniedError in a deterministic one.
    basis: agreed
  policy.evaluation-error:
    text: A policy that cannot be evaluated ends the run with PolicyEvaluationError, in either kind of stage.
    basis: agreed
  policy.before.runs-first:
    text: The calls that a before policy requires are made ahead of each call that it guards.
    basis: spec
    source: &before DSL and IR 6.2
  policy.before.forwards:
    text: A required call gets the bound or input values that its policy names, and no others.
    basis: spec
    source: *before
  policy.before.order:
    text: Before policies run in source order, and each makes its required calls in order.
    basis: agreed
  policy.before.tool:
    text: A required call uses the first tool of its capability, which the stage need not require.
    basis: agreed
  policy.before.failure:
    text: If a required call fails or is denied, the guarded call is not made.
    basis: agreed
  policy.before.result:
    text: Only a confirmation's result decides anything, and no required call's result stands for the guarded one's.
    basis: agreed
  policy.before.nested:
    text: A required call obeys the before policies of its own capability.
    basis: safety
  policy.before.no-reentry:
    text: A before policy that is already running is not entered again, and every other one is.
    basis: safety
  policy.confirm.false-refuses:
    text: A confirmation answered with false denies the guarded call.
    basis: agreed
  policy.confirm.only-true:
    text: No answer but true approves.
    basis: safety
  policy.confirm.message:
    text: A confirmation without arguments names the guarded capability and none of its arguments.
    basis: agreed
  policy.arguments-checked:
    text: A model's tool argument of another type is feedback, and reaches no policy and no tool.
    basis: safety
  policy.sandbox.approval:
    text: Dynamic code runs only once it is approved, and the request for approval shows its source.
    basis: spec
    source: web-runtime README, Dynamic JavaScript sandbox
  policy.sandbox.never-offered:
    text: Dynamic code is never a tool that a model can call.
    basis: spec
    source: web-runtime README, Design
