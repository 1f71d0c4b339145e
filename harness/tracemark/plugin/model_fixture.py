"""The value of the `scripted_model` fixture, and its verdict on a test."""

import socket
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any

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
_REAL_HOSTS = ("api.openai.com", "api.anthropic.com")
_EARLY_CLIENT = (
    "a client that was built before the fixture, as at import or in another test, keeps its own "
    "URL: build it in the test, or set its base_url to the script's url"
)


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
        left = self._player.leftovers() if unused else []
        if left and not self.requests and not self._player.faults:
            left[-1] = left[-1]._replace(note=f"no request came; {_EARLY_CLIENT}")
        found = self._player.faults + left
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
        self._resolve = socket.getaddrinfo
        self._patch.setattr(socket, "getaddrinfo", self._resolve_unless_real)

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

    def _resolve_unless_real(self, host: str | bytes | None, *args: Any, **kwargs: Any) -> object:
        """A client that has not seen the variables would spend the user's real key."""
        name = host.decode("latin-1") if isinstance(host, bytes) else host
        if name not in _REAL_HOSTS:
            return self._resolve(host, *args, **kwargs)
        fault = Mismatch(("model",), f"a request to {name} was stopped", 0, _EARLY_CLIENT)
        self._models[-1]._player.faults.append(fault)
        raise socket.gaierror(socket.EAI_FAIL, f"scripted_model: {fault.summary}")

    def judge(self, error: BaseException | None, *, unused: bool = True) -> None:
        """Fail the test with the faults not yet reported, or add them to the `error` that ended it.

        With `unused`, replies that are left count too.
        """
        __tracebackhide__ = True
        # A test that stops early leaves replies unused, which would tell nothing new.
        unused = unused and error is None
        faults = [fault for model in self._models for fault in model._new_faults(unused=unused)]
        lines = (f"scripted_model: {f.summary}" + (f.note and f"\n  {f.note}") for f in faults)
        if not (report := printable("\n".join(lines))):
            return
        if error is None:
            pytest.fail(report, pytrace=False)
        error.add_note(report)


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
