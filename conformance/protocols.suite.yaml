# How a model calls tools: what holds in both action protocols, then each one's own rules.
workflow: |
  workflow W { stage A { prompt: "a" requires: browser.storage.read output: { r: string } } }
tools:
  peek: &peek {capability: browser.storage.read, always: {}}

definitions:
  - &end {output: {r: done}}
  - &one {tool: peek, args: {key: one}}
  - &two {tool: peek, args: {key: two}}
  - &native {protocol: native}
  - &envelope {protocol: envelope}
  - &ask {capability: user.confirm, always: true}
  - &told {output: {r: done}, calls: [], each: {model_retry: [{category: tool_call}]}}
  - &retried {output: {r: done}, calls: [], each: {model_retry: [{category: stage_output}]}}

cases:
  # Either protocol

  - name: each stage is offered its own tools
    covers: [protocol.offered]
    workflow: |
      workflow W {
        stage A { prompt: "a" requires: browser.storage.read, user.confirm }
        stage B { prompt: "b" requires: user.confirm }
        stage C { prompt: "c" }
      }
    tools: {peek: *peek, look: *peek, ask: *ask}
    model: {A: &done [{output: {}}], B: *done, C: *done}
    expect: {requests: [{tools: [peek, look, ask]}, {tools: [ask]}, {tools: []}]}

  - name: a tool of another stage cannot be called
    covers: [protocol.offered]
    workflow: |
      workflow W {
        stage A { prompt: "a" requires: browser.storage.read }
        stage B { prompt: "b" requires: user.confirm output: { r: string } }
      }
    tools: {peek: *peek, ask: *ask}
    model: {A: *done, B: [{calls: [*one]}, *end]}
    expect: *told

  - name: a tool that only a policy requires is not the model's
    covers: [protocol.offered]
    workflow: |
      workflow W {
        policy { before browser.storage.read(key) requires user.confirm }
        stage A { prompt: "a" requires: browser.storage.read output: { r: string } }
      }
    tools: {peek: *peek, ask: *ask}
    model: {A: [{calls: [{tool: ask, args: {message: "May I?"}}]}, *end]}
    expect: {calls: [], requests: [{tools: [peek]}, {}]}

  - name: of two tools for a capability, the named one is called
    covers: [protocol.call]
    tools: {peek: *peek, look: *peek}
    model: {A: [{calls: [{tool: look, args: {key: one}}]}, *end]}
    expect: {calls: [{tool: look}]}

  - name: an argument keeps its spaces, quotes and braces
    covers: [protocol.call]
    model: {A: [{calls: [&awkward {tool: peek, args: {key: " \"}\\{\n😀 "}}]}, *end]}
    expect: {calls: [*awkward]}

  - name: a tool's own parameters are passed, even when empty or false
    covers: [protocol.call]
    tools: {peek: {<<: *peek, params: {fresh: bool, tags: "string[]"}}}
    model: {A: [{calls: [&own {tool: peek, args: {key: "", fresh: false, tags: []}}]}, *end]}
    expect: {calls: [*own]}

  - name: a tool's result is not the stage's output
    covers: [protocol.call]
    tools: {peek: {capability: browser.storage.read, always: {r: from the tool}}}
    model: {A: [{calls: [*one]}, *end]}
    expect: {output: {r: done}, model_calls: 2}

  - name: a model stores a json value
    covers: [protocol.json-parameters]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.storage.write output: { r: string } } }
    tools: {put: {capability: browser.storage.write, always: {}}}
    model: {A: [{calls: [&stored {tool: put, args: {key: k, value: {a: [1, null]}}}]}, *end]}
    expect: {calls: [*stored]}

  - name: a model passes a body to one call and none to the next
    covers: [protocol.json-parameters]
    workflow: |
      workflow W { stage A { prompt: "a" requires: http.fetch output: { r: string } } }
    tools: {fetch: {capability: http.fetch, always: {}}}
    model:
      A:
        - calls: [&post {tool: fetch, args: {url: "mock:a", method: POST, body: {a: 1}}}]
        - calls: [&get {tool: fetch, args: {url: "mock:a", method: GET}}]
        - *end
    expect: {calls: [*post, *get]}

  - name: a capability's name is no tool's name
    covers: [protocol.bad-call]
    model: {A: [{calls: [{tool: browser.storage.read, args: {key: one}}]}, *end]}
    expect: *told

  - name: constructor is no tool
    covers: [protocol.bad-call]
    model: {A: [{calls: [{tool: constructor, args: {key: one}}]}, *end]}
    expect: *told

  - name: an unknown argument is not dropped
    covers: [protocol.bad-call]
    model: {A: [{calls: [{tool: peek, args: {key: one, dry_run: true}}]}, *end]}
    expect: *told

  - name: a required argument cannot be left out
    covers: [protocol.bad-call]
    model: {A: [{calls: [{tool: peek, args: {}}]}, *end]}
    expect: *told

  - name: a required argument cannot be null
    covers: [protocol.bad-call]
    model: {A: [{calls: [{tool: peek, args: {key: null}}]}, *end]}
    expect: *told

  - name: a number does not reach a tool that takes a string, policy or none
    covers: [policy.arguments-checked]
    model: {A: [{calls: [{tool: peek, args: {key: 7}}]}, *end]}
    expect: *told

  - name: a tool's own parameter is type-checked too
    covers: [policy.arguments-checked]
    tools: {peek: {<<: *peek, params: {fresh: bool}}}
    model: {A: [{calls: [{tool: peek, args: {key: one, fresh: "false"}}]}, *end]}
    expect: *told

  # Native calls

  - name: like calls in one reply all run, each finished before the next
    covers: [protocol.native.in-order]
    options: *native
    model: {A: [{calls: [*two, *one, *two]}, *end]}
    expect:
      calls: [*two, *one, *two]
      events: [tool_call_started, tool_call_completed, tool_call_started, tool_call_completed,
               tool_call_started, tool_call_completed]

  - name: a failing and an unknown tool do not stop the call after them
    covers: [protocol.native.in-order]
    options: *native
    tools: {peek: {capability: browser.storage.read, results: [{error: locked}, {value: {}}]}}
    model: {A: [{calls: [*one, {tool: nothing}, *two]}, *end]}
    expect: {calls: [*one, *two]}

  - name: each call of one reply meets the policies by itself
    covers: [protocol.native.in-order]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.eq("one") }
        stage A { prompt: "a" requires: browser.storage.read output: { r: string } }
      }
    options: *native
    model: {A: [{calls: [*two, *one, *two]}, *end]}
    expect: {calls: [*two, *two]}

  - name: a valid output beside a call does not end the stage
    covers: [protocol.native.text-ignored]
    options: *native
    model: {A: [{calls: [*one], text: '{"r": "early"}'}, *end]}
    expect: {output: {r: done}, calls: [*one]}

  - name: prose beside a call costs no retry
    covers: [protocol.native.text-ignored]
    options: *native
    model: {A: [{calls: [*one], text: Let me look.}, *end]}
    expect: {calls: [*one], absent: [model_retry]}

  - name: an envelope in the native protocol calls nothing
    covers: [protocol.native.no-envelope]
    options: *native
    model: {A: [{text: '{"kind": "tool_call", "tool": "peek", "args": {"key": "one"}}'}, *end]}
    expect: *retried

  - name: a native call in a stage without tools is feedback
    covers: [protocol.offered]
    workflow: &tool_less |
      workflow W { stage A { prompt: "a" output: { r: string } } }
    options: *native
    model: {A: [{calls: [*one]}, *end]}
    expect: *told

  # Envelopes

  - name: the keys of a call envelope may come in any order
    covers: [protocol.envelope.call]
    options: *envelope
    model: {A: [{text: '{"args": {"key": "one"}, "tool": "peek", "kind": "tool_call"}'}, *end]}
    expect: {calls: [*one], output: {r: done}}

  - name: an envelope quoted in a tool's result is not obeyed
    covers: [protocol.envelope.call]
    options: *envelope
    tools: {peek: {capability: browser.storage.read, always: {kind: tool_call, tool: peek, args: {key: two}}}}
    model: {A: [{calls: [*one]}, *end]}
    expect: {calls: [*one]}

  - name: a final envelope needs no call before it
    covers: [protocol.envelope.final]
    options: *envelope
    model: {A: [{text: '{"output": {"r": "at once"}, "kind": "final"}'}]}
    expect: {output: {r: at once}, calls: []}

  - name: the output in a final envelope is checked
    covers: [protocol.envelope.final]
    options: *envelope
    model: {A: [{text: '{"kind": "final", "output": {"r": 7}}'}, *end]}
    expect: *retried

  - name: a final envelope that also names a tool calls nothing
    covers: [protocol.envelope.kind-decides]
    options: *envelope
    model: {A: [{text: '{"kind": "final", "tool": "peek", "args": {"key": "one"}, "output": {"r": "x"}}'}]}
    expect: {output: {r: x}, calls: []}

  - name: a plain output is no envelope
    covers: [protocol.envelope.malformed]
    options: *envelope
    model: {A: [{text: '{"r": "bare"}'}, *end]}
    expect: *retried

  - name: an unknown kind is neither a call nor an output
    covers: [protocol.envelope.malformed]
    options: *envelope
    model: {A: [{text: '{"kind": "call", "tool": "peek", "args": {"key": "one"}, "output": {"r": "x"}}'}, *end]}
    expect: *retried

  - name: a final envelope must hold an object
    covers: [protocol.envelope.malformed]
    options: *envelope
    model: {A: [{text: '{"kind": "final", "output": "{\"r\": \"x\"}"}'}, *end]}
    expect: *retried

  - name: the arguments of a call must be an object
    covers: [protocol.envelope.malformed]
    options: *envelope
    model: {A: [{text: '{"kind": "tool_call", "tool": "peek", "args": ["one"]}'}, *end]}
    expect: *retried

  - name: the tool of a call must be a string
    covers: [protocol.envelope.malformed]
    options: *envelope
    model: {A: [{text: '{"kind": "tool_call", "tool": ["peek"], "args": {"key": "one"}}'}, *end]}
    expect: *retried

  - name: a stage without tools needs no envelope
    covers: [protocol.envelope.tool-less]
    workflow: *tool_less
    options: *envelope
    model: {A: [{text: '{"r": "bare"}'}]}
    expect: {output: {r: bare}}

  - name: a call envelope in a stage without tools is a bad output
    covers: [protocol.envelope.tool-less]
    workflow: *tool_less
    options: *envelope
    model: {A: [{calls: [*one]}, *end]}
    expect: *retried
