"""The phrases by which prose says that an object or a cell is not the answer.

A match only ever costs a retry, so where a phrase may go either way it is listed.
"""

# ruff: noqa: RUF001  (models write these look-alike characters)

import re

# The long patterns take 10 ms to compile, so `re` does that on their first use.
_FLAGS = re.VERBOSE | re.IGNORECASE
_LEAD_IN_CHARS = 160
# Where a sentence or a line starts, with any list marker, heading or opening bracket.
_START = r"(?: (?m:^) | (?<=[.!?。！？…]) ) [ \t\d.#>(/—–-]{0,12}+"
_WRONG = r"(?:wrong|incorrect|invalid|mistaken|a\ mistake|an\ error|a\ lie|a\ bad\ \w+)"
_UTTER = r"(?:answer|reply|respond|return|send|say|write|output|run|use|give|submit|call|do|mean)"
_NOT = r"(?:\bnot|n't|cannot|\bnever|\brefuse\ to)"
# A word that qualifies a noun. After a preposition or an article, the noun is no longer the topic.
_QUALIFIER = r"(?:(?!(?:the|an?|my|your|in|with|per|to|on|from|for|of|as|by)\b)[\w'-]++\ )"
_TOPIC = rf"""
    (?: {_START} | ,\ ) (?:(?:here|this|below|the\ following)(?:\ is|'s|\ are|\ was)\ )?
    (?:(?:the|an?|my|your|its|our)\ )? {_QUALIFIER}{{0,2}}
"""
_IS = r"(?:\ (?:is|was|are|were|would\ be|looks\ like(?:\ this)?))?"

