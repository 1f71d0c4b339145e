# Where a run starts, which way it goes and when it stops.
definitions:
  - &done [{output: {}}]
  - &again {output: {again: true}}
  - &enough {output: {again: false}}
  - &loop |
    workflow W {
      stage A { prompt: "a" output: { again: bool { true => A false => End } } }
      stage End { prompt: "e" }
    }
  - &line |
    workflow W { stage A { prompt: "a" } stage B { prompt: "b" } stage C { prompt: "c" } }
  - &grades |
    workflow W {
      stage A {
        prompt: "a" output: { x: number }
        transition if x > 1 => Low
        transition if x > 5 => High
        transition if x < 0 => Negative
      }
      stage @exit High { prompt: "h" }
      stage @exit Low { prompt: "l" }
      stage @exit Negative { prompt: "n" }
    }
  - &early_else |
    workflow W {
      stage A {
        prompt: "a" output: { ok: bool }
        transition else => Other
        transition if ok => Fine
      }
      stage @exit Other { prompt: "o" }
      stage @exit Fine { prompt: "f" }
    }
  - &list_skip |
    workflow W {
      stage A { prompt: "a" output: { todo: string[]? } }
      stage Use { prompt: "u" input: A.todo }
      stage End { prompt: "e" }
    }
  # Parts of raw IR, for guards and orders that no source gives.
  - &node {id: End, prompt: p, reads: [], writes: [], requires: [], transitions: []}
  - &stay {to: A, priority: 0, reason: r}
  - &leave {to: End, priority: 1, reason: r, guard: {kind: always}}
  - &x {kind: node_output, node: A, field: x}
  - &y {kind: node_output, node: A, field: y}
  - &x_value {kind: ref, ref: *x}
  - &y_value {kind: ref, ref: *y}
  - &x_eq_y [{<<: *stay, guard: {kind: eq, left: *x_value, right: *y_value}}, *leave]
  - &ir
    ir_version: "0.1"
    kind: workflow_ir
    source: {frontend: suite, file: none}
    workflow:
      id: W
      entry: A
      exits: [End]
      transition_semantics: {selection: first_match_by_priority, no_match: error_unless_exit}
    inputs: []
    capabilities: []
    policies: []

