"""Writing a report's folder."""

import json
from pathlib import Path

from tracemark._support.files import write_atomic
from tracemark.errors import InputError
from tracemark.report.junit import junit_xml
from tracemark.report.markdown import markdown_summary
from tracemark.report.page import html_page
from tracemark.report.results import RESULTS_FILE, Results

_HEAD_BYTES = 1024


def write_report(results: Results, folder: Path) -> None:
    for name in ("index.html", "summary.md"):
        _refuse_a_users_file(folder / name)
    contents = {
        "junit.xml": junit_xml(results),
        "summary.md": markdown_summary(results),
        "index.html": html_page(results),
        RESULTS_FILE: json.dumps(results.model_dump()),
    }
    for name, content in contents.items():
        write_atomic(folder / name, content)


def _refuse_a_users_file(path: Path) -> None:
    """These names are common, and `--report docs` must not cost anyone a page."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return
    if head and not head.startswith(b"# Tracemark: ") and b"<title>Tracemark report" not in head:
        hint = "give the report a folder of its own"
        raise InputError("this is no report of Tracemark's, so it stays", file=path, hint=hint)
