"""Contracts take no key that they do not show, no rounded integer, and name every error."""

import asyncio
import re
import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, NamedTuple, NotRequired, TypedDict

import pydantic
import pytest
from agent_support import cell_error, play
from pydantic import AfterValidator, BaseModel, Field

from tracemark import Agent, Runtime, ScriptedDriver, agentic
from tracemark.agents import (
    AgentDefinitionError,
    ArgumentContractError,
    ReturnContractError,
    event_log,
)


@dataclass
class Plain:
    n: int = 0
    _ok: bool = False
    total: int = field(default=0, init=False)


@pydantic.dataclasses.dataclass
class Checked:
    n: int = 0
    _ok: bool = False


class Model(BaseModel):
    n: int = 0
    _ok: bool = False


class Built(Model):
    def __init__(self, **data):
        super().__init__(**data)


class Keyed(TypedDict):
    n: int
    _ok: NotRequired[bool]


class Row(NamedTuple):
    n: int


class Open(BaseModel, extra="allow"):
    inner: Model | None = None


def agent_of(annotation):
    class Typed(Agent):
        def take(self, x: annotation): ...

        @agentic
        async def go(self): ...

        @agentic(max_retries=0)
        async def give(self) -> annotation: ...

        @agentic
        async def echo(self, x: annotation): ...

    return Typed()


def give(annotation, source):
    return play(agent_of(annotation), [f"return_result({source})"], method="give")[0]


@pytest.mark.parametrize("key", ["m", "_ok", "total"])
@pytest.mark.parametrize("kind", [Plain, Checked, Model, Built, Keyed, Row])
def test_an_unknown_or_private_key_is_refused_at_any_depth(kind, key):
    class Outer(BaseModel):
        items: dict[str, list[Model if kind is Keyed else kind | None]]

    # Before Python 3.12, a model cannot hold a `typing.TypedDict`.
    outer = dict[str, dict[str, list[kind | None]]] if kind is Keyed else Outer
    value = "{items: {a: [{n: 1%s}]}}"
    assert give(outer, value % "")
    with pytest.raises(ReturnContractError, match=r"\$\.items\.a\[0\]"):
        give(outer, value % f", {key}: true")
    assert "violated: x" in cell_error(agent_of(kind), f"self.take({{n: 1, {key}: true}})")
    with pytest.raises(ArgumentContractError):
        play(agent_of(kind), [], {"n": 1, key: True}, method="echo")


def test_a_model_that_allows_extra_keys_takes_public_ones_for_itself_alone():
    assert give(Open, "{more: 1}").more == 1
    for source in ("{_more: 1}", "{inner: {more: 1}}"):
        with pytest.raises(ReturnContractError, match="more"):
            give(Open, source)


def test_the_users_class_is_left_as_it_is():
    give(Model, "{n: 1}")
    assert Model.model_validate({"n": 1, "m": 2}) == Model(n=1)


def test_a_union_picks_the_member_that_has_the_keys():
    @dataclass
    class Wide:
        n: int
        reason: str

    assert give(Plain | Wide, '{n: 1, reason: "r"}') == Wide(1, "r")
    assert give(Plain | dict[str, bool], "{_ok: true}") == {"_ok": True}
    with pytest.raises(ReturnContractError, match="reason: expected string"):
        give(Wide | Plain, "{n: 1, reason: 2}")


def test_a_private_field_without_a_default_cannot_be_a_result():
    @dataclass
    class Sealed:
        _seal: str

    with pytest.raises(AgentDefinitionError, match="_seal; give it a default"):
        give(Sealed, '{_seal: "s"}')


class Code(BaseModel, regex_engine="python-re", str_to_upper=True):
    code: str = Field(pattern="^(?!x)[a-z]+$")


