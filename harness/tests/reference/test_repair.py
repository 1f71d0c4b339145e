"""A repaired reply has the value that the model wrote."""

# ruff: noqa: RUF001  (models write these look-alike characters)

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tracemark._support.values import equal
from tracemark.reference.replies import UnreadableReply, parse_reply


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('{a:1,b:"x"}', {"a": 1, "b": "x"}),
        ('{"a":1"b":"x""c":2}', {"a": 1, "b": "x", "c": 2}),
        ('{"a": [[] 1 {} {"b": 2}{}]}', {"a": [[], 1, {}, {"b": 2}, {}]}),
        ('{"a": ["", "...", "" 0,]}', {"a": ["", "...", "", 0]}),
        ("{a: in review, b: [red, dark-blue]}", {"a": "in review", "b": ["red", "dark-blue"]}),
        ("{a: one\n b: two\n}", {"a": "one", "b": "two"}),
        ("{input.eps: 0.02, 7: None}", {"input.eps": 0.02, "7": None}),
        ("{a: nullable, b: 'True'}", {"a": "nullable", "b": "True"}),
        (r"""{'a': 'it\'s "so"', 'b': 'c:\\'}""", {"a": 'it\'s "so"', "b": "c:\\"}),
        ("{“a”: “x”}", {"a": "x"}),
        ('{"a": " one\n\ttwo\n"}', {"a": " one\n\ttwo\n"}),
        ('{"a": "// /* # ,}", # it\'s "b": 1}\n}', {"a": "// /* # ,}"}),
        ("{‘a’: ‘it’s’, ”b”： 1，c: 2}", {"a": "it’s", "b": 1, "c": 2}),
        ("{a: [TRUE, fAlse, Null, NULL]}", {"a": [True, False, None, None]}),
        ("{a: [.5, -.5, 4., 4.e1, +3, −3]}", {"a": [0.5, -0.5, 4.0, 40.0, 3, -3]}),
        ('{, "a": 1,, "b": "\u200b"\u200b}', {"a": 1, "b": "\u200b"}),
        ('{"a": [1, 2}', {"a": [1, 2]}),
        ('{"a": [{"b": 1], "c": 2}', {"a": [{"b": 1}], "c": 2}),
        ('```json\n{"a": [{"b": 12\n```\nDone.', {"a": [{"b": 12}]}),
    ],
)
def test_a_mistake_with_one_reading_is_repaired(reply, expected):
    assert repr(parse_reply(reply)) == repr(expected)


@pytest.mark.parametrize("reply", ['{"a": "x"', '{"a": false\n', '{"a": {"b": 1, "c": 2}'])
def test_a_last_brace_is_supplied_only_if_no_field_can_be_missing(reply):
    assert parse_reply(reply, lambda fields: "a" in fields) == json.loads(reply + "}")
    for complete in (None, lambda fields: "c" in fields):
        with pytest.raises(UnreadableReply, match="ends before"):
            parse_reply(reply, complete)


CUT = ["{", '{"a"', '{"a":', '{"a": 12', '{"a": 12 ', '{"a": tru', '{"a": word\n', '{"a": "x",']
CUT += ['{"a": ["x"', '{"a": [1, 2,', '{"a": {"b": "x"', '{"a": "x\\"', '{"a": "x" /* c']
CUT += ['{"a": "x" // c, "b": 1}', '```\n{"a": 1,\n```', '{"a": ["x"\n```python']
CUT += ['{"a": {"b": {"c": 1, "d": 2}}', '```\n{"a": [[1, 2]\n```', '{"a": 4.']
NO_SURE_VALUE = [
    *["[1 +2]", "[1\u200b2]", ".", "1.5.", '[{"k": 1 "k": 2}]'],
    *["2*3", "1 + 2", "1/2", "6//2\n", "1,000", "1_000", "0x1F", "007", "1.2.3", "1..", "1e", "5%"],
    *["3 days", "12:30", "10 12:30", "[2027-01-02]", "[10px]", "[1 apple]", "[dark red]", "(1, 2)"],
    *["", "undefined", "NONE", "nul", "None of them", "f(1)", "mock://x\n", "[#fff,\n1]", "..."],
    *["[1, ...]", "[1,, 2]", "[, 1]", '"x" + "y"', '"x" "y"', '["say "hi" now"]', "['it''s']"],
    *["'it's'", r'"C:\dir\new"', r'"\u12"', '["x"[0]]', '1, "b"', '1, "b" 2', '["b": 1]', "{1, 2}"],
    *['[1}, "b": 2', "1]", "[[1", "[[1, 2]", "[[1, 2],", '[{"b": {"c": 1, "d": 2}]'],
]