cases:
  # Start and end

  - name: the entry stage need not be written first
    covers: [run.starts-at-entry]
    workflow: |
      workflow W {
        stage @exit End { prompt: "e" }
        stage @entry Start { prompt: "s" transition else => End }
      }
    model: {Start: *done, End: *done}
    expect: {path: [Start, End]}

  - name: a stage that is entry and exit runs once
    covers: [run.starts-at-entry, run.ends-at-exit]
    workflow: |
      workflow W { stage Only { prompt: "o" output: { r: string } } }
    model: {Only: [{output: {r: x}}]}
    expect: {path: [Only], output: {r: x}}

  - name: an exit stage does not fall through to the stage after it
    covers: [run.ends-at-exit]
    workflow: &two_exits |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => First false => Second } } }
        stage @exit First { prompt: "f" output: { r: string } }
        stage @exit Second { prompt: "s" output: { r: string } }
      }
    model: {A: [{output: {ok: true}}], First: [{output: {r: first}}]}
    expect: {path: [A, First], output: {r: first}}

  - name: false takes the second branch, to the second exit
    covers: [transition.branches, run.ends-at-exit]
    workflow: *two_exits
    model: {A: [{output: {ok: false}}], Second: [{output: {r: second}}]}
    expect: {path: [A, Second], output: {r: second}}

  - name: the result holds no output of an earlier stage
    covers: [run.result]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { r: string extra: number } }
        stage B { prompt: "b" output: { r: string } }
      }
    model: {A: [{output: {r: early, extra: 1}}], B: [{output: {r: late}}]}
    expect: {output: {r: late}}

  - name: an exit stage without outputs gives an empty result
    covers: [run.result]
    workflow: |
      workflow W { stage A { prompt: "a" output: { r: string } } stage B { prompt: "b" } }
    model: {A: [{output: {r: early}}], B: *done}
    expect: {output: {}}

  - name: exits with different outputs each give their own
    covers: [run.result]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => Paid false => Refused } } }
        stage @exit Paid { prompt: "p" output: { amount: number } }
        stage @exit Refused { prompt: "r" output: { why: string } }
      }
    model: {A: [{output: {ok: false}}], Refused: [{output: {why: late}}]}
    expect: {output: {why: late}}

  # The step limit

  - name: a run that needs exactly max_steps completes
    covers: [run.step-limit]
    workflow: *line
    options: {max_steps: 3}
    model: {A: *done, B: *done, C: *done}
    expect: {path: [A, B, C]}

  - name: the exit stage counts as a step
    covers: [run.step-limit]
    workflow: *line
    options: {max_steps: 2}
    model: {A: *done, B: *done}
    expect: {error: MaxStepsExceededError, path: [A, B]}

  - name: with no steps no stage starts
    covers: [run.step-limit]
    workflow: *line
    options: {max_steps: 0}
    expect: {error: MaxStepsExceededError, path: []}

  - name: each visit of one stage is a step
    covers: [run.step-limit]
    workflow: *loop
    options: {max_steps: 3}
    model: {A: [{<<: *again, times: 3}]}
    expect: {error: MaxStepsExceededError, path: [A, A, A]}

  - name: a retry is no step
    covers: [run.step-limit]
    workflow: *loop
    options: {max_steps: 2}
    model: {A: [{output: {again: maybe}, times: 2}, *enough], End: *done}
    expect: {path: [A, End]}

  - name: a deterministic stage is a step
    covers: [run.step-limit]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: "q") } stage B { prompt: "b" } }
    options: {max_steps: 1}
    tools: {question: {capability: user.elicit, always: {}}}
    expect: {error: MaxStepsExceededError, path: [A]}

  - name: the step limit is met before a read is missed
    covers: [run.step-limit]
    workflow: &null_read |
      workflow W { stage A { prompt: "a" output: { j: json } } stage B { prompt: "b" input: A.j } }
    options: {max_steps: 1}
    model: {A: [{output: {j: null}}]}
    expect: {error: MaxStepsExceededError}

  - name: sixty-four visits are allowed by default
    covers: [run.step-limit-default]
    workflow: *loop
    model: {A: [{<<: *again, times: 62}, *enough], End: *done}
    expect: {model_calls: 64}

  - name: a sixty-fifth visit is not
    covers: [run.step-limit-default]
    workflow: *loop
    model: {A: [{<<: *again, times: 63}, *enough]}
    expect: {error: MaxStepsExceededError, model_calls: 64}

  - name: the agent's step limit holds
    covers: [run.defaults-apply]
    workflow: *line
    defaults: {max_steps: 1}
    model: {A: *done}
    expect: {error: MaxStepsExceededError, path: [A]}

  - name: a run's step limit replaces the agent's
    covers: [run.defaults-apply]
    workflow: *line
    defaults: {max_steps: 1}
    options: {max_steps: 3}
    model: {A: *done, B: *done, C: *done}
    expect: {path: [A, B, C]}

  # Choosing a transition

  - name: of two guards that hold, the first written wins
    covers: [transition.first-match]
    workflow: *grades
    model: {A: [{output: {x: 9}}], Low: *done}
    expect: {path: [A, Low]}

  - name: guards that do not hold are passed over
    covers: [transition.first-match]
    workflow: *grades
    model: {A: [{output: {x: -1}}], Negative: *done}
    expect: {path: [A, Negative]}

  - name: a guard after the one that holds is not evaluated
    covers: [transition.first-match]
    workflow: |
      workflow W {
        stage A {
          prompt: "a" output: { x: number }
          transition if x < 1 => End
          transition if 1 / x > 0 => A
        }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0}}], End: *done}
    expect: {path: [A, End]}

  - name: priority decides, as a number, and not the place in the list
    covers: [transition.first-match]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            transitions: [{<<: *leave, to: A, priority: 10}, {<<: *leave, priority: 9}]
          - *node
    model: {A: *done, End: *done}
    expect: {path: [A, End]}

  - name: an else written first yields to a guard that holds
    covers: [transition.else-last]
    workflow: *early_else
    model: {A: [{output: {ok: true}}], Fine: *done}
    expect: {path: [A, Fine]}

  - name: an else written first is taken when nothing holds
    covers: [transition.else-last]
    workflow: *early_else
    model: {A: [{output: {ok: false}}], Other: *done}
    expect: {path: [A, Other]}

  - name: with no guard that holds, the run fails and does not fall through
    covers: [transition.no-match]
    workflow: *grades
    model: {A: [{output: {x: 0.5}}]}
    expect: {error: NoTransitionMatchedError, path: [A]}

  - name: a missing number matches neither a comparison nor its opposite
    covers: [transition.missing-number]
    workflow: |
      workflow W {
        stage A {
          prompt: "a" output: { x: number? }
          transition if x >= 0 => End
          transition if x < 0 => End
        }
        stage End { prompt: "e" }
      }
    model: {A: *done}
    expect: {error: NoTransitionMatchedError}

  - name: a branch may lead back to its own stage
    covers: [transition.branches]
    workflow: *loop
    model: {A: [*again, *again, *enough], End: *done}
    expect: {path: [A, A, A, End]}

  # Inferred transitions

  - name: stages follow in written order, not by name
    covers: [transition.fallthrough]
    workflow: |
      workflow W { stage Z { prompt: "z" } stage M { prompt: "m" } stage B { prompt: "b" } }
    model: {Z: *done, M: *done, B: *done}
    expect: {path: [Z, M, B]}

  - name: a stage goes back to the stage that reads it
    covers: [transition.backward-loop, read.optional]
    workflow: |
      workflow W {
        stage Check { prompt: "c" input: Fix.note? output: { ok: bool { true => End false => Fix } } }
        stage Fix { prompt: "f" output: { note: string } }
        stage End { prompt: "e" }
      }
    model:
      Check: [{output: {ok: false}}, {output: {ok: true}}]
      Fix: [{output: {note: mended}}]
      End: *done
    expect: {path: [Check, Fix, Check, End]}

  - name: an omitted output skips the stage that needs it
    covers: [transition.optional-skip]
    workflow: &text_skip |
      workflow W {
        stage A { prompt: "a" output: { x: string? } }
        stage Use { prompt: "u" input: A.x }
        stage End { prompt: "e" }
      }
    model: {A: *done, End: *done}
    expect: &skipped {path: [A, End]}

  - name: an explicit null skips it too
    covers: [transition.what-is-a-value]
    workflow: *text_skip
    model: {A: [{output: {x: null}}], End: *done}
    expect: *skipped

  - name: an empty string is a value
    covers: [transition.what-is-a-value]
    workflow: *text_skip
    model: {A: [{output: {x: ""}}], Use: *done, End: *done}
    expect: &used {path: [A, Use, End]}

  - name: zero is a value
    covers: [transition.what-is-a-value]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number? } }
        stage Use { prompt: "u" input: A.x }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0}}], Use: *done, End: *done}
    expect: *used

  - name: false is a value
    covers: [transition.what-is-a-value]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: bool? } }
        stage Use { prompt: "u" input: A.x }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: false}}], Use: *done, End: *done}
    expect: *used

  - name: an empty list in an optional json output is a value
    covers: [transition.what-is-a-value]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: json? } }
        stage Use { prompt: "u" input: A.x }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: []}}], Use: *done, End: *done}
    expect: *used

  - name: the skip may rest on a stage further back
    covers: [transition.optional-skip]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? } }
        stage B { prompt: "b" output: { x: string } }
        stage Use { prompt: "u" input: A.x }
        stage End { prompt: "e" }
      }
    model: {A: *done, B: [{output: {x: other}}], End: *done}
    expect: {path: [A, B, End]}

  - name: an empty optional array skips the stage that needs it
    covers: [transition.empty-array-is-missing]
    workflow: *list_skip
    model: {A: [{output: {todo: []}}], End: *done}
    expect: *skipped

  - name: an array that holds one empty string is not empty
    covers: [transition.empty-array-is-missing]
    workflow: *list_skip
    model: {A: [{output: {todo: [""]}}], Use: *done, End: *done}
    expect: *used

  - name: a tool's empty optional array skips it too
    covers: [transition.empty-array-is-missing]
    workflow: |
      workflow W {
        stage A { exec: browser.storage.read(key: "k") output: { todo: string[]? } }
        stage Use { prompt: "u" input: A.todo }
        stage End { prompt: "e" }
      }
    tools: {peek: {capability: browser.storage.read, always: {todo: []}}}
    model: {End: *done}
    expect: *skipped

  # What a guard sees

  - name: a stage's own output hides the input of that name
    covers: [guard.names]
    workflow: &shadow |
      workflow W {
        input { x: number }
        stage A { prompt: "a" output: { x: number? } transition if x > 5 => A transition else => End }
        stage End { prompt: "e" }
      }
    inputs: {x: 1}
    model: {A: [{output: {x: 9}}, {output: {x: 2}}], End: *done}
    expect: {path: [A, A, End]}

  - name: an omitted output still hides the input
    covers: [guard.names]
    workflow: *shadow
    inputs: {x: 9}
    model: {A: *done, End: *done}
    expect: {path: [A, End]}

  - name: a bare name is the input, not an earlier stage's output
    covers: [guard.names]
    workflow: |
      workflow W {
        input { x: number }
        stage A { prompt: "a" output: { x: number } }
        stage B { prompt: "b" transition if x > 5 => A transition else => End }
        stage End { prompt: "e" }
      }
    inputs: {x: 1}
    model: {A: [{output: {x: 9}}], B: *done, End: *done}
    expect: {path: [A, B, End]}

  - name: a guard sees an earlier stage that its stage does not read
    covers: [guard.names]
    workflow: |
      workflow W {
        stage Best { prompt: "b" output: { x: number } }
        stage A { prompt: "a" output: { x: number } transition if x > Best.x => End transition else => A }
        stage End { prompt: "e" }
      }
    model: {Best: [{output: {x: 5}}], A: [{output: {x: 4}}, {output: {x: 6}}], End: *done}
    expect: {path: [Best, A, A, End]}

  - name: a later visit replaces the output that a guard sees
    covers: [transition.latest-output]
    workflow: &revisit |
      workflow W {
        stage A { prompt: "a" output: { x: number? } }
        stage B { prompt: "b" transition if A.x > 0 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 1}}, {output: {x: -1}}], B: [{output: {}, times: 2}], End: *done}
    expect: {path: [A, B, A, B, End]}

  - name: a later visit that omits a field clears it
    covers: [transition.latest-output]
    workflow: *revisit
    model: {A: [{output: {x: 1}}, {output: {}}], B: [{output: {}, times: 2}], End: *done}
    expect: {path: [A, B, A, B, End]}

  - name: a guard sees a stage last visited in an earlier round of the loop
    covers: [transition.latest-output]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { probe: bool { true => Probe false => Judge } } }
        stage Probe { prompt: "p" output: { x: number } transition else => A }
        stage Judge { prompt: "j" transition if Probe.x > 0 => End transition else => A }
        stage End { prompt: "e" }
      }
    model:
      A: [{output: {probe: true}}, {output: {probe: false}}]
      Probe: [{output: {x: 1}}]
      Judge: *done
      End: *done
    expect: {path: [A, Probe, A, Judge, End]}

  # Reads

  - name: a required read of a stage that was bypassed fails
    covers: [read.required]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { go: bool { true => B false => C } } }
        stage B { prompt: "b" output: { x: string } }
        stage C { prompt: "c" input: B.x }
      }
    model: {A: [{output: {go: false}}]}
    expect: {error: DataUnavailableError, path: [A]}

  - name: a required read of a null json output fails
    covers: [read.required]
    workflow: *null_read
    model: {A: [{output: {j: null}}]}
    expect: {error: DataUnavailableError, path: [A]}

  - name: a null json input fails the entry stage's read
    covers: [read.required]
    workflow: |
      workflow W { input { j: json } stage A { prompt: "a" } }
    inputs: {j: null}
    expect: {error: DataUnavailableError, path: []}

  - name: empty and false values satisfy required reads
    covers: [read.required]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { s: string n: number b: bool xs: string[] j: json } }
        stage B { prompt: "b" input: A.s, A.n, A.b, A.xs, A.j }
      }
    model: {A: [{output: {s: "", n: 0, b: false, xs: [], j: {}}}], B: *done}
    expect: {path: [A, B]}

  - name: an optional read of an omitted output skips nothing
    covers: [read.optional]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? } }
        stage Use { prompt: "u" input: A.x? }
        stage End { prompt: "e" }
      }
    model: {A: *done, Use: *done, End: *done}
    expect: *used

  # Guards of raw IR. A stays while its guard holds.

  - name: has_value holds for a value, and no longer once it is gone
    covers: [guard.presence]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: &maybe_x [{name: x, type: string, optional: true}]
            transitions: [{<<: *stay, guard: {kind: has_value, ref: *x}}, *leave]
          - *node
    model: {A: [{output: {x: v}}, {output: {}}], End: *done}
    expect: {path: [A, A, End]}

  - name: missing holds without a has_value before it
    covers: [guard.presence]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: *maybe_x
            transitions: [{<<: *stay, guard: {kind: missing, ref: *x}}, *leave]
          - *node
    model: {A: [{output: {}}, {output: {x: ""}}], End: *done}
    expect: {path: [A, A, End]}

  - name: eq on strings minds case
    covers: [guard.eq-as-written]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: [{name: x, type: string, optional: false}]
            transitions:
              - <<: *stay
                guard: {kind: eq, left: *x_value, right: {kind: literal, type: string, value: go}}
              - *leave
          - *node
    model: {A: [{output: {x: go}}, {output: {x: Go}}], End: *done}
    expect: {path: [A, A, End]}

  - name: eq holds for two false bools
    covers: [guard.eq]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: [{name: x, type: bool, optional: false}, {name: y, type: bool, optional: false}]
            transitions: *x_eq_y
          - *node
    model: {A: [{output: {x: false, y: false}}, {output: {x: false, y: true}}], End: *done}
    expect: {path: [A, A, End]}

  - name: a missing string does not equal an empty one
    covers: [guard.eq-as-written]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: [{name: x, type: string, optional: true}, {name: y, type: string, optional: false}]
            transitions: *x_eq_y
          - *node
    model: {A: [{output: {y: ""}}], End: *done}
    expect: {path: [A, End]}

  - name: eq does not read two strings as paths
    covers: [guard.eq-as-written]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: *maybe_x
            transitions:
              - <<: *stay
                guard: {kind: eq, left: *x_value, right: {kind: literal, type: string, value: a}}
              - *leave
          - *node
    model: {A: [{output: {x: ./a}}], End: *done}
    expect: {path: [A, End]}

  - name: a comparison with a missing number equals false
    covers: [expr.missing-number]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: [{name: x, type: number, optional: true}]
            transitions:
              - <<: *stay
                guard:
                  kind: eq
                  left: {kind: compare, op: gt, left: *x_value, right: {kind: literal, type: number, value: 0}}
                  right: {kind: literal, type: bool, value: false}
              - *leave
          - *node
    model: {A: [{output: {}}, {output: {x: 1}}], End: *done}
    expect: {path: [A, A, End]}

  - name: an optional path equals another spelling of it, and a missing one equals nothing
    covers: [path.resolved]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: [{name: x, type: path, optional: true}, {name: y, type: string, optional: false}]
            transitions: *x_eq_y
          - *node
    model: {A: [{output: {x: /a/b/.., y: /a}}, {output: {y: ""}}], End: *done}
    expect: {path: [A, A, End]}

  - name: a path literal on the right makes eq compare paths
    covers: [path.resolved]
    needs: [paths]
    workflow:
      ir:
        <<: *ir
        nodes:
          - <<: *node
            id: A
            writes: *maybe_x
            transitions:
              - <<: *stay
                guard: {kind: eq, left: *x_value, right: {kind: literal, type: path, value: /a}}
              - *leave
          - *node
    model: {A: [{output: {x: /a/.}}, {output: {x: /a/b}}], End: *done}
    expect: {path: [A, A, End]}

  - name: a guard takes a relative path from the base
    covers: [path.guard]
    workflow:
      ir:
        <<: *ir
        inputs: [{id: cwd, type: path}]
        nodes: &two_paths
          - <<: *node
            id: A
            writes: [{name: x, type: path, optional: false}, {name: y, type: path, optional: false}]
            transitions: *x_eq_y
          - *node
    inputs: {cwd: /repo}
    model: {A: [{output: {x: a, y: /repo/a}}, {output: {x: a, y: /a}}], End: *done}
    expect: {path: [A, A, End]}

  - name: with no base a guard compares two relative paths, and fails on a mixed pair
    covers: [path.guard]
    workflow: {ir: {<<: *ir, nodes: *two_paths}}
    model: {A: [{output: {x: a, y: ./a}}, {output: {x: a, y: /a}}]}
    expect: {error: PolicyEvaluationError, path: [A, A]}
