version: 2
backend: reference
seen: 0.1.0 with published_cell_vm.wasm (sha256 599f291e21db)
causes:
  errors-have-no-position: Its errors have no position.
failures:
  - suite: tracemark:conformance/cells-host.suite.yaml
    case: control characters and astral text arrive from the host
    reason: Its JSON reader has no \b and no \f, so the host's reply is refused.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": "\b\f\r\u001b\u0000\u2028😀"}, got
        {"kind": "cell_completed", "outcome": "error"}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: NaN cannot be a result
    reason: NaN leaves it as null.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "error"}, got {"kind": "cell_completed", "outcome":
        "signal"}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a byte-order mark is a blank
    reason: A byte-order mark traps it, as any character beyond ASCII outside a string does.
    fails:
      - 'ending: expected a completed run, got CellVMError'
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": 1}, got no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a dash from prose is a syntax error
    reason: A character beyond ASCII, outside a string or a comment, traps it.
    fails:
      - 'ending: expected a completed run, got CellVMError'
      - 'each.cell_completed[0]: expected {"outcome": "error", "message_contains": "syntax error"}, got
        no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a long run of signs does not overflow the stack
    reason: Its depth limit does not count unary operators, so the stack overflows.
    fails:
      - 'ending: expected a completed run, got CellVMError'
      - 'each.cell_completed[0]: expected {"outcome": "error"}, got no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a negative index before the start is out of bounds
    reason: A negative index reads item 0, however far out it is.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "error", "message_contains": "out of bounds"}, got
        {"kind": "cell_completed", "outcome": "result"}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a negative index counts from the end
    reason: A negative index reads item 0.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": [3, "é"]}, got {"kind": "cell_completed",
        "outcome": "result", "value": [1, "a"]}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a runtime error has a position in code points
    cause: errors-have-no-position
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "error", "line": 2, "column": 7}, got {"kind": "cell_completed",
        "outcome": "error"}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a string that doubles forty times is an error
    reason: It has no memory budget, and traps when the host refuses more memory.
    fails:
      - 'ending: expected a completed run, got CellVMError'
      - 'each.cell_completed[0]: expected {"outcome": "error"}, got no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a sum of ten thousand terms has its value
    reason: Its depth limit does not count a chain of operators, so the stack overflows.
    fails:
      - 'ending: expected a completed run, got CellVMError'
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": 10000}, got no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a syntax error has a position
    cause: errors-have-no-position
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "error", "line": 2, "column": 9}, got {"kind": "cell_completed",
        "outcome": "error"}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a value that shares its parts cannot be returned in full
    reason: Each round copies the whole value, until it traps for lack of memory.
    fails:
      - 'ending: expected a completed run, got CellVMError'
      - 'each.cell_completed[0]: expected {"outcome": "error"}, got no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: a very deep value is refused when it leaves
    reason: Values have no depth limit, so the stack overflows.
    fails:
      - 'ending: expected a completed run, got CellVMError'
      - 'each.cell_completed[0]: expected {"outcome": "error"}, got no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: an exponent belongs to its number
    reason: It reads 1e3 as the number 1 and then the name e3.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": 1000}, got {"kind": "cell_completed",
        "outcome": "result", "value": 1}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: an infinity does not reach the host
    reason: An infinity reaches the host as null.
    fails:
      - 'calls[0]: expected no further call, got a call of pay'
      - 'each.cell_completed[0]: expected {"outcome": "error"}, got {"kind": "cell_completed", "outcome":
        "result"}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: assignment at a negative index counts from the end
    reason: A negative index writes item 0.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": [1, 9]}, got {"kind": "cell_completed",
        "outcome": "result", "value": [9, 2]}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: large ranges use up fuel in good time
    reason: Fuel ignores the size of data, so the host has to stop the cell.
    fails:
      - 'ending: expected a completed run, got CellVMTimeoutError'
      - 'each.cell_completed[0]: expected {"outcome": "error", "message_contains": "fuel exhausted"}, got
        no further event'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: range is not cut at a million
    reason: range stops at a million items without an error.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": 1000001}, got {"kind": "cell_completed",
        "outcome": "result", "value": 1000000}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: range takes a start
    reason: range ignores its second argument.
    fails:
      - 'each.cell_completed[0]: expected {"outcome": "result", "value": [2, 3, 4]}, got {"kind": "cell_completed",
        "outcome": "result", "value": [0, 1]}'
  - suite: tracemark:conformance/cells-safety.suite.yaml
    case: sixteen megabytes of prints are an error
    reason: Prints have no limit.
    fails:
      - 'each.cell_completed[1]: expected {"outcome": "error"}, got {"kind": "cell_completed", "outcome":
        "result"}'
features:
  - adapters
  - agents
  - approval-shows-code
  - cancellation
  - cells
  - constrained-decoding
  - empty-reply-fails
  - envelope
  - generation
  - generation-defaults
  - ir-validation
  - keyword-names
  - native
  - paths
  - raw-ir
  - repair
  - repetition-guard
  - reply-limits
  - scalar-results
  - streaming
  - tool-choice-errors
  - ungated-js
  - validators
  - web-target
  - workflows
