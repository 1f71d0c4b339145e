use crate::{Session, fails, gives};

#[test]
fn floor_division_is_refused() {
    for source in [
        "total // 2",
        "total//2 # half",
        "x = total // 2 + 1\nx",
        "x = (total + 1) // -2; x",
        "n = 2; total // n",
        "total // total",
        "total // len(a)",
        "total // self.size",
        "total // a[0]",
        "a[0] // (total - 1)",
        "total //= 2",
        "return_result(total // 2)",
        "for (i in a) { x = total // i }",
        "if (total // 2 > 1) { x = 1 }",
        "x = {\nh: total // 2, w: 3\n}",
        "total // 2 if total else 0",
        "total // 2 // half",
        "total // sum(a)",
        "total // round(total / 3)",
        "total // 1_000",
        "total // .5",
        "total // 2 ** 2",
        "total // m",
        "total // math.ceil(2.5)",
        "x = total // (m + 1)\nx",
        "total//parts",
        "total // page_size",
        "total // pageSize",
        "total // n2",
        "total // count(a)",
        "total // sizes[0]",
    ] {
        let mut session = Session::default();
        session.value("total = 7; a = [1]");
        session.fails(source, "syntax error: '//' is not division: write floor(a / b)");
    }
}

#[test]
fn ordinary_comments_stay_comments() {
    gives(&[
        ("x = 7 // half of it\nx", "7"),
        ("x = 7 // 2 items\nx", "7"),
        ("x = 7 // default\nx", "7"),
        ("let count = 7 // count\ncount", "7"),
        ("a = [1]; len(a) // a", "1"),
        ("x = 7 // round (not floor)\nx", "7"),
        ("x = 7 // m\nx", "7"),
        ("x = 7; x // result", "7"),
        ("x = 7; x //result", "7"),
        ("x = 7; x // a number", "7"),
        ("x = 7; x // count (roughly)", "7"),
        ("x = 7; x // page_size of the list", "7"),
        ("x = 7; x // price * quantity", "7"),
        ("x = 7; x // TODO", "7"),
        ("x = 7 // .x\nx", "7"),
        ("x = 7 // ...\nx", "7"),
        ("x = 7 // **2**\nx", "7"),
        ("x = 7 // 0-based\nx", "7"),
        ("x = 7 // 5%\nx", "7"),
        ("x = 7 // 1) first\nx", "7"),
        ("x = 7 // it's 7\nx", "7"),
        ("x = 7 // => 7\nx", "7"),
        ("x = 7 // -> 7\nx", "7"),
        ("x = 7 //\nx", "7"),
        ("x = 7; // 2\nx", "7"),
        ("x = 7\n// 2\nx", "7"),
        ("print(7) // 7\n'a' // 1", r#""a""#),
        ("if (true) // 1\n{ x = 7 } x", "7"),
    ]);
}

#[test]
fn other_habits_are_refused() {
    fails(&[
        ("a = 1; return a and 0", "syntax error: write '&&'"),
        ("return 0 or 1", "syntax error: write '||'"),
        ("return 1 is null", "syntax error: write '=='"),
        ("return 1 not in [1]", "syntax error: write !contains"),
        ("return 1_000", "syntax error: write a number in decimal"),
        ("return 0x10", "syntax error: write a number in decimal"),
        ("x = 'a' 'b'", "syntax error: join strings"),
        (r#"x = """a""""#, "syntax error: join strings"),
        ("f = 1; x = f'{f}'", "syntax error: a string takes no prefix"),
        ("2 == 2 == 2", "syntax error: comparisons do not chain"),
        ("a = []; push(a, 1); a", "syntax error: push() gives a new array"),
        ("a = []; for (i in [1]) { push(a, i) }", "syntax error: push() gives a new array"),
        ("a = [2, 1]; sort(a); a", "syntax error: sort() gives a new array"),
    ]);
    gives(&[("(2 == 2) == true", "true"), ("x = 'a'\n'b'", r#""b""#), ("push([], 1)", "[1]")]);
}

#[test]
fn surplus_arguments_are_refused() {
    fails(&[
        ("sort([1], 'desc')", "too many arguments: write sort(array), which ascends"),
        ("split('a,b', ',', 1)", "too many arguments: write split(string, separator)"),
        ("num('11', 2)", "too many arguments: write num(value)"),
        ("slice([1], 0, 1, -1)", "too many arguments"),
        ("floor(1.55, 1)", "too many arguments"),
        ("for (i in range(0, 1, 1, 1)) {}", "too many arguments"),
        ("return_result(1, 2)", "too many arguments: write return_result(value)"),
    ]);
}

#[test]
fn integers_are_exact_or_refused() {
    for source in [
        "9007199254740993",
        "-1234567890123456789",
        "1234567890123456789.0",
        "num(' 1234567890123456789')",
        "9007199254740992 + 1",
        "-9007199254740992 - 1",
        "1234567890123 * 1000000",
        "1000000000 * 1000000000 + 7",
        "x = 1; for (i in range(1, 26)) { x *= i }",
        "x = 9007199254740992; x = x + 0 + 1",
        "a = [9007199254740992]; a[0] += 1",
    ] {
        let message = Session::default().message(source);
        assert!(message.contains("is past 2^53"), "{source} gave {message}");
    }
    let message = Session::replying(r#"{"ok": [9007199254740993]}"#).message("self.ids");
    assert!(message.starts_with("the integer 9007199254740993 is past 2^53"), "{message}");
    gives(&[
        ("[9007199254740991 + 1, -9007199254740992]", "[9007199254740992,-9007199254740992]"),
        ("[1000000000000 * 1000000000, num(str(1e21)), 6.02e23 * 2]", "[1e21,1e21,1.204e24]"),
    ]);
}
