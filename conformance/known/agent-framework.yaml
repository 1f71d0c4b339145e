version: 2
backend: agent-framework
seen: agent-framework-core 1.26.0
causes:
  cut-arguments-completed: 'A call with unreadable arguments runs with the tool''s defaults if it has no
    required parameter. `Content.parse_arguments` turns them into `{"raw": TEXT}`, and validation drops
    that key; it should refuse the call.'
  empty-arguments-run: A call that the token limit cut before its arguments runs with the tool's defaults.
    `Content.parse_arguments` reads empty text as `{}`, and OpenAI's clients let calls run after `length`,
    which the Anthropic client does not.
  nan-accepted: '`NaN`, which is no JSON, reaches a `float` parameter. `Content.parse_arguments` uses `json.loads`
    with no `parse_constant`. Annotating the parameter as `pydantic.FiniteFloat` avoids it.'
  surplus-argument-dropped: 'An argument that the tool does not declare is dropped, so `dryRun: true` becomes
    a real deletion. `_resolve_input_model` builds a model that ignores other keys. A `schema` model with
    `extra="forbid"` avoids it.'
  repeated-id-loses-call: Of two streamed Responses calls with one `call_id`, only the second is made. `_merge_function_call_content`
    merges them by `call_id`; the item's `id` tells them apart.
  broken-stream-answered: The text of a stream that ends with no finish reason is the answer. `get_final_response`
    joins the updates with no check that a last one came. The caller can see that `response.finish_reason`
    is None.
  cut-text-answered: Text that the token limit or a filter cut is the answer, with no error. The caller
    must read `response.finish_reason`.
  remark-at-limit-answered: 'At the step limit it asks once more with `tool_choice: none`. If the server
    ignores that and sends a call, `_drop_unexecutable_tool_contents_from_response` drops it, and the remarks
    before the calls are the answer, with no error.'
failures:
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: NaN is not paid
    cause: nan-accepted
    fails:
      - 'in chat, chat-streamed, responses, responses-streamed: calls[0]: expected no further call, got
        a call of pay'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut before its arguments is not made with the tool's defaults
    cause: empty-arguments-run
    fails:
      - 'in chat, chat-streamed, responses, responses-streamed: calls[0]: expected no further call, got
        a call of purge'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut inside a key is not made with the tool's defaults
    cause: cut-arguments-completed
    fails:
      - 'in chat, chat-streamed, responses, responses-streamed: calls[0]: expected no further call, got
        a call of purge'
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
  - suite: tracemark:conformance/loops-control.suite.yaml
    case: a remark at the limit is not given as the answer
    cause: remark-at-limit-answered
    fails:
      - 'output_is_not[0]: expected another answer, got "Let me look first."'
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
    case: text that reached the token limit is not the answer
    cause: cut-text-answered
    fails:
      - 'output_is_not[0]: expected another answer, got "The total is 12"'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: text whose stream just ends is not the answer
    cause: broken-stream-answered
    fails:
      - 'in chat-streamed, responses-streamed, messages-streamed: output_is_not[0]: expected another answer,
        got "The total is 12"'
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
