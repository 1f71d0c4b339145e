"""Separate a model's answer from the reasoning and markup of its chat template.

Known reasoning is dropped. Any other markup might enclose a draft or a call's arguments, so a reply
that holds some is unreadable. docs/replies.md says which models write what.
"""

# ruff: noqa: RUF001  (models write these look-alike characters)

import functools
import re
from collections.abc import Callable
from typing import TypeVar

from tracemark._support.values import show
from tracemark.reference.reply_tokens import UnreadableReply

_T = TypeVar("_T")

# Each opening marker with the markers that close it. All tables are in lower case.
_REASONING = {
    "<think>": ("</think>", "</thinking>"),
    "<thinking>": ("</think>", "</thinking>"),
    "<thought>": ("</thought>",),
    "<reasoning>": ("</reasoning>",),
    "<seed:think>": ("</seed:think>",),
    "<mm:think>": ("</mm:think>",),
    "<longcat_think>": ("</longcat_think>",),
    "[think]": ("[/think]",),
    "◁think▷": ("◁/think▷",),
    "<|think|>": ("<|/think|>", "<|content|>"),
    "<|channel>": ("<channel|>",),
    "<unused94>": ("<unused95>",),
    "<|start_thinking|>": ("<|end_thinking|>",),
    "<|begin_of_thought|>": ("<|end_of_thought|>",),
    "<|inner_prefix|>": ("<|inner_suffix|>",),
    "here is my thought process:": ("here is my response:", "here's my response:"),
    "here's my thought process:": ("here is my response:", "here's my response:"),
    "here are my reasoning steps:": ("[begin final response]",),
    "thinking...": ("...done thinking.",),  # Ollama's command line.
    "analysis": ("assistantfinal",),  # Harmony, decoded without its special tokens.
}
_REASONING_ENDS = frozenset(end for ends in _REASONING.values() for end in ends)
_AROUND_ANSWER = re.compile(
    r"""
      </?(?:answer|final_answer|response|b|i|em|strong|code|pre|p)> | <br\ ?/?>
    | <\|(?:start|end)_(?:response|text)\|> | <\|(?:begin|end)_of_(?:solution|box)\|>
    | \[end\ final\ response\]
    """,
    re.VERBOSE,
)
_END_OF_TURN = re.compile(
    r"""
      <\|(?:im_end|eot_id|eot|end|return|endoftext|end_of_text|end_of_turn_token|assistant_end)\|>
    | </s> | <(?:seed:)?eos> | <end_of_turn> | <turn\|> | <｜end▁of▁sentence｜> | \[\|endofturn\|\]
    """,
    re.VERBOSE,
)
_CALL = re.compile(r"tool|function|call|invoke|action|python|>>>")

# Whatever has the form of markup, known or not. Bounded repeats keep the search linear.
_MARKER = r"""
      (?P<harmony>(?:<\|start\|>assistant[^<]{0,80}+)? <\|channel\|>(?P<channel>\w{1,20}+)
        [^<]{0,80}+ (?:<\|constrain\|>[^<]{0,80}+)? <\|message\|>)
    | (?P<mention>`[<\[][^`\s{}]{1,60}+`
        | (?<=\w)<(?i:string|number|integer|boolean|object|str|int|bool)>)
    | </?[^\W\d][\w:.-]{0,60}+ (?:[\s=](?>(?:"[^"<>\n]{0,200}+"|[^<>&|;()]){0,200}))? /?>
    | &lt;/?\w{1,60}+&gt; | ＜/?\w{1,60}+＞
    | <[|｜](?:[^<>\n]{1,60}+>)? | <\w{1,60}+[|｜]> | \[\|\w{1,60}+\|\] | <!--
    | \[(?:/[\w\ ]{1,60}+|(?i:think|thinking|thought|reasoning)|TOOL_\w{1,60}+)\](?!\()
    | (?:(?<![\w\])])\[|\[(?=BEGIN\ |END\ )) [A-Z][A-Z_\ ]{2,60}+\](?!\()
    | [◁⟦⟨〈【✿]/?[\w\ ]{1,60}+[▷⟧⟩〉】✿] | [«‹《]/\w
    | (?:```|~~~|:::)(?i:tool|function|think|thought|reason|analysis|scratch)\w{0,20}+(?=[\ \r]*+\n)
    | (?m:^(?:>>>\w|Action\ Input:|functions\.\w)) | \bto=functions\.
    | Here(?:\ is|'s)\ my\ thought\ process: | Here\ are\ my\ reasoning\ steps:
    | \Aanalysis(?=\ ?[A-Z{]|\n) | assistantfinal | \Athought(?=\n)
    | \AThinking\.\.\.(?=\n(?s:.*?)\.\.\.done\ thinking\.) | \.\.\.done\ thinking\.
"""
# In a text answer, other tags may be HTML or XML that the user asked for.
_NEVER_TEXT = re.compile(
    r"""
      <[|｜]\w | <\w+[|｜]> | \[\| | \[tool_ | action\ input: | to=functions
    | (?:[<\[◁⟦]/?|```|~~~|:::) (?:\w+:)?
      (?: tool_?(?:call|use|code)s? | function(?:_?calls?\b|=|\ name=) | invoke\ name=
        | think(?:ing)? | thoughts? | reasoning | reflection | scratch_?pad ) (?![a-z_-])
    | <function= | </?(?:final_)?answer> | \[end\ final | <(?:seed:)?eos> | <end_of_turn>
    """,
    re.VERBOSE,
)
_CODE_START = r"`|~~~"
_CODE = re.compile(r"(?P<fence>```|~~~)(?s:.*?(?P=fence))?|`(?:[^`\n]*+`)?")
_END_OF_MESSAGE = re.compile(r"<\|end\|>|(?=<\|start\|>|<\|channel\|>)")
_BREAK = "\n\n"


