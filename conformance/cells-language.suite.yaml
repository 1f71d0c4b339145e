# The cell language, as every VM with the `ooa_*` interface runs it.
cases:
  - name: the last expression is the value
    covers: [cell.value.last-expression]
    cells: [{code: "1; 2; 3", value: 3}]
  - name: a semicolon does not discard the value
    covers: [cell.value.null]
    cells: [{code: "6 * 7;", value: 42}]
  - name: an assignment after an expression gives null
    covers: [cell.value.null]
    cells: [{code: "5; let a = 1", value: null}, {code: "5; a = 2", value: null}]
  - name: a block's last expression is not the cell's
    covers: [cell.value.null]
    cells: [{code: "5; if (true) { 7 }", value: null}, {code: "for (i in [1]) { i }", value: null}]
  - name: an empty cell gives null
    covers: [cell.value.null]
    cells: [{code: "", value: null}, {code: "# only this", value: null}]
  - name: return skips the rest
    covers: [cell.value.return]
    cells: [{code: 'return 1; print("late"); 2', value: 1, prints: []}]
  - name: return leaves nested loops
    covers: [cell.value.return]
    cells:
      - {code: "while (true) { for (i in [1, 2, 3]) { if (i == 2) { return i * 10 } } }", value: 20}
  - name: return_result is a signal
    covers: [cell.value.signal]
    cells: [{code: "return_result({ok: [1, null]})", kind: signal, value: {ok: [1, null]}}]
  - name: return_result without a value signals null
    covers: [cell.value.bare-signal]
    cells: [{code: "return_result()", kind: signal, value: null}]
  - name: a signal ends the expression around it
    covers: [cell.value.signal]
    cells:
      - {code: '[print("a"), return_result(1), print("b")]', kind: signal, value: 1, prints: [a]}
  - name: a signal does not carry over to the next cell
    covers: [cell.value.signal]
    cells:
      - {code: "let a = 2; for (i in [1, 2]) { return_result(i) }", kind: signal, value: 1}
      - {code: "a", value: 2}
  - name: a later cell reads and changes a variable
    covers: [cell.variables.persist]
    cells: ["let total = 1", "total = total + 2", {code: "total", value: 3}]
  - name: bound variables are ordinary variables
    covers: [cell.variables.persist]
    variables: {order: {items: [2, 3]}, n: 1}
    cells: ["n = n + order.items[1]", {code: "n", value: 4}]

  - name: an else-if chain takes the first true branch only
    covers: [cell.control]
    cells:
      - code: 'if (false) { print("a") } else if (true) { print("b") } else if (true) { print("c") } else { print("d") }'
        prints: [b]
  - name: else runs when no condition holds
    covers: [cell.control]
    cells: [{code: "if (0) { print(1) } else if (null) { print(2) } else { print(3) }", prints: ["3"]}]
  - name: while tests before each pass
    covers: [cell.control]
    cells:
      - {code: "let i = 0; while (i < 3) { print(i); i = i + 1 }", prints: ["0", "1", "2"]}
      - {code: "while (i < 3) { print(i) }", prints: []}
  - name: for walks a snapshot of an array
    covers: [cell.for]
    cells: [{code: "let a = [1, 2]; for (x in a) { a[1] = 9; a = push(a, x) } a", value: [1, 9, 1, 2]}]
  - name: for walks an object's keys in order
    covers: [cell.for, cell.keys]
    cells: [{code: "for (k in {b: 1, a: 2}) { print(k) }", prints: [a, b]}]
  - name: for refuses a number
    covers: [cell.for]
    cells: [{code: "for (i in 3) {}", message_contains: cannot iterate number}]

  - name: print joins texts with spaces and gives null
    covers: [cell.print]
    cells: [{code: 'print("a", 1, ["b"], null)', value: null, prints: ['a 1 ["b"] null']}]
  - name: a print of nothing is an empty line
    covers: [cell.print]
    cells: [{code: "print()", prints: [""]}]
  - name: prints survive an error and stay with their cell
    covers: [cell.print]
    cells:
      - {code: 'print("first"); 1 / 0', message_contains: division by zero, prints: [first]}
      - {code: 'print("second")', prints: [second]}

  - name: an endless loop runs out of fuel
    covers: [cell.fuel.bounds]
    cells:
      - {code: "let n = 0; while (true) { n = n + 1 }", fuel: 1000, message_contains: fuel exhausted}
      - {code: "n > 0 && n < 1000", value: true}
  - name: an empty loop costs fuel too
    covers: [cell.fuel.bounds]
    cells: [{code: "while (true) {}", fuel: 1000, message_contains: fuel exhausted}]
  - name: a budget holds for one cell
    covers: [cell.fuel.budget]
    cells:
      - {code: &count "let i = 0; while (i < 500) { i = i + 1 } i", fuel: 100, message_contains: fuel exhausted}
      - {code: *count, fuel: 100000, value: 500}
      - {code: *count, fuel: 100, message_contains: fuel exhausted}
  - name: zero fuel selects a default that allows twenty thousand passes
    covers: [cell.fuel.budget]
    cells: [{code: "let i = 0; while (i < 20000) { i = i + 1 } i", fuel: 0, value: 20000}]
  - name: no function reaches the world
    covers: [cell.no-ambient-authority]
    cells:
      - {code: 'open("notes.txt")', message_contains: "unknown function 'open'"}
      - {code: 'fetch("mock:a")', message_contains: "unknown function 'fetch'"}
      - {code: "now()", message_contains: "unknown function 'now'"}
      - {code: "random()", message_contains: "unknown function 'random'"}
    expect: {calls: []}

  - name: a comment ends at the line's end and not inside a string
    covers: [cell.tokens]
    cells: [{code: "let a = \"x # y\" # \"no — string\n\ta + \"!\"\r\n", value: "x # y!"}]
  - name: a number may end in a dot or start with zeros
    covers: [cell.tokens]
    cells: [{code: "[1., 007, 010, 0.50]", value: [1, 7, 10, 0.5]}]
  - name: the four escapes
    covers: [cell.tokens]
    cells: [{code: '"a\n\t\"\\n"', value: "a\n\t\"\\n"}]
  - name: a string holds raw newlines and any script
    covers: [cell.tokens]
    cells: [{code: "\"é\n日本😀\"", value: "é\n日本😀"}]
  - name: a name may start with a keyword
    covers: [cell.tokens]
    cells: [{code: "let iffy = 1; let _in2 = 2; let nullable = 3; iffy + _in2 + nullable", value: 6}]
  - name: statements need no separator
    covers: [cell.statements]
    cells: [{code: "let a = 1 let b = 2 a b", value: 2}]
  - name: a line that starts with a minus continues the one before
    covers: [cell.statements]
    cells: [{code: "let a = 5\n-2\na", value: 3}]
  - name: a line that starts with a bracket indexes the one before
    covers: [cell.statements]
    cells: [{code: "let a = [7, 8]\nlet b = a\n[1]\nb", value: 8}]
  - name: a semicolon keeps lines apart
    covers: [cell.statements]
    cells: [{code: "let a = [7, 8];\n[1]", value: [1]}]
  - name: a brace that starts a statement is an object
    covers: [cell.statements]
    cells: [{code: '{a: 1, "b c": {}}', value: {a: 1, b c: {}}}]
  - name: nothing before a syntax error runs
    covers: [cell.syntax-error]
    tools: {send: {}}
    cells:
      - {code: "let a = 1; print(a); self.send(); (", message_contains: syntax error, prints: []}
      - {code: "a", message_contains: "unknown variable 'a'"}
    expect: {calls: []}
  - name: a syntax error in dead code counts
    covers: [cell.syntax-error]
    cells: [{code: "if (false) { 1 + }", message_contains: syntax error}]
  - name: a string must end
    covers: [cell.syntax-error]
    cells: [{code: '"open', message_contains: "syntax error: unterminated string"}]
  - name: an unknown escape is refused
    covers: [cell.syntax-error]
    cells: [{code: '"\q"', message_contains: "syntax error: bad escape"}]
  - name: a keyword is no variable
    covers: [cell.syntax-error]
    cells: [{code: "let while = 1", message_contains: "syntax error: expected name after let"}]
  - name: a hundred parentheses fit and two hundred do not
    covers: [cell.syntax-error]
    cells:
      - {code: [{text: "(", times: 100}, "1", {text: ")", times: 100}], value: 1}
      - {code: [{text: "(", times: 200}, "1", {text: ")", times: 200}], message_contains: nesting too deep}

  - name: products bind tighter than sums
    covers: [cell.precedence]
    cells: [{code: "[2 + 3 * 4, (2 + 3) * 4, 10 - 7 % 4]", value: [14, 20, 7]}]
  - name: equal operators group leftwards
    covers: [cell.precedence]
    cells: [{code: "[10 - 3 - 2, 24 / 4 / 2, 2 * 7 % 4]", value: [5, 3, 2]}]
  - name: and binds tighter than or
    covers: [cell.precedence]
    cells: [{code: "true || false && false", value: true}]
  - name: order binds tighter than equality
    covers: [cell.precedence]
    cells: [{code: "true == 1 + 1 < 3", value: true}]
  - name: a unary operator takes the indexed value and no more
    covers: [cell.precedence]
    cells: [{code: "let a = [3]; [-a[0] + 1, !0 == 1, !!a]", value: [-2, false, true]}]
  - name: an object's values are evaluated as written
    covers: [cell.order]
    cells: [{code: "{z: print(1), a: print(2) == print(3)}", prints: ["1", "2", "3"]}]
  - name: arguments run before an unknown function is noticed
    covers: [cell.order]
    cells: [{code: 'nothing(print("arg"))', message_contains: "unknown function 'nothing'", prints: [arg]}]
  - name: an unknown name is an error only when it is reached
    covers: [cell.order]
    cells: [{code: "if (false) { nothing(nowhere) } 1", value: 1}]
  - name: let inside a block sets the one variable
    covers: [cell.scope]
    cells: [{code: "let a = 1; if (true) { let a = 2; b = 3 } [a, b]", value: [2, 3]}]
  - name: a loop variable outlives its loop
    covers: [cell.scope]
    cells:
      - {code: "for (x in [1, 2]) {} x", value: 2}
      - {code: "for (y in []) {} y", message_contains: "unknown variable 'y'"}
  - name: a variable does not hide a builtin
    covers: [cell.scope]
    cells: [{code: "let len = [1, 2]; len(len)", value: 2}]
  - name: assignments before an error remain
    covers: [cell.scope]
    cells:
      - {code: "let a = 1; a = 2; a = 1 / 0; a = 4", message_contains: division by zero}
      - {code: "a", value: 2}
  - name: a failed update leaves its variable whole
    covers: [cell.scope]
    cells:
      - {code: "let a = [1]; a = push(a, missing)", message_contains: unknown variable}
      - {code: "a = a + 1", message_contains: cannot apply}
      - {code: "a", value: [1]}
  - name: a reset drops what cells assigned
    covers: [cell.scope]
    cells: ["let a = 1", {code: "a", reset: true, message_contains: "unknown variable 'a'"}]

  - name: assignment copies an array
    covers: [cell.copies]
    cells: [{code: "let a = [1, 2]; let b = a; b[0] = 9; [a, b]", value: [[1, 2], [9, 2]]}]
  - name: a part taken out of an object is a copy
    covers: [cell.copies]
    cells: [{code: 'let o = {in1: {n: 1}}; let p = o.in1; p["n"] = 2; o', value: {in1: {n: 1}}}]
  - name: appending leaves an earlier copy alone
    covers: [cell.copies]
    cells:
      - 'let a = [1]; let b = a; let s = "x" + 1; let t = s'
      - {code: 'a = push(a, 2); s = s + "y"; [a, b, s, t]', value: [[1, 2], [1], x1y, x1]}
  - name: an array stored in itself is no cycle
    covers: [cell.copies]
    cells: [{code: "let a = [1]; a[0] = a; a = push(a, a); a", value: [[1], [[1]]]}]
  - name: a literal in a loop is fresh on each pass
    covers: [cell.copies]
    cells: [{code: "for (i in range(2)) { let a = [0]; a[0] = a[0] + 1; print(a) }", prints: ["[1]", "[1]"]}]
  - name: keys sort by code point
    covers: [cell.keys]
    cells:
      - {code: 'keys({a: 0, "😀": 0, "9": 0, "～": 0, B: 0, "10": 0})', value: ["10", "9", B, a, ～, 😀]}
  - name: the last duplicate key wins
    covers: [cell.keys]
    cells: [{code: 'let o = {a: 1, "a": 2}; [len(o), o.a]', value: [1, 2]}]

  - name: the six false values
    covers: [cell.truth]
    cells: [{code: '[!null, !false, !0, !"", ![], !{}]', value: [true, true, true, true, true, true]}]
  - name: values that only look empty are true
    covers: [cell.truth]
    cells: [{code: '[!"0", !" ", ![0], !{a: null}, !-1]', value: [false, false, false, false, false]}]
  - name: and and or give bools
    covers: [cell.truth]
    cells: [{code: '[null || "d", 1 && 2, 1 && ""]', value: [true, true, false]}]
  - name: and and or skip their right side
    covers: [cell.truth]
    cells: [{code: "[0 && print(1), 1 || print(2), 1 && print(3)]", prints: ["3"]}]
  - name: equality is deep
    covers: [cell.comparison]
    cells:
      - {code: "[{a: [1], b: 2} == {b: 2, a: [1]}, [[1]] == [[2]], {a: null} == {}]", value: [true, false, false]}
  - name: equality never converts
    covers: [cell.comparison]
    cells: [{code: '[1 == "1", 1 == true, 0 == null, [] != {}, 0 == -0]', value: [false, false, false, true, true]}]
  - name: NaN differs from itself even in a shared array
    covers: [cell.comparison]
    cells: [{code: 'let n = num("nan"); let a = [n]; [n == n, a == a, n < 1, n >= 1]', value: [false, false, false, false]}]
  - name: numbers order at their boundary
    covers: [cell.comparison]
    cells: [{code: "[2 < 2, 2 <= 2, 2 > 2, 2 >= 2]", value: [false, true, false, true]}]
  - name: strings order by code point
    covers: [cell.comparison]
    cells: [{code: '["10" < "9", "a" > "B", "a" < "ab", "😀" > "～"]', value: [true, true, true, true]}]
  - name: a number and a string have no order
    covers: [cell.comparison]
    cells: [{code: '1 < "2"', message_contains: "cannot apply '<' to number and string"}]
  - name: arithmetic is in doubles
    covers: [cell.arithmetic]
    cells: [{code: "[7 / 2, 0.1 + 0.2, 4503599627370496 + 0.5]", value: [3.5, 0.30000000000000004, 4503599627370496]}]
  - name: whole numbers do not wrap
    covers: [cell.arithmetic]
    cells: [{code: "[2147483647 + 1, 65536 * 65536]", value: [2147483648, 4294967296]}]
  - name: the remainder takes the left sign
    covers: [cell.arithmetic]
    cells: [{code: "[-7 % 3, 7 % -3, 5.5 % 2]", value: [-1, 1, 1.5]}]
  - name: a zero divisor is an error
    covers: [cell.arithmetic]
    cells: [{code: "0 / 0", message_contains: division by zero}, {code: "1 % 0", message_contains: modulo by zero}]
  - name: arithmetic converts nothing
    covers: [cell.arithmetic]
    cells:
      - {code: '"2" * 3', message_contains: "cannot apply '*' to string and number"}
      - {code: "-true", message_contains: cannot negate bool}
  - name: plus joins arrays
    covers: [cell.plus]
    cells: [{code: "[1] + [[2]] + []", value: [1, [2]]}]
  - name: a string on either side makes text
    covers: [cell.plus]
    cells: [{code: '[1 + 2 + "x" + 1 + 2, ["a"] + "!", "" + null]', value: ["3x12", '["a"]!', "null"]}]
  - name: plus does not merge objects or count null as zero
    covers: [cell.plus]
    cells:
      - {code: "{a: 1} + {b: 2}", message_contains: "cannot apply '+' to object and object"}
      - {code: "null + 1", message_contains: "cannot apply '+' to null and number"}

  - name: a string is indexed by code point
    covers: [cell.indexing]
    cells: [{code: 'let s = "a😀é"; [s[1], s[2]]', value: [😀, é]}]
  - name: a missing key reads as null
    covers: [cell.indexing]
    cells: [{code: 'let o = {a: 1}; [o.b, o["toString"]]', value: [null, null]}]
  - name: the index at the length is out of bounds
    covers: [cell.indexing]
    cells:
      - {code: "[1, 2][2]", message_contains: index 2 out of bounds (len 2)}
      - {code: '"ab"[2]', message_contains: index 2 out of bounds}
  - name: assignment adds a key but no item
    covers: [cell.indexing]
    cells:
      - {code: 'let o = {}; o["k"] = 1; o', value: {k: 1}}
      - {code: "let a = [1]; a[1] = 2", message_contains: out of bounds}
  - name: a string cannot be changed
    covers: [cell.indexing]
    cells: ['let s = "ab"', {code: 's[0] = "x"', kind: error}, {code: "s", value: ab}]
  - name: an index must be of the container's kind
    covers: [cell.indexing]
    cells:
      - {code: '[1]["0"]', message_contains: cannot index array with string}
      - {code: '{"0": 1}[0]', message_contains: cannot index object with number}
  - name: null has no members
    covers: [cell.indexing]
    cells: [{code: "{}.a.b", message_contains: "no member 'b' on null"}]
  - name: a number's text has no exponent and no idle digits
    covers: [cell.text]
    cells:
      - code: "print(2.0, -0, 1 / 3, 0.0000001, 1000000000000 * 1000000000)"
        prints: ["2 0 0.3333333333333333 0.0000001 1000000000000000000000"]
  - name: a container's text is compact and sorted
    covers: [cell.text]
    cells: [{code: 'str({b: [1, "x"], a: true})', value: '{"a":true,"b":[1,"x"]}'}]
  - name: a string inside a container is escaped
    covers: [cell.text]
    cells: [{code: "str([\"\\\"\\\\\\n\e é\"])", value: '["\"\\\n\u001b é"]'}]
