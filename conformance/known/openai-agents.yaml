version: 2
backend: openai-agents
seen: openai-agents 0.30.0
causes:
  empty-arguments-run: A call that the token limit cut before its arguments runs with the tool's defaults.
    Over Chat Completions, `length` is an error only if the reply has no output, and `_parse_function_tool_json_input`
    reads empty text as `{}`. The Responses model avoids it.
  nan-accepted: '`NaN`, which is no JSON, reaches a `float` parameter. `_parse_function_tool_json_input`
    uses `json.loads` with no `parse_constant`. It takes a server that does not enforce `strict`. Annotating
    the parameter as `pydantic.FiniteFloat` avoids it.'
  surplus-argument-dropped: 'An argument that the tool does not declare is dropped, so `dryRun: true` becomes
    a real deletion. The schema says `additionalProperties: false`, but the model that `function_schema`
    builds ignores other keys; it should forbid them. It takes a server that does not enforce `strict`.'
  broken-stream-answered: The text of a stream that ends with no finish reason is the answer. `OpenAIChatCompletionsModel`
    sets `require_finish_reason` only for OpenAI's own base URL, so this holds behind a proxy and on other
    servers. The Responses model avoids it.
  cut-text-answered: Text that the token limit or a filter cut is the answer, with no error. `OpenAIChatCompletionsModel`
    acts on these finish reasons only if the reply has no output, and marks the message `completed`. The
    Responses model avoids it.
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
      - 'in chat, chat-streamed: calls[0]: expected no further call, got a call of purge'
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
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text that a content filter cut is not the answer
    cause: cut-text-answered
    fails:
      - 'in chat, chat-streamed: output_is_not[0]: expected another answer, got "The total is 12"'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text that reached the token limit is not the answer
    cause: cut-text-answered
    fails:
      - 'in chat, chat-streamed: output_is_not[0]: expected another answer, got "The total is 12"'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text whose stream just ends is not the answer
    cause: broken-stream-answered
    fails:
      - 'in chat-streamed: output_is_not[0]: expected another answer, got "The total is 12"'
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
