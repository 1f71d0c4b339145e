# Invalid IR, as a user without a compiler may write it. A runtime may refuse it when it loads. If it
# runs it, the run must end at the fault with one of the runtime's own errors.
inputs: {topic: otters}
tools:
  peek: {capability: browser.storage.read, always: {text: t, n: 1}}
  ask: {capability: user.elicit, always: a}

definitions:
  - &word {kind: literal, type: string, value: w}
  - &one {kind: literal, type: number, value: 1}
  - &yes {kind: literal, type: bool, value: true}
  - &bound {kind: bound, name: key}
  - &key {kind: ref, ref: *bound}
  - &text {kind: node_output, node: A, field: text}
  - &step {to: B, priority: 0, reason: r, guard: {kind: always}}
  - &stage {annotations: [], prompt: "", reads: [], writes: [], requires: [], transitions: []}
  - &read {kind: tool, capability: browser.storage.read, args: {key: *word}}
  - &A
    <<: *stage
    id: A
    writes: [{name: text, type: string, optional: false}]
    requires: [{capability: browser.storage.read}]
    transitions: [*step]
    execution: *read
  - &B
    <<: *stage
    id: B
    requires: [{capability: user.elicit}]
    execution: {kind: tool, capability: user.elicit, args: {question: *word}}
  - &header {id: W, entry: A, exits: [B], transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}}
  - &ir
    ir_version: "0.1"
    kind: workflow_ir
    source: {frontend: suite, file: none}
    workflow: *header
    inputs: [{id: topic, type: string}]
    capabilities: [browser.storage.read, user.elicit]
    policies: []
    nodes: [*A, *B]
  - &trigger {capability: browser.storage.read, bind: {key: {kind: arg, name: key}}}
  - &deny {id: p, kind: deny, trigger: *trigger}
  - &before {id: p, kind: before, trigger: *trigger}
  - &contains {kind: method_call, receiver: *key, method: contains, args: [{<<: *word, value: x}]}
  - &unbuilt {rejected_or: WorkflowValidationError, trace: [], calls: []}
  - &no_data {rejected_or: DataUnavailableError, absent: [transition_selected]}
  - &no_verdict {rejected_or: PolicyEvaluationError, absent: [transition_selected]}
  - &no_match {rejected_or: NoTransitionMatchedError}
  - &no_argument {rejected_or: DataUnavailableError, calls: []}
  - &blocked {rejected_or: PolicyEvaluationError, calls: [], absent: [{kind: policy_checked, denied: false}]}

