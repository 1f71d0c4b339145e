"""Writing a report's folder."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from tracemark._support.files import write_atomic
from tracemark.errors import InputError
from tracemark.report.junit import junit_xml
from tracemark.report.machine_paths import without_machine_paths
from tracemark.report.markdown import markdown_summary
from tracemark.report.page import html_page
from tracemark.report.results import RESULTS_FILE, Results

_HEAD_BYTES = 1024
# How each of our files starts. The names are common, and `--report .` must cost nobody a file.
_OURS = {
    "junit.xml": rb'\A<testsuites name="tracemark"',
    "summary.md": rb"\A# Tracemark: ",
    "index.html": rb"<title>Tracemark report",
    RESULTS_FILE: rb'\A\{\s*"version":\s*\d+,\s*"tracemark":',
}


def write_report(
    results: Results, folder: Path, *, places: Iterable[Path] = (), leave: Collection[str] = ()
) -> None:
    """Write the four reports, but for those named in `leave`, with no credential or absolute path.

    `places` are files and folders that the user named. Raises `InputError`, and writes nothing, if
    a report would replace a file that is none of ours.
    """
    names = [name for name in _OURS if name not in leave]
    for name in names:
        _refuse_a_users_file(folder / name)
    stored = without_machine_paths(results.masked(), places)
    shown = Results.model_validate(stored)
    contents = {
        "junit.xml": junit_xml(shown),
        "summary.md": markdown_summary(shown),
        "index.html": html_page(shown, _other_pages(folder)),
        RESULTS_FILE: json.dumps(stored),
    }
    for name in names:
        write_atomic(folder / name, contents[name])


def _refuse_a_users_file(path: Path) -> None:
    if (head := _head(path)) != b"" and not re.search(_OURS[path.name], head or b""):
        hint = "give the report a folder of its own"
        raise InputError("this is no report of Tracemark's, so it stays", file=path, hint=hint)


def _other_pages(folder: Path) -> list[str]:
    """The names of our other pages in `folder`, such as those of coverage and simulation."""
    pages = sorted(page for page in folder.glob("*.html") if page.name != "index.html")
    return [page.name for page in pages if b"data-tracemark" in (_head(page) or b"")]


def _head(path: Path) -> bytes | None:
    """The start of a file: empty if there is no file, and None if it cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError:
        return None
