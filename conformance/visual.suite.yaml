# Visual documents. Each case changes one thing in the valid document below.
definitions:
  - &topic {kind: input, inputId: in-topic}
  - &text {kind: node_output, stateId: st-a, outputId: out-text}
  - &maybe {kind: node_output, stateId: st-a, outputId: out-maybe}
  - &ok {kind: ref, ref: {kind: node_output, stateId: st-a, outputId: out-ok}}
  - &n {kind: ref, ref: {kind: node_output, stateId: st-a, outputId: out-n}}
  - &url {kind: bound, binding: url}
  - &word {kind: literal, type: string, value: w}
  - &two {kind: literal, type: number, value: 2}
  - &input {id: in-topic, name: topic, type: string}
  - &output {id: out-text, name: text, type: string, optional: false}
  - &B
    id: st-b
    name: B
    isEntry: false
    isExit: true
    prompt: b
    requires: []
    outputs: []
    execution: {kind: model}
  - &C {<<: *B, id: st-c, name: C}
  - &A
    <<: *B
    id: st-a
    name: A
    isEntry: true
    isExit: false
    outputs:
      - *output
      - {id: out-maybe, name: maybe, type: string, optional: true}
      - {id: out-ok, name: ok, type: bool, optional: false}
      - {id: out-n, name: n, type: number, optional: false}
  - &ask {kind: tool, capability: user.elicit, args: [{name: question, value: *text}]}
  - &asking {id: st-b, name: B, isEntry: false, isExit: true, requires: [], outputs: [], execution: *ask}
  - &to_B {id: to-b, sourceStateId: st-a, targetStateId: st-b, order: 10, guard: {kind: always}}
  - &to_C {<<: *to_B, id: to-c, targetStateId: st-c, order: 9}
  - &data {id: data, source: *text, targetStateId: st-b, optional: false}
  - &fetch {capability: http.fetch, bindings: [url]}
  - &confirm {capability: user.confirm, args: [{name: message, value: *url}]}
  - &is_w {kind: method_call, receiver: {kind: ref, ref: *url}, method: eq, args: [*word]}
  - &before {id: p1, label: ask first, kind: before, trigger: *fetch, requires: [*confirm]}
  - &deny {id: p2, label: not there, kind: deny, trigger: *fetch, requires: [], condition: *is_w}
  - &header {id: W, inputs: [*input]}
  - &document
    schemaVersion: "0.1"
    workflow: *header
    states: [*A, *B]
    controlEdges: [*to_B]
    dataEdges: []
    policies: []

