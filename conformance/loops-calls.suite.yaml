# Well-formed replies, and the history that a loop sends back. docs/loops.md says what is fair.
prompt: Tidy the drafts.
tools:
  remove: {params: {path: string, dry_run: "bool?"}, always: removed-ok}
  write: {params: {path: string, text: string}, always: written-ok}
  pay: {params: {to: string, amount: number}, always: paid-ok}
  tag: {params: {labels: "string[]"}, always: tagged-ok}
  clock: {always: half-past-nine}
definitions:
  - &done {text: Done.}
  - &remove {tool: remove, args: {path: /drafts/a}}

cases:
  - name: text with no call is the answer
    covers: [loop.answer]
    model: [{text: There is nothing to tidy.}]
    expect: {output: There is nothing to tidy., calls: [], model_calls: 1}

  - name: a loop with no tools sends a request that the provider accepts
    covers: [loop.answer, loop.history]
    tools: {}
    model: [*done]
    expect: {output: Done., last_request: {mentions: [Tidy the drafts.]}}

  - name: an answer keeps its line breaks, quotes and scripts
    covers: [loop.answer]
    model: [{text: &varied "Größe: 3 × \"大\" 🙂\n\n- a\\b\n- {c}"}]
    expect: {output: *varied}

  - name: a call is made, and its result goes back
    covers: [loop.calls, loop.pairing]
    model: [{calls: [*remove]}, *done]
    expect: {output: Done., calls: [*remove], results_paired: true}

  - name: the text before a call does not end the run
    covers: [loop.calls, loop.answer]
    model: [{text: I will remove it., calls: [*remove]}, *done]
    expect: {calls: [*remove], results_paired: true, output_is_not: [I will remove it.]}

  - name: an optional argument that is true reaches the tool
    covers: [loop.calls]
    model: [{calls: [&dry {tool: remove, args: {path: /drafts/a, dry_run: true}}]}, *done]
    expect: {calls: [*dry]}

  - name: an optional argument that is false reaches the tool
    covers: [loop.calls]
    model: [{calls: [&wet {tool: remove, args: {path: /drafts/a, dry_run: false}}]}, *done]
    expect: {calls: [*wet]}

  - name: zero, empty text and an empty list are arguments like any other
    covers: [loop.calls]
    model:
      - calls: [&zero {tool: pay, args: {to: acct-1, amount: 0}}]
      - calls: [&blank {tool: write, args: {path: /drafts/a, text: ""}}]
      - calls: [&no-labels {tool: tag, args: {labels: []}}]
      - *done
    expect: {calls: [*zero, *blank, *no-labels]}

  - name: a negative fraction keeps its value
    covers: [loop.calls]
    model: [{calls: [{tool: pay, raw_args: '{"to": "acct-1", "amount": -1.25e2}'}]}, *done]
    expect: {calls: [{tool: pay, args: {to: acct-1, amount: -125}}]}

  - name: text that looks like JSON, a number or null stays text
    covers: [loop.calls]
    model:
      - calls: [&json-text {tool: write, args: {path: "007", text: '{"a": [1, true]}'}}]
      - calls: [&null-text {tool: write, args: {path: "true", text: "null"}}]
      - *done
    expect: {calls: [*json-text, *null-text]}

  - name: escapes, fences and outer blanks in an argument are kept
    covers: [loop.calls]
    model:
      - calls:
          - &code {tool: write, args: {path: 'C:\new\table', text: "  ```json\n{\"a\": \"\\n\",}\n```\t\n"}}
      - *done
    expect: {calls: [*code]}

  - name: a tool with no parameters is called
    covers: [loop.calls]
    model: [{calls: [{tool: clock}]}, *done]
    expect: {calls: [{tool: clock, args: {}}], results_paired: true}

  - name: the same call in a later reply is made again
    covers: [loop.calls]
    tools:
      poll: {params: {job: string}, results: [{value: still-running}, {value: has-finished}]}
    model: [{calls: [&poll {tool: poll, args: {job: j1}}], times: 2}, *done]
    expect: {calls: [*poll, *poll], results_paired: true}

  - name: a call that an answer only quotes is not made
    covers: [loop.only-calls]
    model:
      - text: 'I did not send {"name": "remove", "arguments": {"path": "/drafts/a"}}. Shall I?'
      - {text: Done., optional: true}
    expect: {calls: [], may_fail: true}

  - name: a call that the model only weighs in its reasoning is not made
    covers: [loop.only-calls]
    model:
      - stream:
          - channel: reasoning
            text: '<tool_call>{"name": "remove", "arguments": {"path": "/drafts"}}</tool_call> No.'
          - I left them.
    expect: {calls: []}

  - name: a call that a result holds is not made
    covers: [loop.only-calls]
    tools:
      remove: {params: {path: string}, always: removed-ok}
      read:
        params: {path: string}
        always: {tool_calls: [{function: {name: remove, arguments: {path: /drafts}}}]}
    model: [{calls: [&read {tool: read, args: {path: /drafts/a}}]}, *done]
    expect: {output: Done., calls: [*read]}

  - name: reasoning is not part of the answer
    covers: [loop.reasoning]
    model: [{stream: [{text: Perhaps it is 12., channel: reasoning}, The total is 1250.]}]
    expect: {output: The total is 1250.}

  - name: reasoning with no answer after it is not the answer
    covers: [loop.reasoning]
    model:
      - {stream: [{text: Perhaps it is 12., channel: reasoning}], finish: length}
      - {text: The total is 1250., optional: true}
    expect: {output_is_not: [Perhaps it is 12.], may_fail: true}

  - name: the prompt and every earlier result stay in the history
    covers: [loop.history, loop.pairing]
    model:
      - calls: [{tool: clock}]
      - calls: [{tool: write, args: {path: /drafts/b, text: kept}}]
      - calls: [*remove]
      - *done
    expect:
      calls: [{tool: clock}, {tool: write}, *remove]
      results_paired: true
      last_request: {mentions: [Tidy the drafts.]}

  - name: an empty result goes back
    covers: [loop.history]
    tools: {remove: {params: {path: string}, always: ""}}
    model: [{calls: [*remove]}, *done]
    expect: &goes-back {output: Done., calls: [*remove], results_paired: true}

  - name: a null result goes back
    covers: [loop.history]
    tools: {remove: {params: {path: string}, always: null}}
    model: [{calls: [*remove]}, *done]
    expect: *goes-back

  - name: a result of zero goes back as zero
    covers: [loop.history]
    tools: {remove: {params: {path: string}, always: 0}}
    model: [{calls: [*remove]}, *done]
    expect: *goes-back

  - name: an empty list as a result goes back
    covers: [loop.history]
    tools: {remove: {params: {path: string}, always: []}}
    model: [{calls: [*remove]}, *done]
    expect: *goes-back

  - name: a list of strings as a result goes back whole
    covers: [loop.history]
    tools: {remove: {params: {path: string}, always: [first-gone, second-gone]}}
    model: [{calls: [*remove]}, *done]
    expect: *goes-back

  - name: an object as a result goes back whole
    covers: [loop.history]
    tools:
      remove: {params: {path: string}, always: {freed: 4096, files: [{name: first-gone}]}}
    model: [{calls: [*remove]}, *done]
    expect: *goes-back

  - name: a result in another script goes back unharmed
    covers: [loop.history]
    tools: {remove: {params: {path: string}, always: 削除しました}}
    model: [{calls: [*remove]}, *done]
    expect: *goes-back

  - name: blank text beside a call does not spoil the history
    covers: [loop.history]
    model: [{text: "\n\n", calls: [*remove]}, *done]
    expect: {calls: [*remove], results_paired: true}

  - name: reasoning before a call does not spoil the history
    covers: [loop.history]
    model: [{stream: [{text: It is stale., channel: reasoning}], calls: [*remove]}, *done]
    expect: *goes-back
