"""Source text as tokens, in two ways that one parser reads.

`Scanner` is exact: it tries only what the grammar allows next, so that no word is reserved, and
its tokens know their offsets. `Words` splits the whole text with one call, which is several times
quicker. It gives up on any fault, and on rare spellings such as `stageA` or `A . x`.
"""

import re
from dataclasses import dataclass
from typing import Protocol

from tracemark.dsl.syntax import SourceFault, token_at


@dataclass(frozen=True, slots=True)
class Terminal:
    """A class of tokens, and what messages call it."""

    label: str
    pattern: re.Pattern[str]


def _terminal(label: str, pattern: str) -> Terminal:
    return Terminal(label, re.compile(pattern))


_NAME = r"[A-Za-z][A-Za-z0-9_]*+"
NAME = _terminal("a name", _NAME)
CAPABILITY = _terminal("a capability", rf"{_NAME}(?:\.{_NAME})*+")
ANNOTATION = _terminal("`@entry`, `@exit`", f"@{_NAME}")
NOT = _terminal("`not`", r"not(?![A-Za-z0-9_])")
COMPARATOR = _terminal("a comparison", r"[<>]=?")
NUMBER = _terminal("a number", r"[0-9]++(?:\.[0-9]++)?")
LONG_STRING = _terminal("a string", r'"""[\s\S]*?"""')
STRING = _terminal("a string", r'"(?!"")(?:[^"\n\\]++|\\"?+)*+"')
JSON_STRING = _terminal("a string", r'"(?!"")(?:[^"\\]++|\\"?+)*+"')
JSON_NUMBER = _terminal("a number", r"-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")

_GAP = re.compile(r"[ \t\n]*+(?://[^\n]*+[ \t\n]*+)*+")
_END = "\0"
_WORD_FORMS = (
    _NAME,
    rf"[-{{}}:,()?+*/\]{_END}]|=>|\[\]?|(?<=\w)\.(?=[A-Za-z])",
    *(each.pattern.pattern for each in (STRING, LONG_STRING, NUMBER, ANNOTATION, COMPARATOR)),
)
# Anything else ends the list with an empty word, which nothing matches.
_WORD = re.compile(rf"{_GAP.pattern}(?:({'|'.join(_WORD_FORMS)})|[\s\S]++)")


class Tokens(Protocol):
    """What the parser reads. A method that finds what it looks for moves past it."""

    def accept(self, word: str) -> str | None:
        """`word`, if it comes next."""

    def expect(self, word: str) -> None:
        """Raise `SourceFault` unless `word` comes next."""

    def choose(self, words: tuple[str, ...]) -> str | None:
        """The one of `words` that comes next, if any."""

    def match(self, terminal: Terminal) -> str | None:
        """The next token, if it is a `terminal`."""

    def name(self) -> str:
        """The next token. Raises `SourceFault` unless it is a name."""

    def name_before(self, word: str) -> str:
        """The next token. Raises `SourceFault` unless it is a name, and `word` follows."""

    def capability(self) -> str:
        """The next token. Raises `SourceFault` unless it is names joined by dots."""

    def finish(self) -> None:
        """Raise `SourceFault` unless the text ends here."""

    def fault(self) -> SourceFault:
        """The fault of a next token that is nothing that was looked for."""


class Words(Tokens):
    """The quick reader. Its faults say nothing: read the text again with a `Scanner`."""

    def __init__(self, text: str) -> None:
        self._rest: list[str] = _WORD.findall(f"{text}\n{_END}")
        self._rest.reverse()

    def accept(self, word: str) -> str | None:
        return self._rest.pop() if self._rest[-1] == word else None

    def expect(self, word: str) -> None:
        if self._rest.pop() != word:
            raise self.fault()

    def choose(self, words: tuple[str, ...]) -> str | None:
        return self._rest.pop() if self._rest[-1] in words else None

    def match(self, terminal: Terminal) -> str | None:
        return self._rest.pop() if terminal.pattern.match(self._rest[-1]) else None

    def name(self) -> str:
        if (word := self._rest.pop()).isidentifier():
            return word
        raise self.fault()

    def name_before(self, word: str) -> str:
        if (name := self._rest.pop()).isidentifier() and self._rest.pop() == word:
            return name
        raise self.fault()

    def capability(self) -> str:
        name = self.name()
        while self.accept("."):
            name += f".{self.name()}"
        return name

    def finish(self) -> None:
        if self._rest != [_END]:
            raise self.fault()

    def fault(self) -> SourceFault:
        return SourceFault("syntax.grammar", "", 0, "")