_DISOWNS = rf"""
       (?: (?:would\ be|will\ be|'d\ be|\b(?:this|the\ following)\ is)\ {_WRONG}
           | (?:{_NOT}|\bI\ (?:might|could))\ {_UTTER}
             (?:\ that)?(?:\ with)?(?:\ this|\ the\ following)?
           | \b(?: (?:for|an)\ (?:example|instance) | i\.e\. | e\.g\. | such\ as | instead\ of
               | rather\ than | something\ like | (?:would|'d)\ have\ \w+ )
           | {_START} (?: (?:not|wrong|incorrect|bad|avoid|don't)(?:\ this)? (?=[ ]?:)
               | (?:if|had|suppose)\b [^.!?\n]* (?:would|'d)\ (?:be|{_UTTER})(?:\ with)?
               | (?: thinking | thoughts? | reasoning | analysis | maybe | perhaps | option\ \w
                   | user | human | system | instructions? ) (?=[ ]?:)
               | (?:you|the\ user)\ (?:sent|wrote|said|gave(?:\ me)?|provided) )
           | {_TOPIC} (?: (?:example|draft|sample|template|schema|input)s?(?:\ \d+|\ json)?
               | (?<!json\ )(?<!correct\ )format
               | (?:example|sample|draft|wrong|incorrect|bad|previous|earlier|first|initial|old)
                 \ (?:answer|output|response|reply|attempt|guess|thought|cell|code) ) {_IS}
        ) [ ]?[:.]?\Z
"""
_OF_A_CALL = rf"""
       (?: {_TOPIC} (?: tool | function | action | arg(?:ument)?s | param(?:eter)?s | observation
               | (?:tool|function)[ _-]?(?:calls?|use|input|result|response|output) | call ) {_IS}
           | {_START} (?:(?:tool|function)(?:[ _](?:call|name))?|action|name)[ ]?:[ ]?[\w.-]+
           | (?: {_START} | (?:\bI|'ll|'m|\bwill|\bam|\bme|\bto|\bnow|\bshould|\bmust|'s)\  )
             (?:call|calling|invoke|invoking)[ :]+ (?:the\ )?(?:tool\ |function\ )?[\w.-]+(?:\(\))?
             (?:\ tool|\ function)? (?:\ with(?:\ \w+){{0,3}})?
           | \b(?:use|using)\ (?:the\ )?(?:[\w.-]+\ (?:tool|function)|(?:tool|function)\ [\w.-]+)
             (?:\ with(?:\ \w+){{0,3}})?
           | \b(?:tool|function|call)\ (?:returned|gave|said)
        ) [ ]?[:.]?\Z
"""
# A name alone on its line, as some templates write a call. `Verdict:` is a label and no name.
_NAME_LINE = re.compile(
    r"""^[ \t]*+ (?: (?P<bare>[A-Za-z_]\w*+(?:[.-]\w++)*) (?:\(\))?
                   | (?P<label>[a-z_]\w*+(?:[.-]\w++)*) : ) \Z""",
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_NO_TOOL = r"""
        (?:final_?)?(?:answer|results?|output|response|reply|verdict|decision|summary|json[c5]?)?
      | assistant | sure | ok(?:ay)? | yes | so | here | done | again | corrected | fixed
      | great | certainly | understood | thanks
"""

_INTERJECTION = rf"""
       {_START} (?:(?:but|oh|ah|or),?\ )? (?:
          (?: no | nope | nah | wait | actually | sorry | correction | wrong | incorrect | not
            | nein | non | нет | 不 | いいえ ) [ ]?(?:[,.!:;)，。！…—–]|-\ |\r?(?m:$))
        | (?: oops | whoops | hm+ | hold\ on | scratch\ that | never\ ?mind | just\ kidding
            | on\ (?:second\ thought|reflection)s? | not\ (?:really|quite|so)
            | (?:maybe|perhaps)\ not
            | let\ me\ (?:reconsider|rethink|correct|fix|redo|try\ again) | no\ wait )\b
        | 不对 | 等等 )
      | \bI\ (?: think\ not | (?:don't|do\ not)\ think\ so | take\ (?:that|this|it)\ back
               | (?:was|am)\ {_WRONG} | made\ a\ mistake | retract | changed\ my\ mind )\b
"""
_IT = r"(?:(?:that|this|the\ above|the)\ (?:answer|json|object|cell|code)|that|this|the\ above)"
_REFERS_BACK = rf"""
       \A[\s.,;(/\#—–-]*+ (?: (?:but|however|except|unless)\b | false[.!] | [❌❎✗✘🚫⛔👎❓🤔]
          | (?-i:would|is|was)\b | it(?:'s|\ is|\ was|\ would\ be)\ {_WRONG} )
      | (?<!\bif\ )\b{_IT} (?:\ above)? (?:'s|\ is|\ was|\ would|\ will|\ seems|\ looks)
        (?: (?:\ be)?\ {_WRONG}
          | (?:\ not|n't)(?:\ be)?
            \ (?:right|correct|true|valid|safe|it\b|work|(?:my|the)\ (?:\w+\ )?answer)
          | (?:\ be)?(?:\ just|\ only|\ merely)?\ (?:an?|the|my)\ (?:\w+\ )?
            (?:example|draft|sample|template|placeholder|format|schema|input|guess)\b
          | \ what\ (?:I\ would|I'd|you\ (?:sent|wrote|gave)) )
      | (?: {_NOT}\ {_UTTER} | {_START}(?:please\ )?(?:ignore|disregard|forget) )
        \ (?:{_IT}|it|so) (?:\ one)?
        (?:[ ]?(?:[^\w\s]|\r?(?m:$))|\ (?:because|while|since|yet)\b)
"""
_SENTENCE_ENDS = ".!?\n"


def disowns(before: str) -> bool:
    """Whether prose ends by announcing something else than the answer, as "For example:" does."""
    return bool(re.search(_DISOWNS, _lead_in(before), _FLAGS))


def announces_a_call(before: str) -> bool:
    """Whether prose ends by announcing a tool's arguments or result, or in a tool's name."""
    lead_in = _lead_in(before)
    line = _NAME_LINE.search(lead_in)
    is_name = line and not re.fullmatch(_NO_TOOL, line["bare"] or line["label"], _FLAGS)
    return bool(is_name or re.search(_OF_A_CALL, lead_in, _FLAGS))


def retracts(after: str) -> bool:
    """Whether prose takes back what stands before it, as "I think not." does."""
    text = after.replace("’", "'").rstrip()
    # In a last "Do not run this:", the pronoun points at what follows.
    end = max(map(text.rfind, _SENTENCE_ENDS)) + 1 if text.endswith(":") else len(text)
    return bool(
        re.search(_INTERJECTION, text, _FLAGS) or re.search(_REFERS_BACK, text[:end], _FLAGS)
    )


def _lead_in(before: str) -> str:
    return before.rstrip()[-_LEAD_IN_CHARS:].replace("’", "'")
