clauses:
  expr.comparison:
    text: The operators >, >=, < and <= compare numbers by value.
    basis: spec
    source: &numbers DSL and IR 7.4
  expr.arithmetic:
    text: The operators +, -, * and /, and unary minus, have their usual meaning.
    basis: spec
    source: *numbers
  expr.precedence:
    text: "Operators bind in this order: parentheses, unary minus, * and /, + and -, comparisons, not, and, or."
    basis: spec
    source: DSL and IR 7.1
  expr.logic:
    text: The operators not, and, or have their usual meaning.
    basis: spec
    source: *numbers
  expr.short-circuit:
    text: The operands of and, or are evaluated from the left, and only until the result is known.
    basis: agreed
  expr.doubles:
    text: Fractions are computed as doubles, with no rounding or tolerance.
    basis: agreed
  expr.missing-number:
    text: Arithmetic on a missing number gives a missing number, and a comparison with one is false.
    basis: agreed
  expr.missing-bool:
    text: A missing bool is false.
    basis: agreed
  expr.division-by-zero:
    text: Division by zero fails the run with PolicyEvaluationError, in a guard too.
    basis: agreed
  expr.no-nan:
    text: Arithmetic that has no result fails the run, and never counts as a false condition.
    basis: safety
  expr.contains:
    text: On strings, x.contains(y) holds when y occurs in x.
    basis: spec
    source: &methods DSL and IR 7.2
  expr.contains-as-written:
    text: On strings, contains minds case and takes no pattern, and finds the empty string anywhere.
    basis: agreed
  expr.eq:
    text: On strings, x.eq(y) holds when the two are the same text.
    basis: agreed
  expr.starts-with:
    text: x.starts_with(y) holds when x begins with the text y.
    basis: spec
    source: *methods
  expr.in:
    text: x in [a, b] holds when x equals any item.
    basis: spec
    source: DSL and IR 7.3
  expr.literal-whitespace:
    text: A string in a policy is compared with its spaces and quotes.
    basis: spec
    source: DSL and IR 3.2
