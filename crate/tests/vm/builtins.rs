use crate::{fails, gives};

#[test]
fn numbers() {
    gives(&[
        ("[abs(-2), floor(-1.5), floor(1.5), min(3, 1, 2), max([3, 1, 2])]", "[2,-2,1,1,3]"),
        ("[num(' -.5e1 '), num(true), num(2), max(1, num('NaN'))]", "[-5,1,2,1]"),
        (
            "[range(2.9), range(-1), range(2, 5), range(0, 5, 2), range(5, 2)]",
            "[[0,1],[],[2,3,4],[0,2,4],[]]",
        ),
        ("len(range(1000001))", "1000001"),
    ]);
    fails(&[
        ("num('0x1')", "cannot parse '0x1' as a number"),
        ("min([])", "min() of an empty set"),
        ("max([1], 2)", "max() wants numbers, got array"),
        ("floor('1')", "floor(number) wants a number"),
        ("range('3')", "range(n) wants a number"),
        ("range(0, 1, 0)", "range() step must not be zero"),
        ("for (i in range(num('nan'))) {}", "range() wants numbers within"),
    ]);
}

#[test]
fn strings() {
    gives(&[
        ("[upper('straße'), lower('ΟΔΟΣ'), str(), str('a')]", r#"["STRASSE","οδος","null","a"]"#),
        (
            "[split('a,,b,', ','), split('é😀', ''), split('', ''), split('a--b', '--')]",
            r#"[["a","","b",""],["é","😀"],[],["a","b"]]"#,
        ),
        ("join([1, 'a', ['b'], null], '-')", r#""1-a-[\"b\"]-null""#),
        ("[contains('abc', 'bc'), contains('abc', ''), contains('a', 'ab')]", "[true,true,false]"),
        (
            "s = 'a'; for (i in range(12)) { s += s }; [contains(s + 'b', 'aab'), contains(s, 'aab'), contains(s, '\\u0000')]",
            "[true,false,false]",
        ),
        ("[1 + 'a', [1] + '', 'a' + {k: 'v'}]", r#"["1a","[1]","a{\"k\":\"v\"}"]"#),
    ]);
    fails(&[
        ("upper(1)", "upper(string) wants a string"),
        ("split('a')", "split(string, separator) wants two strings"),
    ]);
}

#[test]
fn collections() {
    gives(&[
        ("sort([10, -1, 2.5, -20])", "[-20,-1,2.5,10]"),
        (
            "sort(['prefixed b', 'é', 'prefixed a', 'prefixed', 'Z'])",
            r#"["Z","prefixed","prefixed a","prefixed b","é"]"#,
        ),
        (
            "[slice([1, 2, 3], -2), slice('héllo', 1, -1), slice([1], 5, 0), slice([1, 2], -9, null)]",
            r#"[[2,3],"éll",[],[1,2]]"#,
        ),
        (
            "[get([5], 0), get([5], -1, 'd'), get([5], 0.5), get({k: null}, 'k', 1)]",
            r#"[5,"d",null,null]"#,
        ),
        (
            "[contains([[1]], [1]), contains([1], '1'), contains({k: null}, 'k')]",
            "[true,false,true]",
        ),
        (
            "o = {}; for (i in range(999)) { o['key number ' + i % 500] = i } [len(o), o['key number 7']]",
            "[500,507]",
        ),
    ]);
    fails(&[
        ("sort([1, 'a'])", "sort() wants a homogeneous array"),
        ("push([])", "push(array, value)"),
        ("push('a', 1)", "push() wants an array"),
        ("get([1])", "get(container, key[, default])"),
        ("len(1)", "len() wants array, string, or object"),
        ("slice('a', 0, 'b')", "slice() end must be a number, got string"),
    ]);
}
