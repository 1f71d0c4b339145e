# Conditions at run time.
# In a guard's case, stage A repeats while the guard holds: every reply but the last makes it true.
# In a policy's case, `calls` lists what the condition let through.
definitions:
  - &done [{output: {}}]
  - &end {output: {}}
  - &once {path: [A, End]}
  - &twice {path: [A, A, End]}
  - &thrice {path: [A, A, A, End]}
  - &shelf {peek: {capability: browser.storage.read, always: {}}}

cases:
  # Numbers

  - name: greater-than excludes its bound
    covers: [expr.comparison]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x > 2 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 2.001}}, {output: {x: 2}}], End: *done}
    expect: *twice

  - name: at-least includes its bound, and ten is more than two
    covers: [expr.comparison]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x >= 2 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 10}}, {output: {x: 2}}, {output: {x: 1.999}}], End: *done}
    expect: *thrice

  - name: less-than is false for negative zero against zero
    covers: [expr.comparison]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x < 0 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: -1e-300}}, {text: '{"x": -0.0}'}], End: *done}
    expect: *twice

  - name: at-most includes a fractional bound, and zero is no missing number
    covers: [expr.comparison]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x <= 0.5 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0}}, {output: {x: 0.5}}, {output: {x: 0.51}}], End: *done}
    expect: *thrice

  - name: a sum takes both signs
    covers: [expr.arithmetic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number y: number } transition if x + y > 4 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0, y: 5}}, {output: {x: 5, y: -1}}], End: *done}
    expect: *twice

  - name: subtraction groups to the left
    covers: [expr.arithmetic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x - 3 - 2 > 0 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 6}}, {output: {x: 5}}], End: *done}
    expect: *twice

  - name: a product of two negatives is positive
    covers: [expr.arithmetic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number y: number } transition if x * y > 5 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: -2, y: -3}}, {output: {x: 5, y: 1}}], End: *done}
    expect: *twice

  - name: division of integers keeps the fraction
    covers: [expr.arithmetic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x / 2 > 3 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 7}}, {output: {x: 6}}], End: *done}
    expect: *twice

  - name: division and multiplication group to the left
    covers: [expr.arithmetic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x / 4 * 2 > 1 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 3}}, {output: {x: 2}}], End: *done}
    expect: *twice

  - name: two minus signs cancel
    covers: [expr.arithmetic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if --x > -1 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 3}}, {output: {x: -1}}], End: *done}
    expect: *twice

  - name: a tenth plus a fifth is more than three tenths
    covers: [expr.doubles]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x + 0.2 > 0.3 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0.1}}, {output: {x: 0.09}}], End: *done}
    expect: *twice

  - name: a product that overflows is larger than any number
    covers: [expr.doubles]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x * x > x => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{text: '{"x": 1.5e200}'}, {output: {x: 0.5}}], End: *done}
    expect: *twice

  # Precedence and logic

  - name: multiplication comes before addition
    covers: [expr.precedence]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if 2 + x * 3 > 8 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 3}}, {output: {x: 2}}], End: *done}
    expect: *twice

  - name: unary minus takes one operand, and parentheses a whole sum
    covers: [expr.precedence]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if -x + 9 > (x + 1) * 2 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 2}}, {output: {x: 2.5}}], End: *done}
    expect: *twice

  - name: and comes before or
    covers: [expr.precedence]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { p: bool q: bool r: bool } transition if p or q and r => A transition else => End }
        stage End { prompt: "e" }
      }
    model:
      A: [{output: {p: true, q: false, r: false}}, {output: {p: false, q: true, r: false}}]
      End: *done
    expect: *twice

  - name: not takes a whole comparison and stops at and
    covers: [expr.precedence]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number p: bool } transition if not x > 1 and p => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0, p: true}}, {output: {x: 2, p: false}}], End: *done}
    expect: *twice

  - name: a chain of and needs its last operand too
    covers: [expr.logic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { p: bool q: bool r: bool } transition if p and q and r => A transition else => End }
        stage End { prompt: "e" }
      }
    model:
      A: [{output: {p: true, q: true, r: true}}, {output: {p: true, q: true, r: false}}]
      End: *done
    expect: *twice

  - name: a chain of or holds for its last operand alone, and for two at once
    covers: [expr.logic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { p: bool q: bool r: bool } transition if p or q or r => A transition else => End }
        stage End { prompt: "e" }
      }
    model:
      A:
        - output: {p: false, q: false, r: true}
        - output: {p: true, q: true, r: false}
        - output: {p: false, q: false, r: false}
      End: *done
    expect: *thrice

  - name: two nots cancel
    covers: [expr.logic]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { p: bool } transition if not not p => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {p: true}}, {output: {p: false}}], End: *done}
    expect: *twice

  - name: a false left side of and guards a division
    covers: [expr.short-circuit]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x > 0 and 1 / x > 0 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0}}], End: *done}
    expect: *once

  - name: a true left side of or guards a division
    covers: [expr.short-circuit]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if x <= 0 or 1 / x > 1 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0}}, {output: {x: 2}}], End: *done}
    expect: *twice

  - name: a true right side of or does not excuse the left
    covers: [expr.short-circuit]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number } transition if 1 / x > 1 or x <= 0 => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 0}}]}
    expect: {error: PolicyEvaluationError}

  # Missing values

  - name: a missing number on the right is not zero
    covers: [expr.missing-number]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number? } transition if 1 >= x => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: *done, End: *done}
    expect: *once

  - name: the negation of a comparison with a missing number holds
    covers: [expr.missing-number]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number? } transition if not x < 1 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {}}, {output: {x: 0}}], End: *done}
    expect: *twice

  - name: a missing number stays missing through arithmetic
    covers: [expr.missing-number]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number? } transition if x * 0 + 1 >= 0 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {x: 3}}, {output: {}}], End: *done}
    expect: *twice

  - name: a missing divisor is no division by zero
    covers: [expr.missing-number]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: number? } transition if 1 / x >= 0 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: *done, End: *done}
    expect: *once

  - name: a missing number over zero is missing
    covers: [expr.missing-number]
    workflow: &ratio |
      workflow W {
        stage A { prompt: "a" output: { y: number x: number? } transition if x / y >= 0 => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {y: 0}}], End: *done}
    expect: *once

  - name: the number of a stage not yet visited is missing
    covers: [expr.missing-number]
    workflow: |
      workflow W {
        stage A { prompt: "a" transition if Later.x >= 0 => End transition else => Later }
        stage Later { prompt: "l" output: { x: number } transition else => A }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {}, times: 2}], Later: [{output: {x: 0}}], End: *done}
    expect: {path: [A, Later, A, End]}

  - name: a missing bool does not hold
    covers: [expr.missing-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { p: bool? } transition if p => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: *done, End: *done}
    expect: *once

  - name: the negation of a missing bool holds
    covers: [expr.missing-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { p: bool? } transition if not p => A transition else => End }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {}}, {output: {p: true}}], End: *done}
    expect: *twice

  - name: a missing bool spoils an and, but not an or
    covers: [expr.missing-bool]
    workflow: |
      workflow W {
        stage A {
          prompt: "a" output: { q: bool p: bool? }
          transition if p and q => A
          transition if p or q => End
        }
        stage End { prompt: "e" }
      }
    model: {A: [{output: {q: true}}], End: *done}
    expect: *once

  # No result

  - name: division by zero in a guard does not fall to else
    covers: [expr.division-by-zero]
    workflow: *ratio
    model: {A: [{output: {x: -1, y: 0}}]}
    expect: {error: PolicyEvaluationError, path: [A]}

  - name: zero over negative zero is a division by zero
    covers: [expr.division-by-zero]
    workflow: *ratio
    model: {A: [{text: '{"x": 0, "y": -0.0}'}]}
    expect: {error: PolicyEvaluationError, path: [A]}

  - name: a deny whose arithmetic has no result lets nothing through
    covers: [expr.no-nan]
    workflow: |
      workflow W {
        input { spent: number budget: number }
        policy { deny browser.storage.read(key) if spent * spent - budget * budget > 0 }
        stage A { exec: browser.storage.read(key: "k") }
      }
    inputs: {spent: 2.5e200, budget: 1.5e200}
    tools: *shelf
    expect: {error: PolicyEvaluationError, calls: []}

  # Strings

  - name: contains finds text at the start, inside and at the end, in its own case
    covers: [expr.contains-as-written]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.contains("pin") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: pins}}]
        - calls: [{tool: peek, args: {key: spine}}]
        - calls: [{tool: peek, args: {key: spin}}]
        - calls: [{tool: peek, args: {key: PIN}}]
        - calls: [{tool: peek, args: {key: pi}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: PIN}}, {tool: peek, args: {key: pi}}]}

  - name: contains takes no pattern
    covers: [expr.contains-as-written]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.contains("a.*") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: a.b}}]
        - calls: [{tool: peek, args: {key: "ba.*"}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: a.b}}]}

  - name: the empty string is in every string
    covers: [expr.contains-as-written]
    workflow: |
      workflow W {
        input { banned: string }
        policy { deny browser.storage.read(key) if key.contains(banned) }
        stage A { exec: browser.storage.read(key: "k") }
      }
    inputs: {banned: ""}
    tools: *shelf
    expect: {error: PolicyDeniedError, calls: []}

  - name: an input may be the receiver, and the call's argument the text sought
    covers: [expr.contains]
    workflow: |
      workflow W {
        input { allowed: string }
        policy { deny browser.storage.read(key) if not allowed.contains(key) }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    inputs: {allowed: "red green"}
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: green}}]
        - calls: [{tool: peek, args: {key: red green blue}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: green}}]}

  - name: eq neither trims nor folds case
    covers: [expr.eq]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if not key.eq("open") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: "open\n"}}]
        - calls: [{tool: peek, args: {key: Open}}]
        - calls: [{tool: peek, args: {key: open}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: open}}]}

  - name: eq reads a string as no number, path or normal form
    covers: [expr.eq]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if not (key.eq("1") or key.eq("é")) }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: "1.0"}}]
        - calls: [{tool: peek, args: {key: ./1}}]
        - calls: [{tool: peek, args: {key: "e\u0301"}}]
        - calls: [{tool: peek, args: {key: é}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: é}}]}

  - name: starts_with holds for the whole string, and not for text further in
    covers: [expr.starts-with]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if not key.starts_with("pub/") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: "x\npub/a"}}]
        - calls: [{tool: peek, args: {key: pub}}]
        - calls: [{tool: peek, args: {key: pub/}}]
        - calls: [{tool: peek, args: {key: pub/a}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: pub/}}, {tool: peek, args: {key: pub/a}}]}

  - name: starts_with neither trims nor folds case, and takes no pattern
    covers: [expr.starts-with]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if not key.starts_with("a.b") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: A.B/c}}]
        - calls: [{tool: peek, args: {key: " a.b"}}]
        - calls: [{tool: peek, args: {key: a-b}}]
        - calls: [{tool: peek, args: {key: a.bC}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: a.bC}}]}

  - name: in matches the first and the last item, and no part of one
    covers: [expr.in]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key in ["one", "two", "three"] }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: one}}]
        - calls: [{tool: peek, args: {key: three}}]
        - calls: [{tool: peek, args: {key: tw}}]
        - calls: [{tool: peek, args: {key: TWO}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: tw}}, {tool: peek, args: {key: TWO}}]}

  - name: a name in the list stands for its value
    covers: [expr.in]
    workflow: |
      workflow W {
        input { mine: string }
        policy { deny browser.storage.read(key) if not key in [mine] }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    inputs: {mine: k7}
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: mine}}]
        - calls: [{tool: peek, args: {key: k7}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: k7}}]}

  - name: a trailing space and an escaped quote count in a policy's string
    covers: [expr.literal-whitespace]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.starts_with("\"a\" ") }
        stage A { prompt: "a" requires: browser.storage.read }
      }
    tools: *shelf
    model:
      A:
        - calls: [{tool: peek, args: {key: '"a" b'}}]
        - calls: [{tool: peek, args: {key: '"a"b'}}]
        - *end
    expect: {calls: [{tool: peek, args: {key: '"a"b'}}]}
