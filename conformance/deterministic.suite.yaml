# Stages with `exec:`, and the choice of their tools.
tools:
  peek: {capability: browser.storage.read, always: {}}

definitions:
  - &done [{output: {}}]
  - &store {put: {capability: browser.storage.write, always: {}}}
  - &web {fetch: {capability: http.fetch, always: {}}}
  - &bare |
    workflow W { stage A { exec: browser.storage.read(key: "k") } }
  - &one_text |
    workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string } } }
  - &one_json |
    workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: json } } }
  - &pair |
    workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string n: number } } }
  - &stores_input |
    workflow W { input { v: json } stage A { exec: browser.storage.write(key: "k", value: v) } }
  - &bad_result {error: StageOutputValidationError, calls: [{tool: peek}]}

cases:
  - name: a prompt does not make a model stage of it
    covers: [deterministic.no-model]
    workflow: |
      workflow W { stage A { prompt: "Read the key." exec: browser.storage.read(key: "k") } }
    expect: {model_calls: 0, calls: [{tool: peek, args: {key: k}}]}

  - name: another required capability is not called
    covers: [deterministic.no-model]
    workflow: |
      workflow W { stage A { requires: user.confirm exec: browser.storage.read(key: "k") } }
    tools:
      ask: {capability: user.confirm, always: true}
      peek: {capability: browser.storage.read, always: {}}
    expect: {model_calls: 0, calls: [{tool: peek}]}

  - name: each visit calls again, and its result steers the run
    covers: [deterministic.no-model]
    workflow: |
      workflow W {
        stage Poll { exec: browser.storage.read(key: "k") output: { ready: bool { true => End false => Poll } } }
        stage End { prompt: "e" }
      }
    tools:
      peek:
        capability: browser.storage.read
        results: [{value: {ready: false}}, {value: {ready: true}}]
    model: {End: *done}
    expect: {path: [Poll, Poll, End]}

  # Arguments

  - name: arguments go by name, not by place
    covers: [deterministic.arguments]
    workflow: |
      workflow W { stage A { exec: http.fetch(method: "GET", url: "mock:a") } }
    tools: *web
    expect: {calls: [{tool: fetch, args: {url: "mock:a", method: GET}}]}

  - name: a later stage may pass an input, and a quoted name is text
    covers: [deterministic.arguments]
    workflow: |
      workflow W {
        input { where: string }
        stage A { exec: browser.storage.read(key: "where") }
        stage B { exec: browser.storage.read(key: where) }
      }
    inputs: {where: shelf}
    expect: {calls: [{tool: peek, args: {key: where}}, {tool: peek, args: {key: shelf}}]}

  - name: an output is passed, not the input of the same name
    covers: [deterministic.arguments]
    workflow: |
      workflow W {
        input { key: string }
        stage A { prompt: "a" output: { key: string } }
        stage B { exec: browser.storage.read(key: A.key) }
      }
    inputs: {key: given}
    model: {A: [{output: {key: made}}]}
    expect: {calls: [{tool: peek, args: {key: made}}]}

  - name: in a loop the latest output is passed
    covers: [deterministic.arguments]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { key: string more: bool } }
        stage B { exec: browser.storage.read(key: A.key) transition if A.more => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {key: one, more: true}}, {output: {key: two, more: false}}], End: *done}
    expect: {calls: [{tool: peek, args: {key: one}}, {tool: peek, args: {key: two}}]}

  - name: an empty string is an argument
    covers: [deterministic.arguments]
    workflow: |
      workflow W { input { k: string } stage A { exec: browser.storage.read(key: k) } }
    inputs: {k: ""}
    expect: {calls: [{tool: peek, args: {key: ""}}]}

  - name: a multi-line string arrives verbatim, with nothing filled in
    covers: [deterministic.arguments]
    workflow: |
      workflow W {
        input { k: string }
        stage A { exec: browser.storage.read(key: """
        {k} ${k} \n 'é' "q"
      """) }
      }
    inputs: {k: x}
    expect: {calls: [{tool: peek, args: {key: "\n  {k} ${k} \\n 'é' \"q\"\n"}}]}

  - name: an object literal arrives with its nested values
    covers: [deterministic.json-literals]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: {"a": [1, null], "b": {"c": true}}) } }
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: {a: [1, null], b: {c: true}}}}]}

  - name: an empty array literal arrives as an array
    covers: [deterministic.json-literals]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: []) } }
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: []}}]}

  - name: a number literal with an exponent arrives as a number
    covers: [deterministic.json-literals]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: -3.5E-2) } }
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: -0.035}}]}

  - name: the literal false arrives as a bool
    covers: [deterministic.json-literals]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: false) } }
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: false}}]}

  - name: the literal null is an argument, not the lack of one
    covers: [deterministic.json-literals]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: null) } }
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: null}}]}

  - name: a json input reaches the tool whole
    covers: [deterministic.json-arguments]
    workflow: *stores_input
    inputs: {v: &document {a: [1, null], b: {}}}
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: *document}}]}

  - name: a string in a json input is passed, and not parsed
    covers: [deterministic.json-arguments]
    workflow: *stores_input
    inputs: {v: "[1]"}
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: "[1]"}}]}

  - name: a string literal is a json argument
    covers: [deterministic.json-arguments]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: "dark") } }
    tools: *store
    expect: {calls: [{tool: put, args: {key: k, value: dark}}]}

  - name: a number output is a json argument
    covers: [deterministic.json-takes-any-type]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number } }
        stage B { exec: browser.storage.write(key: "k", value: A.n) }
      }
    tools: *store
    model: {A: [{output: {n: 0}}]}
    expect: {calls: [{tool: put, args: {key: k, value: 0}}]}

  - name: one optional parameter is passed without the other
    covers: [deterministic.optional-parameters]
    workflow: |
      workflow W { input { b: json } stage A { exec: http.fetch(url: "mock:a", method: "PUT", body: b) } }
    inputs: {b: {a: 1}}
    tools: {fetch: {capability: http.fetch, params: {headers: "json?"}, always: {}}}
    expect: {calls: [{tool: fetch, args: {url: "mock:a", method: PUT, body: {a: 1}}}]}

  - name: an optional output with no value is passed as null
    covers: [deterministic.null-argument]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { v: json? } }
        stage B { input: A.v? exec: browser.storage.write(key: "k", value: A.v) }
      }
    tools: *store
    model: {A: *done}
    expect: {calls: [{tool: put, args: {key: k, value: null}}]}

  - name: null does not reach a tool that takes a string
    covers: [deterministic.arguments-checked]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { key: string? } }
        stage B { input: A.key? exec: browser.storage.read(key: A.key) }
      }
    model: {A: *done}
    expect: {error: DataUnavailableError, calls: []}

  - name: a list in a json output does not slip past a deny
    covers: [deterministic.arguments-checked]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.eq("secret") }
        stage A { prompt: "a" output: { key: json } }
        stage B { exec: browser.storage.read(key: A.key) }
      }
    model: {A: [{output: {key: [secret]}}]}
    expect: {error: DataUnavailableError, calls: [], absent: [policy_checked]}

  - name: a number does not reach a tool that takes a string
    covers: [deterministic.arguments-checked]
    workflow: |
      workflow W { input { k: json } stage A { exec: browser.storage.read(key: k) } }
    inputs: {k: 7}
    expect: {error: DataUnavailableError, calls: []}

  # Results

  - name: outputs are picked by name and the rest is dropped
    covers: [deterministic.outputs-by-name]
    workflow: *pair
    tools: {peek: {capability: browser.storage.read, always: {n: 2, extra: true, v: x}}}
    expect: {output: {v: x, n: 2}}

  - name: a single json output takes its field, not the whole object
    covers: [deterministic.outputs-by-name]
    workflow: *one_json
    tools: {peek: {capability: browser.storage.read, always: {v: {a: 1}, found: true}}}
    expect: {output: {v: {a: 1}}}

  - name: a result may lack an optional output
    covers: [deterministic.outputs-by-name]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string n: number? } } }
    tools: {peek: {capability: browser.storage.read, always: {v: x}}}
    expect: {output: {v: x, n: null}}

  - name: a stage without outputs drops an object result
    covers: [deterministic.no-outputs]
    workflow: *bare
    tools: {peek: {capability: browser.storage.read, always: {v: x}}}
    expect: {output: {}, calls: [{tool: peek}]}

  - name: a stage without outputs takes a null result
    covers: [deterministic.no-outputs]
    workflow: *bare
    tools: {peek: {capability: browser.storage.read, always: null}}
    expect: {output: {}, calls: [{tool: peek}]}

  - name: a confirmation that no policy asked for refuses nothing
    covers: [deterministic.no-outputs]
    workflow: |
      workflow W { stage A { exec: user.confirm(message: "Go on?") } stage B { prompt: "b" } }
    tools: {ask: {capability: user.confirm, always: false}}
    model: {B: *done}
    expect: {path: [A, B], calls: [{tool: ask, args: {message: "Go on?"}}]}

  - name: a sole field under another name is not taken for the output
    covers: [deterministic.bad-result]
    workflow: *one_text
    tools: {peek: {capability: browser.storage.read, always: {value: x}}}
    expect: *bad_result

  - name: digits in quotes are not converted
    covers: [deterministic.bad-result]
    workflow: *pair
    tools: {peek: {capability: browser.storage.read, always: {v: x, n: "2"}}}
    expect: *bad_result

  - name: null is no value for a required string
    covers: [deterministic.bad-result]
    workflow: *one_text
    tools: {peek: {capability: browser.storage.read, always: {v: null}}}
    expect: *bad_result

  - name: a list is not spread over two outputs
    covers: [deterministic.bad-result]
    workflow: *pair
    tools: {peek: {capability: browser.storage.read, always: [x, 2]}}
    expect: *bad_result

  - name: a string is not copied into two outputs
    covers: [deterministic.bad-result]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { a: string b: string } } }
    tools: {peek: {capability: browser.storage.read, always: x}}
    expect: *bad_result

  - name: an answer in text fills the single output
    covers: [deterministic.scalar-result]
    needs: [scalar-results]
    workflow: *one_text
    tools: {peek: {capability: browser.storage.read, always: blue}}
    expect: {output: {v: blue}}

  - name: a list fills a single array output
    covers: [deterministic.scalar-result]
    needs: [scalar-results]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string[] } } }
    tools: {peek: {capability: browser.storage.read, always: [a, b]}}
    expect: {output: {v: [a, b]}}

  - name: null fills a single json output
    covers: [deterministic.scalar-result]
    needs: [scalar-results]
    workflow: *one_json
    tools: {peek: {capability: browser.storage.read, always: null}}
    expect: {output: {v: null}}

  - name: a scalar of another type fills nothing
    covers: [deterministic.scalar-result]
    workflow: *one_text
    tools: {peek: {capability: browser.storage.read, always: 7}}
    expect: *bad_result

  - name: an exit stage's empty optional array is null in its event and empty in the result
    covers: [deterministic.empty-array]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string[]? } } }
    tools: {peek: {capability: browser.storage.read, always: {v: []}}}
    expect: {output: {v: []}, events: [{kind: stage_completed, output: {v: null}}]}

  - name: a failing tool is called once, whatever the retry budget
    covers: [deterministic.tool-fails]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") } stage B { prompt: "b" } }
    options: {max_model_retries: 5}
    tools: {peek: {capability: browser.storage.read, results: [{error: locked}]}}
    expect: {error: ToolInvocationError, calls: [{tool: peek}], path: [A]}

  # Which tool

  - name: a tool that needs a further argument is passed over
    covers: [tools.choice]
    workflow: *bare
    tools:
      ranged: {capability: browser.storage.read, params: {shelf: string}}
      peek: {capability: browser.storage.read, always: {}}
    expect: {calls: [{tool: peek}]}

  - name: of two tools that fit, the first is not taken in silence
    covers: [tools.ambiguous]
    needs: [tool-choice-errors]
    workflow: |
      workflow W { stage A { prompt: "a" } stage B { exec: browser.storage.read(key: "k") } }
    tools:
      near: {capability: browser.storage.read}
      far: {capability: browser.storage.read}
    expect: {error: WorkflowValidationError, trace: []}

  - name: a sole tool is not called without an argument that it needs
    covers: [tools.no-fit]
    workflow: |
      workflow W { stage A { prompt: "a" } stage B { exec: browser.storage.read(key: "k") } }
    tools: {ranged: {capability: browser.storage.read, params: {shelf: string}}}
    expect: {error: WorkflowValidationError, trace: []}

  - name: a missing tool is noticed before the stage that comes first
    covers: [tools.missing]
    workflow: |
      workflow W { stage A { prompt: "a" } stage B { prompt: "b" requires: user.elicit } }
    expect: {error: MissingCapabilityError, trace: []}

  - name: a capability that only a policy requires needs a tool
    covers: [tools.missing]
    workflow: |
      workflow W {
        policy { before browser.storage.read(key) requires user.confirm }
        stage A { exec: browser.storage.read(key: "k") }
      }
    expect: {error: MissingCapabilityError, trace: []}

  - name: a capability that is only denied needs a tool
    covers: [tools.missing]
    workflow: |
      workflow W {
        policy { deny user.elicit(question) if question.contains("password") }
        stage A { prompt: "a" }
      }
    expect: {error: MissingCapabilityError, trace: []}

  - name: a tool that takes a number for its key is refused
    covers: [tools.definition]
    workflow: *bare
    tools: {peek: {capability: browser.storage.read, params: {key: number}}}
    expect: {error: ToolValidationError, trace: []}
