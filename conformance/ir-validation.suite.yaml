# Raw IR, which no frontend has checked. Each case changes one thing in the valid workflow below.
# The spec hands a runtime validated IR, so only a backend that validates it must refuse.
needs: [ir-validation]

definitions:
  - &text {kind: node_output, node: A, field: text}
  - &maybe {kind: node_output, node: A, field: maybe}
  - &bound {kind: bound, name: url}
  - &yes {kind: literal, type: bool, value: true}
  - &one {kind: literal, type: number, value: 1}
  - &word {kind: literal, type: string, value: w}
  - &to_B {to: B, priority: 0, reason: r, guard: {kind: always}}
  - &B {id: B, annotations: [], prompt: b, reads: [], writes: [], requires: [], transitions: []}
  - &A
    <<: *B
    id: A
    writes:
      - {name: text, type: string, optional: false}
      - {name: maybe, type: string, optional: true}
    transitions: [*to_B]
  - &ask {kind: tool, capability: user.elicit, args: {question: *word}}
  - &asking {<<: *B, requires: [{capability: user.elicit}], execution: *ask}
  - &needs_maybe [{ref: *maybe, optional: false, origin: dsl_stage_input}]
  - &fetch {capability: http.fetch, bind: {url: {kind: arg, name: url}}}
  - &before {id: p, kind: before, trigger: *fetch, requires: [{capability: user.confirm}]}
  - &deny {id: p, kind: deny, trigger: *fetch, condition: *yes}
  - &semantics {selection: first_match_by_priority, no_match: error_unless_exit}
  - &header {id: W, entry: A, exits: [B], transition_semantics: *semantics}
  - &ir
    ir_version: "0.1"
    kind: workflow_ir
    source: {frontend: suite, file: none}
    workflow: *header
    inputs: [{id: topic, type: string}]
    capabilities: [http.fetch, user.confirm, user.elicit]
    policies: []
    nodes: [*A, *B]

