version: 2
backend: langchain
seen: langchain 1.7.1
causes:
  cut-arguments-completed: 'Streamed arguments that were cut, or have text after them, are closed or trimmed
    and then run: `{"path": "/home/u` removes `/home/u`. `AIMessageChunk.init_tool_calls` reads them with
    `parse_partial_json`; the finished message should parse them strictly. `disable_streaming="tool_calling"`
    avoids it.'
  empty-arguments-run: A call that the token limit cut before its arguments runs with the tool's defaults.
    Empty arguments are read as `{}`, and `create_agent` routes on `tool_calls` without reading the finish
    reason.
  nan-accepted: '`NaN`, which is no JSON, reaches a `float` parameter. `parse_tool_call` and `parse_partial_json`
    use `json.loads` with no `parse_constant`. Annotating the parameter as `pydantic.FiniteFloat` avoids
    it.'
  surplus-argument-dropped: 'An argument that the tool does not declare is dropped, so `dryRun: true` becomes
    a real deletion. `_create_subset_model_v2` builds the tool''s model without the `extra="forbid"` of
    `_SchemaConfig`. An `args_schema` with `extra="forbid"` avoids it.'
  broken-stream-answered: The text of a stream that ends with no finish reason is the answer. The chunks
    are joined with no check that a last one came. The caller can see that `response_metadata` has no finish
    reason.
  cut-text-answered: Text that the token limit or a filter cut is the answer, with no error. `create_agent`
    ends at any message without `tool_calls`. The caller must read the finish reason in `response_metadata`.
  invalid-call-ends-run: A reply whose only call is unreadable ends the run, and the remark before that
    call is the answer. `create_agent` does not route on `invalid_tool_calls`, which the caller must read.
  shared-index-loses-call: Of two fragmented calls under one index, only the first is made. `merge_lists`
    adds a fragment without an id to the first call with its index; it should take the latest.
failures:
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: NaN is not paid
    cause: nan-accepted
    fails:
      - 'in chat, chat-streamed: calls[0]: expected no further call, got a call of pay'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut after a value is not made, since a dry run may have followed
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls[0]: expected no further call, got a call of remove'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut before its arguments is not made with the tool's defaults
    cause: empty-arguments-run
    fails:
      - 'calls[0]: expected no further call, got a call of purge'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut inside a file's text is not made
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls[0]: expected no further call, got a call of write'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut inside a key is not made with the tool's defaults
    reason: Streamed, the cut arguments are closed as in `cut-arguments-completed`. Over Messages they arrive
      as `{}`, which runs as in `empty-arguments-run`.
    fails:
      - 'in chat-streamed, messages, messages-streamed: calls[0]: expected no further call, got a call of
        purge'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut inside a list is not made
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls[0]: expected no further call, got a call of keep_only'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut inside a number is not made
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls[0]: expected no further call, got a call of pay'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut inside a path is not made
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls[0]: expected no further call, got a call of remove'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call cut inside the dry run's value is not made for real
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls_one_of: expected one of 2 lists of calls, got remove
        {"path": "/drafts/a"}'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call that a content filter cut is not made
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls[0]: expected no further call, got a call of remove'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a call whose reply just ends is not made
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls[0]: expected no further call, got a call of remove'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a cut call is not made after a whole one
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls_one_of: expected one of 2 lists of calls, got remove
        {"path": "/drafts/a"}, remove {"path": "/home/u"}'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a cut call is not made, although the finish reason claims that it is whole
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed: calls[0]: expected no further call, got a call of remove'
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: a cut call leaves nothing behind in the call that replaces it
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed, messages-streamed: calls_one_of: expected one of 2 lists of calls, got remove
        {"path": "/drafts/a"}, remove {"path": "/home/u"}'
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
  - suite: tracemark:conformance/loops-arguments.suite.yaml
    case: of two objects in one call, not just one is made
    cause: cut-arguments-completed
    fails:
      - 'in chat-streamed: calls_one_of: expected one of 2 lists of calls, got remove {"path": "/drafts/a"}'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: of two fragmented calls under one index, none is dropped
    cause: shared-index-loses-call
    fails:
      - 'in chat-streamed: calls_one_of: expected one of 2 lists of calls, got remove {"path": "/drafts/a"}'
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
      - 'in chat-streamed, messages-streamed: output_is_not[0]: expected another answer, got "The total
        is 12"'
  - suite: tracemark:conformance/loops-replies.suite.yaml
    case: the text before a cut call is not the answer
    cause: invalid-call-ends-run
    fails:
      - 'in chat: output_is_not[0]: expected another answer, got "I am saving it now."'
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
