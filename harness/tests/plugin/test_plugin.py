"""The plugin in a project of the user's own."""

import json

import pytest
from support import suite_text


@pytest.fixture
def project(pytester):
    (pytester.path / "x.suite.yaml").write_text(suite_text(good=1, bad=2, **{"odd [a] ::b": 1}))
    return pytester


def results(project):
    return json.loads((project.path / "out" / "results.json").read_text())


def test_each_case_is_an_item_and_a_failure_shows_where_it_parts(project):
    suite = project.path / "x.suite.yaml"
    suite.write_text("covers: [my.clause]\n" + suite.read_text())
    run = project.runpytest("--junitxml=junit.xml")
    run.assert_outcomes(passed=2, failed=1)
    run.stdout.fnmatch_lines(
        ["*x.suite.yaml:8: bad", "*clause my.clause", "*expected 2, got 1", "*> *5 run_completed*"]
    )
    assert (project.path / "junit.xml").read_text().count("<testcase") == 3


def test_cases_are_selected_as_tests_are(project):
    project.runpytest("-k", "good").assert_outcomes(passed=1, deselected=2)
    for node_id in project.runpytest("--collect-only", "-q").outlines[:3]:
        assert sum(project.runpytest(node_id).parseoutcomes().values()) == 1
    project.runpytest("--lf").assert_outcomes(failed=1)


@pytest.mark.parametrize("workers", ["0", "2"])
def test_known_failures_and_reports_work_with_and_without_xdist(project, workers):
    options = ["-n", workers, "--tracemark-known=k.yaml", "--tracemark-report=out"]
    run = project.runpytest_subprocess(*options, "--tracemark-update-known")
    run.assert_outcomes(passed=2, xfailed=1)
    assert "case: bad" in (project.path / "k.yaml").read_text()
    report = results(project)
    assert report["complete"]
    assert report["selection"]
    assert report["backends"][0]["version"]
    assert [case["verdict"] for case in report["cases"]] == ["pass", "known", "pass"]

    (project.path / "x.suite.yaml").write_text(suite_text(good=1))
    run = project.runpytest_subprocess(*options)
    assert run.ret == 1
    run.stdout.fnmatch_lines(["*'bad' matches no case*"])


def test_a_run_that_stops_early_is_not_complete(project):
    project.runpytest("-x", "--tracemark-report=out")
    assert results(project)["complete"] is False


def test_a_shard_deselects_the_other_cases(project):
    project.runpytest("--tracemark-shard=2/3").assert_outcomes(passed=1, deselected=2)


@pytest.mark.parametrize("options", [[], ["-n1"], ["-n1", "--tracemark-backend=reference"]])
def test_a_backend_that_supports_no_case_is_not_green(project, options):
    (project.path / "x.suite.yaml").write_text("needs: [x-gone]\n" + suite_text(a=1))
    run = project.runpytest_subprocess(*options)
    run.assert_outcomes(skipped=1)
    assert run.ret == 2


def test_bad_input_is_an_error_without_a_traceback(project):
    assert project.runpytest("--tracemark-backend=nope").ret == pytest.ExitCode.USAGE_ERROR
    (project.path / "y.suite.yml").write_text("cases: []")
    run = project.runpytest()
    assert run.ret == 2
    run.stdout.fnmatch_lines(["*y.suite.yml:1: the suite has no cases"])
    run.stdout.no_fnmatch_line("*InputError*")


def test_an_unrelated_run_imports_only_the_plugin(pytester):
    pytester.makepyfile(
        """
        import sys
        def test_modules():
            ours = {name for name in sys.modules if name.startswith(("tracemark", "pydantic"))}
            assert ours == {"tracemark", "tracemark.plugin"}
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_a_run_that_pytest_ends_early_with_status_0_is_not_green(project):
    project.makeconftest(
        """
        import pytest
        def pytest_runtest_setup(item):
            if item.name == "bad":
                pytest.exit("enough", returncode=0)
        """
    )
    assert project.runpytest().ret == 2


def test_a_gate_that_meets_no_suite_is_not_green(pytester):
    pytester.makepyfile("def test_other(): pass")
    (pytester.path / "._x.suite.yaml").write_bytes(b"\0\5\26\7")
    assert pytester.runpytest().ret == 0
    assert pytester.runpytest("--tracemark-report=out").ret == 2


def test_runxfail_shows_a_known_failure_as_failed(project):
    project.runpytest("--tracemark-known=k.yaml", "--tracemark-update-known")
    project.runpytest("--tracemark-known=k.yaml", "--runxfail").assert_outcomes(passed=2, failed=1)


@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_backend_that_cannot_be_set_up_stops_the_run_and_says_why(project, workers):
    run = project.runpytest_subprocess("-n", workers, "--tracemark-backend=cmd:./nonesuch")
    assert run.ret == 2
    run.stdout.fnmatch_lines(["*cannot start the backend ./nonesuch*"])


def test_another_tools_suite_is_left_out_with_a_warning_unless_it_is_named(project):
    (project.path / "api.suite.yaml").write_text("name: api\ntests:\n  - get: !env URL\n")
    run = project.runpytest("-W", "error")
    run.assert_outcomes(passed=2, failed=1, warnings=1)
    run.stdout.fnmatch_lines(["*left out api.suite.yaml*"])
    assert project.runpytest("api.suite.yaml").ret == 2


def test_a_report_leaves_junit_to_pytest_if_both_would_write_it(project):
    for _ in range(2):
        assert project.runpytest("--junitxml=out/junit.xml", "--tracemark-report=out").ret == 1
    assert results(project)["complete"]