cases:
  - name: a document with every field compiles
    covers: [visual.shape]
    workflow:
      visual:
        <<: *document
        policies: [*before, *deny]
        dataEdges: [*data]
    expect:
      compiles: true
      ir:
        workflow: {id: W, entry: A, exits: [B]}

  - name: a list cannot be null
    covers: [visual.shape]
    workflow:
      visual:
        <<: *document
        dataEdges: null
    expect: {rejected: visual.shape}

  - name: a data edge must say whether it is optional
    covers: [visual.shape]
    workflow:
      visual:
        <<: *document
        dataEdges: [{id: data, source: *text, targetStateId: st-b}]
    expect: {rejected: visual.shape}

  - name: an order cannot be negative
    covers: [visual.shape]
    workflow:
      visual:
        <<: *document
        controlEdges: [{<<: *to_B, order: -1}]
    expect: {rejected: visual.shape}

  - name: arithmetic is not spelt bin_op
    covers: [visual.shape]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges:
          - *to_B
          - <<: *to_C
            guard:
              kind: if
              condition: {kind: compare, op: gt, left: *n, right: {kind: bin_op, op: add, left: *n, right: *n}}
    expect: {rejected: visual.shape}

  - name: a state has no place on the canvas
    covers: [visual.unknown-fields]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, position: {x: 1, y: 2}}]
    expect: {rejected: visual.shape}

  - name: an input cannot say that it is optional
    covers: [visual.unknown-fields]
    workflow:
      visual:
        <<: *document
        workflow: {id: W, inputs: [{<<: *input, optional: true}]}
    expect: {rejected: visual.shape}

  - name: a misspelt condition does not leave a before policy unconditional
    covers: [visual.unknown-fields]
    workflow:
      visual:
        <<: *document
        policies: [{<<: *before, conditon: *is_w}]
    expect: {rejected: visual.shape}

  - name: a condition is a known field, and so is a tool state's prompt
    covers: [visual.unknown-fields]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *asking, prompt: Ask.}]
        policies: [*deny]
    expect: {compiles: true}

  - name: a later schema version is refused
    covers: [visual.schema-version]
    workflow:
      visual:
        <<: *document
        schemaVersion: "0.2"
    expect: {rejected: visual.schema-version}

  - name: version 0.1 is accepted
    covers: [visual.schema-version]
    workflow:
      visual:
        <<: *document
    expect: {compiles: true}

  - name: an id cannot be empty
    covers: [visual.ids]
    workflow:
      visual:
        <<: *document
        controlEdges: [{<<: *to_B, id: ""}]
    expect: {rejected: visual.ids}

  - name: two inputs cannot share an id
    covers: [visual.ids]
    workflow:
      visual:
        <<: *document
        workflow: {id: W, inputs: [*input, {<<: *input, name: other}]}
    expect: {rejected: visual.ids}

  - name: outputs of two states may share an id and a name
    covers: [visual.ids, visual.unique-names]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, outputs: [*output]}]
    expect: {compiles: true}

  - name: an edge cannot name a state by its name
    covers: [visual.known-ids]
    workflow:
      visual:
        <<: *document
        controlEdges: [{<<: *to_B, targetStateId: B}]
    expect: {rejected: visual.known-ids}

  - name: an output's id is looked up in its own state
    covers: [visual.known-ids]
    workflow:
      visual:
        <<: *document
        dataEdges: [{<<: *data, source: {<<: *text, stateId: st-b}}]
    expect: {rejected: visual.known-ids}

  - name: a data edge to no state is not dropped
    covers: [visual.known-ids]
    workflow:
      visual:
        <<: *document
        dataEdges: [{<<: *data, targetStateId: gone}]
    expect: {rejected: visual.known-ids}

  - name: an id may be any text, even another state's name
    covers: [visual.known-ids, visual.names]
    workflow:
      visual:
        <<: *document
        states: [{<<: *A, id: B}, {<<: *B, id: 1 é}]
        controlEdges: [{<<: *to_B, sourceStateId: B, targetStateId: 1 é}]
    expect:
      compiles: true
      ir:
        inputs: [{id: topic}]
        nodes: [{id: A, transitions: [{to: B}]}, {id: B}]

  - name: a state's name has no space
    covers: [visual.names]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, name: Last step}]
    expect: {rejected: visual.names}

  - name: a workflow's id has no hyphen
    covers: [visual.names]
    workflow:
      visual:
        <<: *document
        workflow: {<<: *header, id: my-flow}
    expect: {rejected: visual.names}

  - name: an output's name cannot start with an underscore
    covers: [visual.names]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, outputs: [{<<: *output, name: _text}]}]
    expect: {rejected: visual.names}

  - name: two states cannot share a name
    covers: [visual.unique-names]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, {<<: *C, name: B}]
        controlEdges: [*to_B, *to_C]
    expect: {rejected: names.unique-stages}

  - name: two outputs of a state cannot share a name
    covers: [visual.unique-names]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, outputs: [*output, {<<: *output, id: other}]}]
    expect: {rejected: names.unique-outputs}

  - name: a type carries no optional marker
    covers: [visual.types]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, outputs: [{<<: *output, type: "string?"}]}]
    expect: {rejected: types.known}

  - name: a number is no string literal
    covers: [visual.types]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *asking, execution: {<<: *ask, args: [{name: question, value: {<<: *word, value: 1}}]}}]
    expect: {rejected: ir.literal-fits-type}

  - name: an output may be an optional array
    covers: [visual.types]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, outputs: [{<<: *output, type: "string[]", optional: true}]}]
    expect:
      compiles: true
      ir:
        nodes: {B: {writes: [{name: text, type: "string[]", optional: true}]}}

  - name: the first state is not the entry by default
    covers: [visual.one-entry]
    workflow:
      visual:
        <<: *document
        states: [{<<: *A, isEntry: false}, *B]
    expect: {rejected: visual.one-entry}

  - name: two states cannot both be the entry
    covers: [visual.one-entry]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, isEntry: true}]
    expect: {rejected: visual.one-entry}

  - name: the run starts at the entry, wherever it is listed
    covers: [visual.one-entry]
    workflow:
      visual:
        <<: *document
        states: [*B, *A]
    inputs: {topic: t}
    model:
      A:
        - output: {text: t, ok: true, n: 1}
      B: [{output: {}}]
    expect: {path: [A, B]}

  - name: the entry need not be listed first
    covers: [visual.one-entry]
    workflow:
      visual:
        <<: *document
        states: [*C, *B, *A]
        controlEdges: [*to_B, *to_C]
    expect:
      compiles: true
      ir:
        workflow: {entry: A}

  - name: the last state is not an exit by default
    covers: [visual.an-exit]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, isExit: false}]
    expect: {rejected: visual.an-exit}

  - name: an edge from an exit is not dropped
    covers: [visual.an-exit]
    workflow:
      visual:
        <<: *document
        controlEdges: [*to_B, {<<: *to_B, id: back, sourceStateId: st-b, targetStateId: st-a}]
    expect: {rejected: flow.exit-has-no-transitions}

  - name: one state may be entry and exit
    covers: [visual.an-exit]
    workflow:
      visual:
        <<: *document
        states: [{<<: *B, isEntry: true}]
        controlEdges: []
    expect:
      compiles: true
      ir:
        workflow: {entry: B, exits: [B]}

  - name: a model state cannot leave out its prompt
    covers: [visual.model-prompt]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *asking, execution: {kind: model}}]
    expect: {rejected: visual.model-prompt}

  - name: a tool state without a prompt gets the empty one
    covers: [visual.model-prompt]
    workflow:
      visual:
        <<: *document
        states: [*A, *asking]
    expect:
      compiles: true
      ir:
        nodes: {B: {prompt: ""}}

  - name: blanks are no prompt
    covers: [visual.prompt-kept]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, prompt: " \n"}]
    expect: {rejected: visual.model-prompt}

  - name: a prompt keeps its indentation
    covers: [visual.prompt-kept]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, prompt: " one\n  two "}]
    expect:
      compiles: true
      ir:
        nodes: {B: {prompt: " one\n  two "}}

  - name: two edges from a state cannot share an order
    covers: [visual.unique-order]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges: [*to_B, {<<: *to_C, order: 10}]
    expect: {rejected: visual.unique-order}

  - name: orders are sorted as numbers, and counted afresh for each state
    covers: [visual.unique-order]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, isExit: false}, *C]
        controlEdges: [*to_B, *to_C, {<<: *to_C, id: on, sourceStateId: st-b}]
    expect:
      compiles: true
      ir:
        nodes:
          A: {transitions: [{to: C, priority: 0}, {to: B, priority: 1}]}
          B: {transitions: [{to: C, priority: 0}]}

  - name: two guards cannot lead from one state to the same
    covers: [visual.one-edge-a-pair]
    workflow:
      visual:
        <<: *document
        controlEdges: [*to_B, {<<: *to_B, id: again, order: 1, guard: {kind: if, condition: *ok}}]
    expect: {rejected: visual.one-edge-a-pair}

  - name: two states may lead to each other
    covers: [visual.one-edge-a-pair]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, {<<: *C, isExit: false}]
        controlEdges: [*to_B, *to_C, {<<: *to_B, id: back, sourceStateId: st-c, targetStateId: st-a}]
    expect: {compiles: true}

  - name: data edges alone make reads, of inputs too
    covers: [visual.data-edges]
    workflow:
      visual:
        <<: *document
        dataEdges:
          - {<<: *data, source: *maybe, optional: true}
          - {<<: *data, id: more, source: *topic}
    expect:
      compiles: true
      ir:
        nodes:
          A: {reads: []}
          B:
            reads:
              - {ref: {kind: node_output, node: A, field: maybe}, optional: true, origin: visual_data_edge}
              - {ref: {kind: input, name: topic}, optional: false, origin: visual_data_edge}

  - name: a call brings its capability and its read
    covers: [visual.tool-state]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *asking, requires: [http.fetch]}]
    expect:
      compiles: true
      ir:
        capabilities: [http.fetch, user.elicit]
        nodes:
          B:
            requires: [{capability: http.fetch}, {capability: user.elicit}]
            reads: [{ref: {node: A, field: text}, optional: false, origin: visual_tool_arg}]

  - name: an output and a literal reach the tool
    covers: [visual.tool-state]
    workflow:
      visual:
        <<: *document
        states:
          - *A
          - <<: *asking
            execution:
              kind: tool
              capability: http.fetch
              args:
                - {name: url, value: *text}
                - {name: method, value: *word}
    inputs: {topic: t}
    tools: {send: {capability: http.fetch, always: {}}}
    model:
      A:
        - output: {text: "mock:a", ok: true, n: 1}
    expect:
      calls: [{tool: send, args: {url: "mock:a", method: w}}]

  - name: an object literal reaches the tool, whatever its fields
    covers: [visual.json-literals]
    workflow:
      visual:
        <<: *document
        states:
          - <<: *asking
            isEntry: true
            execution:
              kind: tool
              capability: browser.storage.write
              args:
                - {name: key, value: *word}
                - {name: value, value: {kind: literal, type: json, value: {kind: [1.5, null, true]}}}
        controlEdges: []
    inputs: {topic: t}
    tools: {put: {capability: browser.storage.write, always: {}}}
    expect:
      calls: [{tool: put, args: {key: w, value: {kind: [1.5, null, true]}}}]

  - name: an argument's output cannot have a data edge too
    covers: [visual.argument-or-edge]
    workflow:
      visual:
        <<: *document
        states: [*A, *asking]
        dataEdges: [*data]
    expect: {rejected: visual.argument-or-edge}

  - name: an argument's input may have a data edge too
    covers: [visual.argument-or-edge]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *asking, execution: {<<: *ask, args: [{name: question, value: *topic}]}}]
        dataEdges: [{<<: *data, source: *topic}]
    expect: {compiles: true}

  - name: a second argument does not replace the first
    covers: [visual.no-repeats]
    workflow:
      visual:
        <<: *document
        states:
          - *A
          - <<: *asking
            execution: {<<: *ask, args: [{name: question, value: *word}, {name: question, value: *topic}]}
    expect: {rejected: visual.no-repeats}

  - name: a parameter cannot be bound twice
    covers: [visual.no-repeats]
    workflow:
      visual:
        <<: *document
        policies: [{<<: *deny, trigger: {<<: *fetch, bindings: [url, url]}}]
    expect: {rejected: visual.no-repeats}

  - name: a value cannot come as optional and as required
    covers: [visual.no-repeats]
    workflow:
      visual:
        <<: *document
        dataEdges: [*data, {<<: *data, id: again, optional: true}]
    expect: {rejected: visual.no-repeats}

  - name: one value may go to two states
    covers: [visual.no-repeats]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges: [*to_B, *to_C]
        dataEdges: [*data, {<<: *data, id: again, targetStateId: st-c}]
    expect: {compiles: true}

  - name: a condition keeps its operators and their sides
    covers: [visual.guards]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges:
          - *to_B
          - <<: *to_C
            guard:
              kind: if
              condition:
                kind: and
                expressions:
                  - {kind: not, expression: *ok}
                  - kind: or
                    expressions:
                      - *ok
                      - {kind: compare, op: gt, left: {kind: binop, op: sub, left: *n, right: *two}, right: *two}
    inputs: {topic: t}
    model:
      A:
        - output: {text: t, ok: false, n: 5}
      C: [{output: {}}]
    expect: {path: [A, C]}

  - name: an eq guard that does not hold is passed over
    covers: [visual.guards]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges:
          - *to_B
          - <<: *to_C
            guard: {kind: eq, left: {kind: ref, ref: *text}, right: {kind: ref, ref: *topic}}
    inputs: {topic: t}
    model:
      A:
        - output: {text: other, ok: true, n: 1}
      B: [{output: {}}]
    expect: {path: [A, B]}

  - name: has_value and missing test an optional output
    covers: [visual.guards]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges:
          - {<<: *to_B, guard: {kind: has_value, ref: *maybe}}
          - {<<: *to_C, guard: {kind: missing, ref: *maybe}}
        dataEdges: [{<<: *data, source: *maybe}]
    inputs: {topic: t}
    model:
      A:
        - output: {text: t, ok: true, n: 1, maybe: m}
      B: [{output: {}}]
    expect: {path: [A, B]}

  - name: a guard may be a bool literal
    covers: [visual.guards]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges:
          - *to_B
          - <<: *to_C
            guard: {kind: if, condition: {kind: literal, type: bool, value: true}}
    expect:
      compiles: true
      ir:
        nodes: {A: {transitions: [{guard: {cond: {value: true}}}, {guard: {kind: always}}]}}

  - name: a guard cannot use a bound variable
    covers: [visual.guards]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
        controlEdges:
          - *to_B
          - <<: *to_C
            guard: {kind: eq, left: {kind: ref, ref: *url}, right: *word}
    expect: {rejected: refs.bound-is-policy-local}

  - name: a required call takes a bound variable or an input
    covers: [visual.policies]
    workflow:
      visual:
        <<: *document
        policies:
          - <<: *before
            requires: [*confirm, {capability: user.elicit, args: [{name: question, value: *topic}]}]
    expect:
      compiles: true
      ir:
        policies:
          - kind: before
            trigger: {capability: http.fetch, bind: {url: {name: url}}}
            requires:
              - {capability: user.confirm, args: {message: {ref: {kind: bound, name: url}}}}
              - {capability: user.elicit, args: {question: {ref: {kind: input, name: topic}}}}

  - name: a before policy cannot have a condition
    covers: [visual.policies]
    workflow:
      visual:
        <<: *document
        policies: [{<<: *before, condition: *is_w}]
    expect: {rejected: ir.before-shape}

  - name: a deny policy cannot have required calls
    covers: [visual.policies]
    workflow:
      visual:
        <<: *document
        policies: [{<<: *deny, requires: [*confirm]}]
    expect: {rejected: ir.deny-shape}

  - name: an optional parameter cannot be bound
    covers: [visual.policies]
    workflow:
      visual:
        <<: *document
        policies: [{<<: *deny, trigger: {<<: *fetch, bindings: [url, body]}}]
    expect: {rejected: policies.required-parameters-only}

  - name: a label cannot be empty
    covers: [visual.policy-label]
    workflow:
      visual:
        <<: *document
        policies: [{<<: *deny, label: ""}]
    expect: {rejected: visual.policy-label}

  - name: the label, and not the id, names a policy in the IR
    covers: [visual.policy-label]
    workflow:
      visual:
        <<: *document
        policies: [*deny]
    expect:
      compiles: true
      ir:
        policies: [{id: not there}]

  - name: a denial names the label
    covers: [visual.policy-label, visual.policies]
    workflow:
      visual:
        <<: *document
        states:
          - <<: *asking
            isEntry: true
            execution:
              kind: tool
              capability: http.fetch
              args: [{name: url, value: *topic}, {name: method, value: *word}]
        controlEdges: []
        policies: [*deny]
    inputs: {topic: w}
    tools: {send: {capability: http.fetch}}
    expect:
      error: PolicyDeniedError
      calls: []
      events: [{kind: policy_denied, policy_id: not there}]

  - name: a state that no edge leads to is refused
    covers: [visual.shared-rules]
    workflow:
      visual:
        <<: *document
        states: [*A, *B, *C]
    expect: {rejected: flow.reachable}

  - name: a required edge from an optional output needs a guard
    covers: [visual.shared-rules]
    workflow:
      visual:
        <<: *document
        dataEdges: [{<<: *data, source: *maybe}]
    expect: {rejected: flow.optional-output-guarded}

  - name: a state cannot require an unknown capability
    covers: [visual.shared-rules]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, requires: [http.get]}]
    expect: {rejected: capabilities.known}

  - name: the web target refuses a state that needs a shell
    covers: [visual.shared-rules]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, requires: [os.shell]}]
    target: web
    expect: {rejected: web.no-host-capabilities}

  - name: the Python target refuses an input named as a keyword
    covers: [visual.shared-rules]
    workflow:
      visual:
        <<: *document
        workflow: {id: W, inputs: [{<<: *input, name: from}]}
    target: python
    expect: {rejected: python.field-names}

  - name: a state may require a capability that every target has
    covers: [visual.shared-rules]
    workflow:
      visual:
        <<: *document
        states: [*A, {<<: *B, requires: [http.fetch]}]
    expect: {compiles: true}