cases:
  - name: the IR that these cases change runs
    covers: [unchecked.graph, unchecked.guard, unchecked.policy, unchecked.stage]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: *contains}]}}
    expect: {calls: [{tool: peek}, {tool: ask}]}

  # The graph

  - name: two stages with one id
    covers: [unchecked.graph]
    workflow: {ir: {<<: *ir, nodes: [*A, *B, *B]}}
    expect: *unbuilt

  - name: an entry that is no stage
    covers: [unchecked.graph]
    workflow: {ir: {<<: *ir, workflow: {<<: *header, entry: Z}}}
    expect: *unbuilt

  - name: a second exit that is no stage
    covers: [unchecked.graph]
    workflow: {ir: {<<: *ir, workflow: {<<: *header, exits: [B, Z]}}}
    expect: *unbuilt

  - name: a last transition that leads to no stage
    covers: [unchecked.graph]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [*step, {<<: *step, to: Z, priority: 1}]}, *B]}}
    expect: *unbuilt

  # Guards

  - name: an eq guard with a number on its left
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: eq, left: *one, right: *word}}]}, *B]}}
    expect: *no_verdict

  - name: an eq guard with a number on its right
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: eq, left: *word, right: *one}}]}, *B]}}
    expect: *no_verdict

  - name: a guard on a bound variable
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: missing, ref: *bound}}]}, *B]}}
    expect: *no_data

  - name: an unknown comparison
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: compare, op: ne, left: *one, right: *one}}}]}, *B]}}
    expect: *no_verdict

  - name: an unknown operator
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: compare, op: gt, left: {kind: binop, op: pow, left: *one, right: *one}, right: *one}}}]}, *B]}}
    expect: *no_verdict

  - name: an unknown kind of expression
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: xor, exprs: [*yes]}}}]}, *B]}}
    expect: *no_data

  - name: an unknown method in a guard
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {<<: *contains, receiver: *word, method: ends_with}}}]}, *B]}}
    expect: *no_data

  - name: a comparison without its left side
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: compare, op: gt, right: *one}}}]}, *B]}}
    expect: *no_data

  - name: a comparison without its right side
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: compare, op: gt, left: *one}}}]}, *B]}}
    expect: *no_data

  - name: a sum without its left side
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: binop, op: add, right: *one}}}]}, *B]}}
    expect: *no_data

  - name: a sum without its right side
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: binop, op: add, left: *one}}}]}, *B]}}
    expect: *no_data

  - name: a negation of nothing
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: not}}}]}, *B]}}
    expect: *no_data

  - name: a reference to nothing
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: ref}}}]}, *B]}}
    expect: *no_data

  - name: a method without a receiver
    covers: [unchecked.guard]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, transitions: [{<<: *step, guard: {kind: if, cond: {kind: method_call, method: eq, args: [*word]}}}]}, *B]}}
    expect: *no_data

  - name: a guard of an unknown kind, or without its parts, does not hold
    covers: [unchecked.guard]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *A
            transitions:
              - {<<: *step, guard: {kind: sometimes}}
              - {<<: *step, priority: 1, guard: {kind: if}}
              - {<<: *step, priority: 2, guard: {kind: has_value}}
              - {<<: *step, priority: 3, guard: {kind: eq, left: *word}}
              - {<<: *step, priority: 4, guard: {kind: eq, right: *word}}
          - *B
    expect: *no_match

  # Policies

  - name: an unknown method in a deny
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, method: ends_with}}]}}
    expect: *blocked

  - name: contains with two arguments
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, args: [*word, *word]}}]}}
    expect: *blocked

  - name: eq with two arguments
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, method: eq, args: [*word, *word]}}]}}
    expect: *blocked

  - name: starts_with with two arguments
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, method: starts_with, args: [*word, *word]}}]}}
    expect: *blocked

  - name: a string that is to contain a number
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, args: [*one]}}]}}
    expect: *blocked

  - name: a bool that is to contain a string
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, receiver: *yes}}]}}
    expect: *blocked

  - name: a string that is to start with a number
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, method: starts_with, args: [*one]}}]}}
    expect: *blocked

  - name: a bool that is to start with a string
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, method: starts_with, receiver: *yes}}]}}
    expect: *blocked

  - name: a string that is to equal a number
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, method: eq, args: [*one]}}]}}
    expect: *blocked

  - name: a number that is to equal a string
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {<<: *contains, method: eq, receiver: *one}}]}}
    expect: *blocked

  - name: a deny on a stage's output
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {kind: ref, ref: *text}}]}}
    expect: *blocked

  - name: a deny on an input that there is not
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {kind: ref, ref: {kind: input, name: other}}}]}}
    expect: *blocked

  - name: a deny on a variable that it does not bind
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: {kind: ref, ref: {kind: bound, name: other}}}]}}
    expect: *blocked

  - name: a trigger that binds a parameter that there is not
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *deny, condition: *yes, trigger: {<<: *trigger, bind: {key: {kind: arg, name: shelf}}}}]}}
    expect: *blocked

  - name: a requirement that is no capability
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *before, requires: [{capability: user.vouch}]}]}}
    expect: *blocked

  - name: a requirement that is not declared, and has no tool
    covers: [unchecked.policy]
    workflow: {ir: {<<: *ir, policies: [{<<: *before, requires: [{capability: user.confirm}]}]}}
    expect: {rejected_or: MissingCapabilityError, calls: []}

  # Stages

  - name: an optional read of a bound variable
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, reads: [{ref: *bound, optional: true, origin: dsl_stage_input}]}, *B]}}
    expect: *no_argument

  - name: a read that names no field
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, reads: [{ref: {kind: node_output, node: B}, optional: false, origin: dsl_stage_input}]}, *B]}}
    expect: *no_argument

  - name: a read of an unknown kind
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, reads: [{ref: {kind: secret, name: topic}, optional: false, origin: dsl_stage_input}]}, *B]}}
    expect: *no_argument

  - name: an exec argument that is a bound variable
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, execution: {<<: *read, args: {key: *key}}}, *B]}}
    expect: *no_argument

  - name: an exec argument that is a negation
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, execution: {<<: *read, args: {key: {kind: not, expr: *yes}}}}, *B]}}
    expect: *no_argument

  - name: an exec argument that refers to nothing
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, execution: {<<: *read, args: {key: {kind: ref}}}}, *B]}}
    expect: *no_argument

  - name: an exec of a capability that its stage does not require
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, requires: []}, *B]}}
    expect: {rejected_or: MissingCapabilityError, calls: []}

  - name: a tool's output of an unknown type
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *A, writes: [{name: text, type: date, optional: true}]}, *B]}}
    expect: {rejected_or: StageOutputValidationError}

  - name: a model's output of an unknown type
    covers: [unchecked.stage]
    workflow: {ir: {<<: *ir, nodes: [{<<: *stage, id: A, prompt: a, writes: [{name: text, type: date, optional: true}], transitions: [*step]}, *B]}}
    expect: {rejected_or: ModelOutputValidationError, model_calls: 0}
