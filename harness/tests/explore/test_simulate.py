"""What a simulation reaches and finds, and that its cases say the truth."""

import pytest
from support import ROOT

from tracemark.dsl import compile_source, load_workflow
from tracemark.explore.coverage.measure import Coverage, Stage
from tracemark.explore.invariants import load_invariants
from tracemark.explore.simulate import simulate, suite_cases
from tracemark.explore.simulate.findings import path_of
from tracemark.kinds.loading import parse_case
from tracemark.runner import run_case

PLANTED = ROOT / "fixtures" / "planted"
# The kind of each planted fault, and the shortest path that shows it.
FAULTS = {
    "absent-argument": ("missing-read", "Write"),
    "absent-score": ("no-transition", "Grade"),
    "chained-command": ("invariant", "Commit"),
    "denied-stage": ("always-denied", "Probe"),
    "gap-between-guards": ("no-transition", "Travel Lodging"),
    "requirement-denied": ("before-never-met", "Edit"),
    "skipped-producer": ("missing-read", "Triage Outline"),
    "stale-guard": ("step-limit", "Baseline" + " Revise Review" * 31 + " Revise"),
    "unconfirmed-write": ("invariant", "Tidy Ask Save Done"),
    "unforwarded-argument": ("before-never-met", "Plan Apply"),
    "unreviewed-retry": ("invariant", "Propose Review Apply Propose Apply Done"),
    "zero-divisor": ("division-by-zero", "Collect Run"),
}
EXITS = 'stage @exit Yes { prompt: "y" } stage @exit No { prompt: "n" }'


def simulate_planted(file, seed):
    workflow = load_workflow(file)
    rules = file.parent / f"{file.name.partition('.')[0]}.invariants.yaml"
    return simulate(workflow, load_invariants(rules, workflow) if rules.exists() else (), seed=seed)


def of_source(body, **options):
    return simulate(compile_source(f"workflow W {{ {body} }}"), **options)


def stage(name, outputs, *transitions):
    branches = " ".join(f"transition {transition}" for transition in transitions)
    return f'stage {name} {{ prompt: "p" output: {{ {outputs} }} {branches} }} '


def kinds(failures):
    return sorted(failure.cause.kind for failure in failures)


def test_every_planted_workflow_is_listed():
    assert {file.name.partition(".")[0] for file in PLANTED.iterdir()} == FAULTS.keys()


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found_and_its_fixed_twin_is_sound(name, seed):
    (finding,) = simulate_planted(PLANTED / f"{name}.nemo", seed).findings
    assert (finding.cause.kind, " ".join(path_of(finding.run))) == FAULTS[name]
    fixed = simulate_planted(PLANTED / f"{name}.fixed.nemo", seed)
    reached, total = fixed.coverage.figures()["transitions"]
    assert (fixed.findings, reached) == ([], total)
    assert {result.status for result in fixed.invariants} <= {"proved"}


SOUND = sorted((ROOT / "fixtures" / "workflows").glob("*.nemo"))


@pytest.mark.parametrize("file", SOUND, ids=lambda file: file.stem)
def test_a_sound_fixture_is_covered_without_findings(file):
    simulation = simulate(load_workflow(file))
    assert (simulation.findings, simulation.coverage.not_reached()) == ([], [])


@pytest.mark.parametrize(
    "file", [*SOUND, *(PLANTED / f"{n}.nemo" for n in FAULTS)], ids=lambda f: f.stem
)
def test_the_cases_pass_and_cover_all_that_was_reached(file):
    simulation = simulate_planted(file, 0)
    again = Coverage(simulation.coverage.workflow)
    for raw in suite_cases(simulation, {"file": str(file)}):
        result = run_case(parse_case(raw))
        assert result.verdict == "pass", result.explain()
        again.add(result.events)
    assert again.hits.keys() == simulation.coverage.hits.keys()


