# The causes that the Python and the web backends share.
version: 2
causes:
  verifier-raises: 'Verification raises, and gives no report, if `integrity.json` is `null`. On
    Python it also does for an encrypted entry or a damaged deflate stream, since only `BadZipFile`
    is caught.'
  link-entry-verifies: 'An archive passes verification though an entry is marked as a symbolic link.
    The reader does not look at the entries'' modes.'
  reply-under-earlier-id: 'After an unreadable reply, the ledger gives the next reply the id of the
    earlier request. The failed call stays at the head of the recorder''s queue.'
  failed-stage-not-replayed: 'A run that fails in a model stage does not replay. Replies find their
    stage through the stage''s snapshot, which only a completed stage has.'
  failed-tool-not-replayed: 'A run does not replay if the model called a tool that only failed. The
    vault''s record of a failed call lacks the tool''s name, so the replay takes the tool for unknown.'
  secret-key-in-vault: 'A registered secret stays in the vault if it is the key of an object. The
    scanner reads only values.'
  result-not-serializable: "A result that holds itself, or on Python a date in a model stage, ends the run with an error of the
    language. The preview and the tool message serialize it with no check, and Python's check of
    outputs looks for no cycle."
  feedback-unbounded: The next request repeats a made-up field's name whole, however long it is. The
    echo of the reply is cut at 500 characters, and the error beside it is not.
  first-error-only: Feedback names only the first wrong argument of a call, so each further one
    costs another round. The check raises at its first error.
  invented-name-repeated: The name of a tool that the model made up is sent back as it is, even one
    that providers refuse. The assistant's message is rebuilt from the reply with no check.
  ids-not-renewed: Two calls with one id get their results under that one id, which providers
    refuse. The stage takes each id as the model gave it; it should replace one that it has used.
  blank-result: An empty text result becomes a blank message, which some providers refuse. A string
    result is passed on as it is.
  last-of-two-values-taken: Of two values for one key the last is taken in silence. The reply goes through
    the standard JSON parser, which keeps the last.
  exec-arguments-unchecked: Exec arguments are not type-checked, so a `json` value passes a deny on a
    string and reaches the tool. `DeterministicStageExecutor` should check them against the catalog before
    the policies run.
  exec-literal-not-compiled: No JSON literal but a string compiles as an exec argument. The frontend resolves
    it as a workflow input with an empty name.
  overflow-passes-deny: Arithmetic that overflows to NaN makes a deny false, and the call runs. The evaluator's
    `binop` should raise on a result that is not finite, as it does on division by zero.
  bound-variable-takes-input-type: A valid policy is refused when a bound variable shares its name with
    an input of another type. The type check takes the input's type, though the name lowers to the bound
    variable.
  visual-unknown-fields-ignored: The wasm compiler ignores unknown fields of a visual document, though its
    guide says that they are refused. A misspelt `condition`, or `optional` on an input, is dropped in silence.
  panic-before-non-ascii: The compiler panics on a syntax error that stands just before a character beyond
    ASCII. It seems to slice the source a fixed number of bytes past the error.
  integer-clamped: An integer literal above 2^63 is clamped to 9223372036854775807, with no diagnostic.
    The frontend casts whole numbers to a 64-bit integer; with `includeIr`, `generate` then throws.
  anything-but-false-approves: Any result of `user.confirm` but `false` approves, null and "no" included.
    The `before` loop in `runtime.py` and `runtime.ts` tests for `false`; it should require `true`.
  requirement-skips-its-policies: A call made for a `before` policy skips its own `before` policies, so
    it runs unconfirmed. The runtime makes it with `allow_before` off; only the policies already running
    need skipping.
  token-limit-ignored: A reply that ended at the token limit is accepted. `ModelResponse` has no finish
    reason, so the stage cannot know.
  non-finite-number-accepted: '`1e999`, and on Python `NaN`, is accepted as a `number` output. The check
    of a model''s output tests the type and not finiteness, which it does test for `json`.'
  unknown-stage-name-ignored: A routed adapter, or on the web a validator, under a name that is no model
    stage is ignored in silence. Both are looked up by stage id, and their keys are never compared with
    the manifest.
  null-prefix-parse-error: An exec argument such as `nullable` is a parse error. `exec_value` tries `json_value`
    before `ident`, and `null` matches with no word boundary.
  large-integer-throws: An integer above 2^53 gets no diagnostic. With `includeIr`, `generate` throws
    while it serializes the IR.
  split-transitions-refused: Transitions with another item between them are refused as a duplicate key.
    The grammar allows several transition blocks, and section 2 does not list them among the keys that
    stand once.
  exit-transitions-dropped: Transitions and branches on an exit stage are dropped in lowering, with no
    diagnostic. The run then ends where the source says to go on.
  inputs-unchecked: Inputs are not type-checked, so a deny or a guard is evaluated on a value of the wrong
    type. `WorkflowRuntime.run` should check them against the manifest.
  only-string-arrays-run: '`string[]` is the only array type that runs, though the compiler accepts every
    base type. The output schema, the output checks and Python''s tool choice have no branch for the others.'
