"""A streamed reply: its pieces become events, and a reply that repeats itself is interrupted."""

from collections import defaultdict

from tracemark._support.surrogates import split_open_half, well_formed
from tracemark.protocol.exchange import Delta, Failure, Reply
from tracemark.reference.repetition import RepetitionGuard
from tracemark.reference.requests import Listener, ReadStream, Steps


def read_stream(
    stage: str, piece: Delta | Reply | Failure, emit: Listener
) -> Steps[Reply | Failure]:
    """Read on from the first `piece`, and return what ends the stream (stream.whole-reply)."""
    guards: defaultdict[str, RepetitionGuard] = defaultdict(RepetitionGuard)
    # By channel, the first half of a character whose second has not come yet.
    halves: defaultdict[str, str] = defaultdict(str)
    while isinstance(piece, Delta):
        channel = piece.channel  # stream.channels
        whole, halves[channel] = split_open_half(halves[channel] + piece.text)
        text = well_formed(whole)
        # stream.deltas
        if emit:
            emit({"kind": "model_delta", "stage": stage, "channel": channel, "text": text})
        if guards[channel].feed(text):
            yield ReadStream.INTERRUPT
            return Reply(finish="interrupt")
        piece = yield ReadStream.NEXT
    return piece
