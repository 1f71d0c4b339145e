"""Random workflows, and a model and tools that do anything."""

from tracemark.explore.recording import Chooser

NUMBERS = [0, 1, 2, 3, -1, 0.1, 0.5, 2.5, 5e-324, 1e-200, 1e16, 1e200, 1e308, -1e308, -1e16]
NUMBERS += [2**53, 2**53 + 1, -(2**53) - 1, 10**23, 1e23, 10**300]
PATHS = ["/", "/a", "/a/b", "/ab", "/a/../c", "b", "./b", "b/c", "..", ".", "", "~/b", "/a\0"]
VALUES = {
    "number": NUMBERS,
    "bool": [True, False],
    "path": PATHS,
    "string": ["", "a", "ab", "ba", "b", "a b", "/a", "\\u{61}"],
}
PARAMETERS = {"os.shell": {"command": "string"}, "fs.read": {"path": "path"}}


def value_of(pick, kind):
    if kind.endswith("?") and pick.random() < 0.3:
        return None
    return pick.choice(VALUES[kind.rstrip("?")])


def number(pick, names, depth):
    if depth and pick.random() < 0.5:
        left, right = (number(pick, names, depth - 1) for _ in range(2))
        return f"({left} {pick.choice('++--*/')} {right})"
    return pick.choice([*names, *names, "0", "1", "2", "0.5"])


def condition(pick, atom, depth=2):
    form = pick.choice(["atom", "not", "and", "and", "or"]) if depth else "atom"
    if form == "atom":
        return atom()
    left, right = (condition(pick, atom, depth - 1) for _ in range(2))
    return f"not ({left})" if form == "not" else f"({left}) {form} ({right})"


def generated(pick):
    """Source and invariants, with loops, missing values, arithmetic, calls and paths."""
    size = pick.randint(2, 4)
    roots = pick.choice([["cwd"], ["root"], ["cwd", "root"], ["root", "home"]])
    stages = [f"S{index}" for index in range(size)]

    def fact(stage):
        if pick.random() < 0.3:
            return f"{pick.choice([stage, *stages])}.ok"
        names = [f"{stage}.v", f"{pick.choice(stages)}.v", "n"]
        sign = pick.choice(["<", "<=", ">", ">="])
        return f"{number(pick, names, pick.choice([0, 0, 1]))} {sign} {number(pick, names, 0)}"

    def about(capability):
        if capability == "os.shell":
            method = pick.choice(["eq", "contains", "starts_with"])
            return f'command.{method}("{pick.choice(["a", "ab", "b", ""])}")'
        other = pick.choice(["/a", "/a/b", "b", "b/c", "..", "."])
        return pick.choice(
            [
                f"{pick.choice(roots)}.contains(path)",
                f'path.eq("{other}")',
                f'path.contains("{other}")',
            ]
        )

    def call(capability):
        return f"{capability}({', '.join(PARAMETERS[capability])})"

    lines = [
        f"workflow W {{ input {{ n: number {' '.join(f'{r}: path' for r in roots)} }} policy {{"
    ]
    for capability in pick.choices(list(PARAMETERS), k=pick.randint(0, 3)):
        lines.append(
            f"deny {call(capability)} if {condition(pick, lambda c=capability: about(c), 1)}"
        )
    lines += ["before os.shell(command) requires user.confirm"] * (pick.random() < 0.5) + ["}"]
    for index, stage in enumerate(stages):
        work = pick.choice(
            [
                'prompt: "p"',
                'prompt: "p" requires: os.shell, fs.read',
                f'exec: fs.read(path: "{pick.choice(PATHS[:-1])}")',
            ]
        )
        optional = "?" * (pick.random() < 0.4)
        lines.append(
            f"stage {stage} {{ {work} output: {{ v: number{optional} ok: bool{optional} }}"
        )
        targets = [f"S{index + 1}", *pick.choices([*stages, f"S{size}"], k=pick.randint(0, 2))]
        pick.shuffle(targets)
        lines += [
            f"transition if {condition(pick, lambda s=stage: fact(s))} => {to}"
            for to in targets[1:]
        ]
        lines.append(f"transition else => {targets[0]} }}")
    lines.append(f'stage S{size} {{ prompt: "p" }} }}')
    x, y, z = (pick.choice([*stages, *PARAMETERS]) for _ in range(3))
    capability = pick.choice(list(PARAMETERS))
    rules = [
        f"{{each: {x}, after: {y}, since: {z}}}",
        f"{{each: {y}, then: {z}}}",
        "confirmed: os.shell",
        f"never: {pick.choice(stages)} if {condition(pick, lambda: fact(pick.choice(stages)), 1)}",
        f"never: {call(capability)} unless {condition(pick, lambda: about(capability), 1)}",
    ]
    return "\n".join(lines), "invariants:\n" + "".join(f"  - {rule}\n" for rule in rules)


class Anything(Chooser):
    def __init__(self, pick, workflow):
        self.pick, self.nodes = pick, {node.id: node for node in workflow.nodes}

    def outputs(self, stage):
        writes = self.nodes[stage].writes
        return {w.name: value_of(self.pick, w.type + "?" * w.optional) for w in writes}

    def reply(self, request):
        if request.tools and self.pick.random() < 0.6:
            tool = self.pick.choice(request.tools)
            args = {name: value_of(self.pick, kind) for name, kind in tool.params.items()}
            return {"calls": [{"tool": tool.name, "args": args}]}
        return {"output": self.outputs(request.stage)}

    def result(self, stage, tool, args):
        if self.pick.random() < 0.1:
            return {"error": "broken"}
        return {
            "value": self.pick.random() < 0.7 if tool == "user_confirm" else self.outputs(stage)
        }
