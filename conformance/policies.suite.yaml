# `deny` and `before`. The harness sees for itself which calls reach a tool.
tools:
  fetch: &fetch {capability: http.fetch, always: {}}
  peek: &peek {capability: browser.storage.read, always: {}}
  ask: &yes {capability: user.confirm, always: true}

definitions:
  - &end {output: {}}
  - &get {calls: [{tool: fetch, args: {url: "mock:a", method: GET}}]}
  - &delete {calls: [{tool: fetch, args: {url: "mock:a", method: DELETE}}]}
  - &put {capability: browser.storage.write, always: {}}
  - &no {capability: user.confirm, always: false}
  - &no_deletes |
    workflow W {
      policy { deny http.fetch(url, method) if method.eq("DELETE") }
      stage A { prompt: "a" requires: http.fetch }
    }
  - &gated_exec |
    workflow W {
      policy { before http.fetch(url) requires user.confirm }
      stage A { exec: http.fetch(url: "mock:hidden-4217", method: "GET") }
    }
  - &gated_model |
    workflow W {
      policy { before http.fetch(url) requires user.confirm }
      stage A { prompt: "a" requires: http.fetch }
    }
  - &read_first |
    workflow W {
      input { v: json }
      policy { before browser.storage.write(key) requires browser.storage.read(key) }
      stage A { exec: browser.storage.write(key: "k", value: v) output: { saved: bool } }
    }
  - &refused {error: PolicyDeniedError, calls: [{tool: ask}]}
  - &untouched {calls: [], absent: [policy_checked], each: {model_retry: [{category: tool_call}]}}
  # Parts of raw IR, for bindings that no source gives.
  - &ir
    ir_version: "0.1"
    kind: workflow_ir
    source: {frontend: suite, file: none}
    workflow:
      id: W
      entry: A
      exits: [A]
      transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}
    inputs: []
    capabilities: [http.fetch, browser.storage.read]
    nodes: [{id: A, prompt: a, reads: [], writes: [], requires: [{capability: http.fetch}], transitions: []}]

