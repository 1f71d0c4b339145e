# Twelve of each thing, since "10" sorts before "2" as text, and some limits stand at ten.
definitions:
  - &done {output: {}}
  - &reading {capability: browser.storage.read}
  - &shelf {peek: {<<: *reading, always: {}}}

cases:
  - name: the third of twelve transitions comes before the eleventh
    covers: [transition.first-match]
    workflow: |
      workflow W {
        stage A {
          prompt: "a" output: { x: number }
          transition if x > 11 => A
          transition if x > 10 => A
          transition if x > 9 => A
          transition if x > 8 => A
          transition if x > 7 => A
          transition if x > 6 => A
          transition if x > 5 => A
          transition if x > 4 => A
          transition if x > 3 => A
          transition if x > 2 => A
          transition if x > 1 => A
          transition else => End
        }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 9.5}}, {output: {x: 2.5}}, {output: {x: 1.5}}, {output: {x: 0}}], End: [*done]}
    expect: {each: {transition_selected: [{priority: 2}, {priority: 9}, {priority: 10}, {priority: 11, to: End}]}}

  - name: priority 2 comes before priority 10, although it is listed after it
    covers: [transition.first-match]
    workflow:
      ir:
        ir_version: "0.1"
        kind: workflow_ir
        source: {frontend: suite, file: none}
        workflow: {id: W, entry: A, exits: [B, C], transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}}
        inputs: []
        capabilities: []
        policies: []
        nodes:
          - <<: &node {annotations: [], prompt: p, reads: [], writes: [], requires: [], transitions: []}
            id: A
            transitions: [{to: C, priority: 10, reason: r, guard: &always {kind: always}}, {to: B, priority: 2, reason: r, guard: *always}]
          - {<<: *node, id: B}
          - {<<: *node, id: C}
    model: {A: [*done], B: [*done]}
    expect: {path: [A, B]}

  - name: twelve denies are checked in source order, up to the last
    covers: [policy.deny.order]
    workflow: |
      workflow W {
        policy {
          deny browser.storage.read(key) if key.eq("k0")
          deny browser.storage.read(key) if key.eq("k1")
          deny browser.storage.read(key) if key.eq("k2")
          deny browser.storage.read(key) if key.eq("k3")
          deny browser.storage.read(key) if key.eq("k4")
          deny browser.storage.read(key) if key.eq("k5")
          deny browser.storage.read(key) if key.eq("k6")
          deny browser.storage.read(key) if key.eq("k7")
          deny browser.storage.read(key) if key.eq("k8")
          deny browser.storage.read(key) if key.eq("k9")
          deny browser.storage.read(key) if key.eq("k10")
          deny browser.storage.read(key) if key.eq("k11")
        }
        stage A { exec: browser.storage.read(key: "k11") }
      }
    tools: *shelf
    expect:
      error: PolicyDeniedError
      each:
        policy_checked:
          - policy_id_contains: '"k0"'
          - policy_id_contains: '"k1"'
          - policy_id_contains: '"k2"'
          - policy_id_contains: '"k3"'
          - policy_id_contains: '"k4"'
          - policy_id_contains: '"k5"'
          - policy_id_contains: '"k6"'
          - policy_id_contains: '"k7"'
          - policy_id_contains: '"k8"'
          - policy_id_contains: '"k9"'
          - policy_id_contains: '"k10"'
          - policy_id_contains: '"k11"'

  - name: twelve calls of one reply are made and answered in order
    covers: [protocol.native.in-order, call.results]
    workflow: &with_tool |
      workflow W { stage A { prompt: "a" requires: browser.storage.read } }
    options: {protocol: native}
    tools: {peek: {<<: *reading, results: [{value: <0>}, {value: <1>}, {value: <2>}, {value: <3>}, {value: <4>}, {value: <5>}, {value: <6>}, {value: <7>}, {value: <8>}, {value: <9>}, {value: <10>}, {value: <11>}]}}
    model:
      A:
        - calls: &twelve
            - {tool: peek, args: {key: k0}}
            - {tool: peek, args: {key: k1}}
            - {tool: peek, args: {key: k2}}
            - {tool: peek, args: {key: k3}}
            - {tool: peek, args: {key: k4}}
            - {tool: peek, args: {key: k5}}
            - {tool: peek, args: {key: k6}}
            - {tool: peek, args: {key: k7}}
            - {tool: peek, args: {key: k8}}
            - {tool: peek, args: {key: k9}}
            - {tool: peek, args: {key: k10}}
            - {tool: peek, args: {key: k11}}
        - *done
    expect: {calls: *twelve, requests: [{}, {results: &answers [<0>, <1>, <2>, <3>, <4>, <5>, <6>, <7>, <8>, <9>, <10>, <11>]}]}

  - name: the first of twelve rounds is still in view after the last
    covers: [prompt.results]
    workflow: *with_tool
    tools: {peek: {<<: *reading, results: [{value: first-answer}, {value: {}, times: 11}]}}
    model: {A: [{calls: [{tool: peek, args: {key: k}}], times: 12}, *done]}
    expect: {requests: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {mentions: [first-answer]}]}

  - name: twelve stages run in order, and the last reads the first
    covers: [transition.fallthrough, transition.latest-output]
    workflow: |
      workflow W {
        stage S1 { exec: browser.storage.read(key: "k") output: { v: string } }
        stage S2 { exec: browser.storage.read(key: "k") }
        stage S3 { exec: browser.storage.read(key: "k") }
        stage S4 { exec: browser.storage.read(key: "k") }
        stage S5 { exec: browser.storage.read(key: "k") }
        stage S6 { exec: browser.storage.read(key: "k") }
        stage S7 { exec: browser.storage.read(key: "k") }
        stage S8 { exec: browser.storage.read(key: "k") }
        stage S9 { exec: browser.storage.read(key: "k") }
        stage S10 { exec: browser.storage.read(key: "k") }
        stage S11 { exec: browser.storage.read(key: "k") }
        stage S12 { prompt: "z" input: S1.v }
      }
    tools: {peek: {<<: *reading, results: [{value: {v: first-answer}}, {value: {v: other}, times: 10}]}}
    model: {S12: [*done]}
    expect: {path: [S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, S12], requests: [{mentions: [first-answer]}]}

  - name: the twelfth output and the twelfth item are checked like the first
    covers: [value.types, value.arrays]
    workflow: |
      workflow W {
        stage A {
          prompt: "a"
          output: { f1: bool? f2: bool? f3: bool? f4: bool? f5: bool? f6: bool? f7: bool? f8: bool? f9: bool? f10: bool? f11: bool? f12: string[] }
        }
        stage B { prompt: "b" input: A.f12 }
      }
    model:
      A: [{output: {f12: [a, b, c, d, e, f, g, h, i, j, k, 12]}}, {output: {f12: [a, b, c, d, e, f, g, h, i, j, k, last-word]}}]
      B: [*done]
    expect: {requests: [{}, {}, {mentions: [last-word]}]}

  - name: twelve tools are all offered, and the last can be called
    covers: [protocol.offered]
    workflow: *with_tool
    tools: {t1: *reading, t2: *reading, t3: *reading, t4: *reading, t5: *reading, t6: *reading, t7: *reading, t8: *reading, t9: *reading, t10: *reading, t11: *reading, t12: {<<: *reading, always: {}}}
    model: {A: [{calls: [&last {tool: t12, args: {key: k}}]}, *done]}
    expect: {calls: [*last], requests: [{tools: [t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12]}, {}]}
