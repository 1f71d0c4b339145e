import asyncio
import datetime
import enum
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest
from agent_support import cell_error, play
from pydantic import BaseModel, Field, field_validator

from tracemark import Agent, Runtime, ScriptedDriver, agentic
from tracemark.agents import AgentDefinitionError, ArgumentContractError, ReturnContractError


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Level(enum.IntEnum):
    LOW = 1


class Tree(TypedDict):
    name: str
    kids: NotRequired[list["Tree"]]


@dataclass
class Point:
    x: int
    tree: Tree | None = None


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int = Field(le=9, alias="Lives")


class Dog(BaseModel):
    kind: Literal["dog"]
    name: str

    @field_validator("name")
    @classmethod
    def _is_capitalised(cls, name):
        if not name.istitle():
            raise ValueError("a name starts with a capital")
        return name


def returning(annotation, **options):
    class Answering(Agent):
        @agentic(max_retries=0, **options)
        async def go(self) -> annotation: ...

    return Answering()


def taking(annotation):
    class Echo(Agent):
        @agentic
        async def go(self, x: annotation): ...

    return Echo()


@pytest.mark.parametrize(
    ("annotation", "source", "expected"),
    [
        (int, "6 / 2", 3),
        (float, "1e21", 1e21),
        (float, "3", 3.0),
        (None, "null", None),
        (Colour, '"red"', Colour.RED),
        (Level, "1", Level.LOW),
        (tuple[int, str], '[1, "a"]', (1, "a")),
        (set[int], "[2, 1]", {1, 2}),
        (dict[int, Point], '{"1": {x: 2}}', {1: Point(2)}),
        (Point | None, '{x: 1, tree: {name: "a"}}', Point(1, {"name": "a"})),
        (Tree, '{name: "a", kids: [{name: "b"}]}', {"name": "a", "kids": [{"name": "b"}]}),
        (Cat | Dog, '{kind: "cat", lives: 9}', Cat(kind="cat", Lives=9)),
        (tuple[str, datetime.date], '["7", "2024-02-29"]', ("7", datetime.date(2024, 2, 29))),
        (datetime.date, '"2024-02-29"', datetime.date(2024, 2, 29)),
    ],
)
def test_the_caller_gets_a_real_instance(annotation, source, expected):
    result, _ = play(returning(annotation), [f"return_result({source})"])
    assert result == expected
    assert type(result) is type(expected)


@pytest.mark.parametrize(
    ("annotation", "source", "cause"),
    [
        (int, "true", "$: expected integer, got boolean"),
        (int, "1.5", "$: expected integer, got number"),
        (float, "true", "$: expected number, got boolean"),
        (float, '"3"', "$: expected number, got string"),
        (bool, "1", "$: expected boolean, got number"),
        (str, "1", "$: expected string, got number"),
        (None, "0", "$: expected null, got number"),
        (Literal[1, 2], "true", "$: true not in enum [1, 2]"),
        (Literal[True], "1", "$: expected boolean, got number"),
        (Level, "true", "$: true not in enum [1]"),
        (Colour, '"RED"', '$: "RED" not in enum [red, blue]'),
        (int | None, '"1"', "$: expected integer | null, got string"),
        (Annotated[float, Field(ge=0.5)], "0", "$: 0 < min 0.5"),
        (list[Point], '[{x: 1}, {x: "1"}]', "$[1].x: expected integer, got string"),
        (Point | None, "{}", '$: missing required field "x"'),
        (Tree, '{name: "a", kids: [{name: 1}]}', "$.kids[0].name: expected string, got number"),
        (Cat | Dog, '{kind: "dog"}', '$: missing required field "name"'),
        (Cat | Dog, '{kind: "cat", lives: 10}', "$.lives: 10 > max 9"),
        (Iterable[int], '[1, "2"]', "$[1]: expected integer, got string"),
        (datetime.datetime, '"2024"', '$: "2024" does not meet format date-time'),
        (datetime.date | None, '"0"', '$: "0" does not meet format date'),
        ({"type": ["string", "null"], "enum": ["a", None]}, '"b"', '$: "b" not in enum [a, null]'),
        (Dog, '{kind: "dog", name: "rex"}', "$.name: Value error, a name starts with a capital"),
    ],
)
def test_a_violation_says_where_and_why(annotation, source, cause):
    with pytest.raises(ReturnContractError) as raised:
        play(returning(annotation), [f"return_result({source})"])
    assert str(raised.value) == f"typed contract still violated after 0 retries: {cause}"


@pytest.mark.parametrize(
    ("annotation", "text"),
    [
        (Tree, "{ name: string, kids?: array<Tree> }"),
        (Cat, "{ kind: string(cat), lives: integer(max 9) }"),
        (dict[str, tuple[int, Colour]], "object<[integer, string(red|blue)]>"),
    ],
)
def test_a_contract_prints_as_the_model_must_write_it(annotation, text):
    runtime = Runtime(ScriptedDriver(["return_result(0)"]))
    with pytest.raises(ReturnContractError):
        asyncio.run(runtime.run(returning(annotation), "go"))
    assert runtime.events[-2]["message"].endswith(f"; expected {text}")


