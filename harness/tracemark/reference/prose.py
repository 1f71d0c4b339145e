"""Tell an answer that stands by itself from one that the prose only mentions."""

# ruff: noqa: RUF001  (models write these look-alike characters)

import re

from tracemark.reference.disclaimers import disowns, retracts
from tracemark.reference.reply_tokens import INVISIBLE

# Code fences, Markdown's emphasis, and characters that take no room. A fence's label stays as
# prose unless it is a language, since it may name a tool or a draft.
_LANGUAGE = r"j(?:ava)?s(?:cript)?|t(?:ype)?s(?:cript)?|py(?:thon)?|(?:plain)?te?xt|ya?ml|markdown"
_DECORATION = re.compile(
    rf"(?:`{{3,}}+|~{{3,}}+)(?i:json[c5l]?|(?:{_LANGUAGE})(?=\s))?|[`*{INVISIBLE}]"
)
_ENDS_A_SENTENCE = (*".!?:。！？：",)
_LINE_OPENING = re.compile(r"[\s>#-]*+(?i:json)?")
# A line that is a word or two between signs that no prose has, such as `=== PLAN ===`.
_MARKER_LINE = re.compile(
    r"""^[ \t]*+ (?: (?:[\[(<|§«「⟪]|[-=@%+]{2})[^\w\s]{0,8}+[ ]? | / | \\begin\{ )
        /?(?P<words>[^\W\d]\w{1,30}+(?:[ ]\w{1,30}+)?) [ ]?[^\w\s]{0,8}+ [ \t\r]*+$""",
    re.VERBOSE | re.MULTILINE,
)
_NAMES_THE_ANSWER = re.compile(r"answer|result|output|response|final|json|cell|^end$", re.I)
_HEADING = r"(?im)^[ \t>#]*+(?:%s)[ \t]*+(?::|\r?$)"
_REASONING_HEADING = re.compile(_HEADING % "(?:thinking|thoughts?|reasoning|analysis)(?: process)?")
_ANSWER_HEADING = re.compile(_HEADING % "(?:final )?(?:answer|response)|final")
_CLOSES_THE_LINE = re.compile(r"[,;]?\s*+(?:\Z|//|/\*|#)|[.!。！](?![.\d])")


def undecorated(prose: str) -> str:
    """`prose` without code fences, emphasis and zero-width characters."""
    return _DECORATION.sub("", prose)


def is_draft(before: str, after: str) -> bool:
    """Whether undecorated prose sets the item between its two pieces apart from the answer.

    It does by a lead-in such as "This would be wrong:", by taking the item back, by a line that
    looks like markup, or by a heading of reasoning above it and a heading of the answer below it.
    """
    markers = (line["words"] for line in _MARKER_LINE.finditer(before))
    return bool(
        disowns(before)
        or retracts(after)
        or not all(map(_NAMES_THE_ANSWER.search, markers))
        or (_ANSWER_HEADING.search(after) and _REASONING_HEADING.search(before))
    )


def stands_alone(before: str, after: str) -> bool:
    """Whether the item between two pieces of undecorated prose is outside any sentence.

    It is if it starts a line or follows a colon or a sentence, and no sentence goes on after it.
    """
    lead_in = before.rstrip()
    if lead_in.endswith(("(", "=")) and after.lstrip().startswith((")", ",")):
        return False  # It is an argument.
    introduced = not lead_in or (lead_in.endswith(_ENDS_A_SENTENCE) and not lead_in.endswith("..."))
    if not introduced and not _LINE_OPENING.fullmatch(before.rpartition("\n")[2].strip()):
        return False
    rest_of_line = after.partition("\n")[0].strip()
    if not rest_of_line:
        # A sentence may run over several lines.
        return introduced or not after.lstrip()[:1].islower()
    is_emoji = not rest_of_line[0].isalnum() and rest_of_line[0] >= "☀" and len(rest_of_line) <= 2
    return rest_of_line[0].isupper() or is_emoji or bool(_CLOSES_THE_LINE.match(rest_of_line))
