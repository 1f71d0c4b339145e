"""Near-valid source: a valid workflow with one edit, which may or may not make it invalid."""

import re
from collections.abc import Collection

from hypothesis import strategies as st

from tracemark._support.values import JsonObject
from tracemark.explore.strategies.drafts import Draft
from tracemark.explore.strategies.realize import has_keyword_names
from tracemark.explore.strategies.values import pick
from tracemark.explore.strategies.workflows import workflows
from tracemark.kinds.workflow.compiled import compile_job

TOKEN = re.compile(r'"(?:\\.|[^"\n])*"|\d+(?:\.\d+)?|\w+|=>|[<>=!]=|&&|\|\||\[\]|\S')
_WORDS = (
    *(
        "?",
        "[]",
        ",",
        ":",
        "{",
        "}",
        "(",
        ")",
        ".",
        "-",
        "==",
        "=>",
        ";",
        '"a"',
        '""""""',
        "1",
        "1.",
    ),
    *("1e3", "007", "9007199254740993", "true", "null", "not", "and", "else", "A", "z", "_a", "é"),
    *("@entry", "@exit", "bool", "json", "number", "string", "user.confirm", "http.get"),
)
_BLANKS = ("", "\n", "\t", "\r\n", " // note\n", " /* note */ ", "\u00a0", "\f", "\ufeff")
_LINES = (
    "transition else => A",
    "transition if 1 > 0 => B",
    "input: A.a",
    "input: B.b?",
    'prompt: """\n a\n  b\n"""',
    "requires: user.confirm",
    'exec: user.elicit(question: "a")',
    "z: bool { true => A false => A }",
    "output: {}",
    'stage Z { prompt: "a" }',
    'stage @exit Z { prompt: "a" }',
)
_EDITS = ("drop", "repeat", "move", "replace", "insert")
SOURCE_TWISTS = (
    *(f"source: {edit} {unit}" for unit in ("token", "line") for edit in _EDITS),
    "source: replace blank",
)


@st.composite
def source_drafts(draw: st.DrawFn, features: Collection[str], twists: Collection[str]) -> Draft:
    """A valid workflow, with the edit that each of `twists` names."""
    source = draw(workflows(features))
    for twist in twists:
        _, edit, unit = twist.split()
        pattern = {"token": TOKEN.pattern, "line": r"(?m)^.*\n", "blank": r"\A|\s+|\b"}[unit]
        spans = [found.span() for found in re.finditer(pattern, source)]
        start, end = pick(draw, spans)
        old, gap = source[start:end], " " * (unit == "token")
        if edit in ("drop", "move"):
            source = source[:start] + source[end:]
            if edit == "move":
                start = pick(draw, spans)[0]
                source = source[:start] + old + gap + source[start:]
            continue
        others = {"token": _WORDS, "line": [f"{line}\n" for line in _LINES], "blank": _BLANKS}[unit]
        new = old if edit == "repeat" else pick(draw, others)
        kept = gap + old if edit in ("repeat", "insert") else ""
        source = source[:start] + new + kept + source[end:]
    return {"source": source}


def realize_source(draft: Draft) -> JsonObject:
    """The case, which expects what the reference's compiler decides."""
    compiled = compile_job({"source": draft["source"]})
    workflow = compiled.workflow
    needs = {"needs": ["keyword-names"]} if workflow and has_keyword_names(workflow) else {}
    expect: JsonObject = {"compiles": True} if workflow else {"rejected": compiled.rules[0]}
    return {"name": "generated", **needs, "workflow": draft["source"], "expect": expect}
