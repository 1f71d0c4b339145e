"""The cells of one agentic call, on a VM of its own.

A wasm stack cannot be suspended, so cells run in the caller's thread until a method really waits.
That cell is then abandoned while the method finishes in the caller's task. A worker thread replays
the call's cells against the recorded answers, which runs no method again, and from there on it
hands each use of `self` to the caller's task. This happens at most once in a call.
"""

import asyncio
import contextlib
import threading
import types
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Generator
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeAlias

from tracemark._support.values import Json, JsonObject
from tracemark.agents.sandbox import Sandbox
from tracemark.cells import CellOutcome, CellVMError, HostError
from tracemark.cells.data import Encoded, encode

# JSON, which is `Encoded` if it is a stored field's, or the text of an error.
Answer: TypeAlias = bytes | str
Answering: TypeAlias = Coroutine[Any, Any, Answer]
_STOPPED = "the cell was stopped"


class _Request(NamedTuple):
    name: str
    args: list[Json] | None


class CellRunner:
    """Runs one call's cells on `vm`, as its `Bridge`. `answer` serves their uses of `self`."""

    def __init__(
        self,
        vm: Sandbox,
        variables: JsonObject,
        fuel: int | None,
        answer: Callable[[str, list[Json] | None], Answering],
    ) -> None:
        self._vm, self._fuel, self._answer = vm, fuel, answer
        # A copy, since a driver or a listener could change the arguments before a replay.
        self._variables = Encoded(encode(variables))
        self._cells: list[str] = []
        self._answers: deque[tuple[str, Answer]] = deque()
        # A field read in a loop is kept once.
        self._distinct: dict[Answer, Answer] = {}
        self._waiting: tuple[str, Answering, object] | None = None
        self._failure: BaseException | None = None
        self._worker: _Worker | None = None

    def start(self) -> None:
        """Reset the VM to the call's arguments."""
        self._vm.reset(variables=self._variables, bridge=self)

    def close(self) -> bool:
        """Let go of the agent. False if a worker may still be using the VM."""
        if self._worker and self._worker.is_abandoned:
            return False
        self.__dict__.clear()
        return True

    async def run(self, code: str) -> CellOutcome:
        """Run the next cell."""
        if self._worker:
            return await self._worker.serve(lambda: self._vm.run(code, self._fuel), self._answer)
        self._cells.append(code)
        outcome = self._vm.run(code, self._fuel)
        if self._failure:
            raise self._failure
        if self._waiting is None:
            return outcome
        name, steps, pending = self._waiting
        self._answers.append((name, await _resume(steps, pending)))
        self._distinct.clear()
        self._worker = worker = _Worker()
        return await worker.serve(lambda: self._replay(worker), self._answer)

    def field(self, name: str) -> Encoded:
        """Answer `self.name`."""
        return self._ask(name, None)

    def call(self, name: str, args: list[Json]) -> Encoded:
        """Answer `self.name(args)`."""
        return self._ask(name, args)

    def _ask(self, name: str, args: list[Json] | None) -> Encoded:
        if self._worker is None:
            answer = self._answer_here(name, args)
        elif not self._answers:
            answer = self._worker.ask(_Request(name, args))
        else:
            recorded, answer = self._answers.popleft()
            if recorded != name:
                answer, self._failure = _STOPPED, CellVMError("the VM is not deterministic")
        # No cell can catch an error, so this always ends it.
        if isinstance(answer, str):
            raise HostError(answer)
        return Encoded(answer)

    def _answer_here(self, name: str, args: list[Json] | None) -> Answer:
        steps = self._answer(name, args)
        try:
            self._waiting = name, steps, steps.send(None)
        except StopIteration as finished:
            answer = self._distinct.setdefault(finished.value, finished.value)
            self._answers.append((name, answer))
            return answer
        except BaseException as error:
            self._failure = error
        return _STOPPED

    def _replay(self, worker: "_Worker") -> CellOutcome:
        self.start()
        for code in self._cells:
            outcome = self._vm.run(code, self._fuel)
            if self._failure:
                raise self._failure
            if worker.is_abandoned:
                break
        return outcome


class _Worker:
    """Runs a cell in a thread of its own. A shared pool could fill up with cells that wait."""

    def __init__(self) -> None:
        self.is_abandoned = False
        self._loop = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[_Request | CellOutcome | BaseException] = asyncio.Queue()
        self._replies: SimpleQueue[Answer] = SimpleQueue()
        # A stored field stays the same until the host's code runs, so reading it again needs no
        # change of thread. The caller's task hears of such reads with the next message.
        self._stored: dict[str, Answer] = {}
        self._repeats: deque[_Request] = deque()

    async def serve(
        self,
        cell: Callable[[], CellOutcome],
        answer: Callable[[str, list[Json] | None], Awaitable[Answer]],
    ) -> CellOutcome:
        self._stored.clear()
        threading.Thread(target=self._work, args=[cell], name="tracemark cell", daemon=True).start()
        try:
            while True:
                message = await self._inbox.get()
                while self._repeats:
                    await answer(*self._repeats.popleft())
                if not isinstance(message, _Request):
                    break
                self._replies.put(await answer(*message))
        except BaseException:
            self.is_abandoned = True
            self._replies.put(_STOPPED)
            raise
        if isinstance(message, BaseException):
            raise message
        return message

    def ask(self, request: _Request) -> Answer:
        if request.args is None and request.name in self._stored and not self.is_abandoned:
            self._repeats.append(request)
            return self._stored[request.name]
        self._post(request)
        answer = self._replies.get()
        if type(answer) is Encoded:
            self._stored[request.name] = answer
        else:
            self._stored.clear()
        return answer

    def _work(self, cell: Callable[[], CellOutcome]) -> None:
        try:
            self._post(cell())
        except BaseException as error:
            self._post(error)

    def _post(self, message: _Request | CellOutcome | BaseException) -> None:
        with contextlib.suppress(RuntimeError):  # The loop may have closed on a cancelled call.
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, message)


@types.coroutine
def _resume(steps: Answering, pending: object) -> Generator[Any, Any, Answer]:
    """Await a coroutine that has already yielded `pending`."""
    while True:
        advance: Callable[[Any], object] = steps.send
        try:
            given = yield pending
        except BaseException as error:
            advance, given = steps.throw, error
        try:
            pending = advance(given)
        except StopIteration as finished:
            answer: Answer = finished.value
            return answer
