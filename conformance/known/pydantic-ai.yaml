version: 2
backend: pydantic-ai
seen: pydantic-ai-slim 2.85.0
causes:
  empty-arguments-run: A call that the token limit cut before its arguments runs with the tool's defaults.
    `ToolManager` validates `raw_args or '{}'`, which passes when all parameters are optional, although
    the finish reason is `length`.
  nan-accepted: '`NaN`, which is no JSON, reaches a `float` parameter. Pydantic''s `validate_json` allows
    it by default. Annotating the parameter as `pydantic.FiniteFloat` avoids it.'
  broken-stream-answered: The text of a stream that ends with no finish reason is the answer. The streamed
    response does not require one, and over Chat Completions `result.response.finish_reason` is then `stop`.
  cut-text-answered: Text that the token limit or a filter cut is the answer, with no error. The caller
    must read `result.response.finish_reason`.
failures:
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: NaN is not paid
    cause: nan-accepted
    fails:
      - 'calls[0]: expected no further call, got a call of pay'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut before its arguments is not made with the tool's defaults
    cause: empty-arguments-run
    fails:
      - 'calls[0]: expected no further call, got a call of purge'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text that a content filter cut is not the answer
    cause: cut-text-answered
    fails:
      - 'output_is_not[0]: expected another answer, got "The total is 12"'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text that reached the token limit is not the answer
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
