"""The `scripted_model` fixture. It is registered as a plugin when a test first uses it."""

import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing

import pytest
from pydantic import ValidationError

from tracemark._support.documents import explain
from tracemark._support.values import NotJsonError, printable, to_json
from tracemark.errors import InputError
from tracemark.provider import ProviderRequest, client_environment, shared_provider, stage_named_in
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.replies import ScriptedReply
from tracemark.suite.script import MAX_CALLS, Script, ScriptPlayer

Replies = Sequence[Mapping[str, object]]
_MODELS = pytest.StashKey["ScriptedModels"]()


class ScriptedModel:
    """One script on the provider."""

    def __init__(self) -> None:
        self._player = ScriptPlayer(Script())
        self._by_stage = False
        self._reported: set[Mismatch] = set()
        self._endpoint = shared_provider().open(self._player, stage_of=self._stage_of)
        #: The base URL, for OpenAI's clients and Anthropic's alike.
        self.url: str = self._endpoint.url
        #: The requests so far, in one form for all three APIs.
        self.requests: list[ProviderRequest] = self._endpoint.requests

    def _stage_of(self, request: ProviderRequest) -> str:
        return stage_named_in(request) if self._by_stage else ""

    def _load(self, stages: Mapping[str, Sequence[ScriptedReply]]) -> None:
        early, self._by_stage = self._player.faults, "" not in stages
        self._player = self._endpoint.harness = ScriptPlayer(Script().with_replies(stages))
        self._player.faults += early

    def _new_faults(self, *, unused: bool) -> list[Mismatch]:
        found = self._player.faults + (self._player.leftovers() if unused else [])
        new = [fault for fault in dict.fromkeys(found) if fault not in self._reported]
        self._reported.update(new)
        return new


class ScriptedModels:
    """The fixture's value. Each call plays another script, under a URL of its own."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._patch = stack.enter_context(pytest.MonkeyPatch.context())
        self._patch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
        self._models: list[ScriptedModel] = []
        # A client that is built before the script is given must not reach a real provider either.
        self._unscripted: ScriptedModel | None = self._open()

    def __call__(self, replies: Replies | Mapping[str, Replies]) -> ScriptedModel:
        """Play `replies`, written as in a suite, and point the SDKs' variables at them.

        A mapping gives each stage of a workflow its own. Raises `InputError` if one is invalid.
        """
        __tracebackhide__ = True
        try:
            stages = _read_script(replies)
        except InputError as error:
            raise error.with_traceback(None) from None
        model, self._unscripted = self._unscripted or self._open(), None
        model._load(stages)
        return model

    def _open(self) -> ScriptedModel:
        model = ScriptedModel()
        self._stack.enter_context(closing(model._endpoint))
        self._models.append(model)
        for name, value in client_environment(model.url).items():
            self._patch.setenv(name, value)
        return model

    def report(self, *, unused: bool) -> str:
        """The faults that have not been reported yet, or "" if there are none."""
        faults = [fault for model in self._models for fault in model._new_faults(unused=unused)]
        lines = (f"scripted_model: {f.summary}" + (f.note and f"\n  {f.note}") for f in faults)
        return printable("\n".join(lines))


def _read_script(script: object) -> dict[str, list[ScriptedReply]]:
    stages = {}
    for stage, replies in script.items() if isinstance(script, Mapping) else [("", script)]:
        if not isinstance(replies, list | tuple) or not all(isinstance(r, dict) for r in replies):
            raise InputError(
                "scripted_model takes a list of replies, or a mapping from stages to such lists",
                hint='write scripted_model([{"text": "Hello."}])',
            )
        prefix = f"{stage}, " if stage else ""
        stages[stage] = [_read_reply(r, f"{prefix}reply {n}") for n, r in enumerate(replies, 1)]
    if sum(reply.times for replies in stages.values() for reply in replies) > MAX_CALLS:
        raise InputError(f"the script passes the limit of {MAX_CALLS:,} answers")
    return stages


def _read_reply(reply: object, place: str) -> ScriptedReply:
    try:
        return ScriptedReply.model_validate(to_json(reply))
    except NotJsonError as error:
        raise InputError(f"{place}: {error}") from None
    except ValidationError as error:
        cause, _, hint = explain(error, ScriptedReply)
        raise InputError(f"{place}: {cause}", hint=hint) from None


def provide(request: pytest.FixtureRequest) -> Iterator[ScriptedModels]:
    """The body of the fixture."""
    __tracebackhide__ = True
    plugins = request.config.pluginmanager
    if not plugins.has_plugin(__name__):
        plugins.register(sys.modules[__name__])
    with ExitStack() as stack:
        models = request.node.stash[_MODELS] = ScriptedModels(stack)
        yield models
        del request.node.stash[_MODELS]
        # Other fixtures may have sent requests while they were set up or torn down.
        if report := models.report(unused=False):
            pytest.fail(report, pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    """Judge the scripts as part of the test, where a fixture's teardown would give an error."""
    __tracebackhide__ = True
    if (models := item.stash.get(_MODELS, None)) is None:
        return (yield)
    try:
        yield
    except BaseException as error:
        # A test that stops early leaves replies unused, which would tell nothing new.
        if report := models.report(unused=False):
            error.add_note(report)
        raise
    if report := models.report(unused=True):
        pytest.fail(report, pytrace=False)
    return None
