"""A raw case with its credentials masked, also where a `stream` splits one."""

from typing import TypeVar, cast

from tracemark._support.masking import Masker
from tracemark._support.values import Json

_T = TypeVar("_T")


def mask_source(raw: _T, masker: Masker) -> _T:
    """`raw` masked by `masker`, which learns its credentials. A stream with one is joined."""
    masker.learn(raw)
    return cast(_T, masker(_with_streams_masked(cast(Json, raw), masker)))


def _with_streams_masked(value: Json, masker: Masker) -> Json:
    if isinstance(value, list):
        return [_with_streams_masked(item, masker) for item in value]
    if not isinstance(value, dict):
        return value
    if isinstance(pieces := value.get("stream"), list):
        whole = "".join(str(p.get("text") if isinstance(p, dict) else p) for p in pieces)
        if (masked := masker(whole)) != whole:
            value = value | {"stream": [masked]}
    return {key: _with_streams_masked(item, masker) for key, item in value.items()}
