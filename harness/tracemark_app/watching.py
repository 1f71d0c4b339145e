"""Wrapping an app's real tool, so that the harness sees its calls."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, iscoroutinefunction, signature
from typing import Any

from tracemark_app.link import Fields
from tracemark_app.run import Run


def watched(
    find_run: Callable[[], Run],
    tool: Callable[..., Any],
    name: str,
    omit: Collection[str],
    *,
    is_mocked: bool,
) -> Callable[..., Any]:
    """`tool` with its calls reported under `name`. If `is_mocked`, the mock runs in its place."""
    form = signature(tool)

    def arguments(*args: object, **kwargs: object) -> Fields:
        given: Fields = {}
        for key, value in form.bind(*args, **kwargs).arguments.items():
            parameter = form.parameters[key]
            if parameter.kind is Parameter.VAR_KEYWORD:
                given |= value
            elif value is not None or parameter.default is not None:
                given[key] = value
        return {key: value for key, value in given.items() if key not in omit}

    @contextmanager
    def reported(args: Fields) -> Iterator[Fields]:
        # The call is told first, so that one which never ends is seen too.
        run = find_run()
        number = next(run.call_ids)
        run.tell("real_call", id=number, tool=name, args=args)
        ending: Fields = {}
        try:
            yield ending
        except BaseException as error:
            run.tell("real_result", id=number, error=str(error))
            raise
        run.tell("real_result", id=number, **ending)

    def call(*args: object, **kwargs: object) -> object:
        if is_mocked:
            return find_run().call(name, arguments(*args, **kwargs))
        with reported(arguments(*args, **kwargs)) as ending:
            ending["value"] = tool(*args, **kwargs)
        return ending["value"]

    async def call_async(*args: object, **kwargs: object) -> object:
        if is_mocked:
            return await find_run().call_async(name, arguments(*args, **kwargs))
        with reported(arguments(*args, **kwargs)) as ending:
            ending["value"] = await tool(*args, **kwargs)
        return ending["value"]

    is_async = iscoroutinefunction(tool) or iscoroutinefunction(type(tool).__call__)
    return wraps(tool)(call_async if is_async else call)
