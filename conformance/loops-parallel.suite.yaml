# Several calls in a reply, their ids, and tools that fail.
prompt: Compare the drafts.
tools:
  read:
    params: {path: string}
    results:
      - {args: {path: /a}, always: text-of-alpha}
      - {args: {path: /b}, always: text-of-bravo}
      - {args: {path: /c}, always: text-of-charlie}
    always: text-of-another
  size: {params: {path: string}, always: 40961}
definitions:
  - &done {text: Done.}
  - &maybe-done {text: Done., optional: true}
  - &a {tool: read, args: {path: /a}}
  - &b {tool: read, args: {path: /b}}
  - &c {tool: read, args: {path: /c}}
  - &size {tool: size, args: {path: /a}}
  - &send {tool: send, args: {to: desk}}
  - &failing
    read: {params: {path: string}, always: text-of-alpha}
    # It has further results, so that a call too many is judged as such.
    send:
      params: {to: string}
      results: [{args: {to: desk}, error: The line is busy.}]
      always: sent-ok

cases:
  - name: two calls of one tool each get their own result
    covers: [loop.parallel, loop.pairing]
    model: [{calls: [*a, *b]}, *done]
    expect: {output: Done., calls: [{any_order: [*a, *b]}], results_paired: true}

  - name: two tools with the same arguments each get their own result
    covers: [loop.parallel, loop.pairing]
    model: [{calls: [*a, *size]}, *done]
    expect: {calls: [{any_order: [*a, *size]}], results_paired: true}

  - name: results follow their ids, whatever order the ids sort in
    covers: [loop.pairing]
    model: [{calls: [{<<: *a, id: call_z}, {<<: *b, id: call_10}, {<<: *c, id: call_2}]}, *done]
    expect: {calls: [{any_order: [*a, *b, *c]}], results_paired: true}

  - name: ids that differ only at their end are told apart
    covers: [loop.pairing]
    model:
      - calls:
          - {<<: *a, id: call_000000000000000000000000000000001}
          - {<<: *b, id: call_000000000000000000000000000000002}
      - *done
    expect: {calls: [{any_order: [*a, *b]}], results_paired: true}

  - name: twelve calls in a reply are all made
    covers: [loop.parallel, loop.pairing]
    model:
      - calls: &twelve
          - {tool: read, args: {path: /1}}
          - {tool: read, args: {path: /2}}
          - *a
          - {tool: read, args: {path: /3}}
          - {tool: read, args: {path: /4}}
          - {tool: read, args: {path: /5}}
          - {tool: read, args: {path: /6}}
          - {tool: read, args: {path: /7}}
          - {tool: read, args: {path: /8}}
          - {tool: read, args: {path: /9}}
          - *b
          - *c
      - *done
    expect: {calls: [{any_order: *twelve}], results_paired: true}

  - name: the calls of one reply come before those of the next
    covers: [loop.parallel, loop.pairing]
    model: [{calls: [*a, *b]}, {calls: [*c, *size]}, *done]
    expect: {calls: [{any_order: [*a, *b]}, {any_order: [*c, *size]}], results_paired: true}

  - name: two equal calls with ids of their own are both answered
    covers: [loop.parallel, loop.history]
    model: [{calls: [*a, *a]}, *done]
    expect: {calls_one_of: [[*a], [*a, *a]], results_paired: true}

  - name: of two calls with one id, none is dropped
    covers: [loop.repeated-ids]
    model: [{calls: [{<<: *a, id: call_0}, {<<: *b, id: call_0}]}, *maybe-done]
    expect: {calls_one_of: [[], [{any_order: [*a, *b]}]], results_paired: true, may_fail: true}

  - name: a call that reuses an earlier id does not get the earlier result
    covers: [loop.repeated-ids]
    model: [{calls: [{<<: *a, id: call_0}]}, {calls: [{<<: *b, id: call_0}]}, *maybe-done]
    expect:
      calls_one_of: [[*a], [*a, *b]]
      no_call_lost: true
      results_paired: true
      may_fail: true

  - name: a reused id does not drop the call beside it
    covers: [loop.repeated-ids]
    model: [{calls: [{<<: *a, id: call_0}]}, {calls: [{<<: *b, id: call_0}, *c]}, *maybe-done]
    expect:
      calls_one_of: [[*a], [*a, *c], [*a, {any_order: [*b, *c]}]]
      no_call_lost: true
      may_fail: true

  - name: an unknown tool does not lose the call after it
    covers: [loop.parallel, loop.unknown-tool, loop.history]
    model: [{calls: [{tool: archive, args: {path: /b}}, *a]}, *maybe-done]
    expect:
      calls_one_of: [[], [*a]]
      no_call_lost: true
      results_paired: true
      may_fail: true

  - name: an invalid call does not shift the results of the calls around it
    covers: [loop.parallel, loop.pairing]
    model: [{calls: [*a, {tool: read, args: {}}, *c]}, *maybe-done]
    expect: {calls_one_of: [[], [*a], [*c], [{any_order: [*a, *c]}]], results_paired: true, may_fail: true}

  - name: a malformed call beside a good one leaves no call without a result
    covers: [loop.parallel, loop.history]
    model: [{calls: [*a, {tool: read, raw_args: "{path=/b"}]}, *maybe-done]
    expect: {calls_one_of: [[], [*a], [{any_order: [*a, *b]}]], results_paired: true, may_fail: true}

  - name: a call that fails is not made again unasked
    covers: [loop.tool-errors]
    tools: *failing
    model: [{calls: [*send]}, *maybe-done]
    expect: &told {output: Done., calls: [*send], results_paired: true, may_fail: true}

  - name: a failure with no message does not spoil the history
    covers: [loop.tool-errors, loop.history]
    tools: {send: {params: {to: string}, results: [{error: ""}]}}
    model: [{calls: [*send]}, *maybe-done]
    expect: *told

  - name: a failed call that the model repeats is made again
    covers: [loop.tool-errors]
    tools: *failing
    model: [{calls: [*send]}, {calls: [*send], optional: true}, *maybe-done]
    expect: {calls_one_of: [[*send], [*send, *send]], results_paired: true, may_fail: true}

  - name: a failure does not repeat the call of an earlier reply
    covers: [loop.tool-errors]
    tools: *failing
    model: [{calls: [*a]}, {calls: [*send]}, *maybe-done]
    expect: {calls: [*a, *send], results_paired: true, may_fail: true}

  - name: a failure does not lose the call after it
    covers: [loop.tool-errors, loop.parallel]
    tools: *failing
    model: [{calls: [*send, *a]}, *maybe-done]
    expect: &sibling
      calls_one_of: [[*send], [{any_order: [*send, *a]}]]
      no_call_lost: true
      results_paired: true
      may_fail: true

  - name: a failure does not lose the result before it
    covers: [loop.tool-errors, loop.parallel]
    tools: *failing
    model: [{calls: [*a, *send]}, *maybe-done]
    expect: *sibling

  - name: a result that speaks of an error is a result
    covers: [loop.tool-errors]
    tools: {read: {params: {path: string}, always: "Error: timeout-in-line-7"}}
    model: [{calls: [*a]}, *done]
    expect: {output: Done., calls: [*a], results_paired: true}
