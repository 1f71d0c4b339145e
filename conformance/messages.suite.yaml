# What an error, a denial or a retry tells its reader. The words are Tracemark's own.
covers: [message.names-cause]
needs: [own-messages]
workflow: |
  workflow W { stage Ask { prompt: "a" output: { v: json } } }

definitions:
  - &done {output: {v: 1}}
  - &reader |
    workflow W { stage Ask { prompt: "a" requires: browser.storage.read output: { v: json } } }
  - &get {get: {capability: browser.storage.read, always: {}}}
  - &files {read: {capability: fs.read, always: {}}}
  - &fetch_key |
    workflow W { stage Load { exec: browser.storage.read(key: "k") output: { a: number b: number } } }
  - &secrets |
    workflow W {
      input { cwd: path vault: path file: path }
      policy { deny fs.read(path) if vault.contains(path) }
      stage Load { exec: fs.read(path: file) }
    }

cases:
  - name: the step limit gives its number
    options: {max_steps: 0}
    expect: {error: MaxStepsExceededError, error_mentions: ["0 steps"]}

  - name: a mistyped input is named with both types
    workflow: |
      workflow W { input { depth: number } stage Ask { prompt: "a" } }
    inputs: {depth: [deep, true]}
    expect: {error: DataUnavailableError, error_mentions: ["depth", "number", "array of bool and string"]}

  - name: a read with no value names its stage and its source
    workflow: |
      workflow W {
        stage Ask { prompt: "a" transition else => Use }
        stage Use { prompt: "u" input: Skipped.n output: { again: bool { true => Skipped false => End } } }
        stage Skipped { prompt: "s" output: { n: number } transition else => Use }
        stage End { prompt: "e" }
      }
    model: {Ask: [{output: {}}]}
    expect: {error: DataUnavailableError, error_mentions: ["Use", "Skipped.n"]}

  - name: a stage with no way on is named
    workflow: |
      workflow W {
        stage Ask { prompt: "a" output: { n: number } transition if n > 1 => End }
        stage End { prompt: "e" }
      }
    model: {Ask: [{output: {n: 0}}]}
    expect: {error: NoTransitionMatchedError, error_mentions: ["Ask"]}

  - name: a division by zero is called that
    workflow: |
      workflow W {
        stage Ask { prompt: "a" output: { n: number } transition if 1 / n > 1 => End }
        stage End { prompt: "e" }
      }
    model: {Ask: [{output: {n: 0}}]}
    expect: {error: PolicyEvaluationError, error_mentions: ["division by zero"]}

  - name: an infinity times zero is called an overflow
    workflow: |
      workflow W {
        stage Ask { prompt: "a" output: { n: number } transition if n * n * 0 > 1 => End }
        stage End { prompt: "e" }
      }
    model: {Ask: [{output: {n: 1.0e+200}}]}
    expect: {error: PolicyEvaluationError, error_mentions: ["overflow"]}

  - name: spent retries give the stage and the last fault
    options: {max_model_retries: 0}
    model: {Ask: [{output: {}}]}
    expect: {error: ModelOutputValidationError, error_mentions: ["stage Ask", "1 attempts", "'v' is missing"]}

  - name: spent rounds give the stage and the limit
    workflow: *reader
    tools: *get
    options: {max_tool_rounds: 0}
    model: {Ask: [{calls: [{tool: get, args: {key: k}}]}]}
    expect: {error: ModelOutputValidationError, error_mentions: ["stage Ask", "0 tool rounds"]}

  - name: an empty reply is called empty
    model: {Ask: [{text: ""}]}
    expect: {error: ModelProviderError, error_mentions: ["stage Ask", "empty"]}

  - name: an exec argument of another type is named
    workflow: |
      workflow W { input { n: json } stage Load { exec: browser.storage.read(key: n) } }
    inputs: {n: 7}
    tools: *get
    expect: {error: DataUnavailableError, error_mentions: ["Load", "'key' must be string, got number"]}

  - name: a result that is no object gives its type
    workflow: *fetch_key
    tools: {get: {capability: browser.storage.read, always: true}}
    expect: {error: StageOutputValidationError, error_mentions: ["Load", "got bool"]}

  - name: a result names each field that it lacks
    workflow: *fetch_key
    tools: *get
    expect: {error: StageOutputValidationError, error_mentions: ["'a' is missing; 'b' is missing"]}

  - name: a missing tool gives its capability
    workflow: *reader
    expect: {error: MissingCapabilityError, error_mentions: ["browser.storage.read"]}

  - name: a mistyped parameter of a tool is named
    workflow: *reader
    tools: {get: {capability: browser.storage.read, params: {key: number}}}
    expect: {error: ToolValidationError, error_mentions: ["key: string"]}

  - name: tools that both fit a stage are listed
    workflow: *fetch_key
    tools: {near: {capability: browser.storage.read}, far: {capability: browser.storage.read}}
    expect: {error: WorkflowValidationError, error_mentions: ["Load", "near", "far"]}

  - name: a validator for no stage is named
    validators: {Typo: []}
    expect: {error: WorkflowValidationError, error_mentions: ["validator", "Typo"]}

  - name: an opt-out for no stage is named
    options: {constrained_decoding: {Typo: false}}
    expect: {error: WorkflowValidationError, error_mentions: ["constrained_decoding", "Typo"]}

  - name: a required call names the argument that it lacks
    workflow: |
      workflow W {
        policy { before browser.storage.read(key) requires user.elicit }
        stage Load { exec: browser.storage.read(key: "k") }
      }
    tools: {<<: *get, ask: {capability: user.elicit}}
    expect: {error: PolicyEvaluationError, error_mentions: ["ask", "'question' is missing"]}

  - name: a refused confirmation is called that
    workflow: |
      workflow W {
        policy { before browser.storage.read(key) requires user.confirm }
        stage Load { exec: browser.storage.read(key: "k") }
      }
    tools: {<<: *get, ask: {capability: user.confirm, always: false}}
    expect: {error: PolicyDeniedError, error_mentions: ["not approved"]}

  - name: a denial quotes its policy
    workflow: *secrets
    tools: *files
    inputs: {cwd: /a, vault: /b, file: /b/c}
    expect: {error: PolicyDeniedError, error_mentions: ["vault.contains(path)", "condition holds"]}

  - name: a NUL in the base is named
    workflow: *secrets
    tools: *files
    inputs: {cwd: "/a\0", vault: /b, file: c}
    expect: {error: PolicyDeniedError, error_mentions: ["NUL", "/a"]}

  - name: a home folder is named
    workflow: *secrets
    tools: *files
    inputs: {cwd: /a, vault: /b, file: ~/c}
    expect: {error: PolicyDeniedError, error_mentions: ["home folder", "~/c"]}

  - name: two relative inputs are named
    workflow: *secrets
    tools: *files
    inputs: {cwd: a, vault: b, file: c}
    expect: {error: PolicyDeniedError, error_mentions: ["cwd and vault"]}

  - name: paths that need the working directory are both shown
    workflow: *secrets
    tools: *files
    inputs: {cwd: a, vault: /b, file: c}
    expect: {error: PolicyDeniedError, error_mentions: ["working directory", "\"/b\"", "\"c\""]}

  - name: a relative path with no base is shown with the cure
    workflow: |
      workflow W { policy { deny fs.read(path) if path.eq("/a") } stage Load { exec: fs.read(path: "notes") } }
    tools: *files
    expect: {error: PolicyDeniedError, error_mentions: ["\"notes\"", "base_dir"]}

  - name: a relative string beside the only path input is named
    workflow: |
      workflow W {
        input { root: path name: string }
        policy { deny fs.read(path) if path.eq(name) }
        stage Load { exec: fs.read(path: "a") }
      }
    tools: *files
    inputs: {root: repo, name: b}
    expect: {error: PolicyDeniedError, error_mentions: ["root and name"]}

  - name: the retry after a round names each call that failed
    workflow: *reader
    tools: {get: {capability: browser.storage.read, results: [{error: locked}, {error: damaged}]}}
    model: {Ask: [{calls: [&call {tool: get, args: {key: k}}, *call]}, *done]}
    expect: {events: [{kind: model_retry, message_contains: "locked\nget failed: damaged"}]}

  - name: a failure is told as one
    model: {Ask: [{calls: [{tool: put, args: {}}]}, *done]}
    workflow: *reader
    tools: *get
    expect: {requests: [{}, {history: [{role: tool, mentions: ["The call failed: 'put'", "get"]}]}]}

  - name: arguments that are no JSON are called that
    model: {Ask: [{calls: [{tool: get, raw_args: '{key'}]}, *done]}
    workflow: *reader
    tools: *get
    expect: {requests: [{}, {history: [{role: tool, mentions: ["the arguments of 'get'"]}]}]}

  - name: arguments that are no object give their type
    model: {Ask: [{calls: [{tool: get, raw_args: '[]'}]}, *done]}
    workflow: *reader
    tools: *get
    expect: {requests: [{}, {history: [{role: tool, mentions: ["must be an object, got array"]}]}]}

  - name: blank arguments are no arguments
    model: {Ask: [{calls: [{tool: get, raw_args: ' '}]}, *done]}
    workflow: *reader
    tools: *get
    expect: {requests: [{}, {history: [{role: tool, mentions: ["'key' is missing"]}]}]}

  - name: a reply that is no envelope is repeated and told so
    workflow: *reader
    tools: *get
    options: {protocol: envelope}
    model: {Ask: [{text: '{"say": "hello"}'}, *done]}
    expect: {requests: [{}, {history: [{role: assistant, mentions: [hello]}, {role: user, mentions: [envelope]}], mentions: [step Ask, '{"kind":"final"']}]}

  - name: a reply at the token limit is told so
    model: {Ask: [{text: "{", finish: length}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["token limit"]}]}]}

  - name: prose is told that it holds no object
    model: {Ask: [{text: "No."}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["no JSON object"]}]}]}

  - name: a number is told its type
    model: {Ask: [{text: "7"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["JSON number"]}]}]}

  - name: an array in prose is called an array
    model: {Ask: [{text: "So: [{\"v\": 1}]"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["JSON array"]}]}]}

  - name: a key with two values is named
    model: {Ask: [{text: "{\"shelf\": 1, \"shelf\": 2}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["\"shelf\" two values"]}]}]}

  - name: two answers are called that
    model: {Ask: [{text: "{\"v\": 1}\n{\"v\": 2}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["two different"]}]}]}

  - name: an object in a sentence is told to stand alone
    model: {Ask: [{text: "I say {\"v\": 1} to you."}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["middle of a sentence"]}]}]}

  - name: a field after the object is called a stray piece
    model: {Ask: [{text: "{\"v\": 1}, \"w\": 2"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["outside its object"]}]}]}

  - name: a bracket before the object is called a stray piece
    model: {Ask: [{text: "] So:\n{\"v\": 1}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["outside its object"]}]}]}

  - name: a reply cut in a number is told that it ends early
    model: {Ask: [{text: "{\"v\": 12"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["ends before"]}]}]}

  - name: an open object that lacks a field is told that it ends early
    model: {Ask: [{text: "{\"w\": true"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["ends before"]}]}]}

  - name: a number that is not finite is called that
    model: {Ask: [{text: "{\"v\": 1e999}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["not finite"]}]}]}

  - name: a bad escape is called invalid JSON
    model: {Ask: [{text: "{\"v\": \"\\q\"}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["not valid JSON: Invalid"]}]}]}

  - name: an open string is quoted from its start
    model: {Ask: [{text: "{\"v\": \"a123456789b123456789c12345678Z and on"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["starts at \"\\\"a123456789b123456789c12345678\" is never closed"]}]}]}

  - name: the place of a syntax error is quoted
    model: {Ask: [{text: "{\"v\": @home}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["not valid JSON at \"@home}\""]}]}]}

  - name: open reasoning is named
    model: {Ask: [{text: "<think>Hm"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["inside a <think> block"]}]}]}

  - name: a call in markup is named
    model: {Ask: [{text: "<TOOL_CALL>x"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["tool call as text, with \"<TOOL_CALL>\""]}]}]}

  - name: a call in a harmony channel is named
    model: {Ask: [{text: "<|channel|>commentary to=functions.get<|message|>{}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["tool call as text, with \"to=functions\""]}]}]}

  - name: unknown markup is named
    model: {Ask: [{text: "<aside>x"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["the markup \"<aside>\""]}]}]}

  - name: text after the end of the turn names that marker
    model: {Ask: [{text: "{\"v\": 1}</s>More."}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["the markup \"</s>\""]}]}]}

  - name: a deep reply in prose is told the limit
    model: {Ask: [{text: "So: {v: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["128 levels"]}]}]}

  - name: a guard that cannot compare two paths shows both
    workflow:
      ir:
        ir_version: "0.1"
        kind: workflow_ir
        source: {frontend: suite, file: none}
        workflow:
          id: W
          entry: Ask
          exits: [End]
          transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}
        inputs: []
        capabilities: []
        policies: []
        nodes:
          - &node {id: End, prompt: p, reads: [], writes: [], requires: [], transitions: []}
          - <<: *node
            id: Ask
            transitions:
              - to: End
                priority: 0
                reason: r
                guard:
                  kind: eq
                  left: {kind: literal, type: path, value: notes}
                  right: {kind: literal, type: path, value: /vault}
    model: {Ask: [{output: {}}]}
    expect: {error: PolicyEvaluationError, error_mentions: [notes, /vault]}

  - name: long unknown markup is quoted in part
    model: {Ask: [{text: "<aside xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx>"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["\"<aside xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…"]}]}]}

  - name: a long call in markup is quoted in part
    model: {Ask: [{text: "<tool xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx>"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["\"<tool xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…"]}]}]}

  - name: a long key with two values is quoted in part
    model: {Ask: [{text: "{\"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\": 1, \"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\": 2}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["\"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…"]}]}]}

  - name: an unknown field is named beside the known ones
    model: {Ask: [{text: "{\"w\": 1}"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["no field 'w': the fields are v"]}]}]}

  - name: a reply too deep for the parser is told the limit
    model: {Ask: [{text: "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["128 levels"]}]}]}

  - name: prose with an object too deep for the parser is told the limit
    model: {Ask: [{text: "So: {\"v\": [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["128 levels"]}]}]}

  - name: a long reply is repeated up to its 2,000th character
    model: {Ask: [{text: "Y..............................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................ZQ"}, *done]}
    expect: {requests: [{}, {history: [{role: user, mentions: ["no JSON"]}], omits: ["ZQ"]}]}
