# A web runtime is also handed IR that no compiler has checked for the web. It refuses the same.
target: web

definitions:
  - &word {kind: literal, type: string, value: w}
  - &data {kind: literal, type: json, value: {}}
  - &B {id: B, annotations: [], prompt: b, reads: [], writes: [], requires: [], transitions: []}
  - &A
    <<: *B
    id: A
    writes: [{name: text, type: string, optional: false}, {name: maybe, type: string, optional: true}, {name: v, type: json, optional: false}]
    transitions: [{to: B, priority: 0, reason: r, guard: {kind: always}}]
  - &code {capability: browser.js.sandbox, bind: {code: {kind: arg, name: code}}}
  - &approval {id: p, kind: before, trigger: *code, requires: [{capability: user.confirm}]}
  - &sandbox {kind: tool, capability: browser.js.sandbox, args: {code: *word, input: *data}}
  - &sandboxed {<<: *B, requires: [{capability: browser.js.sandbox}], execution: *sandbox}
  - &ir
    ir_version: "0.1"
    kind: workflow_ir
    source: {frontend: suite, file: none}
    workflow: {id: W, entry: A, exits: [B], transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}}
    inputs: [{id: topic, type: string}, {id: any, type: json}]
    capabilities: [browser.js.run, browser.js.sandbox, http.fetch, user.confirm, user.elicit]
    policies: [*approval]
    nodes: [*A, *sandboxed]

