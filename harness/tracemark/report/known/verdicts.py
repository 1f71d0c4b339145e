"""A case's verdict once its backend's known failures are taken into account."""

from pathlib import Path

from tracemark._support.values import printable
from tracemark.report.known.file import NO_REASON, CaseKey, KnownFailures
from tracemark.report.results import CaseRecord
from tracemark.runner import Result


def key_of(record: CaseRecord) -> CaseKey:
    """The case of a record that this run made."""
    return CaseKey(Path(record.file), record.name)


def hold_against(
    known: KnownFailures | None, record: CaseRecord, result: Result, *, updating: bool
) -> None:
    """Change the verdict of `record` by what `known` says, or is about to say if `updating`."""
    entry = known.entries.get(key_of(record)) if known else None
    if known and updating:
        if record.fails:
            record.verdict, record.reason = "known", entry.reason if entry else NO_REASON
    elif known and entry:
        # An entry may be older than the masking of credentials.
        listed = result.masker()(entry.fails)
        if set(listed) == set(record.fails):
            record.verdict, record.reason = "known", entry.reason
        elif record.fails:
            other = "; ".join(listed)
            record.detail += printable(f"\n\n  {entry.file} knows another failure: {other}")
        else:
            now = "passes" if record.verdict == "pass" else f"is unsupported ({record.reason})"
            record.verdict = "unexpected-pass" if record.verdict == "pass" else "fail"
            _explain(
                record,
                f"it {now}, and {entry.file} lists it as a known failure; "
                "--update-known removes it",
            )
    elif record.declined and not (known and key_of(record) in known.declined):
        record.verdict = "fail"
        remedy = (
            f"{known.path} does not list it as declined; --update-known adds it"
            if known
            else "it declares all that the case needs; --known FILE --update-known accepts that"
        )
        _explain(record, f"the backend declined it ({record.reason}), and {remedy}")


def _explain(record: CaseRecord, text: str) -> None:
    record.detail = printable(f"{record.file}:{record.line}: {record.name}\n  {text}")
