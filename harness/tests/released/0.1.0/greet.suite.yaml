version: 1
workflow: |
  workflow Greet { stage Hello { prompt: "Greet the user." output: { greeting: string } } }
cases:
  - name: the reply is the output
    model: {Hello: [{output: {greeting: hi}}]}
    expect: {output: {greeting: hi}, path: [Hello]}
  - name: a mistyped reply is retried
    model: {Hello: [{output: {greeting: 1}}, {output: {greeting: hi}}]}
    expect: {output: {greeting: hi}, model_calls: 2, events: [model_retry]}
  - name: two stages
    workflow: 'workflow Two { stage A { prompt: "a" } stage B { prompt: "b" } }'
    model: {A: [{output: {}}], B: [{output: {}}]}
    expect: {path: [A, B]}
