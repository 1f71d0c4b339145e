"""Valid `.nemo` source, by construction. One item stands on each line, which helps shrinking."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from textwrap import indent
from typing import TypeVar

from hypothesis import strategies as st

from tracemark.explore.strategies.conditions import Conditions
from tracemark.explore.strategies.names import AWKWARD_NAMES, identifiers
from tracemark.explore.strategies.values import NUMBERS, TEXTS, pick
from tracemark.ir.catalog import CATALOG, CONFIRM, required_params
from tracemark.ir.web import APPROVAL, HOST_ONLY, RUN, SANDBOX
from tracemark.protocol.features import FEATURES

_T = TypeVar("_T")
_ROLES = ("workflow", "stage", "input", "output")
_STORE = "browser.storage.write"
WORKFLOW_TWISTS = (
    *(f"{role} name: {group}" for group in (*AWKWARD_NAMES, "any") for role in _ROLES),
    "workflow: arrays of every type",
    "workflow: one name for two things",
    "workflow: hostile literals",
    "workflow: items between transitions",
    "exec: JSON literal",
    "exec: text for a json parameter",
    "exec: optional arguments",
    "exec: reference of any type",
    "exec: dynamic code",
    "call: tool with a json parameter",
    "confirm: chained policies",
)
# Written as they stand between the quotes.
_HOSTILE_LITERALS = ('say \\"hi\\"', "a\\nb", "é😀", "${x} `y` {z}", "'''", "*/ // #", "a\tb", " a")
_HOSTILE_NUMBERS = (0.1, 10**20, 4294967296, 0.30000000000000004)
_JSON_LITERALS: tuple[object, ...] = ({"k": 1}, [1, "a", None], 2.5, {}, True)


@dataclass
class _Stage:
    name: str
    outputs: dict[str, str]
    is_exit: bool
    reads: list[str] = field(default_factory=list)
    work: list[str] = field(default_factory=list)
    transitions: list[str] = field(default_factory=list)
    branches: dict[str, str] = field(default_factory=dict)


@st.composite
def workflows(
    draw: st.DrawFn, features: Collection[str] = FEATURES, twists: Collection[str] = ()
) -> str:
    """Source that a backend with these features must accept, with the given `WORKFLOW_TWISTS`."""
    return _Builder(draw, features, twists).source()


def _block(head: str, lines: Sequence[str]) -> str:
    return f"{head} {{\n" + "".join(indent(line, "  ") + "\n" for line in lines) + "}"


class _Builder:
    def __init__(self, draw: st.DrawFn, features: Collection[str], twists: Collection[str]) -> None:
        self.draw, self.twists = draw, twists
        self.topics = {twist.partition(": ")[0] for twist in twists}
        self.free_js = "ungated-js" in features
        self.types = ["number", "bool", "string", "json", "string[]"]
        self.capabilities = ["http.fetch", "browser.storage.read", "user.elicit", CONFIRM]
        if "paths" in features:
            self.types.append("path")
            self.capabilities += HOST_ONLY
        if "workflow: arrays of every type" in twists:
            self.types = [f"{kind}[]" for kind in self.types if kind != "string[]"]
        hostile = "workflow: hostile literals" in twists
        self.texts = _HOSTILE_LITERALS if hostile else TEXTS
        self.numbers: Sequence[float] = _HOSTILE_NUMBERS if hostile else NUMBERS
        self.taken: dict[str, list[str]] = {role: [] for role in _ROLES}
        self.used: list[str] = []
        self.inputs = self.fields("input", least=bool(self.topics & {"input", "input name"}))
        count = self.pick((1, 2, 3, 3, 4))
        self.stages = [
            _Stage(self.name("stage"), self.fields("output", least=1), index == count - 1)
            for index in range(count)
        ]

    def source(self) -> str:
        skipped = self.shape_last_stages() if len(self.stages) >= 3 else None
        for index, stage in enumerate(self.stages):
            earlier = {
                f"{other.name}.{name}": kind
                for other in self.stages[:index]
                for name, kind in other.outputs.items()
                if not other.is_exit
            }
            self.add_reads(stage, earlier)
            self.add_work(stage, earlier, is_entry=index == 0)
            if index < len(self.stages) - (3 if skipped else 1):
                self.add_transitions(index, earlier, skipped)
        inputs = [f"{name}: {kind}" for name, kind in self.inputs.items()]
        blocks = [_block("input", inputs)] if inputs else []
        if policies := self.policies():
            blocks.append(_block("policy", policies))
        blocks += map(self.stage_text, self.stages)
        return _block(f"workflow {self.name('workflow')}", blocks) + "\n"

    def pick(self, options: Sequence[_T]) -> _T:
        return pick(self.draw, options)

    def one_in(self, count: int) -> bool:
        return self.pick(range(count)) == count - 1

    def name(self, role: str) -> str:
        """Unique in the whole workflow, unless a twist asks for a clash."""
        every = [name for names in self.taken.values() for name in names]
        letters = "W" if role == "workflow" else "ABCD" if role == "stage" else ascii_lowercase
        plain = name = next((c for c in letters if c not in every), f"{role}{len(every)}")
        groups = [t.partition(": ")[2] for t in self.twists if t.startswith(f"{role} name: ")]
        if groups and (not self.taken[role] or self.one_in(3)):
            words = AWKWARD_NAMES.get(groups[0])
            name = self.pick(words) if words else self.draw(identifiers())
            # The web target refuses a package name that ends in an underscore.
            name = name.rstrip("_") if role == "workflow" and not self.free_js else name
            name = plain if name in every else name
        elif "workflow: one name for two things" in self.twists and every:
            name = self.pick([*every, *(other.swapcase() for other in every), "url", "key"])
            name = f"{role}{len(every)}" if name in self.taken[role] else name
        self.taken[role].append(name)
        return name

    def fields(self, role: str, least: int) -> dict[str, str]:
        return {
            self.name(role): self.pick(self.types) + "?" * (role == "output" and self.one_in(4))
            for _ in range(self.pick((least, 1, 2, 2)))
        }

    def shape_last_stages(self) -> _Stage | None:
        """Give the last three stages a form that only inference or a second exit has."""
        first, middle, last = self.stages[-3:]
        shape = self.pick(("none", "loop", "skip", "two exits"))
        if shape == "none":
            return None
        if shape == "skip":
            name = next(iter(first.outputs))
            first.outputs[name] = first.outputs[name].removesuffix("?") + "?"
            middle.reads.append(f"{first.name}.{name}")
            return middle
        first.transitions = [
            f"transition if {self.condition(self.inputs | first.outputs)} => {middle.name}",
            f"transition else => {last.name}",
        ]
        if shape == "loop":
            first.reads.append(f"{middle.name}.{next(iter(middle.outputs))}?")
        else:
            middle.is_exit = True
        return middle

    def add_reads(self, stage: _Stage, earlier: dict[str, str]) -> None:
        unread = [ref for ref in earlier if ref not in stage.reads]
        for ref in self.some(unread, most=2):
            stage.reads.append(ref + "?" * (earlier[ref].endswith("?") or self.one_in(3)))

    def some(self, options: Sequence[str], *, least: int = 0, most: int) -> list[str]:
        count = self.pick(range(least, most + 1)) if options else 0
        return list(dict.fromkeys(self.pick(options) for _ in range(count)))

    def add_work(self, stage: _Stage, earlier: dict[str, str], *, is_entry: bool) -> None:
        """The entry stage, which every run visits, is of the kind that the twists are about."""
        topics = self.topics if is_entry else set()
        needs_model = topics & {"reply", "call", "validator"}
        if topics & {"exec", "result"} or (not needs_model and self.one_in(3)):
            stage.work.append(self.exec_line(earlier))
            return
        text = "a" if self.texts is TEXTS else self.pick(self.texts)
        stage.work.append(f'prompt: "{text}"')
        least = bool(topics & {"call", "confirm", "tools"})
        wanted = self.some(self.capabilities, least=least, most=2)
        if "call: tool with a json parameter" in self.twists:
            wanted = [self.pick([_STORE] + [RUN] * self.free_js)]
        if wanted:
            stage.work.append(f"requires: {', '.join(wanted)}")
        self.used += wanted

    def exec_line(self, earlier: dict[str, str]) -> str:
        twists = self.twists
        sure = {ref: kind for ref, kind in (self.inputs | earlier).items() if kind[-1] != "?"}
        sure = {ref: kind for ref, kind in sure.items() if ref not in ("true", "false", "null")}
        if "exec: dynamic code" in twists:
            capability = self.pick((SANDBOX, RUN))
        elif "exec: optional arguments" in twists:
            capability = "http.fetch"
        elif "exec: JSON literal" in twists or "exec: text for a json parameter" in twists:
            capability = _STORE
        else:
            capability = self.pick(self.capabilities + [_STORE] * ("json" in sure.values()))
        params = CATALOG[capability]
        if "exec: optional arguments" not in twists:
            params = required_params(params)
        args = [f"{name}: {self.argument(name, kind, sure)}" for name, kind in params.items()]
        self.used.append(capability)
        return f"exec: {capability}({', '.join(self.draw(st.permutations(args)))})"

    def argument(self, name: str, kind: str, sure: dict[str, str]) -> str:
        kind, twists = kind.removesuffix("?"), self.twists
        if kind == "json" and "exec: JSON literal" in twists:
            return json.dumps(self.pick(_JSON_LITERALS))
        if kind == "json" and "exec: text for a json parameter" not in twists:
            if not sure:
                added = self.name("input")
                sure[added] = self.inputs[added] = "json"
            return self.pick(list(sure))
        # Text that is taken as a path is rewritten in each runtime's own way.
        any_type = "exec: reference of any type" in twists and kind != "path"
        refs = [ref for ref, given in sure.items() if given == kind or any_type]
        if refs and kind != "json" and name != "code" and (any_type or not self.one_in(3)):
            return self.pick(refs)
        return '"/w/a"' if kind == "path" else f'"{self.pick(self.texts)}"'

    def add_transitions(self, index: int, earlier: dict[str, str], skipped: _Stage | None) -> None:
        """One way always leads to the next stage, so every stage is reached and can end."""
        stage, following = self.stages[index], self.stages[index + 1].name
        targets = [other.name for other in self.stages if other is not skipped]
        flags = [name for name, kind in stage.outputs.items() if kind == "bool"]
        form = self.pick(["inferred", "guards", "guards"] + ["branches"] * bool(flags))
        if form == "branches":
            yes, no = self.draw(st.permutations([following, self.pick(targets)]))
            stage.branches[flags[0]] = f" {{ true => {yes} false => {no} }}"
        elif form == "guards":
            names = self.inputs | earlier | stage.outputs
            goals = self.draw(st.permutations([following, *self.some(targets, least=1, most=2)]))
            heads = [f"if {self.condition(names)}" for _ in goals[1:]]
            heads.append(f"if {self.condition(names)}" if self.one_in(4) else "else")
            stage.transitions = [
                f"transition {head} => {goal}" for head, goal in zip(heads, goals, strict=True)
            ]

    def condition(self, names: dict[str, str], *, methods: bool = False) -> str:
        return Conditions(self.draw, names, methods, self.texts, self.numbers).condition()

    def policies(self) -> list[str]:
        lines = [APPROVAL] * (SANDBOX in self.used)
        guarded = [name for name in self.used if self.free_js or name not in (RUN, SANDBOX)]
        if "confirm" in self.topics and guarded:
            lines.append(self.before(guarded[0], CONFIRM))
        if "confirm: chained policies" in self.twists:
            lines.append(self.before(CONFIRM, CONFIRM))
        for _ in range(self.pick((0, 1, 2)) if guarded else 0):
            capability = self.pick(guarded)
            if self.one_in(3):
                # Most other calls cannot be given their arguments, which ends the run.
                required = self.pick(self.capabilities if self.one_in(4) else [CONFIRM])
                lines.append(self.before(capability, required))
                continue
            params = required_params(CATALOG[capability])
            # The message of a policy's confirmation is each runtime's own wording.
            names = self.inputs | ({} if capability == CONFIRM else params)
            condition = self.condition(names, methods=True)
            lines.append(f"deny {capability}({', '.join(params)}) if {condition}")
        return lines

    def before(self, capability: str, required: str) -> str:
        params = list(required_params(CATALOG[capability]))
        shared = [name for name in required_params(CATALOG[required]) if name in params]
        forwarded = f"({', '.join(shared)})" if shared else ""
        return f"before {capability}({', '.join(params)}) requires {required}{forwarded}"

    def stage_text(self, stage: _Stage) -> str:
        fields = [f"{n}: {kind}{stage.branches.get(n, '')}" for n, kind in stage.outputs.items()]
        items = [*stage.work, _block("output:", fields)]
        items += [f"input: {', '.join(stage.reads)}"] * bool(stage.reads)
        if "workflow: items between transitions" in self.twists:
            items += stage.transitions
        elif stage.transitions:
            items.append("\n".join(stage.transitions))
        if self.one_in(3):
            items = self.draw(st.permutations(items))
        marked = stage.is_exit and sum(other.is_exit for other in self.stages) > 1
        annotation = (
            "@exit " if marked else "@entry " * (stage is self.stages[0] and self.one_in(4))
        )
        return _block(f"stage {annotation}{stage.name}", items)
