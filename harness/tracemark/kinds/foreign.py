"""Telling another tool's `*.suite.yaml` from a broken suite of ours. In doubt, it is ours."""

import json
import re
from difflib import get_close_matches
from pathlib import Path

from tracemark._support.files import read_bytes
from tracemark.errors import InputError
from tracemark.kinds import KIND_BY_KEY
from tracemark.kinds.loading import load_suite
from tracemark.suite.case import Case

# The text is searched and not parsed, since either kind of file may be no YAML that we read.
_KEY = re.compile(r"""(?<![\w-])([A-Za-z_][\w-]{0,40}+)["']?[ \t]*:""")
_WORKFLOW = re.compile(r"\bworkflow\s+\w+\s*\{|\.nemo\b|(?i:tracemark)")
# Other tools use each of these too, so it takes several groups to make a file ours.
_GROUPS = (
    ("cases",),
    tuple(KIND_BY_KEY),
    ("expect",),
    ("model", "covers", "needs"),
    ("output", "path", "error", "calls", "events", "absent", "trace", "rejected", "compiles"),
)
_OUR_WORDS = {"version", "name", "definitions", "snapshot"}.union(*_GROUPS)
_ENOUGH_GROUPS = 3
_MAX_KEYS = 2000
_MISSPELT = 0.8


def load_found_suite(file: Path) -> list[Case] | None:
    """The cases of a file that a search turned up, or None if it is another tool's.

    Raises `InputError` if it is no valid suite and may be meant as one.
    """
    try:
        return load_suite(file)
    except InputError:
        if _may_be_ours(file):
            raise
        return None


def left_out_note(file: object) -> str:
    """What to tell the user, who must never lose a suite unawares."""
    return (
        f"left out {file}, which looks like another tool's file; name it to see why it is no suite"
    )


def _may_be_ours(file: Path) -> bool:
    data = read_bytes(file)
    text = data.decode(json.detect_encoding(data), errors="replace")
    keys = list(dict.fromkeys(key.lower() for key in _KEY.findall(text)))[:_MAX_KEYS]
    if _WORKFLOW.search(text) or _OUR_WORDS.issuperset(keys):
        return True

    def has(*words: str) -> bool:
        # `expected` and `prompts` are other tools' words, and no slips of ours.
        others = [key for key in keys if key not in ("expected", "expects", "prompts", "models")]
        return any(get_close_matches(word, others, 1, _MISSPELT) for word in words)

    # These kinds can do without a model and an `expect`.
    if has("cells", "session", "workflow") and has("cases", "code", "expect"):
        return True
    return sum(has(*group) for group in _GROUPS) >= _ENOUGH_GROUPS
