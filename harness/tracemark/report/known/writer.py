"""The text of a known-failure file: each cause once, only what differs from its base, and the
comments that it had."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from textwrap import indent
from typing import TypeAlias

from tracemark._support.documents import dump_yaml
from tracemark._support.files import read_bytes
from tracemark._support.values import JsonObject
from tracemark.report.known.comments import comments
from tracemark.report.known.file import NO_REASON, CaseKey, KnownFailure, KnownFailures

_WORDS_IN_A_NAME = 5
# What a comment speaks of: a section and one of its items. With neither, the whole file.
_Owner: TypeAlias = tuple[str, CaseKey | str]
_FILE: _Owner = "", ""


@dataclass
class Contents:
    """All that a file is to say, what it inherits included. `causes` holds only its own."""

    backend: str
    causes: dict[str, str]
    entries: dict[CaseKey, KnownFailure]
    features: set[str]
    declined: set[CaseKey]


def known_text(old: KnownFailures, new: Contents) -> str:
    """The text that replaces that of `old`."""
    return "".join(_Writer(old, new).parts())


class _Writer:
    def __init__(self, old: KnownFailures, new: Contents) -> None:
        self.old, self.new = old, new
        self.notes = _comments(old)
        self.inherited = old.base.entries if old.base else {}
        self.causes = dict(new.causes)
        self.entries = {key: entry for key, entry in new.entries.items() if self.differs(key)}
        self.name_shared_reasons()

    def differs(self, key: CaseKey) -> bool:
        entry, base = self.new.entries[key], self.inherited.get(key)
        same = base and (set(base.fails), base.reason) == (set(entry.fails), entry.reason)
        return not same or ("failures", key) in self.notes

    def name_shared_reasons(self) -> None:
        """Turn each reason that several entries spell out into one cause."""
        visible = self.old.causes | self.causes
        names = {text: name for name, text in visible.items()}
        uses = Counter(entry.reason for entry in self.entries.values())
        for key, entry in self.entries.items():
            text = entry.reason
            if visible.get(entry.cause) == text:
                continue
            if text not in names and uses[text] > 1 and text not in (NO_REASON, ""):
                names[text] = name = _new_name(text, visible)
                visible[name] = self.causes[name] = text
            self.entries[key] = replace(entry, cause=names.get(text, ""))

    def parts(self) -> Iterator[str]:
        old, new = self.old, self.new
        versions = Counter(entry.seen for entry in self.entries.values())
        seen = max(sorted(versions), key=versions.__getitem__, default="")
        head: JsonObject = {
            "version": 2,
            "backend": new.backend,
            "extends": old.stored.extends,
            "seen": seen,
        }
        yield from self.notes.get(_FILE, ())
        yield dump_yaml({key: value for key, value in head.items() if value})
        causes = {name: dump_yaml({name: text}) for name, text in self.causes.items()}
        yield self.section("causes", causes.items())
        failures = ((key, self.failure(key, seen)) for key in self.ordered(self.entries))
        yield self.section("failures", failures) or "failures: []\n"
        features, declined = (old.base.features, old.base.declined) if old.base else (set(), set())
        yield self.features("features", new.features - features)
        yield self.cases("declined", new.declined - declined)
        without = (
            self.cases("without.failures", self.inherited.keys() - new.entries.keys())
            + self.features("without.features", features - new.features)
            + self.cases("without.declined", declined - new.declined)
        )
        yield without and "without:\n" + _indented(without)

    def section(self, name: str, items: Iterable[tuple[CaseKey | str, str]]) -> str:
        body = "".join("".join(self.notes.get((name, key), ())) + text for key, text in items)
        return body and f"{name.rpartition('.')[2]}:\n{_indented(body)}"

    def features(self, section: str, names: Iterable[str]) -> str:
        return self.section(section, ((name, dump_yaml([name])) for name in sorted(names)))

    def cases(self, section: str, keys: Iterable[CaseKey]) -> str:
        items = ((key, dump_yaml([self.listed(key)])) for key in self.ordered(keys))
        return self.section(section, items)

    def failure(self, key: CaseKey, usual_version: str) -> str:
        entry, item = self.entries[key], self.listed(key)
        item |= {"cause": entry.cause} if entry.cause else {"reason": entry.reason}
        if entry.seen != usual_version:
            item["seen"] = entry.seen
        return dump_yaml([item | {"fails": list(entry.fails)}])

    def listed(self, key: CaseKey) -> JsonObject:
        return {"suite": self.old.name(key.suite), "case": key.case}

    def ordered(self, keys: Iterable[CaseKey]) -> list[CaseKey]:
        return sorted(keys, key=lambda key: (self.old.name(key.suite), key.case))


def _indented(text: str) -> str:
    return indent(text, "  ", lambda line: line != "\n")


def _new_name(text: str, taken: Mapping[str, str]) -> str:
    stem = name = "-".join(re.findall(r"\w+", text.lower())[:_WORDS_IN_A_NAME])[:60] or "cause"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def _comments(known: KnownFailures) -> dict[_Owner, list[str]]:
    """The comment lines of the file, by what they speak of."""
    document, stored = known.document, known.stored
    if not isinstance(document.value, dict):
        return {}
    owners = dict.fromkeys([0, *map(document.line, document.value)], _FILE)
    for name in stored.causes:
        owners[document.line("causes", name)] = "causes", name
    for prefix, part in (("", stored), ("without.", stored.without)):
        sections: dict[str, Iterable[CaseKey | str]] = {
            "failures": map(known.key, part.failures),
            "features": part.features,
            "declined": map(known.key, part.declined),
        }
        for name, keys in sections.items():
            route = (prefix + name).split(".")
            owners.setdefault(document.line(*route), _FILE)
            for index, key in enumerate(keys):
                # An item of a one-line list shares its line with the list's key.
                if (line := document.line(*route, index)) != document.line(*route):
                    owners[line] = prefix + name, key
    starts = sorted(owners)
    notes: dict[_Owner, list[str]] = {}
    for line, comment in comments(read_bytes(known.path)):
        notes.setdefault(owners[starts[bisect_right(starts, line) - 1]], []).append(f"{comment}\n")
    return notes
