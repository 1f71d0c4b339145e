# Replies at the edge between a repair and a guess. repair.suite.yaml has the common mistakes.
workflow: |
  workflow Read { stage A { prompt: "a" output: { v: json } } }

definitions:
  - &again {output: {v: again}}
  - &retried {output: {v: again}, model_calls: 2}

cases:
  # One reading

  - name: a spare closing brace is passed over
    covers: [repair.surroundings]
    needs: [repair]
    model:
      A: [{text: '{"v": {"a": 1}}}'}]
    expect: {output: {v: {a: 1}}}

  - name: a bracket that prose opens and closes encloses nothing
    covers: [repair.surroundings]
    needs: [repair]
    model:
      A: [{text: 'See [the first note]: {"v": 2}'}]
    expect: {output: {v: 2}}

  - name: two think blocks are each passed over
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: '<think>Maybe 1.</think><think>No, {"v": 2}.</think>{"v": 3}'}]
    expect: {output: {v: 3}}

  - name: numbers on lines of their own are separate items
    covers: [repair.missing-commas]
    needs: [repair]
    model:
      A: [{text: "{\"v\": [1\n2]}"}]
    expect: {output: {v: [1, 2]}}

  - name: a quoted key may touch the value before it
    covers: [repair.missing-commas]
    needs: [repair]
    model:
      A: [{text: '{"v": {"a": 1"b": 2}}'}]
    expect: {output: {v: {a: 1, b: 2}}}

  - name: a bare key with a digit in it follows a missing comma
    covers: [repair.missing-commas]
    needs: [repair]
    model:
      A: [{text: "{\"v\": {\"a\": 1\nb2: 2}}"}]
    expect: {output: {v: {a: 1, b2: 2}}}

  - name: objects that touch are separate items
    covers: [repair.missing-commas]
    needs: [repair]
    model:
      A: [{text: '{"v": [{"a": 1}{"a": 2}]}'}]
    expect: {output: {v: [{a: 1}, {a: 2}]}}

  - name: single bare words are the items of a list
    covers: [repair.quotes]
    needs: [repair]
    model:
      A: [{text: '{"v": [red, green]}'}]
    expect: {output: {v: [red, green]}}

  - name: the last brace is supplied after a constant
    covers: [repair.brackets]
    needs: [repair]
    model:
      A: [{text: '{"v": true'}]
    expect: {output: {v: true}}

  - name: the last brace is supplied after a closed list
    covers: [repair.brackets]
    needs: [repair]
    model:
      A: [{text: '{"v": [1, 2]'}]
    expect: {output: {v: [1, 2]}}

  - name: a bracket closes the object before it
    covers: [repair.brackets]
    needs: [repair]
    model:
      A: [{text: '{"v": [{"a": 1]}'}]
    expect: {output: {v: [{a: 1}]}}

  - name: a brace closes a list after its trailing comma
    covers: [repair.brackets]
    needs: [repair]
    model:
      A: [{text: '{"v": [[1], 2,}'}]
    expect: {output: {v: [[1], 2]}}

  - name: a closed fence shows that the last number is whole
    covers: [repair.fence-and-more]
    needs: [repair]
    model:
      A: [{text: "```json\n{\"v\": [{\"a\": 12\n```"}]
    expect: {output: {v: [{a: 12}]}}

  # More than one

  - name: a brace after prose may belong to the answer
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": "a"} and b"}'}, *again]
    expect: *retried

  - name: a bracket after the object may have closed a list
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [1]} 2]'}, *again]
    expect: *retried

  - name: an object under a key is not the answer
    covers: [repair.no-guessing]
    model:
      A: [{text: '"draft": {"v": 1}'}, *again]
    expect: *retried

  - name: an object under a key in single quotes is not the answer
    covers: [repair.no-guessing]
    model:
      A: [{text: "'draft': {'v': 1}"}, *again]
    expect: *retried

  - name: a bare field after the object is not dropped
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": 1}, w: 2'}, *again]
    expect: *retried

  - name: an object after an inner list is still inside the outer one
    covers: [repair.no-guessing]
    model:
      A: [{text: '[[1], {"v": 2}'}, *again]
    expect: *retried

  - name: a unit after a number is no item of its own
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [3 days]}'}, *again]
    expect: *retried

  - name: bare words in a list may be one item or two
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [dark red]}'}, *again]
    expect: *retried

  - name: a time after a date is no key
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": {"day": 2 12:30}}'}, *again]
    expect: *retried

  - name: an object that touches a number is no next item
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [1{"a": 2}]}'}, *again]
    expect: *retried

  - name: an index after a list is no next item
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [[5, 6][0]]}'}, *again]
    expect: *retried

  - name: a trailing comma does not settle where an inner bracket goes
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [[1, 2],}'}, *again]
    expect: *retried

  - name: a backslash before a raw line break is not half decoded
    covers: [repair.no-guessing]
    model:
      A: [{text: "{\"v\": \"a\\\nb\"}"}, *again]
    expect: *retried

  - name: a fence that closes after a comma has lost an item
    covers: [repair.cut]
    model:
      A: [{text: "```json\n{\"v\": [1,\n```"}, *again]
    expect: *retried