class Scanner(Tokens):
    """The exact reader."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._move_to(0)

    def _move_to(self, offset: int) -> None:
        gap = _GAP.match(self._text, offset)
        assert gap
        self._offset = gap.end()
        self._expected: list[str | Terminal] = []

    def _take(self, text: str) -> str:
        token = token_at(text, self._offset)
        self._move_to(self._offset + len(text))
        return token

    def _found(self, token: str | None) -> str:
        if token is None:
            raise self.fault()
        return token

    def accept(self, word: str) -> str | None:
        self._expected.append(word)
        return self._take(word) if self._text.startswith(word, self._offset) else None

    def expect(self, word: str) -> None:
        self._found(self.accept(word))

    def choose(self, words: tuple[str, ...]) -> str | None:
        return next(filter(None, map(self.accept, words)), None)

    def match(self, terminal: Terminal) -> str | None:
        self._expected.append(terminal)
        found = terminal.pattern.match(self._text, self._offset)
        return self._take(found[0]) if found else None

    def name(self) -> str:
        return self._found(self.match(NAME))

    def name_before(self, word: str) -> str:
        name = self.name()
        self.expect(word)
        return name

    def capability(self) -> str:
        return self._found(self.match(CAPABILITY))

    def finish(self) -> None:
        if self._offset < len(self._text):
            self._expected.append(_END)
            raise self.fault()

    def fault(self) -> SourceFault:
        text, offset = self._text, self._offset
        if word := _CULPRIT.match(text, offset):
            message = f"unexpected {word[0]!r}"
        else:
            message, offset = "the source ends too early", len(text.rstrip())
        ahead = text[self._offset : self._offset + 10]
        hint = _advice(ahead, self._expected) or _listing(self._expected)
        return SourceFault("syntax.grammar", message, offset, hint)


_CULPRIT = re.compile(r'@?\w{1,40}|"[^"\n]{0,40}"|[=!<>&|]{1,2}|.', re.DOTALL)
# What stands at the error, what could have stood there, and the advice for that slip.
_HINTS: list[tuple[str, str | Terminal | None, str]] = [
    (
        r"==|!=|=(?!>)",
        COMPARATOR,
        "there is no `==`: use `.eq(...)` on text, `<` or `>` on numbers",
    ),
    (r"&&|\|\||!", None, "write `and`, `or` and `not`"),
    (r"[<>]", "and", "comparisons do not chain: write `a < b and b < c`"),
    (r"[eE][-+]?[0-9]", "and", "a number in a condition has no exponent"),
    (r'"""', LONG_STRING, 'close the string with """'),
    (r'"""', STRING, 'a policy takes "..." strings only'),
    (r'"', STRING, 'close the string on its line; only """...""" spans lines'),
    (r"['\u2018\u201c\u201d]", None, 'strings take straight double quotes: "..."'),
    (r"\s|[\u200b\ufeff]", None, "replace this invisible character with a plain space"),
    (r"#|/\*", None, "comments start with //"),
    (r"[,;]", NAME, "fields are separated by spaces or line breaks alone"),
    (r"input|policy", "stage", "`input` comes first, then `policy`, then the stages"),
]


def _advice(ahead: str, expected: list[str | Terminal]) -> str:
    if expected == ["."]:
        return "`input:` takes Stage.field; the entry stage gets the workflow's inputs by itself"
    for pattern, context, advice in _HINTS:
        if (context is None or context in expected) and re.match(pattern, ahead):
            return advice
    return ""


def _listing(expected: list[str | Terminal]) -> str:
    *others, last = sorted(set(map(_label, expected)))
    return f"expected {', '.join(others)} or {last}" if others else f"expected {last}"


def _label(expected: str | Terminal) -> str:
    if isinstance(expected, Terminal):
        return expected.label
    return "the end of the file" if expected == _END else f"`{expected}`"
