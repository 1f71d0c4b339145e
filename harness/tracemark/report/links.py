"""The pages that several commands write into one folder, and the links between them."""

import json
import re
from html import escape
from pathlib import Path
from urllib.parse import quote

from tracemark._support.files import read_text, write_atomic
from tracemark.errors import InputError

INDEX = "index.html"
_HEAD_BYTES, _MAX_PAGE_BYTES = 1024, 2**30
_OUR_START = re.compile(rb'{"tracemark_|<!doctype html>\n<html lang="en" data-tracemark')
# Users' text is escaped in both places, so it can spell neither.
_NAV = re.compile("<nav>.*?</nav>")
_LISTED_PAGES = re.compile(r'"pages":\[[^<\]]*\](?=}</script>)')


def head_of(path: Path) -> bytes | None:
    """The start of a file: empty if there is no file, and None if it cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError:
        return None


def is_our_file(path: Path) -> bool:
    """Whether `path` is a page or the JSON of a simulation, of coverage or of a diff."""
    return bool(_OUR_START.match(head_of(path) or b""))


def remove_page(stem: Path) -> None:
    """Delete such a page and its JSON, if they are ours. Raises `InputError` if that fails."""
    for path in filter(is_our_file, (stem.with_suffix(".html"), stem.with_suffix(".json"))):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot remove it: {error.strerror}", file=path) from None


def our_pages(folder: Path) -> list[str]:
    """The names of our pages in `folder`, the index first."""
    titled = re.compile(rb"<title>[^<]*Tracemark")
    names = (page.name for page in folder.glob("*.html") if titled.search(head_of(page) or b""))
    return sorted(names, key=lambda name: (name != INDEX, name))


def link_pages(folder: Path) -> None:
    """Have each of our pages in `folder` link to all the others."""
    names = our_pages(folder)
    for name in names:
        others = [other for other in names if other != name]
        if name == INDEX:
            listed = json.dumps(others, separators=(",", ":")).replace("<", "\\u003c")
            _replace(folder / name, _LISTED_PAGES, f'"pages":{listed}')
        elif is_our_file(folder / name):
            _replace(folder / name, _NAV, f"<nav>{''.join(map(_link, others))}</nav>")


def _link(name: str) -> str:
    label = "test report" if name == INDEX else name.removesuffix(".html")
    return f'<a href="./{quote(name)}">{escape(label)}</a>'


def _replace(path: Path, pattern: re.Pattern[str], text: str) -> None:
    page = read_text(path, _MAX_PAGE_BYTES)
    if (linked := pattern.sub(lambda _: text, page, count=1)) != page:
        write_atomic(path, linked)
