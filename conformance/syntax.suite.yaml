# The grammar and the literals of .nemo source.

cases:
  - name: a workflow must be closed
    covers: [syntax.grammar]
    workflow: |
      workflow W { stage A { prompt: "a" }
    expect: {rejected: syntax.grammar}

  - name: an unknown stage key is refused
    covers: [syntax.grammar]
    workflow: |
      workflow W { stage A { prompt: "a" timeout: 5 } }
    expect: {rejected: syntax.grammar}

  - name: a second workflow is not ignored
    covers: [syntax.grammar, syntax.one-workflow]
    workflow: |
      workflow One { stage A { prompt: "a" } }
      workflow Two { stage A { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: a file of comments declares no workflow
    covers: [syntax.grammar, syntax.one-workflow]
    workflow: |
      // workflow W { stage A { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: both blocks may be empty
    covers: [syntax.blocks]
    workflow: |
      workflow W { input {} policy {} stage A { prompt: "a" } }
    expect:
      compiles: true
      ir:
        inputs: []
        policies: []

  - name: the policy block cannot come before the input block
    covers: [syntax.grammar, syntax.blocks]
    workflow: |
      workflow W { policy {} input { n: number } stage A { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: a policy block after a stage is not ignored
    covers: [syntax.grammar, syntax.blocks]
    workflow: |
      workflow W {
        stage A { prompt: "a" requires: http.fetch }
        policy { before http.fetch(url) requires user.confirm }
      }
    expect: {rejected: syntax.grammar}

  - name: a comment may split a declaration and end the file
    covers: [syntax.comments]
    workflow: "// one\nworkflow W { stage // two }\n A { prompt: // \"no\"\n \"a\" } } // three"
    expect: {compiles: true, ir: {nodes: [{id: A, prompt: a}]}}

  - name: two slashes inside a string start no comment
    covers: [syntax.comments]
    workflow: |
      workflow W { stage A { prompt: "see mock://a // b" } }
    expect:
      compiles: true
      ir:
        nodes: [{prompt: "see mock://a // b"}]

  - name: there are no block comments
    covers: [syntax.grammar, syntax.comments]
    workflow: |
      workflow W { /* first */ stage A { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: no space is needed around punctuation
    covers: [syntax.whitespace, syntax.annotation]
    workflow: |
      workflow W{stage@entry A{prompt:"a"output:{n:number}transition if n>1=>B}stage B{prompt:"b"}}
    expect:
      compiles: true
      ir:
        nodes: [{id: A, transitions: [{to: B}]}, {id: B}]

  - name: tabs and CRLF are whitespace
    covers: [syntax.whitespace]
    workflow: "workflow\tW\r\n{\r\n\tstage A {\r\n\t\tprompt\t:\r\n\"a\" // c\r\n\t}\r\n}\r\n"
    expect: {compiles: true, ir: {nodes: [{id: A, prompt: a}]}}

  - name: names that differ in case are different
    covers: [syntax.names]
    workflow: |
      workflow W { stage a_1 { prompt: "a" } stage A_1 { prompt: "b" } }
    expect:
      compiles: true
      ir:
        nodes: [{id: a_1}, {id: A_1}]

  - name: a name cannot start with an underscore
    covers: [syntax.grammar, syntax.names]
    workflow: |
      workflow W { stage _A { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: a name is ASCII
    covers: [syntax.grammar, syntax.names]
    workflow: |
      workflow W { stage Café { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: keywords serve as stage and field names
    covers: [syntax.no-reserved-words]
    workflow: |
      workflow W {
        input { policy: string }
        stage stage { prompt: "a" output: { output: string requires: bool } }
        stage transition { prompt: "b" input: stage.output }
      }
    expect:
      compiles: true
      ir:
        inputs: [{id: policy}]
        nodes:
          - {id: stage, writes: [{name: output}, {name: requires}]}
          - {id: transition, reads: [{ref: {node: stage, field: output}}]}

  - name: a name that starts with not is no negation
    covers: [syntax.no-reserved-words]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { noted: bool ed: bool } transition if noted => B }
        stage B { prompt: "b" }
      }
    expect:
      compiles: true
      ir:
        nodes: {A: {transitions: [{guard: {cond: {kind: ref, ref: {field: noted}}}}]}}

  - name: an exec argument may name an input that starts with null
    covers: [syntax.no-reserved-words]
    workflow: |
      workflow W { input { nullable: string } stage A { exec: user.elicit(question: nullable) } }
    expect:
      compiles: true
      ir:
        nodes: [{execution: {args: {question: {ref: {kind: input, name: nullable}}}}}]

  - name: a stage cannot have two annotations
    covers: [syntax.grammar, syntax.annotation]
    workflow: |
      workflow W { stage @entry @exit A { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: a transition may come before the output that it tests
    covers: [syntax.stage-items]
    workflow: |
      workflow W {
        stage A { transition if ok => B output: { ok: bool } prompt: "a" }
        stage B { prompt: "b" }
      }
    expect:
      compiles: true
      ir:
        nodes: {A: {transitions: [{guard: {cond: {ref: {node: A, field: ok}}}}]}}

  - name: another item may stand between two transitions
    covers: [syntax.stage-items]
    workflow: |
      workflow W {
        stage A { output: { ok: bool } transition if ok => B prompt: "a" transition else => A }
        stage B { prompt: "b" }
      }
    expect:
      compiles: true
      ir:
        nodes: {A: {transitions: [{to: B}, {to: A}]}}

  - name: a comma may follow each transition
    covers: [syntax.separators]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool } transition if ok => B, transition else => A, }
        stage B { prompt: "b" }
      }
    expect:
      compiles: true
      ir:
        nodes: {A: {transitions: [{to: B}, {to: A}]}}

  - name: no comma separates output fields
    covers: [syntax.grammar, syntax.separators]
    workflow: |
      workflow W { stage A { prompt: "a" output: { x: string, y: string } } }
    expect: {rejected: syntax.grammar}

  - name: no comma ends an argument list
    covers: [syntax.grammar, syntax.separators]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: "q",) } }
    expect: {rejected: syntax.grammar}

  - name: the optional marker cannot precede the array marker
    covers: [syntax.grammar, syntax.type-markers]
    workflow: |
      workflow W { stage A { prompt: "a" output: { x: string?[] } } }
    expect: {rejected: syntax.grammar}

  - name: there are no arrays of arrays
    covers: [syntax.grammar, syntax.type-markers]
    workflow: |
      workflow W { stage A { prompt: "a" output: { x: string[][] } } }
    expect: {rejected: syntax.grammar}

  - name: a plain string ends on its line
    covers: [syntax.grammar, syntax.strings]
    workflow: |
      workflow W {
        stage A { prompt: "one
        two" }
      }
    expect: {rejected: syntax.grammar}

  - name: a policy takes no triple-quoted string
    covers: [syntax.grammar, syntax.strings]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.eq("""mock:a""") }
        stage A { prompt: "a" }
      }
    expect: {rejected: syntax.grammar}

  - name: a triple-quoted string holds quotes and ends at its first delimiter
    covers: [syntax.strings]
    workflow: |
      workflow W {
        stage A { prompt: """say "hi" or "" now""" }
        stage B { prompt: """b""" }
      }
    expect:
      compiles: true
      ir:
        nodes: [{prompt: 'say "hi" or "" now'}, {prompt: b}]

  - name: a prompt is trimmed at its ends only
    covers: [syntax.prompt-trimmed]
    workflow: |
      workflow W { stage A { prompt: "  é  😀  " } }
    expect:
      compiles: true
      ir:
        nodes: [{prompt: é  😀}]

  - name: each line of a prompt is trimmed, and inner empty lines stay
    covers: [syntax.prompt-trimmed]
    workflow: |
      workflow W {
        stage A {
          prompt: """
            one

                two
          """
        }
      }
    expect:
      compiles: true
      ir:
        nodes: [{prompt: "one\n\ntwo"}]

  - name: an escaped quote works in prompts, policies and exec arguments
    covers: [syntax.quote-escape]
    workflow: |
      workflow W {
        policy { deny user.elicit(question) if question.eq("\"p\"") }
        stage A { prompt: "a \"b\"" exec: user.elicit(question: "\"q") }
      }
    expect:
      compiles: true
      ir:
        policies: [{condition: {args: [{value: '"p"'}]}}]
        nodes: [{prompt: 'a "b"', execution: {args: {question: {value: '"q'}}}}]

  - name: a policy string keeps its spaces
    covers: [syntax.policy-strings]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.contains(" a ") }
        stage A { prompt: "a" }
      }
    expect:
      compiles: true
      ir:
        policies: [{condition: {args: [{value: " a "}]}}]

  - name: a multi-line exec string keeps indentation and backslashes
    covers: [syntax.exec-strings]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: """
        a \n \" b
       """) } }
    expect:
      compiles: true
      ir:
        nodes: [{execution: {args: {question: {value: "\n  a \\n \\\" b\n "}}}}]

  - name: leading and trailing zeros do not change a number
    covers: [syntax.condition-numbers]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if 010 > 0.250 }
        stage A { prompt: "a" }
      }
    expect:
      compiles: true
      ir:
        policies: [{condition: {left: {value: 10}, right: {value: 0.25}}}]

  - name: a number in a condition has no exponent
    covers: [syntax.grammar, syntax.condition-numbers]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number } transition if n > 1e3 => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: syntax.grammar}

  - name: a fraction needs a digit before its point
    covers: [syntax.grammar, syntax.condition-numbers]
    workflow: |
      workflow W { policy { deny http.fetch(url) if 1 > .5 } stage A { prompt: "a" } }
    expect: {rejected: syntax.grammar}

  - name: JSON literals nest and take exponents
    covers: [syntax.json-literals]
    workflow: |
      workflow W {
        stage A {
          exec: browser.storage.write(key: "k", value: [1e6, 3.5E-2, -2E+4, {"a\"b": [[], true]}])
        }
      }
    expect:
      compiles: true
      ir:
        nodes: [{execution: {args: {value: {value: [1000000, 0.035, -20000, {'a"b': [[], true]}]}}}}]

  - name: a bare null or false is a JSON literal, not a name
    covers: [syntax.json-literals]
    workflow: |
      workflow W {
        stage A { exec: http.fetch(url: "mock:a", method: "GET", headers: null, body: false) }
      }
    expect:
      compiles: true
      ir:
        nodes:
          - execution:
              args: {headers: {kind: literal, value: null}, body: {kind: literal, value: false}}

  - name: a JSON literal holds no references
    covers: [syntax.grammar, syntax.json-literals]
    workflow: |
      workflow W {
        input { v: json }
        stage A { exec: browser.storage.write(key: "k", value: {"a": v}) }
      }
    expect: {rejected: syntax.grammar}

  - name: a JSON string has no newline escape
    covers: [syntax.json-escapes]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: ["a\nb"]) } }
    expect: {rejected: syntax.json-escapes}

  - name: a transition cannot test equality
    covers: [syntax.grammar, syntax.no-equality]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number } transition if n == 1 => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: syntax.grammar}

  - name: a policy cannot test inequality
    covers: [syntax.grammar, syntax.no-equality]
    workflow: |
      workflow W {
        policy { deny http.fetch(url, method) if url != method }
        stage A { prompt: "a" }
      }
    expect: {rejected: syntax.grammar}

  - name: comparisons do not chain
    covers: [syntax.grammar, syntax.one-comparison]
    workflow: |
      workflow W {
        input { n: number }
        policy { deny http.fetch(url) if 1 < n < 3 }
        stage A { prompt: "a" }
      }
    expect: {rejected: syntax.grammar}

  - name: a receiver cannot be in parentheses
    covers: [syntax.grammar, syntax.bare-receiver]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if (url).eq("mock:a") }
        stage A { prompt: "a" }
      }
    expect: {rejected: syntax.grammar}

  - name: a literal cannot stand before in
    covers: [syntax.grammar, syntax.bare-receiver]
    workflow: |
      workflow W {
        policy { deny http.fetch(method) if "GET" in [method] }
        stage A { prompt: "a" }
      }
    expect: {rejected: syntax.grammar}

  - name: in needs an item
    covers: [syntax.grammar, syntax.in-not-empty]
    workflow: |
      workflow W {
        policy { deny http.fetch(method) if method in [] }
        stage A { prompt: "a" }
      }
    expect: {rejected: syntax.grammar}

  - name: a trigger needs a parameter
    covers: [syntax.grammar, syntax.trigger-parameters]
    workflow: |
      workflow W {
        policy { before http.fetch() requires user.confirm }
        stage A { prompt: "a" }
      }
    expect: {rejected: syntax.grammar}

  - name: the false branch cannot come first
    covers: [syntax.grammar, syntax.branch-order]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { false => A true => B } } }
        stage B { prompt: "b" }
      }
    expect: {rejected: syntax.grammar}

  - name: a branch block needs both targets
    covers: [syntax.grammar, syntax.branch-order]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B } } }
        stage B { prompt: "b" }
      }
    expect: {rejected: syntax.grammar}

  - name: the largest safe integer is kept
    covers: [syntax.exact-numbers]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if 9007199254740991 > 0 }
        stage A { prompt: "a" }
      }
    expect:
      compiles: true
      ir:
        policies: [{condition: {left: {value: 9007199254740991}}}]

  - name: an integer that no double holds is refused
    covers: [syntax.exact-numbers]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number } transition if n > 9007199254740993 => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: syntax.exact-numbers}

  - name: a JSON number past the largest double is refused
    covers: [syntax.exact-numbers]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: 1e999) } }
    expect: {rejected: syntax.exact-numbers}

  - name: a sum of a hundred terms is within the limits
    covers: [syntax.limits]
    workflow: |
      workflow W {
        input { n: number }
        policy {
          deny http.fetch(url) if 0 < n
            +n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n
            +n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n
            +n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n+n
        }
        stage A { prompt: "a" }
      }
    expect: {compiles: true}
