"""Whole cases of each kind, from drafts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from hypothesis import strategies as st

from tracemark._support.values import JsonObject
from tracemark.errors import InputError, did_you_mean
from tracemark.explore.strategies.cells import CELL_TWISTS, cell_drafts, realize_cells
from tracemark.explore.strategies.drafts import Draft
from tracemark.explore.strategies.realize import realize_workflow
from tracemark.explore.strategies.scripts import workflow_drafts, workflow_twists
from tracemark.explore.strategies.sources import SOURCE_TWISTS, realize_source, source_drafts
from tracemark.kinds.loading import parse_case
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.features import FEATURES, IR_ONLY
from tracemark.protocol.jobs import BackendInfo


@dataclass(frozen=True)
class Generator:
    """Makes one kind of case, for backends with `feature`.

    A twist is one unusual thing that a draft is built around. `twists` lists those that suit a
    backend's features, `drafts` draws drafts that have some, and `realize` makes a draft a case.
    """

    feature: str
    twists: Callable[[Collection[str]], Sequence[str]]
    drafts: Callable[[Collection[str], Collection[str]], st.SearchStrategy[Draft]]
    realize: Callable[[Draft, ActionProtocol], JsonObject | None]


GENERATORS = {
    "workflows": Generator("workflows", workflow_twists, workflow_drafts, realize_workflow),
    "source": Generator(
        "workflows", lambda _: SOURCE_TWISTS, source_drafts, lambda d, _: realize_source(d)
    ),
    "cells": Generator("cells", lambda _: CELL_TWISTS, cell_drafts, lambda d, _: realize_cells(d)),
}
# A backend with `IR_ONLY` has no compiler, so that feature would rule cases out.
_EVERYTHING = BackendInfo("any", "", frozenset(FEATURES) - {IR_ONLY})


def _cases(
    kind: Generator, backend: BackendInfo | None, twists: Sequence[str] | None
) -> st.SearchStrategy[JsonObject]:
    info = backend or _EVERYTHING
    offered = kind.twists(info.features)
    for twist in twists or ():
        if twist not in offered:
            raise InputError(f"no twist {twist!r} here", hint=did_you_mean(twist, offered))
    some = st.lists(st.sampled_from(offered), max_size=2, unique=True)
    drafts = (some if twists is None else st.just(twists)).flatmap(
        partial(kind.drafts, info.features)
    )
    return drafts.map(lambda draft: kind.realize(draft, info.protocol) or {}).filter(
        lambda case: case and not isinstance(parse_case(case).plan_for(info), str)
    )


def workflow_cases(
    backend: BackendInfo | None = None, twists: Sequence[str] | None = None
) -> st.SearchStrategy[JsonObject]:
    """Raw cases that run a workflow, that the reference passes, and that `backend` supports.

    Each has all of `twists`, from `workflow_twists`; by default, up to two of any.
    """
    return _cases(GENERATORS["workflows"], backend, twists)


def source_cases(backend: BackendInfo | None = None) -> st.SearchStrategy[JsonObject]:
    """Raw cases of near-valid source, which expect what the reference's compiler decides."""
    return _cases(GENERATORS["source"], backend, None)


def cell_cases() -> st.SearchStrategy[JsonObject]:
    """Raw cases of cells, which expect what the reference's VM gives."""
    return _cases(GENERATORS["cells"], None, None)
