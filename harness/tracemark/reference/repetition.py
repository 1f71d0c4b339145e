"""Notice a streamed reply that has fallen into a loop."""

import re

CHECK_EVERY = 64
MAX_UNIT = 512
PHRASE_REPEATS = 6
PHRASE_CHARS = 512
DATA_CHARS = 4096

_WORD = re.compile(r"[^\W\d]+")
# Constants, an exponent's letter, and the letters of `\n` and `\t`.
_WORDS_OF_DATA = frozenset({"true", "false", "null", "True", "False", "None", "e", "E", "n", "t"})
_DELIMITED_SCALAR = re.compile(r"(?:\d|[Tt]rue|[Ff]alse|null|None)[,;\s\\]")
_ROWS = re.compile(r"""[\]}]\s*+,\s*+[\[{]|\|\s*+(?:\n|\\n)\s*+\|""")
_STRINGS = re.compile(r"""["']\s*+,\s*+(?:[-\d"'\\]|true|false|null)""")
_KEY = re.compile(r"""["']\s*+:""")


class RepetitionGuard:
    """Watches one reply. It looks at fixed offsets, so chunking cannot change its verdict."""

    __slots__ = ("_looping", "_tail", "_unchecked")

    def __init__(self) -> None:
        self._tail = ""
        self._unchecked = ""
        self._looping = False

    def feed(self, text: str) -> bool:
        """Take the next piece of the reply. True, from then on, once its tail is a loop."""
        if self._looping:
            return True
        self._unchecked = pending = self._unchecked + text
        if len(pending) < CHECK_EVERY:
            return False
        whole_blocks = len(pending) - len(pending) % CHECK_EVERY
        self._unchecked = pending[whole_blocks:]
        for start in range(0, whole_blocks, CHECK_EVERY):
            self._tail = (
                self._tail[CHECK_EVERY - DATA_CHARS :] + pending[start : start + CHECK_EVERY]
            )
            # repetition.interrupts
            if _ends_in_loop(self._tail):
                self._looping = True
                break
        return self._looping


def _ends_in_loop(tail: str) -> bool:
    # If the tail repeats, its end occurs again exactly one unit earlier.
    last = len(tail) - PHRASE_CHARS
    if last <= 0:
        return False
    earlier = tail.rfind(tail[last:], max(last - MAX_UNIT, 0), -1)
    if earlier < 0:
        return False
    period = last - earlier
    # repetition.valid-passes
    span = DATA_CHARS if _looks_like_data(tail[-period:]) else PHRASE_REPEATS * period
    return len(tail) >= span and tail.endswith(tail[-span:-period])


def _looks_like_data(unit: str) -> bool:
    """Whether a valid reply might repeat `unit` at length: list items and table rows."""
    # The unit starts anywhere, so only its repetition shows each of its seams whole.
    text = unit * 3
    if _ROWS.search(text):
        return True
    if _KEY.search(text):
        return False
    if _STRINGS.search(text):
        return True
    whole_words = _WORD.findall(text)[1:-1]
    return _WORDS_OF_DATA.issuperset(whole_words) and bool(_DELIMITED_SCALAR.search(text))
