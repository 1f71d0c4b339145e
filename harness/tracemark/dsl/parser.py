"""Tokens to a syntax tree, by recursive descent: a function for each rule of the grammar."""

from collections.abc import Callable, Container
from typing import TypeVar

from tracemark._support.values import Json, JsonObject
from tracemark.dsl.condition_parser import parse_condition
from tracemark.dsl.lexer import (
    ANNOTATION,
    JSON_NUMBER,
    JSON_STRING,
    LONG_STRING,
    NAME,
    STRING,
    Tokens,
)
from tracemark.dsl.literals import json_text_of, literal, number_of, prompt_of, text_of
from tracemark.dsl.syntax import (
    MAX_NESTING,
    Exec,
    Field,
    Policy,
    Read,
    Signature,
    SourceFault,
    Stage,
    Transition,
    Workflow,
    in_place_of,
    too_deep,
)
from tracemark.ir import models as ir

_STAGE_ITEMS = ("prompt", "output", "transition", "input", "requires", "exec")
_JSON_WORDS = {"true": True, "false": False, "null": None}

Item = TypeVar("Item")


def parse_workflow(tokens: Tokens) -> Workflow:
    """A whole source file. Raises `SourceFault`."""
    tokens.expect("workflow")
    name = tokens.name_before("{")
    inputs = _fields(tokens, may_branch=False) if tokens.accept("input") else []
    policies = []
    if tokens.accept("policy"):
        tokens.expect("{")
        policies = _policies(tokens)
        tokens.expect("}")
    stages = []
    while tokens.accept("stage"):
        stages.append(_stage(tokens))
    tokens.expect("}")
    tokens.finish()
    return Workflow(name, inputs, policies, stages)


def parse_policies(tokens: Tokens) -> list[Policy]:
    """The body of a `policy` block, on its own. Raises `SourceFault`."""
    policies = _policies(tokens)
    tokens.finish()
    return policies


def _list_of(item: Callable[[Tokens], Item], tokens: Tokens) -> list[Item]:
    items = [item(tokens)]
    while tokens.accept(","):
        items.append(item(tokens))
    return items


def _refuse_repeat(key: str, seen: Container[str], rule: str, noun: str) -> None:
    if key in seen:
        raise SourceFault(rule, f"the {noun} {key!r} is given twice", key, "keep one of them")


def _fields(tokens: Tokens, *, may_branch: bool) -> list[Field]:
    tokens.expect("{")
    fields = []
    while not tokens.accept("}"):
        name, kind = tokens.name_before(":"), tokens.name()
        if tokens.accept("[]"):
            kind = in_place_of(kind, f"{kind}[]")
        optional, branches = tokens.accept("?"), None
        if may_branch and tokens.accept("{"):
            branches = _branch(tokens, "true"), _branch(tokens, "false")
            tokens.expect("}")
        fields.append(Field(name, kind, optional, branches))
    return fields


def _branch(tokens: Tokens, value: str) -> str:
    tokens.expect(value)
    tokens.expect("=>")
    return tokens.name()


def _policies(tokens: Tokens) -> list[Policy]:
    policies = []
    while kind := tokens.choose(("before", "deny")):
        trigger = _signature(tokens)
        if not trigger.parameters:
            raise tokens.fault()
        if kind == "before":
            tokens.expect("requires")
            policies.append(Policy(trigger, _list_of(_signature, tokens), None))
        else:
            tokens.expect("if")
            policies.append(Policy(trigger, [], parse_condition(tokens)))
    return policies


def _signature(tokens: Tokens) -> Signature:
    capability, parameters = tokens.capability(), []
    if tokens.accept("("):
        parameters = _list_of(type(tokens).name, tokens)
        tokens.expect(")")
    return Signature(capability, parameters)


def _stage(tokens: Tokens) -> Stage:
    annotation = tokens.match(ANNOTATION)
    stage = Stage(tokens.name_before("{"), annotation, [])
    keys: list[str] = []
    while key := tokens.choose(_STAGE_ITEMS):
        if key == "transition":
            stage.transitions.append(_transition(tokens, key))
            continue
        tokens.expect(":")
        if key == "prompt":
            if not (text := tokens.match(STRING) or tokens.match(LONG_STRING)):
                raise tokens.fault()
            stage.prompt = prompt_of(text)
        elif key == "output":
            stage.output = _fields(tokens, may_branch=True)
        elif key == "input":
            stage.input = _list_of(_read, tokens)
        elif key == "requires":
            stage.requires = _list_of(type(tokens).capability, tokens)
        else:
            stage.exec = _exec(tokens)
        _refuse_repeat(key, keys, "stages.keys-once", "stage key")
        keys.append(key)
    tokens.expect("}")
    return stage


def _read(tokens: Tokens) -> Read:
    return Read(tokens.name_before("."), tokens.name(), tokens.accept("?"))


def _transition(tokens: Tokens, keyword: str) -> Transition:
    condition = None
    if not tokens.accept("else"):
        tokens.expect("if")
        condition = parse_condition(tokens)
    tokens.expect("=>")
    target = tokens.name()
    tokens.accept(",")
    return Transition(keyword, condition, target)


def _exec(tokens: Tokens) -> Exec:
    call = Exec(tokens.capability(), {}, [])

    def argument(tokens: Tokens) -> None:
        name = tokens.name_before(":")
        value = _argument_value(tokens, name, call.reads)
        _refuse_repeat(name, call.args, "exec.arguments-once", "argument")
        call.args[name] = value

    tokens.expect("(")
    _list_until(")", argument, tokens)
    return call


def _list_until(end: str, item: Callable[[Tokens], Item], tokens: Tokens) -> list[Item]:
    if tokens.accept(end):
        return []
    items = _list_of(item, tokens)
    tokens.expect(end)
    return items


def _argument_value(tokens: Tokens, name: str, reads: list[Read]) -> ir.Expr:
    if text := tokens.match(STRING) or tokens.match(LONG_STRING):
        return literal("string", text_of(text), text)
    if not (word := tokens.match(NAME)):
        return literal("json", _json(tokens, name, 0), name)
    if tokens.accept("."):
        reads.append(Read(word, field := tokens.name(), None))
        return ir.RefExpr(ir.OutputRef(word, field))
    if word in _JSON_WORDS:
        return literal("json", _JSON_WORDS[word], word)
    return ir.RefExpr(ir.InputRef(word))


def _json(tokens: Tokens, argument: str, depth: int) -> Json:
    if text := tokens.match(JSON_STRING):
        return json_text_of(text)
    if number := tokens.match(JSON_NUMBER):
        return number_of(number)
    if not (word := tokens.choose(("[", "{", *_JSON_WORDS))):
        raise tokens.fault()
    if word in _JSON_WORDS:
        return _JSON_WORDS[word]
    if depth == MAX_NESTING:
        raise too_deep(argument)
    if word == "[":
        return _list_until("]", lambda tokens: _json(tokens, argument, depth + 1), tokens)
    members: JsonObject = {}

    def member(tokens: Tokens) -> None:
        if not (written := tokens.match(JSON_STRING)):
            raise tokens.fault()
        key = json_text_of(written)
        tokens.expect(":")
        _refuse_repeat(in_place_of(written, key), members, "exec.json-keys-once", "key")
        members[key] = _json(tokens, argument, depth + 1)

    _list_until("}", member, tokens)
    return members
