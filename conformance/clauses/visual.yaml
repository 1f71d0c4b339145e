clauses:
  visual.shape:
    text: >-
      A document has the fields of the published type, with their types.
    basis: spec
    source: visual frontend guide, The document
  visual.unknown-fields:
    text: >-
      An unknown field is refused, and so is `optional` on an input.
    basis: spec
    source: visual frontend guide, The document and Workflow inputs
  visual.schema-version:
    text: >-
      A document of another schema version than 0.1 is refused.
    basis: spec
    source: visual frontend guide, Validation and lowering boundaries
  visual.ids:
    text: >-
      An id is not empty, and is unique within its scope.
    basis: spec
    source: visual frontend guide, Identities and names
  visual.known-ids:
    text: >-
      An edge, an argument or an expression names only ids that exist.
    basis: spec
    source: visual frontend guide, Validation and lowering boundaries
  visual.names:
    text: >-
      Names, which are portable identifiers, go into the IR, and ids do not.
    basis: spec
    source: visual frontend guide, Identities and names
  visual.unique-names:
    text: >-
      Inputs, states, and the outputs of one state have different names.
    basis: spec
    source: visual frontend guide, Identities and names
  visual.types:
    text: >-
      A value has a base type or an array of one, and a literal fits its type.
    basis: spec
    source: visual frontend guide, Types, and Tool execution and derived reads
  visual.one-entry:
    text: >-
      Exactly one state is the entry.
    basis: spec
    source: visual frontend guide, States, entry, and exit
  visual.an-exit:
    text: >-
      At least one state is an exit, and an exit has no outgoing control edge.
    basis: spec
    source: visual frontend guide, States, entry, and exit
  visual.model-prompt:
    text: >-
      A model state has a prompt that is not empty, and a tool state need not.
    basis: spec
    source: visual frontend guide, States, entry, and exit
  visual.prompt-kept:
    text: >-
      A prompt reaches the IR untrimmed, and one of blanks alone counts as empty.
    basis: agreed
  visual.unique-order:
    text: >-
      The edges from one state differ in `order`, and get the priorities 0, 1, 2 by it.
    basis: spec
    source: visual frontend guide, Control edges and explicit order
  visual.one-edge-a-pair:
    text: >-
      At most one control edge leads from one state to another.
    basis: spec
    source: visual frontend guide, Control edges and explicit order
  visual.data-edges:
    text: >-
      Each data edge becomes a read, and the entry reads no input without one.
    basis: spec
    source: visual frontend guide, Data edges
  visual.tool-state:
    text: >-
      A tool state's capability joins its `requires` and the top-level capabilities, and an output
      among its arguments becomes a read.
    basis: spec
    source: visual frontend guide, Tool execution and derived reads
  visual.json-literals:
    text: >-
      A `json` literal may be any JSON value, and reaches the tool as that value.
    basis: spec
    source: visual frontend guide, Tool execution and derived reads
  visual.argument-or-edge:
    text: >-
      An output reaches a tool state as an argument or by a data edge, and not both ways.
    basis: spec
    source: visual frontend guide, Tool execution and derived reads
  visual.no-repeats:
    text: >-
      A repeated argument, binding or data edge is refused.
    basis: agreed
  visual.guards:
    text: >-
      Each kind of guard and of expression becomes that of the IR.
    basis: spec
    source: visual frontend guide, Expressions and guards
  visual.policies:
    text: >-
      A `before` has required calls and no condition, a `deny` has the reverse, and both bind
      required parameters only.
    basis: spec
    source: visual frontend guide, Policies
  visual.policy-label:
    text: >-
      A policy's label is not empty, and becomes its id.
    basis: spec
    source: visual frontend guide, Policies
  visual.shared-rules:
    text: >-
      The rules of the IR and of the targets hold for a visual document too.
    basis: spec
    source: visual frontend guide, Validation and lowering boundaries, and Backends
