"""Which cases can see a mutant, and in which order to try them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from source import Module, Mutant, ancestors
from tree_sitter import Node
from trials import SESSION_BACKEND, Trial

_FUNCTIONS = {"function_definition", "function_declaration", "method_definition"}
_FUNCTIONS |= {"generator_function_declaration"}
_LISTS = ("import", "export_specifier")
_NEARBY_LINES = 25
# Session cases are slow. Elsewhere they run only for a mutant that no other case can see.
_BROWSER_MODULES = ("webllm", "sandbox", "device-capabilities", "model-sources", "trace-export")


class Selector:
    """Picks from `trials`. `at_import` has the probes that are reached before any case."""

    def __init__(
        self, modules: Sequence[Module], trials: Sequence[Trial], at_import: set[str]
    ) -> None:
        self._modules = {module.name: module for module in modules}
        self._trials, self._at_import = sorted(trials, key=lambda trial: trial.seconds), at_import
        self._kills = Counter[str]()
        self._uses = defaultdict[bytes | None, list[tuple[Module, Node]]](list)
        for module in modules:
            for node in module.nodes:
                if node.type.endswith("identifier"):
                    self._uses[node.text].append((module, node))

    def is_reached(self, mutant: Mutant) -> bool:
        """Whether the import or some case runs the mutant's statement."""
        return self._is_global(mutant.probe) or any(mutant.probe in t.probes for t in self._trials)

    def trials_for(self, mutant: Mutant) -> list[Trial]:
        """The trials that can see `mutant`. Each path through the lines near it comes early."""
        module = self._modules[mutant.module]
        if self._is_global(mutant.probe):
            needs = self._readers(module, mutant.node, set())
            trials = [trial for trial in self._trials if not trial.probes.isdisjoint(needs)]
            # With no reader in the runtime, it is for generated code or breaks the import.
            trials = trials or _outside_browser(self._trials)
        else:
            trials = [trial for trial in self._trials if not trial.probes.isdisjoint(mutant.needs)]
        if module.name.removesuffix(".js") not in _BROWSER_MODULES:
            trials = _outside_browser(trials)
        nearby = {p for p, line in module.lines.items() if abs(line - mutant.line) < _NEARBY_LINES}
        trials.sort(key=lambda trial: -self._kills[trial.case.id])
        taken = Counter[object]()

        def turn(trial: Trial) -> tuple[bool, int]:
            taken[path := (trial.case.origin.suite, trial.probes & nearby)] += 1
            return trial.backend == SESSION_BACKEND, taken[path]

        return sorted(trials, key=turn)

    def credit(self, trial: Trial) -> None:
        """Try a case that has killed a mutant sooner."""
        self._kills[trial.case.id] += 1

    def _is_global(self, probe: str | None) -> bool:
        return probe is None or probe in self._at_import

    def _readers(self, module: Module, node: Node, followed: set[bytes | None]) -> set[str]:
        """The probes of the statements that use what the import computes at `node`."""
        holders = list(ancestors(node))
        if any(holder.type.startswith(_LISTS) for holder in holders):
            return set()
        if not self._is_global(probe := module.probe_of(node)):
            return {str(probe)}
        function = next((holder for holder in holders if holder.type in _FUNCTIONS), None)
        if function and probe not in module.probes_in(function):
            return module.probes_in(function)
        if (name := _constant(holders)) is None:
            return set(module.lines)
        if name in followed:
            return set()
        followed.add(name)
        return set().union(*(self._readers(*use, followed) for use in self._uses[name]))


def _outside_browser(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.backend != SESSION_BACKEND] or list(trials)


def _constant(holders: list[Node]) -> bytes | None:
    """The name to which a statement of the module itself assigns the innermost of `holders`."""
    for holder in holders[-4:]:
        if holder.type in ("assignment", "variable_declarator"):
            target = holder.children[0]
            return target.text if target.type == "identifier" else None
    return None