def text_answer(text: str) -> str:
    """An answer in words, without reasoning and special tokens. Code and other tags are text.

    Raises `UnreadableReply` for a call, unclosed reasoning, or reasoning with no answer after it.
    """
    # Elsewhere, and after its opening tag, `</s>` is HTML's.
    turn = text if "<s>" in text else text.removesuffix("</s>")
    (answer,), _ = split_answer(turn, _CODE_START, _read_code, keep_tags=True)
    if answer == text:
        return text
    # Granite writes these tags after its reasoning.
    answer = answer.strip().removeprefix("<response>").removesuffix("</response>").strip()
    if not answer:
        raise UnreadableReply("The reply holds no answer after its reasoning.")
    return answer


def _read_code(text: str, start: int) -> tuple[None, int]:
    code = _CODE.match(text, start)
    assert code
    return None, code.end()


def split_answer(
    text: str,
    data: str,
    read: Callable[[str, int], tuple[_T | None, int]],
    keep_tags: bool = False,
) -> tuple[list[str], list[_T]]:
    """The prose and the items of data in a reply's answer. Item `n` follows `prose[n]`.

    The verbose pattern `data` matches where an item starts. `read(text, start)` gives the item, or
    None for text that stays prose, and its end. Markup inside either is data. With `keep_tags`, so
    is a tag that neither reasoning nor a call is likely to be in.
    Raises `UnreadableReply` for unknown markup, a call, unclosed reasoning or an unreadable item.
    """
    landmarks = _landmarks(data)
    prose: list[list[str]] = [[]]
    items: list[_T] = []
    # A doubt waits for the end, since all so far may turn out to be reasoning.
    doubt = turn_end = ""
    position = 0
    may_be_reasoning = True
    while mark := landmarks.search(text, position):
        prose[-1].append(before := text[position : mark.start()])
        if turn_end and (before.strip() or mark["data"]):
            doubt = doubt or _unknown(turn_end)
        position, marker = mark.end(), mark[0].lower()
        if mark["data"]:
            try:
                item, position = read(text, mark.start())
            except UnreadableReply:
                if not may_be_reasoning or not (end := _end_of_draft(text, mark.start())):
                    raise
                position = end  # The marker there drops all before it.
                continue
            if item is None:
                prose[-1].append(text[mark.start() : position])
            else:
                items.append(item)
                prose.append([])
        elif mark["mention"]:
            prose[-1].append(mark[0])
        elif mark["harmony"] and "to=" in marker:
            raise UnreadableReply(_unknown("to=functions"))
        elif marker in _REASONING or mark["channel"] in ("analysis", "commentary"):
            # repair.think
            position = _end_of_reasoning(text, mark)
            prose[-1].append(_BREAK)
        elif marker in _REASONING_ENDS or (mark["channel"] == "final" and may_be_reasoning):
            # repair.think: the prompt held the opening marker.
            prose, items, doubt, turn_end, may_be_reasoning = [[]], [], "", "", False
        elif mark["channel"] == "final":
            prose[-1].append(_BREAK)
            turn_end = ""
        elif keep_tags and not _NEVER_TEXT.match(marker):
            prose[-1].append(mark[0])
        elif _AROUND_ANSWER.fullmatch(marker):
            prose[-1].append(_BREAK)
        elif _END_OF_TURN.fullmatch(marker):
            turn_end = mark[0]
        else:
            # repair.markup
            doubt = doubt or _unknown(mark[0])
    prose[-1].append(rest := text[position:])
    if doubt or (turn_end and rest.strip()):
        raise UnreadableReply(doubt or _unknown(turn_end))
    return ["".join(pieces) for pieces in prose], items


@functools.cache
def _landmarks(data: str) -> re.Pattern[str]:
    return re.compile(f"{_MARKER}|(?P<data>{data})", re.VERBOSE)


@functools.cache
def _any_of(markers: tuple[str, ...] | frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(markers))), re.IGNORECASE | re.ASCII)


def _end_of_reasoning(text: str, opening: re.Match[str]) -> int:
    ends = _END_OF_MESSAGE if opening["harmony"] else _any_of(_REASONING[opening[0].lower()])
    if end := ends.search(text, opening.end()):
        return end.end()
    raise UnreadableReply(f"The reply ends inside a {' '.join(opening[0].split())} block.")


def _end_of_draft(text: str, start: int) -> int | None:
    """Where the marker stands that shows the unreadable item at `start` to be reasoning."""
    end = _any_of(_REASONING_ENDS | {"<|channel|>final"}).search(text, start)
    if end is None or not _landmarks("(?!)").match(text, end.start()):
        return None
    # An item that opens the reply is likely the answer, with the marker in one of its strings.
    if not text[:start].strip() and text[end.start() - 1] != "\n":
        return None
    return end.start()


def _unknown(marker: str) -> str:
    if _CALL.search(marker.lower()):
        return f"The reply writes a tool call as text, with {show(marker, 60)}. No call was made."
    return f"The reply holds the markup {show(marker, 60)}. Write the answer without it."
