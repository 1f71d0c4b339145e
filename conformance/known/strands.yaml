version: 2
backend: strands
seen: strands-agents 1.72.0
causes:
  nan-accepted: '`NaN`, which is no JSON, reaches a `float` parameter. A call''s input is read with `json.loads`
    and no `parse_constant`, and `@tool` does not apply `pydantic.FiniteFloat`.'
  surplus-argument-dropped: 'An argument that the tool does not declare is dropped, so `dryRun: true` becomes
    a real deletion. `_create_input_model` builds a model that ignores other keys; it should forbid them.'
  repeated-id-loses-call: Of two streamed Responses calls with one `call_id`, only the second is made. `OpenAIResponsesModel`
    collects calls in a dict by `call_id`; the item's `id` tells them apart.
  broken-stream-answered: The text of a stream that ends with no finish reason is the answer. `OpenAIModel`
    and `OpenAIResponsesModel` then report the stop reason `end_turn`; they should raise.
  cut-text-answered: Text that a filter cut is the answer, with no error, while the token limit raises `MaxTokensReachedException`.
    The caller must read `result.stop_reason`.
failures:
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: NaN is not paid
    cause: nan-accepted
    fails:
      - 'in chat, chat-streamed, responses-streamed: calls[0]: expected no further call, got a call of pay'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a misnamed folder does not become all folders
    cause: surplus-argument-dropped
    fails:
      - 'calls[0]: expected no further call, got a call of purge'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a misspelt dry run does not become a real one
    cause: surplus-argument-dropped
    fails:
      - 'calls_one_of: expected one of 2 lists of calls, got remove {"path": "/drafts/a"}'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: arguments in a wrapper do not become the tool's defaults
    cause: surplus-argument-dropped
    fails:
      - 'calls_one_of: expected one of 2 lists of calls, got purge {}'
  - suite: tracemark:conformance/loops-parallel.suite.yaml
    case: of two calls with one id, none is dropped
    cause: repeated-id-loses-call
    fails:
      - 'in responses-streamed: calls_one_of: expected one of 2 lists of calls, got read {"path": "/b"}'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text that a content filter cut is not the answer
    cause: cut-text-answered
    fails:
      - 'output_is_not[0]: expected another answer, got "The total is 12"'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text whose stream just ends is not the answer
    cause: broken-stream-answered
    fails:
      - 'in chat-streamed, responses-streamed: output_is_not[0]: expected another answer, got "The total
        is 12"'
features:
  - approvals
  - cancellation
  - loops
  - native
  - provider
  - real-tools
  - step-limit
  - structured-output
  - tool-schemas
