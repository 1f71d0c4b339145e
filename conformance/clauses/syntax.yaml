clauses:
  syntax.grammar:
    text: Source that the grammar does not derive is refused.
    basis: spec
    source: DSL and IR Appendix A
  syntax.one-workflow:
    text: A file declares exactly one workflow.
    basis: spec
    source: DSL and IR 2
  syntax.blocks:
    text: >-
      The input block and the policy block are optional, may be empty, and come in that order before
      the stages.
    basis: spec
    source: DSL and IR 2, Appendix A
  syntax.comments:
    text: >-
      `//` outside a string starts a comment that ends with its line or with the file.
    basis: spec
    source: DSL and IR 2, Appendix A
  syntax.whitespace:
    text: Any whitespace, or none where no two names meet, may stand between tokens.
    basis: spec
    source: DSL and IR Appendix A
  syntax.names:
    text: >-
      A name is an ASCII letter followed by ASCII letters, digits and underscores, and its case
      counts.
    basis: spec
    source: DSL and IR Appendix A
  syntax.no-reserved-words:
    text: A keyword, or a word that starts with one, can serve as a name.
    basis: spec
    source: DSL and IR Appendix A
  syntax.annotation:
    text: A stage has at most one annotation, between `stage` and its name.
    basis: spec
    source: DSL and IR Appendix A
  syntax.stage-items:
    text: The items of a stage may come in any order.
    basis: spec
    source: DSL and IR Appendix A
  syntax.separators:
    text: >-
      Fields have no separator, lists have commas between their items, and a comma after a
      transition is optional.
    basis: spec
    source: DSL and IR Appendix A
  syntax.type-markers:
    text: A type is a base type, then at most one `[]`, then at most one `?`.
    basis: spec
    source: DSL and IR 3.1, Appendix A
  syntax.strings:
    text: >-
      A `"..."` string stays on one line; a triple-quoted one spans lines, and is for prompts and
      exec arguments only.
    basis: spec
    source: DSL and IR 3.2, Appendix A
  syntax.prompt-trimmed:
    text: >-
      A prompt loses the whitespace around it, and a multi-line prompt also that around each line.
    basis: spec
    source: DSL and IR 3.2
  syntax.quote-escape:
    text: >-
      `\"` stands for a quote in a single-line string.
    basis: spec
    source: DSL and IR 3.2
  syntax.policy-strings:
    text: A string in a policy keeps the whitespace around it.
    basis: spec
    source: DSL and IR 3.2
  syntax.exec-strings:
    text: A multi-line exec string keeps everything between its delimiters.
    basis: spec
    source: DSL and IR 3.2
  syntax.condition-numbers:
    text: A number in a condition is an integer or a decimal fraction, without an exponent.
    basis: spec
    source: DSL and IR 3.3
  syntax.json-literals:
    text: >-
      A `json` exec argument may be an object, array, string, number, boolean or null, and its
      numbers may have exponents.
    basis: spec
    source: DSL and IR 3.3
  syntax.json-escapes:
    text: A string inside a JSON literal has no escape but `\"`.
    basis: spec
    source: DSL and IR 3.3
  syntax.no-equality:
    text: >-
      `==` and `!=` are not operators.
    basis: spec
    source: DSL and IR 5.2, 7.1
  syntax.one-comparison:
    text: Comparisons do not chain.
    basis: spec
    source: DSL and IR Appendix A
  syntax.bare-receiver:
    text: Only a bare name stands before a method call or before `in`.
    basis: spec
    source: DSL and IR 7.1 to 7.3
  syntax.in-not-empty:
    text: The list after `in` has at least one item.
    basis: spec
    source: DSL and IR 7.3
  syntax.trigger-parameters:
    text: A policy's trigger binds at least one parameter.
    basis: spec
    source: DSL and IR Appendix A
  syntax.branch-order:
    text: A branch block names a `true` target and then a `false` target.
    basis: spec
    source: DSL and IR Appendix A
  syntax.exact-numbers:
    text: >-
      A number keeps its value. One that would be clamped, flushed to zero or, if whole, rounded is
      refused.
    basis: safety
  syntax.limits:
    text: >-
      Expressions nest to 100 levels; what is past a limit is refused with a diagnostic, never with
      a crash.
    basis: safety
