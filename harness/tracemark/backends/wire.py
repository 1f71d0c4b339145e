"""The harness's end of the backend protocol, over any channel of lines."""

import time
from collections.abc import Callable

from tracemark.backends.base import BackendFault, Unsupported
from tracemark.backends.conversation import Conversation, Play, play_on_shared_provider
from tracemark.backends.lines import Channel, decode, quote
from tracemark.protocol import messages
from tracemark.protocol.features import feature_fault
from tracemark.protocol.jobs import BackendInfo, Job, Mode, Outcome
from tracemark.suite.script import EndlessRunError, ScriptPlayer

DEFAULT_TIMEOUT = 10.0
_MAX_FAILED_STARTS = 2


class WireBackend:
    """A `Backend` over the protocol. `connect` installs what it needs, and opens a channel."""

    def __init__(
        self,
        connect: Callable[[], Channel],
        *,
        timeout: float | None = None,
        start_timeout: float | None = None,
        play: Play = play_on_shared_provider,
    ) -> None:
        self._connect, self._play = connect, play
        self._timeout = timeout or DEFAULT_TIMEOUT
        self._start_timeout = start_timeout or max(self._timeout, DEFAULT_TIMEOUT)
        self._running: tuple[Channel, BackendInfo] | None = None
        self._failed_starts: list[BackendFault] = []
        self._runs = 0
        self._run_ids: set[str] = set()

    def start(self) -> BackendInfo:
        if self._running is None:
            if len(self._failed_starts) >= _MAX_FAILED_STARTS:
                raise self._failed_starts[-1].with_traceback(None)
            channel = self._connect()
            try:
                self._running = channel, self._handshake(channel)
            except BackendFault as fault:
                self._failed_starts.append(_abandon(channel, fault, "before its hello, "))
                raise self._failed_starts[-1] from None
            except BaseException:
                channel.close(gently=False)
                raise
            self._failed_starts.clear()
        return self._running[1]

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        """Run one job. `script` may start another while the backend waits for its answer."""
        info = self.start()
        assert self._running is not None
        channel = self._running[0]
        self._runs += 1
        try:
            conversation = Conversation(channel, info, self._runs, job, script)
            done, details = conversation.hold(self._timeout + job.extra_seconds, self._play)
        except BaseException as error:
            # An inner job has already ended the backend.
            if self._running is None:
                raise
            self._running = None
            if isinstance(error, EndlessRunError):
                raise _abandon(channel, BackendFault("protocol-error", str(error))) from None
            if isinstance(error, BackendFault):
                raise _abandon(channel, error) from None
            channel.close(gently=False)
            raise
        channel.log()
        if done.status == "unsupported":
            raise Unsupported(done.message or "the backend gave no reason")
        if stamp := next(filter(None, details.event_ids), None):
            details.repeats_run_id = (run_id := str(stamp["run_id"])) in self._run_ids
            self._run_ids.add(run_id)
        ending = done.status, done.output, done.error, done.message, done.phase
        return Outcome(*ending, done.ir, details)

    def close(self) -> None:
        running, self._running = self._running, None
        if running and (late := running[0].close(gently=True).strip()):
            raise BackendFault("protocol-error", f"after its last case it sent {quote(late)}")

    def _handshake(self, channel: Channel) -> BackendInfo:
        hello = decode(channel.receive(time.monotonic() + self._start_timeout))
        if not isinstance(hello, messages.Hello):
            raise BackendFault("protocol-error", f"it sent `{hello.type}`")
        lacked = (name for mode in hello.modes for name in mode.lacks)
        if fault := feature_fault([*hello.features, *lacked]):
            raise BackendFault("protocol-error", f"it declares an {fault}")
        features = frozenset(hello.features) | {hello.action_protocol}
        declared = (Mode(m.name, frozenset(m.lacks), m.events, m.reuses_agent) for m in hello.modes)
        modes = tuple(declared) or (Mode(),)
        return BackendInfo(hello.name, hello.version, features, hello.action_protocol, modes)


def _abandon(channel: Channel, fault: BackendFault, when: str = "") -> BackendFault:
    channel.close(gently=False)
    log = channel.log().strip()
    return BackendFault(fault.verdict, f"{when}{fault}" + (f"\nits stderr:\n{log}" if log else ""))
