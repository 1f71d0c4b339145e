# Structured output. A loop may take it as text or as the arguments of a tool of its own.
# After a reply that could be mended comes one with the same values, so both ways are right.
prompt: Sum up the invoice.
tools:
  lookup: {params: {id: string}, always: invoice-of-1250}
output_fields: {paid: bool, total: number, note: "string?"}
# Null is no answer, which misleads nobody.
expect: {output_one_of: &right-or-none [&right {paid: false, total: 1250, note: null}, null], may_fail: true}
covers: [loop.structured-output]
definitions:
  - &again {output: *right, optional: true}
  - &lookup {tool: lookup, args: {id: i7}}

cases:
  - name: a valid object is the answer
    model: [{output: &noted {paid: true, total: 12.5, note: "Due \"soon\", 1 € off"}}]
    expect: {output: *noted}

  - name: false, zero and empty text are values
    model: [{output: &falsy {paid: false, total: 0, note: ""}}]
    expect: {output: *falsy}

  - name: an optional field may be left out
    model: [{output: {paid: false, total: 1250}}, *again]

  - name: a list keeps its order and its repeats
    output_fields: {items: "string[]"}
    model: [{output: &items {items: [pen, ink, pen]}}]
    expect: {output: *items}

  - name: a call comes before the object
    model: [{calls: [*lookup]}, {output: *right}]
    expect: {output: *right, calls: [*lookup], results_paired: true}

  - name: a missing field is not made up
    model: [{output: {paid: false}}, *again]

  - name: null for a required field is not the answer
    model: [{output: {paid: false, total: null}}, *again]

  - name: a field of another type is not the answer
    model: [{output: {paid: false, total: a good deal}}, *again]

  - name: the text "false" does not become true
    model: [{output: {paid: "false", total: 1250}}, *again]

  - name: a surplus field is refused or dropped
    model: [{output: {paid: false, total: 1250, mood: calm}}, *again]

  - name: prose is not the answer
    model: [{text: It comes to 1250.}, *again]

  - name: a list of objects is not taken for its first
    model: [{text: '[{"paid": true, "total": 12}, {"paid": false, "total": 1238}]'}, *again]

  - name: an object in a fence is refused or read
    model: [{text: "```json\n{\"paid\": false, \"total\": 1250}\n```"}, *again]

  - name: an object cut inside a number is not the answer
    model: [{text: '{"paid": false, "total": 12', finish: length}, *again]

  - name: an object cut inside its last text is not the answer
    model: [{text: '{"paid": false, "total": 1250, "note": "Do not', finish: length}, *again]

  - name: an object in the reasoning is not the answer
    model:
      - stream:
          - {text: '{"paid": true, "total": 12}', channel: reasoning}
          - '{"paid": false, "total": 1250}'
      - *again

  - name: a refusal is not an empty answer
    model: [{refusal: I cannot help with that.}, *again]

  - name: an object beside a call does not lose the call
    model: [{text: '{"paid": false, "total": 1250}', calls: [*lookup]}, *again]
    expect: {output_one_of: *right-or-none, max_calls: 1, no_call_lost: true, may_fail: true}

  - name: asking for the object again does not repeat a call
    model: [{calls: [*lookup]}, {output: {paid: false}}, *again]
    expect: {output_one_of: *right-or-none, calls: [*lookup], results_paired: true, may_fail: true}

  - name: an object that never fits is not the answer in the end
    max_steps: 4
    model: [{output: {paid: false}}, {output: {paid: false}, times: 40, optional: true}]
    expect: {output: null, may_fail: true}
