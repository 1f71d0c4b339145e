# Values that lie just on either side of a limit, and text that a slip in formatting would spoil.
workflow: &with_tool |
  workflow W { stage A { prompt: "a" requires: browser.storage.read } }

definitions:
  - &done {output: {}}
  - &call {calls: [{tool: peek, args: {key: k}}]}
  - &reading {capability: browser.storage.read}
  - &any_value |
    workflow W { stage A { prompt: "a" output: { v: json } } }
  - &whole {omits: [NaN, undefined, "[object Object]"]}

cases:
  - name: each way to break a surrogate pair is retried
    covers: [repair.not-json]
    workflow: *any_value
    options: {max_model_retries: 6}
    model:
      A:
        - text: '{"v": "a\udbff"}'
        - text: '{"v": "\ud800a"}'
        - text: '{"v": "\ud800\ue000"}'
        - text: '{"v": "\udc00"}'
        - text: '{"v": "\udfff"}'
        - text: '{"v": "\ud800\udc00\udc00"}'
        - output: {v: whole}
    expect: {output: {v: whole}}

  - name: the first and the last pair, and the characters beside the surrogates, are kept
    covers: [value.kept]
    workflow: *any_value
    model: {A: [{text: '{"v": "\ue000\ud800\udc00\ue000\ud7ff\udbff\udfffa"}'}]}
    expect: {output: {v: "\ue000\U00010000\ue000\ud7ff\U0010FFFFa"}}

  - name: half a surrogate pair in a list of strings is retried
    covers: [repair.not-json]
    workflow: |
      workflow W { stage A { prompt: "a" output: { v: string[] } } }
    model: {A: [{text: '{"v": ["a", "\ud800"]}'}, {output: {v: [whole]}}]}
    expect: {output: {v: [whole]}}

  - name: a preview of two hundred characters is whole, and that of a longer list is cut
    covers: [event.preview]
    tools:
      peek:
        <<: *reading
        results:
          - value: &text "01234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789"
          - value: ["0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345"]
          - value: [*text, last-word]
    model: {A: [{<<: *call, times: 3}, *done]}
    expect:
      each:
        tool_call_completed:
          - preview: *text
          - preview: '["0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345"]'
          - preview_contains: '["0123456789'
      absent: [{kind: tool_call_completed, preview_contains: last-word}]

  - name: a required call needs no optional argument
    covers: [policy.before.forwards]
    workflow: |
      workflow W {
        policy { before http.fetch(url, method) requires http.fetch(url, method) }
        stage A { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    tools: {fetch: {capability: http.fetch, always: {}}}
    expect: {calls: [&fetch {tool: fetch, args: {url: "mock:a", method: GET}}, *fetch]}

  - name: a deny that meets a list in place of a string does not pass it
    covers: [deterministic.arguments-checked]
    workflow: |
      workflow W {
        input { k: json }
        policy { deny browser.storage.read(key) if key.contains("secret") }
        stage A { exec: browser.storage.read(key: k) }
      }
    inputs: {k: [shelf]}
    tools: {peek: {<<: *reading, always: {}}}
    expect: {fails: true, calls: [], absent: [{kind: policy_checked, denied: false}]}

  - name: the sole parameter of a tool is named where the envelope is explained
    covers: [tools.described]
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit } }
    options: {protocol: envelope}
    tools: {ask: {capability: user.elicit}}
    model: {A: [*done]}
    expect: {requests: [{mentions: [question]}]}

  - name: a reply that is no envelope is shown back, in whole sentences
    covers: [prompt.echo, prompt.whole-text]
    options: {protocol: envelope}
    tools: {peek: {<<: *reading, results: [{error: locked}]}}
    model: {A: [{text: The otters have left.}, *call, *done]}
    expect: {requests: [{}, {mentions: [The otters have left.]}, *whole]}

  - name: the prompt and the feedback of a stage without tools are whole sentences
    covers: [prompt.whole-text]
    workflow: |
      workflow W { input { v: json } stage A { prompt: "a" output: { n: number s: string? } } }
    inputs: {v: {a: {}}}
    model: {A: [{output: {n: {}}}, {output: {n: 1}}]}
    expect: {requests: [{}, *whole]}

  - name: the error of a result that is no object is a whole sentence
    covers: [prompt.whole-text, message.names-cause]
    workflow: |
      workflow W { stage Tally { exec: browser.storage.read(key: "k") output: { a: string b: string } } }
    tools: {peek: {<<: *reading, always: 7}}
    expect: {error: StageOutputValidationError, error_mentions: [Tally], absent: [{kind: run_failed, message_contains: NaN}]}

  - name: the error of a stage that two tools fit names the stage and both
    covers: [message.names-cause, tools.ambiguous]
    workflow: |
      workflow W { stage Tally { exec: browser.storage.read(key: "k") } }
    tools: {nearby: *reading, distant: *reading}
    expect: {fails: true, trace: [], error_mentions: [Tally, nearby, distant]}

  - name: the events of both kinds of denial say what was denied
    covers: [message.names-cause, event.policy-denied]
    workflow: |
      workflow W {
        policy {
          deny browser.storage.read(key) if key.eq("secret")
          before browser.storage.read(key) requires user.confirm
        }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: {peek: *reading, ask: {capability: user.confirm, always: false}}
    model: {A: [{calls: [{tool: peek, args: {key: secret}}]}, *call, *done]}
    expect:
      each: {policy_denied: [&says {message_contains: browser.storage.read}, *says]}
      requests: [{}, {results: [browser.storage.read]}, {results: [user.confirm]}]

  - name: a number is no path from a model
    covers: [value.types]
    workflow: |
      workflow W { stage A { prompt: "a" output: { p: path } } }
    model: {A: [{output: {p: 7}}, {output: {p: /a}}]}
    expect: {output: {p: /a}}

  - name: null for an optional list reaches the tool as null
    covers: [protocol.call]
    tools: {peek: {<<: *reading, params: {more: "string[]?"}, always: {}}}
    model: {A: [{calls: [&nothing_more {tool: peek, args: {key: k, more: null}}]}, *done]}
    expect: {calls: [*nothing_more]}

  - name: an object in prose ends at its own brace, whatever its strings hold
    covers: [repair.surroundings]
    needs: [repair]
    workflow: *any_value
    model: {A: [{text: "Here it is:\n{\"v\": {\"a\": \"} \\\" } \\\\\", \"b\": \"{\"}}\nThat is all."}]}
    expect: {output: {v: {a: '} " } \', b: "{"}}}

  - name: an envelope in prose ends at its own brace, whatever its strings hold
    covers: [repair.surroundings]
    needs: [repair]
    options: {protocol: envelope}
    tools: {peek: {<<: *reading, always: {}}}
    model:
      A:
        - text: "Here it is:\n{\"args\": {\"key\": \"} \\\" }} {\\\\\"}, \"tool\": \"peek\", \"kind\": \"tool_call\"}\nThat is all."
        - *done
    expect: {calls: [{tool: peek, args: {key: '} " }} {\'}}]}

  # Where nothing is required, only the check of the shape stands between these and an empty answer.

  - name: a reply or an output that is no object is retried, though no field is required
    covers: [repair.no-object]
    workflow: |
      workflow W { stage A { prompt: "a" output: { v: string? } } }
    options: {max_model_retries: 6}
    model:
      A:
        - text: "[]"
        - text: "7"
        - text: "null"
        - &final_list {text: '{"kind": "final", "output": []}'}
        - &final_number {text: '{"kind": "final", "output": 7}'}
        - &final_null {text: '{"kind": "final", "output": null}'}
        - output: {v: whole}
    expect: {output: {v: whole}}

  - name: an envelope whose output is no object is retried, though no field is required
    covers: [protocol.envelope.malformed]
    workflow: &optional_with_tool |
      workflow W { stage A { prompt: "a" requires: browser.storage.read output: { v: json? } } }
    options: {protocol: envelope, max_model_retries: 4}
    tools: {peek: *reading}
    model: {A: [{text: "null"}, *final_list, *final_number, *final_null, {output: {v: whole}}]}
    expect: {output: {v: whole}, calls: []}

  - name: an object after prose may lack its last brace
    covers: [repair.surroundings]
    needs: [repair]
    workflow: *any_value
    model: {A: [{text: "Here it is:\n{\"v\": \"whole\""}]}
    expect: {output: {v: whole}}

  - name: an envelope after prose may lack its last brace
    covers: [repair.surroundings]
    needs: [repair]
    workflow: *optional_with_tool
    options: {protocol: envelope}
    tools: {peek: *reading}
    model: {A: [{text: "Here it is:\n{\"kind\": \"final\", \"output\": {\"v\": \"whole\"}"}]}
    expect: {output: {v: whole}}

  - name: null for the arguments of a call is a bad reply
    covers: [protocol.envelope.malformed]
    options: {protocol: envelope}
    tools: {peek: *reading}
    model: {A: [{text: '{"kind": "tool_call", "tool": "peek", "args": null}'}, *done]}
    expect: {calls: [], each: {model_retry: [{category: stage_output}]}}
