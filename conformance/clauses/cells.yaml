clauses:
  cell.value.last-expression:
    text: A cell's value is that of its last expression.
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.value.null:
    text: A cell whose last statement is no expression gives null. A semicolon changes nothing.
    basis: agreed
  cell.value.return:
    text: "`return` ends the cell with its value, from any depth."
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.value.signal:
    text: "`return_result` ends the cell at once as a signal that carries its value."
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.value.bare-signal:
    text: Without a value, `return_result` signals null.
    basis: agreed
  cell.variables.persist:
    text: Variables last from one cell to the next.
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.control:
    text: >-
      `if` and `while` choose and repeat statements.
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.for:
    text: A `for` walks a copy of an array's items or of an object's keys, and nothing else.
    basis: agreed
  cell.print:
    text: "`print` records its arguments' texts, and an outcome holds the prints of its own cell."
    basis: agreed
  cell.fuel.bounds:
    text: A cell that outruns its fuel ends in an error.
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.fuel.budget:
    text: Each cell has a budget of its own, and zero selects a default.
    basis: agreed
  cell.no-ambient-authority:
    text: A cell has no files, network, clock or randomness.
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.host.field:
    text: "`self.NAME` asks the host for a field each time."
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.host.call:
    text: "`self.NAME(...)` hands its arguments to the host as JSON and gives the host's answer."
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  cell.host.error:
    text: An error of the host ends the cell with the host's text.
    basis: agreed
  cell.host.only-self:
    text: "`self` is no value, cannot be written to, and alone has methods."
    basis: agreed
  cell.tokens:
    text: Blanks and comments separate tokens, numbers are decimal, and strings have backslash escapes.
    basis: agreed
  cell.statements:
    text: A statement ends at a semicolon or where its expression cannot go on, whatever the lines.
    basis: agreed
  cell.syntax-error:
    text: The whole cell is parsed first, so a syntax error runs nothing.
    basis: agreed
  cell.precedence:
    text: Binary operators group leftwards, from `||`, the loosest, to `*`, `/` and `%`.
    basis: agreed
  cell.order:
    text: Evaluation goes left to right, and arguments come before the function is looked up.
    basis: agreed
  cell.scope:
    text: There is one scope, apart from the builtins, which keeps what a failed cell assigned and which a reset clears.
    basis: agreed
  cell.copies:
    text: Arrays and objects are values, so a change never shows through another name.
    basis: agreed
  cell.keys:
    text: An object's keys are strings in code point order, and the last duplicate wins.
    basis: agreed
  cell.truth:
    text: Null, false, zero and empty values are false, and `&&` and `||` short-circuit to a bool.
    basis: agreed
  cell.comparison:
    text: Equality is deep and never converts; only two numbers or two strings have an order.
    basis: agreed
  cell.arithmetic:
    text: Numbers are doubles, `%` takes the left sign, and a zero divisor is an error.
    basis: agreed
  cell.plus:
    text: "`+` adds numbers, joins arrays, and joins texts if either side is a string."
    basis: agreed
  cell.indexing:
    text: An index picks an item, a code point or a key; a missing key is null and a missing item an error.
    basis: agreed
  cell.text:
    text: A string's text is itself, and any other value's is compact JSON with the shortest plain digits.
    basis: agreed
  cell.builtins.collections:
    text: "`len`, `push`, `keys`, `range`, `sort`, `contains`, `slice` and `get` give new values and refuse wrong types."
    basis: agreed
  cell.builtins.strings:
    text: "`str`, `upper`, `lower`, `split` and `join` work on Unicode text and refuse wrong types."
    basis: agreed
  cell.builtins.numbers:
    text: "`num`, `abs`, `floor`, `min` and `max` give numbers and refuse what holds none."
    basis: agreed
  cell.safety.no-trap:
    text: No source and no value traps the VM; what it cannot take is a cell error, and the next cell works.
    basis: safety
  cell.safety.bounded:
    text: Time, memory and prints are bounded, whatever the size of the data.
    basis: safety
  cell.safety.json:
    text: Any JSON from the host arrives unchanged.
    basis: safety
  cell.safety.no-silent-answer:
    text: An index, a range, an exponent or a number that is not finite never gives a wrong value in silence.
    basis: safety
  cell.safety.position:
    text: An error names its line and its column, counted in code points.
    basis: safety
  cell.extensions.control:
    text: "`break` and `continue` act on the innermost loop."
    basis: safety
  cell.extensions.assignment:
    text: Compound, member and nested assignments change the named variable alone.
    basis: safety
  cell.extensions.notation:
    text: Trailing commas, `//` comments, single quotes, JSON escapes and `<=` on strings mean what they do elsewhere.
    basis: safety
  cell.extensions.habits:
    text: Floor division, a surplus argument and other habits that would give a wrong value are errors that say what to write.
    basis: safety
  cell.extensions.integers:
    text: An integer past 2^53 is refused, never rounded.
    basis: safety
  cell.limits:
    text: Memory, source, prints and nesting have stated limits, and fuel is charged for the size of data.
    basis: safety
