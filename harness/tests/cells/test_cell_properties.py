"""No input traps the VM, and JSON survives the round trip."""

import json
from decimal import Decimal
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from tracemark._support.values import equal, to_json
from tracemark.cells import CellVM

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
VM = CellVM()

finite = st.floats(allow_nan=False, allow_infinity=False)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | finite | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=20,
)

BUILTINS = """print len push keys range str num upper lower split join abs floor min max sort
    contains slice get self.echo"""
OPERATORS = "+ - * / % == != < <= > >= && ||"
ATOMS = "a o s n gone 0 -1 2.5 1e308 num('nan') '' 'k' 'é😀andmore' null true [] {} self"
MARKS = (
    "let if else while for in return break continue ( ) [ ] { } , : ; . = += ++ ! ? \" ' \\ # /* —"
)


def words(text):
    return st.sampled_from(text.split())


def filled(template, *parts):
    return st.builds(template.format, *parts)


expressions = st.recursive(
    words(ATOMS),
    lambda inner: st.one_of(
        filled("({} {} {})", inner, words(OPERATORS), inner),
        filled("{}({})", words(BUILTINS), st.lists(inner, max_size=3).map(",".join)),
        filled("{}[{}]", inner, inner),
        filled("[{}, {{k: !{}}}]", inner, inner),
    ),
    max_leaves=5,
)
places = words("a o s n a[0] a[-1][0] o.k o[s] o.k[n] a[a]")
statements = st.recursive(
    filled("{} {} {};", places, words("= += *="), expressions) | filled("{};", expressions),
    lambda inner: filled(
        "{}{}) {{ {} }}", st.sampled_from(["if (", "while (", "for (n in "]), expressions, inner
    ),
    max_leaves=3,
)
token_soup = st.lists(words(f"{BUILTINS} {OPERATORS} {ATOMS} {MARKS}")).map(" ".join)
any_text = st.text(st.characters(exclude_categories=()))


@seeded
@given(st.lists(statements | token_soup | any_text, min_size=1, max_size=6))
def test_no_source_traps_the_vm(cells):
    variables = {"a": [[1], "two"], "o": {"k": [0]}, "s": "a long string", "n": 0}
    VM.reset(SimpleNamespace(echo=lambda *args: args), variables)
    for cell in cells:
        outcome = VM.run(cell, fuel=5000)
        assert (outcome.kind == "error") == (outcome.message is not None)
        assert outcome.kind != "error" or " (line " in outcome.message
        assert outcome.fuel <= 5000
    assert VM.run("6 * 7").value == 42


@seeded
@given(json_values, st.data())
def test_no_reply_traps_the_vm(value, data):
    reply = json.dumps({"ok": value}).encode()
    cut = data.draw(st.integers(0, len(reply)))
    damaged = reply[:cut] + data.draw(st.binary(max_size=2)) + reply[cut + 1 :]
    for text in (damaged, reply[:cut]):
        outcome = json.loads(VM._instance.run(b"self.x", 0, lambda _, text=text: text)[0])
        assert outcome["kind"] == "result" or "host" in outcome["message"]


@seeded
@given(json_values)
def test_json_survives_every_way_in_and_out(value):
    received = []
    VM.reset(SimpleNamespace(field=value, take=received.append), {"bound": value})
    literal, ascii_literal = json.dumps(value, ensure_ascii=False), json.dumps(value)
    outcome = VM.run(f"self.take(bound); [bound, self.field, {literal}, {ascii_literal}]")
    text = VM.run("str([bound])").value
    copies = [*outcome.value, *received, json.loads(text, parse_int=float)[0]]
    assert equal(copies, [to_json(value)] * 6)


@seeded
@given(
    st.text("ab\0é😀", max_size=40),
    st.text("ab\0é😀", min_size=1, max_size=3),
    st.integers(-45, 45),
)
def test_strings_behave_as_in_python(text, part, at):
    VM.reset(variables={"text": text, "part": part, "at": at})
    source = "[contains(text, part), split(text, part), slice(text, at), len(text), text < part]"
    assert VM.run(source).value == [
        part in text,
        text.split(part),
        text[at:],
        len(text),
        text < part,
    ]


@seeded
@given(finite | st.decimals(-(10**10), 10**10, places=5).map(float))
def test_a_number_prints_as_its_shortest_digits(number):
    VM.reset(variables={"n": number})
    text = VM.run("str(n)").value
    assert float(text) == number
    assert "e" not in text
    digits = [len(Decimal(each).normalize().as_tuple().digits) for each in (text, repr(number))]
    assert digits[0] == digits[1]
