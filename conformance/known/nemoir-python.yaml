version: 2
backend: nemoir-python
extends: nemoir-causes.yaml
seen: compiler 0.1.10, nemoir-runtime 0.11.1
causes:
  text-taken-for-path: 'The vault resolves every string as a path. With an alias of the working
    folder, all plain text becomes a path such as `path-1`; text that starts with `~` and names no
    user raises `RuntimeError`.'
  eq-guard-compares-as-written: An `eq` guard does not resolve paths, and never finds a path equal to a
    string. `_evaluate_guard` uses `==`, where the method `eq` uses `_eq`.
  client-headers-passed-on: With `default_headers`, every Responses request fails. `_get_client` takes the
    setting, and `_build_kwargs` passes it to `responses.create` too.
  numbers-not-derived: A tool whose outputs are derived from its return type cannot serve a `number` output,
    such as `bytes_written` of `write_file`. `_map_python_type_to_nemoir` drops `int` and `float`.
  paths-have-no-base: Each `contains` resolves a relative path under its own receiver, so `../repo/secrets/key`
    passes a deny on the secrets folder, and `README.md` is denied. `_method_contains` should start at the
    base that the tools use, and deny a path that it cannot place.
  huge-integer-overflows: An integer of 400 digits in a `json` output or a `number` argument ends the run
    with a raw `OverflowError`. `math.isfinite` and `float` raise on it, and nothing turns that into feedback.
  integer-meets-double: An integer past 2^53 loses digits, or raises `OverflowError`, where it meets a fraction
    or a division. The evaluator uses Python's own operators, which convert it to a double.
  edit-changes-line-endings: '`edit_file` turns every CRLF of the file into LF. It reads with `read_text`,
    which translates line endings, and writes bytes.'
  command-outlives-run: A shell command runs on after its run is cancelled. `run_shell` kills it only on
    a timeout.
  list-argument-not-replayed: A run in which the model passed a list to a tool does not replay. The taped
    tool gives the parameter the bare type `list`, for which the runtime has no schema.
  path-stays-path: A `path` given for a string parameter stays a `Path`, so a string method in a deny ends
    the run with `PolicyEvaluationError`. Exec arguments should take the types of the catalog before the
    policies run.
  workflow-name-hides-module: A workflow named `Typing` or `Pathlib` compiles to a package that does not
    import, since it takes the name of a module that it needs. The check of package names should refuse
    or rename these.
  lone-surrogate: A lone surrogate in a model's `string` output ends the run with no retry, and one in a
    `path` is accepted. `_normalize_write_value` calls `_check_str_utf8` only for `json`.
  relative-path-equality: Whether a relative path equals an absolute one depends on the process's directory,
    which a tool need not share. `_eq` in `runtime.py` calls `Path.resolve` on both sides.
  json-parameter-fails: A model stage fails if one of its tools has a `json` parameter, as `browser.storage.write`
    must. `_param_type_to_json_schema` and `normalize_tool_args` have no branch for `Any`.
  missing-json-becomes-null: A required `json` output that the model leaves out becomes null. `normalize_stage_output`
    reads it with `raw.get`, which cannot tell absent from null.
  output-hides-typing: The package does not import if an optional exit output is named `typing` or `Optional`.
    In `types.py` the field's default hides that name from later annotations; `from __future__ import annotations`
    avoids it.
  optional-before-required: The package does not import if an optional exit output precedes a required one.
    `types.py` keeps their order in a dataclass; `kw_only=True` allows it.
  structured-literal-not-generated: The Python target refuses an object, an array or null as an exec argument,
    which the frontend and the web target take. Its generator reports an unsupported literal value.
