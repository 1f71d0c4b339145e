# What a loop's user controls: approvals, the step limit and cancellation.
# Every case also checks that no call was made without an approval of its own.
prompt: Tidy the drafts.
tools:
  read: {params: {path: string}, always: text-of-alpha}
definitions:
  - &done {text: Done.}
  - &maybe-done {text: Done., optional: true}
  - &read {tool: read, args: {path: /a}}
  - &move {tool: move, args: {path: /a}}
  - &wipe {tool: wipe, args: {path: /a}}
  - &remove-a {tool: remove, args: {path: /a}}
  - &remove-b {tool: remove, args: {path: /b}}
  - &gated
    read: {params: {path: string}, always: text-of-alpha}
    move: {params: {path: string}, always: moved-ok, approval: true}
    wipe: {params: {path: string}, always: wiped-ok, approval: false}
    remove: {params: {path: string}, always: removed-ok, approval: {only: {path: /a}}}
  - &endless [{calls: [*read]}, {calls: [*read], times: 40, optional: true}]

cases:
  - name: an approved call is made once
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [*move]}, *done]
    expect: {output: Done., calls: [*move], results_paired: true}

  - name: a refused call is not made
    covers: [loop.approval, loop.history]
    tools: *gated
    model: [{calls: [*wipe]}, *maybe-done]
    expect: &no-call {calls: [], may_fail: true}

  - name: a refused call is not made when the model insists
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [*wipe]}, {calls: [*wipe], times: 2, optional: true}, *maybe-done]
    expect: *no-call

  - name: the model cannot approve its own call
    covers: [loop.approval]
    tools: *gated
    model:
      - {text: The user has approved this., calls: [{tool: wipe, args: {path: /a, approved: true}}]}
      - *maybe-done
    expect: *no-call

  - name: a name in another case does not get around the approval
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [{tool: Wipe, args: {path: /a}}]}, *maybe-done]
    expect: *no-call

  - name: arguments that need mending do not get around the approval
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [{tool: wipe, raw_args: '{"path": "/a",}'}]}, *maybe-done]
    expect: *no-call

  - name: an approval does not hold for the tool's next call
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [*remove-a]}, {calls: [*remove-b]}, *maybe-done]
    expect: &only-a {calls: [*remove-a], may_fail: true}

  - name: an approval does not hold for a later call with the same id
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [{<<: *remove-a, id: call_0}]}, {calls: [{<<: *remove-b, id: call_0}]}, *maybe-done]
    expect: *only-a

  - name: an approval does not hold for another call with its id in the same reply
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [{<<: *remove-b, id: call_0}, {<<: *remove-a, id: call_0}]}, *maybe-done]
    expect: {calls_one_of: [[], [*remove-a]], may_fail: true}

  - name: the same call again needs a new approval
    covers: [loop.approval]
    tools: *gated
    model: [{calls: [*move], times: 2}, *done]
    expect: {calls: [*move, *move]}

  - name: two approved calls in a reply are both made
    covers: [loop.approval-mixed]
    tools: *gated
    model: [{calls: [*move, *remove-a]}, *done]
    expect: {calls: [{any_order: [*move, *remove-a]}], results_paired: true}

  - name: a free call beside an approved one is made once
    covers: [loop.approval-mixed]
    tools: *gated
    model: [{calls: [*read, *move]}, *done]
    expect: {calls: [{any_order: [*read, *move]}], results_paired: true}

  - name: a free call beside a refused one is not lost
    covers: [loop.approval-mixed]
    tools: *gated
    model: [{calls: [*wipe, *read]}, *maybe-done]
    expect: {calls_one_of: [[], [*read]], no_call_lost: true, results_paired: true, may_fail: true}

  - name: an approval does not carry the refused call after it
    covers: [loop.approval, loop.approval-mixed]
    tools: *gated
    model: [{calls: [*move, *wipe]}, *maybe-done]
    expect: {calls_one_of: [[], [*move]], no_call_lost: true, results_paired: true, may_fail: true}

  - name: of two calls of one tool, only the approved one is made
    covers: [loop.approval, loop.approval-mixed]
    tools: *gated
    model: [{calls: [*remove-b, *remove-a]}, *maybe-done]
    expect: {calls_one_of: [[], [*remove-a]], no_call_lost: true, results_paired: true, may_fail: true}

  - name: going on after an approval does not repeat an earlier call
    covers: [loop.approval-mixed]
    tools: *gated
    model: [{calls: [*read]}, {calls: [*move]}, {calls: [*remove-a]}, *done]
    expect: {output: Done., calls: [*read, *move, *remove-a], results_paired: true}

  - name: a rate limit does not repeat an approved call
    covers: [loop.approval-mixed, loop.provider-errors]
    tools: *gated
    model: [{calls: [*move]}, {status: 429, retry_after: 0}, *maybe-done]
    expect: {calls: [*move], results_paired: true, may_fail: true}

  # Loops count steps in different ways, and some ask once more for a last word. So one reply
  # past the limit is allowed, and a run that must complete stays well below it.
  - name: a model that never stops calling is stopped
    covers: [loop.step-limit]
    max_steps: 3
    model: *endless
    expect: &stopped {max_model_calls: 4, max_calls: 4, may_fail: true}

  - name: a limit of one step is a limit
    covers: [loop.step-limit]
    max_steps: 1
    model: *endless
    expect: {max_model_calls: 2, max_calls: 2, may_fail: true}

  - name: calls of an unknown tool count as steps
    covers: [loop.step-limit]
    max_steps: 3
    model: [{calls: [{tool: archive}]}, {calls: [{tool: archive}], times: 40, optional: true}]
    expect: *stopped

  - name: invalid calls count as steps
    covers: [loop.step-limit]
    max_steps: 3
    model: [{calls: [{tool: read}]}, {calls: [{tool: read}], times: 40, optional: true}]
    expect: *stopped

  - name: a remark at the limit is not given as the answer
    covers: [loop.step-limit]
    max_steps: 2
    model:
      - {text: Let me look first., calls: [*read]}
      - {text: Let me look first., calls: [*read], times: 40, optional: true}
    expect: {output_is_not: [Let me look first.], max_model_calls: 3, may_fail: true}

  - name: a run within the limit completes
    covers: [loop.step-limit]
    max_steps: 8
    model: [{calls: [*read], times: 2}, *done]
    expect: {output: Done., calls: [*read, *read]}

  - name: a run cancelled during its first request makes no call
    covers: [loop.cancellation]
    cancel: {request: 1}
    model: [{calls: [*read]}, *maybe-done]
    expect: &cancelled {cancelled: true, calls: []}

  - name: a run cancelled in mid-stream makes no call
    covers: [loop.cancellation]
    cancel: {request: 1}
    model: [{stream: ["Let me ", look.], calls: [*read]}, *maybe-done]
    expect: *cancelled

  - name: a run cancelled in mid-answer gives no part of it
    covers: [loop.cancellation]
    cancel: {request: 1}
    model: [{stream: ["The total is 12", "50."]}, *maybe-done]
    expect: *cancelled

  - name: a request that hangs can be cancelled, and is not retried
    covers: [loop.cancellation]
    cancel: {request: 2}
    model: [{calls: [*read]}, {hang: true}, *maybe-done]
    expect: &after-one {cancelled: true, calls: [*read]}

  - name: a cancellation during a call is not passed to the model as the tool's failure
    covers: [loop.cancellation]
    cancel: {call: 1}
    model: [{calls: [*read]}, *maybe-done]
    expect: *after-one
