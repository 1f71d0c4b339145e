"""A page and its JSON in a report's folder. No run leaves an older one that looks complete."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracemark._support.files import write_atomic
from tracemark.errors import InputError
from tracemark.explore.pages.elements import add, new_page, page_text
from tracemark.report.links import is_our_file, link_pages, remove_page


def write_page(stem: Path, page: str, data: str | None = None) -> Path:
    """Write `page` as HTML and `data` as JSON, and return the path of the page.

    Other tools use these names too, so `InputError` is raised for a file that is not ours.
    """
    html, beside = stem.with_suffix(".html"), stem.with_suffix(".json")
    contents = {html: page} if data is None else {beside: data, html: page}
    for path in contents:
        if path.is_file() and not is_our_file(path):
            hint = "give the report a folder of its own"
            raise InputError("the file is not one that Tracemark wrote", file=path, hint=hint)
    for path, content in contents.items():
        write_atomic(path, content)
    link_pages(stem.parent)
    return html


def begin_page(stem: Path, notice: str = "Incomplete: the run did not reach its end") -> None:
    """Replace what an earlier run wrote by a page that holds only `notice`."""
    html, main = new_page(stem.name.capitalize())
    add(main, "p", notice, "headline bad", role="alert")
    remove_page(stem)
    write_page(stem, page_text(html))


@contextmanager
def pending_page(folder: Path | None, name: str) -> Iterator[None]:
    """Until the body writes the page `name`, it says that the run did not end, or why it failed."""
    if folder:
        begin_page(folder / name)
    try:
        yield
    except InputError as error:
        if folder:
            begin_page(folder / name, f"Failed: {error}")
        raise
