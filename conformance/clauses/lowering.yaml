clauses:
  lowering.constants:
    text: The IR carries version 0.1, the kind `workflow_ir`, and the fixed transition semantics.
    basis: spec
    source: DSL and IR 9
  lowering.entry:
    text: The entry is the stage marked `@entry`, or else the first stage.
    basis: spec
    source: DSL and IR 2
  lowering.exits:
    text: The exits are all stages marked `@exit`, or else the last stage.
    basis: spec
    source: DSL and IR 2
  lowering.types:
    text: The IR stores a base type with its array marker, and optionality apart from it.
    basis: spec
    source: DSL and IR 3.1, 9.2
  lowering.deterministic:
    text: >-
      A stage with `exec:` becomes a tool execution whose arguments are references and literals.
    basis: spec
    source: DSL and IR 4.2, 9.3
  lowering.deterministic-prompt:
    text: A deterministic stage keeps its prompt, or gets the empty one, and stays deterministic.
    basis: spec
    source: DSL and IR 4.2
  lowering.exec-capability:
    text: >-
      The exec capability joins the stage's `requires`, unless it is there, and the top-level
      capabilities.
    basis: spec
    source: DSL and IR 4.2
  lowering.exec-reads:
    text: >-
      A stage output that an exec argument names joins the stage's reads, with origin `exec_arg`.
    basis: spec
    source: DSL and IR 4.2, 9.2
  lowering.reads:
    text: >-
      Each `input:` item becomes a read with origin `dsl_stage_input`, optional if it has a `?`.
    basis: spec
    source: DSL and IR 4.3, 9.2
  lowering.entry-reads:
    text: The entry stage alone reads every workflow input, with origin `implicit_entry_input`.
    basis: spec
    source: DSL and IR 4.3, 9.2
  lowering.no-outputs:
    text: A stage may have no outputs.
    basis: spec
    source: DSL and IR 4.3
  lowering.capabilities:
    text: >-
      The top-level capabilities hold those of stages and policies, each once, in first-seen order.
    basis: spec
    source: DSL and IR 4.4
  lowering.capabilities-stages-first:
    text: The capabilities of stages are listed before those that only policies name.
    basis: agreed
  lowering.branches:
    text: Bool branches become `if x` and then `if not x`.
    basis: spec
    source: DSL and IR 4.5
  lowering.exit-transitions:
    text: An exit stage gets no transitions.
    basis: spec
    source: DSL and IR 5
  lowering.priorities:
    text: >-
      A stage's `if` transitions take priorities in source order, and `else` comes last, as an
      `always` guard.
    basis: spec
    source: DSL and IR 5.1
  lowering.guard-names:
    text: >-
      A bare name in a transition is the stage's own output if there is one, and else a workflow
      input; `Stage.field` is that stage's output.
    basis: spec
    source: DSL and IR 5.2
  lowering.backward-loop:
    text: >-
      A stage without transitions loops back to the one prior stage that reads it, before any other
      inference.
    basis: spec
    source: DSL and IR 5.3
  lowering.optional-skip:
    text: >-
      If the next stage requires one optional output, `has_value` leads to it and `missing` leads
      past it.
    basis: spec
    source: DSL and IR 5.3, 9.5
  lowering.fallthrough:
    text: Otherwise a stage without transitions leads to the next stage in the source.
    basis: spec
    source: DSL and IR 5.3
  lowering.explicit-wins:
    text: A stage with a transition of its own gets no inferred one.
    basis: spec
    source: DSL and IR 5.3
  lowering.reasons:
    text: Each transition's `reason` names the rule that made it.
    basis: agreed
  lowering.trigger:
    text: The names in a trigger become bound variables, typed by the catalog.
    basis: spec
    source: DSL and IR 6.1
  lowering.before:
    text: >-
      A `before` policy lists its required calls in order, each forwarding the bound variables that
      it names.
    basis: spec
    source: DSL and IR 6.2, 9.4
  lowering.deny:
    text: A `deny` policy has a condition over workflow inputs and bound variables.
    basis: spec
    source: DSL and IR 6.3, 9.4
  lowering.bound-shadows-input:
    text: In a policy, a bound variable hides a workflow input of the same name.
    basis: agreed
  lowering.bound-keeps-type:
    text: A bound variable has its parameter's type, whatever the type of an input that it hides.
    basis: safety
  lowering.policy-id:
    text: >-
      A policy's id is its source with spacing and numbers normalized, and each `and` or `or` list
      in parentheses.
    basis: agreed
  lowering.precedence:
    text: >-
      From tightest to loosest: parentheses, sign, `*` and `/`, `+` and `-`, comparison, `not`,
      `and`, `or`.
    basis: spec
    source: DSL and IR 7.1
  lowering.expression-shape:
    text: >-
      Arithmetic groups to the left, `-x` becomes `0 - x`, and a run of `and` or of `or` becomes one
      list.
    basis: agreed
  lowering.in:
    text: >-
      `x in [a, b]` becomes an `or` of `eq` calls.
    basis: spec
    source: DSL and IR 7.3
  lowering.methods:
    text: >-
      `contains` and `eq` take a path with a path or a string, or two strings; `starts_with` takes
      two strings.
    basis: spec
    source: DSL and IR 7.2
  lowering.catalog:
    text: >-
      The ten capabilities take the catalog's parameters, and an exec call may pass or omit the
      optional ones.
    basis: spec
    source: DSL and IR 8
