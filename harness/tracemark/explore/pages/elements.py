"""A page as a tree of elements. Text is escaped when the tree is written, so it stays text."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement, tostring

from tracemark._support.assets import asset
from tracemark._support.masking import mask
from tracemark._support.values import printable


def add(parent: Element, tag: str, text: str = "", css: str = "", **attributes: object) -> Element:
    """A new child, with any credential in its text masked."""
    values = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    child = SubElement(parent, tag, values | ({"class": css} if css else {}))
    child.text = text and printable(mask(text))
    return child


def new_page(title: str) -> tuple[Element, Element]:
    """The root of a page, and the element for its content."""
    script = (asset("browser-lab") / "src" / "graph" / "viewer.js").read_text("utf-8")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    html = Element("html", {"lang": "en", "data-tracemark": ""})
    head = add(html, "head")
    add(head, "meta", charset="utf-8")
    add(head, "title", f"Tracemark: {title}")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    add(head, "meta", http_equiv="Content-Security-Policy", content=policy)
    add(head, "style").text = files(__package__).joinpath("page.css").read_text("utf-8")
    add(head, "script", type="module").text = script
    main = add(add(html, "body"), "main")
    # `report.links` fills it.
    add(main, "nav")
    add(main, "h1", title)
    return html, main


def page_text(html: Element) -> str:
    """The page as a file holds it."""
    return f"<!doctype html>\n{tostring(html, 'unicode', method='html')}\n"


def add_row(
    parent: Element, text: str, tags: Sequence[tuple[str, str]], detail: str = ""
) -> Element:
    """Add some text with tags, each a name and a tone."""
    row = add(parent, "div", css="row")
    add_prose(words := add(row, "div"), text)
    if detail:
        add(words, "div", detail, "quiet")
    for name, tone in tags:
        add(row, "span", name, f"tag {tone}")
    return row


def add_prose(parent: Element, text: str) -> None:
    """What stands in backticks is set as code, unless users' text holds a backtick of its own."""
    pieces = text.split("`")
    for index, piece in enumerate(pieces if len(pieces) % 2 else [text]):
        add(parent, "code" if index % 2 else "span", piece)