cases:
  - name: the parts that these cases share are valid
    covers: [ir.shape]
    workflow:
      ir:
        <<: *ir
        policies: [*before, *deny]
        nodes: [*A, *asking]
    needs: []
    expect: {compiles: true}

  - name: an unknown kind of guard is not taken for always
    covers: [ir.shape]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: sometimes}
          - *B
    expect: {rejected: ir.shape}

  - name: an unknown comparison is refused
    covers: [ir.shape]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: if, cond: {kind: compare, op: eq, left: *one, right: *one}}
          - *B
    expect: {rejected: ir.shape}

  - name: an unknown kind of policy is not ignored
    covers: [ir.shape]
    workflow:
      ir:
        <<: *ir
        policies:
          - {<<: *before, kind: after}
    expect: {rejected: ir.shape}

  - name: a node without execution asks the model
    covers: [ir.model-is-default]
    workflow:
      ir:
        <<: *ir
        capabilities: []
        workflow: {<<: *header, entry: B}
        nodes: [*B]
    inputs: {topic: t}
    model: {B: [{output: {}}]}
    needs: []
    expect: {model_calls: 1, calls: []}

  - name: a later version is refused
    covers: [ir.constants]
    workflow:
      ir:
        <<: *ir
        ir_version: "0.2"
    expect: {rejected: ir.constants}

  - name: another kind of document is refused
    covers: [ir.constants]
    workflow:
      ir:
        <<: *ir
        kind: workflow
    expect: {rejected: ir.constants}

  - name: another way to select transitions is refused
    covers: [ir.constants]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, transition_semantics: {<<: *semantics, selection: last_match}}
    expect: {rejected: ir.constants}

  - name: another way to handle no match is refused
    covers: [ir.constants]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, transition_semantics: {<<: *semantics, no_match: stop}}
    expect: {rejected: ir.constants}

  - name: a node id cannot be empty
    covers: [ir.names-not-empty]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, entry: ""}
        nodes: [{<<: *A, id: ""}, *B]
    expect: {rejected: ir.names-not-empty}

  - name: an input id cannot be empty
    covers: [ir.names-not-empty]
    workflow:
      ir:
        <<: *ir
        inputs: [{id: "", type: string}]
    expect: {rejected: ir.names-not-empty}

  - name: a node cannot appear twice, even unchanged
    covers: [names.unique-stages]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, *B, *B]
    expect: {rejected: names.unique-stages}

  - name: a write's type cannot carry the optional marker
    covers: [types.known]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *B, writes: [{name: x, type: "string?", optional: true}]}]
    expect: {rejected: types.known}

  - name: the entry must be a node
    covers: [ir.entry-exists]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, entry: Z}
    expect: {rejected: ir.entry-exists}

  - name: every exit must be a node
    covers: [ir.exits-exist]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, exits: [B, Z]}
    expect: {rejected: ir.exits-exist}

  - name: an exit annotation does not replace the list of exits
    covers: [ir.exits-exist]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, exits: []}
        nodes: [*A, {<<: *B, annotations: [exit]}]
    expect: {rejected: ir.exits-exist}

  - name: an unused top-level capability must be known
    covers: [capabilities.known]
    workflow:
      ir:
        <<: *ir
        capabilities: [http.get]
    expect: {rejected: capabilities.known}

  - name: a node's capability must be declared
    covers: [ir.capabilities-declared]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *B, requires: [{capability: browser.storage.read}]}]
    expect: {rejected: ir.capabilities-declared}

  - name: a trigger's capability must be declared
    covers: [ir.capabilities-declared]
    workflow:
      ir:
        <<: *ir
        capabilities: []
        policies: [*deny]
    expect: {rejected: ir.capabilities-declared}

  - name: a required call's capability must be declared
    covers: [ir.capabilities-declared]
    workflow:
      ir:
        <<: *ir
        capabilities: [http.fetch]
        policies: [*before]
    expect: {rejected: ir.capabilities-declared}

  - name: a read must name a known input
    covers: [refs.known-input]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *B, reads: [{ref: {kind: input, name: z}, optional: true, origin: o}]}]
    expect: {rejected: refs.known-input}

  - name: two transitions cannot share a priority
    covers: [ir.unique-priorities]
    workflow:
      ir:
        <<: *ir
        nodes: [{<<: *A, transitions: [*to_B, {<<: *to_B, to: A}]}, *B]
    expect: {rejected: ir.unique-priorities}

  - name: priorities may have gaps and any order
    covers: [ir.unique-priorities]
    workflow:
      ir:
        <<: *ir
        nodes: [{<<: *A, transitions: [{<<: *to_B, priority: 7}, {<<: *to_B, priority: 2}]}, *B]
    needs: []
    expect: {compiles: true}

  - name: has_value cannot test a required output
    covers: [ir.presence-guards]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: has_value, ref: *text}
          - *B
    expect: {rejected: ir.presence-guards}

  - name: missing cannot test an input
    covers: [ir.presence-guards]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: missing, ref: {kind: input, name: topic}}
          - *B
    expect: {rejected: ir.presence-guards}

  - name: missing does not guard a required read
    covers: [flow.optional-output-guarded]
    workflow:
      ir:
        <<: *ir
        nodes:
          - {<<: *A, transitions: [{<<: *to_B, guard: {kind: missing, ref: *maybe}}]}
          - {<<: *B, reads: *needs_maybe}
    expect: {rejected: flow.optional-output-guarded}

  - name: has_value on another output does not guard a required read
    covers: [flow.optional-output-guarded]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            writes:
              - {name: text, type: string, optional: true}
              - {name: maybe, type: string, optional: true}
            transitions: [{<<: *to_B, guard: {kind: has_value, ref: *text}}]
          - {<<: *B, reads: *needs_maybe}
    expect: {rejected: flow.optional-output-guarded}

  - name: the start of a run is an unguarded way into the entry
    covers: [flow.entry-is-unguarded]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, entry: Start}
        nodes:
          - {<<: *B, id: Start, reads: *needs_maybe, transitions: [{<<: *to_B, to: A}]}
          - <<: *A
            transitions:
              - {<<: *to_B, to: Start, guard: {kind: has_value, ref: *maybe}}
              - {<<: *to_B, priority: 1}
          - *B
    expect: {rejected: flow.optional-output-guarded}

  - name: an exit cannot have a transition
    covers: [flow.exit-has-no-transitions]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, exits: [A, B]}
    expect: {rejected: flow.exit-has-no-transitions}

  - name: a node without transitions is no exit unless it is listed
    covers: [flow.reaches-exit]
    workflow:
      ir:
        <<: *ir
        nodes:
          - {<<: *A, transitions: [*to_B, {<<: *to_B, to: C, priority: 1}]}
          - *B
          - {<<: *B, id: C}
    expect: {rejected: flow.reaches-exit}

  - name: an exec capability must be in requires
    covers: [ir.exec-in-requires]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *asking, requires: []}]
    expect: {rejected: ir.exec-in-requires}

  - name: an exec argument cannot be an expression
    covers: [exec.plain-arguments]
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *asking
            execution: {<<: *ask, args: {question: {kind: not, expr: *yes}}}
    expect: {rejected: exec.plain-arguments}

  - name: an exec argument cannot go around the reads
    covers: [ir.exec-refs-are-read]
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *asking
            execution: {<<: *ask, args: {question: {kind: ref, ref: *maybe}}}
    expect: {rejected: ir.exec-refs-are-read}

  - name: an exec argument cannot be a bound variable
    covers: [refs.bound-is-policy-local]
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *asking
            execution: {<<: *ask, args: {question: {kind: ref, ref: *bound}}}
    expect: {rejected: refs.bound-is-policy-local}

  - name: a read cannot be a bound variable
    covers: [refs.bound-is-policy-local]
    workflow:
      ir:
        <<: *ir
        policies: [*before]
        nodes: [*A, {<<: *B, reads: [{ref: *bound, optional: true, origin: o}]}]
    expect: {rejected: refs.bound-is-policy-local}

  - name: a guard cannot use a bound variable
    covers: [refs.bound-is-policy-local]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: eq, left: {kind: ref, ref: *bound}, right: *word}
          - *B
    expect: {rejected: refs.bound-is-policy-local}

  - name: the text false is no bool
    covers: [ir.literal-fits-type]
    workflow:
      ir:
        <<: *ir
        policies:
          - {<<: *deny, condition: {<<: *yes, value: "false"}}
    expect: {rejected: ir.literal-fits-type}

  - name: true is no number
    covers: [ir.literal-fits-type]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard:
                  {kind: if, cond: {kind: compare, op: gt, left: *one, right: {<<: *one, value: true}}}
          - *B
    expect: {rejected: ir.literal-fits-type}

  - name: an eq guard compares strings
    covers: [ir.eq-guard-types]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: eq, left: {kind: ref, ref: *text}, right: *word}
          - *B
    needs: []
    expect: {compiles: true}

  - name: an eq guard does not compare numbers
    covers: [ir.eq-guard-types]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: eq, left: *one, right: *one}
          - *B
    expect: {rejected: ir.eq-guard-types}

  - name: an eq guard that could never hold is refused
    covers: [ir.eq-guard-types]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: eq, left: *word, right: *yes}
          - *B
    expect: {rejected: ir.eq-guard-types}

  - name: a before policy's condition is not ignored
    covers: [ir.before-shape]
    workflow:
      ir:
        <<: *ir
        policies:
          - {<<: *before, condition: *yes}
    expect: {rejected: ir.before-shape}

  - name: a before policy needs required calls
    covers: [ir.before-shape]
    workflow:
      ir:
        <<: *ir
        policies:
          - {id: p, kind: before, trigger: *fetch}
    expect: {rejected: ir.before-shape}

  - name: a deny policy needs a condition
    covers: [ir.deny-shape]
    workflow:
      ir:
        <<: *ir
        policies:
          - {id: p, kind: deny, trigger: *fetch}
    expect: {rejected: ir.deny-shape}

  - name: a deny policy's required calls are not ignored
    covers: [ir.deny-shape]
    workflow:
      ir:
        <<: *ir
        policies:
          - {<<: *deny, requires: [{capability: user.confirm}]}
    expect: {rejected: ir.deny-shape}

  - name: a required call may take an input, or a variable of another name
    covers: [ir.required-call-arguments]
    workflow:
      ir:
        <<: *ir
        policies:
          - <<: *before
            requires:
              - {capability: user.confirm, args: {message: {kind: ref, ref: *bound}}}
              - capability: user.elicit
                args: {question: {kind: ref, ref: {kind: input, name: topic}}}
    needs: []
    expect: {compiles: true}

  - name: a required call cannot take a stage output
    covers: [policies.no-stage-outputs]
    workflow:
      ir:
        <<: *ir
        policies:
          - <<: *before
            requires: [{capability: user.confirm, args: {message: {kind: ref, ref: *text}}}]
    expect: {rejected: policies.no-stage-outputs}

  # For each rule above, IR that just keeps it.

  - name: the constants hold whichever frontend wrote the IR
    covers: [ir.constants]
    workflow:
      ir:
        <<: *ir
        source: {frontend: other, file: "0.2"}
    needs: []
    expect: {compiles: true}

  - name: an id of one letter is not empty
    covers: [ir.names-not-empty]
    workflow:
      ir:
        <<: *ir
        inputs: [{id: t, type: string}]
    needs: []
    expect: {compiles: true}

  - name: two nodes may differ in their ids alone
    covers: [names.unique-stages]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, exits: [B, C]}
        nodes: [{<<: *A, transitions: [*to_B, {<<: *to_B, to: C, priority: 1}]}, *B, {<<: *B, id: C}]
    needs: []
    expect: {compiles: true}

  - name: a write may be optional beside its type
    covers: [types.known]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *B, writes: [{name: x, type: string, optional: true}]}]
    needs: []
    expect: {compiles: true}

  - name: the entry may be the last node
    covers: [ir.entry-exists]
    workflow:
      ir:
        <<: *ir
        nodes: [*B, *A]
    needs: []
    expect: {compiles: true}

  - name: a listed exit may carry the annotation too
    covers: [ir.exits-exist]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *B, annotations: [exit]}]
    needs: []
    expect: {compiles: true}

  - name: a known top-level capability may be unused
    covers: [capabilities.known]
    workflow:
      ir:
        <<: *ir
        capabilities: [http.fetch]
    needs: []
    expect: {compiles: true}

  - name: the declared capabilities may be just those in use
    covers: [ir.capabilities-declared]
    workflow:
      ir:
        <<: *ir
        capabilities: [user.confirm, http.fetch]
        policies: [*before]
    needs: []
    expect: {compiles: true}

  - name: any node may read a known input
    covers: [refs.known-input]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *B, reads: [{ref: {kind: input, name: topic}, optional: true, origin: o}]}]
    needs: []
    expect: {compiles: true}

  - name: missing may test an optional output
    covers: [ir.presence-guards]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - <<: *to_B
                guard: {kind: missing, ref: *maybe}
          - *B
    needs: []
    expect: {compiles: true}

  - name: has_value guards a required read of its output
    covers: [flow.optional-output-guarded]
    workflow:
      ir:
        <<: *ir
        nodes:
          - {<<: *A, transitions: [{<<: *to_B, guard: {kind: has_value, ref: *maybe}}]}
          - {<<: *B, reads: *needs_maybe}
    needs: []
    expect: {compiles: true}

  - name: the entry may read an optional output optionally
    covers: [flow.entry-is-unguarded]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, entry: Start}
        nodes:
          - <<: *B
            id: Start
            reads: [{ref: *maybe, optional: true, origin: o}]
            transitions: [{<<: *to_B, to: A}]
          - <<: *A
            transitions:
              - {<<: *to_B, to: Start, guard: {kind: has_value, ref: *maybe}}
              - {<<: *to_B, priority: 1}
          - *B
    needs: []
    expect: {compiles: true}

  - name: the entry may be an exit if it has no transition
    covers: [flow.exit-has-no-transitions]
    workflow:
      ir:
        <<: *ir
        workflow: {<<: *header, exits: [A]}
        nodes: [{<<: *A, transitions: []}]
    needs: []
    expect: {compiles: true}

  - name: a node may reach the exit through another
    covers: [flow.reaches-exit]
    workflow:
      ir:
        <<: *ir
        nodes:
          - {<<: *A, transitions: [{<<: *to_B, to: C}]}
          - *B
          - {<<: *B, id: C, transitions: [*to_B]}
    needs: []
    expect: {compiles: true}

  - name: an exec capability may be the second in requires
    covers: [ir.exec-in-requires]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, {<<: *asking, requires: [{capability: http.fetch}, {capability: user.elicit}]}]
    needs: []
    expect: {compiles: true}

  - name: an exec argument may be a literal
    covers: [exec.plain-arguments]
    workflow:
      ir:
        <<: *ir
        nodes: [*A, *asking]
    needs: []
    expect: {compiles: true}

  - name: an exec argument may name an output that the node reads
    covers: [ir.exec-refs-are-read]
    workflow:
      ir:
        <<: *ir
        nodes:
          - *A
          - <<: *asking
            reads: [{ref: *text, optional: false, origin: exec_arg}]
            execution: {<<: *ask, args: {question: {kind: ref, ref: *text}}}
    needs: []
    expect: {compiles: true}

  - name: a policy's condition may use a bound variable
    covers: [refs.bound-is-policy-local]
    workflow:
      ir:
        <<: *ir
        policies:
          - <<: *deny
            condition: {kind: method_call, receiver: {kind: ref, ref: *bound}, method: eq, args: [*word]}
    needs: []
    expect: {compiles: true}

  - name: false is a bool
    covers: [ir.literal-fits-type]
    workflow:
      ir:
        <<: *ir
        policies:
          - {<<: *deny, condition: {<<: *yes, value: false}}
    needs: []
    expect: {compiles: true}

  - name: a before policy has required calls alone
    covers: [ir.before-shape]
    workflow:
      ir:
        <<: *ir
        policies: [*before]
    needs: []
    expect: {compiles: true}

  - name: a deny policy has a condition alone
    covers: [ir.deny-shape]
    workflow:
      ir:
        <<: *ir
        policies: [*deny]
    needs: []
    expect: {compiles: true}

  - name: a required call may take an input
    covers: [policies.no-stage-outputs]
    workflow:
      ir:
        <<: *ir
        policies:
          - <<: *before
            requires:
              - {capability: user.confirm, args: {message: {kind: ref, ref: {kind: input, name: topic}}}}
    needs: []
    expect: {compiles: true}
