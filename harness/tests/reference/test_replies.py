"""Strict replies, and finding the one answer among prose and reasoning."""

# ruff: noqa: RUF001  (models write these look-alike characters)

import json
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tracemark._support.values import MAX_DEPTH, to_json
from tracemark.reference.replies import MAX_REPLY_CHARS, UnreadableReply, parse_reply

# The three ways to a value: strict, strict inside prose, and repaired.
ROUTES = pytest.mark.parametrize("route", ['{"a": %s}', 'Here: {"a": %s}', "{a: %s,}"])


@ROUTES
@pytest.mark.parametrize(
    ("literal", "expected"),
    [
        ("9007199254740991", 2**53 - 1),
        ("9007199254740992", 2**53),
        ("9007199254740993", 2**53 + 1),
        ("-9007199254740993", -(2**53) - 1),
        ("[[18446744073709551617]]", [[2**64 + 1]]),
        ("1" + "0" * 30, 10**30),
        ("1.0", 1.0),
        ("1e-999", 0.0),
        ('"9007199254740993"', "9007199254740993"),
        (r'"\ud83d\ude00"', "😀"),
        ('{"k": 2, "k": 2}', {"k": 2}),
        ('"[THINK] <|call|> <tool_call>"', "[THINK] <|call|> <tool_call>"),
        ('"<think>x</think>"', "<think>x</think>"),
        ('"</think>"', "</think>"),
        ('"<think>"', "<think>"),
        ('"```json {} ```"', "```json {} ```"),
        ('"' + "[{" * 200 + '"', "[{" * 200),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_values_are_plain_json(route, literal, expected):
    assert repr(parse_reply(route % literal)) == repr({"a": expected})


@ROUTES
@pytest.mark.parametrize(
    "literal",
    ["NaN", "nan", "Infinity", "-Infinity", "inf", "1e999", "9" * 5000, r'"\ud800"', '"\udc00"'],
    ids=lambda literal: ascii(literal)[:12],
)
def test_what_json_cannot_hold_is_unreadable(route, literal):
    with pytest.raises(UnreadableReply):
        parse_reply(route % literal)


@ROUTES
def test_depth_stops_at_the_limit(route):
    deepest = "[" * (MAX_DEPTH - 1) + "]" * (MAX_DEPTH - 1)
    assert parse_reply(route % deepest) == {"a": json.loads(deepest)}
    for too_deep in (f"[{deepest}]", "[" * 5000 + "]" * 5000):
        with pytest.raises(UnreadableReply, match="nested more than 128"):
            parse_reply(route % too_deep)


def test_length_stops_at_the_limit():
    longest = '{"a": 1}'.ljust(MAX_REPLY_CHARS)
    assert parse_reply(longest) == {"a": 1}
    with pytest.raises(UnreadableReply, match="longer than 2,000,000"):
        parse_reply(longest + " ")


@pytest.mark.parametrize(
    "reply",
    [
        '\ufeff{"a": 1}',
        'Sure! It\'s this: {"a": 1}. Enjoy.',
        '**Answer:** `{"a": 1}` 🎉',
        'Here is the JSON\n{"a": 1}\nAnything else?',
        'json {"a": 1};',
        '答案：{"a": 1}。',
        '{"a": 1},',
        '\u200b{"a":\u200b 1}\u200b',
        '{"a": 1}\n\n[1] The source.\nConfidence: 0.9',
        'It is an array<string> with no `<think>`:\n{"a": 1}',
        '```json\n{"a": 1}\n```\nSee [1] and "the docs".',
        'I filled in {name}: {"a": 1}',
        '{"a": 1}}',
        '{"a": 1} again: {a: 1.0}',
        '<think>{"a": 2} or {"a": </think>{"a": 1}',
        '<thinking>{"a": 2}</thinking>{"a": 1}',
        '{"a": 1}<think>{"a": 2}</think>',
        '<think>x</think> <think>{"a": 2}</think> {"a": 1}',
        'Maybe [{"a": 2} or {"a": 3}.</think>{"a": 1}',
        '<think>{"tag": "</think>"} {"a": 2}</think>{"a": 1}',
    ],
)
def test_the_one_answer_is_found(reply):
    assert parse_reply(reply) == {"a": 1}


@pytest.mark.parametrize(
    ("reply", "feedback"),
    [
        ("No idea.", "no JSON object"),
        ('<think>{"a": 1}</think>', "no JSON object"),
        ('{"a": 1}</think>', "no JSON object"),
        ('<think>{"a": 1}', "inside a <think>"),
        ('{"a": 1}<think>No, wait', "inside a <think>"),
        ("null", "null, not an object"),
        ('"{\\"a\\": 1}"', "string, not an object"),
        ('[{"a": 1}]', "array, not an object"),
        ('```\n[{"a": 1}]\n```', "array, not an object"),
        ('[0, {"a": 1}', "array, not an object"),
        ('So: ["]", {"a": 1}]', "outside its object"),
        ('{"a": true} {"a": 1}', "two different"),
        ('{"a": 1} {"a": 2} {"a": 2}', "two different"),
        ('{"a": 1} {}', "two different"),
        ('{"a": 1} No: {"a": 1', "ends before"),
        ('{"a": 2*3} or {"a": 2}', 'not valid JSON at "*3}'),
        ('{"a": 1}, "b": 2}', "outside its object"),
        ('{"a": 1}, b: 2', "outside its object"),
        ('{"a": 1} [2]', "outside its object"),
        ('{"a": 1}\n"b"', "outside its object"),
        ('{"a": 1},\n2', "outside its object"),
        ('```\n{"a": 1}\nb: true\n```', "outside its object"),
        ('{"a": 1, "a": true}', 'key "a" two values'),
        ('So: {"a": [{"k": 1, "\\u006b": 2}]}', 'key "k" two values'),
        ('{"a": 1, "a": "\\u003a"}', 'key "a" two values'),
        ('{"a": 1} would be wrong.', "middle of a sentence"),
        ('I will not say {"a": 1}.', "middle of a sentence"),
        ('A guess: {"a": 1}, but no.', "middle of a sentence"),
        ('{"a": 1}.5', "middle of a sentence"),
        ('put({"a": 1})', "middle of a sentence"),
        ('I will not say\n```json\n{"a": 1}\n```\nwhile it rains.', "middle of a sentence"),
        ("{'a': 1} 'b': 2", "outside its object"),
        ('"outer": {"a": 1}', "outside its object"),
        ('{"a": "f("}") x"}', "outside its object"),
        ('{"a": "unfinish', "never closed"),
    ],
)
def test_feedback_names_the_doubt(reply, feedback):
    with pytest.raises(UnreadableReply) as refusal:
        parse_reply(reply)
    assert feedback in str(refusal.value)


def test_feedback_is_short_and_printable():
    with pytest.raises(UnreadableReply) as refusal:
        parse_reply('{"a": \x1b[2J\ud800' + "x" * 5000)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 100


PIECES = [*"{}[]\"',: \n\\-#“”\ud800", "1", "a", "true", '"a":', "//", "/*", "*/", "```"]
PIECES += ["<think>", "</think>", "1e999", "9007199254740993"]


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(st.sampled_from(["", "{", '{"a":']), st.lists(st.sampled_from(PIECES) | st.text(max_size=3)))
def test_any_text_gives_a_plain_object_or_feedback(start, pieces):
    with suppress(UnreadableReply):
        value = parse_reply(start + "".join(pieces))
        assert type(value) is dict
        assert repr(value) == repr(to_json(value))


def test_sound_json_does_not_import_the_repair_library():
    program = (
        "import sys; from tracemark.reference.replies import parse_reply as read;"
        "read('{}'); read('Here: {}'); print('json_repair' in sys.modules);"
        "read('{a: 1,}'); print('json_repair' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["False", "True"]