@pytest.mark.parametrize(
    "guard",
    [
        "a + b > 100 and a + b < 100.001 and a - b > 3 and a - b < 3.001",
        "a + b + c >= 17 and a + b + c <= 17 and a - 2 * b >= 4 and a - 2 * b <= 4 and c > a",
        "(a - 31.4) * (a - 31.4) + (b + 27.1) * (b + 27.1) < 0.01",
        "a * a - 7 * a + 12 < 0",
        "a * b * c > 1000000 and a * b * c < 1000001 and a > b and b > c and c > 2",
        "a > 100000000000000 and a < 100000000000002",
        "a > 0 and a * 1000000000000000 < 1",
        "First.n * 3 - limit > a and First.n < -40 and limit > 7 and a > -127.5",
        "not (c > 0 or c <= 0)",
        "1 / (a - 41) > 2",
        "1 / ((a - 41) * (a - 41)) > 2",
        "a > 5 and 10 / (a - 2 * b + limit - 41) > 2",
        "a > 3000000000000000000",
    ],
)
def test_a_narrow_guard_is_reached(guard):
    body = "input { limit: number } " + stage("First", "n: number")
    body += stage("A", "a: number b: number c: number?", f"if {guard} => Yes", "else => No")
    assert of_source(body + EXITS).coverage.not_reached() == []


def test_a_guard_that_needs_one_route_among_thousands_is_reached():
    body = "".join(
        stage(f"D{i}", "go: bool", f"if go => T{i}", f"else => D{i + 1}")
        + stage(f"T{i}", "on: bool")
        for i in range(12)
    )
    terms = (f"T{i}.n > 0" if i % 3 else f"not (T{i}.n > 0 or T{i}.n <= 0)" for i in range(12))
    body = body.replace("on: bool", "n: number")
    body += stage("D12", "x: bool", f"if {' and '.join(terms)} => Yes", "else => No")
    assert of_source(body + EXITS).coverage.not_reached() == []


def test_policies_on_text_paths_and_inputs_get_both_outcomes():
    simulation = of_source("""
        input { root: path host: string token: string }
        policy {
          deny http.fetch(url) if not (url.starts_with(host) and url.contains("/v2/")
            and url.contains(token) and host.starts_with("mock:api") and not token.eq("text"))
          deny http.fetch(url, method) if method in ["PUT", "POST"] and not url.contains("?key=")
          deny fs.write(path) if not root.contains(path) or path.eq(root)
          deny fs.write(path) if path in ["/srv/a", "/srv/b"]
          before fs.write(path) requires fs.read(path), user.confirm
          deny user.confirm(message) if token.eq("quiet")
        }
        stage A { prompt: "p" requires: http.fetch, fs.write }""")
    assert (simulation.coverage.not_reached(), simulation.findings) == ([], [])


def test_a_shadowed_transition_is_proved_unreachable_and_is_a_finding():
    simulation = of_source(
        stage("A", "n: number", "if n > 1 => No", "if n > 2 => Yes", "else => No") + EXITS
    )
    assert [finding.cause.summary for finding in simulation.findings] == [
        "no run takes `A => Yes if n > 2`",
        "no run gets to Yes",
    ]
    assert simulation.exit_status() == 1


def status_of(guard):
    body = stage("A", "a: number b: number c: number?", f"if {guard} => Yes", "else => No")
    return of_source(body + EXITS).parts[Stage("Yes")].status


@pytest.mark.parametrize(
    "guard",
    [
        "a + 1 <= a",
        "a > 0 and a * 0.5 <= 0",
        "a + 0.5 - 0.5 < a",
        "0.1 + 0.2 > 0.3",
        "not (c >= 0) and not (c < 0)",
        "a > 1 and a * 2 >= a * 4",
    ],
)
def test_what_only_rounding_overflow_or_a_missing_value_allows_is_reached(guard):
    assert status_of(guard) == "reached"


@pytest.mark.parametrize(
    "guard",
    [
        # Only the integer between two doubles.
        "a > 9007199254740992 and a < 9007199254740994",
        # Only the exact sum of a large integer.
        "a > 100000000000000000000 and a + 1 > a and a + 1 < a + 2 and a - 1 < a",
        "a * b > 0 and a * b * a * b <= 0",
    ],
)
def test_what_is_hard_to_reach_is_not_proved(guard):
    assert status_of(guard) != "proved"


