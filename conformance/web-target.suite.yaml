# What the web target refuses on top.
target: web

cases:
  - name: a model stage cannot read files
    covers: [web.no-host-capabilities]
    workflow: |
      workflow W { stage A { prompt: "a" requires: fs.read } }
    expect: {rejected: web.no-host-capabilities}

  - name: a deterministic stage cannot run a shell
    covers: [web.no-host-capabilities]
    workflow: |
      workflow W { stage A { exec: os.shell(command: "c") } }
    expect: {rejected: web.no-host-capabilities}

  - name: a policy alone cannot bring in file writes
    covers: [web.no-host-capabilities]
    workflow: |
      workflow W {
        policy { before fs.write(content) requires user.confirm }
        stage A { prompt: "a" }
      }
    expect: {rejected: web.no-host-capabilities}

  - name: the browser's own capabilities serve a model stage
    covers: [web.no-host-capabilities]
    workflow: |
      workflow W {
        stage A {
          prompt: "a"
          requires: http.fetch, user.elicit, user.confirm, browser.storage.read, browser.storage.write
        }
      }
    expect: {compiles: true}

  - name: an unused input cannot be a path
    covers: [web.no-paths]
    workflow: |
      workflow W { input { root: path } stage A { prompt: "a" } }
    expect: {rejected: web.no-paths}

  - name: an inner stage cannot write an optional array of paths
    covers: [web.no-paths]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { files: path[]? } }
        stage B { prompt: "b" }
      }
    expect: {rejected: web.no-paths}

  - name: a model cannot run trusted code
    covers: [web.js-deterministic-only]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.js.run } }
    expect: {rejected: web.js-deterministic-only}

  - name: approval does not hand the sandbox to a model
    covers: [web.js-deterministic-only]
    workflow: |
      workflow W {
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage A { prompt: "a" requires: browser.js.sandbox }
      }
    expect: {rejected: web.js-deterministic-only}

  - name: trusted code may span lines and take a dynamic input
    covers: [web.run-literal-code]
    workflow: |
      workflow W {
        input { v: json }
        stage A {
          exec: browser.js.run(input: v, code: """
            return {};
          """)
        }
      }
    expect: {compiles: true}

  - name: trusted code cannot come from an input
    covers: [web.run-literal-code]
    workflow: |
      workflow W {
        input { code: string v: json }
        stage A { exec: browser.js.run(code: code, input: v) }
      }
    expect: {rejected: web.run-literal-code}

  - name: trusted code cannot come from a model
    covers: [web.run-literal-code]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { code: string v: json } }
        stage B { exec: browser.js.run(code: A.code, input: A.v) }
      }
    expect: {rejected: web.run-literal-code}

  - name: even literal sandbox code needs approval
    covers: [web.sandbox-approval]
    workflow: |
      workflow W {
        input { v: json }
        stage A { requires: user.confirm exec: browser.js.sandbox(code: "c", input: v) }
      }
    expect: {rejected: web.sandbox-approval}

  - name: a question is no approval
    covers: [web.sandbox-approval]
    workflow: |
      workflow W {
        input { v: json }
        policy { before browser.js.sandbox(code) requires user.elicit }
        stage A { exec: browser.js.sandbox(code: "c", input: v) }
      }
    expect: {rejected: web.sandbox-approval}

  - name: the approval must bind the code
    covers: [web.sandbox-approval]
    workflow: |
      workflow W {
        input { v: json }
        policy { before browser.js.sandbox(input) requires user.confirm }
        stage A { exec: browser.js.sandbox(code: "c", input: v) }
      }
    expect: {rejected: web.sandbox-approval}

  - name: approving another capability does not count
    covers: [web.sandbox-approval]
    workflow: |
      workflow W {
        input { v: json }
        policy { before http.fetch(url) requires user.confirm }
        stage A { exec: browser.js.sandbox(code: "c", input: v) }
      }
    expect: {rejected: web.sandbox-approval}

  - name: approved sandbox code may come from an input or a model
    covers: [web.sandbox-dynamic-code]
    workflow: |
      workflow W {
        input { code: string v: json }
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage A { exec: browser.js.sandbox(code: code, input: v) }
        stage B { prompt: "b" output: { code: string } }
        stage C { exec: browser.js.sandbox(code: B.code, input: v) }
      }
    expect: {compiles: true}

  - name: sandbox code cannot be json
    covers: [web.sandbox-code-is-text]
    workflow: |
      workflow W {
        input { v: json }
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage A { exec: browser.js.sandbox(code: v, input: v) }
      }
    expect: {rejected: web.sandbox-code-is-text}

  - name: sandbox code cannot be an optional output, even a guarded one
    covers: [web.sandbox-code-is-text]
    workflow: |
      workflow W {
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage A { prompt: "a" output: { code: string? v: json } }
        stage B { input: A.code exec: browser.js.sandbox(code: A.code, input: A.v) }
        stage C { prompt: "c" }
      }
    expect: {rejected: web.sandbox-code-is-text}

  - name: a policy cannot run code as a requirement
    covers: [web.js-not-in-policies]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires browser.js.run }
        stage A { prompt: "a" }
      }
    expect: {rejected: web.js-not-in-policies}

  - name: trusted code triggers no policy
    covers: [web.js-not-in-policies]
    workflow: |
      workflow W {
        policy { before browser.js.run(code) requires user.confirm }
        stage A { prompt: "a" }
      }
    expect: {rejected: web.js-not-in-policies}

  - name: a name that ends in an underscore is no package name
    covers: [web.package-name]
    workflow: |
      workflow Draft_ { stage A { prompt: "a" } }
    expect: {rejected: web.package-name}

  - name: an input's name must suit TypeScript
    covers: [web.field-names]
    needs: [ir-validation]
    workflow:
      ir:
        ir_version: "0.1"
        kind: workflow_ir
        source: {frontend: suite, file: none}
        workflow:
          id: W
          entry: A
          exits: [A]
          transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}
        inputs: [{id: first name, type: string}]
        capabilities: []
        policies: []
        nodes: [{id: A, prompt: a, reads: [], writes: [], requires: [], transitions: []}]
    expect: {rejected: web.field-names}

  - name: without the target, dynamic code needs neither a literal nor approval
    covers: [web.checks-are-extra]
    workflow: |
      workflow W {
        input { code: string v: json }
        stage A { exec: browser.js.run(code: code, input: v) }
        stage B { exec: browser.js.sandbox(code: code, input: v) }
      }
    target: null
    expect: {compiles: true}

  - name: an input may be a string that is named path
    covers: [web.no-paths]
    workflow: |
      workflow W { input { path: string } stage A { prompt: "a" } }
    expect: {compiles: true}

  - name: a model stage may follow a stage that runs trusted code
    covers: [web.js-deterministic-only]
    workflow: |
      workflow W {
        input { v: json }
        stage A { exec: browser.js.run(code: "c", input: v) }
        stage B { prompt: "b" }
      }
    expect: {compiles: true}

  - name: literal sandbox code compiles once it is approved
    covers: [web.sandbox-approval]
    workflow: |
      workflow W {
        input { v: json }
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage A { exec: browser.js.sandbox(code: "c", input: v) }
      }
    expect: {compiles: true}

  - name: sandbox code may be a required string output
    covers: [web.sandbox-code-is-text]
    workflow: |
      workflow W {
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage A { prompt: "a" output: { code: string v: json } }
        stage B { exec: browser.js.sandbox(code: A.code, input: A.v) }
      }
    expect: {compiles: true}

  - name: a policy on another capability may stand beside trusted code
    covers: [web.js-not-in-policies]
    workflow: |
      workflow W {
        input { v: json }
        policy { before http.fetch(url) requires user.confirm }
        stage A { exec: browser.js.run(code: "c", input: v) }
      }
    expect: {compiles: true}

  - name: an underscore may stand inside a workflow's name
    covers: [web.package-name]
    workflow: |
      workflow Draft_2 { stage A { prompt: "a" } }
    expect: {compiles: true}

  - name: an input's name may hold an underscore
    covers: [web.field-names]
    workflow:
      ir:
        ir_version: "0.1"
        kind: workflow_ir
        source: {frontend: suite, file: none}
        workflow:
          id: W
          entry: A
          exits: [A]
          transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}
        inputs: [{id: first_name, type: string}]
        capabilities: []
        policies: []
        nodes: [{id: A, prompt: a, reads: [], writes: [], requires: [], transitions: []}]
    expect: {compiles: true}
