"""A planned walk, played to the reference as its model and its tools."""

from collections.abc import Iterator

from tracemark._support.values import Json, JsonObject
from tracemark.explore.coverage.measure import Requirements
from tracemark.explore.recording import Chooser
from tracemark.explore.simulate.unknowns import Fields
from tracemark.explore.simulate.walk import Visit, Walk
from tracemark.ir.catalog import CONFIRM
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest


def tool_name(capability: str) -> str:
    return capability.replace(".", "_")


class Player(Chooser):
    """Where the run goes past the walk's end, it gets plain values and no calls."""

    def __init__(self, walk: Walk) -> None:
        self._places = walk.chart.places
        self._planned = iter(walk.visits)
        self._visit = walk.visits[0]
        self._calls: Iterator[tuple[str, Fields]] = iter(())
        self._requirements = Requirements()

    def see(self, event: Event) -> None:
        if event["kind"] == "stage_started":
            place, visit = self._places[event["stage"]], next(self._planned, None)
            on_course = visit and visit.place is place
            self._visit = visit if visit and on_course else Visit(place, Fields.free(place.outputs))
            self._calls = iter(self._visit.calls)
        else:
            self._requirements.see(event)

    def reply(self, request: ModelRequest) -> JsonObject:
        if call := next(self._calls, None):
            return {"calls": [{"tool": tool_name(call[0]), "args": call[1].given()}]}
        return self._visit.fault or {"output": self._visit.outputs.given()}

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        visit, waiting = self._visit, self._requirements.waiting
        if visit.place.exec and not waiting:
            return visit.fault or {"value": visit.outputs.given()}
        if tool == tool_name(CONFIRM):
            return {"value": not waiting or waiting[-1].policy != visit.refuses}
        return {"value": "done"}
