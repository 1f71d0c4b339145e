"""A recorded run's replies and results, as the entries of a script."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tracemark._support.values import Json, JsonObject
from tracemark.explore.archives.mocks import Mocks
from tracemark.explore.archives.reading import PublicEvent, as_object, as_objects
from tracemark.explore.archives.recorded_run import ROUND_FAILED, UNREADABLE, RecordedRun, Step
from tracemark.explore.archives.scrubbing import HIDDEN, is_hidden
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.queries import model_capabilities
from tracemark.reference.replies import UnreadableReply, parse_json, parse_reply

REJECTED = "semantic_output"
_NOT_KEPT = "the archive does not keep the message"
_BY_TYPE: JsonObject = {"null": None, "number": 0, "array": [], "object": {}}


@dataclass
class Turn:
    """One reply, or one visit of a deterministic stage, and the calls that it led to."""

    stage: str
    reply: JsonObject = field(default_factory=dict)
    # By capability, in the order of the calls.
    results: defaultdict[str, deque[JsonObject]] = field(default_factory=lambda: defaultdict(deque))
    # A validator refused the reply.
    is_rejected: bool = False
    # The reply is hidden, and `reply` is made from what the run did next.
    is_inferred: bool = False


class TurnReader:
    """Splits a run into turns. `is_enveloped` says whether its calls came in envelopes."""

    def __init__(self, run: RecordedRun, mocks: Mocks) -> None:
        self._run, self._mocks = run, mocks
        self.is_enveloped = _uses_envelopes(run)

    def turns(self) -> Iterator[Turn]:
        """Each turn, in order."""
        run = self._run
        starts = [index for index, step in enumerate(run.steps) if self._starts_a_turn(step)]
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            first, *later = run.steps[start:end]
            turn = Turn(first.public.stage_id)
            turn.is_rejected = any(step.public.metadata.category == REJECTED for step in later)
            if first.public.kind == "model_retry":
                turn.reply = {"malformed": _NOT_KEPT}
            elif first.public.kind == "model_completed":
                reply = self._reply(first, later)
                turn.reply, turn.is_inferred = reply or self._inferred(later), reply is None
            for index, step in enumerate(later):
                if step.public.kind in ("tool_call_completed", "tool_call_failed"):
                    result = self._result(step, later[index + 1 : index + 2])
                    turn.results[step.public.capability].append(result)
            yield turn
        if run.error and run.ends_in_a_request:
            stage = next((e.stage_id for e in reversed(run.archive.events) if e.stage_id), "")
            key = "malformed" if run.error == "ModelOutputValidationError" else "error"
            yield Turn(stage, {key: f"{run.error}; {_NOT_KEPT}"})

    def _starts_a_turn(self, step: Step) -> bool:
        public = step.public
        if public.kind == "stage_started":
            return self._run.nodes[public.stage_id].execution.kind == "tool"
        return public.kind == "model_completed" or public.metadata.category in UNREADABLE

    def _reply(self, completed: Step, later: Sequence[Step]) -> JsonObject | None:
        run, public = self._run, completed.public
        if (response := run.responses.get(public.model_call_id)) is None:
            return None
        calls = as_objects(response.get("tool_calls"))
        if calls and not self.is_enveloped:
            names = [run.restore.value(call.get("name")) for call in calls]
            if any(map(is_hidden, names)):
                return None
            args = [run.restore.fields(c.get("arguments"), ["path"], typed=True) for c in calls]
            return {"calls": list(map(self._call, names, args))}
        size = None if calls else public.metadata.response_bytes
        if (text := run.restore.reply_text(response.get("content"), size)) is None:
            return None
        return self._text_reply(public.stage_id, text, later[0].public if later else public)

    def _text_reply(self, stage: str, text: str, following: PublicEvent) -> JsonObject:
        is_enveloped = self.is_enveloped and bool(model_capabilities(self._run.nodes[stage]))
        was_retried = following.metadata.category == "stage_output"
        try:
            value, is_strict = parse_json(text), True
        except (ValueError, UnreadableReply):
            value, is_strict = _repaired(text, is_complete=False), False
        match value:
            case {"kind": "tool_call", "tool": str(tool), "args": dict(args)} if is_enveloped:
                if is_strict or not was_retried:
                    return {"calls": [self._call(tool, args)]}
            case {"kind": "final", "output": dict(output)} if is_enveloped and is_strict:
                return {"output": output}
            case dict() if is_strict and not is_enveloped:
                return {"output": value}
        was_refused = was_retried or following.metadata.error_type == "ModelOutputValidationError"
        is_repairable = not is_strict and _repaired(text, is_complete=True) is not None
        if was_refused and (is_repairable or not text):
            # By design a runtime may ask again where the reference repairs or gives up.
            return {"malformed": text or "the reply is empty"}
        return {"text": text}

    def _call(self, tool: Json, args: JsonObject) -> JsonObject:
        return {"tool": self._mocks.name_of(str(tool)), "args": args}

    def _inferred(self, later: Sequence[Step]) -> JsonObject:
        """A reply that leads to the steps `later`."""
        if calls := list(self._attempted_calls(later)):
            return {"calls": calls}
        for public in (step.public for step in later):
            if public.kind == "stage_completed":
                return {"output": self._run.output(public, typed=True)}
            if public.metadata.category == ROUND_FAILED:
                return {"calls": [self._call(HIDDEN, {})]}
        is_empty = self._run.error == "ModelProviderError" and not self._run.ends_in_a_request
        return {
            "text": "" if is_empty and later and later[0].public.kind == "run_failed" else HIDDEN
        }

    def _attempted_calls(self, later: Sequence[Step]) -> Iterator[JsonObject]:
        """The calls that the model asked for, as against those that policies required."""
        capability, owed = "", 0
        bound: JsonObject = {}
        for step in later:
            kind, public = step.public.kind, step.public
            if kind == "policy_checked":
                capability = capability or public.capability
                bound |= step.args if public.capability == capability else {}
                owed += len(step.policy.requires or ()) if step.policy else 0
                continue
            if kind == "tool_call_started" and owed:
                owed -= 1
                continue
            if kind == "tool_call_started":
                yield self._call(public.tool_name, self._run.args(public, typed=True))
            elif capability and kind in ("policy_denied", "tool_call_failed", "run_failed"):
                hidden = dict.fromkeys(required_params(CATALOG.get(capability, {})), HIDDEN)
                yield self._call(self._mocks.first(capability), hidden | bound)
            else:
                continue
            capability, owed, bound = "", 0, {}

    def _result(self, ended: Step, following: Sequence[Step]) -> JsonObject:
        run, public = self._run, ended.public
        kept = run.results.get(public.tool_call_id, {})
        if public.kind == "tool_call_failed":
            return {"error": str(run.restore.value(kept.get("message")) or _NOT_KEPT)}
        if result := as_object(kept.get("result")):
            return {"value": run.restore.fields(result, run.paths_of(public), typed=True)}
        if "result" in kept:
            return {"value": run.restore.value(kept["result"], typed=True)}
        then = following[0].public if following else public
        if then.kind == "stage_completed":
            return {"value": run.output(then, typed=True)}
        # Both runtimes refuse a call on a `false`, so what follows shows a hidden bool.
        stand_ins = _BY_TYPE | {"boolean": then.kind != "policy_denied"}
        return {"value": stand_ins.get(public.metadata.result_type, HIDDEN)}


def _repaired(text: str, *, is_complete: bool) -> Json:
    """The object that the reference reads. `is_complete` lets it add a missing last brace."""
    with suppress(UnreadableReply):
        return parse_reply(text, lambda given: is_complete)
    return None


def _uses_envelopes(run: RecordedRun) -> bool:
    """The archive does not name the protocol, but the runtime's own instructions describe it."""
    return any(
        "tagged JSON envelope" in str(first.get("content"))
        for request in run.requests.values()
        for first in as_objects(request.get("messages"))[:1]
    )