def test_an_explicit_schema_adds_to_the_annotation():
    agent = returning(Point, returns={"properties": {"x": {"minimum": 2}}})
    assert play(agent, ["return_result({x: 2})"])[0] == Point(2)
    with pytest.raises(ReturnContractError, match=r"\$.x: 1 < min 2"):
        play(agent, ["return_result({x: 1})"])


@pytest.mark.parametrize(
    ("annotation", "given", "seen"),
    [
        (int, 3.0, 3),
        (Point, {"x": 1.0}, {"x": 1, "tree": None}),
        (Cat, Cat(kind="cat", Lives=1), {"kind": "cat", "lives": 1}),
        (list[Colour], (Colour.RED, "blue"), ["red", "blue"]),
        (Path, Path("a/b"), "a/b"),
        (list[int], list(range(200_000)), list(range(200_000))),
    ],
)
def test_an_argument_arrives_as_data(annotation, given, seen):
    assert play(taking(annotation), ["return_result(x)"], given)[0] == seen


@pytest.mark.parametrize(
    ("annotation", "given", "cause"),
    [
        (int, True, "x: expected integer, got boolean"),
        (float, True, "x: expected number, got boolean"),
        (list[float], ["3"], r"x\[0\]: expected number, got string"),
        (Point, Point("1"), "x.x: expected integer, got string"),
        (float, float("nan"), "x: a number is not finite"),
        (str, "\ud800", "x: a string holds a lone surrogate"),
        (object, object(), "is not JSON data"),
    ],
)
def test_a_bad_argument_is_refused(annotation, given, cause):
    with pytest.raises(ArgumentContractError, match=f"^argument contract violated: .*{cause}"):
        play(taking(annotation), [], given)


def test_keywords_defaults_and_rest_arguments_are_variables():
    class Wide(Agent):
        @agentic(params={"a": {"type": "integer"}})
        async def go(self, a, *rest: str, flag: bool = False, **more: int): ...

    cell = ["return_result([a, rest, flag, more])"]
    assert play(Wide(), cell, 1, "x", k=2)[0] == [1, ["x"], False, {"k": 2}]
    with pytest.raises(ArgumentContractError, match="a: expected integer, got string"):
        play(Wide(), cell, a="1")


def test_a_method_gets_its_annotated_types():
    @dataclass
    class Local:
        n: int

    class Shop(Agent):
        def take(self, local: "Local", colour: Colour, *, where: Path = Path("here")):
            self._got = local, colour, where

        @agentic
        async def go(self): ...

    shop = Shop()
    play(shop, ['self.take({n: 1}, "red"); return_result()'])
    assert shop._got == (Local(1), Colour.RED, Path("here"))
    play(shop, ['self.take({n: 1}, "red", "there"); return_result()'])
    assert shop._got[2] == Path("there")
    assert "local.n: expected integer, got boolean" in cell_error(shop, "self.take({n: true}, 1)")


def test_postponed_annotations_may_name_classes_of_the_same_function():
    class Inner(TypedDict):
        n: int

    @dataclass
    class Outer:
        inner: "Inner"

    class Nesting(Agent):
        @agentic
        async def go(self) -> "Outer": ...

    assert play(Nesting(), ["return_result({inner: {n: 1}})"])[0] == Outer({"n": 1})


def test_a_result_may_be_nested_200_levels_deep():
    cell = "let a = [1]; for (i in range({} - 1)) {{ a = [a] }} return_result(a)"
    assert str(play(returning(list), [cell.format(200)])[0]).count("[") == 200
    with pytest.raises(ReturnContractError, match="nested more than 200 levels"):
        play(returning(list), [cell.format(201)])


def test_an_unusable_annotation_breaks_its_own_method_only():
    class Odd(Agent):
        def socket(self, loop: asyncio.Queue): ...

        def late(self) -> "Undefined":  # noqa: F821
            return 1

        @agentic
        async def go(self): ...

        @agentic
        async def broken(self) -> "Undefined": ...  # noqa: F821

    assert play(Odd(), ["return_result(self.late())"])[0] == 1
    assert "does not describe data" in cell_error(Odd(), "self.socket(1)")
    with pytest.raises(AgentDefinitionError, match=r"broken, the result: .*'Undefined'"):
        play(Odd(), [], method="broken")


@pytest.mark.parametrize(
    "options",
    [{"max_cells": 0}, {"max_retries": -1}, {"fuel": 1.5}, {"params": {"y": {}}}],
)
def test_bad_options_are_refused_at_once(options):
    async def go(self, x): ...

    with pytest.raises(AgentDefinitionError):
        agentic(**options)(go)


def test_a_reference_to_another_document_is_refused():
    with pytest.raises(AgentDefinitionError, match="names no part of this schema"):
        play(returning(object, returns={"$ref": "other.json"}), [])


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "object", "require": ["a"]}, "'require' is no keyword; did you mean 'required'"),
        ({"items": {"order_id": {"type": "string"}}}, "'order_id' is no keyword"),
    ],
)
def test_a_keyword_that_would_check_nothing_is_refused(schema, cause):
    with pytest.raises(AgentDefinitionError, match=cause):
        play(returning(object, returns=schema), [])


def test_a_schema_may_carry_notes():
    schema = Cat.model_json_schema() | {"$comment": "ours", "x-owner": "us"}
    cell = 'return_result({kind: "cat", Lives: 1})'
    assert play(returning(object, returns=schema), [cell])[0] == {"kind": "cat", "Lives": 1}