@pytest.mark.parametrize(
    ("annotation", "good", "expected", "bad"),
    [
        (Annotated[str, Field(pattern=r"^\d+$")], '"12"', "12", '"\u0661"'),
        (Annotated[str, Field(pattern=re.compile("^a$"))], '"a"', "a", r'"a\n"'),
        (Annotated[str, AfterValidator(str), Field(pattern=r"^\w$")], '"e"', "e", '"é"'),
        (dict[Annotated[str, Field(pattern=r"^\w$")], int], "{e: 1}", {"e": 1}, '{"é": 1}'),
        (list[Annotated[str, Field(pattern="^.$")] | int], '["😀", 1]', ["😀", 1], r'["\r"]'),
        (Code, '{code: "ab"}', Code(code="ab"), r'{code: "ab\n"}'),
        (Annotated[float, Field(multiple_of=0.01)], "123456789.99", 123456789.99, "1.0000000001"),
        # What the standard cannot spell keeps its meaning.
        (Annotated[str, Field(pattern=re.compile("^a$", re.I))], '"A"', "A", '"b"'),
        (Annotated[str, Field(pattern="(?i)^[[:alpha:]]$")], '"A"', "A", '"1"'),
        (Annotated[str, Field(pattern="^[[:alpha:]]$")], '"A"', "A", '"1"'),
    ],
)
def test_a_fields_pattern_and_step_follow_the_standard(annotation, good, expected, bad):
    assert give(annotation, good) == expected
    with pytest.raises(ReturnContractError):
        give(annotation, bad)


def test_a_pattern_that_pydantic_cannot_compile_is_a_definition_error():
    with pytest.raises(AgentDefinitionError, match="look-around"):
        give(Annotated[str, Field(pattern="(?=a)")], '"a"')


def test_a_violation_names_every_error():
    def never(value):
        raise ValueError("not that")

    class Form(BaseModel):
        a: int
        b: int
        c: list[int]
        d: Annotated[str, AfterValidator(never)]
        e: Annotated[str, Field(pattern="^x")]

    with pytest.raises(ReturnContractError) as raised:
        give(Form, '{c: [null, true], d: "", e: "y", f: 0}')
    problems = str(raised.value).partition("retries: ")[2].split("; ")
    places = sorted(problem.partition(":")[0] for problem in problems)
    assert places == ["$", "$", "$.c[0]", "$.c[1]", "$.d", "$.e", "$.f"]

    class Pair(Agent):
        def both(self, a: int, b: str, c: bool): ...

        @agentic
        async def go(self): ...

    message = cell_error(Pair(), "self.both(null, null)")
    assert all(part in message for part in ("a: expected", "b: expected", 'argument "c"'))


@pytest.mark.parametrize("annotation", [int, int | None, {"type": "integer"}])
def test_a_double_past_2_to_the_53_is_no_integer(annotation):
    assert give(annotation, "9007199254740991") == 2**53 - 1
    with pytest.raises(ReturnContractError, match=r"past 2\^53"):
        give(annotation, "1.2345678901234568e18")
    assert "past 2^53" in cell_error(agent_of(annotation), "self.take(1e30)")


@pytest.mark.parametrize("big", [2**53 + 1, -(2**63), 2**64 + 1])
def test_a_big_integer_never_enters_a_cell(big):
    with pytest.raises(ArgumentContractError, match=r"past 2\^53"):
        play(agent_of(object), [], {"id": [big]}, method="echo")
    agent = agent_of(int)
    agent.id, agent.find = big, lambda: Model(n=big)
    for cell in ("self.id", "self.find()"):
        assert "past 2^53" in cell_error(agent, cell)


def test_the_prompt_offers_only_what_a_cell_can_read():
    class Mixed(Agent):
        def __init__(self):
            self.count, self.lock, self.big, self.nan = 1, threading.Lock(), 2**60, float("nan")
            vars(self).update({"in": 1, "größe": 2})

        @property
        def handle(self) -> threading.Thread: ...

        @property
        def size(self) -> int: ...

        @property
        def unknown(self):
            return self.lock

        @cached_property
        def anything(self) -> object:
            return self.lock

        @agentic
        async def go(self): ...

    class Looking:
        def next_cell(self, context):
            seen.extend(context.fields)
            return "return_result()"

    seen = []
    asyncio.run(Runtime(Looking()).run(Mixed(), "go"))
    assert seen == ["self.count", "self.size: integer"]


def test_the_events_that_a_runtime_keeps_are_bounded_by_size(monkeypatch):
    monkeypatch.setattr(event_log, "MAX_BYTES", 50_000)
    runtime = Runtime(ScriptedDriver(["x", "return_result(1)"] * 20))
    for _ in range(20):
        asyncio.run(runtime.run(agent_of(str), "echo", "x" * 10_000))
    assert 40_000 < len(repr(list(runtime.events))) < 55_000
    assert (runtime.events[-1]["kind"], runtime.events[-1]["call"]) == ("agent_completed", 20)