@pytest.mark.parametrize(
    "guard",
    [
        "a + 1 < a",
        "a * a < 0",
        "a * 2 > 10 and a < 3",
        "a - b > 0 and a <= b",
        "a + b > 10 and a > 0 and a < 4 and b > 0 and b < 4",
        "0.1 + 0.2 <= 0.3",
        "a / 0 > 1",
        "c > 1 and not (c > 0)",
    ],
)
def test_what_no_numbers_allow_is_proved(guard):
    assert status_of(guard) == "proved"


def test_a_value_from_an_earlier_round_of_a_loop_counts():
    def loop(guard):
        body = stage("A", "n: number", f"if {guard} => Yes", "if n > 0 => B", "else => No")
        return of_source(body + stage("B", "m: number", "if m > A.n => A", "else => No") + EXITS)

    assert loop("B.m > 0 and B.m < n").parts[Stage("Yes")].status == "reached"
    assert loop("B.m <= 0").parts[Stage("Yes")].status == "proved"


def test_what_lies_past_the_step_limit_is_unknown():
    simulation = of_source("".join(stage(f"S{i}", "n: number") for i in range(5)), max_steps=3)
    assert simulation.parts[Stage("S4")] == ("unknown", "it takes more than 3 steps")
    assert kinds(simulation.findings) == ["long-route"]


@pytest.mark.parametrize(
    ("policies", "found"),
    [
        ("deny os.shell(command) if n > 5 and n < 3", "its condition cannot hold"),
        ("deny fs.read(path) if n > 5", "no stage can call fs.read"),
        (
            'deny os.shell(command) if command.contains("rm") '
            'deny os.shell(command) if command.starts_with("rm -r")',
            "an earlier policy denies each such call",
        ),
        (
            'deny os.shell(command) if not command.eq("a") or not command.eq("b")',
            "denies every call",
        ),
    ],
)
def test_a_policy_that_never_denies_or_never_allows_is_a_finding(policies, found):
    body = f"input {{ n: number }} policy {{ {policies} }} "
    body += 'stage A { prompt: "p" requires: os.shell }'
    (finding,) = of_source(body).findings
    assert finding.cause.summary.endswith(found)


def test_a_policy_that_the_stages_obey_is_proved_idle_and_is_no_finding():
    simulation = simulate_planted(PLANTED / "denied-stage.fixed.nemo", 0)
    proved = [
        part.outcome for part, result in simulation.parts.items() if result.status == "proved"
    ]
    assert (proved, simulation.findings) == (["denies"], [])


def test_a_relative_path_without_a_base_is_always_denied():
    body = 'policy { deny fs.read(path) if path.eq("/a") } stage A { exec: fs.read(path: "b") }'
    assert kinds(of_source(body).findings) == ["always-denied"]
    assert of_source("input { cwd: path } " + body).findings == []


def test_each_division_is_found_and_named():
    simulation = of_source(
        'input { n: number } policy { deny os.shell(command) if command.eq("x") '
        "deny os.shell(command) if 4 / (n - 7) > 9 } "
        + stage(
            "A",
            "a: number b: number",
            "if 1 / a > 2 => Yes",
            "if a < 0 and 1 / b > 2 => Yes",
            "else => No",
        ).replace("output:", "requires: os.shell output:")
        + EXITS
    )
    assert {f.cause.summary.removeprefix("division by zero in ") for f in simulation.findings} == {
        "the guard `1 / a > 2` of A",
        "the guard `a < 0 and 1 / b > 2` of A",
        "`deny os.shell(command) if 4 / n - 7 > 9`",
    }


def test_an_argument_of_another_type_is_a_finding_and_hides_nothing_behind_it():
    simulation = of_source(
        stage("A", "any: json")
        + 'stage B { exec: os.shell(command: A.any) } stage C { prompt: "c" }'
    )
    assert (kinds(simulation.findings), simulation.coverage.not_reached()) == (["missing-read"], [])


