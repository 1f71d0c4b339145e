"""Find the one cell that a model's reply holds. docs/replies.md gives the rules."""

import re
from typing import NamedTuple

from tracemark.reference.disclaimers import retracts
from tracemark.reference.markup import split_answer
from tracemark.reference.prose import is_draft, stands_alone, undecorated
from tracemark.reference.reply_tokens import INVISIBLE, UnreadableReply

_CELL_LABELS = ("cellscript", "cell")
# A fence, or a string where code can have one.
_DATA = r"""```|(?m:^[\ \t]*+~~~)|[(\[=,:+]\ ?["']"""
_STRING = r""" "(?>(?:[^"\\\n]++|\\.)*)" | '(?>(?:[^'\\\n]++|\\.)*)' """
_STRING_IN_CODE = re.compile(rf".\ ?(?:{_STRING})", re.VERBOSE)
_OPENING = re.compile(
    r"[ \t]*+(?P<fence>`{3,}+|~{3,}+)"
    r"(?:[ \t]*+(?P<label>[\w+#.-]*+)(?P<more>[^`\n]*+)(?P<newline>\n))?"
)
_IN_BLOCK = re.compile(
    rf"\\. | {_STRING} | (?:\#|//)[^\n]*+ | (?P<fence>`{{3,}}+|~{{3,}}+)(?!\w)", re.VERBOSE
)
# Prose such as "Sorry (really)" is valid cellscript, so a bare reply must open as only code does.
_OPENS_AS_CODE = re.compile(
    r"(?:(?:let|const|var)\s+)?\w+\s*=[^=]|self\.\w|(?:return_result|print)\(|(?:if|for|while)\s*\("
)
_STRING_OR_COMMENT = re.compile(
    r""" "(?>(?:[^"\\]++|\\.)*)"? | '(?>(?:[^'\\]++|\\.)*)'?
      | (?:\#|//)[^\n]*+ | /\*.*?(?:\*/|\Z) """,
    re.VERBOSE | re.DOTALL,
)
# In `self.clear() would be wrong`, the call would run before the first word failed as a variable.
_WORD = r"\b(?!(?:let|const|var|if|else|while|for|in|of|return)\b)[^\W\d]++"
_TWO_WORDS = re.compile(rf"{_WORD}[ ]{_WORD}\b(?![ ]?[=(])")


class _Block(NamedTuple):
    label: str
    code: str
    inline: bool


def find_cell(reply: str) -> str | None:
    """The only fenced block, else the only one labelled `cellscript`, or a reply that is all code.

    None if the reply must be asked for again.
    """
    try:
        prose, blocks = split_answer(reply, _DATA, _read_block)
    except UnreadableReply:
        return None
    if not blocks:
        code = prose[0].strip().strip(INVISIBLE)
        bare = _STRING_OR_COMMENT.sub("0", code)
        is_code = _OPENS_AS_CODE.match(code) and not (_TWO_WORDS.search(bare) or retracts(bare))
        return code if is_code else None
    prose = [undecorated(piece) for piece in prose]
    if retracts(prose[-1]):
        return None
    offered = [
        (block, is_draft(before, after))
        for block, before, after in zip(blocks, prose, prose[1:], strict=False)
        if not block.inline or stands_alone(before, after)
    ]
    labelled = [block for block, _ in offered if block.label in _CELL_LABELS]
    cells = {block.code for block in labelled or blocks}
    # The signs of a draft are only hints, so they refuse a block and never choose between two.
    meant = {block.code for block, draft in offered if not draft}
    return cells.pop() or None if len(cells) == 1 and cells <= meant else None


def _read_block(text: str, start: int) -> tuple[_Block | None, int]:
    opening = _OPENING.match(text, start)
    if opening is None:
        string = _STRING_IN_CODE.match(text, start)
        return None, string.end() if string else start + 1
    fence, label, begin = opening["fence"], opening["label"] or "", opening.end()
    if re.search(r"[(;]|\s=", opening["more"] or ""):
        label, begin = "", opening.end("fence")  # The code starts on the fence's own line.
    for piece in _IN_BLOCK.finditer(text, begin):
        if (piece["fence"] or "").startswith(fence):
            code = text[begin : piece.start()].strip()
            return _Block(label.lower(), code, inline=not opening["newline"]), piece.end()
    raise UnreadableReply("The reply ends inside a code block.")
