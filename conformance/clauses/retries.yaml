clauses:
  retry.budget:
    text: A stage may ask again max_model_retries times, and then fails with ModelOutputValidationError.
    basis: agreed
  retry.default:
    text: The default of max_model_retries is 3.
    basis: agreed
  retry.per-visit:
    text: Each visit of a stage has the whole budget of retries and of tool rounds.
    basis: agreed
  retry.adapter-asks:
    text: An adapter that raises ModelOutputValidationError spends a retry.
    basis: agreed
  retry.provider-failure:
    text: A provider's failure ends the run with ModelProviderError, and is never retried.
    basis: agreed
  retry.empty-reply:
    text: An empty reply ends the run at once.
    basis: spec
    source: web-runtime README, Empty-content rejection
  rounds.budget:
    text: A visit may have max_tool_rounds replies with calls, and one more fails the run before its calls are made.
    basis: agreed
  rounds.default:
    text: The default of max_tool_rounds is 32.
    basis: spec
    source: web-runtime API types, RunOptions
  rounds.unlimited:
    text: A round limit of null is no limit.
    basis: spec
    source: web-runtime API types, RunOptions
  rounds.unlimited-in-events:
    text: With no round limit, a model_retry reports none.
    basis: safety
  rounds.apart-from-retries:
    text: A failed call costs a round and no retry, and a refused output costs a retry and no round.
    basis: agreed
  validator.retries:
    text: An output that a stage's validator rejects is retried, and the model is told why.
    basis: spec
    source: &validators web-runtime README, Semantic model-output validators
  validator.scope:
    text: A validator judges the outputs of its own stage, and of no other.
    basis: spec
    source: *validators
  validator.after-types:
    text: A validator sees only outputs that have the declared types.
    basis: agreed
