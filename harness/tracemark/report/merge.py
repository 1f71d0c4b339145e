"""Reading stored results, and joining those of several shards or backends."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError

from tracemark import __version__
from tracemark._support.documents import explain
from tracemark._support.files import read_text
from tracemark.errors import InputError
from tracemark.report.results import RESULTS_FILE, BackendRecord, Results

MAX_RESULTS_BYTES = 2**30
_MAX_NAMED = 20


def read_results(paths: Sequence[Path]) -> Results:
    """The results in these files and folders as one. A missing shard makes them incomplete."""
    found = {file: part for path in paths for file, part in _parts_in(path).items()}
    parts = list(found.values())
    backends: dict[str, list[tuple[BackendRecord, Results]]] = {}
    for part in parts:
        for record in part.backends:
            backends.setdefault(record.backend, []).append((record, part))
    gaps = [f"{name}: {gap}" for name, runs in backends.items() for gap in _gaps(runs)]
    cases = [case for part in parts for case in part.cases]
    for (case_id, backend), count in Counter((c.id, c.backend) for c in cases).most_common(1):
        if count > 1:
            raise InputError(f"the results hold {case_id!r} on {backend} more than once")
    return Results(
        tracemark=__version__,
        merged=True,
        complete=not gaps and all(part.complete for part in parts),
        backends=[max((r for r, _ in runs), key=lambda r: r.version) for runs in backends.values()],
        clauses={name: clause for part in parts for name, clause in part.clauses.items()},
        problems=list(dict.fromkeys([*gaps, *(p for part in parts for p in part.problems)])),
        cases=cases,
    )


def _parts_in(path: Path) -> dict[Path, Results]:
    files = sorted(path.rglob(RESULTS_FILE)) if path.is_dir() else [path]
    if not files:
        raise InputError(
            f"no {RESULTS_FILE} here", file=path, hint="`test --report DIR` writes one"
        )
    parts = {file.resolve(): _load(file) for file in files}
    # An earlier merge that lies among the runs it was made from may be out of date.
    ran = {record.backend for part in parts.values() if not part.merged for record in part.backends}
    return {
        file: part
        for file, part in parts.items()
        if not (part.merged and ran.issuperset(record.backend for record in part.backends))
    }


def _load(file: Path) -> Results:
    try:
        return Results.model_validate(json.loads(read_text(file, MAX_RESULTS_BYTES)))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", file=file, line=error.lineno) from None
    except ValidationError as error:
        raise InputError(
            f"not Tracemark results: {explain(error, Results)[0]}", file=file
        ) from None
    except (ValueError, RecursionError):
        raise InputError("a number is too long, or nesting too deep", file=file) from None


def _gaps(runs: Sequence[tuple[BackendRecord, Results]]) -> Iterator[str]:
    if len({record.version for record, _ in runs} - {""}) > 1:
        yield "the results come from different versions of it"
    sharded = [(part.shard, part.selection) for _, part in runs if part.shard]
    if len({(shard.count, selection) for shard, selection in sharded}) > 1:
        yield "the shards are not parts of one run"
    elif sharded:
        count = sharded[0][0].count
        missing = sorted(set(range(1, count + 1)) - {shard.index for shard, _ in sharded})
        yield from (f"shard {index}/{count} is missing" for index in missing[:_MAX_NAMED])