def test_faults_and_denials_are_kept_apart_from_findings():
    simulation = of_source(
        """policy {
          deny os.shell(command) if command.contains("rm")
          before os.shell(command) requires user.confirm
        }"""
        + stage("A", "line: string")
        + "stage B { exec: os.shell(command: A.line) output: { code: number } }"
    )
    assert simulation.findings == []
    assert sorted((f.cause.kind, f.run.outcome.error) for f in simulation.explained) == [
        ("denial", "PolicyDeniedError"),
        ("denial", "PolicyDeniedError"),
        ("injected-fault", "ModelOutputValidationError"),
        ("injected-fault", "ModelProviderError"),
        ("injected-fault", "StageOutputValidationError"),
        ("injected-fault", "ToolInvocationError"),
    ]


@pytest.mark.parametrize(
    ("guard", "found", "could_leave"),
    [
        ("n > bar", [], True),
        ("n > A.n", ["step-limit", "unreachable-stage", "unreachable-transition"], False),
        ("n > 3 and allowed", ["step-limit"], True),
        ("n > bar and n <= 100", ["step-limit"], True),
    ],
)
def test_a_loop_is_a_finding_if_some_input_closes_it(guard, found, could_leave):
    body = "input { bar: number allowed: bool } " + stage(
        "A", "n: number", f"if {guard} => Z", "else => A"
    )
    simulation = of_source(body + 'stage Z { prompt: "z" }')
    assert kinds(simulation.findings) == found
    assert ("persistent-model" in kinds(simulation.explained)) == could_leave


def loop_until(guard):
    body = stage("A", "x: number y: number", f"if {guard} => Z", "else => A")
    return of_source(f'input {{ n: number m: number }} {body} stage Z {{ prompt: "z" }}')


@pytest.mark.parametrize(
    ("guard", "closes"),
    [
        ("x * (n - 37) > 10", lambda n, m: n == 37),
        ("x * (n - m - 3) > 10", lambda n, m: n - m == 3),
        ("x * x < (n - 12) * (n - 14)", lambda n, m: 12 <= n <= 14),
        ("x > 0 and x < (n - 40) * (n - 40)", lambda n, m: n == 40),
        ("x > 0 and x < 10 and (x > n - 500 or x < n - 2000)", lambda n, m: 510 <= n <= 2000),
        ("x > 0 and x < 1 and x < n / 10000000 + 1", lambda n, m: n <= -(10**7)),
        ("x > n and x < m + 5000000", lambda n, m: n >= m + 5 * 10**6),
    ],
)
def test_the_few_inputs_that_close_a_loop_are_found(guard, closes):
    (finding,) = loop_until(guard).findings
    assert finding.cause.kind == "step-limit"
    assert closes(**finding.run.base["inputs"])


@pytest.mark.parametrize(
    "guard",
    [
        "x * (n * n + 1) > 10",
        "x > n and x < n + 0.001",
        "x > n * n * m",
        "x * x > n * m and x < 0",
        "x / (n * n + 1) > m",
        "x * x * x < n * m",
        "x > n * m and y > x * n and y > 3",
    ],
)
def test_a_loop_that_only_a_large_or_exact_reply_leaves_is_no_finding(guard):
    assert loop_until(guard).findings == []


@pytest.mark.parametrize(("limit", "found"), [(8, ["long-route"]), (9, [])])
def test_only_all_detours_together_pass_the_step_limit(limit, found):
    body = "".join(
        stage(f"D{i}", "skip: bool", f"if skip => D{i + 1}", f"else => T{i}")
        + stage(f"T{i}", "n: number")
        for i in range(4)
    )
    assert kinds(of_source(body + 'stage D4 { prompt: "p" }', max_steps=limit).findings) == found


def test_a_thousand_stages_in_a_row():
    body = "".join(stage(f"S{i}", "n: number") for i in range(1000))
    assert of_source(body, max_steps=1000).coverage.figures()["transitions"] == (999, 999)


def test_a_search_that_is_cut_short_does_not_pass():
    simulation = simulate(load_workflow(PLANTED / "zero-divisor.nemo"), runs=1)
    assert (simulation.coverage.runs, simulation.findings, simulation.exit_status()) == (1, [], 2)