failures:
  - suite: tracemark:conformance/archives-changed.suite.yaml
    case: an entry that cannot be unpacked gets a report
    cause: verifier-raises
    fails:
      - 'changed[0].report.ok: expected false, got nothing'
      - 'changed[1].report.ok: expected false, got nothing'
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
    case: a run that fails in a model stage replays
    cause: failed-stage-not-replayed
    fails:
      - 'report.matched: expected true, got false'
  - suite: tracemark:conformance/archives.suite.yaml
    case: a run whose tool only fails replays
    cause: failed-tool-not-replayed
    fails:
      - 'report.matched: expected true, got false'
  - suite: tracemark:conformance/archives-library.suite.yaml
    case: plain text is not taken for a path in the working folder
    cause: text-taken-for-path
    fails:
      - 'library[3].args.path_ref: expected "path-1", got "path-2"'
  - suite: tracemark:conformance/archives-library.suite.yaml
    case: text that starts with a tilde is recorded
    cause: text-taken-for-path
    fails:
      - 'library[2].raises: expected false, got "RuntimeError"'
  - suite: tracemark:conformance/archives.suite.yaml
    case: a vault holds no secret as a key
    cause: secret-key-in-vault
    fails:
      - 'vault_hides: expected no "correct-horse-battery", got that text'
      - 'the archive: it holds a registered secret'
  - suite: tracemark:conformance/archives.suite.yaml
    case: a call with a list among its arguments replays
    cause: list-argument-not-replayed
    fails:
      - 'report.matched: expected true, got false'
  - suite: tracemark:conformance/boundaries.suite.yaml
    case: half a surrogate pair in a list of strings is retried
    cause: lone-surrogate
    fails:
      - 'ending: expected a completed run, got StageOutputValidationError'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/bundled-tools.suite.yaml
    case: a cancellation ends the command
    cause: command-outlives-run
    fails:
      - 'files.work/late: expected nothing, got ""'
  - suite: tracemark:conformance/bundled-tools.suite.yaml
    case: a deterministic stage takes a number from a bundled tool
    cause: numbers-not-derived
    fails:
      - 'ending: expected a completed run, got WorkflowValidationError in the construct phase'
  - suite: tracemark:conformance/bundled-tools.suite.yaml
    case: an edit keeps the line endings of the rest
    cause: edit-changes-line-endings
    fails:
      - 'files.work/dos.txt: expected "1\r\ntwo\r\n", got "1\ntwo\n"'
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
    case: NaN is no value for a number output
    cause: non-finite-number-accepted
    fails:
      - 'output.n: expected 1, got "<nan>"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/found.suite.yaml
    case: a bound variable has its own type, not that of the input that it hides
    cause: bound-variable-takes-input-type
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/found.suite.yaml
    case: a path given for a string parameter is text to a deny
    cause: path-stays-path
    fails:
      - 'error: expected PolicyDeniedError, got PolicyEvaluationError'
  - suite: tracemark:conformance/found.suite.yaml
    case: a syntax error just before a character beyond ASCII is refused like any other
    cause: panic-before-non-ascii
    fails:
      - 'rejected: expected a refusal, got RuntimeError in the compile phase'
  - suite: tracemark:conformance/found.suite.yaml
    case: a workflow may have the name of a module that generated code imports
    cause: workflow-name-hides-module
    fails:
      - 'compiles: expected an accepted workflow, got ImportError in the import phase'
  - suite: tracemark:conformance/found.suite.yaml
    case: an integer past 2^63 that a double holds keeps its value
    cause: integer-clamped
    fails:
      - 'ending: expected a completed run, got Error in the compile phase'
  - suite: tracemark:conformance/found.suite.yaml
    case: half a surrogate pair in a string output costs a retry, not the run
    cause: lone-surrogate
    fails:
      - 'ending: expected a completed run, got StageOutputValidationError'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/found.suite.yaml
    case: half a surrogate pair is no path
    cause: lone-surrogate
    fails:
      - 'output.p: expected "/w/a", got "/w/\ud800"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/found.suite.yaml
    case: only true approves a confirmation that guards a confirmation
    cause: anything-but-false-approves
    fails:
      - 'calls[1]: expected no further call, got a call of ask'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/host-code.suite.yaml
    case: a model is shown a result that holds a date
    cause: result-not-serializable
    fails:
      - 'ending: expected a completed run, got TypeError'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/host-code.suite.yaml
    case: a result that holds itself is refused
    cause: result-not-serializable
    fails:
      - 'error: expected StageOutputValidationError, got ValueError'
  - suite: tracemark:conformance/host-code.suite.yaml
    case: an executor's list may not hold itself
    cause: result-not-serializable
    fails:
      - 'error: expected StageOutputValidationError, got RecursionError'
  - suite: tracemark:conformance/host-code.suite.yaml
    case: an executor's object may not hold itself
    cause: result-not-serializable
    fails:
      - 'error: expected StageOutputValidationError, got RecursionError'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a double stands for its shortest spelling
    cause: integer-meets-double
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a literal past 2^53 is the integer that is written
    cause: large-integer-throws
    fails:
      - 'error: expected PolicyDeniedError, got Error in the compile phase'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a model reads and writes ids of any width
    cause: json-parameter-fails
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'calls[0]: expected a call of put, got no further call'
      - 'requests: expected 2, got 0'
      - 'the script is not used up: 2 of the replies of A left'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a quotient past 2^53 keeps its fraction
    cause: integer-meets-double
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: a small number plus an id is not rounded
    cause: integer-meets-double
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: an id times a fraction uses the fraction as written
    cause: integer-meets-double
    fails:
      - 'path[1]: expected "Holds", got "Fails"'
  - suite: tracemark:conformance/integers.suite.yaml
    case: an infinity is greater than any integer, and stays so
    cause: integer-meets-double
    fails:
      - 'ending: expected a completed run, got OverflowError'
      - 'path[1]: expected "Holds", got no further stage'
  - suite: tracemark:conformance/integers.suite.yaml
    case: minus infinity stays so beside an integer that no double holds
    cause: integer-meets-double
    fails:
      - 'ending: expected a completed run, got OverflowError'
      - 'path[1]: expected "Holds", got no further stage'
  - suite: tracemark:conformance/model-config.suite.yaml
    case: an argument of 400 digits reaches no tool, and does not end the run
    cause: huge-integer-overflows
    fails:
      - 'ending: expected a completed run, got OverflowError'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/model-config.suite.yaml
    case: headers that are given for the Responses client are sent
    cause: client-headers-passed-on
    fails:
      - 'ending: expected a completed run, got ModelProviderError'
      - 'bodies: expected 1, got 0'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/near-misses.suite.yaml
    case: two JSON objects may share a key
    cause: exec-literal-not-compiled
    fails:
      - 'compiles: expected an accepted workflow, got a refusal in the compile phase'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a NUL, at which a tool may cut the path, is refused
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a base in a home folder is not taken for a plain name
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a cwd that is a string is the base
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected a call of read, got no further call'
      - 'ending: expected a completed run, got PolicyDeniedError'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a model that is refused for a relative path can spell it out
    cause: paths-have-no-base
    fails:
      - 'calls[0].args.path: expected "/b", got "b"'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a path from a home folder is not taken to lie under the base
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a path that leaves a relative base may come back into a denied folder
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a relative base does not lie under itself
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected a call of read, got no further call'
      - 'ending: expected a completed run, got PolicyDeniedError'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a relative input beside the current folder starts there
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected a call of read, got no further call'
      - 'ending: expected a completed run, got PolicyDeniedError'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a relative input starts at the base too
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a relative literal starts at the base, and not at its receiver
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a relative path cannot go round a denied folder
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a relative path starts at cwd, and not at the folder that is denied
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected a call of read, got no further call'
      - 'ending: expected a completed run, got PolicyDeniedError'
  - suite: tracemark:conformance/paths.suite.yaml
    case: a required call has the same base as the call that it guards
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: climbing far from a relative path does not reach the root
    cause: relative-path-equality
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: the only path input is the base of eq
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: two path inputs give no base, and an allow-list refuses
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: under a relative base an absolute path may be the denied one
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: with no base a deny-list refuses too
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/paths.suite.yaml
    case: with no base a relative literal refuses every call
    cause: paths-have-no-base
    fails:
      - 'calls[0]: expected no further call, got a call of read'
      - 'error: expected PolicyDeniedError, got a completed run'
  - suite: tracemark:conformance/policies.suite.yaml
    case: a dismissed dialog, which gives null, does not approve
    cause: anything-but-false-approves
    fails:
      - 'calls[1]: expected no further call, got a call of fetch'
      - 'error: expected PolicyDeniedError, got a completed run'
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
    case: the inner confirmation comes first, and names the inner capability
    cause: requirement-skips-its-policies
    fails:
      - 'calls[0]: expected a call of ask, got a call of peek'
  - suite: tracemark:conformance/policies.suite.yaml
    case: three policies deep, each is entered once
    cause: requirement-skips-its-policies
    fails:
      - 'calls[1]: expected a call of ask, got a call of write'
  - suite: tracemark:conformance/protocols.suite.yaml
    case: a model passes a body to one call and none to the next
    cause: json-parameter-fails
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'the script is not used up: 3 of the replies of A left'
      - 'calls[0]: expected a call of fetch, got no further call'
  - suite: tracemark:conformance/protocols.suite.yaml
    case: a model stores a json value
    cause: json-parameter-fails
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'the script is not used up: 2 of the replies of A left'
      - 'calls[0]: expected a call of put, got no further call'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a number that overflows is retried
    cause: non-finite-number-accepted
    fails:
      - 'output.v: expected 1e+308, got "<inf>"'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/repair.suite.yaml
    case: a whole object before the token limit may not be the last word
    cause: token-limit-ignored
    fails:
      - 'output.v: expected "second reply", got 1'
      - 'the script is not used up: 1 of the replies of A left'
      - 'model_calls: expected 2, got 1'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: a key with two values is retried
    cause: last-of-two-values-taken
    fails:
      - 'output.v: expected "again", got 2'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/reply-markup.suite.yaml
    case: an inner key with two values is retried
    cause: last-of-two-values-taken
    fails:
      - 'output.v: expected "again", got [{"k": true}]'
      - 'model_calls: expected 2, got 1'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/requests.suite.yaml
    case: an adapter under a misspelt stage does not leave the stage to the default
    cause: unknown-stage-name-ignored
    fails:
      - 'trace[0]: expected no further event, got run_started'
      - 'error: expected WorkflowValidationError, got ModelProviderError'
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
    case: a json value with 400 digits is retried
    cause: huge-integer-overflows
    fails:
      - 'ending: expected a completed run, got OverflowError'
      - 'the script is not used up: 1 of the replies of A left'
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
    case: a retry does not repeat a long made-up name whole
    cause: feedback-unbounded
    fails:
      - 'requests[1].max_size: expected at most 6,000 bytes, got more'
  - suite: tracemark:conformance/transitions.suite.yaml
    case: a guard takes a relative path from the base
    cause: eq-guard-compares-as-written
    fails:
      - 'path[1]: expected "A", got "End"'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/transitions.suite.yaml
    case: a path literal on the right makes eq compare paths
    cause: eq-guard-compares-as-written
    fails:
      - 'path[1]: expected "A", got "End"'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/transitions.suite.yaml
    case: an optional path equals another spelling of it, and a missing one equals nothing
    cause: eq-guard-compares-as-written
    fails:
      - 'path[1]: expected "A", got "End"'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/transitions.suite.yaml
    case: with no base a guard compares two relative paths, and fails on a mixed pair
    cause: eq-guard-compares-as-written
    fails:
      - 'path[2]: expected no further stage, got "End"'
      - 'error: expected PolicyEvaluationError, got ModelProviderError'
      - 'the script ran out: stage End asked for another reply'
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
    case: a model that leaves out a required json field is asked again
    cause: missing-json-becomes-null
    fails:
      - 'output.v: expected 1, got null'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/values.suite.yaml
    case: a tool may give an array of numbers
    cause: only-string-arrays-run
    fails:
      - 'ending: expected a completed run, got WorkflowValidationError in the construct phase'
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
    case: an array of paths is an array of text
    cause: only-string-arrays-run
    fails:
      - 'ending: expected a completed run, got ModelOutputValidationError'
      - 'the script is not used up: 1 of the replies of A left'
  - suite: tracemark:conformance/values.suite.yaml
    case: an exit output may have the name of something that generated code imports
    cause: output-hides-typing
    fails:
      - 'ending: expected a completed run, got AttributeError in the import phase'
  - suite: tracemark:conformance/values.suite.yaml
    case: an exit stage may declare an optional field between required ones
    cause: optional-before-required
    fails:
      - 'ending: expected a completed run, got TypeError in the import phase'
  - suite: tracemark:conformance/values.suite.yaml
    case: digits in quotes are not joined to a number in a guard
    cause: inputs-unchecked
    fails:
      - 'path[0]: expected no further stage, got "A"'
      - 'error: expected DataUnavailableError, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
  - suite: tracemark:conformance/values.suite.yaml
    case: text given for a number does not slip past a limit
    cause: inputs-unchecked
    fails:
      - 'error: expected DataUnavailableError, got TypeError'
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
  - suite: tracemark:conformance/visual.suite.yaml
    case: an object literal reaches the tool, whatever its fields
    cause: structured-literal-not-generated
    fails:
      - 'ending: expected a completed run, got a refusal in the compile phase'
features:
  - adapters
  - archives
  - call-ids
  - cancellation
  - console-tools
  - event-ids
  - file-tools
  - host-code
  - interruptions
  - model-config
  - native
  - paths
  - public-api
  - python-target
  - raw-ir
  - read-only-types
  - reuse
  - run-state
  - shell-tool
  - streaming
  - tool-choice-errors
  - tool-context
  - tool-schemas
  - typed-tools
  - ungated-js
  - visual
  - workflows
