# The order and form of a request's messages, and what its feedback names.
workflow: &reader |
  workflow W { stage A { prompt: "Count the tea." requires: browser.storage.read output: { n: number } } }
options: {protocol: native}
tools:
  get: {capability: browser.storage.read, results: [{value: assam}, {value: sencha}]}

definitions:
  - &done {output: {n: 1}}
  - &first {tool: get, args: {key: first}}
  - &second {tool: get, args: {key: second}}
  - &prompt {role: user, mentions: [Count the tea.]}
  - &assam {role: tool, mentions: [assam]}
  - &sencha {role: tool, mentions: [sencha]}
  - &unused {get: {capability: browser.storage.read, always: assam}}
  - &sizes |
    workflow W { stage A { prompt: "Measure it." output: { width: number depth: number label: string note: string? } } }
  - &measured {output: {width: 1, depth: 2, label: box}}

cases:
  - name: the instructions come before the prompt
    covers: [prompt.order]
    tools: *unused
    model: {A: [*done]}
    expect:
      requests: [{history: [{role: system}, *prompt]}]

  - name: each round follows the one before, and no request shows a later one
    covers: [prompt.order, prompt.paired]
    model: {A: [{calls: [*first]}, {calls: [*second]}, *done]}
    expect:
      requests:
        - history: [*prompt]
        - history: [*prompt, {role: assistant, calls: [*first]}, *assam]
        - history:
            - {role: system}
            - *prompt
            - {role: assistant, calls: [*first]}
            - *assam
            - {role: assistant, calls: [*second]}
            - *sencha

  - name: feedback stays ahead of the round that follows it
    covers: [prompt.order]
    tools: *unused
    model: {A: [{output: {n: early}}, {calls: [*first]}, *done]}
    expect:
      requests: [{}, {}, {history: [{role: user, mentions: [number]}, {role: assistant, calls: [*first]}, *assam]}]

  - name: refused replies and rounds keep their order among each other
    covers: [prompt.order, prompt.echo]
    needs: [assistant-echo]
    tools: *unused
    model: {A: [{output: {n: early}}, {calls: [*first]}, {output: {n: late}}, *done]}
    expect:
      requests:
        - {}
        - {}
        - {}
        - history:
            - *prompt
            - {role: assistant, mentions: [early]}
            - {role: user, mentions: [number]}
            - {role: assistant, calls: [*first]}
            - *assam
            - {role: assistant, mentions: [late]}
            - {role: user, mentions: [number]}

  - name: an envelope and its result are the assistant's turn and the user's
    covers: [prompt.order]
    options: {protocol: envelope}
    model: {A: [{calls: [*first]}, {calls: [*second]}, *done]}
    expect:
      requests:
        - {}
        - {}
        - history:
            - *prompt
            - {role: assistant, mentions: ['"kind"', '"tool_call"', '"tool"', '"get"', '"args"', '"first"']}
            - {role: user, mentions: [assam]}
            - {role: assistant, mentions: ['"second"']}
            - {role: user, mentions: [sencha]}

  - name: the results of one reply keep the ids that the model gave
    covers: [prompt.paired]
    model: {A: [{calls: &named [{<<: *first, id: left}, {<<: *second, id: right}]}, *done]}
    expect:
      requests: [{}, {history: [{role: assistant, calls: *named}, *assam, *sencha]}]

  - name: two calls with one id get their own
    covers: [prompt.paired]
    model: {A: [{calls: [{<<: *first, id: c1}, {<<: *second, id: c1}]}, *done]}
    expect:
      requests: [{}, {history: [{role: assistant, calls: [*first, *second]}, *assam, *sencha]}]

  - name: an id that comes again in a later reply is replaced too
    covers: [prompt.paired]
    model: {A: [{calls: [{<<: *first, id: c1}]}, {calls: [{<<: *second, id: c1}]}, *done]}
    expect:
      requests: [{}, {}, {history: [*assam, {role: assistant, calls: [*second]}, *sencha]}]

  - name: a call that was refused has its result too
    covers: [prompt.paired]
    tools: *unused
    model: {A: [{calls: [{tool: get, args: {shelf: 7}}, *first]}, *done]}
    expect:
      requests:
        - {}
        - history: [{role: assistant, calls: [{args: {shelf: 7}}, *first]}, {role: tool}, *assam]

  - name: an invented tool is repeated under a name that providers take
    covers: [prompt.legal-call]
    tools: *unused
    model:
      A:
        - calls:
            - {tool: Web.get-v2, args: {}}
            - {tool: a123456789b123456789c123456789d123456789e123456789f123456789g123456789, args: {}}
        - *done
    expect:
      requests:
        - {}
        - history:
            - role: assistant
              calls: [{tool: Web_get-v2}, {tool: a123456789b123456789c123456789d123456789e123456789f123456789g123}]
            - {role: tool, mentions: [Web.get-v2]}
            - {role: tool}

  - name: arguments that are no JSON object are repeated as one
    covers: [prompt.legal-call]
    tools: *unused
    model: {A: [{calls: [{tool: get, raw_args: '{"key": "fir'}, {tool: get, raw_args: '["first"]'}]}, *done]}
    expect:
      calls: []
      requests: [{}, {history: [{role: assistant, calls: [{tool: get}, {tool: get}]}, {role: tool}, {role: tool}]}]

  - name: a blank result is not sent as a blank message
    covers: [prompt.no-blank]
    tools: {get: {capability: browser.storage.read, results: [{value: ""}, {value: " "}]}}
    model: {A: [{calls: [*first, *second]}, *done]}
    expect:
      requests: [{}, {history: [{role: tool}, {role: tool}]}]

  - name: a blank reply is not repeated
    covers: [prompt.no-blank]
    tools: *unused
    model: {A: [{text: " \n"}, *done]}
    expect:
      requests: [{}, {history: [*prompt, {role: user}]}]

  - name: a blank prompt is not sent as a blank message
    covers: [prompt.no-blank]
    workflow: 'workflow W { stage A { prompt: "" output: { n: number } } }'
    tools: {}
    model: {A: [*done]}
    expect:
      requests: [{history: [{role: user}]}]

  - name: one retry names the mistyped, the unknown and the missing fields
    covers: [prompt.every-error]
    workflow: *sizes
    tools: {}
    model: {A: [{output: {width: wide, depth: deep, colour: red, weight: 3}}, *measured]}
    expect:
      requests: [{}, {history: [{role: user, mentions: [width, depth, colour, weight, label]}]}]

  - name: one retry names each missing field
    covers: [prompt.every-error]
    workflow: *sizes
    tools: {}
    model: {A: [{output: {}}, *measured]}
    expect:
      requests: [{}, {history: [{role: user, mentions: [width, depth, label]}]}]
      absent: [{kind: model_retry, message_contains: note}]

  - name: feedback names every wrong argument of a call
    covers: [prompt.every-error]
    workflow: 'workflow W { stage A { prompt: "p" requires: http.fetch output: { n: number } } }'
    tools: {fetch: {capability: http.fetch, always: {}}}
    model: {A: [{calls: [{tool: fetch, args: {url: 7, timeout: 3}}]}, *done]}
    expect:
      requests: [{}, {history: [{role: tool, mentions: [url, timeout, method]}]}]

  - name: each call that failed in a round has its own feedback
    covers: [prompt.every-error]
    tools: {get: {capability: browser.storage.read, results: [{error: locked}, {error: damaged}]}}
    model: {A: [{calls: [*first, *second]}, *done]}
    expect:
      requests: [{}, {history: [{role: tool, mentions: [locked]}, {role: tool, mentions: [damaged]}]}]

  - name: a tool comes with the schema of its arguments in every request
    covers: [prompt.tool-schemas]
    tools: *unused
    model: {A: [{calls: [*first]}, *done]}
    expect:
      requests:
        - &schema {tool_schemas: {get: {admits: [{key: a}], forbids: [{}, {key: 7}]}}}
        - *schema

  - name: a stage in the native protocol is told of no envelope
    covers: [prompt.order]
    needs: [own-messages]
    tools: *unused
    model: {A: [*done]}
    expect: {requests: [{omits: [tool_call, None]}]}

  - name: an input stands under its own name
    needs: [own-messages]
    covers: [prompt.reads]
    workflow: |
      workflow W { input { shop: string } stage A { prompt: "a" output: { n: number } } }
    tools: {}
    inputs: {shop: tea}
    model: {A: [*done]}
    expect: {requests: [{mentions: ['"shop"']}]}
