# A user's own tools, adapters, executors and sinks, where they do more than give JSON.
host_code: {}
workflow: |
  workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: json } } }

definitions:
  - &reading {capability: browser.storage.read}
  - &shelf {peek: {<<: *reading, always: jar}}
  - &done {output: {}}
  - &call {calls: [{tool: peek, args: {key: k}}]}
  - &refused {error: StageOutputValidationError}
  - &text |
    workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string } } }
  - &texts |
    workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string[] } } }
  - &with_tool |
    workflow W { stage A { prompt: "a" requires: browser.storage.read } }
  - &plain |
    workflow W { stage A { prompt: "a" } }
  - &own {host_code: {own_executor: true}, options: {protocol: native}, workflow: *with_tool, tools: *shelf}
  - &thought {workflow: *plain, model: {A: [{stream: [{text: hmm, channel: reasoning}, "{}"]}]}}
  - &shown {each: {model_delta: [{channel: reasoning, text: hmm}, {channel: assistant}]}}

cases:
  # Results that are no JSON

  - name: a set is no JSON
    covers: [host.json-only]
    tools: {peek: {<<: *reading, always: {v: {$set: [1]}}}}
    expect: *refused

  - name: bytes in a list are no JSON
    covers: [host.json-only]
    tools: {peek: {<<: *reading, always: {v: [1, {$bytes: ab}]}}}
    expect: *refused

  - name: a date in an object is no JSON
    covers: [host.json-only]
    tools: {peek: {<<: *reading, always: {v: {a: 1, when: {$date: '2026-01-02T03:04:05+00:00'}}}}}
    expect: *refused

  - name: a function is no JSON
    covers: [host.json-only]
    tools: {peek: {<<: *reading, always: {v: {$function: null}}}}
    expect: *refused

  - name: an infinite number is no JSON
    covers: [host.json-only]
    tools: {peek: {<<: *reading, always: {v: [{$json: '1e999'}]}}}
    expect: *refused

  - name: half a pair in a json value is refused
    covers: [host.json-only]
    tools: {peek: {<<: *reading, always: {v: [{$json: '"\ud800"'}]}}}
    expect: *refused

  - name: half a pair in a key is refused
    covers: [host.json-only]
    tools: {peek: {<<: *reading, always: {v: {$json: '{"\udc00": 1}'}}}}
    expect: *refused

  - name: half a pair in a list of strings is refused
    covers: [host.json-only]
    workflow: *texts
    tools: {peek: {<<: *reading, always: {v: [a, {$json: '"\ud800a"'}]}}}
    expect: *refused

  - name: a string may not end in a first half
    covers: [host.json-only]
    workflow: *text
    tools: {peek: {<<: *reading, always: {v: {$json: '"a\udbff"'}}}}
    expect: *refused

  - name: a first half needs a second one
    covers: [host.json-only]
    workflow: *text
    tools: {peek: {<<: *reading, always: {v: {$json: '"\ud800\ue000"'}}}}
    expect: *refused

  - name: a second half may not follow a whole pair
    covers: [host.json-only]
    workflow: *text
    tools: {peek: {<<: *reading, always: {v: {$json: '"\ud800\udc00\udfff"'}}}}
    expect: *refused

  - name: every kind of JSON value, and the characters beside the surrogates, are kept
    covers: [host.json-only]
    tools:
      peek:
        <<: *reading
        always: &kept {v: [null, true, false, 0, -1.5, "", [], {}, {"\U00010000": ["\ue000\U00010000\ue000\ud7ff\U0010FFFFa"]}]}
    expect: {output: *kept}

  - name: a list that stands twice in a result is no cycle
    covers: [host.shared-value]
    tools: {peek: {<<: *reading, always: {v: {$twice: [1]}}}}
    expect: {output: {v: [[1], [1]]}}

  - name: a result that holds itself is refused
    covers: [host.any-result]
    tools: {peek: {<<: *reading, always: {v: {$cycle: [1]}}}}
    expect: *refused

  - name: a model is shown a result that holds a date
    covers: [host.any-result]
    workflow: *with_tool
    tools: {peek: {<<: *reading, always: {when: {$date: "2026-01-02T03:04:05+00:00"}}}}
    model: {A: [*call, *done]}
    expect: {output: {}}

  - name: outputs are taken from a record by name
    covers: [host.records]
    tools: {peek: {<<: *reading, always: {$record: {v: [{$record: {n: 1}}], other: 2}}}}
    expect: {output: {v: [{n: 1}]}}

  - name: a model is shown a record as JSON, and a path as its text
    covers: [host.records]
    workflow: *with_tool
    tools: {peek: {<<: *reading, results: [{value: {$record: {jar: [null]}}}, {value: {$path: /shelf/jar}}]}}
    model: {A: [*call, *call, *done]}
    expect:
      requests: [{}, {results: [{jar: [null]}]}, {results: [/shelf/jar]}]
      each: {tool_call_completed: [{}, {preview: /shelf/jar}]}

  - name: whatever a tool raises is feedback, in its own words
    covers: [host.any-error]
    workflow: *with_tool
    tools:
      peek:
        <<: *reading
        results:
          - value: {$raise: lookup}
          - value: {$raise: type}
          - value: {$raise: timeout}
          - value: {$raise: io}
          - value: {$raise: custom}
          - value: {$raise: bare}
    model: {A: [{<<: *call, times: 6}, *done]}
    expect:
      requests: [{}, &told {results: [raised by the host]}, *told, *told, *told, *told, *told]
      each: {tool_call_failed: [&words {message_contains: raised by the host}, *words, *words, *words, *words, *words]}

  - name: an error of the user's own class is wrapped in a deterministic stage
    covers: [host.any-error]
    tools: {peek: {<<: *reading, always: {$raise: custom}}}
    expect: {error: ToolInvocationError, error_mentions: [peek, raised by the host]}

  - name: a tool's own denial ends a deterministic stage as a denial
    covers: [host.own-errors]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") } }
    tools: {peek: {<<: *reading, always: {$raise: PolicyDeniedError}}}
    expect: {error: PolicyDeniedError, events: [tool_call_failed]}

  - name: a tool's error that is no feedback ends a model stage
    covers: [host.own-errors]
    workflow: *with_tool
    tools: {peek: {<<: *reading, always: {$raise: DataUnavailableError}}}
    model: {A: [*call]}
    expect: {error: DataUnavailableError}

  - name: a model is shown a native call's failure as one that it may try again
    covers: [host.failure-shape]
    workflow: *with_tool
    options: {protocol: native}
    tools: {peek: {<<: *reading, always: {$raise: ToolInvocationError}}}
    model: {A: [*call, *done]}
    expect: {requests: [{}, {results: [{ok: false, retryable: true}]}]}

  # A stage executor. A call names its capability, and after a slash its tool.

  - name: an executor gets the context of its stage, and the results of its calls
    covers: [host.executor]
    <<: *own
    workflow: |
      workflow Pond {
        input { place: string }
        stage A { prompt: "Count." requires: user.confirm output: { n: number m: number } }
        stage B { prompt: "Look." input: A.n requires: browser.storage.read }
      }
    inputs: {place: mill}
    options: {protocol: native, max_steps: 7}
    tools: {peek: {<<: *reading, always: jar}, browse: {<<: *reading, always: tin}, ask: {capability: user.confirm}}
    model:
      A: [{output: {n: 1, m: 2}}]
      B: [{calls: [&look {tool: browser.storage.read, args: {key: k}}, {<<: *look, tool: browser.storage.read/browse}]}, *done]
    expect:
      each: {tool_call_started: [{tool: peek}, {tool: browse}]}
      requests:
        - results: [{workflow: Pond, prompt: Count., reads: {input.place: mill}, capabilities: [user.confirm], max_steps: 7}]
        - {results: [{inputs: {place: mill}, reads: {A.n: 1}, capabilities: [browser.storage.read]}], omits: [A.m]}
        - results: [{results: [jar, tin]}]

  - name: an executor's call passes the policies
    covers: [host.executor]
    <<: *own
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.eq("k") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    model: {A: [{calls: [*look]}]}
    expect: {error: PolicyDeniedError, calls: []}

  - name: a deny that cannot judge an executor's argument reports a denial, and ends the run
    covers: [host.executor, policy.evaluation-error]
    <<: *own
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.contains("secret") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    model: {A: [{calls: [{<<: *look, args: {key: [shelf]}}]}]}
    expect: {error: PolicyEvaluationError, calls: [], each: {policy_checked: [{stage: A, policy_kind: deny, denied: true}]}}

  - name: an executor's text for a path is a path to a deny
    covers: [host.executor]
    <<: *own
    workflow: |
      workflow W {
        policy { deny fs.read(path) if path.eq("/pond/key") }
        stage A { prompt: "a" requires: fs.read }
      }
    tools: {read: {capability: fs.read}}
    model: {A: [{calls: [{tool: fs.read, args: {path: /pond/reeds/../key}}]}]}
    expect: {error: PolicyDeniedError, calls: []}

  - name: an executor cannot use a capability that its stage does not require
    covers: [host.executor]
    <<: *own
    workflow: *plain
    model: {A: [{calls: [*look]}]}
    expect: &no_tool {error: MissingCapabilityError, calls: []}

  - name: an executor cannot call a tool under another capability than its own
    covers: [host.executor]
    <<: *own
    tools: {<<: *shelf, ask: {capability: user.elicit, always: a}}
    model: {A: [{calls: [{tool: browser.storage.read/ask, args: {question: q}}]}]}
    expect: *no_tool

  - name: an executor's call of an unknown tool reaches no other
    covers: [host.executor]
    <<: *own
    model: {A: [{calls: [{<<: *look, tool: browser.storage.read/browse}]}]}
    expect: *no_tool

  - name: an executor's output may not have an unknown field
    covers: [host.executor]
    <<: *own
    model: {A: [{output: {note: n}}]}
    expect: *refused

  - name: an executor's list may not hold itself
    covers: [host.any-result]
    <<: *own
    workflow: &any_output |
      workflow W { stage A { prompt: "a" output: { v: json } } }
    model: {A: [{output: {v: {$cycle: [1]}}}]}
    expect: *refused

  - name: an executor's object may not hold itself
    covers: [host.any-result]
    <<: *own
    workflow: *any_output
    model: {A: [{output: {v: {$cycle: {a: 1}}}}]}
    expect: *refused

  # An agent that is built by hand

  - name: the round limit of an agent holds for a run with no options at all
    covers: [run.defaults-apply]
    workflow:
      ir:
        ir_version: "0.1"
        kind: workflow_ir
        source: {frontend: suite, file: none}
        workflow: {id: W, entry: A, exits: [A], transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}}
        inputs: []
        capabilities: [browser.storage.read]
        policies: []
        nodes: [{id: A, annotations: [], prompt: a, reads: [], writes: [], requires: [*reading], transitions: []}]
    defaults: {max_tool_rounds: 1}
    tools: *shelf
    model: {A: [*call, *call]}
    expect: {error: ModelOutputValidationError, calls: [{tool: peek}]}

  # A sink

  - name: a slow sink has each event before the run goes on
    covers: [host.sink]
    host_code: &slow {slow_sink: true}
    workflow: |
      workflow W {
        policy {
          deny browser.storage.read(key) if key.eq("secret")
          before browser.storage.read(key) requires user.confirm
        }
        stage A { prompt: "a" requires: browser.storage.read }
        stage B { prompt: "b" }
      }
    tools:
      peek: {<<: *reading, results: [{value: jar}, {error: locked}]}
      ask: {capability: user.confirm, results: [{value: true, times: 2}, {value: false}]}
    model:
      A: [{<<: *call, times: 3}, {calls: [{tool: peek, args: {key: secret}}]}, *done]
      B: [{stream: ['{"a"', ": 1}"]}, *done]
    expect: {path: [A, B], each: {model_retry: [{}, {}, {}, {}], policy_denied: [{}, {}]}}

  - name: a slow sink has the failure before the caller does
    covers: [host.sink]
    host_code: *slow
    tools: {peek: {<<: *reading, results: [{error: locked}]}}
    expect: {error: ToolInvocationError}

  # An adapter

  - name: a model stage after a deterministic one needs a model before either starts
    covers: [host.model]
    host_code: {model: missing}
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") } stage B { prompt: "b" } }
    tools: *shelf
    expect: {fails: true, trace: [], calls: []}

  - name: a stream that ends without its reply is asked for again
    covers: [host.unfinished-stream]
    host_code: {model: unfinished}
    workflow: *plain
    model: {A: [{malformed: cut}, *done]}
    expect: {output: {}, each: {model_retry: [{attempt: 1}], model_completed: [{}]}}

  - name: an adapter is not asked for its reasoning by default
    covers: [host.reasoning]
    host_code: {model: discreet}
    <<: *thought
    expect: {each: {model_delta: [{channel: assistant}]}}

  - name: an adapter is asked for its reasoning if the run opts in
    covers: [host.reasoning]
    host_code: {model: discreet, run_reasoning: raw}
    <<: *thought
    expect: *shown

  - name: an adapter is asked for its reasoning if it opts in itself
    covers: [host.reasoning]
    host_code: {model: thinking, run_reasoning: none}
    <<: *thought
    expect: *shown
