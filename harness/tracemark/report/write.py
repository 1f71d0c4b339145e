"""Writing a report's folder."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from tracemark._support.files import write_atomic
from tracemark.errors import InputError
from tracemark.report.junit import junit_xml
from tracemark.report.links import INDEX, head_of, link_pages, our_pages
from tracemark.report.machine_paths import without_machine_paths
from tracemark.report.markdown import markdown_summary
from tracemark.report.page import html_page
from tracemark.report.results import RESULTS_FILE, Results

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
        "index.html": html_page(shown, [page for page in our_pages(folder) if page != INDEX]),
        RESULTS_FILE: json.dumps(stored),
    }
    for name in names:
        write_atomic(folder / name, contents[name])
    if our_pages(folder)[1:]:
        link_pages(folder)


def _refuse_a_users_file(path: Path) -> None:
    if (head := head_of(path)) != b"" and not re.search(_OURS[path.name], head or b""):
        hint = "give the report a folder of its own"
        raise InputError("this is no report of Tracemark's, so it stays", file=path, hint=hint)
