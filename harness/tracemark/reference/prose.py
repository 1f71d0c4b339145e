"""Tell an answer that stands by itself from one that a sentence only mentions."""

# ruff: noqa: RUF001  (models write these look-alike characters)

import re

from tracemark.reference.reply_tokens import INVISIBLE

# Code fences, Markdown's emphasis, and characters that take no room.
_DECORATION = re.compile(rf"(?:`{{3,}}+|~{{3,}}+)(?i:json[c5]?|[\w+-]++(?=\s))?|[`*{INVISIBLE}]")
_ENDS_A_SENTENCE = (*".!?:。！？：",)
_LINE_OPENING = re.compile(r"[\s>#-]*+(?i:json)?")
_CLOSES_THE_LINE = re.compile(r"[,;]?\s*+(?:\Z|//|/\*|#)|[.!。！](?![.\d])")


def undecorated(prose: str) -> str:
    """`prose` without code fences, emphasis and zero-width characters."""
    return _DECORATION.sub("", prose)


def stands_alone(before: str, after: str) -> bool:
    """Whether the item between two pieces of undecorated prose is outside any sentence.

    It is if it starts a line or follows a colon or a sentence, and no sentence goes on after it.
    """
    lead_in = before.rstrip()
    introduced = not lead_in or (
        lead_in.endswith(_ENDS_A_SENTENCE) and not lead_in.endswith(("e.g.", "..."))
    )
    if not introduced and not _LINE_OPENING.fullmatch(before.rpartition("\n")[2].strip()):
        return False
    rest_of_line = after.partition("\n")[0].strip()
    if not rest_of_line:
        # A sentence may run over several lines.
        return introduced or not after.lstrip()[:1].islower()
    is_emoji = not rest_of_line[0].isalnum() and rest_of_line[0] >= "☀" and len(rest_of_line) <= 2
    return rest_of_line[0].isupper() or is_emoji or bool(_CLOSES_THE_LINE.match(rest_of_line))
