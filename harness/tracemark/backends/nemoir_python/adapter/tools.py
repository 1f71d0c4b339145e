"""The agent's tools: mocks that ask the harness, and the runtime's own with the harness's leave."""

import asyncio
import dataclasses
import functools
import io
import operator
import sys
from contextlib import redirect_stderr
from importlib import import_module
from inspect import Parameter, Signature
from pathlib import Path
from types import GenericAlias, NoneType
from typing import Any, TypedDict, cast

import nemoir_runtime as runtime

from .confinement import allowed
from .host_code import host_value
from .link import Fields, UnsupportedError
from .runs import Runs

_BASE_TYPES: Fields = {"string": str, "bool": bool, "number": float, "path": Path, "json": Any}
_TYPES: Fields = _BASE_TYPES | {
    f"{name}[]": GenericAlias(list, base) for name, base in _BASE_TYPES.items()
}
# From these the runtime derives an output schema. Others must be declared with `returns`.
_DERIVED = (str, bool, list[str])
_RETURN_TYPES: Fields = {
    "typed-dict": functools.partial(cast(Any, TypedDict), "Result"),
    "dataclass": lambda fields: dataclasses.make_dataclass("Result", fields.items()),
}
_SPECIAL_TYPES: Fields = {
    "string[]?": list[str] | None,
    "integer": int,
    "list": list,
    "null": NoneType,
}


async def _ask(runs: Runs, name: str, arguments: Fields) -> Fields:
    run, args = runs.current, dict(arguments)
    ctx = args.pop("ctx")
    run.stage = ctx.stage_id
    context = {
        "workflow_id": ctx.workflow_id,
        "stage": ctx.stage_id,
        "inputs": ctx.inputs,
        "metadata": ctx.metadata,
    }
    return await run.harness.ask("tool", tool=name, args=args, context=context)


def mock_tool(spec: Fields, job: Fields, ir: Fields, runs: Runs) -> Any:
    """A tool, made with the runtime's decorator, whose results the harness gives."""
    name, capability, params = spec["name"], spec["capability"], spec["params"]
    function = spec.get("signature", {})
    types = {param: _type(kind) for param, kind in params.items()}
    signature = _signature(params, has_context=function.get("flaw") != "no-context")

    async def handler(**args: Any) -> object:
        signature.bind(**args)
        if capability.startswith("fs.") and isinstance(args["path"], str):
            raise TypeError("the path came as a str")
        run, answer = runs.current, await _ask(runs, name, args)
        await run.cancel_if_asked(answer)
        if answer.get("error") is not None:
            raise RuntimeError(answer["error"])
        return host_value(answer["value"]) if "host_code" in job else answer["value"]

    if function.get("flaw") == "untyped":
        types.popitem()
    returns: Fields | None = _output_schema(capability, ir)
    if function.get("returns") is not None:
        returns = {field: _type(kind) for field, kind in function["returns"].items()} or None
    is_derived = all(kind in _DERIVED for kind in (returns or {}).values())
    returns_as = function.get("returns_as") or ("typed-dict" if is_derived else "argument")
    if returns and returns_as != "argument":
        types["return"], returns = _RETURN_TYPES[returns_as](returns), None
    made = (lambda **args: handler(**args)) if function.get("flaw") == "not-async" else handler
    vars(made)["__signature__"], made.__annotations__, made.__name__ = signature, types, name
    decorate = runtime.tool(capability=capability, description=spec["description"], returns=returns)
    return decorate(made)


def _type(kind: str) -> Any:
    """A type that suites do not have becomes one that the runtime does not have either."""
    if "|" in kind:
        return functools.reduce(operator.or_, map(_type, kind.split("|")))
    return _SPECIAL_TYPES.get(kind) or _TYPES.get(kind.removesuffix("?"), complex)


def bundled_tool(name: str, runs: Runs) -> Any:
    """The runtime's own tool `name`. The harness sees each call first, and may refuse it."""
    tool = getattr(import_module("nemoir_runtime.official_tools"), name)

    @functools.wraps(tool.handler)
    async def handler(**args: Any) -> object:
        run, answer = runs.current, await _ask(runs, name, args)
        if answer.get("error") is not None:
            raise RuntimeError(answer["error"])
        if answer["cancel"]:
            # Only once the tool has begun, and waits.
            asyncio.ensure_future(run.harness.idle()).add_done_callback(lambda _: run.cancel())
        allowed.command = args.get("command")
        sys.stdin, shown = io.StringIO(str(answer["value"] or "")), io.StringIO()
        try:
            with redirect_stderr(shown), run.noting_interruption():
                return await tool.handler(**args)
        finally:
            allowed.command = None
            run.console += shown.getvalue()

    return dataclasses.replace(tool, handler=handler)


def _signature(params: dict[str, str], *, has_context: bool) -> Signature:
    defaults = [
        (name, None if kind[-1] == "?" else Parameter.empty) for name, kind in params.items()
    ]
    try:
        return Signature(
            [
                Parameter(name, Parameter.KEYWORD_ONLY, default=default)
                for name, default in defaults + [("ctx", Parameter.empty)] * has_context
            ]
        )
    except ValueError as error:
        raise UnsupportedError(f"a Python tool cannot have these parameters: {error}") from None


def _output_schema(capability: str, ir: Fields) -> Fields:
    """A mock's results are hidden from the backend, so it promises what its stages declare."""
    schema: Fields = {}
    for node in ir["nodes"]:
        if node.get("execution", {}).get("capability") != capability:
            continue
        for write in (write for write in node["writes"] if not write["optional"]):
            name, wanted = write["name"], _type(write["type"].replace("path", "string"))
            if schema.get(name, Any) is Any:
                schema[name] = wanted
            elif wanted not in (Any, schema[name]):
                raise UnsupportedError(f"one Python tool cannot give {name} two types")
    return schema
