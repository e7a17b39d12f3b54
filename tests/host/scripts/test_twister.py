# SPDX-License-Identifier: Apache-2.0
"""What counts as a pass in Twister's report."""

from pathlib import Path

import pytest

from scripts.test import twister
from scripts.test.tally import Tally

JOB = twister.Job("ntru.a", "board", Path())


def suite(*statuses, **changes):
    cases = [{"identifier": f"case{i}", "status": status} for i, status in enumerate(statuses)]
    ran = {"name": "ntru.a", "platform": "board/soc", "status": "passed", "runnable": True}
    return {**ran, "testcases": cases, **changes}


def count(*suites, job=JOB, output=Path("nowhere")):
    tally = Tally()
    twister.count([job], suites, output, tally)
    return tally


def test_each_case_counts():
    tally = count(suite("passed", "passed", "skipped", "blocked"))
    assert tally.report().splitlines()[-1] == "2 passed, 1 failed, 1 skipped"


@pytest.mark.parametrize(
    ("report", "reason"),
    [
        (suite("passed", name="ntru.b"), "Twister did not run it"),
        (suite("passed", platform="other/soc"), "Twister did not run it"),
        (suite("skipped", status="filtered"), "Twister did not run it"),
        (suite("not run", status="not run"), "Twister did not run it"),
        (suite("passed", runnable=False), "Twister did not run it"),
        (suite("skipped"), "none of its test cases ran"),
        (suite(), "none of its test cases ran"),
        (suite("passed", status="failed", reason="Timeout"), "Timeout"),
        (suite("blocked", status="error", reason="Build failure"), "Build failure"),
    ],
)
def test_what_did_not_run_to_its_end_fails(report, reason):
    assert count(report) == Tally(failed=[("ntru.a on board", reason)])


def test_a_build_alone_passes_where_no_more_was_asked():
    job = twister.Job("ntru.a", "board", Path(), build_only=True)
    assert count(suite("not run", status="not run", runnable=False), job=job) == Tally(passed=1)
    assert count(job=job).failed


def test_a_setting_that_kconfig_did_not_take_fails(tmp_path):
    config = tmp_path / "board_soc/ntru.a/zephyr/.config"
    config.parent.mkdir(parents=True)
    config.write_text("A=y\n# B is not set\nC=y\n# D is not set\n")
    job = twister.Job("ntru.a", "board", Path(), settings=("A=y", "B=n", "C=n", "D=y"))
    tally = count(suite("passed"), job=job, output=tmp_path)
    assert tally == Tally(failed=[("ntru.a on board", "Kconfig did not take C=n, D=y")])


def test_jobs_come_from_the_scenario_and_the_common_part(tmp_path):
    (tmp_path / "sample.yaml").write_text(
        "common: {platform_allow: one, tags: ntru}\n"
        "tests:\n"
        "  a:\n"
        "  b: {platform_allow: [one, two], tags: [full], build_only: true}\n"
    )
    assert twister.find_jobs([tmp_path]) == [
        twister.Job("a", "one", tmp_path),
        twister.Job("b", "one", tmp_path, full=True, build_only=True),
        twister.Job("b", "two", tmp_path, full=True, build_only=True),
    ]


def test_a_scenario_must_name_its_boards(tmp_path):
    (tmp_path / "testcase.yaml").write_text("tests: {a: {tags: ntru}}")
    with pytest.raises(ValueError, match="a needs a platform_allow"):
        twister.find_jobs([tmp_path])