cases:
  - name: the IR that these cases change is accepted
    covers: [web.sandbox-approval, web.no-host-capabilities, web.no-paths, web.js-not-in-policies, web.js-deterministic-only]
    workflow: {ir: *ir}
    expect: &accepted {compiles: true}

  - name: IR whose trusted code is a literal is accepted
    covers: [web.run-literal-code]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *B, requires: [{capability: browser.js.run}], execution: {<<: *sandbox, capability: browser.js.run}}]
    expect: *accepted

  - name: IR whose sandboxed code is a string output is accepted
    covers: [web.sandbox-code-is-text]
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *sandboxed
            reads: [{ref: &text {kind: node_output, node: A, field: text}, optional: false, origin: exec_arg}]
            execution: {<<: *sandbox, args: {code: {kind: ref, ref: *text}, input: *data}}
    expect: *accepted

  - name: IR that declares a shell is refused
    covers: [web.no-host-capabilities]
    expect: {rejected: web.no-host-capabilities}
    workflow: {ir: {<<: *ir, capabilities: [browser.js.sandbox, os.shell, user.confirm]}}

  - name: IR with a path input is refused
    covers: [web.no-paths]
    expect: {rejected: web.no-paths}
    workflow: {ir: {<<: *ir, inputs: [{id: file, type: path}]}}

  - name: IR with a list of paths as an output is refused
    covers: [web.no-paths]
    expect: {rejected: web.no-paths}
    workflow: {ir: {<<: *ir, nodes: [*A, {<<: *sandboxed, writes: [{name: files, type: "path[]", optional: false}]}]}}

  - name: IR whose model may run code is refused
    covers: [web.js-deterministic-only]
    expect: {rejected: web.js-deterministic-only}
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, requires: [{capability: browser.js.run}]}, *sandboxed]}}

  - name: IR whose trusted code is an input is refused
    covers: [web.run-literal-code]
    expect: {rejected: web.run-literal-code}
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *B
            reads: [{ref: &topic {kind: input, name: topic}, optional: false, origin: exec_arg}]
            requires: [{capability: browser.js.run}]
            execution: {kind: tool, capability: browser.js.run, args: {code: {kind: ref, ref: *topic}, input: *data}}

  - name: IR with a sandbox and no approval is refused
    covers: [web.sandbox-approval]
    expect: {rejected: web.sandbox-approval}
    workflow: {ir: {<<: *ir, policies: []}}

  - name: IR whose approval does not bind the code is refused
    covers: [web.sandbox-approval]
    expect: {rejected: web.sandbox-approval}
    workflow: {ir: {<<: *ir, policies: [{<<: *approval, trigger: {capability: browser.js.sandbox, bind: {}}}]}}

  - name: IR whose approval has a message of its own is refused
    covers: [web.sandbox-approval]
    expect: {rejected: web.sandbox-approval}
    workflow:
      ir:
        <<: *ir
        policies: [{<<: *approval, requires: [{capability: user.confirm, args: {message: {kind: ref, ref: *topic}}}]}]

  - name: IR whose approval is a question is refused
    covers: [web.sandbox-approval]
    expect: {rejected: web.sandbox-approval}
    workflow: {ir: {<<: *ir, policies: [{<<: *approval, requires: [{capability: user.elicit}]}]}}

  - name: IR whose sandboxed code is a json input is refused
    covers: [web.sandbox-code-is-text]
    expect: {rejected: web.sandbox-code-is-text}
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *sandboxed
            reads: [{ref: &any {kind: input, name: any}, optional: false, origin: exec_arg}]
            execution: {<<: *sandbox, args: {code: {kind: ref, ref: *any}, input: *data}}

  - name: IR whose sandboxed code is a json output is refused
    covers: [web.sandbox-code-is-text]
    expect: {rejected: web.sandbox-code-is-text}
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *sandboxed
            reads: [{ref: &v {kind: node_output, node: A, field: v}, optional: false, origin: exec_arg}]
            execution: {<<: *sandbox, args: {code: {kind: ref, ref: *v}, input: *data}}

  - name: IR whose policy requires code is refused
    covers: [web.js-not-in-policies]
    expect: {rejected: web.js-not-in-policies}
    workflow:
      ir:
        <<: *ir
        policies: [*approval, {id: q, kind: before, trigger: {capability: http.fetch, bind: {}}, requires: [{capability: browser.js.run}]}]

  - name: IR whose policy guards trusted code is refused
    covers: [web.js-not-in-policies]
    expect: {rejected: web.js-not-in-policies}
    workflow: {ir: {<<: *ir, policies: [*approval, {<<: *approval, id: q, trigger: {capability: browser.js.run, bind: {}}}]}}

  - name: IR whose sandboxed code is a string input is accepted
    covers: [web.sandbox-code-is-text]
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *sandboxed
            reads: [{ref: *topic, optional: false, origin: exec_arg}]
            execution: {<<: *sandbox, args: {code: {kind: ref, ref: *topic}, input: *data}}
    expect: *accepted

  - name: IR whose sandboxed code is an optional output is refused
    covers: [web.sandbox-code-is-text]
    expect: {rejected: web.sandbox-code-is-text}
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *sandboxed
            reads: [{ref: &maybe {kind: node_output, node: A, field: maybe}, optional: true, origin: exec_arg}]
            execution: {<<: *sandbox, args: {code: {kind: ref, ref: *maybe}, input: *data}}

  # Most of these break a rule of every target first. None may get past the web's own checks by that.

  - name: IR whose stage requires a shell that it does not declare is refused
    covers: [web.no-host-capabilities]
    expect: {rejected: ir.capabilities-declared}
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, requires: [{capability: os.shell}]}, *sandboxed]}}

  - name: IR whose stage runs a shell that it does not declare is refused
    covers: [web.no-host-capabilities]
    expect: {rejected: ir.capabilities-declared}
    workflow: {ir: {<<: *ir, nodes: [*A, {<<: *B, execution: {kind: tool, capability: os.shell, args: {command: *word}}}]}}

  - name: IR whose policy guards a shell that it does not declare is refused
    covers: [web.no-host-capabilities]
    expect: {rejected: ir.capabilities-declared}
    workflow: {ir: {<<: *ir, policies: [*approval, {<<: *approval, id: q, trigger: {capability: os.shell, bind: {}}}]}}

  - name: IR whose policy requires a shell that it does not declare is refused
    covers: [web.no-host-capabilities]
    expect: {rejected: ir.capabilities-declared}
    workflow: {ir: {<<: *ir, policies: [*approval, {id: q, kind: before, trigger: {capability: http.fetch, bind: {}}, requires: [{capability: os.shell}]}]}}

  - name: IR whose trusted code is missing is refused
    covers: [web.run-literal-code]
    expect: {rejected: exec.required-arguments}
    workflow: {ir: {<<: *ir, nodes: [*A, {<<: *B, requires: [{capability: browser.js.run}], execution: {kind: tool, capability: browser.js.run, args: {input: *data}}}]}}

  - name: IR whose trusted code is an object is refused
    covers: [web.run-literal-code]
    expect: {rejected: exec.json-literal-for-json}
    workflow: {ir: {<<: *ir, nodes: [*A, {<<: *B, requires: [{capability: browser.js.run}], execution: {kind: tool, capability: browser.js.run, args: {code: *data, input: *data}}}]}}

  - name: IR whose sandboxed code is missing is refused
    covers: [web.sandbox-code-is-text]
    expect: {rejected: exec.required-arguments}
    workflow: {ir: {<<: *ir, nodes: [*A, {<<: *sandboxed, execution: {<<: *sandbox, args: {input: *data}}}]}}

  - name: IR whose sandboxed code is an object is refused
    covers: [web.sandbox-code-is-text]
    expect: {rejected: exec.json-literal-for-json}
    workflow: {ir: {<<: *ir, nodes: [*A, {<<: *sandboxed, execution: {<<: *sandbox, args: {code: *data, input: *data}}}]}}

  - name: IR whose approval binds the input in place of the code is refused
    covers: [web.sandbox-approval]
    expect: {rejected: web.sandbox-approval}
    workflow: {ir: {<<: *ir, policies: [{<<: *approval, trigger: {<<: *code, bind: {code: {kind: arg, name: input}}}}]}}

  - name: IR whose approval is of the kind deny is refused
    covers: [web.sandbox-approval]
    expect: {rejected: ir.deny-shape}
    workflow: {ir: {<<: *ir, policies: [{<<: *approval, kind: deny}]}}

  - name: IR with a sandbox that does not declare the confirmation is refused
    covers: [web.sandbox-approval]
    expect: {rejected: ir.capabilities-declared}
    workflow: {ir: {<<: *ir, capabilities: [browser.js.sandbox]}}

  - name: IR with a second policy on the sandbox, which approves nothing is refused
    covers: [web.sandbox-approval]
    expect: {rejected: web.sandbox-approval}
    workflow: {ir: {<<: *ir, policies: [*approval, {<<: *approval, id: q, requires: [{capability: user.elicit}]}]}}
