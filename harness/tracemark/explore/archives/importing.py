"""One `tracemark import`: the case, the verdict, and what the terminal is told."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from tracemark._support.values import printable
from tracemark.dsl import load_workflow
from tracemark.errors import InputError
from tracemark.explore.archives.comparison import first_difference, unchecked_decisions
from tracemark.explore.archives.identity import check_same_workflow
from tracemark.explore.archives.invariants import check_rule
from tracemark.explore.archives.reading import Archive, read_archive
from tracemark.explore.archives.recorded_run import RecordedRun
from tracemark.explore.archives.replay import replay
from tracemark.explore.invariants import Invariant, load_invariants
from tracemark.explore.saving import check_writable, masked, save_cases

_COMMENT = (
    "The replies and results are those of the run {}.\nThe expectations are what the reference did."
)


@dataclass
class Report:
    """What an import found. `lines` are for people, with credentials masked."""

    lines: list[str] = field(default_factory=list)
    is_wrong: bool = False
    is_undecided: bool = False

    @property
    def exit_status(self) -> int:
        """1 if the run broke a rule, else 2 if the archive cannot show that it broke none."""
        return 1 if self.is_wrong else 2 if self.is_undecided else 0


def import_run(
    file: Path,
    workflow_file: Path,
    *,
    passphrase: str | None = None,
    invariants: Path | None = None,
    out: Path | None = None,
) -> Report:
    """Judge the run in the archive `file`, and write it as a case to `out` if that is given.

    Raises `InputError` if a file is wrong, the vault does not open, or nothing can be checked.
    """
    workflow = load_workflow(workflow_file)
    rules = load_invariants(invariants, workflow) if invariants else []
    if out:
        check_writable(out)
    archive = read_archive(file, passphrase)
    is_confirmed = check_same_workflow(archive, workflow, workflow_file)
    _check_usable(archive, passphrase, has_rules=bool(rules), wants_case=bool(out))
    run, report = RecordedRun(archive, workflow), Report()
    if archive.vault:
        _replay(run, workflow_file, out, report)
        if not is_confirmed:
            report.lines.append("note: the archive cannot confirm the workflow's conditions")
    else:
        report.lines.append("Without a vault the run is not replayed, and no case is written.")
    for rule in rules:
        _check(rule, run, report)
    context = [run.inputs(), [step.args for step in run.steps]]
    lines, _ = masked((report.lines, context), run.restore.secrets)
    report.lines = [printable(line).replace("\n", "\\n") for line in lines]
    return report


def _check_usable(
    archive: Archive, passphrase: str | None, *, has_rules: bool, wants_case: bool
) -> None:
    if archive.has_vault and passphrase is None and (wants_case or not has_rules):
        hint = "put its passphrase in an environment variable, and name that with --passphrase-env"
        raise InputError("the run's values are in an encrypted vault", file=archive.file, hint=hint)
    if not archive.vault and not has_rules:
        hint = 'record with the profile "replay", or check the order of events with --invariants'
        cause = "the archive has no vault, so it holds no replies or results"
        raise InputError(cause, file=archive.file, hint=hint)


def _replay(run: RecordedRun, workflow_file: Path, out: Path | None, report: Report) -> None:
    try:
        recording, turns = replay(run, workflow_file)
    except ValidationError as error:
        cause = f"no case can hold this run: {error.errors()[0]['msg']}"
        raise InputError(cause, file=run.archive.file) from None
    except InputError as error:
        cause = f"no case can hold this run: {error.cause}"
        raise InputError(cause, file=run.archive.file) from None
    say = report.lines.append
    doubts = list(dict.fromkeys(unchecked_decisions(run)))
    if difference := first_difference(run, recording.events):
        report.lines += difference.lines
        if difference.doubt:
            doubts = [f"{difference.doubt}; the rest was not compared"]
        elif difference.is_by_design:
            say("note: runtimes differ in this by design")
        else:
            report.is_wrong, doubts = True, []
    elif doubts or run.is_cut_off:
        say("The run does what the reference does, as far as the archive shows.")
    else:
        say("The run does what the reference does.")
    report.lines += [f"undecided: {doubt}" for doubt in doubts]
    report.is_undecided = bool(doubts)
    on_paths = filter(run.conditions.compares_paths, run.workflow.policies)
    if any(f"`{policy.id}` tests" in doubt for policy in on_paths for doubt in doubts):
        say("hint: record with the folder in path_aliases, and its alias in safe_path_aliases")
    if inferred := sum(turn.is_inferred for turn in turns):
        say(f"note: the archive hides {inferred} of the replies; they are made from what followed")
    if out:
        case = recording.case(run.archive.file.stem)
        comment = _COMMENT.format(run.archive.manifest.trace_id)
        warnings = save_cases(out, [case], comment, run.restore.secrets)
        report.lines += [*(f"warning: {text}" for text in warnings), f"Saved the case in {out}"]


def _check(rule: Invariant, run: RecordedRun, report: Report) -> None:
    status, detail = check_rule(rule, run)
    report.lines.append(f"{status}: {rule.name} ({rule.place})" + (detail and f": {detail}"))
    report.is_wrong |= status == "breached"
    report.is_undecided |= status == "undecided"
