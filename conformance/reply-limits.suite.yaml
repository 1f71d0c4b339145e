# The limits of docs/replies.md, each on its bound and just past it.
# A loop stands in the reasoning where its length must be exact, since the answer then adds nothing.
needs: [reply-limits]
workflow: |
  workflow Read { stage A { prompt: "a" output: { v: json } } }

definitions:
  - &answer '{"v": 1}'
  - &again {output: {v: again}}
  - &retried {output: {v: again}, model_calls: 2}
  - &accepted {model_calls: 1}
  - &open '{"v": "'
  - &close '"}'
  - &thought {channel: reasoning}
  - &chars_64 >-
    The tide went out at six and left the pools along the north sho.
  - &chars_128 >-
    The tide went out at six and left the pools along the north shore open to the air. We
    counted the crabs first, then the limpets.
  - &chars_512 >-
    The tide went out at six and left the pools along the north shore open to the air. We
    counted the crabs first, then the limpets, then the anemones that had closed to wait for the
    water. A heron stood at the far end and did not move while we worked. By eight the sun had
    warmed the shallow pools and the small fish had gone under the weed. We wrote down what we
    saw, packed the buckets, and walked back over the rocks before the sea came in again and
    covered all of it until the evening, when we meant to come ba.
  - &chars_513 >-
    The tide went out at six and left the pools along the north shore open to the air. We
    counted the crabs first, then the limpets, then the anemones that had closed to wait for the
    water. A heron stood at the far end and did not move while we worked. By eight the sun had
    warmed the shallow pools and the small fish had gone under the weed. We wrote down what we
    saw, packed the buckets, and walked back over the rocks before the sea came in again and
    covered all of it until the evening, when we meant to come bac.

cases:
  # Size

  - name: 128 levels are read
    covers: [limits.reply-depth]
    model: {A: [{stream: ['{"v": ', {text: "[", times: 127}, "1", {text: "]", times: 127}, "}"]}]}
    expect: *accepted

  - name: 129 levels are retried
    covers: [limits.reply-depth]
    model: {A: [{stream: ['{"v": ', {text: "[", times: 128}, "1", {text: "]", times: 128}, "}"]}, *again]}
    expect: *retried

  - name: an odd integer past 2^53 becomes the double beside it
    covers: [limits.integers]
    model: {A: [{text: '{"v": [9007199254740993.0]}'}]}
    expect: {output: {v: [9007199254740992]}}

  - name: an integer past 2^53 that is written as one stays exact
    covers: [limits.integers]
    model: {A: [{text: '{"v": [9007199254740993]}'}]}
    expect: {output: {v: [9007199254740993]}}

  # Phrases

  - name: 513 dashes that end on a check are a loop
    covers: [limits.phrase-loop]
    model:
      A:
        - stream:
            - {<<: *thought, text: "The tide went out at six and left the pools along the north sh."}
            - {<<: *thought, text: "---------", times: 57}
            - *answer
        - *again
    expect: *retried

  - name: 512 dashes are a ruler
    covers: [limits.phrase-loop]
    model:
      A: [{stream: [{<<: *thought, text: *chars_64}, {<<: *thought, text: "--------", times: 64}, *answer]}]
    expect: *accepted

  - name: the end of a piece is no check
    covers: [limits.phrase-loop]
    model:
      A:
        - stream:
            - {<<: *thought, text: *chars_64}
            - {<<: *thought, text: "-----------------------------------------------------------------", times: 8}
            - *answer
    expect: *accepted

  - name: a loop from the first character is seen at its ninth piece of 64
    covers: [limits.phrase-loop]
    model: {A: [{stream: [{<<: *thought, text: *chars_64, times: 9}, *answer]}, *again]}
    expect: *retried

  - name: five copies of a long phrase are no loop, and six are
    covers: [limits.phrase-loop]
    model:
      A:
        - stream: [{<<: *thought, text: *chars_128, times: 6}, '{"v": "six"}']
        - stream: [{<<: *thought, text: *chars_128, times: 5}, '{"v": "five"}']
    expect: {output: {v: five}}

  - name: a unit of 512 characters can loop, and one of 513 cannot
    covers: [limits.phrase-loop]
    model:
      A:
        - stream: [{<<: *thought, text: *chars_512, times: 6}, '{"v": 512}']
        - stream: [{<<: *thought, text: *chars_513, times: 7}, '{"v": 513}']
    expect: {output: {v: 513}}

  - name: other text before five copies does not count as more copies
    covers: [limits.phrase-loop]
    model:
      A: [{stream: [{<<: *thought, text: *chars_513, times: 2}, {<<: *thought, text: *chars_128, times: 5}, *answer]}]
    expect: *accepted

  - name: reasoning between the pieces does not hide a loop in the answer
    covers: [limits.phrase-loop]
    model:
      A:
        - stream:
            - *open
            - {text: "again ", times: 60}
            - {<<: *thought, text: Go on.}
            - {text: "again ", times: 60}
            - *close
        - *again
    expect: *retried

  - name: a word among numbers makes a phrase of them
    covers: [limits.phrase-loop]
    model: {A: [{stream: [{<<: *thought, text: "1, go 2 ", times: 80}, *answer]}, *again]}
    expect: *retried

  - name: a field that repeats is a phrase, though it holds strings and commas
    covers: [limits.phrase-loop]
    model: {A: [{stream: ["{", {text: '"v": "x", ', times: 70}, '"v": 1}']}, *again]}
    expect: *retried

  # Data

  - name: zeros are a loop at 4,096 characters, and not at the check before
    covers: [limits.data-loop]
    model:
      A:
        - stream: [{<<: *thought, text: &zeros_32 "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,", times: 128}, '{"v": 4096}']
        - stream: [{<<: *thought, text: *zeros_32, times: 126}, '{"v": 4032}']
    expect: {output: {v: 4032}}

  - name: a list of JSON's constants is data
    covers: [limits.data-loop]
    model: {A: [{stream: ['{"v": [', {text: "true, false, null, ", times: 50}, "1]}"]}]}
    expect: *accepted

  - name: a list of Python's constants is data
    covers: [limits.data-loop]
    model: {A: [{stream: ['{"v": [', {text: "True, False, ", times: 70}, {text: "None, ", times: 120}, "1]}"]}]}
    expect: *accepted

  - name: numbers with exponents are data
    covers: [limits.data-loop]
    model: {A: [{stream: ['{"v": [', {text: "1e-9, 2E+3, ", times: 70}, "1]}"]}]}
    expect: *accepted

  - name: columns of numbers inside a string are data
    covers: [limits.data-loop]
    model: {A: [{stream: [*open, {text: '0\t0\t1\n', times: 90}, *close]}]}
    expect: *accepted

  - name: a list of one string over and over is data
    covers: [limits.data-loop]
    model: {A: [{stream: ['{"v": [', {text: '"unknown", ', times: 80}, "1]}"]}]}
    expect: *accepted
