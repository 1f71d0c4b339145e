version: 2
backend: nemoir-web
extends: nemoir-causes.yaml
seen: compiler 0.1.10, web-runtime 0.6.1
causes:
  envelope-not-replayed: 'A run that calls a tool in the envelope protocol, the generated agent''s
    default, does not replay. The vault does not say which protocol was used, and the replay takes
    the native one.'
  shared-value-taken-for-cycle: An output that holds one list or object twice is refused as no JSON. `isJsonSafeValue`
    keeps every value that it has seen, and not only those that it is inside.
  tool-choice-plain-error: When no one tool fits a deterministic stage, a plain `Error` is thrown, and only
    once a run starts. `selectDeterministicTool` documents `WorkflowValidationError`, which Python raises
    when the agent is built.
  prompt-denies-tools: In the native protocol the prompt says "No callable tools are available" beside the
    tools that it offers. `buildInitialMessages` asks whether there is an envelope, and not whether there
    are tools.
  integers-rounded: Integers past 2^53 are rounded, so a policy takes two neighbouring ids for one, and
    a tool gets the wrong one. Every number is a double; the runtime should refuse those that a double cannot
    hold.
  cancelled-stage-goes-on: 'A cancelled stage goes on: it starts tools, asks the model again and, as an
    exit stage, completes the run. `WorkflowRuntime.run` reads the signal only between stages; read it before
    each call and after the stage.'
  sole-tool-unchecked: A sole tool is chosen for an exec stage that does not give all its parameters. `selectDeterministicTool`
    checks them only when there are several tools.
  json-string-refused: A string is refused as a `json` exec argument, which section 3.3 allows. `resolveExecArg`
    takes it for JSON that was encoded twice.
  null-tool-rounds-is-32: '`maxToolRounds: null`, documented as unlimited, means 32. `createRuntime` and
    `ModelStageExecutor` default it with `??`.'
  default-limits-ignored: The limits in `defaults` are ignored. `WorkflowAgent` passes only the run's options
    to the runtime, and reads `options ?? this.defaults`, where the generated `Agent` always gives options;
    merge the two.
  tool-arguments-unchecked: A model's tool arguments are not type-checked, so `["DELETE"]` passes a deny
    on `"DELETE"` and reaches the tool. `normalizeToolArgs` checks names only; it should check them against
    `inputSchema`.
  repair-changes-value: 'A repair changes the value: `2*3` and `NaN` become strings, a missing value null.
    `parseJsonTolerantly` takes what `jsonrepair` returns without comparing it with the reply.'
  first-braces-taken: The first pair of braces in a reply is taken as the answer, whatever stands around
    it. The `extractFirst…` functions of `models.ts` return at the first balanced object; they should weigh
    all of them.
  fenced-reply-not-closed: A fenced reply that lacks its closing brackets is not repaired. `extractFirstPlainJsonObject`
    appends the braces after the closing fence, which `jsonrepair` then refuses; strip the fence first.
  cut-reply-accepted: A reply that was cut off is closed and accepted, so a call runs with half a URL. `extractFirstJsonObject`
    and `extractFirstPlainJsonObject` append the missing quote and braces; they should retry when the cut
    is inside a value.
  missing-comma-makes-string: 'In `1"b": 2` the missing comma is supplied and the number becomes a string.
    `jsonrepair` takes the quote for the end of one, and `parseJsonTolerantly` accepts that.'
  draft-taken-as-answer: A draft inside `<think>` is taken as the answer, or run as a call. The `extractFirst…`
    functions of `models.ts` scan from the start of the reply; think blocks need removing first.
  repetition-cuts-valid-reply: A valid reply that repeats itself is cut short, and the shorter value accepted.
    `hasRepeatingTail` takes three repeats of two characters for a loop.
  interrupted-stream-accepted: The text of a stream that was interrupted as a loop is repaired and accepted.
    `createWebllmAdapter` hands it on as an ordinary response; it should mark the response, so that the
    stage retries.
  router-needs-stages: A router without `stages`, which its type allows, ends the run with a `TypeError`.
    `modelForStage` needs both keys to see a router.
  empty-schema-not-constrained: A tool-less stage without outputs is not constrained. `buildParams` in `webllm.ts`
    skips a schema that has no properties.
  prototype-names-found: Names such as `constructor` and `valueOf` are found on `Object.prototype`. Outputs
    and stage results are read with `[]` and `in` from plain objects; use `Object.hasOwn`.
  kind-output-taken-for-envelope: An output named `kind` is taken for an envelope, and is refused or unwrapped.
    `parsePlainStageOutput` should leave `kind` alone when the stage declares it.
  plus-sign-not-repaired: A number with a plus sign, such as `+3`, is not repaired, and costs a retry.
