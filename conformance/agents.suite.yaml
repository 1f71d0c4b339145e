definitions:
  - &loan
    type: object
    properties: {book: {type: string}, renewed: {type: boolean}, note: {type: string}}
    required: [book, renewed, note]
  - &counter {agentic: {go: {returns: {type: number}}}}

agent: {agentic: {go: {}}}

cases:
  - name: a support agent reads an order and files a ticket
    covers: [agent.state]
    agent:
      fields: {orders: {k7: {pages: 12}}}
      methods: {quote: {params: {pages: {type: integer}}}}
      agentic: {file: {params: {order: {type: string}}, returns: {type: object}}}
    args: [k7]
    tools: {quote: {results: [{value: 3}]}}
    model:
      file: ["return_result({reprint: order, days: self.quote(self.orders[order].pages)})"]
    expect:
      output: {reprint: k7, days: 3}
      calls: [{tool: quote, args: {pages: 12}}]
  - name: a method's failure is feedback
    covers: [agent.state, agent.context.history]
    agent: {methods: {load: {}}, agentic: {go: {}}}
    tools: {load: {results: [{error: disk is busy}, {value: 4}]}}
    model: {go: [{code: return_result(self.load()), times: 2}]}
    expect:
      output: 4
      requests: [{omits: [disk is busy]}, {mentions: [disk is busy]}]
  - name: cells share their variables
    covers: [agent.loop]
    model: {go: ["let a = 20", "a = a + 1", return_result(a * 2)]}
    expect: {output: 42}
  - name: a value or a return does not end the call
    covers: [agent.loop.endings]
    agent: *counter
    model: {go: ["1", return 2, return_result(3)]}
    expect: {output: 3}
  - name: cell errors use up no retry
    covers: [agent.loop.endings]
    agent: {agentic: {go: {max_retries: 0}}}
    model: {go: ["(", "1 / 0", return_result(1)]}
    expect: {output: 1, absent: [contract_violated]}
  - name: a null result ends the call
    covers: [agent.loop.endings]
    agent: {agentic: {go: {returns: {type: "null"}}}}
    model: {go: [return_result()]}
    expect: {output: null}

  - name: a violation is fed back in the documented words
    covers: [agent.contract.feedback]
    agent: {agentic: {go: {returns: *loan}}}
    model:
      go:
        - 'return_result({book: "b1", renewed: "yes", note: ""})'
        - 'return_result({book: "b1", renewed: true, note: ""})'
    expect:
      output: {book: b1, renewed: true, note: ""}
      requests:
        - omits: [typed contract violated]
        - mentions:
            - "typed contract violated: $.renewed: expected boolean, got string; expected { book: string, renewed: boolean, note: string }"
  - name: a violation names the item inside an array
    covers: [agent.contract.feedback]
    agent:
      agentic: {go: {returns: {type: object, properties: {a: {type: array, items: {type: number}}}}}}
    model: {go: ["return_result({a: [1, null]})", "return_result({})"]}
    expect:
      output: {}
      requests: [{}, {mentions: ["$.a[1]: expected number, got null; expected { a?: array<number> }"]}]
  - name: a missing field is named
    covers: [agent.contract.feedback]
    agent: {agentic: {go: {returns: *loan, max_retries: 0}}}
    model: {go: ['return_result({book: "b1", renewed: true})']}
    expect:
      error: ReturnContractError
      events: [{kind: contract_violated, message_contains: '$: missing required field "note"'}]
  - name: a string must be one of its choices
    covers: [agent.contract.keywords]
    agent: {agentic: {go: {returns: {type: string, enum: [low, high]}}}}
    model: {go: ['return_result("Low")', 'return_result("low")']}
    expect:
      output: low
      requests: [{}, {mentions: ['$: "Low" not in enum [low, high]; expected string(low|high)']}]
  - name: bounds include their ends
    covers: [agent.contract.keywords]
    agent: {agentic: {go: {returns: {type: number, minimum: 1, maximum: 5}}}}
    model: {go: [return_result(0.5), return_result(6), return_result(5)]}
    expect:
      output: 5
      each: {contract_violated: [{message_contains: "0.5 < min 1"}, {message_contains: "6 > max 5"}]}
  - name: neither true nor digits in a string are a number
    covers: [agent.contract.checked]
    agent: *counter
    model: {go: [return_result(true), 'return_result("3")', return_result(3)]}
    expect: {output: 3}
  - name: a whole quotient is an integer
    covers: [agent.contract.keywords]
    agent: {agentic: {go: {returns: {type: integer}}}}
    model: {go: [return_result(7 / 2), return_result(6 / 2)]}
    expect: {output: 3}
  - name: an array is no object, and further keys pass
    covers: [agent.contract.keywords]
    agent: {agentic: {go: {returns: {type: object, properties: {a: {type: number}}}}}}
    model: {go: ["return_result([])", "return_result({a: 1, b: 2})"]}
    expect: {output: {a: 1, b: 2}}
  - name: variables survive a violation
    covers: [agent.contract.feedback, agent.loop]
    agent: *counter
    model: {go: ['let a = "4"; return_result(a)', return_result(num(a))]}
    expect: {output: 4}

  - name: the third violation ends the call
    covers: [agent.limits.retries]
    agent: *counter
    model: {go: [{code: return_result(null), times: 3}]}
    expect: {error: ReturnContractError}
  - name: a good cell between violations restores no retry
    covers: [agent.limits.retries]
    agent: {agentic: {go: {returns: {type: number}, max_retries: 1}}}
    model: {go: [return_result(null), "1", return_result(null)]}
    expect: {error: ReturnContractError}
  - name: the seventeenth cell is not asked for
    covers: [agent.limits.cells]
    model: {go: [{code: "1", times: 16}]}
    expect: {error: MaxCellsExceededError}
  - name: the last cell may give the result
    covers: [agent.limits.cells]
    agent: {agentic: {go: {max_cells: 2}}}
    model: {go: ["1", return_result(2)]}
    expect: {output: 2}
  - name: a violation uses up a cell
    covers: [agent.limits.cells]
    agent: {agentic: {go: {returns: {type: number}, max_cells: 2, max_retries: 5}}}
    model: {go: [{code: return_result(null), times: 2}]}
    expect: {error: MaxCellsExceededError}
  - name: the method's fuel bounds a cell and not the call
    covers: [agent.limits.cells]
    agent: {agentic: {go: {fuel: 100}}}
    model: {go: ["for (i in range(1000)) { let a = i } return_result(1)", return_result(2)]}
    expect: {output: 2, events: [{kind: cell_completed, message_contains: fuel exhausted}]}

  - name: an argument of the wrong type asks the driver nothing
    covers: [agent.arguments.checked]
    agent: &takes-n {agentic: {go: {params: {n: {type: number}}}}}
    args: ["3"]
    expect: {error: ArgumentContractError, model_calls: 0}
  - name: a missing argument is refused
    covers: [agent.arguments.checked]
    agent: *takes-n
    expect: {error: ArgumentContractError}
  - name: a surplus argument is refused
    covers: [agent.safety.arguments]
    agent: *takes-n
    args: [1, 2]
    expect: {error: ArgumentContractError}
  - name: an argument may hold what source cannot
    covers: [agent.safety.arguments]
    agent: &echo {agentic: {go: {params: {x: {}}}}}
    args: [["a\rb\e", 1e-7, 😀]]
    model: {go: [return_result(x)]}
    expect: {output: ["a\rb\e", 1e-7, 😀]}
  - name: an argument that reads as code stays text
    covers: [agent.safety.arguments]
    agent: *echo
    args: ['"; return_result(0); "\']
    model: {go: [return_result(x)]}
    expect: {output: '"; return_result(0); "\'}
  - name: a parameter may be named as a keyword
    covers: [agent.safety.arguments]
    agent: {agentic: {go: {params: {in: {}, n: {}}}}}
    args: [1, 2]
    model: {go: [return_result(n)]}
    expect: {output: 2}

  - name: a private field is neither read nor shown
    covers: [agent.hidden]
    agent: {fields: {_token: hunter2}, agentic: {go: {}}}
    model: {go: [return_result(self._token), return_result(0)]}
    expect:
      output: 0
      requests: [{omits: [_token]}, {mentions: ["unknown state field '_token'"], omits: [hunter2]}]
  - name: a private method is neither called nor shown
    covers: [agent.hidden]
    agent: {methods: {_wipe: {}}, agentic: {go: {}}}
    model: {go: [self._wipe(), return_result(0)]}
    expect:
      calls: []
      requests: [{omits: [_wipe]}, {mentions: ["unknown capability '_wipe'"]}]
  - name: a plain method cannot be run as an agentic one
    covers: [agent.hidden]
    agent: {methods: {plain: {}}, agentic: {go: {}}}
    run: plain
    expect: {error: NotAgenticError, calls: []}
  - name: an inherited method is shown and called
    covers: [agent.safety.members]
    agent: {methods: {greet: {inherited: true}}, agentic: {go: {}}}
    tools: {greet: {always: hello}}
    model: {go: [return_result(self.greet())]}
    expect: {output: hello, requests: [{mentions: [greet]}]}
  - name: an async method gives its value
    covers: [agent.safety.members]
    agent: {methods: {load: {async: true}}, agentic: {go: {}}}
    tools: {load: {results: [{value: {n: 1}}]}}
    model: {go: [return_result(self.load())]}
    expect: {output: {n: 1}}
  - name: a method is not called with arguments that do not fit
    covers: [agent.safety.members]
    agent: {methods: {refund: {params: {cents: {type: integer}}}}, agentic: {go: {}}}
    model: {go: ['self.refund("5")', self.refund(), "self.refund(5, 6)", return_result(0)]}
    expect:
      calls: []
      each: {host_refused: [{message_contains: "cents: expected integer, got string"}, {}, {}]}
  - name: an agentic method calls another
    covers: [agent.safety.members]
    agent: &pair {agentic: {go: {}, double: {params: {n: {type: number}}, returns: {type: number}}}}
    model: {go: [return_result(self.double(4) + 1)], double: [return_result(n * 2)]}
    expect:
      output: 9
      each: {agent_started: [{stage: go, call: 1, parent: null}, {stage: double, parent: 1, args: {n: 4}}]}
  - name: a nested call neither sees nor changes its caller's variables
    covers: [agent.safety.isolation]
    agent: *pair
    model:
      go: ["let mine = 1; let n = 2; self.double(3); return_result([mine, n])"]
      double: [return_result(mine), "let mine = 7; return_result(n)"]
    expect:
      output: [1, 2]
      events: [{kind: cell_completed, stage: double, message_contains: "unknown variable 'mine'"}]
  - name: a nested call's failure is its caller's feedback
    covers: [agent.safety.members]
    agent: *pair
    model: {go: [self.double(1), return_result(0)], double: [{code: return_result(null), times: 3}]}
    expect:
      output: 0
      events: [{kind: agent_failed, stage: double}, {kind: cell_completed, stage: go, outcome: error}]
  - name: a ninth nested call ends them all
    covers: [agent.safety.isolation]
    model: {go: [{code: self.go(), times: 8}]}
    expect: {error: MaxDepthExceededError}

  - name: both doc strings are in the prompt
    covers: [agent.context.docs]
    agent: {doc: You sort mail., agentic: {go: {doc: Pick a folder.}}}
    model: {go: [return_result(1)]}
    expect: {requests: [{mentions: [You sort mail., Pick a folder.]}]}
  - name: the prompt holds the contract and the arguments
    covers: [agent.context.history]
    agent: {agentic: {go: {params: {count: {}, drink: {}}, returns: {type: array}}}}
    args: [8317, café]
    model: {go: ["return_result([])"]}
    expect:
      requests:
        - mentions: ["array<any>", count, "8317", drink, café]
  - name: earlier cells stay in the prompt in order
    covers: [agent.context.history]
    model: {go: ['print(upper("tea")); print(upper("rice")); 400 + 17', "900 + 28", return_result(1)]}
    expect:
      requests:
        - omits: [TEA, "417"]
        - {mentions: [400 + 17, TEA, RICE, "417"], omits: ["928"]}
        - mentions: [400 + 17, TEA, RICE, "417", 900 + 28, "928"]
  - name: the prompt teaches the language
    covers: [agent.safety.context]
    model: {go: [return_result(1)]}
    expect: {requests: [{mentions: [let, while, print, slice]}]}
  - name: the prompt shows signatures and bounds
    covers: [agent.safety.context]
    agent:
      methods:
        rate_shop: {doc: Stars for a shop., params: {shop_code: {type: string}}, returns: {type: boolean}}
      agentic: {go: {returns: {type: number, maximum: 573}}}
    model: {go: [return_result(1)]}
    expect:
      requests: [{mentions: [rate_shop, shop_code, boolean, Stars for a shop., "573"]}]
  - name: a long print and a long value are cut
    covers: [agent.safety.context]
    model:
      go:
        - 'let s = "x"; for (i in range(16)) { s = s + s } s = upper("head") + s + upper("tail"); print(s); s'
        - return_result(len(s))
    expect:
      output: 65544
      requests: [{}, {mentions: [HEADxx], omits: [xxTAIL]}]

  - name: reads, calls and refusals are all in the trace
    covers: [agent.trace.crossings]
    agent: {fields: {n: 1}, methods: {add: {params: {k: {}}}}, agentic: {go: {}}}
    tools: {add: {results: [{value: 2}, {error: full}]}}
    model: {go: [self.add(self.add(self.n)), self.other, return_result(0)]}
    expect:
      trace:
        - agent_started
        - {kind: cell_started, cell: 0, code: self.add(self.add(self.n))}
        - {kind: field_read, field: n}
        - {kind: tool_call_started, tool: add, args: {k: 1}}
        - {kind: tool_call_completed, tool: add}
        - {kind: tool_call_started, tool: add, args: {k: 2}}
        - {kind: tool_call_failed, tool: add}
        - {kind: cell_completed, outcome: error}
        - cell_started
        - {kind: host_refused, name: other}
        - {kind: cell_completed, outcome: error}
        - cell_started
        - {kind: cell_completed, outcome: signal}
        - {kind: agent_completed, output: 0}
  - name: a failed call ends its trace with the error
    covers: [agent.safety.failure-event]
    agent: {agentic: {go: {max_cells: 1}}}
    model: {go: ["1"]}
    expect:
      error: MaxCellsExceededError
      trace: [agent_started, cell_started, cell_completed, {kind: agent_failed, error: MaxCellsExceededError}]
  - name: a provider's failure is not retried
    covers: [agent.driver.failure]
    model: {go: ["1", {error: overloaded}]}
    expect: {error: DriverError}

  - name: the first fenced block is the cell
    covers: [agent.driver.text]
    driver: completion
    model: {go: ["Here:\n```cellscript\nreturn_result(1)\n```\nor\n```\nreturn_result(2)\n```"]}
    expect: {output: 1}
  - name: a labelled block is the cell wherever it stands
    covers: [agent.safety.one-cell]
    driver: completion
    model: {go: ["Not:\n```text\nreturn_result(1)\n```\nBut:\n```cellscript\nreturn_result(2)\n```"]}
    expect: {output: 2}
  - name: of two blocks with no label neither is run
    covers: [agent.safety.one-cell]
    driver: completion
    model: {go: ["```\nreturn_result(1)\n```\nor\n```\nreturn_result(2)\n```", return_result(3)]}
    expect: {output: 3}
  - name: a block in other reasoning or in unknown tags is no cell
    covers: [agent.safety.no-prose]
    driver: completion
    model:
      go:
        - "[THINK]```\nreturn_result(1)\n```[/THINK]No."
        - "<ponder>\n```\nreturn_result(2)\n```\n</ponder>"
        - return_result(3)
    expect: {output: 3}
  - name: a reply that is all code needs no fence
    covers: [agent.driver.text]
    driver: completion
    model: {go: ["let a = 2\nreturn_result(a)"]}
    expect: {output: 2}
  - name: three replies without code end the call
    covers: [agent.driver.text]
    driver: completion
    model: {go: [{code: I would rather not., times: 3}]}
    expect: {error: DriverError, absent: [cell_started]}
  - name: prose with parentheses is no cell
    covers: [agent.safety.no-prose]
    driver: completion
    model: {go: [Sorry (really), return_result(1)]}
    expect: {each: {cell_started: [{code: return_result(1)}]}}
  - name: a block that was cut short is no cell
    covers: [agent.safety.no-prose]
    driver: completion
    model: {go: ["```\nreturn_result(1)\nlet", "```\nreturn_result(2)\n```"]}
    expect: {output: 2, each: {cell_started: [{}]}}
  - name: a draft inside reasoning is no cell
    covers: [agent.safety.no-prose]
    driver: completion
    model: {go: ["<think>\n```\nreturn_result(1)\n```\n</think>\n```\nreturn_result(2)\n```"]}
    expect: {output: 2}
  - name: a required key that every object seems to have
    covers: [agent.safety.schemas]
    agent: {agentic: {go: {returns: {type: object, required: [toString]}, max_retries: 0}}}
    model: {go: ["return_result({})"]}
    expect: {error: ReturnContractError}
  - name: an unknown type is refused before any cell
    covers: [agent.safety.schemas]
    agent: {agentic: {go: {returns: {type: numbr}}}}
    expect: {error: AgentDefinitionError}
  - name: a bound under the wrong keyword is refused
    covers: [agent.safety.schemas]
    agent: {agentic: {go: {returns: {type: array, items: {type: number, max: 5}}}}}
    expect: {error: AgentDefinitionError}