@pytest.mark.parametrize("reply", CUT + [f'{{"a": {value}}}' for value in NO_SURE_VALUE])
def test_a_cut_or_doubtful_reply_is_unreadable(reply):
    with pytest.raises(UnreadableReply):
        parse_reply(reply, lambda fields: True)


TRAPS = [*"{}[]\"',: \n\t\\“”", "//", "/*", "# ", "```", "<think>", "</think>", "True", "a", "1"]
texts = st.text(max_size=4) | st.lists(st.sampled_from(TRAPS), max_size=4).map("".join)
keys = texts | st.sampled_from(["a", "b_1", "null"])
scalars = st.one_of(
    texts,
    st.sampled_from([None, True, False, "red", "blue"]),
    st.integers(-(2**53), 2**53),
    st.floats(allow_nan=False, allow_infinity=False),
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner), max_leaves=6
)
objects = st.dictionaries(keys, values, max_size=3)
randoms = st.randoms(use_true_random=True)
WRAPPERS = ["%s", "```json\n%s\n```", "It's here: %s Enjoy.", '<think>{"draft": 0}</think>\n%s']


def mangle(value, rng):
    """Write `value` with a random mix of the mistakes that must be repaired."""
    if isinstance(value, str):
        return value if value in ("red", "blue") and rng.random() < 0.5 else quote(value, rng)
    if not isinstance(value, dict | list):
        return rng.choice([json.dumps, repr])(value)
    text = ""
    for index, item in enumerate(value):
        if isinstance(value, dict):
            bare = re.fullmatch(r"[a-z]\w*", item) and rng.random() < 0.5
            text += (item if bare else quote(item, rng)) + rng.choice([":", " : "])
            item = value[item]
        written = mangle(item, rng)
        separators = [",", ", ", ', // it\'s "x"}\n', ",/* [ */", ", # c\n"]
        following = value[index + 1 : index + 2] if isinstance(value, list) else []
        if written not in ("red", "blue") and following not in (["red"], ["blue"]):
            separators += [" ", "\n", " // c\n"]
        text += written + rng.choice(separators if index < len(value) - 1 else ["", ",", "\n"])
    return f"{{{text}}}" if isinstance(value, dict) else f"[{text}]"


def quote(text, rng):
    mark = rng.choice("\"'")
    raw = "\n\t\"'" if rng.random() < 0.5 else "\"'"
    escape_all = rng.random() < 0.5
    body = "".join(
        "\\" + c if c == mark else c if c in raw else json.dumps(c, ensure_ascii=escape_all)[1:-1]
        for c in text
    )
    return mark + body + mark


@seed(2)
@settings(max_examples=200, deadline=None, database=None)
@given(objects, randoms)
def test_any_mix_of_benign_mistakes_is_repaired(value, rng):
    written = "\n".join(mangle(value, rng) for _ in range(rng.choice([1, 1, 2])))
    assert equal(parse_reply(rng.choice(WRAPPERS) % written), value)


@seed(3)
@settings(max_examples=100, deadline=None, database=None)
@given(objects, randoms)
def test_a_cut_never_changes_a_field(value, rng):
    before, after = rng.choice(WRAPPERS).split("%s")
    reply = before + mangle(value, rng)
    for length in range(len(reply + after)):
        with suppress(UnreadableReply):
            read = parse_reply((reply + after)[:length], lambda fields: True)
            # A cut just after a whole field looks the same as a forgotten last brace.
            whole_fields = len(value) if length >= len(reply) else max(len(read), 1)
            assert equal(read, dict(list(value.items())[:whole_fields]))


@seed(4)
@settings(max_examples=100, deadline=None, database=None)
@given(objects, scalars, st.integers(1, 3))
def test_final_brackets_are_added_before_a_closing_fence(value, last, missing):
    value = value | {"the last field": [{"inner": last}]}
    assert equal(parse_reply(f"```json\n{json.dumps(value)[:-missing]}\n```"), value)


@seed(5)
@settings(max_examples=100, deadline=None, database=None)
@given(objects, objects, randoms)
def test_two_different_answers_are_never_chosen_between(first, second, rng):
    with suppress(UnreadableReply):
        read = parse_reply(f"{mangle(first, rng)} or {mangle(second, rng)}")
        assert equal(read, first)
        assert equal(read, second)


def test_a_value_that_the_library_invents_is_refused(monkeypatch):
    monkeypatch.setattr("json_repair.loads", lambda *args, **options: {"0": [1, 1]})
    with pytest.raises(UnreadableReply, match="commas and brackets"):
        parse_reply('{"a": [5 6]}')
