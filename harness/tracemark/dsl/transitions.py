"""A stage's transitions: as written, from bool branches, or inferred."""

from tracemark.dsl.conditions import lower_expression
from tracemark.dsl.syntax import Expression, SourceFault, Stage, Transition, in_place_of
from tracemark.ir import models as ir

_ALWAYS = ir.Always()
_WRITE_IT_OUT = "say where to go with `transition`"


def written_transitions(stage: Stage, is_exit: bool) -> list[ir.Transition]:
    """Those that the source states. Raises `SourceFault` if they do not fit together."""
    written = _from_branches(stage) or stage.transitions
    if not written:
        return []
    if is_exit:
        message = f"the exit stage {stage.name!r} cannot have branches or transitions"
        hint = "remove them, or end at another stage (without @exit, the last stage is the exit)"
        raise SourceFault("stages.exit-says-nothing-more", message, written[0].keyword, hint)
    outputs = {field.name for field in stage.output}

    def resolve(name: str) -> ir.Ref:
        if name in outputs:
            return ir.OutputRef(in_place_of(name, stage.name), name)
        return ir.InputRef(name)

    edges: list[ir.Transition] = []
    fallback = None
    for step in written:
        if step.condition:
            guard = ir.If(lower_expression(step.condition, resolve))
            edges.append(ir.Transition(step.target, len(edges), "explicit_transition", guard))
        elif fallback is None:
            fallback = step
        else:
            message = f"stage {stage.name!r} has a second `transition else`"
            raise SourceFault("stages.one-else", message, step.keyword, "keep one of them")
    if fallback:
        edges.append(ir.Transition(fallback.target, len(edges), "explicit_transition", _ALWAYS))
    return edges


def _from_branches(stage: Stage) -> list[Transition]:
    branches: list[Transition] = []
    for name, kind, optional, targets in stage.output:
        if not targets:
            continue
        if kind != "bool" or optional:
            message = f"{name!r} has branches, so its type must be exactly `bool`"
            raise SourceFault("branches.plain-bool", message, kind, _WRITE_IT_OUT)
        if branches:
            message = "only one output of a stage may have branches"
            raise SourceFault("branches.one-field", message, name, _WRITE_IT_OUT)
        if stage.transitions:
            message = "a stage has either bool branches or `transition` statements, not both"
            hint = f"write the branches as `transition if {name} => ...`"
            raise SourceFault("branches.not-mixed", message, stage.transitions[0].keyword, hint)
        flag = Expression("name", name)
        negated = Expression("not", name, (flag,))
        branches = [Transition(name, flag, targets[0]), Transition(name, negated, targets[1])]
    return branches


class Inference:
    """Transitions for stages that state none. Only `input:` reads count, not exec arguments."""

    def __init__(self, stages: list[Stage]) -> None:
        self.stages = stages
        self._position = {stage.name: index for index, stage in enumerate(stages)}
        self._optional: set[tuple[str, str]] = set()
        self._prior_readers: dict[str, dict[str, None]] = {}
        for index, stage in enumerate(stages):
            for field in stage.output:
                if field.optional:
                    self._optional.add((stage.name, field.name))
            for read in stage.input:
                if self._position.get(read.stage, -1) > index:
                    self._prior_readers.setdefault(read.stage, {})[stage.name] = None

    def transitions(self, index: int) -> list[ir.Transition]:
        """Those of the stage at `index`. Raises `SourceFault` if none can be inferred."""
        name = self.stages[index].name
        readers = list(self._prior_readers.get(name, ()))
        if len(readers) > 1:
            message = (
                f"both {readers[0]!r} and {readers[1]!r} read {name!r},"
                " so it is unclear which one it loops back to"
            )
            raise SourceFault("inference.loop-unambiguous", message, name, _WRITE_IT_OUT)
        if readers:
            return [ir.Transition(readers[0], 0, "backward_ref_loop", _ALWAYS)]
        if index + 1 == len(self.stages):
            message = f"stage {name!r} is no exit, and no stage follows it"
            hint = f"mark it @exit, or {_WRITE_IT_OUT}"
            raise SourceFault("inference.needs-target", message, name, hint)
        following = self.stages[index + 1].name
        return self._optional_skip(index) or [ir.Transition(following, 0, "fallthrough", _ALWAYS)]

    def _optional_skip(self, index: int) -> list[ir.Transition]:
        following = self.stages[index + 1]
        reads = [
            read
            for read in following.input
            if not read.optional
            and (read.stage, read.field) in self._optional
            and self._position[read.stage] <= index
        ]
        if not reads:
            return []
        stage, field, _ = reads[-1]
        hint = f"make the read optional: `{stage}.{field}?`"
        if len(reads) > 1:
            message = f"stage {following.name!r} requires more than one optional output"
            raise SourceFault("inference.skip-one-guard", message, stage, hint)
        if index + 2 == len(self.stages):
            message = f"without {stage}.{field} this stage is skipped, but no stage follows it"
            raise SourceFault("inference.skip-needs-target", message, stage, hint)
        ref, skipped_to = ir.OutputRef(stage, field), self.stages[index + 2].name
        return [
            ir.Transition(
                following.name, 0, "next_stage_required_input_available", ir.HasValue(ref)
            ),
            ir.Transition(skipped_to, 1, "skip_next_stage_required_input_missing", ir.Missing(ref)),
        ]
