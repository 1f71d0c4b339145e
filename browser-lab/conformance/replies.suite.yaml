# Replies, steered through the real engine.
models: [{id: a}]

definitions:
  - &number {type: object, properties: {n: {type: number}}, required: [n]}
  - &long Each word of this answer differs from the last, so that no guard takes it for a loop.
  - &loop {say: " the workflow response", times: 200}
  - &next {ask: {say: the next one}, expect: {text: the next one, interrupted: false}}

cases:
  - name: a reply arrives in pieces, whatever its characters
    covers: [session.reply.text]
    session:
      - load: a
      - ask: {say: "naïve 漢字 😀\n$& done"}
        expect: {text: "naïve 漢字 😀\n$& done", streamed: true, interrupted: false}

  - name: a whole reply is the same text, and a late cancellation stops nothing
    covers: [session.reply.text, session.cancel.interrupts]
    session:
      - load: a
      - ask: {say: "naïve 😀 whole", whole: true, cancel: after}
        expect: {text: "naïve 😀 whole", interrupted: false}
      - ask: {say: streamed, cancel: after}
        expect: {text: streamed, interrupted: false}
      - ask: {say: ""}
        expect: {text: ""}

  - name: a request before any load fails
    covers: [session.reply.needs-model]
    session:
      - ask: {say: early}
        expect: {ok: false, finished: false}

  - name: the grammar admits what fits, masks what does not, and is gone afterwards
    covers: [session.reply.grammar]
    session:
      - load: a
      - ask: {say: '{"n": 1.5}', output_schema: *number}
        expect: {text: '{"n": 1.5}', masked: false}
      - ask: {say: '{"n": "high"}', output_schema: *number, max_tokens: 8}
        expect: {masked: true}
      - ask: {say: '{"n": "high"}'}
        expect: {text: '{"n": "high"}', masked: false}

  - name: generation parameters reach the engine, zeros too
    covers: [session.reply.generation]
    session:
      - load: a
      - ask: {say: "123456", temperature: 0, max_tokens: 4, frequency_penalty: 0, presence_penalty: 1}
        expect: {text: "1234", temperature: 0, frequency_penalty: 0, presence_penalty: 1}
      - ask: {say: "123456"}
        expect:
          {text: "123456", temperature: 0.2, max_tokens: 1024, frequency_penalty: 0.5, presence_penalty: 0.5}

  - name: a reply that hit the token limit is marked
    covers: [session.reply.marks-cut]
    session:
      - load: a
      - ask: {say: '{"n": 123456}'}
        expect: {marked_cut: false}
      - ask: {say: '{"n": 123456}', max_tokens: 6}
        expect: {finished: false, marked_cut: true}

  - name: cancelling in mid-stream interrupts the engine
    covers: [session.cancel.interrupts]
    session:
      - load: a
      - ask: {say: *long, cancel: first-piece}
        expect: {interrupted: true, finished: false}
      - *next

  - name: cancelling as the request starts is not lost
    covers: [session.cancel.interrupts]
    session:
      - load: a
      - ask: {say: *long, cancel: at-start}
        expect: {finished: false}
      - *next

  - name: a request that is already cancelled is not answered
    covers: [session.cancel.interrupts]
    session:
      - load: a
      - ask: {say: *long, cancel: before}
        expect: {finished: false}
      - *next

  - name: a loop interrupts the engine
    covers: [session.guard.interrupts]
    session:
      - load: a
      - ask: *loop
        expect: {interrupted: true, finished: false}
      - *next

  - name: twenty zeros are no loop
    covers: [session.guard.spares-data]
    session:
      - load: a
      - ask: {say: &zeros '{"n":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}'}
        expect: {text: *zeros, interrupted: false}