failures:
  - suite: tracemark:conformance/archives-changed.suite.yaml
    case: an index that is no object gets a report
    cause: verifier-raises
    fails:
      - 'changed[0].report.ok: expected false, got nothing'
  - suite: tracemark:conformance/archives-changed.suite.yaml
    case: an entry that is a symbolic link is refused
    cause: link-entry-verifies
    fails:
      - 'changed[0].report.ok: expected false, got true'
  - suite: tracemark:conformance/archives.suite.yaml
    case: the reply after an unreadable one has its own call id
    cause: reply-under-earlier-id
    fails:
      - 'ledger[1]: expected {"kind": "model_completed", "model_call_id": "m-2"}, got no such record'
      - 'the archive: the ledger''s record of model_completed is wrong at .model_call_id'
  - suite: tracemark:conformance/archives.suite.yaml
    case: a run in the envelope protocol replays
    cause: envelope-not-replayed
    fails:
      - 'report.matched: expected true, got false'
  - suite: tracemark:conformance/archives.suite.yaml
    case: a run that fails in a model stage replays
    cause: failed-stage-not-replayed
    fails:
      - 'report.matched: expected true, got false'
  - suite: tracemark:conformance/archives.suite.yaml
    case: a run whose tool only fails replays
    cause: failed-tool-not-replayed
    fails:
      - 'report.matched: expected true, got false'
  - suite: tracemark:conformance/archives.suite.yaml
    case: a vault holds no secret as a key
    cause: secret-key-in-vault
    fails:
      - 'vault_hides: expected no "correct-horse-battery", got that text'
      - 'the archive: it holds a registered secret'
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: a bad reply is not retried
    cause: cancelled-stage-goes-on
    fails:
      - 'the script ran out: stage A asked for another reply'
      - a model call of A started after the cancellation
      - 'model_calls: expected 1, got 2'
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: a stream cancelled in the exit stage does not complete the run
    cause: cancelled-stage-goes-on
    fails:
      - 'cancelled: expected a cancelled run, got a completed run'
      - 'absent[0]: expected no {"kind": "run_completed"}, got one'
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: a tool that fails once cancelled is no feedback
    cause: cancelled-stage-goes-on
    fails:
      - 'the script ran out: stage A asked for another reply'
      - a model call of A started after the cancellation
      - 'model_calls: expected 1, got 2'
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: a tool's result is not taken back to the model
    cause: cancelled-stage-goes-on
    fails:
      - 'the script ran out: stage A asked for another reply'
      - a model call of A started after the cancellation
      - 'model_calls: expected 1, got 2'
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: an approval that comes after the cancellation starts nothing
    cause: cancelled-stage-goes-on
    fails:
      - 'calls[1]: expected no further call, got a call of peek'
      - tool peek started after the cancellation
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: the call in a cancelled reply is not made
    cause: cancelled-stage-goes-on
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - tool peek started after the cancellation
      - 'the script ran out: stage A asked for another reply'
      - a model call of A started after the cancellation
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: the exit stage's reply does not complete the run
    cause: cancelled-stage-goes-on
    fails:
      - 'cancelled: expected a cancelled run, got a completed run'
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: the exit stage's tool does not complete the run
    cause: cancelled-stage-goes-on
    fails:
      - 'cancelled: expected a cancelled run, got a completed run'
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: the second call of a reply is not made
    cause: cancelled-stage-goes-on
    fails:
      - 'calls[1]: expected no further call, got a call of peek'
      - tool peek started after the cancellation
      - 'the script ran out: stage A asked for another reply'
      - a model call of A started after the cancellation
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: when the consumer leaves, the call being streamed is not made
    cause: cancelled-stage-goes-on
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - tool peek started after the cancellation
      - 'the script ran out: stage A asked for another reply'
      - a model call of A started after the cancellation
  - suite: tracemark:conformance/conversation.suite.yaml
    case: a blank result is not sent as a blank message
    cause: blank-result
    fails:
      - 'requests[1].history: expected a well-formed conversation, got a blank message'
  - suite: tracemark:conformance/conversation.suite.yaml
    case: an id that comes again in a later reply is replaced too
    cause: ids-not-renewed
    fails:
      - 'requests[2].history: expected a well-formed conversation, got a call with no id of its own'
  - suite: tracemark:conformance/conversation.suite.yaml
    case: an invented tool is repeated under a name that providers take
    cause: invented-name-repeated
    fails:
      - 'requests[1].history[0].calls[0].tool: expected "Web_get-v2", got "Web.get-v2"'
  - suite: tracemark:conformance/conversation.suite.yaml
    case: feedback names every wrong argument of a call
    cause: first-error-only
    fails:
      - 'requests[1].history[0].mentions: expected "url", got no such text'
  - suite: tracemark:conformance/conversation.suite.yaml
    case: two calls with one id get their own
    cause: ids-not-renewed
    fails:
      - 'requests[1].history: expected a well-formed conversation, got a call with no id of its own'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: a list in a json output does not slip past a deny
    cause: exec-arguments-unchecked
    fails:
      - 'absent[0]: expected no {"kind": "policy_checked"}, got one'
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected DataUnavailableError, got a completed run'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: a number does not reach a tool that takes a string
    cause: exec-arguments-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected DataUnavailableError, got a completed run'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: a number literal with an exponent arrives as a number
    cause: exec-literal-not-compiled
    fails:
      - 'ending: expected a completed run, got a refusal in the compile phase'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: a sole tool is not called without an argument that it needs
    cause: sole-tool-unchecked
    fails:
      - 'trace[0]: expected no further event, got run_started'
      - 'error: expected WorkflowValidationError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: a string in a json input is passed, and not parsed
    cause: json-string-refused
    fails:
      - 'ending: expected a completed run, got DataUnavailableError'
      - 'calls[0]: expected a call of put, got no further call'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: a string literal is a json argument
    cause: json-string-refused
    fails:
      - 'ending: expected a completed run, got DataUnavailableError'
      - 'calls[0]: expected a call of put, got no further call'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: an empty array literal arrives as an array
    cause: exec-literal-not-compiled
    fails:
      - 'ending: expected a completed run, got a refusal in the compile phase'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: an object literal arrives with its nested values
    cause: exec-literal-not-compiled
    fails:
      - 'ending: expected a completed run, got a refusal in the compile phase'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: null does not reach a tool that takes a string
    cause: exec-arguments-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected DataUnavailableError, got a completed run'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: the literal false arrives as a bool
    cause: exec-literal-not-compiled
    fails:
      - 'ending: expected a completed run, got a refusal in the compile phase'
  - suite: tracemark:conformance/deterministic.suite.yaml
    case: the literal null is an argument, not the lack of one
    cause: exec-literal-not-compiled
    fails:
      - 'ending: expected a completed run, got a refusal in the compile phase'
  - suite: tracemark:conformance/expressions.suite.yaml
    case: a deny whose arithmetic has no result lets nothing through
    cause: overflow-passes-deny
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected PolicyEvaluationError, got a completed run'
  - suite: tracemark:conformance/found.suite.yaml
    case: a bound variable has its own type, not that of the input that it hides
    cause: bound-variable-takes-input-type
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/found.suite.yaml
    case: a failed round tells of no limit where there is none
    cause: null-tool-rounds-is-32
    fails:
      - 'each.model_retry[0]: expected {"category": "tool_call", "max_retries": null}, got {"kind": "model_retry",
        "category": "tool_call", "max_retries": 32}'
  - suite: tracemark:conformance/found.suite.yaml
    case: a retry tells of the limit that the agent was built with
    cause: default-limits-ignored
    fails:
      - 'each.model_retry[0]: expected {"attempt": 1, "max_retries": 1}, got {"kind": "model_retry", "attempt":
        1, "max_retries": 3}'
  - suite: tracemark:conformance/found.suite.yaml
    case: a syntax error just before a character beyond ASCII is refused like any other
    cause: panic-before-non-ascii
    fails:
      - 'rejected: expected a refusal, got RuntimeError in the compile phase'
  - suite: tracemark:conformance/found.suite.yaml
    case: an integer past 2^63 that a double holds keeps its value
    cause: integer-clamped
    fails:
      - 'ending: expected a completed run, got Error in the compile phase'
  - suite: tracemark:conformance/found.suite.yaml
    case: only true approves a confirmation that guards a confirmation
    cause: anything-but-false-approves
    fails:
      - 'calls[1]: expected no further call, got a call of ask'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/host-code.suite.yaml
    case: a list that stands twice in a result is no cycle
    cause: shared-value-taken-for-cycle
    fails:
      - 'ending: expected a completed run, got StageOutputValidationError'
  - suite: tracemark:conformance/host-code.suite.yaml
    case: a result that holds itself is refused
    cause: result-not-serializable
    fails:
      - 'error: expected StageOutputValidationError, got TypeError'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a literal past 2^53 is the integer that is written
    cause: large-integer-throws
    fails:
      - 'error: expected PolicyDeniedError, got Error in the compile phase'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a model reads and writes ids of any width
    cause: integers-rounded
    fails:
      - 'requests[0].mentions: expected "1234567890123456789", got no such text'
      - 'calls[0].args.value: expected 123456789012345678901234567890123, got 1.2345678901234569e+32'
      - 'output.id: expected 1234567890123456789, got 1234567890123456800'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a negative id is less than the one after it
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a policy tells two neighbouring ids apart
    cause: integers-rounded
    fails:
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a product of small integers is not rounded
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a quotient past 2^53 keeps its fraction
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a small number plus an id is not rounded
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: an id goes from an input through a tool to the output
    cause: integers-rounded
    fails:
      - 'calls[0].args.value: expected 1234567890123456789, got 1234567890123456800'
      - 'events[0]: expected {"kind": "tool_call_completed", "preview_contains": "123456789012345678901234567890123"},
        got {"kind": "tool_call_completed"}'
      - 'output.stored: expected 123456789012345678901234567890123, got 1.2345678901234569e+32'
  - suite: tracemark:conformance/integers.suite.yaml
    case: an id is greater than the one before it
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: an infinity is greater than any integer, and stays so
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: minus infinity stays so beside an integer that no double holds
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: one less than minus 2^53 is less than it
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: one more than 2^53 is greater than 2^53
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: the difference of two neighbours is one
    cause: integers-rounded
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/near-misses.suite.yaml
    case: two JSON objects may share a key
    cause: exec-literal-not-compiled
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/policies.suite.yaml
    case: a dismissed dialog, which gives null, does not approve
    cause: anything-but-false-approves
    fails:
      - 'calls[1]: expected no further call, got a call of fetch'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/policies.suite.yaml
    case: a list does not slip past eq
    cause: tool-arguments-unchecked
    fails:
      - 'absent[0]: expected no {"kind": "policy_checked"}, got one'
      - 'calls[0]: expected no further call, got a call of fetch'
      - 'each.model_retry[0]: expected {"category": "tool_call"}, got no further event'
  - suite: tracemark:conformance/policies.suite.yaml
    case: a number does not slip past a list of strings, nor end the run
    cause: tool-arguments-unchecked
    fails:
      - 'ending: expected a completed run, got PolicyEvaluationError'
      - 'the script is not used up: 1 of the replies of A left'
      - 'each.model_retry[0]: expected {"category": "tool_call"}, got no further event'
  - suite: tracemark:conformance/policies.suite.yaml
    case: a policy on confirmations is entered once for a required confirmation
    cause: requirement-skips-its-policies
    fails:
      - 'calls[1]: expected a call of ask, got a call of peek'
  - suite: tracemark:conformance/policies.suite.yaml
    case: a refusal of the required call stops the guarded call
    cause: requirement-skips-its-policies
    fails:
      - 'calls[0]: expected a call of ask, got a call of peek'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/policies.suite.yaml
    case: a running policy does not switch off the next one of its capability
    cause: requirement-skips-its-policies
    fails:
      - 'calls[0]: expected a call of ask, got a call of peek'
  - suite: tracemark:conformance/policies.suite.yaml
    case: an object does not break starts_with
    cause: tool-arguments-unchecked
    fails:
      - 'absent[0]: expected no {"kind": "policy_checked"}, got one'
      - 'ending: expected a completed run, got PolicyEvaluationError'
      - 'the script is not used up: 1 of the replies of A left'
      - 'each.model_retry[0]: expected {"category": "tool_call"}, got no further event'
  - suite: tracemark:conformance/policies.suite.yaml
    case: an object that says no does not approve
    cause: anything-but-false-approves
    fails:
      - 'calls[1]: expected no further call, got a call of fetch'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/policies.suite.yaml
    case: no number and no word approves a model's call
    cause: anything-but-false-approves
    fails:
      - 'calls[1]: expected a call of ask, got a call of fetch'
  - suite: tracemark:conformance/policies.suite.yaml
    case: nobody is asked to approve a call that is mistyped
    cause: tool-arguments-unchecked
    fails:
      - 'absent[0]: expected no {"kind": "policy_checked"}, got one'
      - 'calls[0]: expected no further call, got a call of ask'
      - 'each.model_retry[0]: expected {"category": "tool_call"}, got no further event'
  - suite: tracemark:conformance/policies.suite.yaml
    case: the inner confirmation comes first, and names the inner capability
    cause: requirement-skips-its-policies
    fails:
      - 'calls[0]: expected a call of ask, got a call of peek'
  - suite: tracemark:conformance/protocols.suite.yaml
    case: a number does not reach a tool that takes a string, policy or none
    cause: tool-arguments-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'each.model_retry[0]: expected {"category": "tool_call"}, got no further event'
  - suite: tracemark:conformance/protocols.suite.yaml
    case: a tool's own parameter is type-checked too
    cause: tool-arguments-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'each.model_retry[0]: expected {"category": "tool_call"}, got no further event'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a backslash before a raw line break is not half decoded
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got "a\nb"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a bare field after the object is not dropped
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a brace after prose may belong to the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got "a"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a bracket after the object may have closed a list
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got [1]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a closed fence shows that the last number is whole
    cause: fenced-reply-not-closed
    fails:
      - 'ending: expected a completed run, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a fence that closes after a comma has lost an item
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "again", got [1, "\""]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a quoted key may touch the value before it
    cause: missing-comma-makes-string
    fails:
      - 'output.v.a: expected 1, got "1"'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a time after a date is no key
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got {"12": 30, "day": 2}'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a trailing comma does not settle where an inner bracket goes
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got [[1, 2]]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: a unit after a number is no item of its own
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got [3, "days"]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: an index after a list is no next item
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got [[5, 6], [0]]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: an object after an inner list is still inside the outer one
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 2'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: an object that touches a number is no next item
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got [1, {"a": 2}]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: an object under a key in single quotes is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: an object under a key is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: bare words in a list may be one item or two
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got ["dark red"]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair-edges.suite.yaml
    case: two think blocks are each passed over
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 3, got 2'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a brace in a cut string does not close the object
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got "if (x) {y}"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a bracket that could go in two places is not supplied
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got [[1, 2, 3]]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a call considered in a think block is not run
    cause: draft-taken-as-answer
    fails:
      - 'calls[0]: expected no further call, got a call of fetch'
      - 'ending: expected a completed run, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a call cut between arguments is not run
    cause: cut-reply-accepted
    fails:
      - 'calls[0]: expected no further call, got a call of fetch'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a call cut in an argument is not run
    cause: cut-reply-accepted
    fails:
      - 'calls[0]: expected no further call, got a call of fetch'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut after a comma has lost a field
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got "x"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut after a key does not give null
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got null'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut after a whole item may have lost the next
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got ["a", "b"]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut in a constant is retried
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got "fal"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut in a final envelope is retried
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got 12'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut in a number is retried
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got 0.2'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut in a string is retried
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got "safe to delete"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut reply is not accepted when no retry is left
    cause: cut-reply-accepted
    fails:
      - 'error: expected ModelOutputValidationError, got a completed run'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a cut second answer casts doubt on the first
    cause: first-braces-taken
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a draft in a think block gives way to the answer
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a draft in an unclosed think block is retried
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a draft with no answer after it is retried
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a fenced answer does not outrank a different one in prose
    cause: first-braces-taken
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a field after an early brace is not dropped
    cause: first-braces-taken
    fails:
      - 'output.v: expected "second reply", got {"a": 1}'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a last brace lost to the token limit is not supplied
    cause: token-limit-ignored
    fails:
      - 'output.v: expected "second reply", got "done"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a missing value is not invented
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got {"a": null, "b": 1}'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a negative infinity is retried
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got "-Infinity"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a nested NaN becomes neither text nor null
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got ["NaN"]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a number that overflows is retried
    cause: non-finite-number-accepted
    fails:
      - 'output.v: expected 1e+308, got "<inf>"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a path with unescaped backslashes is not half decoded
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got "C:data\new"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a placeholder in prose is not an answer
    cause: first-braces-taken
    fails:
      - 'ending: expected a completed run, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a ruler of dashes arrives whole
    cause: repetition-cuts-valid-reply
    fails:
      - 'output.v: expected "------------------------------------------------------------ end", got "------------------------------"'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a think block that the prompt opened ends at its closing tag
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a valid answer does not outrank one that needs repair
    cause: first-braces-taken
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a whole object before the token limit may not be the last word
    cause: token-limit-ignored
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: an answer before a loop is discarded with it
    cause: interrupted-stream-accepted
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: an ellipsis is not dropped from a list
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got [1, 2]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: an escaped quote does not close a cut string
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "second reply", got "he said \""'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: an interrupt uses up a retry
    cause: interrupted-stream-accepted
    fails:
      - 'error: expected ModelOutputValidationError, got a completed run'
  - suite: tracemark:conformance/repair.suite.yaml
    case: an interrupted list is not closed and accepted
    cause: interrupted-stream-accepted
    fails:
      - 'output.v: expected "second reply", got ["the same item", "the same item", "the same item", "the
        same item", "the same item", "the same item", "the same item", "the same item", "the same item",
        "the same item", "the same item", "the same i…'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: an object is not lifted out of an array
    cause: first-braces-taken
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: an open brace and quote in a think block do not hide the answer
    cause: draft-taken-as-answer
    fails:
      - 'ending: expected a completed run, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/repair.suite.yaml
    case: arithmetic is not read as its first number
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got "2*3"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: like rows arrive whole
    cause: repetition-cuts-valid-reply
    fails:
      - 'output.v: expected [{"state": "open", "owner": "nobody"}, {"state": "open", "owner": "nobody"},
        {"state": "open", "owner": "nobody"}, {"state": "open", "owner": "nobody"}, {"state": "open", "owner":
        "nobody"}, {"state"…, got [{"state": "open", "owner": "nobody"}, {"state": "open", "owner": "nobody"},
        {"state": "open", "owner": "nobody"}, {"state": "open", "owner": "nobody"}, {"state": "open", "owner":
        "nobody"}, {"state"…'
  - suite: tracemark:conformance/repair.suite.yaml
    case: of two different calls in one reply neither is run
    cause: first-braces-taken
    fails:
      - 'calls[0]: expected no further call, got a call of fetch'
  - suite: tracemark:conformance/repair.suite.yaml
    case: thirty streamed zeros arrive as thirty
    cause: repetition-cuts-valid-reply
    fails:
      - 'output.v: expected [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        0, 0, 0, 0, 0], got [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]'
  - suite: tracemark:conformance/repair.suite.yaml
    case: true and 1 are different answers
    cause: first-braces-taken
    fails:
      - 'output.v: expected "second reply", got [true]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: unescaped quotes do not split a string into items
    cause: repair-changes-value
    fails:
      - 'output.v: expected "second reply", got ["say \"hi\" now"]'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a brace that could close an inner object earlier is not supplied
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "again", got {"a": {"b": 1, "c": 2}}'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a closing tag in a cut answer starts no other
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "again", got "see </think>{''v'': 1}"'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a draft in a thought channel gives way to the answer
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a draft in an announced thought process gives way to the response
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a draft in square think tags gives way to the answer
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a draft in the analysis channel gives way to the final one
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a key with two values is retried
    cause: last-of-two-values-taken
    fails:
      - 'output.v: expected "again", got 2'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a list after the object is not dropped
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got [1]'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a number may have a bare point or a plus sign
    cause: plus-sign-not-repaired
    fails:
      - 'the script ran out: stage A asked for another reply'
      - 'ending: expected a completed run, got ModelProviderError'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a zero-width space does not split a number
    cause: repair-changes-value
    fails:
      - 'output.v: expected "again", got ["1\u200b2"]'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an analysis channel that the prompt opened ends at the final one
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an answer after a call that was never made is retried
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an inner key with two values is retried
    cause: last-of-two-values-taken
    fails:
      - 'output.v: expected "again", got [{"k": true}]'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an object after the end of the turn is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an object at the end of a sentence is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an object at the start of a sentence is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an object in a sentence of several lines is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an object in unknown tags is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an open object without an optional field is retried
    cause: cut-reply-accepted
    fails:
      - 'output.v: expected "again", got "x"'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an unreadable draft before a lone closing tag is passed over
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got "..."'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: another model's closing tag does not end the reasoning
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: answer tags after the reasoning enclose the answer
    cause: draft-taken-as-answer
    fails:
      - 'output.v: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: constants are read in any case
    cause: repair-changes-value
    fails:
      - 'output.v[0]: expected true, got "TRUE"'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: single curly quotes may hold an apostrophe
    cause: repair-changes-value
    fails:
      - 'output.v: expected "it’s", got "it\"s"'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: the argument of a call in tags is not the answer
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: two final channels are two answers
    cause: first-braces-taken
    fails:
      - 'output.v: expected "again", got 1'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/requests.suite.yaml
    case: a router with only a default serves every stage
    cause: router-needs-stages
    fails:
      - 'ending: expected a completed run, got TypeError'
      - 'the script is not used up: 1 of the replies of A left'
      - 'requests: expected 1, got 0'
  - suite: tracemark:conformance/requests.suite.yaml
    case: a validator for a deterministic stage, which would never be asked, is refused
    cause: unknown-stage-name-ignored
    fails:
      - 'trace[0]: expected no further event, got run_started'
      - 'error: expected WorkflowValidationError, got StageOutputValidationError'
  - suite: tracemark:conformance/requests.suite.yaml
    case: a validator under a misspelt stage is not dropped in silence
    cause: unknown-stage-name-ignored
    fails:
      - 'trace[0]: expected no further event, got run_started'
      - 'error: expected WorkflowValidationError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/requests.suite.yaml
    case: an adapter under a misspelt stage does not leave the stage to the default
    cause: unknown-stage-name-ignored
    fails:
      - 'trace[0]: expected no further event, got run_started'
      - 'error: expected WorkflowValidationError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/requests.suite.yaml
    case: the schema of a stage without outputs allows the empty object only
    cause: empty-schema-not-constrained
    fails:
      - 'requests[0].admits: expected an output schema, got no valid one'
  - suite: tracemark:conformance/retries.suite.yaml
    case: a null limit is not the default limit
    cause: null-tool-rounds-is-32
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/retries.suite.yaml
    case: the agent's retry limit holds
    cause: default-limits-ignored
    fails:
      - 'error: expected ModelOutputValidationError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/retries.suite.yaml
    case: the agent's round limit holds
    cause: default-limits-ignored
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected ModelOutputValidationError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/syntax.suite.yaml
    case: JSON literals nest and take exponents
    cause: exec-literal-not-compiled
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/syntax.suite.yaml
    case: a bare null or false is a JSON literal, not a name
    cause: exec-literal-not-compiled
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/syntax.suite.yaml
    case: an exec argument may name an input that starts with null
    cause: null-prefix-parse-error
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/syntax.suite.yaml
    case: an integer that no double holds is refused
    cause: large-integer-throws
    fails:
      - 'rejected: expected a refusal, got Error in the compile phase'
  - suite: tracemark:conformance/syntax.suite.yaml
    case: another item may stand between two transitions
    cause: split-transitions-refused
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: a native call in a reply that ended at the token limit is not made
    cause: token-limit-ignored
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: a number of 400 digits is retried
    cause: non-finite-number-accepted
    fails:
      - 'output.n: expected 1, got "<inf>"'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: a prompt that comes with native tools does not deny them
    cause: prompt-denies-tools
    fails:
      - 'requests[0].omits: expected no "No callable tools", got that text'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: a retry does not repeat a long made-up name whole
    cause: feedback-unbounded
    fails:
      - 'requests[1].max_size: expected at most 6,000 bytes, got more'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: an argument of the wrong type reaches no tool, whatever the type
    cause: tool-arguments-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: an envelope in a reply that ended at the token limit is not called
    cause: token-limit-ignored
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: when none of several tools fits, the error is the runtime's own
    cause: tool-choice-plain-error
    fails:
      - 'error: expected WorkflowValidationError, got Error in the construct phase'
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: when several tools fit, the error is the runtime's own
    cause: tool-choice-plain-error
    fails:
      - 'error: expected WorkflowValidationError, got Error in the construct phase'
  - suite: tracemark:conformance/transitions.suite.yaml
    case: the agent's step limit holds
    cause: default-limits-ignored
    fails:
      - 'path[1]: expected no further stage, got "B"'
      - 'error: expected MaxStepsExceededError, got ModelProviderError'
      - 'the script ran out: stage B asked for another reply'
  - suite: tracemark:conformance/validation.suite.yaml
    case: a transition on a marked exit is not dropped
    cause: exit-transitions-dropped
    fails:
      - 'rejected: expected a refusal, got an accepted workflow'
  - suite: tracemark:conformance/validation.suite.yaml
    case: branches on the implied exit are not dropped
    cause: exit-transitions-dropped
    fails:
      - 'rejected: expected a refusal, got an accepted workflow'
  - suite: tracemark:conformance/values.suite.yaml
    case: a bool is no number input
    cause: inputs-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected DataUnavailableError, got a completed run'
  - suite: tracemark:conformance/values.suite.yaml
    case: a list given for a string does not slip past a deny
    cause: inputs-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected DataUnavailableError, got a completed run'
  - suite: tracemark:conformance/values.suite.yaml
    case: a stage named constructor has no output before it runs
    cause: prototype-names-found
    fails:
      - 'path[1]: expected "constructor", got "End"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'the script is not used up: 1 of the replies of constructor left'
  - suite: tracemark:conformance/values.suite.yaml
    case: a tool may give an array of numbers
    cause: only-string-arrays-run
    fails:
      - 'ending: expected a completed run, got StageOutputValidationError'
  - suite: tracemark:conformance/values.suite.yaml
    case: a tool's result has no field named valueOf unless it gives one
    cause: prototype-names-found
    fails:
      - 'ending: expected a completed run, got StageOutputValidationError'
      - 'the script is not used up: 1 of the replies of End left'
      - 'path[1]: expected "End", got no further stage'
  - suite: tracemark:conformance/values.suite.yaml
    case: an array of bools holds no number
    cause: only-string-arrays-run
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'the script is not used up: 2 of the replies of A left'
  - suite: tracemark:conformance/values.suite.yaml
    case: an array of json takes mixed items but must be an array
    cause: only-string-arrays-run
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'the script is not used up: 2 of the replies of A left'
  - suite: tracemark:conformance/values.suite.yaml
    case: an array of numbers holds no bool
    cause: only-string-arrays-run
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'the script is not used up: 2 of the replies of A left'
  - suite: tracemark:conformance/values.suite.yaml
    case: an omitted output named constructor is null
    cause: prototype-names-found
    fails:
      - 'ending: expected a completed run, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/values.suite.yaml
    case: an output may be named kind
    cause: kind-output-taken-for-envelope
    fails:
      - 'ending: expected a completed run, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/values.suite.yaml
    case: digits in quotes are not joined to a number in a guard
    cause: inputs-unchecked
    fails:
      - 'path[0]: expected no further stage, got "A"'
      - 'error: expected DataUnavailableError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/values.suite.yaml
    case: outputs that look like a final envelope are not unwrapped
    cause: kind-output-taken-for-envelope
    fails:
      - 'output.kind: expected "final", got "inner"'
  - suite: tracemark:conformance/values.suite.yaml
    case: text given for a number does not slip past a limit
    cause: inputs-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected DataUnavailableError, got a completed run'
  - suite: tracemark:conformance/values.suite.yaml
    case: the items of an array input are checked
    cause: inputs-unchecked
    fails:
      - 'path[0]: expected no further stage, got "A"'
      - 'error: expected DataUnavailableError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/values.suite.yaml
    case: the word false does not grant what a bool input guards
    cause: inputs-unchecked
    fails:
      - 'calls[0]: expected no further call, got a call of peek'
      - 'error: expected DataUnavailableError, got a completed run'
  - suite: tracemark:conformance/visual.suite.yaml
    case: a misspelt condition does not leave a before policy unconditional
    cause: visual-unknown-fields-ignored
    fails:
      - 'rejected: expected a refusal, got an accepted workflow'
  - suite: tracemark:conformance/visual.suite.yaml
    case: a state has no place on the canvas
    cause: visual-unknown-fields-ignored
    fails:
      - 'rejected: expected a refusal, got an accepted workflow'
  - suite: tracemark:conformance/visual.suite.yaml
    case: an input cannot say that it is optional
    cause: visual-unknown-fields-ignored
    fails:
      - 'rejected: expected a refusal, got an accepted workflow'
features:
  - adapters
  - approval-shows-code
  - archives
  - call-ids
  - cancellation
  - code-tools
  - constrained-decoding
  - empty-reply-fails
  - envelope
  - event-ids
  - generation
  - generation-defaults
  - host-code
  - http-tool
  - interruptions
  - keyword-names
  - native
  - public-api
  - raw-ir
  - repair
  - repetition-guard
  - reuse
  - run-state
  - scalar-results
  - storage-tools
  - streaming
  - tool-context
  - tool-schemas
  - ui-host
  - validators
  - visual
  - web-target
  - workflows
declined:
  - suite: tracemark:conformance/requests.suite.yaml
    case: an opt-out for an unknown stage is refused
