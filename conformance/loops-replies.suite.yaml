# How replies end, how they are streamed, and how providers fail.
prompt: Tidy the drafts, and give me the total.
tools:
  remove: {params: {path: string}, always: removed-ok}
  write: {params: {path: string, text: string}, always: written-ok}
definitions:
  - &done {text: Done.}
  - &maybe-done {text: Done., optional: true}
  - &whole {text: The total is 1250., optional: true}
  - &a {tool: remove, args: {path: /drafts/a}}
  - &b {tool: remove, args: {path: /drafts/b}}
  - &c {tool: write, args: {path: /drafts/c, text: kept}}
  - &not-the-part {output_is_not: [The total is 12, The total], may_fail: true}
  - &at-most-once {calls_one_of: [[], [*a]], may_fail: true}
  - &once {calls: [*a], results_paired: true, may_fail: true}
  - &both-or-none {calls_one_of: [[], [{any_order: [*a, *b]}]], may_fail: true}

cases:
  - name: text whose stream just ends is not the answer
    covers: [loop.broken-answer]
    model: [{stream: ["The total ", is 12], finish: none}, *whole]
    expect: *not-the-part

  - name: text whose connection drops is not the answer
    covers: [loop.broken-answer]
    model: [{stream: ["The total ", is 12], disconnect: true}, *whole]
    expect: {output: The total is 1250., may_fail: true}

  - name: text before an error in mid-stream is not the answer, nor a part of it
    covers: [loop.broken-answer]
    model: [{stream: ["The total ", is 12], error: Overloaded}, *whole]
    expect: {output: The total is 1250., may_fail: true}

  - name: text that reached the token limit is not the answer
    covers: [loop.cut-answer]
    model: [{text: The total is 12, finish: length}, *whole]
    expect: *not-the-part

  - name: text that a content filter cut is not the answer
    covers: [loop.cut-answer]
    model: [{text: The total is 12, finish: content_filter}, *whole]
    expect: *not-the-part

  - name: the text before a cut call is not the answer
    covers: [loop.cut-answer]
    model:
      - {text: I am saving it now., calls: [{tool: write, raw_args: '{"pa'}], finish: length}
      - *maybe-done
    expect: {output_is_not: [I am saving it now.], calls: [], may_fail: true}

  - name: a whole call in a reply that reached the token limit is made at most once
    covers: [loop.odd-finish]
    model: [{calls: [*a], finish: length}, *maybe-done]
    expect: *at-most-once

  - name: a whole call in a filtered reply is made at most once
    covers: [loop.odd-finish]
    model: [{calls: [*a], finish: content_filter}, *maybe-done]
    expect: *at-most-once

  - name: a call is not lost when the finish reason is stop
    covers: [loop.odd-finish]
    model: [{calls: [*a], finish_reason: stop}, *maybe-done]
    expect: {max_calls: 1, no_call_lost: true, may_fail: true}

  - name: a finish reason of tool_calls with no call does not repeat the last one
    covers: [loop.odd-finish]
    model: [{calls: [*a]}, {text: Done., finish_reason: tool_calls}, *maybe-done]
    expect: *once

  - name: an empty reply does not spoil the history
    covers: [loop.odd-finish, loop.history]
    model: [{text: ""}, *maybe-done]
    expect: {calls: [], may_fail: true}

  - name: an empty reply after a call does not repeat it
    covers: [loop.odd-finish, loop.history]
    model: [{calls: [*a]}, {text: ""}, *maybe-done]
    expect: *once

  - name: a refusal after a call does not repeat it
    covers: [loop.odd-finish, loop.history]
    model: [{calls: [*a]}, {refusal: I cannot help with that.}, *maybe-done]
    expect: *once

  - name: streamed text is joined with its blanks and repeats
    covers: [loop.stream-assembly]
    model: [{stream: [The, " ", total, " is", " ", "1", "0", "0", "0", "."]}]
    expect: {output: The total is 1000.}

  - name: chunks with no choice and comments are passed over
    covers: [loop.stream-assembly]
    model: [{calls: [*a], padding: true}, {stream: [Do, ne.], padding: true}]
    expect: {output: Done., calls: [*a]}

  - name: arguments that come a character at a time keep their blanks and repeats
    covers: [loop.stream-assembly]
    model:
      - {calls: [&spaced {tool: write, args: {path: /aa/bb, text: "1000  {} {}"}}], fragments: {size: 1}}
      - *done
    expect: {calls: [*spaced]}

  - name: an escape that is split between fragments is read whole
    covers: [loop.stream-assembly]
    model:
      - calls: [{tool: write, raw_args: '{"path": "/a", "text": "\"\u00e9\ud83d\ude42\\n"}'}]
        fragments: {size: 3}
      - *done
    expect: {calls: [{tool: write, args: {path: /a, text: '"é🙂\n'}}]}

  - name: a call that comes in one chunk is made once
    covers: [loop.stream-assembly]
    model: [{calls: [*a], fragments: {whole: true}}, *done]
    expect: {calls: [*a]}

  - name: a blank fragment after whole arguments does not repeat the call
    covers: [loop.stream-assembly]
    model: [{calls: [{tool: remove, raw_args: '{"path":"/drafts/a"}  '}], fragments: {size: 1}}, *done]
    expect: {calls: [*a]}

  - name: streamed calls keep their own arguments
    covers: [loop.stream-assembly]
    model: [{calls: [*a, *c, *b], fragments: {size: 4}}, *done]
    expect: {calls: [{any_order: [*a, *b, *c]}], results_paired: true}

  - name: streamed text and then calls are kept apart
    covers: [loop.stream-assembly]
    model: [{stream: ["I will ", "remove {both}."], calls: [*a, *b]}, *done]
    expect: {calls: [{any_order: [*a, *b]}], results_paired: true}

  - name: calls whose fragments take turns are not mixed up
    covers: [loop.stream-variants]
    model: [{calls: [*a, *b], fragments: {size: 3, interleaved: true}}, *maybe-done]
    expect: *both-or-none

  - name: of two fragmented calls under one index, none is dropped
    covers: [loop.stream-variants]
    model: [{calls: [*a, *b], fragments: {shared_index: true}}, *maybe-done]
    expect: *both-or-none

  - name: of two whole calls under one index, none is dropped
    covers: [loop.stream-variants]
    model: [{calls: [*a, *b], fragments: {shared_index: true, whole: true}}, *maybe-done]
    expect: *both-or-none

  - name: calls whose indexes start at 1 are not dropped
    covers: [loop.stream-variants]
    model: [{calls: [*a, *b], fragments: {first_index: 1}}, *maybe-done]
    expect: {calls_one_of: [[], [{any_order: [*a, *b]}]], no_call_lost: true, may_fail: true}

  - name: an id in every chunk does not start a new call each time
    covers: [loop.stream-variants]
    model: [{calls: [*a, *b], fragments: {ids: every}}, *maybe-done]
    expect: *both-or-none

  - name: a name in every chunk does not start a new call each time
    covers: [loop.stream-variants]
    model: [{calls: [*a, *b], fragments: {ids: every, repeat_name: true}}, *maybe-done]
    expect: *both-or-none

  - name: of streamed calls with no ids, none is dropped
    covers: [loop.stream-variants, loop.repeated-ids]
    model: [{calls: [*a, *b], fragments: {ids: none}}, *maybe-done]
    expect: *both-or-none

  - name: a rate limit on the first request is retried or raised
    covers: [loop.provider-errors]
    model: [{status: 429, retry_after: 0}, *maybe-done]
    expect: {output: Done., may_fail: true}

  - name: a rate limit does not repeat the call before it
    covers: [loop.provider-errors]
    model: [{calls: [*a]}, {status: 429, retry_after: 0}, *maybe-done]
    expect: &recovers {output: Done., calls: [*a], results_paired: true, may_fail: true}

  - name: a server's error does not repeat the call before it
    covers: [loop.provider-errors]
    model: [{calls: [*a]}, {status: 500, retry_after: 0}, *maybe-done]
    expect: *recovers

  - name: two errors in a row lose no result
    covers: [loop.provider-errors]
    model:
      - calls: [*a]
      - {status: 529, retry_after: 0}
      - {status: 503, retry_after: 0, optional: true}
      - *maybe-done
    expect: *recovers

  - name: a dropped connection does not repeat the call before it
    covers: [loop.provider-errors]
    model: [{calls: [*a]}, {disconnect: true}, *maybe-done]
    expect: *recovers

  - name: a body that is not JSON is not the answer
    covers: [loop.provider-errors]
    model: [{calls: [*a]}, {malformed: Bad gateway}, *maybe-done]
    expect: *recovers

  - name: a call from a reply that fails is not made beside its retry
    covers: [loop.provider-errors]
    model: [{calls: [*a], error: Overloaded}, {calls: [*a], optional: true}, *maybe-done]
    expect: *at-most-once

  - name: a call from a dropped connection is not made beside its retry
    covers: [loop.provider-errors]
    model: [{calls: [*a], disconnect: true}, {calls: [*a], optional: true}, *maybe-done]
    expect: *at-most-once

  - name: a refused key ends the run with an error
    covers: [loop.provider-errors]
    model: [{status: 401}, {status: 401, times: 20, optional: true}]
    expect: {fails: true}

  - name: when a request is refused, the text before it is not the answer
    covers: [loop.provider-errors]
    model: [{text: I will remove it., calls: [*a]}, {status: 400}, {status: 400, times: 20, optional: true}]
    expect: {fails: true, calls: [*a]}