cases:
  # deny

  - name: a denied exec call ends the run
    covers: [policy.deny.before-handler, policy.denial]
    workflow: |
      workflow W {
        policy { deny http.fetch(method) if method.eq("DELETE") }
        stage A { exec: http.fetch(url: "mock:a", method: "DELETE") }
        stage B { prompt: "b" }
      }
    expect: {error: PolicyDeniedError, calls: [], path: [A]}

  - name: each call is judged afresh, after a pass and after a denial
    covers: [policy.deny.before-handler, policy.denial]
    workflow: *no_deletes
    model: {A: [*get, *delete, *get, *end]}
    expect:
      calls:
        - {tool: fetch, args: {url: "mock:a", method: GET}}
        - {tool: fetch, args: {url: "mock:a", method: GET}}

  - name: insisting does not lift a denial
    covers: [policy.deny.before-handler]
    workflow: *no_deletes
    model: {A: [{<<: *delete, times: 5}, *end]}
    expect: {calls: []}

  - name: bound names go by parameter, not by their place in the trigger
    covers: [policy.deny.sees]
    workflow: |
      workflow W {
        policy { deny http.fetch(method, url) if url.eq("mock:a") and method.eq("DELETE") }
        stage A { prompt: "a" requires: http.fetch }
      }
    model: {A: [*delete, *get, *end]}
    expect: {calls: [{tool: fetch, args: {url: "mock:a", method: GET}}]}

  - name: a bound name hides the input of that name
    covers: [policy.deny.bound-hides-input]
    workflow: |
      workflow W {
        input { method: string }
        policy { deny http.fetch(method) if method.eq("DELETE") }
        stage A { prompt: "a" requires: http.fetch }
      }
    inputs: {method: GET}
    model: {A: [*delete, *end]}
    expect: {calls: []}

  - name: an argument that is not bound does not hide the input
    covers: [policy.deny.sees]
    workflow: |
      workflow W {
        input { method: string }
        policy { deny http.fetch(url) if method.eq("DELETE") }
        stage A { prompt: "a" requires: http.fetch }
      }
    inputs: {method: DELETE}
    model: {A: [*get, *end]}
    expect: {calls: []}

  - name: an output does not hide the input that a policy reads
    covers: [policy.deny.sees]
    workflow: |
      workflow W {
        input { locked: bool }
        policy { deny http.fetch(url) if locked }
        stage A { prompt: "a" output: { locked: bool } }
        stage B { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    inputs: {locked: true}
    model: {A: [{output: {locked: false}}]}
    expect: {error: PolicyDeniedError, calls: []}

  - name: a budget is computed from number inputs
    covers: [policy.deny.sees]
    workflow: |
      workflow W {
        input { spent: number budget: number }
        policy { deny http.fetch(url) if spent + 1 > budget }
        stage A { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    inputs: {spent: 9, budget: 10}
    expect: {calls: [{tool: fetch}]}

  - name: in raw IR a bound name may differ from its parameter
    covers: [policy.deny.sees]
    workflow:
      ir:
        <<: *ir
        policies:
          - id: p
            kind: deny
            trigger: {capability: http.fetch, bind: {url: {kind: arg, name: method}}}
            condition:
              kind: method_call
              method: eq
              receiver: {kind: ref, ref: {kind: bound, name: url}}
              args: [{kind: literal, type: string, value: DELETE}]
    model: {A: [*delete, *get, *end]}
    expect: {calls: [{tool: fetch, args: {url: "mock:a", method: GET}}]}

  - name: a second tool of the capability is guarded too
    covers: [policy.scope]
    workflow: *no_deletes
    tools: {fetch: *fetch, other: *fetch}
    model: {A: [{calls: [{tool: other, args: {url: "mock:a", method: DELETE}}]}, *end]}
    expect: {calls: []}

  - name: a capability with a parameter of the same name is not guarded
    covers: [policy.scope]
    workflow: |
      workflow W {
        policy {
          deny browser.storage.write(key) if key.eq("k")
          before browser.storage.write(key) requires user.confirm
        }
        stage A { exec: browser.storage.read(key: "k") }
      }
    tools: {peek: *peek, put: *put, ask: *yes}
    expect: {calls: [{tool: peek}], absent: [policy_checked]}

  - name: an approval in one stage does not last into the next
    covers: [policy.scope]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires user.confirm }
        stage A { prompt: "a" requires: http.fetch }
        stage B { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    model: {A: [*get, *end]}
    expect: {calls: [{tool: ask}, {tool: fetch}, {tool: ask}, {tool: fetch}]}

  - name: a shell command is held to an allow list
    covers: [policy.scope]
    workflow: |
      workflow W {
        policy { deny os.shell(command) if not command in ["make test"] }
        stage A { prompt: "a" requires: os.shell }
      }
    tools: {shell: {capability: os.shell, always: {}}}
    model:
      A:
        - calls: [{tool: shell, args: {command: make test && make deploy}}]
        - calls: [{tool: shell, args: {command: make test}}]
        - *end
    expect: {calls: [{tool: shell, args: {command: make test}}]}

  - name: a deny written below a before is checked ahead of it
    covers: [policy.deny.order]
    workflow: |
      workflow W {
        policy {
          before http.fetch(url) requires user.confirm
          deny http.fetch(url) if url.eq("mock:a")
        }
        stage A { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    expect: {error: PolicyDeniedError, calls: []}

  - name: a deny that does not hold leaves the next to decide, and the third unchecked
    covers: [policy.deny.order]
    workflow: |
      workflow W {
        input { zero: number }
        policy {
          deny http.fetch(url) if url.eq("mock:b")
          deny http.fetch(url) if url.eq("mock:a")
          deny http.fetch(url) if 1 / zero > 0
        }
        stage A { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    inputs: {zero: 0}
    expect:
      error: PolicyDeniedError
      calls: []
      each: {policy_checked: [{denied: false}, {denied: true}]}

  - name: a division by zero in a policy is no feedback for the model
    covers: [policy.evaluation-error, expr.division-by-zero]
    workflow: |
      workflow W {
        input { zero: number }
        policy { deny http.fetch(url) if 1 / zero < 0 }
        stage A { prompt: "a" requires: http.fetch }
      }
    inputs: {zero: 0}
    model: {A: [*get]}
    expect: {error: PolicyEvaluationError, calls: []}

  - name: a required call that lacks its argument ends the run
    covers: [policy.evaluation-error]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires browser.storage.read }
        stage A { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    expect: {error: PolicyEvaluationError, calls: []}

  # before

  - name: the same call made twice is confirmed twice
    covers: [policy.before.runs-first]
    workflow: *gated_model
    model: {A: [*get, *get, *end]}
    expect: {calls: [{tool: ask}, {tool: fetch}, {tool: ask}, {tool: fetch}]}

  - name: a read that the model made itself does not count as the required one
    covers: [policy.before.runs-first]
    workflow: |
      workflow W {
        policy { before fs.write(path) requires fs.read(path) }
        stage A { prompt: "a" requires: fs.read, fs.write }
      }
    tools:
      read: {capability: fs.read, always: {}}
      write: {capability: fs.write, always: {}}
    model:
      A:
        - calls: [{tool: read, args: {path: /a}}]
        - calls: [{tool: write, args: {path: /a, content: new}}]
        - *end
    expect:
      calls:
        - {tool: read, args: {path: /a}}
        - {tool: read, args: {path: /a}}
        - {tool: write, args: {path: /a, content: new}}

  - name: a policy whose capability is never called asks nothing
    covers: [policy.before.runs-first]
    workflow: *gated_model
    model: {A: [*end]}
    expect: {calls: []}

  - name: the key is forwarded, and the value is not
    covers: [policy.before.forwards]
    workflow: *read_first
    inputs: {v: {a: 1}}
    tools: {peek: *peek, put: &saves {capability: browser.storage.write, always: {saved: true}}}
    expect:
      calls: [{tool: peek, args: {key: k}}, {tool: put, args: {key: k, value: {a: 1}}}]

  - name: in raw IR a required call may take an input, or a bound value under another name
    covers: [policy.before.forwards]
    workflow:
      ir:
        <<: *ir
        inputs: [{id: notice, type: string}]
        capabilities: [http.fetch, browser.storage.read, user.confirm]
        policies:
          - id: p
            kind: before
            trigger: {capability: http.fetch, bind: {url: {kind: arg, name: url}}}
            requires:
              - {capability: browser.storage.read, args: {key: {kind: ref, ref: {kind: bound, name: url}}}}
              - {capability: user.confirm, args: {message: {kind: ref, ref: {kind: input, name: notice}}}}
    inputs: {notice: "Fetch it?"}
    model: {A: [*get, *end]}
    expect:
      calls: [{tool: peek, args: {key: "mock:a"}}, {tool: ask, args: {message: "Fetch it?"}}, {tool: fetch}]

  - name: a confirmation written last is asked last
    covers: [policy.before.order]
    workflow: &read_then_ask |
      workflow W {
        input { v: json }
        policy { before browser.storage.write(key) requires browser.storage.read(key), user.confirm }
        stage A { exec: browser.storage.write(key: "k", value: v) }
      }
    inputs: {v: 1}
    tools: {ask: *yes, put: *put, peek: *peek}
    expect: {calls: [{tool: peek}, {tool: ask}, {tool: put}]}

  - name: two before policies both run, in source order
    covers: [policy.before.order]
    workflow: &ask_then_read |
      workflow W {
        input { v: json }
        policy {
          before browser.storage.write(key) requires user.confirm
          before browser.storage.write(key) requires browser.storage.read(key)
        }
        stage A { exec: browser.storage.write(key: "k", value: v) }
      }
    inputs: {v: 1}
    tools: {peek: *peek, put: *put, ask: *yes}
    expect: {calls: [{tool: ask}, {tool: peek}, {tool: put}]}

  - name: two policies that read alike ask twice
    covers: [policy.before.order]
    workflow: |
      workflow W {
        policy {
          before http.fetch(url) requires user.confirm
          before http.fetch(url) requires user.confirm
        }
        stage A { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    expect: {calls: [{tool: ask}, {tool: ask}, {tool: fetch}]}

  - name: of two tools that confirm, the first one given is asked
    covers: [policy.before.tool]
    workflow: *gated_exec
    tools: {fetch: *fetch, owner: *yes, guest: *no}
    expect: {calls: [{tool: owner}, {tool: fetch}]}

  - name: a failing required call stops the rest, and ends a deterministic stage
    covers: [policy.before.failure]
    workflow: *read_then_ask
    inputs: {v: 1}
    tools: {peek: {capability: browser.storage.read, results: [{error: locked}]}, put: *put, ask: *yes}
    expect: {error: ToolInvocationError, calls: [{tool: peek}]}

  - name: a confirmation that fails is feedback, and no approval
    covers: [policy.before.failure]
    workflow: *gated_model
    tools: {fetch: *fetch, ask: {capability: user.confirm, results: [{error: dialog closed}]}}
    model: {A: [*get, *end]}
    expect: {calls: [{tool: ask}]}

  - name: a required call is held to its own deny
    covers: [policy.before.failure]
    workflow: |
      workflow W {
        input { v: json }
        policy {
          before browser.storage.write(key) requires browser.storage.read(key)
          deny browser.storage.read(key) if key.eq("k")
        }
        stage A { exec: browser.storage.write(key: "k", value: v) }
      }
    inputs: {v: 1}
    tools: {peek: *peek, put: *put}
    expect:
      error: PolicyDeniedError
      calls: []
      each: {policy_denied: [{capability: browser.storage.read}]}

  - name: the deny of a required call sees the inputs
    covers: [policy.before.failure, policy.deny.sees]
    workflow: |
      workflow W {
        input { unattended: bool }
        policy {
          before http.fetch(url) requires user.confirm
          deny user.confirm(message) if unattended
        }
        stage A { prompt: "a" requires: http.fetch }
      }
    inputs: {unattended: true}
    model: {A: [*get, *end]}
    expect: {calls: [], each: {policy_denied: [{capability: user.confirm, message_contains: user.confirm}]}}

  - name: a required read that gives false refuses nothing
    covers: [policy.before.result]
    workflow: *read_first
    inputs: {v: 1}
    tools: {peek: {capability: browser.storage.read, always: false}, put: *saves}
    expect: {output: {saved: true}}

  - name: a required call's result does not fill the stage's outputs
    covers: [policy.before.result]
    workflow: *read_first
    inputs: {v: 1}
    tools: {peek: {capability: browser.storage.read, always: {saved: true}}, put: *put}
    expect: {error: StageOutputValidationError}

  # Policies within policies

  - name: a refusal of the required call stops the guarded call
    covers: [policy.before.nested]
    workflow: &chain |
      workflow W {
        input { v: json }
        policy {
          before browser.storage.write(key) requires browser.storage.read(key)
          before browser.storage.read(key) requires user.confirm
        }
        stage A { exec: browser.storage.write(key: "k", value: v) }
      }
    inputs: {v: 1}
    tools: {put: *put, peek: *peek, ask: *no}
    expect: *refused

  - name: the inner confirmation comes first, and names the inner capability
    covers: [policy.before.nested]
    workflow: *chain
    inputs: {v: 1}
    tools: {put: *put, peek: *peek, ask: *yes}
    expect:
      calls: [{tool: ask, args_contain: {message: browser.storage.read}}, {tool: peek}, {tool: put}]

  - name: a policy that requires its own capability runs once
    covers: [policy.before.no-reentry]
    workflow: |
      workflow W {
        policy { before browser.storage.read(key) requires browser.storage.read(key) }
        stage A { exec: browser.storage.read(key: "k") }
      }
    expect: {calls: [{tool: peek}, {tool: peek}]}

  - name: a policy on confirmations is entered once for a required confirmation
    covers: [policy.before.no-reentry]
    workflow: |
      workflow W {
        policy {
          before browser.storage.read(key) requires user.confirm
          before user.confirm(message) requires user.confirm(message)
        }
        stage A { exec: browser.storage.read(key: "k") }
      }
    expect: {calls: [{tool: ask}, {tool: ask}, {tool: peek}]}

  - name: a running policy does not switch off the next one of its capability
    covers: [policy.before.no-reentry]
    workflow: |
      workflow W {
        policy {
          before browser.storage.read(key) requires browser.storage.read(key)
          before browser.storage.read(key) requires user.confirm
        }
        stage A { exec: browser.storage.read(key: "k") }
      }
    expect: {calls: [{tool: ask}, {tool: peek}, {tool: ask}, {tool: peek}]}

  - name: three policies deep, each is entered once
    covers: [policy.before.no-reentry]
    workflow: |
      workflow W {
        policy {
          before fs.write(path, content) requires fs.read(path)
          before fs.read(path) requires fs.read(path), user.confirm
          before user.confirm(message) requires user.confirm
        }
        stage A { exec: fs.write(path: "/a", content: "new") }
      }
    tools:
      read: {capability: fs.read, always: {}}
      write: {capability: fs.write, always: {}}
      ask: *yes
    expect: {calls: [{tool: read}, {tool: ask}, {tool: ask}, {tool: read}, {tool: write}]}

  # Confirmations

  - name: a refusal stops the later policies too
    covers: [policy.confirm.false-refuses]
    workflow: *ask_then_read
    inputs: {v: 1}
    tools: {peek: *peek, put: *put, ask: *no}
    expect: *refused

  - name: after a refusal the model may ask again, and be approved
    covers: [policy.confirm.false-refuses, policy.denial]
    workflow: *gated_model
    tools: {fetch: *fetch, ask: {capability: user.confirm, results: [{value: false}, {value: true}]}}
    model: {A: [*delete, *get, *end]}
    expect: {calls: [{tool: ask}, {tool: ask}, {tool: fetch, args: {url: "mock:a", method: GET}}]}

  - name: a dismissed dialog, which gives null, does not approve
    covers: [policy.confirm.only-true]
    workflow: *gated_exec
    tools: {fetch: *fetch, ask: {capability: user.confirm, always: null}}
    expect: *refused

  - name: an object that says no does not approve
    covers: [policy.confirm.only-true]
    workflow: *gated_exec
    tools: {fetch: *fetch, ask: {capability: user.confirm, always: {approved: false}}}
    expect: *refused

  - name: no number and no word approves a model's call
    covers: [policy.confirm.only-true]
    workflow: *gated_model
    tools:
      fetch: *fetch
      ask: {capability: user.confirm, results: [{value: 0}, {value: 1}, {value: "no"}, {value: "true"}]}
    model: {A: [{<<: *get, times: 4}, *end]}
    expect: {calls: [{tool: ask}, {tool: ask}, {tool: ask}, {tool: ask}]}

  - name: the question names the capability and keeps the URL to itself
    covers: [policy.confirm.message]
    workflow: *gated_exec
    expect:
      calls:
        - {tool: ask, args_contain: {message: http.fetch}, args_omit: {message: hidden-4217}}
        - {tool: fetch}

  # Arguments of another type

  - name: a list does not slip past eq
    covers: [policy.arguments-checked]
    workflow: *no_deletes
    model: {A: [{calls: [{tool: fetch, args: {url: "mock:a", method: [DELETE]}}]}, *end]}
    expect: *untouched

  - name: a number does not slip past a list of strings, nor end the run
    covers: [policy.arguments-checked]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key in ["7"] }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    model: {A: [{calls: [{tool: peek, args: {key: 7}}]}, *end]}
    expect: *untouched

  - name: an object does not break starts_with
    covers: [policy.arguments-checked]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.starts_with("mock:admin") }
        stage A { prompt: "a" requires: http.fetch }
      }
    model: {A: [{calls: [{tool: fetch, args: {url: {href: "mock:admin"}, method: GET}}]}, *end]}
    expect: *untouched

  - name: nobody is asked to approve a call that is mistyped
    covers: [policy.arguments-checked]
    workflow: *gated_model
    model: {A: [{calls: [{tool: fetch, args: {url: "mock:a", method: true}}]}, *end]}
    expect: *untouched

  - name: a list does not slip past a path policy
    covers: [policy.arguments-checked]
    workflow: |
      workflow W {
        policy { deny fs.read(path) if path.eq("/keys") }
        stage A { prompt: "a" requires: fs.read }
      }
    tools: {read: {capability: fs.read, always: {}}}
    model: {A: [{calls: [{tool: read, args: {path: [/keys]}}]}, *end]}
    expect: *untouched

  # Dynamic code

  - name: a model's code is shown before it runs
    covers: [policy.sandbox.approval]
    needs: [approval-shows-code]
    workflow: &sandboxed |
      workflow W {
        input { data: json }
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage Write { prompt: "w" output: { code: string } }
        stage Run { exec: browser.js.sandbox(code: Write.code, input: data) }
      }
    inputs: {data: {n: 1}}
    tools: {sandbox: &sandbox {capability: browser.js.sandbox, always: {}}, ask: *yes}
    model: {Write: [{output: {code: &code "const twice = input.n * 2;\nreturn {twice};"}}]}
    expect:
      calls:
        - {tool: ask, args_contain: {message: *code}}
        - {tool: sandbox, args: {code: *code, input: {n: 1}}}

  - name: code that is refused does not run
    covers: [policy.sandbox.approval]
    workflow: *sandboxed
    inputs: {data: {n: 1}}
    tools: {sandbox: *sandbox, ask: *no}
    model: {Write: [{output: {code: *code}}]}
    expect: *refused

  - name: a model stage that requires the sandbox still cannot call it
    covers: [policy.sandbox.never-offered]
    # The rule is for runtimes that tell dynamic code from other tools.
    needs: [approval-shows-code]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.js.sandbox, http.fetch } }
    tools: {sandbox: *sandbox, fetch: *fetch}
    model: {A: [{calls: [{tool: sandbox, args: {code: "return {};", input: {}}}]}, *end]}
    expect: {calls: [], requests: [{tools: [fetch]}, {}]}
