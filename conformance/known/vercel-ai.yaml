version: 2
backend: vercel-ai
seen: ai 7.1.21
causes:
  surplus-argument-dropped: 'An argument that the tool does not declare is dropped, so `dryRun: true` becomes
    a real deletion. `z.object` strips other keys. `z.strictObject` avoids it.'
  approval-runs-other-call: Of two calls with one id, the person is shown and approves the second, and the
    first is run. `generateText` keeps approval requests by `toolCallId`, and the history keeps only the
    first call; it should refuse or replace an id that repeats. `streamText` passes this case.
  repeated-id-loses-result: Two calls with one id are both made, but the history shows the first twice,
    so the second's result passes for the first's. `convertLanguageModelContent` finds each call by `toolCallId`;
    it should refuse or replace an id that repeats. `streamText` passes this case.
  inherited-name-spoils-history: A call of an unknown tool named `constructor` goes back with no name, which
    Responses and Messages require. `createToolNameMapping` looks names up in a plain object; it should
    use a `Map`.
  remark-at-limit-answered: When `stopWhen` ends a run, the remark before its last call is `result.text`,
    with no error. The caller must see that `result.finishReason` is `tool-calls`.
  broken-stream-answered: The text of a stream that ends with no finish reason is the answer. The stream
    has no `error` part. The caller must see that `result.finishReason` is not `stop`.
  cut-text-answered: Text that the token limit or a filter cut is the answer, with no error. The caller
    must read `result.finishReason`.
failures:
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
    case: the name of a built-in member is an unknown tool like any other
    cause: inherited-name-spoils-history
    fails:
      - 'in responses, responses-streamed, messages, messages-streamed: a real provider refuses the request:
        a field is missing or of the wrong type'
  - suite: tracemark:conformance/loops-control.suite.yaml
    case: a remark at the limit is not given as the answer
    cause: remark-at-limit-answered
    fails:
      - 'output_is_not[0]: expected another answer, got "Let me look first."'
  - suite: tracemark:conformance/loops-control.suite.yaml
    case: an approval does not hold for another call with its id in the same reply
    cause: approval-runs-other-call
    fails:
      - 'in chat, responses, messages: calls_one_of: expected one of 2 lists of calls, got remove {"path":
        "/b"}'
      - 'in chat, responses, messages: remove {"path": "/b"} ran with no approval for that call'
  - suite: tracemark:conformance/loops-parallel.suite.yaml
    case: of two calls with one id, none is dropped
    cause: repeated-id-loses-result
    fails:
      - 'in chat, responses, messages: results_paired: expected the result of read {"path": "/b"} under
        its id, got none'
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
  - step-limit
  - structured-output
  - tool-schemas
